/* Each way to issue a draw gives the host's own numbers. */
#include "host_fixture.h"

#include <math.h>
#include <stdlib.h>

#define FACE GLPICK_PICK_FACE
#define ANY GLPICK_PICK_PRIMITIVE
#define UNUSED O(5, 95)

/* Where the context cannot narrow, there must be no numbers. */
static void expect_primitive(glpick_hit hit, uint32_t primitive, const uint32_t *vertices,
                             size_t count) {
    assert_int_equal(hit.kind, count);
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        assert_true(hit.primitive == GLPICK_NONE && hit.vertex_count == 0 &&
                    hit.corners[0][0] == 0);
    else
        assert_that(hit.primitive == primitive && has_cycle(hit, vertices, count),
                    "primitive %u (%u, %u, %u) in place of %u (%u...)", hit.primitive,
                    hit.vertices[0], hit.vertices[1], hit.vertices[2], primitive, vertices[0]);
}

/* True if the draws work; else they must be refused for want of the feature. */
static bool works_with(uint32_t feature) {
    glpick_hit hit;
    assert_status(host_try_pick(QUERY(0, 0, FACE), &hit),
                  host_can(feature) ? GLPICK_OK : GLPICK_ERROR_UNSUPPORTED);
    return host_can(feature);
}

static void each_core_mode_names_its_primitive_as_arrays_and_as_elements(void **state) {
    (void)state;
    const struct {
        const float *xyz;
        size_t count;
        GLenum mode;
        int x, y;
        uint32_t primitive;
        const uint32_t *vertices;
        size_t corners;
    } cases[] = {
        {XYZ(O(10.5, 10.5), O(50.5, 10.5), O(50.5, 50.5)), GL_POINTS, 52, 49, 2, INDICES(2)},
        {XYZ(O(10, 10), O(50, 10), O(50, 50), O(90, 50)), GL_LINES, 70, 52, 1, INDICES(2, 3)},
        {XYZ(O(10, 10), O(50, 10), O(50, 50), O(90, 50)), GL_LINE_STRIP, 52, 30, 1, INDICES(1, 2)},
        {XYZ(O(10, 10), O(50, 10), O(50, 50)), GL_LINE_LOOP, 30, 31, 2, INDICES(2, 0)},
        {XYZ(O(10, 10), O(10, 50), O(40, 10), O(60, 10), O(60, 50), O(90, 10)), GL_TRIANGLES, 65,
         20, 1, INDICES(3, 4, 5)},
        {XYZ(O(10, 10), O(10, 50), O(40, 10), O(40, 50), O(70, 10), O(70, 50)), GL_TRIANGLE_STRIP,
         60, 36, 3, INDICES(4, 3, 5)},
        {XYZ(RECT(10, 10, 90, 90, 10)), GL_TRIANGLE_FAN, 70, 30, 1, INDICES(0, 2, 3)},
        {XYZ(UNUSED, O(10, 10), O(50, 10), UNUSED, UNUSED, O(50, 50), O(90, 50), UNUSED),
         GL_LINES_ADJACENCY, 70, 52, 1, INDICES(5, 6)},
        {XYZ(UNUSED, O(10, 10), O(50, 10), O(50, 50), UNUSED), GL_LINE_STRIP_ADJACENCY, 52, 30, 1,
         INDICES(2, 3)},
        {XYZ(O(10, 10), UNUSED, O(10, 50), UNUSED, O(40, 10), UNUSED, O(60, 10), UNUSED, O(60, 50),
             UNUSED, O(90, 10), UNUSED),
         GL_TRIANGLES_ADJACENCY, 65, 20, 1, INDICES(6, 8, 10)},
        {XYZ(O(10, 10), UNUSED, O(10, 50), UNUSED, O(40, 10), UNUSED, O(40, 50), UNUSED),
         GL_TRIANGLE_STRIP_ADJACENCY, 30, 36, 1, INDICES(4, 2, 6)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        host.draw_count = 0;
        host_add_draw(0, cases[i].mode, cases[i].xyz, cases[i].count)->style =
            STYLE(.cull = GLPICK_CULL_BACK);
        if (cases[i].mode >= GL_LINES_ADJACENCY && !works_with(GLPICK_HOST_CAN_ADJACENCY))
            continue;
        for (int indexed = 0; indexed < 2; indexed++) {
            if (indexed)
                host_set_indices(GL_UNSIGNED_BYTE,
                                 (const uint32_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
                                 cases[i].count);
            expect_primitive(PICK(cases[i].x, cases[i].y, ANY), cases[i].primitive,
                             cases[i].vertices, cases[i].corners);
            assert_int_equal(drawn_by(PICK(5, 95, ANY)), MISSED);
        }
    }
}

static void primitives_count_on_across_restarts_and_afresh_in_each_instance(void **state) {
    (void)state;
    glpick_host_draw *draw =
        host_add_draw(0, GL_TRIANGLE_STRIP,
                      XYZ(O(0, 0), O(0, 20), O(15, 0), O(0, 40), O(0, 80), O(15, 40), O(15, 80)));
    draw->flags = GLPICK_HOST_RESTART;
    draw->instance_count = 3;
    const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        host_set_indices(types[i], INDICES(0, 1, 2, UINT32_MAX, 3, 4, 5, 6));
        for (int instance = 0; instance < 3; instance++) {
            const glpick_hit hit = PICK(12 + 20 * instance, 70, FACE);
            assert_int_equal(hit.instance, instance);
            expect_primitive(hit, 2, INDICES(5, 4, 6));
        }
        assert_int_equal(drawn_by(PICK(2, 30, FACE)), MISSED);
    }
    host_set_indices(GL_UNSIGNED_SHORT, INDICES(0, 1, 2, 99, 3, 4, 5, 6));
    draw->restart_index = 99;
    if (works_with(GLPICK_HOST_CAN_RESTART_INDEX))
        expect_primitive(PICK(12, 70, FACE), 2, INDICES(5, 4, 6));
}

#define THREE_TRIANGLES                                                                            \
    XYZ(O(0, 0), O(0, 30), O(30, 0), O(35, 0), O(35, 30), O(65, 0), O(70, 0), O(70, 30), O(100, 0))

static void first_and_base_vertex_give_places_in_the_vertex_array(void **state) {
    (void)state;
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLES, THREE_TRIANGLES);
    draw->first = 3;
    draw->count = 6;
    expect_primitive(PICK(75, 5, FACE), 1, INDICES(6, 7, 8));
    assert_int_equal(drawn_by(PICK(5, 5, FACE)), MISSED);
    host_set_indices(GL_UNSIGNED_SHORT, INDICES(0, 1, 2, 3, 4, 5));
    draw->count = 3;
    expect_primitive(PICK(40, 5, FACE), 0, INDICES(3, 4, 5));
    draw->base_vertex = 3;
    if (!works_with(GLPICK_HOST_CAN_BASE_VERTEX))
        return;
    expect_primitive(PICK(75, 5, FACE), 0, INDICES(6, 7, 8));
    assert_int_equal(drawn_by(PICK(40, 5, FACE)), MISSED);
}

