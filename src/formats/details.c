#include "formats/details.h"

#include "formats/gltf/draco.h"
#include "formats/reader.h"

/* Whether a primitive has an attribute that neither the model nor the details hold. */
static bool has_other_attribute(gp_gltf_item attributes) {
    static const char *const known[] = {"POSITION", "NORMAL",    "COLOR_0",
                                        "JOINTS_0", "WEIGHTS_0", "TEXCOORD_0"};
    size_t count = 0;
    for (size_t i = 0; i < GP_COUNT_OF(known); i++)
        count += gp_gltf_member(attributes, known[i]).json != NULL;
    return count < json_object_size(attributes.json);
}

static glpick_status open_gltf_normals(gp_gltf *gltf, const glpick_model *model,
                                       gp_details *details) {
    /* The buffers that the model holds are not read from the disk again. */
    for (size_t i = 0; i < gp_gltf_count(gltf, "buffers"); i++) {
        gltf->model->buffers[i] = model->buffers[i];
        gp_gltf_grow_budget(gltf, model->buffers[i].size);
    }
    details->mesh_normals =
        gp_model_allocate(gltf->job, gltf->model, model->meshes.count, sizeof(gp_accessor));
    if (!details->mesh_normals)
        return GLPICK_ERROR_MEMORY;
    for (size_t i = 0; i < model->parts.count; i++) {
        const gp_file_part *part = &model->parts.items[i];
        const gp_file_mesh *mesh = &model->meshes.items[part->mesh];
        const gp_gltf_item primitives =
            gp_gltf_member(gp_gltf_entry(gltf, "meshes", part->gltf_mesh), "primitives");
        const gp_gltf_item primitive = gp_gltf_element(primitives, part->gltf_primitive);
        const gp_gltf_item attributes = gp_gltf_member(primitive, "attributes");
        details->has_more |= has_other_attribute(attributes);
        if (details->mesh_normals[part->mesh].count || !gp_gltf_member(attributes, "NORMAL").json)
            continue;
        GP_TRY(gp_gltf_decode_draco(gltf, primitive, true, &(gp_draco_faces){0}));
        GP_TRY(gp_gltf_attribute(gltf, attributes, "NORMAL", 3, 3, mesh->desc.vertex_count,
                                 &details->mesh_normals[part->mesh]));
    }
    return GLPICK_OK;
}

static glpick_status read_again(gp_job *job, const glpick_model *model, gp_details *details) {
    glpick_model again = gp_model_reopen(job, model);
    if (gp_model_is_gltf(model)) {
        gp_gltf gltf;
        glpick_status status = gp_gltf_open(job, &again, &gltf);
        if (status >= 0)
            status = open_gltf_normals(&gltf, model, details);
        json_decref(gltf.root);
        return status;
    }
    if (model->format != GLPICK_FORMAT_PLY) {
        details->has_more = model->extras & GP_HAS_UNKNOWN_DATA;
        if (!(model->extras & GP_HAS_NORMALS) && model->format != GLPICK_FORMAT_XYZ)
            return GLPICK_OK;
    }
    if (model->triangle_rows.count)
        GP_TRY(gp_restore_triangle_rows(job, model, &again.source));
    return gp_read_model(&(gp_reader){.job = job, .model = &again, .details = details});
}

glpick_status gp_details_read(gp_job *job, const glpick_model *model, gp_details *details) {
    /* The load has given the reader's warnings already, and a fault is one of the model's file. */
    const glpick_warning_fn warning = job->warning;
    const char *path = job->path;
    job->warning = NULL;
    job->path = model->name;
    const glpick_status status = read_again(job, model, details);
    job->warning = warning;
    job->path = path;
    return status;
}

static gp_vec3 usable(gp_vec3 normal) {
    return gp_in_range(normal) ? normal : (gp_vec3){0};
}

static gp_vec3 listed_normal(const gp_details *details, size_t index) {
    return index < details->normals.count ? usable(details->normals.items[index]) : (gp_vec3){0};
}

gp_vec3 gp_details_vertex_normal(const gp_details *details, uint32_t mesh, size_t vertex) {
    if (!details->mesh_normals)
        return listed_normal(details, vertex);
    double normal[3] = {0, 0, 0};
    if (vertex < details->mesh_normals[mesh].count)
        gp_accessor_read(&details->mesh_normals[mesh], vertex, normal);
    return usable(gp_vec3_load(normal));
}

gp_vec3 gp_details_corner_normal(const gp_details *details, size_t corner) {
    const gp_numbers *numbers = &details->corner_normals;
    return listed_normal(details, corner < numbers->count ? numbers->items[corner] : GLPICK_NONE);
}

static glpick_status copy_normals(gp_job *job, const glpick_model *model, uint32_t mesh,
                                  float *normals, size_t count) {
    gp_details details = {0};
    GP_TRY(gp_details_read(job, model, &details));
    const bool by_vertex = !details.corner_normals.count && !model->meshes.items[mesh].posed_by;
    for (size_t vertex = 0; vertex < count; vertex++) {
        const gp_vec3 normal =
            by_vertex ? gp_details_vertex_normal(&details, mesh, vertex) : (gp_vec3){0};
        for (int axis = 0; axis < 3; axis++)
            *normals++ = (float)gp_component(normal, axis);
    }
    return GLPICK_OK;
}

glpick_status glpick_model_get_normals(const glpick_model *model, uint32_t part, float *normals,
                                       size_t capacity, size_t *count, glpick_error *error) {
    glpick_part_info info = {GLPICK_SIZED(glpick_part_info)};
    GP_TRY(glpick_model_get_part(model, part, &info, error));
    if (!count || (capacity && !normals))
        return GP_FAIL_ARGUMENT(error, "the place for the normals or for their count is NULL");
    const uint32_t mesh = model->parts.items[part].mesh;
    *count = model->extras & GP_HAS_NORMALS ? model->meshes.items[mesh].desc.vertex_count : 0;
    if (!capacity || !*count)
        return GLPICK_OK;
    gp_job job = {.error = error, .path = model->name};
    GP_TRY(gp_job_begin(&job, model->pool.parent));
    const glpick_status status =
        copy_normals(&job, model, mesh, normals, capacity < *count ? capacity : *count);
    gp_job_end(&job);
    return status;
}
