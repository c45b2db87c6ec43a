#include "viewer/outputs.h"

#include "base/platform/files.h"
#include "common/png.h"
#include "viewer/elements.h"
#include "viewer/selecting.h"
#include "viewer/selection_file.h"

#include <string.h>

static char *unused_path(const char *beside, const char *purpose, const char *ending) {
    gp_text path = {0};
    const char *name = gp_path_name(beside);
    gp_text_add_bytes(&path, beside, (size_t)(name - beside));
    if (path.length && !gp_folder_is_writable(path.data))
        beside = name;
    unsigned attempt = 0;
    do {
        gp_text_clear(&path);
        gp_text_add_bytes(&path, beside, (size_t)(gp_path_extension(beside) - beside));
        gp_text_printf(&path, ".%s", purpose);
        if (++attempt > 1)
            gp_text_printf(&path, "-%u", attempt);
        gp_text_add(&path, ending);
    } while (!path.failed && gp_entry_kind_of(path.data) != GP_FILE_ABSENT);
    if (path.failed)
        gp_text_free(&path);
    return path.data;
}

static const char *first_path(const editor *ed) {
    return ed->work.path ? ed->work.path : "demo";
}

/* Such as "spot.edited.obj". The same subject and ending get the same path again. */
static const char *output_path(editor *ed, const void *subject, const char *beside,
                               const char *purpose, const char *ending) {
    for (size_t i = 0; i < ed->work.outputs.count; i++) {
        const output_name *known = &ed->work.outputs.items[i];
        if (known->subject == subject && !strcmp(known->suffix, ending))
            return known->path;
    }
    const output_name added = {subject, string_copy(ending), unused_path(beside, purpose, ending)};
    if (added.suffix && added.path && GP_PUSH(NULL, ed->work.outputs, added))
        return added.path;
    editor_memory_ok(ed, false);
    free(added.suffix);
    free(added.path);
    return NULL;
}

static bool announce(editor *ed, bool ok, const char *path, const glpick_error *error) {
    if (ok)
        editor_report(ed, "Wrote %s", path);
    else
        editor_complain(ed, "%s", error->message);
    return ok;
}

static void add_number(gp_text *out, glpick_element_kind kind, const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_EDGE)
        gp_text_printf(out, "[%u, %u]", element->number, element->other);
    else if (kind == GLPICK_ELEMENT_GROUP && element->number == GLPICK_NONE)
        gp_text_add(out, "null");
    else
        text_add_integer(out,
                         kind == GLPICK_ELEMENT_OBJECT ? element->object.index : element->number);
}

/* A list to paste into a script. Elements of several instances get a labelled line for each run. */
static void add_numbers(gp_text *out, glpick_element_kind kind, const element_list *elements) {
    const glpick_element *items = elements->items;
    bool mixed = false, instanced = false;
    for (size_t i = 0; i < elements->count; i++) {
        mixed |= !same_instance(&items[i], &items[0]);
        instanced |= items[i].instance > 0;
    }
    const bool labelled = kind == GLPICK_ELEMENT_OBJECT ? instanced : mixed;
    for (size_t i = 0; i < elements->count; i++) {
        const bool new_line = labelled && (i == 0 || !same_instance(&items[i], &items[i - 1]));
        gp_text_add(out, i == 0 ? "" : new_line ? "\n" : ", ");
        if (new_line) {
            gp_text_printf(out, "object %u", items[i].object.index);
            if (instanced)
                gp_text_printf(out, " instance %u", items[i].instance);
            if (kind == GLPICK_ELEMENT_OBJECT)
                continue;
            gp_text_add(out, ": ");
        }
        add_number(out, kind, &items[i]);
    }
}

void output_copy_numbers(editor *ed) {
    const glpick_element_kind kind = glpick_selection_kind(ed->work.state.selection);
    element_list elements;
    gp_text numbers = {0};
    const bool listed = select_list_in_order(&ed->work.state, &elements);
    add_numbers(&numbers, kind, &elements);
    if (listed && !elements.count) {
        editor_say(ed, "Nothing is selected");
    } else if (editor_memory_ok(ed, listed && !numbers.failed)) {
        ed->host.set_clipboard(ed->host.context, gp_text_string(&numbers));
        editor_say(ed, "Copied the %s of %zu %s", elements.count == 1 ? "number" : "numbers",
                   elements.count, element_noun(kind, elements.count));
    }
    GP_RELEASE(NULL, elements);
    gp_text_free(&numbers);
}

