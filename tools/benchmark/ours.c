/* glpick's side of each comparison. */
#include "subject.h"

#include <glpick/select_mode.h>
#include <math.h>
#include <stdlib.h>

enum { PATH_TURNS = 20000 };

typedef struct setup {
    subject ours;
    const course *plan;
    uint32_t mode;
    glpick_engine engine;
    glpick_rule rule;
    uint32_t flags;
    const double *box;
    int32_t *map;
    bool from_arrays;
} setup;

static uint32_t pick_moved(void *context, int turn) {
    setup *test = context;
    return pick_at(&test->ours, &test->plan->moved[turn], test->plan->clicks[turn], test->mode,
                   test->engine);
}

static uint32_t pick_still(void *context, int turn) {
    setup *test = context;
    return pick_at(&test->ours, &test->plan->still, test->plan->clicks[turn], test->mode,
                   test->engine);
}

/* Random pixels of a square that the cache can hold whole. */
static uint32_t hover_near(void *context, int turn) {
    setup *test = context;
    const int *click = test->plan->clicks[turn];
    return pick_at(&test->ours, &test->plan->still,
                   (const int[]){BOX_X + click[0] % BOX_SIDE, BOX_Y + click[1] % BOX_SIDE},
                   test->mode, test->engine);
}

/* A spiral over the torus, at about three pixels a step. */
static uint32_t hover_along(void *context, int turn) {
    setup *test = context;
    const double radius = 1 - 0.4 * turn / PATH_TURNS, angle = turn * 0.006;
    const int click[2] = {(int)(WIDTH * (0.5 + 0.36 * radius * cos(angle))),
                          (int)(HEIGHT * (0.5 + 0.36 * radius * sin(angle)))};
    return pick_at(&test->ours, &test->plan->still, click, test->mode, test->engine);
}

static uint32_t move_and_pick(void *context, int turn) {
    setup *test = context;
    float position[3];
    const uint32_t vertex = nudge(test->plan, turn, position);
    move_vertices(&test->ours, &vertex, position, 1);
    return pick_still(test, turn);
}

static uint32_t add_and_pick(void *context, int turn) {
    setup *test = context;
    const glpick_mesh_desc desc = describe(&test->plan->torus);
    require(glpick_scene_remove(test->ours.scene, test->ours.object) == GLPICK_OK,
            "removing the mesh");
    add_mesh(&test->ours, &desc);
    return pick_still(test, turn);
}

static uint32_t select_box(void *context, int turn) {
    setup *test = context;
    (void)turn;
    return select_faces(&test->ours, &test->plan->still, test->box, test->rule, test->flags);
}

static uint32_t render_map(void *context, int turn) {
    setup *test = context;
    const glpick_map_desc maps = {GLPICK_SIZED(glpick_map_desc), .ids = test->map};
    require(glpick_render_maps(test->ours.picker, &test->plan->moved[turn], &maps) == GLPICK_OK,
            glpick_picker_error(test->ours.picker));
    return (uint32_t)
        test->map[4 * (test->plan->clicks[turn][1] * WIDTH + test->plan->clicks[turn][0]) + 2];
}

static uint32_t pick_by_names(void *context, int turn) {
    const setup *test = context;
    const int *click = test->plan->clicks[turn];
    const glpick_mesh_desc desc = describe(&test->plan->torus);
    uint32_t buffer[SELECT_WORDS];
    int32_t count = 0;
    glpick_selector *selector = glpick_selector_create(test->ours.scene);
    glpick_select_buffer(selector, SELECT_WORDS, buffer);
    glpick_render_mode(selector, GLPICK_SELECT, NULL);
    glpick_selector_set_view(selector, &test->plan->moved[turn]);
    glpick_pick_matrix(selector, click[0] + 0.5, HEIGHT - click[1] - 0.5, SELECT_WINDOW_PX,
                       SELECT_WINDOW_PX);
    if (test->from_arrays)
        glpick_selector_draw_arrays(selector, &desc, GLPICK_NAME_PRIMITIVES);
    else
        glpick_selector_draw_object(selector, test->ours.object, GLPICK_NAME_PRIMITIVES);
    glpick_render_mode(selector, GLPICK_RENDER, &count);
    glpick_selector_destroy(selector);
    return nearest_name(buffer, count);
}

static void time_work(setup *test, const char *work, const char *who, work_fn run, int turns,
                      const uint32_t *expected) {
    run_trial(&(trial){work, who, run, test, turns, &test->plan->torus, expected});
}

