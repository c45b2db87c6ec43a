/* Candidates come from two places: every primitive over the region, captured with its corners, and
 * the owners of the region's pixels, which show wherever the scene lets them. */
#include "host/region.h"

#include <stdlib.h>

enum { MARGIN_PX = 3 };
/* Neighbours share elements, so repeats are dropped along the way. */
#define TIDY_FROM ((size_t)1 << 20)

/* A vertex of a group or an object. With no vertex numbers, each of its pixels is one. */
typedef struct member {
    glpick_element whole;
    uint32_t vertex;
    uint32_t corner;
    const gp_host_piece *piece;
} member;

typedef struct selecting {
    gp_region_query query; /* with the picture's sight */
    const gp_picture *picture;
    gp_joint_sight *joint;
    const gp_allocator *allocator;
    bool wholes;
    size_t tidy_at;
    gp_host_elements *found, overhanging;
    GP_ARRAY(member) members;
    gp_host_pieces captured;
} selecting;

static int compare_elements(const void *first, const void *second) {
    const glpick_element *a = first, *b = second;
    const uint32_t of_a[] = {a->object.index, a->instance, a->number, a->other};
    const uint32_t of_b[] = {b->object.index, b->instance, b->number, b->other};
    for (size_t i = 0; i < GP_COUNT_OF(of_a); i++)
        if (of_a[i] != of_b[i])
            return of_a[i] < of_b[i] ? -1 : 1;
    return 0;
}

static int compare_members(const void *first, const void *second) {
    const member *a = first, *b = second;
    const int order = compare_elements(&a->whole, &b->whole);
    return order ? order : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Sorts, and drops repeats and what the sorted `unwanted` has. */
static void tidy(gp_host_elements *list, const gp_host_elements *unwanted) {
    size_t kept = 0;
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_elements);
    for (size_t i = 0; i < list->count; i++) {
        const glpick_element *next = &list->items[i];
        if ((!kept || compare_elements(next, &list->items[kept - 1]) != 0) &&
            !(unwanted && unwanted->count &&
              bsearch(next, unwanted->items, unwanted->count, sizeof *next, compare_elements)))
            list->items[kept++] = *next;
    }
    list->count = kept;
}

static bool is_last(const gp_host_elements *list, glpick_element element) {
    return list->count && compare_elements(&list->items[list->count - 1], &element) == 0;
}

static bool add(selecting *work, gp_host_elements *list, glpick_element element) {
    if (list == work->found && list->count >= work->tidy_at) {
        tidy(list, NULL);
        work->tidy_at = TIDY_FROM + 2 * list->count;
    }
    return is_last(list, element) || GP_PUSH(work->allocator, *list, element);
}

static glpick_element element_of(const selecting *work, const gp_host_piece *piece,
                                 uint32_t corner) {
    const uint32_t tag = gp_call_of(work->picture, piece)->tag;
    const uint32_t from = piece->vertices[corner], to = piece->vertices[gp_next_corner(corner)];
    const uint32_t numbers[][2] = {
        [GLPICK_ELEMENT_VERTEX] = {from, 0},
        [GLPICK_ELEMENT_EDGE] = {from < to ? from : to, from < to ? to : from},
        [GLPICK_ELEMENT_FACE] = {piece->primitive, tag == GLPICK_NONE ? 0 : tag},
        [GLPICK_ELEMENT_GROUP] = {tag, 0},
        [GLPICK_ELEMENT_OBJECT] = {0, 0}};
    return (glpick_element){{gp_draw_of(work->picture, piece)->number, 0},
                            piece->instance,
                            numbers[work->query.kind][0],
                            numbers[work->query.kind][1]};
}

static bool is_in_region(const selecting *work, gp_vec3 at) {
    const gp_query_context *ctx = work->query.ctx;
    return gp_in_view(ctx, at) && gp_shape_has(work->query.shape, gp_to_pixel(&ctx->camera, at));
}

static bool spot_counts(selecting *work, const gp_host_part *part) {
    if (!is_in_region(work, part->point.at))
        return false;
    if (!work->query.through)
        return gp_part_shows(work->joint, part);
    return part->element_dimension != GLPICK_DIMENSION_POINT ||
           !(part->piece->cut >> part->corner & 1);
}

