/* Snaps and the test of a world point, on paper and against the brute-force reference. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdlib.h>

#define SNAP(x, y, kinds, ...) PICK(x, y, 0, .snaps = (kinds), __VA_ARGS__)
#define assert_snap(hit, kind, ...)                                                                \
    do {                                                                                           \
        const glpick_hit snapped = (hit);                                                          \
        assert_int_equal(snapped.snap, kind);                                                      \
        test_near_at(__FILE__, __LINE__, #hit, snapped.position, (double[]){__VA_ARGS__}, 3,       \
                     1e-6);                                                                        \
    } while (0)

static void each_kind_snaps_to_its_point(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(20, 20, 60, 60, 10)));
    ADD(GLPICK_LINES, XYZ(O_AT(30, 0, 5), O_AT(30, 26, 5)));
    assert_snap(SNAP(58, 57, GLPICK_SNAP_ALL, ), GLPICK_SNAP_VERTEX, O(60, 60));
    assert_snap(SNAP(58, 44, GLPICK_SNAP_ALL, ), GLPICK_SNAP_MIDPOINT, O(60, 40));
    assert_snap(SNAP(43, 42, GLPICK_SNAP_ALL, ), GLPICK_SNAP_CENTER, O(40, 40));
    assert_snap(SNAP(28, 20, GLPICK_SNAP_ALL, ), GLPICK_SNAP_CROSSING, O_AT(30, 20, 5));
    assert_snap(SNAP(62, 49, GLPICK_SNAP_ALL, ), GLPICK_SNAP_EDGE, O(60, 49.5));
    assert_edge(SNAP(58, 44, GLPICK_SNAP_MIDPOINT, ), 2, 3);
    assert_element(SNAP(43, 42, GLPICK_SNAP_CENTER, ), GLPICK_KIND_QUAD, 0, 1, 2, 3);
    assert_int_equal(SNAP(28, 20, GLPICK_SNAP_CROSSING, ).object.index, 1);
    /* A quad's diagonal is no edge, and edges that meet at a corner do not cross. */
    assert_miss(SNAP(43, 42, GLPICK_SNAP_MIDPOINT | GLPICK_SNAP_EDGE, ));
    assert_miss(SNAP(58, 57, GLPICK_SNAP_CROSSING, ));
    assert_miss(SNAP(58, 44, GLPICK_SNAP_MIDPOINT, .radius_px = 2));
    assert_int_equal(PICK(58, 57, GLPICK_PICK_POINT).snap, 0);
}

static void only_what_shows_is_snapped_to(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(20, 20, 60, 60, 10)));
    ADD(GLPICK_LINES, XYZ(O_AT(0, 30, 20), O_AT(50, 30, 20), O_AT(45, 22, 20), O_AT(45, 58, 20)));
    assert_snap(SNAP(25, 31, GLPICK_SNAP_ALL, ), GLPICK_SNAP_CROSSING, O(20, 30));
    assert_snap(SNAP(25, 31, GLPICK_SNAP_ALL, .flags = GLPICK_THROUGH), GLPICK_SNAP_MIDPOINT,
                O_AT(25, 30, 20));
    assert_miss(SNAP(45, 30, GLPICK_SNAP_ALL, ));
    assert_snap(SNAP(45, 30, GLPICK_SNAP_ALL, .flags = GLPICK_THROUGH), GLPICK_SNAP_CROSSING,
                O_AT(45, 30, 20));
}

static void a_crease_angle_leaves_out_the_midpoints_of_flat_edges(void **state) {
    (void)state;
    fixture_add_grid(GLPICK_TRIANGLES, 1, 20, 60);
    assert_snap(SNAP(41, 41, GLPICK_SNAP_MIDPOINT, ), GLPICK_SNAP_MIDPOINT, O(40, 40));
    assert_miss(SNAP(41, 41, GLPICK_SNAP_MIDPOINT, .crease_degrees = 30));
}

