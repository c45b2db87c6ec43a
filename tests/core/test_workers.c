/* Builds, edits, regions, maps and arrays of picks that are large enough to be shared among
 * threads. */
#include "fixture.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 200, CELL_PX = 3, SIDE_PX = CELLS * CELL_PX, THREADS = 5 };
enum { BUNDLES_ACROSS = 20, STRANDS = 200, SLIVERS = BUNDLES_ACROSS * BUNDLES_ACROSS * STRANDS };

static pthread_t caller;

/* Only `inside` is atomic, so that ThreadSanitizer finds any two calls that are not in turn. */
static struct {
    atomic_int inside, overlaps;
    long calls, failing_call, live, from_other_threads, with_wrong_signals;
} heap;

static void *reallocate(void *context, void *block, size_t size) {
    (void)context;
    if (atomic_fetch_add_explicit(&heap.inside, 1, memory_order_relaxed))
        heap.overlaps++;
    if (!pthread_equal(pthread_self(), caller)) {
        heap.from_other_threads++;
#if !GP_WINDOWS
        sigset_t blocked;
        pthread_sigmask(SIG_BLOCK, NULL, &blocked);
        heap.with_wrong_signals += !sigismember(&blocked, SIGINT) ||
                                   sigismember(&blocked, SIGSEGV) || sigismember(&blocked, SIGBUS);
#endif
    }
    void *resized = NULL;
    if (!size)
        free(block);
    else if (++heap.calls != heap.failing_call)
        resized = realloc(block, size);
    heap.live += size ? resized && !block : -(block != NULL);
    atomic_fetch_sub_explicit(&heap.inside, 1, memory_order_relaxed);
    return resized;
}

static void open_scene(uint32_t max_threads) {
    heap.calls = heap.failing_call = heap.from_other_threads = 0;
    fixture.scene = glpick_scene_create(&(glpick_scene_desc){
        GLPICK_SIZED(glpick_scene_desc), .max_threads = max_threads, .reallocate = reallocate});
    fixture.picker = glpick_picker_create(fixture.scene, fixture.loader, NULL);
    assert_non_null(fixture.picker);
    fixture.view = camera_o();
    fixture.view.viewport[2] = fixture.view.viewport[3] = SIDE_PX;
}

static void close_scene(void) {
    fixture_teardown(NULL);
    fixture.selection = NULL;
    assert_int_equal(heap.live, 0);
    assert_int_equal(heap.overlaps, 0);
    assert_int_equal(heap.with_wrong_signals, 0);
}

static int32_t ids[SIDE_PX][SIDE_PX][4];
#define MAP (&(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = &ids[0][0][0]})

/* The grid of quads that fills the view has each cell where its number says, or upside down. */
static void check_map(bool flipped) {
    assert_ok(glpick_render_maps(fixture.picker, &fixture.view, MAP));
    for (int y = 0; y < SIDE_PX; y++)
        for (int x = 0; x < SIDE_PX; x++) {
            const int row = (flipped ? SIDE_PX - 1 - y : y) / CELL_PX;
            assert_int_equal(ids[y][x][2], row * CELLS + x / CELL_PX);
        }
}

/* A pixel of each cell, off its centre, and the ray through it. */
static void check_many(bool flipped, glpick_filter_fn filter) {
    enum { COUNT = CELLS * CELLS, EDGE_PICKS = 3 * CELLS };
    static double xy[COUNT][2], origins[COUNT][3];
    static int32_t found[3][COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int row = i / CELLS, column = i % CELLS;
        xy[i][0] = CELL_PX * column;
        xy[i][1] = CELL_PX * (flipped ? CELLS - 1 - row : row) + 1;
        origins[i][0] = (xy[i][0] + 0.5) * 100 / SIDE_PX;
        origins[i][1] = 100 - (xy[i][1] + 0.5) * 100 / SIDE_PX;
    }
    memset(found, 0, sizeof found);
    glpick_hit_arrays hits = {GLPICK_SIZED(glpick_hit_arrays), .primitives = found[0]};
    assert_ok(glpick_pick_many(fixture.picker, &fixture.view,
                               QUERY(0, 0, GLPICK_PICK_FACE, .filter = filter), xy[0], COUNT,
                               &hits));
    hits.primitives = found[1];
    assert_ok(glpick_cast_rays(
        fixture.picker,
        &(glpick_ray_arrays){GLPICK_SIZED(glpick_ray_arrays), .flags = GLPICK_ONE_DIRECTION,
                             .count = COUNT, .origins = origins[0],
                             .directions = (double[]){0, 0, -1}},
        &(glpick_ray_query){GLPICK_SIZED(glpick_ray_query), .filter = filter}, &hits));
    for (int i = 0; i < COUNT; i++)
        assert_that(found[0][i] == i && found[1][i] == i, "cell %d is wrong", i);

    /* The nearest edge is the cell's left one. */
    hits = (glpick_hit_arrays){GLPICK_SIZED(glpick_hit_arrays), .vertices = found[2]};
    assert_ok(glpick_pick_many(fixture.picker, &fixture.view,
                               QUERY(0, 0, GLPICK_PICK_LINE, .filter = filter), xy[0], EDGE_PICKS,
                               &hits));
    for (int i = 0; i < EDGE_PICKS; i++)
        assert_int_equal(found[2][4 * i] + found[2][4 * i + 1], 2 * (i + i / CELLS) + CELLS + 1);
}

