#include "id_pass/encode.h"

#include <assert.h>

/* Beyond this far from the page, triangles are clipped here, where it costs no precision. */
enum { GUARD_BAND_PX = (GP_PAGE_VIEWPORT - GP_PAGE) / 2 - 8 };
/* The wireframe's depth offset, in multiples of a pixel's size in the world. */
#define LIFT_PX 2
/* Keeps the scale finite for a flat scene that faces a parallel camera. */
#define LEAST_DEPTH_RANGE 1e-100
/* The most that one piece makes: a clipped face's fan, and a dot for each vertex. */
enum { MOST_TRIANGLES = GP_POLYGON_CORNERS + 3 };

double gp_lifted(const gp_encoder *encoder, double depth) {
    const gp_query_context *ctx = encoder->ctx;
    if (encoder->content == GP_FACES || !(encoder->content & GP_FACES))
        return depth;
    const double lift = LIFT_PX * gp_pixel_size(&ctx->camera, depth) +
                        ctx->traits.surface_tolerance + 2 * ctx->traits.rounding;
    /* In perspective, nothing may be lifted as far as the eye. */
    return ctx->camera.perspective ? gp_max(depth - lift, ctx->min_depth / 2) : depth - lift;
}

void gp_encoder_begin(gp_encoder *encoder, gp_batch *batch, const gp_query_context *ctx,
                      unsigned content) {
    const gp_camera *camera = &ctx->camera;
    encoder->batch = batch;
    encoder->ctx = ctx;
    encoder->content = content;
    encoder->coverage = (gp_coverage){batch->coverage.items, batch->area.width, batch->area.height,
                                      batch->margin_px};
    for (size_t i = 0, count = gp_area(batch->area); i < count; i++)
        batch->coverage.items[i] = -1;
    encoder->plane_count = gp_planes_round(
        camera, &ctx->sources[GP_SCENE_SOURCE],
        (gp_vec2){batch->page_x - GUARD_BAND_PX, batch->page_y - GUARD_BAND_PX},
        (gp_vec2){batch->page_x + GP_PAGE + GUARD_BAND_PX, batch->page_y + GP_PAGE + GUARD_BAND_PX},
        encoder->planes);
    /* The scene's range of depth differs in its last bits between a refitted BVH and a new one. So
     * the scale is a power of two and the origin is on a coarse grid, and depths round to the same
     * floats either way. Nearness stays clear of 1, where rounding would clamp it. */
    const double min_depth = gp_lifted(encoder, ctx->min_depth);
    int exponent;
    (void)frexp(camera->perspective ? min_depth
                                    : gp_max(ctx->max_depth - min_depth, LEAST_DEPTH_RANGE),
                &exponent);
    const double grid = ldexp(1, exponent - 4);
    encoder->depth_origin = floor(min_depth / grid) * grid;
    encoder->depth_scale = camera->perspective ? ldexp(1, exponent - 2) : ldexp(1, -exponent - 1);
    if (content & GP_VERTEX_DOTS)
        memset(encoder->dotted, 0, sizeof encoder->dotted);
}

/* Rounds to GP_SNAP_PX, which is the spacing of doubles as large as the shift. */
static double snap(double place) {
    const double shift = 0x1.8p52 * GP_SNAP_PX, shifted = place + shift;
    return shifted - shift;
}

static gp_screen_corner corner_at(const gp_encoder *encoder, gp_vec2 pixel, double depth) {
    const gp_rectangle area = encoder->batch->area;
    return (gp_screen_corner){snap(pixel.x) - area.x, snap(pixel.y) - area.y,
                              gp_nearness(encoder, depth)};
}

