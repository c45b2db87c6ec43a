#include "pick/occluder_grid.h"

#include <float.h>

/* A half-space in floats is moved out by this share of its terms. */
#define FLOAT_MARGIN (4 * (double)FLT_EPSILON)
/* A face is a sliver if its extent is this many times its width, and at least this long. */
#define SLIVER_RATIO 16
#define SHORTEST_SLIVER_PX 8
/* A face that is narrower than this share of the camera's slack is seen edge on, and hides nothing.
 */
#define EDGE_ON_SLACKS 0.1
/* This many small entries to a cell cost least, over building and searching. */
#define ENTRIES_PER_CELL 3
enum { MOST_CELLS_ACROSS = 1024 };

static float nearness_in_floats(const gp_occluder_grid *grid, double nearness) {
    return (float)((nearness - grid->least_nearness) * grid->nearness_scale);
}

/* `x`, `y` and `offset` are for pixels from the grid's origin. */
static inline void set_lane(const gp_occluder_grid *grid, gp_grid_entry *entry, int lane, double x,
                            double y, double offset) {
    entry->x[lane] = (float)x;
    entry->y[lane] = (float)y;
    entry->offset[lane] =
        (float)(offset + (fabs(x) + fabs(y)) * grid->margin_px + FLOAT_MARGIN * fabs(offset));
}

static gp_vec2 from_origin(const gp_occluder_grid *grid, gp_vec2 pixel) {
    return (gp_vec2){pixel.x - grid->projection->bounds.min.x,
                     pixel.y - grid->projection->bounds.min.y};
}

static gp_grid_entry *add_entry(gp_occluder_grid *grid, gp_bounds bounds, uint32_t piece,
                                uint32_t bundle) {
    bounds = gp_bounds_within(gp_bounds_widened(bounds, grid->margin_px), grid->projection->bounds);
    grid->items.items[grid->items.count++] = (gp_grid_item){
        {from_origin(grid, bounds.min), from_origin(grid, bounds.max)}, piece, bundle};
    return memset(&grid->entries.items[grid->entries.count++], 0, sizeof(gp_grid_entry));
}

/* A clipped face is known only by its bounds, so its sides stay zero, which every point passes. */
static void add_face(gp_occluder_grid *grid, uint32_t piece, double area) {
    const gp_projected_piece *face = &grid->projection->pieces.items[piece];
    const gp_vec3 *corners = face->view.corners;
    gp_grid_entry *entry = add_entry(grid, face->bounds, piece, GLPICK_NONE);
    const double scale = copysign(1 / gp_bounds_extent(face->bounds), area);
    for (int i = 0; i < 3 && !face->clipped; i++) {
        const gp_vec2 from = from_origin(grid, face->pixels[i]),
                      to = from_origin(grid, face->pixels[gp_next_corner((uint32_t)i)]);
        const double x = (from.y - to.y) * scale, y = (to.x - from.x) * scale;
        set_lane(grid, entry, i, x, y, -x * from.x - y * from.y);
    }
    const double depth =
        gp_max(gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z)), grid->ctx->min_depth);
    entry->offset[3] = nearness_in_floats(grid, gp_screen_nearness(&grid->ctx->camera, depth));
}

static void add_bundle(gp_occluder_grid *grid, uint32_t number) {
    const gp_bundle *bundle = &grid->bundles.list.items[number];
    const gp_vec2 origin = grid->projection->bounds.min;
    gp_grid_entry *entry = add_entry(grid, bundle->bounds, GLPICK_NONE, number);
    gp_plane planes[3];
    gp_trapezoid_planes(bundle, &bundle->hull, planes);
    for (int i = 0; i < 3; i++) {
        const double scale = i < 2 ? 1 : grid->nearness_scale;
        const double offset =
            gp_plane_at(planes[i], (gp_vec3){origin.x, origin.y, grid->least_nearness});
        set_lane(grid, entry, i < 2 ? i : 3, planes[i].normal.x * scale, planes[i].normal.y * scale,
                 offset * scale);
    }
    for (uint32_t i = bundle->first; i < bundle->first + bundle->count; i++)
        grid->piece_bundles.items[grid->bundles.slivers.items[i].piece] = number;
}

