#include "base/workers.h"

#include <assert.h>

/* This is work stealing. Each worker starts on its own range of the tasks, so that the same data
 * stays in the same core's cache from one job to the next. It then takes tasks from the others. */
typedef struct task_range {
    _Alignas(64) gp_atomic taken;
    size_t first, end;
} task_range;

typedef struct job {
    gp_task_fn run;
    void *context;
    unsigned worker_count;
    gp_atomic failed;
    task_range ranges[GP_MOST_THREADS];
} job;

unsigned gp_worker_count(uint32_t limit, size_t useful) {
    if (!GP_THREADS || useful < 2)
        return 1;
    limit = limit ? limit : gp_core_count();
    limit = limit < GP_MOST_THREADS ? limit : GP_MOST_THREADS;
    return useful < limit ? (unsigned)useful : limit;
}

static void take_tasks(void *context, unsigned worker) {
    job *shared = context;
    for (unsigned i = 0; i < shared->worker_count; i++) {
        task_range *range = &shared->ranges[(worker + i) % shared->worker_count];
        while (!gp_atomic_load(&shared->failed)) {
            const size_t task = range->first + (size_t)gp_atomic_add(&range->taken, 1);
            if (task >= range->end)
                break;
            if (!shared->run(shared->context, task, worker))
                (void)gp_atomic_exchange(&shared->failed, true);
        }
    }
}

bool gp_run_tasks(unsigned workers, size_t count, gp_task_fn run, void *context) {
    assert(workers <= GP_MOST_THREADS);
    if (workers < 2 || count < 2) {
        size_t task = 0;
        while (task < count && run(context, task, 0))
            task++;
        return task == count;
    }
    job shared = {.run = run, .context = context, .worker_count = workers};
    for (unsigned i = 0; i < workers; i++) {
        shared.ranges[i].first = gp_part_start(count, i, workers);
        shared.ranges[i].end = gp_part_start(count, i + 1, workers);
    }
    gp_run_threads(workers, take_tasks, &shared);
    return !gp_atomic_load(&shared.failed);
}

static void *reallocate_locked(void *context, void *block, size_t size) {
    gp_shared_allocator *shared = context;
    void *resized = NULL;
    gp_lock_acquire(&shared->lock);
    if (size)
        resized = gp_resize(shared->inner, block, size, 1);
    else
        gp_free(shared->inner, block);
    gp_lock_release(&shared->lock);
    return resized;
}

void gp_share_allocator(gp_shared_allocator *shared, const gp_allocator *inner) {
    *shared = (gp_shared_allocator){{reallocate_locked, shared}, inner, GP_UNLOCKED};
}
