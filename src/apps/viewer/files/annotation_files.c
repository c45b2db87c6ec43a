#include "viewer/files/annotation_files.h"

#include "base/platform/files.h"
#include "common/name_list.h"
#include "viewer/files/outputs.h"
#include "viewer/model/edits.h"

#include <stdlib.h>
#include <string.h>

#define NO_VERSION UINT64_MAX /* which no edit takes */

/* Takes over `path`, which may be NULL. */
static void note_saved(workspace *work, bool as_csv, char *path) {
    save_state *saved = &work->saved;
    if (saved->selection_paths[as_csv] != path)
        free(saved->selection_paths[as_csv]);
    saved->selection_paths[as_csv] = path;
    saved->origins[as_csv] = work->state.origin;
    saved->as_csv = as_csv;
    saved->landmark_version = work->state.landmark_version;
    saved->set_version = work->state.set_version;
    workspace_selection_is_safe(work);
}

static void warn(workspace *work, const char *path, const char *message) {
    gp_text_clear(&work->warning);
    gp_text_printf(&work->warning, "%s%s%s", path, *path ? ": " : "", message);
    notify(work->notice, NOTICE_WARNING, "%s", gp_text_string(&work->warning));
}

/* Whether the file is named after another model in its folder. It then serves as a template, as it
 * does for registered scans, and saving must not go back to it. */
static bool belongs_to_another_model(const workspace *work, const char *path) {
    const char *purpose = strstr(gp_path_name(path), ".selection");
    if (!purpose || !work->path)
        return false;
    gp_text model = {0};
    gp_text_add_bytes(&model, path, (size_t)(purpose - path));
    gp_text_add(&model, gp_path_extension(work->path));
    const bool belongs = gp_file_kind_of(gp_text_string(&model)) == GP_FILE_REGULAR &&
                         !gp_file_is_same(gp_text_string(&model), work->path);
    gp_text_free(&model);
    return belongs;
}

bool annotations_load(workspace *work, const char *path, const landmark_list *names,
                      glpick_error *error) {
    selection_file file = {.doc = work->doc};
    if (!selection_file_read(path, &file, error) ||
        !((name_list_merge(names, &file.marked.landmarks) && edit_begin(work)) ||
          FAIL_MEMORY(error))) {
        annotations_release(&file.marked);
        return false;
    }
    edit_state *state = &work->state;
    annotations_release(&state->marked);
    state->marked = file.marked;
    state->recalled_set[0] = 0;
    state->origin = state->landmark_version = state->set_version = workspace_new_version(work);
    edit_commit(work, "loading");
    /* Nothing can be saved back to a pipe. */
    const bool saves_back = !work->is_borrowed && gp_file_kind_of(path) == GP_FILE_REGULAR &&
                            !belongs_to_another_model(work, path);
    note_saved(work, selection_path_is_csv(path), saves_back ? string_copy(path) : NULL);
    if (*file.match.warning) {
        work->saved.origins[work->saved.as_csv] = NO_VERSION;
        warn(work, path, file.match.warning);
    }
    return true;
}

void annotations_list_names(workspace *work, const landmark_list *names) {
    edit_state *state = &work->state;
    if (!names->count || !edit_begin(work))
        return;
    if (!workspace_memory_ok(work, name_list_merge(names, &state->marked.landmarks))) {
        edit_abort(work);
        return;
    }
    const bool was_saved = state->landmark_version == work->saved.landmark_version;
    state->landmark_version = workspace_new_version(work);
    if (was_saved)
        work->saved.landmark_version = state->landmark_version;
    edit_commit(work, "list of names");
}

static char *own_path(const workspace *work) {
    return output_path_for(work, "selection", ".json", false);
}

