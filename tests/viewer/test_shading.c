/* How surfaces, sets and clouds are drawn. */
#include "common/png.h"
#include "viewer/frame_fixture.h"

#include <stdlib.h>
#include <string.h>

static int light_at(int x, int y) {
    return pixel(x, y)[1];
}

/* Opens half a cylinder of radius 150 about x = 200, in so many strips that share no vertices. */
static void open_vault(editor_fixture *f, int strips) {
    gp_text obj = {0};
    for (int i = 0; i < 4 * strips; i++) {
        const int line = i / 4 + (i % 4 == 1 || i % 4 == 2);
        gp_text_printf(&obj, "v %.6f %d %.6f\n%s", 200 - 150 * cos(M_PI * line / strips),
                       i % 4 < 2 ? 100 : 300, 150 * sin(M_PI * line / strips),
                       i % 4 == 3 ? "f -4 -3 -2 -1\n" : "");
    }
    write_file("vault.obj", gp_text_string(&obj));
    gp_text_free(&obj);
    open_file(f, "vault.obj");
}

static void gentle_bends_are_smooth_and_creases_are_outlined(void **state) {
    editor_fixture *f = *state;
    open_vault(f, 8);
    render(f, frame);
    for (int x = 100; x < 300; x++)
        assert_in_range(abs(light_at(x + 1, 200) - light_at(x, 200)), 0, 2);
    assert_true(light_at(150, 200) > light_at(295, 200) + 40);

    open_vault(f, 4);
    render(f, frame);
    assert_int_equal(light_at(110, 200), light_at(190, 200));
    assert_int_equal(light_at(210, 200), light_at(290, 200));
    assert_true(light_at(200, 200) < light_at(210, 200) - 30);
}

static void outline_follows_moves_and_hiding(void **state) {
    editor_fixture *f = *state;
    key(f, 'w', 0);
    key(f, 'x', 0);
    key(f, '/', 0);
    enter(f, "v4, 5");
    press_and_move(f, BUTTON_LEFT, 0, 200, 200, 350, 200);
    release(f);
    key(f, KEY_ESCAPE, 0);
    input_leave(&f->ed);
    editor_update(&f->ed);
    look(f);
    assert_true(navigation_start(&f->ed.work.nav, &f->lens,
                                 (gp_aabb){{0, 0, -400}, {400, 400, 400}}, NULL));
    workspace_view_changed(&f->ed.work);
    look(f);
    assert_true(light_at(149, 100) < light_at(140, 100) - 40);
    click(f, 100, 60, 0);
    key(f, 'h', CTRL);
    hover(f, 390, 10);
    look(f);
    assert_hue(149, 100, BACKGROUND);
}

static void back_faces_are_tinted(void **state) {
    editor_fixture *f = *state;
    write_file("flip.obj", "v 50 350 0\nv 50 50 0\nv 350 50 0\nv 350 350 0\nf 1 2 3\nf 1 4 3\n");
    open_file(f, "flip.obj");
    look(f);
    assert_hue(100, 250, GREY);
    assert_true(pixel(300, 100)[0] > light_at(300, 100) + 40);
    key(f, 'b', SHIFT);
    look(f);
    assert_hue(300, 100, GREY);
}

static void two_files_get_two_colours(void **state) {
    editor_fixture *f = *state;
    write_file("left.obj", "v 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 0\nf 1 2 3 4\n");
    write_file("right.obj", "v 10 0 0\nv 19 0 0\nv 19 9 0\nv 10 9 0\nf 1 2 3 4\n");
    write_file("white.mtl", "newmtl white\nKd 1 1 1\n");
    write_file(
        "white.obj",
        "mtllib white.mtl\nusemtl white\nv 10 0 0\nv 19 0 0\nv 19 9 0\nv 10 9 0\nf 1 2 3 4\n");
    for (int white = 0; white < 2; white++) {
        input_open(&f->ed, (const char *[]){"left.obj", white ? "white.obj" : "right.obj"}, 2);
        look(f);
        assert_hue(120, 200, GREY);
        assert_true(pixel(280, 200)[0] - pixel(280, 200)[2] > 40);
    }
}

static void hidden_face_leaves_no_vertex_dots(void **state) {
    editor_fixture *f = *state;
    click(f, 70, 280, 0);
    key(f, 'h', CTRL);
    key(f, '1', 0);
    key(f, 't', 0);
    hover(f, 390, 200);
    look(f);
    assert_hue(150, 300, BACKGROUND);
    assert_true(light_at(200, 200) > 200);
    key(f, 'h', ALT);
    look(f);
    assert_true(light_at(150, 300) > 200);
}

