/* The shapes that break a simple tree. Each is timed as the plain torus is, with the camera moving,
 * so that a cliff shows as a ratio to that. */
#include "subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 300, LAYERS = 1000, DRAGS = 10000 };

typedef struct hard_scene {
    subject ours;
    mesh shape;
    size_t count; /* 1,000,000 in a full run */
    double zoom_out;
    void (*each_turn)(struct hard_scene *scene, int turn);
    uint32_t mode;
    glpick_engine engine;
    int clicks[TURNS][2];
    float *moved;
} hard_scene;

static void add_shape(hard_scene *scene) {
    const glpick_mesh_desc desc = describe(&scene->shape);
    add_mesh(&scene->ours, &desc);
}

static void plain(hard_scene *scene) {
    scene->shape = make_torus(scene->count);
    add_shape(scene);
}

static void shuffled(hard_scene *scene) {
    scene->shape = make_torus(scene->count);
    for (size_t i = scene->shape.triangle_count; i > 1; i--) {
        uint32_t *a = scene->shape.indices + 3 * (i - 1),
                 *b = scene->shape.indices + 3 * (size_t)(next_random() * (double)i), held[3];
        memcpy(held, a, sizeof held);
        memmove(a, b, sizeof held);
        memcpy(b, held, sizeof held);
    }
    add_shape(scene);
}

static void outlier(hard_scene *scene) {
    scene->shape = make_torus(scene->count);
    scene->shape.positions[0] = scene->shape.positions[2] = -1e12f;
    add_shape(scene);
}

static void tiny(hard_scene *scene) {
    scene->shape = make_torus(10 * scene->count);
    scene->zoom_out = 140;
    for (int i = 0; i < TURNS; i++) {
        scene->clicks[i][0] = WIDTH / 2 - 6 + i % 13;
        scene->clicks[i][1] = HEIGHT / 2 - 5 + i % 11;
    }
    add_shape(scene);
}

static void cloud(hard_scene *scene) {
    scene->shape = make_torus(20 * scene->count);
    const glpick_style style = {GLPICK_SIZED(glpick_style),
                                .flags = GLPICK_POINTS_OCCLUDE | GLPICK_POINTS_ON_SURFACES,
                                .point_size_px = 2};
    add_mesh(&scene->ours,
             &(glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .flags = GLPICK_MESH_BORROW,
                                 .positions = scene->shape.positions,
                                 .vertex_count = scene->shape.vertex_count, .style = &style});
}

static void make_strips(hard_scene *scene, size_t quads) {
    scene->shape = (mesh){allocate(12 * quads, sizeof(float)),
                          allocate(6 * quads, sizeof(uint32_t)), 4 * quads, 2 * quads};
    for (size_t i = 0; i < 6 * quads; i++)
        scene->shape.indices[i] =
            (uint32_t)(i / 6 * 4) + (const uint32_t[]){0, 1, 2, 2, 1, 3}[i % 6];
}

/* Ten pipes across the axes, each triangle as long as its pipe. */
static void slivers(hard_scene *scene) {
    const size_t round = scene->count / 200;
    make_strips(scene, 10 * round);
    for (size_t i = 0; i < scene->shape.vertex_count; i++) {
        const size_t quad = i / 4, pipe = quad / round, step = quad % round + i / 2 % 2;
        const double angle = 2 * BENCH_PI * (double)step / (double)round,
                     along = i % 2 ? 1.2 : -1.2;
        const double across = 0.26 * ((double)pipe - 4.5) + 0.12 * cos(angle);
        const float position[3] = {(float)((along + across) * 0.7),
                                   (float)(0.12 * sin(angle) + 0.2 * along),
                                   (float)((along - across) * 0.7)};
        memcpy(scene->shape.positions + 3 * i, position, sizeof position);
    }
    add_shape(scene);
}

static void layers(hard_scene *scene) {
    make_strips(scene, LAYERS);
    for (size_t i = 0; i < scene->shape.vertex_count; i++) {
        const size_t layer = i / 4;
        const float position[3] = {i % 2 ? 1.5f : -1.5f, -0.5f * (float)layer / LAYERS,
                                   i / 2 % 2 ? 1.5f : -1.5f};
        memcpy(scene->shape.positions + 3 * i, position, sizeof position);
    }
    add_shape(scene);
}

/* A small torus's matrix, on a square field of `count`. */
static void place(size_t number, size_t count, double lift, double matrix[16]) {
    const size_t side = (size_t)ceil(sqrt((double)count)), row = number / side;
    memset(matrix, 0, 16 * sizeof *matrix);
    matrix[0] = matrix[5] = matrix[10] = 1.1 / (double)side;
    matrix[12] = 3.0 * (double)(number % side) / (double)side - 1.5;
    matrix[13] = lift;
    matrix[14] = 3.0 * (double)row / (double)side - 1.5;
    matrix[15] = 1;
}

static void move_one_object(hard_scene *scene, int turn) {
    const size_t count = scene->count / 10, number = (size_t)turn * 7919 % count;
    double matrix[16];
    place(number, count, next_random() / 10, matrix);
    require(glpick_object_set_transform(scene->ours.scene,
                                        glpick_scene_object(scene->ours.scene, (uint32_t)number),
                                        matrix) == GLPICK_OK,
            "moving an object");
}