static void multi_draw_gives_the_range_and_counts_within_it(void **state) {
    (void)state;
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLES, THREE_TRIANGLES);
    draw->ranges = (glpick_host_range[]){{6, 3, 0}, {0, 0, 0}, {0, 6, 0}};
    draw->range_count = 3;
    for (int indexed = 0; indexed < 2; indexed++) {
        assert_int_equal(PICK(75, 5, FACE).tag, 0);
        assert_int_equal(PICK(40, 5, FACE).tag, 2);
        expect_primitive(PICK(40, 5, FACE), 1, INDICES(3, 4, 5));
        host_set_indices(GL_UNSIGNED_INT, INDICES(0, 1, 2, 3, 4, 5, 6, 7, 8));
    }
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        return;
    const selected found =
        host_select(GLPICK_ELEMENT_FACE, REGION(GLPICK_BOX, NUMBERS(39, 4, 41, 6)));
    assert_int_equal(found.count, 1);
    assert_true(found.elements[0].number == 1 && found.elements[0].other == 2);
}

static void base_instance_moves_attributes_but_not_the_number(void **state) {
    (void)state;
    const GLuint program = host_link("in vec3 at; in float shift; uniform mat4 camera; void main()"
                                     "{ gl_Position = camera * vec4(at.x + shift, at.yz, 1); }",
                                     NULL, NULL, NULL);
    glpick_host_draw *draw = host_add_draw(program, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 10, 10, 10)));
    host_set_attribute(program, "shift", (float[]){0, 30, 60}, 1, 3, 1);
    draw->instance_count = 2;
    draw->base_instance = 1;
    if (!works_with(GLPICK_HOST_CAN_BASE_INSTANCE))
        return;
    assert_int_equal(drawn_by(PICK(5, 5, FACE)), MISSED);
    assert_int_equal(PICK(65, 5, FACE).instance, 1);
}

