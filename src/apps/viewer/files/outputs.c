#include "viewer/files/outputs.h"

#include "base/platform/files.h"
#include "common/export.h"
#include "common/png.h"
#include "viewer/model/edits.h"

#include <stdlib.h>
#include <string.h>

static char *path_beside(const char *beside, const char *purpose, const char *ending, bool unused) {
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
    } while (unused && !path.failed && gp_entry_kind_of(path.data) != GP_FILE_ABSENT);
    if (path.failed)
        gp_text_free(&path);
    return path.data;
}

static const char *first_path(const workspace *work) {
    return !work->path ? "demo" : work->is_borrowed ? gp_path_name(work->path) : work->path;
}

char *output_path_for(const workspace *work, const char *purpose, const char *ending, bool unused) {
    char *path = path_beside(first_path(work), purpose, ending, unused);
    workspace_memory_ok(work, path);
    return path;
}

bool output_is_ours(const char *name) {
    static const char *const purposes[] = {".edited", ".part", ".sets"};
    const char *end = gp_path_extension(name), *digits = end;
    while (digits > name && digits[-1] >= '0' && digits[-1] <= '9')
        digits--;
    if (digits < end && digits > name && digits[-1] == '-')
        end = digits - 1;
    for (size_t i = 0; i < GP_COUNT_OF(purposes); i++) {
        const size_t length = strlen(purposes[i]);
        if ((size_t)(end - name) > length && !strncmp(end - length, purposes[i], length))
            return true;
    }
    return false;
}

/* Gives a path such as "spot.edited.obj". The same subject and ending get the same path again. */
static const char *path_for(output_paths *used, const workspace *work, const void *subject,
                            const char *beside, const char *purpose, const char *ending) {
    for (size_t i = 0; i < used->count; i++) {
        const output_path *known = &used->items[i];
        if (known->subject == subject && !strcmp(known->ending, ending))
            return known->path;
    }
    const output_path added = {subject, string_copy(ending),
                               path_beside(beside, purpose, ending, true)};
    if (added.ending && added.path && GP_PUSH(NULL, *used, added))
        return added.path;
    workspace_memory_ok(work, false);
    free(added.ending);
    free(added.path);
    return NULL;
}

void output_paths_release(output_paths *used) {
    for (size_t i = 0; i < used->count; i++) {
        free(used->items[i].ending);
        free(used->items[i].path);
    }
    GP_RELEASE(NULL, *used);
}

void output_announce_positions(const workspace *work, const char *path, const char *warnings) {
    notify(work->notice, NOTICE_LOGGED, "Wrote %s%s", path, warnings);
    if (workspace_has_unsaved_mesh(work))
        notify(work->notice, NOTICE_WARNING, "%s has the vertices where you dragged them%s", path,
               warnings);
}

static bool announce(const workspace *work, bool ok, const char *path, const glpick_error *error) {
    if (ok)
        notify(work->notice, NOTICE_LOGGED, "Wrote %s", path);
    return notice_check(work->notice, ok, error->message);
}

void output_camera(output_paths *used, const workspace *work) {
    const char *path = path_for(used, work, &work->nav, first_path(work), "camera", ".json");
    glpick_error error;
    if (path)
        announce(work, camera_write_file(path, &work->nav.now, &error), path, &error);
}

void output_screenshot(const workspace *work, const uint8_t *rgba) {
    char *path = output_path_for(work, "screenshot", ".png", true);
    const int32_t *viewport = work->view.viewport;
    glpick_error error;
    if (path)
        announce(work, png_write(path, rgba, viewport[2], viewport[3], 4, &error), path, &error);
    free(path);
}

static void note_warning(void *context, const char *message) {
    gp_text_printf(context, "  ·  %s", message);
}

/* Announces an export, and frees its warnings. */
static bool announce_export(const workspace *work, bool ok, const char *path, gp_text *warnings,
                            const glpick_error *error) {
    if (notice_check(work->notice, ok, error->message))
        output_announce_positions(work, path, gp_text_string(warnings));
    gp_text_free(warnings);
    return ok;
}

/* Only XYZ can hold the further columns of an XYZ file. */
static const char *part_ending(const document *doc) {
    for (size_t i = 0; i < doc->object_count; i++) {
        const document_source *source = doc->objects[i].source;
        if (!source || glpick_model_format(source->model) != GLPICK_FORMAT_XYZ)
            return ".ply";
    }
    return ".xyz";
}

