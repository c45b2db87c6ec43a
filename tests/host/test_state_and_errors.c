/* Host draws keep the host's state, never stall a request, and fail with a reason. */
#include "core/gl_state.h"
#include "host_fixture.h"
#include "support/disguise.h"

#include <stdlib.h>
#include <string.h>

#define FACE GLPICK_PICK_FACE
#define ANY GLPICK_PICK_PRIMITIVE
#define EVERYTHING REGION(GLPICK_BOX, NUMBERS(0, 0, 100, 100))

/* Both windings, culled and not, a restart, points and lines. */
static void add_draws(void) {
    glpick_host_draw *strips =
        host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 20, 20, 10), RECT(30, 0, 50, 20, 10)));
    host_set_indices(GL_UNSIGNED_BYTE, INDICES(0, 1, 2, 3, 255, 7, 6, 5, 4));
    static const glpick_style CULLED = {GLPICK_SIZED(glpick_style), .cull = GLPICK_CULL_BACK};
    strips->flags = GLPICK_HOST_RESTART;
    strips->style = &CULLED;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(60, 0, 0, 30, 20)));
    host_add_draw(0, GL_POINTS, XYZ(O(20.5, 50.5)));
    host_add_draw(0, GL_LINES, XYZ(O(10, 80.5), O(90, 80.5)));
}

static void use_draws(const char *name) {
    static const int expected[][3] = {{15, 3, 0}, {40, 10, 1}, {22, 50, 2}, {50, 82, 3}};
    state_remember();
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const glpick_hit hit = PICK(expected[i][0], expected[i][1], ANY);
        assert_that(drawn_by(hit) == expected[i][2], "%s: pick %zu is wrong", name, i);
        assert_near(hit.depth, i == 1 ? 20 : 10, 1e-3);
    }
    const selected boxed = host_select(GLPICK_ELEMENT_OBJECT, EVERYTHING);
    assert_that(boxed.count == 4, "%s: the box has %zu (%s)", name, boxed.count,
                glpick_picker_error(host.picker));
    /* Two faces of each fan, less the two that are culled. */
    if (host_can(GLPICK_HOST_CAN_NARROW))
        assert_that(host_select(GLPICK_ELEMENT_FACE, EVERYTHING).count == 4,
                    "%s: the box has the wrong faces", name);
    state_expect_unchanged(name);
}

/* What only host draws read or set. */
static void set_draw_state(glpick_profile profile) {
    glLineWidth(7);
    if (test_context_is_es())
        return;
    glEnable(GL_LINE_SMOOTH);
    glPrimitiveRestartIndex(0xfffffff1);
    glColorMaski(2, GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    if (GLAD_GL_VERSION_4_3) {
        glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
        glPatchParameteri(GL_PATCH_VERTICES, 5);
    }
    if (profile == GLPICK_PROFILE_COMPATIBILITY) {
        glEnable(GL_LINE_STIPPLE);
        glLineStipple(1, 0);
        glEnable(GL_POINT_SMOOTH);
    }
}

static void try_hostile_state(glpick_profile profile) {
    void *context = test_context_create(profile);
    host_setup(&context);
    add_draws();
    frame_create(profile);
    state_discover();
    for (size_t item = 0; item < hostile_count(); item++) {
        uint8_t frames[2][FRAME_SIZE * FRAME_SIZE * 4];
        for (int picking = 0; picking < 2; picking++) {
            frame_clear();
            const char *name = hostile_set(item, true);
            if (name && picking)
                use_draws(name);
            frame_draw();
            hostile_set(item, false);
            frame_read(frames[picking]);
        }
        assert_memory_equal(frames[0], frames[1], sizeof *frames);
    }
    set_draw_state(profile);
    use_draws("state for points, lines and patches");

    GLuint buffer;
    glpick_hit hit;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    /* With a READ usage, Chromium would lose the context at anyone's next fence. */
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 256, NULL, GL_STREAM_COPY);
    use_draws("a bound feedback buffer");
    if (glPauseTransformFeedback) {
        glBeginTransformFeedback(GL_TRIANGLES);
        assert_status(host_try_pick(QUERY(5, 5, FACE), &hit), GLPICK_ERROR_STATE);
        glPauseTransformFeedback();
        use_draws("paused transform feedback");
        glResumeTransformFeedback();
        glEndTransformFeedback();
    }
    host_teardown(&context);
    glpick_headless_destroy(context);
}

static void hostile_core_state_leaves_pick_state_and_frame_right(void **state) {
    (void)state;
    try_hostile_state(GLPICK_PROFILE_CORE);
}

