/* Keeps a scene's traits equal to those of the same scene built afresh, so that no answer depends
 * on objects that are gone. */
#include "scene/scene.h"

gp_scene_traits gp_style_traits(const glpick_style *style, unsigned dimensions) {
    const bool occludes = style->flags & GLPICK_POINTS_OCCLUDE && dimensions & GP_POINTS;
    return (gp_scene_traits){dimensions,
                             style->point_size_px,
                             style->line_width_px,
                             style->surface_tolerance,
                             occludes ? style->point_size_px : 0,
                             0,
                             0};
}

void gp_traits_join(gp_scene_traits *traits, gp_scene_traits other) {
    *traits =
        (gp_scene_traits){traits->dimensions | other.dimensions,
                          gp_max(traits->point_size_px, other.point_size_px),
                          gp_max(traits->line_width_px, other.line_width_px),
                          gp_max(traits->surface_tolerance, other.surface_tolerance),
                          gp_max(traits->occluding_point_size_px, other.occluding_point_size_px),
                          gp_max(traits->error, other.error),
                          gp_max(traits->error_per_depth, other.error_per_depth)};
}

static gp_scene_traits traits_of(const gp_object *object) {
    unsigned dimensions = 0;
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        dimensions |= (object->mesh->primitives[dimension].count ? 1u : 0u) << dimension;
    return gp_style_traits(&object->style, dimensions);
}

static bool exceeds(gp_scene_traits a, gp_scene_traits b) {
    return a.point_size_px > b.point_size_px || a.line_width_px > b.line_width_px ||
           a.surface_tolerance > b.surface_tolerance ||
           a.occluding_point_size_px > b.occluding_point_size_px;
}

void gp_traits_add(glpick_scene *scene, const gp_object *object) {
    gp_traits_join(&scene->traits, traits_of(object));
}

/* Most objects have the default style, and removing one of those needs no pass over the others. */
void gp_traits_remove(glpick_scene *scene, const gp_object *object) {
    if (exceeds(traits_of(object), (gp_scene_traits){.point_size_px = 1, .line_width_px = 1})) {
        scene->traits_may_shrink = true;
        gp_scene_outdate(scene);
    }
}

void gp_traits_update(glpick_scene *scene) {
    if (!scene->traits_may_shrink)
        return;
    gp_scene_traits found = {scene->traits.dimensions, 1, 1, 0, 0, 0, 0};
    for (size_t i = 0; i < scene->objects.count && exceeds(scene->traits, found); i++)
        if (scene->objects.items[i].mesh)
            gp_traits_join(&found, traits_of(&scene->objects.items[i]));
    scene->traits = found;
    scene->traits_may_shrink = false;
}
