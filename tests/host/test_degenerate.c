/* Degenerate primitives follow the same rules in a host draw as in a scene mesh.
 *
 * Regions must be equal. Picks have one allowance: a triangle with no area or a line with no length
 * owns no pixel, so a host pick may pass over a vertex or an edge that only such primitives have.
 * It must then give what the mesh gives without those elements. This is counted and capped. */
#include "core/reference/reference.h"
#include "host_fixture.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BOX(x0, y0, x1, y1, ...) REGION(GLPICK_BOX, NUMBERS(x0, y0, x1, y1), __VA_ARGS__)

/* Of its eight triangles, 0 and 1 make the left quad and 6 and 7 the right. The rest stitch. */
static void the_triangles_that_stitch_a_strip_are_never_selected(void **state) {
    (void)state;
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    host_add_draw(0, GL_TRIANGLE_STRIP,
                  XYZ(O(10, 20), O(10, 80), O(35, 20), O(35, 80), O(65, 20), O(65, 80), O(90, 20),
                      O(90, 80)));
    host_set_indices(GL_UNSIGNED_INT, INDICES(0, 1, 2, 3, 3, 4, 4, 5, 6, 7));
    static const uint32_t faces[] = {0, 1, 6, 7};
    static const uint32_t edges[][2] = {{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3},
                                        {4, 5}, {4, 6}, {5, 6}, {5, 7}, {6, 7}};
    for (int i = 0; i < 6; i++) {
        const glpick_rule rule = (glpick_rule)(i % 3);
        const uint32_t flags = i < 3 ? GLPICK_THROUGH : 0;
        const glpick_region *gap = BOX(40, 0, 60, 100, .rule = rule, .flags = flags);
        const glpick_region *all = BOX(0, 0, 100, 100, .rule = rule, .flags = flags);
        assert_int_equal(host_select(GLPICK_ELEMENT_FACE, gap).count, 0);
        assert_int_equal(host_select(GLPICK_ELEMENT_EDGE, gap).count, 0);
        if (rule != GLPICK_CENTER) /* the centre of the whole strip is in the gap */
            assert_int_equal(host_select(GLPICK_ELEMENT_OBJECT, gap).count, 0);

        selected found = host_select(GLPICK_ELEMENT_FACE, all);
        assert_int_equal(found.count, COUNT_OF(faces));
        for (size_t k = 0; k < COUNT_OF(faces); k++)
            assert_int_equal(found.elements[k].number, faces[k]);
        found = host_select(GLPICK_ELEMENT_EDGE, all);
        assert_int_equal(found.count, COUNT_OF(edges));
        for (size_t k = 0; k < COUNT_OF(edges); k++) {
            assert_int_equal(found.elements[k].number, edges[k][0]);
            assert_int_equal(found.elements[k].other, edges[k][1]);
        }
    }
    assert_int_equal(drawn_by(PICK(50, 50, GLPICK_PICK_AUTO)), MISSED);
}

enum { CORNERS = 8, ADJACENT = CORNERS, MAX_LENGTH = 32 };
enum { HOST_LAYER = 1, SCENE_LAYER = 2 };

/* An irregular convex octagon, so that no two faces overlap and no two distances tie by symmetry.
 * The last point is every primitive's adjacency vertex. */
static const float POINTS[CORNERS + 1][3] = {
    {O(9.3f, 37.1f)},  {O(11.2f, 66.4f)}, {O(33.7f, 89.2f)}, {O(64.1f, 91.3f)}, {O(88.6f, 68.9f)},
    {O(91.2f, 35.8f)}, {O(67.4f, 10.7f)}, {O(35.9f, 8.2f)},  {O(50.2f, 49.6f)}};

/* How many times in a row each corner is sent. */
static const uint8_t REPEATS[][CORNERS] = {{1, 1, 1, 1, 1, 1, 1, 1},
                                           {1, 1, 1, 2, 2, 1, 1, 1},
                                           {2, 1, 1, 1, 1, 1, 1, 2},
                                           {3, 1, 1, 1, 3, 1, 1, 1},
                                           {1, 2, 1, 1, 1, 2, 1, 3}};

/* Returns how many indices it wrote. */
static size_t make_indices(GLenum mode, const uint8_t repeats[CORNERS], uint32_t *indices) {
    static const uint32_t zigzag[CORNERS] = {0, 1, 7, 2, 6, 3, 5, 4};
    const bool strip = mode == GL_TRIANGLE_STRIP || mode == GL_TRIANGLE_STRIP_ADJACENCY;
    size_t length = 0, sent = 0;
    for (uint32_t corner = 0; corner < CORNERS; corner++)
        for (int i = 0; i < repeats[corner]; i++, sent++) {
            if ((mode == GL_LINES_ADJACENCY && sent % 2 == 0) ||
                (mode == GL_LINE_STRIP_ADJACENCY && sent == 0))
                indices[length++] = ADJACENT;
            indices[length++] = strip ? zigzag[corner] : corner;
            if ((mode == GL_LINES_ADJACENCY && sent % 2 == 1) || mode >= GL_TRIANGLES_ADJACENCY)
                indices[length++] = ADJACENT;
        }
    if (mode == GL_LINE_STRIP_ADJACENCY)
        indices[length++] = ADJACENT;
    return length;
}

