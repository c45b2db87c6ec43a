/* Tests a tile's samples against its faces. This is rasterisation with an irregular Z-buffer: the
 * samples lie anywhere, so a counting sort bins them into a grid of cells. The cells of a row are
 * then one range of samples, and each face runs along the rows under it, testing four samples at a
 * time with edge functions in floats. That test is generous, and the samples that pass it go to
 * gp_face_hides. */
#include "region/tile.h"

enum {
    MOST_ROWS = 256,
    NARROW = 32, /* for a face over more columns than this, each row is narrowed first */
    AT_ONCE = 4, /* SIMD lanes */
    BLOCKS = 16  /* along each side of the coarse grid of depths */
};
/* Faces are widened for the rounding of floats: by this much, and by this share of the samples'
 * extent. */
#define FLOAT_MARGIN_PX 1e-3
#define FLOAT_MARGIN_SHARE 1e-6
/* Keeps the grid's scale finite when all samples are on one line. */
#define LEAST_EXTENT_PX 1e-9
/* Floats could not hold the edge functions of a face that is larger than this. */
#define LARGEST_FACE_PX 1e12

typedef struct sample_bins {
    gp_tile *tile;
    bool near_sides;
    double margin_px; /* by which faces are widened */
    int rows, columns;
    gp_vec2 origin, scale;
    const uint32_t *starts; /* of each cell, and the end */
    /* The samples, in order of their cells. A hidden one's depth becomes minus infinity. */
    float *x, *y, *depths;
    uint32_t *candidates, *numbers;
    float farthest[BLOCKS][BLOCKS]; /* of the samples that are left, in each block of cells */
} sample_bins;

static int row_at(const sample_bins *bins, double y) {
    return (int)gp_clamp(y * bins->scale.y, 0, bins->rows - 1);
}

static int column_at(const sample_bins *bins, double x) {
    return (int)gp_clamp(x * bins->scale.x, 0, bins->columns - 1);
}

static gp_vec2 in_bins(const sample_bins *bins, gp_vec2 pixel) {
    return (gp_vec2){pixel.x - bins->origin.x, pixel.y - bins->origin.y};
}

static int cell_of(const sample_bins *bins, gp_vec2 place) {
    return row_at(bins, place.y) * bins->columns + column_at(bins, place.x);
}