bool output_selection(editor *ed, bool as_csv) {
    picks *state = &ed->work.state;
    if (!glpick_selection_count(state->selection) && !state->landmarks.count) {
        editor_say(ed, "There is nothing to export: select something, or place a landmark");
        return false;
    }
    const char *path =
        output_path(ed, state, first_path(ed), "selection", as_csv ? ".csv" : ".json");
    if (!path)
        return false;
    gp_text content = {0};
    glpick_error error;
    (as_csv ? selection_add_csv : selection_add_json)(&content, ed->work.doc, state);
    const bool ok =
        content.failed ? FAIL_MEMORY(&error) : output_file_write_text(path, &content, &error);
    gp_text_free(&content);
    if (ok)
        ed->work.saved_landmark_version = state->landmark_version;
    return announce(ed, ok, path, &error);
}

bool output_camera(editor *ed) {
    const char *path = output_path(ed, &ed->work.nav, first_path(ed), "camera", ".json");
    glpick_error error;
    return path && announce(ed, camera_write_file(path, &ed->work.nav.now, &error), path, &error);
}

bool output_screenshot(editor *ed, const uint8_t *rgba) {
    char *path = unused_path(first_path(ed), "screenshot", ".png");
    glpick_error error;
    const int32_t *viewport = ed->view.viewport;
    const bool ok =
        editor_memory_ok(ed, path) &&
        announce(ed, png_write(path, rgba, viewport[2], viewport[3], 4, &error), path, &error);
    free(path);
    return ok;
}

static void note_warning(void *context, const char *message) {
    gp_text_printf(context, "  ·  %s", message);
}

/* A file that is open twice, with both copies edited, can hold only the first one's edits. */
static const char *mesh_path(editor *ed, size_t index, bool overwrite) {
    const document_object *objects = ed->work.doc->objects;
    const document_source *source = objects[index].source;
    if (!source) {
        char purpose[48];
        snprintf(purpose, sizeof purpose, "object%zu.edited", index);
        return output_path(ed, &objects[index], first_path(ed), purpose, ".obj");
    }
    for (size_t i = 0; overwrite && i < index; i++)
        if (ed->work.edited[i] && objects[i].source &&
            gp_file_is_same(objects[i].source->path, source->path))
            overwrite = false;
    return overwrite
               ? source->path
               : output_path(ed, source, source->path, "edited", gp_path_extension(source->path));
}

/* An edit that the file's own format cannot hold, such as one to a skinned glTF mesh, is kept as
 * OBJ. Returns the path that was written. */
static const char *save_mesh(editor *ed, uint32_t index, bool overwrite, gp_text *warnings,
                             glpick_error *error) {
    const document *doc = ed->work.doc;
    const document_source *source = doc->objects[index].source;
    const char *path = mesh_path(ed, index, overwrite);
    if (!path || document_save(doc, index, path, note_warning, warnings, error))
        return path;
    if (!source || error->status != GLPICK_ERROR_UNSUPPORTED)
        return NULL;
    note_warning(warnings, error->message);
    path = output_path(ed, source, source->path, "edited", ".obj");
    return path && document_save(doc, index, path, note_warning, warnings, error) ? path : NULL;
}

bool output_meshes(editor *ed, bool overwrite) {
    const document *doc = ed->work.doc;
    gp_text written = {0}, warnings = {0};
    const document_source *saved = NULL;
    glpick_error error = {GLPICK_ERROR_MEMORY, "out of memory"};
    bool ok = true;
    for (uint32_t i = 0; ok && i < doc->object_count; i++) {
        if (!ed->work.edited[i] || (saved && doc->objects[i].source == saved))
            continue;
        saved = doc->objects[i].source;
        const char *path = save_mesh(ed, i, overwrite, &warnings, &error);
        ok = path;
        if (ok)
            gp_text_printf(&written, "%s%s", written.length ? ", " : "", path);
    }
    if (!ok) {
        editor_complain(ed, "Not saved: %s", error.message);
    } else if (!written.length) {
        editor_say(
            ed, "No vertex has moved, so there is no mesh to save. Ctrl+E exports the selection.");
    } else {
        ed->work.saved_mesh_version = ed->work.state.mesh_version;
        editor_report(ed, "Wrote %s%s", gp_text_string(&written), gp_text_string(&warnings));
    }
    gp_text_free(&written);
    gp_text_free(&warnings);
    return ok;
}