static void a_snap_is_refused_where_it_has_no_meaning(void **state) {
    (void)state;
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    size_t count;
    assert_status(glpick_pick(fixture.picker, &fixture.view, QUERY(1, 1, 0, .snaps = 32), &hit),
                  GLPICK_ERROR_ARGUMENT);
    assert_status(
        glpick_pick_all(fixture.picker, &fixture.view, QUERY(1, 1, 0, .snaps = 1), &count),
        GLPICK_ERROR_UNSUPPORTED);
    assert_mentions(glpick_picker_error(fixture.picker), "snap");
}

/* What the reference knows of the snap points round a cursor. */
typedef struct snap_survey {
    const reference *ref;
    uint32_t snaps;
    double x, y;
    glpick_hit hit;
    double surely_px; /* of the nearest that surely shows */
    bool hit_is_one;  /* the hit is at one of its kind that may show */
} snap_survey;

enum { RADIUS_PX = 8 };

static void note(snap_survey *survey, uint32_t kind, const ref_point *point, verdict shows) {
    const double distance = point_distance_px(point, survey->x, survey->y);
    double off = 0;
    for (int i = 0; i < 3; i++)
        off += fabs(point->world[i] - survey->hit.position[i]);
    survey->hit_is_one |= shows && survey->hit.snap == kind && off < 1e-4;
    if (shows == YES && distance < RADIUS_PX)
        survey->surely_px = fmin(survey->surely_px, distance);
}

static verdict point_shows(const snap_survey *survey, const ref_element *owner,
                           const ref_point *point) {
    ref_polygon alone = {1, {*point}};
    if (!owner->drawn || !polygon_clip(survey->ref, &alone) ||
        point_distance_px(point, survey->x, survey->y) > 3 * RADIUS_PX)
        return NO;
    return both(both(owner->drawn, owner->masked ? MAYBE : YES),
                ref_point_visible(survey->ref, owner, point));
}

static void survey_centers(snap_survey *survey, uint32_t kind, const element_list *elements) {
    for (uint32_t i = 0; survey->snaps & kind && i < elements->count; i++) {
        const ref_element *element = &elements->at[i];
        const ref_point center = ref_center(survey->ref, element);
        if (kind != GLPICK_SNAP_CENTER || element->corner_count > 2)
            note(survey, kind, &center, point_shows(survey, element, &center));
    }
}

static double visible_distance_px(const reference *ref, const ref_element *edge, verdict level,
                                  double x, double y) {
    static ref_spans spans;
    double least = HUGE_VAL;
    ref_visible_spans(ref, edge, level, &spans);
    for (uint32_t i = 0; i < spans.count; i++) {
        const ref_point nearest = segment_nearest(&spans.ends[i][0], &spans.ends[i][1], x, y);
        least = fmin(least, point_distance_px(&nearest, x, y));
    }
    return least;
}

/* Where the first segment passes the second's line on screen, as a share of the way along it. */
static double crossing_share(const ref_point *own, const ref_point *other) {
    double line[3], sides[2];
    area_vector((double[]){0, 0, 0}, (double[]){other[0].x, other[0].y, other[0].w},
                (double[]){other[1].x, other[1].y, other[1].w}, line);
    for (int i = 0; i < 2; i++)
        sides[i] = dot3(line, (double[]){own[i].x, own[i].y, own[i].w});
    return sides[0] / (sides[0] - sides[1]);
}