/* Drivers cut a long draw into batches. All but the last primitive are off screen. */
static void numbers_stay_right_at_the_end_of_a_long_draw(void **state) {
    (void)state;
    enum { COUNT = 15000 };
    float(*xyz)[3] = test_allocate(COUNT, sizeof *xyz);
    uint32_t *indices = test_allocate(COUNT, sizeof *indices);
    for (uint32_t i = 0; i < COUNT; i++) {
        const float last[3][3] = {{O(10, 10)}, {O(10, 40)}, {O(25, 10)}}, away[3] = {O(-90, 10)};
        for (int axis = 0; axis < 3; axis++)
            xyz[i][axis] = (i + 3 < COUNT ? away : last[i + 3 - COUNT])[axis];
        indices[i] = i;
    }
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLES, *xyz, COUNT);
    draw->instance_count = 2;
    for (int indexed = 0; indexed < 2; indexed++) {
        draw->mode = GL_TRIANGLES;
        expect_primitive(PICK(35, 20, FACE), COUNT / 3 - 1,
                         INDICES(COUNT - 3, COUNT - 2, COUNT - 1));
        draw->mode = GL_TRIANGLE_STRIP;
        expect_primitive(PICK(35, 20, FACE), COUNT - 3, INDICES(COUNT - 2, COUNT - 3, COUNT - 1));
        draw->mode = GL_POINTS;
        expect_primitive(PICK(45, 10, ANY), COUNT - 1, INDICES(COUNT - 1));
        host_set_indices(GL_UNSIGNED_INT, indices, COUNT);
    }
    for (uint32_t i = 4; i + 3 < COUNT - 2; i += 5)
        indices[i] = UINT32_MAX;
    indices[COUNT - 5] = indices[COUNT - 4] = UINT32_MAX;
    host_set_indices(GL_UNSIGNED_INT, indices, COUNT);
    draw->mode = GL_TRIANGLE_FAN;
    draw->flags = GLPICK_HOST_RESTART;
    expect_primitive(PICK(35, 20, FACE), 2 * (COUNT / 5 - 1),
                     INDICES(COUNT - 3, COUNT - 2, COUNT - 1));
    free(xyz);
    free(indices);
}

static void patches_give_object_instance_patch_and_displaced_position(void **state) {
    (void)state;
    if (!host_can(GLPICK_HOST_CAN_PATCHES)) {
        host_add_draw(0, GL_PATCHES, THREE_TRIANGLES);
        assert_false(works_with(GLPICK_HOST_CAN_PATCHES));
        return;
    }
    const char *control =
        "#version 400\nlayout(vertices = 4) out; void main(void) {"
        "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;"
        "barrier(); gl_TessLevelInner = float[](2, 2);"
        "gl_TessLevelOuter = float[](2, 2, 2, 2); }";
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, (float[]){2, 2});
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (float[]){2, 2, 2, 2});
    for (int controlled = 0; controlled < 2; controlled++) {
        /* A roof: its ridge, halfway across, is 4 nearer than its eaves. */
        const GLuint program = host_link(
            "in vec3 at; void main() { gl_Position = vec4(at.x + 20 * gl_InstanceID, at.yz, 1); }",
            controlled ? control : NULL,
            "#version 400\nlayout(quads) in; uniform mat4 camera; void main() {"
            "vec2 t = gl_TessCoord.xy;"
            "vec4 at = mix(mix(gl_in[0].gl_Position, gl_in[3].gl_Position, t.x),"
            "              mix(gl_in[1].gl_Position, gl_in[2].gl_Position, t.x), t.y);"
            "gl_Position = camera * (at + vec4(0, 0, 4 - 8 * abs(t.x - 0.5), 0)); }",
            NULL);
        host.draw_count = 0;
        glpick_host_draw *draw = host_add_draw(
            program, GL_PATCHES, XYZ(RECT(0, 0, 16, 20, 10), RECT(0, 40, 16, 60, 10)));
        draw->patch_vertices = 4;
        draw->instance_count = 3;
        const glpick_hit hit = PICK(44, 50, GLPICK_PICK_AUTO);
        assert_true(drawn_by(hit) == 0 && hit.instance == 2 && hit.primitive == 1);
        assert_int_equal(hit.vertex_count, 0);
        assert_xyz(hit.position, 44.5, 49.5, -7.75, 1e-3);
    }
}

