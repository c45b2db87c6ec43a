/* A skinned, instanced torus. Its twin is deformed on the CPU, put in a scene of its own, and
 * picked by the ray engine, which knows nothing of host draws. */
#include "host_fixture.h"
#include "support/random.h"

#include <math.h>

#include <stdlib.h>
#include <string.h>

enum { INSTANCES = 3, WIDTH = 320, HEIGHT = 240, SEARCHED_PX = 11 };
#define GRID_PX (1.0 / 16)
#define TURN 6.283185307179586

static const float BONES[2][16] = {
    {0.8f, 0, -0.6f, 0, 0, 1, 0, 0, 0.6f, 0, 0.8f, 0, 0, 0, 0, 1},
    {1, 0, 0, 0, 0, 0.6f, 0.8f, 0, 0, -0.8f, 0.6f, 0, 0.4f, 0, 0, 1}};
static const float SHIFTS[INSTANCES][3] = {{-1.1f, 0, 0}, {0.3f, 0.4f, -0.9f}, {1.3f, -0.4f, 0.5f}};

static const char VERTEX[] =
    "in vec3 at; in float weight; in vec3 shift; uniform mat4 camera, bones[2]; flat out int which;"
    "void main() { vec4 rest = vec4(at, 1); which = gl_InstanceID + 1;"
    "  gl_Position = camera * (mix(bones[0] * rest, bones[1] * rest, weight) + vec4(shift, 0)); }";
static const char FRAGMENT[] =
    "flat in int which; out vec4 color; void main() { color = vec4(float(which) / 255.0); }";

static struct {
    glpick_scene *scene;
    glpick_picker *picker;
} twin;

static void add_twin(const float (*rest)[3], const float *weights, size_t count,
                     const uint32_t *indices) {
    double(*posed)[3] = test_allocate(count, sizeof *posed), instances[INSTANCES][16];
    for (size_t i = 0; i < count; i++)
        for (int row = 0; row < 3; row++)
            for (int bone = 0; bone < 2; bone++)
                for (int column = 0; column < 4; column++)
                    posed[i][row] += (bone ? weights[i] : 1.0 - weights[i]) *
                                     BONES[bone][4 * column + row] *
                                     (column < 3 ? rest[i][column] : 1);
    for (int i = 0; i < INSTANCES; i++)
        memcpy(instances[i], (double[]){TRANSLATION(SHIFTS[i][0], SHIFTS[i][1], SHIFTS[i][2])},
               sizeof *instances);
    twin.scene = glpick_scene_create(NULL);
    assert_ok(glpick_scene_add(
        twin.scene,
        &(glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLES,
                            .position_type = GLPICK_DOUBLE, .positions = posed,
                            .vertex_count = count, .indices = indices, .index_count = 6 * count,
                            .instances = *instances, .instance_count = INSTANCES},
        NULL));
    twin.picker = glpick_picker_create(twin.scene, NULL, NULL);
    free(posed);
}

/* A scene mesh, in both scenes, that passes through the tori. */
static void add_wall(void) {
    static const float xyz[] = {-0.7f, -2, 1.3f, 0.9f, -2, -1.1f, 0.2f, 0.7f, 0.3f};
    const glpick_mesh_desc wall = {GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLES,
                                   .positions = xyz, .vertex_count = 3};
    assert_ok(glpick_scene_add(twin.scene, &wall, NULL));
    assert_ok(glpick_scene_add(host.scene, &wall, NULL));
}

static void add_tori(uint32_t rings, uint32_t sides) {
    const size_t count = (size_t)rings * sides;
    float(*rest)[3] = test_allocate(count, sizeof *rest), *weights = test_allocate(count, 4);
    uint32_t(*indices)[6] = test_allocate(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t ring = i / sides, side = i % sides;
        const double u = TURN * ring / rings, v = TURN * side / sides, out = 0.8 + 0.3 * cos(v);
        memcpy(rest[i],
               (float[]){(float)(out * cos(u)), (float)(out * sin(u)), 0.3f * (float)sin(v)},
               sizeof *rest);
        weights[i] = (float)(0.5 + 0.5 * cos(u));
        const uint32_t up = ring * sides + (side + 1) % sides;
        const uint32_t on = (i + sides) % count, both = (up + sides) % count;
        memcpy(indices[i], (uint32_t[]){i, on, both, i, both, up}, sizeof *indices);
    }
    const GLuint program = host_link(VERTEX, NULL, NULL, FRAGMENT);
    host_add_draw(program, GL_TRIANGLES, *rest, count)->instance_count = INSTANCES;
    host_set_attribute(program, "weight", weights, 1, count, 0);
    host_set_attribute(program, "shift", *SHIFTS, 3, INSTANCES, 1);
    host_set_indices(GL_UNSIGNED_INT, *indices, 6 * count);
    glUniformMatrix4fv(glGetUniformLocation(program, "bones"), 2, GL_FALSE, *BONES);
    add_twin((const float(*)[3])rest, weights, count, *indices);
    free(rest);
    free(weights);
    free(indices);
}

