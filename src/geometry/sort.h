/* Radix sorting, for arrays too long for qsort. */
#ifndef GP_GEOMETRY_SORT_H
#define GP_GEOMETRY_SORT_H

#include <stddef.h>
#include <stdint.h>

/* A stable sort by the bits from `low_bit` up. `spare` has room for `count` keys. Returns
 * whichever of the two arrays holds the result. */
uint64_t *gp_sort_keys(uint64_t *keys, uint64_t *spare, size_t count, unsigned low_bit);

#endif
