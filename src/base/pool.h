/* A memory pool: an allocator that can free all of its blocks at once. Code that allocates
 * from one has nothing to clean up when it fails. A block can still be resized or freed alone. */
#ifndef GP_BASE_POOL_H
#define GP_BASE_POOL_H

#include "base/memory.h"

/* The header before each block, which links it into a circular list. */
typedef struct gp_pool_link {
    struct gp_pool_link *previous, *next;
} gp_pool_link;

typedef struct gp_pool {
    gp_allocator parent;
    gp_pool_link blocks;
} gp_pool;

/* Returns the pool's allocator. The pool must not be moved afterwards. */
gp_allocator gp_pool_start(gp_pool *pool, gp_allocator parent);
/* The pool can be used again afterwards. It may also be all zero. */
void gp_pool_free_all(gp_pool *pool);
/* Takes over a block of another pool with the same parent, and returns it. Takes NULL. */
void *gp_pool_adopt(gp_pool *pool, void *block);

#endif
