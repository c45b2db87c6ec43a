/* A recording follows the host's programs through their lives, and leaves their buffers alone. */
#include "record_fixture.h"

#include <stdio.h>

#define FACE GLPICK_PICK_FACE
#define SHEET XYZ(RECT(10, 10, 90, 90, 10))
#define AT_DEPTH(more, depth)                                                                      \
    "in vec3 at; uniform mat4 camera;" more                                                        \
    "void main() { gl_Position = camera * vec4(at.xy, -(" depth "), 1); }"
#define PER_VERTEX "out gl_PerVertex { vec4 gl_Position; };"

static void draw_sheet(void) {
    glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
}

/* The draw must be at this depth, with its vertices where the context has any. */
static void expect_sheet(scene_fn scene, double depth) {
    const glpick_hit hit = RECORD(scene, 60, 30, FACE);
    assert_int_equal(hit.kind, GLPICK_KIND_TRIANGLE);
    assert_near(hit.depth, depth, 1e-3);
    if (host_can(GLPICK_HOST_CAN_NARROW))
        assert_xyz(RECORD(scene, 88, 88, GLPICK_PICK_POINT).corners[0], 90, 10, -depth, 1e-3);
}

static void detach_all(GLuint program) {
    GLuint shaders[4];
    GLsizei count = 0;
    glGetAttachedShaders(program, 4, &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        glDetachShader(program, shaders[i]);
}

static GLuint relinked;

static void link_again(const char *vertex) {
    detach_all(relinked);
    host_attach(relinked, GL_VERTEX_SHADER, vertex);
    host_attach(relinked, GL_FRAGMENT_SHADER, WHITE);
    host_link_attached(relinked);
    record_use(relinked);
}

static void link_between_draws(void) {
    link_again(AT_DEPTH("", "40.0"));
    draw_sheet();
    link_again(AT_DEPTH("", "30.0"));
    detach_all(relinked);
    draw_sheet();
}

static void shaders_are_followed_when_detached_or_linked_again(void **state) {
    (void)state;
    relinked = record_link(AT_DEPTH("", "10.0"), NULL, WHITE);
    record_array(relinked, SHEET);
    detach_all(relinked);
    GLint attached = -1;
    glGetProgramiv(relinked, GL_ATTACHED_SHADERS, &attached);
    assert_int_equal(attached, 0);
    expect_sheet(draw_sheet, 10);
    link_again(AT_DEPTH("", "20.0"));
    detach_all(relinked);
    expect_sheet(draw_sheet, 20);
    expect_sheet(link_between_draws, 30);
    if (test_context_is_es())
        return;
    /* Text that is changed but not linked, as by a hot reload that is half done, plays no part. */
    link_again(AT_DEPTH("", "50.0"));
    GLuint shaders[2];
    glGetAttachedShaders(relinked, 2, NULL, shaders);
    for (int i = 0; i < 2; i++)
        glShaderSource(shaders[i], 1, &(const char *){"#version 330\n" AT_DEPTH("", "60.0")}, NULL);
    expect_sheet(draw_sheet, 50);
}

static void draw_sheet_beside(void) {
    glpick_record_arrays(host.picker, GL_TRIANGLE_FAN, 0, 4, 1);
}

static void without_the_loader_a_detached_shader_needs_its_source_for_vertices(void **state) {
    const glpick_gl_loader loader = glpick_headless_loader(*state);
    /* Emscripten's own cannot name a shader that has been deleted, and the fixture's have. */
    PFNGLGETATTACHEDSHADERSPROC list_shaders = glGetAttachedShaders;
    assert_true(test_context_is_es() ? gladLoadGLES2(loader) : gladLoadGL(loader));
    glGetAttachedShaders = list_shaders;
    relinked = record_link(AT_DEPTH("", "10.0"), NULL, WHITE);
    record_array(relinked, SHEET);
    expect_sheet(draw_sheet_beside, 10);
    link_again(AT_DEPTH("", "20.0"));
    expect_sheet(draw_sheet_beside, 20);

    const GLuint program = record_link(AT_DEPTH("", "30.0"), NULL, WHITE);
    detach_all(program);
    glpick_hit hit = RECORD(draw_sheet_beside, 60, 30, GLPICK_PICK_AUTO);
    assert_xyz(hit.position, 60.5, 69.5, -30, 1e-3);
    assert_xyz(hit.normal, 0, 0, 1, 1e-3);
    assert_status(record_try(draw_sheet_beside, QUERY(88, 88, GLPICK_PICK_POINT), &hit),
                  GLPICK_ERROR_UNSUPPORTED);
    assert_mentions(glpick_picker_error(host.picker),
                    test_context_is_es() ? "OpenGL ES" : "source");
    glpick_host_program *made;
    assert_ok(glpick_host_program_create(
        host.picker, program,
        &(glpick_host_sources){GLPICK_SIZED(glpick_host_sources),
                               .vertex = "#version 300 es\n" AT_DEPTH("", "30.0")},
        &made));
    expect_sheet(draw_sheet_beside, 30);
}

static void a_list_follows_a_new_link_a_geometry_shader_and_a_written_depth(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 100, 100, 50)));
    relinked = host_link(AT_DEPTH("", "10.0"), NULL, NULL, NULL);
    host_add_draw(relinked, GL_TRIANGLE_FAN, SHEET);
    assert_near(PICK(60, 30, FACE).depth, 10, 1e-3);
    detach_all(relinked);
    host_attach(relinked, GL_VERTEX_SHADER, AT_DEPTH("", "20.0"));
    host_attach(relinked, GL_FRAGMENT_SHADER,
                "out vec4 color; void main() { color = vec4(1);"
                "gl_FragDepth = gl_FragCoord.x < 50.0 ? 0.9 : 1.0 / 3.0; }");
    if (!test_context_is_es())
        host_attach(
            relinked, GL_GEOMETRY_SHADER,
            "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {"
            "for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }}");
    host_link_attached(relinked);
    host_set_view(host.view);
    assert_int_equal(drawn_by(PICK(40, 30, FACE)), 0);
    assert_xyz(PICK(60, 30, FACE).position, 60.5, 69.5, -34, 1e-3);
    if (host_can(GLPICK_HOST_CAN_NARROW))
        assert_true(has_cycle(PICK(60, 30, FACE), INDICES(0, 2, 3)));
}