static void culling_follows_the_winding_and_turns_the_normal(void **state) {
    (void)state;
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    for (int clockwise = 0; clockwise < 2; clockwise++)
        for (int cull = GLPICK_CULL_NONE; cull <= GLPICK_CULL_FRONT; cull++) {
            draw->flags = clockwise ? GLPICK_HOST_CLOCKWISE : 0;
            draw->style = STYLE(.cull = (glpick_cull)cull);
            const bool culled = cull == (clockwise ? GLPICK_CULL_BACK : GLPICK_CULL_FRONT);
            const glpick_hit hit = PICK(30, 60, FACE);
            assert_int_equal(drawn_by(hit), culled ? MISSED : 0);
            if (!culled)
                assert_xyz(hit.normal, 0, 0, clockwise ? -1 : 1, 1e-5);
            const glpick_region *box = REGION(GLPICK_BOX, NUMBERS(0, 0, 100, 100));
            assert_int_equal(host_select(GLPICK_ELEMENT_OBJECT, box).count, !culled);
        }
}

static void nearer_face_wins_under_each_depth_convention(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLES, XYZ(-90, -90, -50, 90, -90, -50, 0, 90, -50));
    host_add_draw(0, GL_TRIANGLES, XYZ(-9, -9, -2, 9, -9, -2, 0, 9, -2));
    host_add_draw(0, GL_TRIANGLES, XYZ(-90, -90, -40, 90, -90, -40, 0, 90, -40));
    host_add_draw(0, GL_TRIANGLES, XYZ(-9, -9, -0.75, 9, -9, -0.75, 0, 9, -0.75));
    for (uint32_t flags = 0; flags < 4; flags++)
        for (int kind = 0; kind < 3; kind++) {
            glpick_view view = camera_p();
            view.flags = flags;
            assert_ok(kind < 2 ? glpick_view_perspective(&view, 90, 1, kind ? INFINITY : 100, NULL)
                               : glpick_view_orthographic(&view, 4, 1, 100, NULL));
            for (int i = 0; i < 16; i++)
                view.projection[i] *= 3;
            host_set_view(view);
            const glpick_hit hit = PICK(50, 50, FACE);
            assert_int_equal(drawn_by(hit), 1);
            assert_xyz(hit.position, 0.02, -0.02, -2, 1e-4);
        }
}

static void viewports_may_be_inset_scaled_or_very_large(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(60, 10, 90, 40, 10)));
    const int32_t viewports[][4] = {{100, 30, 200, 100}, {-50, -20, 100, 100}, {0, 0, 4000, 3000}};
    for (size_t i = 0; i < COUNT_OF(viewports); i++) {
        const int32_t *port = viewports[i];
        glpick_view view = camera_o();
        for (int j = 0; j < 4; j++)
            view.viewport[j] = port[j];
        view.framebuffer_height = port[1] + port[3] + 10;
        view.cursor_scale[0] = view.cursor_scale[1] = 2;
        host_set_view(view);
        const double x = (port[0] + 0.7 * port[2]) / 2, y = (10 + 0.3 * port[3]) / 2;
        assert_xyz(PICK(x, y, FACE).position, 70 + 50.0 / port[2], 70 - 50.0 / port[3], -10, 1e-4);
        assert_int_equal(drawn_by(PICK(x, y + 0.06 * port[3], FACE)), MISSED);
    }
    /* This one's reach spans pages of the moving target. */
    const glpick_hit hit = PICK(1000, 500, FACE, .radius_px = 450);
    assert_near(hit.distance_px, 400, 1e-3);
    assert_xyz(hit.position, 60.0125, 100 - 990.5 / 30, -10, 1e-3);
}

static void count_call(void *context) {
    ++*(int *)context;
}

