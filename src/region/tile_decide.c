/* Decides a tile's elements. Every element's centre is sampled first, which settles nearly all that
 * show. Of the rest, those that the depth buffer cannot rule out get a closer look. An edge is
 * searched along its whole length. A face is sampled at the pixels that it owns, at a point inside
 * the region, and near each corner and side. */
#include "region/tile.h"

#include <assert.h>

/* A face's further samples are this share of the way from its boundary to its middle, since the
 * boundary of a hidden face may well show. */
#define INSET 2e-3
/* An edge with no length on screen is either seen end on or clipped to a point. It is the second if
 * less than this share of it is left. */
#define LEAST_EDGE_SHARE 1e-3

static bool add_sample(gp_tile *tile, uint32_t piece, uint32_t candidate, gp_vec3 at) {
    const gp_query_context *ctx = tile->query->ctx;
    const gp_vec2 pixel = gp_to_pixel(&ctx->camera, at);
    if (!gp_tile_has(tile, pixel) ||
        !gp_in_depth(tile->pieces.items[piece].view.instance->source, at))
        return true;
    return GP_PUSH(tile->allocator, tile->samples, (gp_sample){pixel, at.z, candidate, piece});
}

static bool add_point(gp_tile *tile, uint32_t number, uint32_t candidate, gp_bary_point point) {
    return gp_is_in_hole(&tile->pieces.items[number].view, &point) ||
           add_sample(tile, number, candidate, point.at);
}

/* Adds the face's point under a pixel as a sample. */
static bool add_pixel(gp_tile *tile, uint32_t number, gp_vec2 pixel) {
    const gp_tile_piece *piece = &tile->pieces.items[number];
    gp_bary_point point;
    return !gp_intersect_triangle(&tile->query->ctx->camera, pixel, piece->view.corners, &point) ||
           add_point(tile, number, piece->candidates[0], point);
}

/* Whether a face's centre can be its sample. One in a hole cannot, and one that is off the face can
 * only under GLPICK_CENTER. */
static bool center_counts(const gp_tile *tile, const gp_instance_view *instance, uint32_t face,
                          gp_vec3 center) {
    const gp_camera *camera = &tile->query->ctx->camera;
    const gp_primitives *faces = &instance->mesh->primitives[GLPICK_DIMENSION_FACE];
    const bool wanted_anywhere = tile->query->rule == GLPICK_CENTER;
    if (!instance->mesh->has_holes &&
        (wanted_anywhere || (faces->size == 4 && !faces->flipped[face])))
        return true;
    for (uint32_t piece = gp_first_piece(faces, face); piece < gp_first_piece(faces, face + 1);
         piece++) {
        const gp_piece_view view = gp_view_piece(instance, GLPICK_DIMENSION_FACE, piece);
        gp_bary_point point;
        if (gp_intersect_triangle(camera, gp_to_pixel(camera, center), view.corners, &point))
            return !gp_is_in_hole(&view, &point);
    }
    return wanted_anywhere;
}

static gp_bary_point middle_of(const gp_tile_piece *piece, glpick_dimension element_dimension,
                               uint32_t corner) {
    gp_bary_point point = gp_corner_point(piece->view.corners, corner);
    if (element_dimension == GLPICK_DIMENSION_LINE) {
        const gp_bary_point end = gp_corner_point(piece->view.corners, gp_next_corner(corner));
        point = gp_mix_points(&point, &end, 0.5);
    } else if (element_dimension == GLPICK_DIMENSION_FACE) {
        point.weights[0] = point.weights[1] = point.weights[2] = 1.0 / 3;
        point.at = gp_blend(piece->view.corners, point.weights);
    }
    return point;
}

static bool is_wholly_inside(const gp_tile *tile, const gp_tile_piece *piece,
                             const gp_element *element, uint64_t key) {
    const gp_instance_view *instance = piece->view.instance;
    if (element->dimension != GLPICK_DIMENSION_FACE)
        return gp_region_holds(tile->query, &piece->view, element->dimension, element->corner);
    const gp_primitives *faces = &instance->mesh->primitives[GLPICK_DIMENSION_FACE];
    for (uint32_t i = gp_first_piece(faces, (uint32_t)key);
         i < gp_first_piece(faces, (uint32_t)key + 1); i++) {
        const gp_piece_view view = gp_view_piece(instance, GLPICK_DIMENSION_FACE, i);
        if (!gp_region_holds(tile->query, &view, GLPICK_DIMENSION_FACE, 0))
            return false;
    }
    return true;
}

