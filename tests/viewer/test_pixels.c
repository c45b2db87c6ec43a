#include "support/context.h"
#include "viewer/display/readout.h"
#include "viewer/frame_fixture.h"

#include <stb/stb_image.h>
#include <string.h>

static void wireframe_shows_true_edges_and_no_diagonals(void **state) {
    editor_fixture *f = *state;
    look(f);
    assert_hue(20, 20, BACKGROUND);
    assert_hue(150, 100, DARK);
    for (int x = 204; x < 296; x++)
        assert_hue(x, 240, GREY);
    for (int x = 154; x < 246; x++)
        assert_hue(x, 90, GREY);
    key(f, 'w', 0);
    look(f);
    assert_hue(150, 100, GREY);
}

static void hovered_vertex_edge_and_face_are_highlighted(void **state) {
    editor_fixture *f = *state;
    for (int engine = 0; engine < ENGINE_COUNT; engine++) {
        assert_int_equal(f->ed.pick.engine, engine);
        hover(f, 253, 53);
        look(f);
        assert_hue(250, 50, CYAN);
        assert_hue(250, 70, BACKGROUND);
        hover(f, 153, 100);
        look(f);
        assert_hue(150, 55, CYAN);
        assert_hue(150, 145, CYAN);
        assert_hue(160, 100, GREY);
        assert_hue(251, 49, BACKGROUND);
        hover(f, 200, 100);
        look(f);
        assert_hue(160, 60, CYAN);
        assert_hue(240, 140, CYAN);
        assert_hue(240, 60, CYAN);
        assert_hue(140, 100, GREY);
        key(f, 'e', 0);
    }
}

static void e_steps_through_colour_pixels_only_and_ray(void **state) {
    static const char *const steps[][2] = {{"colour pick", "line 0-1"},
                                           {"pixels-only pick", "none"},
                                           {"ray pick", "line 0-1"},
                                           {"colour pick", "line 0-1"}};
    editor_fixture *f = *state;
    /* The triangle lies inside one pixel and misses its centre, so the ID pass never shows it. */
    write_file("speck.obj", "v 100.1 299.9 0\nv 100.1 299.7 0\nv 100.3 299.7 0\nf 1 2 3\n");
    open_file(f, "speck.obj");
    key(f, '2', 0);
    for (size_t i = 0; i < GP_COUNT_OF(steps); i++) {
        click(f, 97, 99, 0);
        assert_mentions(readout_text(f, readout_status), steps[i][0]);
        assert_selected(f, steps[i][1]);
        key(f, 'e', 0);
    }
}

static void pixels_only_still_reaches_behind_snaps_and_zooms(void **state) {
    editor_fixture *f = *state;
    glpick_error error;
    assert_true(try_open(f, "sheet.obj", (viewer_options){.pixels_only = true}, &error));
    assert_mentions(readout_text(f, readout_status), "pixels-only pick");
    click(f, 100, 100, ALT);
    assert_selected(f, "face 4");
    key(f, '1', 0);
    key(f, 't', 0);
    click(f, 80, 80, 0);
    assert_selected(f, "point 14");
    press_and_move(f, BUTTON_LEFT, 0, 150, 300, 195, 280);
    input_modifiers(&f->ed, CTRL);
    release(f);
    assert_at_pixel(f, 8, 200, 280);
    input_scroll(&f->ed, 0, 1);
    look(f);
}

static void hovered_face_does_not_paint_over_what_hides_it(void **state) {
    editor_fixture *f = *state;
    write_file("floor.obj", "v 50 350 -40\nv 50 150 0\nv 350 150 0\nv 350 350 -40\n"
                            "v 100 300 10\nv 100 200 10\nv 200 200 10\nf 1 2 3 4\nf 5 6 7\n");
    open_file(f, "floor.obj");
    hover(f, 280, 150);
    look(f);
    for (int y = 55; y < 245; y++)
        assert_hue(300, y, CYAN);
    assert_true(pixel(120, 180)[2] < pixel(120, 180)[0] + 35);
}

