#include "scene/nearest_points.h"

#include <float.h>

/* Points are along a line if their variance across it is below this share of the whole. */
#define LEAST_WIDTH 0.01
/* An AABB round one place is this wide, as a share of its coordinates, once rounded outward. */
#define ONE_PLACE (8 * (double)FLT_EPSILON)
/* Each squaring of a matrix squares the ratios of its eigenvalues. */
enum { SQUARINGS = 5 };

typedef struct search {
    const gp_mesh *mesh;
    const gp_primitives *list;
    gp_vec3 place;
    gp_nearest_points *nearest;
    double bound; /* the squared distance that a point must be below */
} search;

static void offer(search *state, uint32_t primitive) {
    gp_nearest_points *nearest = state->nearest;
    struct gp_near_point *points = nearest->points;
    const gp_vec3 offset = gp_sub(
        gp_mesh_position(state->mesh, gp_corner_vertex(state->list, primitive)), state->place);
    const double distance_squared = gp_dot(offset, offset);
    if (!(distance_squared < state->bound))
        return;
    uint32_t rank = nearest->count;
    for (; rank && points[rank - 1].distance_squared >= distance_squared; rank--)
        if (gp_equal(points[rank - 1].offset, offset))
            return;
    nearest->count += nearest->count < GP_NEAREST_POINTS;
    memmove(points + rank + 1, points + rank, (nearest->count - 1 - rank) * sizeof *points);
    points[rank] = (struct gp_near_point){offset, distance_squared, primitive};
    if (nearest->count == GP_NEAREST_POINTS)
        state->bound = points[GP_NEAREST_POINTS - 1].distance_squared;
}

/* Scans have thousands of points in one place, so of a node round `one_place`, only the nearest
 * child is entered. A BVH of points has no oriented nodes. */
static void search_node(search *state, const gp_bvh_node *node, bool one_place) {
    const gp_bvh *bvh = &state->list->bvh;
    const gp_vec3 place = gp_sub(state->place, bvh->origin);
    double distances[GP_BVH_WIDTH];
    for (uint32_t child = 0; child < GP_BVH_WIDTH; child++) {
        const gp_aabb aabb = gp_child_aabb(node, child);
        const gp_vec3 gap = gp_sub(gp_upper(aabb.min, gp_lower(place, aabb.max)), place);
        distances[child] = child < node->child_count ? gp_dot(gap, gap) : HUGE_VAL;
    }
    for (int turn = 0; turn < (one_place ? 1 : GP_BVH_WIDTH); turn++) {
        uint32_t child = 0;
        for (uint32_t other = 1; other < GP_BVH_WIDTH; other++)
            child = distances[other] < distances[child] ? other : child;
        if (!(distances[child] < state->bound))
            return;
        distances[child] = HUGE_VAL;
        for (uint32_t i = 0; i < node->leaf_size[child]; i++)
            offer(state, bvh->items[node->index[child] + i]);
        const gp_aabb aabb = gp_child_aabb(node, child);
        if (!node->leaf_size[child])
            search_node(state, &bvh->nodes[node->index[child]],
                        gp_largest(gp_aabb_size(aabb)) <=
                            ONE_PLACE * gp_largest(aabb.max) + (double)FLT_MIN);
    }
}

void gp_find_nearest_points(const gp_mesh *mesh, gp_vec3 place, gp_nearest_points *nearest) {
    const gp_primitives *list = &mesh->primitives[GLPICK_DIMENSION_POINT];
    nearest->count = 0;
    if (list->bvh.node_count)
        search_node(&(search){mesh, list, place, nearest, HUGE_VAL}, list->bvh.nodes, false);
}

static double trace_of(const gp_affine *matrix) {
    return matrix->x.normal.x + matrix->y.normal.y + matrix->z.normal.z;
}

static gp_affine scaled(const gp_affine *matrix, double factor) {
    return (gp_affine){gp_plane_scale(matrix->x, factor), gp_plane_scale(matrix->y, factor),
                       gp_plane_scale(matrix->z, factor)};
}

/* The normal is the covariance's weakest eigenvector, and so its adjugate's strongest. */
bool gp_fit_patch(const gp_nearest_points *nearest, gp_patch *patch) {
    *patch = (gp_patch){0};
    for (uint32_t i = 0; i < nearest->count; i++)
        patch->center =
            gp_add_scaled(patch->center, nearest->points[i].offset, 1.0 / nearest->count);
    gp_affine spread = {0};
    for (uint32_t i = 0; i < nearest->count; i++) {
        const gp_plane from = {gp_sub(nearest->points[i].offset, patch->center), 0};
        spread = (gp_affine){gp_plane_add(spread.x, from, from.normal.x),
                             gp_plane_add(spread.y, from, from.normal.y),
                             gp_plane_add(spread.z, from, from.normal.z)};
        patch->radius = gp_max(patch->radius, gp_length(from.normal));
    }
    const double total = trace_of(&spread);
    if (!(total > 0))
        return false;
    spread = scaled(&spread, 1 / total);
    const gp_vec3 x = spread.x.normal, y = spread.y.normal, z = spread.z.normal;
    gp_affine power = {{gp_cross(y, z), 0}, {gp_cross(z, x), 0}, {gp_cross(x, y), 0}};
    if (!(trace_of(&power) > LEAST_WIDTH))
        return false;
    for (int i = 0; i < SQUARINGS; i++) {
        power = scaled(&power, 1 / trace_of(&power));
        power = gp_compose(&power, &power);
    }
    const gp_vec3 diagonal = {power.x.normal.x, power.y.normal.y, power.z.normal.z};
    patch->normal = gp_unit(gp_apply_linear(&power, gp_axis(gp_dominant_axis(diagonal))));
    const double share = gp_dot(patch->normal, gp_apply_linear(&spread, patch->normal));
    patch->spread = sqrt(total / nearest->count);
    patch->roughness = sqrt(gp_max(share, 0)) * patch->spread;
    return true;
}