static void survey_pair(snap_survey *survey, const ref_element *front, const ref_element *back) {
    ref_polygon a, b;
    element_polygon(survey->ref, front, &a);
    element_polygon(survey->ref, back, &b);
    const double s = crossing_share(a.points, b.points), t = crossing_share(b.points, a.points);
    const double inside = 0.5 - fmax(fabs(s - 0.5), fabs(t - 0.5));
    if (!(inside > -1e-6) || !back->drawn)
        return;
    const ref_point near = point_between(&a.points[0], &a.points[1], s),
                    far = point_between(&b.points[0], &b.points[1], t);
    verdict shows = both(
        point_shows(survey, front, &near),
        verdict_of(inside > 1e-6 && near.depth < far.depth - 1e-6, near.depth < far.depth + 1e-6));
    if (!shows)
        return;
    const double x = near.x / near.w, y = near.y / near.w;
    shows = both(both(shows, back->drawn),
                 verdict_of(visible_distance_px(survey->ref, back, YES, x, y) < 0.05 &&
                                point_shows(survey, back, &far) != NO,
                            visible_distance_px(survey->ref, back, MAYBE, x, y) < 0.25));
    note(survey, GLPICK_SNAP_CROSSING, &near, shows);
}

static void survey_crossings(snap_survey *survey) {
    const element_list *edges = &survey->ref->edges;
    number_list near = {0};
    for (uint32_t i = 0; survey->snaps & GLPICK_SNAP_CROSSING && i < edges->count; i++) {
        ref_polygon edge;
        element_polygon(survey->ref, &edges->at[i], &edge);
        (void)polygon_clip(survey->ref, &edge);
        if (edge.count < 2)
            continue;
        const ref_point nearest =
            segment_nearest(&edge.points[0], &edge.points[1], survey->x, survey->y);
        if (point_distance_px(&nearest, survey->x, survey->y) < 3 * RADIUS_PX)
            PUSH(near, i);
    }
    for (uint32_t i = 0; i < near.count; i++)
        for (uint32_t j = 0; j < near.count; j++)
            if (i != j)
                survey_pair(survey, &edges->at[near.at[i]], &edges->at[near.at[j]]);
    free(near.at);
}

static uint32_t check_snap(const reference *ref, test_random *random, uint32_t round) {
    static const uint32_t KINDS[] = {1, 2, 4, 8, 8, 6, 15, 31};
    const ref_point aim =
        ref_center(ref, &ref->primitives.at[random_below(random, ref->primitives.count)]);
    double xy[2] = {floor(aim.x / aim.w + random_between(random, -9, 9)) + 0.5,
                    floor(aim.y / aim.w + random_between(random, -9, 9)) + 0.5};
    if (!(xy[0] > 0 && xy[1] > 0 && xy[0] < ref->view.viewport[2] && xy[1] < ref->view.viewport[3]))
        return 0;
    snap_survey survey = {ref, KINDS[random_below(random, COUNT_OF(KINDS))], xy[0], xy[1],
                          .surely_px = HUGE_VAL};
    pixels_to_cursor(&fixture.view, xy, 2);
    survey.hit = SNAP(xy[0], xy[1], survey.snaps, );
    survey_centers(&survey, GLPICK_SNAP_VERTEX, &ref->vertices);
    survey_centers(&survey, GLPICK_SNAP_MIDPOINT, &ref->edges);
    survey_centers(&survey, GLPICK_SNAP_CENTER, &ref->primitives);
    survey_crossings(&survey);
    const bool snapped = survey.hit.kind && survey.hit.snap != GLPICK_SNAP_EDGE;
    assert_that(
        (snapped ? survey.hit.distance_px : HUGE_VAL) <= survey.surely_px + 1e-3 &&
            (!snapped || survey.hit_is_one),
        "round %u, snaps %u at (%g, %g): kind %u at %g px, known %d, where the nearest is at %g px",
        round, survey.snaps, xy[0], xy[1], survey.hit.snap, survey.hit.distance_px,
        survey.hit_is_one, survey.surely_px);
    if (!snapped && survey.snaps & GLPICK_SNAP_EDGE) {
        const glpick_hit edge = PICK(xy[0], xy[1], GLPICK_PICK_LINE);
        assert_int_equal(survey.hit.kind, edge.kind);
        assert_memory_equal(survey.hit.position, edge.position, sizeof edge.position);
    }
    return survey.hit.snap;
}