static bool bin_samples(gp_tile *tile, sample_bins *bins) {
    const size_t count = tile->samples.count, padded = count + AT_ONCE;
    gp_bounds bounds = {tile->samples.items[0].pixel, tile->samples.items[0].pixel};
    for (size_t i = 1; i < count; i++)
        bounds = gp_bounds_of(bounds.min, bounds.max, tile->samples.items[i].pixel);
    bins->rows = (int)gp_clamp(sqrt((double)count) / 2, 1, MOST_ROWS);
    bins->columns = 4 * bins->rows;
    bins->margin_px =
        FLOAT_MARGIN_PX +
        FLOAT_MARGIN_SHARE * (bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y) +
        GP_OCCLUDER_SLACKS * tile->query->ctx->camera.slack_px + tile->query->ctx->shadow_px;
    bins->origin = bounds.min;
    bins->scale = (gp_vec2){bins->columns / (bounds.max.x - bounds.min.x + LEAST_EXTENT_PX),
                            bins->rows / (bounds.max.y - bounds.min.y + LEAST_EXTENT_PX)};
    const size_t start_count = (size_t)bins->rows * (size_t)bins->columns + 1;
    if (!GP_RESERVE(tile->allocator, tile->sorted_places, 3 * padded) ||
        !GP_RESERVE(tile->allocator, tile->sorted_numbers, 2 * padded + start_count))
        return false;
    bins->x = tile->sorted_places.items;
    bins->y = bins->x + padded;
    bins->depths = bins->y + padded;
    bins->candidates = tile->sorted_numbers.items;
    bins->numbers = bins->candidates + padded;
    uint32_t *starts = memset(bins->numbers + padded, 0, start_count * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[cell_of(bins, in_bins(bins, tile->samples.items[i].pixel))]++;
    for (size_t i = 1; i < start_count; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < padded; i++) {
        const gp_sample *sample = &tile->samples.items[i < count ? i : 0];
        const gp_vec2 at = in_bins(bins, sample->pixel);
        const size_t place = i < count ? --starts[cell_of(bins, at)] : i;
        bins->x[place] = (float)at.x;
        bins->y[place] = (float)at.y;
        bins->depths[place] = i < count ? (float)sample->depth : -HUGE_VALF;
        bins->candidates[place] = sample->candidate;
        bins->numbers[place] = (uint32_t)i;
    }
    bins->starts = starts;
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

static bool hides(const sample_bins *bins, const gp_tile_piece *face, const gp_sample *sample) {
    const gp_tile *tile = bins->tile;
    gp_target target = target_of(tile, sample);
    gp_vec3 ends[2] = {target.at};
    if (bins->near_sides) {
        const gp_vec3 *own = tile->pieces.items[sample->piece].view.corners;
        ends[1] = gp_scale(gp_add(own[0], gp_add(own[1], own[2])), 1.0 / 3);
        /* If the two faces share a corner, the dip is measured from there, so that any dip counts
         * however long the face is. */
        for (int i = 0; i < 9; i++)
            if (gp_equal(own[i / 3], face->view.corners[i % 3]))
                ends[0] = own[i / 3];
        target.ends = ends;
    }
    return gp_face_hides(&face->view, &target);
}

/* A face's three edge functions, which are positive inside it and a little beyond. For a face that
 * is clipped or too large they are all zero, which every sample passes. */
typedef struct edge_functions {
    float x[3], y[3], offset[3];
} edge_functions;

static edge_functions edge_functions_of(const sample_bins *bins, const gp_tile_piece *face,
                                        double margin_px) {
    edge_functions result = {{0}, {0}, {0}};
    const gp_vec2 at[3] = {in_bins(bins, face->pixels[0]), in_bins(bins, face->pixels[1]),
                           in_bins(bins, face->pixels[2])};
    const double winding = copysign(1, gp_cross2((gp_vec2){at[1].x - at[0].x, at[1].y - at[0].y},
                                                 (gp_vec2){at[2].x - at[0].x, at[2].y - at[0].y}));
    const double size =
        face->bounds.max.x - face->bounds.min.x + face->bounds.max.y - face->bounds.min.y;
    const bool plain = !face->clipped && size < LARGEST_FACE_PX;
    for (uint32_t i = 0; i < 3 && plain; i++) {
        const gp_vec2 from = at[i], to = at[gp_next_corner(i)];
        const double x = (from.y - to.y) * winding, y = (to.x - from.x) * winding;
        result.x[i] = (float)x;
        result.y[i] = (float)y;
        result.offset[i] = (float)((fabs(x) + fabs(y)) * margin_px - x * from.x - y * from.y);
    }
    return result;
}

static void test_samples(const sample_bins *bins, const gp_tile_piece *face,
                         const edge_functions *limits, uint32_t first, uint32_t end) {
    const gp_float4 min_depth = gp_splat_float((float)face->min_depth);
    for (uint32_t place = first; place < end; place += AT_ONCE) {
        const gp_float4 x = gp_load_floats(bins->x + place), y = gp_load_floats(bins->y + place);
        const gp_int4 candidates = gp_load_ints(bins->candidates + place);
        gp_int4 under = gp_at_least4(gp_load_floats(bins->depths + place), min_depth);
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
            const gp_sample *sample = &bins->tile->samples.items[bins->numbers[found]];
            if (hides(bins, face, sample)) {
                bins->depths[found] = -HUGE_VALF;
                bins->tile->pieces.items[sample->piece].behind = true;
            }
        }
    }
}

/* Narrows a row's range of x to the face, so that a long diagonal one skips most of its bounds. */
static void narrow_row(const sample_bins *bins, const edge_functions *limits, int row,
                       double range[2]) {
    const double top = row / bins->scale.y, bottom = top + 1 / bins->scale.y;
    for (int side = 0; side < 3; side++) {
        const double rest =
            gp_max(limits->y[side] * top, limits->y[side] * bottom) + limits->offset[side];
        gp_keep_positive(rest, rest + limits->x[side], range);
    }
}

static void test_face(const sample_bins *bins, const gp_tile_piece *face) {
    const double margin = bins->margin_px;
    const edge_functions limits = edge_functions_of(bins, face, margin);
    const gp_vec2 min = in_bins(bins, face->bounds.min), max = in_bins(bins, face->bounds.max);
    int first = column_at(bins, min.x - margin), last = column_at(bins, max.x + margin);
    const bool wide = last - first > NARROW;
    for (int row = row_at(bins, min.y - margin), last_row = row_at(bins, max.y + margin);
         row <= last_row; row++) {
        if (wide) {
            double range[2] = {min.x - margin, max.x + margin};
            narrow_row(bins, &limits, row, range);
            first = column_at(bins, range[0]);
            last = column_at(bins, range[1]);
        }
        const uint32_t *starts = bins->starts + row * bins->columns;
        test_samples(bins, face, &limits, starts[first], starts[last + 1]);
    }
}

static int block_row(const sample_bins *bins, double y) {
    return (int)gp_clamp(y * bins->scale.y * (double)BLOCKS / bins->rows, 0, BLOCKS - 1);
}

static int block_column(const sample_bins *bins, double x) {
    return (int)gp_clamp(x * bins->scale.x * (double)BLOCKS / bins->columns, 0, BLOCKS - 1);
}

static void find_farthest(sample_bins *bins) {
    for (int i = 0; i < BLOCKS * BLOCKS; i++)
        bins->farthest[i / BLOCKS][i % BLOCKS] = -HUGE_VALF;
    for (size_t i = 0; i < bins->tile->samples.count; i++) {
        float *farthest =
            &bins->farthest[block_row(bins, bins->y[i])][block_column(bins, bins->x[i])];
        *farthest = bins->depths[i] > *farthest ? bins->depths[i] : *farthest;
    }
}

static bool is_behind_all(const sample_bins *bins, const gp_tile_piece *face) {
    const gp_vec2 min = in_bins(bins, face->bounds.min), max = in_bins(bins, face->bounds.max);
    const int top = block_row(bins, min.y - bins->margin_px),
              bottom = block_row(bins, max.y + bins->margin_px);
    const int left = block_column(bins, min.x - bins->margin_px),
              right = block_column(bins, max.x + bins->margin_px);
    return bottom - top <= 1 && right - left <= 1 &&
           gp_max(gp_max(bins->farthest[top][left], bins->farthest[top][right]),
                  gp_max(bins->farthest[bottom][left], bins->farthest[bottom][right])) <
               (float)face->min_depth;
}

/* Faces come roughly front to back. One whose own sample is already hidden is put off. By the end,
 * the samples that are left near it are usually all in front of it, and it needs no test. */
static void test_faces(sample_bins *bins) {
    gp_tile *tile = bins->tile;
    for (gp_tile_piece *face = tile->pieces.items; face != tile->pieces.items + tile->pieces.count;
         face++) {
        const bool occludes = face->view.dimension == GLPICK_DIMENSION_FACE && face->overlaps;
        face->put_off = occludes && face->behind;
        if (occludes && !face->behind)
            test_face(bins, face);
    }
    find_farthest(bins);
    for (size_t i = 0; i < tile->pieces.count; i++)
        if (tile->pieces.items[i].put_off && !is_behind_all(bins, &tile->pieces.items[i]))
            test_face(bins, &tile->pieces.items[i]);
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
    sample_bins bins = {.tile = tile, .near_sides = near_sides};
    if (tested && !bin_samples(tile, &bins))
        return false;
    if (tested)
        test_faces(&bins);
    for (size_t i = 0; i < tile->samples.count; i++)
        if (!tested || bins.depths[i] > -HUGE_VALF)
            select_sample(tile, &tile->samples.items[tested ? bins.numbers[i] : i]);
    tile->samples.count = 0;
    return true;
}
