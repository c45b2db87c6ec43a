/* Writes a glTF or GLB file, and any of its buffers and images that the destination's folder lacks.
 * Only the destination is ever replaced. That comes last, so the old model is intact until then. */
#include "base/ascii.h"
#include "formats/gltf/json_text.h"
#include "formats/gltf/saver.h"
#include "formats/gltf/uri.h"
#include "formats/lexer.h"

#include <stdio.h>
#include <stdlib.h>

enum { NAME_SIZE = 1024, MAX_STEM = 100, MAX_NAME_ATTEMPTS = 100 };

static glpick_status file_holds(gp_job *job, const char *path, gp_span data, bool *same) {
    gp_bytes bytes;
    const char *why;
    const glpick_status status = gp_file_read(job, path, &bytes, &why);
    *same =
        status >= 0 && bytes.size == data.size && memcmp(bytes.start, data.start, data.size) == 0;
    gp_free(&job->allocator, bytes.start);
    return status == GLPICK_ERROR_MEMORY ? status : GLPICK_OK;
}

/* A copy keeps its name only if it has one of these extensions. Otherwise a hostile model could
 * create a file such as Makefile in the destination's folder. */
static const char *asset_extension(const char *name) {
    static const char *const known[] = {".bin", ".png", ".jpg", ".jpeg", ".webp", ".ktx2"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && name[0] != '.' && i < GP_COUNT_OF(known); i++)
        if (gp_ascii_equal(dot, known[i]))
            return known[i];
    return NULL;
}

/* Finds or creates a file with these bytes in the folder. It is called `old_name` if that is given
 * and free, and MODEL-HASH otherwise. */
static glpick_status write_beside(gp_gltf_saver *saver, const char *folder, const char *old_name,
                                  gp_span data, const char **name) {
    gp_job *job = saver->job;
    char *path = gp_model_allocate(job, saver->gltf.model, strlen(folder) + NAME_SIZE, 1);
    if (!path)
        return GLPICK_ERROR_MEMORY;
    char *tail = path + strlen(folder);
    memcpy(path, folder, (size_t)(tail - path));
    *name = tail;
    const char *extension = old_name ? asset_extension(old_name) : NULL;
    const gp_span stem = gp_file_stem(job->path);
    for (unsigned attempt = extension ? 0 : 1; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        if (attempt)
            (void)snprintf(tail, NAME_SIZE, "%.*s-%012llx%s",
                           stem.size < MAX_STEM ? (int)stem.size : 0, stem.start,
                           (unsigned long long)(gp_hash(data.start, data.size, attempt) >> 16),
                           extension ? extension : ".bin");
        else
            (void)snprintf(tail, NAME_SIZE, "%s", old_name);
        const gp_file_kind kind = gp_entry_kind_of(path);
        if (kind == GP_FILE_ABSENT) {
            GP_TRY(GP_JOB_PUSH(job, saver->created, path));
            gp_output *output;
            GP_TRY(gp_output_open(job, path, &output));
            gp_output_bytes(output, data.start, data.size);
            return gp_output_close(output, GLPICK_OK);
        }
        bool same = false;
        if (kind == GP_FILE_REGULAR)
            GP_TRY(file_holds(job, path, data, &same));
        if (same)
            return GLPICK_OK;
    }
    return GP_JOB_FAIL(job, GLPICK_ERROR_IO, NULL, "found no free name for a buffer");
}

/* `entry` is the JSON of a buffer or an image. */
static glpick_status edit_uri(gp_gltf_saver *saver, const char *entry, gp_text uri) {
    gp_job *job = saver->job;
    GP_TRY(GP_ALLOCATED(job, !uri.failed));
    const gp_json_edit edit = {gp_json_member(entry, "uri"), {uri.data, uri.length}};
    if (!edit.value)
        return GP_REFUSE(job, "cannot change a uri whose key is written with escapes");
    return GP_JOB_PUSH(job, saver->edits, edit);
}

