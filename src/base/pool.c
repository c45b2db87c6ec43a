#include "base/pool.h"

#include <assert.h>

static void detach(const gp_pool_link *link) {
    assert(link->previous->next == link && link->next->previous == link);
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

static void *attach(gp_pool *pool, gp_pool_link *link) {
    *link = (gp_pool_link){&pool->blocks, pool->blocks.next};
    link->previous->next = link->next->previous = link;
    return link + 1;
}

static void *reallocate(void *context, void *block, size_t size) {
    gp_pool *pool = context;
    gp_pool_link *link = block ? (gp_pool_link *)block - 1 : NULL;
    if (link)
        detach(link);
    if (!size) {
        gp_free(&pool->parent, link);
        return NULL;
    }
    gp_pool_link *resized = gp_resize(&pool->parent, link, sizeof *link + size, 1);
    if (!resized && link)
        attach(pool, link);
    return resized ? attach(pool, resized) : NULL;
}

gp_allocator gp_pool_start(gp_pool *pool, gp_allocator parent) {
    *pool = (gp_pool){parent, {&pool->blocks, &pool->blocks}};
    return (gp_allocator){reallocate, pool};
}

void gp_pool_free_all(gp_pool *pool) {
    while (pool->blocks.next && pool->blocks.next != &pool->blocks)
        reallocate(pool, pool->blocks.next + 1, 0);
}

void *gp_pool_adopt(gp_pool *pool, void *block) {
    if (!block)
        return NULL;
    detach((gp_pool_link *)block - 1);
    return attach(pool, (gp_pool_link *)block - 1);
}
