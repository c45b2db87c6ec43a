/* Selections stay right through many small edits, and in large meshes. */
#include "awkward_shapes.h"
#include "edit_runs.h"

#include <string.h>

enum { OBJECTS = 60, INSTANCES = 2, POINTS = 25, FLAGS = OBJECTS * INSTANCES * POINTS };

static void add_cloud(void) {
    static const float ORIGINS[POINTS][3];
    ADD(GLPICK_POINTS, .positions = ORIGINS, .vertex_count = POINTS,
        .instances = (double[]){SCALING(1, 1, 1), TRANSLATION(1, 0, 0)},
        .instance_count = INSTANCES);
}

static glpick_element flag_element(uint32_t flag) {
    return (glpick_element){glpick_scene_object(fixture.scene, flag / POINTS / INSTANCES),
                            flag / POINTS % INSTANCES, flag % POINTS, 0};
}

static void check_flags(const bool flags[FLAGS]) {
    size_t count = 0;
    for (uint32_t flag = 0; flag < FLAGS; flag++) {
        const glpick_element element = flag_element(flag);
        assert_int_equal(glpick_selection_contains(fixture.selection, &element), flags[flag]);
        if (flags[flag]) {
            const glpick_element listed = fixture_selected(count++);
            assert_memory_equal(&listed, &element, sizeof listed);
        }
    }
    assert_int_equal(glpick_selection_count(fixture.selection), count);
}

/* Takes an object's instances from `first` on away, and then brings as many new ones. */
static void replace_instances(uint32_t index, uint32_t first, bool flags[FLAGS]) {
    const glpick_object object = glpick_scene_object(fixture.scene, index);
    const double matrices[] = {SCALING(1, 1, 1), TRANSLATION(1, 0, 0)};
    memset(flags + (index * INSTANCES + first) * POINTS, 0, (size_t)(INSTANCES - first) * POINTS);
    if (!first) {
        assert_ok(glpick_scene_remove(fixture.scene, object));
        add_cloud();
        return;
    }
    assert_ok(glpick_object_set_instances(fixture.scene, object, matrices, first));
    glpick_selection_count(fixture.selection);
    assert_ok(glpick_object_set_instances(fixture.scene, object, matrices, INSTANCES));
}

static void edit_flags(test_random *random, glpick_set_op op, bool flags[FLAGS]) {
    glpick_element elements[40];
    const uint32_t count = 1 + random_below(random, random_chance(random, 0.9) ? 2 : 40);
    const uint32_t first = random_below(random, FLAGS - count + 1);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = flag_element(first + i);
    if (!RAN_OUT(glpick_selection_edit(fixture.selection, op, elements, count)))
        for (bool *flag = flags + first; flag < flags + first + count; flag++)
            *flag = op == GLPICK_ADD || (op == GLPICK_TOGGLE && !*flag);
}

/* The selection fills and drains in turn. */
static void a_selection_follows_small_edits_and_removals(void **state) {
    (void)state;
    static bool flags[FLAGS];
    test_random random = {5};
    for (int i = 0; i < OBJECTS; i++)
        add_cloud();
    fixture.selection = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    glpick_selection *copy = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    for (uint32_t step = 1; step <= fixture_rounds(12000); step++) {
        const bool filling = step % 3000 < 1500;
        if (random_chance(&random, filling ? 0.005 : 0.2))
            replace_instances(random_below(&random, OBJECTS), random_below(&random, 2), flags);
        else if (filling && random_chance(&random, 0.2))
            edit_flags(&random, GLPICK_TOGGLE, flags);
        else
            edit_flags(&random, filling ? GLPICK_ADD : GLPICK_SUBTRACT, flags);
        if (step % 700 == 0 && !RAN_OUT(glpick_selection_invert(fixture.selection)))
            for (uint32_t flag = 0; flag < FLAGS; flag++)
                flags[flag] = !flags[flag];
        if (step % 1100 == 0) {
            assert_ok(glpick_selection_combine(copy, GLPICK_REPLACE, fixture.selection));
            assert_ok(glpick_selection_combine(fixture.selection, GLPICK_INTERSECT, copy));
        }
        if (step % 100 == 0)
            check_flags(flags);
    }
    glpick_selection_destroy(copy);
}