static void hostile_compatibility_state_leaves_pick_state_and_frame_right(void **state) {
    (void)state;
    if (test_context_is_es())
        skip();
    try_hostile_state(GLPICK_PROFILE_COMPATIBILITY);
}

static uint64_t request(double x, double y) {
    uint64_t ticket;
    assert_ok(glpick_host_pick_request(host.picker, &host.view, QUERY(x, y, FACE), host.draws,
                                       host.draw_count, &ticket));
    return ticket;
}

static void requests_answer_for_the_draws_and_view_as_they_were(void **state) {
    (void)state;
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    const uint64_t first = request(30, 60), cancelled = request(30, 60);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 48, (float[]){RECT(10, 10, 90, 90, 30)});
    const uint64_t second = request(30, 60);
    request(1, 1);
    glpick_host_program_destroy(draw->program);
    glDeleteVertexArrays(1, &draw->vertex_array);
    host_set_view(camera_p());
    glFinish();
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_ok(glpick_pick_cancel(host.picker, cancelled));
    assert_ok(glpick_pick_poll(host.picker, second, &hit));
    assert_xyz(hit.position, 30.5, 39.5, -30, 1e-4);
    assert_ok(glpick_pick_poll(host.picker, first, &hit));
    assert_xyz(hit.position, 30.5, 39.5, -10, 1e-4);
}

static void request_is_stale_once_the_scene_has_changed(void **state) {
    (void)state;
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    const uint64_t ticket = request(30, 60);
    host_add_scene_mesh(GLPICK_POINTS, XYZ(O(1, 1)));
    assert_status(glpick_pick_poll(host.picker, ticket, &(glpick_hit){GLPICK_SIZED(glpick_hit)}),
                  GLPICK_ERROR_STALE);
}

static struct {
    glpick_gl_loader loader;
    bool busy;
} slow;

static void GLAD_API_PTR ask_slow_gpu(GLsync fence, GLenum name, GLsizei size, GLsizei *length,
                                      GLint *values) {
    glGetSynciv(fence, name, size, length, values);
    if (slow.busy && name == GL_SYNC_STATUS)
        *values = GL_UNSIGNALED;
}

static void *GLAD_API_PTR map_on_slow_gpu(GLenum target, GLintptr offset, GLsizeiptr size,
                                          GLbitfield access) {
    assert_false(slow.busy);
    return glMapBufferRange(target, offset, size, access);
}

static glpick_gl_proc slow_loader(const char *name) {
    return !strcmp(name, "glClientWaitSync")   ? NULL
           : !strcmp(name, "glGetSynciv")      ? (glpick_gl_proc)ask_slow_gpu
           : !strcmp(name, "glMapBufferRange") ? (glpick_gl_proc)map_on_slow_gpu
                                               : slow.loader(name);
}

static void nothing_is_read_back_until_the_gpu_is_done(void **state) {
    slow.loader = glpick_headless_loader(*state);
    glpick_picker_destroy(host.picker);
    host.picker = glpick_picker_create(host.scene, slow_loader, NULL);
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    slow.busy = true;
    const uint64_t ticket = request(30, 60);
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_status(glpick_pick_poll(host.picker, ticket, &hit), GLPICK_PENDING);
    glFinish();
    slow.busy = false;
    assert_ok(glpick_pick_poll(host.picker, ticket, &hit));
    assert_int_equal(drawn_by(hit), 0);
}

/* With depth from 0 to 1, the near plane at 1 is where GL's own range has its middle. */
static void zero_to_one_depth_is_clipped_with_or_without_clip_control(void **state) {
    for (int i = 0; i < 4; i++) {
        const bool reversed = i & 1, has_clip_control = i & 2;
        disguise = (struct disguise){.real = glpick_headless_loader(*state)};
        if (!has_clip_control)
            disguise_as_oldest(disguise.real);
        glpick_picker_destroy(host.picker);
        host.picker = glpick_picker_create(host.scene, disguise_loader, NULL);
        host.draw_count = 0;
        host.view.flags = GLPICK_VIEW_ZERO_TO_ONE | (reversed ? GLPICK_VIEW_REVERSED_Z : 0);
        host.view.projection[10] = reversed ? 1.0 / 99 : -1.0 / 99;
        host.view.projection[14] = reversed ? 100.0 / 99 : -1.0 / 99;
        host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 50, 100, 10)));
        host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 100, 100, 0.5)));
        host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 100, 100, 101)));
        host_add_draw(0, GL_POINTS, XYZ(O_AT(70.5, 60.5, 0.5)));
        host_add_draw(0, GL_LINES, XYZ(O_AT(60, 60.5, 0.5), O_AT(80, 60.5, 0.5)));
        assert_int_equal(drawn_by(PICK(30, 60, ANY)), 0);
        assert_int_equal(drawn_by(PICK(70, 60, ANY)), MISSED);
        assert_int_equal(host_select(GLPICK_ELEMENT_OBJECT, EVERYTHING).count, 1);
        if (host_can(GLPICK_HOST_CAN_NARROW))
            assert_int_equal(host_select(GLPICK_ELEMENT_FACE, EVERYTHING).count, 2);
    }
}

