/* Among coincident faces the first drawn wins, however it is asked. Each scene has two sheets on
 * one tilted plane. Which of them a pixel shows follows from the plane's own coordinates. */
#include "fixture.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

#define FACE GLPICK_PICK_FACE
enum { WIDTH = 300, HEIGHT = 90, MOST_CELLS = 40, MOST_CORNERS = 6 * MOST_CELLS * MOST_CELLS };
/* Nearer than this to a sheet's outline, in the plane, either answer may be right. */
#define OUTLINE_DOUBT 0.02

typedef struct plane {
    double origin[3], axes[3][3]; /* two along it, then its normal */
} plane;

/* A square in the plane, as a grid of triangles. */
typedef struct sheet {
    double half_size, lift; /* the lift is along the normal, towards the eye */
    uint32_t cells;
    bool other_diagonal, reversed;
    uint32_t first_corner;
} sheet;

typedef enum grouping { ONE_MESH, TWO_OBJECTS, TWO_INSTANCES } grouping;

/* The doubles were floats once, and the text has four decimals. */
typedef enum precision { FLOATS, DOUBLES, TEXT } precision;
#define TEXT_STEP 1e-4

typedef struct layout {
    plane plane;
    sheet sheets[2];
    grouping grouping;
    precision precision;
} layout;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static plane random_plane(test_random *random) {
    const double a = random_between(random, 0, 6.28), b = random_between(random, 0.2, 1.2);
    plane made = {.axes = {{cos(a) * cos(b), sin(a) * cos(b), -sin(b)},
                           {-sin(a), cos(a), 0},
                           {cos(a) * sin(b), sin(a) * sin(b), cos(b)}}};
    for (int i = 0; i < 3; i++)
        made.origin[i] = random_between(random, -2, 2);
    return made;
}

static void place(const plane *on, double u, double v, double lift, double point[3]) {
    for (int i = 0; i < 3; i++)
        point[i] = on->origin[i] + u * on->axes[0][i] + v * on->axes[1][i] + lift * on->axes[2][i];
}

static uint32_t triangle_count(const sheet *of) {
    return 2 * of->cells * of->cells;
}

static void write_sheet(const plane *on, const sheet *of, float (*corners)[3]) {
    static const int HALVES[2][2][3] = {{{0, 1, 3}, {0, 3, 2}}, {{0, 1, 2}, {1, 3, 2}}};
    const double step = 2 * of->half_size / of->cells;
    for (uint32_t i = 0; i < 3 * triangle_count(of); i++) {
        const uint32_t cell = i / 6, turned = (i + of->first_corner) % 3;
        const int corner =
            HALVES[of->other_diagonal][i / 3 % 2][of->reversed ? 2 - turned : turned];
        const uint32_t column = cell % of->cells + corner % 2, row = cell / of->cells + corner / 2;
        double point[3];
        place(on, column * step - of->half_size, row * step - of->half_size, of->lift, point);
        for (int axis = 0; axis < 3; axis++)
            corners[i][axis] = (float)point[axis];
    }
}

static void add_corners(const layout *scene, const float *corners, uint32_t triangles,
                        const double *instances) {
    static double widened[2 * MOST_CORNERS * 3];
    for (uint32_t i = 0; i < 9 * triangles; i++)
        widened[i] =
            scene->precision == TEXT ? round(corners[i] / TEXT_STEP) * TEXT_STEP : corners[i];
    ADD(GLPICK_TRIANGLES,
        .position_type = scene->precision == FLOATS ? GLPICK_FLOAT : GLPICK_DOUBLE,
        .position_step = scene->precision == TEXT ? TEXT_STEP : 0,
        .positions = scene->precision == FLOATS ? (const void *)corners : widened,
        .vertex_count = (size_t)3 * triangles, .instances = instances,
        .instance_count = instances ? 2 : 0);
}

