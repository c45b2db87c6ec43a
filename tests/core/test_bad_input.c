/* Bad input gets an error that names the cause, and changes nothing. */
#include "fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FACE GLPICK_PICK_FACE
#define V(...) ((double[]){__VA_ARGS__})
#define TRIANGLE XYZ(O_AT(0, 0, 5), O_AT(0, 99, 5), O_AT(99, 50, 5))

static glpick_object quad;
static uint64_t revision;
static glpick_error error;

static int setup(void **state) {
    fixture_setup(state);
    quad = ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 90, 90, 10)));
    revision = glpick_scene_revision(fixture.scene);
    return 0;
}

static void expect_refused_at(int line, glpick_status status, glpick_status expected,
                              const char *message, const char *word) {
    test_status_at(__FILE__, line, word, status, expected);
    test_mentions_at(__FILE__, line, message, word);
    fixture.view = camera_o();
    assert_int_equal(glpick_scene_revision(fixture.scene), revision);
    assert_int_equal(glpick_scene_object_count(fixture.scene), 1);
    assert_xyz(PICK(50, 50, FACE).position, 50.5, 49.5, -10, 1e-9);
    assert_xyz(PICK(10, 10, GLPICK_PICK_POINT).position, 10, 90, -10, 1e-9);
}

#define REFUSED(call, expected, message, word)                                                     \
    do {                                                                                           \
        const glpick_status status = (call);                                                       \
        expect_refused_at(__LINE__, status, expected, message, word);                              \
    } while (0)
#define SCENE_REFUSES(call, word)                                                                  \
    REFUSED(call, GLPICK_ERROR_ARGUMENT, glpick_scene_error(fixture.scene), word)
#define PICKER_REFUSES(call, word)                                                                 \
    REFUSED(call, GLPICK_ERROR_ARGUMENT, glpick_picker_error(fixture.picker), word)
#define CALL_REFUSES(call, word) REFUSED(call, GLPICK_ERROR_ARGUMENT, error.message, word)
#define MESH_REFUSED(word, ...)                                                                    \
    SCENE_REFUSES(glpick_scene_add(fixture.scene, MESH(__VA_ARGS__), NULL), word)