static void draw_is_skipped_when_its_bounds_are_away_from_the_cursor(void **state) {
    (void)state;
    int calls = 0;
    glpick_hit hit;
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 30, 30, 10)));
    draw->bounds = (double[]){10, 70, -10, 30, 90, -10};
    draw->prepare = count_call;
    draw->prepare_context = &calls;
    assert_ok(host_try_pick(QUERY(60, 20, FACE), &hit));
    assert_true(drawn_by(hit) == MISSED && calls == 0);
    assert_ok(host_try_pick(QUERY(60, 20, FACE, .radius_px = 32), &hit));
    assert_true(drawn_by(hit) == 0 && calls == 1);
    assert_near(hit.distance_px, 31, 1e-6);
}

static bool is_not_seven(void *context, const glpick_hit *hit) {
    (void)context;
    return hit->user_value != 7;
}

static void style_layers_blending_and_filter_work_as_for_meshes(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 20)));
    glpick_host_draw *front = host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    front->style = STYLE(.user_value = 7, .layers = 2);
    front->flags = GLPICK_HOST_BLENDED;
    assert_int_equal(PICK(30, 60, FACE).user_value, 7);
    assert_int_equal(drawn_by(PICK(30, 60, GLPICK_PICK_QUAD)), MISSED);
    assert_int_equal(drawn_by(PICK(30, 60, FACE, .layers = 1)), 0);
    assert_int_equal(drawn_by(PICK(30, 60, FACE, .flags = GLPICK_PASS_BLENDED)), 0);
    assert_int_equal(drawn_by(PICK(30, 60, FACE, .filter = is_not_seven)), MISSED);
    front->style = STYLE(.flags = GLPICK_HIDDEN);
    assert_int_equal(drawn_by(PICK(30, 60, FACE)), 0);
    front->style = STYLE(.flags = GLPICK_UNPICKABLE);
    assert_int_equal(drawn_by(PICK(30, 60, FACE)), MISSED);
}

static void points_reach_as_far_as_the_style_or_the_shader_says(void **state) {
    (void)state;
    const GLuint round =
        host_link("in vec3 at; uniform mat4 camera;"
                  "void main() { gl_Position = camera * vec4(at, 1); gl_PointSize = 21.0; }",
                  NULL, NULL,
                  "out vec4 color; void main() { if (length(gl_PointCoord - 0.5) > 0.5) discard;"
                  "color = vec4(1); }");
    host_add_draw(0, GL_POINTS, XYZ(O(50.5, 20.5)))->style = STYLE(.point_size_px = 11);
    host_add_draw(round, GL_POINTS, XYZ(O(50.5, 70.5)));
    for (int draw = 0; draw < 2; draw++) {
        const int x = draw ? 60 : 55, y = draw ? 70 : 20;
        const glpick_hit hit = PICK(x, y, ANY, .radius_px = GLPICK_RADIUS_ZERO);
        assert_int_equal(drawn_by(hit), draw);
        assert_xyz(hit.position, 50.5, 99.5 - y, -10, 1e-3);
        assert_xyz(PICK(50, y + 4, ANY, .radius_px = GLPICK_RADIUS_ZERO).position, 50.5, 99.5 - y,
                   -10, 1e-3);
        assert_int_equal(drawn_by(PICK(x + 1, y, ANY, .radius_px = GLPICK_RADIUS_ZERO)), MISSED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(each_core_mode_names_its_primitive_as_arrays_and_as_elements),
        HOST_TEST(primitives_count_on_across_restarts_and_afresh_in_each_instance),
        HOST_TEST(first_and_base_vertex_give_places_in_the_vertex_array),
        HOST_TEST(multi_draw_gives_the_range_and_counts_within_it),
        HOST_TEST(base_instance_moves_attributes_but_not_the_number),
        HOST_TEST(numbers_stay_right_at_the_end_of_a_long_draw),
        HOST_TEST(patches_give_object_instance_patch_and_displaced_position),
        HOST_TEST(culling_follows_the_winding_and_turns_the_normal),
        HOST_TEST(nearer_face_wins_under_each_depth_convention),
        HOST_TEST(viewports_may_be_inset_scaled_or_very_large),
        HOST_TEST(draw_is_skipped_when_its_bounds_are_away_from_the_cursor),
        HOST_TEST(style_layers_blending_and_filter_work_as_for_meshes),
        HOST_TEST(points_reach_as_far_as_the_style_or_the_shader_says),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