static void check_grid(bool flipped) {
    check_many(flipped, NULL);
    if (fixture.loader)
        check_map(flipped);
    assert_int_equal(SELECT(GLPICK_ELEMENT_FACE, BOX(31, 1, 449, SIDE_PX - 1)), 140 * CELLS);
    for (uint32_t i = 0; i < 140 * CELLS; i++)
        assert_int_equal(fixture_selected(i).number, i / 140 * CELLS + 10 + i % 140);
}

static void build_edit_and_check(void) {
    const glpick_object grid = fixture_add_grid(GLPICK_QUADS, CELLS, 0, 100);
    check_grid(false);
    const size_t count = (size_t)(CELLS + 1) * (CELLS + 1);
    float(*flipped)[3] = test_allocate(count, sizeof *flipped);
    for (size_t row = 0, i = 0; row <= CELLS; row++)
        for (size_t column = 0; column <= CELLS; column++, i++) {
            flipped[i][0] = (float)column / 2;
            flipped[i][1] = (float)row / 2;
            flipped[i][2] = -20;
        }
    assert_ok(glpick_object_move_vertices(
        fixture.scene, grid,
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .positions = flipped, .count = count}));
    free(flipped);
    check_grid(true);
}

static void any_number_of_threads_gives_the_right_answers(void **state) {
    (void)state;
    for (uint32_t threads = 0; threads <= THREADS; threads += threads < 2 ? 1 : 3) {
        open_scene(threads);
        build_edit_and_check();
        close_scene();
    }
}

static void a_limit_of_one_keeps_to_the_calling_thread(void **state) {
    (void)state;
    open_scene(1);
    build_edit_and_check();
    close_scene();
    assert_int_equal(heap.from_other_threads, 0);

    /* Other threads would have been seen. A plain C build starts none at any limit. */
    open_scene(THREADS);
    build_edit_and_check();
    close_scene();
    assert_int_equal(heap.from_other_threads > 0, STARTS_THREADS);
}

/* Two triangles in each cell of the view, made from gl_VertexID with no buffers. */
static void a_limit_of_one_holds_for_a_region_of_host_draws(void **state) {
    (void)state;
    if (!fixture.loader)
        skip();
    const GLuint program = test_program(
        "uniform int cells; void main() {"
        "  const int x[] = int[](0, 1, 1, 0, 1, 0), y[] = int[](0, 0, 1, 0, 1, 1);"
        "  int cell = gl_VertexID / 6, corner = gl_VertexID % 6;"
        "  vec2 at = vec2(cell % cells + x[corner], cell / cells + y[corner]) / float(cells);"
        "  gl_Position = vec4(2.0 * at - 1.0, 0, 1); }",
        NULL, "out vec4 color; void main() { color = vec4(1); }", NULL);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "cells"), CELLS);
    glpick_host_draw draw = {GLPICK_SIZED(glpick_host_draw), .mode = GL_TRIANGLES,
                             .count = 6 * CELLS * CELLS};
    glGenVertexArrays(1, &draw.vertex_array);
    glBindVertexArray(draw.vertex_array);

    open_scene(1);
    assert_ok(glpick_host_program_create(fixture.picker, program, NULL, &draw.program));
    fixture.selection = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_FACE);
    const glpick_element *elements;
    size_t count;
    assert_ok(glpick_host_select(fixture.picker, &fixture.view, REGION(BOX(0, 0, SIDE_PX, SIDE_PX)),
                                 &draw, 1, GLPICK_REPLACE, fixture.selection, &elements, &count));
    close_scene();
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteVertexArrays(1, &draw.vertex_array);
    assert_int_equal(count, 2 * CELLS * CELLS);
    assert_int_equal(heap.from_other_threads, 0);
}

static void the_caller_does_the_work_of_threads_that_cannot_start(void **state) {
    (void)state;
#ifdef __GLIBC__
    pthread_attr_t usual, impossible;
    assert_int_equal(pthread_getattr_default_np(&usual), 0);
    assert_int_equal(pthread_attr_init(&impossible), 0);
    assert_int_equal(pthread_attr_setstacksize(&impossible, SIZE_MAX - (1 << 24) + 1), 0);
    open_scene(THREADS);
    assert_int_equal(pthread_setattr_default_np(&impossible), 0);
    build_edit_and_check();
    assert_int_equal(pthread_setattr_default_np(&usual), 0);
    close_scene();
    assert_int_equal(heap.from_other_threads, 0);
    pthread_attr_destroy(&impossible);
    pthread_attr_destroy(&usual);
#else
    print_message("only glibc can be told to refuse new threads\n");
    skip();
#endif
}

