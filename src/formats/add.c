/* Adding a model to a scene. */
#include "formats/keys.h"
#include "formats/missing.h"

#include <string.h>

/* A scene stores an alpha mask for each combination of image, cutoff and wrap. This budget keeps a
 * file with many materials on one image from using memory without bound. */
enum { BASE_MASK_TEXELS = 1 << 26, MASKS_PER_TEXEL = 16 };

typedef struct adder {
    gp_job job;
    const glpick_model *model;
    glpick_scene *scene;
    glpick_placement_desc placement;
    glpick_style style;
    /* For each of the model's materials, and one more for none; NULL where it is opaque. */
    glpick_material **materials;
    gp_keys descriptions;
    glpick_material **created; /* by description */
    size_t created_count;
    uint64_t mask_texels;
    glpick_object *first_users; /* by mesh */
    GP_ARRAY(glpick_object) objects;
    GP_ARRAY(double) instances;
    GP_ARRAY(uint32_t) face_materials;
} adder;

static glpick_status create_material(adder *add, size_t index) {
    static const uint8_t clear = 0;
    const gp_file_material *source = &add->model->materials.items[index];
    const glpick_model_material *info = &source->info;
    glpick_material_desc desc = {GLPICK_SIZED(glpick_material_desc)};
    if (info->alpha_mode == GLPICK_ALPHA_BLEND)
        desc.flags = GLPICK_MATERIAL_BLENDED;
    if (source->texel_cutoff > 1) {
        desc.alpha = &clear;
        desc.width = desc.height = 1;
    } else if (source->texel_cutoff > 0 && info->texels) {
        desc.alpha = info->texels + 3;
        desc.alpha_stride = 4;
        desc.width = info->width;
        desc.height = info->height;
        desc.wrap_u = info->wrap_u;
        desc.wrap_v = info->wrap_v;
        desc.cutoff = source->texel_cutoff;
    }
    if (!desc.flags && !desc.alpha)
        return GLPICK_OK;
    uint32_t number;
    GP_TRY(gp_keys_add(&add->job, &add->descriptions, &desc, sizeof desc, &number));
    if (number == add->created_count) {
        add->mask_texels += (uint64_t)desc.width * desc.height;
        if (add->mask_texels > BASE_MASK_TEXELS + MASKS_PER_TEXEL * add->model->texel_count)
            return GP_TOO_LARGE(&add->job, NULL, "too many different cut-outs of the same images");
        add->created_count++;
        GP_TRY(
            gp_job_check_scene(&add->job, add->scene,
                               glpick_material_create(add->scene, &desc, &add->created[number])));
    }
    add->materials[index] = add->created[number];
    return GLPICK_OK;
}

static glpick_status describe_materials(adder *add, const gp_file_mesh *mesh,
                                        glpick_mesh_desc *desc) {
    const uint32_t *own = desc->face_materials, none = (uint32_t)add->model->materials.count;
    desc->face_materials = NULL;
    if (!add->created_count)
        return GLPICK_OK;
    if (!own) {
        desc->materials = add->materials + (mesh->material == GLPICK_NONE ? none : mesh->material);
        desc->material_count = 1;
        return GLPICK_OK;
    }
    const size_t faces = desc->face_sizes ? desc->face_count : desc->index_count / 3;
    GP_TRY(GP_JOB_RESERVE(&add->job, add->face_materials, faces));
    for (size_t i = 0; i < faces; i++)
        add->face_materials.items[i] = own[i] == GLPICK_NONE ? none : own[i];
    desc->face_materials = add->face_materials.items;
    desc->materials = add->materials;
    desc->material_count = (size_t)none + 1;
    return GLPICK_OK;
}

