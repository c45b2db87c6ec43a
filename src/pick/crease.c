/* Finds an edge's other faces by their position, so that no adjacency is stored or kept up. */
#include "pick/element.h"

/* Taken off the limit, so that a right angle passes one of 90 degrees. A bend of less than this is
 * flat. The first allows for positions that were rounded to floats, and the second for a shader's.
 */
#define BEND_ERROR_RADIANS 1e-6
#define HOST_BEND_ERROR_RADIANS 1e-3

typedef struct neighbours {
    const gp_mesh *mesh;
    gp_affine to_local;
    uint32_t piece;
    gp_vec3 from, to, normal;
    double most_cosine;
    bool found, sharp;
} neighbours;

static gp_vec3 world_normal(const neighbours *search, uint32_t piece) {
    const gp_plane plane = {gp_face_normal(search->mesh, piece), 0};
    return gp_unit(gp_pull_back(plane, &search->to_local).normal);
}

static bool compare_faces(void *data, const uint32_t *pieces, uint32_t count) {
    neighbours *search = data;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece =
            gp_piece_of(&search->mesh->primitives[GLPICK_DIMENSION_FACE], pieces[i]);
        for (uint32_t side = 0; side < 3 && pieces[i] != search->piece; side++) {
            const gp_vec3 from = gp_mesh_position(search->mesh, piece.vertices[side]);
            const gp_vec3 to = gp_mesh_position(search->mesh, piece.vertices[gp_next_corner(side)]);
            const bool along = gp_equal(from, search->from) && gp_equal(to, search->to);
            const bool against = gp_equal(from, search->to) && gp_equal(to, search->from);
            if (!(along || against) || !gp_piece_has_edge(&piece, side))
                continue;
            /* A neighbour that runs the same way along the edge is wound the other way. */
            const gp_vec3 normal = gp_scale(world_normal(search, pieces[i]), against ? 1 : -1);
            search->found = true;
            search->sharp |=
                gp_largest(normal) > 0 && gp_dot(normal, search->normal) <= search->most_cosine;
        }
    }
    return !search->sharp;
}

bool gp_is_crease(const gp_element *edge, double degrees) {
    const gp_mesh *mesh = edge->object->mesh;
    const gp_piece piece = gp_element_piece(edge);
    const gp_affine to_world = gp_object_to_world(edge->object, edge->instance);
    const double error = edge->object->decoded ? HOST_BEND_ERROR_RADIANS : BEND_ERROR_RADIANS;
    const double radians = gp_max(degrees * GP_PI / 180 - error, error);
    neighbours search = {.mesh = mesh,
                         .to_local = gp_inverse(&to_world),
                         .piece = edge->piece,
                         .from = gp_mesh_position(mesh, piece.vertices[edge->corner]),
                         .to = gp_mesh_position(mesh, piece.vertices[gp_next_corner(edge->corner)]),
                         .most_cosine = cos(radians)};
    search.normal = world_normal(&search, edge->piece);
    /* A neighbour counts whether or not it owns a pixel, so this asks the BVH in every engine. */
    gp_bvh_visit_point(&mesh->primitives[GLPICK_DIMENSION_FACE].bvh,
                       gp_mix(search.from, search.to, 0.5), compare_faces, &search);
    return !search.found || (search.sharp && gp_largest(search.normal) > 0);
}
