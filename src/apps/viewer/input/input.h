/* Input, as any window system can give it. Positions are framebuffer pixels from the top left.
 * A call mostly just records what happened. editor_update does the picking, once for a whole burst
 * of events. pointer.c, keys.c, dialogs.c and opening.c implement these functions. */
#ifndef APP_VIEWER_INPUT_H
#define APP_VIEWER_INPUT_H

#include "viewer/input/editor.h"

/* The code of a key that types a character is that character, without Shift. */
enum input_key {
    KEY_ESCAPE = 256,
    KEY_ENTER,
    KEY_BACKSPACE,
    KEY_DELETE,
    KEY_TAB,
    KEY_HOME,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_F1,
    KEY_F2,
    KEY_F12
};

void input_modifiers(editor *ed, unsigned modifiers);
void input_move(editor *ed, double x, double y);
void input_leave(editor *ed);
void input_press(editor *ed, input_button button);
/* In place of input_press, for the second press of a double click. */
void input_press_again(editor *ed);
void input_release(editor *ed, input_button button);
/* In wheel notches; a trackpad gives fractions. */
void input_scroll(editor *ed, double right, double up);
void input_key(editor *ed, int key, bool repeated);
/* The same for a key that typed a character. A symbol or a digit that has a command counts as
 * typed, wherever the user's layout has it, and whatever had to be held for it. Returns whether
 * it has a command. */
bool input_typed_key(editor *ed, int key, unsigned character, bool repeated);
/* Gives UTF-8 text to the prompt, if one is taking text. */
void input_text(editor *ed, const char *typed);

/* Each asks first if there is unsaved work. A file that does not load leaves the scene alone. The
 * paths may include a selection file and a list of names, which go with the models among them, or
 * else with the open ones. */
void input_open(editor *ed, const char *const *paths, size_t count);
/* Opens the next file in the folder, or with a `direction` of -1, the previous one. While there is
 * a list of names, the landmarks are saved without asking. */
void input_step_file(editor *ed, int direction);
void input_quit(editor *ed);

#endif