/* Finds a candidate's entry in the hash table, or the empty one where it would go, by Fibonacci
 * hashing and linear probing. */
static uint32_t *look_up(const gp_tile *tile, uint32_t instance, glpick_dimension element_dimension,
                         uint64_t key) {
    const size_t mask = tile->table.count - 1;
    assert((tile->table.count & mask) == 0 && tile->candidates.count < tile->table.count);
    for (size_t place = (size_t)((key + ((uint64_t)instance << 26)) * GP_FIBONACCI_HASH >> 32);;
         place++) {
        uint32_t *entry = &tile->table.items[place & mask];
        if (*entry == GLPICK_NONE)
            return entry;
        const gp_candidate *candidate = &tile->candidates.items[*entry];
        if (candidate->key == key && candidate->instance == instance &&
            candidate->element_dimension == element_dimension)
            return entry;
    }
}

/* Links a piece to the candidate at one of its corners; a new one gets its centre as a sample. */
static bool add_candidate(gp_tile *tile, uint32_t number, const gp_piece *numbers,
                          glpick_dimension element_dimension, uint32_t corner) {
    const gp_region_query *query = tile->query;
    gp_tile_piece *piece = &tile->pieces.items[number];
    const gp_instance_view *instance = piece->view.instance;
    const uint64_t key = gp_piece_key(numbers, element_dimension, corner);
    const bool face = element_dimension == GLPICK_DIMENSION_FACE,
               is_triangle = face && numbers->corner_count == 3;
    uint32_t unshared = GLPICK_NONE,
             *entry =
                 is_triangle ? &unshared : look_up(tile, piece->instance, element_dimension, key);
    const bool known = *entry != GLPICK_NONE;
    piece->candidates[corner] = *entry;
    /* A vertex or an edge in one face's hole may still show on another. */
    if (known && (face || !instance->mesh->has_holes))
        return true;
    gp_element element = gp_element_of(&piece->view, element_dimension, corner);
    element.point = middle_of(piece, element_dimension, corner);
    if (!known) {
        if (!gp_element_answers(query->ctx, &query->conditions, &element))
            return true;
        const bool open =
            query->rule != GLPICK_INSIDE || is_wholly_inside(tile, piece, &element, key);
        piece->candidates[corner] = *entry = (uint32_t)tile->candidates.count;
        if (!GP_PUSH(tile->allocator, tile->candidates,
                     (gp_candidate){key, piece->instance, (uint8_t)element_dimension, open, false}))
            return false;
    }
    if (!tile->candidates.items[*entry].open)
        return true;
    if (!face || is_triangle)
        return add_point(tile, number, *entry, element.point);
    const gp_vec3 center =
        gp_apply(&instance->to_raster, gp_face_center(instance->mesh, numbers->primitive));
    return !center_counts(tile, instance, numbers->primitive, center) ||
           add_sample(tile, number, *entry, center);
}

static glpick_dimension element_dimension_in(const gp_tile *tile, const gp_tile_piece *piece) {
    const glpick_element_kind kind = tile->query->kind;
    return kind <= GLPICK_ELEMENT_FACE ? (glpick_dimension)kind : piece->view.dimension;
}

static bool add_candidates(gp_tile *tile) {
    size_t size = 16;
    while (size < (tile->query->kind < GLPICK_ELEMENT_FACE ? 4 : 2) * tile->pieces.count)
        size *= 2;
    if (!GP_RESERVE(tile->allocator, tile->table, size))
        return false;
    tile->table.count = size;
    memset(tile->table.items, 0xff, size * sizeof *tile->table.items);
    for (uint32_t i = 0; i < tile->pieces.count; i++) {
        gp_tile_piece *piece = &tile->pieces.items[i];
        /* The instances have stopped moving now that all are gathered. */
        piece->view.instance = &tile->instances.items[piece->instance];
        const glpick_dimension element_dimension = element_dimension_in(tile, piece);
        const gp_piece numbers = gp_piece_numbers(&piece->view);
        for (uint32_t corner = 0; corner < 3; corner++)
            if (gp_piece_has(&numbers, element_dimension, corner) &&
                !add_candidate(tile, i, &numbers, element_dimension, corner))
                return false;
    }
    return true;
}