/* Adds a triangle if it may own a pixel, and says whether it did. */
static bool add_triangle(gp_encoder *encoder, const gp_screen_corner corners[3], uint32_t detail,
                         bool solid) {
    gp_batch *batch = encoder->batch;
    if (!gp_coverage_add(&encoder->coverage, corners, solid))
        return false;
    assert(batch->triangles.count < batch->triangles.capacity);
    gp_batch_triangle *triangle = &batch->triangles.items[batch->triangles.count++];
    const double left = batch->area.x - batch->page_x - (double)GP_PAGE / 2,
                 top = batch->area.y - batch->page_y - (double)GP_PAGE / 2,
                 scale = 2 / (double)GP_PAGE_VIEWPORT;
    for (int i = 0; i < 3; i++) {
        triangle->corners[i][0] = (float)((corners[i].x + left) * scale);
        triangle->corners[i][1] = (float)((corners[i].y + top) * -scale);
        triangle->corners[i][2] = (float)fabs(corners[i].nearness);
    }
    triangle->piece = encoder->piece;
    triangle->detail = detail;
    triangle->uvs = GLPICK_NONE;
    return true;
}

/* Adds a rectangle from one pixel to another, reaching `across` to each side. */
static void add_rectangle(gp_encoder *encoder, glpick_dimension dimension, const gp_vec2 ends[2],
                          const double depths[2], gp_vec2 across) {
    gp_screen_corner corners[4];
    for (int i = 0; i < 4; i++) {
        const double side = i % 2 ? 1 : -1;
        const gp_vec2 pixel = {ends[i / 2].x + side * across.x, ends[i / 2].y + side * across.y};
        corners[i] = corner_at(encoder, pixel, gp_lifted(encoder, depths[i / 2]));
    }
    add_triangle(encoder, corners, dimension, true);
    add_triangle(encoder, corners + 1, dimension, true);
}

static void add_point(gp_encoder *encoder, gp_vec3 point) {
    if (!gp_is_inside(encoder->planes, encoder->plane_count, point))
        return;
    const double half = encoder->instance->object->style.point_size_px / 2;
    const gp_vec2 center = gp_to_pixel(&encoder->ctx->camera, point);
    const gp_vec2 ends[2] = {{center.x - half, center.y}, {center.x + half, center.y}};
    add_rectangle(encoder, GLPICK_DIMENSION_POINT, ends, (const double[]){point.z, point.z},
                  (gp_vec2){0, half});
}

static void add_line(gp_encoder *encoder, const gp_vec3 corners[3]) {
    gp_screen_segment segment;
    if (!gp_clip_segment(&encoder->ctx->camera, gp_corner_point(corners, 0),
                         gp_corner_point(corners, 1), encoder->planes, encoder->plane_count,
                         &segment) ||
        segment.length_px == 0)
        return;
    const gp_vec2 *ends = segment.pixels;
    const double scale = encoder->instance->object->style.line_width_px / 2 / segment.length_px;
    add_rectangle(encoder, GLPICK_DIMENSION_LINE, ends,
                  (const double[]){segment.ends[0].at.z, segment.ends[1].at.z},
                  (gp_vec2){(ends[0].y - ends[1].y) * scale, (ends[1].x - ends[0].x) * scale});
}

/* Adds one small triangle around the centre of the pixel that each vertex falls in. */
static void add_dots(gp_encoder *encoder, glpick_dimension dimension, const gp_vec3 corners[3]) {
    uint32_t vertices[3];
    gp_piece_vertices(&encoder->instance->mesh->primitives[dimension], encoder->piece, vertices);
    for (uint32_t i = 0; i <= dimension; i++) {
        const uint64_t name = (uint64_t)encoder->batch->groups.count << 32 | vertices[i];
        uint64_t *dotted = &encoder->dotted[vertices[i] % GP_DOT_MEMORY];
        if (*dotted == name || !gp_in_view(encoder->instance->source, corners[i]))
            continue;
        *dotted = name;
        const gp_vec2 pixel = gp_to_pixel(&encoder->ctx->camera, corners[i]);
        const gp_screen_corner at =
            corner_at(encoder, (gp_vec2){(int32_t)pixel.x, (int32_t)pixel.y},
                      gp_lifted(encoder, corners[i].z));
        const gp_screen_corner dot[3] = {
            at, {at.x + 1, at.y, at.nearness}, {at.x + 0.5, at.y + 1, at.nearness}};
        add_triangle(encoder, dot, dimension | (i + 1) << GP_ID_CORNER_SHIFT, true);
    }
}

