/* Which parts a piece has, whether one may answer, and its public record. */
#include "host/parts.h"

/* How far round an edge its other face is looked for. */
enum { NEIGHBOUR_PX = 2 };

bool gp_host_piece_has(const gp_picture *picture, const gp_host_piece *piece,
                       glpick_dimension element_dimension, uint32_t corner) {
    const gp_variant_key key = gp_draw_of(picture, piece)->key;
    if (element_dimension > key.dimension ||
        corner > (element_dimension == key.dimension ? 0 : key.dimension))
        return false;
    if (!key.corners)
        return element_dimension == key.dimension;
    return element_dimension != GLPICK_DIMENSION_LINE ||
           piece->vertices[corner] != piece->vertices[gp_next_corner(corner)];
}

bool gp_side_on_screen(const gp_picture *picture, const gp_host_piece *piece, uint32_t corner,
                       gp_screen_segment *segment) {
    return gp_clip_segment(&picture->ctx.camera, gp_corner_point(piece->corners, corner),
                           gp_corner_point(piece->corners, gp_next_corner(corner)),
                           picture->ctx.planes, 1, segment);
}

/* Of length 1, towards the side from which the corners run counter-clockwise on screen. */
static gp_vec3 world_normal(const gp_picture *picture, const gp_host_piece *face) {
    return gp_unit(
        gp_pull_back((gp_plane){gp_piece_normal(face), 0}, &picture->ctx.camera.to_raster).normal);
}

/* As gp_is_crease, but a face that owns no pixel near the spot is not known. */
static bool is_crease(const gp_picture *picture, const gp_host_part *edge, double degrees) {
    const gp_host_piece *piece = edge->piece;
    const gp_vec3 from = piece->corners[edge->corner];
    const gp_vec3 to = piece->corners[gp_next_corner(edge->corner)];
    const gp_vec2 pixel = gp_to_pixel(&picture->ctx.camera, edge->point.at);
    /* Corners are floats, so a right angle needs more room to pass than the scene's does. */
    const double most_cosine = cos(gp_max(degrees * GP_PI / 180 - 1e-3, 1e-3));
    for (int32_t dy = -NEIGHBOUR_PX; dy <= NEIGHBOUR_PX; dy++)
        for (int32_t dx = -NEIGHBOUR_PX; dx <= NEIGHBOUR_PX; dx++) {
            const gp_host_piece *other = gp_owner_at(picture, GLPICK_DIMENSION_FACE,
                                                     (int32_t)pixel.x + dx, (int32_t)pixel.y + dy);
            if (!other || other->call != piece->call || other->instance != piece->instance ||
                other->primitive == piece->primitive)
                continue;
            for (uint32_t side = 0; side < 3; side++) {
                const gp_vec3 a = other->corners[side], b = other->corners[gp_next_corner(side)];
                const bool against = gp_equal(a, to) && gp_equal(b, from);
                if (against || (gp_equal(a, from) && gp_equal(b, to)))
                    return gp_dot(world_normal(picture, piece), world_normal(picture, other)) *
                               (against ? 1 : -1) <=
                           most_cosine;
            }
        }
    return true;
}

bool gp_part_answers(const gp_joint_sight *joint, const gp_host_part *part) {
    const gp_conditions *conditions = &joint->conditions;
    const gp_draw *draw = gp_draw_of(joint->picture, part->piece);
    if (!gp_draw_answers(draw))
        return false;
    if (conditions->crease_degrees > 0 && part->element_dimension == GLPICK_DIMENSION_LINE &&
        draw->key.dimension == GLPICK_DIMENSION_FACE &&
        !is_crease(joint->picture, part, conditions->crease_degrees))
        return false;
    if (!conditions->filter)
        return true;
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    gp_part_hit(joint->picture, part, &hit);
    return conditions->filter(conditions->filter_context, &hit);
}

static void describe_face(const gp_picture *picture, const gp_host_part *face, glpick_hit *hit) {
    const gp_camera *camera = &picture->ctx.camera;
    const gp_host_piece *piece = face->piece;
    const gp_vec2 pixel = gp_to_pixel(camera, face->point.at);
    double vertex_best = HUGE_VAL, edge_best = HUGE_VAL;
    for (uint32_t i = 0; i < 3; i++) {
        hit->weights[i] = face->point.weights[i];
        hit->weight_corners[i] = i;
        double distance = gp_pixel_distance(gp_to_pixel(camera, piece->corners[i]), pixel);
        if (gp_camera_w(camera, piece->corners[i].z) > 0 && distance < vertex_best) {
            vertex_best = distance;
            hit->nearest_vertex = piece->vertices[i];
        }
        gp_screen_segment side;
        if (!gp_side_on_screen(picture, piece, i, &side))
            continue;
        const gp_bary_point nearest =
            gp_segment_point(camera, &side, gp_segment_nearest(&side, pixel));
        distance = gp_pixel_distance(gp_to_pixel(camera, nearest.at), pixel);
        if (distance < edge_best) {
            edge_best = distance;
            hit->nearest_edge[0] = piece->vertices[i];
            hit->nearest_edge[1] = piece->vertices[gp_next_corner(i)];
        }
    }
}

void gp_part_hit(const gp_picture *picture, const gp_host_part *part, glpick_hit *hit) {
    const gp_camera *camera = &picture->ctx.camera;
    const gp_host_piece *piece = part->piece;
    const gp_draw *draw = gp_draw_of(picture, piece);
    const gp_vec3 at = part->point.at;
    *hit = (glpick_hit){.struct_size = hit->struct_size,
                        .kind = (glpick_kind)(GLPICK_KIND_POINT + (int)part->element_dimension),
                        .object = {draw->number, 0},
                        .user_value = draw->style.user_value,
                        .instance = piece->instance,
                        .primitive = piece->primitive,
                        .dimension = (glpick_dimension)draw->key.dimension,
                        .tag = gp_call_of(picture, piece)->tag,
                        .vertex_count = draw->key.corners ? part->element_dimension + 1 : 0,
                        .vertices = {GLPICK_NONE, GLPICK_NONE, GLPICK_NONE, GLPICK_NONE},
                        .depth = at.z,
                        .window_depth =
                            gp_plane_at(camera->window_depth, at) / gp_camera_w(camera, at.z),
                        .distance_px = part->distance_px,
                        .nearest_vertex = GLPICK_NONE,
                        .nearest_edge = {GLPICK_NONE, GLPICK_NONE}};
    for (uint32_t i = 0; i < hit->vertex_count; i++)
        hit->vertices[i] = piece->vertices[(part->corner + i) % 3];
    gp_vec3_store(hit->position, gp_apply(&camera->to_world, at));
    memcpy(hit->local_position, hit->position, sizeof hit->position);
    if (part->element_dimension != GLPICK_DIMENSION_FACE)
        return;
    const double side = draw->desc.flags & GLPICK_HOST_CLOCKWISE ? -1 : 1;
    /* Adding zero turns -0 into 0. */
    gp_vec3_store(hit->normal,
                  gp_add(gp_scale(world_normal(picture, piece), side), (gp_vec3){0, 0, 0}));
    if (draw->key.corners)
        describe_face(picture, part, hit);
}
