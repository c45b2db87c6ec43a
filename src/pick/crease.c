/* Whether the faces at an edge bend. */
#include "pick/element.h"
#include "scene/edge_faces.h"
#include "scene/rounding.h"

/* Taken off the limit, so that a right angle passes one of 90 degrees. A bend of less than this is
 * flat. The first allows for float matrices, and the second for a shader's positions. */
#define BEND_ERROR_RADIANS 1e-6
#define HOST_BEND_ERROR_RADIANS 1e-3
/* How far the rounding of their corners may have turned two faces is taken off too, up to this
 * share of the limit. A sliver's would be any angle. */
#define MOST_TILT_SHARE 0.01

typedef struct bend_search {
    const gp_mesh *mesh;
    gp_affine cofactors; /* take a normal to the world, if to the wrong side after a mirror */
    uint32_t piece;
    gp_vec3 normal;
    double radians;
    bool found, sharp;
} bend_search;

static gp_vec3 world_normal(const bend_search *search, uint32_t piece) {
    const gp_vec3 normal = gp_apply_linear(&search->cofactors, gp_face_normal(search->mesh, piece));
    return gp_largest(normal) > 0 ? gp_unit(gp_scale(normal, 1 / gp_largest(normal))) : normal;
}

static bool is_flat_with(void *data, uint32_t piece, bool same_way) {
    bend_search *search = data;
    search->found = true;
    if (gp_largest(search->normal) == 0)
        return false;
    /* A neighbour that runs the same way along the edge is wound the other way. */
    const gp_vec3 normal = gp_scale(world_normal(search, piece), same_way ? -1 : 1);
    const double short_by = search->radians - acos(gp_clamp(gp_dot(normal, search->normal), -1, 1));
    search->sharp =
        gp_largest(normal) > 0 &&
        (short_by <= 0 || (short_by <= MOST_TILT_SHARE * search->radians &&
                           short_by <= gp_rounding_tilt(search->mesh, piece) +
                                           gp_rounding_tilt(search->mesh, search->piece)));
    return !search->sharp;
}

bool gp_is_crease(const gp_element *edge, double degrees) {
    const gp_affine to_world = gp_object_to_world(edge->object, edge->instance);
    const gp_vec3 x = to_world.x.normal, y = to_world.y.normal, z = to_world.z.normal;
    const double error = edge->object->decoded ? HOST_BEND_ERROR_RADIANS : BEND_ERROR_RADIANS;
    bend_search search = {
        .mesh = edge->object->mesh,
        .cofactors = {{gp_cross(y, z), 0}, {gp_cross(z, x), 0}, {gp_cross(x, y), 0}},
        .piece = edge->piece,
        .radians = gp_max(degrees * GP_PI / 180 - error, error)};
    search.normal = world_normal(&search, edge->piece);
    /* A neighbour counts whether or not it owns a pixel, so this asks the mesh in every engine. */
    gp_visit_neighbours(search.mesh, edge->piece, edge->corner, is_flat_with, &search);
    return !search.found || search.sharp;
}
