/* The core tests' fixture: a new scene, picker and view for each test, with shorthands to fill and
 * query them. A test program uses the colour engine. Given the argument "ray", it uses a picker
 * that has no GL. */
#ifndef TEST_CORE_FIXTURE_H
#define TEST_CORE_FIXTURE_H

#include "support/cameras.h"
#include "support/check.h"
#include "support/context.h"

#include <glpick/glpick.h>

extern struct fixture {
    glpick_gl_loader loader; /* NULL on the ray engine */
    glpick_scene *scene;
    glpick_picker *picker;
    glpick_selection *selection; /* of the last SELECT */
    glpick_view view;            /* camera_o() at first */
} fixture;

int fixture_setup(void **state);
int fixture_teardown(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_setup, fixture_teardown)
/* GLPICK_TEST_FILTER is a pattern for the tests to run. */
int fixture_run(const struct CMUnitTest *tests, size_t count, bool with_gl);
#define RUN_ON_EITHER_ENGINE(tests, argc) fixture_run(tests, COUNT_OF(tests), (argc) < 2)
#define RUN_WITH_GL(tests) fixture_run(tests, COUNT_OF(tests), true)
#define RUN_WITHOUT_GL(tests) fixture_run(tests, COUNT_OF(tests), false)

/* How many seeded cases to try: `usual`, times GLPICK_TEST_ROUNDS if that is set. */
uint32_t fixture_rounds(uint32_t usual);
/* Removes every object and clip plane. */
void fixture_clear(void);

/* Fields of a glpick_mesh_desc. */
#define XYZ(...)                                                                                   \
    .position_type = GLPICK_DOUBLE, .positions = (double[]){__VA_ARGS__},                          \
    .vertex_count = COUNT_OF(((double[]){__VA_ARGS__})) / 3
#define INDICES(...)                                                                               \
    .indices = (uint32_t[]){__VA_ARGS__}, .index_count = COUNT_OF(((uint32_t[]){__VA_ARGS__}))
#define STYLE(...) (&(glpick_style){GLPICK_SIZED(glpick_style), __VA_ARGS__})
/* Corners in counter-clockwise order. RECT is in the pixels of camera_o(), and SQUARE is centred on
 * the Z axis. */
#define RECT(x0, y0, x1, y1, depth)                                                                \
    O_AT(x0, y0, depth), O_AT(x0, y1, depth), O_AT(x1, y1, depth), O_AT(x1, y0, depth)
#define SQUARE(half, z) -(half), (half), z, -(half), -(half), z, half, -(half), z, half, half, z
/* x and y in [-1, 1], z in [-6, -4]. Vertices 0 to 3 and face 0 are the side towards the origin. */
#define CUBE                                                                                       \
    XYZ(SQUARE(1, -4), SQUARE(1, -6)),                                                             \
        INDICES(0, 1, 2, 3, 7, 6, 5, 4, 0, 4, 5, 1, 1, 5, 6, 2, 2, 6, 7, 3, 3, 7, 4, 0)

#define MESH(draw_mode, ...)                                                                       \
    (&(glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = (draw_mode), __VA_ARGS__})
#define QUERY(at_x, at_y, ...)                                                                     \
    (&(glpick_query){GLPICK_SIZED(glpick_query), .x = (at_x), .y = (at_y), .mode = __VA_ARGS__})
/* Fields of a glpick_region. */
#define SHAPE(kind, ...)                                                                           \
    .shape = (kind), .coordinates = (double[]){__VA_ARGS__},                                       \
    .coordinate_count = COUNT_OF(((double[]){__VA_ARGS__}))
#define BOX(...) SHAPE(GLPICK_BOX, __VA_ARGS__)
#define EVERYWHERE BOX(0, 0, 100, 100)
#define REGION(...) (&(glpick_region){GLPICK_SIZED(glpick_region), __VA_ARGS__})

/* These fail the test on an error. */
glpick_object fixture_add(const glpick_mesh_desc *mesh);
glpick_hit fixture_pick(const glpick_query *query);
size_t fixture_pick_all(const glpick_query *query);
glpick_hit fixture_listed(size_t index);
size_t fixture_select(glpick_element_kind kind, const glpick_region *region);
glpick_element fixture_selected(size_t index);
glpick_stats fixture_stats(void);
/* Adds a grid of `cells` by `cells` quads, or pairs of triangles, from pixel `low` to pixel `high`
 * of camera_o() on both axes. Cells and vertices are numbered in rows from the top left. */
glpick_object fixture_add_grid(glpick_draw_mode mode, uint32_t cells, double low, double high);

#define ADD(...) fixture_add(MESH(__VA_ARGS__))
#define PICK(...) fixture_pick(QUERY(__VA_ARGS__))
#define PICK_ALL(...) fixture_pick_all(QUERY(__VA_ARGS__))
#define SELECT(kind, ...) fixture_select(kind, REGION(__VA_ARGS__))

void fixture_expect_at(const char *file, int line, glpick_hit hit, glpick_kind kind,
                       const uint32_t *vertices, size_t count);
void fixture_expect_primitive_at(const char *file, int line, glpick_hit hit, uint32_t object,
                                 uint32_t primitive);
#define assert_miss(hit) fixture_expect_at(__FILE__, __LINE__, hit, GLPICK_MISS, NULL, 0)
/* An edge's vertices may be in either order. */
#define assert_element(hit, kind, ...)                                                             \
    fixture_expect_at(__FILE__, __LINE__, hit, kind, (uint32_t[]){__VA_ARGS__},                    \
                      COUNT_OF(((uint32_t[]){__VA_ARGS__})))
#define assert_vertex(hit, vertex) assert_element(hit, GLPICK_KIND_POINT, vertex)
#define assert_edge(hit, a, b) assert_element(hit, GLPICK_KIND_LINE, a, b)
#define assert_primitive(hit, object, primitive)                                                   \
    fixture_expect_primitive_at(__FILE__, __LINE__, hit, object, primitive)

#endif
