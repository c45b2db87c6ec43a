/* What a region needs in order to fill a selection. */
#ifndef GP_SELECTION_SELECTION_H
#define GP_SELECTION_SELECTION_H

#include "selection/key_set.h"

/* Fails unless a set of this scene's elements can be combined into the selection in this way. */
glpick_status gp_selection_check(glpick_selection *selection, const glpick_scene *scene,
                                 glpick_set_op op, glpick_error *error);
/* Combines a sorted set into the selection, and frees the set. `done` is false if memory ran out
 * while the set was made, and then this only frees it and fails. */
glpick_status gp_selection_take(glpick_selection *selection, glpick_set_op op, gp_key_set *set,
                                bool done, glpick_error *error);

/* A key that is a pair has `number` in its high half and `other` in its low one. */
static inline glpick_element gp_element_of_key(glpick_object object, uint32_t instance,
                                               uint64_t key, bool pair) {
    return (glpick_element){object, instance, (uint32_t)(pair ? key >> 32 : key),
                            pair ? (uint32_t)key : 0};
}

#endif
