/* A text file's precision is part of its tolerance. */
#include "fixture.h"
#include "support/cameras.h"

#include <glpick/glpick.h>
#include <math.h>
#include <stdio.h>

enum { RESTING = 12, VERTICES = 3 + 3 * RESTING };

typedef struct text_format {
    const char *path, *before_vertices, *before_vertex, *before_triangle, *after_triangle, *face,
        *end;
    int first_index;
} text_format;

/* The headers are for VERTICES. */
static const text_format FORMATS[] = {
    {"ramp.obj", "", "v ", "", "", "f", "", 1},
    {"ramp.off", "OFF\n39 13 0\n", "", "", "", "3", "", 0},
    {"ramp.ply",
     "ply\nformat ascii 1.0\nelement vertex 39\nproperty float x\nproperty float y\n"
     "property float z\nelement face 13\nproperty list uchar int vertex_indices\nend_header\n",
     "", "", "", "3", "", 0},
    {"ramp.stl", "solid ramp\n", "vertex ", "facet normal 0 0 0\nouter loop\n",
     "endloop\nendfacet\n", NULL, "endsolid ramp\n", 0}};

/* How numbers are written, and how far that may move one of the ramp's. */
typedef struct notation {
    char conversion; /* as for printf, or 'r' for 'f' without the zeros at the end */
    int precision;
    double error;
} notation;

static const notation NOTATIONS[] = {{'f', 2, 5e-3}, {'f', 3, 5e-4}, {'f', 4, 5e-5}, {'f', 6, 5e-7},
                                     {'r', 3, 5e-4}, {'r', 5, 5e-6}, {'g', 4, 5e-4}, {'g', 6, 5e-6},
                                     {'e', 3, 5e-4}, {'e', 5, 5e-6}};

static void put_number(bytes *out, notation how, double value) {
    const double unit = pow(10, how.precision);
    if (how.conversion == 'f')
        put_text(out, "%.*f ", how.precision, value);
    else if (how.conversion == 'e')
        put_text(out, "%.*e ", how.precision, value);
    else if (how.conversion == 'g')
        put_text(out, "%.*g ", how.precision, value);
    else
        put_text(out, "%.15g ", round(value * unit) / unit);
}

/* A sloping triangle, and small ones that stand on it with two corners, `sunk` under its plane. */
static void ramp(double sunk, double xyz[VERTICES][3]) {
    for (int v = 0; v < VERTICES; v++) {
        const int number = v / 3 - 1, corner = v % 3, row = number / 4;
        const double x = v < 3 ? (v == 1 ? 3.9 : 0) : 0.2 + 0.4137 * (number % 4) + 0.1 * corner;
        const double y = v < 3 ? (v == 2 ? 3.9 : 0) : 0.2 + 0.4731 * row + (corner == 1 ? 0.2 : 0);
        xyz[v][0] = x;
        xyz[v][1] = y;
        xyz[v][2] = 0.1 + sqrt(0.1) * x + sqrt(0.2) * y + (v < 3 ? 0 : corner == 1 ? 0.3 : -sunk);
    }
}

static bytes text_of(const text_format *format, notation how, double (*xyz)[3], int count) {
    bytes text = {0};
    put_text(&text, "%s", format->before_vertices);
    for (int v = 0; v < count; v++) {
        put_text(&text, "%s%s", v % 3 ? "" : format->before_triangle, format->before_vertex);
        for (int axis = 0; axis < 3; axis++)
            put_number(&text, how, xyz[v][axis]);
        put_text(&text, "\n%s", v % 3 == 2 ? format->after_triangle : "");
    }
    for (int v = format->first_index; v < count && format->face; v += 3)
        put_text(&text, "%s %d %d %d\n", format->face, v, v + 1, v + 2);
    put_text(&text, "%s", format->end);
    return text;
}

/* Looks down on x and y from -1 to 9, times `scale`. */
static size_t visible_vertices(double scale) {
    glpick_view view = camera_o();
    const double zoom = 10 / scale;
    memcpy(view.view, (double[]){zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, zoom, 0, 10, 10, -70, 1},
           sizeof view.view);
    const glpick_region box = {GLPICK_SIZED(glpick_region),
                               .coordinates = (double[]){0, 0, 100, 100}, .coordinate_count = 4};
    glpick_picker *picker = glpick_picker_create(opened.scene, NULL, NULL);
    glpick_selection *selection = glpick_selection_create(opened.scene, GLPICK_ELEMENT_VERTEX);
    assert_ok(glpick_select(picker, &view, &box, GLPICK_REPLACE, selection));
    const size_t count = glpick_selection_count(selection);
    glpick_selection_destroy(selection);
    glpick_picker_destroy(picker);
    return count;
}

