/* Many pixels or rays in one call. Each answer must be that of the single call, to the last bit. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define V(...) ((double[]){__VA_ARGS__})
#define RAYS(...) (&(glpick_ray_arrays){GLPICK_SIZED(glpick_ray_arrays), __VA_ARGS__})
#define RAY_QUERY(...) (&(glpick_ray_query){GLPICK_SIZED(glpick_ray_query), __VA_ARGS__})
#define HITS(...) (&(glpick_hit_arrays){GLPICK_SIZED(glpick_hit_arrays), __VA_ARGS__})

enum { MOST = 600 };

static struct {
    int32_t kinds[MOST], objects[MOST], instances[MOST], primitives[MOST], dimensions[MOST],
        tags[MOST], vertices[MOST][4], weight_corners[MOST][3];
    double positions[MOST][3], depths[MOST], distances_px[MOST], normals[MOST][3], uvs[MOST][2],
        weights[MOST][3], corners[MOST][12];
} out;
static double xy[MOST][2], origins[MOST][3], directions[MOST][3], lengths[MOST];
static uint32_t seed;
static unsigned hit_count;

/* The library takes shortcuts when few arrays are asked for, so the seed chooses which are. */
static glpick_hit_arrays some_arrays(void) {
    memset(&out, 0x55, sizeof out);
    glpick_hit_arrays hits = *HITS(.objects = out.objects, .instances = out.instances,
                                   .primitives = out.primitives, .depths = out.depths);
    if (seed % 4 == 3)
        hits.distances_px = out.distances_px;
    if (seed % 8 >= 3 && seed % 8 <= 5)
        hits.corners = out.corners[0];
    if (seed % 4 == 0)
        return hits;
    hits.kinds = out.kinds;
    hits.dimensions = out.dimensions;
    hits.tags = out.tags;
    hits.vertices = out.vertices[0];
    hits.positions = out.positions[0];
    hits.normals = out.normals[0];
    hits.uvs = out.uvs[0];
    hits.weights = out.weights[0];
    hits.weight_corners = out.weight_corners[0];
    return hits;
}

static void expect_integers(const char *name, const int32_t *array, size_t index, size_t width,
                            const uint32_t *expected, bool missed) {
    for (size_t i = 0; array && i < width; i++)
        assert_that(array[index * width + i] == (missed ? -1 : (int32_t)expected[i]),
                    "seed %u: %s[%u] has %d, and not %d", seed, name, (unsigned)index,
                    array[index * width + i], missed ? -1 : (int32_t)expected[i]);
}

static void expect_doubles(const char *name, const double *array, size_t index, size_t width,
                           const double *expected, bool missed) {
    for (size_t i = 0; array && i < width; i++)
        assert_that(missed ? isnan(array[index * width + i])
                           : array[index * width + i] == expected[i],
                    "seed %u: %s[%u] has %.17g, and not %.17g", seed, name, (unsigned)index,
                    array[index * width + i], expected[i]);
}

static void expect_hit(const glpick_hit_arrays *hits, size_t i, glpick_hit hit) {
    const bool missed = hit.kind == GLPICK_MISS;
    hit_count += !missed;
    expect_integers("kinds", hits->kinds, i, 1, &(uint32_t){hit.kind}, false);
    expect_integers("objects", hits->objects, i, 1, &hit.object.index, missed);
    expect_integers("instances", hits->instances, i, 1, &hit.instance, missed);
    expect_integers("primitives", hits->primitives, i, 1, &hit.primitive, missed);
    expect_integers("dimensions", hits->dimensions, i, 1, &(uint32_t){hit.dimension}, missed);
    expect_integers("tags", hits->tags, i, 1, &hit.tag, missed);
    expect_integers("vertices", hits->vertices, i, 4, hit.vertices, missed);
    expect_integers("weight_corners", hits->weight_corners, i, 3, hit.weight_corners, missed);
    expect_doubles("depths", hits->depths, i, 1, missed ? V(INFINITY) : &hit.depth, false);
    expect_doubles("distances_px", hits->distances_px, i, 1, &hit.distance_px, missed);
    expect_doubles("positions", hits->positions, i, 3, hit.position, missed);
    expect_doubles("normals", hits->normals, i, 3, hit.normal, missed);
    expect_doubles("uvs", hits->uvs, i, 2, hit.uv, missed);
    expect_doubles("weights", hits->weights, i, 3, hit.weights, missed);
    double corners[12];
    memcpy(corners, hit.corners, sizeof corners);
    expect_doubles("corners", hits->corners, i, 12, corners, missed);
}

