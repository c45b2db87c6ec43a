/* Which way a face points, and which faces take no part in a query. */
#ifndef GP_SCENE_FACING_H
#define GP_SCENE_FACING_H

#include "scene/query_context.h"

/* A triangle is a sliver if the sine at its first corner is below this. Its normal is then mostly
 * rounding. */
#define GP_SLIVER_SINE 1e-9

/* The object-space normal, of any length, of the face that a piece belongs to. */
gp_vec3 gp_face_normal(const gp_mesh *mesh, uint32_t piece);
/* A sliver still carries edges of its face, so it is culled by the whole face's normal. */
bool gp_sliver_is_culled(const gp_piece_view *sliver);

/* Whether a piece takes no part in the query. That is a face that is hidden or culled, or is
 * blended while the query passes through such faces, or is a degenerate triangle that joins two
 * runs of a strip. */
static inline bool gp_is_absent(const gp_piece_view *piece) {
    const gp_instance_view *instance = piece->instance;
    const gp_vec3 *corners = piece->corners;
    const gp_mesh *mesh = instance->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    if (piece->dimension != GLPICK_DIMENSION_FACE)
        return false;
    if (mesh->hidden_count && gp_face_is_hidden(mesh, gp_piece_primitive(faces, piece->number)))
        return true;
    if (instance->ctx->pass_blended && mesh->has_blending) {
        const glpick_material *material =
            gp_face_material(mesh, gp_piece_primitive(faces, piece->number));
        if (material && material->blended)
            return true;
    }
    if (mesh->is_strip && (gp_equal(corners[0], corners[1]) || gp_equal(corners[1], corners[2]) ||
                           gp_equal(corners[2], corners[0])))
        return true;
    if (instance->culled_facing == 0)
        return false;
    const gp_vec3 a = gp_sub(corners[1], corners[0]), b = gp_sub(corners[2], corners[0]);
    const gp_vec3 normal = gp_cross(a, b);
    if (faces->size != 3 &&
        gp_dot(normal, normal) <= GP_SLIVER_SINE * GP_SLIVER_SINE * gp_dot(a, a) * gp_dot(b, b))
        return gp_sliver_is_culled(piece);
    const gp_camera *camera = &instance->ctx->camera;
    return gp_facing(camera, normal, corners[0]) * instance->culled_facing >= 0 ||
           gp_is_edge_on(camera, normal, corners);
}

#endif