static void selection_is_orange_and_follows_a_drag(void **state) {
    editor_fixture *f = *state;
    click(f, 250, 50, 0);
    hover(f, 390, 10);
    look(f);
    assert_hue(250, 50, ORANGE);
    click(f, 150, 100, 0);
    hover(f, 390, 10);
    look(f);
    assert_hue(150, 70, ORANGE);
    assert_hue(251, 49, BACKGROUND);
    click(f, 250, 240, 0);
    drag(f, 0, 250, 240, 330, 240);
    hover(f, 390, 10);
    look(f);
    assert_hue(360, 240, ORANGE);
    assert_hue(220, 240, BACKGROUND);
    key(f, 'z', CTRL);
    look(f);
    assert_hue(360, 240, BACKGROUND);
    assert_hue(220, 240, ORANGE);
}

static void hidden_selection_shows_only_in_xray(void **state) {
    editor_fixture *f = *state;
    key(f, '1', 0);
    click(f, 80, 80, ALT);
    hover(f, 390, 10);
    look(f);
    assert_hue(80, 80, GREY);
    key(f, 't', 0);
    look(f);
    assert_hue(80, 80, ORANGE);
}

static void point_mode_dots_the_visible_vertices(void **state) {
    editor_fixture *f = *state;
    key(f, 'w', 0);
    look(f);
    assert_hue(150, 50, GREY);
    key(f, '1', 0);
    look(f);
    assert_hue(150, 50, DARK);
    assert_hue(80, 80, GREY);
}

static void group_is_highlighted_as_a_whole(void **state) {
    editor_fixture *f = *state;
    key(f, '8', 0);
    hover(f, 250, 240);
    look(f);
    assert_hue(60, 240, CYAN);
    assert_hue(290, 210, CYAN);
    assert_hue(200, 100, GREY);
    click(f, 200, 100, 0);
    hover(f, 390, 10);
    look(f);
    assert_hue(70, 100, ORANGE);
    assert_hue(60, 240, GREY);
}

static void selected_object_wears_the_texture(void **state) {
    editor_fixture *f = *state;
    key(f, '7', 0);
    click(f, 200, 100, 0);
    hover(f, 390, 10);
    look(f);
    int least = 255, most = 0;
    for (int x = 155; x < 245; x++) {
        assert_hue(x, 100, ORANGE);
        least = pixel(x, 100)[2] < least ? pixel(x, 100)[2] : least;
        most = pixel(x, 100)[2] > most ? pixel(x, 100)[2] : most;
    }
    assert_true(most - least > 60);
}

static void id_buffer_gives_each_face_one_colour(void **state) {
    editor_fixture *f = *state;
    key(f, 'i', 0);
    look(f);
    assert_memory_equal(pixel(20, 20), "\0\0\0", 3);
    assert_memory_equal(pixel(151, 140), pixel(245, 55), 3);
    assert_memory_not_equal(pixel(149, 100), pixel(150, 100), 3);
    assert_memory_not_equal(pixel(60, 240), pixel(20, 20), 3);
}

static void section_cuts_the_scene(void **state) {
    editor_fixture *f = *state;
    key(f, 's', 0);
    look(f);
    assert_hue(200, 100, BACKGROUND);
    assert_hue(100, 100, GREY);
}

static void hovering_never_redraws_the_mesh(void **state) {
    editor_fixture *f = *state;
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        key(f, '0' + mode, 0);
        look(f);
        const uint64_t scene_draws = display_get_stats(screen).scene_draws;
        for (int x = 150; x < 300; x += 50) {
            hover(f, x, x);
            assert_true(display_is_behind(&f->ed));
            look(f);
        }
        assert_int_equal(display_get_stats(screen).scene_draws, scene_draws);
        editor_update(&f->ed);
        assert_false(display_is_behind(&f->ed));
    }
}

static void dragging_uploads_only_what_moved(void **state) {
    editor_fixture *f = *state;
    gp_text grid = {0};
    for (int i = 0; i < 41 * 41; i++)
        gp_text_printf(&grid, "v %d %d 0\n", i % 41 * 10, i / 41 * 10);
    for (int i = 0; i < 41 * 40; i++)
        if (i % 41 < 40)
            gp_text_printf(&grid, "f %d %d %d %d\n", i + 1, i + 2, i + 43, i + 42);
    write_file("grid.obj", gp_text_string(&grid));
    gp_text_free(&grid);
    open_file(f, "grid.obj");
    key(f, '1', 0);
    look(f);
    const uint64_t whole = display_get_stats(screen).uploaded_bytes;
    press_and_move(f, BUTTON_LEFT, 0, 200, 200, 204, 203);
    look(f);
    release(f);
    const uint64_t moved = display_get_stats(screen).uploaded_bytes - whole;
    assert_that(moved > 0 && moved < whole * 5 / 1600, "%d of %d bytes", (int)moved, (int)whole);
}