void annotations_aim_at_own_file(workspace *work) {
    save_state *saved = &work->saved;
    char *path = annotations_are_empty(work) ? NULL : own_path(work);
    if (!path)
        return;
    const bool is_known = saved->selection_paths[0] && !strcmp(saved->selection_paths[0], path);
    if (!is_known)
        saved->origins[0] = NO_VERSION;
    if (!is_known || saved->as_csv)
        saved->landmark_version = NO_VERSION;
    free(saved->selection_paths[0]);
    saved->selection_paths[0] = path;
    saved->as_csv = false;
}

char *annotations_find_own_file(const workspace *work) {
    /* A file in the working folder that has a borrowed model's name may be for any other model. */
    char *path = work->is_borrowed ? NULL : own_path(work);
    if (path && gp_file_kind_of(path) == GP_FILE_REGULAR)
        return path;
    free(path);
    return NULL;
}

void annotations_resume(workspace *work, const landmark_list *names) {
    char *path = annotations_find_own_file(work);
    glpick_error error;
    if (path && !annotations_load(work, path, names, &error))
        warn(work, "", error.message);
    free(path);
}

static bool is_in_a_set(glpick_selection *selection, const set_list *sets) {
    for (size_t i = 0; i < sets->count; i++)
        if (selection_is_within(selection, set_selection(sets, i)))
            return true;
    return false;
}

/* Nothing is lost by renaming. If `now` was made by editing `old`, a landmark or a set that has
 * kept its name is not lost either. */
static const char *find_loss(const annotations *old, const annotations *now, bool is_edit) {
    if (!selection_is_within(old->selection, now->selection) &&
        !is_in_a_set(old->selection, &now->sets))
        return "selected elements";
    for (size_t i = 0; i < old->sets.count; i++) {
        glpick_selection *set = set_selection(&old->sets, i);
        if ((!is_edit || sets_find(&now->sets, old->sets.items[i].name) == now->sets.count) &&
            !is_in_a_set(set, &now->sets))
            return "a set";
    }
    for (size_t i = 0; i < old->landmarks.count; i++) {
        const landmark *point = &old->landmarks.items[i];
        bool kept = false;
        for (size_t k = 0; k < now->landmarks.count && !kept; k++) {
            const landmark *other = &now->landmarks.items[k];
            kept = other->site != LANDMARK_UNPLACED &&
                   ((is_edit && !strcmp(point->name, other->name)) ||
                    landmark_same_place(point, other));
        }
        if (!kept)
            return "a landmark";
    }
    return NULL;
}

/* The file is read again, since another program may have changed it. */
const char *annotations_would_lose(const workspace *work, bool as_csv) {
    const char *path = work->saved.selection_paths[as_csv];
    if (!path || gp_file_kind_of(path) == GP_FILE_ABSENT)
        return NULL;
    selection_file file = {.doc = work->doc};
    const bool is_edit = work->saved.origins[as_csv] == work->state.origin;
    const char *lost = !selection_file_read(path, &file, NULL) ? "unreadable content"
                       : file.match.is_certain || (*file.match.warning && !is_edit)
                           ? "the numbers of another mesh"
                           : find_loss(&file.marked, &work->state.marked, is_edit);
    annotations_release(&file.marked);
    return lost;
}

bool annotations_save(workspace *work, bool as_csv, bool anew) {
    char *known = work->saved.selection_paths[as_csv];
    char *path = known && !anew
                     ? known
                     : output_path_for(work, "selection", as_csv ? ".csv" : ".json", true);
    glpick_error error;
    if (!path)
        return false;
    if (selection_file_write(path, work->doc, &work->state.marked, &error)) {
        note_saved(work, as_csv, path);
        output_announce_positions(work, path, "");
        return true;
    }
    notify(work->notice, NOTICE_ERROR, "Not saved: %s%s", error.message,
           path == known ? ". Saving again writes a new file." : "");
    if (path == known)
        work->saved.selection_paths[as_csv] = NULL;
    free(path);
    return false;
}

bool annotations_are_empty(const workspace *work) {
    const annotations *marked = &work->state.marked;
    return !workspace_selected_count(work) && !marked->sets.count &&
           !landmarks_placed(&marked->landmarks);
}
