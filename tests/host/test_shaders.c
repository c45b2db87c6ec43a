/* A host's shaders take part as they are written. */
#include "host_fixture.h"

#include <stdio.h>

#define FACE GLPICK_PICK_FACE
#define SHEET XYZ(RECT(10, 10, 90, 90, 10))
#define PLACE "gl_Position = camera * vec4(at, 1.0);"

/* The program must leave the right half of a sheet, through which a second draw shows. */
static void expect_left_half_open(GLuint program) {
    host.draw_count = 0;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 100, 100, 20)));
    host_add_draw(program, GL_TRIANGLE_FAN, SHEET);
    assert_int_equal(drawn_by(PICK(49, 30, FACE)), 0);
    assert_int_equal(drawn_by(PICK(50, 30, FACE)), 1);
}

static void discard_works_however_the_inputs_are_declared(void **state) {
    (void)state;
    static const struct {
        const char *vertex, *fragment;
        bool desktop;
    } cases[] = {
        {"in vec3 at; uniform mat4 camera; out float x; flat out int limit; out vec2 color, spare;"
         "void main() { x = at.x; limit = 50; color = at.xy;" PLACE "}",
         "/* in vec2 nothing; */ in highp float x; flat in int limit; // out int main\n"
         "in vec2 color, never_written; layout(location = 0) out mediump vec4 result;"
         "struct Paint { vec4 color; }; uniform Paint paint;"
         "void test(in float value, out bool open) { open = value < float(limit); }"
         "void main() { bool open; test(x, open); if (open || color.x < 40.0) discard;"
         "result = paint.color; gl_FragDepth = gl_FragCoord.z; }",
         false},
        {"#define WIDE 1\r\nin vec3 at; uniform mat4 camera;\r\n#if WIDE\r\nout vec4 where;\r\n"
         "void main(void)\r\n{ where = vec4(at, 1.0);" PLACE " return; }\r\n#else\r\n"
         "out float where; void main() { where = 0.0; }\r\n#endif\r\n",
         "#define WIDE 1\n#define CUT(v) /* a\ncomment */ if ((v) < 50.0) discard\n"
         "#if WIDE\nin vec4 where;\n#else\nin float where; in float absent;\n#endif\n"
         "out vec4 color; void main() {\n#if !WIDE\nif (absent > 0.0) {\n#else\n{\n#endif\n"
         "CUT(where.x); } color = vec4(1); }",
         false},
        {"in vec3 at; uniform mat4 camera; out float pair[2];"
         "void main() { pair[0] = at.x; pair[1] = 50.0;" PLACE "}",
         "in float pair[2]; out vec4 color;"
         "void main() { if (pair[0] < pair[1]) discard; color = vec4(1); }",
         false},
        {PLAIN_VERTEX,
         "out vec4 color; void main() { if (gl_FragCoord.x < 50.0) discard; color = vec4(1); }",
         false},
        {"in vec3 at; uniform mat4 camera; out Data { vec2 a, b; flat int limit[2]; } to;"
         "void main() { to.a = to.b = at.xy; to.limit = int[](0, 50);" PLACE "}",
         "in Data { vec2 a, b;\n#ifdef NEVER\nfloat c;\n#endif\nflat int limit[2]; } from;"
         "out vec4 color; void main() { if (from.b.x < from.limit[1]) discard; color = vec4(1); }",
         true},
        {"#version 330\n#extension GL_ARB_separate_shader_objects : require\n"
         "in vec3 at; uniform mat4 camera; layout(location = 3) noperspective out float sent;"
         "void main() { sent = at.x;" PLACE "}",
         "#version 330\n#extension GL_ARB_separate_shader_objects : require\n"
         "layout(location = 3) noperspective in float got; out vec4 color;"
         "void main() { if (got < 50) discard; color = vec4(1); }",
         true},
        {"// An old one\n#version 120\nattribute vec3 at; uniform mat4 camera; varying float x;"
         "void main() { x = at.x;" PLACE "}",
         "#version 120\nvarying float x;"
         "void main() { if (x < 50.0) discard; gl_FragColor = vec4(1); }",
         true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!cases[i].desktop || !test_context_is_es())
            expect_left_half_open(host_link(cases[i].vertex, NULL, NULL, cases[i].fragment));
}

typedef struct material {
    GLuint texture;
    GLint cutoff_location;
    float cutoff;
} material;

static void bind_material(void *context) {
    const material *used = context;
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, used->texture);
    glUniform1f(used->cutoff_location, used->cutoff);
}

