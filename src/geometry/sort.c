#include "geometry/sort.h"

#include "base/workers.h"

#include <string.h>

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

/* There and back, by the two digits from `shift` up. They are counted in one loop, since a count
 * that has just gone up keeps the next key waiting. */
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

/* The keys are dealt into buckets by their top digit. Each of those is then sorted within the
 * processor's cache. */
enum { BUCKETS = 1 << WIDE_DIGIT, BUCKET_SHIFT = 62 - WIDE_DIGIT, MOST_SLICES = 8 };

typedef struct scattering {
    uint64_t *keys, *spare;
    size_t count, slices;
    /* Each part's count in each bucket, then its next place. */
    uint32_t places[MOST_SLICES][BUCKETS];
} scattering;

static bool count_slice(void *data, size_t slice, unsigned worker) {
    scattering *work = data;
    (void)worker;
    const uint64_t *end = work->keys + gp_part_start(work->count, slice + 1, work->slices);
    for (const uint64_t *key = work->keys + gp_part_start(work->count, slice, work->slices);
         key != end; key++)
        work->places[slice][*key >> BUCKET_SHIFT]++;
    return true;
}

static bool scatter_slice(void *data, size_t slice, unsigned worker) {
    scattering *work = data;
    (void)worker;
    uint64_t *const scattered = work->spare;
    const uint64_t *end = work->keys + gp_part_start(work->count, slice + 1, work->slices);
    for (const uint64_t *key = work->keys + gp_part_start(work->count, slice, work->slices);
         key != end; key++)
        scattered[work->places[slice][*key >> BUCKET_SHIFT]++] = *key;
    return true;
}

static bool sort_bucket(void *data, size_t bucket, unsigned worker) {
    const scattering *work = data;
    (void)worker;
    const uint32_t *ends = work->places[work->slices - 1];
    const size_t first = bucket ? ends[bucket - 1] : 0, count = ends[bucket] - first;
    gp_sort_keys(work->spare + first, work->keys + first, count, 32);
    return true;
}

uint64_t *gp_sort_keys_shared(uint64_t *keys, uint64_t *spare, size_t count, unsigned workers) {
    if (count < (size_t)64 * BUCKETS) {
        gp_sort_keys(keys, spare, count, 32);
        return keys;
    }
    scattering work = {keys, spare, count, workers < MOST_SLICES ? workers : MOST_SLICES, {{0}}};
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