static void conditional_rendering_that_skips_the_pass_is_an_error(void **state) {
    (void)state;
    if (test_context_is_es())
        skip();
    host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    assert_int_equal(drawn_by(PICK(30, 60, FACE)), 0);
    GLuint query;
    glpick_hit hit;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    const glpick_status status = host_try_pick(QUERY(30, 60, FACE), &hit);
    glEndConditionalRender();
    assert_status(status, GLPICK_ERROR_GL);
    assert_mentions(glpick_picker_error(host.picker), "conditional");
}

static void expect_refusal(glpick_host_draw draw, glpick_status status, const char *word) {
    glpick_hit hit;
    host.draws[1] = draw;
    host.draw_count = 2;
    assert_status(host_try_pick(QUERY(30, 60, FACE), &hit), status);
    assert_mentions(glpick_picker_error(host.picker), "host draw 1");
    assert_mentions(glpick_picker_error(host.picker), word);
}

static void bad_draw_is_named_with_its_fault(void **state) {
    (void)state;
    const glpick_host_draw good = *host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(10, 10, 90, 90, 10)));
    glpick_host_draw bad;
#define REFUSE(change, status, word) (bad = good, bad.change, expect_refusal(bad, status, word))
    REFUSE(struct_size = 0, GLPICK_ERROR_ARGUMENT, "struct_size");
    REFUSE(program = NULL, GLPICK_ERROR_ARGUMENT, "program");
    REFUSE(mode = 99, GLPICK_ERROR_ARGUMENT, "mode");
    REFUSE(mode = GL_QUADS, GLPICK_ERROR_UNSUPPORTED, "quads");
    REFUSE(vertex_array = 9999, GLPICK_ERROR_ARGUMENT, "vertex array");
    REFUSE(index_type = GL_FLOAT, GLPICK_ERROR_ARGUMENT, "index type");
    REFUSE(index_type = GL_UNSIGNED_INT, GLPICK_ERROR_ARGUMENT, "element buffer");
    REFUSE(base_vertex = 1, GLPICK_ERROR_ARGUMENT, "base vertex");
    REFUSE(first = UINT32_MAX, GLPICK_ERROR_LIMIT, "range");
    REFUSE(instance_count = UINT32_MAX, GLPICK_ERROR_LIMIT, "instances");
    REFUSE(clip_distances = 256, GLPICK_ERROR_LIMIT, "clip");
    REFUSE(flags = 64, GLPICK_ERROR_ARGUMENT, "flags");
    REFUSE(range_count = 2, GLPICK_ERROR_ARGUMENT, "ranges");
    REFUSE(bounds = ((double[]){1, 0, 0, 0, 0, 0}), GLPICK_ERROR_ARGUMENT, "bounds");
    REFUSE(style = STYLE(.point_size_px = -1), GLPICK_ERROR_ARGUMENT, "point size");
    host.draw_count = 1;
    assert_int_equal(drawn_by(PICK(30, 60, FACE)), 0);
    glpick_hit hit;
    assert_status(host_try_pick(QUERY(30, 60, FACE, .engine = GLPICK_ENGINE_RAY), &hit),
                  GLPICK_ERROR_UNSUPPORTED);
    glUseProgram(0);
    glDeleteProgram(host.programs[0]);
    assert_status(host_try_pick(QUERY(30, 60, FACE), &hit), GLPICK_ERROR_STALE);
}

static void no_draws_no_pixels_and_no_context_are_handled(void **state) {
    (void)state;
    assert_int_equal(drawn_by(PICK(30, 60, GLPICK_PICK_AUTO)), MISSED);
    glpick_host_draw *draw = host_add_draw(0, GL_TRIANGLE_FAN, XYZ(RECT(0, 0, 100, 100, 10)));
    assert_int_equal(drawn_by(PICK(-1, 60, FACE)), MISSED);
    request(30, 60);
    host.view.viewport[2] = 0;
    assert_int_equal(drawn_by(PICK(0, 0, FACE)), MISSED);
    const selected none = host_select(GLPICK_ELEMENT_OBJECT, EVERYTHING);
    assert_true(none.status == GLPICK_OK && none.count == 0);
    glpick_hit hit;
    glpick_picker_abandon_context(host.picker);
    assert_int_equal(glpick_host_features(host.picker), 0);
    assert_status(host_try_pick(QUERY(30, 60, FACE), &hit), GLPICK_ERROR_UNSUPPORTED);
    glpick_host_program_destroy(draw->program);
}