static bool stretch_shows(gp_tile *tile, const gp_tile_piece *piece, uint32_t corner,
                          const gp_screen_segment *stretch, gp_occluder *occluder) {
    gp_element edge = gp_element_of(&piece->view, GLPICK_DIMENSION_LINE, corner);
    const gp_vec2 *ends = stretch->pixels;
    const gp_vec2 middle = {(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2};
    const bool through = tile->query->through;
    return (through || gp_tile_may_show(tile, gp_bounds_of(ends[0], ends[1], middle),
                                        gp_min(stretch->ends[0].at.z, stretch->ends[1].at.z))) &&
           gp_find_visible_point(&piece->view, stretch, middle, stretch->length_px + 1,
                                 through ? NULL : occluder, &edge);
}

static bool edge_shows(gp_tile *tile, const gp_tile_piece *piece, uint32_t corner,
                       const gp_plane *planes, int plane_count, gp_occluder *occluder) {
    const gp_camera *camera = &tile->query->ctx->camera;
    gp_screen_segment segment, stretch;
    if (!gp_clip_side(&piece->view, corner, planes, plane_count, &segment))
        return false;
    /* An edge that only reaches the tile's side is the next tile's. */
    const bool clipped_to_point =
        segment.length_px <= GP_TOUCH_SLACKS * camera->slack_px &&
        fabs(segment.ends[0].weights[corner] - segment.ends[1].weights[corner]) < LEAST_EDGE_SHARE;
    double range[2] = {0, 0};
    while (!clipped_to_point &&
           gp_shape_next_stretch(tile->query->shape, segment.pixels[0], segment.pixels[1], range))
        if (gp_clip_segment(camera, gp_segment_point(camera, &segment, range[0]),
                            gp_segment_point(camera, &segment, range[1]), NULL, 0, &stretch) &&
            stretch_shows(tile, piece, corner, &stretch, occluder))
            return true;
    return false;
}

/* GLPICK_THROUGH has no depth buffer to show what a face's holes leave, so the face is tried at
 * every pixel until one is solid. */
static bool add_solid_pixel(gp_tile *tile, uint32_t number) {
    const gp_bounds bounds = tile->pieces.items[number].bounds;
    const size_t before = tile->samples.count;
    const double right = gp_min(bounds.max.x, tile->bounds.max.x),
                 bottom = gp_min(bounds.max.y, tile->bounds.max.y);
    for (int32_t y = (int32_t)gp_max(bounds.min.y, tile->bounds.min.y); y < bottom; y++)
        for (int32_t x = (int32_t)gp_max(bounds.min.x, tile->bounds.min.x);
             x < right && tile->samples.count == before; x++)
            if (!add_pixel(tile, number, (gp_vec2){x + 0.5, y + 0.5}))
                return false;
    return true;
}

static bool sample_face(gp_tile *tile, uint32_t number, const gp_plane *planes, int plane_count) {
    const gp_region_query *query = tile->query;
    const gp_tile_piece *piece = &tile->pieces.items[number];
    const uint32_t candidate = piece->candidates[0];
    const bool holes = piece->view.instance->mesh->has_holes;
    if (!query->through && !gp_tile_may_show(tile, piece->bounds, piece->min_depth))
        return true;
    gp_clipped_polygon polygon;
    gp_vec3 witness;
    gp_clip_triangle(piece->view.corners, planes, plane_count, &polygon);
    if (!gp_region_touches(query, piece->view.corners, &polygon, &witness))
        return true;
    if (query->through && !holes) {
        tile->candidates.items[candidate].selected = true;
        tile->candidates.items[candidate].open = false;
        return true;
    }
    bool done = holes ? add_pixel(tile, number, gp_to_pixel(&query->ctx->camera, witness))
                      : add_sample(tile, number, candidate, witness);
    gp_bary_point middle = polygon.corners[0];
    for (int i = 1; i < polygon.count; i++)
        middle = gp_mix_points(&middle, &polygon.corners[i], 1.0 / (i + 1));
    for (int i = 0; done && i < polygon.count; i++) {
        const gp_bary_point side =
            gp_mix_points(&polygon.corners[i], &polygon.corners[(i + 1) % polygon.count], 0.5);
        done = add_point(tile, number, candidate,
                         gp_mix_points(&polygon.corners[i], &middle, INSET)) &&
               add_point(tile, number, candidate, gp_mix_points(&side, &middle, INSET));
    }
    return done && (!query->through || add_solid_pixel(tile, number));
}

static bool is_open(const gp_tile *tile, uint32_t candidate) {
    return candidate != GLPICK_NONE && tile->candidates.items[candidate].open;
}

static bool sample_owned_pixels(gp_tile *tile) {
    for (int32_t y = 0; y < tile->grid_height; y++)
        for (int32_t x = 0; x < tile->grid_width; x++) {
            const uint32_t owner = tile->owners[y * GP_TILE_GRID + x];
            if (owner != GLPICK_NONE && is_open(tile, tile->pieces.items[owner].candidates[0]) &&
                !add_pixel(tile, owner, (gp_vec2){tile->grid_x + x + 0.5, tile->grid_y + y + 0.5}))
                return false;
        }
    return true;
}

static bool look_closer(gp_tile *tile) {
    const gp_region_query *query = tile->query;
    const gp_query_context *ctx = query->ctx;
    const double slack = ctx->camera.slack_px;
    const gp_source *source = NULL; /* that `planes` are for */
    gp_plane planes[GP_VOLUME_PLANES];
    int plane_count = 0;
    gp_occluder occluder = {0};
    if (!query->through)
        gp_tile_draw(tile);
    if (!query->through && query->kind != GLPICK_ELEMENT_EDGE && !sample_owned_pixels(tile))
        return false;
    for (uint32_t i = 0; i < tile->pieces.count; i++) {
        const gp_tile_piece *piece = &tile->pieces.items[i];
        const glpick_dimension element_dimension = element_dimension_in(tile, piece);
        if (source != piece->view.instance->source) {
            source = piece->view.instance->source;
            plane_count = gp_planes_round(
                &ctx->camera, source,
                (gp_vec2){tile->bounds.min.x - slack, tile->bounds.min.y - slack},
                (gp_vec2){tile->bounds.max.x - slack, tile->bounds.max.y - slack}, planes);
        }
        if (element_dimension == GLPICK_DIMENSION_FACE && piece->overlaps &&
            is_open(tile, piece->candidates[0]) && !sample_face(tile, i, planes, plane_count))
            return false;
        for (uint32_t corner = 0; element_dimension == GLPICK_DIMENSION_LINE && corner < 3;
             corner++) {
            if (!is_open(tile, piece->candidates[corner]))
                continue;
            gp_candidate *edge = &tile->candidates.items[piece->candidates[corner]];
            edge->selected = edge_shows(tile, piece, corner, planes, plane_count, &occluder);
            edge->open = !edge->selected && piece->view.instance->mesh->has_holes;
        }
    }
    return gp_tile_resolve(tile, true);
}

bool gp_tile_decide(gp_tile *tile, bool *too_large) {
    const gp_region_query *query = tile->query;
    *too_large = false;
    tile->candidates.count = tile->samples.count = 0;
    if (!add_candidates(tile) || !gp_tile_resolve(tile, false))
        return false;
    bool any_open = false;
    for (size_t i = 0; i < tile->candidates.count; i++)
        any_open |= tile->candidates.items[i].open &&
                    tile->candidates.items[i].element_dimension != GLPICK_DIMENSION_POINT;
    if (!any_open || query->rule == GLPICK_CENTER)
        return true;
    *too_large = !query->through && gp_max(tile->bounds.max.x - tile->bounds.min.x,
                                           tile->bounds.max.y - tile->bounds.min.y) > GP_TILE_PX;
    return *too_large || look_closer(tile);
}
