#include "pick/element.h"

#include "scene/coincidence.h"

/* A tie is at most this share of the elements' size, or of the distance between them, so that those
 * of a dense mesh are still told apart. */
#define FINEST_TIE 1e-4

glpick_kind gp_element_kind(const gp_element *element) {
    if (element->dimension != GLPICK_DIMENSION_FACE)
        return element->dimension == GLPICK_DIMENSION_POINT ? GLPICK_KIND_POINT : GLPICK_KIND_LINE;
    const gp_mesh *mesh = element->object->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t corners = gp_corner_count(faces, gp_piece_primitive(faces, element->piece));
    if (mesh->all_polygons || corners > 4)
        return GLPICK_KIND_POLYGON;
    return corners == 3 ? GLPICK_KIND_TRIANGLE : GLPICK_KIND_QUAD;
}

bool gp_drawn_before(const gp_element *a, const gp_element *b) {
    if (a->object != b->object)
        return a->object->order < b->object->order;
    if (a->instance != b->instance)
        return a->instance < b->instance;
    if (a->piece_dimension != b->piece_dimension)
        return a->piece_dimension < b->piece_dimension;
    return a->piece != b->piece ? a->piece < b->piece : a->corner < b->corner;
}

/* The shortest side of an element's piece, in world units. */
static double fineness_of(const gp_element *element) {
    const gp_affine to_world = gp_object_to_world(element->object, element->instance);
    const gp_piece piece = gp_element_piece(element);
    double shortest = HUGE_VAL;
    for (uint32_t side = 0; side < (element->piece_dimension == GLPICK_DIMENSION_FACE ? 3 : 1);
         side++) {
        const gp_vec3 run =
            gp_sub(gp_mesh_position(element->object->mesh, piece.vertices[side]),
                   gp_mesh_position(element->object->mesh, piece.vertices[gp_next_corner(side)]));
        shortest = gp_min(shortest, gp_length(gp_apply_linear(&to_world, run)));
    }
    return shortest;
}

/* Whether floats may have made a difference of `gap` world units between two elements that were
 * equally deep, or equally far from the cursor. */
static bool floats_explain(const gp_camera *camera, const gp_element *a, const gp_element *b,
                           double gap) {
    const double distance =
        gp_length(gp_apply_linear(&camera->to_world, gp_sub(a->point.at, b->point.at)));
    const double rest = gap - GP_FLOAT_TURN * distance;
    const double w = gp_camera_w(camera, gp_max(a->point.at.z, b->point.at.z));
    return rest <= 0 ||
           (rest <= GP_TIE_SHARE * camera->height_per_w * w &&
            rest <= FINEST_TIE * gp_max(distance, gp_min(fineness_of(a), fineness_of(b))));
}

bool gp_in_front_of(const gp_camera *camera, const gp_element *a, const gp_element *b) {
    if (!b->object)
        return true;
    const double gap = b->point.at.z - a->point.at.z;
    const double depth = a->point.at.z;
    const double beyond = fabs(gap) - gp_depth_tie(camera, depth) -
                          gp_position_error(a->object, depth) - gp_position_error(b->object, depth);
    const bool tied = beyond <= 0 || (a->dimension != GLPICK_DIMENSION_FACE &&
                                      floats_explain(camera, a, b, beyond));
    return tied ? gp_drawn_before(a, b) : gap > 0;
}

static gp_face_slab slab_at(const gp_query_context *ctx, const gp_element *face) {
    gp_instance_view instance;
    const gp_piece_view piece = gp_view_element(ctx, face, &instance);
    return gp_slab_of(&piece, face->point.at);
}

bool gp_depths_tie(const gp_query_context *ctx, const gp_element *a, const gp_element *b) {
    const double a_depth = a->point.at.z, b_depth = b->point.at.z;
    if (fabs(a_depth - b_depth) <= gp_depth_tie(&ctx->camera, a_depth))
        return true;
    if (a->dimension != GLPICK_DIMENSION_FACE || b->dimension != GLPICK_DIMENSION_FACE)
        return floats_explain(&ctx->camera, a, b, fabs(a_depth - b_depth));
    const gp_face_slab slabs[2] = {slab_at(ctx, a), slab_at(ctx, b)};
    return gp_slabs_coincide(&ctx->camera, gp_to_pixel(&ctx->camera, a->point.at), &slabs[0],
                             a_depth, &slabs[1], b_depth);
}

bool gp_distances_tie(const gp_camera *camera, const gp_element *a, const gp_element *b) {
    const double gap = b->distance_px - a->distance_px;
    const double tie = gp_slack(camera, a->point.at.z) / gp_camera_w(camera, a->point.at.z) +
                       (a->object->decoded || b->object->decoded ? GP_HOST_TIE_PX : 0);
    const double beyond_px = fabs(gap) - tie;
    return beyond_px <= 0 ||
           (beyond_px <= GP_MOST_ROUNDING_PX &&
            floats_explain(camera, a, b,
                           beyond_px *
                               gp_pixel_size(camera, gp_max(a->point.at.z, b->point.at.z))));
}

bool gp_nearer_than(const gp_camera *camera, const gp_element *a, const gp_element *b) {
    return !b->object || (gp_distances_tie(camera, a, b) ? gp_in_front_of(camera, a, b)
                                                         : a->distance_px < b->distance_px);
}

bool gp_nearest_on_face(const gp_piece_view *face, gp_vec2 pixel, gp_bary_point *point) {
    const gp_camera *camera = &face->instance->ctx->camera;

    if (gp_intersect_triangle(camera, pixel, face->corners, point) &&
        gp_in_depth(face->instance->source, point->at))
        return true;
    gp_clipped_polygon polygon;
    gp_clip_to_view(face, &polygon);
    double least = HUGE_VAL;
    for (int i = 0; i < polygon.count; i++) {
        gp_screen_segment side;
        if (!gp_clip_segment(camera, polygon.corners[i], polygon.corners[(i + 1) % polygon.count],
                             NULL, 0, &side))
            continue;
        const gp_bary_point nearest =
            gp_segment_point(camera, &side, gp_segment_nearest(&side, pixel));
        const double distance = gp_pixel_distance(gp_to_pixel(camera, nearest.at), pixel);
        if (distance < least) {
            least = distance;
            *point = nearest;
        }
    }
    return least < HUGE_VAL;
}

bool gp_element_answers(const gp_query_context *ctx, const gp_conditions *conditions,
                        const gp_element *element) {
    if (!gp_is_pickable(element->object) ||
        (gp_is_fragments(element->object) && element->dimension != element->piece_dimension))
        return false;
    if (conditions->crease_degrees > 0 && element->dimension == GLPICK_DIMENSION_LINE &&
        element->piece_dimension == GLPICK_DIMENSION_FACE &&
        !gp_is_crease(element, conditions->crease_degrees))
        return false;
    if (!conditions->filter)
        return true;
    glpick_hit hit = {.struct_size = GP_CANDIDATE_SIZE};
    gp_element_hit(ctx, element, &hit);
    return conditions->filter(conditions->filter_context, &hit);
}
