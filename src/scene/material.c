#include "scene/material.h"

#include "scene/scene.h"

enum { LARGEST_MASK_SIDE = 65536 };

static glpick_status check(const glpick_material_desc *desc, glpick_error *error) {
    GP_TRY(gp_check_flags(desc->flags, GLPICK_MATERIAL_BLENDED, "a material", error));
    if ((unsigned)desc->wrap_u > GLPICK_WRAP_MIRROR || (unsigned)desc->wrap_v > GLPICK_WRAP_MIRROR)
        return GP_FAIL_ARGUMENT(error, "unknown wrap mode in the material");
    if (!(desc->cutoff >= 0))
        return GP_FAIL_ARGUMENT(error, "the alpha cutoff is negative or NaN");
    if (desc->alpha && (!desc->width || !desc->height || desc->width > LARGEST_MASK_SIDE ||
                        desc->height > LARGEST_MASK_SIDE))
        return GP_FAIL_ARGUMENT(error, "the alpha mask is %ux%u; each side must be from 1 to %d",
                                desc->width, desc->height, LARGEST_MASK_SIDE);
    return GLPICK_OK;
}

static bool cut_holes(glpick_material *material, const glpick_material_desc *desc) {
    uint8_t *solid = gp_allocate(&material->scene->allocator, desc->width, desc->height);
    if (!solid)
        return false;
    const size_t stride = desc->alpha_stride ? desc->alpha_stride : 1;
    const double cutoff = desc->cutoff > 0 ? desc->cutoff : 0.5;
    bool all_solid = true;
    for (size_t i = 0; i < (size_t)desc->width * desc->height; i++) {
        solid[i] = desc->alpha[i * stride] / 255.0 >= cutoff;
        all_solid &= solid[i];
    }
    if (all_solid)
        gp_free(&material->scene->allocator, solid);
    else
        material->solid = solid;
    return true;
}

glpick_status glpick_material_create(glpick_scene *scene, const glpick_material_desc *desc,
                                     glpick_material **material) {
    if (!scene)
        return GLPICK_ERROR_ARGUMENT;
    if (!material)
        return GP_FAIL_ARGUMENT(&scene->error, "the place for the material is NULL");
    glpick_material_desc read;
    GP_TRY(GP_STRUCT_READ(glpick_material_desc, &read, desc, &scene->error));
    GP_TRY(check(&read, &scene->error));
    glpick_material *made = gp_allocate(&scene->allocator, 1, sizeof *made);
    if (!made)
        return GP_FAIL_MEMORY(&scene->error);
    *made = (glpick_material){.scene = scene,
                              .users = 1,
                              .id = ++scene->last_id,
                              .blended = read.flags & GLPICK_MATERIAL_BLENDED,
                              .width = read.width,
                              .height = read.height,
                              .wrap_u = read.wrap_u,
                              .wrap_v = read.wrap_v};
    if (read.alpha && !cut_holes(made, &read)) {
        gp_free(&scene->allocator, made);
        return GP_FAIL_MEMORY(&scene->error);
    }
    scene->users++;
    *material = made;
    return GLPICK_OK;
}

void glpick_material_release(glpick_material *material) {
    if (!material || --material->users)
        return;
    glpick_scene *scene = material->scene;
    gp_free(&scene->allocator, material->solid);
    gp_free(&scene->allocator, material);
    gp_scene_release(scene);
}

const float *gp_piece_uv(const gp_mesh *mesh, const gp_piece *piece, int corner) {
    static const float NO_UV[2] = {0, 0};
    if (!mesh->uvs)
        return NO_UV;
    return mesh->uvs + 2 * (size_t)(mesh->corner_uvs ? piece->first_corner + piece->corners[corner]
                                                     : piece->vertices[corner]);
}

void gp_piece_uv_at(const gp_mesh *mesh, const gp_piece *piece, const double weights[3],
                    double uv[2]) {
    const float *a = gp_piece_uv(mesh, piece, 0), *b = gp_piece_uv(mesh, piece, 1),
                *c = gp_piece_uv(mesh, piece, 2);
    for (int i = 0; i < 2; i++)
        uv[i] = a[i] + weights[1] * ((double)b[i] - a[i]) + weights[2] * ((double)c[i] - a[i]);
}

/* This must agree with texel_at in shaders/id_pass.frag. */
static size_t texel_at(double coordinate, uint32_t size, glpick_wrap wrap) {
    if (wrap == GLPICK_WRAP_REPEAT)
        coordinate -= floor(coordinate);
    else if (wrap == GLPICK_WRAP_MIRROR)
        coordinate = 1 - fabs(coordinate - 2 * floor(coordinate / 2) - 1);
    return (size_t)gp_clamp(coordinate * size, 0, size - 1);
}

bool gp_piece_has_hole_at(const gp_mesh *mesh, uint32_t number, const double weights[3]) {
    const glpick_material *material = gp_piece_mask(mesh, number);
    if (!material)
        return false;
    const gp_piece piece = gp_piece_of(&mesh->primitives[GLPICK_DIMENSION_FACE], number);
    double uv[2];
    gp_piece_uv_at(mesh, &piece, weights, uv);
    return !material->solid[texel_at(uv[1], material->height, material->wrap_v) * material->width +
                            texel_at(uv[0], material->width, material->wrap_u)];
}
