/* A tile's software depth buffer. It rules out elements that are clearly covered, and never
 * selects one. It takes only small, whole and solid faces: those are the ones that would take many
 * shadows to hide anything.
 *
 * Depths at pixel centres cannot show a gap between them, so the buffer also marks where surfaces
 * end. Each side of each triangle adds a hash of its two ends to the pixels around it, with a sign
 * for the side that the triangle lies on. Where two triangles continue a surface their hashes
 * cancel, so only silhouettes and boundaries are left, and no adjacency is needed. A side writes
 * only the four corners of its rectangle, and one pass at the end sums those, as for a summed-area
 * table. */
#include "region/tile.h"

#include <assert.h>

/* A pixel centre may be this far outside a face, in barycentric weight, so that one on a shared
 * edge is not lost to rounding. */
#define EDGE_WEIGHT_SLACK 1e-9
/* An element is taken to be nearer by this share of its depth, so that the rounding of the surface
 * that it lies on does not rule it out. */
#define DEPTH_LIFT 1e-6
/* It is lifted by this many times the scene's rounding too, for both it and the surface. */
#define ROUNDINGS_LIFT 2
#define LARGEST_FACE_PX 32

typedef struct block {
    gp_span columns, rows;
} block;

/* The buffer's pixels whose centres are within `margin` of the bounds. */
static block block_of(const gp_tile *tile, gp_bounds bounds, double margin) {
    return (block){gp_centers_between(bounds.min.x - margin - tile->grid_x,
                                      bounds.max.x + margin - tile->grid_x, tile->grid_width),
                   gp_centers_between(bounds.min.y - margin - tile->grid_y,
                                      bounds.max.y + margin - tile->grid_y, tile->grid_height)};
}

/* Adds a value to every pixel near the bounds, as four differences that gp_tile_draw sums. */
static void add_silhouette(gp_tile *tile, gp_bounds bounds, uint32_t value) {
    const block near = block_of(tile, bounds, 0.5);
    tile->silhouettes[near.rows.first * GP_TILE_GRID + near.columns.first] += value;
    tile->silhouettes[near.rows.first * GP_TILE_GRID + near.columns.end] -= value;
    tile->silhouettes[near.rows.end * GP_TILE_GRID + near.columns.first] -= value;
    tile->silhouettes[near.rows.end * GP_TILE_GRID + near.columns.end] += value;
}

static uint32_t hash_of(gp_vec3 point) {
    uint64_t bits[3];
    memcpy(bits, &point, sizeof bits);
    return (uint32_t)((bits[0] + (bits[1] << 21 | bits[1] >> 43) +
                       (bits[2] << 42 | bits[2] >> 22)) *
                          GP_FIBONACCI_HASH >>
                      32) |
           1;
}

/* A side's value changes sign when its ends are swapped, and when the face's winding does. */
static void note_sides(gp_tile *tile, const gp_projected_piece *face, bool clockwise) {
    const uint32_t hashes[3] = {hash_of(face->view.corners[0]), hash_of(face->view.corners[1]),
                                hash_of(face->view.corners[2])};
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t next = gp_next_corner(i),
                       value = (hashes[i] - hashes[next]) * hashes[i] * hashes[next];
        const gp_bounds side =
            gp_bounds_of(face->pixels[i], face->pixels[next], face->pixels[next]);
        /* The face across a side that is outside the tile may not have been gathered. */
        if (gp_bounds_overlap(side, tile->bounds, 0))
            add_silhouette(tile, side, clockwise ? value : 0 - value);
    }
}

static void draw_face(gp_tile *tile, const gp_projected_piece *face) {
    const gp_camera *camera = &tile->query->ctx->camera;
    const block under = block_of(tile, face->bounds, 0);
    const gp_vec2 *at = face->pixels;
    const gp_vec2 b = {at[1].x - at[0].x, at[1].y - at[0].y},
                  c = {at[2].x - at[0].x, at[2].y - at[0].y};
    const double scale = 1 / gp_cross2(b, c),
                 start = gp_screen_nearness(camera, face->view.corners[0].z);
    const double to_b = gp_screen_nearness(camera, face->view.corners[1].z) - start,
                 to_c = gp_screen_nearness(camera, face->view.corners[2].z) - start;
    note_sides(tile, face, scale > 0);
    for (int32_t y = under.rows.first; y < under.rows.end; y++)
        for (int32_t x = under.columns.first; x < under.columns.end; x++) {
            const gp_vec2 pixel = {tile->grid_x + x + 0.5, tile->grid_y + y + 0.5};
            const gp_vec2 offset = {pixel.x - at[0].x, pixel.y - at[0].y};
            const double u = gp_cross2(offset, c) * scale, v = gp_cross2(b, offset) * scale;
            const bool covered = (u >= -EDGE_WEIGHT_SLACK) & (v >= -EDGE_WEIGHT_SLACK) &
                                 (u + v <= 1 + EDGE_WEIGHT_SLACK);
            double *nearness = &tile->nearness[y * GP_TILE_GRID + x];
            *nearness = gp_max(covered ? start + u * to_b + v * to_c : -HUGE_VAL, *nearness);
        }
}

void gp_tile_draw(gp_tile *tile) {
    const double border = 1;
    tile->grid_x = (int32_t)ceil(tile->bounds.min.x - 0.5 - border);
    tile->grid_y = (int32_t)ceil(tile->bounds.min.y - 0.5 - border);
    tile->grid_width = (int32_t)ceil(tile->bounds.max.x - 0.5 + border) - tile->grid_x;
    tile->grid_height = (int32_t)ceil(tile->bounds.max.y - 0.5 + border) - tile->grid_y;
    assert(tile->grid_width < GP_TILE_GRID && tile->grid_height < GP_TILE_GRID);
    for (int32_t y = 0; y < tile->grid_height; y++)
        for (int32_t x = 0; x < tile->grid_width; x++)
            tile->nearness[y * GP_TILE_GRID + x] = -HUGE_VAL;
    memset(tile->silhouettes, 0, sizeof tile->silhouettes);
    for (size_t i = 0; i < tile->projection.pieces.count; i++) {
        const gp_projected_piece *face = &tile->projection.pieces.items[i];
        if (face->view.dimension == GLPICK_DIMENSION_FACE && !face->clipped &&
            !face->view.instance->mesh->has_holes &&
            gp_bounds_extent(face->bounds) <= LARGEST_FACE_PX)
            draw_face(tile, face);
    }
    for (int32_t y = 0; y < tile->grid_height; y++) {
        uint32_t *row = tile->silhouettes + y * GP_TILE_GRID, sum = 0;
        for (int32_t x = 0; x < tile->grid_width; x++) {
            sum += row[x];
            row[x] = sum + (y ? row[x - GP_TILE_GRID] : 0);
        }
    }
}

bool gp_tile_may_show(const gp_tile *tile, gp_bounds bounds, double depth) {
    const gp_query_context *ctx = tile->query->ctx;
    const double lifted = depth - DEPTH_LIFT * fabs(depth) - ROUNDINGS_LIFT * ctx->rounding;
    const double nearness = gp_screen_nearness(&ctx->camera, gp_max(lifted, ctx->min_depth));
    const block around = block_of(tile, bounds, 1);
    bool shows = false;
    for (int32_t y = around.rows.first; y < around.rows.end && !shows; y++)
        for (int32_t x = around.columns.first; x < around.columns.end; x++)
            shows |= (tile->nearness[y * GP_TILE_GRID + x] <= nearness) |
                     (tile->silhouettes[y * GP_TILE_GRID + x] != 0);
    return shows;
}
