#include "formats/model.h"

#include "base/utf8.h"

glpick_model gp_model_reopen(const gp_job *job, const glpick_model *original) {
    return (glpick_model){.allocator = job->allocator,
                          .format = original->format,
                          .dialect = original->dialect,
                          .folder = original->folder,
                          .source = original->source};
}

void *gp_model_keep(glpick_model *model, void *block) {
    return gp_pool_adopt(model->allocator.context, block);
}

void *gp_model_allocate(gp_job *job, glpick_model *model, size_t count, size_t size) {
    void *block = gp_allocate_zeroed(&model->allocator, count, size);
    if (!block)
        (void)GP_NO_MEMORY(job);
    return block;
}

glpick_status gp_model_text(gp_job *job, glpick_model *model, gp_span bytes, const char **text) {
    char *copy =
        gp_model_allocate(job, model, gp_utf8_repair(bytes.start, bytes.size, NULL) + 1, 1);
    if (!copy)
        return GLPICK_ERROR_MEMORY;
    gp_utf8_repair(bytes.start, bytes.size, copy);
    *text = copy;
    return GLPICK_OK;
}

glpick_status gp_model_read_file(gp_job *job, glpick_model *model, const char *path,
                                 gp_bytes *bytes, const char **why) {
    const char *copy = gp_duplicate(&model->allocator, path, strlen(path) + 1, 1);
    if (copy && GP_PUSH(&model->allocator, model->referenced_files, copy))
        return gp_file_read(job, path, bytes, why);
    *bytes = (gp_bytes){0};
    *why = "out of memory";
    return GP_NO_MEMORY(job);
}

glpick_status gp_model_add_material(gp_job *job, glpick_model *model, gp_span name) {
    gp_file_material material = {
        .info = {GLPICK_SIZED(glpick_model_material), .color = {1, 1, 1, 1}, .alpha_cutoff = 0.5}};
    GP_TRY(gp_model_text(job, model, name, &material.info.name));
    return GP_ALLOCATED(job, GP_PUSH(&model->allocator, model->materials, material));
}

glpick_status gp_model_add_tag(gp_job *job, glpick_model *model, gp_span name) {
    const char *text;
    GP_TRY(gp_model_text(job, model, name, &text));
    return GP_ALLOCATED(job, GP_PUSH(&model->allocator, model->tag_names, text));
}

void glpick_model_destroy(glpick_model *model) {
    if (!model)
        return;
    const gp_allocator allocator = model->pool.parent;
    gp_pool_free_all(&model->pool);
    gp_free(&allocator, model);
}

glpick_format glpick_model_format(const glpick_model *model) {
    return model ? model->format : GLPICK_FORMAT_UNKNOWN;
}

const char *glpick_model_referenced_file(const glpick_model *model, uint32_t number) {
    return model && number < model->referenced_files.count ? model->referenced_files.items[number]
                                                           : NULL;
}

uint32_t glpick_model_part_count(const glpick_model *model) {
    return model ? (uint32_t)model->parts.count : 0;
}

uint32_t glpick_model_material_count(const glpick_model *model) {
    return model ? (uint32_t)model->materials.count : 0;
}

glpick_status glpick_model_get_part(const glpick_model *model, uint32_t part,
                                    glpick_part_info *info, glpick_error *error) {
    GP_TRY(gp_struct_check(info, "glpick_part_info", error));
    if (!model || part >= model->parts.count)
        return GP_FAIL_ARGUMENT(error, "there is no part %u: the model has %u", part,
                                glpick_model_part_count(model));
    const gp_file_part *own = &model->parts.items[part];
    const gp_file_mesh *mesh = &model->meshes.items[own->mesh];
    const char *gltf_name = own->node_name ? own->node_name : own->mesh_name;
    const glpick_part_info filled = {
        GLPICK_SIZED(glpick_part_info),
        .flags = (mesh->desc.flags & GLPICK_MESH_CORNER_UVS ? GLPICK_PART_CORNER_UVS : 0u) |
                 (mesh->single_sided ? GLPICK_PART_SINGLE_SIDED : 0u),
        .name = gltf_name ? gltf_name : model->name,
        .node_name = own->node_name,
        .mesh_name = own->mesh_name,
        .node = own->gltf_node,
        .mesh = own->gltf_mesh,
        .mesh_primitive = own->gltf_primitive,
        .tag_count = (uint32_t)model->tag_names.count,
        .tag_names = model->tag_names.items,
        .vertex_colors = mesh->vertex_colors,
        .face_colors = mesh->face_colors,
        .uvs = mesh->desc.uvs,
        .face_materials = mesh->desc.face_materials,
        .material = mesh->material,
        .node_path_count = own->node_path_count,
        .node_path = own->node_path,
        .extras = own->extras};
    gp_struct_write(info, &filled, sizeof filled);
    return GLPICK_OK;
}

glpick_status glpick_model_get_material(const glpick_model *model, uint32_t material,
                                        glpick_model_material *info, glpick_error *error) {
    GP_TRY(gp_struct_check(info, "glpick_model_material", error));
    if (!model || material >= model->materials.count)
        return GP_FAIL_ARGUMENT(error, "there is no material %u: the model has %u", material,
                                glpick_model_material_count(model));
    gp_struct_write(info, &model->materials.items[material].info, sizeof *info);
    return GLPICK_OK;
}
