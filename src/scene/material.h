/* What a surface lets through: holes cut by an alpha mask, and translucency. */
#ifndef GP_SCENE_MATERIAL_H
#define GP_SCENE_MATERIAL_H

#include "scene/mesh.h"

struct glpick_material {
    /* A material keeps its scene's struct alive, so that no later scene can have that address. */
    glpick_scene *scene;
    size_t users;
    uint64_t id; /* never used again in its scene */
    bool blended;
    uint8_t *solid; /* 1 or 0 for each texel; NULL if there are no holes */
    uint32_t width, height;
    glpick_wrap wrap_u, wrap_v;
};

/* NULL for an opaque face. */
static inline const glpick_material *gp_face_material(const gp_mesh *mesh, uint32_t face) {
    if (!mesh->material_count)
        return NULL;
    return mesh->materials[mesh->face_materials ? mesh->face_materials[face] : 0];
}

/* The material of a face's piece if that has holes, else NULL. */
static inline const glpick_material *gp_piece_mask(const gp_mesh *mesh, uint32_t piece) {
    const glpick_material *material =
        gp_face_material(mesh, gp_piece_primitive(&mesh->primitives[GLPICK_DIMENSION_FACE], piece));
    return material && material->solid ? material : NULL;
}

/* The u, v pair at one corner of a face's piece; zero where the mesh has none. */
const float *gp_piece_uv(const gp_mesh *mesh, const gp_piece *piece, int corner);
/* The same at a point of the piece. */
void gp_piece_uv_at(const gp_mesh *mesh, const gp_piece *piece, const double weights[3],
                    double uv[2]);
/* Whether a point of a face's piece lies in a hole. */
bool gp_piece_has_hole_at(const gp_mesh *mesh, uint32_t number, const double weights[3]);

#endif
