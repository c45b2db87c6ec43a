#include "pick/visibility.h"

#include <float.h>

/* Rounding to floats moves both the face and the point, each by half an epsilon, and a product
 * or two may have gone before. */
#define ROUNDING (2 * (double)FLT_EPSILON)
/* In doubles, rounding counts as if coordinates were at most this many times the view's height. */
#define VIEW_HEIGHTS 8
/* An edge that leaves a plane at this slope, in radians, does not lie in it. */
#define LEAST_DIP 1e-3
/* Depth over distance across, up to which neighbouring points may be of one surface: 83 degrees. */
#define STEEPEST_SLOPE 8
/* A face with more corners is not worth trying against whole boxes. */
enum { MOST_COVER_CORNERS = 256 };

/* How far from a face's plane float rounding may leave a point that was meant to lie on it, in
 * the units of `normal`, the plane's in sight space. Doubles may once have been floats, but not
 * at their present distance from the origin: survey data far from it has millimetre detail. So
 * for them the mesh's size and the view's bound the magnitude that counts. */
static double rounding_across(const gp_sight *sight, const gp_site *site, uint32_t piece,
                              gp_plane normal, gp_vec3 world_normal, double depth) {
    const gp_camera *camera = &sight->camera;
    const gp_mesh *mesh = site->mesh;
    const double per_unit = gp_length(world_normal);
    const double view_bound =
        VIEW_HEIGHTS * camera->height_per_w * gp_camera_w(camera, depth) * per_unit;
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->parts[GLPICK_DIMENSION_FACE], piece, vertices);
    gp_vec3 magnitude = {0, 0, 0};
    for (int i = 0; i < 3; i++)
        magnitude = gp_upper(magnitude, gp_abs(gp_mesh_position(mesh, vertices[i])));
    const gp_vec3 local_normal = gp_abs(gp_pull_back(normal, &site->to_sight).normal);
    double local = gp_dot(local_normal, magnitude);
    if (mesh->position_type == GLPICK_DOUBLE)
        local = gp_min(gp_min(local, view_bound),
                       gp_length(local_normal) * gp_length(gp_aabb_size(mesh->box)));
    const gp_object *object = site->object;
    const gp_vec3 shift =
        object->instances
            ? gp_apply(&object->transform, gp_translation(&object->instances[site->instance]))
            : gp_translation(&object->transform);
    const double placing = gp_min(gp_dot(gp_abs(world_normal), gp_abs(shift)),
                                  gp_min(view_bound, sight->scene_size * per_unit));
    return ROUNDING * (local + placing) + gp_depth_tie(camera, depth) * per_unit;
}

static bool is_own_face(const gp_site *site, uint32_t piece, const gp_target *target) {
    if (site->object != target->object || site->instance != target->instance)
        return false;
    const gp_part *faces = &site->mesh->parts[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, piece);
    if (target->kind >= GLPICK_ELEMENT_FACE)
        return target->kind == GLPICK_ELEMENT_OBJECT ||
               (target->kind == GLPICK_ELEMENT_GROUP ? gp_part_tag(faces, face) : face) ==
                   target->key;
    const uint32_t first = gp_first_corner(faces, face), count = gp_corner_count(faces, face);
    uint32_t previous = gp_part_vertex(faces, first + count - 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = gp_part_vertex(faces, first + i);
        if ((target->kind == GLPICK_ELEMENT_EDGE ? gp_edge_key(previous, vertex) : vertex) ==
            target->key)
            return true;
        previous = vertex;
    }
    return false;
}

/* An edge that starts on a face's plane and goes behind it is hidden from its very start. The
 * tolerance would otherwise leave a stub of every hidden edge showing at the silhouette. */
static bool dips_behind(const gp_sight *sight, const gp_vec3 corners[3], gp_vec3 away,
                        double tolerance, double per_unit, const gp_vec3 ends[2]) {
    for (int i = 0; i < 2; i++) {
        const gp_vec3 start = ends[i], end = ends[1 - i];
        if (fabs(gp_dot(away, gp_sub(start, corners[0]))) > tolerance)
            continue;
        const bool shared = gp_equal(start, corners[0]) || gp_equal(start, corners[1]) ||
                            gp_equal(start, corners[2]);
        const double length =
            gp_length(gp_apply_linear(&sight->camera.to_world, gp_sub(end, start)));
        if (gp_dot(away, gp_sub(end, corners[0])) >
            tolerance + (shared ? 0 : LEAST_DIP * length * per_unit))
            return true;
    }
    return false;
}

