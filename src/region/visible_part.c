/* Whether some part of an edge or a face shows in a tile. This is hidden-surface removal by area
 * subdivision, as Weiler and Atherton do it, but lazy.
 *
 * One point of the part is tried. If it is hidden, the shadow that it lies in is cut out, and the
 * convex parts that are left are tried in turn. So the work depends on how many faces hide the
 * element, and not on its pixels. Only the visibility rule ever says that a point shows. */
#include "region/tile.h"

/* A gap between shadows counts once it is twice this wide. For a face, that is this share of its
 * own width, but no more than the second number. */
#define GAP_SHARE 2e-3
#define WIDEST_GAP_PX 1e-2
/* Along an edge, or a face that is seen edge on, it is this long. */
#define GAP_ALONG_PX 1e-4
/* Where no shadow is known, as behind a texture's holes, what is thin is tried at such steps. */
#define EDGE_STEP_PX 0.25
#define FACE_STEP_PX 1.0
enum { MOST_NOTED_PIXELS = 1 << 22 };
/* The first point that is tried stays this share of the way from the corners to the middle. */
#define HINT_INSET 0.02
/* A bundle is tried as a whole, in so many stretches, once its slivers have taken so many steps. */
enum { STRETCHES = 16, STEPS_BEFORE_STRETCHES = 96 };

typedef struct part_search {
    gp_tile *tile;
    const gp_projected_piece *piece;
    glpick_dimension dimension;
    uint32_t corner;
    gp_target target;
    gp_vec3 ends[2];
    gp_vec2 gap_along; /* zero unless the element has no area on screen */
    double gap_px;
    bool in_shape;    /* all of the tile is */
    bool was_covered; /* set when something in front hides a point, and not its own hole */
    uint32_t steps;
} part_search;

static gp_vec3 middle_of(const gp_outline *part) {
    gp_vec3 sum = {0, 0, 0};
    for (int i = 1; i < part->count; i++)
        sum = gp_add(sum, gp_sub(part->corners[i], part->corners[0]));
    return gp_add_scaled(part->corners[0], sum, 1.0 / part->count);
}

static gp_bounds bounds_of(const gp_outline *part) {
    gp_bounds bounds = {gp_pixel_of(part->corners[0]), gp_pixel_of(part->corners[0])};
    for (int i = 1; i < part->count; i++)
        bounds = gp_bounds_of(bounds.min, bounds.max, gp_pixel_of(part->corners[i]));
    return bounds;
}

/* The two corners that are farthest apart on screen, if the part is thin. */
static void find_tips(const gp_outline *part, gp_vec3 tips[2]) {
    const gp_bounds bounds = bounds_of(part);
    const int axis = bounds.max.y - bounds.min.y > bounds.max.x - bounds.min.x;
    tips[0] = tips[1] = part->corners[0];
    for (int i = 1; i < part->count; i++) {
        const double place = gp_component(part->corners[i], axis);
        tips[0] = place < gp_component(tips[0], axis) ? part->corners[i] : tips[0];
        tips[1] = place > gp_component(tips[1], axis) ? part->corners[i] : tips[1];
    }
}

/* Keeps what is in a half-space, and gives the rest to `outside`. Two corners are a segment. */
static void split(gp_outline *part, gp_plane plane, gp_outline *outside) {
    double values[GP_POLYGON_CORNERS];
    gp_vec3 old[GP_POLYGON_CORNERS];
    const int count = part->count;
    int inside = 0;
    for (int i = 0; i < count; i++) {
        old[i] = part->corners[i];
        values[i] = gp_plane_at(plane, old[i]);
        inside += values[i] >= 0;
    }
    outside->count = 0;
    if (inside == count)
        return;
    part->count = 0;
    /* A part that has run out of corners loses its last, and gets a little smaller. */
    for (int i = 0; i < count && (int)gp_max(part->count, outside->count) + 2 <= GP_POLYGON_CORNERS;
         i++) {
        const int next = i + 1 < count ? i + 1 : 0;
        gp_outline *own = values[i] >= 0 ? part : outside;
        own->corners[own->count++] = old[i];
        if ((values[i] >= 0) != (values[next] >= 0) && (count > 2 || i == 0))
            part->corners[part->count++] = outside->corners[outside->count++] =
                gp_mix(old[i], old[next], values[i] / (values[i] - values[next]));
    }
}