/* Makes sure that the entry's URI, followed from the destination's folder, finds these bytes. */
static glpick_status provide(gp_gltf_saver *saver, const gp_folder *folder, gp_span uri,
                             const char *entry, const char *old_name, gp_span data) {
    char path[GP_PATH_SIZE];
    bool same = false;
    if (!gp_uri_find(folder, uri, path))
        GP_TRY(file_holds(saver->job, path, data, &same));
    if (same)
        return GLPICK_OK;
    const char *name;
    GP_TRY(write_beside(saver, folder->path, old_name, data, &name));
    if (strlen(name) == uri.size && memcmp(name, uri.start, uri.size) == 0)
        return GLPICK_OK;
    gp_text text = {.allocator = &saver->job->allocator};
    gp_uri_add_name(&text, name);
    return edit_uri(saver, entry, text);
}

/* `data.start` is NULL for a file that the load did not need. */
static glpick_status save_resource(gp_gltf_saver *saver, const gp_folder *folder, gp_gltf_item item,
                                   const char *entry, gp_span data, bool changed) {
    gp_job *job = saver->job;
    const gp_span uri = gp_gltf_string(item, "uri");
    const gp_folder *origin = &saver->gltf.model->folder;
    if (!uri.start || (gp_uri_is_data(uri) && !changed))
        return GLPICK_OK;
    if (gp_uri_is_data(uri)) {
        gp_text text = {.allocator = &job->allocator};
        gp_uri_add_data(&text, data);
        return edit_uri(saver, entry, text);
    }
    char path[GP_PATH_SIZE];
    const char *why = gp_uri_find(origin, uri, path);
    const char *old_name = why || changed ? NULL : gp_path_name(path);
    if (data.start)
        return provide(saver, folder, uri, entry, old_name, data);
    if (strcmp(origin->path, folder->path) == 0)
        return GLPICK_OK;
    gp_bytes bytes;
    glpick_status status = why ? GLPICK_ERROR_IO : gp_file_read(job, path, &bytes, &why);
    if (status == GLPICK_ERROR_MEMORY)
        return status;
    if (status < 0) {
        gp_job_warn(job, NULL, "\"%.*s\" is not copied: %s", GP_QUOTE(uri), why);
        return GLPICK_OK;
    }
    status = provide(saver, folder, uri, entry, old_name, (gp_span){bytes.start, bytes.size});
    gp_free(&job->allocator, bytes.start);
    return status;
}

static glpick_status save_resources(gp_gltf_saver *saver) {
    gp_gltf *gltf = &saver->gltf;
    char path[GP_PATH_SIZE];
    if (!gp_file_folder(saver->job->path, path))
        return GP_JOB_FAIL(saver->job, GLPICK_ERROR_IO, NULL, "cannot write to its folder: %s",
                           gp_file_reason(errno));
    /* What lies outside the folder is copied in, so that the saved model loads by default. */
    const bool in_place = strcmp(path, gltf->model->folder.path) == 0;
    const gp_folder folder = {path, in_place && gltf->model->folder.unconfined};
    const char *entry = gp_json_first(gp_json_member(gltf->root_text, "buffers"));
    for (size_t i = 0; i < gp_gltf_count(gltf, "buffers"); i++, entry = gp_json_next(entry)) {
        gp_span data = gltf->model->buffers[i];
        if (saver->changed[i])
            data.start = saver->changed[i];
        GP_TRY(save_resource(saver, &folder, gp_gltf_entry(gltf, "buffers", i), entry, data,
                             saver->changed[i]));
    }
    entry = gp_json_first(gp_json_member(gltf->root_text, "images"));
    for (size_t i = 0; i < gp_gltf_count(gltf, "images"); i++, entry = gp_json_next(entry))
        GP_TRY(save_resource(saver, &folder, gp_gltf_entry(gltf, "images", i), entry, (gp_span){0},
                             false));
    return GLPICK_OK;
}

static int compare_edits(const void *a, const void *b) {
    return GP_COMPARE(((const gp_json_edit *)a)->value, ((const gp_json_edit *)b)->value);
}

static void copy_up_to(gp_output *output, const char **copied, const char *end) {
    gp_output_bytes(output, *copied, (size_t)(end - *copied));
    *copied = end;
}

