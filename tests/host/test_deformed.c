/* A skinned, instanced torus, drawn by the host. The oracle is the brute-force reference, which is
 * given the same torus skinned on the CPU.
 *
 * A host draw's primitives are known only through the pixels that they own, so a few answers may
 * differ from the exact ones. `allowances` lists the ways. Each test counts them and caps them. */
#include "core/reference/reference.h"
#include "host_fixture.h"
#include "support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INSTANCES = 3, WIDTH = 320, HEIGHT = 240 };
enum { TORI, WALL }; /* the reference's objects */
#define TAU 6.283185307179586
/* OpenGL lets a rasteriser move a corner this far, to its subpixel grid. */
#define GRID_PX (1.0 / 16)
/* A face that owns a pixel this near the cursor must have its vertices and edges searched. */
enum { READBACK_PX = 11 };
/* What hides a host draw's edge is known from pixels, so an outline is placed to within this. */
#define OUTLINE_PX 0.25

typedef enum allowance {
    OWNS_NO_PIXEL,
    AT_AN_OUTLINE,
    FINER_THAN_PIXELS,
    SLIVER,
    ALLOWANCE_COUNT
} allowance;

static const struct {
    const char *what;
    unsigned max_per_thousand;
} allowances[ALLOWANCE_COUNT] = {
    /* No face of the nearer vertex or edge owns a pixel near the cursor, so the readback cannot
     * name it. The answer must be exact among the elements that remain. */
    [OWNS_NO_PIXEL] = {"picks passed over an element whose faces own no pixel", 20},
    /* The point where an edge comes out from behind a face is off by up to OUTLINE_PX. */
    [AT_AN_OUTLINE] = {"edge picks were inexact at an outline", 20},
    /* Most faces of a dense mesh own no pixel. The vertex must still be visible, and at most a
     * pixel further from the cursor than the nearest. */
    [FINER_THAN_PIXELS] = {"picks on a dense mesh were not the nearest vertex", 400},
    /* A region samples a face at its centre and its pixels, and an edge along its length. One
     * that shows only between the samples is missed. A hidden one is never selected. */
    [SLIVER] = {"visible edges and faces were left out of regions", 5}};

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
    scene_data scene;
    double (*posed)[3], instances[INSTANCES][16];
    uint32_t (*indices)[6];
    reference *ref; /* of the current view */
    unsigned allowed[ALLOWANCE_COUNT];
} oracle;

static int teardown(void **state) {
    if (oracle.ref)
        reference_destroy(oracle.ref);
    free(oracle.posed);
    free(oracle.indices);
    memset(&oracle, 0, sizeof oracle);
    return host_teardown(state);
}

/* The cap is rounded up, so that a short run on a slow driver may still use an allowance once. */
static void expect_within_cap(allowance which, size_t answers) {
    const size_t cap = (answers * allowances[which].max_per_thousand + 999) / 1000;
    printf("%u of %zu %s; the cap is %zu\n", oracle.allowed[which], answers, allowances[which].what,
           cap);
    assert_true(oracle.allowed[which] <= cap);
}

/* Linear blend skinning, as VERTEX does it. */
static void skin(const float rest[3], float weight, double posed[3]) {
    for (int row = 0; row < 3; row++)
        for (int bone = 0; bone < 2; bone++)
            for (int column = 0; column < 4; column++)
                posed[row] += (bone ? weight : 1.0 - weight) * BONES[bone][4 * column + row] *
                              (column < 3 ? rest[column] : 1);
}

static void add_to_oracle(glpick_mesh_desc mesh) {
    oracle.scene.objects[oracle.scene.object_count++].mesh = mesh;
}

/* A scene mesh that passes through the tori. */
static void add_wall(void) {
    static const float xyz[] = {-0.7f, -2, 1.3f, 0.9f, -2, -1.1f, 0.2f, 0.7f, 0.3f};
    host_add_scene_mesh(GLPICK_TRIANGLES, xyz, 3);
    add_to_oracle(
        (glpick_mesh_desc){.mode = GLPICK_TRIANGLES, .positions = xyz, .vertex_count = 3});
}

