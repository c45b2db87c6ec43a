#include "viewer/tools/hiding.h"

#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

static bool begin(workspace *work) {
    workspace_finish_fit(work);
    return edit_begin(work);
}

/* Records what the scene now hides, or after a failure, puts the scene back. */
static void end(workspace *work, bool ok, const char *name) {
    hiding *record = NULL;
    if (!workspace_memory_ok(work, ok && hiding_record(&record, work->doc, &work->parts))) {
        edit_abort(work);
        edit_apply_hiding(work, work->state.hidden);
        return;
    }
    hiding_release(work->state.hidden);
    work->state.hidden = record;
    workspace_bounds_changed(work);
    edit_commit(work, name);
}

/* Objects that share a mesh share its hidden faces, and so do instances. */
static bool hide_faces(const document *doc, glpick_selection *faces, bool hidden) {
    glpick_element face;
    for (size_t i = 0; glpick_selection_get(faces, i, &face); i++)
        if (glpick_object_hide_faces(doc->scene, face.object, &face.number, 1, hidden) < 0)
            return false;
    return true;
}

static bool hide_objects(const document *doc, glpick_selection *instances, bool hidden) {
    glpick_element instance;
    for (size_t i = 0; glpick_selection_get(instances, i, &instance); i++)
        if (glpick_object_set_flags(doc->scene, instance.object, GLPICK_HIDDEN, hidden) < 0)
            return false;
    return true;
}

/* Hides all that is shown of a kind, and then shows what is to be kept. */
static bool hide_others(const document *doc, glpick_selection *kept) {
    const glpick_element_kind kind = glpick_selection_kind(kept);
    bool (*const hide)(const document *, glpick_selection *, bool) =
        kind == GLPICK_ELEMENT_FACE ? hide_faces : hide_objects;
    glpick_selection *all = glpick_selection_create(doc->scene, kind);
    const bool ok =
        all && glpick_selection_invert(all) >= 0 && hide(doc, all, true) && hide(doc, kept, false);
    glpick_selection_destroy(all);
    return ok;
}

static bool isolate_elements(const document *doc, glpick_selection *chosen) {
    glpick_selection *objects = selection_copy_as(doc, chosen, GLPICK_ELEMENT_OBJECT);
    const bool ok =
        objects && hide_others(doc, objects) &&
        (glpick_selection_kind(chosen) != GLPICK_ELEMENT_FACE || hide_others(doc, chosen));
    glpick_selection_destroy(objects);
    return ok;
}

void hide_selection(workspace *work, bool isolate) {
    const document *doc = work->doc;
    const glpick_element_kind kind = workspace_selected_kind(work);
    const bool whole = kind == GLPICK_ELEMENT_OBJECT;
    glpick_selection *chosen = selection_copy_as(doc, work->state.marked.selection, kind);
    const bool ok = chosen && (whole || kind == GLPICK_ELEMENT_FACE ||
                               glpick_selection_convert(chosen, GLPICK_ELEMENT_FACE, true) >= 0);
    if (workspace_memory_ok(work, ok) && !glpick_selection_count(chosen)) {
        notify(work->notice, NOTICE_INFO, "%s",
               work->point_size > 0 && workspace_selected_count(work)
                   ? "A cloud can be hidden only whole. Ctrl+P saves these points as a new one."
                   : "Select some faces, or in Object mode some parts, first");
    } else if (ok && begin(work)) {
        notify(work->notice, NOTICE_INFO, "Alt+H shows everything again");
        end(work,
            (isolate ? isolate_elements(doc, chosen)
                     : (whole ? hide_objects : hide_faces)(doc, chosen, true)) &&
                select_elements(work, kind, GLPICK_REPLACE, NULL, 0),
            "hiding");
    }
    glpick_selection_destroy(chosen);
}

void hide_nothing(workspace *work) {
    if (!work->state.hidden)
        notify(work->notice, NOTICE_INFO, "Nothing is hidden");
    else if (begin(work))
        end(work, hiding_apply(NULL, work->doc, &work->parts), "showing");
}

void hide_part(workspace *work, size_t index, bool hidden) {
    const document *doc = work->doc;
    const part *chosen = &work->parts.items[index];
    const glpick_object handle = doc->objects[chosen->object].handle;
    const bool whole = chosen->tag == GLPICK_NONE;
    if (!begin(work))
        return;
    /* Showing a group shows its object too. */
    bool ok = (hidden && !whole) ||
              glpick_object_set_flags(doc->scene, handle, GLPICK_HIDDEN, hidden) >= 0;
    const uint32_t count = object_info(doc, chosen->object).primitive_counts[GLPICK_DIMENSION_FACE];
    for (uint32_t face = 0, tag; ok && !whole && face < count; face++)
        ok = glpick_object_get_tag(doc->scene, handle, GLPICK_DIMENSION_FACE, face, &tag) >= 0 &&
             (tag != chosen->tag ||
              glpick_object_hide_faces(doc->scene, handle, &face, 1, hidden) >= 0);
    end(work, ok, hidden ? "hiding" : "showing");
}
