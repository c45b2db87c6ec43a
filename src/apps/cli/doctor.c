/* doctor: names the driver and the GPUs, and picks a scene whose answers are known. */
#include "cli/commands.h"
#include "cli/driver_report.h"
#include "common/answers.h"

#include <stdlib.h>
#include <string.h>

/* A grid of quads at one unit to a pixel, numbered in reading order. An occluder, object 1, hides
 * the four quads in the top left corner and the vertex between them. */
enum {
    CELLS = 16,
    CELL_PX = 8,
    SIZE_PX = CELLS * CELL_PX,
    OCCLUDER_PX = 2 * CELL_PX,
    ROW = CELLS + 1
};

typedef struct self_test {
    glpick_scene *scene;
    glpick_picker *picker;
    glpick_view view;
} self_test;

static bool add_quads(self_test *test, const float *xyz, size_t vertex_count,
                      const uint32_t *indices, size_t index_count, glpick_error *error) {
    const glpick_mesh_desc desc = {
        GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_QUADS, .positions = xyz,
        .vertex_count = vertex_count,   .indices = indices,   .index_count = index_count};
    return scene_succeeded(test->scene, glpick_scene_add(test->scene, &desc, NULL), error);
}

static bool set_up(self_test *test, glpick_error *error) {
    float grid[ROW * ROW][3];
    for (int row = 0; row < ROW; row++)
        for (int column = 0; column < ROW; column++)
            memcpy(grid[row * ROW + column],
                   (float[]){(float)(column * CELL_PX), (float)(-row * CELL_PX), 0}, sizeof *grid);
    uint32_t quads[CELLS * CELLS][4];
    for (uint32_t i = 0; i < CELLS * CELLS; i++) {
        const uint32_t corner = i / CELLS * ROW + i % CELLS;
        memcpy(quads[i], (uint32_t[]){corner, corner + ROW, corner + ROW + 1, corner + 1},
               sizeof *quads);
    }
    const float occluder[] = {0, 0,           1, 0, -OCCLUDER_PX, 1, OCCLUDER_PX, -OCCLUDER_PX,
                              1, OCCLUDER_PX, 0, 1};
    const double middle = (double)SIZE_PX / 2;
    const camera front = {.given = CAMERA_ORTHO,
                          .size = {SIZE_PX, SIZE_PX},
                          .eye = {middle, -middle, 10},
                          .target = {middle, -middle, 0},
                          .up = {0, 1, 0},
                          .ortho_height = SIZE_PX,
                          .near_depth = 1,
                          .far_depth = 100};
    test->scene = glpick_scene_create(NULL);
    return (test->scene || FAIL_MEMORY(error)) &&
           add_quads(test, grid[0], GP_COUNT_OF(grid), quads[0], 4 * GP_COUNT_OF(quads), error) &&
           add_quads(test, occluder, 4, NULL, 0, error) &&
           camera_to_view(&front, &test->view, error);
}

static bool expect_face(int x, int y, int64_t object, int64_t face, glpick_error *error) {
    const bool occluded = x < OCCLUDER_PX && y < OCCLUDER_PX;
    const int expected = occluded ? 0 : y / CELL_PX * CELLS + x / CELL_PX;
    return (object == occluded && face == expected) ||
           FAIL(error, GLPICK_ERROR_GL, "pixel %d,%d gave face %lld of object %lld, not %d of %d",
                x, y, (long long)face, (long long)object, expected, occluded);
}

static bool pick_at(self_test *test, glpick_engine engine, uint32_t mode, int x, int y,
                    glpick_hit *hit, glpick_error *error) {
    const glpick_query query = {GLPICK_SIZED(glpick_query),
                                .mode = mode,
                                .x = x,
                                .y = y,
                                .radius_px = mode == GLPICK_PICK_FACE ? 0 : 3,
                                .engine = engine};
    *hit = (glpick_hit){GLPICK_SIZED(glpick_hit)};
    return picker_succeeded(test->picker, glpick_pick(test->picker, &test->view, &query, hit),
                            error);
}

static bool check_faces(self_test *test, glpick_engine engine, glpick_error *error) {
    for (int y = 2; y < SIZE_PX; y += CELL_PX) {
        for (int x = 5; x < SIZE_PX; x += CELL_PX) {
            glpick_hit hit;
            if (!pick_at(test, engine, GLPICK_PICK_FACE, x, y, &hit, error) ||
                !expect_face(x, y, hit.kind ? (int64_t)hit.object.index : -1, hit.primitive, error))
                return false;
        }
    }
    return true;
}

