/* Operations on sorted sets of elements that follow the meshes' connections. Each is at most a
 * few passes over the meshes that the set touches. Hidden faces are as if deleted.
 *
 * All are false if memory runs out. `result` starts empty, and is the caller's to free. */
#ifndef GP_SELECTION_TOPOLOGY_H
#define GP_SELECTION_TOPOLOGY_H

#include "scene/scene.h"
#include "selection/key_set.h"

/* See glpick_selection_convert. */
bool gp_set_convert(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind from,
                    glpick_element_kind to, bool touching, gp_key_set *result);

/* All of the edges or groups of an object's first instance, with those of its hidden faces. */
bool gp_set_of_mesh(const glpick_scene *scene, uint32_t object, glpick_element_kind kind,
                    gp_key_set *result);
/* The instances that are neither hidden, unpickable nor collapsed. */
bool gp_set_of_instances(const glpick_scene *scene, gp_key_set *result);
bool gp_set_invert(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                   gp_key_set *result);
/* Adds to a set of vertices all that are at their positions. A failure leaves it as it was. */
bool gp_set_add_twins(glpick_scene *scene, gp_key_set *vertices);

/* With `by_position`, vertices at one position count as one. */
typedef bool (*gp_topology_fn)(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                               bool by_position, gp_key_set *result);
bool gp_set_grow(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                 bool by_position, gp_key_set *result);
bool gp_set_shrink(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                   bool by_position, gp_key_set *result);
bool gp_set_connected(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                      bool by_position, gp_key_set *result);

#endif
