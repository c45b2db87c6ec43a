/* Cuts a region into tiles that hold a workable number of pieces, however small that makes them,
 * and gathers each tile's pieces from the trees. */
#include "pick/region_tile.h"

/* A tile with more pieces is split, down to the smallest size. */
enum { TILE_PIECES = 24576, LARGE_TILE_PIECES = 64, APRON_FROM_PX = 8 };
#define SMALLEST_TILE_PX (1.0 / 64)
/* Pieces that span many tiles are found many times, so repeats are dropped along the way. */
#define TIDY_FROM ((size_t)1 << 24)

typedef struct selecting {
    gp_tile tile;
    unsigned dimensions;
    gp_probe probe;
    gp_bounds reach; /* the tile and its apron */
    size_t budget, tidy_at;
    bool out_of_memory;
    gp_key_set *found;
} selecting;

/* Sets the bounds of what is left in view of a piece that a plane cuts. False if nothing is. */
static bool bound_clipped(const gp_sight *sight, gp_tile_piece *piece) {
    gp_outline outline;
    gp_clip_triangle(piece->corners, sight->planes, sight->plane_count, &outline);
    for (int i = 0; i < outline.count; i++) {
        const gp_vec2 pixel = gp_to_pixel(&sight->camera, outline.corners[i].at);
        piece->bounds = i ? gp_bounds_of(piece->bounds.min, piece->bounds.max, pixel)
                          : (gp_bounds){pixel, pixel};
    }
    return outline.count > 0;
}

/* Behind a solid face that covers the whole tile, nothing more need be gathered. */
static void note_cover(selecting *work, const gp_site *site, const gp_tile_piece *face) {
    const gp_sight *sight = work->tile.query->sight;
    const gp_bounds reach = work->reach;
    if (work->tile.query->through || face->bounds.min.x > reach.min.x ||
        face->bounds.min.y > reach.min.y || face->bounds.max.x < reach.max.x ||
        face->bounds.max.y < reach.max.y)
        return;
    const gp_cover cover = {
        *site, face->number, {face->corners[0], face->corners[1], face->corners[2]}};
    work->probe.max_depth =
        gp_min(work->probe.max_depth, gp_cover_depth(sight, &cover, reach.min, reach.max));
}

static bool place_piece(selecting *work, const gp_site *site, gp_tile_piece *piece) {
    const gp_sight *sight = work->tile.query->sight;
    const gp_vec3 *corners = piece->corners;
    gp_site_corners(site, piece->dimension, piece->number, piece->corners);
    piece->min_depth = gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z));
    piece->clipped = piece->behind = false;
    for (int i = 0; i < 3; i++) {
        piece->pixels[i] = gp_to_pixel(&sight->camera, corners[i]);
        piece->clipped |= !gp_in_depth(sight, corners[i]);
        piece->candidates[i] = GLPICK_NONE;
    }
    piece->bounds = gp_bounds_of(piece->pixels[0], piece->pixels[1], piece->pixels[2]);
    piece->overlaps = (!piece->clipped || bound_clipped(sight, piece)) &&
                      gp_bounds_meet(piece->bounds, work->reach, 0);
    if (piece->dimension != GLPICK_DIMENSION_FACE)
        return piece->overlaps;
    if ((!piece->overlaps && site->mesh->parts[GLPICK_DIMENSION_FACE].size == 3) ||
        gp_face_is_absent(sight, site, piece->number, corners))
        return false;
    note_cover(work, site, piece);
    return true;
}

static bool gather(void *context, const gp_site *site, glpick_dimension dimension,
                   const uint32_t *pieces, uint32_t count) {
    selecting *work = context;
    gp_tile *tile = &work->tile;
    const gp_site *sites = tile->sites.items;
    const size_t last = tile->sites.count - 1;
    const bool known = tile->sites.count && sites[last].object == site->object &&
                       sites[last].instance == site->instance;
    work->out_of_memory =
        (!known && !GP_PUSH(gp_tile_allocator(tile), tile->sites, *site)) ||
        !GP_RESERVE(gp_tile_allocator(tile), tile->pieces, tile->pieces.count + count);
    for (uint32_t i = 0; i < count && !work->out_of_memory; i++) {
        gp_tile_piece *piece = &tile->pieces.items[tile->pieces.count];
        piece->site = (uint32_t)tile->sites.count - 1;
        piece->number = pieces[i];
        piece->dimension = (uint8_t)dimension;
        tile->pieces.count += place_piece(work, site, piece);
    }
    return !work->out_of_memory && tile->pieces.count <= work->budget;
}

static bool report(selecting *work) {
    const gp_tile *tile = &work->tile;
    const glpick_element_kind kind = tile->query->kind;
    for (size_t i = 0; i < tile->pieces.count; i++) {
        const gp_tile_piece *piece = &tile->pieces.items[i];
        const gp_site *site = &tile->sites.items[piece->site];
        const gp_part *part = &site->mesh->parts[piece->dimension];
        for (int corner = 0; corner < 3; corner++) {
            if (piece->candidates[corner] == GLPICK_NONE)
                continue;
            gp_candidate *candidate = &tile->candidates.items[piece->candidates[corner]];
            const uint64_t key = kind <= GLPICK_ELEMENT_FACE ? candidate->key
                                 : kind == GLPICK_ELEMENT_GROUP
                                     ? gp_part_tag(part, gp_piece_primitive(part, piece->number))
                                     : 0;
            if (candidate->selected &&
                !gp_set_push(gp_tile_allocator(tile), work->found, site->object->handle.index,
                             site->instance, key))
                return false;
            candidate->selected &= kind == GLPICK_ELEMENT_GROUP;
        }
    }
    if (work->found->keys.count < work->tidy_at)
        return true;
    const bool done = gp_set_sort(gp_tile_allocator(tile), work->found);
    work->tidy_at = TIDY_FROM + 2 * work->found->keys.count;
    return done;
}

