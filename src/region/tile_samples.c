/* Tests a tile's samples against its faces. The samples are sorted into a grid, and each face runs
 * along the rows under it, four samples at a time. */
#include "region/tile.h"

enum { MOST_CELLS_ACROSS = 256, NARROW = 32, AT_ONCE = 4, BLOCKS = 16 };

typedef struct grid {
    gp_tile *tile;
    bool near_sides;
    double margin_px; /* wider than the rounding of floats, and than gp_face_hides looks */
    int rows, columns;
    gp_vec2 origin, scale;
    const uint32_t *starts; /* of each cell, and the end */
    /* The samples in that order. A hidden one's depth becomes minus infinity. */
    float *x, *y, *depths;
    uint32_t *candidates, *numbers;
    float farthest[BLOCKS][BLOCKS]; /* of the samples that are left, in each block of cells */
} grid;

static int row_at(const grid *cells, double y) {
    return (int)gp_clamp(y * cells->scale.y, 0, cells->rows - 1);
}

static int column_at(const grid *cells, double x) {
    return (int)gp_clamp(x * cells->scale.x, 0, cells->columns - 1);
}

static gp_vec2 in_grid(const grid *cells, gp_vec2 pixel) {
    return (gp_vec2){pixel.x - cells->origin.x, pixel.y - cells->origin.y};
}

static int cell_of(const grid *cells, gp_vec2 place) {
    return row_at(cells, place.y) * cells->columns + column_at(cells, place.x);
}