static void a_bad_float_is_found_wherever_it_is(void **state) {
    (void)state;
    const float bad[] = {NAN, INFINITY, -INFINITY, 2e30f, -2e30f};
    const char *const places[] = {"position 0", "position 1", "position 2"};
    for (size_t kind = 0; kind < COUNT_OF(bad); kind++)
        for (size_t i = 0; i < 9; i++) {
            float xyz[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
            xyz[i] = bad[kind];
            MESH_REFUSED(places[i / 3], GLPICK_POINTS, .positions = xyz, .vertex_count = 3);
        }
    /* What lies between positions is not ours to judge. */
    ADD(GLPICK_POINTS, .positions = (float[]){1, 2, 3, NAN, 4, 5, 6, NAN, 7, 8, 9},
        .position_stride = 4 * sizeof(float), .vertex_count = 3);
}

static void bad_draws_are_refused(void **state) {
    (void)state;
    SCENE_REFUSES(glpick_scene_add(fixture.scene, NULL, NULL), "NULL");
    MESH_REFUSED("mode", (glpick_draw_mode)14, TRIANGLE);
    MESH_REFUSED("flags", GLPICK_TRIANGLES, TRIANGLE, .flags = 1 << 20);
    MESH_REFUSED("NULL", GLPICK_TRIANGLES, .vertex_count = 3);
    MESH_REFUSED("stride", GLPICK_TRIANGLES, TRIANGLE, .position_stride = 8);
    MESH_REFUSED("position_step", GLPICK_TRIANGLES, TRIANGLE, .position_step = -1);
    MESH_REFUSED("position_step", GLPICK_TRIANGLES, TRIANGLE, .position_step = NAN);
    MESH_REFUSED("position 1", GLPICK_POINTS, XYZ(0, 0, 0, 0, NAN, 0));
    MESH_REFUSED("position 0", GLPICK_POINTS, XYZ(0, 0, -INFINITY));
    MESH_REFUSED("position 0", GLPICK_POINTS, XYZ(1e31, 0, 0));
    MESH_REFUSED("index 2", GLPICK_TRIANGLES, TRIANGLE, INDICES(0, 1, 3));
    MESH_REFUSED("index 1", GLPICK_TRIANGLES, TRIANGLE, INDICES(1, 0, 2), .base_vertex = -1);
    MESH_REFUSED("index 0", GLPICK_POINTS, TRIANGLE, INDICES(UINT32_MAX), .base_vertex = 1);
    MESH_REFUSED("index type", GLPICK_POINTS, TRIANGLE, INDICES(0),
                 .index_type = (glpick_index_type)3);
    MESH_REFUSED("count", GLPICK_TRIANGLES, TRIANGLE, .first = 1, .count = 3);
    MESH_REFUSED("first", GLPICK_TRIANGLES, TRIANGLE, .first = SIZE_MAX, .count = 3);
    MESH_REFUSED("face 0", GLPICK_FACE_LIST, TRIANGLE, .face_sizes = (uint32_t[]){2},
                 .face_count = 1);
    MESH_REFUSED("face 1", GLPICK_FACE_LIST, TRIANGLE, .face_sizes = (uint32_t[]){3, 3},
                 .face_count = 2);
    MESH_REFUSED("lines", GLPICK_TRIANGLES, TRIANGLE, .lines = (uint32_t[]){0, 3}, .line_count = 1);
    MESH_REFUSED("points", GLPICK_TRIANGLES, TRIANGLE, .point_count = 1);
    MESH_REFUSED("UV 2", GLPICK_TRIANGLES, TRIANGLE, .uvs = (float[]){0, 0, 0, 0, NAN, 0});
    MESH_REFUSED("material", GLPICK_TRIANGLES, TRIANGLE, .materials = (glpick_material *[]){NULL},
                 .material_count = 1, .face_materials = (uint32_t[]){1});
}

static void a_material_of_another_scene_is_refused(void **state) {
    (void)state;
    const glpick_material_desc masked = {GLPICK_SIZED(glpick_material_desc), .width = 2,
                                         .height = 1, .alpha = (uint8_t[]){255, 0}};
    const glpick_material_desc blended = {GLPICK_SIZED(glpick_material_desc),
                                          .flags = GLPICK_MATERIAL_BLENDED};
    const float uvs[] = {0, 0, 0, 1, 1, 0.5f};
    glpick_scene *other = glpick_scene_create(NULL);
    glpick_material *own, *foreign[2];
    assert_ok(glpick_material_create(fixture.scene, &masked, &own));
    assert_ok(glpick_material_create(other, &masked, &foreign[0]));
    assert_ok(glpick_material_create(other, &blended, &foreign[1]));
    revision = glpick_scene_revision(fixture.scene);
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        MESH_REFUSED("material", GLPICK_TRIANGLES, TRIANGLE, .uvs = uvs, .materials = &foreign[i],
                     .material_count = 1);
        assert_mentions(glpick_scene_error(fixture.scene), "scene");
        /* It is refused whether or not a face uses it. */
        for (uint32_t used = 0; used < 3; used++)
            MESH_REFUSED("material", GLPICK_TRIANGLES, TRIANGLE, .uvs = uvs,
                         .materials = (glpick_material *[]){own, NULL, foreign[i]},
                         .material_count = 3, .face_materials = &used);
        assert_ok(glpick_scene_add(other,
                                   MESH(GLPICK_TRIANGLES, TRIANGLE, .uvs = uvs,
                                        .materials = &foreign[i], .material_count = 1),
                                   NULL));
        glpick_material_release(foreign[i]);
    }
    glpick_material_release(own);
    glpick_scene_destroy(other);
}

