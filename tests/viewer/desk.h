/* An editor in a folder of its own, and a user's hands on it.
 *
 * The camera is orthographic, 400 x 400, one unit a pixel: (x, y) is world (x, 400 - y). The model,
 * sheet.obj, has these faces, given in pixels:
 *   0  quad      plate  0 (50,50)   1 (50,150)   2 (150,150)  3 (150,50)
 *   1  quad      plate  3           2            4 (250,150)  5 (250,50)
 *   2  triangle  fin    6 (50,200)  7 (50,300)   8 (150,300)
 *   3  pentagon  fin    9 (200,200) 10 (200,280) 11 (250,300) 12 (300,280) 13 (300,200)
 *   4  quad      under  14 (80,80)  15 (80,120)  16 (120,120) 17 (120,80), 20 units behind face 0
 */
#ifndef TEST_VIEWER_DESK_H
#define TEST_VIEWER_DESK_H

#include "support/check.h"
#include "viewer/input.h"

typedef struct desk {
    editor ed;
    bool open;
    char folder[32];
    glpick_gl_loader loader;
    FILE *hits;
    char *hit_lines;
    size_t hit_size;
    gp_text clipboard, scratch;
    camera lens;
} desk;

extern const char sheet_obj[];

/* cmocka's fixtures. The first also opens sheet.obj. */
int desk_setup(void **state);
int desk_teardown(void **state);
#define DESK_TEST(name) cmocka_unit_test_setup_teardown(name, desk_setup, desk_teardown)

/* The working folder is the desk's own. */
void write_file(const char *name, const char *content);
/* Valid until the next call that returns text. NULL if there is no such file. */
const char *read_file(desk *d, const char *name);
/* With `d->lens`. A NULL file is the demo scene. */
bool try_open(desk *d, const char *file, viewer_options options, glpick_error *error);
void open_file(desk *d, const char *file);

void hover(desk *d, double x, double y);
void click(desk *d, double x, double y, unsigned modifiers);
/* The modifiers stay held until the release. */
void press_and_move(desk *d, input_button button, unsigned modifiers, double x0, double y0,
                    double x1, double y1);
void release(desk *d);
void drag(desk *d, unsigned modifiers, double x0, double y0, double x1, double y1);
void key(desk *d, int pressed, unsigned modifiers);
/* Types into the prompt, and presses Enter. */
void enter(desk *d, const char *typed);

/* Such as "point 0 3", "line 2-3" or "face"; "none" if it is empty. */
const char *selected(desk *d);
const char *said(desk *d, void (*readout)(gp_text *, const editor *));
const char *last_hit(desk *d);
/* Of the first object, in its own space. */
const double *position_of(desk *d, uint32_t vertex);

#define assert_selected(d, expected) assert_string_equal(selected(d), expected)
#define assert_message(d, word) assert_mentions(gp_text_string(&(d)->ed.message), word)
#define assert_at_pixel(d, vertex, x, y) assert_xyz(position_of(d, vertex), x, 400 - (y), 0, 1e-4)

#endif
