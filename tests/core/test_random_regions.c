/* Boxes, circles and lassos against the brute-force reference. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct trial {
    char name[80];
    glpick_object handles[MAX_OBJECTS];
    const reference *ref;
    double pixels[20], cursor[20];
    glpick_region region; /* in viewport pixels */
    bool measures_recall;
} trial;

/* Of the elements that must be selected, and of those that have any visible part. */
typedef struct score {
    size_t required, required_found, visible, visible_found, found, wrong;
} score;

static void random_region(trial *t, test_random *random, glpick_shape shape) {
    const int32_t *size = t->ref->view.viewport + 2;
    const size_t count = shape == GLPICK_BOX      ? 4
                         : shape == GLPICK_CIRCLE ? 3
                                                  : 6 + 2 * random_below(random, 7);
    for (size_t i = 0; i < count; i++)
        t->pixels[i] = size[i % 2] * random_between(random, -0.15, 1.15);
    if (shape == GLPICK_CIRCLE)
        t->pixels[2] = size[1] * random_between(random, 0.02, 0.7);
    t->region = *REGION(.shape = shape, .coordinates = t->pixels, .coordinate_count = count);
}

static void select_region(trial *t, glpick_element_kind kind) {
    glpick_region region = t->region;
    memcpy(t->cursor, t->pixels, sizeof t->cursor);
    pixels_to_cursor(&fixture.view, t->cursor, region.coordinate_count & ~(size_t)1);
    if (region.shape == GLPICK_CIRCLE)
        t->cursor[2] /= fmax(1, fixture.view.cursor_scale[0]);
    region.coordinates = t->cursor;
    fixture_select(kind, &region);
}

/* Returns whether it is selected. */
static bool count_element(const trial *t, score *total, glpick_element element, verdict expected) {
    static int printed;
    const bool found = glpick_selection_contains(fixture.selection, &element);
    total->required += expected == YES;
    total->required_found += expected == YES && found;

    total->found += found;
    total->wrong += expected == NO && found;
    if (expected == (found ? NO : YES) && printed++ < 20)
        print_error(
            "%s, shape %d, rule %d, flags %u: kind %d, object %u, instance %u, (%d, %u) %s\n",
            t->name, t->region.shape, t->region.rule, t->region.flags,
            glpick_selection_kind(fixture.selection), element.object.index, element.instance,
            (int)element.number, element.other, found ? "is wrong" : "is missing");
    return found;
}

static void count_groups_or_objects(const trial *t, score *total, bool by_tag) {
    const element_list *all = &t->ref->primitives;
    for (uint32_t i = 0; i < all->count; i++) {
        const ref_group group = {all->at[i].object, all->at[i].instance, all->at[i].tag, by_tag};
        uint32_t first_member = 0;
        while (!ref_in_group(&group, &all->at[first_member]))
            first_member++;
        if (first_member == i)
            count_element(t, total,
                          (glpick_element){t->handles[group.object], group.instance,
                                           by_tag ? group.tag : 0, 0},
                          ref_group_selected(t->ref, &group, &t->region));
    }
}

static void check_selection(trial *t, glpick_element_kind kind, score *total) {
    const element_list *list = kind == GLPICK_ELEMENT_VERTEX ? &t->ref->vertices
                               : kind == GLPICK_ELEMENT_EDGE ? &t->ref->edges
                                                             : &t->ref->primitives;
    const size_t found_before = total->found;
    select_region(t, kind);
    if (kind >= GLPICK_ELEMENT_GROUP)
        count_groups_or_objects(t, total, kind == GLPICK_ELEMENT_GROUP);
    for (uint32_t i = 0; i < list->count && kind < GLPICK_ELEMENT_GROUP; i++) {
        const ref_element *e = &list->at[i];
        const uint32_t other = kind == GLPICK_ELEMENT_EDGE ? ref_corner(t->ref, e, 1)->number : 0;
        if (kind == GLPICK_ELEMENT_FACE && e->corner_count <= 2)
            continue;
        const verdict expected = ref_selected(t->ref, e, &t->region);
        const bool found = count_element(
            t, total, (glpick_element){t->handles[e->object], e->instance, e->number, other},
            expected);
        const bool visible = expected == YES ||
                             (t->measures_recall && expected == MAYBE && ref_shows(t->ref, e, YES));
        total->visible += visible;
        total->visible_found += visible && found;
    }
    assert_that(total->found - found_before == glpick_selection_count(fixture.selection),
                "%s: the selection holds elements that the scene does not", t->name);
}