static glpick_status describe_placement(adder *add, const gp_file_part *part, double transform[16],
                                        glpick_mesh_desc *desc) {
    const glpick_placement_desc *placement = &add->placement;
    desc->transform = placement->transform;
    desc->instances = placement->instances;
    desc->instance_count = placement->instance_count;
    if (!part->matrices)
        return GLPICK_OK;
    const size_t own = part->instance_count;
    if (!placement->instances && own == 1) {
        gp_matrix_multiply(placement->transform ? placement->transform : gp_identity_matrix,
                           part->matrices, transform);
        desc->transform = transform;
    } else if (!placement->instances) {
        desc->instances = part->matrices;
        desc->instance_count = own;
    } else {
        if (own && placement->instance_count > GLPICK_MAX_COUNT / own)
            return GP_TOO_LARGE(&add->job, NULL, "more than %u instances", GLPICK_MAX_COUNT);
        desc->instance_count *= own;
        GP_TRY(GP_JOB_RESERVE(&add->job, add->instances, 16 * desc->instance_count + 1));
        for (size_t i = 0; i < desc->instance_count; i++)
            gp_matrix_multiply(placement->instances + 16 * (i / own),
                               part->matrices + 16 * (i % own), add->instances.items + 16 * i);
        desc->instances = add->instances.items;
    }
    return GLPICK_OK;
}

static glpick_status add_part(adder *add, const gp_file_part *part) {
    const gp_file_mesh *mesh = &add->model->meshes.items[part->mesh];
    glpick_style style = add->style;
    if (part->hidden)
        style.flags |= GLPICK_HIDDEN;
    if (mesh->single_sided && style.cull == GLPICK_CULL_NONE)
        style.cull = GLPICK_CULL_BACK;
    glpick_mesh_desc desc = mesh->desc;
    desc.flags |= GLPICK_MESH_BORROW;
    desc.style = &style;
    desc.share_mesh = add->first_users[part->mesh];
    double transform[16];
    GP_TRY(describe_placement(add, part, transform, &desc));
    GP_TRY(describe_materials(add, mesh, &desc));
    glpick_object object;
    GP_TRY(gp_job_check_scene(&add->job, add->scene, glpick_scene_add(add->scene, &desc, &object)));
    add->first_users[part->mesh] = add->objects.items[add->objects.count++] = object;
    return gp_job_check_scene(&add->job, add->scene,
                              gp_missing_hide_faces(mesh, add->scene, object));
}

static glpick_status add_all(adder *add) {
    const glpick_model *model = add->model;
    const gp_allocator *allocator = &add->job.allocator;
    add->materials =
        gp_allocate_zeroed(allocator, model->materials.count + 1, sizeof(glpick_material *));
    add->created = gp_allocate_zeroed(allocator, model->materials.count, sizeof(glpick_material *));
    add->first_users = gp_allocate_zeroed(allocator, model->meshes.count, sizeof *add->first_users);
    if (!add->materials || !add->created || !add->first_users ||
        !GP_RESERVE(allocator, add->objects, model->parts.count + 1))
        return GP_NO_MEMORY(&add->job);
    for (size_t i = 0; i < model->materials.count; i++)
        GP_TRY(create_material(add, i));
    for (size_t i = 0; i < model->parts.count; i++)
        GP_TRY(add_part(add, &model->parts.items[i]));
    return GLPICK_OK;
}

glpick_status glpick_model_add(const glpick_model *model, glpick_scene *scene,
                               const glpick_placement_desc *placement, glpick_object *objects,
                               glpick_error *error) {
    if (!model || !scene)
        return GP_FAIL_ARGUMENT(error, "the model or the scene is NULL");
    adder add = {.job = {.error = error, .path = model->name}, .model = model, .scene = scene};
    if (placement)
        GP_TRY(GP_STRUCT_READ(glpick_placement_desc, &add.placement, placement, error));
    if (add.placement.style)
        GP_TRY(GP_STRUCT_READ(glpick_style, &add.style, add.placement.style, error));
    if (add.placement.instance_count && !add.placement.instances)
        return GP_FAIL_ARGUMENT(error, "instance_count is set, but instances is NULL");
    add.style.struct_size = sizeof add.style;

    add.job.allocator = gp_pool_start(&add.job.pool, model->pool.parent);
    const glpick_status status = add_all(&add);
    for (size_t i = add.objects.count; i--;) {
        if (status < 0)
            glpick_scene_remove(scene, add.objects.items[i]);
        else if (objects)
            objects[i] = add.objects.items[i];
    }
    for (size_t i = 0; i < add.created_count; i++)
        glpick_material_release(add.created[i]);
    gp_pool_free_all(&add.job.pool);
    return status;
}
