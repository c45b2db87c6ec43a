/* Recognising a file's format, and loading it. */
#include "base/ascii.h"
#include "formats/foreign.h"
#include "formats/reader.h"
#include "formats/stl.h"

static const struct {
    const char *name; /* also its extension, in either case */
    glpick_status (*read)(gp_reader *reader);
} FORMATS[] = {
    [GLPICK_FORMAT_OBJ] = {"OBJ", gp_read_obj},    [GLPICK_FORMAT_PLY] = {"PLY", gp_read_ply},
    [GLPICK_FORMAT_STL] = {"STL", gp_read_stl},    [GLPICK_FORMAT_OFF] = {"OFF", gp_read_off},
    [GLPICK_FORMAT_GLTF] = {"glTF", gp_read_gltf}, [GLPICK_FORMAT_GLB] = {"GLB", gp_read_gltf},
    [GLPICK_FORMAT_XYZ] = {"XYZ", gp_read_xyz}};

const char *gp_format_name(glpick_format format) {
    return FORMATS[format].name;
}

glpick_format glpick_format_from_path(const char *path) {
    const char *dot = path ? strrchr(gp_path_name(path), '.') : NULL;
    if (!dot)
        return GLPICK_FORMAT_UNKNOWN;
    for (size_t format = GLPICK_FORMAT_OBJ; format < GP_COUNT_OF(FORMATS); format++)
        if (gp_ascii_equal(dot + 1, FORMATS[format].name))
            return (glpick_format)format;
    const bool is_off = gp_ascii_equal(dot, ".coff") || gp_ascii_equal(dot, ".noff");
    return is_off ? GLPICK_FORMAT_OFF : GLPICK_FORMAT_UNKNOWN;
}

static glpick_format identify(gp_job *job, glpick_format named) {
    const gp_span source = job->source;
    /* A binary STL may start with anything. */
    if (named == GLPICK_FORMAT_STL && source.size >= GP_STL_HEADER_SIZE &&
        (source.size - GP_STL_HEADER_SIZE) % GP_STL_FACET_SIZE == 0)
        return named;
    if (strncmp(source.start, "glTF", 4) == 0)
        return GLPICK_FORMAT_GLB;
    gp_lexer lexer = gp_lexer_open(job, source, GP_LEXER_COMMENTS);
    gp_lexer_next(&lexer);
    if (*lexer.at == '{' && (named == GLPICK_FORMAT_GLB || !named))
        return GLPICK_FORMAT_GLTF;
    const gp_span word = gp_lexer_word(&lexer);
    if (gp_span_is(word, "ply"))
        return GLPICK_FORMAT_PLY;
    if (gp_span_is(word, "off") || gp_span_is(word, "coff"))
        return GLPICK_FORMAT_OFF;
    return gp_span_is(word, "solid") ? GLPICK_FORMAT_STL : named;
}

glpick_status gp_read_model(gp_reader *reader) {
    gp_job *job = reader->job;
    glpick_model *model = reader->model;
    job->source = model->source;
    GP_TRY(FORMATS[model->format].read(reader));
    if (gp_model_is_gltf(model) || !gp_reader_is_loading(reader))
        return GLPICK_OK;
    return gp_builder_finish(job, &reader->mesh, model);
}

static glpick_status load(gp_job *job, glpick_model *model) {
    gp_bytes bytes;
    const char *why;
    glpick_status status = gp_file_read(job, job->path, &bytes, &why);
    if (status < 0)
        return GP_JOB_FAIL(job, status, NULL, "cannot read the file: %s", why);
    job->source = model->source = (gp_span){gp_model_keep(model, bytes.start), bytes.size};

    char folder[GP_PATH_SIZE];
    if (!gp_file_folder(job->path, folder))
        return GP_JOB_FAIL(job, GLPICK_ERROR_IO, NULL, "cannot find its folder: %s",
                           gp_file_reason(errno));
    model->folder.path = gp_duplicate(&model->allocator, folder, strlen(folder) + 1, 1);
    GP_TRY(GP_ALLOCATED(job, model->folder.path));
    GP_TRY(gp_model_text(job, model, gp_file_stem(job->path), &model->name));

    model->named_format = glpick_format_from_path(job->path);
    model->format = identify(job, model->named_format);
    status =
        model->format
            ? gp_read_model(&(gp_reader){.job = job, .model = model})
            : GP_REFUSE(job, "unknown format: expected an .obj, .ply, .stl, .off, "
                             ".gltf or .glb file, or a list of points named .xyz; " GP_USE_PYTHON);
    if (status < 0)
        GP_TRY(gp_refuse_foreign(job, !model->format));
    else
        gp_drop_triangle_rows(model, bytes.start);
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
    GP_TRY(gp_check_flags(own.flags, GLPICK_LOAD_OUTSIDE_FOLDER, "loading", error));
    const gp_allocator allocator = {own.reallocate, own.reallocate_context};
    gp_job job = {.error = error,
                  .path = path,
                  .warning = own.warning,
                  .progress = own.progress,
                  .context = own.context};
    GP_TRY(gp_job_begin(&job, allocator));
    glpick_model *made = gp_allocate_zeroed(&allocator, 1, sizeof *made);
    if (made) {
        made->allocator = gp_pool_start(&made->pool, allocator);
        made->folder.unconfined = own.flags & GLPICK_LOAD_OUTSIDE_FOLDER;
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
