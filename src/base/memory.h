/* Allocation through the caller's function, with sizes checked for overflow. */
#ifndef GP_BASE_MEMORY_H
#define GP_BASE_MEMORY_H

#include <glpick/base.h>
#include <string.h>

/* All zero means the C library's allocator, and so does a NULL pointer to one. */
typedef struct gp_allocator {
    glpick_reallocate_fn reallocate;
    void *context;
} gp_allocator;

/* These return NULL only on failure, for a count of 0 too. A failed resize keeps the block. */
void *gp_resize(const gp_allocator *allocator, void *block, size_t count, size_t size);
void *gp_allocate(const gp_allocator *allocator, size_t count, size_t size);
void *gp_allocate_zeroed(const gp_allocator *allocator, size_t count, size_t size);
void *gp_duplicate(const gp_allocator *allocator, const void *source, size_t count, size_t size);
void gp_free(const gp_allocator *allocator, void *block);

/* A growing array. All zero is an empty one. */
#define GP_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of the array's pointer. */
bool gp_array_grow(const gp_allocator *allocator, void *items, size_t *capacity, size_t wanted,
                   size_t size);

/* These are false if memory runs out. They evaluate `array` more than once. */
#define GP_RESERVE(allocator, array, wanted)                                                       \
    ((wanted) <= (array).capacity ||                                                               \
     gp_array_grow(allocator, &(array).items, &(array).capacity, wanted, sizeof *(array).items))
#define GP_PUSH(allocator, array, ...)                                                             \
    (GP_RESERVE(allocator, array, (array).count + 1) &&                                            \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

#define GP_RELEASE(allocator, array)                                                               \
    (gp_free(allocator, (array).items), (array).items = NULL, (array).count = (array).capacity = 0)

/* For structs without padding. Unlike ==, it tells -0 from 0, and a NaN equals itself. */
static inline bool gp_same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

#endif