static struct { long left, live; } budget;

static void *reallocate(void *context, void *block, size_t size) {
    (void)context;
    budget.live += !size ? -(block != NULL) : !block && budget.left != 0;
    if (!size)
        free(block);
    return !size || budget.left-- == 0 ? NULL : realloc(block, size);
}

static glpick_status use_everything(glpick_host_draw draw, GLuint program,
                                    glpick_selection *selection) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    const glpick_element *elements;
    uint64_t ticket;
    size_t count = 0;
    glpick_status status = glpick_host_program_create(host.picker, program, NULL, &draw.program);
    if (status == GLPICK_OK)
        status = glpick_host_pick_request(host.picker, &host.view, QUERY(30, 60, FACE), &draw, 1,
                                          &ticket);
    glFinish();
    if (status == GLPICK_OK)
        status = glpick_pick_poll(host.picker, ticket, &hit);
    if (status == GLPICK_OK)
        status =
            glpick_host_select(host.picker, &host.view,
                               REGION(GLPICK_BOX, NUMBERS(0, 0, 100, 100), .rule = GLPICK_CENTER),
                               &draw, 1, GLPICK_ADD, selection, &elements, &count);
    assert_true(status < 0 || (drawn_by(hit) == 0 && count == 1));
    if (status < 0)
        return status;
    glUseProgram(program);
    glViewport(0, 0, 100, 100);
    glpick_record_begin(host.picker, &host.view, QUERY(60, 60, FACE));
    glpick_record_arrays(host.picker, GL_TRIANGLE_FAN, 0, 4, 1);
    status = glpick_record_end(host.picker, &hit);
    return status;
}

static void each_allocation_may_fail_and_nothing_leaks(void **state) {
    const GLuint program = host_link(
        PLAIN_VERTEX, NULL, NULL,
        "out vec4 color; void main() { if (gl_FragCoord.x < 1.0) discard; color = vec4(1); }");
    const glpick_host_draw draw =
        *host_add_draw(program, GL_TRIANGLE_FAN, XYZ(RECT(45, 45, 25, 65, 10)));
    glpick_picker *const first = host.picker;
    bool refused = true;
    long survived = 0;
    for (long allowed = 0; refused; allowed++) {
        budget.left = -1;
        glpick_scene *scene = glpick_scene_create(
            &(glpick_scene_desc){GLPICK_SIZED(glpick_scene_desc), .reallocate = reallocate});
        host.picker = glpick_picker_create(scene, glpick_headless_loader(*state), NULL);
        glpick_selection *selection = glpick_selection_create(scene, GLPICK_ELEMENT_OBJECT);
        budget.left = allowed;
        const glpick_status status = use_everything(draw, program, selection);
        refused = budget.left < 0;
        survived += refused && status == GLPICK_OK;
        assert_true(status == GLPICK_OK || (refused && status == GLPICK_ERROR_MEMORY));
        glpick_selection_destroy(selection);
        glpick_picker_destroy(host.picker);
        host.picker = first;
        glpick_scene_destroy(scene);
        assert_int_equal(budget.live, 0);
    }
    /* A BVH can do without shrinking its two arrays. The pick and the region each build two BVHs.
     */
    assert_int_equal(survived, 8);
}

int main(void) {
    const struct CMUnitTest with_own_contexts[] = {
        cmocka_unit_test(hostile_core_state_leaves_pick_state_and_frame_right),
        cmocka_unit_test(hostile_compatibility_state_leaves_pick_state_and_frame_right),
    };
    const struct CMUnitTest tests[] = {
        HOST_TEST(requests_answer_for_the_draws_and_view_as_they_were),
        HOST_TEST(request_is_stale_once_the_scene_has_changed),
        HOST_TEST(nothing_is_read_back_until_the_gpu_is_done),
        HOST_TEST(zero_to_one_depth_is_clipped_with_or_without_clip_control),
        HOST_TEST(conditional_rendering_that_skips_the_pass_is_an_error),
        HOST_TEST(bad_draw_is_named_with_its_fault),
        HOST_TEST(no_draws_no_pixels_and_no_context_are_handled),
        HOST_TEST(each_allocation_may_fail_and_nothing_leaks),
    };
    const int failures = cmocka_run_group_tests(with_own_contexts, NULL, NULL);
    return failures + cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
