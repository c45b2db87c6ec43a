/* The pieces over a rectangle of the screen, gathered from the BVHs and projected once, for work
 * that would otherwise come back to the BVHs for them many times. */
#ifndef GP_PICK_PROJECTION_H
#define GP_PICK_PROJECTION_H

#include "geometry/screen_bounds.h"
#include "geometry/screen_space.h"
#include "scene/traverse.h"

typedef struct gp_projected_piece {
    gp_piece_view view;
    gp_vec2 pixels[3]; /* of the corners, unless it is clipped */
    gp_bounds bounds;
    uint32_t instance; /* its place in `instances` */
    bool clipped;      /* by a plane in depth */
    bool overlaps;     /* false if it is here only for its face's centre */
} gp_projected_piece;

/* All zero is an empty one. Its arrays are reused. */
typedef struct gp_projected_view {
    gp_bounds bounds; /* the rectangle, and the margin from which a face can hide a point of it */
    GP_ARRAY(gp_instance_view) instances;
    GP_ARRAY(gp_projected_piece) pieces; /* in the BVHs' order, roughly front to back */
    double extents; /* the sum of the pieces' extents, each at most that of `bounds` */
} gp_projected_view;

typedef struct gp_projection_plan {
    gp_bounds bounds;
    bool round; /* only the circle that fits the bounds is needed */
    unsigned dimensions;
    bool with_hidden;  /* otherwise, what one face hides all of may be left out */
    bool with_centers; /* of the faces that are not triangles: see gp_face_center */
    /* It gives up past `most_pieces`, or past `most_small_pieces` while their mean extent is below
     * `small_px`. */
    size_t most_pieces, most_small_pieces;
    double small_px;
    /* Optional. Of an instance that is not wanted, only faces that may hide others are taken. */
    bool (*wanted)(const void *data, const gp_instance_view *instance);
    const void *data;
} gp_projection_plan;

typedef enum gp_projection_result {
    GP_PROJECTED,
    GP_TOO_MANY_PIECES,
    GP_NO_MEMORY
} gp_projection_result;

gp_projection_result gp_project(gp_projected_view *projection, const gp_allocator *allocator,
                                const gp_query_context *ctx, const gp_projection_plan *plan);
void gp_projection_free(gp_projected_view *projection, const gp_allocator *allocator);

/* This many times the camera's slack is wider than gp_intersect_triangle looks beside a face. */
#define GP_SHADOW_SLACKS 64

/* Wider than any face's shadow reaches beside it, in pixels. */
static inline double gp_shadow_margin(const gp_query_context *ctx) {
    return GP_SHADOW_SLACKS * ctx->camera.slack_px + ctx->shadow_px;
}

/* A convex polygon in screen space. */
typedef struct gp_outline {
    gp_vec3 corners[GP_POLYGON_CORNERS];
    int count;
} gp_outline;

/* What the planes in depth leave of a face's piece. It may also be cut to the viewport. */
void gp_outline_of(const gp_piece_view *face, gp_outline *outline);
/* Twice the area on screen, positive if the corners run clockwise. */
double gp_outline_area(const gp_outline *outline);

/* The same for a face that has been projected. */
static inline double gp_projected_area(const gp_projected_piece *face) {
    const gp_vec2 *at = face->pixels;
    if (!face->clipped)
        return gp_cross2((gp_vec2){at[1].x - at[0].x, at[1].y - at[0].y},
                         (gp_vec2){at[2].x - at[0].x, at[2].y - at[0].y});
    gp_outline outline;
    gp_outline_of(&face->view, &outline);
    return gp_outline_area(&outline);
}

#endif
