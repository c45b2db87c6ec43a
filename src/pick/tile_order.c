/* A counting sort. The points' bounding rectangle is cut into tiles, which are taken row by row.
 * They are tall, so that a batch of points in a row fills a square wherever it starts. */
#include "pick/tile_order.h"

#include "geometry/camera.h"

#include <assert.h>

enum {
    POINTS_PER_SQUARE = 64,
    TILES_PER_SQUARE = 4,
    MOST_TILES = GP_MOST_ORDERED / POINTS_PER_SQUARE * TILES_PER_SQUARE
};

typedef struct tiling {
    gp_vec2 low, per_unit, last;
    int columns;
} tiling;

/* gp_clamp gives its lower limit for NaN, which a rectangle with no size or a vast one leads to. */
static inline int tile_of(const tiling *tiles, const double *xy) {
    return (int)gp_clamp((xy[0] - tiles->low.x) * tiles->per_unit.x, 0, tiles->last.x) +
           (int)gp_clamp((xy[1] - tiles->low.y) * tiles->per_unit.y, 0, tiles->last.y) *
               tiles->columns;
}

void gp_order_by_tiles(const double *xy, size_t count, uint16_t *order) {
    assert(count > 0 && count <= GP_MOST_ORDERED);
    gp_vec2 low = {xy[0], xy[1]}, high = low;
    for (size_t i = 1; i < count; i++) {
        low = (gp_vec2){gp_min(low.x, xy[2 * i]), gp_min(low.y, xy[2 * i + 1])};
        high = (gp_vec2){gp_max(high.x, xy[2 * i]), gp_max(high.y, xy[2 * i + 1])};
    }
    const gp_vec2 size = {high.x - low.x, high.y - low.y};
    const int wanted = (int)((count - 1) / POINTS_PER_SQUARE + 1);
    const int rows = (int)gp_clamp(sqrt(wanted * size.y / size.x) + 0.5, 1, wanted),
              columns = wanted / rows * TILES_PER_SQUARE;
    const tiling tiles = {low, {columns / size.x, rows / size.y}, {columns - 1, rows - 1}, columns};

    uint16_t starts[MOST_TILES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[tile_of(&tiles, xy + 2 * i) + 1]++;
    for (int tile = 1; tile < rows * columns; tile++)
        starts[tile] = (uint16_t)(starts[tile] + starts[tile - 1]);
    for (size_t i = 0; i < count; i++)
        order[starts[tile_of(&tiles, xy + 2 * i)]++] = (uint16_t)i;
}