static bool edge_touches(selecting *work, gp_host_part *edge) {
    const gp_query_context *ctx = work->query.ctx;
    const gp_camera *camera = &ctx->camera;
    const gp_vec3 *corners = edge->piece->corners;
    gp_screen_segment segment, stretch;
    double range[2] = {0, 0};
    if (!gp_clip_segment(camera, gp_corner_point(corners, edge->corner),
                         gp_corner_point(corners, gp_next_corner(edge->corner)), ctx->planes,
                         ctx->plane_count, &segment))
        return false;
    while (gp_shape_next_stretch(work->query.shape, segment.pixels[0], segment.pixels[1], range)) {
        edge->point = gp_segment_point(camera, &segment, (range[0] + range[1]) / 2);
        if (work->query.through ||
            (gp_clip_segment(camera, gp_segment_point(camera, &segment, range[0]),
                             gp_segment_point(camera, &segment, range[1]), NULL, 0, &stretch) &&
             gp_find_showing_spot(work->joint, &stretch, gp_to_pixel(camera, edge->point.at),
                                  stretch.length_px / 2 + 1, edge)))
            return true;
    }
    return false;
}

/* Places nearer the outline are not tried: there, a face just behind a silhouette is within a
 * shader's rounding of the one in front. The pixels that a face owns find its slivers. */
static bool face_touches(selecting *work, gp_host_part *face) {
    const gp_query_context *ctx = work->query.ctx;
    gp_clipped_polygon polygon;
    gp_clip_triangle(face->piece->corners, ctx->planes, ctx->plane_count, &polygon);
    return gp_region_touches(&work->query, face->piece->corners, &polygon, &face->point.at) &&
           (work->query.through || gp_part_shows(work->joint, face));
}

static bool is_held(const selecting *work, const gp_host_part *part) {
    const gp_host_piece *piece = part->piece;
    gp_vec3 corners[3];
    bool cut = false;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner =
            (part->corner + (i < part->element_dimension ? i : part->element_dimension)) % 3;
        corners[i] = piece->corners[corner];
        cut |= piece->cut >> corner & 1;
    }
    return !cut && gp_region_holds(&work->query, corners, part->element_dimension);
}

/* Sets the part's spot to a place that made it pass. */
static bool passes(selecting *work, gp_host_part *part) {
    const gp_vec3 *corners = part->piece->corners;
    const glpick_rule rule = work->wholes ? GLPICK_TOUCH : work->query.rule;
    const gp_bary_point end = gp_corner_point(corners, gp_next_corner(part->corner));
    part->point = gp_corner_point(corners, part->corner);
    if (part->element_dimension == GLPICK_DIMENSION_POINT)
        return spot_counts(work, part);
    const bool edge = part->element_dimension == GLPICK_DIMENSION_LINE;
    part->point = edge ? gp_mix_points(&part->point, &end, 0.5) : gp_middle_spot(part->piece);
    if (rule == GLPICK_INSIDE && !is_held(work, part))
        return false;
    return spot_counts(work, part) ||
           (rule != GLPICK_CENTER && (edge ? edge_touches(work, part) : face_touches(work, part)));
}

static bool is_culled(const selecting *work, const gp_host_piece *piece, const gp_draw *draw) {
    if (draw->key.dimension != GLPICK_DIMENSION_FACE || draw->style.cull == GLPICK_CULL_NONE)
        return false;
    const bool clockwise_culled =
        (draw->style.cull == GLPICK_CULL_BACK) == !(draw->desc.flags & GLPICK_HOST_CLOCKWISE);
    const double facing =
        gp_facing(&work->query.ctx->camera, gp_piece_normal(piece), piece->corners[0]);
    return clockwise_culled ? facing >= 0 : facing <= 0;
}

/* What a group or an object needs of every piece, for the rules that are about all of it. */
static bool note_whole(selecting *work, const gp_host_piece *piece,
                       glpick_dimension element_dimension) {
    const glpick_element whole = element_of(work, piece, 0);
    if (work->query.rule == GLPICK_INSIDE)
        return is_held(work,
                       &(gp_host_part){.piece = piece, .element_dimension = element_dimension}) ||
               add(work, &work->overhanging, whole);
    if (work->query.rule != GLPICK_CENTER)
        return true;
    bool done = true;
    for (uint32_t i = 0; done && i <= element_dimension; i++)
        done =
            GP_PUSH(work->allocator, work->members, (member){whole, piece->vertices[i], i, piece});
    return done;
}

static bool consider_captured(selecting *work, const gp_host_piece *piece) {
    const gp_draw *draw = gp_draw_of(work->picture, piece);
    const glpick_dimension element_dimension =
        work->wholes ? (glpick_dimension)draw->key.dimension : (glpick_dimension)work->query.kind;
    if (!gp_draw_answers(draw))
        return true;
    if (work->wholes && !note_whole(work, piece, element_dimension))
        return false;
    if ((work->wholes && work->query.rule == GLPICK_CENTER) || is_culled(work, piece, draw))
        return true;
    for (uint32_t corner = 0; corner < 3; corner++) {
        gp_host_part part = {
            .piece = piece, .element_dimension = element_dimension, .corner = corner};
        const glpick_element element = element_of(work, piece, corner);
        if (gp_host_piece_has(work->picture, piece, element_dimension, corner) &&
            !is_last(work->found, element) && passes(work, &part) &&
            gp_part_answers(work->joint, &part) && !add(work, work->found, element))
            return false;
    }
    return true;
}