static bool make_grid(gp_tile *tile, grid *cells) {
    const size_t count = tile->samples.count, padded = count + AT_ONCE;
    gp_bounds bounds = {tile->samples.items[0].pixel, tile->samples.items[0].pixel};
    for (size_t i = 1; i < count; i++)
        bounds = gp_bounds_of(bounds.min, bounds.max, tile->samples.items[i].pixel);
    cells->rows = (int)gp_clamp(sqrt((double)count) / 2, 1, MOST_CELLS_ACROSS);
    cells->columns = 4 * cells->rows;
    cells->margin_px = 1e-3 + 1e-6 * (bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y) +
                       64 * tile->query->ctx->camera.slack_px;
    cells->origin = bounds.min;
    cells->scale = (gp_vec2){cells->columns / (bounds.max.x - bounds.min.x + 1e-9),
                             cells->rows / (bounds.max.y - bounds.min.y + 1e-9)};
    const size_t start_count = (size_t)cells->rows * (size_t)cells->columns + 1;
    if (!GP_RESERVE(tile->allocator, tile->sorted_places, 3 * padded) ||
        !GP_RESERVE(tile->allocator, tile->sorted_numbers, 2 * padded + start_count))
        return false;
    cells->x = tile->sorted_places.items;
    cells->y = cells->x + padded;
    cells->depths = cells->y + padded;
    cells->candidates = tile->sorted_numbers.items;
    cells->numbers = cells->candidates + padded;
    uint32_t *starts = memset(cells->numbers + padded, 0, start_count * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[cell_of(cells, in_grid(cells, tile->samples.items[i].pixel))]++;
    for (size_t i = 1; i < start_count; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < padded; i++) {
        const gp_sample *sample = &tile->samples.items[i < count ? i : 0];
        const gp_vec2 at = in_grid(cells, sample->pixel);
        const size_t place = i < count ? --starts[cell_of(cells, at)] : i;
        cells->x[place] = (float)at.x;
        cells->y[place] = (float)at.y;
        cells->depths[place] = i < count ? (float)sample->depth : -HUGE_VALF;
        cells->candidates[place] = sample->candidate;
        cells->numbers[place] = (uint32_t)i;
    }
    cells->starts = starts;
    return true;
}

static gp_target target_of(const gp_tile *tile, const gp_sample *sample) {
    const gp_candidate *candidate = &tile->candidates.items[sample->candidate];
    const gp_instance_view *instance = &tile->instances.items[candidate->instance];
    return (gp_target){.at = gp_from_pixel(&tile->query->ctx->camera, sample->pixel, sample->depth),
                       .pixel = sample->pixel,
                       .surface_tolerance = instance->object->style.surface_tolerance,
                       .object = instance->object,
                       .instance = instance->number,
                       .kind = (glpick_element_kind)candidate->element_dimension,
                       .key = candidate->key};
}

static bool hides(const grid *cells, const gp_tile_piece *face, const gp_sample *sample) {
    const gp_tile *tile = cells->tile;
    gp_target target = target_of(tile, sample);
    gp_vec3 ends[2] = {target.at};
    if (cells->near_sides) {
        const gp_vec3 *own = tile->pieces.items[sample->piece].corners;
        ends[1] = gp_scale(gp_add(own[0], gp_add(own[1], own[2])), 1.0 / 3);
        /* From a corner that the two faces share, any dip counts, however long the face is. */
        for (int i = 0; i < 9; i++)
            if (gp_equal(own[i / 3], face->corners[i % 3]))
                ends[0] = own[i / 3];
        target.ends = ends;
    }
    return gp_face_hides(tile->query->ctx, &tile->instances.items[face->instance], face->number,
                         face->corners, &target);
}

/* A face's three sides, as functions of a place that are positive inside it and a little beyond. */
typedef struct sides {
    float x[3], y[3], offset[3];
} sides;

static sides sides_of(const grid *cells, const gp_tile_piece *face, double margin_px) {
    sides result = {{0}, {0}, {0}};
    const gp_vec2 at[3] = {in_grid(cells, face->pixels[0]), in_grid(cells, face->pixels[1]),
                           in_grid(cells, face->pixels[2])};
    const double winding = copysign(1, gp_cross2((gp_vec2){at[1].x - at[0].x, at[1].y - at[0].y},
                                                 (gp_vec2){at[2].x - at[0].x, at[2].y - at[0].y}));
    /* Floats could not hold the sides of a face that reaches absurdly far. */
    const bool plain =
        !face->clipped &&
        face->bounds.max.x - face->bounds.min.x + face->bounds.max.y - face->bounds.min.y < 1e12;
    for (uint32_t i = 0; i < 3 && plain; i++) {
        const gp_vec2 from = at[i], to = at[gp_next_corner(i)];
        const double x = (from.y - to.y) * winding, y = (to.x - from.x) * winding;
        result.x[i] = (float)x;
        result.y[i] = (float)y;
        result.offset[i] = (float)((fabs(x) + fabs(y)) * margin_px - x * from.x - y * from.y);
    }
    return result;
}

static void test_samples(const grid *cells, const gp_tile_piece *face, const sides *limits,
                         uint32_t first, uint32_t end) {
    const gp_float4 min_depth = gp_splat_float((float)face->min_depth);
    for (uint32_t place = first; place < end; place += AT_ONCE) {
        const gp_float4 x = gp_load_floats(cells->x + place), y = gp_load_floats(cells->y + place);
        const gp_int4 candidates = gp_load_ints(cells->candidates + place);
        gp_int4 under = gp_at_least4(gp_load_floats(cells->depths + place), min_depth);
        for (int i = 0; i < 3; i++) {
            const gp_float4 side = gp_add4(gp_add4(gp_mul4(gp_splat_float(limits->x[i]), x),
                                                   gp_mul4(gp_splat_float(limits->y[i]), y)),
                                           gp_splat_float(limits->offset[i]));
            const gp_int4 others =
                gp_differ4(candidates, gp_splat_int((int32_t)face->candidates[i]));
            under = gp_and4(under, gp_and4(gp_at_least4(side, gp_splat_float(0)), others));
        }
        for (unsigned left = gp_mask_bits(under); left; left &= left - 1) {
            const uint32_t found = place + (uint32_t)gp_lowest_bit(left);
            const gp_sample *sample = &cells->tile->samples.items[cells->numbers[found]];
            if (hides(cells, face, sample)) {
                cells->depths[found] = -HUGE_VALF;
                cells->tile->pieces.items[sample->piece].behind = true;
            }
        }
    }
}

/* Narrows a row's range of x to the face, so that a long diagonal one does not visit its whole box.
 */
static void narrow_row(const grid *cells, const sides *limits, int row, double range[2]) {
    const double top = row / cells->scale.y, bottom = top + 1 / cells->scale.y;
    for (int side = 0; side < 3; side++) {
        const double rest =
            gp_max(limits->y[side] * top, limits->y[side] * bottom) + limits->offset[side];
        gp_keep_positive(rest, rest + limits->x[side], range);
    }
}

static void test_face(const grid *cells, const gp_tile_piece *face) {
    const double margin = cells->margin_px;
    const sides limits = sides_of(cells, face, margin);
    const gp_vec2 min = in_grid(cells, face->bounds.min), max = in_grid(cells, face->bounds.max);
    int first = column_at(cells, min.x - margin), last = column_at(cells, max.x + margin);
    const bool wide = last - first > NARROW;
    for (int row = row_at(cells, min.y - margin), last_row = row_at(cells, max.y + margin);
         row <= last_row; row++) {
        if (wide) {
            double range[2] = {min.x - margin, max.x + margin};
            narrow_row(cells, &limits, row, range);
            first = column_at(cells, range[0]);
            last = column_at(cells, range[1]);
        }
        const uint32_t *starts = cells->starts + row * cells->columns;
        test_samples(cells, face, &limits, starts[first], starts[last + 1]);
    }
}

static int block_row(const grid *cells, double y) {
    return (int)gp_clamp(y * cells->scale.y * (double)BLOCKS / cells->rows, 0, BLOCKS - 1);
}

static int block_column(const grid *cells, double x) {
    return (int)gp_clamp(x * cells->scale.x * (double)BLOCKS / cells->columns, 0, BLOCKS - 1);
}

static void find_farthest(grid *cells) {
    for (int i = 0; i < BLOCKS * BLOCKS; i++)
        cells->farthest[i / BLOCKS][i % BLOCKS] = -HUGE_VALF;
    for (size_t i = 0; i < cells->tile->samples.count; i++) {
        float *farthest =
            &cells->farthest[block_row(cells, cells->y[i])][block_column(cells, cells->x[i])];
        *farthest = cells->depths[i] > *farthest ? cells->depths[i] : *farthest;
    }
}

static bool is_behind_all(const grid *cells, const gp_tile_piece *face) {
    const gp_vec2 min = in_grid(cells, face->bounds.min), max = in_grid(cells, face->bounds.max);
    const int top = block_row(cells, min.y - cells->margin_px),
              bottom = block_row(cells, max.y + cells->margin_px);
    const int left = block_column(cells, min.x - cells->margin_px),
              right = block_column(cells, max.x + cells->margin_px);
    return bottom - top <= 1 && right - left <= 1 &&
           gp_max(gp_max(cells->farthest[top][left], cells->farthest[top][right]),
                  gp_max(cells->farthest[bottom][left], cells->farthest[bottom][right])) <
               (float)face->min_depth;
}

/* Faces come roughly front to back. One that is already known to be behind something is put off
 * until the samples that are left can show that it hides none of them. */
static void test_faces(grid *cells) {
    gp_tile *tile = cells->tile;
    for (gp_tile_piece *face = tile->pieces.items; face != tile->pieces.items + tile->pieces.count;
         face++) {
        const bool occludes = face->dimension == GLPICK_DIMENSION_FACE && face->overlaps;
        face->put_off = occludes && face->behind;
        if (occludes && !face->behind)
            test_face(cells, face);
    }
    find_farthest(cells);
    for (size_t i = 0; i < tile->pieces.count; i++)
        if (tile->pieces.items[i].put_off && !is_behind_all(cells, &tile->pieces.items[i]))
            test_face(cells, &tile->pieces.items[i]);
}

static void select_sample(gp_tile *tile, const gp_sample *sample) {
    gp_candidate *candidate = &tile->candidates.items[sample->candidate];
    const gp_query_context *ctx = tile->query->ctx;
    if (!tile->query->through &&
        (ctx->source_count > 1 || ctx->traits.occluding_point_size_px > 0)) {
        const gp_target target = target_of(tile, sample);
        if (candidate->selected || gp_pixels_hide(ctx, &target) || gp_points_hide(ctx, &target))
            return;
    }
    candidate->open = false;
    candidate->selected = true;
}

bool gp_tile_resolve(gp_tile *tile, bool near_sides) {
    const bool tested = !tile->query->through && tile->samples.count;
    grid cells = {.tile = tile, .near_sides = near_sides};
    if (tested && !make_grid(tile, &cells))
        return false;
    if (tested)
        test_faces(&cells);
    for (size_t i = 0; i < tile->samples.count; i++)
        if (!tested || cells.depths[i] > -HUGE_VALF)
            select_sample(tile, &tile->samples.items[tested ? cells.numbers[i] : i]);
    tile->samples.count = 0;
    return true;
}
