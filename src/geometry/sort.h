/* A least-significant-digit radix sort of 64-bit keys, for arrays on which qsort is too slow. */
#ifndef GP_GEOMETRY_SORT_H
#define GP_GEOMETRY_SORT_H

#include <stddef.h>
#include <stdint.h>

/* A stable sort by the bits from `low_bit` up. `low_bit` is at most 32, and `spare` has room for
 * `count` keys. */
void gp_sort_keys(uint64_t *keys, uint64_t *spare, size_t count, unsigned low_bit);
/* The same from bit 32 up, on several threads. There must be fewer than 2^32 keys, each below 2^62.
 * Returns whichever of the two arrays holds the result. */
uint64_t *gp_sort_keys_shared(uint64_t *keys, uint64_t *spare, size_t count, unsigned workers);

#endif