static void compare_pixels(const glpick_query *query, size_t count) {
    const glpick_hit_arrays hits = some_arrays();
    assert_ok(glpick_pick_many(fixture.picker, &fixture.view, query, xy[0], count, &hits));
    for (size_t i = 0; i < count; i++) {
        glpick_query single = *query;
        single.x = xy[i][0];
        single.y = xy[i][1];
        expect_hit(&hits, i, fixture_pick(&single));
    }
}

static void compare_rays(const glpick_ray_query *query, size_t count) {
    const glpick_hit_arrays hits = some_arrays();
    assert_ok(glpick_cast_rays(fixture.picker,
                               RAYS(.count = count, .origins = origins[0],
                                    .directions = directions[0], .lengths = lengths),
                               query, &hits));
    for (size_t i = 0; i < count; i++) {
        glpick_ray ray = {.length = lengths[i]};
        memcpy(ray.origin, origins[i], sizeof ray.origin);
        memcpy(ray.direction, directions[i], sizeof ray.direction);
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        assert_ok(glpick_cast_ray(fixture.picker, &ray, query, &hit));
        expect_hit(&hits, i, hit);
    }
}

static void arrays_get_the_fields_of_each_hit(void **state) {
    (void)state;
    ADD(GLPICK_POINTS, XYZ(O(90, 90)));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 40, 40, 10), RECT(50, 0, 90, 40, 20)),
        .face_tags = (uint32_t[]){7, 8});
    seed = 3;
    const glpick_hit_arrays hits = some_arrays();
    assert_ok(glpick_pick_many(fixture.picker, &fixture.view,
                               QUERY(0, 0, GLPICK_PICK_PRIMITIVE, .flags = GLPICK_SUBPIXEL),
                               V(60, 30, 45, 70, 87, 86, -1, 5), 4, &hits));
    assert_memory_equal(out.kinds, ((int32_t[]){GLPICK_KIND_QUAD, 0, GLPICK_KIND_POINT, 0}), 16);
    assert_memory_equal(out.objects, ((int32_t[]){1, -1, 0, -1}), 16);
    assert_memory_equal(out.primitives, ((int32_t[]){1, -1, 0, -1}), 16);
    assert_memory_equal(out.tags, ((int32_t[]){8, -1, -1, -1}), 16);
    assert_memory_equal(out.vertices[0], ((int32_t[]){4, 5, 6, 7}), 16);
    assert_memory_equal(out.weight_corners[0], ((int32_t[]){0, 1, 2}), 12);
    assert_xyz(out.weights[0], 0.25, 0.5, 0.25, 1e-12);
    assert_xyz(out.positions[0], 60, 70, -20, 1e-12);
    assert_xyz(out.corners[0] + 9, 90, 100, -20, 0);
    assert_xyz(out.normals[0], 0, 0, 1, 1e-12);
    assert_near(out.depths[0], 20, 1e-12);
    assert_near(out.distances_px[2], 5, 1e-12);
    assert_true(isinf(out.depths[1]) && isnan(out.positions[1][2]));
    assert_int_equal(out.kinds[4], 0x55555555);
}

