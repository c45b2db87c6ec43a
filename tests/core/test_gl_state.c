/* The picker works under any GL state of the host, and leaves that state as it was. */
#include "gl_state.h"
#include "spy.h"

#include <string.h>

#define FACE GLPICK_PICK_FACE

static glpick_headless *context;
static int32_t clean_ids[100 * 100][4];

static void add_cut_out(void) {
    glpick_material *material;
    assert_ok(glpick_material_create(
        fixture.scene,
        &(glpick_material_desc){GLPICK_SIZED(glpick_material_desc), .width = 3, .height = 2,
                                .alpha = (uint8_t[]){0, 255, 0, 255, 0, 255}},
        &material));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 60, 30, 80, 5)), .uvs = (float[]){0, 0, 0, 1, 1, 1, 1, 0},
        .materials = &material, .material_count = 1);
    glpick_material_release(material);
}

/* Near before far and far before near, both windings, culled and clipped faces, holes and marks.
 * Each call makes new meshes and materials, so that nothing is left in a cache. */
static void load_scene(void) {
    fixture_clear();
    ADD(GLPICK_QUADS, XYZ(RECT(0, 0, 20, 20, 10), RECT(0, 0, 100, 90, 50), RECT(40, 0, 20, 20, 10),
                          RECT(40, 0, 60, 20, 0.5), RECT(80, 0, 100, 20, 10)));
    ADD(GLPICK_QUADS, XYZ(RECT(0, 30, 20, 50, 10), RECT(40, 30, 20, 50, 10)),
        .style = STYLE(.cull = GLPICK_CULL_BACK));
    add_cut_out();
    ADD(GLPICK_POINTS, XYZ(O(60.5, 40.5)), .style = STYLE(.point_size_px = 4));
    ADD(GLPICK_LINES, XYZ(O(50, 70.5), O(80, 70.5)));
    assert_ok(glpick_scene_set_clip_planes(fixture.scene, (double[]){-1, 0, 0, 90}, 1));
}

static void check_picks_with(const char *name, uint32_t flags) {
    /* x, y, object and primitive; -1 is a miss */
    static const int expected[][4] = {
        {10, 10, 0, 0}, {30, 10, 0, 2}, {50, 10, 0, 1}, {85, 10, 0, 4}, {95, 10, -1, 0},
        {10, 40, 1, 0}, {30, 40, 0, 1}, {5, 65, 0, 1},  {15, 65, 2, 0}, {5, 75, 2, 0},
        {15, 75, 0, 1}, {60, 40, 3, 0}, {60, 70, 4, 0}, {20, 95, -1, 0}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const int *e = expected[i];
        const glpick_hit hit = PICK(e[0], e[1], GLPICK_PICK_PRIMITIVE, .flags = flags);
        assert_that(hit.kind ? (int)hit.object.index == e[2] && (int)hit.primitive == e[3]
                             : e[2] < 0,
                    "%s: the pick at (%d, %d) is wrong", name, e[0], e[1]);
    }
}

static void check_picks(const char *name) {
    check_picks_with(name, 0);
}

static glpick_status render_ids(int32_t (*ids)[4]) {
    return glpick_render_maps(fixture.picker, &fixture.view,
                              &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = ids[0]});
}

static void use_picker(const char *name) {
    static int32_t ids[100 * 100][4];
    uint64_t ticket;
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    state_remember();
    load_scene();
    assert_ok(glpick_pick_request(fixture.picker, &fixture.view, QUERY(15, 65, FACE), &ticket));
    state_expect_unchanged(name);
    glFinish();
    assert_ok(glpick_pick_poll(fixture.picker, ticket, &hit));
    state_expect_unchanged(name);
    assert_that(hit.kind && hit.object.index == 2, "%s: the requested pick is wrong", name);
    check_picks(name);
    state_expect_unchanged(name);
    check_picks_with(name, GLPICK_PIXELS_ONLY);
    state_expect_unchanged(name);
    assert_ok(render_ids(ids));
    state_expect_unchanged(name);
    assert_that(!memcmp(ids, clean_ids, sizeof ids), "%s: the ID map differs", name);
}

static int open_host(glpick_profile profile) {
    context = test_context_create(profile);
    fixture.loader = glpick_headless_loader(context);
    fixture_setup(NULL);
    load_scene();
    assert_ok(render_ids(clean_ids));
    frame_create(profile);
    state_discover();
    return 0;
}

static int open_core(void **state) {
    (void)state;
    return open_host(GLPICK_PROFILE_CORE);
}

static int open_compatibility(void **state) {
    (void)state;
    return open_host(GLPICK_PROFILE_COMPATIBILITY);
}

static int close_host(void **state) {
    fixture_teardown(state);
    glpick_headless_destroy(context);
    return 0;
}