static bool check_vertices_and_edges(self_test *test, glpick_engine engine, glpick_error *error) {
    const struct {
        uint32_t mode;
        int x, y;
        glpick_kind kind;
        uint32_t vertex; /* for an edge, its left end */
    } cases[] = {{GLPICK_PICK_POINT, 5 * CELL_PX + 1, 3 * CELL_PX, GLPICK_KIND_POINT, 3 * ROW + 5},
                 {GLPICK_PICK_LINE, 5 * CELL_PX + 4, 3 * CELL_PX, GLPICK_KIND_LINE, 3 * ROW + 5},
                 {GLPICK_PICK_POINT, CELL_PX, CELL_PX, GLPICK_MISS, 0},
                 {GLPICK_PICK_LINE, CELL_PX, CELL_PX, GLPICK_MISS, 0}};
    for (size_t i = 0; i < GP_COUNT_OF(cases); i++) {
        glpick_hit hit;
        if (!pick_at(test, engine, cases[i].mode, cases[i].x, cases[i].y, &hit, error))
            return false;
        const bool is_edge = hit.kind == GLPICK_KIND_LINE;
        const uint32_t a = hit.vertices[0], b = hit.vertices[is_edge];
        const uint32_t left = cases[i].vertex, right = left + is_edge;
        const bool matches = (a == left && b == right) || (a == right && b == left);
        if (hit.kind != cases[i].kind || (hit.kind && !matches))
            return FAIL(error, GLPICK_ERROR_GL, "pixel %d,%d gave a wrong %s", cases[i].x,
                        cases[i].y, hit_kind_name(hit.kind));
    }
    return true;
}

static bool check_id_map(self_test *test, glpick_engine engine, glpick_error *error) {
    (void)engine;
    int32_t *ids = calloc((size_t)SIZE_PX * SIZE_PX, 4 * sizeof *ids);
    if (!ids)
        return FAIL_MEMORY(error);
    const glpick_map_desc maps = {GLPICK_SIZED(glpick_map_desc), .ids = ids};
    bool right =
        picker_succeeded(test->picker, glpick_render_maps(test->picker, &test->view, &maps), error);
    for (int i = 0; right && i < SIZE_PX * SIZE_PX; i++)
        right = expect_face(i % SIZE_PX, i / SIZE_PX, ids[4 * i], ids[4 * i + 2], error);
    free(ids);
    return right;
}

/* Runs the checks, except those that need GL if there is none. `error` gets the first failure. */
static bool run_checks(self_test *test, bool has_gl, gp_text *out, glpick_error *error) {
    static const struct {
        const char *name;
        glpick_engine engine;
        bool (*run)(self_test *test, glpick_engine engine, glpick_error *error);
    } checks[] = {{"ray_faces", GLPICK_ENGINE_RAY, check_faces},
                  {"ray_vertices_and_edges", GLPICK_ENGINE_RAY, check_vertices_and_edges},
                  {"color_faces", GLPICK_ENGINE_COLOR, check_faces},
                  {"color_vertices_and_edges", GLPICK_ENGINE_COLOR, check_vertices_and_edges},
                  {"id_map", GLPICK_ENGINE_COLOR, check_id_map}};
    bool all_passed = true;
    gp_text_add(out, ",\"checks\":{");
    for (size_t i = 0; i < GP_COUNT_OF(checks); i++) {
        if (!has_gl && checks[i].engine != GLPICK_ENGINE_RAY)
            continue;
        glpick_error *first_failure = all_passed ? error : NULL;
        const bool passed = checks[i].run(test, checks[i].engine, first_failure) ||
                            FAIL_AT(first_failure, "the check %s failed", checks[i].name);
        gp_text_printf(out, "%s\"%s\":%s", i ? "," : "", checks[i].name, passed ? "true" : "false");
        all_passed &= passed;
    }
    gp_text_add(out, "}");
    return all_passed;
}

/* Without GL the ray engine is still checked, so that the report says what does work. */
static bool run_self_test(self_test *test, const gl_context *context, gp_text *out,
                          glpick_error *error) {
    if (context->loader) {
        report_driver(out, context);
        test->picker = glpick_picker_create(test->scene, context->loader, error);
    }
    if (test->picker)
        return run_checks(test, true, out, error);
    test->picker = glpick_picker_create(test->scene, NULL, NULL);
    if (test->picker)
        (void)run_checks(test, false, out, NULL);
    return false;
}

bool run_doctor(const request *wanted, glpick_error *error) {
    self_test test = {0};
    context_choice choice = {0};
    gl_context context = {0};
    gp_text out = {0};
    context_choose(&choice, wanted);
    gp_text_printf(&out, "{\"version\":\"%s\"", glpick_version());
    bool healthy = set_up(&test, error);
    if (healthy) {
        (void)context_open(&context, choice, error);
        healthy = run_self_test(&test, &context, &out, error);
    }
    const uint32_t in_use = gpu_in_use(&context);
    glpick_picker_destroy(test.picker);
    glpick_scene_destroy(test.scene);
    context_close(&context);
    /* Someone who names another backend may be avoiding an EGL that crashes. */
    if (backend_takes_gpu(choice.backend))
        report_gpus(&out, in_use);
    text_member_string(&out, "error", healthy ? NULL : error->message);
    gp_text_printf(&out, ",\"ok\":%s}", healthy ? "true" : "false");
    const bool printed = text_print_line(&out, stdout, healthy ? error : NULL);
    gp_text_free(&out);
    return healthy && printed;
}
