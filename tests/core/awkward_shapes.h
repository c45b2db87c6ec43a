/* Shapes whose primitives overlap or crowd together, which a spatial tree cannot part well. */
#ifndef TEST_CORE_AWKWARD_SHAPES_H
#define TEST_CORE_AWKWARD_SHAPES_H

#include "support/random.h"

#include <stdint.h>

enum { VERTICES = 1200, MOST_INDICES = 3 * VERTICES };

/* In the pixels of camera_o(). */
extern double places[VERTICES][2];
extern uint32_t indices[MOST_INDICES];

/* Each fills `places` and `indices`, and returns how many indices there are. */
uint32_t make_heap(void);
uint32_t make_rings(void);
uint32_t make_fan(void);
uint32_t make_slivers(void);
/* Puts a corner of one star-shaped polygon at a random distance from its middle. */
void place_on_star(test_random *random, uint32_t corner, double least_radius);

#endif
