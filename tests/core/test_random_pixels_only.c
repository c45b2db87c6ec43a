/* Picks with GLPICK_PIXELS_ONLY against the brute-force reference.
 *
 * Faces must be exact. A vertex or an edge is known, and hidden, only through what owns a pixel, so
 * some answers may differ from the exact ones. `allowances` lists the ways. Each test counts them
 * and caps them. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* OpenGL lets a rasteriser move a corner this far, to its subpixel grid. */
#define GRID_PX (1.0 / 16)
/* Where an edge comes out from behind a face is found to within this. */
#define NEAR_PX 2e-3
/* The pixels that are read back reach at least this far beyond the radius. */
enum { MARGIN_PX = 3 };

typedef enum allowance { OWNS_NO_PIXEL, AT_AN_OUTLINE, ALLOWANCE_COUNT } allowance;

static const char *const allowances[ALLOWANCE_COUNT] = {
    /* No face of a nearer element surely owns a pixel near the cursor. The answer is visible, and
     * exact among the elements that remain. */
    [OWNS_NO_PIXEL] = "passed over an element that may own no pixel",
    /* The answer is hidden, but only by faces that may own no pixel near it, and one of the four
     * pixel centres round it is not covered. */
    [AT_AN_OUTLINE] = "were hidden, within a pixel of an outline"};

static struct {
    reference *ref;
    uint32_t seed;
    unsigned narrowed; /* how many picks could have given a vertex or an edge */
    unsigned allowed[ALLOWANCE_COUNT], kinds[GLPICK_KIND_BOUNDS];
} trial;

static void expect_no_fault(const char *fault, const ref_query *query) {
    assert_that(!fault, "seed %u, mode %u at (%g, %g), radius %g: %s", trial.seed, query->mode,
                query->x, query->y, query->radius, fault);
}

static glpick_query query_of(const ref_query *sample) {
    double xy[] = {sample->x, sample->y};
    pixels_to_cursor(&fixture.view, xy, 2);
    return *QUERY(xy[0], xy[1], sample->mode, .radius_px = sample->radius,
                  .flags = GLPICK_PIXELS_ONLY);
}

/* Numbers the object as the reference does. */
static glpick_hit renumbered(glpick_hit hit) {
    hit.object.index = (uint32_t)hit.user_value;
    return hit;
}

static glpick_hit pick(const ref_query *sample) {
    const glpick_query query = query_of(sample);
    return renumbered(fixture_pick(&query));
}

static bool in_viewport(double x, double y) {
    const int32_t *viewport = trial.ref->view.viewport;
    return x >= 0 && y >= 0 && x < viewport[2] && y < viewport[3];
}

/* The piece that every rasteriser puts at a pixel centre, or NULL. */
static const ref_piece *sure_owner(double x, double y) {
    const ref_front front = ref_front_at(trial.ref, x, y, GRID_PX);
    return in_viewport(x, y) && front.count == 1 && !front.background ? front.pieces[0] : NULL;
}

static bool belongs_to_any(const ref_element *element, const number_list *faces) {
    for (uint32_t i = 0; i < faces->count; i++)
        if (ref_owns(trial.ref, &trial.ref->primitives.at[faces->at[i]], element))
            return true;
    return false;
}

/* Checks a pick, requiring only the vertices and edges that the readback is sure to name. */
static const char *check_among_pixel_owners(const ref_query *query, const glpick_hit *hit) {
    const int span = MARGIN_PX + (query->radius == 0 ? 8 : (int)fmax(query->radius, 0));
    number_list owners = {0};
    for (int dy = -span; dy <= span && query->mode & GLPICK_PICK_AUTO; dy++)
        for (int dx = -span; dx <= span; dx++) {
            const ref_piece *piece = sure_owner(query->x + dx, query->y + dy);
            if (piece)
                PUSH(owners, piece->face);
        }
    reference lenient = *trial.ref;
    element_list *lists[] = {&lenient.vertices, &lenient.edges};
    for (int k = 0; k < 2; k++) {
        ref_element *copy = test_allocate(lists[k]->count, sizeof *copy);
        for (uint32_t i = 0; i < lists[k]->count; i++) {
            copy[i] = lists[k]->at[i];
            if (!belongs_to_any(&copy[i], &owners))
                copy[i].drawn = both(copy[i].drawn, MAYBE);
        }
        lists[k]->at = copy;
    }
    const char *fault = ref_check_pick(&lenient, query, hit);
    free(lenient.vertices.at);
    free(lenient.edges.at);
    free(owners.at);
    return fault;
}

static bool plane_hides(const ref_piece *piece, const ref_point *point) {
    return dot3(piece->behind, point->world) + piece->behind[3] > 1e-4;
}

