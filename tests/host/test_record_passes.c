/* Frames of several passes: picks and regions follow what each leaves in the host's picture. */
#include "record_fixture.h"

#define FACE GLPICK_PICK_FACE
#define ALL REGION(GLPICK_BOX, NUMBERS(0, 0, 100, 100))
#define PAINTER(body)                                                                              \
    "uniform float name; out vec4 color; void main() {" body "color = vec4(name / 255.0); }"

enum sheet { NEAR_SHEET = 1, FAR_SHEET };
static GLuint solid, cutting, shadow_map, colors_alone;

/* A sheet's name is also its colour. */
static void draw(GLuint program, enum sheet sheet) {
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "name"), (float)sheet);
    glpick_record_name(host.picker, sheet);
    glDrawArrays(GL_TRIANGLE_FAN, sheet == NEAR_SHEET ? 0 : 4, 4);
}

static void set_colors(bool on) {
    glColorMask(on, on, on, on);
}

static void cut_out_prepass(void) {
    set_colors(false);
    draw(cutting, NEAR_SHEET);
    draw(solid, FAR_SHEET);
    set_colors(true);
    glDepthFunc(GL_EQUAL);
    draw(solid, FAR_SHEET);
    draw(solid, NEAR_SHEET);
    glDepthFunc(GL_LESS);
}

static void invisible_occluder(void) {
    set_colors(false);
    draw(solid, NEAR_SHEET);
    set_colors(true);
    draw(solid, FAR_SHEET);
}

static void hidden_parts_pass(void) {
    draw(solid, NEAR_SHEET);
    glDepthFunc(GL_GREATER);
    draw(cutting, FAR_SHEET);
    glDepthFunc(GL_LESS);
}

static void alpha_alone_is_cleared(void) {
    draw(solid, NEAR_SHEET);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT);
    set_colors(true);
}

static void all_is_cleared(void) {
    draw(solid, NEAR_SHEET);
    record_clear();
    draw(cutting, FAR_SHEET);
}

static void stencil_is_cleared_to_a_value(void) {
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 3, 0xff);
    glClearBufferiv(GL_STENCIL, 0, &(GLint){3});
    draw(solid, FAR_SHEET);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 2);
    draw(solid, NEAR_SHEET);
    glDisable(GL_STENCIL_TEST);
}

static void draw_elsewhere(GLuint framebuffer, enum sheet sheet) {
    GLint own;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &own);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    draw(solid, sheet);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)own);
}

static void shadow_map_of_the_windows_size(void) {
    draw_elsewhere(shadow_map, NEAR_SHEET);
    draw(solid, FAR_SHEET);
    draw_elsewhere(shadow_map, NEAR_SHEET);
}

static void scissored_away(void) {
    draw(solid, FAR_SHEET);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 5, 5);
    draw(solid, NEAR_SHEET);
    glDisable(GL_SCISSOR_TEST);
}

static void stencilled_away(void) {
    draw(solid, FAR_SHEET);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 3, 0xff);
    draw(solid, NEAR_SHEET);
    glDisable(GL_STENCIL_TEST);
}

static GLuint make_framebuffer(GLenum attachment, GLenum format, GLenum draw_buffer) {
    GLint own;
    GLuint framebuffer, storage;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &own);
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &storage);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
    glDrawBuffers(1, &draw_buffer);
    glReadBuffer(draw_buffer);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)own);
    return framebuffer;
}

static void add_sheets(void) {
    solid = record_link(PLAIN_VERTEX, NULL, PAINTER(""));
    cutting = record_link(PLAIN_VERTEX, NULL, PAINTER("if (gl_FragCoord.x < 50.0) discard;"));
    record_array(solid, XYZ(RECT(10, 10, 90, 70, 10), RECT(20, 20, 80, 60, 20)));
    shadow_map = make_framebuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_NONE);
    colors_alone = make_framebuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
}

static void picks_name_what_the_passes_leave_in_the_picture(void **state) {
    (void)state;
    static const scene_fn SCENES[] = {cut_out_prepass,
                                      invisible_occluder,
                                      hidden_parts_pass,
                                      alpha_alone_is_cleared,
                                      all_is_cleared,
                                      stencil_is_cleared_to_a_value,
                                      shadow_map_of_the_windows_size,
                                      scissored_away,
                                      stencilled_away};
    static picture frame;
    add_sheets();
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        record_clear();
        SCENES[i]();
        record_read(&frame);
        for (int x = 5; x < SIDE; x += 10) {
            const glpick_hit hit = RECORD(SCENES[i], x, 40, FACE);
            const int name = hit.kind ? (int)hit.user_value : 0;
            assert_that(name == frame.colors[40][x][0], "scene %d at %d: %d for %d", (int)i, x,
                        name, frame.colors[40][x][0]);
        }
    }
}

static void
a_draw_that_is_scissored_or_stencilled_away_neither_is_selected_nor_hides(void **state) {
    (void)state;
    static const scene_fn SCENES[] = {scissored_away, shadow_map_of_the_windows_size,
                                      stencilled_away};
    add_sheets();
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        const selected boxed = record_select(SCENES[i], GLPICK_ELEMENT_OBJECT, ALL);
        assert_that(boxed.count == 1, "scene %d has %d", (int)i, (int)boxed.count);
        assert_int_equal(glpick_record_get_name(host.picker, boxed.elements[0].object.index),
                         FAR_SHEET);
    }
}

static void without_a_depth_buffer(void) {
    draw_elsewhere(colors_alone, NEAR_SHEET);
    draw_elsewhere(colors_alone, FAR_SHEET);
}

static void with_no_depth_buffer_the_later_draw_wins(void **state) {
    (void)state;
    add_sheets();
    assert_int_equal(RECORD(without_a_depth_buffer, 50, 40, FACE).user_value, FAR_SHEET);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(picks_name_what_the_passes_leave_in_the_picture),
        RECORD_TEST(a_draw_that_is_scissored_or_stencilled_away_neither_is_selected_nor_hides),
        RECORD_TEST(with_no_depth_buffer_the_later_draw_wins),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