static void rays_may_share_an_origin_or_a_direction(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, CUBE);
    const glpick_hit_arrays *hits = HITS(.primitives = out.primitives, .depths = out.depths);
    assert_ok(
        glpick_cast_rays(fixture.picker,
                         RAYS(.flags = GLPICK_ONE_ORIGIN, .count = 3, .origins = V(0, 0, -4.5),
                              .directions = V(0, 0, 9, 0, 0, -1, 2, 0, 0)),
                         NULL, hits));
    assert_memory_equal(out.primitives, ((int32_t[]){0, 1, 4}), 12);
    assert_xyz(out.depths, 0.5, 1.5, 1, 1e-12);
    assert_ok(glpick_cast_rays(fixture.picker,
                               RAYS(.flags = GLPICK_ONE_DIRECTION, .count = 3,
                                    .origins = V(0, 0, 0, 0, 0, -5, 0, 0, 0),
                                    .directions = V(0, 0, -1), .lengths = V(4, 0, 3.9)),
                               NULL, hits));
    assert_memory_equal(out.primitives, ((int32_t[]){0, 1, -1}), 12);
}

static void expect_failure(glpick_status status, glpick_status expected, const char *words) {
    assert_int_equal(status, expected);
    assert_mentions(glpick_picker_error(fixture.picker), words);
}

static void bad_input_is_named(void **state) {
    (void)state;
    enum { COUNT = 5000 };
    glpick_picker *picker = fixture.picker;
    const glpick_view *view = &fixture.view;
    const glpick_query *faces = QUERY(NAN, NAN, GLPICK_PICK_FACE);
    const glpick_hit_arrays *none = HITS(.reserved = 0);
    double *numbers = test_allocate(COUNT, sizeof(double[3]));
    for (size_t i = 0; i < 3 * (size_t)COUNT; i++)
        numbers[i] = 1;
    glpick_ray_arrays rays = *RAYS(.count = COUNT, .origins = numbers, .directions = numbers);
    assert_ok(glpick_cast_rays(picker, &rays, NULL, none));
    assert_ok(glpick_pick_many(picker, view, faces, numbers, COUNT, none));
    assert_ok(glpick_cast_rays(picker, RAYS(.count = 0), NULL, none));
    assert_ok(glpick_pick_many(picker, view, faces, NULL, 0, none));

    numbers[3 * 3072] = INFINITY;
    memset(numbers + 3 * 2047, 0, sizeof(double[3]));
    const glpick_status bad = GLPICK_ERROR_ARGUMENT;
    expect_failure(glpick_cast_rays(picker, &rays, NULL, none), bad,
                   "ray 2047: the ray's direction");
    expect_failure(glpick_cast_rays(picker, &rays, RAY_QUERY(.target = GLPICK_RAY_BOXES), none),
                   bad, "ray 2047");
    expect_failure(glpick_pick_many(picker, view, faces, numbers, COUNT, none), bad, "pixel 4608");
    rays.lengths = V(1, -1);
    rays.count = 2;
    expect_failure(glpick_cast_rays(picker, &rays, NULL, none), bad, "ray 1: the ray's length");
    rays.flags = 4;
    expect_failure(glpick_cast_rays(picker, &rays, NULL, none), bad, "flags");
    expect_failure(glpick_cast_rays(picker, RAYS(.count = 1), NULL, none), bad, "origins");
    expect_failure(glpick_cast_rays(picker, NULL, NULL, none), bad, "glpick_ray_arrays");
    expect_failure(glpick_pick_many(picker, view, faces, NULL, 1, none), bad, "pixels");
    expect_failure(glpick_pick_many(picker, view, faces, numbers, 1, NULL), bad,
                   "glpick_hit_arrays");
    expect_failure(glpick_pick_many(picker, view, QUERY(0, 0, 0, .engine = GLPICK_ENGINE_COLOR),
                                    numbers, 1, none),
                   GLPICK_ERROR_UNSUPPORTED, "ray engine");
    assert_status(glpick_cast_rays(NULL, &rays, NULL, none), bad);
    assert_status(glpick_pick_many(NULL, view, faces, numbers, 1, none), bad);
    free(numbers);
}

/* One seed's scene, which is loaded, and a view of it. The reference has it unmoved. */
typedef struct trial {
    test_random random;
    scene_data scene;
    const scale_offset *move;
    reference *ref;
} trial;

