/* Leaves exact copies of a face's triangle out of a batch. A two-sided sheet or a stack of copies
 * then costs as much to draw as one layer, and contests no pixel. */
#ifndef GP_ID_PASS_COPIES_H
#define GP_ID_PASS_COPIES_H

#include "id_pass/batch.h"

/* Sets `*found` if the batch has a solid copy of a triangle of this face. That one then takes the
 * ID of the first drawn of the two. False if memory runs out. */
bool gp_merge_copy(gp_batch *batch, const gp_instance_view *instance, uint32_t piece,
                   const gp_batch_corner corners[3], bool *found);

#endif
