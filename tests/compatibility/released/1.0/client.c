/* A program written against glpick 1.0. It must work with every later release, as it is.
 *
 * Usage: client CUBE.obj */
#include <glpick/formats.h>
#include <glpick/glpick.h>
#include <glpick/headless.h>
#include <glpick/host.h>
#include <glpick/select_mode.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "client.c:%d: %s\n", line, what);
    exit(1);
}
#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == GLPICK_OK)
#define NEAR(a, b) CHECK(fabs((a) - (b)) < 1e-6)

/* A square of two triangles, from 10 to 90 in a view of one unit to a pixel, 5 from the eye. */
static const float SQUARE[] = {-40, 40, 0, -40, -40, 0, 40, 40, 0, 40, -40, 0};
static glpick_scene *scene;
static glpick_picker *picker;
static glpick_object square;
static glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, 100, 100}};

static glpick_hit pick(double x, double y, uint32_t mode, glpick_engine engine) {
    /* A later library must not write past the struct that this release has. */
    struct {
        glpick_hit hit;
        char after[64];
    } result = {{GLPICK_SIZED(glpick_hit)}, "untouched"};
    OK(glpick_pick(
        picker, &view,
        &(glpick_query){GLPICK_SIZED(glpick_query), .mode = mode, .x = x, .y = y, .engine = engine},
        &result.hit));
    CHECK(strcmp(result.after, "untouched") == 0);
    return result.hit;
}

static void picks(glpick_engine engine) {
    glpick_hit hit = pick(70, 60, GLPICK_PICK_FACE, engine);
    CHECK(hit.kind == GLPICK_KIND_TRIANGLE && hit.primitive == 1 && hit.user_value == 77);
    CHECK(hit.vertex_count == 3 && hit.vertices[0] == 2 && hit.vertices[1] == 1 &&
          hit.vertices[2] == 3);
    CHECK(hit.tag == 9 && hit.nearest_vertex == 3);
    NEAR(hit.position[0], 20.5);
    NEAR(hit.position[1], -10.5);
    NEAR(hit.depth, 5);
    NEAR(hit.normal[2], 1);
    hit = pick(12, 12, GLPICK_PICK_AUTO, engine);
    CHECK(hit.kind == GLPICK_KIND_POINT && hit.vertices[0] == 0);
    hit = pick(50, 7, GLPICK_PICK_LINE, engine);
    CHECK(hit.kind == GLPICK_KIND_LINE && hit.vertices[0] + hit.vertices[1] == 2);
    NEAR(hit.distance_px, 2.5);
    CHECK(pick(2, 50, GLPICK_PICK_PRIMITIVE, engine).kind == GLPICK_MISS);
}

static void lists_rays_and_maps(void) {
    const glpick_query query = {GLPICK_SIZED(glpick_query), .x = 20, .y = 20};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    size_t count = 0;
    OK(glpick_pick_all(picker, &view, &query, &count));
    OK(glpick_picker_get_hit(picker, 0, &hit));
    CHECK(count == 1 && hit.primitive == 0);

    uint64_t ticket;
    glpick_status status;
    OK(glpick_pick_request(picker, &view, &query, &ticket));
    while ((status = glpick_pick_poll(picker, ticket, &hit)) == GLPICK_PENDING)
        continue;
    CHECK(status == GLPICK_OK && hit.kind == GLPICK_KIND_TRIANGLE && hit.primitive == 0);

    glpick_ray ray;
    OK(glpick_cursor_ray(&view, 80, 80, &ray, NULL));
    OK(glpick_cast_ray(picker, &ray, NULL, &hit));
    CHECK(hit.kind == GLPICK_KIND_TRIANGLE && hit.primitive == 1);
    NEAR(hit.depth, 4);

    static int32_t ids[100][100][4];
    OK(glpick_render_maps(picker, &view,
                          &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = ids[0][0]}));
    CHECK(ids[80][80][2] == 1 && ids[80][80][3] == 2 && ids[0][0][0] == -1);

    OK(glpick_host_pick(picker, &view, &query, NULL, 0, &hit));
    CHECK(hit.kind == GLPICK_KIND_TRIANGLE && glpick_host_features(picker) & GLPICK_HOST_CAN_DRAW);
}

static void selections(void) {
    glpick_selection *selection = glpick_selection_create(scene, GLPICK_ELEMENT_VERTEX);
    const glpick_region box = {GLPICK_SIZED(glpick_region),
                               .coordinates = (double[]){0, 0, 50, 100}, .coordinate_count = 4};
    OK(glpick_select(picker, &view, &box, GLPICK_REPLACE, selection));
    OK(glpick_selection_convert(selection, GLPICK_ELEMENT_EDGE, false));
    glpick_element edge;
    CHECK(glpick_selection_count(selection) == 1 && glpick_selection_get(selection, 0, &edge));
    CHECK(edge.number == 0 && edge.other == 1);
    glpick_selection_destroy(selection);

    glpick_selector *selector = glpick_selector_create(scene);
    uint32_t buffer[8];
    int32_t hits;
    OK(glpick_select_buffer(selector, 8, buffer));
    OK(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    OK(glpick_selector_set_view(selector, &view));
    OK(glpick_pick_matrix(selector, 50, 50, 4, 4));
    OK(glpick_push_name(selector, 42));
    OK(glpick_selector_draw_object(selector, square, 0));
    OK(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    CHECK(hits == 1 && buffer[0] == 1 && buffer[3] == 42);
    glpick_selector_destroy(selector);
}

static void edits(const char *cube) {
    const glpick_hit hit = pick(10, 10, GLPICK_PICK_POINT, GLPICK_ENGINE_DEFAULT);
    glpick_drag *drag = glpick_drag_create(scene, &view, &hit, 10, 10, NULL, NULL);
    OK(glpick_drag_move(drag, 15, 10, NULL, NULL));
    glpick_drag_destroy(drag);
    double xyz[3];
    OK(glpick_object_get_positions(scene, square, 0, 1, xyz));
    NEAR(xyz[0], -35);

    OK(glpick_scene_remove(scene, square));
    CHECK(glpick_scene_remove(scene, square) == GLPICK_ERROR_STALE && *glpick_scene_error(scene));

    glpick_model *model;
    glpick_object object;
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    OK(glpick_model_load(cube, NULL, &model, NULL));
    OK(glpick_model_add(model, scene, NULL, &object, NULL));
    OK(glpick_object_get_info(scene, object, &info));
    CHECK(info.vertex_count == 8 && info.primitive_counts[GLPICK_DIMENSION_FACE] == 6);
    OK(glpick_scene_remove(scene, object));
    glpick_model_destroy(model);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glpick_headless *context = glpick_headless_create(NULL, NULL);
    CHECK(context != NULL);
    scene = glpick_scene_create(NULL);
    OK(glpick_scene_add(
        scene,
        &(glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLE_STRIP,
                            .positions = SQUARE, .vertex_count = 4, .face_tags = (uint32_t[]){8, 9},
                            .style = &(glpick_style){GLPICK_SIZED(glpick_style), .user_value = 77}},
        &square));
    picker = glpick_picker_create(scene, glpick_headless_loader(context), NULL);
    OK(glpick_view_look_at(&view, (double[]){0, 0, 5}, (double[]){0, 0, 0}, (double[]){0, 1, 0},
                           NULL));
    OK(glpick_view_orthographic(&view, 100, 1, 10, NULL));
    picks(GLPICK_ENGINE_COLOR);
    picks(GLPICK_ENGINE_RAY);
    lists_rays_and_maps();
    selections();
    edits(argv[1]);
    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    glpick_headless_destroy(context);
    return 0;
}