/* Some scenes have oriented nodes, or deep BVHs, or every face twice. Pixels share a traversal in a
 * small viewport, and are too far apart for that in a large one. */
static void begin_trial(trial *t, bool moves) {
    static const scale_offset MOVES[] = {
        {.scale = 1}, {.scale = 1e6}, {.scale = 1e-6}, {1, {4e6, -7e6, 2e5}}, {.scale = 1}};
    t->random = (test_random){seed};
    t->scene = seed % 11 == 5   ? pipes_scene(&t->random)
               : seed % 11 == 9 ? knot_scene(60, 9)
                                : random_scene(&t->random, MODE_NUMBER(seed / 2));
    for (uint32_t i = 0; moves && i < t->scene.object_count; i++) {
        object_data *object = &t->scene.objects[i];
        object->style.layers = 1 + random_below(&t->random, 3);
        object->style.flags |= random_chance(&t->random, 0.1) ? GLPICK_POINTS_OCCLUDE : 0;
        object->mask.flags |= random_chance(&t->random, 0.3) ? GLPICK_MATERIAL_BLENDED : 0;
    }
    if (moves && random_chance(&t->random, 0.2))
        t->scene.objects[t->scene.object_count++] = t->scene.objects[0];
    t->move = &MOVES[moves ? random_below(&t->random, COUNT_OF(MOVES)) : 0];
    camera cam = random_camera(&t->random);
    for (int i = 2; i < 4 && seed % 3; i++)
        cam.window.viewport[i] *= 30;
    const glpick_view unmoved = camera_view(&cam, UNMOVED);
    glpick_object handles[MAX_OBJECTS];
    t->ref = reference_create(&t->scene, &unmoved);
    fixture.view = camera_view(&cam, t->move);
    load_scene(&t->scene, t->move, handles);
}

static void end_trial(trial *t) {
    reference_destroy(t->ref);
    fixture_clear();
    scene_data_free(&t->scene);
}

/* Exactly on a vertex or an edge, or else inside a primitive. */
static ref_point some_point(trial *t) {
    if (!t->ref->primitives.count)
        return ref_project(t->ref, V(0, 0, 0));
    const ref_element *primitive =
        &t->ref->primitives.at[random_below(&t->random, t->ref->primitives.count)];
    const uint32_t corner = random_below(&t->random, primitive->corner_count);
    ref_point point = ref_corner(t->ref, primitive, corner)->at;
    for (uint32_t i = 1, steps = random_below(&t->random, 3); i <= steps; i++)
        point = point_between(
            &point, &ref_corner(t->ref, primitive, (corner + i) % primitive->corner_count)->at,
            random_between(&t->random, 0, 1));
    return point;
}

/* The first half are scattered. The rest are in blocks, as a grid's are, each with one that is
 * aimed. They are in the viewport's pixels. */
static void choose_pixels(trial *t, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t in_block = i < count / 2 ? 0 : i % 64;
        const ref_point point = some_point(t);
        const size_t row = in_block / 16;
        xy[i][0] = in_block ? xy[i - in_block][0] + (double)(in_block % 16) : point.x / point.w;
        xy[i][1] = in_block ? xy[i - in_block][1] + (double)row : point.y / point.w;
    }
}

static bool is_even(void *context, const glpick_hit *candidate) {
    (void)context;
    return (candidate->primitive + candidate->nearest_vertex) % 2 == 0;
}

