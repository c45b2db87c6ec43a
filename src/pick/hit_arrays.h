/* Writing hits into a caller's glpick_hit_arrays. */
#ifndef GP_PICK_HIT_ARRAYS_H
#define GP_PICK_HIT_ARRAYS_H

#include "pick/element.h"

/* `hit` may be a miss. */
void gp_store_hit(const glpick_hit_arrays *arrays, size_t index, const glpick_hit *hit);
/* The same for some elements' hits, of which it works out only what the arrays need. NULL is a
 * miss.
 */
void gp_store_elements(const glpick_hit_arrays *arrays, const size_t *places,
                       const gp_element *const *elements, size_t count);

#endif