static void sets_have_their_own_colours_and_hovering_keeps_them_cached(void **state) {
    editor_fixture *f = *state;
    const int places[][2] = {{200, 100}, {70, 280}, {250, 200}, {50, 50}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        click(f, places[i][0], places[i][1], 0);
        key(f, 'g', 0);
        key(f, KEY_ENTER, 0);
    }
    key(f, KEY_ESCAPE, 0);
    hover(f, 390, 10);
    look(f);
    /* Blue, green, red and violet. */
    const int strongest[] = {2, 1, 0, 2};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const uint8_t *rgb = pixel(places[i][0], places[i][1]);
        for (int k = 0; k < 3; k++)
            assert_true(k == strongest[i] || rgb[strongest[i]] > rgb[k] + 50);
    }
    const uint64_t draws = display_get_stats(screen).scene_draws;
    key(f, KEY_TAB, 0);
    hover_widget(f, "set2");
    look(f);
    key(f, 'm', SHIFT);
    click(f, 100, 100, 0);
    look(f);
    drag(f, 0, 100, 100, 120, 120);
    look(f);
    assert_int_equal(display_get_stats(screen).scene_draws, draws);
}

static void selected_object_keeps_its_own_image(void **state) {
    editor_fixture *f = *state;
    assert_true(png_write("two.png", (uint8_t[]){255, 0, 0, 0, 0, 255}, 2, 1, 3, NULL));
    write_file("two.mtl", "newmtl m\nKd 1 1 1\nmap_Kd two.png\n");
    write_file("card.obj", "mtllib two.mtl\nusemtl m\nv 0 0 0\nv 400 0 0\nv 400 400 0\nv 0 400 0\n"
                           "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    open_file(f, "card.obj");
    look(f);
    const int plain_green = light_at(100, 200);
    key(f, '7', 0);
    key(f, 'a', 0);
    look(f);
    assert_true(light_at(100, 200) > plain_green + 40);
    assert_true(pixel(300, 200)[2] > pixel(104, 204)[2] + 60);
}

/* A cloud of 200 x 200 points, 1.5 apart, that slopes away to the right of x = 200. */
static void open_ridge(editor_fixture *f, bool with_normals) {
    gp_text obj = {0};
    for (int i = 0; i < 200 * 200; i++) {
        const int row = i / 200;
        const double x = 50 + 1.5 * (i % 200);
        gp_text_printf(&obj, "v %g %g %g\n", x, 50 + 1.5 * row, fmin(0, 200 - x));
        /* These normals say the opposite of the shape: the left half faces away from the light. */
        if (with_normals)
            gp_text_add(&obj, x < 200 ? "vn 0.8 0 0.6\n" : "vn 0 0 1\n");
    }
    write_file("ridge.obj", gp_text_string(&obj));
    gp_text_free(&obj);
    open_file(f, "ridge.obj");
}

static void clouds_are_lit_by_their_normals_or_else_by_depth(void **state) {
    editor_fixture *f = *state;
    open_ridge(f, false);
    look(f);
    assert_true(light_at(185, 200) > light_at(220, 200) + 35);
    open_ridge(f, true);
    look(f);
    assert_true(light_at(185, 200) < light_at(220, 200) - 35);
}

static void point_size_changes_the_picture_and_not_what_is_hidden(void **state) {
    editor_fixture *f = *state;
    gp_text obj = {0};
    for (int i = 0; i < 200; i++)
        gp_text_printf(&obj, "v %d %d %d\n", 100 + i % 10 * 20, 100 + i / 10 % 10 * 20,
                       i < 100 ? 0 : -200);
    write_file("grid.obj", gp_text_string(&obj));
    gp_text_free(&obj);
    open_file(f, "grid.obj");
    look(f);
    assert_hue(204, 200, BACKGROUND);
    for (int i = 0; i < 6; i++)
        key(f, '}', 0);
    look(f);
    assert_int_not_equal(hue_at(204, 200), BACKGROUND);
    for (int i = 0; i < 20; i++)
        key(f, '{', 0);
    key(f, KEY_LEFT, 0);
    drag(f, SHIFT, 190, 190, 230, 230);
    glpick_element vertex;
    assert_true(workspace_selected_count(&f->ed.work) > 0);
    for (size_t i = 0; glpick_selection_get(f->ed.work.state.marked.selection, i, &vertex); i++)
        assert_true(vertex.number < 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRAME_TEST(gentle_bends_are_smooth_and_creases_are_outlined),
        FRAME_TEST(outline_follows_moves_and_hiding),
        FRAME_TEST(back_faces_are_tinted),
        FRAME_TEST(two_files_get_two_colours),
        FRAME_TEST(hidden_face_leaves_no_vertex_dots),
        FRAME_TEST(sets_have_their_own_colours_and_hovering_keeps_them_cached),
        FRAME_TEST(selected_object_keeps_its_own_image),
        FRAME_TEST(clouds_are_lit_by_their_normals_or_else_by_depth),
        FRAME_TEST(point_size_changes_the_picture_and_not_what_is_hidden),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