/* The second instance is the first, scaled about the plane's origin by a matrix of floats. */
static void add_layout(const layout *scene) {
    static float corners[2 * MOST_CORNERS][3];
    const sheet *sheets = scene->sheets;
    const uint32_t counts[2] = {triangle_count(&sheets[0]), triangle_count(&sheets[1])};
    float(*second)[3] = corners + (size_t)3 * counts[0];
    write_sheet(&scene->plane, &sheets[0], corners);
    write_sheet(&scene->plane, &sheets[1], second);
    const double scale = (float)(sheets[1].half_size / sheets[0].half_size);
    double shift[3], instances[32] = {SCALING(1, 1, 1), SCALING(scale, scale, scale)};
    place(&scene->plane, 0, 0, sheets[1].lift, shift);
    for (int i = 0; i < 3; i++)
        instances[28 + i] = (float)(shift[i] - scale * scene->plane.origin[i]);
    add_corners(scene, corners[0], counts[0] + (scene->grouping == ONE_MESH ? counts[1] : 0),
                scene->grouping == TWO_INSTANCES ? instances : NULL);
    if (scene->grouping == TWO_OBJECTS)
        add_corners(scene, second[0], counts[1], NULL);
}

static void look_at_plane(const plane *on, test_random *random) {
    double eye[3];
    place(on, random_between(random, -3, 3), random_between(random, -3, 3),
          random_between(random, 2, 4), eye);
    fixture.view.viewport[2] = WIDTH;
    fixture.view.viewport[3] = HEIGHT;
    assert_ok(glpick_view_look_at(&fixture.view, eye, on->origin, on->axes[1], NULL));
    assert_ok(random_chance(random, 0.5)
                  ? glpick_view_perspective(&fixture.view, 20, 0.1, 20, NULL)
                  : glpick_view_orthographic(&fixture.view, 1.5, 0.1, 20, NULL));
}

static glpick_ray ray_through(int x, int y) {
    glpick_ray ray;
    assert_ok(glpick_cursor_ray(&fixture.view, x + 0.5, y + 0.5, &ray, NULL));
    return ray;
}

enum { NO_SHEET = -1, IN_DOUBT = -2 };

static int expected_sheet(const layout *scene, int x, int y) {
    const plane *on = &scene->plane;
    const glpick_ray ray = ray_through(x, y);
    double offset[3];
    for (int i = 0; i < 3; i++)
        offset[i] = ray.origin[i] - on->origin[i];
    const double along = -dot(offset, on->axes[2]) / dot(ray.direction, on->axes[2]);
    for (int i = 0; i < 3; i++)
        offset[i] += along * ray.direction[i];
    const double away = fmax(fabs(dot(offset, on->axes[0])), fabs(dot(offset, on->axes[1])));
    const sheet *sheets = scene->sheets;
    if (fmin(fabs(away - sheets[0].half_size), fabs(away - sheets[1].half_size)) < OUTLINE_DOUBT)
        return IN_DOUBT;
    if (away < sheets[1].half_size && (sheets[1].lift > 0 || away > sheets[0].half_size))
        return 1;
    return away < sheets[0].half_size ? 0 : NO_SHEET;
}

static int sheet_of(const layout *scene, glpick_hit hit) {
    if (!hit.kind)
        return NO_SHEET;
    return hit.object.index || hit.instance || hit.primitive >= triangle_count(&scene->sheets[0]);
}

static glpick_hit pick_by_request(int x, int y) {
    uint64_t ticket;
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_ok(glpick_pick_request(fixture.picker, &fixture.view, QUERY(x, y, FACE), &ticket));
    glpick_status status = GLPICK_PENDING;
    while (status == GLPICK_PENDING) {
        if (fixture.loader)
            glFinish();
        status = glpick_pick_poll(fixture.picker, ticket, &hit);
    }
    assert_ok(status);
    return hit;
}

static glpick_hit first_of(size_t count) {
    return count ? fixture_listed(0) : (glpick_hit){0};
}

