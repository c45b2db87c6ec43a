/* Recordings in a program's frames: their options, their ends, hover, memory and mistakes. */
#include "core/gl_state.h"
#include "record_fixture.h"

#include <string.h>

#define FACE GLPICK_PICK_FACE
#define ALL REGION(GLPICK_BOX, NUMBERS(0, 0, 100, 100))
#define CUTTING                                                                                    \
    "out vec4 color; void main() { if (gl_FragCoord.x < 1.0) discard; color = vec4(1); }"

enum { NEAR_SHEET, FAR_SHEET, SMALL_SHEET };

static void add_sheets(const char *fragment) {
    record_array(record_link(PLAIN_VERTEX, NULL, fragment),
                 XYZ(RECT(10, 10, 60, 90, 10), RECT(0, 0, 100, 100, 20), RECT(70, 10, 80, 20, 5)));
}

static void draw_sheet(int sheet) {
    glDrawArrays(GL_TRIANGLE_FAN, 4 * sheet, 4);
}

static glpick_record_option option;

static void draw_scene(void) {
    glpick_record_set(host.picker, option, true);
    glpick_record_name(host.picker, 70);
    draw_sheet(NEAR_SHEET);
    glpick_record_set(host.picker, option, false);
    glpick_record_name(host.picker, UINT64_MAX);
    draw_sheet(FAR_SHEET);
    draw_sheet(SMALL_SHEET);
}

static void options_and_names_hold_for_the_draws_that_follow(void **state) {
    (void)state;
    add_sheets(WHITE);
    draw_scene();
    option = GLPICK_RECORD_BLENDED;
    assert_int_equal(RECORD(draw_scene, 30, 50, FACE).user_value, 70);
    assert_int_equal(RECORD(draw_scene, 75, 15, FACE).user_value, UINT64_MAX);
    assert_int_equal(drawn_by(RECORD(draw_scene, 30, 50, FACE, .flags = GLPICK_PASS_BLENDED)), 1);
    option = GLPICK_RECORD_UNPICKABLE;
    assert_int_equal(drawn_by(RECORD(draw_scene, 30, 50, FACE)), MISSED);
    option = GLPICK_RECORD_SKIP;
    assert_near(RECORD(draw_scene, 30, 50, FACE).depth, 20, 1e-3);
    assert_int_equal(drawn_by(RECORD(draw_scene, 75, 15, FACE)), 1);
    option = 0;
}

static void clear_and_draw_off_screen(void) {
    glpick_record_set(host.picker, GLPICK_RECORD_OFF_SCREEN, true);
    record_clear();
    draw_sheet(FAR_SHEET);
}

static void off_screen_draws_and_clears_leave_the_picture_alone(void **state) {
    (void)state;
    static picture before, after;
    add_sheets(WHITE);
    draw_sheet(NEAR_SHEET);
    record_read(&before);
    assert_near(RECORD(clear_and_draw_off_screen, 30, 50, FACE).depth, 20, 1e-3);
    record_read(&after);
    assert_memory_equal(&before, &after, sizeof before);
    draw_sheet(FAR_SHEET);
    record_read(&after);
    assert_int_equal(after.colors[5][5][0], 255);
}

/* The first bounds are false, so that leaving the draw out shows. */
static void draw_with_bounds(void) {
    glpick_record_bounds(host.picker, (float[]){10, 80, -10}, (float[]){20, 90, -10});
    draw_sheet(NEAR_SHEET);
    draw_sheet(FAR_SHEET);
}

static void bounds_leave_out_the_next_draw_alone(void **state) {
    (void)state;
    add_sheets(WHITE);
    assert_int_equal(drawn_by(RECORD(draw_with_bounds, 15, 15, FACE)), 0);
    assert_int_equal(drawn_by(RECORD(draw_with_bounds, 50, 80, FACE)), 1);
}

static void draw_with_other_passes(void) {
    glViewport(0, 0, 64, 64);
    draw_sheet(NEAR_SHEET);
    glViewport(0, 0, SIDE, SIDE);
    GLuint query;
    glGenQueries(1, &query);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw_sheet(NEAR_SHEET);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glDeleteQueries(1, &query);
    draw_sheet(FAR_SHEET);
}

static void draws_that_do_not_show_in_the_view_take_no_part(void **state) {
    (void)state;
    glpick_hit hit;
    add_sheets(WHITE);
    assert_int_equal(drawn_by(RECORD(draw_with_other_passes, 30, 50, FACE)), 2);
    host.view.viewport[2] = 50;
    assert_status(record_try(draw_scene, QUERY(30, 50, FACE), &hit), GLPICK_ERROR_ARGUMENT);
    assert_mentions(glpick_picker_error(host.picker), "50x100; the last was in 0, 0, 100x100");
}