static void look(bool perspective, int32_t width, int32_t height) {
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, width, height}};
    assert_ok(glpick_view_look_at(&view, (double[]){0.7, 1.1, 4.3}, (double[]){0.1, 0, 0},
                                  (double[]){0, 1, 0}, NULL));
    assert_ok(perspective ? glpick_view_perspective(&view, 45, 0.1, 50, NULL)
                          : glpick_view_orthographic(&view, 3.7, 0.1, 50, NULL));
    host_set_view(view);
}

static int end_twin(void **state) {
    glpick_picker_destroy(twin.picker);
    glpick_scene_destroy(twin.scene);
    return host_teardown(state);
}

/* With the objects numbered as drawn_by() does. */
static glpick_hit twin_pick(const glpick_query *query) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_ok(glpick_pick(twin.picker, &host.view, query, &hit));
    hit.object.generation = hit.object.index;
    return hit;
}

static double apart(const double *a, const double *b) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static bool agree(glpick_hit hit, glpick_hit expected) {
    if (hit.kind != expected.kind || !hit.kind)
        return hit.kind == expected.kind;
    const bool face = hit.kind == GLPICK_KIND_TRIANGLE;
    if (drawn_by(hit) != drawn_by(expected) || hit.instance != expected.instance ||
        apart(hit.position, expected.position) > 2e-3 ||
        (face && apart(hit.normal, expected.normal) > 0.02))
        return false;
    return !host_can(GLPICK_HOST_CAN_NARROW) ||
           (has_cycle(hit, expected.vertices, expected.vertex_count) &&
            (!face || (hit.primitive == expected.primitive &&
                       hit.nearest_vertex == expected.nearest_vertex)));
}

static void every_pixel_is_picked_as_the_host_draws_it(void **state) {
    (void)state;
    enum { SIDE = 40 };
    add_tori(12, 8);
    look(true, SIDE, SIDE);
    GLuint framebuffer, storage[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, storage);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, storage[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT32F : GL_RGBA8, SIDE, SIDE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, storage[i]);
    }
    glViewport(0, 0, SIDE, SIDE);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)host.draws->count, GL_UNSIGNED_INT, NULL,
                            INSTANCES);
    uint8_t frame[SIDE][SIDE][4];
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, frame);
    const int step = test_context_is_softpipe() ? 16 : 1;
    int covered = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = y % step; x < SIDE; x += step) {
            glpick_hit hit;
            assert_ok(host_try_pick(QUERY(x, y, GLPICK_PICK_FACE), &hit));
            assert_int_equal(hit.kind ? hit.instance + 1 : 0, frame[SIDE - 1 - y][x][0]);
            covered += hit.kind != GLPICK_MISS;
        }
    assert_true(covered > 200 / step);
}

/* The twin's face at a pixel, unless the centre is so near an edge that a rasteriser may differ. */
static glpick_hit sure_owner(int x, int y) {
    const glpick_hit owner = twin_pick(QUERY(x, y, GLPICK_PICK_FACE));
    for (int corner = 0; owner.kind && corner < 4; corner++) {
        const glpick_hit beside = twin_pick(QUERY(x + 0.5 + (corner & 1 ? GRID_PX : -GRID_PX),
                                                  y + 0.5 + (corner & 2 ? GRID_PX : -GRID_PX),
                                                  GLPICK_PICK_FACE, .flags = GLPICK_SUBPIXEL));
        if (!beside.kind || beside.object.index != owner.object.index ||
            beside.instance != owner.instance || beside.primitive != owner.primitive)
            return (glpick_hit){0};
    }
    return owner;
}

static bool is_part_of(glpick_hit part, glpick_hit face) {
    uint32_t shared = 0;
    for (uint32_t i = 0; i < 3 * part.vertex_count; i++)
        shared += part.vertices[i / 3] == face.vertices[i % 3];
    return face.kind && face.object.index == part.object.index && face.instance == part.instance &&
           shared == part.vertex_count;
}

