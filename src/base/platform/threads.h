/* Threads, locks and atomic counters.
 *
 * A plain C build, and one for the web, starts no threads. Its locks still keep a host's own
 * threads apart if the compiler has C11's atomics. */
#ifndef GP_BASE_PLATFORM_THREADS_H
#define GP_BASE_PLATFORM_THREADS_H

#include "base/platform/compiler.h"

#include <stddef.h>

#if GP_PLAIN_C || defined(__EMSCRIPTEN__)
#define GP_THREADS 0
#else
#define GP_THREADS 1
#endif

/* A counter or a flag that threads share. Zero bytes are the value 0. gp_atomic_add gives the value
 * from before the addition. */
#if GP_WINDOWS && !GP_PLAIN_C
/* MSVC has C11's atomics only as an experiment. */
#include <intrin.h>
typedef volatile long gp_atomic;
#define gp_atomic_add(counter, amount) _InterlockedExchangeAdd(counter, amount)
#define gp_atomic_load(counter) _InterlockedOr(counter, 0)
#define gp_atomic_exchange(counter, value) _InterlockedExchange(counter, value)
#elif !defined(__STDC_NO_ATOMICS__) && !defined(__TINYC__)
#include <stdatomic.h>
typedef atomic_long gp_atomic;
#define gp_atomic_add(counter, amount) atomic_fetch_add(counter, amount)
#define gp_atomic_load(counter) atomic_load(counter)
#define gp_atomic_exchange(counter, value) atomic_exchange(counter, value)
#elif !GP_THREADS
typedef long gp_atomic;
#define gp_atomic_add(counter, amount) ((*(counter) += (amount)) - (amount))
#define gp_atomic_load(counter) (*(counter))
static inline long gp_atomic_exchange(gp_atomic *counter, long value) {
    const long before = *counter;
    *counter = value;
    return before;
}
#else
#error "This compiler has no atomics: configure with -DGLPICK_PLAIN_C=ON"
#endif

/* A mutex that needs no freeing. Start it as `gp_lock lock = GP_UNLOCKED;`. */
#if GP_THREADS && !GP_WINDOWS
#include <pthread.h>
typedef pthread_mutex_t gp_lock;
#define GP_UNLOCKED PTHREAD_MUTEX_INITIALIZER
#else
typedef struct gp_lock {
#if GP_THREADS
    void *state; /* an SRWLOCK, whose header would bring in macros such as `near` */
#else
    gp_atomic state;
#endif
} gp_lock;
#define GP_UNLOCKED                                                                                \
    { 0 }
#endif

void gp_lock_acquire(gp_lock *lock);
void gp_lock_release(gp_lock *lock);

/* Marks a variable of which each thread has its own. TinyCC has none such, and no atomics either.
 */
#if defined(_MSC_VER) && !defined(__clang__)
#define GP_THREAD_LOCAL __declspec(thread)
#elif defined(__TINYC__)
#define GP_THREAD_LOCAL
#elif defined(__GLIBC__) && GP_GNU_C
/* This model needs no call into the dynamic linker. glibc keeps room for it after a dlopen too. */
#define GP_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define GP_THREAD_LOCAL _Thread_local
#endif

enum { GP_MOST_THREADS = 16 };

/* How many cores this thread may run on. */
unsigned gp_core_count(void);

/* Calls `run` with each number below `count`, which is at most GP_MOST_THREADS, and returns when
 * all have finished. Number 0 runs on the calling thread, and each other on a new one. A number
 * whose thread cannot be started is left out. */
typedef void (*gp_thread_fn)(void *context, unsigned number);
void gp_run_threads(unsigned count, gp_thread_fn run, void *context);

#endif