static void time_floor(const course *plan, glpick_gl_loader loader) {
    static const float FLOOR[9] = {-1.8f, 0, -1, 0, 0, 2, 1.8f, 0, -1};
    setup test = {.plan = plan, .mode = GLPICK_PICK_FACE};
    open_subject(&test.ours, loader);
    add_mesh(&test.ours,
             &(glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLES,
                                 .positions = FLOOR, .vertex_count = 3});
    course *centered = allocate(1, sizeof *centered);
    *centered = *plan;
    for (int i = 0; i < CLICKS; i++) {
        centered->clicks[i][0] = WIDTH / 2 + plan->clicks[i][0] % 64;
        centered->clicks[i][1] = HEIGHT / 3 + plan->clicks[i][1] % 64;
    }
    test.plan = centered;
    time_work(&test, "face", "floor", pick_moved, CLICKS, NULL);
    close_subject(&test.ours);
    free(centered);
}

static void time_with_memory(setup *test, const char *work, const char *who, work_fn run,
                             const uint32_t *expected) {
    const size_t before = test->ours.peak_bytes = test->ours.bytes;
    time_work(test, work, who, run, 15, expected);
    report_value(work, who, "MiB", (double)(test->ours.peak_bytes - before) / (1 << 20));
}

static void time_regions(setup *test) {
    test->box = (const double[]){BOX_X, BOX_Y, BOX_X + BOX_SIDE, BOX_Y + BOX_SIDE};
    test->rule = GLPICK_CENTER;
    time_with_memory(test, "box", "glpick", select_box, NULL);
    test->rule = GLPICK_TOUCH;
    time_with_memory(test, "box", "glpick touch", select_box, NULL);
    test->box = (const double[]){0, 0, WIDTH, HEIGHT};
    time_with_memory(test, "everything", "glpick touch", select_box, NULL);
    test->flags = GLPICK_THROUGH;
    time_with_memory(test, "everything", "glpick through", select_box, NULL);
    test->box = NULL;
}

void bench_glpick(course *plan, glpick_gl_loader loader) {
    const glpick_mesh_desc desc = describe(&plan->torus);
    setup test = {.plan = plan, .mode = GLPICK_PICK_FACE};
    time_floor(plan, loader);
    open_subject(&test.ours, loader);
    const size_t empty = test.ours.bytes;
    add_mesh(&test.ours, &desc);
    report_value("memory", "glpick", "bytes",
                 (double)(test.ours.bytes - empty) / (double)plan->torus.triangle_count);
    time_work(&test, "face", "glpick", pick_moved, CLICKS, plan->moved_faces);
    for (int turn = 0; turn < CLICKS && is_wanted("hover"); turn++)
        hover_near(&test, turn);
    time_work(&test, "hover", "glpick", hover_near, CLICKS, NULL);
    time_work(&test, "hover", "glpick moving", hover_along, PATH_TURNS, NULL);
    test.mode = GLPICK_PICK_POINT;
    time_work(&test, "vertex", "glpick", pick_moved, CLICKS, NULL);
    test.ours.query_flags = GLPICK_PIXELS_ONLY;
    time_work(&test, "vertex", "glpick pixels", pick_moved, CLICKS, NULL);
    test.ours.query_flags = 0;
    test.mode = GLPICK_PICK_LINE;
    time_work(&test, "edge", "glpick", pick_moved, CLICKS, NULL);
    test.mode = GLPICK_PICK_FACE;
    test.engine = GLPICK_ENGINE_RAY;
    time_work(&test, "ray", "glpick", pick_still, CLICKS, plan->still_faces);
    test.engine = GLPICK_ENGINE_COLOR;
    time_work(&test, "names", "glpick", pick_by_names, CLICKS, plan->moved_faces);
    test.from_arrays = true;
    time_work(&test, "names", "glpick arrays", pick_by_names, 50, plan->moved_faces);
    time_regions(&test);
    test.map = allocate((size_t)WIDTH * HEIGHT, 4 * sizeof *test.map);
    time_with_memory(&test, "map", "glpick", render_map, plan->moved_faces);
    free(test.map);
    time_work(&test, "move", "glpick", move_and_pick, CLICKS, plan->still_faces);
    time_with_memory(&test, "build", "glpick", add_and_pick, plan->still_faces);
    close_subject(&test.ours);
}