static void a_viewport_with_fractions_is_the_views(void **state) {
    (void)state;
    if (!GLAD_GL_VERSION_4_1)
        skip();
    add_sheets(WHITE);
    glViewportIndexedf(0, 0, 0, 100.9f, 100);
    /* The near sheet's right side moves from 60 to 60.54, which is past a pixel's centre. */
    assert_int_equal(drawn_by(RECORD(draw_scene, 60, 50, FACE)), NEAR_SHEET);
    assert_int_equal(drawn_by(RECORD(draw_scene, 61, 50, FACE)), FAR_SHEET);
}

static void draw_sky(void) {
    glDepthFunc(GL_LEQUAL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDepthFunc(GL_LESS);
}

static void a_sky_box_on_the_far_plane_is_background(void **state) {
    (void)state;
    host.view = camera_p();
    record_array(record_link("in vec3 at; uniform mat4 camera;"
                             "void main() { gl_Position = (camera * vec4(at, 1)).xyww; }",
                             NULL, WHITE),
                 XYZ(-9, -9, -2, 9, -9, -2, 0, 9, -2));
    host_add_scene_mesh(GLPICK_TRIANGLES, XYZ(-1, -1, -9, 1, -1, -9, 0, 1, -9));
    assert_int_equal(drawn_by(RECORD(draw_sky, 50, 50, FACE)), OF_SCENE);
    assert_int_equal(drawn_by(RECORD(draw_sky, 20, 50, FACE)), MISSED);
    const selected boxed = record_select(draw_sky, GLPICK_ELEMENT_OBJECT, ALL);
    assert_true(boxed.status == GLPICK_OK && boxed.count == 0 && boxed.scene_count == 1);
}

static void regions_and_requests_are_recorded_and_state_is_kept(void **state) {
    (void)state;
    state_discover();
    for (int cutting = 0; cutting < 2; cutting++) {
        add_sheets(cutting ? CUTTING : WHITE);
        state_remember();
        const selected boxed = record_select(draw_scene, GLPICK_ELEMENT_OBJECT,
                                             REGION(GLPICK_BOX, NUMBERS(20, 20, 50, 50)));
        assert_true(boxed.count == 1 && boxed.elements[0].object.index == 0);
        assert_int_equal(glpick_record_get_name(host.picker, 0), 70);
        assert_int_equal(glpick_record_get_name(host.picker, 3), 0);
        uint64_t ticket;
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        glpick_record_begin(host.picker, &host.view, QUERY(75, 15, GLPICK_PICK_OBJECT));
        draw_scene();
        assert_ok(glpick_record_end_request(host.picker, &ticket));
        assert_int_equal(drawn_by(RECORD(draw_scene, 30, 50, FACE)), 0);
        glFinish();
        assert_ok(glpick_pick_poll(host.picker, ticket, &hit));
        assert_int_equal(drawn_by(hit), 2);
        state_expect_unchanged("recordings");
    }
}

/* A GPU whose fences signal a number of frames late, and a count of what it is asked to store. */
static struct {
    glpick_gl_loader loader;
    int frame, lag, finished;
    GLsync fences[200];
    double bytes, most_bytes;
    double sizes[2][256];
    int allocations;
} gpu;

static GLsync GLAD_API_PTR make_fence(GLenum condition, GLbitfield flags) {
    GLsync fence = glFenceSync(condition, flags);
    for (int i = 0; i < gpu.frame; i++)
        gpu.fences[i] = gpu.fences[i] == fence ? NULL : gpu.fences[i];
    return gpu.fences[gpu.frame] = fence;
}

static void GLAD_API_PTR ask_fence(GLsync fence, GLenum name, GLsizei size, GLsizei *length,
                                   GLint *values) {
    (void)name, (void)size, (void)length;
    *values = GL_UNSIGNALED;
    for (int i = 0; i <= gpu.frame - gpu.lag; i++)
        if (gpu.fences[i] == fence) {
            *values = GL_SIGNALED;
            gpu.finished++;
        }
}

static void *GLAD_API_PTR map_buffer(GLenum target, GLintptr offset, GLsizeiptr size,
                                     GLbitfield access) {
    assert_true(!gpu.lag || gpu.finished);
    return glMapBufferRange(target, offset, size, access);
}

static void note_storage(int kind, GLenum binding, GLenum format, GLsizei width, GLsizei height) {
    GLint name = 0;
    glGetIntegerv(binding, &name);
    const double bytes = (format == GL_RGBA32UI            ? 16.0
                          : format == GL_DEPTH32F_STENCIL8 ? 8
                                                           : 4) *
                         width * height;
    gpu.bytes += bytes - gpu.sizes[kind][name % 256];
    gpu.sizes[kind][name % 256] = bytes;
    gpu.most_bytes = gpu.bytes > gpu.most_bytes ? gpu.bytes : gpu.most_bytes;
    gpu.allocations++;
}

static void GLAD_API_PTR store_renderbuffer(GLenum target, GLenum format, GLsizei width,
                                            GLsizei height) {
    note_storage(0, GL_RENDERBUFFER_BINDING, format, width, height);
    glRenderbufferStorage(target, format, width, height);
}

static void GLAD_API_PTR store_texture(GLenum target, GLint level, GLint internal, GLsizei width,
                                       GLsizei height, GLint border, GLenum format, GLenum type,
                                       const void *pixels) {
    note_storage(1, GL_TEXTURE_BINDING_2D, (GLenum)internal, width, height);
    glTexImage2D(target, level, internal, width, height, border, format, type, pixels);
}

static glpick_gl_proc watched_loader(const char *name) {
    static const struct {
        const char *name;
        glpick_gl_proc function;
    } WATCHED[] = {{"glFenceSync", (glpick_gl_proc)make_fence},
                   {"glGetSynciv", (glpick_gl_proc)ask_fence},
                   {"glMapBufferRange", (glpick_gl_proc)map_buffer},
                   {"glRenderbufferStorage", (glpick_gl_proc)store_renderbuffer},
                   {"glTexImage2D", (glpick_gl_proc)store_texture}};
    for (size_t i = 0; i < COUNT_OF(WATCHED); i++)
        if (strcmp(name, WATCHED[i].name) == 0)
            return WATCHED[i].function;
    return gpu.loader(name);
}

/* The picker is given the recording loader too, as a host may well do. */
static void watch_gpu(glpick_headless *context, int lag) {
    memset(&gpu, 0, sizeof gpu);
    gpu.loader = glpick_record_loader(glpick_headless_loader(context));
    glpick_picker_destroy(host.picker);
    host.picker = glpick_picker_create(host.scene, watched_loader, NULL);
    gpu.lag = lag;
}

/* In each frame the draw is further away, and a mesh of the scene moves. */
static glpick_status hover(glpick_object mesh, glpick_hit *hit) {
    assert_ok(
        glpick_object_set_transform(host.scene, mesh, (double[]){TRANSLATION(0, 0, -gpu.frame)}));
    glBufferSubData(GL_ARRAY_BUFFER, 0, 48, (float[]){RECT(10, 10, 60, 90, 10 + gpu.frame)});
    gpu.finished = 0;
    glpick_record_begin(host.picker, &host.view, QUERY(20 + gpu.frame / 2.0, 50, FACE));
    draw_sheet(NEAR_SHEET);
    glFinish();
    return glpick_record_end_latest(host.picker, hit);
}

static void hover_gives_the_newest_finished_answer_while_things_move(void **state) {
    if (test_context_is_webgl())
        skip(); /* A browser has its own idea of when a fence has signalled. */
    add_sheets(WHITE);
    const glpick_object mesh = host_add_scene_mesh(GLPICK_QUADS, XYZ(RECT(0, 0, 100, 100, 11)));
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    watch_gpu(*state, 2);
    for (; gpu.frame < 60; gpu.frame++) {
        assert_status(hover(mesh, &hit), gpu.frame < 2 ? GLPICK_PENDING : GLPICK_OK);
        assert_int_equal(drawn_by(hit), gpu.frame < 2 ? MISSED : 0);
        const int asked = gpu.frame - 2, column = 20 + asked / 2;
        if (hit.kind)
            assert_xyz(hit.position, column + 0.5, 49.5, -10 - asked, 1e-3);
        glpick_query by_ray = *QUERY(5, 5, FACE);
        by_ray.engine = GLPICK_ENGINE_RAY;
        assert_ok(glpick_pick(host.picker, &host.view, &by_ray, &hit));
        assert_near(hit.depth, 11 + gpu.frame, 1e-9);
    }
    /* A GPU that is further behind than the requests in flight still gets to answer. */
    watch_gpu(*state, 20);
    for (; gpu.frame < 50; gpu.frame++)
        assert_status(hover(mesh, &hit), gpu.frame < 20 ? GLPICK_PENDING : GLPICK_OK);
    assert_in_range(hit.depth, 10 + 20, 10 + 30);
}

static void draw_every_dimension(void) {
    glDrawArrays(GL_TRIANGLE_FAN, 4, 4);
    glDrawArrays(GL_LINES, 0, 2);
    glDrawArrays(GL_POINTS, 0, 1);
}

static void draw_every_dimension_off_screen(void) {
    glpick_record_set(host.picker, GLPICK_RECORD_OFF_SCREEN, true);
    draw_every_dimension();
}

static void a_window_that_grows_to_1080p_seldom_allocates_and_takes_under_20_mib(void **state) {
    for (int cutting = 0; cutting < 2; cutting++) {
        add_sheets(cutting ? CUTTING : WHITE);
        watch_gpu(*state, 0);
        for (int step = 120; step >= 0; step--) {
            const int width = 1920 - step, height = 1080 - step;
            host.view.viewport[2] = width;
            host.view.viewport[3] = height;
            glViewport(0, 0, width, height);
            gpu.allocations = step == 119 ? 0 : gpu.allocations;
            assert_int_equal(
                drawn_by(RECORD(draw_every_dimension_off_screen, width - 20, 20, GLPICK_PICK_AUTO)),
                0);
        }
        assert_in_range(gpu.allocations, 0, cutting ? 2 : 0);
        assert_true(gpu.most_bytes < (cutting ? 20 : 3) * 1024.0 * 1024);
    }
}

static void draw_badly(void) {
    glpick_record_arrays(host.picker, GL_TRIANGLES, 0, 3, 1);
    glpick_record_elements(host.picker, GL_TRIANGLES, 3, GL_FLOAT, NULL, 1);
    glpick_record_arrays(host.picker, 99, 0, 3, 1);
}

static void expect_end(glpick_status status, const char *word) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit), .kind = GLPICK_KIND_POINT};
    assert_status(glpick_record_end(host.picker, &hit), status);
    assert_mentions(glpick_picker_error(host.picker), word);
    assert_int_equal(hit.kind, GLPICK_MISS);
}

