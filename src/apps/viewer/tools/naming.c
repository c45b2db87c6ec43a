#include "viewer/tools/naming.h"

#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

#include <string.h>

void set_suggest_name(const workspace *work, char name[NAME_SIZE]) {
    const set_list *sets = &work->state.marked.sets;
    memcpy(name, work->state.recalled_set, NAME_SIZE);
    if (sets_find(sets, name) < sets->count)
        return;
    size_t number = sets->count;
    do
        snprintf(name, NAME_SIZE, "set%zu", ++number);
    while (sets_find(sets, name) < sets->count);
}

static void commit(workspace *work, const char *name) {
    work->state.set_version = workspace_new_version(work);
    edit_commit(work, name);
}

void set_name_selection(workspace *work, const char *name) {
    set_list *sets = &work->state.marked.sets;
    const glpick_element_kind kind = workspace_selected_kind(work);
    const size_t index = sets_find(sets, name), count = workspace_selected_count(work);
    const bool adds = index < sets->count && strcmp(name, work->state.recalled_set) != 0;
    if (adds && glpick_selection_kind(set_selection(sets, index)) != kind) {
        notify(work->notice, NOTICE_INFO, "The set %s holds %s, so these %s need another name",
               name, element_noun(glpick_selection_kind(set_selection(sets, index)), 2),
               element_noun(kind, 2));
        return;
    }
    if (!edit_begin(work))
        return;
    glpick_error error = {GLPICK_ERROR_MEMORY, "out of memory"};
    const bool ok =
        (!adds || select_set(work, GLPICK_ADD, set_selection(sets, index))) &&
        sets_put(sets, name, selection_copy_as(work->doc, work->state.marked.selection, kind),
                 &error) &&
        select_elements(work, kind, GLPICK_REPLACE, NULL, 0);
    if (!notice_check(work->notice, ok, error.message)) {
        edit_abort(work);
        return;
    }
    commit(work, "naming");
    notify(work->notice, NOTICE_INFO, "%s %zu %s %s %s. Ctrl+E saves the sets.",
           adds ? "Added" : "Named", count, element_noun(kind, count), adds ? "to" : "as", name);
}

void set_recall(picking *pick, workspace *work, size_t index) {
    const set_list *sets = &work->state.marked.sets;
    const glpick_set_op op = select_op(pick->modifiers);
    if (!edit_begin(work))
        return;
    const bool ok = select_set(work, op, set_selection(sets, index));
    if (op == GLPICK_REPLACE)
        memcpy(work->state.recalled_set, sets->items[index].name, NAME_SIZE);
    if (edit_end_selection(work, ok) && op == GLPICK_REPLACE)
        workspace_selection_is_safe(work);
    picking_follow_selection(pick, work);
}

void set_rename(workspace *work, size_t index, const char *name) {
    set_list *sets = &work->state.marked.sets;
    const size_t other = sets_find(sets, name);
    if (other != index && other < sets->count)
        notify(work->notice, NOTICE_INFO, "There is a set called %s already", name);
    if (other < sets->count || !edit_begin(work))
        return;
    if (!strcmp(work->state.recalled_set, sets->items[index].name))
        name_copy(work->state.recalled_set, name, NULL);
    name_copy(sets->items[index].name, name, NULL);
    commit(work, "renaming");
}

void set_delete(workspace *work, size_t index) {
    set_list *sets = &work->state.marked.sets;
    if (!edit_begin(work))
        return;
    notify(work->notice, NOTICE_INFO, "Deleted the set %s", sets->items[index].name);
    sets_remove(sets, index);
    commit(work, "deletion");
}