static void add_tori(uint32_t rings, uint32_t sides) {
    const size_t count = (size_t)rings * sides;
    float(*rest)[3] = test_allocate(count, sizeof *rest), *weights = test_allocate(count, 4);
    oracle.indices = test_allocate(count, sizeof *oracle.indices);
    oracle.posed = test_allocate(count, sizeof *oracle.posed);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t ring = i / sides, side = i % sides;
        const double u = TAU * ring / rings, v = TAU * side / sides, out = 0.8 + 0.3 * cos(v);
        memcpy(rest[i],
               (float[]){(float)(out * cos(u)), (float)(out * sin(u)), 0.3f * (float)sin(v)},
               sizeof *rest);
        weights[i] = (float)(0.5 + 0.5 * cos(u));
        const uint32_t up = ring * sides + (side + 1) % sides;
        const uint32_t on = (i + sides) % count, diagonal = (up + sides) % count;
        memcpy(oracle.indices[i], (uint32_t[]){i, on, diagonal, i, diagonal, up},
               sizeof *oracle.indices);
        skin(rest[i], weights[i], oracle.posed[i]);
    }
    const GLuint program = host_link(VERTEX, NULL, NULL, FRAGMENT);
    host_add_draw(program, GL_TRIANGLES, *rest, count)->instance_count = INSTANCES;
    host_set_attribute(program, "weight", weights, 1, count, 0);
    host_set_attribute(program, "shift", *SHIFTS, 3, INSTANCES, 1);
    host_set_indices(GL_UNSIGNED_INT, *oracle.indices, 6 * count);
    glUniformMatrix4fv(glGetUniformLocation(program, "bones"), 2, GL_FALSE, *BONES);
    free(rest);
    free(weights);

    for (int i = 0; i < INSTANCES; i++)
        memcpy(oracle.instances[i],
               (double[]){TRANSLATION(SHIFTS[i][0], SHIFTS[i][1], SHIFTS[i][2])},
               sizeof *oracle.instances);
    add_to_oracle((glpick_mesh_desc){.mode = GLPICK_TRIANGLES,
                                     .position_type = GLPICK_DOUBLE,
                                     .positions = oracle.posed,
                                     .vertex_count = count,
                                     .indices = oracle.indices,
                                     .index_count = 6 * count,
                                     .instances = *oracle.instances,
                                     .instance_count = INSTANCES});
}

static void look(bool perspective, int32_t width, int32_t height) {
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, width, height}};
    assert_ok(glpick_view_look_at(&view, (double[]){0.7, 1.1, 4.3}, (double[]){0.1, 0, 0},
                                  (double[]){0, 1, 0}, NULL));
    assert_ok(perspective ? glpick_view_perspective(&view, 45, 0.1, 50, NULL)
                          : glpick_view_orthographic(&view, 3.7, 0.1, 50, NULL));
    host_set_view(view);
    if (oracle.ref)
        reference_destroy(oracle.ref);
    oracle.ref = reference_create(&oracle.scene, &view);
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

static ref_query query_at(double x, double y, uint32_t mode) {
    return (ref_query){.mode = mode, .x = floor(x) + 0.5, .y = floor(y) + 0.5, .slack_px = GRID_PX};
}

/* Picks, and restates the hit in the reference's terms, where the tori are a scene object. */
static glpick_hit pick(const ref_query *query) {
    glpick_hit hit = PICK(query->x, query->y, query->mode);
    if (drawn_by(hit) == OF_SCENE)
        hit.object.index = WALL;
    if (drawn_by(hit) != 0)
        return hit;
    assert_in_range(hit.instance, 0, INSTANCES - 1);

    for (int i = 0; i < 3; i++)
        hit.local_position[i] -= SHIFTS[hit.instance][i];
    return hit;
}