/* `taken` has a flag for each of the picture's pieces. */
static bool consider_pixel(selecting *work, glpick_dimension dimension, int32_t x, int32_t y,
                           bool *taken) {
    const gp_picture *picture = work->picture;
    const gp_host_piece *piece = gp_owner_at(picture, dimension, x, y);
    if (!piece || taken[piece - picture->pieces.items])
        return true;
    const bool corners = gp_draw_of(picture, piece)->key.corners;
    const gp_vec2 pixel = {x + 0.5, y + 0.5};
    if (corners ? dimension != GLPICK_DIMENSION_FACE : !work->wholes)
        return true;
    if (!corners && !note_whole(work, piece, GLPICK_DIMENSION_POINT))
        return false;
    const glpick_element element = element_of(work, piece, 0);
    gp_host_part part = {.piece = piece,
                         .element_dimension = dimension,
                         .point = gp_corner_point(piece->corners, 0)};
    if (work->query.rule == GLPICK_CENTER || is_last(work->found, element) ||
        !(corners ? gp_shape_has(work->query.shape, pixel) : is_in_region(work, part.point.at)) ||
        (corners && !gp_nearest_on_face(&picture->ctx, pixel, piece->corners, &part.point)) ||
        (!work->wholes && work->query.rule == GLPICK_INSIDE && !is_held(work, &part)))
        return true;
    const gp_target target = gp_host_target(picture, piece, part.point.at);
    if ((!work->query.through &&
         gp_is_hidden(&work->joint->scene, &target, &work->joint->occluder)) ||
        !gp_part_answers(work->joint, &part))
        return true;
    taken[piece - picture->pieces.items] = true;
    return add(work, work->found, element);
}

static bool consider_pixels(selecting *work) {
    const gp_picture *picture = work->picture;
    const gp_rectangle area = picture->area;
    if (work->query.kind < GLPICK_ELEMENT_FACE)
        return true;
    bool *taken = gp_allocate_zeroed(work->allocator, picture->pieces.count, sizeof *taken);
    bool done = taken != NULL;
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        for (int32_t y = area.y; picture->owners[dimension] && y < area.y + area.height; y++)
            for (int32_t x = area.x; done && x < area.x + area.width; x++)
                done = consider_pixel(work, (glpick_dimension)dimension, x, y, taken);
    gp_free(work->allocator, taken);
    return done;
}

/* A solid's centre is inside it, so its own faces do not hide it. */
static bool center_shows(selecting *work, const member *first, gp_vec3 center) {
    const gp_picture *picture = work->picture;
    const gp_target target = gp_host_target(picture, first->piece, center);
    const gp_host_piece *front = gp_owner_at(picture, GLPICK_DIMENSION_FACE,
                                             (int32_t)target.pixel.x, (int32_t)target.pixel.y);
    const glpick_element in_front = front ? element_of(work, front, 0) : first->whole;
    gp_query_context scene_alone = work->joint->scene;
    scene_alone.hider = (gp_hider){0};
    return !gp_is_hidden(&scene_alone, &target, &work->joint->occluder) &&
           (compare_elements(&in_front, &first->whole) == 0 ||
            !gp_pixels_hide(picture, center, target.surface_tolerance));
}

static bool consider_centers(selecting *work) {
    member *members = work->members.items;
    const size_t count = work->members.count;
    if (count)
        qsort(members, count, sizeof *members, compare_members);
    for (size_t first = 0, end = 0; first < count; first = end) {
        gp_vec3 sum = {0, 0, 0};
        double vertices = 0;
        for (; end < count && compare_elements(&members[end].whole, &members[first].whole) == 0;
             end++)
            if (end == first || members[end].vertex == GLPICK_NONE ||
                members[end].vertex != members[end - 1].vertex) {
                sum = gp_add(sum, members[end].piece->corners[members[end].corner]);
                vertices++;
            }
        const gp_vec3 center = gp_scale(sum, 1 / vertices);
        const gp_host_piece *piece = members[first].piece;
        const gp_host_part part = {
            .piece = piece,
            .element_dimension = (glpick_dimension)gp_draw_of(work->picture, piece)->key.dimension,
            .point = gp_corner_point(piece->corners, 0)};
        if (is_in_region(work, center) &&
            (work->query.through || center_shows(work, &members[first], center)) &&
            gp_part_answers(work->joint, &part) && !add(work, work->found, members[first].whole))
            return false;
    }
    return true;
}

