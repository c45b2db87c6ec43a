/* The toolbar, the sliders, the axes, the panel and the keyboard's layouts. */
#include "support/random.h"
#include "viewer/editor_fixture.h"
#include "viewer/input/commands.h"

#include <string.h>

static void widgets_fit_the_window_and_no_two_buttons_overlap(void **state) {
    static const int sizes[][3] = {{800, 600, 1}, {1600, 1200, 2}, {640, 480, 1}, {1280, 720, 1}};
    editor_fixture *f = *state;
    key(f, 'k', 0);
    key(f, 'v', 0);
    key(f, 'a', 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        editor_resize(&f->ed, sizes[i][0], sizes[i][1], sizes[i][2]);
        assert_true(find_widget(f, "Help") && find_widget(f, "Isolate") && find_widget(f, "Parts"));
        const widget *items = f->ed.widgets.items.items;
        for (size_t k = 0; k < f->ed.widgets.items.count; k++) {
            const rectangle a = items[k].area;
            assert_true(a.left >= 0 && a.left + a.width <= sizes[i][0] &&
                        a.top + a.height <= sizes[i][1]);
            for (size_t other = 0; other < k && items[k].kind <= WIDGET_PANEL; other++) {
                const rectangle b = items[other].area;
                assert_that((items[k].kind == WIDGET_AXIS && items[other].kind == WIDGET_AXIS) ||
                                a.left >= b.left + b.width || b.left >= a.left + a.width ||
                                a.top >= b.top + b.height || b.top >= a.top + a.height,
                            "%s overlaps %s", items[k].text, items[other].text);
            }
        }
    }
}

static void tool_buttons_work_name_their_keys_and_print_nothing(void **state) {
    static const char *const tools[][2] = {
        {"Box", "·  B"},       {"Lasso", "·  L"}, {"Brush", "·  C"}, {"Landmark", "·  Shift+M"},
        {"Measure", "·  D"},   {"Check", "·  V"}, {"X-ray", "·  T"}, {"Section", "·  S"},
        {"Lock", "·  Shift+L"}};
    editor_fixture *f = *state;
    editor_resize(&f->ed, 800, 600, 1);
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        assert_mentions(find_widget(f, tools[i][0])->tip, tools[i][1]);
        click_widget(f, tools[i][0]);
        assert_true(find_widget(f, tools[i][0])->on);
        click_widget(f, tools[i][0]);
        assert_false(find_widget(f, tools[i][0])->on);
    }
    click_widget(f, "X");
    assert_vec3(navigation_axes(&f->ed.work.nav).forward, -1, 0, 0, 1e-12);
    assert_int_equal(f->hit_size, 0);
}

static void panel_unfolds_when_it_has_something_and_moves_no_pixel(void **state) {
    editor_fixture *f = *state;
    editor_resize(&f->ed, 800, 600, 1);
    const glpick_view before = f->ed.work.view;
    assert_null(find_widget(f, "Parts"));
    assert_null(find_widget(f, "Name"));
    click(f, 400, 150, 0);
    click_widget(f, "Name");
    key(f, KEY_ENTER, 0);
    assert_true(find_widget(f, "set1") && find_widget(f, "Parts"));
    assert_memory_equal(&before, &f->ed.work.view, sizeof before);
    click_widget(f, "Panel ▾");
    assert_null(find_widget(f, "set1"));
}

static void long_panel_scrolls_and_follows_the_next_name(void **state) {
    editor_fixture *f = *state;
    gp_text names = {0};
    for (int i = 0; i < 68; i++)
        gp_text_printf(&names, "p%d\n", i);
    write_file("names.txt", gp_text_string(&names));
    gp_text_free(&names);
    editor_resize(&f->ed, 800, 600, 1);
    drop(f, "names.txt");
    assert_null(find_widget(f, "p40"));
    for (int i = 0; i < 40; i++)
        key(f, ' ', 0);
    assert_true(find_widget(f, "p40")->on);
    const uint64_t view = f->ed.work.view_version;
    hover_widget(f, "p40");
    input_scroll(&f->ed, 0, -100);
    assert_true(find_widget(f, "p67") && find_widget(f, "under") && !find_widget(f, "p40"));
    assert_int_equal(f->ed.work.view_version, view);
}

