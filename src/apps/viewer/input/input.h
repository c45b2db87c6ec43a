/* Input, as any window system can give it. Positions are framebuffer pixels from the top left.
 * A call mostly just records what happened. editor_update does the picking, once for a whole burst
 * of events. pointer.c, commands.c and dialogs.c implement these functions. */
#ifndef APP_VIEWER_INPUT_H
#define APP_VIEWER_INPUT_H

#include "viewer/input/editor.h"

/* The code of a key that types a character is that character, without Shift. */
enum input_key {
    KEY_ESCAPE = 256,
    KEY_ENTER,
    KEY_BACKSPACE,
    KEY_DELETE,
    KEY_HOME,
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
void input_release(editor *ed, input_button button);
/* In wheel notches; a trackpad gives fractions. */
void input_scroll(editor *ed, double right, double up);
void input_key(editor *ed, int key, bool repeated);
/* Gives UTF-8 text to the prompt, if one is taking text. */
void input_text(editor *ed, const char *typed);
/* Each asks first if there is unsaved work. A file that does not load leaves the scene alone. */
void input_open(editor *ed, const char *const *paths, size_t count);
void input_quit(editor *ed);

#endif