static void the_end_reports_the_first_mistake_and_the_next_recording_works(void **state) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    add_sheets(WHITE);
    expect_end(GLPICK_ERROR_STATE, "no recording");
    glpick_record_begin(host.picker, &host.view, QUERY(5, 5, 99));
    draw_scene();
    expect_end(GLPICK_ERROR_ARGUMENT, "pick mode");
    glpick_record_begin(host.picker, &host.view, QUERY(5, 5, FACE));
    draw_badly();
    expect_end(GLPICK_ERROR_ARGUMENT, "host draw 1: the index type");
    glpick_record_begin(host.picker, &host.view, QUERY(5, 5, FACE));
    glpick_record_bounds(host.picker, (float[]){1, 0, 0}, (float[]){0, 0, 0});
    assert_status(host_try_pick(QUERY(5, 5, FACE), &hit), GLPICK_ERROR_STATE);
    expect_end(GLPICK_ERROR_ARGUMENT, "bounds");
    host.selection = glpick_selection_create(host.scene, GLPICK_ELEMENT_OBJECT);
    glpick_record_begin_select(host.picker, &host.view, ALL, GLPICK_REPLACE, host.selection);
    expect_end(GLPICK_ERROR_STATE, "glpick_record_end_select");

    glpick_picker *other = glpick_picker_create(host.scene, glpick_headless_loader(*state), NULL);
    assert_ok(glpick_record_begin(other, &host.view, QUERY(5, 5, FACE)));
    glpick_record_begin(host.picker, &host.view, QUERY(5, 5, FACE));
    expect_end(GLPICK_ERROR_STATE, "another picker");
    draw_scene();
    glpick_picker_destroy(other);
    draw_scene();
    glpick_record_begin(host.picker, &host.view, QUERY(5, 5, FACE));
    draw_scene();
    assert_int_equal(drawn_by(RECORD(draw_scene, 75, 15, FACE)), 2);
    assert_int_equal(drawn_by(RECORD(draw_scene, -5, 15, FACE)), MISSED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(options_and_names_hold_for_the_draws_that_follow),
        RECORD_TEST(off_screen_draws_and_clears_leave_the_picture_alone),
        RECORD_TEST(bounds_leave_out_the_next_draw_alone),
        RECORD_TEST(draws_that_do_not_show_in_the_view_take_no_part),
        RECORD_TEST(a_viewport_with_fractions_is_the_views),
        RECORD_TEST(a_sky_box_on_the_far_plane_is_background),
        RECORD_TEST(regions_and_requests_are_recorded_and_state_is_kept),
        RECORD_TEST(hover_gives_the_newest_finished_answer_while_things_move),
        RECORD_TEST(a_window_that_grows_to_1080p_seldom_allocates_and_takes_under_20_mib),
        RECORD_TEST(the_end_reports_the_first_mistake_and_the_next_recording_works),
    };
    return cmocka_run_group_tests(tests, test_context_setup, test_context_teardown);
}
