/* Opening other files and quitting, and the questions that keep those from losing work. */
#include "base/ascii.h"
#include "common/csv.h"
#include "common/json_input.h"
#include "viewer/files/annotation_files.h"
#include "viewer/files/result_file.h"
#include "viewer/files/siblings.h"
#include "viewer/input/dialogs.h"
#include "viewer/input/input.h"

#include <stdlib.h>

/* If saving has failed, the viewer stays on the same files and shows the reason. */
static void go_on(editor *ed, bool saved) {
    if (saved && ed->prompt.then == THEN_QUIT)
        ed->finished = true;
    else if (saved && ed->prompt.then != THEN_STAY)
        editor_adopt_waiting(ed, ed->prompt.then == THEN_STEP);
    dialog_close(ed);
}

void dialog_answer_replace(editor *ed, bool replace) {
    go_on(ed, annotations_save(&ed->work, ed->prompt.as_csv, !replace));
}

void dialog_save_annotations(editor *ed, bool as_csv) {
    ed->prompt.as_csv = as_csv;
    ed->prompt.lost = annotations_would_lose(&ed->work, as_csv);
    if (ed->prompt.lost)
        dialog_open(ed, PROMPT_REPLACE_SELECTION_FILE);
    else
        dialog_answer_replace(ed, true);
}

bool dialog_asks_about_annotations(const editor *ed) {
    return workspace_has_unsaved_annotations(&ed->work) &&
           !(ed->prompt.then == THEN_STEP && ed->names.count);
}

void dialog_answer_unsaved(editor *ed, bool save) {
    workspace *work = &ed->work;
    if (save && workspace_has_unsaved_mesh(work) &&
        !output_meshes(&ed->outputs, work, ed->options.overwrite))
        go_on(ed, false);
    else if (workspace_has_unsaved_annotations(work) &&
             (save || !dialog_asks_about_annotations(ed)))
        dialog_save_annotations(ed, work->saved.as_csv);
    else
        go_on(ed, true);
}

static void leave(editor *ed, prompt_sequel then) {
    ed->prompt.then = then;
    if (workspace_has_unsaved_mesh(&ed->work) || dialog_asks_about_annotations(ed))
        dialog_open(ed, PROMPT_UNSAVED);
    else
        dialog_answer_unsaved(ed, true);
}

static void stop_everything(editor *ed) {
    editor_cancel_gesture(ed);
    dialog_close(ed);
}

/* A second failure offers a way out, or a full disk would leave a window that cannot be closed. */
static void return_result(editor *ed) {
    const bool failed_before = ed->result_failed;
    ed->finished = result_file_write(&ed->work, ed->options.result_path);
    ed->result_failed = !ed->finished;
    if (ed->result_failed && failed_before)
        dialog_open(ed, PROMPT_NO_RESULT);
}

void input_quit(editor *ed) {
    if (ed->finished)
        return;
    stop_everything(ed);
    if (ed->options.result_path)
        return_result(ed);
    else
        leave(ed, THEN_QUIT);
}

typedef enum file_role { FILE_MODEL, FILE_SELECTION, FILE_NAMES } file_role;

/* A file that cannot be read gets the role whose reader will best say why. */
static file_role role_of(const char *path) {
    const char *extension = gp_path_extension(path);
    if (gp_ascii_equal(extension, ".txt") || gp_ascii_equal(extension, ".tsv"))
        return FILE_NAMES;
    if (selection_path_is_csv(path)) {
        csv_reader reader;
        const bool lacks_kind = csv_open(&reader, path, NULL) && csv_read_row(&reader, NULL) &&
                                csv_find_column(&reader, "kind") == SIZE_MAX;
        csv_close(&reader);
        return lacks_kind ? FILE_NAMES : FILE_SELECTION;
    }
    json_t *root = gp_ascii_equal(extension, ".json") ? json_read_file(path, NULL) : NULL;
    const bool selects = json_object_get(root, "selection") || json_object_get(root, "sets") ||
                         json_object_get(root, "landmarks");
    json_decref(root);
    return selects ? FILE_SELECTION : FILE_MODEL;
}

static bool load_models(editor *ed, const char *const *paths, size_t count, glpick_error *error) {
    const int32_t *size = ed->work.nav.now.size;
    const camera partial = {.given = CAMERA_SIZE, .size = {size[0], size[1]}};
    const viewer_options options = {paths, count, &partial,
                                    .outside_folder = ed->options.outside_folder,
                                    .solid_points = ed->options.solid_points};
    return editor_load_waiting(ed, &options, error);
}

