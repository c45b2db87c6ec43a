/* For each rank, the scene's searcher and the one here each find their best, with the other's
 * faces hiding too. The nearer of each pair then goes to the scene's own choice among ranks. */
#include "host/search.h"

#include "host/parts.h"

/* A vertex within reach may belong to a face whose pixels start this much farther out. */
#define MARGIN_PX 3.0
/* Places from a shader's floats that are this close on screen are equally near. */
#define TIE_PX 1e-3

typedef struct searching {
    gp_search search; /* with the joint sight */
    gp_joint_sight joint;
    gp_element of_scene[GP_DIMENSIONS];
    gp_host_part of_host[GP_DIMENSIONS];
} searching;

/* The search's own kinds leave out what the scene lacks. */
static bool wants(const gp_search *search, glpick_dimension element_dimension) {
    return search->primitives || search->mode >> element_dimension & 1;
}

glpick_status gp_host_search_submit(gp_picture *picture, const gp_search *search) {
    if (!search->primitives && search->mode & (GLPICK_PICK_POINT | GLPICK_PICK_LINE))
        GP_TRY(gp_draws_check_narrowing(&picture->draws, picture->host->picker));
    if (!search->in_viewport)
        return GLPICK_OK;
    unsigned dimensions = GP_FACES;
    double reach_px = search->face_radius_px;
    for (unsigned i = 0; i < GLPICK_DIMENSION_FACE; i++) {
        const glpick_dimension element_dimension = (glpick_dimension)i;
        if (!wants(search, element_dimension))
            continue;
        dimensions |= gp_search_dimensions(search, element_dimension);
        if (search->kinds >> element_dimension & 1)
            reach_px =
                gp_max(reach_px, MARGIN_PX + gp_search_reach(search, element_dimension, NULL));
        for (size_t j = 0; j < picture->draws.list.count; j++) {
            const gp_draw *draw = &picture->draws.list.items[j];
            if (gp_search_dimensions(search, element_dimension) >> draw->key.dimension & 1)
                reach_px =
                    gp_max(reach_px, MARGIN_PX + gp_reach(search->wire_radius_px, element_dimension,
                                                          draw->style.point_size_px,
                                                          draw->style.line_width_px));
        }
    }
    return gp_picture_submit(
        picture,
        gp_rectangle_round(&search->ctx->camera, search->x, search->y, (int32_t)ceil(reach_px)),
        dimensions);
}

/* Negative if the first is nearer on screen, or as near and in front; 0 if they tie. */
static int compare_places(double distance_px, double depth, double other_px, double other_depth) {
    if (fabs(distance_px - other_px) > TIE_PX)
        return distance_px < other_px ? -1 : 1;
    return fabs(depth - other_depth) <= 1e-6 * fabs(depth) ? 0 : depth < other_depth ? -1 : 1;
}

static bool is_better(const gp_host_part *a, const gp_host_part *b) {
    if (!b->piece)
        return true;
    const int order = compare_places(a->distance_px, a->point.at.z, b->distance_px, b->point.at.z);
    if (order)
        return order < 0;
    if (a->piece->call != b->piece->call)
        return a->piece->call < b->piece->call;
    return a->piece->instance != b->piece->instance ? a->piece->instance < b->piece->instance
                                                    : a->piece->primitive < b->piece->primitive;
}

static void consider_mark(searching *state, gp_host_part part) {
    const gp_picture *picture = state->joint.picture;
    const gp_query_context *ctx = &picture->ctx;
    const gp_search *search = &state->search;
    const gp_host_piece *piece = part.piece;
    const gp_draw *draw = gp_draw_of(picture, piece);
    gp_host_part *best = &state->of_host[part.element_dimension];
    double reach_px = gp_reach(search->wire_radius_px, part.element_dimension,
                               piece->point_size_px > 0 ? (double)piece->point_size_px
                                                        : draw->style.point_size_px,
                               draw->style.line_width_px) +
                      TIE_PX;
    if (best->piece)
        reach_px = gp_min(reach_px, best->distance_px + TIE_PX);
    const bool edge = part.element_dimension == GLPICK_DIMENSION_LINE && draw->key.corners;
    gp_screen_segment segment;
    part.point = gp_corner_point(piece->corners, part.corner);
    if (edge ? !gp_clip_segment(&ctx->camera, part.point,
                                gp_corner_point(piece->corners, gp_next_corner(part.corner)),
                                ctx->planes, ctx->plane_count, &segment)
             : !gp_in_view(ctx, part.point.at))
        return;
    if (edge)
        part.point =
            gp_segment_point(&ctx->camera, &segment, gp_segment_nearest(&segment, search->cursor));
    part.distance_px = gp_pixel_distance(gp_to_pixel(&ctx->camera, part.point.at), search->cursor);
    if (part.distance_px > reach_px || !is_better(&part, best) ||
        !gp_part_answers(&state->joint, &part))
        return;
    if (edge ? gp_find_showing_spot(&state->joint, &segment, search->cursor, reach_px, &part)
             : gp_part_shows(&state->joint, &part))
        *best = is_better(&part, best) ? part : *best;
}