static void objects(hard_scene *scene) {
    scene->shape = make_torus(48);
    glpick_mesh_desc desc = describe(&scene->shape);
    double matrix[16];
    desc.transform = matrix;
    for (size_t i = 0; i < scene->count / 10; i++) {
        place(i, scene->count / 10, 0, matrix);
        add_mesh(&scene->ours, &desc);
    }
    scene->each_turn = move_one_object;
}

static void instances(hard_scene *scene) {
    scene->shape = make_torus(48);
    glpick_mesh_desc desc = describe(&scene->shape);
    double *matrices = allocate(scene->count, 16 * sizeof *matrices);
    for (size_t i = 0; i < scene->count; i++)
        place(i, scene->count, 0, matrices + 16 * i);
    desc.instances = matrices;
    desc.instance_count = scene->count;
    add_mesh(&scene->ours, &desc);
    free(matrices);
}

static void move_every_vertex(hard_scene *scene, int turn) {
    move_vertices(&scene->ours, NULL, turn % 2 ? scene->shape.positions : scene->moved,
                  scene->shape.vertex_count);
}

static void deforming(hard_scene *scene) {
    plain(scene);
    scene->moved = allocate(scene->shape.vertex_count, 3 * sizeof(float));
    for (size_t i = 0; i < 3 * scene->shape.vertex_count; i++)
        scene->moved[i] =
            scene->shape.positions[i] + 0.1f * sinf(3 * scene->shape.positions[i / 3 * 3]);
    scene->each_turn = move_every_vertex;
}

/* Each drag pulls a random vertex up to 20 triangles' lengths away. */
static void dragged(hard_scene *scene) {
    plain(scene);
    const double reach = 100 / sqrt((double)scene->count);
    for (size_t i = 0; i < DRAGS * scene->count / 1000000; i++) {
        const uint32_t vertex = (uint32_t)(next_random() * (double)scene->shape.vertex_count);
        float position[3];
        for (size_t axis = 0; axis < 3; axis++)
            position[axis] = scene->shape.positions[3 * (size_t)vertex + axis] +
                             (float)(reach * (2 * next_random() - 1));
        move_vertices(&scene->ours, &vertex, position, 1);
    }
}

static uint32_t take_turn(void *context, int turn) {
    hard_scene *scene = context;
    glpick_view view = torus_view(turn);
    view.projection[0] /= scene->zoom_out;
    view.projection[5] /= scene->zoom_out;
    if (scene->each_turn)
        scene->each_turn(scene, turn);
    return pick_at(&scene->ours, &view, scene->clicks[turn], scene->mode, scene->engine);
}

void bench_shapes(size_t count, glpick_gl_loader loader) {
    static const struct {
        const char *name;
        void (*make)(hard_scene *scene);
    } SHAPES[] = {{"plain", plain},         {"objects", objects}, {"instances", instances},
                  {"cloud", cloud},         {"slivers", slivers}, {"shuffled", shuffled},
                  {"layers", layers},       {"tiny", tiny},       {"outlier", outlier},
                  {"deforming", deforming}, {"dragged", dragged}};
    static const struct {
        const char *name;
        uint32_t mode;
        glpick_engine engine;
        uint32_t flags;
    } PICKS[] = {
        {"face", GLPICK_PICK_FACE, GLPICK_ENGINE_COLOR, 0},
        {"vertex", GLPICK_PICK_POINT, GLPICK_ENGINE_COLOR, 0},
        {"edge", GLPICK_PICK_LINE, GLPICK_ENGINE_COLOR, 0},
        {"ray", GLPICK_PICK_FACE, GLPICK_ENGINE_RAY, 0},
        {"vertex, pixels only", GLPICK_PICK_POINT, GLPICK_ENGINE_COLOR, GLPICK_PIXELS_ONLY}};
    for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
        if (!is_wanted(SHAPES[i].name))
            continue;
        hard_scene scene = {.count = count, .zoom_out = 1};
        for (int turn = 0; turn < TURNS; turn++) {
            scene.clicks[turn][0] = (int)(WIDTH * (0.25 + 0.5 * next_random()));
            scene.clicks[turn][1] = (int)(HEIGHT * (0.25 + 0.5 * next_random()));
        }
        open_subject(&scene.ours, loader);
        SHAPES[i].make(&scene);
        for (size_t j = 0; j < sizeof PICKS / sizeof *PICKS; j++) {
            scene.mode = PICKS[j].mode;
            scene.engine = PICKS[j].engine;
            scene.ours.query_flags = PICKS[j].flags;
            if (SHAPES[i].make != cloud || scene.mode == GLPICK_PICK_POINT)
                run_trial(
                    &(trial){SHAPES[i].name, PICKS[j].name, take_turn, &scene, TURNS, NULL, NULL});
        }
        close_subject(&scene.ours);
        free_mesh(&scene.shape);
        free(scene.moved);
    }
}