static void check_every_query(const layout *scene, uint32_t seed, int x, int y, int expected) {
    const glpick_ray ray = ray_through(x, y);
    glpick_hit hits[7] = {{GLPICK_SIZED(glpick_hit)}};
    size_t count;
    assert_ok(glpick_cast_ray(fixture.picker, &ray, NULL, &hits[0]));
    assert_ok(glpick_cast_ray_all(fixture.picker, &ray, NULL, &count));
    hits[1] = first_of(count);
    hits[2] = PICK(x, y, FACE);
    hits[3] = pick_by_request(x, y);
    hits[4] = first_of(PICK_ALL(x, y, FACE));
    hits[5] = first_of(PICK_ALL(x, y, GLPICK_PICK_OBJECT));
    hits[6] = PICK(x, y, FACE, .flags = fixture.loader ? GLPICK_PIXELS_ONLY : 0);
    for (int i = 0; i < (int)COUNT_OF(hits); i++)
        assert_that(sheet_of(scene, hits[i]) == expected,
                    "seed %u, (%d, %d): query %d gives sheet %d, not %d", seed, x, y, i,
                    sheet_of(scene, hits[i]), expected);
}

static void check_map(const layout *scene, uint32_t seed) {
    static int32_t ids[HEIGHT][WIDTH][4];
    assert_ok(
        glpick_render_maps(fixture.picker, &fixture.view,
                           &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = ids[0][0]}));
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int x = i % WIDTH, y = i / WIDTH, expected = expected_sheet(scene, x, y);
        const int32_t *id = ids[y][x];
        const glpick_hit mapped = {.kind = id[0] < 0 ? GLPICK_MISS : GLPICK_KIND_TRIANGLE,
                                   .object = {(uint32_t)id[0], 0},
                                   .instance = (uint32_t)id[1],
                                   .primitive = (uint32_t)id[2]};
        assert_that(expected == IN_DOUBT || sheet_of(scene, mapped) == expected,
                    "seed %u, (%d, %d): the map has the wrong sheet", seed, x, y);
        const glpick_hit hit = PICK(x, y, FACE);
        assert_that(hit.kind == mapped.kind && sheet_of(scene, hit) == sheet_of(scene, mapped) &&
                        (!hit.kind || hit.primitive == mapped.primitive),
                    "seed %u, (%d, %d): the map differs from the pick", seed, x, y);
    }
}

typedef void (*sheets_fn)(test_random *random, sheet sheets[2]);

static void check_layouts(sheets_fn make_sheets) {
    unsigned shown = 0;
    for (uint32_t seed = 0; seed < fixture_rounds(9); seed++) {
        test_random random = {seed};
        layout scene = {random_plane(&random), .grouping = seed % 3, .precision = seed / 3 % 3};
        make_sheets(&random, scene.sheets);
        scene.sheets[1].lift *= scene.precision == TEXT ? 40 : 1;
        add_layout(&scene);
        look_at_plane(&scene.plane, &random);
        for (int i = 0; i < 40; i++) {
            const int x = 100 + (int)random_below(&random, 100),
                      y = (int)random_below(&random, HEIGHT);
            const int expected = expected_sheet(&scene, x, y);
            if (expected != IN_DOUBT)
                check_every_query(&scene, seed, x, y, expected);
            shown += expected >= 0;
        }
        if (fixture.loader)
            check_map(&scene, seed);
        fixture_clear();
    }
    assert_true(shown > 150);
}

static sheet random_sheet(test_random *random, double half_size) {
    return (sheet){half_size,
                   0,
                   1 + random_below(random, random_chance(random, 0.5) ? 3 : MOST_CELLS),
                   random_chance(random, 0.5),
                   random_chance(random, 0.5),
                   random_below(random, 3)};
}

static void make_copies(test_random *random, sheet sheets[2]) {
    sheets[0] = sheets[1] = random_sheet(random, 2);
    sheets[1].reversed = random_chance(random, 0.5);
    sheets[1].first_corner = random_below(random, 3);
}

static void make_wall_and_decal(test_random *random, sheet sheets[2]) {
    const int decal = random_chance(random, 0.5);
    sheets[decal] = random_sheet(random, 0.7);
    sheets[!decal] = random_sheet(random, 1.9);
}

/* The gap is a thousandth of a pixel, and some ten times what floats may round. In text it
 * is made six steps. */
