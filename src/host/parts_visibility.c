/* Visibility among host draws. A pick knows only the faces that own a pixel, but knows those
 * exactly, so it is geometric wherever faces are larger than pixels. A region has the rest too. */
#include "host/parts.h"

#include <float.h>

/* A shader's several float products, from the model to clip space. */
#define ROUNDING (8 * (double)FLT_EPSILON)
/* Several steps of the rasteriser's grid. */
#define GRID_PX (1.0 / 64)
/* What is this many pixel sizes in front hides, however steep it is. */
#define CLEARLY_PX 16
#define EDGE_STEP_PX 0.25
enum { HALVINGS = 10 };

static double rounding_at(const gp_picture *picture, double depth) {
    const gp_camera *camera = &picture->ctx.camera;
    return ROUNDING *
           (picture->rounding_scale + fabs(depth) + gp_pixel_size(camera, depth) * camera->height);
}

/* How far, in world units, a piece may be from where it was meant to be. */
static double leeway(const gp_picture *picture, const gp_host_piece *piece, double depth) {
    const gp_camera *camera = &picture->ctx.camera;
    const gp_draw *draw = gp_draw_of(picture, piece);
    const double unknown_px = draw->key.corners                              ? 0
                              : draw->key.dimension == GLPICK_DIMENSION_LINE ? 1
                                                                             : GRID_PX;
    return rounding_at(picture, depth) + unknown_px * gp_pixel_size(camera, depth);
}

/* Whether all of a face's plane, and not just the face, would hide a point. */
static bool plane_hides(const gp_picture *picture, const gp_host_piece *face, gp_vec3 at,
                        double tolerance) {
    const gp_camera *camera = &picture->ctx.camera;
    const gp_vec3 normal = gp_piece_normal(face);
    const double per_unit =
        gp_length(gp_pull_back((gp_plane){normal, 0}, &camera->to_raster).normal);
    const double behind = copysign(1, gp_facing(camera, normal, face->corners[0])) *
                          gp_dot(normal, gp_sub(at, face->corners[0]));
    return behind >
           per_unit * (leeway(picture, face, at.z) +
                       gp_max(tolerance, gp_draw_of(picture, face)->style.surface_tolerance));
}

static const gp_host_piece *face_at(const gp_picture *picture, double x, double y) {
    return gp_owner_at(picture, GLPICK_DIMENSION_FACE, (int32_t)floor(x), (int32_t)floor(y));
}

static bool same_instance(const gp_host_piece *a, const gp_host_piece *b) {
    return a && b && a->call == b->call && a->instance == b->instance;
}

/* How far the face that owns a pixel is in front of a depth, at that pixel's centre. */
static double lead_at(const gp_picture *picture, const gp_host_piece *face, gp_vec2 center,
                      double depth) {
    const gp_camera *camera = &picture->ctx.camera;
    const gp_vec3 normal = gp_piece_normal(face), start = gp_from_pixel(camera, center, depth);
    const gp_vec3 step = gp_sub(gp_from_pixel(camera, center, 1), gp_from_pixel(camera, center, 0));
    return gp_dot(normal, gp_sub(start, face->corners[0])) / gp_dot(normal, step);
}

/* For faces too small to be sure of the one that covers a point. A dome's planes pass in front of
 * its top and a bowl's rim stands in front of its bottom, so both tests must agree. */
static bool pixel_hides(const gp_picture *picture, gp_vec2 center, gp_vec3 at, double tolerance) {
    const gp_host_piece *face = face_at(picture, center.x, center.y);
    if (!face)
        return false;
    const double lead = lead_at(picture, face, center, at.z) - leeway(picture, face, at.z) -
                        gp_max(tolerance, gp_draw_of(picture, face)->style.surface_tolerance);
    return lead > 0 && (lead > CLEARLY_PX * gp_pixel_size(&picture->ctx.camera, at.z) ||
                        plane_hides(picture, face, at, tolerance));
}