static struct {
    char name[64];
    unsigned differences, picks, hits, elements, passed_over;
} tally;
enum { MAX_PASSED_OVER_PERCENT = 8 };

/* The geometry of both the draw and the mesh. */
static struct {
    float xyz[MAX_LENGTH][3];
    assembly primitives;
} geometry;

static bool is_degenerate(const uint32_t *corners, uint32_t count) {
    for (uint32_t i = 0; i < count && count > 1; i++) {
        const float *a = geometry.xyz[corners[i]], *b = geometry.xyz[corners[(i + 1) % count]];
        if (a[0] == b[0] && a[1] == b[1])
            return true;
    }
    return false;
}

/* A filter: whether some primitive that is not degenerate has all of the candidate's vertices. */
static bool owns_pixels(void *context, const glpick_hit *candidate) {
    (void)context;
    const uint32_t *corners = geometry.primitives.vertices.at;
    for (uint32_t p = 0; p < geometry.primitives.sizes.count; p++) {
        const uint32_t count = geometry.primitives.sizes.at[p];
        bool has_all = !is_degenerate(corners, count);
        for (uint32_t v = 0; v < candidate->vertex_count; v++) {
            bool has = false;
            for (uint32_t i = 0; i < count; i++)
                has |= corners[i] == candidate->vertices[v];
            has_all &= has;
        }
        if (has_all)
            return true;
        corners += count;
    }
    return false;
}

static bool same_hit(glpick_hit drawn, glpick_hit mesh, uint32_t mode) {
    if (drawn.kind != mesh.kind || mesh.kind == GLPICK_MISS)
        return drawn.kind == mesh.kind;
    /* A vertex or an edge may be reported with any primitive that it belongs to. */
    const bool names_primitive = mode == GLPICK_PICK_PRIMITIVE || mesh.kind == GLPICK_KIND_TRIANGLE;
    return has_cycle(drawn, mesh.vertices, mesh.vertex_count) &&
           (!names_primitive || drawn.primitive == mesh.primitive) &&
           fabs(drawn.distance_px - mesh.distance_px) < 1e-3;
}

/* Coincident vertices tie, and the first drawn wins. A degenerate primitive can decide which of
 * them that is, even if both also belong to others. */
static bool is_coincident_vertex(glpick_hit drawn, glpick_hit mesh) {
    const uint32_t pair[] = {drawn.vertices[0], mesh.vertices[0]};
    return drawn.kind == GLPICK_KIND_POINT && mesh.kind == GLPICK_KIND_POINT &&
           pair[0] != pair[1] && owns_pixels(NULL, &drawn) && is_degenerate(pair, 2) &&
           mesh.dimension == GLPICK_DIMENSION_LINE;
}

static void compare_picks(double x, double y, uint32_t mode) {
    glpick_hit drawn, mesh = {GLPICK_SIZED(glpick_hit)};
    assert_ok(host_try_pick(QUERY(x, y, mode, .layers = HOST_LAYER), &drawn));
    assert_ok(
        glpick_pick(host.picker, &host.view, QUERY(x, y, mode, .layers = SCENE_LAYER), &mesh));
    tally.hits += mesh.kind != GLPICK_MISS;
    tally.picks++;
    if (same_hit(drawn, mesh, mode))
        return;
    assert_ok(glpick_pick(host.picker, &host.view,
                          QUERY(x, y, mode, .layers = SCENE_LAYER, .filter = owns_pixels), &mesh));
    if (same_hit(drawn, mesh, mode) || is_coincident_vertex(drawn, mesh))
        tally.passed_over++;
    else if (tally.differences++ < 20)
        print_error("%s: pick mode %u at (%g, %g) gives kind %d, primitive %d, vertex %d; the mesh "
                    "%d, %d, %d\n",
                    tally.name, mode, x, y, drawn.kind, (int)drawn.primitive,
                    (int)drawn.vertices[0], mesh.kind, (int)mesh.primitive, (int)mesh.vertices[0]);
}

/* One call selects from the draw and from the mesh. They coincide, so neither hides the other. */
static void compare_regions(glpick_element_kind kind, glpick_region region) {
    region.layers = HOST_LAYER | SCENE_LAYER;
    const selected found = host_select(kind, &region);
    assert_ok(found.status);
    bool same = found.count == found.scene_count;
    for (size_t i = 0; i < found.count && same; i++) {
        glpick_element element = found.elements[i];
        element.object = glpick_scene_object(host.scene, 0);
        same = glpick_selection_contains(host.selection, &element);
    }
    tally.elements += (unsigned)found.scene_count;
    if (!same && tally.differences++ < 20)
        printf("%s: kind %d, rule %d, flags %u selects %zu; the mesh %zu\n", tally.name, kind,
               region.rule, region.flags, found.count, found.scene_count);
}