static void check_world_points(const reference *ref, uint32_t round) {
    for (uint32_t i = 0; i < ref->primitives.count; i += 1 + ref->primitives.count / 200) {
        const ref_element *primitive = &ref->primitives.at[i];
        if (primitive->corner_count > 3)
            continue;
        ref_polygon center = {1, {ref_center(ref, primitive)}};
        const ref_point point = center.points[0];
        const verdict expected =
            polygon_clip(ref, &center) ? ref_point_visible(ref, primitive, &point) : NO;
        bool visible;
        assert_ok(
            glpick_are_visible(fixture.picker, &fixture.view, NULL, point.world, 1, &visible));
        assert_that(expected == MAYBE || visible == (expected == YES),
                    "round %u, primitive %u: visible is %d", round, i, visible);
    }
}

/* Returns the kinds that answered. Frees the scene. */
static uint32_t check_scene(scene_data scene, const camera *cam, test_random *random,
                            uint32_t round) {
    glpick_object handles[MAX_OBJECTS];
    load_scene(&scene, UNMOVED, handles);
    fixture.view = camera_view(cam, UNMOVED);
    reference *ref = reference_create(&scene, &fixture.view);
    uint32_t kinds = 0;
    for (int i = 0; i < 24 && ref->primitives.count; i++)
        kinds |= check_snap(ref, random, round);
    check_world_points(ref, round);
    reference_destroy(ref);
    scene_data_free(&scene);
    return kinds;
}

static void random_scenes_agree_with_the_reference(void **state) {
    (void)state;
    uint32_t kinds = 0;
    for (uint32_t round = 0; round < fixture_rounds(45); round++) {
        test_random random = {round + 1};
        const camera cam = random_camera(&random);
        kinds |=
            check_scene(round % 9 ? random_scene(&random, MODE_NUMBER(round)) : knot_scene(40, 8),
                        &cam, &random, round);
    }
    assert_int_equal(kinds, GLPICK_SNAP_ALL);
}

static void a_cad_part_agrees_with_the_reference(void **state) {
    (void)state;
    test_random random = {3};
    const camera cam = plain_camera(&random, 900, 700);
    assert_true(check_scene(public_mesh_scene("off/fandisk.off"), &cam, &random, 0));
}

static void a_point_out_of_view_is_not_visible(void **state) {
    (void)state;
    fixture.view = camera_p();
    ADD(GLPICK_QUADS, CUBE, .style = STYLE(.layers = 2));
    const double points[] = {0,   0, -2, 0, 0, -4, 0,    0, -5, 0, 0,
                             -50, 0, 0,  2, 0, 0,  -200, 9, 0,  -2};
    bool visible[7];
    assert_ok(glpick_are_visible(fixture.picker, &fixture.view, NULL, points, 7, visible));
    assert_memory_equal(visible, ((bool[]){1, 1, 0, 0, 0, 0, 0}), sizeof visible);
    assert_ok(glpick_are_visible(fixture.picker, &fixture.view, QUERY(0, 0, 0, .layers = 1), points,
                                 7, visible));
    assert_memory_equal(visible, ((bool[]){1, 1, 1, 1, 0, 0, 0}), sizeof visible);
    assert_status(glpick_are_visible(fixture.picker, &fixture.view, NULL,
                                     (double[]){0, (double)NAN, 0}, 1, visible),
                  GLPICK_ERROR_ARGUMENT);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_kind_snaps_to_its_point),
        FIXTURE_TEST(only_what_shows_is_snapped_to),
        FIXTURE_TEST(a_crease_angle_leaves_out_the_midpoints_of_flat_edges),
        FIXTURE_TEST(a_snap_is_refused_where_it_has_no_meaning),
        FIXTURE_TEST(random_scenes_agree_with_the_reference),
        FIXTURE_TEST(a_cad_part_agrees_with_the_reference),
        FIXTURE_TEST(a_point_out_of_view_is_not_visible),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
