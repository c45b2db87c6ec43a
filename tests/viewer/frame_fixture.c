#include "viewer/frame_fixture.h"

#include "render/render.h"
#include "support/context.h"

#include <stdlib.h>

static glpick_headless *context;
display *screen;
uint8_t frame[800 * 800 * 4];
static int frame_width;

int frame_setup(void **state) {
    editor_setup(state);
    editor_fixture *f = *state;
    f->loader = glpick_headless_loader(context);
    open_file(f, "sheet.obj");
    return 0;
}

void look(editor_fixture *f) {
    assert_true(display_read(screen, &f->ed, frame));
    assert_that(!f->ed.notice.is_error, "%s", gp_text_string(&f->ed.notice.message));
    frame_width = f->ed.work.view.viewport[2];
}

const uint8_t *pixel(int x, int y) {
    return &frame[4 * (y * frame_width + x)];
}

hue hue_at(int x, int y) {
    const int r = pixel(x, y)[0], g = pixel(x, y)[1], b = pixel(x, y)[2];
    if (abs(r - 37) <= 1 && abs(g - 40) <= 1 && abs(b - 48) <= 1)
        return BACKGROUND;
    if (b > r + 30 && g > r + 25)
        return CYAN;
    if (r > b + 60 && r > g + 20)
        return ORANGE;
    return abs(r - b) > 25 ? OTHER : g > 160 ? GREY : DARK;
}

void render(editor_fixture *f, uint8_t *rgba) {
    glpick_error error;
    assert_that(render_image(f->ed.work.doc, NULL, &f->ed.work.view, f->loader, rgba, &error) ==
                    GLPICK_OK,
                "%s", error.message);
    frame_width = f->ed.work.view.viewport[2];
}

int open_context(void **state) {
    (void)state;
    glpick_error error;
    context = test_context_create(GLPICK_PROFILE_CORE);
    screen = display_create(glpick_headless_loader(context), &error);
    assert_that(screen, "%s", error.message);
    return 0;
}

int close_context(void **state) {
    (void)state;
    display_destroy(screen);
    glpick_headless_destroy(context);
    return 0;
}