static void pixels_get_what_single_picks_do(void **state) {
    (void)state;
    static const uint32_t MODES[] = {GLPICK_PICK_PRIMITIVE, GLPICK_PICK_POINT, GLPICK_PICK_LINE,
                                     GLPICK_PICK_AUTO,      GLPICK_PICK_QUAD,  GLPICK_PICK_OBJECT};
    hit_count = 0;
    for (seed = 0; seed < fixture_rounds(150); seed++) {
        trial t;
        begin_trial(&t, true);
        choose_pixels(&t, MOST);
        pixels_to_cursor(&fixture.view, xy[0], 2 * (size_t)MOST);
        glpick_query query = *QUERY(0, 0, GLPICK_PICK_FACE, .flags = GLPICK_SUBPIXEL);
        compare_pixels(&query, MOST);
        query.layers = random_below(&t.random, 3);
        query.flags = random_below(&t.random, 4);
        query.filter = random_chance(&t.random, 0.2) ? is_even : NULL;
        compare_pixels(&query, MOST);
        query.mode = MODES[random_below(&t.random, COUNT_OF(MODES))];
        query.radius_px = random_chance(&t.random, 0.5) ? 2.5 : 0;
        query.crease_degrees = random_chance(&t.random, 0.2) ? 30 : 0;
        compare_pixels(&query, 70);
        end_trial(&t);
    }
    assert_true(hit_count > 30000);
}

/* A ray may come from near or far, along an axis or not, and start or end exactly at its point. */
static void choose_rays(trial *t) {
    static const double DISTANCES[] = {0, 0.01, 1, 3, 3, 1e3, 1e7};
    for (size_t i = 0; i < MOST; i++) {
        const ref_point point = some_point(t);
        const uint32_t flat_axes = random_chance(&t->random, 0.3) ? random_below(&t->random, 7) : 0;
        const double back =
            DISTANCES[random_below(&t->random, COUNT_OF(DISTANCES))] * t->move->scale;
        double *direction = directions[i];
        for (int axis = 0; axis < 3; axis++) {
            direction[axis] = random_between(&t->random, -1, 1) * (flat_axes >> axis & 1 ? 0 : 1);
            origins[i][axis] =
                t->move->scale * point.world[axis] + t->move->offset[axis] - back * direction[axis];
        }
        lengths[i] = back * sqrt(dot3(direction, direction)) * random_below(&t->random, 3);
    }
}

static void rays_get_what_single_casts_do(void **state) {
    (void)state;
    hit_count = 0;
    for (seed = 0; seed < fixture_rounds(150); seed++) {
        trial t;
        begin_trial(&t, true);
        choose_rays(&t);
        compare_rays(NULL, MOST);
        glpick_ray_query query =
            *RAY_QUERY(.target = (glpick_ray_target)(seed % 7 < 3 ? seed % 7 : 0));
        query.layers = random_below(&t.random, 3);
        query.flags = random_below(&t.random, 2);
        query.filter = random_chance(&t.random, 0.3) ? is_even : NULL;
        compare_rays(&query, 130);
        end_trial(&t);
    }
    assert_true(hit_count > 30000);
}

static void expect_front(const trial *t, size_t i, const double pixel[2]) {
    const ref_front front = ref_front_at(t->ref, pixel[0], pixel[1], 1e-4);
    bool allowed = out.objects[i] < 0 && front.background;
    for (uint32_t k = 0; k < front.count; k++) {
        const ref_element *face = &t->ref->primitives.at[front.pieces[k]->face];
        allowed |= out.objects[i] < 0 ? face->drawn == NO
                                      : (int32_t)face->object == out.objects[i] &&
                                            (int32_t)face->instance == out.instances[i] &&
                                            (int32_t)face->number == out.primitives[i];
    }
    assert_that(allowed, "seed %u: the face at (%g, %g) is wrong", seed, pixel[0], pixel[1]);
    hit_count += out.objects[i] >= 0;
}

