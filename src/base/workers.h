/* Shares a large job among threads. They last for that job alone, so the library keeps no pool. */
#ifndef GP_BASE_WORKERS_H
#define GP_BASE_WORKERS_H

#include "base/memory.h"
#include "base/platform/threads.h"

/* How many workers a job is worth, if it could keep `useful` of them busy. A `limit` of 0 is one
 * for each core that this thread may run on. */
unsigned gp_worker_count(uint32_t limit, size_t useful);

/* `worker` counts from 0, and runs one task at a time. Returning false cancels the tasks that
 * have not begun. */
typedef bool (*gp_task_fn)(void *context, size_t task, unsigned worker);

/* Runs the tasks 0 to count - 1, and returns false if any did. The calling thread is worker 0,
 * and does the share of any other that cannot be started. */
bool gp_run_tasks(unsigned workers, size_t count, gp_task_fn run, void *context);

/* Where one of `parts` equal parts of a range starts. */
static inline size_t gp_part_start(size_t count, size_t part, size_t parts) {
    return (size_t)((uint64_t)count * part / parts);
}

/* Lets workers call the user's allocator, which need not be thread safe, one at a time. */
typedef struct gp_shared_allocator {
    gp_allocator allocator; /* the one to use */
    const gp_allocator *inner;
    gp_lock lock; /* whoever holds it may use `inner` */
} gp_shared_allocator;

/* It must not be moved afterwards, and needs no freeing. */
void gp_share_allocator(gp_shared_allocator *shared, const gp_allocator *inner);

#endif