void output_part(workspace *work) {
    if (!workspace_selected_count(work)) {
        notify(work->notice, NOTICE_INFO, "Select the points or the faces to save first");
        return;
    }
    char *path = output_path_for(work, "part", part_ending(work->doc), true);
    gp_text warnings = {0};
    glpick_error error;
    const export_listener listener = {note_warning, NULL, &warnings};
    if (path && announce_export(work,
                                export_selection(work->doc, work->state.marked.selection, path,
                                                 &listener, &error),
                                path, &warnings, &error))
        workspace_selection_is_safe(work);
    free(path);
}

void output_sets(output_paths *used, workspace *work, const char *ending) {
    const set_list *sets = &work->state.marked.sets;
    if (!sets->count) {
        notify(work->notice, NOTICE_INFO,
               "There are no sets. Select something, and press G to name it.");
        return;
    }
    const char *path = path_for(used, work, sets, first_path(work), "sets", ending);
    if (!path)
        return;
    gp_text warnings = {0};
    glpick_error error;
    const export_listener listener = {note_warning, NULL, &warnings};
    /* What was hidden to reach a set still belongs to the surface that a mesher needs. */
    if (work->state.hidden)
        edit_apply_hiding(work, NULL);
    const bool ok = export_sets(work->doc, sets, path, &listener, &error);
    if (work->state.hidden)
        edit_apply_hiding(work, work->state.hidden);
    announce_export(work, ok, path, &warnings, &error);
}

/* If a file is open twice and both copies are edited, only the first copy may overwrite it. */
static const char *mesh_path(output_paths *used, const workspace *work, size_t index,
                             bool overwrite) {
    const document_object *objects = work->doc->objects;
    const document_source *source = objects[index].source;
    if (!source) {
        char purpose[48];
        snprintf(purpose, sizeof purpose, "object%zu.edited", index);
        return path_for(used, work, &objects[index], first_path(work), purpose, ".obj");
    }
    for (size_t i = 0; overwrite && i < index; i++)
        if (work->saved.edited[i] && objects[i].source &&
            gp_file_is_same(objects[i].source->path, source->path))
            overwrite = false;
    return overwrite ? source->path
                     : path_for(used, work, source, source->path, "edited",
                                gp_path_extension(source->path));
}

/* An edit that the file's own format cannot hold, such as one to a skinned glTF mesh, is kept as
 * OBJ. Returns the path that was written. */
static const char *save_mesh(output_paths *used, const workspace *work, uint32_t index,
                             bool overwrite, gp_text *warnings, glpick_error *error) {
    const document *doc = work->doc;
    const document_source *source = doc->objects[index].source;
    const char *path = mesh_path(used, work, index, overwrite);
    if (!path || document_save(doc, index, path, note_warning, warnings, error))
        return path;
    if (!source || error->status != GLPICK_ERROR_UNSUPPORTED)
        return NULL;
    note_warning(warnings, error->message);
    path = path_for(used, work, source, source->path, "edited", ".obj");
    return path && document_save(doc, index, path, note_warning, warnings, error) ? path : NULL;
}

bool output_meshes(output_paths *used, workspace *work, bool overwrite) {
    const document *doc = work->doc;
    gp_text written = {0}, warnings = {0};
    const document_source *saved = NULL;
    glpick_error error = {GLPICK_ERROR_MEMORY, "out of memory"};
    bool ok = true;
    for (uint32_t i = 0; ok && i < doc->object_count; i++) {
        if (!work->saved.edited[i] || (saved && doc->objects[i].source == saved))
            continue;
        saved = doc->objects[i].source;
        const char *path = save_mesh(used, work, i, overwrite, &warnings, &error);
        ok = path;
        if (ok)
            gp_text_printf(&written, "%s%s", written.length ? ", " : "", path);
    }
    if (!ok) {
        notify(work->notice, NOTICE_ERROR, "Not saved: %s", error.message);
    } else if (!written.length) {
        notify(work->notice, NOTICE_INFO,
               "No vertex has moved, so there is no mesh to save. Ctrl+E exports the selection.");
    } else {
        work->saved.mesh_version = work->state.mesh_version;
        notify(work->notice, NOTICE_LOGGED, "Wrote %s%s", gp_text_string(&written),
               gp_text_string(&warnings));
    }
    gp_text_free(&written);
    gp_text_free(&warnings);
    return ok;
}
