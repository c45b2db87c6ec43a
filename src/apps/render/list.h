/* Growing arrays for the apps, and reading a primitive of any size into one. */
#ifndef APP_RENDER_LIST_H
#define APP_RENDER_LIST_H

#include <glpick/scene.h>

#include <stdlib.h>

/* All zero is an empty one. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef LIST(uint32_t) number_list;

/* `items` is the address of the list's pointer. */
bool list_grow(void *items, size_t *capacity, size_t wanted, size_t size);

/* These are false if memory runs out. They evaluate `list` more than once. */
#define LIST_RESERVE(list, wanted)                                                                 \
    ((wanted) <= (list).capacity ||                                                                \
     list_grow(&(list).items, &(list).capacity, wanted, sizeof *(list).items))
#define LIST_PUSH(list, ...)                                                                       \
    (LIST_RESERVE(list, (list).count + 1) &&                                                       \
     ((list).items[(list).count] = (__VA_ARGS__), ++(list).count))

#define LIST_FREE(list)                                                                            \
    (free((list).items), (list).items = NULL, (list).count = (list).capacity = 0)

/* Replaces the list's content. False if there is no such primitive, or no memory. */
bool list_primitive_vertices(number_list *vertices, glpick_scene *scene, glpick_object object,
                             glpick_dimension dimension, uint32_t primitive);

#endif
