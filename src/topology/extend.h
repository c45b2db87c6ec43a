/* Surfaces, loops and boundaries in one instance: see glpick_extent. */
#ifndef GP_TOPOLOGY_EXTEND_H
#define GP_TOPOLOGY_EXTEND_H

#include "topology/creases.h"

/* Each appends the whole result for some seeds to `found`, and is false if memory runs out. */
typedef bool (*gp_extend_fn)(gp_creases *creases, const uint64_t *seeds, size_t count,
                             gp_keys_found *found);
bool gp_extend_surfaces(gp_creases *creases, const uint64_t *seeds, size_t count,
                        gp_keys_found *found);
bool gp_extend_loops(gp_creases *creases, const uint64_t *seeds, size_t count,
                     gp_keys_found *found);
bool gp_extend_to_boundary(gp_creases *creases, const uint64_t *seeds, size_t count,
                           gp_keys_found *found);

#endif