/* Writes the file up to its last edit. In a GLB file it also corrects the lengths and padding. */
static glpick_status write_edited_json(gp_gltf_saver *saver, gp_output *output,
                                       const char **copied) {
    const gp_gltf *gltf = &saver->gltf;
    const bool is_glb = gltf->model->format == GLPICK_FORMAT_GLB;
    gp_json_edit *edits = saver->edits.items;
    qsort(edits, saver->edits.count, sizeof *edits, compare_edits);
    const char *end = gp_json_end(gltf->root_text);
    uint64_t size = (uint64_t)(end - gltf->json.start);
    for (size_t i = 0; i < saver->edits.count; i++)
        size += edits[i].text.size - (uint64_t)(gp_json_end(edits[i].value) - edits[i].value);
    const uint64_t padded = (size + 3) / 4 * 4;
    if (is_glb) {
        const char *length_at = *copied + 8;
        const uint64_t length = gltf->glb_length - gltf->json.size + padded;
        if (length > UINT32_MAX)
            return GP_TOO_LARGE(saver->job, NULL, "a GLB file cannot pass 4 GiB");
        copy_up_to(output, copied, length_at);
        gp_output_scalar(output, GP_UINT32, (double)length);
        gp_output_scalar(output, GP_UINT32, (double)padded);
        *copied += 8;
    }
    for (size_t i = 0; i < saver->edits.count; i++) {
        copy_up_to(output, copied, edits[i].value);
        gp_output_bytes(output, edits[i].text.start, edits[i].text.size);
        *copied = gp_json_end(edits[i].value);
    }
    if (is_glb) {
        copy_up_to(output, copied, end);
        gp_output_bytes(output, "   ", (size_t)(padded - size));
        *copied = gltf->json.start + gltf->json.size;
    }
    return GLPICK_OK;
}

static glpick_status write_model(gp_gltf_saver *saver, gp_output *output) {
    const gp_gltf *gltf = &saver->gltf;
    const gp_span source = gltf->model->source;
    const char *copied = source.start;
    GP_TRY(save_resources(saver));
    if (saver->edits.count)
        GP_TRY(write_edited_json(saver, output, &copied));
    if (gp_gltf_count(gltf, "buffers") && saver->changed[0] &&
        gltf->model->buffers[0].start == gltf->binary.start) {
        copy_up_to(output, &copied, gltf->binary.start);
        gp_output_bytes(output, saver->changed[0], gltf->binary.size);
        copied += gltf->binary.size;
    }
    copy_up_to(output, &copied, source.start + source.size);
    return GLPICK_OK;
}

static glpick_status save(gp_gltf_saver *saver) {
    gp_gltf *gltf = &saver->gltf;
    const size_t count = gp_gltf_count(gltf, "buffers");
    saver->changed = gp_model_allocate(saver->job, gltf->model, count, sizeof(char *));
    if (!saver->changed)
        return GLPICK_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        gltf->model->buffers[i] = saver->from->model->buffers[i];
        gp_gltf_grow_budget(gltf, gltf->model->buffers[i].size);
    }
    GP_TRY(gp_gltf_store_positions(saver));
    gp_output *output;
    GP_TRY(gp_output_open(saver->job, saver->job->path, &output));
    return gp_output_close(output, write_model(saver, output));
}

glpick_status gp_save_gltf(const gp_save_source *from) {
    gp_job *job = from->job;
    glpick_model again = gp_model_reopen(job, from->model);
    gp_gltf_saver saver = {.from = from, .job = job};
    /* The load has given the reader's warnings already. */
    const glpick_warning_fn warning = job->warning;
    job->warning = NULL;
    glpick_status status = gp_gltf_open(job, &again, &saver.gltf);
    job->warning = warning;
    if (status >= 0)
        status = save(&saver);
    for (size_t i = 0; status < 0 && i < saver.created.count; i++)
        gp_file_remove(saver.created.items[i]);
    json_decref(saver.gltf.root);
    return status;
}
