/* Finds the command that a key stands for, and runs it. */
#include "viewer/input/commands.h"
#include "viewer/input/dialogs.h"
#include "viewer/input/input.h"

#include <ctype.h>

static const command *find_command(int key, unsigned modifiers) {
    for (size_t i = 0; i < command_count; i++) {
        const key_chord *chords = command_table[i].chords;
        for (size_t k = 0; k < 2; k++)
            if (key && chords[k].key == key && chords[k].modifiers == modifiers)
                return &command_table[i];
    }
    return NULL;
}

static void run_command(editor *ed, const command *found) {
    notify(&ed->notice, NOTICE_INFO, "%s", "");
    /* R and Delete go by the widget under the cursor, which an earlier key may have changed. */
    widgets_lay_out(ed);
    if (found->run) {
        found->run(ed);
    } else if (found->run_with) {
        found->run_with(ed, found->argument);
    } else {
        bool *flag = (bool *)((char *)ed + found->toggles);
        *flag = !*flag;
        ed->hover.stale = true;
        ed->work.changes |= found->redraws ? CHANGED_SCENE : 0;
    }
}

void command_run_chord(editor *ed, key_chord chord) {
    run_command(ed, find_command(chord.key, chord.modifiers));
}

static void key_in_gesture(editor *ed, int key) {
    if (key == KEY_ESCAPE)
        editor_cancel_gesture(ed);
    if (key < 'x' || key > 'z')
        return;
    /* An axis can be named before the cursor has begun to move. */
    editor_try_drag(ed);
    if (ed->held.kind == GESTURE_DRAG) {
        ed->drag.axis = ed->drag.axis == key - 'x' ? -1 : key - 'x';
        ed->drag.stale = true;
    }
}

static void press(editor *ed, int key, const command *found, bool repeated) {
    if (ed->prompt.kind != PROMPT_NONE) {
        if (!repeated || key == KEY_BACKSPACE)
            dialog_key(ed, key);
    } else if (ed->held.kind != GESTURE_NONE) {
        if (!repeated)
            key_in_gesture(ed, key);
    } else if (found && (!repeated || found->repeats)) {
        run_command(ed, found);
    }
}

void input_key(editor *ed, int key, bool repeated) {
    press(ed, key, find_command(key, ed->pick.modifiers), repeated);
}

bool input_typed_key(editor *ed, int key, unsigned character, bool repeated) {
    const bool is_symbol = character > ' ' && character < 127 && !isalpha((int)character);
    const command *typed = is_symbol ? find_command((int)character, 0) : NULL;
    const command *found = typed ? typed : find_command(key, ed->pick.modifiers);
    press(ed, key, found, repeated);
    return found;
}
