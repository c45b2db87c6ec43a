/* Takes the CPU time of picks, boxes and maps on hard shapes and on mesh files, and prints a line
 * of JSON for each. BENCH_ONLY in the environment may list the shapes, and BENCH_WORK the work.
 *
 * Usage: bench_geometry COUNT [FILE...] */
#include "geometry_shapes.h"

#include <glpick/formats.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { VIEW_WIDTH = 1280, VIEW_HEIGHT = 720, MOST_TURNS = 400, LEAST_PICKS = 20 };
#define WORK_SECONDS 1.0
static const double BOX[4] = {440, 160, 840, 560};

typedef struct run {
    subject ours;
    const char *name, *title;
    bool edge_on;
    unsigned short seed[3];
    int32_t *map;
} run;

typedef struct work {
    const char *name;
    uint32_t (*run)(run *test, const struct work *what, const glpick_view *view);
    int turns;
    int option; /* an engine, or a kind of element */
} work;

/* Of every thread, the driver's too. */
static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The camera moves a little for each turn, so that nothing is cached. */
static glpick_view view_of(const run *test, int turn) {
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, VIEW_WIDTH, VIEW_HEIGHT}};
    const double shift = 1e-4 * turn, slanted[3] = {1.1 + shift, -2, 1.7},
                 level[3] = {0, -3 - shift, 0};
    require(glpick_view_look_at(&view, test->edge_on ? level : slanted, (const double[]){0, 0, 0},
                                (const double[]){0, 0, 1}, NULL) == GLPICK_OK &&
                (test->edge_on ? glpick_view_orthographic(&view, 2, 0.1, 20, NULL)
                               : glpick_view_perspective(&view, 45, 0.1, 20, NULL)) == GLPICK_OK,
            "the view");
    return view;
}

static uint32_t pick(run *test, const glpick_view *view, glpick_query query, double spread_x,
                     double spread_y) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    query.x = VIEW_WIDTH / 2.0 + spread_x * (erand48(test->seed) - 0.5);
    query.y = VIEW_HEIGHT / 2.0 + spread_y * (erand48(test->seed) - 0.5);
    require(glpick_pick(test->ours.picker, view, &query, &hit) == GLPICK_OK,
            glpick_picker_error(test->ours.picker));
    return hit.kind == GLPICK_MISS ? 0 : hit.primitive + hit.vertices[0] + hit.kind;
}

/* A sheet that is seen edge on is clicked where it is. */
static uint32_t pick_in_box(run *test, const work *what, const glpick_view *view) {
    return pick(test, view,
                (glpick_query){GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_AUTO,
                               .engine = (glpick_engine)what->option},
                BOX[2] - BOX[0], test->edge_on ? 16 : BOX[3] - BOX[1]);
}

/* The middle of the view has a fan's hub, and a scan's invalid samples. */
static uint32_t pick_at_middle(run *test, const work *what, const glpick_view *view) {
    return pick(test, view,
                (glpick_query){GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_AUTO,
                               .crease_degrees = what->option},
                8, 8);
}

static uint32_t select_box(run *test, const work *what, const glpick_view *view) {
    const glpick_region region = {GLPICK_SIZED(glpick_region), .coordinates = BOX,
                                  .coordinate_count = 4};
    glpick_selection *selection =
        glpick_selection_create(test->ours.scene, (glpick_element_kind)what->option);
    require(glpick_select(test->ours.picker, view, &region, GLPICK_REPLACE, selection) == GLPICK_OK,
            glpick_picker_error(test->ours.picker));
    const size_t count = glpick_selection_count(selection);
    glpick_selection_destroy(selection);
    return (uint32_t)count;
}

static uint32_t render_map(run *test, const work *what, const glpick_view *view) {
    const glpick_map_desc maps = {GLPICK_SIZED(glpick_map_desc), .ids = test->map};
    (void)what;
    require(glpick_render_maps(test->ours.picker, view, &maps) == GLPICK_OK,
            glpick_picker_error(test->ours.picker));
    return 0;
}

static const work WORK[] = {{"colour", pick_in_box, MOST_TURNS, GLPICK_ENGINE_COLOR},
                            {"ray", pick_in_box, MOST_TURNS, GLPICK_ENGINE_RAY},
                            {"middle", pick_at_middle, LEAST_PICKS, 0},
                            {"crease", pick_at_middle, LEAST_PICKS, 30},
                            {"faces", select_box, 5, GLPICK_ELEMENT_FACE},
                            {"edges", select_box, 5, GLPICK_ELEMENT_EDGE},
                            {"vertices", select_box, 5, GLPICK_ELEMENT_VERTEX},
                            {"objects", select_box, 5, GLPICK_ELEMENT_OBJECT},
                            {"map", render_map, 3, 0}};