static void pixels_and_their_rays_match_the_reference(void **state) {
    (void)state;
    enum { COUNT = 256 };
    hit_count = 0;
    for (seed = 0; seed < fixture_rounds(4 * MODE_COUNT); seed++) {
        trial t;
        begin_trial(&t, false);
        double pixels[COUNT][2];
        const int32_t *size = fixture.view.viewport + 2;
        for (size_t i = 0; i < COUNT; i++) {
            const bool in_row = i >= COUNT / 2 && i % 64;
            pixels[i][0] = in_row ? fmod(pixels[i - 1][0] + 1, size[0])
                                  : random_between(&t.random, 0, size[0]);
            pixels[i][1] = in_row ? pixels[i - 1][1] : random_between(&t.random, 0, size[1]);
            memcpy(xy[i], pixels[i], sizeof *xy);
            pixels_to_cursor(&fixture.view, xy[i], 2);
            glpick_ray ray;
            assert_ok(glpick_cursor_ray(&fixture.view, xy[i][0], xy[i][1], &ray, NULL));
            memcpy(origins[i], ray.origin, sizeof ray.origin);
            memcpy(directions[i], ray.direction, sizeof ray.direction);
            lengths[i] = ray.length;
        }
        const glpick_hit_arrays hits = some_arrays();
        assert_ok(glpick_pick_many(fixture.picker, &fixture.view,
                                   QUERY(0, 0, GLPICK_PICK_FACE, .flags = GLPICK_SUBPIXEL), xy[0],
                                   COUNT, &hits));
        for (size_t i = 0; i < COUNT; i++)
            expect_front(&t, i, pixels[i]);
        memset(&out, 0x55, sizeof out);
        assert_ok(glpick_cast_rays(fixture.picker,
                                   RAYS(.count = COUNT, .origins = origins[0],
                                        .directions = directions[0], .lengths = lengths),
                                   NULL, &hits));
        for (size_t i = 0; i < COUNT; i++)
            expect_front(&t, i, pixels[i]);
        end_trial(&t);
    }
    assert_true(hit_count > 2000);
}

/* Rays along the Z axis and pixels of camera_o(), in rows over the square from 10 to 20. */
static void compare_over_square(void) {
    for (size_t i = 0; i < MOST; i++) {
        const size_t row = i / 25;
        xy[i][0] = 9 + 0.5 * (double)(i % 25);
        xy[i][1] = 9 + 0.5 * (double)row;
        memcpy(origins[i], V(O_AT(xy[i][0], xy[i][1], 0)), sizeof *origins);
        memcpy(directions[i], V(0, 0, -1), sizeof *directions);
        lengths[i] = 0;
    }
    hit_count = 0;
    compare_pixels(QUERY(0, 0, GLPICK_PICK_FACE, .flags = GLPICK_SUBPIXEL), MOST);
    compare_rays(NULL, MOST);
    assert_int_equal(hit_count, 2 * 21 * 21);
}

/* So many faces on one ray are past what a batch takes on. The sheets are closer than rounding to
 * their neighbours, but not to all the others. */
static void a_deep_stack_of_sheets_gets_what_single_calls_do(void **state) {
    (void)state;
    enum { SHEETS = 400 };
    static double sheets[SHEETS][12];
    for (seed = 0; seed < 3; seed++) {
        for (uint32_t i = 0; i < SHEETS; i++)
            memcpy(sheets[i],
                   V(RECT(10, 10, 20, 20, 10 + 1e-6 * seed * seed * ((i + 9) * 7 % SHEETS))),
                   sizeof *sheets);
        ADD(GLPICK_QUADS, .position_type = GLPICK_DOUBLE, .positions = sheets,
            .vertex_count = 4 * (size_t)SHEETS);
        compare_over_square();
        fixture_clear();
    }
}

/* Each group of triangles is twice as large as the last, which makes the BVH very deep. All their
 * AABBs hold the rays, so the traversal's stack fills. Only the last two are hit. */
static void a_lopsided_bvh_gets_what_single_calls_do(void **state) {
    (void)state;
    enum { LEVELS = 80, EACH = 40 };
    static double triangles[LEVELS * EACH][9];
    for (int i = 0; i < LEVELS * EACH; i++) {
        const double size = ldexp(200 + i % EACH, i / EACH);
        memcpy(triangles[i], V(0, size, -10, size, size, -10, size, 0, -10), sizeof *triangles);
    }
    memcpy(triangles[LEVELS * EACH - 2], V(O_AT(10, 10, 60), O_AT(10, 20, 60), O_AT(20, 20, 60)),
           sizeof *triangles);
    memcpy(triangles[LEVELS * EACH - 1], V(O_AT(10, 10, 60), O_AT(20, 20, 60), O_AT(20, 10, 60)),
           sizeof *triangles);
    ADD(GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = triangles,
        .vertex_count = 3 * (size_t)LEVELS * EACH);
    seed = 0;
    compare_over_square();
}

