/* Picks and lists against the brute-force reference. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct trial {
    char name[80];
    test_random random;
    const scale_offset *move;
    const reference *ref;
    glpick_query query;
    ref_query sample;
} trial;

static struct { unsigned faults, kinds[GLPICK_KIND_BOUNDS]; } tally;

static void report(const trial *t, const char *fault, const glpick_hit *hit) {
    if (!fault || tally.faults++ >= 12)
        return;
    print_error("%s, mode %u at (%.9g, %.9g), radius %g: %s\n", t->name, t->sample.mode,
                t->sample.x, t->sample.y, t->sample.radius, fault);
    if (hit && hit->kind)
        print_error("  kind %d, object %u, instance %u, primitive %u, vertices %d %d, %.6g px\n",
                    hit->kind, hit->object.index, hit->instance, hit->primitive,
                    (int)hit->vertices[0], (int)hit->vertices[1], hit->distance_px);
}

/* Undoes the scale and offset, and numbers the object as the reference does. */
static glpick_hit in_reference_space(const trial *t, glpick_hit hit) {
    hit.object.index = (uint32_t)hit.user_value;
    hit.depth /= t->move->scale;
    for (int i = 0; i < 3; i++) {
        hit.position[i] = (hit.position[i] - t->move->offset[i]) / t->move->scale;
        hit.local_position[i] = (hit.local_position[i] - t->move->offset[i]) / t->move->scale;
        for (uint32_t k = 0; k < hit.vertex_count && k < COUNT_OF(hit.corners); k++)
            hit.corners[k][i] = (hit.corners[k][i] - t->move->offset[i]) / t->move->scale;
    }
    return hit;
}

/* Most cursors go near an edge or a vertex, hidden or not. */
static void choose_pixel(trial *t, double xy[2]) {
    for (int i = 0; i < 2; i++)
        xy[i] = random_between(&t->random, -2, t->ref->view.viewport[2 + i] + 2);
    if (!t->ref->primitives.count || random_chance(&t->random, 0.15))
        return;
    const ref_element *near =
        &t->ref->primitives.at[random_below(&t->random, t->ref->primitives.count)];
    const ref_point *a =
        &ref_corner(t->ref, near, random_below(&t->random, near->corner_count))->at;
    const ref_point *b =
        &ref_corner(t->ref, near, random_below(&t->random, near->corner_count))->at;
    const ref_point at = point_between(a, b, random_between(&t->random, 0, 1));
    if (at.w < 0.05)
        return;
    xy[0] = at.x / at.w + random_between(&t->random, -6, 6);
    xy[1] = at.y / at.w + random_between(&t->random, -6, 6);
}

static void aim(trial *t) {
    static const double radii[] = {0, 0, 0, GLPICK_RADIUS_ZERO, 2.7, 5.3};
    double xy[2];
    choose_pixel(t, xy);
    const double radius = radii[random_below(&t->random, COUNT_OF(radii))];
    const bool subpixel = random_chance(&t->random, 0.3) && !fixture.loader && radius <= 0;
    t->sample = (ref_query){.x = subpixel ? xy[0] : floor(xy[0]) + 0.5,
                            .y = subpixel ? xy[1] : floor(xy[1]) + 0.5,
                            .radius = radius,
                            .slack_px = fixture.loader ? 1.0 / 16 : 1e-4};
    pixels_to_cursor(&fixture.view, xy, 2);
    t->query =
        *QUERY(xy[0], xy[1], 0, .radius_px = radius, .flags = subpixel ? GLPICK_SUBPIXEL : 0);
}

static glpick_hit pick_in_mode(trial *t, uint32_t mode) {
    t->query.mode = t->sample.mode = mode;
    const glpick_hit hit = in_reference_space(t, fixture_pick(&t->query));
    tally.kinds[hit.kind]++;
    return hit;
}

