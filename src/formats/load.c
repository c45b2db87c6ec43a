/* Telling a file's format, and loading it. */
#include "base/ascii.h"
#include "base/platform/huge_pages.h"
#include "formats/reader.h"

#include <stdlib.h>

enum { LARGE_BLOCK = 4 << 20 };

/* The C library's, with a request for huge pages where a block is large: faulting in small ones is
 * a third of the time that a large file takes. */
static void *reallocate_for_speed(void *context, void *block, size_t size) {
    (void)context;
    if (!size) {
        free(block);
        return NULL;
    }
    char *resized = realloc(block, size);
    if (resized && size >= LARGE_BLOCK)
        gp_prefer_huge_pages(resized, size);
    return resized;
}

static const struct {
    const char *name; /* and extension */
    glpick_status (*read)(gp_reader *reader);
} FORMATS[] = {
    [GLPICK_FORMAT_OBJ] = {"OBJ", gp_read_obj},    [GLPICK_FORMAT_PLY] = {"PLY", gp_read_ply},
    [GLPICK_FORMAT_STL] = {"STL", gp_read_stl},    [GLPICK_FORMAT_OFF] = {"OFF", gp_read_off},
    [GLPICK_FORMAT_GLTF] = {"glTF", gp_read_gltf}, [GLPICK_FORMAT_GLB] = {"GLB", gp_read_gltf}};

const char *gp_format_name(glpick_format format) {
    return FORMATS[format].name;
}

glpick_format glpick_format_from_path(const char *path) {
    static const struct {
        const char *extension;
        glpick_format format;
    } known[] = {{".obj", GLPICK_FORMAT_OBJ},   {".ply", GLPICK_FORMAT_PLY},
                 {".stl", GLPICK_FORMAT_STL},   {".off", GLPICK_FORMAT_OFF},
                 {".coff", GLPICK_FORMAT_OFF},  {".noff", GLPICK_FORMAT_OFF},
                 {".gltf", GLPICK_FORMAT_GLTF}, {".glb", GLPICK_FORMAT_GLB}};
    const char *dot = path ? strrchr(gp_path_name(path), '.') : NULL;
    for (size_t i = 0; dot && i < GP_COUNT_OF(known); i++)
        if (gp_ascii_equal(dot, known[i].extension))
            return known[i].format;
    return GLPICK_FORMAT_UNKNOWN;
}

static glpick_format identify(gp_job *job, glpick_format named) {
    const gp_span source = job->source;
    /* A binary STL may start with anything. */
    if (named == GLPICK_FORMAT_STL && source.size >= 84 && (source.size - 84) % 50 == 0)
        return named;
    if (strncmp(source.start, "glTF", 4) == 0)
        return GLPICK_FORMAT_GLB;
    gp_lexer text = gp_lexer_open(job, source, GP_LEXER_COMMENTS);
    gp_lexer_next(&text);
    if (*text.at == '{' && (named == GLPICK_FORMAT_GLB || !named))
        return GLPICK_FORMAT_GLTF;
    const gp_span word = gp_lexer_word(&text);
    if (gp_span_is(word, "ply"))
        return GLPICK_FORMAT_PLY;
    if (gp_span_is(word, "off") || gp_span_is(word, "coff"))
        return GLPICK_FORMAT_OFF;
    return gp_span_is(word, "solid") ? GLPICK_FORMAT_STL : named;
}

/* Names the usual things that are found under a mesh's name. */
static glpick_status check_is_mesh(gp_job *job) {
    static const struct {
        const char *start, *problem;
    } impostors[] = {
        {"\x1F\x8B\x08", "the file is compressed with gzip: unpack it first"},
        {"PK\x03\x04", "the file is a ZIP archive: unpack it first"},
        {"version https://git-lfs", "the file is a Git LFS pointer: fetch it with git lfs pull"},
        {"<!DOCTYPE", "the file is a web page, not a mesh"},
        {"\xFF\xFE", "the file is UTF-16 text: save it as UTF-8"},
        {"\xFE\xFF", "the file is UTF-16 text: save it as UTF-8"}};
    if (!job->source.size)
        return GP_CORRUPT(job, NULL, "byte 0: the file is empty");
    for (size_t i = 0; i < GP_COUNT_OF(impostors); i++)
        if (gp_ascii_starts_with(job->source.start, impostors[i].start))
            return GP_REFUSE(job, "%s", impostors[i].problem);
    return GLPICK_OK;
}