static void each_hostile_setting_leaves_pick_state_and_frame_right(void **state) {
    (void)state;
    unsigned failures = 0;
    for (size_t item = 0; item < hostile_count(); item++) {
        uint8_t frames[2][FRAME_SIZE * FRAME_SIZE * 4];
        const char *name = NULL;
        for (int picking = 0; picking < 2; picking++) {
            frame_clear();
            name = hostile_set(item, true);
            if (picking && name)
                use_picker(name);
            frame_draw();
            hostile_set(item, false);
            frame_read(frames[picking]);
        }
        assert_true(item || frames[0][4 * (8 * FRAME_SIZE + 8)]); /* the host draws something */
        if (memcmp(frames[0], frames[1], sizeof frames[0]) != 0 && ++failures)
            print_error("%s: the host's next frame differs\n", name);
    }
    assert_int_equal(failures, 0);
}

static void a_picker_lives_and_dies_under_all_hostile_settings_at_once(void **state) {
    (void)state;
    glpick_picker_destroy(fixture.picker);
    for (size_t item = 0; item < hostile_count(); item++)
        hostile_set(item, true);
    state_remember();
    glpick_error error;
    fixture.picker = glpick_picker_create(fixture.scene, fixture.loader, &error);
    assert_that(fixture.picker, "%s", error.message);
    state_expect_unchanged("creating");
    use_picker("everything");
    glpick_picker_destroy(fixture.picker);
    fixture.picker = NULL;
    state_expect_unchanged("destroying");
}

static void expect_values(GLenum name, const double *expected, size_t count) {
    GLfloat values[4];
    glGetFloatv(name, values);
    for (size_t i = 0; i < count; i++)
        assert_that(values[i] == expected[i], "state 0x%x holds %g", name, values[i]);
}

static void a_resetting_picker_asks_nothing_slow_and_changes_only_what_it_names(void **state) {
    (void)state;
    glpick_picker_destroy(fixture.picker);
    const glpick_picker_desc desc = {GLPICK_SIZED(glpick_picker_desc), .loader = spy_loader,
                                     .flags = GLPICK_PICKER_RESETS_STATE};
    fixture.picker = glpick_picker_create_with(fixture.scene, &desc, NULL);
    for (size_t item = 0; item < hostile_count(); item++)
        hostile_set(item, true);
    spy.slow_queries = 0;
    load_scene();
    check_picks("resetting");
    assert_int_equal(spy.slow_queries, 0);
    expect_values(GL_DEPTH_FUNC, (double[]){GL_LESS}, 1);
    expect_values(GL_DEPTH_WRITEMASK, (double[]){1}, 1);
    expect_values(GL_DEPTH_RANGE, (double[]){0, 1}, 2);
    expect_values(GL_COLOR_WRITEMASK, (double[]){1, 1, 1, 1}, 4);
    expect_values(GL_PACK_ROW_LENGTH, (double[]){0}, 1);
    expect_values(GL_SCISSOR_BOX, (double[]){1, 2, 14, 13}, 4);
    expect_values(GL_PACK_SKIP_ROWS, (double[]){1001}, 1);
    use_picker("resetting again");

    glpick_picker_destroy(fixture.picker);
    fixture.picker = glpick_picker_create(fixture.scene, spy_loader, NULL);
    spy.slow_queries = 0;
    PICK(10, 10, FACE);
    assert_int_equal(spy.slow_queries, 6);
}

static void expect_refusal(const char *word) {
    static int32_t ids[100 * 100][4];
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    load_scene();
    state_remember();
    for (int call = 0; call < 5; call++) {
        const glpick_query *query = QUERY(10, 10, FACE, .flags = call % 2 ? GLPICK_PIXELS_ONLY : 0);
        uint64_t ticket;
        glpick_status status =
            call < 2    ? glpick_pick(fixture.picker, &fixture.view, query, &hit)
            : call == 2 ? render_ids(ids)
                        : glpick_pick_request(fixture.picker, &fixture.view, query, &ticket);
        if (call > 2 && status == GLPICK_OK) {
            glFinish();
            status = glpick_pick_poll(fixture.picker, ticket, &hit);
        }
        assert_that(status == GLPICK_ERROR_STATE || status == GLPICK_ERROR_GL,
                    "%s: call %d gave %d", word, call, status);
        assert_mentions(glpick_picker_error(fixture.picker), word);
        state_expect_unchanged(word);
    }
    assert_primitive(PICK(10, 10, FACE, .engine = GLPICK_ENGINE_RAY), 0, 0);
}

static void active_transform_feedback_is_refused_with_the_reason(void **state) {
    (void)state;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 4096, NULL, GL_STREAM_READ);
    glBeginTransformFeedback(GL_TRIANGLES);
    expect_refusal("transform feedback");
    glEndTransformFeedback();
    check_picks("after transform feedback");
}