static void check_every_rule(trial *t, score *total) {
    for (int n = 0; n < 3 * 2 * 5; n++) {
        const glpick_element_kind kind = (glpick_element_kind)(n / 6);
        t->region.rule = (glpick_rule)(n % 3);
        t->region.flags = n / 3 % 2 ? GLPICK_THROUGH : 0;
        if (kind < GLPICK_ELEMENT_GROUP || t->region.rule != GLPICK_CENTER)
            check_selection(t, kind, total);
    }
}

static void run_random_scenes(uint32_t count, const scale_offset *move) {
    score total = {0};
    for (uint32_t seed = 0; seed < fixture_rounds(count); seed++) {
        trial t = {.measures_recall = false};
        test_random random = {seed};
        scene_data scene = random_scene(&random, MODE_NUMBER(seed));
        const camera cam = random_camera(&random);
        const glpick_view view = camera_view(&cam, UNMOVED);
        reference *ref = reference_create(&scene, &view);
        (void)snprintf(t.name, sizeof t.name, "seed %u", seed);
        t.ref = ref;
        load_scene(&scene, move, t.handles);
        fixture.view = camera_view(&cam, move);
        for (int shape = GLPICK_BOX; shape <= GLPICK_LASSO; shape++) {
            random_region(&t, &random, (glpick_shape)shape);
            check_every_rule(&t, &total);
        }
        reference_destroy(ref);
        fixture_clear();
        scene_data_free(&scene);
    }
    assert_true(total.required > 1000);
    assert_int_equal(total.wrong, 0);
    assert_int_equal(total.required_found, total.required);
}

static void regions_match_the_reference_for_every_kind_and_rule(void **state) {
    (void)state;
    run_random_scenes(8 * MODE_COUNT, UNMOVED);
}

static void regions_hold_at_any_scale_and_place(void **state) {
    (void)state;
    run_random_scenes(MODE_COUNT, &(scale_offset){.scale = 1e6});
    run_random_scenes(MODE_COUNT, &(scale_offset){.scale = 1e-6});
    run_random_scenes(MODE_COUNT, &(scale_offset){0.05, {540000, 5094171, 312}});
}

static void regions_match_the_reference_in_a_thicket(void **state) {
    (void)state;
    score total = {0};
    for (uint32_t seed = 0; seed < fixture_rounds(6); seed++) {
        trial t = {.measures_recall = false};
        test_random random = {seed};
        scene_data scene = thicket_scene(&random);
        const camera cam = seed % 2 ? random_camera(&random) : plain_camera(&random, 200, 150);
        fixture.view = camera_view(&cam, UNMOVED);
        reference *ref = reference_create(&scene, &fixture.view);
        (void)snprintf(t.name, sizeof t.name, "thicket %u", seed);
        t.ref = ref;
        load_scene(&scene, UNMOVED, t.handles);
        random_region(&t, &random, (glpick_shape)(seed % 3));
        for (int kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_FACE; kind++)
            check_selection(&t, (glpick_element_kind)kind, &total);
        reference_destroy(ref);
        scene_data_free(&scene);
    }
    assert_true(total.required > 500);
    assert_int_equal(total.wrong, 0);
    assert_int_equal(total.required_found, total.required);
}

