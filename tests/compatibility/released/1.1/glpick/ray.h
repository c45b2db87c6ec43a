/* Rays: against simple shapes, and into a scene. Nothing here needs GL. */
#ifndef GLPICK_RAY_H
#define GLPICK_RAY_H

#include "pick.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It never grows. Distances along it are in world units, whatever the direction's length. */
typedef struct glpick_ray {
    double origin[3];
    double direction[3]; /* not zero */
    double length;       /* 0 means no end */
} glpick_ray;

typedef enum glpick_ray_target {
    GLPICK_RAY_FACES = 0,  /* lines and points have no width in the world, so no ray meets them */
    GLPICK_RAY_BOXES = 1,  /* coarse: each instance's object-space box, placed in the world */
    GLPICK_RAY_SPHERES = 2 /* coarse: the world-space sphere round that box */
} glpick_ray_target;

typedef struct glpick_ray_query {
    uint32_t struct_size;
    glpick_ray_target target;
    uint64_t layers; /* as in glpick_query */
    uint32_t flags;  /* GLPICK_PASS_BLENDED */
    uint32_t reserved;
    glpick_filter_fn filter;
    void *filter_context;
} glpick_ray_query;

enum glpick_ray_arrays_flags {
    GLPICK_ONE_ORIGIN = 1,   /* `origins` has just one, which all the rays share */
    GLPICK_ONE_DIRECTION = 2 /* the same for `directions` */
};

/* Many rays, with an array for each field of glpick_ray. */
typedef struct glpick_ray_arrays {
    uint32_t struct_size;
    uint32_t flags; /* glpick_ray_arrays_flags */
    size_t count;
    const double *origins;    /* three for each ray */
    const double *directions; /* three */
    const double *lengths;    /* NULL means that no ray has an end */
} glpick_ray_arrays;

/* The ray through cursor coordinates (x, y) as given, from the near plane to the far plane. Its
 * direction has length 1. Add half a pixel to go through a pixel's centre. */
GLPICK_API glpick_status glpick_cursor_ray(const glpick_view *view, double x, double y,
                                           glpick_ray *ray, glpick_error *error);

/* Each gives the distance at which the ray first meets the shape's surface, from either side, or
 * INFINITY for a miss. A plane is a, b, c, d with ax + by + cz + d = 0. The triangle test is
 * watertight along shared edges; `weights` may be NULL. */
GLPICK_API glpick_status glpick_ray_sphere(const glpick_ray *ray, const double center[3],
                                           double radius, double *distance, glpick_error *error);
GLPICK_API glpick_status glpick_ray_box(const glpick_ray *ray, const double min[3],
                                        const double max[3], double *distance, glpick_error *error);
GLPICK_API glpick_status glpick_ray_plane(const glpick_ray *ray, const double plane[4],
                                          double *distance, glpick_error *error);
GLPICK_API glpick_status glpick_ray_triangle(const glpick_ray *ray, const double corners[9],
                                             double *distance, double weights[3],
                                             glpick_error *error);

/* The nearest hit along a world-space ray, with culling, clip planes and cut-outs honoured. An
 * unpickable or filtered face stops the ray, as it does a pick; a coarse cast skips such objects.
 * `query` may be NULL. */
GLPICK_API glpick_status glpick_cast_ray(glpick_picker *picker, const glpick_ray *ray,
                                         const glpick_ray_query *query, glpick_hit *hit);
/* What glpick_cast_ray gives for each of many rays. The work is shared among the scene's threads,
 * unless the query has a filter. The error for bad rays names the first of them. After a failure,
 * the arrays' contents mean nothing. */
GLPICK_API glpick_status glpick_cast_rays(glpick_picker *picker, const glpick_ray_arrays *rays,
                                          const glpick_ray_query *query,
                                          const glpick_hit_arrays *hits);
/* Every hit along the ray, in order. Read them with glpick_picker_get_hit. */
GLPICK_API glpick_status glpick_cast_ray_all(glpick_picker *picker, const glpick_ray *ray,
                                             const glpick_ray_query *query, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