/* The names come first, so that the selection file's landmarks can take their places. */
static bool load_annotations(editor *ed, workspace *work, const char *selection, const char *names,
                             glpick_error *error) {
    if (names && !editor_read_names(ed, names, error))
        return false;
    if (selection)
        return annotations_load(work, selection, &ed->names, error);
    /* Models that are waiting get theirs once the open ones have been saved. */
    if (work == &ed->waiting)
        return true;
    if (ed->names.count && annotations_are_empty(work))
        annotations_resume(work, &ed->names);
    annotations_list_names(work, &ed->names);
    return true;
}

void input_open(editor *ed, const char *const *paths, size_t count) {
    GP_ARRAY(const char *) models = {0};
    const char *others[] = {[FILE_SELECTION] = NULL, [FILE_NAMES] = NULL};
    glpick_error error;
    bool ok = true;
    stop_everything(ed);
    notify(&ed->notice, NOTICE_INFO, "%s", "");
    for (size_t i = 0; ok && i < count; i++) {
        const file_role role = role_of(paths[i]);
        if (role == FILE_MODEL)
            ok = GP_PUSH(NULL, models, paths[i]) || FAIL_MEMORY(&error);
        else if (others[role])
            ok = FAIL_ARGUMENT(&error, "Open only one of %s and %s", others[role], paths[i]);
        else
            others[role] = paths[i];
    }
    if (ok && models.count && editor_refuses(ed, "open other models")) {
        GP_RELEASE(NULL, models);
        return;
    }
    const bool had_unsaved = workspace_has_unsaved_annotations(&ed->work);
    ok = ok && (!models.count || load_models(ed, models.items, models.count, &error)) &&
         load_annotations(ed, models.count ? &ed->waiting : &ed->work, others[FILE_SELECTION],
                          others[FILE_NAMES], &error);
    if (!notice_check(&ed->notice, ok, error.message)) {
        dialog_close(ed);
    } else if (models.count) {
        leave(ed, THEN_OPEN);
    } else if (others[FILE_SELECTION]) {
        picking_follow_selection(&ed->pick, &ed->work);
        ed->marking.chosen = NO_LANDMARK;
        if (!ed->notice.is_warning)
            notify(&ed->notice, NOTICE_INFO, "Loaded %s%s", others[FILE_SELECTION],
                   had_unsaved ? ". Ctrl+Z brings back what it replaced." : "");
    }
    GP_RELEASE(NULL, models);
}

void input_step_file(editor *ed, int direction) {
    const char *from =
        ed->failed_step && ed->failed_direction == direction ? ed->failed_step : ed->work.path;
    glpick_error error;
    sibling next;
    stop_everything(ed);
    if (editor_refuses(ed, "open other models"))
        return;
    if (!from) {
        notify(&ed->notice, NOTICE_INFO, "Open a file first, to step through its folder");
        return;
    }
    bool ok = sibling_find(from, direction, &next, &error);
    free(ed->failed_step);
    ed->failed_step = NULL;
    ed->failed_direction = direction;
    if (ed->names.count)
        annotations_aim_at_own_file(&ed->work);
    if (ok && !*next.path) {
        /* The last file's landmarks are saved as the others' were. */
        const bool saves = ed->names.count && workspace_has_unsaved_annotations(&ed->work);
        if (saves)
            dialog_save_annotations(ed, ed->work.saved.as_csv);
        if (!ed->notice.is_error && ed->prompt.kind == PROMPT_NONE)
            notify(&ed->notice, NOTICE_INFO, "%sThere is no %s file of this kind in the folder.",
                   saves ? "Saved. " : "", direction > 0 ? "later" : "earlier");
        return;
    }
    if (ok && !load_models(ed, (const char *[]){next.path}, 1, &error)) {
        ed->failed_step = string_copy(next.path);
        notify(&ed->notice, NOTICE_ERROR, "%s. The next step passes over it.", error.message);
        return;
    }
    if (!notice_check(&ed->notice, ok, error.message))
        return;
    navigation_follow(&ed->waiting.nav, &ed->work.nav);
    leave(ed, THEN_STEP);
    const char *resumed = ed->work.saved.selection_paths[0];
    if (ed->prompt.kind == PROMPT_NONE && !ed->notice.message.length)
        notify(&ed->notice, NOTICE_INFO, "%s, file %zu of %zu%s%s", gp_path_name(next.path),
               next.place, next.count, resumed ? ", with " : "",
               resumed ? gp_path_name(resumed) : "");
}
