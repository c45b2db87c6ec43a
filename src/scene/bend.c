#include "scene/bend.h"

#include "scene/facing.h"
#include "scene/rounding.h"

/* Taken off the limit, so that a right angle passes one of 90 degrees. A bend of less than this is
 * flat. The first allows for float matrices, and the second for a shader's positions. */
#define BEND_ERROR_RADIANS 1e-6
#define HOST_BEND_ERROR_RADIANS 1e-3
/* How far the rounding of their corners may have turned two faces is taken off too, up to this
 * share of the limit. A sliver's would be any angle. */
#define MOST_TILT_SHARE 0.01

gp_bend_rule gp_bend_rule_of(const gp_object *object, uint32_t instance, double degrees) {
    const gp_affine to_world = gp_object_to_world(object, instance);
    const gp_vec3 x = to_world.x.normal, y = to_world.y.normal, z = to_world.z.normal;
    const double error = object->decoded ? HOST_BEND_ERROR_RADIANS : BEND_ERROR_RADIANS;
    return (gp_bend_rule){
        .mesh = object->mesh,
        .cofactors = {{gp_cross(y, z), 0}, {gp_cross(z, x), 0}, {gp_cross(x, y), 0}},
        .radians = gp_max(degrees * GP_PI / 180 - error, error)};
}

gp_facet gp_facet_of(const gp_bend_rule *rule, uint32_t piece) {
    const gp_vec3 normal = gp_apply_linear(&rule->cofactors, gp_face_normal(rule->mesh, piece));
    const double size = gp_largest(normal);
    return (gp_facet){piece, size > 0 ? gp_unit(gp_scale(normal, 1 / size)) : normal};
}

bool gp_bends(const gp_bend_rule *rule, gp_facet a, gp_facet b, bool opposed) {
    if (!gp_has_normal(a) || !gp_has_normal(b))
        return false;
    const double cosine = gp_dot(a.normal, b.normal) * (opposed ? -1 : 1);
    const double short_by = rule->radians - acos(gp_clamp(cosine, -1, 1));
    return short_by <= 0 || (short_by <= MOST_TILT_SHARE * rule->radians &&
                             short_by <= gp_rounding_tilt(rule->mesh, a.piece) +
                                             gp_rounding_tilt(rule->mesh, b.piece));
}