static void alpha_holes_neither_answer_nor_hide_and_each_draw_has_its_own_material(void **state) {
    (void)state;
    const GLuint program = host_link(
        "in vec3 at; uniform mat4 camera; out vec2 uv; void main() { uv = at.xy / 100.0;" PLACE "}",
        NULL, NULL,
        "in vec2 uv; uniform sampler2D image; uniform float cutoff; out vec4 color;"
        "void main() { color = texture(image, uv); if (color.a < cutoff) discard; }");
    material materials[2];
    for (int i = 0; i < 2; i++) {
        materials[i] = (material){0, glGetUniformLocation(program, "cutoff"), i ? 0.25f : 0.5f};
        glGenTextures(1, &materials[i].texture);
        glBindTexture(GL_TEXTURE_2D, materials[i].texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     (uint8_t[16]){[3] = 0, [7] = 100, [11] = 255, [15] = 255});
        glpick_host_draw *draw =
            host_add_draw(program, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10 + i)));
        draw->prepare = bind_material;
        draw->prepare_context = &materials[i];
    }
    glUniform1i(glGetUniformLocation(program, "image"), 3);
    host_add_scene_mesh(GLPICK_POINTS, XYZ(O_AT(20.2, 50.2, 30), O_AT(70.2, 50.2, 30)));
    assert_int_equal(drawn_by(PICK(20, 30, FACE)), MISSED);
    assert_int_equal(drawn_by(PICK(40, 30, FACE)), 1);
    assert_int_equal(drawn_by(PICK(60, 30, FACE)), 0);
    assert_int_equal(drawn_by(PICK(20, 50, GLPICK_PICK_PRIMITIVE)), OF_SCENE);
    assert_int_equal(drawn_by(PICK(70, 50, GLPICK_PICK_PRIMITIVE)), 0);
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        return;
    assert_int_equal(drawn_by(PICK(20, 11, GLPICK_PICK_POINT, .radius_px = 15)), MISSED);
    assert_near(PICK(20, 10, GLPICK_PICK_LINE).position[0], 25, 1.01);
    assert_int_equal(
        host_select(GLPICK_ELEMENT_VERTEX, REGION(GLPICK_BOX, NUMBERS(0, 0, 50, 100))).count, 0);
}

static void clip_distances_cut_faces_edges_and_vertices(void **state) {
    (void)state;
    glpick_hit hit;
    if (!host_can(GLPICK_HOST_CAN_CLIP_DISTANCES)) {
        host_add_draw(0, GL_TRIANGLE_FAN, SHEET)->clip_distances = 1;
        assert_status(host_try_pick(QUERY(0, 0, FACE), &hit), GLPICK_ERROR_UNSUPPORTED);
        return;
    }
    const char *body = "in vec3 at; uniform mat4 camera; void main() {" PLACE
                       "gl_ClipDistance[0] = -1.0; gl_ClipDistance[1] = at.x - 12.0; }";
    char source[400];
    (void)snprintf(source, sizeof source, "%s%s",
                   test_context_is_webgl()
                       ? "#version 300 es\n#extension GL_ANGLE_clip_cull_distance : require\n"
                   : test_context_is_es()
                       ? "#version 300 es\n#extension GL_EXT_clip_cull_distance : require\n"
                       : "",
                   body);
    glpick_host_draw *draw =
        host_add_draw(host_link(source, NULL, NULL, NULL), GL_TRIANGLE_FAN, SHEET);
    draw->clip_distances = 2;
    assert_int_equal(drawn_by(PICK(11, 50, FACE)), MISSED);
    assert_int_equal(drawn_by(PICK(12, 50, FACE)), 0);
    if (host_can(GLPICK_HOST_CAN_NARROW)) {
        assert_int_equal(drawn_by(PICK(12, 88, GLPICK_PICK_POINT)), MISSED);
        assert_int_equal(drawn_by(PICK(12, 50, GLPICK_PICK_LINE)), MISSED);
        assert_int_equal(PICK(88, 88, GLPICK_PICK_POINT).vertices[0], 2);
        const glpick_region *all =
            REGION(GLPICK_BOX, NUMBERS(0, 0, 100, 100), .flags = GLPICK_THROUGH);
        assert_int_equal(host_select(GLPICK_ELEMENT_VERTEX, all).count, 2);
    }
    draw->clip_distances = 3;
    assert_int_equal(drawn_by(PICK(50, 30, FACE)), MISSED);
}

static void uniforms_and_blocks_are_read_from_the_hosts_program_at_each_pick(void **state) {
    (void)state;
    const GLuint program = host_link(
        "in vec3 at; uniform mat4 camera; uniform ivec2 i; uniform uvec3 u; uniform bool b;"
        "uniform mat2x3 m; struct Bone { float f[3]; }; uniform Bone bones[2];"
        "layout(std140) uniform Block { vec4 v; };"
        "void main() { float depth = float(i.y) + float(u.z) + (b ? 4.0 : 0.0) + m[1][2] +"
        "bones[1].f[2] + v.w; gl_Position = camera * vec4(at.xy, -depth, 1); }",
        NULL, NULL, NULL);
    host_add_draw(program, GL_TRIANGLE_FAN, SHEET);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 6, buffer);
    glBufferData(GL_UNIFORM_BUFFER, 16, (float[]){0, 0, 0, 32}, GL_STATIC_DRAW);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Block"), 6);
    glUniform2i(glGetUniformLocation(program, "i"), 0, 1);
    glUniform3ui(glGetUniformLocation(program, "u"), 0, 0, 2);
    glUniform1i(glGetUniformLocation(program, "b"), 1);
    glUniformMatrix2x3fv(glGetUniformLocation(program, "m"), 1, GL_FALSE, (float[6]){[5] = 8});
    assert_near(PICK(30, 60, FACE).depth, 47, 1e-4);
    glUniform1f(glGetUniformLocation(program, "bones[1].f[2]"), 16);
    assert_near(PICK(30, 60, FACE).depth, 63, 1e-4);
}

