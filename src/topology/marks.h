/* A byte for each of a mesh's faces, edges or vertices, zero at first. The bytes lie in pages that
 * are allocated when first written, so a small walk over a large mesh does not clear them all. */
#ifndef GP_TOPOLOGY_MARKS_H
#define GP_TOPOLOGY_MARKS_H

#include "base/memory.h"

enum { GP_MARKS_PER_PAGE = 2048 };

typedef struct gp_marks {
    const gp_allocator *allocator;
    uint8_t **pages;
    size_t page_count;
} gp_marks;

/* False if memory runs out. The marks may be freed either way, and so may ones that are all zero.
 */
bool gp_marks_create(gp_marks *marks, const gp_allocator *allocator, uint32_t count);
void gp_marks_free(gp_marks *marks);
/* Sets some bits of one mark. False if memory runs out. */
bool gp_mark(const gp_marks *marks, uint32_t index, unsigned bits);

/* Whether one mark has any of these bits. */
static inline bool gp_is_marked(const gp_marks *marks, uint32_t index, unsigned bits) {
    const uint8_t *page = marks->pages[index / GP_MARKS_PER_PAGE];
    return page && page[index % GP_MARKS_PER_PAGE] & bits;
}

#endif