static void check_every_mode(trial *t) {
    static const uint32_t modes[] = {
        GLPICK_PICK_POINT,     GLPICK_PICK_LINE,   GLPICK_PICK_FACE,
        GLPICK_PICK_PRIMITIVE, GLPICK_PICK_OBJECT, GLPICK_PICK_GROUP,
        GLPICK_PICK_TRIANGLE,  GLPICK_PICK_QUAD,   GLPICK_PICK_POLYGON};
    static const uint32_t mixes[] = {GLPICK_PICK_AUTO, GLPICK_PICK_POINT | GLPICK_PICK_LINE,
                                     GLPICK_PICK_POINT | GLPICK_PICK_FACE,
                                     GLPICK_PICK_LINE | GLPICK_PICK_FACE};
    const unsigned faults = tally.faults;
    glpick_hit hits[COUNT_OF(modes)];
    const uint32_t first = random_below(&t->random, COUNT_OF(modes));
    for (size_t n = 0; n < COUNT_OF(modes); n++) {
        const size_t i = (first + n) % COUNT_OF(modes);
        hits[i] = pick_in_mode(t, modes[i]);
        report(t, ref_check_pick(t->ref, &t->sample, &hits[i]), &hits[i]);
    }
    for (size_t i = 0; i < COUNT_OF(mixes) && tally.faults == faults; i++) {
        glpick_hit by_mode[] = {hits[0], hits[1], hits[2]};
        for (int k = 0; k < 3; k++)
            if (!(mixes[i] & modes[k]))
                by_mode[k].kind = GLPICK_MISS;
        const glpick_hit hit = pick_in_mode(t, mixes[i]);
        report(t, ref_check_mix(t->ref, &t->sample, by_mode, &hit), &hit);
    }
}

static void check_lists(trial *t) {
    static const uint32_t modes[] = {GLPICK_PICK_POINT,     GLPICK_PICK_LINE,   GLPICK_PICK_FACE,
                                     GLPICK_PICK_PRIMITIVE, GLPICK_PICK_OBJECT, GLPICK_PICK_GROUP,
                                     GLPICK_PICK_QUAD,      GLPICK_PICK_AUTO};
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        t->query.mode = t->sample.mode = modes[m];
        const size_t count = fixture_pick_all(&t->query);
        glpick_hit *hits = test_allocate(count, sizeof *hits);
        for (size_t i = 0; i < count; i++) {
            hits[i] = in_reference_space(t, fixture_listed(i));
            tally.kinds[hits[i].kind]++;
        }
        tally.kinds[GLPICK_MISS] += !count;
        report(t, ref_check_list(t->ref, &t->sample, hits, count), NULL);
        free(hits);
    }
}

static bool same_vertices(const glpick_hit *a, const glpick_hit *b) {
    const uint32_t last = a->vertex_count - 1, *u = a->vertices, *v = b->vertices;
    return a->vertex_count == b->vertex_count &&
           ((u[0] == v[0] && u[last] == v[last]) || (u[0] == v[last] && u[last] == v[0]));
}

/* The point where an edge comes out from behind a face is found to about 1e-4 px. */
static bool engines_agree(const glpick_hit *a, const glpick_hit *b) {
    if (a->kind != b->kind || a->kind == GLPICK_MISS)
        return a->kind == b->kind;
    const bool same_element =
        a->kind <= GLPICK_KIND_LINE ? same_vertices(a, b) : a->primitive == b->primitive;
    return same_element && a->object.index == b->object.index && a->instance == b->instance &&
           fabs(a->depth - b->depth) < 2e-5 && fabs(a->distance_px - b->distance_px) < 1e-3;
}

static void compare_engines(trial *t) {
    static const uint32_t modes[] = {GLPICK_PICK_POINT, GLPICK_PICK_LINE, GLPICK_PICK_FACE,
                                     GLPICK_PICK_PRIMITIVE, GLPICK_PICK_AUTO};
    const ref_front front = ref_front_at(t->ref, t->sample.x, t->sample.y, t->sample.slack_px);
    const bool face_is_plain = t->sample.radius <= 0 && front.count + front.background == 1;
    for (size_t m = 0; m < (face_is_plain ? COUNT_OF(modes) : 2); m++) {
        t->query.engine = GLPICK_ENGINE_COLOR;
        const glpick_hit by_color = pick_in_mode(t, modes[m]);
        t->query.engine = GLPICK_ENGINE_RAY;
        const glpick_hit by_ray = pick_in_mode(t, modes[m]);
        report(t, engines_agree(&by_color, &by_ray) ? NULL : "the ray engine differs", &by_color);
    }
}

static void run_view(trial *t, const scene_data *scene, const camera *cam, int cursors,
                     void (*check)(trial *)) {
    const glpick_view view = camera_view(cam, UNMOVED);
    reference *ref = reference_create(scene, &view);
    t->ref = ref;
    fixture.view = camera_view(cam, t->move);
    while (cursors--) {
        aim(t);
        check(t);
    }
    reference_destroy(ref);
}

/* Fails on any wrong answer, and also if some kind of hit never occurred and so went untested. */
static void conclude_up_to(glpick_kind last_kind) {
    const unsigned faults = tally.faults;
    tally.faults = 0;
    for (int kind = 0; kind < GLPICK_KIND_BOUNDS; kind++) {
        assert_that(tally.kinds[kind] || kind > (int)last_kind, "no answer was of kind %d", kind);
        tally.kinds[kind] = 0;
    }
    assert_that(!faults, "%u answers were wrong", faults);
}

