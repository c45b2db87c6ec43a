/* Picks agree with the host's own picture, for each style of shader under each GL state.
 *
 * Three draws of random triangles cut through each other. Every vertex of a triangle has the same
 * colour, which is its draw, its number and its instance. So the host's colour buffer says what a
 * pick must name, and its depth buffer says where. */
#include "record_fixture.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DRAWS = 3, TRIANGLES = 6, INSTANCES = 2, SAMPLES = 14 };
#define DEPTH_TOLERANCE 2e-4

/* Shaders are put together from these parts. `flag` is what a fragment shader cuts by. */
#define INPUTS "in vec3 at; in vec2 label; uniform mat4 camera;\n"
#define PLACE "gl_Position = camera * vec4(at + vec3(0.3, 0.2, 0.0) * float(gl_InstanceID), 1.0);"
#define LABEL "vec3(label, float(gl_InstanceID)) / 255.0"
#define VERTEX(more, body)                                                                         \
    INPUTS "out vec3 paint; out float flag;\n" more "\nvoid main() {" PLACE "paint = " LABEL       \
           "; flag = at.x + float(gl_InstanceID) * 0.23;" body "}"
#define CUT(value) "if (fract(" value " * 1.5) < 0.4) discard;"
#define FRAGMENT(more, body)                                                                       \
    "in vec3 paint; in float flag; out vec4 color;\n" more "\nvoid main() {" body                  \
    "color = vec4(paint, 1.0); }"
#define PER_VERTEX(more) "out gl_PerVertex { vec4 gl_Position;" more " };"
#define GEOMETRY(vertices, body)                                                                   \
    "layout(triangles) in; layout(triangle_strip, max_vertices = " vertices ") out;"               \
    "in vec3 paint[]; in float flag[]; out vec3 tint; out float cut;"                              \
    "void emit(int i, vec4 at) { gl_Position = at; tint = paint[i]; cut = flag[i]; EmitVertex(); " \
    "}"                                                                                            \
    "void main() {" body "}"
#define AFTER_GEOMETRY(body)                                                                       \
    "in vec3 tint; in float cut; out vec4 color; void main() {" body "color = vec4(tint, 1); }"
#define OLD_VERTEX(version, more, body)                                                            \
    version "\nattribute vec3 at; attribute vec2 label; uniform mat4 camera;" more                 \
            "varying vec3 paint; varying float flag; void main() { flag = at.x;"                   \
            "gl_Position = camera * vec4(at, 1.0); paint = vec3(label, 0.0) / 255.0;" body "}"
#define OLD_FRAGMENT(version, output)                                                              \
    version "\nvarying vec3 paint; varying float flag;"                                            \
            "void main() {" CUT("flag") output " = vec4(paint, 1.0); }"

enum {
    ON_ES = 1, /* it runs there too */
    CLIPS = 2, /* with the first clip plane on */
    ONE_INSTANCE = 4,
    NO_NUMBERS = 8, /* of vertices */
    BINARY = 16,    /* it is loaded from its binary, so it gives only object and position */
    DETACHED = 32,
    OLD_PROFILE = 64,
    BY_DEPTH = 256,   /* its fragments are told apart by depth alone, as all are on softpipe */
    KEEPS_PLACE = 128 /* the depth that it writes is not the position's */
};