static void edges_and_groups_are_checked_alike_however_many_are_asked(void **state) {
    (void)state;
    static uint32_t tags[VERTICES];
    static double positions[VERTICES][3];
    const uint32_t index_count = make_fan();
    for (uint32_t i = 0; i < VERTICES; i++) {
        tags[i] = i / 2;
        memcpy(positions[i], (double[]){O(places[i][0], places[i][1])}, sizeof *positions);
    }
    const glpick_object fan =
        ADD(GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = positions,
            .vertex_count = VERTICES, .indices = indices, .index_count = index_count,
            .face_tags = tags);
    glpick_selection *edges = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_EDGE),
                     *groups = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_GROUP);
    for (uint32_t i = 0; i < VERTICES + 5; i++) {
        const struct {
            glpick_selection *selection;
            glpick_element element;
            bool exists;
        } cases[] = {{edges, {fan, 0, 0, i}, i > 0 && i < VERTICES},
                     {edges, {fan, 0, i + 1, i}, i + 1 < VERTICES},
                     {edges, {fan, 0, i + 1, i + 3}, false},
                     {groups, {fan, 0, i, 0}, i < (VERTICES - 2) / 2},
                     {groups, {fan, 0, GLPICK_NONE, 0}, false}};
        for (size_t k = 0; k < COUNT_OF(cases); k++)
            assert_status(
                glpick_selection_edit(cases[k].selection, GLPICK_ADD, &cases[k].element, 1),
                cases[k].exists ? GLPICK_OK : GLPICK_ERROR_ARGUMENT);
    }
    assert_int_equal(glpick_selection_count(edges), 2 * VERTICES - 3);
    glpick_selection_destroy(edges);
    glpick_selection_destroy(groups);
}

/* The grid is large enough that its primitives are looked up, and not all passed over. */
static void a_few_elements_of_a_large_mesh_grow_and_convert(void **state) {
    (void)state;
    enum { CELLS = 90, ROW = CELLS + 1, MIDDLE = 40 * ROW + 30 };
    const glpick_object grid = fixture_add_grid(GLPICK_QUADS, CELLS, 5, 95);
    glpick_selection *set = fixture.selection =
        glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    assert_ok(glpick_selection_edit(set, GLPICK_ADD, &(glpick_element){grid, 0, MIDDLE, 0}, 1));
    assert_ok(glpick_selection_grow(set));
    const uint32_t cross[] = {MIDDLE - ROW, MIDDLE - 1, MIDDLE, MIDDLE + 1, MIDDLE + ROW};
    for (size_t i = 0; i < COUNT_OF(cross); i++)
        assert_int_equal(fixture_selected(i).number, cross[i]);
    static const struct {
        glpick_element_kind kind;
        bool touching;
        size_t count;
    } STEPS[] = {{GLPICK_ELEMENT_EDGE, false, 4},   {GLPICK_ELEMENT_FACE, true, 4},
                 {GLPICK_ELEMENT_EDGE, false, 12},  {GLPICK_ELEMENT_FACE, false, 4},
                 {GLPICK_ELEMENT_VERTEX, false, 9}, {GLPICK_ELEMENT_FACE, true, 16}};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        assert_ok(glpick_selection_convert(set, STEPS[i].kind, STEPS[i].touching));
        assert_int_equal(glpick_selection_count(set), STEPS[i].count);
    }
    assert_ok(glpick_selection_shrink(set));
    assert_int_equal(glpick_selection_count(set), 4);
    assert_int_equal(fixture_selected(3).number, 40 * CELLS + 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDIT_TEST(a_selection_follows_small_edits_and_removals),
        EDIT_TEST(edges_and_groups_are_checked_alike_however_many_are_asked),
        EDIT_TEST(a_few_elements_of_a_large_mesh_grow_and_convert),
    };
    return RUN_WITHOUT_GL(tests);
}
