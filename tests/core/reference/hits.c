/* Checks that the fields of a hit describe one point of one element. */
#include "reference.h"

#include <math.h>

#define NEAR_WORLD 2e-5
#define NEAR_PX 1e-3

static double distance3(const double a[3], const double b[3]) {
    const double d[] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return sqrt(dot3(d, d));
}

static const char *check_position(const reference *ref, const ref_query *query,
                                  const glpick_hit *hit) {
    const glpick_mesh_desc *mesh = &ref->scene->objects[hit->object.index].mesh;
    const ref_point at = ref_project(ref, hit->position);
    const double z = at.z / at.w;
    double world[3];
    matrix_apply(mesh->instances ? mesh->instances + 16 * hit->instance : NULL, hit->local_position,
                 world);
    matrix_apply(mesh->transform, world, world);
    if (!(distance3(world, hit->position) < NEAR_WORLD))
        return "local_position is not position";
    if (!(fabs(hit->depth - at.depth) < NEAR_WORLD))
        return "depth is not that of position";
    if (!(fabs(hit->window_depth - (ref->view.flags & GLPICK_VIEW_ZERO_TO_ONE ? z : (z + 1) / 2)) <
          1e-4))
        return "window_depth is not that of position";
    if (!(fabs(hit->distance_px - point_distance_px(&at, query->x, query->y)) < NEAR_PX))
        return "distance_px is not that of position";
    return NULL;
}

static const char *check_vertex_or_edge(const reference *ref, const glpick_hit *hit,
                                        const ref_element *element) {
    const ref_point *a = &ref_corner(ref, element, 0)->at;
    const ref_point *b = &ref_corner(ref, element, element->corner_count - 1)->at;
    const double length = distance3(a->world, b->world);
    const double t = length > 0 ? fmin(1, distance3(a->world, hit->position) / length) : 0;
    const ref_point on = point_between(a, b, t);
    return distance3(on.world, hit->position) < NEAR_WORLD ? NULL : "position is off the element";
}

static bool lists_corners_in_order(const reference *ref, const glpick_hit *hit,
                                   const ref_element *face) {
    for (uint32_t i = 0; i < 4 && i < face->corner_count; i++)
        if (hit->vertices[i] != ref_corner(ref, face, i)->number)
            return false;
    return hit->vertex_count == face->corner_count;
}

static const char *check_weights(const reference *ref, const glpick_hit *hit,
                                 const ref_element *face) {
    ref_point sum = {.all = {0}};
    for (int i = 0; i < 3; i++) {
        if (hit->weight_corners[i] >= face->corner_count || !(hit->weights[i] > -1e-9))
            return "a weight or its corner is out of range";
        for (size_t k = 0; k < sizeof sum.all / sizeof *sum.all; k++)
            sum.all[k] +=
                hit->weights[i] * ref_corner(ref, face, hit->weight_corners[i])->at.all[k];
    }
    if (fabs(hit->weights[0] + hit->weights[1] + hit->weights[2] - 1) > 1e-9 ||
        distance3(sum.world, hit->position) > NEAR_WORLD)
        return "the weights do not give position";
    if (!hit->has_uv != !ref->scene->objects[face->object].mesh.uvs)
        return "has_uv is wrong";
    if (hit->has_uv && !(hypot(hit->uv[0] - sum.uv[0], hit->uv[1] - sum.uv[1]) < 1e-5))
        return "uv is wrong";
    return NULL;
}

/* The library may measure these from the cursor or from the hit's position, so the distance between
 * those two is allowed for. A face with a corner behind the eye is not checked. */
