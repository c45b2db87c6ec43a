#include "topology/marks.h"

bool gp_marks_create(gp_marks *marks, const gp_allocator *allocator, uint32_t count) {
    const size_t page_count = count / GP_MARKS_PER_PAGE + 1;
    *marks = (gp_marks){allocator, gp_allocate_zeroed(allocator, page_count, sizeof(uint8_t *)),
                        page_count};
    return marks->pages;
}

void gp_marks_free(gp_marks *marks) {
    for (size_t i = 0; marks->pages && i < marks->page_count; i++)
        gp_free(marks->allocator, marks->pages[i]);
    gp_free(marks->allocator, marks->pages);
    *marks = (gp_marks){0};
}

bool gp_mark(const gp_marks *marks, uint32_t index, unsigned bits) {
    uint8_t **page = &marks->pages[index / GP_MARKS_PER_PAGE];
    if (!*page)
        *page = gp_allocate_zeroed(marks->allocator, GP_MARKS_PER_PAGE, 1);
    if (*page)
        (*page)[index % GP_MARKS_PER_PAGE] |= (uint8_t)bits;
    return *page;
}
