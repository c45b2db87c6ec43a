#include "scene/facing.h"

/* Past this many corners, a face's normal is taken from one of its triangles. */
enum { SUMMED_CORNERS = 16 };

/* Zero for a sliver. */
static gp_vec3 piece_normal(const gp_mesh *mesh, uint32_t piece) {
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->primitives[GLPICK_DIMENSION_FACE], piece, vertices);
    const gp_vec3 first = gp_mesh_position(mesh, vertices[0]);
    const gp_vec3 a = gp_sub(gp_mesh_position(mesh, vertices[1]), first);
    const gp_vec3 b = gp_sub(gp_mesh_position(mesh, vertices[2]), first);
    const gp_vec3 normal = gp_cross(a, b);
    return gp_largest(normal) > GP_SLIVER_SINE * gp_largest(a) * gp_largest(b) ? normal
                                                                               : (gp_vec3){0, 0, 0};
}

gp_vec3 gp_face_normal(const gp_mesh *mesh, uint32_t piece) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, piece);
    const uint32_t first = gp_first_piece(faces, face), end = gp_first_piece(faces, face + 1);
    const bool summed = gp_corner_count(faces, face) <= SUMMED_CORNERS;
    gp_vec3 normal = summed ? (gp_vec3){0, 0, 0} : piece_normal(mesh, piece);
    /* The pieces are taken from the end, where ear clipping leaves its largest triangles. */
    for (uint32_t i = end; i > first && (summed || gp_largest(normal) == 0); i--)
        normal = gp_add(normal, piece_normal(mesh, i - 1));
    return normal;
}

bool gp_sliver_is_culled(const gp_piece_view *sliver) {
    const gp_instance_view *instance = sliver->instance;
    const gp_affine to_local = gp_inverse(&instance->to_raster);
    const gp_plane plane =
        gp_pull_back((gp_plane){gp_face_normal(instance->mesh, sliver->number), 0}, &to_local);
    const double facing = gp_facing(&instance->ctx->camera, plane.normal, sliver->corners[0]);
    return facing * gp_determinant(&instance->to_raster) * instance->culled_facing >= 0;
}
