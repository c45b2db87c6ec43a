/* Selections that have been given names. */
#ifndef APP_NAMED_SET_H
#define APP_NAMED_SET_H

#include "common/landmark.h"

/* A selection that never changes, so that the steps of an undo history can share it. */
typedef struct shared_selection {
    size_t users;
    glpick_selection *selection;
} shared_selection;

typedef struct named_set {
    char name[NAME_SIZE];
    shared_selection *shared;
} named_set;

/* Their names differ, and none is empty. */
typedef GP_ARRAY(named_set) set_list;

static inline glpick_selection *set_selection(const set_list *sets, size_t index) {
    return sets->items[index].shared->selection;
}

/* The place of the set with this name, or `sets->count`. */
size_t sets_find(const set_list *sets, const char *name);
/* Adds a set, or replaces the elements of the one with this name. It takes over the selection, also
 * on failure, and takes NULL for one that could not be allocated. */
bool sets_put(set_list *sets, const char *name, glpick_selection *selection, glpick_error *error);
void sets_remove(set_list *sets, size_t index);
/* Fills an empty list. False if memory runs out. */
bool sets_copy(set_list *copy, const set_list *source);
void sets_release(set_list *sets);

#endif
