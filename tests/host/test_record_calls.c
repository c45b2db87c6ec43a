/* Every draw call is recorded, through the loader or beside it, with the host's own numbers. */
#include "record_fixture.h"

#define FACE GLPICK_PICK_FACE
#define TRIANGLE(x) O(x, 0), O(x, 15), O((x) + 15, 0)
/* Triangle n is at x = 20n, and instance m is 20m lower. */
#define VERTEX                                                                                     \
    "in vec3 at; uniform mat4 camera;"                                                             \
    "void main() { gl_Position = camera * vec4(at - vec3(0, 20 * gl_InstanceID, 0), 1); }"

static const GLint FIRSTS[] = {0, 6}, BASES[] = {0, 3};
static const GLsizei COUNTS[] = {3, 6};
/* NOLINTBEGIN(performance-no-int-to-ptr): GL's way to give an offset */
#define AT(bytes) ((const void *)(bytes))
static const void *const OFFSETS[] = {AT(0), AT(12)}, *const BASED_OFFSETS[] = {AT(0), AT(6)};

/* Each call draws triangles 2 and 3 last, and where it can, in two instances. The indirect buffer
 * has two commands of arrays with a gap after each, and then two of elements. */
#define SHORTS GL_UNSIGNED_SHORT
#define CALLS(X)                                                                                   \
    X(glDrawArrays, 1, GLPICK_NONE, 6, 6)                                                          \
    X(glDrawArraysInstanced, 2, GLPICK_NONE, 6, 6, 2)                                              \
    X(glDrawArraysInstancedBaseInstance, 2, GLPICK_NONE, 6, 6, 2, 5)                               \
    X(glDrawElements, 1, GLPICK_NONE, 6, SHORTS, AT(12))                                           \
    X(glDrawElementsBaseVertex, 1, GLPICK_NONE, 6, SHORTS, AT(6), 3)                               \
    X(glDrawRangeElements, 1, GLPICK_NONE, 6, 11, 6, SHORTS, AT(12))                               \
    X(glDrawRangeElementsBaseVertex, 1, GLPICK_NONE, 3, 8, 6, SHORTS, AT(6), 3)                    \
    X(glDrawElementsInstanced, 2, GLPICK_NONE, 6, SHORTS, AT(12), 2)                               \
    X(glDrawElementsInstancedBaseVertex, 2, GLPICK_NONE, 6, SHORTS, AT(6), 2, 3)                   \
    X(glDrawElementsInstancedBaseInstance, 2, GLPICK_NONE, 6, SHORTS, AT(12), 2, 5)                \
    X(glDrawElementsInstancedBaseVertexBaseInstance, 2, GLPICK_NONE, 6, SHORTS, AT(6), 2, 3, 5)    \
    X(glMultiDrawArrays, 1, 1, FIRSTS, COUNTS, 2)                                                  \
    X(glMultiDrawElements, 1, 1, COUNTS, SHORTS, OFFSETS, 2)                                       \
    X(glMultiDrawElementsBaseVertex, 1, 1, COUNTS, SHORTS, BASED_OFFSETS, 2, BASES)                \
    X(glDrawArraysIndirect, 2, GLPICK_NONE, AT(20))                                                \
    X(glDrawElementsIndirect, 2, GLPICK_NONE, SHORTS, AT(60))                                      \
    X(glMultiDrawArraysIndirect, 2, 1, AT(0), 2, 20)                                               \
    X(glMultiDrawElementsIndirect, 2, 1, SHORTS, AT(40), 2, 0)                                     \
    X(glMultiDrawArraysIndirectCountARB, 2, 1, AT(0), 4, 3, 20)                                    \
    X(glMultiDrawElementsIndirectCountARB, 2, 1, SHORTS, AT(40), 4, 2, 0)

#define DEFINE_SCENE(name, instances, tag, ...)                                                    \
    static void with_##name(void) {                                                                \
        name(GL_TRIANGLES, __VA_ARGS__);                                                           \
    }
CALLS(DEFINE_SCENE)
/* NOLINTEND(performance-no-int-to-ptr) */