static bool select_in(selecting *work, gp_bounds bounds, size_t crowd);

/* Halves both sides, or only a much longer one. */
static bool select_in_quarters(selecting *work, gp_bounds bounds, size_t crowd) {
    const gp_vec2 size = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y};
    const double xs[3] = {
        bounds.min.x, 2 * size.x < size.y ? bounds.max.x : bounds.min.x + size.x / 2, bounds.max.x};
    const double ys[3] = {
        bounds.min.y, 2 * size.y < size.x ? bounds.max.y : bounds.min.y + size.y / 2, bounds.max.y};
    for (int i = 0; i < 4; i++) {
        const gp_bounds quarter = {{xs[i % 2], ys[i / 2]}, {xs[i % 2 + 1], ys[i / 2 + 1]}};
        if (quarter.min.x < quarter.max.x && quarter.min.y < quarter.max.y &&
            !select_in(work, quarter, crowd))
            return false;
    }
    return true;
}

/* Whether most of the pieces so far would be in every quarter too, so that splitting is no use. */
static bool pieces_are_large(const gp_tile *tile) {
    const double size =
        tile->bounds.max.x - tile->bounds.min.x + tile->bounds.max.y - tile->bounds.min.y;
    size_t large = 0;
    for (size_t i = 0; i < tile->pieces.count; i++) {
        const gp_bounds bounds = tile->pieces.items[i].bounds;
        large += bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y > size / 4;
    }
    return 2 * large > tile->pieces.count;
}

static bool select_in(selecting *work, gp_bounds bounds, size_t crowd) {
    gp_tile *tile = &work->tile;
    const gp_sight *sight = tile->query->sight;
    const gp_overlap overlap = gp_shape_overlap(tile->query->shape, bounds);
    if (overlap == GP_OUTSIDE)
        return true;
    const gp_vec2 half = {(bounds.max.x - bounds.min.x) / 2, (bounds.max.y - bounds.min.y) / 2};
    const double size = 2 * gp_max(half.x, half.y);
    tile->bounds = bounds;
    tile->inside = overlap == GP_INSIDE;
    tile->has_apron = size >= APRON_FROM_PX && !tile->query->through &&
                      tile->query->rule != GLPICK_CENTER &&
                      tile->query->kind != GLPICK_ELEMENT_VERTEX;
    tile->sites.count = tile->pieces.count = 0;
    const double margin = tile->has_apron + 64 * sight->camera.slack_px;
    work->reach = (gp_bounds){{bounds.min.x - margin, bounds.min.y - margin},
                              {bounds.max.x + margin, bounds.max.y + margin}};
    work->probe = gp_window_probe(sight, (gp_vec2){bounds.min.x + half.x, bounds.min.y + half.y},
                                  (gp_vec2){half.x + margin, half.y + margin}, 0);
    work->budget = size > GP_TILE_PX         ? LARGE_TILE_PIECES
                   : size > SMALLEST_TILE_PX ? crowd
                                             : SIZE_MAX;
    if (gp_walk(sight, &work->probe, work->dimensions, gather, work)) {
        bool too_large = false;
        if (tile->pieces.count && !gp_tile_decide(tile, &too_large))
            return false;
        return too_large ? select_in_quarters(work, bounds, crowd) : report(work);
    }
    if (work->out_of_memory)
        return false;
    if (size <= GP_TILE_PX && pieces_are_large(tile))
        return select_in(work, bounds, 4 * crowd);
    return select_in_quarters(work, bounds, crowd);
}

bool gp_select_parts(const gp_region_query *query, gp_key_set *found) {
    const gp_allocator *allocator = &query->sight->scene->allocator;
    const gp_bounds bounds = query->shape->bounds;
    if (bounds.min.x >= bounds.max.x)
        return true;
    selecting *work = gp_allocate_zeroed(allocator, 1, sizeof *work);
    if (!work)
        return false;
    gp_tile *tile = &work->tile;
    tile->query = query;
    work->dimensions =
        GP_ALL_DIMENSIONS & ~0u << (query->kind <= GLPICK_ELEMENT_FACE ? query->kind : 0);
    work->tidy_at = TIDY_FROM;
    work->found = found;
    const bool done = select_in(work, bounds, TILE_PIECES);
    GP_RELEASE(allocator, tile->sites);
    GP_RELEASE(allocator, tile->pieces);
    GP_RELEASE(allocator, tile->candidates);
    GP_RELEASE(allocator, tile->table);
    GP_RELEASE(allocator, tile->samples);
    GP_RELEASE(allocator, tile->sorted_places);
    GP_RELEASE(allocator, tile->sorted_numbers);
    gp_free(allocator, work);
    return done && gp_set_sort(allocator, found);
}
