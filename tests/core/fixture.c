#include "fixture.h"

#include <stdlib.h>

struct fixture fixture;

/* ThreadSanitizer cannot see how the driver, which is not built with it, orders its own threads. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name */
const char *__tsan_default_options(void) {
    return "ignore_noninstrumented_modules=1";
}

int fixture_setup(void **state) {
    (void)state;
    glpick_error error;
    fixture.scene = glpick_scene_create(NULL);
    fixture.picker = glpick_picker_create(fixture.scene, fixture.loader, &error);
    assert_that(fixture.picker, "no picker: %s", error.message);
    fixture.selection = NULL;
    fixture.view = camera_o();
    return 0;
}

int fixture_teardown(void **state) {
    (void)state;
    glpick_selection_destroy(fixture.selection);
    glpick_picker_destroy(fixture.picker);
    glpick_scene_destroy(fixture.scene);
    if (fixture.loader)
        assert_int_equal(glGetError(), GL_NO_ERROR);
    return 0;
}

int fixture_run(const struct CMUnitTest *tests, size_t count, bool with_gl) {
    glpick_headless *context = with_gl ? test_context_create(GLPICK_PROFILE_CORE) : NULL;
    fixture.loader = context ? glpick_headless_loader(context) : NULL;
    cmocka_set_test_filter(getenv("GLPICK_TEST_FILTER"));
    const int failures = _cmocka_run_group_tests("core", tests, count, NULL, NULL);
    if (context)
        glpick_headless_destroy(context);
    return failures != 0;
}

uint32_t fixture_rounds(uint32_t usual) {
    const char *rounds = getenv("GLPICK_TEST_ROUNDS");
    const long factor = rounds ? strtol(rounds, NULL, 10) : 1;
    assert_that(factor >= 1, "GLPICK_TEST_ROUNDS must be 1 or more");
    return usual * (uint32_t)factor;
}

void fixture_clear(void) {
    for (uint32_t i = glpick_scene_object_count(fixture.scene); i--;)
        if (glpick_scene_object(fixture.scene, i).generation)
            assert_ok(glpick_scene_remove(fixture.scene, glpick_scene_object(fixture.scene, i)));
    assert_ok(glpick_scene_set_clip_planes(fixture.scene, NULL, 0));
}

static void expect_picker_ok(glpick_status status) {
    assert_that(status == GLPICK_OK, "error %d: %s", status, glpick_picker_error(fixture.picker));
}

glpick_object fixture_add(const glpick_mesh_desc *mesh) {
    glpick_object object;
    assert_that(glpick_scene_add(fixture.scene, mesh, &object) == GLPICK_OK, "cannot add: %s",
                glpick_scene_error(fixture.scene));
    return object;
}

glpick_hit fixture_pick(const glpick_query *query) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    expect_picker_ok(glpick_pick(fixture.picker, &fixture.view, query, &hit));
    return hit;
}

size_t fixture_pick_all(const glpick_query *query) {
    size_t count = 0;
    expect_picker_ok(glpick_pick_all(fixture.picker, &fixture.view, query, &count));
    return count;
}

glpick_hit fixture_listed(size_t index) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    expect_picker_ok(glpick_picker_get_hit(fixture.picker, index, &hit));
    return hit;
}

size_t fixture_select(glpick_element_kind kind, const glpick_region *region) {
    glpick_selection_destroy(fixture.selection);
    fixture.selection = glpick_selection_create(fixture.scene, kind);
    expect_picker_ok(
        glpick_select(fixture.picker, &fixture.view, region, GLPICK_REPLACE, fixture.selection));
    return glpick_selection_count(fixture.selection);
}

glpick_element fixture_selected(size_t index) {
    glpick_element element;
    assert_that(glpick_selection_get(fixture.selection, index, &element), "no element %zu", index);
    return element;
}

glpick_stats fixture_stats(void) {
    glpick_stats stats = {GLPICK_SIZED(glpick_stats)};
    expect_picker_ok(glpick_picker_get_stats(fixture.picker, &stats));
    return stats;
}

glpick_object fixture_add_grid(glpick_draw_mode mode, uint32_t cells, double low, double high) {
    const size_t side = cells + 1;
    double *xyz = test_allocate(side * side, sizeof(double[3]));
    uint32_t *indices = test_allocate(side * side, sizeof(uint32_t[6]));
    size_t count = 0;
    for (uint32_t row = 0, v = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++, v++) {
            const double at[] = {
                O(low + (high - low) * column / cells, low + (high - low) * row / cells)};
            const uint32_t corners[] = {v, v + cells + 1, v + cells + 2, v + 1, v, v + cells + 2};
            for (int i = 0; i < 3; i++)
                xyz[3 * v + i] = at[i];
            for (int i = 0; i < (mode == GLPICK_QUADS ? 4 : 6) && row < cells && column < cells;
                 i++)
                indices[count++] = corners[i];
        }
    const glpick_object object =
        ADD(mode, .position_type = GLPICK_DOUBLE, .positions = xyz, .vertex_count = side * side,
            .indices = indices, .index_count = count);
    free(xyz);
    free(indices);
    return object;
}

void fixture_expect_at(const char *file, int line, glpick_hit hit, glpick_kind kind,
                       const uint32_t *vertices, size_t count) {
    bool same = hit.kind == kind && (!count || hit.vertex_count == count);
    for (size_t i = 0; i < count && i < 4; i++)
        same &=
            hit.vertices[count == 2 && hit.vertices[0] != vertices[0] ? 1 - i : i] == vertices[i];
    if (!same)
        test_fail_at(file, line,
                     "expected kind %d; got kind %d, object %u, primitive %u, vertices %d %d %d %d",
                     kind, hit.kind, hit.object.index, hit.primitive, (int)hit.vertices[0],
                     (int)hit.vertices[1], (int)hit.vertices[2], (int)hit.vertices[3]);
}

void fixture_expect_primitive_at(const char *file, int line, glpick_hit hit, uint32_t object,
                                 uint32_t primitive) {
    if (hit.kind == GLPICK_MISS || hit.object.index != object || hit.primitive != primitive)
        test_fail_at(file, line,
                     "expected object %u, primitive %u; got kind %d, object %u, primitive %u",
                     object, primitive, hit.kind, hit.object.index, hit.primitive);
}
