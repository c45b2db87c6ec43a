/* A model with a small marker far from it. */
#include "viewer/display/readout.h"
#include "viewer/frame_fixture.h"

/* Face 1 is the model, 20 units wide and 5 million from the origin. Face 0 lies 0.005 behind its
 * left half. Face 2 is the marker. */
static const char far_obj[] = "mtllib missing.mtl\nusemtl a\n"
                              "v 299990 -10 5000000\nv 300010 -10 5000000\n"
                              "v 300010 10 5000000\nv 299990 10 5000000\n"
                              "v 299990 -10 4999999.995\nv 299990 10 4999999.995\n"
                              "v 300000 10 4999999.995\nv 300000 -10 4999999.995\n"
                              "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                              "f 5 6 7 8\nf 1 2 3 4\nf 9 10 11 12\n";

static editor_fixture *open_far(void **state) {
    editor_fixture *f = *state;
    write_file("far.obj", far_obj);
    f->lens = (camera){.given = CAMERA_SIZE, .size = {400, 400}};
    open_file(f, "far.obj");
    return f;
}

/* The face behind shows its back, which is tinted, so grey means that the depths were resolved. */
static void assert_model_is_framed(editor_fixture *f) {
    input_leave(&f->ed);
    key(f, KEY_ESCAPE, 0);
    look(f);
    for (int x = 130; x <= 270; x++)
        assert_hue(x, 200, GREY);
    assert_hue(395, 200, BACKGROUND);
    key(f, '6', 0);
    click(f, 130, 200, 0);
    assert_selected(f, "face 1");
}

static void the_viewer_opens_on_the_model_and_says_what_lies_outside(void **state) {
    editor_fixture *f = open_far(state);
    assert_message(f, "missing.mtl");
    assert_message(f, "Shift+Home");
    assert_model_is_framed(f);
}

static void the_camera_moves_about_the_model(void **state) {
    editor_fixture *f = open_far(state);
    key(f, KEY_LEFT, 0);
    assert_model_is_framed(f);
    key(f, 'o', 0);
    assert_model_is_framed(f);
    key(f, 'z', 0);
    assert_model_is_framed(f);
}

static void shift_home_goes_to_the_marker_and_home_comes_back(void **state) {
    editor_fixture *f = open_far(state);
    key(f, '6', 0);
    key(f, KEY_HOME, SHIFT);
    look(f);
    assert_hue(200, 200, GREY);
    click(f, 200, 200, 0);
    assert_selected(f, "face 2");
    key(f, KEY_HOME, 0);
    assert_model_is_framed(f);
}

static void lengths_have_the_digits_that_the_model_needs(void **state) {
    editor_fixture *f = open_far(state);
    gp_text_clear(&f->scratch);
    readout_add_length(&f->scratch, &f->ed.work, 0.125);
    assert_string_equal(gp_text_string(&f->scratch), "0.125");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRAME_TEST(the_viewer_opens_on_the_model_and_says_what_lies_outside),
        FRAME_TEST(the_camera_moves_about_the_model),
        FRAME_TEST(shift_home_goes_to_the_marker_and_home_comes_back),
        FRAME_TEST(lengths_have_the_digits_that_the_model_needs),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
