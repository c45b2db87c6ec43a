/* The keys: one table that both runs them and lists them. */
#ifndef APP_VIEWER_COMMANDS_H
#define APP_VIEWER_COMMANDS_H

#include "viewer/editor.h"

typedef struct key_chord {
    int key;
    unsigned modifiers;
} key_chord;

/* A row with only `keys` is a heading in the help, one without `keys` is covered by the row before
 * it, and one without `run` is something that the pointer does. */
typedef struct command {
    const char *keys, *meaning;
    key_chord chords[2];
    void (*run)(editor *ed, int argument);
    int argument;
    bool repeats;
} command;

extern const command command_table[];
extern const size_t command_count;

/* Ends a drag or a region with no effect. The button is still held, but means nothing. */
void command_cancel_gesture(editor *ed);
/* What the camera moves about when the cursor is on nothing. */
vector command_view_center(const editor *ed);

#endif
