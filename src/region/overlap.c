/* How one piece lies against a region, whatever hides it. */
#include "region/region.h"

/* A whole triangle is tested for being edge on with this many times the slack of its clipped
 * polygon, so that rounding does not make the two disagree. */
#define WHOLE_TRIANGLE_SLACKS 4

/* Whether a polygon is so thin on screen that only its sides count. */
static bool is_edge_on(const gp_vec2 *pixels, int count, double slack_px) {
    double area = 0, perimeter = 0;
    for (int i = 0; i < count; i++) {
        const gp_vec2 a = pixels[i], b = pixels[(i + 1) % count];
        area += gp_cross2((gp_vec2){a.x - pixels[0].x, a.y - pixels[0].y},
                          (gp_vec2){b.x - a.x, b.y - a.y});
        perimeter += fabs(b.x - a.x) + fabs(b.y - a.y);
    }
    return fabs(area) <= GP_NEGLIGIBLE_SLACKS * slack_px * perimeter;
}

static bool holds_segment(const gp_region_shape *shape, gp_vec2 from, gp_vec2 to) {
    double stretch[2] = {0, 0}, inside = 0;
    while (gp_shape_next_stretch(shape, from, to, stretch))
        inside += stretch[1] - stretch[0];
    return (1 - inside) * gp_pixel_distance(from, to) <= GP_NEGLIGIBLE_SLACKS * shape->slack_px;
}

bool gp_region_holds(const gp_region_query *query, const gp_piece_view *piece,
                     glpick_dimension dimension, uint32_t first_corner) {
    const gp_region_shape *shape = query->shape;
    const gp_decoded *decoded = piece->instance->object->decoded;
    gp_vec2 pixels[3], witness;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = (first_corner + (i < dimension ? i : dimension)) % 3;
        pixels[i] = gp_to_pixel(&query->ctx->camera, piece->corners[corner]);
        if (!gp_in_view(piece->instance->source, piece->corners[corner]) ||
            !gp_shape_has(shape, pixels[i]) ||
            (decoded && decoded->primitives[piece->number].clipped >> corner & 1))
            return false;
    }
    /* Only a lasso can leave out something between points that it holds. */
    if (shape->kind != GLPICK_LASSO || dimension == GLPICK_DIMENSION_POINT)
        return true;
    if (!is_edge_on(pixels, 3, shape->slack_px))
        return gp_shape_polygon(shape, pixels, 3, &witness) == GP_INSIDE;
    return holds_segment(shape, pixels[0], pixels[1]) && holds_segment(shape, pixels[1], pixels[2]);
}

static bool triangle_is_edge_on(const gp_camera *camera, const gp_vec3 corners[3]) {
    const gp_vec3 normal = gp_triangle_normal(corners[0], corners[1], corners[2]);
    /* A corner behind the eye has no pixel. The test is then whether the plane holds the eye. */
    if (camera->perspective && gp_min(corners[0].z, gp_min(corners[1].z, corners[2].z)) <= 0)
        return fabs(gp_dot(normal, corners[0])) <=
               GP_DEPTH_ROUNDING * gp_dot(gp_abs(normal), gp_abs(corners[0]));
    const gp_vec2 pixels[3] = {gp_to_pixel(camera, corners[0]), gp_to_pixel(camera, corners[1]),
                               gp_to_pixel(camera, corners[2])};
    return is_edge_on(pixels, 3, WHOLE_TRIANGLE_SLACKS * camera->slack_px);
}

bool gp_region_touches(const gp_region_query *query, const gp_vec3 corners[3],
                       const gp_clipped_polygon *polygon) {
    const gp_camera *camera = &query->ctx->camera;
    const int count = polygon->count;
    gp_vec2 pixels[GP_POLYGON_CORNERS], pixel;
    if (count < 3)
        return false;
    for (int i = 0; i < count; i++)
        pixels[i] = gp_to_pixel(camera, polygon->corners[i].at);
    if (!is_edge_on(pixels, count, camera->slack_px))
        return gp_shape_polygon(query->shape, pixels, count, &pixel) != GP_OUTSIDE;
    if (!triangle_is_edge_on(camera, corners))
        return false;
    for (int i = 0; i < count; i++) {
        double stretch[2] = {0, 0};
        if (gp_shape_next_stretch(query->shape, pixels[i], pixels[(i + 1) % count], stretch))
            return true;
    }
    return false;
}