static int text_height(int left, int right, int top, int bottom) {
    int rows = 0;
    for (int y = top; y < bottom; y++) {
        bool inked = false;
        for (int x = left; x < right; x++)
            inked |= pixel(x, y)[1] > 130;
        rows += inked;
    }
    return rows;
}

static void text_is_rasterised_at_the_screens_scale(void **state) {
    editor_fixture *f = *state;
    look(f);
    /* The status bar starts with the A of "Auto": 0.73 of a 12-pixel font. */
    assert_in_range(text_height(10, 17, 374, 400), 8, 10);
    editor_resize(&f->ed, 800, 800, 2);
    look(f);
    assert_in_range(text_height(20, 34, 748, 800), 17, 19);
}

static void screenshot_is_the_frame(void **state) {
    editor_fixture *f = *state;
    hover(f, 200, 100);
    key(f, 'p', 0);
    look(f);
    GLuint framebuffer, storage;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &storage);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 400, 400);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
    display_draw(screen, &f->ed, framebuffer);
    int width, height;
    stbi_uc *saved = stbi_load("sheet.screenshot.png", &width, &height, NULL, 4);
    assert_that(saved && width == 400 && height == 400, "there is no screenshot of 400 x 400");
    assert_memory_equal(saved, frame, (size_t)400 * 400 * 4);
    stbi_image_free(saved);
}

static void render_is_antialiased_and_opaque(void **state) {
    editor_fixture *f = *state;
    render(f, frame);
    assert_hue(200, 100, GREY);
    assert_hue(150, 100, GREY);
    /* The triangle's long side runs corner to corner through this pixel. */
    assert_in_range(pixel(100, 250)[1], pixel(110, 250)[1] + 20, pixel(90, 250)[1] - 20);
    for (int i = 0; i < 400 * 400; i++)
        assert_int_equal(frame[4 * i + 3], 255);
}

static void render_has_vertex_colours_textures_and_cut_outs(void **state) {
    editor_fixture *f = *state;
    write_file("paint.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                            "property float y\nproperty float z\nproperty uchar red\n"
                            "property uchar green\nproperty uchar blue\nelement face 1\n"
                            "property list uchar int vertex_indices\nend_header\n"
                            "0 400 0 255 0 0\n0 0 0 0 255 0\n400 0 0 0 0 255\n3 0 1 2\n");
    open_file(f, "paint.ply");
    render(f, frame);
    assert_true(pixel(2, 10)[0] > 180 && pixel(2, 10)[1] < 40);
    assert_true(pixel(2, 397)[1] > 180 && pixel(2, 397)[2] < 40);

    /* The image is 2 x 2: red and clear above, green and blue below. */
    write_file(
        "card.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"mode\":6,\"material\":0,"
        "\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1}}]}],"
        "\"materials\":[{\"alphaMode\":\"MASK\",\"pbrMetallicRoughness\":"
        "{\"baseColorTexture\":{\"index\":0}}}],\"textures\":[{\"source\":0}],"
        "\"images\":[{\"uri\":\"data:image/"
        "png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAYAAABytg0kAAAAFElEQVR4nGP4z8AARCDwH8T4/"
        "x8ALeQF++0R8TsAAAAASUVORK5CYII=\"}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":48,\"componentType\":5126,\"count\":4,"
        "\"type\":\"VEC2\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":80}],"
        "\"buffers\":[{\"byteLength\":80,\"uri\":\"data:application/octet-stream;base64,"
        "AAAAAAAAyEMAAAAAAAAAAAAAAAAAAAAAAADIQwAAAAAAAAAAAADIQwAAyEMAAAAAAAAAAAAAAAAAAAAAAACAPwAAgD"
        "8AAIA/AACAPwAAAAA=\"}]}");
    open_file(f, "card.gltf");
    render(f, frame);
    assert_true(pixel(100, 100)[0] > 180 && pixel(100, 100)[1] < 40);
    assert_true(pixel(100, 300)[1] > 180 && pixel(100, 300)[0] < 40);
    assert_hue(203, 197, BACKGROUND);
    assert_false(hue_at(197, 197) == BACKGROUND);
}