glpick_status gp_read_model(gp_job *job, glpick_model *model, gp_patch *patch) {
    gp_reader reader = {.job = job, .model = model, .patch = patch};
    job->source = model->source;
    glpick_status status = FORMATS[model->format].read(&reader);
    if (status >= 0 && !gp_model_is_gltf(model))
        status = gp_builder_finish(job, &reader.mesh, model);
    gp_builder_release(job, &reader.mesh);
    return status;
}

static glpick_status load(gp_job *job, glpick_model *model) {
    gp_bytes bytes;
    const char *why;
    glpick_status status = gp_file_read(job, job->path, &bytes, &why);
    if (status < 0)
        return GP_JOB_FAIL(job, status, NULL, "cannot read the file: %s", why);
    const size_t source_block = model->blocks.count;
    GP_TRY(gp_model_keep(job, model, bytes.start));
    job->source = model->source = (gp_span){bytes.start, bytes.size};

    char folder[GP_PATH_SIZE];
    if (!gp_file_folder(job->path, folder))
        return GP_JOB_FAIL(job, GLPICK_ERROR_IO, NULL, "cannot find its folder: %s",
                           gp_file_reason(errno));
    char *kept = gp_duplicate(&job->allocator, folder, strlen(folder) + 1, 1);
    GP_TRY(gp_model_keep(job, model, kept));
    model->folder.path = kept;
    GP_TRY(gp_model_text(job, model, gp_file_stem(job->path), &model->name));

    model->named_format = glpick_format_from_path(job->path);
    model->format = identify(job, model->named_format);
    status = model->format ? gp_read_model(job, model, NULL)
                           : GP_REFUSE(job, "unknown format: expected an .obj, .ply, .stl, .off, "
                                            ".gltf or .glb file");
    if (status < 0)
        GP_TRY(check_is_mesh(job));
    else
        gp_drop_plain_rows(model, &model->blocks.items[source_block]);
    return status;
}

glpick_status glpick_model_load(const char *path, const glpick_load_desc *desc,
                                glpick_model **model, glpick_error *error) {
    if (model)
        *model = NULL;
    if (!path || !model)
        return GP_FAIL_ARGUMENT(error, "the path or the place for the model is NULL");
    glpick_load_desc own = {0};
    if (desc)
        GP_TRY(GP_STRUCT_READ(glpick_load_desc, &own, desc, error));
    if (own.flags & ~(uint32_t)GLPICK_LOAD_OUTSIDE_FOLDER)
        return GP_FAIL_ARGUMENT(error, "glpick_load_desc.flags has unknown bits: %#x", own.flags);
    gp_job job = {.allocator = {own.reallocate ? own.reallocate : reallocate_for_speed,
                                own.reallocate_context},
                  .error = error,
                  .path = path,
                  .warning = own.warning,
                  .progress = own.progress,
                  .context = own.context};
    GP_TRY(gp_job_begin(&job));
    glpick_model *made = gp_allocate_zeroed(&job.allocator, 1, sizeof *made);
    if (made) {
        made->allocator = job.allocator;
        made->folder.open = own.flags & GLPICK_LOAD_OUTSIDE_FOLDER;
    }
    const glpick_status status = made ? load(&job, made) : GP_NO_MEMORY(&job);
    if (status < 0) {
        glpick_model_destroy(made);
    } else {
        gp_job_progress(&job, 1);
        *model = made;
    }
    gp_job_end(&job);
    return status;
}
