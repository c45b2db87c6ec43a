#include "viewer/prompt.h"

#include "viewer/commands.h"
#include "viewer/find.h"
#include "viewer/input.h"
#include "viewer/landmarks.h"
#include "viewer/outputs.h"

#include <string.h>

#define MAX_TYPED_BYTES 4095

bool prompt_takes_text(const editor *ed) {
    return ed->prompt >= PROMPT_FIND && ed->prompt <= PROMPT_OPEN;
}

void prompt_describe(const editor *ed, const char **question, const char **answers) {
    static const char *const wording[][2] = {
        [PROMPT_NONE] = {"", ""},
        [PROMPT_FIND] = {NULL, "v12 is a vertex, f12 a face, and 3:12 is in object 3"},
        [PROMPT_RENAME] = {"Rename the landmark", "Enter renames  ·  Esc cancels"},
        [PROMPT_OPEN] = {"Open a file", "Enter opens  ·  Esc cancels"},
        [PROMPT_QUIT] = {NULL, "S saves and quits  ·  D discards and quits  ·  Esc goes back"},
        [PROMPT_REPLACE_DOCUMENT] =
            {NULL, "S saves and opens  ·  D discards and opens  ·  Esc goes back"},
        [PROMPT_OVERWRITE] = {"Overwrite the original file?", "Y overwrites  ·  Esc goes back"}};
    *question = wording[ed->prompt][0];
    *answers = wording[ed->prompt][1];
    if (ed->prompt == PROMPT_FIND)
        *question = find_kind(ed) == GLPICK_ELEMENT_FACE ? "Find a face" : "Find a vertex";
    else if (!*question)
        *question = editor_has_unsaved_mesh(ed) ? "The mesh has unsaved edits"
                                                : "The landmarks have not been exported";
}

static void close_prompt(editor *ed) {
    ed->prompt = PROMPT_NONE;
    ed->hover_stale = true;
    workspace_release(&ed->waiting);
}

void prompt_open(editor *ed, prompt_kind kind) {
    gp_text_clear(&ed->typed);
    if (kind == PROMPT_RENAME) {
        ed->renamed_landmark = landmark_meant(ed);
        if (ed->renamed_landmark == NO_LANDMARK)
            return;
        gp_text_add(&ed->typed, ed->work.state.landmarks.items[ed->renamed_landmark].name);
    }
    ed->typed_selected = ed->typed.length;
    ed->prompt = kind;
    ed->show_help = false;
    ed->hover_stale = true;
}

void input_text(editor *ed, const char *typed) {
    if (!prompt_takes_text(ed))
        return;
    if (ed->typed_selected)
        gp_text_clear(&ed->typed);
    ed->typed_selected = false;
    const size_t length = strcspn(typed, "\r\n");
    const size_t limit = ed->prompt == PROMPT_RENAME ? LANDMARK_NAME_SIZE - 1 : MAX_TYPED_BYTES;
    if (ed->typed.length + length <= limit)
        gp_text_add_bytes(&ed->typed, typed, length);
    else
        editor_say(ed, "There is room for %zu bytes", limit);
    ed->changes |= CHANGED_OVERLAY;
}

static void erase_character(editor *ed) {
    gp_text *typed = &ed->typed;
    if (ed->typed_selected)
        gp_text_clear(typed);
    ed->typed_selected = false;
    for (bool whole = false; typed->length && !whole; typed->data[typed->length] = 0)
        whole = ((unsigned char)typed->data[--typed->length] & 0xC0) != 0x80;
}

static bool has_unsaved_work(const editor *ed) {
    return editor_has_unsaved_mesh(ed) || editor_has_unsaved_landmarks(ed);
}

void input_open(editor *ed, const char *const *paths, size_t count) {
    glpick_error error;
    command_cancel_gesture(ed);
    close_prompt(ed);
    if (!editor_load_waiting(ed, paths, count, &error))
        editor_complain(ed, "%s", error.message);
    else if (has_unsaved_work(ed))
        prompt_open(ed, PROMPT_REPLACE_DOCUMENT);
    else
        editor_adopt_waiting(ed);
}

void input_quit(editor *ed) {
    command_cancel_gesture(ed);
    close_prompt(ed);
    if (has_unsaved_work(ed))
        prompt_open(ed, PROMPT_QUIT);
    else
        ed->finished = true;
}

static void accept_text(editor *ed) {
    const prompt_kind kind = ed->prompt;
    gp_text typed = ed->typed;
    const char *entered = gp_text_string(&typed);
    ed->typed = (gp_text){0};
    close_prompt(ed);
    if (kind == PROMPT_RENAME)
        landmark_rename(ed, ed->renamed_landmark, entered);
    else if (kind == PROMPT_FIND && *entered)
        find_numbers(ed, entered);
    else if (*entered)
        input_open(ed, &entered, 1);
    gp_text_free(&typed);
}

/* A save that fails leaves the user where they were, with the reason. */
static void answer_unsaved(editor *ed, bool save) {
    const bool done =
        !save || ((!editor_has_unsaved_mesh(ed) || output_meshes(ed, ed->options.overwrite)) &&
                  (!editor_has_unsaved_landmarks(ed) || output_selection(ed, false)));
    if (done && ed->prompt == PROMPT_QUIT)
        ed->finished = true;
    else if (done)
        editor_adopt_waiting(ed);
    close_prompt(ed);
}

void prompt_key(editor *ed, int key) {
    ed->changes |= CHANGED_OVERLAY;
    if (key == KEY_ESCAPE) {
        close_prompt(ed);
    } else if (prompt_takes_text(ed)) {
        if (key == KEY_BACKSPACE)
            erase_character(ed);
        else if (key == KEY_ENTER)
            accept_text(ed);
    } else if (ed->prompt == PROMPT_OVERWRITE) {
        if (key == 'y')
            output_meshes(ed, true);
        if (key == 'y' || key == 'n')
            close_prompt(ed);
    } else if (key == 's' || key == KEY_ENTER || key == 'd') {
        answer_unsaved(ed, key != 'd');
    }
}
