/* One tile of a region: the pieces over it, and which of their elements show.
 *
 * tiling.c projects a tile's pieces, and the depth buffer of tile_depth.c drops most hidden ones.
 * tile_decide.c tries each element at its centre, and visible_part.c searches what is left open. */
#ifndef GP_REGION_TILE_H
#define GP_REGION_TILE_H

#include "region/region.h"

/* The largest tile that has a depth buffer. */
#define GP_TILE_PX 64
/* The depth buffer's stride: a tile, its border, and room for the silhouettes' differences. */
enum { GP_TILE_GRID = GP_TILE_PX + 4 };

/* What the query may select: an element, a group or an object. */
typedef struct gp_candidate {
    uint64_t key;
    uint32_t instance; /* its place in the projection's `instances` */
    bool open;         /* whether another piece may yet select it */
    bool selected;
} gp_candidate;

/* The element at one corner of a piece, and the candidate that it would select. */
typedef struct gp_open_element {
    uint32_t piece, corner, candidate;
} gp_open_element;

/* An empty one is all zero but for the first two fields. Its arrays are reused. */
typedef struct gp_tile {
    const gp_region_query *query;
    const gp_allocator *allocator;
    gp_bounds bounds; /* half-open */
    bool inside;      /* all of it is in the region */
    gp_projected_view projection;
    gp_occluder_grid grid;
    gp_occluder occluder;
    GP_ARRAY(gp_candidate) candidates;
    GP_ARRAY(uint32_t) table; /* a hash table of the candidates */
    GP_ARRAY(gp_open_element) open_elements;

    /* For visible_part.c: a stack of polygons, and the last point that it found to show, or NaN. */
    GP_ARRAY(gp_vec3) part_corners;
    GP_ARRAY(int) part_sizes;
    gp_vec2 last_shown;
    /* Empty, or for each pixel, the nearness from which on its centre is known to be hidden. */
    GP_ARRAY(double) hidden_from;

    /* The depth buffer, at each pixel centre of the tile and of one more pixel all around. */
    bool has_depths;
    int32_t grid_x, grid_y, grid_width, grid_height;
    double nearness[GP_TILE_GRID * GP_TILE_GRID];
    /* Not zero near a silhouette or a boundary, where a gap may lie between pixel centres. */
    uint32_t silhouettes[GP_TILE_GRID * GP_TILE_GRID];
} gp_tile;

/* Whether a point is the tile's, and in the region. */
static inline bool gp_tile_has(const gp_tile *tile, gp_vec2 pixel) {
    const gp_region_shape *shape = tile->query->shape;
    return gp_bounds_have(tile->bounds, pixel, shape->slack_px) &&
           (tile->inside || gp_shape_has(shape, pixel));
}

/* Fills the depth buffer. */
void gp_tile_draw(gp_tile *tile);
/* False only if the depth buffer shows an unbroken surface, nearer than this depth, all over the
 * bounds and around them. */
bool gp_tile_may_show(const gp_tile *tile, gp_bounds bounds, double depth);

/* These two are false if memory runs out. */

/* Finds whether some of a piece's face, or of its edge at a corner, shows in the tile and the
 * region. With GLPICK_THROUGH, only its own holes hide it. */
bool gp_part_shows(gp_tile *tile, const gp_projected_piece *piece, glpick_dimension dimension,
                   uint32_t corner, bool *shows);
/* Decides the candidates of the tile's projection. */
bool gp_tile_decide(gp_tile *tile);

#endif