static bool is_covered_at(const ref_point *point, double x, double y) {
    const ref_front front = ref_front_at(trial.ref, x, y, GRID_PX);
    bool covered = !front.background;
    for (uint32_t i = 0; i < front.count; i++)
        covered &= plane_hides(front.pieces[i], point) &&
                   ref_piece_point(front.pieces[i], x, y).depth < point->depth;
    return covered;
}

/* The library may stop an edge just where the four change, so both sets are tried there. */
static bool four_pixels_cover(const ref_point *at) {
    for (int i = 0; i < 16; i++) {
        const double x = at->x / at->w + (i & 1 ? 0.5 : -0.5) + (i & 4 ? NEAR_PX : -NEAR_PX);
        const double y = at->y / at->w + (i & 2 ? 0.5 : -0.5) + (i & 8 ? NEAR_PX : -NEAR_PX);
        if (!is_covered_at(at, floor(x) + 0.5, floor(y) + 0.5))
            return false;
    }
    return true;
}

/* Whether the pixels round a vertex's or an edge's hit are enough to show that it is hidden. */
static bool pixels_prove_hidden(const glpick_hit *hit) {
    const reference *ref = trial.ref;
    const ref_element *element = ref_find_vertex_or_edge(ref, hit->object.index, hit->instance,
                                                         hit->vertices, hit->vertex_count);
    const ref_point at = ref_project(ref, hit->position);
    const double x = at.x / at.w, y = at.y / at.w;
    for (int dy = -MARGIN_PX; dy <= MARGIN_PX; dy++)
        for (int dx = -MARGIN_PX; dx <= MARGIN_PX; dx++) {
            const ref_piece *piece = sure_owner(floor(x) + 0.5 + dx, floor(y) + 0.5 + dy);
            if (piece && !ref_owns(ref, &ref->primitives.at[piece->face], element) &&
                plane_hides(piece, &at) && ref_piece_margin(ref, piece, x, y) > NEAR_PX)
                return true;
        }
    return four_pixels_cover(&at);
}

static glpick_hit checked_pick(ref_query query, uint32_t mode) {
    query.mode = mode;
    const glpick_hit hit = pick(&query);
    const char *fault = ref_check_pick(trial.ref, &query, &hit);
    trial.kinds[hit.kind]++;
    if (mode & GLPICK_PICK_FACE) {
        expect_no_fault(fault, &query);
        return hit;
    }
    trial.narrowed++;
    if (!fault)
        return hit;
    if (!check_among_pixel_owners(&query, &hit)) {
        trial.allowed[OWNS_NO_PIXEL]++;
        return hit;
    }
    query.hidden_slack_px = INFINITY;
    expect_no_fault(check_among_pixel_owners(&query, &hit), &query);
    expect_no_fault(pixels_prove_hidden(&hit) ? "the pixels show that it is hidden" : NULL, &query);
    trial.allowed[AT_AN_OUTLINE]++;
    return hit;
}

static bool same_element(const glpick_hit *a, const glpick_hit *b) {
    const uint32_t *u = a->vertices, *v = b->vertices;
    return a->kind == b->kind && a->object.index == b->object.index && a->instance == b->instance &&
           (a->kind > GLPICK_KIND_LINE
                ? a->primitive == b->primitive
                : (u[0] == v[0] && u[1] == v[1]) || (u[0] == v[1] && u[1] == v[0]));
}

/* A list holds true hits, front to back, and among them the single pick of each mode. */
static void check_list(const ref_query *sample, const glpick_hit by_mode[3]) {
    const glpick_query query = query_of(sample);
    bool listed[3] = {false};
    double depth = -INFINITY;
    for (size_t i = 0, count = fixture_pick_all(&query); i < count; i++) {
        const glpick_hit hit = renumbered(fixture_listed(i));
        const ref_element *element;
        expect_no_fault(ref_check_fields(trial.ref, sample, &hit, &element), sample);
        expect_no_fault(hit.depth < depth - 2e-5 ? "the list is not front to back" : NULL, sample);
        depth = hit.depth;
        for (int k = 0; k < 3; k++)
            listed[k] |= same_element(&hit, &by_mode[k]);
    }
    for (int k = 0; k < 3; k++)
        expect_no_fault(by_mode[k].kind && !listed[k] ? "the pick is not listed" : NULL, sample);
}

static void check_request(const ref_query *sample, const glpick_hit *blocking) {
    const glpick_query query = query_of(sample);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    uint64_t ticket;
    assert_ok(glpick_pick_request(fixture.picker, &fixture.view, &query, &ticket));
    glFinish();
    assert_ok(glpick_pick_poll(fixture.picker, ticket, &hit));
    hit = renumbered(hit);
    assert_memory_equal(&hit, blocking, sizeof hit);
}