static void add_uv(gp_encoder *encoder, const gp_bary_point *point) {
    gp_batch *batch = encoder->batch;
    const gp_mesh *mesh = encoder->instance->mesh;
    const gp_piece piece = gp_piece_of(&mesh->primitives[GLPICK_DIMENSION_FACE], encoder->piece);
    double uv[2];
    gp_piece_uv_at(mesh, &piece, point->weights, uv);
    const double weight = batch->greater_is_nearer ? gp_nearness(encoder, point->at.z) : 1;
    batch->triangle_uvs.items[batch->triangle_uvs.count++] =
        (gp_batch_uv){(float)(uv[0] * weight), (float)(uv[1] * weight), (float)weight};
}

static bool add_clipped_face(gp_encoder *encoder, const gp_vec3 corners[3]) {
    gp_batch *batch = encoder->batch;
    const bool masked = gp_piece_mask(encoder->instance->mesh, encoder->piece);
    if (masked && !GP_RESERVE(batch->allocator, batch->triangle_uvs,
                              batch->triangle_uvs.count + (size_t)3 * MOST_TRIANGLES))
        return false;
    gp_clipped_polygon polygon;
    gp_clip_triangle(corners, encoder->planes, encoder->plane_count, &polygon);
    for (int i = 1; i + 1 < polygon.count; i++) {
        const gp_bary_point *points[3] = {&polygon.corners[0], &polygon.corners[i],
                                          &polygon.corners[i + 1]};
        gp_screen_corner placed[3];
        for (int j = 0; j < 3; j++)
            placed[j] = corner_at(encoder, gp_to_pixel(&encoder->ctx->camera, points[j]->at),
                                  points[j]->at.z);
        if (!add_triangle(encoder, placed, GLPICK_DIMENSION_FACE, !masked) || !masked)
            continue;
        batch->triangles.items[batch->triangles.count - 1].uvs =
            (uint32_t)batch->triangle_uvs.count;
        for (int j = 0; j < 3; j++)
            add_uv(encoder, points[j]);
    }
    return true;
}

static bool add_face(gp_encoder *encoder, const gp_vec3 corners[3]) {
    const gp_query_context *ctx = encoder->ctx;
    gp_screen_corner placed[3];
    bool whole = !encoder->instance->mesh->has_holes;
    for (int i = 0; i < 3; i++) {
        placed[i] = corner_at(encoder, gp_to_pixel(&ctx->camera, corners[i]), corners[i].z);
        whole &= gp_max(fabs(placed[i].x), fabs(placed[i].y)) < GUARD_BAND_PX - 1;
        whole &= gp_in_depth(encoder->instance->source, corners[i]);
    }
    if (!whole)
        return add_clipped_face(encoder, corners);
    add_triangle(encoder, placed, GLPICK_DIMENSION_FACE, true);
    return true;
}

bool gp_encode_piece(gp_encoder *encoder, const gp_instance_view *instance,
                     glpick_dimension dimension, uint32_t piece) {
    gp_batch *batch = encoder->batch;
    if (!GP_RESERVE(batch->allocator, batch->triangles, batch->triangles.count + MOST_TRIANGLES))
        return false;
    encoder->instance = instance;
    encoder->piece = piece;
    const gp_piece_view view = gp_view_piece(instance, dimension, piece);
    const gp_vec3 *corners = view.corners;
    if (gp_is_absent(&view))
        return true;
    if (dimension == GLPICK_DIMENSION_FACE && !add_face(encoder, corners))
        return false;
    /* Points that occlude are drawn even if they cannot be picked. ID maps do not want them, and
     * draw their wireframe without faces. */
    const bool occludes = dimension == GLPICK_DIMENSION_POINT && encoder->content & GP_FACES &&
                          instance->object->style.flags & GLPICK_POINTS_OCCLUDE;
    if (!gp_is_pickable(instance->object) && !occludes)
        return true;
    if (dimension == GLPICK_DIMENSION_LINE)
        add_line(encoder, corners);
    if (dimension == GLPICK_DIMENSION_POINT)
        add_point(encoder, corners[0]);
    else if (encoder->content & GP_VERTEX_DOTS)
        add_dots(encoder, dimension, corners);
    return true;
}
