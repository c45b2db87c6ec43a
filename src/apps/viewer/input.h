/* Input, as any window system can give it. Positions are framebuffer pixels from the top left.
 * Each call only notes what happened: editor_update does the slow work, once for a burst. */
#ifndef APP_VIEWER_INPUT_H
#define APP_VIEWER_INPUT_H

#include "viewer/editor.h"

enum input_modifiers { SHIFT = 1, CTRL = 2, ALT = 4 };

/* A key that types a character is that character, unshifted. */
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

typedef enum input_button { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE } input_button;

void input_modifiers(editor *ed, unsigned modifiers);
void input_move(editor *ed, double x, double y);
void input_leave(editor *ed);
void input_press(editor *ed, input_button button);
void input_release(editor *ed, input_button button);
/* In wheel notches; a trackpad gives fractions. */
void input_scroll(editor *ed, double right, double up);
void input_key(editor *ed, int key, bool repeated);
/* UTF-8 for the prompt, if one is taking text. */
void input_text(editor *ed, const char *typed);
/* Each asks first if there is unsaved work. A file that does not load leaves the scene alone. */
void input_open(editor *ed, const char *const *paths, size_t count);
void input_quit(editor *ed);

#endif