static void bad_matrices_styles_and_planes_are_refused(void **state) {
    (void)state;
    const double *infinite = V(SCALING(1, INFINITY, 1)), *not_finite = V(TRANSLATION(NAN, 0, 0));
    const double *second_bad = V(TRANSLATION(500, 0, 0), SCALING(0, NAN, 0));
    MESH_REFUSED("infinite", GLPICK_TRIANGLES, TRIANGLE, .transform = infinite);
    MESH_REFUSED("affine", GLPICK_TRIANGLES, TRIANGLE, .transform = camera_p().projection);
    MESH_REFUSED("instance 1", GLPICK_TRIANGLES, TRIANGLE, .instances = second_bad,
                 .instance_count = 2);
    MESH_REFUSED("cull", GLPICK_TRIANGLES, TRIANGLE, .style = STYLE(.cull = (glpick_cull)3));
    SCENE_REFUSES(glpick_object_set_transform(fixture.scene, quad, infinite), "infinite");
    SCENE_REFUSES(glpick_object_set_transform(fixture.scene, quad, (double[16]){[12] = 1}),
                  "affine");
    SCENE_REFUSES(glpick_object_set_transform(fixture.scene, quad, not_finite), "NaN");
    SCENE_REFUSES(glpick_object_set_instances(fixture.scene, quad, second_bad, 2), "instance 1");
    SCENE_REFUSES(glpick_object_set_instance(fixture.scene, quad, 1, second_bad), "instance");
    SCENE_REFUSES(glpick_object_set_style(fixture.scene, quad, STYLE(.point_size_px = -1)),
                  "point");
    SCENE_REFUSES(glpick_object_set_style(fixture.scene, quad, STYLE(.line_width_px = NAN)),
                  "line");
    SCENE_REFUSES(glpick_object_set_style(fixture.scene, quad, STYLE(.surface_tolerance = -1)),
                  "tolerance");
    SCENE_REFUSES(glpick_object_set_flags(fixture.scene, quad, 1 << 9 | GLPICK_HIDDEN, true),
                  "flags");
    SCENE_REFUSES(glpick_scene_set_clip_planes(fixture.scene, V(0, 0, 1, 0, NAN, 0, 0, 0), 2),
                  "plane 1");
    assert_true(glpick_scene_set_clip_planes(fixture.scene, (double[36]){1}, 9) < 0);
    assert_mentions(glpick_scene_error(fixture.scene), "8");
}

static void a_bad_move_moves_nothing(void **state) {
    (void)state;
#define MOVE(...)                                                                                  \
    glpick_object_move_vertices(fixture.scene, quad,                                               \
                                &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc),                \
                                                    .position_type = GLPICK_DOUBLE, __VA_ARGS__})
    SCENE_REFUSES(MOVE(.positions = V(1, 1, 1, 1, NAN, 1), .count = 2), "1");
    SCENE_REFUSES(
        MOVE(.positions = V(1, 1, 1, 1, 1, 1), .vertices = (uint32_t[]){0, 4}, .count = 2), "4");
    SCENE_REFUSES(MOVE(.positions = (double[15]){0}, .count = 5), "4");
    SCENE_REFUSES(MOVE(.count = 1), "NULL");
}

static void reading_past_the_end_is_refused(void **state) {
    (void)state;
    double numbers[16];
    uint32_t corners[4];
    size_t count;
    SCENE_REFUSES(glpick_object_get_positions(fixture.scene, quad, 3, 2, numbers), "4");
    SCENE_REFUSES(glpick_object_get_positions(fixture.scene, quad, SIZE_MAX, 2, numbers), "4");
    SCENE_REFUSES(glpick_object_get_matrix(fixture.scene, quad, 1, numbers), "instance");
    SCENE_REFUSES(glpick_object_get_primitive(fixture.scene, quad, GLPICK_DIMENSION_FACE, 1,
                                              corners, 4, &count),
                  "1");
    SCENE_REFUSES(glpick_object_get_tag(fixture.scene, quad, (glpick_dimension)3, 0, corners),
                  "dimension");
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_int_equal(PICK_ALL(50, 50, FACE), 1);
    PICKER_REFUSES(glpick_picker_get_hit(fixture.picker, 1, &hit), "1");
}

