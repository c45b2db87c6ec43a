/* The front faces along a batch of rays. It gives what gp_front_face does, several times as fast.
 */
#ifndef GP_PICK_RAY_BATCH_H
#define GP_PICK_RAY_BATCH_H

#include "geometry/ray_walk.h"
#include "pick/search.h"

enum { GP_BATCH_RAYS = GP_MOST_WALKS };

/* Working memory, for one thread at a time. */
typedef struct gp_ray_batch gp_ray_batch;

/* NULL if memory runs out. */
gp_ray_batch *gp_ray_batch_create(const gp_allocator *allocator);
/* Takes NULL. */
void gp_ray_batch_destroy(const gp_allocator *allocator, gp_ray_batch *batch);

/* A ray's front face, or NULL, and the context that it is seen in. They last until the next batch.
 */
typedef struct gp_front {
    const gp_element *face;
    const gp_query_context *ctx;
} gp_front;

/* Each takes up to GP_BATCH_RAYS. World-space rays must have been checked. */
void gp_fronts_at_pixels(gp_ray_batch *batch, const gp_query_context *ctx, const gp_vec2 *pixels,
                         size_t count, gp_front *fronts);
void gp_fronts_along_rays(gp_ray_batch *batch, const glpick_scene *scene,
                          const glpick_ray_query *query, const glpick_ray *rays, size_t count,
                          gp_front *fronts);

#endif
