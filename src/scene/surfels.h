/* The surface of a cloud with GLPICK_SOLID_POINTS: a disc for each point, fitted to its nearest
 * neighbours. The discs are in the mesh's space, so no view and no image size changes them. */
#ifndef GP_SCENE_SURFELS_H
#define GP_SCENE_SURFELS_H

#include "scene/scene.h"

typedef struct gp_surfel {
    float center[3]; /* from `origin` */
    float normal[3];
    float radius;
    float thickness; /* what is this near to its plane lies on it */
} gp_surfel;

typedef struct gp_surfels {
    uint64_t revision; /* the mesh's */
    gp_vec3 origin;
    gp_surfel *items;
    gp_bvh bvh;
} gp_surfels;

/* Call when an object gets a style or a mesh, or its vertices move. */
void gp_note_solid(glpick_scene *scene, const gp_object *object);
/* Fits the surfels that solid objects lack, to meshes that are up to date. The caller holds
 * `updating`. False if memory runs out. */
bool gp_surfels_catch_up(glpick_scene *scene);
/* Takes NULL. */
void gp_surfels_free(const gp_allocator *allocator, gp_surfels *surfels);

static inline bool gp_is_solid(const gp_object *object) {
    return object->style.flags & GLPICK_SOLID_POINTS && object->dimensions & GP_POINTS;
}

static inline gp_vec3 gp_surfel_center(const gp_surfels *surfels, const gp_surfel *surfel) {
    return gp_add(surfels->origin,
                  (gp_vec3){surfel->center[0], surfel->center[1], surfel->center[2]});
}

static inline gp_vec3 gp_surfel_normal(const gp_surfel *surfel) {
    return (gp_vec3){surfel->normal[0], surfel->normal[1], surfel->normal[2]};
}

#endif