/* The counts are checked before the arrays, which are far too short, are read. */
static void running_out_of_ids_is_an_error(void **state) {
    (void)state;
    const size_t too_many = (size_t)GLPICK_MAX_COUNT + 1;
    /* Where sizes have room for it, this one would be 1 if it were cut to 32 bits. */
    const size_t far_too_many = SIZE_MAX > UINT32_MAX ? 2 * too_many + 1 : SIZE_MAX;
    const glpick_mesh_desc *meshes[] = {
        MESH(GLPICK_POINTS, .positions = V(0, 0, 0), .vertex_count = too_many),
        MESH(GLPICK_POINTS, TRIANGLE, .indices = V(0), .index_count = far_too_many),
        MESH(GLPICK_POINTS, TRIANGLE, .instances = V(SCALING(1, 1, 1)),
             .instance_count = too_many)};
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        REFUSED(glpick_scene_add(fixture.scene, meshes[i], NULL), GLPICK_ERROR_LIMIT,
                glpick_scene_error(fixture.scene), "2147483647");
}

static glpick_status try_pick(const glpick_query *query) {
    size_t count;
    const glpick_status listing = glpick_pick_all(fixture.picker, &fixture.view, query, &count);
    assert_status(
        glpick_pick(fixture.picker, &fixture.view, query, &(glpick_hit){GLPICK_SIZED(glpick_hit)}),
        listing);
    return listing;
}

static void bad_queries_and_views_are_refused(void **state) {
    (void)state;
    PICKER_REFUSES(try_pick(NULL), "NULL");
    PICKER_REFUSES(try_pick(QUERY(NAN, 50, FACE)), "cursor");
    PICKER_REFUSES(try_pick(QUERY(50, 50, 128)), "mode");
    PICKER_REFUSES(try_pick(QUERY(50, 50, GLPICK_PICK_OBJECT | GLPICK_PICK_POINT)), "mode");
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE, .radius_px = NAN)), "radius");
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE, .crease_degrees = NAN)), "crease");
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE, .flags = 64)), "flags");
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE, .engine = (glpick_engine)3)), "engine");
    fixture.view.view[5] = 0;
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE)), "singular");
    fixture.view.projection[10] = 0;
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE)), "singular");
    memset(fixture.view.projection, 0, sizeof fixture.view.projection);
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE)), "singular");
    fixture.view.projection[0] = NAN;
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE)), "NaN");
    fixture.view.viewport[2] = -1;
    PICKER_REFUSES(try_pick(QUERY(50, 50, FACE)), "viewport");
    assert_true(try_pick(QUERY(50, 50, FACE, .engine = GLPICK_ENGINE_RAY)) == GLPICK_OK);
    assert_true(glpick_pick(fixture.picker, &fixture.view,
                            QUERY(50, 50, FACE, .engine = GLPICK_ENGINE_COLOR),
                            &(glpick_hit){GLPICK_SIZED(glpick_hit)}) < 0);
    assert_mentions(glpick_picker_error(fixture.picker), "GL");
}