bool gp_face_hides(const gp_sight *sight, const gp_site *site, uint32_t piece,
                   const gp_vec3 corners[3], const gp_target *target) {
    const gp_camera *camera = &sight->camera;
    gp_spot spot;
    if (!gp_meet_triangle(camera, target->pixel, corners, &spot) ||
        spot.at.z > target->at.z + gp_depth_tie(camera, spot.at.z) || !gp_in_depth(sight, spot.at))
        return false;
    const gp_vec3 normal = gp_triangle_normal(corners[0], corners[1], corners[2]);
    const gp_plane away = {gp_scale(normal, copysign(1, gp_facing(camera, normal, corners[0]))), 0};
    const gp_vec3 world_normal = gp_pull_back(away, &camera->to_sight).normal;
    const double per_unit = gp_length(world_normal);
    const double surface = gp_max(target->surface_tolerance, site->object->style.surface_tolerance);
    const double tolerance =
        surface * per_unit + rounding_across(sight, site, piece, away, world_normal, target->at.z);
    if (gp_dot(away.normal, gp_sub(target->at, corners[0])) <= tolerance &&
        !(target->ends && surface == 0 &&
          dips_behind(sight, corners, away.normal, tolerance, per_unit, target->ends)))
        return false;
    return !is_own_face(site, piece, target) &&
           !gp_spot_is_cut(site, GLPICK_DIMENSION_FACE, piece, &spot);
}

typedef struct looking {
    const gp_sight *sight;
    const gp_target *target;
    gp_cover *cover;
} looking;

static bool no_face_hides(void *context, const gp_site *site, glpick_dimension dimension,
                          const uint32_t *pieces, uint32_t count) {
    const looking *look = context;
    for (uint32_t i = 0; i < count; i++) {
        gp_vec3 corners[3];
        gp_site_corners(site, dimension, pieces[i], corners);
        if (gp_face_hides(look->sight, site, pieces[i], corners, look->target) &&
            !gp_face_is_absent(look->sight, site, pieces[i], corners)) {
            *look->cover = (gp_cover){*site, pieces[i], {corners[0], corners[1], corners[2]}};
            return false;
        }
    }
    return true;
}

typedef struct disc_search {
    const gp_sight *sight;
    const gp_target *target;
    double pixel_size; /* in the world, at the target */
    /* Whether points of the target's own cloud lie beside it, a little nearer and a little farther.
     */
    bool slope_before, slope_beyond;
} disc_search;

static bool no_disc_hides(void *context, const gp_site *site, glpick_dimension dimension,
                          const uint32_t *pieces, uint32_t count) {
    disc_search *search = context;
    const gp_camera *camera = &search->sight->camera;
    const gp_target *target = search->target;
    const glpick_style *style = &site->object->style;
    if (!(style->flags & GLPICK_POINTS_OCCLUDE))
        return true;
    const bool own = style->flags & GLPICK_POINTS_ON_SURFACES && site->object == target->object &&
                     site->instance == target->instance && target->kind == GLPICK_ELEMENT_VERTEX;
    const double tolerance = gp_max(style->surface_tolerance, target->surface_tolerance) +
                             4 * ROUNDING * search->pixel_size * camera->height +
                             gp_depth_tie(camera, target->at.z);
    for (uint32_t i = 0; i < count; i++) {
        const gp_vec3 point =
            gp_site_vertex(site, gp_part_vertex(&site->mesh->parts[dimension], pieces[i]));
        const double gap = target->at.z - point.z;
        const double beside_px = gp_pixel_distance(gp_to_pixel(camera, point), target->pixel);
        if (!(beside_px <= style->point_size_px / 2 && fabs(gap) > tolerance &&
              gp_in_depth(search->sight, point)))
            continue;
        if (own && fabs(gap) <= STEEPEST_SLOPE * beside_px * search->pixel_size)
            *(gap > 0 ? &search->slope_before : &search->slope_beyond) = true;
        else if (gap > 0)
            return false;
    }
    return true;
}

/* With GLPICK_POINTS_ON_SURFACES, a cloud does not hide a point through which it slopes on. */
static bool points_hide(const gp_sight *sight, const gp_target *target) {
    const gp_camera *camera = &sight->camera;
    const double size = sight->scene->traits.occluding_point_size_px;
    if (size == 0 || camera->height == 0)
        return false;
    disc_search search = {sight, target, gp_pixel_size(camera, target->at.z), false, false};
    gp_probe probe = gp_window_probe(sight, target->pixel, (gp_vec2){0, 0}, size / 2);
    probe.max_depth = target->at.z + STEEPEST_SLOPE * size / 2 * search.pixel_size;
    return !gp_walk(sight, &probe, GP_POINTS, no_disc_hides, &search) ||
           (search.slope_before && !search.slope_beyond);
}

