#include "formats/save_source.h"

glpick_status gp_save_source_positions(const gp_save_source *from, size_t part,
                                       double **positions) {
    const gp_file_mesh *mesh = &from->model->meshes.items[from->model->parts.items[part].mesh];
    const size_t count = mesh->desc.vertex_count;
    double *xyz = *positions = gp_allocate(&from->job->allocator, count, 3 * sizeof *xyz);
    if (!xyz)
        return GP_NO_MEMORY(from->job);
    if (from->scene)
        return gp_job_check_scene(
            from->job, from->scene,
            glpick_object_get_positions(from->scene, from->objects[part], 0, count, xyz));
    for (size_t i = 0; i < 3 * count; i++)
        xyz[i] = gp_mesh_coordinate(mesh, i / 3, i % 3);
    return GLPICK_OK;
}

/* The model's colours and UVs are looked up by the object's face and corner numbers, so these
 * must match. */
static glpick_status compare_faces(const gp_save_source *from, const glpick_object_info *info,
                                   const glpick_mesh_desc *desc, bool *same) {
    const size_t count = desc->mode == GLPICK_TRIANGLES ? desc->index_count / 3 : desc->face_count;
    *same = info->primitive_counts[GLPICK_DIMENSION_FACE] == count;
    for (uint32_t face = 0; *same && desc->flags & GLPICK_MESH_CORNER_UVS && face < count; face++) {
        size_t size;
        GP_TRY(gp_job_check_scene(from->job, from->scene,
                                  glpick_object_get_primitive(from->scene, from->objects[0],
                                                              GLPICK_DIMENSION_FACE, face, NULL, 0,
                                                              &size)));
        *same = size == (desc->face_sizes ? desc->face_sizes[face] : 3);
    }
    return GLPICK_OK;
}

glpick_status gp_save_source_check_part(const gp_save_source *from, size_t part) {
    const glpick_model *model = from->model;
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    GP_TRY(gp_job_check_scene(from->job, from->scene,
                              glpick_object_get_info(from->scene, from->objects[part], &info)));
    const glpick_mesh_desc *desc = &model->meshes.items[model->parts.items[part].mesh].desc;
    bool same = info.vertex_count == desc->vertex_count;
    if (same && !gp_model_is_gltf(model))
        GP_TRY(compare_faces(from, &info, desc, &same));
    if (!same)
        return GP_JOB_FAIL(from->job, GLPICK_ERROR_ARGUMENT, NULL,
                           "object %u is not part %zu of the model: their meshes differ",
                           from->objects[part].index, part);
    return GLPICK_OK;
}

glpick_status gp_save_source_check(const gp_save_source *from) {
    for (size_t i = 0; from->model && from->scene && i < from->model->parts.count; i++)
        GP_TRY(gp_save_source_check_part(from, i));
    return GLPICK_OK;
}
