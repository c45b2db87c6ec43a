/* The fixture for long runs of small edits, in the orders that make the library change its methods.
 * Each test keeps its own record of the scene, in the pixels of camera_o(), and works the answers
 * out from that. */
#ifndef TEST_CORE_EDIT_RUNS_H
#define TEST_CORE_EDIT_RUNS_H

#include "fixture.h"

#include "support/random.h"

int edit_setup(void **state);
/* Fails if the scene's allocator has a block left. */
int edit_teardown(void **state);
#define EDIT_TEST(test) cmocka_unit_test_setup_teardown(test, edit_setup, edit_teardown)

/* Allocations fail at random from the first of these calls to the second. */
void start_failing(void);
bool ran_out(glpick_status status);
/* Makes a call that may run out of memory, and must then have changed nothing. */
#define RAN_OUT(call) (start_failing(), ran_out(call))

void scatter(test_random *random, double place[2]);
bool is_in_box(const double place[2], const double box[4]);
/* Counts the elements whose centres are in the box, visible or not. */
size_t select_through(glpick_element_kind kind, const double box[4]);

#endif
