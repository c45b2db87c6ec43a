/* Two pickers in two contexts on two threads, sharing one scene. The threads only count what goes
 * wrong, since cmocka's assertions belong to the main thread. */
#include "fixture.h"

#include <glpick/select_mode.h>
#include <pthread.h>

enum { CELLS = 20, ROUNDS = 4 };

typedef struct worker {
    pthread_t thread;
    glpick_headless *context;
    glpick_picker *picker;
    int shift, wrong;
} worker;

static bool picks_cell(worker *w, uint32_t cell, glpick_engine engine) {
    const uint32_t row = cell / CELLS, column = cell % CELLS;
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    const glpick_query *query =
        QUERY(4 * column + 2 + w->shift, 4 * row + 2, GLPICK_PICK_FACE, .engine = engine);
    if (glpick_pick(w->picker, &fixture.view, query, &hit) != GLPICK_OK || !hit.kind ||
        hit.primitive != cell)
        return false;
    query = QUERY(4 * column + w->shift, 4 * row, GLPICK_PICK_POINT, .engine = engine);
    return glpick_pick(w->picker, &fixture.view, query, &hit) == GLPICK_OK && hit.kind &&
           hit.vertices[0] == cell + row;
}

static bool selects_and_grows(worker *w) {
    glpick_selection *faces = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_FACE);
    const bool right =
        glpick_select(w->picker, &fixture.view, REGION(BOX(41 + w->shift, 41, 43 + w->shift, 43)),
                      GLPICK_REPLACE, faces) == GLPICK_OK &&
        glpick_selection_grow(faces) == GLPICK_OK && glpick_selection_count(faces) == 9;
    glpick_selection_destroy(faces);
    return right;
}

/* In the first round, both threads race to build the mesh's tables. */
static bool finds_the_surface(void) {
    glpick_selection *faces = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_FACE);
    const glpick_element seed = {glpick_scene_object(fixture.scene, 0), 0, 0, 0};
    const bool right = glpick_selection_edit(faces, GLPICK_ADD, &seed, 1) == GLPICK_OK &&
                       glpick_selection_extend(faces, GLPICK_EXTEND_SURFACE, 0) == GLPICK_OK &&
                       glpick_selection_count(faces) == (size_t)CELLS * CELLS;
    glpick_selection_destroy(faces);
    return right;
}

static bool selects_by_name(void) {
    uint32_t buffer[4 * CELLS * CELLS];
    int32_t hits = 0;
    glpick_selector *selector = glpick_selector_create(fixture.scene);
    glpick_select_buffer(selector, COUNT_OF(buffer), buffer);
    glpick_render_mode(selector, GLPICK_SELECT, NULL);
    glpick_selector_set_view(selector, &fixture.view);
    glpick_selector_draw_object(selector, glpick_scene_object(fixture.scene, 0),
                                GLPICK_NAME_PRIMITIVES);
    glpick_render_mode(selector, GLPICK_RENDER, &hits);
    glpick_selector_destroy(selector);
    return hits == CELLS * CELLS;
}

static void *work(void *argument) {
    worker *w = argument;
    w->wrong += !finds_the_surface();
    w->wrong += glpick_headless_make_current(w->context, NULL) != GLPICK_OK;
    if (!w->picker)
        w->picker = glpick_picker_create(fixture.scene, glpick_headless_loader(w->context), NULL);
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++)
        w->wrong += !picks_cell(w, cell, cell % 3 ? GLPICK_ENGINE_COLOR : GLPICK_ENGINE_RAY);
    w->wrong += !selects_and_grows(w) + !selects_by_name();
    glpick_headless_release(w->context);
    return NULL;
}

/* Each round starts on a scene that has just been edited, so both threads race to update it. */
static void two_pickers_share_a_scene(void **state) {
    (void)state;
    const glpick_object grid = fixture_add_grid(GLPICK_QUADS, CELLS, 0, 4 * CELLS);
    worker workers[2] = {{.shift = 0}, {.shift = 0}};
    for (int i = 0; i < 2; i++) {
        workers[i].context = test_context_create(GLPICK_PROFILE_CORE);
        glpick_headless_release(workers[i].context);
    }
    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(glpick_object_set_transform(fixture.scene, grid,
                                              (double[]){TRANSLATION(3 * round, 0, 0)}));
        for (int i = 0; i < 500; i++)
            ADD(GLPICK_POINTS, XYZ(O(0.2 * i, 99)));
        for (int i = 0; i < 2; i++) {
            workers[i].shift = 3 * round;
            assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
        }
        for (int i = 0; i < 2; i++)
            assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    }
    for (int i = 0; i < 2; i++) {
        assert_ok(glpick_headless_make_current(workers[i].context, NULL));
        glpick_picker_destroy(workers[i].picker);
        glpick_headless_destroy(workers[i].context);
    }
    assert_int_equal(workers[0].wrong + workers[1].wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(two_pickers_share_a_scene),
    };
    return RUN_WITHOUT_GL(tests);
}
