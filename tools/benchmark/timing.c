#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LEAST_TURNS = 3 };
#define TRIAL_SECONDS 2.5

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void require(bool success, const char *what) {
    if (success)
        return;
    (void)fprintf(stderr, "benchmark failed: %s\n", what);
    exit(1);
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    require(block, "out of memory");
    return block;
}

double next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(state >> 11) / 9007199254740992.0;
}

bool is_wanted(const char *work) {
    const char *only = getenv("BENCH_ONLY");
    return !only || strstr(only, work);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sort_times(double *times, int count) {
    qsort(times, (size_t)count, sizeof *times, by_value);
}

/* A rasteriser may give the neighbour where a pixel's centre is on an edge. */
static bool faces_agree(const mesh *shape, uint32_t a, uint32_t b) {
    if (a >= shape->triangle_count || b >= shape->triangle_count)
        return a == b;
    for (size_t i = 0; i < 9; i++)
        if (shape->indices[3 * (size_t)a + i / 3] == shape->indices[3 * (size_t)b + i % 3])
            return true;
    return false;
}

void run_trial(const trial *plan) {
    if (!is_wanted(plan->work))
        return;
    double *times = allocate((size_t)plan->turns, sizeof *times);
    uint32_t *answers = allocate((size_t)plan->turns, sizeof *answers);
    plan->run(plan->context, plan->turns - 1);
    double total = 0;
    int turns = 0, equal = 0, agreeing = 0;
    for (; turns < plan->turns && (turns < LEAST_TURNS || total < TRIAL_SECONDS); turns++) {
        const double start = seconds_now();
        answers[turns] = plan->run(plan->context, turns);
        total += times[turns] = seconds_now() - start;
    }
    for (int i = 0; plan->expected && i < turns; i++) {
        equal += answers[i] == plan->expected[i];
        agreeing += faces_agree(plan->mesh, answers[i], plan->expected[i]);
    }
    sort_times(times, turns);
    printf("{\"work\":\"%s\",\"who\":\"%s\",\"unit\":\"us\",\"median\":%.4g,\"p99\":%.4g,\"mean\":%"
           ".4g,\"turns\":%d",
           plan->work, plan->who, times[turns / 2] * 1e6, times[turns * 99 / 100] * 1e6,
           total / turns * 1e6, turns);
    if (plan->expected)
        printf(",\"equal\":%d,\"agreeing\":%d}\n", equal, agreeing);
    else
        printf(",\"answer\":%u}\n", answers[0]);
    (void)fflush(stdout);
    free(times);
    free(answers);
}

void report_value(const char *work, const char *who, const char *unit, double value) {
    if (is_wanted(work))
        printf("{\"work\":\"%s\",\"who\":\"%s\",\"unit\":\"%s\",\"median\":%.7g}\n", work, who,
               unit, value);
}

void report_agreement(const char *work, const char *who, size_t agreeing, size_t count) {
    printf("{\"work\":\"%s\",\"who\":\"%s\",\"unit\":\"answers\",\"turns\":%zu,\"agreeing\":%zu}\n",
           work, who, count, agreeing);
}

uint32_t nearest_name(const uint32_t *records, int32_t count) {
    const uint32_t *nearest = records;
    for (int32_t i = 1; i < count; i++)
        nearest = records[4 * i + 1] < nearest[1] ? records + 4 * i : nearest;
    return count > 0 ? nearest[3] : GLPICK_NONE;
}