static void search_marks(searching *state, glpick_dimension element_dimension) {
    const gp_picture *picture = state->joint.picture;
    const unsigned dimensions = gp_search_dimensions(&state->search, element_dimension);
    for (size_t i = 0; i < picture->pieces.count; i++) {
        const gp_host_piece *piece = &picture->pieces.items[i];
        for (uint32_t corner = 0; corner < 3; corner++)
            if (dimensions >> gp_draw_of(picture, piece)->key.dimension & 1 &&
                gp_host_piece_has(picture, piece, element_dimension, corner))
                consider_mark(state, (gp_host_part){.piece = piece,
                                                    .element_dimension = element_dimension,
                                                    .corner = corner});
    }
}

/* The scene's face at a pixel stays in front unless the picture hides it. Its searcher asks the
 * same, so exactly one of the two answers. */
static glpick_status scene_is_in_front(searching *state, const gp_host_part *face, int32_t x,
                                       int32_t y, bool *in_front) {
    const gp_search *search = &state->search;
    const gp_query_context *ctx = search->ctx;
    gp_element other = {0};
    if (search->kinds & GLPICK_PICK_FACE) {
        const gp_id_buffer *image;
        GP_TRY(search->ids->buffer_at(search->ids->data, false, x, y, &image));
        GP_TRY(gp_face_of_id(ctx, gp_id_at(image, x, y), (gp_vec2){x + 0.5, y + 0.5}, &other,
                             search->error));
    }
    const gp_target target = gp_host_target(state->joint.picture, face->piece, face->point.at);
    gp_query_context discs_alone = *ctx;
    discs_alone.hider = (gp_hider){0};
    *in_front = (other.object && !ctx->hider.hides(ctx->hider.data, other.point.at,
                                                   other.object->style.surface_tolerance)) ||
                gp_others_hide(&discs_alone, &target);
    return GLPICK_OK;
}

static glpick_status consider_face(searching *state, int32_t x, int32_t y) {
    const gp_picture *picture = state->joint.picture;
    const gp_search *search = &state->search;
    const gp_vec2 pixel = {x + 0.5, y + 0.5};
    gp_host_part *best = &state->of_host[GLPICK_DIMENSION_FACE];
    gp_host_part face = {.piece = gp_owner_at(picture, GLPICK_DIMENSION_FACE, x, y),
                         .element_dimension = GLPICK_DIMENSION_FACE,
                         .distance_px = gp_pixel_distance(pixel, search->cursor)};
    if (!face.piece ||
        face.distance_px > (best->piece ? best->distance_px : search->face_radius_px))
        return GLPICK_OK;
    /* The rasteriser's grid can give a face a pixel whose centre it just misses. */
    if (!gp_draw_of(picture, face.piece)->key.corners ||
        !gp_nearest_on_face(&picture->ctx, pixel, face.piece->corners, &face.point))
        face.point = gp_corner_point(face.piece->corners, 0);
    if (!is_better(&face, best) || !gp_part_answers(&state->joint, &face))
        return GLPICK_OK;
    bool hidden;
    GP_TRY(scene_is_in_front(state, &face, x, y, &hidden));
    *best = hidden ? *best : face;
    return GLPICK_OK;
}

/* In square rings round the cursor, until they are out of reach. */
static glpick_status search_faces(searching *state) {
    const gp_search *search = &state->search;
    const gp_host_part *best = &state->of_host[GLPICK_DIMENSION_FACE];
    for (int32_t ring = 0; ring <= (best->piece ? best->distance_px : search->face_radius_px);
         ring++)
        for (int32_t y = search->y - ring; y <= search->y + ring; y++) {
            const int32_t stride = y == search->y - ring || y == search->y + ring ? 1 : 2 * ring;
            for (int32_t x = search->x - ring; x <= search->x + ring; x += stride)
                GP_TRY(consider_face(state, x, y));
        }
    return GLPICK_OK;
}