/* Floats cannot hold both the grid and the stray vertex, nor the grid seen from far away. */
static void a_vast_scene_gets_what_single_calls_do(void **state) {
    (void)state;
    seed = 2;
    for (int exponent = 4; exponent < 30; exponent += 5) {
        const double away = pow(10, exponent);
        fixture_add_grid(GLPICK_TRIANGLES, 20, 10, 20);
        ADD(GLPICK_TRIANGLES,
            XYZ(O(30, 30), O(30, 40), O(away, 35), O(-9, 0), O(0, -9), O_AT(-away, -away, away)));
        for (size_t i = 0; i < MOST; i++) {
            const size_t row = i / 25;
            const double back = i % 2 ? 1 : away;
            memcpy(directions[i], V(0.25, 0.5, -1), sizeof *directions);
            memcpy(origins[i],
                   V(O_AT(9 + 0.5 * (double)(i % 25) - back / 4, 9 + 0.5 * (double)row + back / 2,
                          10 - back)),
                   sizeof *origins);
            lengths[i] = 0;
        }
        hit_count = 0;
        compare_rays(NULL, MOST);
        assert_true(hit_count >= 21 * 21 / 2);
        fixture_clear();
    }
}

static void pixels_may_be_all_in_one_place_or_any_distance_apart(void **state) {
    (void)state;
    static const double SPANS[][2] = {
        {0, 0}, {0, 0.01}, {0.01, 0}, {1e-320, 1e305}, {5e305, 5e305}};
    fixture_add_grid(GLPICK_QUADS, 10, 0, 100);
    seed = 0;
    for (size_t k = 0; k < COUNT_OF(SPANS); k++) {
        for (size_t i = 0; i < MOST; i++)
            for (size_t axis = 0; axis < 2; axis++)
                xy[i][axis] = 50 + SPANS[k][axis] * ((double)i - MOST / 2.0) * (double)(i % 2);
        hit_count = 0;
        compare_pixels(QUERY(0, 0, GLPICK_PICK_FACE, .flags = GLPICK_SUBPIXEL), MOST);
        assert_true(hit_count >= MOST / 2);
    }
}

static void edits_are_seen_by_the_next_call(void **state) {
    (void)state;
    glpick_object tiles[100];
    seed = 1;
    for (int i = 0; i < 100; i++) {
        const int x = 10 + i % 10, y = 10 + i / 10;
        tiles[i] = ADD(GLPICK_QUADS, XYZ(RECT(x, y, x + 1, y + 1, 10)));
    }
    compare_over_square();
    ADD(GLPICK_QUADS, XYZ(RECT(10, 10, 20, 20, 30)));
    for (int i = 0; i < 100; i++) {
        assert_ok(
            i % 3 ? glpick_scene_remove(fixture.scene, tiles[i])
                  : glpick_object_set_transform(fixture.scene, tiles[i], V(TRANSLATION(0, 0, -i))));
        if (i % 20 == 19)
            compare_over_square();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(arrays_get_the_fields_of_each_hit),
        FIXTURE_TEST(rays_may_share_an_origin_or_a_direction),
        FIXTURE_TEST(bad_input_is_named),
        FIXTURE_TEST(pixels_get_what_single_picks_do),
        FIXTURE_TEST(rays_get_what_single_casts_do),
        FIXTURE_TEST(pixels_and_their_rays_match_the_reference),
        FIXTURE_TEST(a_deep_stack_of_sheets_gets_what_single_calls_do),
        FIXTURE_TEST(a_lopsided_bvh_gets_what_single_calls_do),
        FIXTURE_TEST(a_vast_scene_gets_what_single_calls_do),
        FIXTURE_TEST(pixels_may_be_all_in_one_place_or_any_distance_apart),
        FIXTURE_TEST(edits_are_seen_by_the_next_call),
    };
    return RUN_WITHOUT_GL(tests);
}
