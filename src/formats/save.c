/* The public calls that save, and the choice of a writer. */
#include "formats/reader.h"
#include "formats/writer.h"

/* Converting takes its primitives and triangles from a scene, so this makes a temporary one. */
static glpick_status convert_as_loaded(gp_save_source from, glpick_format format) {
    gp_job *job = from.job;
    glpick_object *objects = gp_allocate(&job->allocator, from.model->parts.count, sizeof *objects);
    from.objects = objects;
    from.scene = glpick_scene_create(&(glpick_scene_desc){
        GLPICK_SIZED(glpick_scene_desc), .reallocate = job->pool.parent.reallocate,
        .reallocate_context = job->pool.parent.context});
    glpick_status status = objects && from.scene
                               ? glpick_model_add(from.model, from.scene, NULL, objects, job->error)
                               : GP_NO_MEMORY(job);
    if (status >= 0)
        status = gp_save_converted(&from, format);
    glpick_scene_destroy(from.scene);
    return status;
}

/* Whether anything can be saved in the format, and not only a model that was loaded from it. */
static bool is_written(glpick_format format) {
    return format == GLPICK_FORMAT_OBJ || format == GLPICK_FORMAT_PLY ||
           format == GLPICK_FORMAT_STL || format == GLPICK_FORMAT_XYZ;
}

/* `what` is NULL unless a selection is saved. */
static glpick_status save(const gp_save_source *from, const glpick_export_desc *what) {
    const glpick_format own = glpick_model_format(from->model);
    const glpick_format format = glpick_format_from_path(from->job->path);
    GP_TRY(gp_save_source_check(from));
    if (from->model && (format == own || format == from->model->named_format))
        return gp_model_is_gltf(from->model) ? gp_save_gltf(from) : gp_save_patched(from);
    if (!is_written(format)) {
        const bool more = own && !is_written(own);
        return GP_REFUSE(from->job,
                         "cannot save with this extension: it must name %s%sOBJ, PLY, STL or XYZ",
                         more ? gp_format_name(own) : "", more ? ", " : "");
    }
    if (what)
        return gp_save_selection(from->job, from->scene, what, format);
    return from->scene || !from->model ? gp_save_converted(from, format)
                                       : convert_as_loaded(*from, format);
}

static glpick_status run(gp_save_source from, const glpick_export_desc *what, const char *path,
                         const glpick_save_desc *desc, glpick_error *error) {
    if (!path)
        return GP_FAIL_ARGUMENT(error, "the path is NULL");
    glpick_save_desc own = {0};
    if (desc)
        GP_TRY(GP_STRUCT_READ(glpick_save_desc, &own, desc, error));
    gp_job job = {.error = error, .path = path, .warning = own.warning, .context = own.context};
    const gp_allocator given = {own.reallocate, own.reallocate_context};
    from.job = &job;
    GP_TRY(gp_job_begin(&job, !own.reallocate && from.model ? from.model->pool.parent : given));
    const glpick_status status = save(&from, what);
    gp_job_end(&job);
    return status;
}

glpick_status glpick_model_save(const glpick_model *model, glpick_scene *scene,
                                const glpick_object *objects, const char *path,
                                const glpick_save_desc *desc, glpick_error *error) {
    if (!model || (scene && !objects && model->parts.count))
        return GP_FAIL_ARGUMENT(error, "the model, or its objects in the scene, is NULL");
    return run((gp_save_source){.model = model, .scene = scene, .objects = objects}, NULL, path,
               desc, error);
}

glpick_status glpick_object_save(glpick_scene *scene, glpick_object object, const char *path,
                                 const glpick_save_desc *desc, glpick_error *error) {
    if (!scene)
        return GP_FAIL_ARGUMENT(error, "the scene is NULL");
    return run((gp_save_source){.scene = scene, .objects = &object}, NULL, path, desc, error);
}

glpick_status glpick_selection_save(glpick_scene *scene, const glpick_export_desc *what,
                                    const char *path, const glpick_save_desc *desc,
                                    glpick_error *error) {
    glpick_export_desc own;
    GP_TRY(GP_STRUCT_READ(glpick_export_desc, &own, what, error));
    GP_TRY(gp_check_flags(own.flags, 0, "an export", error));
    if (!scene || !own.selection || (own.model_count && !own.models))
        return GP_FAIL_ARGUMENT(error, "the scene, the selection or the list of models is NULL");
    for (size_t i = 0; i < own.set_count; i++)
        if (!own.sets || !own.sets[i].selection || !own.sets[i].name || !*own.sets[i].name)
            return GP_FAIL_ARGUMENT(error, "set %zu lacks a name or a selection", i);
    return run((gp_save_source){.scene = scene}, &own, path, desc, error);
}
