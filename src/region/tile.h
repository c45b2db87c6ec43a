/* One tile of a region: the pieces over it, and which points of it they hide.
 *
 * A candidate is an element that may be selected, and a sample is a point of one. A candidate is
 * selected once nothing hides one of its samples. tiling.c gathers a tile's pieces, tile_decide.c
 * chooses the samples with the help of the depth buffer in tile_depth.c, and tile_samples.c tests
 * them. Testing many samples at once costs a fraction of a ray for each. It only finds the faces
 * that may hide a sample, and gp_face_hides decides, as it does for a pick. */
#ifndef GP_REGION_TILE_H
#define GP_REGION_TILE_H

#include "region/region.h"

#define GP_TILE_PX 64
/* The depth buffer's stride: a tile, its border, and room for the silhouettes' differences. */
enum { GP_TILE_GRID = GP_TILE_PX + 4 };
/* A margin of this many times slack_px is wider than gp_intersect_triangle looks beside a face. */
#define GP_OCCLUDER_SLACKS 64
/* 2^64 over the golden ratio. The high half of a product with it is a good hash. */
#define GP_FIBONACCI_HASH 0x9e3779b97f4a7c15u

typedef struct gp_tile_piece {
    gp_piece_view view;
    gp_vec2 pixels[3]; /* of the corners, unless it is clipped */
    gp_bounds bounds;
    double min_depth;
    uint32_t instance;      /* its place in the tile's `instances` */
    uint32_t candidates[3]; /* for its corners' elements, or GLPICK_NONE */
    bool clipped;           /* by a plane in depth */
    bool behind;            /* one of its samples was hidden */
    bool put_off;           /* as an occluder: see test_faces */
    bool overlaps;          /* false if it is here only for its face's centre */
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

/* An empty one is all zero but for the first two fields. Its arrays are reused. */
typedef struct gp_tile {
    const gp_region_query *query;
    const gp_allocator *allocator;
    gp_bounds bounds; /* half-open */
    bool inside;      /* all of it is in the region */
    GP_ARRAY(gp_instance_view) instances;
    GP_ARRAY(gp_tile_piece) pieces;
    GP_ARRAY(gp_candidate) candidates;
    GP_ARRAY(uint32_t) table; /* a hash table of the candidates */
    GP_ARRAY(gp_sample) samples;
    GP_ARRAY(float) sorted_places;
    GP_ARRAY(uint32_t) sorted_numbers;

    /* The depth buffer: the front face at each pixel centre of the tile, and with `has_border`, of
     * one more pixel all around. */
    int32_t grid_x, grid_y, grid_width, grid_height;
    bool has_border;
    double nearness[GP_TILE_GRID * GP_TILE_GRID];
    uint32_t owners[GP_TILE_GRID * GP_TILE_GRID];
    /* Not zero near a silhouette or a boundary, where a gap may lie between pixel centres. */
    uint32_t silhouettes[GP_TILE_GRID * GP_TILE_GRID];
} gp_tile;

/* Whether a point is the tile's, and in the region. */
static inline bool gp_tile_has(const gp_tile *tile, gp_vec2 pixel) {
    const gp_region_shape *shape = tile->query->shape;
    return gp_bounds_have(tile->bounds, pixel, shape->slack_px) &&
           (tile->inside || gp_shape_has(shape, pixel));
}

/* Selects the candidates of the samples that nothing hides, and empties the samples. `near_sides`
 * is for samples near the sides of their faces. Such a sample is also hidden if its face dips
 * behind the occluder from there. False if memory runs out. */
bool gp_tile_resolve(gp_tile *tile, bool near_sides);
/* Fills the depth buffer. */
void gp_tile_draw(gp_tile *tile);
/* False only if the depth buffer shows an unbroken surface, nearer than this depth, all over the
 * bounds and around them. */
bool gp_tile_may_show(const gp_tile *tile, gp_bounds bounds, double depth);
/* Decides the candidates of the tile's pieces. Sets `*too_large` instead if that needs the depth
 * buffer and a side of the tile is over GP_TILE_PX. False if memory runs out. */
bool gp_tile_decide(gp_tile *tile, bool *too_large);

#endif