static bool is_copy(const gp_projected_piece *a, const gp_projected_piece *b) {
    const gp_object *first = a->view.instance->object, *second = b->view.instance->object;
    unsigned shared = 0;
    if (a->bounds.min.x != b->bounds.min.x || a->bounds.max.y != b->bounds.max.y)
        return false;
    for (unsigned i = 0; i < 9; i++)
        shared |= (unsigned)gp_equal(a->view.corners[i / 3], b->view.corners[i % 3]) << i / 3;
    return shared == 7 && !first->mesh->has_holes &&
           a->view.instance->source == b->view.instance->source &&
           first->style.surface_tolerance <= second->style.surface_tolerance;
}

/* Whether a face's exact copy came before it, so that it hides nothing more. `seen` is a
 * direct-mapped cache of the earlier faces. */
static bool repeats(const gp_projected_view *projection, uint32_t piece, uint32_t *seen,
                    size_t mask) {
    const gp_projected_piece *face = &projection->pieces.items[piece];
    uint64_t bits[6], sum = 0;
    memcpy(bits, face->pixels, sizeof bits);
    for (int i = 0; i < 6; i++)
        sum += bits[i];
    uint32_t *slot = &seen[(size_t)(sum * GP_FIBONACCI_HASH >> 32) & mask];
    if (*slot != GLPICK_NONE && is_copy(&projection->pieces.items[*slot], face))
        return true;
    *slot = piece;
    return false;
}

static bool add_entries(gp_occluder_grid *grid, const gp_allocator *allocator) {
    const gp_projected_view *projection = grid->projection;
    const size_t count = projection->pieces.count;
    size_t slots = 16;
    while (slots < count)
        slots *= 2;
    if (!GP_RESERVE(allocator, grid->entries, count) ||
        !GP_RESERVE(allocator, grid->items, count) ||
        !GP_RESERVE(allocator, grid->piece_bundles, count) ||
        !GP_RESERVE(allocator, grid->starts, slots))
        return false;
    uint32_t *seen = memset(grid->starts.items, 0xff, slots * sizeof *seen);
    for (uint32_t i = 0; i < count; i++) {
        const gp_projected_piece *face = &projection->pieces.items[i];
        const gp_object *object = face->view.instance->object;
        grid->piece_bundles.items[i] = GLPICK_NONE;
        if (face->view.dimension != GLPICK_DIMENSION_FACE || !face->overlaps)
            continue;
        const double area = gp_projected_area(face), extent = gp_bounds_extent(face->bounds);
        if (!(fabs(area) > EDGE_ON_SLACKS * grid->ctx->camera.slack_px * extent) ||
            repeats(projection, i, seen, slots - 1))
            continue;
        /* A bundle's cores take its slivers to hide all that is behind them. */
        if (extent < SHORTEST_SLIVER_PX || extent * extent < SLIVER_RATIO * fabs(area) ||
            object->mesh->has_holes || object->style.surface_tolerance > 0)
            add_face(grid, i, area);
        else if (!gp_bundles_add(&grid->bundles, allocator, i))
            return false;
    }
    for (uint32_t i = 0; i < grid->bundles.list.count; i++) {
        if (!gp_bundle_finish(&grid->bundles, allocator, &grid->bundles.list.items[i]))
            return false;
        add_bundle(grid, i);
    }
    return true;
}

/* Cells have the entries' mean proportions. They are few enough that large entries are not in too
 * many. */
static void size_cells(gp_occluder_grid *grid, double cells_per_face) {
    const gp_grid_item *items = grid->items.items;
    const double count = (double)grid->items.count;
    gp_bounds all = items[0].bounds;
    gp_vec2 sum = {0, 0};
    double filled = 0;
    for (size_t i = 0; i < grid->items.count; i++) {
        const gp_bounds bounds = items[i].bounds;
        const gp_vec2 size = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y};
        all = gp_bounds_join(all, bounds);
        sum = (gp_vec2){sum.x + size.x, sum.y + size.y};
        filled += items[i].bundle == GLPICK_NONE ? size.x * size.y : 0;
    }
    const gp_vec2 size = {all.max.x - all.min.x + grid->margin_px,
                          all.max.y - all.min.y + grid->margin_px};
    const gp_vec2 mean = {sum.x / count + grid->margin_px, sum.y / count + grid->margin_px};
    const double in_means =
        gp_max(sqrt(gp_max(ENTRIES_PER_CELL * size.x * size.y, filled / cells_per_face) /
                    (count * mean.x * mean.y)),
               2.0 / cells_per_face);
    grid->origin = all.min;
    grid->columns = (int32_t)gp_clamp(size.x / (mean.x * in_means), 1, MOST_CELLS_ACROSS);
    grid->rows = (int32_t)gp_clamp(size.y / (mean.y * in_means), 1, MOST_CELLS_ACROSS);
    grid->cells_per_px = (gp_vec2){grid->columns / size.x, grid->rows / size.y};
}