static const char *check_nearest_vertex_and_edge(const reference *ref, const glpick_hit *hit,
                                                 const ref_element *face) {
    const ref_point at = ref_project(ref, hit->position);
    const double x = at.x / at.w, y = at.y / at.w;
    double best[] = {INFINITY, INFINITY}, given[] = {INFINITY, INFINITY};
    for (uint32_t i = 0; i < face->corner_count; i++) {
        const ref_vertex *a = ref_corner(ref, face, i);
        const ref_vertex *b = ref_corner(ref, face, (i + 1) % face->corner_count);
        if (a->at.w <= 0)
            return NULL;
        const ref_point on_edge = segment_nearest(&a->at, &b->at, x, y);
        const double away[] = {point_distance_px(&a->at, x, y), point_distance_px(&on_edge, x, y)};
        const uint32_t *edge = hit->nearest_edge;
        best[0] = fmin(best[0], away[0]);
        best[1] = fmin(best[1], away[1]);
        if (a->number == hit->nearest_vertex)
            given[0] = away[0];
        if ((a->number == edge[0] && b->number == edge[1]) ||
            (a->number == edge[1] && b->number == edge[0]))
            given[1] = away[1];
    }
    const double slack = 2 * hit->distance_px + NEAR_PX;
    return given[0] > best[0] + slack   ? "nearest_vertex is not the nearest"
           : given[1] > best[1] + slack ? "nearest_edge is not the nearest"
                                        : NULL;
}

static bool is_on_face(const reference *ref, const ref_query *query, const glpick_hit *hit,
                       const ref_element *face) {
    const ref_point at = ref_project(ref, hit->position);
    for (uint32_t i = 0; i < face->piece_count; i++) {
        const ref_piece *piece = &ref->pieces.at[face->first_piece + i];
        const double slack = query->slack_px + NEAR_PX;
        if (fabs(dot3(piece->behind, hit->position) + piece->behind[3]) < NEAR_WORLD &&
            ref_piece_margin(ref, piece, at.x / at.w, at.y / at.w) > -slack &&
            distance3(piece->normal, hit->normal) < 0.05)
            return fabs(dot3(hit->normal, hit->normal) - 1) < 1e-9;
    }
    return false;
}

static const char *check_face(const reference *ref, const ref_query *query, const glpick_hit *hit,
                              const ref_element *face) {
    if (hit->kind != face->kind)
        return "kind is not the face's";
    if (!lists_corners_in_order(ref, hit, face))
        return "vertices are not the face's, in order";
    if (!is_on_face(ref, query, hit, face))
        return "position or normal is off the face";
    const char *fault = check_weights(ref, hit, face);
    return fault ? fault : check_nearest_vertex_and_edge(ref, hit, face);
}

static const char *check_corners(const reference *ref, const glpick_hit *hit,
                                 const ref_element *primitive) {
    static const double ZERO[3];
    for (uint32_t i = 0; i < 4; i++) {
        bool right = i >= hit->vertex_count && distance3(hit->corners[i], ZERO) == 0;
        for (uint32_t k = 0; i < hit->vertex_count && k < primitive->corner_count; k++) {
            const ref_vertex *corner = ref_corner(ref, primitive, k);
            right |= corner->number == hit->vertices[i] &&
                     distance3(corner->at.world, hit->corners[i]) < NEAR_WORLD;
        }
        if (!right)
            return "corners are not the positions of vertices, followed by zeros";
    }
    return NULL;
}

const char *ref_check_fields(const reference *ref, const ref_query *query, const glpick_hit *hit,
                             const ref_element **element) {
    const ref_element *primitive =
        ref_find_primitive(ref, hit->object.index, hit->instance, hit->dimension, hit->primitive);
    if (!primitive)
        return "there is no such primitive";
    if (primitive->drawn == NO)
        return "the primitive is culled or unpickable";
    if (hit->tag != primitive->tag)
        return "tag is not the primitive's";
    if (hit->user_value != ref->scene->objects[primitive->object].style.user_value)
        return "user_value is not the object's";
    const char *fault = check_position(ref, query, hit);
    fault = fault ? fault : check_corners(ref, hit, primitive);
    *element = primitive;
    if (fault || hit->kind > GLPICK_KIND_LINE)
        return fault ? fault : check_face(ref, query, hit, primitive);
    if (hit->vertex_count != (uint32_t)hit->kind)
        return "vertex_count does not suit kind";
    *element = ref_find_vertex_or_edge(ref, hit->object.index, hit->instance, hit->vertices,
                                       hit->vertex_count);
    if (!*element || !ref_owns(ref, primitive, *element))
        return "the vertex or edge is not the primitive's";
    return check_vertex_or_edge(ref, hit, *element);
}
