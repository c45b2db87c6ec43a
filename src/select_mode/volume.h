/* The pick volume in one instance's own space, and the depths of what a piece has inside it. */
#ifndef GP_SELECT_MODE_VOLUME_H
#define GP_SELECT_MODE_VOLUME_H

#include "select_mode/selector.h"

enum { GP_PICK_VOLUME_PLANES = 6 + GLPICK_MAX_CLIP_PLANES };

typedef struct gp_pick_volume {
    gp_plane planes[GP_PICK_VOLUME_PLANES];
    int plane_count;
    const gp_camera *camera;
    gp_affine to_raster;
    glpick_cull cull;
    bool mirrored;
} gp_pick_volume;

/* The selector's viewport must have pixels. */
void gp_pick_volume_place(gp_pick_volume *volume, const glpick_selector *selector,
                          const gp_affine *to_world, glpick_cull cull);
/* Clips a point, a segment or a triangle, of 1 to 3 corners, and gives the window depths of what is
 * left. False if it is outside or culled. */
bool gp_pick_volume_depths(const gp_pick_volume *volume, const gp_vec3 corners[3], int count,
                           gp_depth_range *depths);

#endif