static void what_rests_on_a_face_shows_and_what_is_under_it_does_not(void **state) {
    (void)state;
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++)
        for (size_t n = 0; n < COUNT_OF(NOTATIONS); n++)
            for (int sunk = 0; sunk < 2; sunk++) {
                double xyz[VERTICES][3];
                ramp(sunk * (8 * NOTATIONS[n].error + 4e-6), xyz);
                const bytes text = text_of(&FORMATS[f], NOTATIONS[n], xyz, VERTICES);
                load_bytes(FORMATS[f].path, &text);
                for (int power = -3; power <= 3; power += 3) {
                    const double scale = pow(10, power);
                    assert_ok(glpick_object_set_transform(
                        opened.scene, opened.objects[0], (double[]){SCALING(scale, scale, scale)}));
                    const size_t count = visible_vertices(scale);
                    assert_that(count == (sunk ? 3 + RESTING : VERTICES),
                                "%s in %%.%d%c, sunk %d, scaled by %g: %d vertices show",
                                FORMATS[f].path, NOTATIONS[n].precision, NOTATIONS[n].conversion,
                                sunk, scale, (int)count);
                }
            }
}

static void two_files_each_bring_their_own_precision(void **state) {
    (void)state;
    const notation coarse = {'f', 3, 0}, fine = {'f', 9, 0};
    for (int i = 0; i < 4; i++) {
        double xyz[VERTICES][3];
        ramp(i & 2 ? 2e-3 : 0, xyz);
        const bytes slope = text_of(FORMATS, i & 1 ? coarse : fine, xyz, 3);
        const bytes resting = text_of(FORMATS, i & 1 ? fine : coarse, xyz + 3, 3 * RESTING);
        glpick_model *second;
        glpick_object object;
        load_bytes("slope.obj", &slope);
        write_bytes("resting.obj", &resting);
        assert_ok(glpick_model_load("resting.obj", NULL, &second, NULL));
        assert_ok(glpick_model_add(second, opened.scene, NULL, &object, NULL));
        assert_int_equal(visible_vertices(1), i & 2 ? 3 + RESTING : VERTICES);
        assert_ok(glpick_scene_remove(opened.scene, object));
        glpick_model_destroy(second);
    }
}

/* Each has a cover, and a point just under it. */
static void a_thin_cover_hides_in_a_file_of_round_numbers(void **state) {
    (void)state;
    static const char *const covers[] = {
        "v 0 0 0.01\nv 1 0 0.01\nv 0 1 0.01\nv 0.25 0.1 0\n",
        "v 0 0 0.01\nv 1 0 0.51\nv 0 1 1.01\nv 0.5 0.25 0.5\n",
        "v 0 0 0.001\nv 1 0 0.501\nv 0 1 1.001\nv 0.25 0.125 0.25\n",
        "v 0.0 0.0 0.1\nv 2.0 0.0 1.1\nv 0.0 2.0 2.1\nv 0.4 0.5 0.7\n",
        "v 0.00 0.00 0.01\nv 1.00 0.00 0.51\nv 0.00 1.00 1.01\nv 0.50 0.25 0.50\n",
        "v 0 0 1\nv 4 0 3\nv 0 4 5\nv 2 1 2\n",
        "v 0 0 1e-2\nv 1 0 5.1e-1\nv 0 1 1.01\nv 5e-1 2.5e-1 5e-1\n",
        "v 0 0 0.01\nv 4 0 2.01\nv 0 4 0.01\nv 1 1.33 0.5\nv 2.67 0 0\n",
        "v 0 0 0.005\nv 2 0 1.005\nv 0 2 0.005\nv 0.2 0.33 0.1\nv 1.33 1.67 0\n",
        "v 0 0 0.02\nv 5.08 0 5.1\nv 0 5.08 0.02\nv 1.27 2.54 1.27\nv 12.7 25.4 0\n",
        /* These are rounded, but their covers are level. */
        "v 0.000 0.000 0.001\nv 0.866 0.000 0.001\nv 0.000 0.563 0.001\nv 0.213 0.117 0.000\n",
        "v 0 0 1.0001\nv 1.4142 0 1.0001\nv 0 1.7321 1.0001\nv 0.3183 0.3679 1\n"};
    for (size_t i = 0; i < COUNT_OF(covers); i++) {
        bytes text = {0};
        put_text(&text, "%sf 1 2 3\np 4\n", covers[i]);
        load_bytes("cover.obj", &text);
        assert_that(visible_vertices(1) == 3, "the point shows in\n%s", covers[i]);
    }
}

static void a_saved_edit_keeps_the_precision_of_the_rest(void **state) {
    (void)state;
    double xyz[VERTICES][3];
    ramp(0, xyz);
    const bytes text = text_of(FORMATS, (notation){'f', 3, 0}, xyz, VERTICES);
    load_bytes("ramp.obj", &text);
    move(0, 4, xyz[4][0], xyz[4][1], xyz[4][2]);
    save("ramp.obj");
    load("ramp.obj");
    assert_int_equal(visible_vertices(1), VERTICES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(what_rests_on_a_face_shows_and_what_is_under_it_does_not),
        FILE_TEST(two_files_each_bring_their_own_precision),
        FILE_TEST(a_thin_cover_hides_in_a_file_of_round_numbers),
        FILE_TEST(a_saved_edit_keeps_the_precision_of_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