static void expect_no_fault(const char *fault, const ref_query *query) {
    assert_that(!fault, "mode %u at (%g, %g): %s", query->mode, query->x, query->y, fault);
}

static double distance(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* Where the context gives no primitive numbers, the position and the normal identify the face. */
static const char *check_unnumbered_face(const ref_query *query, const glpick_hit *hit) {
    const ref_front front = ref_front_at(oracle.ref, query->x, query->y, query->slack_px);
    if (hit->kind != GLPICK_KIND_TRIANGLE)
        return "kind is not the face's";
    for (uint32_t i = 0; i < front.count; i++) {
        const ref_piece *piece = front.pieces[i];
        const ref_element *face = &oracle.ref->primitives.at[piece->face];
        const ref_point at = ref_piece_point(piece, query->x, query->y);
        if (face->object == TORI && face->instance == hit->instance &&
            distance(at.world, hit->position) < 2e-3 && distance(piece->normal, hit->normal) < 0.02)
            return NULL;
    }
    return "no face in front has this instance, position and normal";
}

/* Faces need no allowance beyond the rasteriser's grid. */
static glpick_hit checked_face_pick(double x, double y) {
    const ref_query query = query_at(x, y, GLPICK_PICK_FACE);
    const glpick_hit hit = pick(&query);
    const bool unnumbered = drawn_by(hit) == 0 && !host_can(GLPICK_HOST_CAN_NARROW);
    expect_no_fault(unnumbered ? check_unnumbered_face(&query, &hit)
                               : ref_check_pick(oracle.ref, &query, &hit),
                    &query);
    return hit;
}

/* The face that every rasteriser puts at a pixel centre, or NULL. */
static const ref_element *sure_owner(double x, double y) {
    const ref_front front = ref_front_at(oracle.ref, x, y, GRID_PX);
    return front.count == 1 && !front.background ? &oracle.ref->primitives.at[front.pieces[0]->face]
                                                 : NULL;
}

/* Checks a vertex or edge pick, requiring only the elements that the readback is sure to name. */
static const char *check_among_pixel_owners(const ref_query *query, const glpick_hit *hit) {
    element_list *elements =
        query->mode == GLPICK_PICK_POINT ? &oracle.ref->vertices : &oracle.ref->edges;
    for (uint32_t i = 0; i < elements->count; i++)
        if (elements->at[i].object == TORI)
            elements->at[i].drawn = MAYBE;
    for (int dy = -READBACK_PX; dy <= READBACK_PX; dy++)
        for (int dx = -READBACK_PX; dx <= READBACK_PX; dx++) {
            const ref_element *face = sure_owner(query->x + dx, query->y + dy);
            for (uint32_t i = 0; face && i < elements->count; i++)
                if (ref_owns(oracle.ref, face, &elements->at[i]))
                    elements->at[i].drawn = YES;
        }
    const char *fault = ref_check_pick(oracle.ref, query, hit);
    for (uint32_t i = 0; i < elements->count; i++)
        elements->at[i].drawn = YES;
    return fault;
}

static glpick_hit checked_vertex_or_edge_pick(double x, double y, uint32_t mode) {
    ref_query query = query_at(x, y, mode);
    const glpick_hit hit = pick(&query);
    if (!ref_check_pick(oracle.ref, &query, &hit))
        return hit;
    if (!check_among_pixel_owners(&query, &hit)) {
        oracle.allowed[OWNS_NO_PIXEL]++;
        return hit;
    }
    if (hit.kind == GLPICK_KIND_LINE)
        query.hidden_slack_px = query.nearest_slack_px = OUTLINE_PX;
    expect_no_fault(ref_check_pick(oracle.ref, &query, &hit), &query);
    oracle.allowed[AT_AN_OUTLINE]++;
    return hit;
}

/* Given the answers of the three modes, the choice among them is exact. */
static glpick_hit checked_pick_in_every_mode(double x, double y) {
    glpick_hit by_mode[3];
    by_mode[0] = checked_vertex_or_edge_pick(x, y, GLPICK_PICK_POINT);
    by_mode[1] = checked_vertex_or_edge_pick(x, y, GLPICK_PICK_LINE);
    by_mode[2] = checked_face_pick(x, y);
    const ref_query query = query_at(x, y, GLPICK_PICK_AUTO);
    const glpick_hit hit = pick(&query);
    expect_no_fault(ref_check_mix(oracle.ref, &query, by_mode, &hit), &query);
    return hit;
}

/* Tries random cursors under both projections. Returns how many, and counts the kinds of hit. */
static unsigned try_cursors(glpick_hit (*checked_pick)(double, double), unsigned kinds[]) {
    const unsigned count = test_context_is_softpipe() ? 24 : 150;
    test_random random = {1};
    for (unsigned i = 0; i < count; i++) {
        if (i % (count / 2) == 0)
            look(i > 0, WIDTH, HEIGHT);
        const double x = random_between(&random, 40, 290), y = random_between(&random, 50, 200);
        kinds[checked_pick(x, y).kind]++;
    }
    assert_true(count - kinds[GLPICK_MISS] > count / 4);
    return count;
}

static void faces_are_those_of_the_deformed_shape(void **state) {
    (void)state;
    unsigned kinds[GLPICK_KIND_BOUNDS] = {0};
    add_tori(12, 8);
    add_wall();
    try_cursors(checked_face_pick, kinds);
}

static void vertices_and_edges_are_those_of_the_deformed_shape(void **state) {
    (void)state;
    unsigned kinds[GLPICK_KIND_BOUNDS] = {0};
    add_tori(12, 8);
    add_wall();
    glpick_hit hit;
    if (!host_can(GLPICK_HOST_CAN_NARROW)) {
        assert_status(host_try_pick(QUERY(0, 0, GLPICK_PICK_AUTO), &hit), GLPICK_ERROR_UNSUPPORTED);
        return;
    }
    const unsigned cursors = try_cursors(checked_pick_in_every_mode, kinds);
    assert_true(kinds[GLPICK_KIND_POINT] && kinds[GLPICK_KIND_LINE] && kinds[GLPICK_KIND_TRIANGLE]);
    expect_within_cap(OWNS_NO_PIXEL, (size_t)2 * cursors);
    expect_within_cap(AT_AN_OUTLINE, cursors);
}

static void vertex_of_a_dense_shape_is_visible_and_within_a_pixel_of_the_nearest(void **state) {
    (void)state;
    add_tori(90, 36);
    if (!host_can(GLPICK_HOST_CAN_NARROW))
        skip();
    look(true, 60, 45);
    const unsigned count = test_context_is_softpipe() ? 2 : 25;
    test_random random = {7};
    for (unsigned i = 0; i < count; i++) {
        const double x = random_between(&random, 12, 50), y = random_between(&random, 14, 32);
        ref_query query = query_at(x, y, GLPICK_PICK_POINT);
        const glpick_hit hit = pick(&query);
        assert_int_equal(hit.kind, GLPICK_KIND_POINT);
        oracle.allowed[FINER_THAN_PIXELS] += ref_check_pick(oracle.ref, &query, &hit) != NULL;
        query.nearest_slack_px = 1;
        expect_no_fault(ref_check_pick(oracle.ref, &query, &hit), &query);
    }
    expect_within_cap(FINER_THAN_PIXELS, count);
}

/* A region's answer, as it is checked against the reference. */
typedef struct region_check {
    selected found;
    size_t matched;  /* how many of the selected elements the reference has */
    size_t expected; /* how many elements of the tori it does not rule out */
    size_t missed;   /* how many of those were not selected */
} region_check;

static bool is_selected(const selected *found, uint32_t object, glpick_element element) {
    if (object == WALL) {
        element.object = glpick_scene_object(host.scene, 0);
        return glpick_selection_contains(host.selection, &element);
    }
    for (size_t i = 0; i < found->count; i++)
        if (!memcmp(&found->elements[i], &element, sizeof element))
            return true;
    return false;
}

/* Only an edge or a face of the tori may go either way, and only if `sampled`. */
static void check_element(region_check *check, uint32_t object, glpick_element element,
                          verdict expected, bool sampled) {
    const bool found = is_selected(&check->found, object, element);
    assert_that(found ? expected != NO
                      : expected == NO || (expected == MAYBE && sampled && object == TORI),
                "kind %d, object %u, instance %u, element (%u, %u) is %s",
                glpick_selection_kind(host.selection), object, element.instance, element.number,
                element.other, found ? "wrong" : "missing");
    check->matched += found;
    check->expected += object == TORI && expected != NO;
    check->missed += !found && expected != NO;
}

static void check_elements(region_check *check, glpick_element_kind kind,
                           const glpick_region *region) {
    const reference *ref = oracle.ref;
    const element_list *list = kind == GLPICK_ELEMENT_VERTEX ? &ref->vertices
                               : kind == GLPICK_ELEMENT_EDGE ? &ref->edges
                                                             : &ref->primitives;
    const bool sampled = kind != GLPICK_ELEMENT_VERTEX && region->rule != GLPICK_CENTER &&
                         !(region->flags & GLPICK_THROUGH);
    for (const ref_element *e = list->at; e < list->at + list->count; e++) {
        const uint32_t other = kind == GLPICK_ELEMENT_EDGE ? ref_corner(ref, e, 1)->number : 0;
        check_element(
            check, e->object,
            (glpick_element){.instance = e->instance, .number = e->number, .other = other},
            ref_selected(ref, e, region), sampled);
    }
}

/* Nothing has tags, so each instance is also one group, whose number is GLPICK_NONE. */
static void check_instances(region_check *check, glpick_element_kind kind,
                            const glpick_region *region) {
    for (uint32_t i = 0; i <= INSTANCES; i++) {
        const ref_group group = {.object = i < INSTANCES ? TORI : WALL, .instance = i % INSTANCES};
        const uint32_t number = kind == GLPICK_ELEMENT_GROUP ? GLPICK_NONE : 0;
        check_element(check, group.object,
                      (glpick_element){.instance = group.instance, .number = number},
                      ref_group_selected(oracle.ref, &group, region), false);
    }
}

/* Returns how many elements of the tori the reference selects. */
static size_t check_region(glpick_element_kind kind, const glpick_region *region) {
    region_check check = {.found = host_select(kind, region)};
    assert_ok(check.found.status);
    if (kind <= GLPICK_ELEMENT_FACE)
        check_elements(&check, kind, region);
    else
        check_instances(&check, kind, region);
    assert_int_equal(check.matched, check.found.count + check.found.scene_count);
    assert_true(check.missed <= check.expected / 16);
    oracle.allowed[SLIVER] += (unsigned)check.missed;
    return check.expected;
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
            total += check_region((glpick_element_kind)kind, region);
        }
    assert_true(total > 3000);
    expect_within_cap(SLIVER, total);
}

#define TORI_TEST(test) cmocka_unit_test_setup_teardown(test, host_setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        TORI_TEST(every_pixel_is_picked_as_the_host_draws_it),
        TORI_TEST(faces_are_those_of_the_deformed_shape),
        TORI_TEST(vertices_and_edges_are_those_of_the_deformed_shape),
        TORI_TEST(vertex_of_a_dense_shape_is_visible_and_within_a_pixel_of_the_nearest),
        TORI_TEST(regions_select_as_they_would_from_the_deformed_shape),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
