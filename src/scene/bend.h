/* Whether two faces at an edge bend by the crease angle. Picks and surfaces share this rule. */
#ifndef GP_SCENE_BEND_H
#define GP_SCENE_BEND_H

#include "scene/scene.h"

/* The rule for one instance and one angle. */
typedef struct gp_bend_rule {
    const gp_mesh *mesh;
    gp_affine cofactors; /* take a normal to the world, if to the wrong side after a mirror */
    double radians;
} gp_bend_rule;

/* A piece of a face, and that face's normal in the world: of length 1, or zero if it has none. */
typedef struct gp_facet {
    uint32_t piece;
    gp_vec3 normal;
} gp_facet;

gp_bend_rule gp_bend_rule_of(const gp_object *object, uint32_t instance, double degrees);
gp_facet gp_facet_of(const gp_bend_rule *rule, uint32_t piece);

static inline bool gp_has_normal(gp_facet facet) {
    return gp_largest(facet.normal) > 0;
}

/* `opposed` says that the two are wound against each other, as they are if both run the same way
 * along their edge. A face with no normal bends against nothing. */
bool gp_bends(const gp_bend_rule *rule, gp_facet a, gp_facet b, bool opposed);

#endif