/* Of the four pixel centres round a point, how many hide it. */
static int hiding_pixels(const gp_picture *picture, gp_vec2 pixel, gp_vec3 at, double tolerance) {
    const gp_camera *camera = &picture->ctx.camera;
    const gp_vec2 first = {floor(pixel.x - 0.5) + 0.5, floor(pixel.y - 0.5) + 0.5};
    int count = 0;
    for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++)
            count += pixel_hides(picture,
                                 (gp_vec2){gp_clamp(first.x + dx, 0.5, camera->width - 0.5),
                                           gp_clamp(first.y + dy, 0.5, camera->height - 0.5)},
                                 at, tolerance);
    return count;
}

/* Whether a face that owns a pixel within `span` of a point covers it, and is in front. */
static bool nearby_face_hides(const gp_picture *picture, gp_vec2 pixel, int span, gp_vec3 at,
                              double tolerance) {
    const gp_host_piece *owner = face_at(picture, pixel.x, pixel.y), *last = NULL;
    for (int dy = -span; dy <= span; dy++)
        for (int dx = -span; dx <= span; dx++) {
            const gp_host_piece *face = face_at(picture, pixel.x + dx, pixel.y + dy);
            if (!face || face == last)
                continue;
            last = face;
            const gp_draw *draw = gp_draw_of(picture, face);
            const bool may_be_open = (draw->discards || face->cut) && !same_instance(face, owner);
            gp_bary_point point;
            if (draw->key.corners && !may_be_open &&
                gp_intersect_triangle(&picture->ctx.camera, pixel, face->corners, &point) &&
                gp_is_inside(picture->ctx.planes, 1, point.at) &&
                plane_hides(picture, face, at, tolerance))
                return true;
        }
    return false;
}

bool gp_pixels_hide(const gp_picture *picture, gp_vec3 at, double tolerance) {
    const gp_vec2 pixel = gp_to_pixel(&picture->ctx.camera, at);
    const gp_vec2 center = {floor(pixel.x) + 0.5, floor(pixel.y) + 0.5};
    if (!(fabs(pixel.x) + fabs(pixel.y) < 4.0 * GLPICK_MAX_VIEWPORT))
        return false;
    const gp_host_piece *owner = face_at(picture, pixel.x, pixel.y);
    if (gp_pixel_distance(pixel, center) <= GRID_PX)
        return owner && plane_hides(picture, owner, at, tolerance);
    if (owner && !gp_draw_of(picture, owner)->key.corners)
        return pixel_hides(picture, center, at, tolerance) &&
               plane_hides(picture, owner, at, tolerance);
    /* Where the pixels disagree there is an outline, and faces are thin there. */
    const int count = hiding_pixels(picture, pixel, at, tolerance);
    return count == 4 || nearby_face_hides(picture, pixel, count ? 2 : 1, at, tolerance);
}

static bool picture_hides(const void *context, gp_vec3 at, double tolerance) {
    const gp_picture *picture = context;
    return gp_pixels_hide(picture, at, tolerance) ||
           gp_solids_hide(&picture->solids, at, tolerance + rounding_at(picture, at.z));
}

void gp_joint_sight_begin(gp_joint_sight *joint, const gp_picture *picture,
                          const gp_query_context *ctx, gp_conditions conditions) {
    *joint = (gp_joint_sight){.picture = picture, .scene = *ctx, .conditions = conditions};
    if (picture->owners[GLPICK_DIMENSION_FACE])
        joint->scene.hider = (gp_hider){picture_hides, picture};
}

gp_target gp_host_target(const gp_picture *picture, const gp_host_piece *piece, gp_vec3 at) {
    return (gp_target){.at = at,
                       .pixel = gp_to_pixel(&picture->ctx.camera, at),
                       .surface_tolerance = gp_draw_of(picture, piece)->style.surface_tolerance +
                                            leeway(picture, piece, at.z)};
}

