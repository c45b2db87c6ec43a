#include "viewer/input/dialogs.h"

#include "viewer/input/input.h"
#include "viewer/tools/find.h"
#include "viewer/tools/landmarking.h"

#include <string.h>

#define MAX_TYPED_BYTES 4095

void dialog_describe(const editor *ed, const char **question, const char **answers) {
    static const char *const wording[][2] = {
        [PROMPT_NONE] = {"", ""},
        [PROMPT_FIND] = {NULL, "v12 is a vertex, f12 a face, and 3:12 is in object 3"},
        [PROMPT_RENAME] = {"Rename the landmark", "Enter renames  ·  Esc cancels"},
        [PROMPT_OPEN] = {"Open a file", "Enter opens  ·  Esc cancels"},
        [PROMPT_QUIT] = {NULL, "S saves and quits  ·  D discards and quits  ·  Esc goes back"},
        [PROMPT_REPLACE_DOCUMENT] =
            {NULL, "S saves and opens  ·  D discards and opens  ·  Esc goes back"},
        [PROMPT_OVERWRITE] = {"Overwrite the original file?", "Y overwrites  ·  Esc goes back"}};
    *question = wording[ed->prompt.kind][0];
    *answers = wording[ed->prompt.kind][1];
    if (ed->prompt.kind == PROMPT_FIND)
        *question = find_kind(&ed->pick) == GLPICK_ELEMENT_FACE ? "Find a face" : "Find a vertex";
    else if (!*question)
        *question = workspace_has_unsaved_mesh(&ed->work) ? "The mesh has unsaved edits"
                                                          : "The landmarks have not been exported";
}

static void close_prompt(editor *ed) {
    ed->prompt.kind = PROMPT_NONE;
    ed->hover.stale = true;
    workspace_release(&ed->waiting);
}

void dialog_open(editor *ed, int kind) {
    gp_text_clear(&ed->prompt.typed);
    if (kind == PROMPT_RENAME) {
        ed->prompt.landmark = landmark_meant(&ed->pick, &ed->work);
        if (ed->prompt.landmark == NO_LANDMARK)
            return;
        gp_text_add(&ed->prompt.typed, ed->work.state.landmarks.items[ed->prompt.landmark].name);
    }
    ed->prompt.all_selected = ed->prompt.typed.length;
    ed->prompt.kind = (prompt_kind)kind;
    ed->show.help = false;
    ed->hover.stale = true;
}

void input_text(editor *ed, const char *typed) {
    if (!prompt_takes_text(&ed->prompt))
        return;
    if (ed->prompt.all_selected)
        gp_text_clear(&ed->prompt.typed);
    ed->prompt.all_selected = false;
    const size_t length = strcspn(typed, "\r\n");
    const size_t limit =
        ed->prompt.kind == PROMPT_RENAME ? LANDMARK_NAME_SIZE - 1 : MAX_TYPED_BYTES;
    if (ed->prompt.typed.length + length <= limit)
        gp_text_add_bytes(&ed->prompt.typed, typed, length);
    else
        notify(&ed->notice, NOTICE_INFO, "There is room for %zu bytes", limit);
    ed->work.changes |= CHANGED_OVERLAY;
}

static void erase_character(prompt_state *prompt) {
    gp_text *typed = &prompt->typed;
    if (prompt->all_selected)
        gp_text_clear(typed);
    prompt->all_selected = false;
    /* Drop UTF-8 continuation bytes, and then the byte that leads them. */
    for (bool whole = false; typed->length && !whole; typed->data[typed->length] = 0)
        whole = ((unsigned char)typed->data[--typed->length] & 0xC0) != 0x80;
}

static bool has_unsaved_work(const editor *ed) {
    return workspace_has_unsaved_mesh(&ed->work) || workspace_has_unsaved_landmarks(&ed->work);
}

void input_open(editor *ed, const char *const *paths, size_t count) {
    const int32_t *size = ed->work.nav.now.size;
    const camera partial = {.given = CAMERA_SIZE, .size = {size[0], size[1]}};
    const viewer_options options = {paths, count, &partial,
                                    .outside_folder = ed->options.outside_folder};
    glpick_error error;
    editor_cancel_gesture(ed);
    close_prompt(ed);
    if (!workspace_open(&ed->waiting, &options, ed->host.loader, &ed->notice, &error))
        notify(&ed->notice, NOTICE_ERROR, "%s", error.message);
    else if (has_unsaved_work(ed))
        dialog_open(ed, PROMPT_REPLACE_DOCUMENT);
    else
        editor_adopt_waiting(ed);
}

void input_quit(editor *ed) {
    editor_cancel_gesture(ed);
    close_prompt(ed);
    if (has_unsaved_work(ed))
        dialog_open(ed, PROMPT_QUIT);
    else
        ed->finished = true;
}

static void accept_text(editor *ed) {
    const prompt_kind kind = ed->prompt.kind;
    gp_text typed = ed->prompt.typed;
    const char *entered = gp_text_string(&typed);
    ed->prompt.typed = (gp_text){0};
    close_prompt(ed);
    if (kind == PROMPT_RENAME)
        landmark_rename(&ed->work, ed->prompt.landmark, entered);
    else if (kind == PROMPT_FIND && *entered)
        ed->show.numbers |= find_numbers(&ed->pick, &ed->work, entered);
    else if (*entered)
        input_open(ed, &entered, 1);
    gp_text_free(&typed);
}

/* If saving fails, the viewer stays open on the same files and shows the reason. */
static void answer_unsaved(editor *ed, bool save) {
    const bool done = !save || ((!workspace_has_unsaved_mesh(&ed->work) ||
                                 output_meshes(&ed->outputs, &ed->work, ed->options.overwrite)) &&
                                (!workspace_has_unsaved_landmarks(&ed->work) ||
                                 output_selection(&ed->outputs, &ed->work, false)));
    if (done && ed->prompt.kind == PROMPT_QUIT)
        ed->finished = true;
    else if (done)
        editor_adopt_waiting(ed);
    close_prompt(ed);
}

void dialog_key(editor *ed, int key) {
    ed->work.changes |= CHANGED_OVERLAY;
    if (key == KEY_ESCAPE) {
        close_prompt(ed);
    } else if (prompt_takes_text(&ed->prompt)) {
        if (key == KEY_BACKSPACE)
            erase_character(&ed->prompt);
        else if (key == KEY_ENTER)
            accept_text(ed);
    } else if (ed->prompt.kind == PROMPT_OVERWRITE) {
        if (key == 'y')
            output_meshes(&ed->outputs, &ed->work, true);
        if (key == 'y' || key == 'n')
            close_prompt(ed);
    } else if (key == 's' || key == KEY_ENTER || key == 'd') {
        answer_unsaved(ed, key != 'd');
    }
}