/* A host draw's element is found through a face of its own that has a pixel near the cursor. */
static bool has_pixel_near(glpick_hit element, int x, int y) {
    const int span = element.kind == GLPICK_KIND_TRIANGLE ? 0 : SEARCHED_PX;
    for (int dy = -span; dy <= span; dy++)
        for (int dx = -span; dx <= span; dx++)
            if (is_part_of(element, sure_owner(x + dx, y + dy)))
                return true;
    return false;
}

static bool is_the_hit(void *context, const glpick_hit *candidate) {
    const glpick_hit *hit = context;
    return candidate->instance == hit->instance &&
           has_cycle(*candidate, hit->vertices, hit->vertex_count);
}

static bool shows_in_twin(double x, double y, glpick_hit hit) {
    const uint32_t mode = hit.kind == GLPICK_KIND_LINE ? GLPICK_PICK_LINE : GLPICK_PICK_POINT;
    return twin_pick(
               QUERY(x, y, mode, .radius_px = 9, .filter = is_the_hit, .filter_context = &hit))
        .kind;
}

/* Where a host draw's edge comes out from behind an outline is known to a part of a pixel. */
static bool edges_tie(double x, double y, glpick_hit hit, glpick_hit expected) {
    return hit.kind == GLPICK_KIND_LINE && expected.kind == GLPICK_KIND_LINE &&
           fabs(hit.distance_px - expected.distance_px) < 0.25 && shows_in_twin(x, y, hit);
}

static void compare_picks(uint32_t mode) {
    const int picks = test_context_is_softpipe() ? 24 : 150;
    test_random random = {mode};
    int hits = 0;
    for (int i = 0; i < picks; i++) {
        look(i % 2, WIDTH, HEIGHT);
        const double x = random_between(&random, 40, 290), y = random_between(&random, 50, 200);
        const glpick_query *query = QUERY(x, y, mode);
        const glpick_hit hit = host_pick(query), expected = twin_pick(query);
        hits += hit.kind != GLPICK_MISS;
        assert_that(agree(hit, expected) || edges_tie(x, y, hit, expected) ||
                        (expected.kind && !has_pixel_near(expected, (int)x, (int)y)),
                    "mode %u: the picks at %g, %g differ", mode, x, y);
    }
    assert_true(hits > picks / 4);
}

static void faces_are_those_of_the_deformed_shape(void **state) {
    (void)state;
    add_tori(12, 8);
    add_wall();
    compare_picks(GLPICK_PICK_FACE);
}

static void vertices_and_edges_are_those_of_the_deformed_shape(void **state) {
    (void)state;
    add_tori(12, 8);
    add_wall();
    glpick_hit hit;
    if (!host_can(GLPICK_HOST_CAN_NARROW)) {
        assert_status(host_try_pick(QUERY(0, 0, GLPICK_PICK_AUTO), &hit), GLPICK_ERROR_UNSUPPORTED);
        return;
    }
    compare_picks(GLPICK_PICK_POINT);
    compare_picks(GLPICK_PICK_LINE);
    compare_picks(GLPICK_PICK_AUTO);
}

static void vertex_of_a_dense_shape_is_visible_and_within_a_pixel_of_the_nearest(void **state) {
    (void)state;
    add_tori(90, 36);
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    look(true, 60, 45);
    test_random random = {7};
    for (int i = 0; i < (test_context_is_softpipe() ? 2 : 25); i++) {
        const double x = random_between(&random, 12, 50), y = random_between(&random, 14, 32);
        const glpick_hit hit = PICK(x, y, GLPICK_PICK_POINT);
        const glpick_hit nearest = twin_pick(QUERY(x, y, GLPICK_PICK_POINT));
        assert_true(hit.kind && hit.distance_px <= nearest.distance_px + 1);
        assert_true(shows_in_twin(x, y, hit));
    }
}

static bool has_element(selected found, glpick_element element) {
    for (size_t i = 0; i < found.count; i++)
        if (found.elements[i].instance == element.instance &&
            found.elements[i].number == element.number && found.elements[i].other == element.other)
            return true;
    return false;
}