static gp_finalist finalist_of(const gp_picture *picture, const gp_host_part *part) {
    const gp_draw *draw = gp_draw_of(picture, part->piece);
    gp_finalist finalist = {.found = true,
                            .is_primitive = part->element_dimension == draw->key.dimension,
                            .at = part->point.at,
                            .distance_px = part->distance_px,
                            .center = gp_middle_spot(part->piece).at};
    finalist.has_segment = part->element_dimension == GLPICK_DIMENSION_LINE && draw->key.corners &&
                           gp_side_on_screen(picture, part->piece, part->corner, &finalist.segment);
    return finalist;
}

/* Keeps the nearer of a rank's two. The scene counts as drawn first. */
static gp_finalist keep_nearer(searching *state, glpick_dimension element_dimension) {
    const gp_element *element = &state->of_scene[element_dimension];
    gp_host_part *part = &state->of_host[element_dimension];
    if (part->piece && element->object &&
        compare_places(part->distance_px, part->point.at.z, element->distance_px,
                       element->point.at.z) >= 0)
        part->piece = NULL;
    return part->piece ? finalist_of(state->joint.picture, part)
                       : gp_finalist_of(state->search.ctx, element);
}

static glpick_status find_winner(searching *state, glpick_dimension *winner) {
    const gp_search *search = &state->search;
    const gp_picture *picture = state->joint.picture;
    gp_finalist finalists[GP_DIMENSIONS];
    for (unsigned i = 0; i < GLPICK_DIMENSION_FACE; i++) {
        const glpick_dimension element_dimension = (glpick_dimension)i;
        if (search->kinds >> element_dimension & 1)
            GP_TRY(
                gp_search_nearest(search, element_dimension, &state->of_scene[element_dimension]));
        if (wants(search, element_dimension))
            search_marks(state, element_dimension);
        finalists[element_dimension] = keep_nearer(state, element_dimension);
    }
    const gp_finalist *vertex = &finalists[0], *edge = &finalists[1];
    if (search->primitives && (vertex->found || edge->found)) {
        const bool point =
            vertex->found && (!edge->found || compare_places(vertex->distance_px, vertex->at.z,
                                                             edge->distance_px, edge->at.z) <= 0);
        *winner = point ? GLPICK_DIMENSION_POINT : GLPICK_DIMENSION_LINE;
        return GLPICK_OK;
    }
    if (search->kinds & GLPICK_PICK_FACE)
        GP_TRY(gp_search_face(search, &state->of_scene[GLPICK_DIMENSION_FACE]));
    if (wants(search, GLPICK_DIMENSION_FACE) && picture->owners[GLPICK_DIMENSION_FACE])
        GP_TRY(search_faces(state));
    gp_finalist *face = &finalists[GLPICK_DIMENSION_FACE];
    *face = keep_nearer(state, GLPICK_DIMENSION_FACE);
    /* A patch has no known middle to keep for itself. */
    const gp_host_piece *piece = state->of_host[GLPICK_DIMENSION_FACE].piece;
    face->found = face->found && (!piece || gp_draw_of(picture, piece)->key.corners);
    *winner = gp_choose_finalist(&search->ctx->camera, finalists);
    return GLPICK_OK;
}

glpick_status gp_host_search_answer(void *context, const gp_search *search, glpick_hit *hit) {
    gp_picture *picture = context;
    glpick_hit ours = {0};
    if (search->in_viewport) {
        GP_TRY(gp_picture_collect(picture));
        searching state = {.search = *search};
        gp_joint_sight_begin(&state.joint, picture, search->ctx, search->conditions);
        state.search.ctx = &state.joint.scene;
        glpick_dimension element_dimension;
        GP_TRY(find_winner(&state, &element_dimension));
        if (state.of_host[element_dimension].piece) {
            gp_part_hit(picture, &state.of_host[element_dimension], &ours);
        } else if (state.of_scene[element_dimension].object) {
            gp_choose_owner(&state.search, &state.of_scene[element_dimension]);
            gp_element_hit(search->ctx, &state.of_scene[element_dimension], &ours);
        }
    }
    gp_struct_write(hit, &ours, sizeof ours);
    return GLPICK_OK;
}