/* Given the answers of the point, line and face modes, the choice among them is exact. */
static void check_every_mode(ref_query query) {
    static const uint32_t others[] = {GLPICK_PICK_PRIMITIVE, GLPICK_PICK_OBJECT,
                                      GLPICK_PICK_GROUP,     GLPICK_PICK_TRIANGLE,
                                      GLPICK_PICK_QUAD,      GLPICK_PICK_POLYGON};
    const glpick_hit by_mode[] = {checked_pick(query, GLPICK_PICK_POINT),
                                  checked_pick(query, GLPICK_PICK_LINE),
                                  checked_pick(query, GLPICK_PICK_FACE)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        checked_pick(query, others[i]);
    query.mode = GLPICK_PICK_AUTO;
    const glpick_hit hit = pick(&query);
    expect_no_fault(ref_check_mix(trial.ref, &query, by_mode, &hit), &query);
    check_request(&query, &hit);
    check_list(&query, by_mode);
}

/* A cursor near a vertex or an edge, hidden or not. */
static ref_query aim(test_random *random) {
    static const double radii[] = {0, 0, 0, GLPICK_RADIUS_ZERO, 2.7, 5.3};
    const reference *ref = trial.ref;
    ref_query query = {.radius = radii[random_below(random, COUNT_OF(radii))], .slack_px = GRID_PX};
    for (int tries = 0; tries < 20 && ref->primitives.count; tries++) {
        const ref_element *near = &ref->primitives.at[random_below(random, ref->primitives.count)];
        const ref_point *a = &ref_corner(ref, near, random_below(random, near->corner_count))->at;
        const ref_point *b = &ref_corner(ref, near, random_below(random, near->corner_count))->at;
        const ref_point at = point_between(a, b, random_between(random, 0, 1));
        query.x = at.x / at.w + random_between(random, -6, 6);
        query.y = at.y / at.w + random_between(random, -6, 6);
        if (at.w > 0.05 && in_viewport(query.x, query.y))
            break;
    }
    query.x = floor(query.x) + 0.5;
    query.y = floor(query.y) + 0.5;
    return query;
}

static void check_view(test_random *random, const scene_data *scene, camera cam, int cursors) {
    fixture.view = camera_view(&cam, UNMOVED);
    trial.ref = reference_create(scene, &fixture.view);
    while (cursors--)
        check_every_mode(aim(random));
    reference_destroy(trial.ref);
}

/* Also fails if some kind of hit never occurred and so went untested. */
static void conclude(glpick_kind last_kind, const unsigned max_per_thousand[ALLOWANCE_COUNT]) {
    for (int kind = 0; kind <= (int)last_kind; kind++)
        assert_that(trial.kinds[kind], "no answer was of kind %d", kind);
    for (int i = 0; i < ALLOWANCE_COUNT; i++) {
        const unsigned cap = (trial.narrowed * max_per_thousand[i] + 999) / 1000;
        print_message("%u of %u picks %s; the cap is %u\n", trial.allowed[i], trial.narrowed,
                      allowances[i], cap);
        assert_true(trial.allowed[i] <= cap);
    }
}

static void picks_match_the_reference_in_every_draw_mode(void **state) {
    (void)state;
    memset(&trial, 0, sizeof trial);
    for (; trial.seed < fixture_rounds(4 * MODE_COUNT); trial.seed++) {
        test_random random = {trial.seed};
        glpick_object handles[MAX_OBJECTS];
        scene_data scene = random_scene(&random, MODE_NUMBER(trial.seed));
        load_scene(&scene, UNMOVED, handles);
        check_view(&random, &scene, random_camera(&random), 8);
        fixture_clear();
        scene_data_free(&scene);
    }
    conclude(GLPICK_KIND_POLYGON, (unsigned[]){[OWNS_NO_PIXEL] = 5, [AT_AN_OUTLINE] = 1});
}

/* The knot has more triangles than the viewport has pixels. */
static void picks_match_the_reference_on_a_mesh_finer_than_the_pixels(void **state) {
    (void)state;
    memset(&trial, 0, sizeof trial);
    scene_data scene = knot_scene(300, 24);
    glpick_object handle;
    load_scene(&scene, UNMOVED, &handle);
    for (; trial.seed < fixture_rounds(2); trial.seed++) {
        test_random random = {trial.seed};
        check_view(&random, &scene, plain_camera(&random, 100, 80), 15);
    }
    scene_data_free(&scene);
    conclude(GLPICK_KIND_TRIANGLE, (unsigned[]){[OWNS_NO_PIXEL] = 80, [AT_AN_OUTLINE] = 5});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(picks_match_the_reference_in_every_draw_mode),
        FIXTURE_TEST(picks_match_the_reference_on_a_mesh_finer_than_the_pixels),
    };
    return RUN_WITH_GL(tests);
}
