#include "scene/material.h"

#include "base/error.h"

enum { LARGEST_MASK_SIDE = 65536 };

static glpick_status check(const glpick_material_desc *desc, glpick_error *error) {
    if (desc->flags & ~(uint32_t)GLPICK_MATERIAL_BLENDED)
        return GP_FAIL_ARGUMENT(error, "unknown material flags 0x%x", desc->flags);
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
    uint8_t *solid = gp_allocate(&material->allocator, desc->width, desc->height);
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
        gp_free(&material->allocator, solid);
    else
        material->solid = solid;
    return true;
}

glpick_status gp_material_create(const gp_allocator *allocator, const glpick_material_desc *desc,
                                 uint64_t id, glpick_material **created, glpick_error *error) {
    GP_TRY(check(desc, error));
    glpick_material *material = gp_allocate(allocator, 1, sizeof *material);
    if (!material)
        return GP_FAIL_MEMORY(error);
    *material = (glpick_material){.allocator = *allocator,
                                  .users = 1,
                                  .id = id,
                                  .blended = desc->flags & GLPICK_MATERIAL_BLENDED,
                                  .width = desc->width,
                                  .height = desc->height,
                                  .wrap_u = desc->wrap_u,
                                  .wrap_v = desc->wrap_v};
    if (desc->alpha && !cut_holes(material, desc)) {
        gp_free(allocator, material);
        return GP_FAIL_MEMORY(error);
    }
    *created = material;
    return GLPICK_OK;
}

void glpick_material_release(glpick_material *material) {
    if (!material || --material->users)
        return;
    const gp_allocator allocator = material->allocator;
    gp_free(&allocator, material->solid);
    gp_free(&allocator, material);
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

/* The same rule as shaders/id_pass.frag has. */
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
