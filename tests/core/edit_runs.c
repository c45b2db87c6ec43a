#include "edit_runs.h"

#include <stdlib.h>

/* While `failing` is set, allocations fail at random. */
static struct {
    test_random random;
    bool failing;
    long live;
} heap;

static void *reallocate(void *context, void *block, size_t size) {
    (void)context;
    if (!size) {
        heap.live--;
        free(block);
        return NULL;
    }
    if (heap.failing && random_chance(&heap.random, 0.04))
        return NULL;
    heap.live += !block;
    return realloc(block, size);
}

int edit_setup(void **state) {
    (void)state;
    fixture.scene = glpick_scene_create(
        &(glpick_scene_desc){GLPICK_SIZED(glpick_scene_desc), .reallocate = reallocate});
    fixture.picker = glpick_picker_create(fixture.scene, NULL, NULL);
    fixture.selection = NULL;
    fixture.view = camera_o();
    return !fixture.picker;
}

int edit_teardown(void **state) {
    fixture_teardown(state);
    return heap.live != 0;
}

void start_failing(void) {
    heap.failing = true;
}

bool ran_out(glpick_status status) {
    heap.failing = false;
    assert_true(status == GLPICK_OK || status == GLPICK_ERROR_MEMORY);
    return status != GLPICK_OK;
}

void scatter(test_random *random, double place[2]) {
    place[0] = random_between(random, 5, 95);
    place[1] = random_between(random, 5, 95);
}

bool is_in_box(const double place[2], const double box[4]) {
    return place[0] >= box[0] && place[1] >= box[1] && place[0] < box[2] && place[1] < box[3];
}

size_t select_through(glpick_element_kind kind, const double box[4]) {
    return SELECT(kind, .coordinates = box, .coordinate_count = 4, .rule = GLPICK_CENTER,
                  .flags = GLPICK_THROUGH);
}