static bool on_calling_thread(void *context, const glpick_hit *candidate) {
    (void)context, (void)candidate;
    return pthread_equal(pthread_self(), caller);
}

static void filters_run_on_the_calling_thread(void **state) {
    (void)state;
    open_scene(THREADS);
    fixture_add_grid(GLPICK_QUADS, CELLS, 0, 100);
    assert_int_equal(
        SELECT(GLPICK_ELEMENT_FACE, BOX(0, 0, SIDE_PX, SIDE_PX), .filter = on_calling_thread),
        CELLS * CELLS);
    check_many(false, on_calling_thread);
    close_scene();
}

/* Bundles of long thin triangles, each at its own angle, so that every branch has turns in it. */
static double (*make_slivers(void))[3][3] {
    double(*slivers)[3][3] = test_allocate(SLIVERS, sizeof *slivers);
    for (int i = 0; i < SLIVERS; i++) {
        const int bundle = i / STRANDS, row = bundle / BUNDLES_ACROSS,
                  column = bundle % BUNDLES_ACROSS;
        const double cosine = cos(bundle), sine = sin(bundle), across = 0.004 * (i % STRANDS);
        const double flat[3][2] = {{-1.5, across}, {1.5, across}, {1.5, across + 0.003}};
        for (int corner = 0; corner < 3; corner++) {
            slivers[i][corner][0] = 5 * column + cosine * flat[corner][0] - sine * flat[corner][1];
            slivers[i][corner][1] = 5 * row + sine * flat[corner][0] + cosine * flat[corner][1];
        }
    }
    return slivers;
}

#define SLIVER_MESH(slivers)                                                                       \
    MESH(GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = (slivers),                 \
         .vertex_count = (size_t)3 * SLIVERS)

static void every_sliver_is_found_in_a_tree_of_many_branches(void **state) {
    (void)state;
    double(*slivers)[3][3] = make_slivers();
    open_scene(THREADS);
    fixture_add(SLIVER_MESH(slivers));
    for (uint32_t i = 0; i < SLIVERS; i += 7) {
        glpick_ray ray = {{0, 0, 1}, {0, 0, -1}, 0};
        for (int number = 0; number < 6; number++)
            ray.origin[number % 2] += slivers[i][number / 2][number % 2] / 3;
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        assert_ok(glpick_cast_ray(fixture.picker, &ray, NULL, &hit));
        assert_primitive(hit, 0, i);
    }
    close_scene();
    free(slivers);
}

static glpick_status add_slivers(void) {
    double(*slivers)[3][3] = make_slivers();
    const glpick_status status = glpick_scene_add(fixture.scene, SLIVER_MESH(slivers), NULL);
    free(slivers);
    return status;
}

static glpick_status select_everything(void) {
    return glpick_select(fixture.picker, &fixture.view, REGION(BOX(0, 0, SIDE_PX, SIDE_PX)),
                         GLPICK_REPLACE, fixture.selection);
}

static glpick_status render_map(void) {
    return glpick_render_maps(fixture.picker, &fixture.view, MAP);
}

static void an_allocation_may_fail_on_any_thread(void **state) {
    (void)state;
    glpick_status (*const calls[])(void) = {select_everything, render_map, add_slivers};
    open_scene(THREADS);
    fixture_add_grid(GLPICK_QUADS, CELLS, 0, 100);
    check_grid(false);
    /* Each thread allocates for itself, so a call that has only one makes fewer allocations. */
    const long allocations = STARTS_THREADS ? 20 : 10;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (calls[i] == render_map && !fixture.loader)
            continue;
        for (long call = 1; call < allocations; call += 1 + call / 2) {
            const long live = heap.live;
            heap.failing_call = heap.calls + call;
            assert_int_equal(calls[i](), GLPICK_ERROR_MEMORY);
            assert_int_equal(heap.live, live);
        }
    }
    check_grid(false);
    close_scene();
}

int main(int argc, char **argv) {
    (void)argv;
    caller = pthread_self();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_right_answers),
        cmocka_unit_test(a_limit_of_one_keeps_to_the_calling_thread),
        cmocka_unit_test(a_limit_of_one_holds_for_a_region_of_host_draws),
        cmocka_unit_test(the_caller_does_the_work_of_threads_that_cannot_start),
        cmocka_unit_test(filters_run_on_the_calling_thread),
        cmocka_unit_test(every_sliver_is_found_in_a_tree_of_many_branches),
        cmocka_unit_test(an_allocation_may_fail_on_any_thread),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
