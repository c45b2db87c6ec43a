/* The keys. One table both runs them and lists them in the help. */
#ifndef APP_VIEWER_COMMANDS_H
#define APP_VIEWER_COMMANDS_H

#include "viewer/input/editor.h"

typedef struct key_chord {
    int key;
    unsigned modifiers;
} key_chord;

/* In the help, a row without a `meaning` is a heading, and a row without `keys` is left out because
 * the row before it describes both. A heading's argument is its column. A row without chords
 * describes the pointer. */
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

/* The table must have the chord. */
void command_run_chord(editor *ed, key_chord chord);

/* The commands that widgets run too. */

/* Goes to the next fault of the check, or to the next name to place. `direction` is 1 or -1. */
void editor_step(editor *ed, int direction);
void editor_export_sets(editor *ed, int as_obj);
/* Renames what the row under the cursor lists, or else a landmark. */
void editor_rename(editor *ed);

/* Those of view_commands.c. */
void camera_frame(editor *ed, int selection_first);
void camera_frame_outliers(editor *ed);
void camera_look_along(editor *ed, int axis);
void camera_step(editor *ed, int key);
void camera_toggle_orthographic(editor *ed);
void camera_toggle_up_axis(editor *ed);
void section_toggle(editor *ed);
/* A step is a small share of the scene, and a positive one goes deeper. */
void section_slide(editor *ed, int steps);

#endif