static void conclude(void) {
    conclude_up_to(GLPICK_KIND_POLYGON);
}

static void run_random_scenes(uint32_t count, const scale_offset *move, void (*check)(trial *)) {
    for (uint32_t seed = 0; seed < fixture_rounds(count); seed++) {
        trial t = {.random = {seed}, .move = move};
        glpick_object handles[MAX_OBJECTS];
        (void)snprintf(t.name, sizeof t.name, "seed %u", seed);
        scene_data scene = random_scene(&t.random, MODE_NUMBER(seed));
        const camera cam = random_camera(&t.random);
        load_scene(&scene, move, handles);
        run_view(&t, &scene, &cam, 12, check);
        fixture_clear();
        scene_data_free(&scene);
    }
    conclude();
}

static void picks_match_the_reference_in_every_mode(void **state) {
    (void)state;
    run_random_scenes(6 * MODE_COUNT, UNMOVED, check_every_mode);
}

static void lists_match_the_reference(void **state) {
    (void)state;
    run_random_scenes(4 * MODE_COUNT, UNMOVED, check_lists);
}

static void answers_hold_when_scaled_up_a_million_times(void **state) {
    (void)state;
    run_random_scenes(2 * MODE_COUNT, &(scale_offset){.scale = 1e6}, check_every_mode);
}

static void answers_hold_when_scaled_down_a_million_times(void **state) {
    (void)state;
    run_random_scenes(2 * MODE_COUNT, &(scale_offset){.scale = 1e-6}, check_every_mode);
}

/* A pixel is about a millimetre. */
static void answers_hold_at_survey_coordinates(void **state) {
    (void)state;
    run_random_scenes(2 * MODE_COUNT, &(scale_offset){0.05, {540000, 5094171, 312}},
                      check_every_mode);
}

static void the_engines_agree(void **state) {
    (void)state;
    run_random_scenes(2 * MODE_COUNT, UNMOVED, compare_engines);
}

static void edit_at_random(trial *t, scene_data *scene, const glpick_object *handles) {
    const uint32_t i = random_below(&t->random, scene->object_count);
    object_data *object = &scene->objects[i];
    double *matrices = scene_data_allocate(scene, 2, sizeof(double[16]));
    random_matrix(&t->random, matrices);
    random_matrix(&t->random, matrices + 16);
    switch (random_below(&t->random, 4)) {
    case 0:
        object->mesh.transform = matrices;
        assert_ok(glpick_object_set_transform(fixture.scene, handles[i], matrices));
        break;
    case 1:
        object->mesh.instances = matrices;
        object->mesh.instance_count = 2;
        assert_ok(glpick_object_set_instances(fixture.scene, handles[i], matrices, 2));
        break;
    case 2:
        object->style.flags = random_below(&t->random, 3);
        object->style.cull = (glpick_cull)random_below(&t->random, 3);
        assert_ok(glpick_object_set_style(fixture.scene, handles[i], &object->style));
        break;
    default: {
        /* One matrix for all the vertices keeps flat faces flat. */
        float *xyz = scene_data_allocate(scene, object->mesh.vertex_count, sizeof(float[3]));
        for (uint32_t v = 0; v < object->mesh.vertex_count; v++) {
            double p[3];
            mesh_position(&object->mesh, v, p);
            matrix_apply(matrices, p, p);
            for (int k = 0; k < 3; k++)
                xyz[3 * v + k] = (float)p[k];
        }
        object->mesh.positions = xyz;
        object->mesh.position_type = GLPICK_FLOAT;
        object->mesh.position_stride = 0;
        assert_ok(glpick_object_move_vertices(
            fixture.scene, handles[i],
            &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .positions = xyz,
                                .count = object->mesh.vertex_count}));
    }
    }
}

static void picks_follow_random_edits(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < fixture_rounds(2 * MODE_COUNT); seed++) {
        trial t = {.random = {seed}, .move = UNMOVED};
        glpick_object handles[MAX_OBJECTS];
        scene_data scene = random_scene(&t.random, MODE_NUMBER(seed));
        const camera cam = random_camera(&t.random);
        load_scene(&scene, UNMOVED, handles);
        for (int edit = 0; edit < 5; edit++) {
            (void)snprintf(t.name, sizeof t.name, "seed %u after %d edits", seed, edit);
            run_view(&t, &scene, &cam, 4, check_every_mode);
            edit_at_random(&t, &scene, handles);
        }
        fixture_clear();
        scene_data_free(&scene);
    }
    conclude();
}