static bool is_in_hole(const part_search *search) {
    const gp_piece_view *piece = &search->piece->view;
    if (!piece->instance->mesh->has_holes)
        return false;
    gp_bary_point point = {.at = search->target.at};
    if (search->dimension == GLPICK_DIMENSION_LINE) {
        const gp_vec3 run = gp_sub(search->ends[1], search->ends[0]);
        const double along = gp_dot(gp_sub(point.at, search->ends[0]), run) / gp_dot(run, run);
        point.weights[gp_next_corner(search->corner)] = gp_clamp(along, 0, 1);
        point.weights[search->corner] = 1 - gp_clamp(along, 0, 1);
        return gp_is_in_hole(piece, &point);
    }
    const gp_vec3 normal = gp_piece_normal(piece);
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t next = gp_next_corner(i);
        const gp_vec3 opposite = gp_triangle_normal(point.at, piece->corners[next],
                                                    piece->corners[gp_next_corner(next)]);
        point.weights[i] = gp_clamp(gp_dot(opposite, normal) / gp_dot(normal, normal), 0, 1);
    }
    return gp_is_in_hole(piece, &point);
}

typedef enum probe_result { SHOWS, IN_SHADOW, HIDDEN_THERE } probe_result;

/* With IN_SHADOW, `shadow` is set, unless it is NULL. */
static probe_result probe(part_search *search, gp_vec3 on_screen, gp_shadow *shadow) {
    gp_tile *tile = search->tile;
    const gp_query_context *ctx = tile->query->ctx;
    search->target.pixel = gp_pixel_of(on_screen);
    search->target.at = gp_from_screen(&ctx->camera, on_screen);
    if (search->dimension == GLPICK_DIMENSION_FACE)
        search->ends[0] = search->target.at;
    if (!shadow && is_in_hole(search))
        return HIDDEN_THERE;
    search->was_covered =
        !tile->query->through && gp_is_hidden(ctx, &search->target, &tile->occluder);
    if (search->was_covered)
        return shadow && gp_shadow_at(&tile->occluder, &search->target, shadow) ? IN_SHADOW
                                                                                : HIDDEN_THERE;
    if (shadow && is_in_hole(search))
        return HIDDEN_THERE;
    tile->last_shown = search->target.pixel;
    return SHOWS;
}

static bool shows_at(part_search *search, gp_vec3 on_screen) {
    return (search->in_shape || gp_shape_has(search->tile->query->shape, gp_pixel_of(on_screen))) &&
           probe(search, on_screen, NULL) == SHOWS;
}

static bool has_area(const part_search *search) {
    return search->gap_along.x == 0 && search->gap_along.y == 0;
}

/* The point of the face's plane at a pixel. */
static gp_vec3 on_face(const part_search *search, gp_vec2 pixel) {
    const gp_piece_view *face = &search->piece->view;
    const gp_camera *camera = &face->instance->ctx->camera;
    const double depth = gp_plane_depth(camera, pixel, gp_piece_normal(face), face->corners[0]);
    return (gp_vec3){pixel.x, pixel.y, gp_screen_nearness(camera, depth)};
}

/* Where to note how far back a pixel's centre is hidden, so that a card behind many cut-outs need
 * not ask about each pixel again. NULL if there is no room, or tolerances may differ. */
static double *hidden_row(gp_tile *tile, int32_t row) {
    const int32_t left = (int32_t)tile->bounds.min.x, top = (int32_t)tile->bounds.min.y;
    const size_t width = (size_t)(tile->bounds.max.x - left) + 1,
                 count = width * ((size_t)(tile->bounds.max.y - top) + 1);
    if (count > MOST_NOTED_PIXELS || tile->query->through ||
        tile->query->ctx->traits.surface_tolerance > 0 ||
        !GP_RESERVE(tile->allocator, tile->hidden_from, count))
        return NULL;
    while (tile->hidden_from.count < count)
        tile->hidden_from.items[tile->hidden_from.count++] = -HUGE_VAL;
    return tile->hidden_from.items + (size_t)(row - top) * width;
}

static bool row_shows(part_search *search, int32_t row, gp_span columns) {
    gp_tile *tile = search->tile;
    double *noted = hidden_row(tile, row);
    const gp_vec3 first = on_face(search, (gp_vec2){columns.first + 0.5, row + 0.5});
    const double slope = columns.end - columns.first > 1
                             ? on_face(search, (gp_vec2){first.x + 1, first.y}).z - first.z
                             : 0;
    for (int32_t i = 0; i < columns.end - columns.first; i++) {
        const gp_vec3 point = {first.x + i, first.y, first.z + slope * i};
        double *hidden_from =
            noted ? noted + (columns.first + i - (int32_t)tile->bounds.min.x) : NULL;
        if (hidden_from && point.z <= *hidden_from)
            continue;
        search->was_covered = false;
        if (shows_at(search, point))
            return true;
        if (hidden_from && search->was_covered)
            *hidden_from = point.z;
    }
    return false;
}

