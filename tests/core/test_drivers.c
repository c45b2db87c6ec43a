/* Other people's loaders and drivers, played by a disguise over the real one. */
#include "fixture.h"
#include "support/disguise.h"

#include <string.h>

static glpick_headless *context;
static glpick_error error;

static int open_context(glpick_profile profile) {
    context = test_context_create(profile);
    fixture.loader = glpick_headless_loader(context);
    disguise = (struct disguise){.real = fixture.loader};
    fixture_setup(NULL);
    fixture_add_grid(GLPICK_QUADS, 2, 0, 100);
    return 0;
}

static int open_core(void **state) {
    (void)state;
    return open_context(GLPICK_PROFILE_CORE);
}

static int open_compatibility(void **state) {
    (void)state;
    return open_context(GLPICK_PROFILE_COMPATIBILITY);
}

static int close_context(void **state) {
    fixture_teardown(state);
    glpick_headless_destroy(context);
    return 0;
}

static bool remake_picker(const glpick_picker_desc *desc) {
    glpick_picker_destroy(fixture.picker);
    disguise.asked_count = 0;
    fixture.picker = glpick_picker_create_with(fixture.scene, desc, &error);
    return fixture.picker != NULL;
}

#define REMAKE(...)                                                                                \
    remake_picker(&(glpick_picker_desc){GLPICK_SIZED(glpick_picker_desc), __VA_ARGS__})
#define DISGUISED .loader = disguise_loader

static void expect_hit(bool made) {
    assert_that(made, "no picker: %s", error.message);
    assert_primitive(PICK(70, 20, GLPICK_PICK_FACE, .engine = GLPICK_ENGINE_COLOR), 0, 1);
}

static void skip_on_es(const char *what) {
    if (!test_context_is_es())
        return;
    print_message("skipped: OpenGL ES has no %s\n", what);
    skip();
}

static void *load_address(const char *name) {
    const glpick_gl_proc function = fixture.loader(name);
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

static glpick_gl_proc load_from(void *owner, const char *name) {
    return glpick_headless_loader(owner)(name);
}

static void a_loader_may_give_addresses_or_take_a_context(void **state) {
    (void)state;
    expect_hit(REMAKE(.address_loader = load_address));
    expect_hit(REMAKE(.context_loader = load_from, .context = context));
    assert_false(REMAKE(.loader = fixture.loader, .flags = 2));
    assert_false(REMAKE(.loader = fixture.loader, .address_loader = load_address));
    assert_mentions(error.message, "only one");
    assert_true(remake_picker(NULL));
    assert_int_equal(glpick_host_features(fixture.picker), 0);
}

static bool was_asked(const struct disguise *run, const char *name) {
    for (size_t i = 0; i < run->asked_count; i++)
        if (!strcmp(run->asked[i], name))
            return true;
    return false;
}

static void a_loader_may_lack_any_function_that_the_oldest_driver_does(void **state) {
    (void)state;
    static struct disguise newest, oldest;
    expect_hit(REMAKE(DISGUISED));
    newest = disguise;
    assert_false(was_asked(&newest, "glDepthRangeArraydvNV"));
    disguise_as_oldest(fixture.loader);
    expect_hit(REMAKE(DISGUISED));
    oldest = disguise;
    assert_true(was_asked(&oldest, "glReadPixels") && !was_asked(&oldest, "glClipControl"));
    for (size_t i = 0; i < newest.asked_count; i++) {
        if (was_asked(&oldest, newest.asked[i]))
            continue;
        disguise = (struct disguise){.real = fixture.loader, .missing = newest.asked[i]};
        expect_hit(REMAKE(DISGUISED));
    }
}

static void an_old_context_is_refused_with_its_version(void **state) {
    (void)state;
    const char *const versions[] = {"3.2.0 Vendor 400.1", "2.1 Metal", "OpenGL ES-CM 1.1",
                                    "OpenGL ES 2.0 (WebGL 1.0)", ""};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        disguise.version = versions[i];
        assert_false(REMAKE(DISGUISED));
        assert_status(error.status, GLPICK_ERROR_UNSUPPORTED);
        assert_true(strstr(error.message, versions[i]) && strstr(error.message, "3.3"));
    }
}

static void a_loader_without_opengl_1_1_works_on_windows_and_is_named_elsewhere(void **state) {
    (void)state;
    disguise.missing = "glGetString";
    const bool made = REMAKE(DISGUISED);
    if (test_context_backend() == GLPICK_BACKEND_WGL) {
        expect_hit(made);
    } else {
        assert_false(made);
        assert_mentions(error.message, "OpenGL 1.1");
    }
}

static void a_compatibility_context_may_report_no_profile(void **state) {
    (void)state;
    skip_on_es("profiles");
    static const uint8_t no_dots[128];
    disguise.no_profile_mask = true;
    disguise.extensions = (const char *[]){"GL_ARB_compatibility", NULL};
    glEnable(GL_POLYGON_STIPPLE);
    glPolygonStipple(no_dots);
    glPolygonMode(GL_BACK, GL_LINE);
    expect_hit(REMAKE(DISGUISED));
    GLint modes[2];
    glGetIntegerv(GL_POLYGON_MODE, modes);
    assert_true(modes[0] == GL_FILL && modes[1] == GL_LINE && glIsEnabled(GL_POLYGON_STIPPLE));
}

static void expect_refusal(const char *word) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    assert_status(glpick_pick(fixture.picker, &fixture.view, QUERY(70, 20, GLPICK_PICK_FACE), &hit),
                  GLPICK_ERROR_STATE);
    assert_mentions(glpick_picker_error(fixture.picker), word);
}