static void report(const run *test, const char *what, double *values, int count, uint32_t answer) {
    sort_times(values, count);
    printf("{\"shape\":\"%s\",\"title\":\"%s\",\"work\":\"%s\",\"median\":%.4g,\"p99\":%.4g,"
           "\"turns\":%d,\"answer\":%u}\n",
           test->name, test->title, what, values[count / 2], values[count * 99 / 100], count,
           answer);
    (void)fflush(stdout);
}

/* The answer is a box's count, or a sum over the first picks, to compare engines and builds by. */
static void time_work(run *test, const work *what) {
    const char *wanted = getenv("BENCH_WORK");
    if (wanted && !strstr(wanted, what->name))
        return;
    const int least = what->turns < LEAST_PICKS ? 1 : LEAST_PICKS;
    double times[MOST_TURNS], total = 0;
    uint32_t answer = 0;
    int turns = 0;
    memset(test->seed, 1, sizeof test->seed);
    for (; turns < what->turns && (turns < least || total < WORK_SECONDS * 1e6); turns++) {
        const glpick_view view = view_of(test, turns);
        const double start = cpu_seconds();
        const uint32_t found = what->run(test, what, &view);
        total += times[turns] = (cpu_seconds() - start) * 1e6;
        answer += turns < least ? found : 0;
    }
    report(test, what->name, times, turns, answer);
}

/* Scales and centres a model to fill the ball that the shapes do. It must outlive the scene. */
static glpick_model *add_file(subject *ours, const char *path) {
    glpick_error error;
    glpick_model *model;
    require(glpick_model_load(path, NULL, &model, &error) == GLPICK_OK, error.message);
    require(glpick_model_part_count(model) == 1, "a file must have one part");
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    require(glpick_model_add(model, ours->scene, NULL, &ours->object, &error) == GLPICK_OK &&
                glpick_object_get_info(ours->scene, ours->object, &info) == GLPICK_OK,
            error.message);
    double diagonal = 0, matrix[16] = {[15] = 1};
    for (int axis = 0; axis < 3; axis++)
        diagonal = hypot(diagonal, info.local_max[axis] - info.local_min[axis]);
    for (size_t axis = 0; axis < 3; axis++) {
        matrix[5 * axis] = 2.5 / diagonal;
        matrix[12 + axis] = -1.25 * (info.local_min[axis] + info.local_max[axis]) / diagonal;
    }
    require(glpick_object_set_transform(ours->scene, ours->object, matrix) == GLPICK_OK, path);
    return model;
}

/* With no `add`, the shape's name is a file's path. */
static void time_shape(const geometry_shape *shape, size_t count, glpick_gl_loader loader) {
    run test = {.name = shape->add ? shape->name : shape->title,
                .title = shape->title,
                .edge_on = shape->edge_on};
    if (!is_wanted(test.name))
        return;
    open_subject(&test.ours, loader);
    const size_t empty = test.ours.bytes;
    const double start = cpu_seconds();
    glpick_model *model = NULL;
    if (shape->add) {
        shape->add(&test.ours, count);
        report(&test, "add", &(double){(cpu_seconds() - start) * 1e6}, 1, 0);
        report(&test, "bytes", &(double){(double)(test.ours.bytes - empty) / (double)count}, 1, 0);
    } else {
        model = add_file(&test.ours, shape->name);
    }
    test.map = allocate((size_t)VIEW_WIDTH * VIEW_HEIGHT, 4 * sizeof *test.map);
    for (size_t i = 0; i < sizeof WORK / sizeof *WORK; i++)
        time_work(&test, &WORK[i]);
    free(test.map);
    close_subject(&test.ours);
    glpick_model_destroy(model);
}

int main(int argc, char **argv) {
    const long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    require(count >= 1000, "usage: bench_geometry COUNT [FILE...], with at least 1000");
    glpick_error error;
    glpick_headless *context = glpick_headless_create(NULL, &error);
    require(context, error.message);
    for (size_t i = 0; i < GEOMETRY_SHAPE_COUNT; i++)
        time_shape(&GEOMETRY_SHAPES[i], (size_t)count, glpick_headless_loader(context));
    for (int i = 2; i < argc; i++) {
        const char *slash = strrchr(argv[i], '/');
        time_shape(&(geometry_shape){argv[i], slash ? slash + 1 : argv[i], NULL, false}, 0,
                   glpick_headless_loader(context));
    }
    glpick_headless_destroy(context);
    return 0;
}
