/* Radix sorting, for arrays too long for qsort. */
#ifndef GP_GEOMETRY_SORT_H
#define GP_GEOMETRY_SORT_H

#include <stddef.h>
#include <stdint.h>

/* A stable sort by the bits from `low_bit` up, which is at most 32. `spare` has room for `count`
 * keys. */
void gp_sort_keys(uint64_t *keys, uint64_t *spare, size_t count, unsigned low_bit);
/* The same from bit 32 up, on several threads, for under 2^32 keys that are each below 2^62.
 * Returns whichever of the two arrays holds the result. */
uint64_t *gp_sort_keys_shared(uint64_t *keys, uint64_t *spare, size_t count, unsigned workers);

#endif