static gp_rectangle pixels_round(const gp_camera *camera, gp_bounds bounds) {
    const int32_t x = (int32_t)bounds.min.x - MARGIN_PX, y = (int32_t)bounds.min.y - MARGIN_PX;
    return gp_rectangle_within((gp_rectangle){x, y, (int32_t)bounds.max.x + MARGIN_PX + 1 - x,
                                              (int32_t)bounds.max.y + MARGIN_PX + 1 - y},
                               gp_viewport(camera));
}

/* Points and lines hide nothing, so they are drawn only if pixels are all that tells of them. */
static glpick_status draw_picture(gp_picture *picture, const selecting *work, gp_rectangle window) {
    unsigned dimensions = GP_FACES;
    bool by_pixels = false;
    for (size_t i = 0; i < picture->draws.list.count; i++) {
        const gp_draw *draw = &picture->draws.list.items[i];
        by_pixels |= !draw->key.corners && gp_draw_answers(draw);
        if (!draw->key.corners || draw->discards || draw->key.clip_distances)
            dimensions |= 1u << draw->key.dimension;
    }
    if (by_pixels && work->wholes && work->query.rule != GLPICK_TOUCH)
        window = gp_viewport(&picture->ctx.camera);
    /* One pixel still shows whether passes run at all. */
    if (work->query.through && !by_pixels && work->query.conditions.crease_degrees == 0)
        window.width = window.height = 1;
    GP_TRY(gp_picture_submit(picture, window, dimensions));
    return gp_picture_collect(picture);
}

/* What may have holes, or has a tolerance of its own, is left to the pixels. */
static glpick_status gather_solids(gp_picture *picture, const selecting *work) {
    const gp_camera *camera = &picture->ctx.camera;
    glpick_error *error = &picture->host->picker->error;
    for (size_t i = 0; !work->query.through && i < work->captured.count; i++) {
        const gp_host_piece *piece = &work->captured.items[i];
        const gp_draw *draw = gp_draw_of(picture, piece);
        if (draw->key.dimension == GLPICK_DIMENSION_FACE && !draw->discards && !piece->cut &&
            draw->style.surface_tolerance == 0 && !is_culled(work, piece, draw) &&
            !gp_solids_add(&picture->solids, work->allocator, camera, piece->corners))
            return GP_FAIL_MEMORY(error);
    }
    return gp_solids_finish(&picture->solids, work->allocator, camera, error);
}

static glpick_status select_all(gp_picture *picture, selecting *work, gp_rectangle window) {
    const gp_region_query *query = &work->query;
    GP_TRY(gp_picture_capture(picture, window, work->wholes && query->rule != GLPICK_TOUCH,
                              GP_ALL_DIMENSIONS & ~0u << (work->wholes ? 0 : query->kind),
                              &work->captured));
    GP_TRY(gather_solids(picture, work));
    bool done = true;
    for (size_t i = 0; done && i < work->captured.count; i++)
        done = consider_captured(work, &work->captured.items[i]);
    if (!done || !consider_pixels(work) || !consider_centers(work))
        return GP_FAIL_MEMORY(&picture->host->picker->error);
    tidy(&work->overhanging, NULL);
    tidy(work->found, &work->overhanging);
    return GLPICK_OK;
}

glpick_status gp_host_region_select(gp_picture *picture, const gp_region_query *query,
                                    gp_joint_sight *joint, gp_host_elements *found) {
    glpick_picker *picker = picture->host->picker;
    const gp_bounds bounds = query->shape->bounds;
    selecting work = {.query = *query,
                      .picture = picture,
                      .joint = joint,
                      .allocator = picker->allocator,
                      .wholes = query->kind > GLPICK_ELEMENT_FACE,
                      .tidy_at = TIDY_FROM,
                      .found = found};
    work.query.ctx = &picture->ctx;
    if (!work.wholes || query->through)
        GP_TRY(gp_draws_check_narrowing(&picture->draws, picker));
    if (bounds.min.x >= bounds.max.x || bounds.min.y >= bounds.max.y)
        return GLPICK_OK;
    const gp_rectangle window = pixels_round(&picture->ctx.camera, bounds);
    GP_TRY(draw_picture(picture, &work, window));
    gp_joint_sight_begin(joint, picture, query->ctx, query->conditions);
    const glpick_status status = select_all(picture, &work, window);
    GP_RELEASE(work.allocator, work.overhanging);
    GP_RELEASE(work.allocator, work.members);
    GP_RELEASE(work.allocator, work.captured);
    return status;
}