static void storage_blocks_doubles_and_the_draw_number_reach_the_shader(void **state) {
    (void)state;
    if (!GLAD_GL_VERSION_4_5)
        skip();
    const GLuint program = host_link(
        "#version 450\n#extension GL_ARB_shader_draw_parameters : require\n"
        "in vec3 at; uniform mat4 camera; uniform dvec2 d; buffer Shifts { float shifts[]; };"
        "void main() { gl_Position = camera * vec4(at.x + shifts[gl_DrawIDARB], at.y, d.y, 1); }",
        NULL, NULL, NULL);
    glpick_host_draw *draw = host_add_draw(program, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 10, 10, 10)));
    draw->ranges = (glpick_host_range[]){{0, 4, 0}, {0, 4, 0}};
    draw->range_count = 2;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, 8, (float[]){20, 70}, GL_STATIC_DRAW);
    glShaderStorageBlockBinding(program, 0, 2);
    glUniform2d(glGetUniformLocation(program, "d"), 0, -33);
    const glpick_hit hit = PICK(75, 2, FACE);
    assert_true(drawn_by(hit) == 0 && hit.tag == 1);
    assert_near(hit.depth, 33, 1e-4);
    /* Both ranges are in reach, and each has the same vertex numbers in another place. */
    assert_near(PICK(55, 2, GLPICK_PICK_POINT, .radius_px = 40).position[0], 70, 1e-4);
    assert_near(PICK(45, 2, GLPICK_PICK_POINT, .radius_px = 40).position[0], 30, 1e-4);
}

static void detached_shaders_are_asked_for_as_sources(void **state) {
    (void)state;
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLE_FAN, SHEET);
    const GLuint program = host.programs[0];
    GLuint shaders[2];
    glGetAttachedShaders(program, 2, NULL, shaders);
    glDetachShader(program, shaders[0]);
    glDetachShader(program, shaders[1]);
    glpick_host_program_destroy(draw->program);
    assert_status(glpick_host_program_create(host.picker, program, NULL, &draw->program),
                  GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_picker_error(host.picker), "sources");
    glpick_host_sources sources = {GLPICK_SIZED(glpick_host_sources),
                                   .vertex = "#version 300 es\nvoid main() { typo; }"};
    assert_status(glpick_host_program_create(host.picker, program, &sources, &draw->program),
                  GLPICK_ERROR_GL);
    assert_mentions(glpick_picker_error(host.picker), "typo");
    sources.vertex = "#version 300 es\n" PLAIN_VERTEX;
    assert_ok(glpick_host_program_create(host.picker, program, &sources, &draw->program));
    assert_int_equal(drawn_by(PICK(30, 60, FACE)), 0);
}

static void source_that_is_cut_short_anywhere_is_an_error_or_a_program(void **state) {
    (void)state;
    char fragment[] = "#version 300 es\n#define D discard\nprecision highp float;/*c*/flat in int "
                      "a[2],b;in B{int c;}d;layout(location=0)out vec4 e;void main(){D;}//\\\n";
    const GLuint program = host_link(PLAIN_VERTEX, NULL, NULL, NULL);
    for (size_t length = sizeof fragment - 1; length > 32; fragment[--length] = '\0') {
        glpick_host_program *made = NULL;
        const glpick_status status = glpick_host_program_create(
            host.picker, program,
            &(glpick_host_sources){GLPICK_SIZED(glpick_host_sources),
                                   .vertex = "#version 300 es\n" PLAIN_VERTEX,
                                   .fragment = fragment},
            &made);
        assert_true(status == GLPICK_OK ? made != NULL : status == GLPICK_ERROR_GL && !made);
        glpick_host_program_destroy(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(discard_works_however_the_inputs_are_declared),
        HOST_TEST(alpha_holes_neither_answer_nor_hide_and_each_draw_has_its_own_material),
        HOST_TEST(clip_distances_cut_faces_edges_and_vertices),
        HOST_TEST(uniforms_and_blocks_are_read_from_the_hosts_program_at_each_pick),
        HOST_TEST(storage_blocks_doubles_and_the_draw_number_reach_the_shader),
        HOST_TEST(detached_shaders_are_asked_for_as_sources),
        HOST_TEST(source_that_is_cut_short_anywhere_is_an_error_or_a_program),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