static bool pixels_show(part_search *search, const gp_outline *part) {
    const gp_bounds bounds = bounds_of(part);
    const double winding = copysign(1, gp_outline_area(part));
    const gp_span rows = gp_centers_between(bounds.min.y, bounds.max.y, GLPICK_MAX_VIEWPORT);
    for (int32_t row = rows.first; row < rows.end; row++) {
        double range[2] = {bounds.min.x, bounds.max.x};
        for (int i = 0; i < part->count; i++) {
            const gp_vec3 from = part->corners[i],
                          side = gp_sub(part->corners[i + 1 < part->count ? i + 1 : 0], from);
            const double inside = winding * (side.x * (row + 0.5 - from.y) + side.y * from.x);
            gp_keep_positive(inside, inside - winding * side.y, range);
        }
        const gp_span columns = gp_centers_between(range[0], range[1], GLPICK_MAX_VIEWPORT);
        if (columns.first < columns.end && row_shows(search, row, columns))
            return true;
    }
    return false;
}

/* Tries a part at its corners and sides and at its pixel centres. One that is thinner than a pixel
 * may have none, so it is also tried at steps along it. */
static bool samples_show(part_search *search, const gp_outline *part) {
    for (int i = 0; i < part->count; i++) {
        const gp_vec3 corner = part->corners[i],
                      next = part->corners[i + 1 < part->count ? i + 1 : 0];
        if (shows_at(search, corner) ||
            (has_area(search) && shows_at(search, gp_mix(corner, next, 0.5))))
            return true;
    }
    gp_vec3 tips[2];
    find_tips(part, tips);
    const double length = gp_pixel_distance(gp_pixel_of(tips[0]), gp_pixel_of(tips[1]));
    const int32_t steps = (int32_t)(length / (has_area(search) ? FACE_STEP_PX : EDGE_STEP_PX)) + 1;
    for (int32_t i = 1; i < steps && fabs(gp_outline_area(part)) < 2 * length; i++)
        if (shows_at(search, gp_mix(tips[0], tips[1], (double)i / steps)))
            return true;
    return has_area(search) && pixels_show(search, part);
}

/* Moves a point of a part into the region's shape. False if none of the part is in that. */
static bool move_into_shape(const part_search *search, const gp_outline *part, gp_vec3 *point) {
    const gp_region_shape *shape = search->tile->query->shape;
    if (search->in_shape || gp_shape_has(shape, gp_pixel_of(*point)))
        return true;
    if (has_area(search)) {
        gp_vec2 pixels[GP_POLYGON_CORNERS], witness;
        for (int i = 0; i < part->count; i++)
            pixels[i] = gp_pixel_of(part->corners[i]);
        if (part->count < 3 || gp_shape_polygon(shape, pixels, part->count, &witness) == GP_OUTSIDE)
            return false;
        *point = on_face(search, witness);
        return true;
    }
    gp_vec3 tips[2];
    double stretch[2] = {0, 0};
    find_tips(part, tips);
    if (!gp_shape_next_stretch(shape, gp_pixel_of(tips[0]), gp_pixel_of(tips[1]), stretch))
        return false;
    *point = gp_mix(tips[0], tips[1], (stretch[0] + stretch[1]) / 2);
    return true;
}

/* Long elements come side by side, and mostly show where the last one did. */
static gp_vec3 nearest_to_last_shown(const gp_tile *tile, const gp_outline *part) {
    const gp_vec3 middle = middle_of(part);
    const gp_vec2 toward = {tile->last_shown.x - middle.x, tile->last_shown.y - middle.y};
    gp_vec3 tips[2], best = middle;
    find_tips(part, tips);
    for (int i = 0; i < 2; i++) {
        const gp_vec3 run = gp_sub(tips[i], middle);
        const double share =
            (toward.x * run.x + toward.y * run.y) / (run.x * run.x + run.y * run.y);
        best = share > 0 ? gp_add_scaled(middle, run, gp_min(share, 1 - HINT_INSET)) : best;
    }
    return best;
}

static bool push_part(gp_tile *tile, const gp_outline *part) {
    if (!GP_RESERVE(tile->allocator, tile->part_corners,
                    tile->part_corners.count + (size_t)part->count))
        return false;
    for (int i = 0; i < part->count; i++)
        tile->part_corners.items[tile->part_corners.count++] = part->corners[i];
    return GP_PUSH(tile->allocator, tile->part_sizes, part->count);
}

