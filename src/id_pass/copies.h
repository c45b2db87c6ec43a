/* Leaves copies of a face's triangle out of a batch: those that have the same corners on screen,
 * and are coincident with it. A two-sided sheet or a stack of copies
 * then costs as much to draw as one layer, and contests no pixel. */
#ifndef GP_ID_PASS_COPIES_H
#define GP_ID_PASS_COPIES_H

#include "id_pass/batch.h"

/* It is the same for any order of the corners. */
static inline uint32_t gp_triangle_hash(const gp_batch_corner corners[3]) {
    uint64_t sum = 0;
    GP_UNROLL
    for (int i = 0; i < 3; i++) {
        uint64_t place;
        memcpy(&place, &corners[i], sizeof place);
        sum += place;
    }
    return (uint32_t)((sum ^ sum >> 41) * UINT64_C(0x9e3779b97f4a7c15) >> 40);
}

/* Sets `*found` if the batch has a solid copy of a triangle of this face. That one then takes the
 * ID of the first drawn of the two. False if memory runs out. */
bool gp_merge_copy(gp_batch *batch, const gp_instance_view *instance, uint32_t piece,
                   const gp_batch_corner corners[3], bool *found);

#endif