static void make_thin_cover(test_random *random, sheet sheets[2]) {
    make_wall_and_decal(random, sheets);
    sheets[1].lift = 1.5e-5;
}

static void a_copy_loses_whatever_its_winding_and_first_corner(void **state) {
    (void)state;
    check_layouts(make_copies);
}

static void of_a_wall_and_a_flush_decal_the_first_drawn_wins(void **state) {
    (void)state;
    check_layouts(make_wall_and_decal);
}

static void a_later_face_in_front_by_a_thin_gap_wins(void **state) {
    (void)state;
    check_layouts(make_thin_cover);
}

/* Far from the origin floats are coarse, and the wedge's two sides are within their rounding of
 * each other at the pixels beside its edge. */
static void the_far_side_of_a_solid_does_not_show_at_its_silhouette(void **state) {
    (void)state;
    enum { FAR = 1 << 22 };
    const float wedge[] = {50, 0, FAR - 10, 50, 100, FAR - 10, 0, 50, FAR - 30,
                           50, 0, FAR - 10, 50, 100, FAR - 10, 0, 50, FAR - 5};
    ADD(GLPICK_TRIANGLES, .positions = wedge, .vertex_count = 6);
    fixture.view.view[14] = -FAR;
    for (int x = 45; x < 50; x++)
        assert_primitive(PICK(x, 50, FACE), 0, 1);
}

/* The decal's left half is a hole, and the wall slopes away to the right. */
static void a_cut_out_decal_wins_only_where_it_is_solid(void **state) {
    (void)state;
    glpick_material *material;
    assert_ok(glpick_material_create(
        fixture.scene,
        &(glpick_material_desc){GLPICK_SIZED(glpick_material_desc), .alpha = (uint8_t[]){0, 255},
                                .width = 2, .height = 1, .cutoff = 0.5},
        &material));
#define ON_WALL(x, y) O_AT(x, y, 10 + (x) / 3.0f + (y) / 7.0f)
    ADD(GLPICK_QUADS,
        .positions = (float[]){ON_WALL(20, 20), ON_WALL(20, 80), ON_WALL(80, 80), ON_WALL(80, 20)},
        .vertex_count = 4, .uvs = (float[]){0, 0, 0, 1, 1, 1, 1, 0}, .materials = &material,
        .material_count = 1);
    glpick_material_release(material);
    ADD(GLPICK_TRIANGLES, .positions = (float[]){ON_WALL(0, 0), ON_WALL(0, 199), ON_WALL(199, 0)},
        .vertex_count = 3);
    for (int i = 0; i < 98 * 98; i += 3) {
        const int x = i % 98, y = i / 98;
        assert_primitive(PICK(x, y, FACE), !(x >= 50 && x < 80 && y >= 20 && y < 80), 0);
    }
}

/* The sides and the diagonal run through pixel centres, where a driver's fill rule decides. */
static void a_later_copy_wins_no_pixel_on_an_edge(void **state) {
    (void)state;
    ADD(GLPICK_QUADS, XYZ(RECT(10.5, 10.5, 20.5, 20.5, 10)));
    ADD(GLPICK_QUADS, XYZ(RECT(10.5, 10.5, 20.5, 20.5, 10 - 1e-7)), INDICES(1, 2, 3, 0),
        .position_step = 1e-6);
    for (int y = 10; y <= 20; y++)
        for (int x = 10; x <= 20; x++)
            assert_primitive(PICK(x, y, FACE), 0, 0);
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_copy_loses_whatever_its_winding_and_first_corner),
        FIXTURE_TEST(of_a_wall_and_a_flush_decal_the_first_drawn_wins),
        FIXTURE_TEST(a_later_face_in_front_by_a_thin_gap_wins),
        FIXTURE_TEST(a_cut_out_decal_wins_only_where_it_is_solid),
        FIXTURE_TEST(a_later_copy_wins_no_pixel_on_an_edge),
        FIXTURE_TEST(the_far_side_of_a_solid_does_not_show_at_its_silhouette),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