static bool pop_part(gp_tile *tile, gp_outline *part) {
    if (!tile->part_sizes.count)
        return false;
    part->count = tile->part_sizes.items[--tile->part_sizes.count];
    tile->part_corners.count -= (size_t)part->count;
    for (int i = 0; i < part->count; i++)
        part->corners[i] = tile->part_corners.items[tile->part_corners.count + (size_t)i];
    return true;
}

/* Pushes what a shadow leaves of a part. The shadow is first widened by the gap, and to hold the
 * point that was hidden, so that every step takes something away. False if memory runs out. */
static bool cut_out(const part_search *search, gp_outline *part, const gp_shadow *shadow,
                    gp_vec3 point) {
    gp_outline rest;
    for (int i = 0; i < shadow->count && part->count; i++) {
        gp_plane plane = shadow->planes[i];
        const gp_vec3 normal = plane.normal;
        plane.offset += 2 * gp_max(-gp_plane_at(plane, point), 0) +
                        GP_DOUBLE_ROUNDING * gp_dot(gp_abs(normal), gp_abs(point));
        if (i + 1 < shadow->count)
            plane.offset += search->gap_px +
                            fabs(normal.x * search->gap_along.x + normal.y * search->gap_along.y);
        split(part, plane, &rest);
        if (rest.count && part->count && gp_bounds_extent(bounds_of(&rest)) > search->gap_px &&
            !push_part(search->tile, &rest))
            return false;
    }
    return true;
}

/* Gives the element's outline, drawn in a little, since the boundary of what is hidden may well
 * show. False if it has no length on screen but for rounding. `part` is then the one point to try,
 * by its nearest corner. */
static bool outline_element(part_search *search, gp_outline *part) {
    const gp_piece_view *piece = &search->piece->view;
    const gp_source *source = piece->instance->source;
    const gp_camera *camera = &piece->instance->ctx->camera;
    gp_screen_segment segment;
    part->count = 0;
    if (search->dimension == GLPICK_DIMENSION_FACE)
        gp_outline_of(piece, part);
    else if (gp_clip_side(piece, search->corner, source->planes, source->depth_plane_count,
                          &segment))
        for (; part->count < 2; part->count++)
            part->corners[part->count] = gp_to_screen(camera, segment.ends[part->count].at);
    if (!part->count)
        return false;
    gp_vec3 tips[2];
    find_tips(part, tips);
    const double length = gp_pixel_distance(gp_pixel_of(tips[0]), gp_pixel_of(tips[1])),
                 least = GP_NEGLIGIBLE_SLACKS * camera->slack_px;
    const gp_vec3 middle = middle_of(part);
    const double gap_along_px = gp_max(GAP_ALONG_PX, least);
    if (length <= gp_max(4 * gap_along_px, piece->instance->ctx->shadow_px)) {
        for (int i = 1; i < part->count; i++)
            part->corners[0] =
                part->corners[i].z > part->corners[0].z ? part->corners[i] : part->corners[0];
        part->corners[0] = gp_mix(part->corners[0], middle, GAP_SHARE);
        part->count = 1;
        return false;
    }
    const double width = fabs(gp_outline_area(part)) / length, along = gap_along_px / length;
    search->gap_px =
        width > least ? gp_clamp(GAP_SHARE * width, least, WIDEST_GAP_PX) : camera->slack_px;
    if (width <= least)
        search->gap_along = gp_pixel_of(gp_scale(gp_sub(tips[1], tips[0]), along));
    const double inset = search->dimension == GLPICK_DIMENSION_LINE ? 2 * along
                         : width > least ? gp_min(GAP_SHARE, WIDEST_GAP_PX / length)
                                         : GAP_SHARE;
    for (int i = 0; i < part->count; i++)
        part->corners[i] = gp_mix(part->corners[i], middle, inset);
    return true;
}

/* A tile's bounds are half-open, and a face that only borders them is not in the tile. */
static void clip_to_tile(const part_search *search, gp_outline *part) {
    const double slack = search->tile->query->shape->slack_px,
                 inward = has_area(search) ? GP_TOUCH_SLACKS * slack : 0;
    const gp_bounds bounds = gp_bounds_widened(search->tile->bounds, -inward);
    const gp_plane sides[4] = {{{1, 0, 0}, slack - bounds.min.x},
                               {{0, 1, 0}, slack - bounds.min.y},
                               {{-1, 0, 0}, bounds.max.x - slack},
                               {{0, -1, 0}, bounds.max.y - slack}};
    gp_outline rest;
    for (int i = 0; i < 4; i++)
        split(part, sides[i], &rest);
    if (part->count && gp_bounds_extent(bounds_of(part)) <= GP_TOUCH_SLACKS * slack)
        part->count = 0;
}