static glpick_selection *twin_select(glpick_element_kind kind, glpick_region region,
                                     glpick_rule rule) {
    glpick_selection *selection = glpick_selection_create(twin.scene, kind);
    region.rule = rule;
    assert_ok(glpick_select(twin.picker, &host.view, &region, GLPICK_REPLACE, selection));
    return selection;
}

/* A face that owns a pixel must be found if the region holds all of it. */
static void add_pixel_owners(const glpick_region *region, glpick_selection *faces) {
    glpick_selection *held = twin_select(GLPICK_ELEMENT_FACE, *region, GLPICK_INSIDE);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const glpick_hit owner = sure_owner(x, y);
            const glpick_element face = {glpick_scene_object(twin.scene, 0), owner.instance,
                                         owner.primitive, 0};
            if (owner.kind && !owner.object.index && glpick_selection_contains(held, &face))
                assert_ok(glpick_selection_edit(faces, GLPICK_ADD, &face, 1));
        }
    glpick_selection_destroy(held);
}

/* Nothing may be found that the twin does not select. A face or an edge that shows by less than a
 * pixel, away from its centre, may be missed. Returns how many the twin selects. */
static size_t compare_regions(glpick_element_kind kind, const glpick_region *region) {
    glpick_selection *allowed = twin_select(kind, *region, region->rule);
    const bool sampled =
        !region->flags && (kind == GLPICK_ELEMENT_EDGE || kind == GLPICK_ELEMENT_FACE);
    glpick_selection *needed = twin_select(kind, *region, sampled ? GLPICK_CENTER : region->rule);
    if (sampled && kind == GLPICK_ELEMENT_FACE)
        add_pixel_owners(region, needed);
    assert_ok(glpick_selection_combine(needed, GLPICK_INTERSECT, allowed));

    const selected found = host_select(kind, region);
    assert_ok(found.status);
    glpick_element element;
    for (size_t i = 0; i < found.count; i++) {
        element = found.elements[i];
        element.object = glpick_scene_object(twin.scene, 0);
        assert_true(glpick_selection_contains(allowed, &element));
    }
    for (size_t i = 0; glpick_selection_get(needed, i, &element); i++)
        assert_true(element.object.index || has_element(found, element));
    size_t of_tori = 0;
    for (size_t i = 0; glpick_selection_get(allowed, i, &element); i++)
        of_tori += element.object.index == 0;
    assert_int_equal(found.scene_count, glpick_selection_count(allowed) - of_tori);
    assert_true(of_tori - found.count <= of_tori / 16);
    glpick_selection_destroy(allowed);
    glpick_selection_destroy(needed);
    return of_tori;
}

static void regions_select_as_they_would_from_the_deformed_shape(void **state) {
    (void)state;
    add_tori(12, 8);
    add_wall();
    if (!host_can(GLPICK_HOST_CAN_NARROW)) {
        assert_status(
            host_select(GLPICK_ELEMENT_FACE, REGION(GLPICK_BOX, NUMBERS(0, 0, 9, 9))).status,
            GLPICK_ERROR_UNSUPPORTED);
        return;
    }
    glpick_region regions[] = {
        *REGION(GLPICK_BOX, NUMBERS(20.3, 40.1, 190.7, 201.2)),
        *REGION(GLPICK_CIRCLE, NUMBERS(210, 130, 61.3)),
        *REGION(GLPICK_LASSO, NUMBERS(-30, 20, 300, 60, 160, 120, 290, 220, 40, 190))};
    size_t total = 0;
    for (int kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_OBJECT; kind++)
        for (int i = 0; i < 6; i++) {
            glpick_region *region = &regions[(i + kind) % 3];
            region->rule = (glpick_rule)(i % 3);
            region->flags = i < 3 ? GLPICK_THROUGH : 0;
            look(kind % 2, WIDTH, HEIGHT);
            total += compare_regions((glpick_element_kind)kind, region);
        }
    assert_true(total > 3000);
}

#define TWIN_TEST(test) cmocka_unit_test_setup_teardown(test, host_setup, end_twin)

int main(void) {
    const struct CMUnitTest tests[] = {
        TWIN_TEST(every_pixel_is_picked_as_the_host_draws_it),
        TWIN_TEST(faces_are_those_of_the_deformed_shape),
        TWIN_TEST(vertices_and_edges_are_those_of_the_deformed_shape),
        TWIN_TEST(vertex_of_a_dense_shape_is_visible_and_within_a_pixel_of_the_nearest),
        TWIN_TEST(regions_select_as_they_would_from_the_deformed_shape),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