static inline int32_t column_at(const gp_occluder_grid *grid, double x) {
    return (int32_t)gp_clamp((x - grid->origin.x) * grid->cells_per_px.x, 0, grid->columns - 1);
}

static inline int32_t row_at(const gp_occluder_grid *grid, double y) {
    return (int32_t)gp_clamp((y - grid->origin.y) * grid->cells_per_px.y, 0, grid->rows - 1);
}

/* Narrows a row's range of x to an entry, so that a long diagonal one skips most of its bounds. */
static void narrow_row(const gp_occluder_grid *grid, const gp_grid_entry *entry, int32_t row,
                       double range[2]) {
    const double height = 1 / grid->cells_per_px.y, top = grid->origin.y + row * height;
    for (int side = 0; side < 3; side++) {
        const double rest =
            gp_max(entry->y[side] * top, entry->y[side] * (top + height)) + entry->offset[side];
        gp_keep_positive(rest, rest + entry->x[side], range);
    }
}

/* One pass of a counting sort. Without `contents` it counts each cell's entries, and with them it
 * moves each cell's end down to its start. */
static void bin_entries(const gp_occluder_grid *grid, uint32_t *contents) {
    for (uint32_t i = (uint32_t)grid->items.count; i-- > 0;) {
        const gp_bounds bounds = grid->items.items[i].bounds;
        const int32_t top = row_at(grid, bounds.min.y), bottom = row_at(grid, bounds.max.y);
        int32_t first = column_at(grid, bounds.min.x), last = column_at(grid, bounds.max.x);
        const bool large = last - first > 2 && bottom - top > 2;
        for (int32_t row = top; row <= bottom; row++) {
            if (large) {
                double range[2] = {bounds.min.x, bounds.max.x};
                narrow_row(grid, &grid->entries.items[i], row, range);
                first = column_at(grid, range[0]);
                last = column_at(grid, range[1]);
            }
            uint32_t *starts = grid->starts.items + row * grid->columns;
            for (int32_t column = first; column <= last; column++)
                if (contents)
                    contents[--starts[column]] = i;
                else
                    starts[column]++;
        }
    }
}

bool gp_grid_build(gp_occluder_grid *grid, const gp_allocator *allocator,
                   const gp_query_context *ctx, const gp_projected_view *projection,
                   double cells_per_face) {
    const gp_camera *camera = &ctx->camera;
    grid->ctx = ctx;
    grid->projection = projection;
    grid->least_nearness = camera->perspective ? 0 : gp_screen_nearness(camera, ctx->max_depth);
    grid->nearness_scale =
        1 / (gp_screen_nearness(camera, ctx->min_depth) - grid->least_nearness + DBL_MIN);
    grid->margin_px = gp_shadow_margin(ctx) + FLOAT_MARGIN * gp_bounds_extent(projection->bounds);
    grid->bundles.pieces = projection->pieces.items;
    grid->entries.count = grid->items.count = 0;
    grid->bundles.list.count = grid->bundles.slivers.count = grid->bundles.nodes.count = 0;
    if (!add_entries(grid, allocator))
        return false;
    if (!grid->items.count)
        return true;
    size_cells(grid, cells_per_face);
    const size_t cells = (size_t)grid->rows * (size_t)grid->columns;
    if (!GP_RESERVE(allocator, grid->starts, cells + 1))
        return false;
    memset(grid->starts.items, 0, (cells + 1) * sizeof *grid->starts.items);
    bin_entries(grid, NULL);
    uint64_t total = 0;
    for (size_t i = 0; i <= cells; i++)
        grid->starts.items[i] = (uint32_t)(total += grid->starts.items[i]);
    if (total > UINT32_MAX || !GP_RESERVE(allocator, grid->contents, (size_t)total + 1))
        return false;
    bin_entries(grid, grid->contents.items);
    return true;
}