static const struct style {
    const char *name;
    int version, flags;
    const char *vertex, *geometry, *fragment;
} STYLES[] = {
    {"plain", 33, ON_ES, VERTEX("", ""), NULL, FRAGMENT("", "")},
    {"detached", 33, ON_ES | DETACHED, VERTEX("", ""), NULL, FRAGMENT("", CUT("flag"))},
    {"discard in a dropped branch", 33, ON_ES, VERTEX("", ""), NULL,
     FRAGMENT("", "\n#ifdef NEVER\ndiscard; gl_FragDepth = 0.0;\n#endif\n")},
    {"dither", 33, ON_ES, VERTEX("", ""), NULL,
     FRAGMENT(
         "",
         "if (int(gl_FragCoord.x + 2.0 * gl_FragCoord.y + paint.x * 255.0) % 3 == 0) discard;")},
    {"gl_PerVertex", 41, 0, "#version 410\n" VERTEX(PER_VERTEX(""), ""), NULL,
     "#version 410\n" FRAGMENT("", CUT("flag"))},
    {"macros", 33, ON_ES,
     "#define ENTRY void main()\n#define OUT out\n" INPUTS "OUT vec3 paint; OUT float flag;"
     "ENTRY {" PLACE "paint = " LABEL "; flag = at.y; }",
     NULL,
     "#define IN(type, name) in PRECISION type name\n#define PRECISION highp\n#define gl_FragColor "
     "c\n"
     "#define ENTRY main\nIN(vec3, paint); IN(float, flag); out vec4 c;"
     "void ENTRY() {" CUT("flag") "gl_FragColor = vec4(paint, 1.0); }"},
    {"struct and array inputs", 33, 0,
     VERTEX("struct S { float x; }; out S s; const int N = 2; out float pair[N];",
            "s.x = at.x; pair[0] = pair[1] = at.y;"),
     NULL,
     FRAGMENT("struct S { float x; }; in S s; const int N = 2; in float pair[N];",
              CUT("(s.x + pair[1])"))},
    {"interpolateAtCentroid", 40, 0, "#version 400\n" VERTEX("", ""), NULL,
     "#version 400\n" FRAGMENT("", CUT("interpolateAtCentroid(flag)"))},
    {"flat input", 33, ON_ES, VERTEX("flat out float side;", "side = at.x;"), NULL,
     FRAGMENT("flat in float side;", CUT("side"))},
    {"five outputs", 33, 0, VERTEX("", ""), NULL,
     "in vec3 paint; in float flag; layout(location = 0) out vec4 colors[5]; void main() {" CUT(
         "flag") "for (int i = 0; i < 5; i++) colors[i] = vec4(paint, 1); }"},
    {"eight outputs", 33, BY_DEPTH, VERTEX("", ""), NULL,
     "in vec3 paint; in float flag; layout(location = 0) out vec4 colors[8]; void main() {" CUT(
         "flag") "for (int i = 0; i < 8; i++) colors[i] = vec4(paint, 1); }"},
    {"gl_FragDepth", 33, ON_ES, VERTEX("", ""), NULL,
     FRAGMENT("", "gl_FragDepth = gl_FragCoord.z * (0.9 + 0.05 * sin(5.0 * flag));")},
    {"depth_greater", 42, 0, "#version 420\n" VERTEX("", ""), NULL,
     "#version 420\n" FRAGMENT("layout(depth_greater) out float gl_FragDepth;",
                               CUT("flag") "gl_FragDepth = gl_FragCoord.z + 0.01 * fract(flag);")},
    {"logarithmic depth", 33, ON_ES | KEEPS_PLACE, VERTEX("", ""), NULL,
     FRAGMENT("", CUT("flag") "gl_FragDepth = log2(1.0 + gl_FragCoord.z);")},
    {"310 es", 45, 0, "#version 310 es\n" VERTEX("#ifndef GL_ES\n#error\n#endif", ""), NULL,
     "#version 310 es\nprecision highp float;" FRAGMENT("", CUT("flag"))},
    {"1.20", 33, ONE_INSTANCE | OLD_PROFILE,
     OLD_VERTEX("#version 120", "uniform float smooth; invariant gl_Position;",
                "gl_Position.x += smooth;"),
     NULL, OLD_FRAGMENT("#version 120", "gl_FragData[0]")},
    {"ES 1.00", 41, ON_ES | ONE_INSTANCE, OLD_VERTEX("#version 100", "", ""), NULL,
     OLD_FRAGMENT("#version 100\nprecision highp float;", "gl_FragColor")},
    {"gl_ClipVertex", 33, CLIPS | ONE_INSTANCE | OLD_PROFILE,
     OLD_VERTEX("#version 120", "", "gl_ClipVertex = vec4(at.yx, 0.0, 1.0);"), NULL,
     "#version 120\nvarying vec3 paint; void main() { gl_FragColor = vec4(paint, 1.0); }"},
    {"gl_ClipDistance", 33, CLIPS,
     VERTEX(PER_VERTEX("float gl_ClipDistance[1];"), "gl_ClipDistance[0] = at.x + 0.3;"), NULL,
     FRAGMENT("", "")},
    {"gl_CullDistance", 45, 0,
     "#version 450\n" VERTEX("", "gl_CullDistance[0] = 1; gl_CullDistance[1] = 2.5 - label.y;"),
     NULL, FRAGMENT("", "")},
    {"exploding geometry", 33, 0, VERTEX("", ""),
     GEOMETRY("3",
              "for (int i = 0; i < 3; i++) emit(i, gl_in[i].gl_Position + vec4(0.2, 0, 0, 0));"),
     AFTER_GEOMETRY(CUT("cut"))},
    {"amplifying geometry", 33, NO_NUMBERS, VERTEX("", ""),
     GEOMETRY("4", "for (int i = 0; i < 3; i++) emit(i, gl_in[i].gl_Position);"
                   "emit(0, gl_in[1].gl_Position + gl_in[2].gl_Position - gl_in[0].gl_Position);"
                   "EndPrimitive();"),
     AFTER_GEOMETRY("")},
    {"origin_upper_left", 33, 0, VERTEX("", ""), NULL,
     FRAGMENT("layout(origin_upper_left) in vec4 gl_FragCoord;", CUT("gl_FragCoord.y / 20.0"))},
    {"divided by w", 33, ON_ES, VERTEX("", "gl_Position /= gl_Position.w;"), NULL,
     FRAGMENT("", "")},
    {"binary", 41, BINARY, VERTEX("", ""), NULL, FRAGMENT("", CUT("flag"))},
};

