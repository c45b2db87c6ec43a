#include "viewer/input/dialogs.h"

#include "base/platform/paths.h"
#include "viewer/input/input.h"
#include "viewer/tools/find.h"
#include "viewer/tools/naming.h"

#include <string.h>

#define MAX_TYPED_BYTES 4095

static void add_unsaved_work(gp_text *question, const editor *ed) {
    const edit_state *state = &ed->work.state;
    const save_state *saved = &ed->work.saved;
    const bool has_mesh = workspace_has_unsaved_mesh(&ed->work);
    gp_text_add(question, has_mesh ? "The mesh has unsaved edits" : "The");
    if (dialog_asks_about_annotations(ed))
        gp_text_printf(question, "%s %s not been saved", has_mesh ? ", and the" : "",
                       state->set_version != saved->set_version &&
                               state->set_version != state->origin
                           ? "sets have"
                       : state->landmark_version != saved->landmark_version ? "landmarks have"
                                                                            : "selection has");
}

const char *dialog_describe(const editor *ed, gp_text *question) {
    static const char *const wording[][2] = {
        [PROMPT_NONE] = {"", ""},
        [PROMPT_FIND] =
            {"Find a ",
             "v12 is a vertex, f12 a face, and 3:12 is in object 3. Or type a part's name."},
        [PROMPT_OPEN] =
            {"Open a file",
             "A model, a selection file, or a list of landmarks' names  ·  Esc cancels"},
        [PROMPT_NAME_SET] =
            {"Name the selection",
             "Enter names it  ·  Another set's name adds to that set  ·  Esc cancels"},
        [PROMPT_RENAME_SET] = {"Rename the set", "Enter renames  ·  Esc cancels"},
        [PROMPT_RENAME_LANDMARK] = {"Rename the landmark", "Enter renames  ·  Esc cancels"},
        [PROMPT_UNSAVED] = {"", "S saves and quits  ·  D discards and quits  ·  Esc goes back"},
        [PROMPT_REPLACE_SELECTION_FILE] =
            {"", "R replaces it  ·  N or Enter writes a new file  ·  Esc goes back"},
        [PROMPT_OVERWRITE] = {"Overwrite the original file?", "Y overwrites  ·  Esc goes back"},
        [PROMPT_NO_RESULT] = {"The selection still cannot be returned",
                              "Q tries again  ·  D discards it and quits  ·  Esc goes back"}};
    const prompt_state *prompt = &ed->prompt;
    gp_text_add(question, wording[prompt->kind][0]);
    if (prompt->kind == PROMPT_FIND) {
        gp_text_printf(question, "%s or a part", element_noun(find_kind(&ed->pick), 1));
    } else if (prompt->kind == PROMPT_REPLACE_SELECTION_FILE) {
        text_add_safe(question, gp_path_name(ed->work.saved.selection_paths[prompt->as_csv]));
        gp_text_printf(question, " has %s that saving would drop", prompt->lost);
    } else if (prompt->kind == PROMPT_UNSAVED) {
        add_unsaved_work(question, ed);
        if (prompt->then != THEN_QUIT)
            return "S saves and opens  ·  D discards and opens  ·  Esc goes back";
    }
    return wording[prompt->kind][1];
}

void dialog_close(editor *ed) {
    ed->prompt.kind = PROMPT_NONE;
    ed->prompt.then = THEN_STAY;
    ed->hover.stale = true;
    workspace_release(&ed->waiting);
}

void dialog_open_with(editor *ed, prompt_kind kind, const char *text) {
    gp_text_clear(&ed->prompt.typed);
    gp_text_add(&ed->prompt.typed, text);
    ed->prompt.all_selected = *text;
    ed->prompt.kind = kind;
    ed->show.help = false;
    ed->hover.stale = true;
}

void dialog_open(editor *ed, int kind) {
    dialog_open_with(ed, (prompt_kind)kind, "");
}

void input_text(editor *ed, const char *typed) {
    if (!prompt_takes_text(&ed->prompt))
        return;
    if (ed->prompt.all_selected)
        gp_text_clear(&ed->prompt.typed);
    ed->prompt.all_selected = false;
    const size_t length = strcspn(typed, "\r\n");
    const size_t limit = ed->prompt.kind >= PROMPT_NAME_SET ? NAME_SIZE - 1 : MAX_TYPED_BYTES;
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

/* Spaces round the text are dropped, as they come with a pasted name or path. */
static void accept_text(editor *ed) {
    const prompt_kind kind = ed->prompt.kind;
    gp_text typed = ed->prompt.typed;
    while (typed.length && typed.data[typed.length - 1] == ' ')
        typed.data[--typed.length] = 0;
    const char *entered = gp_text_string(&typed) + strspn(gp_text_string(&typed), " ");
    ed->prompt.typed = (gp_text){0};
    dialog_close(ed);
    switch (*entered ? kind : PROMPT_NONE) {
    case PROMPT_FIND:
        ed->show.numbers |= find_typed(&ed->pick, &ed->work, entered);
        break;
    case PROMPT_OPEN:
        input_open(ed, &entered, 1);
        break;
    case PROMPT_NAME_SET:
        set_name_selection(&ed->work, entered);
        break;
    case PROMPT_RENAME_SET:
        set_rename(&ed->work, ed->prompt.renamed, entered);
        break;
    case PROMPT_RENAME_LANDMARK:
        landmark_rename(&ed->work, ed->prompt.renamed, entered);
        break;
    default:
        break;
    }
    gp_text_free(&typed);
}

void dialog_key(editor *ed, int key) {
    const prompt_kind kind = ed->prompt.kind;
    ed->work.changes |= CHANGED_OVERLAY;
    if (key == KEY_ESCAPE) {
        dialog_close(ed);
    } else if (prompt_takes_text(&ed->prompt)) {
        if (key == KEY_BACKSPACE)
            erase_character(&ed->prompt);
        else if (key == KEY_ENTER)
            accept_text(ed);
    } else if (kind == PROMPT_OVERWRITE) {
        if (key == 'y')
            output_meshes(&ed->outputs, &ed->work, true);
        if (key == 'y' || key == 'n')
            dialog_close(ed);
    } else if (kind == PROMPT_NO_RESULT) {
        if (key == 'q')
            input_quit(ed);
        ed->finished |= key == 'd';
    } else if (kind == PROMPT_REPLACE_SELECTION_FILE) {
        if (key == 'r' || key == 'n' || key == KEY_ENTER)
            dialog_answer_replace(ed, key == 'r');
    } else if (key == 's' || key == KEY_ENTER || key == 'd') {
        dialog_answer_unsaved(ed, key != 'd');
    }
}