/* The region is the whole viewport, so every element with a visible part should be found. */
static void measure_recall(const char *name, scene_data scene, int32_t size) {
    static const char *const kinds[] = {"vertices", "edges", "faces"};
    test_random random = {4};
    const camera cam = plain_camera(&random, size, size);
    fixture.view = camera_view(&cam, UNMOVED);
    reference *ref = reference_create(&scene, &fixture.view);
    trial t = {.ref = ref, .pixels = {-1, -1, size + 1, size + 1}, .measures_recall = true};
    t.region = *REGION(.coordinates = t.pixels, .coordinate_count = 4);
    (void)snprintf(t.name, sizeof t.name, "%s", name);
    load_scene(&scene, UNMOVED, t.handles);
    score scores[3] = {{0}};
    for (int kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_FACE; kind++) {
        const score *s = &scores[kind];
        check_selection(&t, (glpick_element_kind)kind, &scores[kind]);
        printf("%s at %d px: %zu of %zu visible %s (%.3f%%), and %zu hidden ones\n", name, size,
               s->visible_found, s->visible, kinds[kind],
               100.0 * (double)s->visible_found / (double)s->visible, s->wrong);
    }
    reference_destroy(ref);
    scene_data_free(&scene);
    for (int kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_FACE; kind++) {
        assert_int_equal(scores[kind].wrong, 0);
        assert_int_equal(scores[kind].required_found, scores[kind].required);
        assert_true(1000 * scores[kind].visible_found >= 999 * scores[kind].visible);
    }
}

static void visible_elements_of_a_dense_mesh_are_found(void **state) {
    (void)state;
    measure_recall("knot", knot_scene(600, 48), 100);
}

static void visible_elements_of_slivers_are_found(void **state) {
    (void)state;
    measure_recall("pipes", pipes_scene(&(test_random){1}), 100);
    for (uint32_t seed = 0; seed < fixture_rounds(3); seed++)
        measure_recall("thicket", thicket_scene(&(test_random){seed}), 150);
}

static void visible_elements_of_public_meshes_are_found(void **state) {
    (void)state;
    measure_recall("spot", public_mesh_scene("obj/spot_quadrangulated.obj"), 64);
    measure_recall("fandisk", public_mesh_scene("off/fandisk.off"), 400);
    measure_recall("wingnut", public_mesh_scene("obj/wingnut.obj"), 100);
}

static void selections_are_the_same_at_a_quarter_of_the_resolution(void **state) {
    (void)state;
    test_random random = {9};
    glpick_object handle;
    scene_data scene = knot_scene(600, 48);
    camera cam = plain_camera(&random, 400, 400);
    load_scene(&scene, UNMOVED, &handle);
    scene_data_free(&scene);
    for (int kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_FACE; kind++) {
        cam.window.viewport[2] = cam.window.viewport[3] = 400;
        fixture.view = camera_view(&cam, UNMOVED);
        assert_true(
            SELECT((glpick_element_kind)kind, BOX(60, 80, 320, 360), .rule = GLPICK_CENTER) > 1000);
        cam.window.viewport[2] = cam.window.viewport[3] = 100;
        fixture.view = camera_view(&cam, UNMOVED);
        assert_ok(glpick_select(fixture.picker, &fixture.view,
                                REGION(BOX(15, 20, 80, 90), .rule = GLPICK_CENTER), GLPICK_TOGGLE,
                                fixture.selection));
        assert_int_equal(glpick_selection_count(fixture.selection), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(regions_match_the_reference_for_every_kind_and_rule),
        FIXTURE_TEST(regions_hold_at_any_scale_and_place),
        FIXTURE_TEST(regions_match_the_reference_in_a_thicket),
        FIXTURE_TEST(visible_elements_of_a_dense_mesh_are_found),
        FIXTURE_TEST(visible_elements_of_slivers_are_found),
        FIXTURE_TEST(visible_elements_of_public_meshes_are_found),
        FIXTURE_TEST(selections_are_the_same_at_a_quarter_of_the_resolution),
    };
    return RUN_WITHOUT_GL(tests);
}
