/* A quick test in floats, which rules out the triangles that a ray clearly misses. It never rules
 * out one that gp_intersect_triangle would accept, if the ray's pad holds the camera's slack. */
#ifndef GP_SCENE_TRIANGLE_FILTER_H
#define GP_SCENE_TRIANGLE_FILTER_H

#include "geometry/ray_walk.h"
#include "scene/mesh.h"

/* A ray as a shear. The axes are reordered so that it runs most nearly along the last. */
typedef struct gp_triangle_filter {
    gp_float4 start[3], slopes[2], pad; /* with the same number in every lane */
    uint8_t axes[3];
    const gp_mesh *mesh;
} gp_triangle_filter;

/* For a walk of the BVH of the mesh's faces. */
void gp_filter_begin(gp_triangle_filter *filter, const gp_mesh *mesh, const gp_ray_walk *walk);

/* Up to four pieces for a filter to test. */
typedef struct gp_filter_job {
    const gp_triangle_filter *filter;
    const uint32_t *pieces;
    uint32_t count;  /* it is taken as 4 if it is more */
    unsigned passed; /* the result: a bit for each piece that the ray may hit */
} gp_filter_job;

enum {
    GP_FILTER_PIECES = 4,
    GP_MOST_FILTER_JOBS = GP_MOST_WALKS * GP_LEAF_ITEMS / GP_FILTER_PIECES
};

/* Does many jobs at once, so that their cache misses overlap. */
void gp_filter_run(gp_filter_job *jobs, size_t count);

#endif
