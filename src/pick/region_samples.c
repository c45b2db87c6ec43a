/* Tests a tile's samples against its faces: the samples go into a grid, and each face looks at
 * the cells under it. A sample leaves the grid as soon as something hides it. */
#include "pick/region_tile.h"

enum { MOST_CELLS_ACROSS = 256, NARROW = 4 };

typedef struct grid {
    gp_tile *tile;
    int across;
    gp_vec2 origin, scale;
    bool near_outlines;
} grid;

static int cell_at(const grid *cells, double place, double origin, double scale) {
    return (int)gp_clamp((place - origin) * scale, 0, cells->across - 1);
}

static gp_sample_cell *cell_of(const grid *cells, gp_vec2 pixel) {
    return &cells->tile->cells
                .items[cell_at(cells, pixel.y, cells->origin.y, cells->scale.y) * cells->across +
                       cell_at(cells, pixel.x, cells->origin.x, cells->scale.x)];
}

static bool sort_samples(gp_tile *tile, grid *cells) {
    const size_t count = tile->samples.count;
    gp_bounds bounds = {tile->samples.items[0].pixel, tile->samples.items[0].pixel};
    for (size_t i = 1; i < count; i++)
        bounds = gp_bounds_of(bounds.min, bounds.max, tile->samples.items[i].pixel);
    const int across = (int)gp_clamp(sqrt((double)count / 2), 1, MOST_CELLS_ACROSS);
    const size_t cell_count = (size_t)across * (size_t)across;
    *cells = (grid){tile,
                    across,
                    bounds.min,
                    {across / (bounds.max.x - bounds.min.x + 1e-9),
                     across / (bounds.max.y - bounds.min.y + 1e-9)},
                    cells->near_outlines};
    if (!GP_RESERVE(gp_tile_allocator(tile), tile->cells, cell_count) ||
        !GP_RESERVE(gp_tile_allocator(tile), tile->sorted, count))
        return false;
    tile->cells.count = cell_count;
    memset(tile->cells.items, 0, cell_count * sizeof *tile->cells.items);
    for (size_t i = 0; i < count; i++)
        cell_of(cells, tile->samples.items[i].pixel)->count++;
    uint32_t total = 0;
    for (gp_sample_cell *cell = tile->cells.items; cell != tile->cells.items + cell_count; cell++) {
        cell->first = total;
        total += cell->count;
        cell->count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        gp_sample_cell *cell = cell_of(cells, tile->samples.items[i].pixel);
        tile->sorted.items[cell->first + cell->count++] = tile->samples.items[i];
    }
    return true;
}

static gp_target target_of(const gp_tile *tile, const gp_sample *sample) {
    const gp_candidate *candidate = &tile->candidates.items[sample->candidate];
    const gp_site *site = &tile->sites.items[candidate->site];
    return (gp_target){gp_from_pixel(&tile->query->sight->camera, sample->pixel, sample->depth),
                       sample->pixel,
                       site->object->style.surface_tolerance,
                       site->object,
                       site->instance,
                       (glpick_element_kind)candidate->rank,
                       candidate->key,
                       NULL};
}

/* A face's three sides, as functions of a pixel that are positive inside it and a little beyond. */
typedef struct sides {
    double x[3], y[3], offset[3];
} sides;

static sides sides_of(const gp_tile_piece *face, double margin_px) {
    sides result = {{0}, {0}, {0}};
    const gp_vec2 *at = face->pixels;
    const double winding = copysign(1, gp_cross2((gp_vec2){at[1].x - at[0].x, at[1].y - at[0].y},
                                                 (gp_vec2){at[2].x - at[0].x, at[2].y - at[0].y}));
    for (uint32_t i = 0; i < 3 && !face->clipped; i++) {
        const gp_vec2 from = at[i], to = at[gp_next_corner(i)];
        result.x[i] = (from.y - to.y) * winding;
        result.y[i] = (to.x - from.x) * winding;
        result.offset[i] = (fabs(result.x[i]) + fabs(result.y[i])) * margin_px -
                           result.x[i] * from.x - result.y[i] * from.y;
    }
    return result;
}

