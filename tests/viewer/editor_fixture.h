/* An editor in a temporary folder, and functions that give it a user's input.
 *
 * The camera is orthographic, 400 x 400, one unit a pixel: (x, y) is world (x, 400 - y). The model,
 * sheet.obj, has these faces, given in pixels:
 *   0  quad      plate  0 (50,50)   1 (50,150)   2 (150,150)  3 (150,50)
 *   1  quad      plate  3           2            4 (250,150)  5 (250,50)
 *   2  triangle  fin    6 (50,200)  7 (50,300)   8 (150,300)
 *   3  pentagon  fin    9 (200,200) 10 (200,280) 11 (250,300) 12 (300,280) 13 (300,200)
 *   4  quad      under  14 (80,80)  15 (80,120)  16 (120,120) 17 (120,80), 20 units behind face 0
 */
#ifndef TEST_VIEWER_EDITOR_FIXTURE_H
#define TEST_VIEWER_EDITOR_FIXTURE_H

#include "support/check.h"
#include "viewer/input/input.h"

typedef struct editor_fixture {
    editor ed;
    bool open;
    char folder[32];
    glpick_gl_loader loader;
    FILE *hits;
    char *hit_lines;
    size_t hit_size;
    gp_text clipboard, scratch;
    camera lens;
} editor_fixture;

extern const char sheet_obj[];

/* cmocka's fixtures. The first also opens sheet.obj. */
int editor_setup(void **state);
int editor_teardown(void **state);
#define EDITOR_TEST(name) cmocka_unit_test_setup_teardown(name, editor_setup, editor_teardown)

/* The working folder is the fixture's own. */
void write_file(const char *name, const char *content);
/* Valid until the next call that returns text. NULL if there is no such file. */
const char *read_file(editor_fixture *f, const char *name);
/* With `f->lens`. A NULL file is the demo scene. */
bool try_open(editor_fixture *f, const char *file, viewer_options options, glpick_error *error);
void open_file(editor_fixture *f, const char *file);

void hover(editor_fixture *f, double x, double y);
void click(editor_fixture *f, double x, double y, unsigned modifiers);
void double_click_at(editor_fixture *f, double x, double y, unsigned modifiers);
/* The modifiers stay held until the release. */
void press_and_move(editor_fixture *f, input_button button, unsigned modifiers, double x0,
                    double y0, double x1, double y1);
void release(editor_fixture *f);
void drag(editor_fixture *f, unsigned modifiers, double x0, double y0, double x1, double y1);
void key(editor_fixture *f, int pressed, unsigned modifiers);
/* Types into the prompt, and presses Enter. */
void enter(editor_fixture *f, const char *typed);
/* Drops a file on the window. */
void drop(editor_fixture *f, const char *path);
/* The front widget with this text, or NULL. */
const widget *find_widget(editor_fixture *f, const char *text);
/* Moves the cursor to that widget's left part, clear of a row's icons. */
void hover_widget(editor_fixture *f, const char *text);
void click_widget(editor_fixture *f, const char *text);

/* Such as "point 0 3", "line 2-3" or "face"; "none" if it is empty. */
const char *selected(editor_fixture *f);
const char *readout_text(editor_fixture *f, void (*readout)(gp_text *, const editor *));
const char *last_hit(editor_fixture *f);
/* Of the first object, in its own space. */
const double *position_of(editor_fixture *f, uint32_t vertex);

#define assert_readout(f, readout, words) assert_mentions(readout_text(f, readout), words)
#define assert_selected(f, expected) assert_string_equal(selected(f), expected)
#define assert_message(f, word) assert_mentions(gp_text_string(&(f)->ed.notice.message), word)
#define assert_vec3(v, ...) assert_xyz(((double[]){(v).x, (v).y, (v).z}), __VA_ARGS__)
#define assert_at_pixel(f, vertex, x, y) assert_xyz(position_of(f, vertex), x, 400 - (y), 0, 1e-4)

#endif