void gp_grid_free(gp_occluder_grid *grid, const gp_allocator *allocator) {
    GP_RELEASE(allocator, grid->entries);
    GP_RELEASE(allocator, grid->items);
    GP_RELEASE(allocator, grid->starts);
    GP_RELEASE(allocator, grid->contents);
    GP_RELEASE(allocator, grid->piece_bundles);
    gp_bundles_free(&grid->bundles, allocator);
}

static inline bool holds(const gp_grid_entry *entry, gp_float4 x, gp_float4 y, gp_float4 least) {
    const gp_float4 sides =
        gp_add4(gp_add4(gp_mul4(gp_load_floats(entry->x), x), gp_mul4(gp_load_floats(entry->y), y)),
                gp_load_floats(entry->offset));
    return gp_mask_bits(gp_at_least4(sides, least)) == 15;
}

static bool bundle_hides(gp_occluder_grid *grid, uint32_t bundle, gp_point_probe *probe,
                         gp_grid_place *place) {
    const uint32_t sliver =
        gp_bundle_search(&grid->bundles, &grid->bundles.list.items[bundle], probe);
    if (sliver != GLPICK_NONE)
        *place = (gp_grid_place){grid->bundles.slivers.items[sliver].piece, sliver,
                                 &grid->bundles.list.items[bundle]};
    return sliver != GLPICK_NONE;
}

static bool search_cell(gp_occluder_grid *grid, uint32_t own, gp_point_probe *probe,
                        gp_grid_place *place) {
    if (own != GLPICK_NONE && bundle_hides(grid, own, probe, place))
        return true;
    const gp_vec2 at = from_origin(grid, gp_pixel_of(probe->point));
    const gp_float4 x = gp_splat_float((float)at.x), y = gp_splat_float((float)at.y),
                    least = gp_floats(0, 0, 0, nearness_in_floats(grid, probe->point.z));
    const uint32_t *cell =
        grid->starts.items + row_at(grid, at.y) * grid->columns + column_at(grid, at.x);
    for (uint32_t i = cell[0], end = cell[1]; i < end; i++) {
        const uint32_t entry = grid->contents.items[i];
        if (!holds(&grid->entries.items[entry], x, y, least))
            continue;
        const gp_grid_item *item = &grid->items.items[entry];
        if (item->bundle != GLPICK_NONE) {
            if (item->bundle != own && bundle_hides(grid, item->bundle, probe, place))
                return true;
        } else if (!probe->beside && probe->hides(probe->data, item->piece)) {
            *place = (gp_grid_place){item->piece, 0, NULL};
            return true;
        }
    }
    return false;
}

bool gp_grid_search(gp_occluder_grid *grid, const gp_target *target, uint32_t own_piece,
                    bool (*hides)(void *data, uint32_t piece), void *data, gp_grid_place *place) {
    const gp_camera *camera = &grid->ctx->camera;
    if (!grid->items.count)
        return false;
    const double depth = target->at.z, w = gp_camera_w(camera, depth);
    const double nearness = gp_screen_nearness(camera, depth + gp_depth_tie(camera, depth));
    const uint32_t own =
        own_piece == GLPICK_NONE ? own_piece : grid->piece_bundles.items[own_piece];
    gp_point_probe probe = {{target->pixel.x, target->pixel.y, nearness},
                            target->ends ? grid->margin_px : GP_SHADOW_SLACKS * camera->slack_px,
                            GP_STEEPEST_WIDENING * w * w / gp_pixel_size(camera, depth),
                            grid->margin_px,
                            .hides = hides,
                            .data = data};
    if (search_cell(grid, own, &probe, place))
        return true;
    probe.beside = true;
    return probe.passed_near &&
           ((place->bundle && hides(data, place->piece)) || search_cell(grid, own, &probe, place));
}
