#include "base/workers.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

typedef struct job job;

/* Each starts on its own run of the tasks, so that from one job to the next the same data stays in
 * the same core's cache, and then helps the others with theirs. */
typedef struct worker {
    _Alignas(64) atomic_size_t next;
    size_t end;
    job *shared;
    pthread_t thread;
} worker;

struct job {
    gp_task_fn run;
    void *context;
    unsigned worker_count;
    atomic_bool failed;
    worker workers[GP_MOST_WORKERS];
};

unsigned gp_worker_count(uint32_t limit, size_t useful) {
    if (useful < 2)
        return 1;
    cpu_set_t cores;
    if (!limit)
        limit = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (uint32_t)CPU_COUNT(&cores);
    limit = limit < GP_MOST_WORKERS ? limit : GP_MOST_WORKERS;
    return useful < limit ? (unsigned)useful : limit;
}

static void *take_tasks(void *argument) {
    const worker *self = argument;
    job *shared = self->shared;
    const unsigned number = (unsigned)(self - shared->workers);
    for (unsigned i = 0; i < shared->worker_count; i++) {
        worker *owner = &shared->workers[(number + i) % shared->worker_count];
        for (size_t task; !shared->failed && (task = owner->next++) < owner->end;)
            if (!shared->run(shared->context, task, number))
                shared->failed = true;
    }
    return NULL;
}

/* Returns how many are running, with the caller. The host's signals are kept off new threads,
 * but for faults: a blocked one would kill the process without calling its handler. */
static unsigned start(job *shared) {
    sigset_t every, hosts;
    sigfillset(&every);
    static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        sigdelset(&every, FAULTS[i]);
    pthread_sigmask(SIG_SETMASK, &every, &hosts);
    unsigned count = 1;
    while (count < shared->worker_count && !pthread_create(&shared->workers[count].thread, NULL,
                                                           take_tasks, &shared->workers[count]))
        count++;
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);
    return count;
}

bool gp_run_tasks(unsigned workers, size_t count, gp_task_fn run, void *context) {
    if (workers < 2 || count < 2) {
        size_t task = 0;
        while (task < count && run(context, task, 0))
            task++;
        return task == count;
    }
    job shared = {.run = run, .context = context, .worker_count = workers};
    for (unsigned i = 0; i < workers; i++)
        shared.workers[i] = (worker){.next = gp_part_start(count, i, workers),
                                     .end = gp_part_start(count, i + 1, workers),
                                     .shared = &shared};
    /* The job is on this stack, so this thread must outlast the others. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const unsigned running = start(&shared);
    take_tasks(shared.workers);
    for (unsigned i = 1; i < running; i++)
        pthread_join(shared.workers[i].thread, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    return !shared.failed;
}

static void *reallocate_in_turn(void *context, void *block, size_t size) {
    gp_shared_allocator *shared = context;
    void *resized = NULL;
    pthread_mutex_lock(&shared->lock);
    if (size)
        resized = gp_resize(shared->inner, block, size, 1);
    else
        gp_free(shared->inner, block);
    pthread_mutex_unlock(&shared->lock);
    return resized;
}

void gp_share_allocator(gp_shared_allocator *shared, const gp_allocator *inner) {
    *shared = (gp_shared_allocator){{reallocate_in_turn, shared}, inner, PTHREAD_MUTEX_INITIALIZER};
}