static void bad_cameras_and_rays_are_refused(void **state) {
    (void)state;
    double distance;
    const glpick_ray still = {.origin = {1, 2, 3}}, ahead = {.direction = {0, 0, 1}};
    CALL_REFUSES(glpick_view_look_at(&fixture.view, V(1, 1, 1), V(1, 1, 1), V(0, 1, 0), &error),
                 "eye");
    CALL_REFUSES(glpick_view_look_at(&fixture.view, V(0, 5, 0), V(0, 0, 0), V(0, 1, 0), &error),
                 "up");
    CALL_REFUSES(glpick_view_perspective(&fixture.view, 180, 1, 10, &error), "field of view");
    CALL_REFUSES(glpick_view_perspective(&fixture.view, 45, 0, 10, &error), "near");
    CALL_REFUSES(glpick_view_orthographic(&fixture.view, 0, 1, 10, &error), "height");
    CALL_REFUSES(glpick_view_orthographic(&fixture.view, 1, 5, 5, &error), "far");
    CALL_REFUSES(glpick_ray_sphere(&still, V(0, 0, 0), 1, &distance, &error), "zero");
    CALL_REFUSES(glpick_ray_sphere(&ahead, V(0, 0, 0), -1, &distance, &error), "radius");
    CALL_REFUSES(glpick_ray_plane(&ahead, V(0, 0, 0, 1), &distance, &error), "plane");
    PICKER_REFUSES(
        glpick_cast_ray(fixture.picker, &still, NULL, &(glpick_hit){GLPICK_SIZED(glpick_hit)}),
        "zero");
}

static void a_bad_region_leaves_the_selection_alone(void **state) {
    (void)state;
#define REGION_REFUSED(word, ...)                                                                  \
    PICKER_REFUSES(glpick_select(fixture.picker, &fixture.view, REGION(__VA_ARGS__),               \
                                 GLPICK_REPLACE, fixture.selection),                               \
                   word)
    SELECT(GLPICK_ELEMENT_VERTEX, EVERYWHERE);
    REGION_REFUSED("lasso", SHAPE(GLPICK_LASSO, 0, 0, 50, 50));
    REGION_REFUSED("lasso", SHAPE(GLPICK_LASSO, 0, 0, 50, 50, 9, 0, 7));
    REGION_REFUSED("box", BOX(0, 0, 50));
    REGION_REFUSED("NaN", BOX(0, 0, 50, NAN));
    REGION_REFUSED("radius", SHAPE(GLPICK_CIRCLE, 0, 0, -5));
    REGION_REFUSED("shape", SHAPE((glpick_shape)3, 0, 0, 5));
    REGION_REFUSED("rule", EVERYWHERE, .rule = (glpick_rule)3);
    REGION_REFUSED("NULL", .coordinate_count = 4);
    glpick_scene *other = glpick_scene_create(NULL);
    glpick_selection *foreign = glpick_selection_create(other, GLPICK_ELEMENT_FACE);
    PICKER_REFUSES(
        glpick_select(fixture.picker, &fixture.view, REGION(EVERYWHERE), GLPICK_ADD, foreign),
        "scene");
    glpick_selection_destroy(foreign);
    glpick_scene_destroy(other);
    assert_int_equal(glpick_selection_count(fixture.selection), 4);
}

/* A heap block of just `size` bytes, so that a sanitizer sees any step past it. */
static void *resized(const void *whole, size_t whole_size, uint32_t size) {
    void *block = test_allocate(1, size);
    memcpy(block, whole, size < whole_size ? size : whole_size);
    memcpy(block, &size, sizeof size);
    return block;
}

static void an_older_caller_has_shorter_structs(void **state) {
    (void)state;
    glpick_mesh_desc *mesh = resized(MESH(GLPICK_TRIANGLES, TRIANGLE), sizeof *mesh,
                                     offsetof(glpick_mesh_desc, indices));
    glpick_query *query =
        resized(QUERY(30, 50, FACE), sizeof *query, offsetof(glpick_query, radius_px));
    glpick_view *view = resized(&fixture.view, sizeof *view, offsetof(glpick_view, cursor_scale));
    glpick_hit hit;
    memset(&hit, 0xab, sizeof hit);
    hit.struct_size = offsetof(glpick_hit, instance);
    fixture_add(mesh);
    assert_ok(glpick_pick(fixture.picker, view, query, &hit));
    assert_int_equal(hit.struct_size, offsetof(glpick_hit, instance));
    assert_int_equal(hit.object.index, 1);
    for (size_t i = hit.struct_size; i < sizeof hit; i++)
        assert_int_equal(((const uint8_t *)&hit)[i], 0xab);
    free(mesh);
    free(query);
    free(view);
}

