#include "topology/measure.h"

#include "scene/twins.h"
#include "topology/chains.h"

/* Points lie on a line if the square of their spread across it is below this share of that along
 * it. */
#define COLLINEAR 1e-12

/* Adds a point, a segment or a triangle, given in the mesh's space. */
static void add_simplex(gp_mass *mass, const gp_affine *to_world, const gp_vec3 *corners,
                        glpick_dimension dimension) {
    const gp_vec3 first = gp_apply(to_world, corners[0]);
    gp_vec3 sides[2] = {{0, 0, 0}, {0, 0, 0}};
    for (unsigned i = 0; i < (unsigned)dimension; i++)
        sides[i] = gp_apply_linear(to_world, gp_sub(corners[i + 1], corners[0]));
    const double weight = dimension == GLPICK_DIMENSION_FACE
                              ? gp_length(gp_cross(sides[0], sides[1])) / 2
                              : gp_length(sides[0]);
    if (!mass->count++)
        mass->origin = first;
    const gp_vec3 center = gp_add_scaled(gp_sub(first, mass->origin), gp_add(sides[0], sides[1]),
                                         1 / (double)((unsigned)dimension + 1));
    mass->centers = gp_add(mass->centers, center);
    mass->moment = gp_add_scaled(mass->moment, center, weight);
    mass->weight += weight;
}

static void add_element(gp_mass *mass, const gp_mesh *mesh, const gp_affine *to_world,
                        glpick_dimension dimension, uint64_t key) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    gp_vec3 corners[3];
    if (dimension != GLPICK_DIMENSION_FACE) {
        corners[0] = gp_mesh_position(mesh, (uint32_t)key);
        corners[1] = corners[2] = gp_mesh_position(mesh, (uint32_t)(key >> 32));
        add_simplex(mass, to_world, corners, dimension);
        return;
    }
    const uint32_t face = (uint32_t)key;
    for (uint32_t piece = gp_first_piece(faces, face); piece < gp_first_piece(faces, face + 1);
         piece++) {
        gp_triangle_corners(mesh, piece, corners);
        add_simplex(mass, to_world, corners, dimension);
    }
}

bool gp_mass_add(const gp_allocator *allocator, gp_mass *mass, const gp_object *object,
                 uint32_t instance, glpick_dimension dimension, const uint64_t *keys,
                 size_t count) {
    const gp_mesh *mesh = object->mesh;
    const gp_affine to_world = gp_object_to_world(object, instance);
    uint32_t *firsts = gp_first_twins(allocator, mesh, dimension, keys, count);
    uint8_t *added = gp_allocate_zeroed(allocator, count, 1);
    const bool done = firsts && added;
    for (size_t i = 0; done && i < count; i++) {
        if (added[firsts[i]] ||
            (dimension == GLPICK_DIMENSION_FACE && gp_face_is_hidden(mesh, (uint32_t)keys[i])))
            continue;
        added[firsts[i]] = 1;
        add_element(mass, mesh, &to_world, dimension, keys[i]);
    }
    gp_free(allocator, firsts);
    gp_free(allocator, added);
    return done;
}

gp_vec3 gp_centroid(const gp_mass *mass) {
    if (mass->weight > 0)
        return gp_add_scaled(mass->origin, mass->moment, 1 / mass->weight);
    return gp_add_scaled(mass->origin, mass->centers, mass->count ? 1 / (double)mass->count : 0);
}

/* Kasa's fit, in the plane that Newell's method gives the loop. It finds the centre c and the
 * radius r for which |p - c|^2 - r^2 has the least sum of squares, which is a linear problem. The
 * points have their mean at the origin and a size of about 1. */
static bool fit_points(const gp_vec3 *points, size_t count, gp_vec3 *center, gp_vec3 *normal,
                       double *radius) {
    gp_vec3 area = {0, 0, 0};
    for (size_t i = 0; i < count; i++)
        area = gp_add(area, gp_cross(points[i], points[(i + 1) % count]));
    const int axis = gp_dominant_axis(area);
    *normal = gp_unit(gp_scale(area, gp_component(area, axis) < 0 ? -1 : 1));
    const gp_vec3 u = gp_unit(gp_cross(*normal, gp_axis((axis + 1) % 3))), v = gp_cross(*normal, u);
    double xx = 0, xy = 0, yy = 0, x_square = 0, y_square = 0;
    for (size_t i = 0; i < count; i++) {
        const double x = gp_dot(points[i], u), y = gp_dot(points[i], v);
        xx += x * x;
        xy += x * y;
        yy += y * y;
        x_square += x * (x * x + y * y);
        y_square += y * (x * x + y * y);
    }
    const double determinant = xx * yy - xy * xy;
    if (!(determinant > COLLINEAR * (xx + yy) * (xx + yy)))
        return false;
    const double x = (x_square * yy - y_square * xy) / (2 * determinant),
                 y = (y_square * xx - x_square * xy) / (2 * determinant);
    *center = gp_add_scaled(gp_scale(u, x), v, y);
    *radius = sqrt(x * x + y * y + (xx + yy) / (double)count);
    return true;
}

/* `points` has room for the loop, whose last vertex is not a repeat. */
static void fit_loop(const gp_mesh *mesh, const gp_affine *to_world, const uint32_t *vertices,
                     size_t count, gp_vec3 *points, glpick_measures *measures) {
    const gp_vec3 origin = gp_mesh_position(mesh, vertices[0]);
    gp_vec3 mean = {0, 0, 0}, center, normal;
    double size = 0, radius, error = 0;
    for (size_t i = 0; i < count; i++) {
        points[i] = gp_apply_linear(to_world, gp_sub(gp_mesh_position(mesh, vertices[i]), origin));
        mean = gp_add_scaled(mean, points[i], 1 / (double)count);
        size = gp_max(size, gp_largest(points[i]));
    }
    for (size_t i = 0; size > 0 && i < count; i++)
        points[i] = gp_scale(gp_sub(points[i], mean), 1 / size);
    if (!fit_points(points, count, &center, &normal, &radius))
        return;
    for (size_t i = 0; i < count; i++) {
        const gp_vec3 offset = gp_sub(points[i], center);
        error = gp_max(error,
                       hypot(gp_dot(offset, normal), gp_length(gp_cross(offset, normal)) - radius));
    }
    measures->has_circle = true;
    gp_vec3_store(measures->center,
                  gp_add(gp_apply(to_world, origin), gp_add_scaled(mean, center, size)));
    gp_vec3_store(measures->normal, normal);
    measures->diameter = 2 * radius * size;
    measures->circle_error = error * size;
}

bool gp_fit_circle(const gp_allocator *allocator, const gp_object *object, uint32_t instance,
                   const uint64_t *edges, size_t count, glpick_measures *measures) {
    gp_chains loops = {0};
    bool done = gp_chain_edges(allocator, object->mesh, edges, count, &loops);
    const gp_number_list *loop = &loops.vertices;
    if (done && loops.chains.count == 1 && loop->items[0] == loop->items[loop->count - 1]) {
        const gp_affine to_world = gp_object_to_world(object, instance);
        gp_vec3 *points = gp_allocate(allocator, loop->count, sizeof *points);
        done = points;
        if (done)
            fit_loop(object->mesh, &to_world, loop->items, loop->count - 1, points, measures);
        gp_free(allocator, points);
    }
    gp_chains_free(allocator, &loops);
    return done;
}
