/* One tile of a region: the pieces over it, and which points of it they hide.
 *
 * Testing many points against a tile's faces at once costs a fraction of a ray for each. It is
 * only a filter: gp_face_hides has the last word. */
#ifndef GP_REGION_TILE_H
#define GP_REGION_TILE_H

#include "region/region.h"

#define GP_TILE_PX 64
enum { GP_TILE_GRID = GP_TILE_PX + 4 };

typedef struct gp_tile_piece {
    gp_vec3 corners[3];
    gp_vec2 pixels[3]; /* of the corners, unless it is clipped */
    gp_bounds bounds;
    double min_depth;
    uint32_t instance, number;
    uint32_t candidates[3]; /* for its corners' elements, or GLPICK_NONE */
    uint8_t dimension;
    bool clipped; /* by a plane in depth */
    bool behind;  /* one of its samples was hidden */
    bool put_off;
    bool overlaps; /* else it is here only for its face's centre */
} gp_tile_piece;

/* A point of an element. If nothing hides it, the element is selected. */
typedef struct gp_sample {
    gp_vec2 pixel;
    double depth;
    uint32_t candidate, piece;
} gp_sample;

typedef struct gp_candidate {
    uint64_t key;
    uint32_t instance;
    uint8_t element_dimension;
    bool open; /* neither selected nor ruled out yet */
    bool selected;
} gp_candidate;

/* All zero but the first two fields is an empty one; its arrays are used again. */
typedef struct gp_tile {
    const gp_region_query *query;
    const gp_allocator *allocator;
    gp_bounds bounds; /* half-open */
    bool inside;      /* all of it is in the region */
    GP_ARRAY(gp_instance_view) instances;
    GP_ARRAY(gp_tile_piece) pieces;
    GP_ARRAY(gp_candidate) candidates;
    GP_ARRAY(uint32_t) table; /* finds a candidate by its key */
    GP_ARRAY(gp_sample) samples;
    GP_ARRAY(float) sorted_places;
    GP_ARRAY(uint32_t) sorted_numbers;

    /* The front face at each pixel centre of the tile and, with `has_border`, next to it. */
    int32_t grid_x, grid_y, grid_width, grid_height;
    bool has_border;
    double nearness[GP_TILE_GRID * GP_TILE_GRID];
    uint32_t owners[GP_TILE_GRID * GP_TILE_GRID];
    /* Not zero beside a silhouette or a boundary, where there may be a gap between pixel centres.
     */
    uint32_t silhouettes[GP_TILE_GRID * GP_TILE_GRID];
} gp_tile;

/* Whether a point is the tile's, and in the region. */
static inline bool gp_tile_has(const gp_tile *tile, gp_vec2 pixel) {
    const gp_region_shape *shape = tile->query->shape;
    return gp_bounds_have(tile->bounds, pixel, shape->slack_px) &&
           (tile->inside || gp_shape_has(shape, pixel));
}

/* Selects the candidates of the samples that nothing hides, and empties the samples. Samples
 * `near_sides` of faces are also hidden if their face goes behind something from there. False if
 * memory runs out. */
bool gp_tile_resolve(gp_tile *tile, bool near_sides);
/* Fills the grid. */
void gp_tile_draw(gp_tile *tile);
/* False only if the grid shows an unbroken surface nearer than this depth all over and round the
 * bounds. */
bool gp_tile_may_show(const gp_tile *tile, gp_bounds bounds, double depth);
/* Decides the candidates of the tile's pieces, unless that takes the grid and the tile is more
 * than GP_TILE_PX a side. False if memory runs out. */
bool gp_tile_decide(gp_tile *tile, bool *too_large);

#endif