static void apply_pipeline(void *context) {
    (void)context;
    glDisable(GL_DEPTH_TEST);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glViewport(1, 2, 3, 4);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
}

static void what_a_lists_prepare_sets_neither_upsets_the_pick_nor_is_undone(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, SHEET)->prepare = apply_pipeline;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 100, 100, 50)));
    assert_int_equal(drawn_by(PICK(60, 30, FACE)), 0);
    assert_int_equal(drawn_by(PICK(5, 30, FACE)), 1);
    static const GLint EXPECTED[][2] = {{GL_DEPTH_TEST, 0},      {GL_DEPTH_FUNC, GL_NEVER},
                                        {GL_DEPTH_WRITEMASK, 0}, {GL_COLOR_WRITEMASK, 0},
                                        {GL_VIEWPORT, 1},        {GL_CULL_FACE, 1},
                                        {GL_FRONT_FACE, GL_CW}};
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        GLint values[4] = {-1};
        glGetIntegerv((GLenum)EXPECTED[i][0], values);
        assert_int_equal(values[0], EXPECTED[i][1]);
    }
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CCW);
}

static void pipelines_keep_each_programs_own_uniforms(void **state) {
    (void)state;
    if (!GLAD_GL_VERSION_4_1)
        skip();
    const char *vertex = "#version 410\n" AT_DEPTH(PER_VERTEX "uniform float value;", "value"),
               *fragment = "#version 410\nuniform float value; out vec4 color;"
                           "void main() { if (gl_FragCoord.x < value) discard; color = vec4(1); }";
    const GLuint programs[] = {glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex),
                               glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment)};
    GLuint pipeline;
    record_use(programs[0]);
    record_array(programs[0], SHEET);
    glUseProgram(0);
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    for (int i = 0; i < 2; i++) {
        glUseProgramStages(pipeline, i ? GL_FRAGMENT_SHADER_BIT : GL_VERTEX_SHADER_BIT,
                           programs[i]);
        glProgramUniform1f(programs[i], glGetUniformLocation(programs[i], "value"), i ? 50 : 25);
    }
    expect_sheet(draw_sheet, 25);
    assert_int_equal(drawn_by(RECORD(draw_sheet, 40, 30, FACE)), MISSED);
    glDeleteProgramPipelines(1, &pipeline);
}

static void subroutines_are_carried_over_and_stay_chosen(void **state) {
    (void)state;
    if (!GLAD_GL_VERSION_4_0)
        skip();
    const GLuint program = record_link(
        "#version 400\n" AT_DEPTH("subroutine float kind(); subroutine uniform kind chosen;"
                                  "subroutine(kind) float low() { return 20.0; }"
                                  "subroutine(kind) float high() { return 30.0; }",
                                  "chosen()"),
        NULL, WHITE);
    record_array(program, SHEET);
    host_add_scene_mesh(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 50)));
    for (int i = 0; i < 2; i++) {
        GLuint index = glGetSubroutineIndex(program, GL_VERTEX_SHADER, i ? "high" : "low"), after;
        glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &index);
        expect_sheet(draw_sheet, 20 + 10 * i);
        glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &after);
        assert_int_equal(after, index);
    }
}