enum state {
    DEFAULTS,
    PARALLEL,
    CULLED_CLOCKWISE,
    FIRST_VERTEX,
    NO_DEPTH_TEST,
    COPLANAR_LAST_WINS,
    REVERSED_PARALLEL,
    UPPER_LEFT_ZERO_TO_ONE,
    SCISSORED_INSET,
    STENCILLED,
    DEPTH_CLEARED,
    PREPASS,
    NO_DEPTH_WRITES,
    STATES
};

static struct {
    const struct style *style;
    enum state state;
    GLuint program;
} now;

static void draw_triangles(int draw) {
    glDrawArraysInstanced(GL_TRIANGLES, draw * TRIANGLES * 3, TRIANGLES * 3,
                          now.style->flags & ONE_INSTANCE ? 1 : INSTANCES);
}

static void draw_scene(void) {
    if (now.state == PREPASS) {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        for (int draw = 0; draw < DRAWS; draw++)
            draw_triangles(draw);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDepthFunc(GL_EQUAL);
    }
    for (int draw = 0; draw < DRAWS; draw++) {
        if (now.state == DEPTH_CLEARED && draw == 2)
            glClear(GL_DEPTH_BUFFER_BIT);
        if (now.state == STENCILLED)
            glStencilFunc(draw ? GL_NOTEQUAL : GL_ALWAYS, 1, 1);
        if (now.state == STENCILLED)
            glStencilOp(GL_KEEP, GL_KEEP, draw ? GL_KEEP : GL_REPLACE);
        glDepthMask(now.state != NO_DEPTH_WRITES);
        draw_triangles(draw);
    }
    glDepthMask(GL_TRUE);
    if (now.state == PREPASS)
        glDepthFunc(GL_LESS);
}

static void set_depth_convention(enum state state, bool on) {
    const bool reversed = on && state == REVERSED_PARALLEL;
    glDepthFunc(reversed ? GL_GREATER : on && state == COPLANAR_LAST_WINS ? GL_LEQUAL : GL_LESS);
    if (test_context_is_es())
        glClearDepthf(reversed ? 0 : 1);
    else
        glClearDepth(reversed ? 0 : 1);
}