static GLuint add_triangles(const char *vertex, const char *fragment) {
    static const GLushort INDICES[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    static const GLuint COMMANDS[][5] = {
        {3, 1, 0, 0}, {6, 2, 6, 0}, {3, 1, 0, 0, 0}, {6, 2, 3, 3, 0}, {0}};
    const GLuint program = record_link(vertex, NULL, fragment);
    record_array(program, XYZ(TRIANGLE(0), TRIANGLE(20), TRIANGLE(40), TRIANGLE(60)));
    record_buffer(GL_ELEMENT_ARRAY_BUFFER, INDICES, sizeof INDICES);
    if (glDrawArraysIndirect)
        record_buffer(GL_DRAW_INDIRECT_BUFFER, COMMANDS, sizeof COMMANDS);
    if (glMultiDrawArraysIndirectCountARB)
        record_buffer(GL_PARAMETER_BUFFER, (GLuint[]){9, 2}, 8);
    return program;
}

static void check_call(const char *name, scene_fn scene, uint32_t instances, uint32_t tag) {
    const glpick_hit hit = RECORD(scene, 62, 20 * instances - 18, FACE);
    assert_that(drawn_by(hit) == 0 && hit.instance == instances - 1 && hit.tag == tag,
                "%s gave draw %d, instance %u, tag %u", name, drawn_by(hit), hit.instance, hit.tag);
    assert_that(drawn_by(RECORD(scene, 22, 2, FACE)) == MISSED &&
                    drawn_by(RECORD(scene, 62, 20 * instances + 2, FACE)) == MISSED,
                "%s drew too much", name);
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        return;
    assert_that(hit.primitive == 1 && has_cycle(hit, INDICES(9, 10, 11)), "%s gave primitive %u",
                name, hit.primitive);
    const selected boxed = record_select(scene, GLPICK_ELEMENT_FACE,
                                         REGION(GLPICK_LASSO, NUMBERS(38, 0, 99, 0, 38, 99)));
    assert_that(boxed.status == GLPICK_OK && boxed.count == 2 * instances, "%s: the lasso has %zu",
                name, boxed.count);
}

static void each_draw_call_gives_its_instance_command_and_primitive(void **state) {
    (void)state;
    static const char *const FRAGMENTS[] = {
        WHITE,
        "out vec4 color; void main() { if (gl_FragCoord.x < 1.0) discard; color = vec4(1); }"};
    for (size_t i = 0; i < COUNT_OF(FRAGMENTS); i++) {
        add_triangles(VERTEX, FRAGMENTS[i]);
#define CHECK(name, instances, tag, ...)                                                           \
    if (name)                                                                                      \
        check_call(#name, with_##name, instances, tag);
        CALLS(CHECK)
    }
}

static void commands_are_placed_by_their_draw_id(void **state) {
    (void)state;
    if (!GLAD_GL_ARB_shader_draw_parameters || !GLAD_GL_VERSION_4_5)
        skip();
    add_triangles(
        "#version 450\n#extension GL_ARB_shader_draw_parameters : require\n"
        "#define gl_DrawID gl_DrawIDARB\nin vec3 at; uniform mat4 camera; void main() {"
        "gl_Position = camera * vec4(at - vec3(0, 20 * gl_InstanceID + 50 * gl_DrawID, 0), 1); }",
        WHITE);
    const scene_fn scenes[] = {with_glMultiDrawArrays, with_glMultiDrawArraysIndirect,
                               with_glMultiDrawElementsIndirect};
    for (uint32_t i = 0; i < COUNT_OF(scenes); i++) {
        const glpick_hit hit = RECORD(scenes[i], 62, i ? 72 : 52, FACE);
        assert_true(hit.tag == 1 && hit.instance == (i > 0) && has_cycle(hit, INDICES(9, 10, 11)));
        assert_int_equal(RECORD(scenes[i], 2, 2, FACE).tag, 0);
        assert_int_equal(drawn_by(RECORD(scenes[i], 62, 2, FACE)), MISSED);
    }
}

static GLuint feedback;

static void draw_feedback(void) {
    glDrawTransformFeedback(GL_TRIANGLES, feedback);
    glDrawTransformFeedbackStream(GL_POINTS, feedback, 0);
    glDrawTransformFeedbackInstanced(GL_TRIANGLES, feedback, 2);
    glDrawTransformFeedbackStreamInstanced(GL_TRIANGLES, feedback, 0, 3);
}

static void draws_from_transform_feedback_take_their_count_from_it(void **state) {
    (void)state;
    if (!GLAD_GL_VERSION_4_2)
        skip();
    const GLuint program = add_triangles(VERTEX, WHITE);
    glUseProgram(test_program("out vec3 x; void main() { x = vec3(0); gl_Position = vec4(0); }",
                              NULL, WHITE, "x"));
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     record_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, NULL, 256));
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_TRIANGLES, 0, 6);
    glEndTransformFeedback();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glUseProgram(program);
    for (int instance = 0; instance < 3; instance++) {
        const glpick_hit hit = RECORD(draw_feedback, 22, 20 * instance + 2, FACE);
        assert_true(drawn_by(hit) == (instance ? instance + 1 : 0) && hit.primitive == 1);
    }
    assert_int_equal(drawn_by(RECORD(draw_feedback, 42, 2, FACE)), MISSED);
}

static void draw_beside(void) {
    glpick_record_arrays(host.picker, GL_TRIANGLES, 0, 12, 0);
    glpick_record_arrays(host.picker, GL_TRIANGLES, 3, 3, 1);
    glDrawArrays(GL_TRIANGLES, 3, 3);
    glpick_record_elements(host.picker, GL_TRIANGLES, 3, SHORTS, NULL, 2);
    glDrawElementsInstanced(GL_TRIANGLES, 3, SHORTS, NULL, 2);
    glpick_record_draw(host.picker,
                       &(glpick_draw_call){GLPICK_SIZED(glpick_draw_call), .mode = GL_TRIANGLES,
                                           .firsts = FIRSTS, .counts = COUNTS, .draw_count = 2});
}