static void compare_answers(test_random *random) {
    static const uint32_t modes[] = {GLPICK_PICK_POINT, GLPICK_PICK_LINE, GLPICK_PICK_PRIMITIVE,
                                     GLPICK_PICK_AUTO};
    for (int corner = 0; corner < CORNERS; corner++) {
        const double x = POINTS[corner][0] + random_between(random, -5, 5);
        const double y = 100 - POINTS[corner][1] + random_between(random, -5, 5);
        compare_picks(x, y, modes[random_below(random, COUNT_OF(modes))]);
    }
    const double x = random_between(random, 20, 80), y = random_between(random, 20, 80);
    compare_picks(x, y, GLPICK_PICK_AUTO);
    for (int kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_OBJECT; kind++) {
        const glpick_rule rule = (glpick_rule)random_below(random, 3);
        const uint32_t flags = random_chance(random, 0.5) ? GLPICK_THROUGH : 0;
        compare_regions((glpick_element_kind)kind,
                        *BOX(0, 0, 100, 100, .rule = rule, .flags = flags));
        compare_regions((glpick_element_kind)kind,
                        *BOX(0, 0, x, 100, .rule = rule, .flags = flags));
    }
}

/* A repeated corner is the same index again, or with `coincident`, another vertex in its place. */
static glpick_object set_geometry(GLenum mode, const uint8_t repeats[CORNERS], bool coincident) {
    uint32_t indices[MAX_LENGTH];
    float(*xyz)[3] = geometry.xyz;
    const size_t length = make_indices(mode, repeats, indices);
    for (uint32_t i = 0; i < length; i++) {
        const float *point = POINTS[indices[i]];
        if (coincident)
            indices[i] = i;
        memcpy(xyz[indices[i]], point, sizeof *xyz);
    }
    host.draws[0].mode = mode;
    host_set_attribute(host.programs[0], "at", *xyz, 3, MAX_LENGTH, 0);
    host_set_indices(GL_UNSIGNED_INT, indices, length);
    const glpick_mesh_desc desc = {GLPICK_SIZED(glpick_mesh_desc),
                                   .mode = (glpick_draw_mode)mode,
                                   .positions = xyz,
                                   .vertex_count = MAX_LENGTH,
                                   .indices = indices,
                                   .index_count = length,
                                   .style = STYLE(.layers = SCENE_LAYER)};
    geometry.primitives = assemble(&desc);
    glpick_object mesh;
    assert_ok(glpick_scene_add(host.scene, &desc, &mesh));
    return mesh;
}

static void compare_every_mode(bool coincident) {
    static const GLenum modes[] = {GL_POINTS,
                                   GL_LINES,
                                   GL_LINE_LOOP,
                                   GL_LINE_STRIP,
                                   GL_TRIANGLES,
                                   GL_TRIANGLE_STRIP,
                                   GL_TRIANGLE_FAN,
                                   GL_LINES_ADJACENCY,
                                   GL_LINE_STRIP_ADJACENCY,
                                   GL_TRIANGLES_ADJACENCY,
                                   GL_TRIANGLE_STRIP_ADJACENCY};
    if (!host_can(GLPICK_HOST_CAN_NARROW | GLPICK_HOST_CAN_ADJACENCY))
        skip();
    test_random random = {coincident};
    memset(&tally, 0, sizeof tally);
    host_add_draw(0, GL_POINTS, *POINTS, COUNT_OF(POINTS));
    for (size_t m = 0; m < COUNT_OF(modes); m++)
        for (size_t r = 0; r < COUNT_OF(REPEATS); r++) {
            (void)snprintf(tally.name, sizeof tally.name, "draw mode %u, repeats %zu", modes[m], r);
            const glpick_object mesh = set_geometry(modes[m], REPEATS[r], coincident);
            compare_answers(&random);
            assembly_free(&geometry.primitives);
            assert_ok(glpick_scene_remove(host.scene, mesh));
        }
    assert_true(tally.hits > 200 && tally.elements > 1000);
    print_message("%u of %u picks passed over a degenerate primitive\n", tally.passed_over,
                  tally.picks);
    assert_true(100 * tally.passed_over <= MAX_PASSED_OVER_PERCENT * tally.picks);
    assert_int_equal(tally.differences, 0);
}

static void repeated_indices_answer_as_in_a_scene_mesh(void **state) {
    (void)state;
    compare_every_mode(false);
}

static void coincident_vertices_answer_as_in_a_scene_mesh(void **state) {
    (void)state;
    compare_every_mode(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(the_triangles_that_stitch_a_strip_are_never_selected),
        HOST_TEST(repeated_indices_answer_as_in_a_scene_mesh),
        HOST_TEST(coincident_vertices_answer_as_in_a_scene_mesh),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
