#include "host/records.h"

#include "geometry/draw_modes.h"

/* The size of the triangle that stands for one fragment of a face. It gives the surface's plane,
 * and is small enough to count as the pixel's centre. */
#define FRAGMENT_PX (1.0 / 1024)
/* 2^32 over the golden ratio. */
#define HASH_MULTIPLIER 0x9e3779b1u
enum { FRONT_FACING = 8, CLIPPED_CORNERS = 7 };

static double number_in(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static gp_vec3 at_window_depth(const gp_camera *camera, gp_vec2 pixel, double depth) {
    const gp_plane plane = camera->window_depth;
    const gp_vec3 start = {pixel.x, pixel.y, 0};
    if (camera->perspective)
        return gp_from_pixel(camera, pixel,
                             plane.offset / (depth - gp_dot(plane.normal, start) - plane.normal.z));
    return (gp_vec3){pixel.x, pixel.y, (depth - gp_plane_at(plane, start)) / plane.normal.z};
}

gp_vec3 gp_at_gl_depth(const gp_projection *projection, gp_vec2 pixel, double depth) {
    return at_window_depth(&projection->camera, pixel, gp_depth_in_view(projection, depth));
}

static gp_vec3 corner_in(const gp_projection *projection, const uint32_t word[4]) {
    const gp_camera *camera = &projection->camera;
    const double x = number_in(word[0]),
                 y = number_in(word[1]) * (projection->upside_down ? -1 : 1),
                 third = number_in(word[2]);
    const double w = camera->perspective ? third : 1;
    const gp_vec2 at = {(w + x) * camera->width / 2, (w - y) * camera->height / 2};
    if (camera->perspective)
        return gp_scale((gp_vec3){at.x, at.y, w}, 1 / projection->w_per_depth);
    return at_window_depth(camera, at, projection->zero_to_one ? third : (third + 1) / 2);
}

/* From gl_FragCoord's w or z. */
static gp_vec3 fragment_at(const gp_projection *projection, const gp_draw *draw, gp_vec2 pixel,
                           double value) {
    if (projection->camera.perspective && !gp_is_from_mask(draw))
        return gp_from_pixel(&projection->camera, pixel, 1 / (value * projection->w_per_depth));
    return gp_at_gl_depth(projection, pixel, value);
}

/* softpipe starts gl_VertexID afresh partway through a long draw of arrays. There the primitive's
 * number says which vertices it has, and the driver's numbers only which corner is which. */
static void number_in_order(const gp_draw *draw, gp_run run, gp_host_primitive *primitive) {
    const gp_draw_mode *mode = gp_draw_mode_of((glpick_draw_mode)draw->mode);
    if (primitive->facts.number >= gp_run_primitives(mode, run.count))
        return;
    const gp_host_primitive given = *primitive;
    uint32_t vertices[3] = {0};
    for (uint32_t i = 0; i < mode->corners; i++)
        vertices[i] =
            run.first + (uint32_t)gp_run_place(mode, run.count, primitive->facts.number, i);
    primitive->facts.clipped = 0;
    for (uint32_t i = 0; i < mode->corners; i++)
        for (uint32_t from = 0; from < mode->corners; from++) {
            int order_gap = 0;
            for (uint32_t other = 0; other < mode->corners; other++)
                order_gap += (vertices[other] < vertices[i]) -
                             (given.vertices[other] < given.vertices[from]);
            if (order_gap != 0)
                continue;
            primitive->corners[i] = given.corners[from];
            primitive->vertices[i] = vertices[i];
            primitive->facts.clipped |= (uint8_t)((given.facts.clipped >> from & 1) << i);
        }
}

static void decode_corners(const gp_projection *projection, const gp_record *record,
                           const gp_draws *draws, const gp_draw *draw,
                           gp_host_primitive *primitive) {
    for (uint32_t i = 0; i <= draw->dimension; i++) {
        primitive->corners[i] = corner_in(projection, record->words[1 + i]);
        primitive->vertices[i] = record->words[1 + i][3];
    }
    primitive->facts.clipped = record->words[0][3] & CLIPPED_CORNERS;
    if (draw->dimension == GLPICK_DIMENSION_POINT)
        primitive->facts.point_size_px = (float)number_in(record->words[2][0]);
    for (uint32_t i = 0; draw->emitted && i < 3 * (draw->dimension + 1u); i++) {
        primitive->part = (primitive->part ^ record->words[1 + i / 3][i % 3]) * HASH_MULTIPLIER;
        primitive->part ^= primitive->part >> 15;
    }
    if (draw->first_run != SIZE_MAX)
        number_in_order(draw,
                        draws->runs.items[draw->first_run + primitive->call - draw->first_call],
                        primitive);
    for (uint32_t i = draw->dimension + 1u; i < 3; i++) {
        primitive->corners[i] = primitive->corners[i - 1];
        primitive->vertices[i] = primitive->vertices[i - 1];
    }
}

/* GL's y runs up, and ours down. */
static void decode_fragment(const gp_projection *projection, const gp_record *record,
                            const gp_draw *draw, gp_vec2 pixel, gp_host_primitive *primitive) {
    const uint32_t *word = record->words[1];
    const double value = number_in(word[0]), x = number_in(word[1]), y = number_in(word[2]);
    if (draw->dimension == GLPICK_DIMENSION_POINT && !gp_is_from_mask(draw) && isfinite(x + y)) {
        pixel = (gp_vec2){pixel.x + x, pixel.y - y};
        primitive->facts.point_size_px = (float)number_in(word[3]);
    }
    for (int i = 0; i < 3; i++) {
        primitive->corners[i] = fragment_at(projection, draw, pixel, value);
        primitive->vertices[i] = GLPICK_NONE;
    }
    if (draw->mode != GL_PATCHES || draw->detail == GP_DEPTHS)
        primitive->facts.number = GLPICK_NONE;
    if (draw->dimension != GLPICK_DIMENSION_FACE)
        return;
    /* Where the record does not tell which side shows, it is the one that culling leaves. */
    const bool front = gp_is_from_mask(draw) || draw->wireframe
                           ? draw->style.cull != GLPICK_CULL_FRONT
                           : (record->words[0][3] & FRONT_FACING) != 0;
    const bool counter_clockwise = front == !draw->clockwise;
    primitive->corners[counter_clockwise ? 2 : 1] = fragment_at(
        projection, draw, (gp_vec2){pixel.x + FRAGMENT_PX, pixel.y}, value + x * FRAGMENT_PX);
    primitive->corners[counter_clockwise ? 1 : 2] = fragment_at(
        projection, draw, (gp_vec2){pixel.x, pixel.y + FRAGMENT_PX}, value - y * FRAGMENT_PX);
}

bool gp_decode_record(const gp_projection *projection, const gp_draws *draws,
                      const gp_record *record, gp_vec2 pixel, gp_host_primitive *primitive) {
    const uint32_t *id = record->words[0], call = id[0] - 1;
    if (call >= draws->call_count)
        return false;
    *primitive = (gp_host_primitive){.call = call, .instance = id[1], .facts.number = id[2]};
    const gp_draw *draw = gp_draw_of(draws, call);
    if (draw->detail == GP_CORNERS)
        decode_corners(projection, record, draws, draw, primitive);
    else
        decode_fragment(projection, record, draw, pixel, primitive);
    bool in_range = true;
    for (int i = 0; i < 3; i++) {
        primitive->corners[i] = gp_apply(&projection->camera.to_world, primitive->corners[i]);
        in_range &= gp_in_range(primitive->corners[i]);
    }
    return in_range;
}
