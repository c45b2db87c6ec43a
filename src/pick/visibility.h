/* The one definition of "hidden", for searchers, rays and regions.
 *
 * It is a shadow ray from the point to the eye. A face that the ray passes through hides the point
 * unless the point is the face's own, or lies in its plane as far as rounding can tell. The
 * distance is measured along the face's normal and not in depth, so there is no depth bias to tune,
 * and a surface seen at a grazing angle does not hide what lies on it. Sideways, a shadow widens
 * with the distance behind its face, as far as rounding may have moved the point out of it. The
 * face that hid the last point is tried first, then the one that the ID pass found at the pixel,
 * and only then the BVHs.
 */
#ifndef GP_PICK_VISIBILITY_H
#define GP_PICK_VISIBILITY_H

#include "pick/element.h"

#include <glpick/selection.h>

/* A shadow widens by at most this share of the distance behind its face. So a face hides nothing of
 * its neighbours, however small they are beside their rounding. An edge that runs along a face's
 * side is the exception. */
#define GP_STEEPEST_WIDENING (1.0 / 256)

/* A point of an element, whose visibility is asked. It must be in view. */
typedef struct gp_target {
    gp_vec3 at;
    gp_vec2 pixel;
    double surface_tolerance;
    const gp_object *object; /* NULL for a point that belongs to nothing */
    uint32_t instance;
    glpick_element_kind kind; /* with `key`, tells which faces are its own and so never hide it */
    uint64_t key;             /* see gp_piece_key */
    const gp_vec3 *ends;      /* an edge's two, in raster space */
} gp_target;

static inline gp_target gp_target_of(const gp_instance_view *instance, gp_vec3 at, unsigned kind,
                                     uint64_t key) {
    return (gp_target){at,
                       gp_to_pixel(&instance->ctx->camera, at),
                       instance->object->style.surface_tolerance,
                       instance->object,
                       instance->number,
                       (glpick_element_kind)kind,
                       key,
                       NULL};
}

/* How far behind a face of this object the target may lie and still show, in world units. */
static inline double gp_tolerance(const gp_object *object, const gp_target *target) {
    return gp_max(target->surface_tolerance, object->style.surface_tolerance) +
           gp_max(gp_position_error(object, target->at.z),
                  gp_position_error(target->object, target->at.z));
}

/* The most tolerance that anything in the query brings with it, in world units. */
static inline double gp_widest_own_tolerance(const gp_query_context *ctx) {
    const double farthest = gp_max(fabs(ctx->min_depth), fabs(ctx->max_depth));
    return ctx->traits.surface_tolerance + ctx->traits.error +
           ctx->traits.error_per_depth * farthest + ctx->rounding;
}

/* How far behind a face's plane the target may lie and still show. `normal` is the plane's in
 * raster space, and the result is scaled as a dot product with it is. */
double gp_plane_tolerance(const gp_piece_view *face, gp_vec3 normal, const gp_target *target);

/* Whether one face's piece, which is not absent, hides the target. */
bool gp_face_hides(const gp_piece_view *face, const gp_target *target);
/* Whether the face's whole plane would. */
bool gp_plane_hides(const gp_piece_view *face, const gp_target *target);
/* Whether a face is one of the target's own, which never hide it. */
bool gp_is_own_face(const gp_piece_view *piece, const gp_target *target);
/* Whether the disc of a point of an object with GLPICK_POINTS_OCCLUDE does, or a solid cloud. */
bool gp_points_hide(const gp_query_context *ctx, const gp_target *target);
/* Whether the pixels round it do, where a source's faces are known only from its IDs. */
bool gp_pixels_hide(const gp_query_context *ctx, const gp_target *target);
/* The most that gp_plane_tolerance gives for any target, the face's own corners too. It is infinite
 * where the face cannot be trusted over an area. */
double gp_widest_tolerance(const gp_piece_view *face, gp_vec3 normal);
/* Whether `occluder` hides all of an AABB, whatever is in it. */
bool gp_occluder_hides_aabb(const gp_piece_view *occluder, const gp_affine *to_raster,
                            gp_aabb aabb);

/* A depth beyond which `occluder` hides everything in a window of pixels, or infinity. */
double gp_occluder_depth(const gp_piece_view *occluder, gp_vec2 min, gp_vec2 max);

#endif
