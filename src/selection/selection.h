/* A selection, and what the calls that read or fill one share. */
#ifndef GP_SELECTION_SELECTION_H
#define GP_SELECTION_SELECTION_H

#include "selection/store.h"

struct glpick_selection {
    glpick_scene *scene;
    glpick_element_kind kind;
    bool by_position; /* see glpick_selection_join_by_position */
    gp_store store;
    uint64_t revision; /* the scene's, when the store was last brought up to date */
    glpick_error error;
};

/* Starts a call that reads meshes: they are brought up to date, and all elements are put in the
 * store's flat set. Fails for NULL. */
glpick_status gp_selection_open(glpick_selection *selection);
/* Fails unless the selection is of the kind that `what` needs. */
glpick_status gp_selection_needs(glpick_selection *selection, glpick_element_kind kind,
                                 const char *what);
/* Adds to a selection of vertices all that are at their positions. */
glpick_status gp_selection_add_twins(glpick_selection *selection);

/* Fails unless a set of this scene's elements can be combined into the selection in this way. */
glpick_status gp_selection_check(glpick_selection *selection, const glpick_scene *scene,
                                 glpick_set_op op, glpick_error *error);
/* Combines a sorted set into the selection, and frees the set. `done` is false if memory ran out
 * while the set was made, and then this only frees it and fails. */
glpick_status gp_selection_take(glpick_selection *selection, glpick_set_op op, gp_key_set *set,
                                bool done, glpick_error *error);

/* Copies a caller's hit, with zero for the fields that its release lacked. */
glpick_status gp_hit_read(const glpick_hit *theirs, glpick_hit *ours, glpick_error *error);

/* Checks a caller's array for results. */
static inline glpick_status gp_check_room(const void *array, size_t capacity, glpick_error *error) {
    return capacity && !array ? GP_FAIL_ARGUMENT(error, "the place for the result is NULL")
                              : GLPICK_OK;
}

/* A key that is a pair has `number` in its high half and `other` in its low one. */
static inline glpick_element gp_element_of_key(glpick_object object, uint32_t instance,
                                               uint64_t key, bool pair) {
    return (glpick_element){object, instance, (uint32_t)(pair ? key >> 32 : key),
                            pair ? (uint32_t)key : 0};
}

#endif