static void selection_feedback_and_display_lists_are_refused_by_name(void **state) {
    (void)state;
    skip_on_es("render modes");
    GLuint records[16];
    GLfloat feedback[16];
    glSelectBuffer(COUNT_OF(records), records);
    glRenderMode(GL_SELECT);
    expect_refusal("GL_SELECT");
    assert_int_equal(glRenderMode(GL_RENDER), 0);
    glFeedbackBuffer(COUNT_OF(feedback), GL_2D, feedback);
    glRenderMode(GL_FEEDBACK);
    expect_refusal("GL_FEEDBACK");
    assert_int_equal(glRenderMode(GL_RENDER), 0);
    glNewList(1, GL_COMPILE);
    expect_refusal("display list");
    glEndList();
    expect_hit(true);
}

/* EXT_window_rectangles and NV_depth_buffer_float, as their specifications have them. Software
 * drivers have neither; where a driver does, test_gl_state.c tries the real ones. */
static struct {
    GLint mode, count, boxes[4][4];
    GLdouble range[2];
} played;

static void GLAD_API_PTR set_rectangles(GLenum mode, GLsizei count, const GLint *boxes) {
    played.mode = (GLint)mode;
    played.count = count;
    memset(played.boxes, 0, sizeof played.boxes);
    memcpy(played.boxes, boxes, (size_t)count * sizeof *played.boxes);
}

static bool get_rectangle_state(GLenum name, GLint *value) {
    *value = name == GL_WINDOW_RECTANGLE_MODE_EXT ? played.mode : played.count;
    return name == GL_WINDOW_RECTANGLE_MODE_EXT || name == GL_NUM_WINDOW_RECTANGLES_EXT;
}

static void GLAD_API_PTR get_indexed(GLenum name, GLuint index, GLint *values) {
    if (name == GL_WINDOW_RECTANGLE_EXT)
        memcpy(values, played.boxes[index], sizeof *played.boxes);
    else
        glGetIntegeri_v(name, index, values);
}

static void GLAD_API_PTR set_any_range(GLdouble start, GLdouble end) {
    played.range[0] = start;
    played.range[1] = end;
}

static void GLAD_API_PTR set_clamped_range(GLdouble start, GLdouble end) {
    set_any_range(start < 0 ? 0 : start, end > 1 ? 1 : end);
}

static void GLAD_API_PTR get_doubles(GLenum name, GLdouble *values) {
    assert_int_equal(name, GL_DEPTH_RANGE);
    memcpy(values, played.range, sizeof played.range);
}

/* The played state spoils every draw until it is neutral. */
static void GLAD_API_PTR draw_arrays(GLenum mode, GLint first, GLsizei count) {
    if (played.mode == GL_EXCLUSIVE_EXT && !played.count && !played.range[0] &&
        played.range[1] == 1)
        glDrawArrays(mode, first, count);
}

static glpick_gl_proc play(const char *name) {
    static const struct {
        const char *name;
        glpick_gl_proc function;
    } functions[] = {{"glWindowRectanglesEXT", (glpick_gl_proc)set_rectangles},
                     {"glGetIntegeri_v", (glpick_gl_proc)get_indexed},
                     {"glDepthRangedNV", (glpick_gl_proc)set_any_range},
                     {"glDepthRange", (glpick_gl_proc)set_clamped_range},
                     {"glGetDoublev", (glpick_gl_proc)get_doubles},
                     {"glDrawArrays", (glpick_gl_proc)draw_arrays}};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!strcmp(name, functions[i].name))
            return functions[i].function;
    return NULL;
}

static void window_rectangles_and_an_unclamped_depth_range_are_set_aside(void **state) {
    (void)state;
    skip_on_es("unclamped depth range");
    const GLint boxes[2][4] = {{0, 0, 900, 900}, {5, 6, 7, 8}};
    disguise_as_oldest(fixture.loader);
    disguise.extensions =
        (const char *[]){"GL_EXT_window_rectangles", "GL_NV_depth_buffer_float", NULL};
    disguise.stand_in = play;
    disguise.get_integers = get_rectangle_state;
    for (GLint count = 0; count <= 2; count += 2) {
        const GLint mode = count ? GL_EXCLUSIVE_EXT : GL_INCLUSIVE_EXT;
        set_rectangles((GLenum)mode, count, boxes[0]);
        set_any_range(-1, 1);
        expect_hit(REMAKE(DISGUISED));
        assert_true(played.mode == mode && played.count == count);
        assert_true(played.range[0] == -1 && played.range[1] == 1);
    }
    assert_memory_equal(played.boxes, boxes, sizeof boxes);
}

int main(void) {
#define IN_CORE(test) cmocka_unit_test_setup_teardown(test, open_core, close_context)
#define IN_COMPATIBILITY(test)                                                                     \
    cmocka_unit_test_setup_teardown(test, open_compatibility, close_context)
    const struct CMUnitTest tests[] = {
        IN_CORE(a_loader_may_give_addresses_or_take_a_context),
        IN_CORE(a_loader_may_lack_any_function_that_the_oldest_driver_does),
        IN_CORE(an_old_context_is_refused_with_its_version),
        IN_CORE(a_loader_without_opengl_1_1_works_on_windows_and_is_named_elsewhere),
        IN_CORE(window_rectangles_and_an_unclamped_depth_range_are_set_aside),
        IN_COMPATIBILITY(a_compatibility_context_may_report_no_profile),
        IN_COMPATIBILITY(selection_feedback_and_display_lists_are_refused_by_name),
    };
    return fixture_run(tests, COUNT_OF(tests), false);
}