static void uniforms_of_64_bits_and_several_shaders_for_a_stage_are_followed(void **state) {
    (void)state;
    if (!GLAD_GL_ARB_gpu_shader_int64 || !GLAD_GL_VERSION_4_0)
        skip();
    const GLuint program = glCreateProgram();
    host_attach(
        program, GL_VERTEX_SHADER,
        "#version 400\n#extension GL_ARB_gpu_shader_int64 : require\nuniform uint64_t value;"
        "float depth() { return float(uint(value >> 32)); }");
    host_attach(program, GL_VERTEX_SHADER, AT_DEPTH("float depth();", "depth()"));
    host_attach(program, GL_FRAGMENT_SHADER, WHITE);
    host_link_attached(program);
    record_use(program);
    record_array(program, SHEET);
    glUniform1ui64ARB(glGetUniformLocation(program, "value"), (GLuint64)42 << 32);
    expect_sheet(draw_sheet, 42);
}

static void draw_sheet_off_screen(void) {
    glpick_record_set(host.picker, GLPICK_RECORD_OFF_SCREEN, true);
    draw_sheet();
}

static void a_pick_reads_the_hosts_buffers_but_never_writes_them(void **state) {
    (void)state;
    if (!GLAD_GL_VERSION_4_3)
        skip();
    static const char *const WRITES[] = {"count = 9u;", "atomicAdd(count, 1u);",
                                         "uaddCarry(~0u, 2u, count);",
                                         "atomicCounterIncrement(counter);"};
    GLuint values[2] = {50, 7};
    const GLuint buffer = record_buffer(GL_SHADER_STORAGE_BUFFER, values, sizeof values);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer);
    glBindBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, buffer, 4, 4);
    for (size_t i = 0; i < COUNT_OF(WRITES); i++) {
        char fragment[400];
        (void)snprintf(
            fragment, sizeof fragment,
            "#version 430\nlayout(binding = 1) buffer Data { uint limit, count; };"
            "layout(binding = 0) uniform atomic_uint counter; out vec4 color; void main() {"
            "%s if (gl_FragCoord.x < limit) discard; color = vec4(1); }",
            WRITES[i]);
        record_array(record_link(AT_DEPTH("", "10.0"), NULL, fragment), SHEET);
        expect_sheet(draw_sheet_off_screen, 10);
        assert_int_equal(drawn_by(RECORD(draw_sheet_off_screen, 40, 30, FACE)), MISSED);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof values, values);
        assert_int_equal(values[1], 7);
    }
    glpick_hit hit;
    record_link(AT_DEPTH("", "10.0"), NULL,
                "#version 430\nlayout(r32f) uniform image2D image; void main() {"
                "imageStore(image, ivec2(0), vec4(1)); if (gl_FragCoord.x < 50) discard; }");
    assert_status(record_try(draw_sheet_off_screen, QUERY(60, 30, FACE), &hit),
                  GLPICK_ERROR_UNSUPPORTED);
    assert_mentions(glpick_picker_error(host.picker), "image");
}

static void draw_points(void) {
    glDrawArrays(GL_POINTS, 0, 2);
}

static void a_geometry_shaders_billboards_are_faces_of_their_points(void **state) {
    (void)state;
    if (test_context_is_es())
        skip();
    record_array(
        record_link(AT_DEPTH("", "10.0"),
                    "layout(points) in; layout(triangle_strip, max_vertices = 4) out;"
                    "void main() { for (int i = 0; i < 4; i++) { gl_Position ="
                    "gl_in[0].gl_Position + 0.4 * vec4(i & 1, i >> 1, 0, 0); EmitVertex(); }}",
                    WHITE),
        XYZ(O(10, 40), O(50, 80)));
    const glpick_hit hit = RECORD(draw_points, 66, 64, FACE);
    assert_true(hit.primitive == 1 && hit.vertices[0] == 1);
    assert_xyz(hit.normal, 0, 0, 1, 1e-4);
    assert_xyz(RECORD(draw_points, 72, 58, GLPICK_PICK_POINT).position, 70, 40, -10, 1e-3);
    const selected boxed = record_select(draw_points, GLPICK_ELEMENT_FACE,
                                         REGION(GLPICK_BOX, NUMBERS(65, 55, 75, 65)));
    assert_true(boxed.count == 1 && boxed.elements[0].number == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(shaders_are_followed_when_detached_or_linked_again),
        RECORD_TEST(without_the_loader_a_detached_shader_needs_its_source_for_vertices),
        RECORD_TEST(a_list_follows_a_new_link_a_geometry_shader_and_a_written_depth),
        RECORD_TEST(what_a_lists_prepare_sets_neither_upsets_the_pick_nor_is_undone),
        RECORD_TEST(pipelines_keep_each_programs_own_uniforms),
        RECORD_TEST(subroutines_are_carried_over_and_stay_chosen),
        RECORD_TEST(uniforms_of_64_bits_and_several_shaders_for_a_stage_are_followed),
        RECORD_TEST(a_pick_reads_the_hosts_buffers_but_never_writes_them),
        RECORD_TEST(a_geometry_shaders_billboards_are_faces_of_their_points),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