static void without_the_loader_one_call_beside_each_draw_does_the_same(void **state) {
    const glpick_gl_loader loader = glpick_headless_loader(*state);
    assert_true(test_context_is_es() ? gladLoadGLES2(loader) : gladLoadGL(loader));
    add_triangles(VERTEX, WHITE);
    assert_int_equal(drawn_by(RECORD(draw_beside, 22, 2, FACE)), 1);
    assert_int_equal(drawn_by(RECORD(draw_beside, 2, 22, FACE)), 2);
    const glpick_hit hit = RECORD(draw_beside, 62, 2, FACE);
    assert_true(drawn_by(hit) == 3 && hit.tag == 1);
}

static void draw_restarting(void) {
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_BYTE, NULL);
}

static void primitive_restart_is_read_from_gl(void **state) {
    (void)state;
    add_triangles(VERTEX, WHITE);
    record_buffer(GL_ELEMENT_ARRAY_BUFFER,
                  (GLubyte[]){0, 1, 2, test_context_is_es() ? 255 : 77, 9, 10, 11}, 7);
    const GLenum restart =
        test_context_is_es() ? GL_PRIMITIVE_RESTART_FIXED_INDEX : GL_PRIMITIVE_RESTART;
    if (!test_context_is_webgl())
        glEnable(restart);
    if (!test_context_is_es())
        glPrimitiveRestartIndex(77);
    assert_int_equal(drawn_by(RECORD(draw_restarting, 40, 3, FACE)), MISSED);
    assert_int_equal(RECORD(draw_restarting, 62, 2, FACE).primitive,
                     host_can(GLPICK_HOST_CAN_NARROW) ? 1 : GLPICK_NONE);
    if (!test_context_is_webgl())
        glDisable(restart);
}

static void draw_wires(void) {
    glDrawArrays(GL_POINTS, 0, 1);
    glDrawArrays(GL_LINES, 1, 2);
}

static void points_and_lines_reach_as_far_as_gl_draws_them(void **state) {
    (void)state;
    if (test_context_is_es())
        skip();
    record_array(record_link(VERTEX, NULL, WHITE), XYZ(O(30.5, 20.5), O(10, 70.5), O(90, 70.5)));
    glPointSize(31);
    glLineWidth(5);
    assert_xyz(RECORD(draw_wires, 53, 20, GLPICK_PICK_PRIMITIVE).corners[0], 30.5, 79.5, -10, 1e-3);
    assert_int_equal(drawn_by(RECORD(draw_wires, 55, 20, GLPICK_PICK_PRIMITIVE)), MISSED);
    assert_xyz(RECORD(draw_wires, 50, 80, GLPICK_PICK_LINE).corners[1], 90, 29.5, -10, 1e-3);
    assert_int_equal(drawn_by(RECORD(draw_wires, 50, 81, GLPICK_PICK_LINE)), MISSED);
    glPointSize(1);
    glLineWidth(1);
}

static void draw_old_ways(void) {
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, (const float[]){-1, -1, 0, -1, 0, 0, -1, 0, 0, 0, 1, 0, 0, 1});
    glColor4f(1, 1, 1, 1);
    glDrawArrays(GL_QUADS, 0, 4);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5f);
    glColor4f(1, 1, 1, 0);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (const GLubyte[]){4, 5, 6});
    glDisable(GL_ALPHA_TEST);
}

static void draw_immediately(void) {
    glBegin(GL_POINTS);
    glEnd();
}

static void fixed_functions_give_object_and_position_and_glbegin_is_refused(void **state) {
    (void)state;
    if (test_context_is_es())
        skip();
    static const float IDENTITY[16] = {SCALING(1, 1, 1)};
    glpick_view_set_matrices(&host.view, IDENTITY, IDENTITY);
    glpick_hit hit = RECORD(draw_old_ways, 20, 70, GLPICK_PICK_AUTO);
    assert_true(drawn_by(hit) == 0 && hit.kind == GLPICK_KIND_TRIANGLE && !hit.vertex_count);
    assert_xyz(hit.position, -0.59, -0.41, 0, 1e-5);
    assert_int_equal(drawn_by(RECORD(draw_old_ways, 60, 40, FACE)), MISSED);
    assert_status(record_try(draw_immediately, QUERY(5, 5, FACE), &hit), GLPICK_ERROR_UNSUPPORTED);
    assert_mentions(glpick_picker_error(host.picker), "glBegin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(each_draw_call_gives_its_instance_command_and_primitive),
        RECORD_TEST(commands_are_placed_by_their_draw_id),
        RECORD_TEST(draws_from_transform_feedback_take_their_count_from_it),
        RECORD_TEST(without_the_loader_one_call_beside_each_draw_does_the_same),
        RECORD_TEST(primitive_restart_is_read_from_gl),
        RECORD_TEST(points_and_lines_reach_as_far_as_gl_draws_them),
    };
    const struct CMUnitTest old[] = {
        RECORD_TEST(fixed_functions_give_object_and_position_and_glbegin_is_refused)};
    const int failures = cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
    return failures +
           cmocka_run_group_tests(old, record_compatibility_setup, test_context_teardown);
}
