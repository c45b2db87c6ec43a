/* The keys. One table both runs them and lists them in the help. */
#ifndef APP_VIEWER_COMMANDS_H
#define APP_VIEWER_COMMANDS_H

#include "viewer/input/editor.h"

typedef struct key_chord {
    int key;
    unsigned modifiers;
} key_chord;

/* In the help, a row without a `meaning` is a heading, and a row without `keys` is left out because
 * the row before it describes both. A row without chords describes the pointer. */
typedef struct command {
    const char *keys, *meaning;
    key_chord chords[2];
    /* A command sets one of these three. */
    void (*run)(editor *ed);
    void (*run_with)(editor *ed, int argument);
    size_t toggles; /* the offset of a bool in the editor */
    int argument;
    bool repeats; /* while the key is held */
    bool redraws; /* the toggle changes how the scene is drawn */
} command;

extern const command command_table[];
extern const size_t command_count;

#endif
