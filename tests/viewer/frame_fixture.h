/* The editor fixture with a display, and functions that read what it draws. */
#ifndef TEST_VIEWER_FRAME_FIXTURE_H
#define TEST_VIEWER_FRAME_FIXTURE_H

#include "viewer/display/display.h"
#include "viewer/editor_fixture.h"

extern display *screen;
extern uint8_t frame[800 * 800 * 4];

/* cmocka's fixtures: two for the group, and one for each test. */
int open_context(void **state);
int close_context(void **state);
int frame_setup(void **state);
#define FRAME_TEST(name) cmocka_unit_test_setup_teardown(name, frame_setup, editor_teardown)

/* Draws the viewer's frame into `frame`. */
void look(editor_fixture *f);
/* Draws what `glpick render` would. */
void render(editor_fixture *f, uint8_t *rgba);

typedef enum hue { BACKGROUND, GREY, DARK, CYAN, ORANGE, OTHER } hue;

const uint8_t *pixel(int x, int y);
hue hue_at(int x, int y);

#define assert_hue(x, y, expected)                                                                 \
    assert_that(hue_at(x, y) == (expected), "(%d, %d) is %d %d %d, not %s", x, y, pixel(x, y)[0],  \
                pixel(x, y)[1], pixel(x, y)[2], #expected)

#endif