static void render_has_no_seams_between_tiles(void **state) {
    editor_fixture *f = *state;
    write_file("seam.json", "{\"objects\":[{\"mode\":\"points\",\"point_size\":20,\"positions\":"
                            "[[2045,25,0],[-3,25,0]]},{\"mode\":\"lines\",\"line_width\":6,"
                            "\"positions\":[[0,5,0],[4200,5,0]]}]}");
    f->lens = (camera){.given = f->lens.given,
                       .size = {4200, 40},
                       .eye = {2100, 20, 500},
                       .target = {2100, 20, 0},
                       .ortho_height = 40};
    open_file(f, "seam.json");
    render(f, frame);
    for (int x = 2037; x <= 2052; x++)
        assert_false(hue_at(x, 15) == BACKGROUND);
    assert_hue(2056, 15, BACKGROUND);
    assert_hue(0, 15, GREY);
    for (int x = 0; x < 4200; x++) {
        assert_hue(x, 31, BACKGROUND);
        assert_hue(x, 32, GREY);
        assert_hue(x, 37, GREY);
        assert_hue(x, 38, BACKGROUND);
    }
}

static void render_is_the_same_far_away_and_in_any_depth_convention(void **state) {
    editor_fixture *f = *state;
    static uint8_t other[400 * 400 * 4];
    write_file("far.json",
               "{\"objects\":[{\"file\":\"sheet.obj\",\"transform\":[0.001,0,0,0, 0,0.001,0,0, "
               "0,0,0.001,0, 540000,5094171,0,1]},{\"mode\":\"quads\",\"color\":[1,0,0],"
               "\"positions\":[[540000.06,5094171.26,-0.01],[540000.14,5094171.26,-0.01],"
               "[540000.14,5094171.34,-0.01],[540000.06,5094171.34,-0.01]]}]}");
    render(f, frame);
    f->lens = (camera){.given = f->lens.given,
                       .size = {400, 400},
                       .eye = {540000.2, 5094171.2, 0.5},
                       .target = {540000.2, 5094171.2, 0},
                       .ortho_height = 0.4};
    open_file(f, "far.json");
    for (uint32_t flags = 0; flags < 4; flags++) {
        f->ed.work.view.flags = flags;
        assert_ok(glpick_view_orthographic(&f->ed.work.view, 0.4, 0.1, 1, NULL));
        render(f, other);
        for (size_t i = 0; i < sizeof other; i++)
            assert_that(abs(other[i] - frame[i]) <= 45, "pixel %zu differs", i / 4);
    }
}

/* An argument is a pattern for the names of the tests to run. */
int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        FRAME_TEST(wireframe_shows_true_edges_and_no_diagonals),
        FRAME_TEST(hovered_vertex_edge_and_face_are_highlighted),
        FRAME_TEST(e_steps_through_colour_pixels_only_and_ray),
        FRAME_TEST(pixels_only_still_reaches_behind_snaps_and_zooms),
        FRAME_TEST(hovered_face_does_not_paint_over_what_hides_it),
        FRAME_TEST(selection_is_orange_and_follows_a_drag),
        FRAME_TEST(hidden_selection_shows_only_in_xray),
        FRAME_TEST(point_mode_dots_the_visible_vertices),
        FRAME_TEST(group_is_highlighted_as_a_whole),
        FRAME_TEST(selected_object_wears_the_texture),
        FRAME_TEST(id_buffer_gives_each_face_one_colour),
        FRAME_TEST(section_cuts_the_scene),
        FRAME_TEST(hovering_never_redraws_the_mesh),
        FRAME_TEST(dragging_uploads_only_what_moved),
        FRAME_TEST(text_is_rasterised_at_the_screens_scale),
        FRAME_TEST(screenshot_is_the_frame),
        FRAME_TEST(render_is_antialiased_and_opaque),
        FRAME_TEST(render_has_vertex_colours_textures_and_cut_outs),
        FRAME_TEST(render_has_no_seams_between_tiles),
        FRAME_TEST(render_is_the_same_far_away_and_in_any_depth_convention),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