/* False if the context lacks it. The view is never told of a convention. */
static bool set_state(enum state state, bool on) {
    if ((state == FIRST_VERTEX && test_context_is_es()) ||
        (state == UPPER_LEFT_ZERO_TO_ONE && !glClipControl))
        return false;
    set_depth_convention(state, on);
    (on && state == CULLED_CLOCKWISE ? glEnable : glDisable)(GL_CULL_FACE);
    (on && state == NO_DEPTH_TEST ? glDisable : glEnable)(GL_DEPTH_TEST);
    (on && state == SCISSORED_INSET ? glEnable : glDisable)(GL_SCISSOR_TEST);
    (on && state == STENCILLED ? glEnable : glDisable)(GL_STENCIL_TEST);
    glFrontFace(on && state == CULLED_CLOCKWISE ? GL_CW : GL_CCW);
    glScissor(10, 25, 60, 70);
    if (state == FIRST_VERTEX)
        glProvokingVertex(on ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    if (state == UPPER_LEFT_ZERO_TO_ONE)
        glClipControl(on ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                      on ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    const int inset = on && state == SCISSORED_INSET ? 7 : 0;
    host.view = (glpick_view){GLPICK_SIZED(glpick_view), .viewport = {inset, inset, 90, 90},
                              .framebuffer_height = SIDE,
                              .flags = state == REVERSED_PARALLEL        ? GLPICK_VIEW_REVERSED_Z
                                       : state == UPPER_LEFT_ZERO_TO_ONE ? GLPICK_VIEW_ZERO_TO_ONE
                                                                         : 0};
    glViewport(inset, inset, 90, 90);
    assert_ok(glpick_view_look_at(&host.view, (double[]){0, 0, 3}, (double[]){0, 0, 0},
                                  (double[]){0, 1, 0}, NULL));
    assert_ok(state == PARALLEL || state == REVERSED_PARALLEL || state == COPLANAR_LAST_WINS
                  ? glpick_view_orthographic(&host.view, 2.4, 1, 5, NULL)
                  : glpick_view_perspective(&host.view, 45, 1, 5, NULL));
    host.view.flags = 0;
    record_use(now.program);
    return true;
}

static void add_triangles(test_random *random, bool coplanar) {
    float xyz[DRAWS * TRIANGLES * 3][3], labels[DRAWS * TRIANGLES * 3][2];
    for (int i = 0; i < DRAWS * TRIANGLES * 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            xyz[i][axis] = (float)random_between(random, -1, 1) * (axis < 2   ? 1.1f
                                                                   : coplanar ? 0
                                                                              : 0.6f);
        const int draw = i / (3 * TRIANGLES), triangle = i / 3 % TRIANGLES;
        labels[i][0] = (float)draw + 1;
        labels[i][1] = (float)triangle;
    }
    record_array(now.program, *xyz, COUNT_OF(xyz));
    host_set_attribute(now.program, "label", *labels, 2, COUNT_OF(labels), 0);
}

static void expect_numbers(const glpick_hit *hit, const uint8_t color[4], const char *where) {
    const int flags = now.style->flags;
    const bool es = test_context_is_es();
    if (flags & BINARY || (es && flags & ONE_INSTANCE)) {
        assert_that(hit->instance == (flags & ONE_INSTANCE ? 0 : GLPICK_NONE) &&
                        hit->primitive == GLPICK_NONE && !hit->vertex_count,
                    "%s: it has numbers that it cannot know", where);
        return;
    }
    assert_that(hit->instance == color[2], "%s: instance %u for %d", where, hit->instance,
                color[2]);
    const bool moves_depth = strstr(now.style->fragment, "gl_FragDepth = gl_FragCoord") != NULL;
    if (es || (moves_depth && test_context_is_softpipe())) {
        assert_that(!hit->vertex_count, "%s: it has vertices that it cannot know", where);
        return;
    }
    assert_that(hit->primitive == color[1] && hit->vertex_count == 3, "%s: primitive %u for %d",
                where, hit->primitive, color[1]);
    const uint32_t first = 3 * (TRIANGLES * (color[0] - 1u) + color[1]);
    assert_that(flags & NO_NUMBERS || has_cycle(*hit, (uint32_t[]){first, first + 1, first + 2}, 3),
                "%s: the vertices are wrong", where);
}

/* The position goes through the host's own matrices, to its pixel and the depth that it has there.
 */
static void expect_position(const glpick_hit *hit, int x, int y, double depth, const char *where) {
    double eye[4] = {0}, clip[4] = {0};
    for (int i = 0; i < 16; i++)
        eye[i % 4] += host.view.view[i] * (i / 4 < 3 ? hit->position[i / 4] : 1);
    for (int i = 0; i < 16; i++)
        clip[i % 4] += host.view.projection[i] * eye[i / 4];
    const bool turned = now.state == UPPER_LEFT_ZERO_TO_ONE;
    const double at_x = host.view.viewport[0] + 45 * (1 + clip[0] / clip[3]),
                 at_y = SIDE - host.view.viewport[1] -
                        45 * (1 + (turned ? -1 : 1) * clip[1] / clip[3]),
                 z = turned ? clip[2] / clip[3] : (1 + clip[2] / clip[3]) / 2;
    assert_that(hypot(at_x - x - 0.5, at_y - y - 0.5) < 2 * test_context_grid_px(),
                "%s: the position is at %g, %g", where, at_x, at_y);
    if (test_context_is_es() || now.state == NO_DEPTH_TEST || now.state == DEPTH_CLEARED ||
        now.state == NO_DEPTH_WRITES)
        return;
    const double expected = now.style->flags & KEEPS_PLACE ? exp2(depth) - 1 : depth;
    assert_that(fabs(z - expected) < DEPTH_TOLERANCE &&
                    fabs(hit->window_depth - (test_context_is_softpipe() ? expected : depth)) <
                        DEPTH_TOLERANCE,
                "%s: the depth is %g for %g", where, z, expected);
}

static int compare_with_picture(test_random *random) {
    static picture frame, again;
    glDisable(GL_SCISSOR_TEST);
    record_clear();
    assert_true(set_state(now.state, true));
    draw_scene();
    record_read(&frame);
    int hits = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const int x = (int)random_between(random, 20, 80), y = (int)random_between(random, 20, 80);
        char where[100];
        (void)snprintf(where, sizeof where, "%s, state %d, at %d, %d", now.style->name, now.state,
                       x, y);
        record_clear();
        const glpick_hit hit = RECORD(draw_scene, x, y, GLPICK_PICK_FACE);
        const uint8_t *color = frame.colors[y][x];
        const int expected = color[0] - 1 + (color[0] && now.state == PREPASS ? DRAWS : 0);
        assert_that(drawn_by(hit) == expected, "%s: draw %d for %d", where, drawn_by(hit),
                    expected);
        if (!hit.kind)
            continue;
        hits++;
        expect_numbers(&hit, color, where);
        expect_position(&hit, x, y, frame.depths[y][x], where);
    }
    record_read(&again);
    assert_memory_equal(&frame, &again, sizeof frame);
    return hits;
}

/* False if the driver has no binaries. */
static bool link_style(const struct style *style) {
    now.style = style;
    now.program = record_link(style->vertex, style->geometry, style->fragment);
    GLuint shaders[2];
    if (style->flags & DETACHED) {
        glGetAttachedShaders(now.program, 2, NULL, shaders);
        glDetachShader(now.program, shaders[0]);
        glDetachShader(now.program, shaders[1]);
    }
    if (!(style->flags & BINARY))
        return true;
    static char binary[1 << 20];
    GLint formats = 0;
    GLenum format;
    GLsizei size;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    if (!formats)
        return false;
    glGetProgramBinary(now.program, sizeof binary, &size, &format, binary);
    now.program = glCreateProgram();
    glProgramBinary(now.program, format, binary, size);
    return true;
}

static bool can_run(const struct style *style, bool old_profile) {
    GLint major = 0, minor = 0;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    if (test_context_is_es())
        return style->flags & ON_ES && !old_profile;
    return 10 * major + minor >= style->version && old_profile == !!(style->flags & OLD_PROFILE);
}

static void run_matrix(bool old_profile) {
    test_random random = {14};
    for (const struct style *style = STYLES; style != STYLES + COUNT_OF(STYLES); style++) {
        if (!can_run(style, old_profile) || !link_style(style))
            continue;
        if (style->flags & CLIPS)
            glEnable(GL_CLIP_DISTANCE0);
        if (old_profile)
            glClipPlane(GL_CLIP_PLANE0, (double[]){1, 0.2, 0, 0.3});
        int hits = 0, samples = 0;
        for (now.state = DEFAULTS; now.state < STATES; now.state++) {
            const bool by_depth = style->flags & BY_DEPTH || test_context_is_softpipe();
            if ((by_depth && now.state == COPLANAR_LAST_WINS) || !set_state(now.state, true))
                continue;
            add_triangles(&random, now.state == COPLANAR_LAST_WINS);
            hits += compare_with_picture(&random);
            samples += SAMPLES;
            set_state(now.state, false);
        }
        assert_that(hits > samples / 3, "%s: only %d of %d picks hit", style->name, hits, samples);
        if (style->flags & CLIPS)
            glDisable(GL_CLIP_DISTANCE0);
    }
}

static void picks_agree_with_the_hosts_picture_in_a_core_context(void **state) {
    (void)state;
    run_matrix(false);
}

static void picks_agree_with_the_hosts_picture_in_a_compatibility_context(void **state) {
    (void)state;
    if (test_context_is_es())
        skip();
    run_matrix(true);
}

int main(void) {
    const struct CMUnitTest core[] = {
        RECORD_TEST(picks_agree_with_the_hosts_picture_in_a_core_context)};
    const struct CMUnitTest old[] = {
        RECORD_TEST(picks_agree_with_the_hosts_picture_in_a_compatibility_context)};
    const int failures = cmocka_run_group_tests(core, test_context_setup, test_context_teardown);
    return failures +
           cmocka_run_group_tests(old, record_compatibility_setup, test_context_teardown);
}
