/* Chooses among the nearest vertex, the nearest edge and the front face. */
#include "pick/search.h"

static bool edge_on_screen(const gp_sight *sight, const gp_element *edge,
                           gp_screen_segment *segment) {
    const gp_site site = gp_site_of(sight, edge->object, edge->instance);
    gp_vec3 corners[3];
    gp_site_corners(&site, edge->dimension, edge->piece, corners);
    return gp_clip_segment(&sight->camera, gp_corner_spot(corners, edge->corner),
                           gp_corner_spot(corners, gp_next_corner(edge->corner)), sight->planes, 1,
                           segment);
}

/* The middle half of an edge is its own, however short it is. A point primitive has no other
 * place to be picked from, so it also wins by being nearer. */
static bool vertex_beats_edge(const gp_sight *sight, const gp_element *vertex,
                              const gp_element *edge) {
    gp_screen_segment segment;
    if (!edge->object || !edge_on_screen(sight, edge, &segment))
        return true;
    if (vertex->dimension == GLPICK_DIMENSION_POINT && vertex->distance_px < edge->distance_px)
        return true;
    const double along = gp_segment_nearest(&segment, gp_to_pixel(&sight->camera, edge->spot.at));
    return fabs(along - 0.5) >= 0.25 - 1e-9;
}

/* The middle of a face is its own, however small it is. */
static bool beats_face(const gp_sight *sight, const gp_element *element, const gp_element *face) {
    const gp_camera *camera = &sight->camera;
    if (!face->object)
        return true;
    const gp_site site = gp_site_of(sight, face->object, face->instance);
    const gp_vec3 center =
        gp_apply(&site.to_sight, gp_face_center(site.mesh, gp_element_piece(face).primitive));
    if (gp_camera_w(camera, center.z) <= 0)
        return true;
    const gp_vec2 middle = gp_to_pixel(camera, center);
    gp_vec3 nearest = element->spot.at;
    gp_screen_segment segment;
    if (element->rank == GLPICK_DIMENSION_LINE && edge_on_screen(sight, element, &segment))
        nearest = gp_segment_spot(camera, &segment, gp_segment_nearest(&segment, middle)).at;
    return element->distance_px <=
           gp_pixel_distance(gp_to_pixel(camera, nearest), middle) / 2 + camera->slack_px;
}

glpick_status gp_search_best(const gp_search *search, gp_element *best) {
    const gp_sight *sight = search->sight;
    gp_element vertex, edge;
    best->object = vertex.object = edge.object = NULL;
    if (!search->in_viewport)
        return GLPICK_OK;
    if (search->kinds & GLPICK_PICK_POINT)
        GP_TRY(gp_search_nearest(search, GLPICK_DIMENSION_POINT, &vertex));
    if (search->kinds & GLPICK_PICK_LINE)
        GP_TRY(gp_search_nearest(search, GLPICK_DIMENSION_LINE, &edge));
    if (search->primitives && (vertex.object || edge.object)) {
        *best = vertex.object && gp_nearer_than(&sight->camera, &vertex, &edge) ? vertex : edge;
        return GLPICK_OK;
    }
    if (search->kinds & GLPICK_PICK_FACE)
        GP_TRY(gp_search_face(search, best));
    if (vertex.object && vertex_beats_edge(sight, &vertex, &edge) &&
        beats_face(sight, &vertex, best))
        *best = vertex;
    else if (edge.object && beats_face(sight, &edge, best))
        *best = edge;
    if (best->object)
        gp_choose_owner(search, best);
    return GLPICK_OK;
}