static void a_newer_caller_may_have_longer_structs_if_their_new_fields_are_zero(void **state) {
    (void)state;
    struct {
        glpick_query known;
        uint64_t added;
    } query = {*QUERY(50, 50, FACE), 0};
    struct {
        glpick_hit known;
        uint64_t added;
    } hit = {{.struct_size = sizeof hit}, 77};
    query.known.struct_size = sizeof query;
    assert_ok(glpick_pick(fixture.picker, &fixture.view, &query.known, &hit.known));
    assert_primitive(hit.known, 0, 0);
    assert_int_equal(hit.added, 0);
    query.added = 1;
    assert_status(glpick_pick(fixture.picker, &fixture.view, &query.known, &hit.known),
                  GLPICK_ERROR_UNSUPPORTED);
    PICKER_REFUSES(glpick_pick(fixture.picker, &fixture.view, QUERY(5, 5, FACE), &(glpick_hit){0}),
                   "GLPICK_SIZED");
    SCENE_REFUSES(glpick_scene_add(fixture.scene, &(glpick_mesh_desc){0}, NULL), "GLPICK_SIZED");
    SCENE_REFUSES(
        glpick_scene_add(fixture.scene, &(glpick_mesh_desc){.struct_size = sizeof(void *)}, NULL),
        "GLPICK_SIZED");
}

static void null_handles_are_refused_and_may_be_destroyed(void **state) {
    (void)state;
    glpick_scene_destroy(NULL);
    glpick_picker_destroy(NULL);
    glpick_selection_destroy(NULL);
    glpick_material_release(NULL);
    assert_null(glpick_picker_create(NULL, NULL, &error));
    assert_mentions(error.message, "scene");
    assert_status(glpick_scene_add(NULL, MESH(GLPICK_TRIANGLES, TRIANGLE), NULL),
                  GLPICK_ERROR_ARGUMENT);
    assert_status(glpick_pick(NULL, &fixture.view, QUERY(5, 5, FACE), NULL), GLPICK_ERROR_ARGUMENT);
    PICKER_REFUSES(glpick_pick(fixture.picker, &fixture.view, QUERY(5, 5, FACE), NULL), "NULL");
    PICKER_REFUSES(
        glpick_select(fixture.picker, &fixture.view, REGION(EVERYWHERE), GLPICK_ADD, NULL), "NULL");
    assert_true(glpick_scene_remove(fixture.scene, (glpick_object){0, 0}) < 0);
}

int main(void) {
#define ON_A_QUAD(test) cmocka_unit_test_setup_teardown(test, setup, fixture_teardown)
    const struct CMUnitTest tests[] = {
        ON_A_QUAD(bad_draws_are_refused),
        ON_A_QUAD(a_bad_float_is_found_wherever_it_is),
        ON_A_QUAD(bad_matrices_styles_and_planes_are_refused),
        ON_A_QUAD(a_material_of_another_scene_is_refused),
        ON_A_QUAD(a_bad_move_moves_nothing),
        ON_A_QUAD(reading_past_the_end_is_refused),
        ON_A_QUAD(running_out_of_ids_is_an_error),
        ON_A_QUAD(bad_queries_and_views_are_refused),
        ON_A_QUAD(bad_cameras_and_rays_are_refused),
        ON_A_QUAD(a_bad_region_leaves_the_selection_alone),
        ON_A_QUAD(an_older_caller_has_shorter_structs),
        ON_A_QUAD(a_newer_caller_may_have_longer_structs_if_their_new_fields_are_zero),
        ON_A_QUAD(null_handles_are_refused_and_may_be_destroyed),
    };
    return RUN_WITHOUT_GL(tests);
}