static bool hides(const grid *cells, const gp_tile_piece *face, const gp_sample *sample) {
    const gp_tile *tile = cells->tile;
    const gp_vec3 *own = tile->pieces.items[sample->piece].corners;
    gp_target target = target_of(tile, sample);
    const gp_vec3 ends[2] = {target.at, gp_scale(gp_add(own[0], gp_add(own[1], own[2])), 1.0 / 3)};
    target.ends = cells->near_outlines ? ends : NULL;
    return gp_face_hides(tile->query->sight, &tile->sites.items[face->site], face->number,
                         face->corners, &target);
}

static void test_cell(const grid *cells, uint32_t number, const sides *limits,
                      gp_sample_cell *cell) {
    gp_tile *tile = cells->tile;
    const gp_tile_piece *face = &tile->pieces.items[number];
    gp_sample *samples = tile->sorted.items + cell->first;
    for (uint32_t i = cell->count; i-- > 0;) {
        const gp_sample *sample = &samples[i];
        double least = sample->depth - face->min_depth;
        for (int side = 0; side < 3; side++)
            least = gp_min(least, limits->x[side] * sample->pixel.x +
                                      limits->y[side] * sample->pixel.y + limits->offset[side]);
        if ((least < 0) | (sample->piece == number))
            continue;
        const uint32_t candidate = sample->candidate;
        if (face->candidates[0] == candidate || face->candidates[1] == candidate ||
            face->candidates[2] == candidate)
            continue;
        if (hides(cells, face, sample))
            samples[i] = samples[--cell->count];
    }
}

/* Narrows a row's range of x to the face, so that a long diagonal one does not visit its whole box.
 */
static void narrow_row(const grid *cells, const sides *limits, int row, double range[2]) {
    const double top = cells->origin.y + row / cells->scale.y, bottom = top + 1 / cells->scale.y;
    for (int side = 0; side < 3; side++) {
        const double rest =
            gp_max(limits->y[side] * top, limits->y[side] * bottom) + limits->offset[side];
        gp_keep_positive(rest, rest + limits->x[side], range);
    }
}

static void test_face(const grid *cells, uint32_t number) {
    gp_tile *tile = cells->tile;
    const gp_camera *camera = &tile->query->sight->camera;
    const gp_tile_piece *face = &tile->pieces.items[number];
    const double margin = 1e-3 + 64 * camera->slack_px;
    const sides limits = sides_of(face, margin);
    const double left = face->bounds.min.x - margin, right = face->bounds.max.x + margin;
    const int last_row =
        cell_at(cells, face->bounds.max.y + margin, cells->origin.y, cells->scale.y);
    for (int row = cell_at(cells, face->bounds.min.y - margin, cells->origin.y, cells->scale.y);
         row <= last_row; row++) {
        double range[2] = {left, right};
        if ((right - left) * cells->scale.x > NARROW)
            narrow_row(cells, &limits, row, range);
        const int last = cell_at(cells, range[1], cells->origin.x, cells->scale.x);
        for (int column = cell_at(cells, range[0], cells->origin.x, cells->scale.x); column <= last;
             column++)
            test_cell(cells, number, &limits, &tile->cells.items[row * cells->across + column]);
    }
}

static void select_sample(gp_tile *tile, const gp_sample *sample) {
    gp_candidate *candidate = &tile->candidates.items[sample->candidate];
    const gp_sight *sight = tile->query->sight;
    if (!tile->query->through && gp_sight_has_other_occluders(sight)) {
        const gp_target target = target_of(tile, sample);
        if (candidate->selected || gp_others_hide(sight, &target))
            return;
    }
    candidate->open = false;
    candidate->selected = true;
}

bool gp_tile_resolve(gp_tile *tile, bool near_outlines) {
    if (tile->query->through || !tile->samples.count) {
        for (size_t i = 0; i < tile->samples.count; i++)
            select_sample(tile, &tile->samples.items[i]);
        tile->samples.count = 0;
        return true;
    }
    grid cells = {.near_outlines = near_outlines};
    if (!sort_samples(tile, &cells))
        return false;
    for (uint32_t i = 0; i < tile->pieces.count; i++)
        if (tile->pieces.items[i].dimension == GLPICK_DIMENSION_FACE &&
            tile->pieces.items[i].overlaps)
            test_face(&cells, i);
    for (size_t i = 0; i < tile->cells.count; i++)
        for (uint32_t j = 0; j < tile->cells.items[i].count; j++)
            select_sample(tile, &tile->sorted.items[tile->cells.items[i].first + j]);
    tile->samples.count = 0;
    return true;
}