/* Searches the parts on the stack. False if memory runs out. */
static bool search_parts(part_search *search, bool *shows) {
    gp_tile *tile = search->tile;
    gp_outline part;
    *shows = false;
    for (bool first = true; !*shows && pop_part(tile, &part); first = false, search->steps++) {
        gp_vec3 point = first ? nearest_to_last_shown(tile, &part) : middle_of(&part);
        gp_shadow shadow;
        if (!move_into_shape(search, &part, &point))
            continue;
        const probe_result result = probe(search, point, &shadow);
        *shows = result == SHOWS || (result == HIDDEN_THERE &&
                                     (!search->target.object || samples_show(search, &part)));
        if (result == IN_SHADOW && !cut_out(search, &part, &shadow, point))
            return false;
    }
    tile->part_sizes.count = tile->part_corners.count = 0;
    return true;
}

/* A pipe deep in a thicket is hidden by the same shadows for each of its slivers. So its hull
 * stands in for them all, with the widest tolerance that any could have. False if memory runs out.
 */
static bool find_hidden_stretches(gp_tile *tile, const gp_projected_piece *sliver,
                                  gp_bundle *bundle) {
    const gp_query_context *ctx = tile->query->ctx;
    part_search search = {tile,
                          sliver,
                          GLPICK_DIMENSION_FACE,
                          .target = {.surface_tolerance = gp_widest_own_tolerance(ctx)},
                          .gap_px = GP_NEGLIGIBLE_SLACKS * ctx->camera.slack_px,
                          .in_shape = true};
    bundle->stretches_tried = true;
    for (uint32_t i = 0; i < STRETCHES; i++) {
        gp_outline part;
        bool shows;
        gp_bundle_outline(bundle, (double)i / (int)STRETCHES, (double)(i + 1) / (int)STRETCHES,
                          &part);
        clip_to_tile(&search, &part);
        if ((part.count && !push_part(tile, &part)) || !search_parts(&search, &shows))
            return false;
        bundle->hidden_stretches |= (uint32_t)!shows << i;
    }
    return true;
}

/* Pushes what a bundle's hidden stretches leave of one of its slivers' parts. */
static bool push_open_stretches(gp_tile *tile, const gp_bundle *bundle, gp_outline *part) {
    const uint32_t hidden = bundle ? bundle->hidden_stretches : 0;
    for (uint32_t end = 1; end <= STRETCHES && part->count; end++) {
        const bool is_hidden = hidden >> (end - 1) & 1;
        gp_outline before;
        if (end == STRETCHES || hidden >> (end - 1) == 0)
            return is_hidden || push_part(tile, part);
        if (is_hidden == (hidden >> end & 1))
            continue;
        split(part,
              (gp_plane){bundle->along.normal, bundle->along.offset - (double)end / (int)STRETCHES},
              &before);
        if (!is_hidden && before.count && !push_part(tile, &before))
            return false;
    }
    return true;
}

bool gp_part_shows(gp_tile *tile, const gp_projected_piece *piece, glpick_dimension dimension,
                   uint32_t corner, bool *shows) {
    const gp_vec3 *corners = piece->view.corners;
    const gp_piece numbers = gp_piece_numbers(&piece->view);
    part_search search = {
        tile,
        piece,
        dimension,
        corner,
        gp_target_of(piece->view.instance, corners[corner], dimension,
                     gp_piece_key(&numbers, dimension, corner)),
        {corners[corner], dimension == GLPICK_DIMENSION_LINE
                              ? corners[gp_next_corner(corner)]
                              : gp_blend(corners, (const double[]){1.0 / 3, 1.0 / 3, 1.0 / 3})},
        .in_shape = tile->inside || tile->query->shape->kind == GLPICK_BOX};
    search.target.ends = search.ends;
    tile->occluder.own_piece = piece;
    gp_outline part;
    if (!outline_element(&search, &part)) {
        *shows = part.count && gp_tile_has(tile, gp_pixel_of(part.corners[0])) &&
                 shows_at(&search, part.corners[0]);
        return true;
    }
    clip_to_tile(&search, &part);
    gp_bundle *bundle = tile->query->through ? NULL : gp_grid_bundle_of(&tile->grid, piece);
    if (bundle && !bundle->stretches_tried && bundle->steps > STEPS_BEFORE_STRETCHES &&
        !find_hidden_stretches(tile, piece, bundle))
        return false;
    if (!push_open_stretches(tile, bundle, &part) || !search_parts(&search, shows))
        return false;
    /* The first step is what any sliver takes. */
    if (bundle && search.steps)
        bundle->steps += search.steps - 1;
    return true;
}