bool gp_others_hide(const gp_sight *sight, const gp_target *target) {
    const gp_occluder *occluder = &sight->occluder;
    return (occluder->hides &&
            occluder->hides(occluder->context, target->at, target->surface_tolerance)) ||
           points_hide(sight, target);
}

bool gp_faces_hide(const gp_sight *sight, const gp_target *target, gp_cover *cover) {
    if (!sight->scene->traits.has_dimension[GLPICK_DIMENSION_FACE])
        return false;
    if (cover->site.object &&
        gp_face_hides(sight, &cover->site, cover->piece, cover->corners, target))
        return true;
    gp_probe probe = gp_ray_probe(sight, target->pixel);
    probe.max_depth = target->at.z;
    return !gp_walk(sight, &probe, GP_FACES, no_face_hides, &(looking){sight, target, cover});
}

bool gp_is_hidden(const gp_sight *sight, const gp_target *target, gp_cover *cover) {
    if (gp_faces_hide(sight, target, cover))
        return true;
    if (!gp_others_hide(sight, target))
        return false;
    cover->site.object = NULL;
    return true;
}

/* A point of nothing in particular, with the widest tolerance that anything behind the cover can
 * have. A face that is not flat may have its own vertices behind one of its pieces. */
static gp_target stand_in(const gp_sight *sight, const gp_cover *cover) {
    const gp_part *faces = &cover->site.mesh->parts[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, cover->piece);
    const gp_vec3 normal =
        gp_triangle_normal(cover->corners[0], cover->corners[1], cover->corners[2]);
    const double per_unit =
        gp_length(gp_pull_back((gp_plane){normal, 0}, &sight->camera.to_sight).normal);
    gp_target target = {.surface_tolerance = sight->scene->traits.surface_tolerance};
    for (uint32_t i = gp_first_corner(faces, face); i < gp_first_corner(faces, face + 1); i++) {
        const gp_vec3 own = gp_site_vertex(&cover->site, gp_part_vertex(faces, i));
        target.surface_tolerance =
            gp_max(fabs(gp_dot(normal, gp_sub(own, cover->corners[0]))) / per_unit,
                   target.surface_tolerance);
    }
    return target;
}

static bool can_cover(const gp_cover *cover) {
    if (!cover->site.object || cover->site.mesh->has_holes)
        return false;
    const gp_part *faces = &cover->site.mesh->parts[GLPICK_DIMENSION_FACE];
    return gp_corner_count(faces, gp_piece_primitive(faces, cover->piece)) <= MOST_COVER_CORNERS;
}

bool gp_cover_hides_box(const gp_sight *sight, const gp_cover *cover, const gp_affine *to_sight,
                        gp_aabb box) {
    if (!can_cover(cover))
        return false;
    gp_target target = stand_in(sight, cover);
    for (int corner = 0; corner < 8; corner++) {
        target.at = gp_apply(to_sight, gp_aabb_corner(box, corner));
        target.pixel = gp_to_pixel(&sight->camera, target.at);
        if (!gp_face_hides(sight, &cover->site, cover->piece, cover->corners, &target))
            return false;
    }
    return true;
}

double gp_cover_depth(const gp_sight *sight, const gp_cover *cover, gp_vec2 min, gp_vec2 max) {
    const gp_camera *camera = &sight->camera;
    const gp_vec2 pixels[4] = {min, {max.x, min.y}, max, {min.x, max.y}};
    double depth = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        gp_spot spot;
        if (!can_cover(cover) || !gp_meet_triangle(camera, pixels[i], cover->corners, &spot))
            return HUGE_VAL;
        depth = gp_max(depth, spot.at.z);
    }
    gp_target target = stand_in(sight, cover);
    depth +=
        1e-4 * camera->height_per_w * gp_camera_w(camera, depth) + 4 * target.surface_tolerance;
    for (int i = 0; i < 4; i++) {
        target.pixel = pixels[i];
        target.at = gp_from_pixel(camera, pixels[i], depth);
        if (!gp_face_hides(sight, &cover->site, cover->piece, cover->corners, &target))
            return HUGE_VAL;
    }
    return depth;
}
