/* Bundles: slivers that run side by side on screen, as those of a pipe or a fan do.
 *
 * No grid can separate them, since each crosses many cells and each cell holds thousands. So a
 * bundle is sorted across its direction, and has a tree of trapezoids over that order.
 *
 * A node of the tree also has a core, which is a trapezoid that its slivers cover without a gap.
 * That is occluder fusion: an edge that passes behind a pipe is ruled out by one shadow, and not by
 * one for each sliver. */
#ifndef GP_PICK_BUNDLES_H
#define GP_PICK_BUNDLES_H

#include "pick/shadow.h"

/* A linear function along a bundle, by its values at the two ends. */
typedef struct gp_rail {
    double start, end;
} gp_rail;

/* What lies between two rails across the bundle, and is no nearer than the third. */
typedef struct gp_trapezoid {
    gp_rail low, high, nearness;
} gp_trapezoid;

typedef struct gp_sliver {
    gp_rail low, high;
    gp_rail nearness[2]; /* of its plane, along those two */
    double from, to;     /* the stretch of the bundle in which it fills all between them */
    uint32_t piece;
    bool clockwise;
} gp_sliver;

typedef struct gp_core {
    gp_trapezoid covered;
    double from, to;
    /* What is this much farther still is hidden for sure, whatever its tolerance. */
    double doubt;
} gp_core;

typedef struct gp_bundle_node {
    gp_trapezoid hull;
    uint32_t first, count; /* its slivers */
    uint32_t children;     /* the first of them, or 0 for a leaf */
    uint32_t visits;
    /* The core is found when it is first needed, and its doubt once that is likely to repay. */
    bool has_core, has_doubt;
    gp_core core;
} gp_bundle_node;

typedef struct gp_bundle {
    /* Functions of screen space: from 0 to 1 along the bundle, and in pixels across it. */
    gp_plane along, across;
    gp_trapezoid hull;
    gp_rail span; /* of `along`, until it is finished */
    gp_bounds bounds;
    uint32_t first, count; /* its slivers */
    uint32_t root;
    /* For a region: what its slivers' searches have cost, and a bit for each equal stretch along it
     * that is known to be hidden. */
    uint32_t steps, hidden_stretches;
    bool stretches_tried;
} gp_bundle;

/* All zero is an empty set. Its arrays are reused. */
typedef struct gp_bundles {
    const gp_projected_piece *pieces; /* that the slivers are of */
    GP_ARRAY(gp_bundle) list;
    GP_ARRAY(gp_sliver) slivers;
    GP_ARRAY(gp_bundle_node) nodes;
    GP_ARRAY(uint64_t) order;
    GP_ARRAY(gp_sliver) spare;
} gp_bundles;

/* Adds a sliver to the last bundle if it fits there, or else starts a bundle with it. False if
 * memory runs out. */
bool gp_bundles_add(gp_bundles *bundles, const gp_allocator *allocator, uint32_t piece);
/* Sorts a bundle that is complete, and builds its tree. False if memory runs out. */
bool gp_bundle_finish(gp_bundles *bundles, const gp_allocator *allocator, gp_bundle *bundle);
void gp_bundles_free(gp_bundles *bundles, const gp_allocator *allocator);

/* The three half-spaces of a trapezoid. The last holds what is no nearer than its nearness. */
void gp_trapezoid_planes(const gp_bundle *bundle, const gp_trapezoid *trapezoid,
                         gp_plane planes[3]);

/* A quadrilateral in screen space that is over and in front of a stretch of the bundle. */
void gp_bundle_outline(const gp_bundle *bundle, double from, double to, gp_outline *outline);

/* A search for a piece that hides a point of screen space.
 *
 * A face also hides what is a little beside it, but at a fan's hub thousands are that near. So
 * slivers are first asked only if they lie over the point. */
typedef struct gp_point_probe {
    gp_vec3 point;
    /* How far beside a face the point may be hidden: the first number, plus the second for each
     * unit of nearness between them, up to the third. */
    double least_px, margin_per_nearness, margin_px;
    bool beside;      /* whether to ask those within the margin too */
    bool passed_near; /* set when one of those is left out */
    bool (*hides)(void *data, uint32_t piece);
    void *data;
} gp_point_probe;

/* Returns the place in `slivers` of one that hides the point, or GLPICK_NONE. Where a core surely
 * does, that is any sliver of its node, and none is asked. */
uint32_t gp_bundle_search(gp_bundles *bundles, const gp_bundle *bundle, gp_point_probe *probe);
/* The shadow of the largest core that has this sliver and hides the point. False if none does.
 * With `sure`, it leaves out what is in doubt. */
bool gp_bundle_shadow(gp_bundles *bundles, const gp_bundle *bundle, uint32_t sliver, gp_vec3 point,
                      bool sure, gp_shadow *shadow);

#endif
