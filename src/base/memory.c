#include "base/memory.h"

#include "base/platform/huge_pages.h"

#include <stdlib.h>
#include <string.h>

/* Blocks of this size ask for huge pages. Without them, page faults are a third of the time that
 * loading a large file takes. */
enum { HUGE_BYTES = 4 << 20 };

void *gp_resize(const gp_allocator *allocator, void *block, size_t count, size_t size) {
    if (size && count > (size_t)PTRDIFF_MAX / size)
        return NULL;
    const size_t bytes = count * size > 0 ? count * size : 1;
    void *resized = allocator && allocator->reallocate
                        ? allocator->reallocate(allocator->context, block, bytes)
                        : realloc(block, bytes);
    if (resized && bytes >= HUGE_BYTES)
        gp_prefer_huge_pages(resized, bytes);
    return resized;
}

void *gp_allocate(const gp_allocator *allocator, size_t count, size_t size) {
    return gp_resize(allocator, NULL, count, size);
}

void *gp_allocate_zeroed(const gp_allocator *allocator, size_t count, size_t size) {
    void *block = gp_allocate(allocator, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *gp_duplicate(const gp_allocator *allocator, const void *source, size_t count, size_t size) {
    void *block = gp_allocate(allocator, count, size);
    return block && count ? memcpy(block, source, count * size) : block;
}

void gp_free(const gp_allocator *allocator, void *block) {
    if (!allocator || !allocator->reallocate)
        free(block);
    else if (block)
        allocator->reallocate(allocator->context, block, 0);
}

bool gp_array_grow(const gp_allocator *allocator, void *items, size_t *capacity, size_t wanted,
                   size_t size) {
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < wanted)
        grown = wanted;
    void *block;
    memcpy(&block, items, sizeof block);
    block = gp_resize(allocator, block, grown, size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
