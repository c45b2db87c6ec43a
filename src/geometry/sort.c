#include "geometry/sort.h"

#include "base/workers.h"

#include <assert.h>
#include <string.h>

/* A short array gets an insertion sort. Only a long one repays the counters of a wide digit. */
enum { SHORT_ARRAY = 48, LONG_ARRAY = 512, WIDE_DIGIT = 10, NARROW_DIGIT = 6 };

static void insertion_sort(uint64_t *keys, size_t count, unsigned low_bit) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        size_t place = i;
        for (; place > 0 && keys[place - 1] >> low_bit > key >> low_bit; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void counts_to_starts(size_t *counts, size_t digits) {
    for (size_t digit = 0, total = 0; digit < digits; digit++) {
        const size_t size = counts[digit];
        counts[digit] = total;
        total += size;
    }
}

static void scatter(const uint64_t *from, uint64_t *to, size_t count, unsigned shift, size_t digits,
                    size_t *starts) {
    counts_to_starts(starts, digits);
    for (size_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & (digits - 1)]++] = from[i];
}

/* Sorts by the two digits from `shift` up, into `spare` and back. One loop counts both digits:
 * neighbouring keys often share a counter, and two chains of increments can overlap. */
static void sort_by_two_digits(uint64_t *keys, uint64_t *spare, size_t count, unsigned shift,
                               unsigned bits) {
    const size_t digits = (size_t)1 << bits;
    size_t lower[1 << WIDE_DIGIT], upper[1 << WIDE_DIGIT];
    memset(lower, 0, digits * sizeof *lower);
    memset(upper, 0, digits * sizeof *upper);
    for (size_t i = 0; i < count; i++) {
        lower[keys[i] >> shift & (digits - 1)]++;
        upper[keys[i] >> (shift + bits) & (digits - 1)]++;
    }
    scatter(keys, spare, count, shift, digits, lower);
    scatter(spare, keys, count, shift + bits, digits, upper);
}

void gp_sort_keys(uint64_t *keys, uint64_t *spare, size_t count, unsigned low_bit) {
    assert(low_bit <= 32);
    if (count <= SHORT_ARRAY) {
        insertion_sort(keys, count, low_bit);
        return;
    }
    uint64_t varying = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= keys[i] ^ keys[0];
        sorted &= keys[i - 1] <= keys[i];
    }
    const unsigned bits = count < LONG_ARRAY ? NARROW_DIGIT : WIDE_DIGIT;
    for (unsigned shift = low_bit; shift < 64 && !sorted;) {
        if (!(varying >> shift & 1)) {
            shift++;
            continue;
        }
        shift = shift + 2 * bits > 64 ? 64 - 2 * bits : shift;
        sort_by_two_digits(keys, spare, count, shift, bits);
        shift += 2 * bits;
    }
}

/* The threaded sort first scatters the keys into buckets by their top digit, a slice of the array
 * for each thread. Each bucket is then sorted alone, which usually fits the processor's cache. */
enum { BUCKETS = 1 << WIDE_DIGIT, BUCKET_SHIFT = 62 - WIDE_DIGIT, MOST_SLICES = 8 };
/* Fewer keys for each bucket do not repay the scattering. */
enum { LEAST_BUCKET_KEYS = 64 };

typedef struct bucket_sort {
    uint64_t *keys, *spare;
    size_t count, slices;
    /* How many keys each slice has for each bucket, and later where the next of them goes. */
    uint32_t places[MOST_SLICES][BUCKETS];
} bucket_sort;

static bool count_slice(void *data, size_t slice, unsigned worker) {
    bucket_sort *work = data;
    (void)worker;
    const uint64_t *end = work->keys + gp_part_start(work->count, slice + 1, work->slices);
    for (const uint64_t *key = work->keys + gp_part_start(work->count, slice, work->slices);
         key != end; key++)
        work->places[slice][*key >> BUCKET_SHIFT]++;
    return true;
}

static bool scatter_slice(void *data, size_t slice, unsigned worker) {
    bucket_sort *work = data;
    (void)worker;
    uint64_t *const scattered = work->spare;
    const uint64_t *end = work->keys + gp_part_start(work->count, slice + 1, work->slices);
    for (const uint64_t *key = work->keys + gp_part_start(work->count, slice, work->slices);
         key != end; key++)
        scattered[work->places[slice][*key >> BUCKET_SHIFT]++] = *key;
    return true;
}

static bool sort_bucket(void *data, size_t bucket, unsigned worker) {
    const bucket_sort *work = data;
    (void)worker;
    const uint32_t *ends = work->places[work->slices - 1];
    const size_t first = bucket ? ends[bucket - 1] : 0, count = ends[bucket] - first;
    gp_sort_keys(work->spare + first, work->keys + first, count, 32);
    return true;
}

uint64_t *gp_sort_keys_shared(uint64_t *keys, uint64_t *spare, size_t count, unsigned workers) {
    assert(count <= UINT32_MAX && workers > 0);
    if (count < (size_t)LEAST_BUCKET_KEYS * BUCKETS) {
        gp_sort_keys(keys, spare, count, 32);
        return keys;
    }
    bucket_sort work = {keys, spare, count, workers < MOST_SLICES ? workers : MOST_SLICES, {{0}}};
    gp_run_tasks(workers, work.slices, count_slice, &work);
    uint32_t total = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        for (size_t slice = 0; slice < work.slices; slice++) {
            const uint32_t size = work.places[slice][bucket];
            work.places[slice][bucket] = total;
            total += size;
        }
    gp_run_tasks(workers, work.slices, scatter_slice, &work);
    gp_run_tasks(workers, BUCKETS, sort_bucket, &work);
    return spare;
}