static void an_active_query_is_refused_and_counts_nothing(void **state) {
    (void)state;
    const GLenum targets[] = {GL_ANY_SAMPLES_PASSED, GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED};
    for (size_t i = 0; i < (test_context_is_es() ? 1 : COUNT_OF(targets)); i++) {
        GLuint query, result = 1;
        glGenQueries(1, &query);
        glBeginQuery(targets[i], query);
        expect_refusal("query");
        glEndQuery(targets[i]);
        glFinish();
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
        assert_int_equal(result, 0);
        check_picks("after a query");
    }
}

static void a_conditional_render_is_refused_if_it_discards(void **state) {
    (void)state;
    if (test_context_is_es()) {
        print_message("skipped: OpenGL ES has no conditional render\n");
        skip();
    }
    for (int passes = 0; passes < 2; passes++) {
        GLuint query;
        check_picks("before a conditional render");
        glGenQueries(1, &query);
        glBeginQuery(GL_SAMPLES_PASSED, query);
        if (passes)
            frame_draw();
        glEndQuery(GL_SAMPLES_PASSED);
        glBeginConditionalRender(query, GL_QUERY_WAIT);
        if (passes)
            use_picker("a conditional render that passes");
        else
            expect_refusal("conditional render");
        glEndConditionalRender();
        check_picks("after a conditional render");
    }
}

static void an_error_of_the_host_is_neither_ours_nor_swallowed(void **state) {
    (void)state;
    load_scene();
    glEnable(GL_TRIANGLES);
    check_picks("a pending error");
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
}

/* Binding another program would be the end of this one. */
static void a_program_that_is_deleted_while_in_use_is_refused_with_the_reason(void **state) {
    (void)state;
    if (test_context_is_webgl()) {
        print_message("skipped: Emscripten gives 0 for a deleted program\n");
        skip();
    }
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glDeleteProgram((GLuint)program);
    expect_refusal("deleted");
}

static void a_picker_goes_on_by_ray_when_its_context_is_gone(void **state) {
    (void)state;
    uint64_t ticket;
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_ok(glpick_pick_request(fixture.picker, &fixture.view, QUERY(10, 10, FACE), &ticket));
    glpick_headless_destroy(context);
    context = NULL;
    fixture.loader = NULL;
    glpick_picker_abandon_context(fixture.picker);
    const glpick_status status = glpick_pick_poll(fixture.picker, ticket, &hit);
    assert_true(status < 0 || (status == GLPICK_OK && hit.kind == GLPICK_KIND_QUAD));
    check_picks("no context");
    assert_true(glpick_pick(fixture.picker, &fixture.view,
                            QUERY(10, 10, FACE, .engine = GLPICK_ENGINE_COLOR), &hit) < 0);
    assert_mentions(glpick_picker_error(fixture.picker), "GL");
    assert_true(render_ids(clean_ids) < 0);
}

static void a_picker_cannot_be_made_without_a_current_context(void **state) {
    (void)state;
    glpick_error error;
    glpick_headless_release(context);
    const glpick_picker *picker = glpick_picker_create(fixture.scene, fixture.loader, &error);
    assert_ok(glpick_headless_make_current(context, NULL));
    assert_null(picker);
    assert_mentions(error.message, "context");
}

int main(void) {
#define IN_CORE(test) cmocka_unit_test_setup_teardown(test, open_core, close_host)
#define IN_COMPATIBILITY(test)                                                                     \
    { #test " (compatibility)", test, open_compatibility, close_host, NULL }
    const struct CMUnitTest tests[] = {
        IN_CORE(each_hostile_setting_leaves_pick_state_and_frame_right),
        IN_CORE(a_picker_lives_and_dies_under_all_hostile_settings_at_once),
        IN_CORE(a_resetting_picker_asks_nothing_slow_and_changes_only_what_it_names),
        IN_CORE(active_transform_feedback_is_refused_with_the_reason),
        IN_CORE(an_active_query_is_refused_and_counts_nothing),
        IN_CORE(a_conditional_render_is_refused_if_it_discards),
        IN_CORE(an_error_of_the_host_is_neither_ours_nor_swallowed),
        IN_CORE(a_program_that_is_deleted_while_in_use_is_refused_with_the_reason),
        IN_CORE(a_picker_goes_on_by_ray_when_its_context_is_gone),
        IN_CORE(a_picker_cannot_be_made_without_a_current_context),
        /* These are last, since OpenGL ES has only the one profile. */
        IN_COMPATIBILITY(each_hostile_setting_leaves_pick_state_and_frame_right),
        IN_COMPATIBILITY(a_picker_lives_and_dies_under_all_hostile_settings_at_once),
        IN_COMPATIBILITY(active_transform_feedback_is_refused_with_the_reason),
        IN_COMPATIBILITY(a_conditional_render_is_refused_if_it_discards),
    };
    return fixture_run(tests, COUNT_OF(tests) - (test_context_is_es() ? 4 : 0), false);
}
