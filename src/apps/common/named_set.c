#include "common/named_set.h"

#include <stdlib.h>
#include <string.h>

static void let_go(shared_selection *shared) {
    if (!shared || --shared->users)
        return;
    glpick_selection_destroy(shared->selection);
    free(shared);
}

size_t sets_find(const set_list *sets, const char *name) {
    size_t index = 0;
    while (index < sets->count && strcmp(sets->items[index].name, name) != 0)
        index++;
    return index;
}

bool sets_put(set_list *sets, const char *name, glpick_selection *selection, glpick_error *error) {
    const size_t index = sets_find(sets, name);
    named_set set = {.shared = malloc(sizeof *set.shared)};
    if (!(*name || FAIL_ARGUMENT(error, "a set needs a name")) ||
        !name_copy(set.name, name, error) ||
        !((selection && set.shared && GP_RESERVE(NULL, *sets, index + 1)) || FAIL_MEMORY(error))) {
        glpick_selection_destroy(selection);
        free(set.shared);
        return false;
    }
    *set.shared = (shared_selection){1, selection};
    if (index < sets->count)
        let_go(sets->items[index].shared);
    else
        sets->count++;
    sets->items[index] = set;
    return true;
}

void sets_remove(set_list *sets, size_t index) {
    named_set *set = &sets->items[index];
    let_go(set->shared);
    memmove(set, set + 1, (--sets->count - index) * sizeof *set);
}

bool sets_copy(set_list *copy, const set_list *source) {
    for (size_t i = 0; i < source->count; i++) {
        if (!GP_PUSH(NULL, *copy, source->items[i]))
            return false;
        source->items[i].shared->users++;
    }
    return true;
}

void sets_release(set_list *sets) {
    for (size_t i = 0; i < sets->count; i++)
        let_go(sets->items[i].shared);
    GP_RELEASE(NULL, *sets);
}