static void run_mesh(const char *name, scene_data scene) {
    trial t = {.random = {1}, .move = UNMOVED};
    glpick_object handle;
    load_scene(&scene, UNMOVED, &handle);
    for (uint32_t view = 0; view < fixture_rounds(2); view++) {
        const camera cam = view % 2 ? random_camera(&t.random) : plain_camera(&t.random, 640, 480);
        (void)snprintf(t.name, sizeof t.name, "%s, view %u", name, view);
        run_view(&t, &scene, &cam, 12, check_every_mode);
    }
    scene_data_free(&scene);
}

static void picks_match_the_reference_on_a_mesh_finer_than_the_pixels(void **state) {
    (void)state;
    run_mesh("knot", knot_scene(400, 32));
    conclude_up_to(GLPICK_KIND_TRIANGLE);
}

static void move_a_few_vertices(trial *t, scene_data *scene, glpick_object handle) {
    const glpick_mesh_desc *mesh = &scene->objects[0].mesh;
    for (int moves = 0; moves < 10; moves++) {
        const uint32_t vertex = random_below(&t->random, (uint32_t)mesh->vertex_count);
        float *xyz = (float *)mesh->positions + 3 * vertex;
        for (int i = 0; i < 3; i++)
            xyz[i] += (float)random_between(&t->random, -0.6, 0.6);
        assert_ok(glpick_object_move_vertices(
            fixture.scene, handle,
            &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .positions = xyz,
                                .vertices = &vertex, .count = 1}));
    }
}

static void picks_match_the_reference_on_slivers_as_they_move(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < fixture_rounds(2); seed++) {
        trial t = {.random = {seed}, .move = UNMOVED};
        glpick_object handle;
        scene_data scene = pipes_scene(&t.random);
        load_scene(&scene, UNMOVED, &handle);
        for (int round = 0; round < 2; round++) {
            const camera cam =
                seed % 2 ? random_camera(&t.random) : plain_camera(&t.random, 640, 480);
            (void)snprintf(t.name, sizeof t.name, "pipes %u, round %d", seed, round);
            run_view(&t, &scene, &cam, 4, check_every_mode);
            run_view(&t, &scene, &cam, 2, check_lists);
            move_a_few_vertices(&t, &scene, handle);
        }
        scene_data_free(&scene);
    }
    conclude_up_to(GLPICK_KIND_TRIANGLE);
}

static void picks_match_the_reference_in_a_thicket(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < fixture_rounds(6); seed++) {
        trial t = {.random = {seed}, .move = UNMOVED};
        glpick_object handle;
        scene_data scene = thicket_scene(&t.random);
        const camera cam = seed % 2 ? random_camera(&t.random) : plain_camera(&t.random, 200, 150);
        load_scene(&scene, UNMOVED, &handle);
        (void)snprintf(t.name, sizeof t.name, "thicket %u", seed);
        run_view(&t, &scene, &cam, 8, check_every_mode);
        scene_data_free(&scene);
    }
    conclude_up_to(GLPICK_KIND_TRIANGLE);
}

static void picks_match_the_reference_on_public_meshes(void **state) {
    (void)state;
    static const char *const names[] = {"obj/spot_quadrangulated.obj",
                                        "obj/suzanne.obj",
                                        "obj/wingnut.obj",
                                        "obj/quadknot.obj",
                                        "obj/cornell_box.obj",
                                        "off/fandisk.off",
                                        "off/chamfer-cube.off",
                                        "off/L.off"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        run_mesh(names[i], public_mesh_scene(names[i]));
    conclude();
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(picks_match_the_reference_in_every_mode),
        FIXTURE_TEST(lists_match_the_reference),
        FIXTURE_TEST(answers_hold_when_scaled_up_a_million_times),
        FIXTURE_TEST(answers_hold_when_scaled_down_a_million_times),
        FIXTURE_TEST(answers_hold_at_survey_coordinates),
        FIXTURE_TEST(picks_follow_random_edits),
        FIXTURE_TEST(picks_match_the_reference_on_a_mesh_finer_than_the_pixels),
        FIXTURE_TEST(picks_match_the_reference_on_slivers_as_they_move),
        FIXTURE_TEST(picks_match_the_reference_in_a_thicket),
        FIXTURE_TEST(picks_match_the_reference_on_public_meshes),
        FIXTURE_TEST(the_engines_agree), /* last, since it needs GL */
    };
    return fixture_run(tests, COUNT_OF(tests) - (argc >= 2), argc < 2);
}
