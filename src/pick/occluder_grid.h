/* The faces of a projection, binned into a grid on screen. Finding those over a point then costs a
 * fraction of a ray, whatever shape they have and however many objects they come from. */
#ifndef GP_PICK_OCCLUDER_GRID_H
#define GP_PICK_OCCLUDER_GRID_H

#include "pick/bundles.h"
#include "pick/visibility.h"

/* 2^64 over the golden ratio. The high half of a product with it is a good hash. */
#define GP_FIBONACCI_HASH 0x9e3779b97f4a7c15u

/* A face or a bundle, as four linear functions of a pixel in SIMD lanes. It can hide a point only
 * where the first three are not negative, and the last is at least the point's nearness. */
typedef struct gp_grid_entry {
    float x[4], y[4], offset[4];
} gp_grid_entry;

typedef struct gp_grid_item {
    gp_bounds bounds;
    uint32_t piece;  /* of a face */
    uint32_t bundle; /* GLPICK_NONE for a face */
} gp_grid_item;

/* All zero is an empty one. Its arrays are reused. */
typedef struct gp_occluder_grid {
    const gp_query_context *ctx;
    const gp_projected_view *projection;
    /* Floats get places from the projection's corner, and nearness from 0 to 1. */
    double least_nearness, nearness_scale;
    double margin_px;
    gp_vec2 origin, cells_per_px;
    int32_t columns, rows;
    GP_ARRAY(gp_grid_entry) entries;
    GP_ARRAY(gp_grid_item) items;     /* one for each entry */
    GP_ARRAY(uint32_t) starts;        /* of each cell in `contents`, and the end */
    GP_ARRAY(uint32_t) contents;      /* the cells' entries */
    GP_ARRAY(uint32_t) piece_bundles; /* for each piece, its bundle or GLPICK_NONE */
    gp_bundles bundles;
} gp_occluder_grid;

/* The face that a search found. */
typedef struct gp_grid_place {
    uint32_t piece, sliver;
    const gp_bundle *bundle; /* NULL if it is in none */
} gp_grid_place;

/* The projection must outlive it. On average a face is in at most about `cells_per_face` cells, and
 * more make searches quicker. False if memory runs out. */
bool gp_grid_build(gp_occluder_grid *grid, const gp_allocator *allocator,
                   const gp_query_context *ctx, const gp_projected_view *projection,
                   double cells_per_face);
void gp_grid_free(gp_occluder_grid *grid, const gp_allocator *allocator);

/* NULL for a piece that is in none. */
static inline gp_bundle *gp_grid_bundle_of(const gp_occluder_grid *grid,
                                           const gp_projected_piece *piece) {
    const uint32_t number = grid->piece_bundles.items[piece - grid->projection->pieces.items];
    return number == GLPICK_NONE ? NULL : &grid->bundles.list.items[number];
}

/* Looks for a face that hides a point of the projection's rectangle, and asks `hides` about those
 * that may. The bundle of the piece `own_piece`, which may be GLPICK_NONE, is tried first. `place`
 * is set only if there is one, and is all zero or that of an earlier search. */
bool gp_grid_search(gp_occluder_grid *grid, const gp_target *target, uint32_t own_piece,
                    bool (*hides)(void *data, uint32_t piece), void *data, gp_grid_place *place);

#endif
