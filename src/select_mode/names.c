/* The name stack and the hit buffer. */
#include "select_mode/selector.h"

#include <assert.h>
#include <stdlib.h>

enum { RECORD_HEAD = 3 }; /* the name count and the two depths */

static uint32_t depth_word(double depth) {
    return (uint32_t)(gp_clamp(depth, 0, 1) * UINT32_MAX + 0.5);
}

/* As in OpenGL, a record that overflows is written as far as it fits. */
static void write_words(glpick_selector *selector, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (selector->used < selector->size)
            selector->buffer[selector->used++] = words[i];
        else
            selector->records = -1;
    }
}

static void write_pending_record(glpick_selector *selector) {
    if (!selector->hit)
        return;
    const uint32_t head[RECORD_HEAD] = {selector->depth, depth_word(selector->hit_depths.min),
                                        depth_word(selector->hit_depths.max)};
    write_words(selector, head, RECORD_HEAD);
    write_words(selector, selector->names, selector->depth);
    selector->records += selector->records >= 0;
    selector->hit = false;
}

glpick_status glpick_select_buffer(glpick_selector *selector, size_t size, uint32_t *buffer) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (selector->selecting)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE,
                       "the buffer cannot change in GLPICK_SELECT: return to GLPICK_RENDER first");
    if (size > INT32_MAX)
        return GP_FAIL_ARGUMENT(&selector->error,
                                "the buffer's size is negative or above 2^31 - 1");
    if (size && !buffer)
        return GP_FAIL_ARGUMENT(&selector->error, "the buffer is NULL, for %zu words", size);
    selector->has_buffer = true;
    selector->buffer = buffer;
    selector->size = size;
    selector->used = 0;
    return GLPICK_OK;
}

glpick_status glpick_render_mode(glpick_selector *selector, glpick_selector_mode mode,
                                 int32_t *hits) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (mode != GLPICK_RENDER && mode != GLPICK_SELECT)
        return GP_FAIL_ARGUMENT(&selector->error, "unknown render mode 0x%x", (unsigned)mode);
    if (mode == GLPICK_SELECT && !selector->has_buffer)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE,
                       "GLPICK_SELECT needs a buffer: call glpick_select_buffer first");
    write_pending_record(selector);
    if (hits)
        *hits = selector->records;
    selector->records = 0;
    selector->depth = 0;
    selector->selecting = mode == GLPICK_SELECT;
    if (selector->selecting)
        selector->used = 0;
    return GLPICK_OK;
}

glpick_status glpick_init_names(glpick_selector *selector) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    write_pending_record(selector);
    selector->depth = 0;
    return GLPICK_OK;
}

static glpick_status check_room(glpick_selector *selector, uint32_t count) {
    if (selector->depth + count > GLPICK_MAX_NAME_STACK_DEPTH)
        return GP_FAIL(&selector->error, GLPICK_ERROR_LIMIT,
                       "name stack overflow: it holds at most %d names",
                       GLPICK_MAX_NAME_STACK_DEPTH);
    return GLPICK_OK;
}

glpick_status glpick_push_name(glpick_selector *selector, uint32_t name) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (!selector->selecting)
        return GLPICK_OK;
    GP_TRY(check_room(selector, 1));
    write_pending_record(selector);
    selector->names[selector->depth++] = name;
    return GLPICK_OK;
}

glpick_status glpick_load_name(glpick_selector *selector, uint32_t name) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (!selector->selecting)
        return GLPICK_OK;
    if (!selector->depth)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE,
                       "the name stack is empty: push a name before loading one");
    write_pending_record(selector);
    selector->names[selector->depth - 1] = name;
    return GLPICK_OK;
}

glpick_status glpick_pop_name(glpick_selector *selector) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (!selector->selecting)
        return GLPICK_OK;
    if (!selector->depth)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE,
                       "name stack underflow: there is no name to pop");
    write_pending_record(selector);
    selector->depth--;
    return GLPICK_OK;
}

static uint32_t names_pushed(uint32_t flags) {
    return (flags & GLPICK_NAME_INSTANCES ? 1u : 0u) + (flags & GLPICK_NAME_PRIMITIVES ? 1u : 0u);
}

glpick_status gp_names_check(glpick_selector *selector, uint32_t flags) {
    GP_TRY(gp_check_flags(flags, GLPICK_NAME_INSTANCES | GLPICK_NAME_PRIMITIVES, "names",
                          &selector->error));
    return check_room(selector, names_pushed(flags));
}

static int in_drawing_order(const void *first, const void *second) {
    const gp_named_hit *a = first, *b = second;
    return 4 * GP_COMPARE(a->instance, b->instance) + 2 * GP_COMPARE(a->dimension, b->dimension) +
           GP_COMPARE(a->primitive, b->primitive);
}

void gp_names_record_draw(glpick_selector *selector, uint32_t flags) {
    gp_named_hit *hits = selector->hits.items;
    const size_t count = selector->hits.count;
    const uint32_t depth = selector->depth;
    if (count > 1)
        qsort(hits, count, sizeof *hits, in_drawing_order);
    if (flags)
        write_pending_record(selector);
    for (size_t i = 0; i < count; i++) {
        selector->hit_depths = selector->hit
                                   ? gp_depth_range_join(selector->hit_depths, hits[i].depths)
                                   : hits[i].depths;
        selector->hit = true;
        if (!flags || (i + 1 < count && !in_drawing_order(&hits[i], &hits[i + 1])))
            continue;
        assert(depth + names_pushed(flags) <= GLPICK_MAX_NAME_STACK_DEPTH);
        if (flags & GLPICK_NAME_INSTANCES)
            selector->names[selector->depth++] = hits[i].instance;
        if (flags & GLPICK_NAME_PRIMITIVES)
            selector->names[selector->depth++] = hits[i].primitive;
        write_pending_record(selector);
        selector->depth = depth;
    }
}

bool glpick_selector_next_record(const glpick_selector *selector, size_t *place,
                                 glpick_select_record *record) {
    if (!selector || !place || !record || *place > selector->used ||
        selector->used - *place < RECORD_HEAD)
        return false;
    const uint32_t *head = selector->buffer + *place;
    if (head[0] > selector->used - *place - RECORD_HEAD)
        return false;
    *record = (glpick_select_record){head + RECORD_HEAD, head[0], head[1], head[2]};
    *place += RECORD_HEAD + (size_t)head[0];
    return true;
}