static void slider_previews_the_angle_while_it_is_held(void **state) {
    editor_fixture *f = *state;
    write_file("roof.obj", "v 100 100 0\nv 200 100 0\nv 200 300 0\nv 100 300 0\nv 300 100 -100\n"
                           "v 300 300 -100\nf 1 2 3 4\nf 2 5 6 3\n");
    open_file(f, "roof.obj");
    editor_resize(&f->ed, 800, 400, 1);
    assert_null(find_widget(f, "Angle 30°"));
    double_click_at(f, 350, 200, 0);
    assert_selected(f, "face 0");
    const rectangle track = slider_track(find_widget(f, "Angle 30°"));
    press_and_move(f, BUTTON_LEFT, 0, track.left, track.top, track.left + track.width * 46 / 90,
                   300);
    assert_selected(f, "face 0 1");
    hover(f, track.left + track.width * 44 / 90, 300);
    release(f);
    assert_selected(f, "face 0");
    assert_non_null(find_widget(f, "Angle 44°"));
}

static void type_key(editor_fixture *f, int place, unsigned modifiers, unsigned character) {
    input_modifiers(&f->ed, modifiers);
    input_typed_key(&f->ed, place, character, false);
    input_modifiers(&f->ed, 0);
}

static void typed_symbol_counts_and_an_unbound_one_leaves_the_digit(void **state) {
    editor_fixture *f = *state;
    type_key(f, '1', 0, '&'); /* French */
    assert_int_equal(f->ed.pick.mode, MODE_POINT);
    click(f, 50, 50, 0);
    type_key(f, '0', SHIFT, '='); /* German */
    assert_selected(f, "point 0 1 3");
    type_key(f, '6', 0, '-'); /* French */
    assert_selected(f, "point 0");
    type_key(f, '2', SHIFT, '2'); /* French */
    assert_int_equal(f->ed.pick.mode, MODE_LINE);
    type_key(f, '7', SHIFT, '/'); /* German */
    assert_int_equal(f->ed.prompt.kind, PROMPT_FIND);
}

/* The debug build's assertions and the sanitizers do most of the checking. */
static void random_use_of_the_widgets_undoes_to_the_start(void **state) {
    editor_fixture *f = *state;
    test_random random = {5};
    editor_resize(&f->ed, 800, 600, 1);
    size_t most_sets = 0, hidings = 0;
    for (int step = 0; step < 12000; step++) {
        const widget *items = f->ed.widgets.items.items;
        const uint32_t action = random_below(&random, 8);
        const unsigned modifiers = random_chance(&random, 0.8) ? 0 : random_below(&random, 4);
        const key_chord chord = command_table[random_below(&random, command_count)].chords[0];
        double x = random_between(&random, 200, 600), y = random_between(&random, 50, 500);
        if (action < 3 && f->ed.widgets.items.count) {
            const rectangle area = items[random_below(&random, f->ed.widgets.items.count)].area;
            x = area.left + area.width / 2;
            y = area.top + area.height / 2;
        }
        if (f->ed.prompt.kind >= PROMPT_NAME_SET && prompt_takes_text(&f->ed.prompt))
            enter(f, (char[]){(char)('a' + random_below(&random, 4)), 0});
        else if (f->ed.prompt.kind != PROMPT_NONE)
            key(f, KEY_ESCAPE, 0);
        else if (action % 3 == 0)
            double_click_at(f, x, y, modifiers);
        else if (action < 5)
            drag(f, modifiers, x, y, x + (action == 4 ? 30 : 0), y);
        else if (chord.key != 'q' && chord.key != 's')
            key(f, action == 7 ? KEY_HOME : chord.key, action == 7 ? 0 : chord.modifiers);
        const edit_state *now = &f->ed.work.state;
        most_sets = now->marked.sets.count > most_sets ? now->marked.sets.count : most_sets;
        hidings += now->hidden != NULL;
    }
    assert_that(most_sets >= 2 && hidings > 20, "%zu sets, and %zu steps with something hidden",
                most_sets, hidings);
    key(f, KEY_ESCAPE, 0);
    while (f->ed.work.history.undoable)
        key(f, 'z', CTRL);
    assert_int_equal(f->ed.work.state.marked.sets.count + f->ed.work.state.marked.landmarks.count,
                     0);
    assert_at_pixel(f, 2, 150, 150);
    key(f, '6', 0);
    key(f, 'a', 0);
    assert_selected(f, "face 0 1 2 3 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(widgets_fit_the_window_and_no_two_buttons_overlap),
        EDITOR_TEST(tool_buttons_work_name_their_keys_and_print_nothing),
        EDITOR_TEST(panel_unfolds_when_it_has_something_and_moves_no_pixel),
        EDITOR_TEST(long_panel_scrolls_and_follows_the_next_name),
        EDITOR_TEST(slider_previews_the_angle_while_it_is_held),
        EDITOR_TEST(typed_symbol_counts_and_an_unbound_one_leaves_the_digit),
        EDITOR_TEST(random_use_of_the_widgets_undoes_to_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