static bool has_vertex(const gp_host_piece *piece, uint32_t vertex) {
    return piece->vertices[0] == vertex || piece->vertices[1] == vertex ||
           piece->vertices[2] == vertex;
}

/* Only pixels tell what a discard leaves, and where between two corners a clip distance cuts. */
static bool is_left(const gp_picture *picture, const gp_host_part *part, gp_vec2 pixel) {
    const gp_host_piece *piece = part->piece;
    const gp_draw *draw = gp_draw_of(picture, piece);
    uint32_t corners = 0;
    for (uint32_t i = 0; i <= part->element_dimension; i++)
        corners |= 1u << (part->corner + i) % 3;
    if (part->element_dimension == GLPICK_DIMENSION_POINT && piece->cut & corners)
        return false;
    if (!draw->key.corners || !(draw->discards || piece->cut & corners))
        return true;
    const int32_t span = (int32_t)gp_clamp((double)piece->point_size_px / 2, 1, 64);
    for (int32_t dy = -span; dy <= span; dy++)
        for (int32_t dx = -span; dx <= span; dx++) {
            const gp_host_piece *owner = gp_owner_at(picture, (glpick_dimension)draw->key.dimension,
                                                     (int32_t)pixel.x + dx, (int32_t)pixel.y + dy);
            bool has_part = same_instance(owner, piece);
            for (uint32_t i = 0; has_part && i < 3; i++)
                has_part = !(corners >> i & 1) || has_vertex(owner, piece->vertices[i]);
            if (has_part)
                return true;
        }
    return false;
}

bool gp_part_shows(gp_joint_sight *joint, const gp_host_part *part) {
    const gp_target target = gp_host_target(joint->picture, part->piece, part->point.at);
    return is_left(joint->picture, part, target.pixel) &&
           !gp_is_hidden(&joint->scene, &target, &joint->occluder);
}

static bool shows_at(gp_joint_sight *joint, const gp_screen_segment *segment, double along,
                     gp_host_part edge) {
    edge.point = gp_segment_point(&joint->scene.camera, segment, along);
    return gp_part_shows(joint, &edge);
}

/* From a hidden place, goes both ways in steps, and then closes in on where the edge comes out. */
static double nearest_showing(gp_joint_sight *joint, const gp_screen_segment *segment, double start,
                              double inset, double span, const gp_host_part *edge) {
    const double step = gp_min(EDGE_STEP_PX / segment->length_px, 0.25);
    for (int steps = 1; (steps - 1) * step < gp_min(span, 1); steps++)
        for (int sign = -1; sign <= 1; sign += 2) {
            double showing = start + sign * steps * step, hidden = showing - sign * step;
            if (showing < inset || showing > 1 - inset || !shows_at(joint, segment, showing, *edge))
                continue;
            for (int i = 0; i < HALVINGS; i++) {
                const double middle = (showing + hidden) / 2;
                *(shows_at(joint, segment, middle, *edge) ? &showing : &hidden) = middle;
            }
            return showing;
        }
    return (double)NAN;
}

bool gp_find_showing_spot(gp_joint_sight *joint, const gp_screen_segment *segment, gp_vec2 pixel,
                          double reach_px, gp_host_part *edge) {
    const gp_camera *camera = &joint->scene.camera;
    double along = gp_segment_nearest(segment, pixel);
    /* A visible end is not enough: some length of the edge must show. */
    const double inset = gp_min(EDGE_STEP_PX / segment->length_px, 0.25);
    const double start = gp_clamp(along, inset, 1 - inset);
    if (!shows_at(joint, segment, start, *edge))
        along = nearest_showing(joint, segment, start, inset, reach_px / segment->length_px, edge);
    if (isnan(along))
        return false;
    edge->point = gp_segment_point(camera, segment, along);
    edge->distance_px = gp_pixel_distance(gp_to_pixel(camera, edge->point.at), pixel);
    return edge->distance_px <= reach_px;
}
