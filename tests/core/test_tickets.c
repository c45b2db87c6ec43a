/* Many requested picks wait at once. */
#include "edit_runs.h"

static void tickets_end_in_any_order(void **state) {
    (void)state;
    enum { CELLS = 10, TICKETS = CELLS * CELLS };
    fixture_add_grid(GLPICK_QUADS, CELLS, 0, 100);
    uint64_t tickets[TICKETS] = {0};
    test_random random = {9};
    for (int step = 0; step < 3000; step++) {
        const uint32_t cell = random_below(&random, TICKETS), row = cell / CELLS;
        const uint64_t ticket = tickets[cell];
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        if (!ticket) {
            RAN_OUT(glpick_pick_request(
                fixture.picker, &fixture.view,
                QUERY(5 + 10 * (cell % CELLS), 5 + 10 * row, GLPICK_PICK_FACE), &tickets[cell]));
            continue;
        }
        if (step % 3) {
            assert_ok(glpick_pick_poll(fixture.picker, ticket, &hit));
            assert_primitive(hit, 0, cell);
        } else {
            assert_ok(glpick_pick_cancel(fixture.picker, ticket));
        }
        assert_status(glpick_pick_poll(fixture.picker, ticket, &hit), GLPICK_ERROR_ARGUMENT);
        tickets[cell] = 0;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDIT_TEST(tickets_end_in_any_order),
    };
    return RUN_WITHOUT_GL(tests);
}
