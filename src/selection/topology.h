/* Operations on sorted sets of elements that follow the meshes' connections. Each is at most a
 * few passes over the meshes that the set touches.
 *
 * All are false if memory runs out. `result` starts empty, and is the caller's to free. */
#ifndef GP_SELECTION_TOPOLOGY_H
#define GP_SELECTION_TOPOLOGY_H

#include "scene/scene.h"
#include "selection/key_set.h"

/* See glpick_selection_convert. */
bool gp_set_convert(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind from,
                    glpick_element_kind to, bool touching, gp_key_set *result);

typedef bool (*gp_topology_fn)(const glpick_scene *scene, const gp_key_set *set,
                               glpick_element_kind kind, gp_key_set *result);
bool gp_set_invert(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                   gp_key_set *result);
bool gp_set_grow(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                 gp_key_set *result);
bool gp_set_shrink(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                   gp_key_set *result);
bool gp_set_connected(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                      gp_key_set *result);

#endif
