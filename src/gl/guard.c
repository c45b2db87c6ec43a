/* State that already suits a pass is never set, because drivers revalidate on every change. */
#include "gl/guard.h"

#include "base/error.h"

#include <assert.h>

typedef struct setting {
    GLenum name;
    GLint value;
    gp_gl_feature feature;
} setting;

/* The first few would spoil the values of a recorded draw. The rest decide its pixels. */
enum { SPOILING_SWITCHES = 5 };
static const setting SWITCHES[] = {
    {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_FALSE, GP_GL_ALWAYS},
    {GL_COLOR_LOGIC_OP, GL_FALSE, GP_GL_DESKTOP},
    {GL_POLYGON_SMOOTH, GL_FALSE, GP_GL_DESKTOP},
    {GL_REPRESENTATIVE_FRAGMENT_TEST_NV, GL_FALSE, GP_GL_REPRESENTATIVE_FRAGMENT},
    {GL_SHADING_RATE_IMAGE_NV, GL_FALSE, GP_GL_SHADING_RATE_IMAGE},
    {GL_DEPTH_TEST, GL_TRUE, GP_GL_ALWAYS},
    {GL_CULL_FACE, GL_FALSE, GP_GL_ALWAYS},
    {GL_RASTERIZER_DISCARD, GL_FALSE, GP_GL_ALWAYS},
    {GL_POLYGON_OFFSET_FILL, GL_FALSE, GP_GL_ALWAYS},
    {GL_DEPTH_CLAMP, GL_FALSE, GP_GL_DEPTH_CLAMP},
    {GL_PRIMITIVE_RESTART, GL_FALSE, GP_GL_DESKTOP},
    {GL_CLIP_DISTANCE0, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE1, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE2, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE3, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE4, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE5, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE6, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE7, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_POLYGON_STIPPLE, GL_FALSE, GP_GL_COMPATIBILITY},
    {GL_ALPHA_TEST, GL_FALSE, GP_GL_COMPATIBILITY},
    {GL_DEPTH_BOUNDS_TEST_EXT, GL_FALSE, GP_GL_DEPTH_BOUNDS},
    {GL_CONSERVATIVE_RASTERIZATION_INTEL, GL_FALSE, GP_GL_CONSERVATIVE_RASTER_INTEL},
    {GL_CONSERVATIVE_RASTERIZATION_NV, GL_FALSE, GP_GL_CONSERVATIVE_RASTER_NV},
    {GL_VIEWPORT_POSITION_W_SCALE_NV, GL_FALSE, GP_GL_W_SCALING},
};

enum { ROW_LENGTH_STORE = 0, PACK_STORES = 6, ALL_STORES = 12 };
static const setting STORES[ALL_STORES] = {
    {GL_PACK_ROW_LENGTH, 0, GP_GL_ALWAYS},
    {GL_PACK_SKIP_ROWS, 0, GP_GL_ALWAYS},
    {GL_PACK_SKIP_PIXELS, 0, GP_GL_ALWAYS},
    {GL_PACK_SWAP_BYTES, 0, GP_GL_DESKTOP},
    {GL_PACK_INVERT_MESA, 0, GP_GL_PACK_INVERT},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0, GP_GL_PACK_REVERSE},
    {GL_UNPACK_ALIGNMENT, 1, GP_GL_ALWAYS},
    {GL_UNPACK_ROW_LENGTH, 0, GP_GL_ALWAYS},
    {GL_UNPACK_SKIP_ROWS, 0, GP_GL_ALWAYS},
    {GL_UNPACK_SKIP_PIXELS, 0, GP_GL_ALWAYS},
    {GL_UNPACK_FLIP_Y_WEBGL, 0, GP_GL_WEBGL},
    {GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0, GP_GL_WEBGL},
};
_Static_assert((int)ALL_STORES <= (int)GP_GUARD_STORES &&
                   GP_COUNT_OF(SWITCHES) <= GP_GUARD_SWITCHES,
               "the guard is too small");

/* A pass's draws would be counted in these queries. */
static const setting QUERIES[] = {
    {GL_SAMPLES_PASSED, 0, GP_GL_DESKTOP},
    {GL_ANY_SAMPLES_PASSED, 0, GP_GL_ALWAYS},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, 0, GP_GL_CONSERVATIVE_QUERY},
    {GL_PRIMITIVES_GENERATED, 0, GP_GL_DESKTOP},
};

/* In these modes, draws make no pixels. */
static glpick_status check_legacy_modes(const gp_gl *gl, glpick_error *error) {
    const GLint mode = gp_gl_integer(gl, GL_RENDER_MODE);
    if (mode == GL_SELECT || mode == GL_FEEDBACK)
        return GP_FAIL(error, GLPICK_ERROR_STATE,
                       "glRenderMode(%s) is on, so nothing can be drawn: go back to GL_RENDER "
                       "before a pick",
                       mode == GL_SELECT ? "GL_SELECT" : "GL_FEEDBACK");
    if (gp_gl_integer(gl, GL_LIST_INDEX))
        return GP_FAIL(error, GLPICK_ERROR_STATE,
                       "a display list is being compiled, and would take in the ID pass: call "
                       "glEndList before a pick");
    return GLPICK_OK;
}

/* WebGL is slow to say whether feedback is active, but quick to say whether its first buffer is
 * bound, and its feedback cannot run without that. */
static bool feedback_is_running(const gp_gl *gl) {
    GLint buffer = 1;
    if (gp_gl_has(gl, GP_GL_WEBGL))
        gl->call.GetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &buffer);
    return buffer && gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
           !gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED);
}

static glpick_status check_host(const gp_gl *gl, glpick_error *error) {
    if (gp_gl_has(gl, GP_GL_COMPATIBILITY))
        GP_TRY(check_legacy_modes(gl, error));
    if (gp_gl_has(gl, GP_GL_FEEDBACK_QUERY) && feedback_is_running(gl))
        return GP_FAIL(error, GLPICK_ERROR_STATE,
                       "transform feedback is active: end or pause it before a pick");
    for (size_t i = 0; i < GP_COUNT_OF(QUERIES); i++) {
        GLint active = 0;
        if (gp_gl_has(gl, QUERIES[i].feature))
            gl->call.GetQueryiv(QUERIES[i].name, GL_CURRENT_QUERY, &active);
        if (active)
            return GP_FAIL(error, GLPICK_ERROR_STATE,
                           "an occlusion or primitive query is active, and would count the ID "
                           "pass: end it before a pick, or leave its draws out of the recording");
    }
    return GLPICK_OK;
}

static void take_stores(const gp_gl *gl, gp_guard *guard, int first, int end) {
    for (int i = first; i < end; i++) {
        const setting *store = &STORES[i];
        guard->stores[i] =
            gp_gl_has(gl, store->feature) ? gp_gl_integer(gl, store->name) : store->value;
        if (guard->stores[i] != store->value)
            gl->call.PixelStorei(store->name, store->value);
    }
}

void gp_gl_viewport(const gp_gl *gl, const GLfloat rectangle[4]) {
    if (gp_gl_has(gl, GP_GL_VIEWPORT_ARRAY))
        gl->call.ViewportIndexedfv(0, rectangle);
    else
        gl->call.Viewport((GLint)rectangle[0], (GLint)rectangle[1], (GLsizei)rectangle[2],
                          (GLsizei)rectangle[3]);
}

void gp_gl_scissor(const gp_gl *gl, const GLint rectangle[4]) {
    if (gp_gl_has(gl, GP_GL_VIEWPORT_ARRAY))
        gl->call.ScissorIndexedv(0, rectangle);
    else
        gl->call.Scissor(rectangle[0], rectangle[1], rectangle[2], rectangle[3]);
}

void gp_gl_polygon_mode(const gp_gl *gl, const GLint modes[2]) {
    gl->call.PolygonMode(GL_FRONT_AND_BACK, (GLenum)modes[0]);
    if (modes[1] != modes[0] && gp_gl_has(gl, GP_GL_COMPATIBILITY))
        gl->call.PolygonMode(GL_BACK, (GLenum)modes[1]);
}

static void set_depth_range(const gp_gl *gl, const GLdouble range[2]) {
    const gp_gl_table *call = &gl->call;
    const bool unclamped = range[0] < 0 || range[0] > 1 || range[1] < 0 || range[1] > 1;
    if (unclamped && gp_gl_has(gl, GP_GL_UNCLAMPED_INDEXED_DEPTH) &&
        gp_gl_has(gl, GP_GL_INDEXED_DEPTH))
        call->DepthRangeIndexedd(0, range[0], range[1]);
    else if (unclamped && gp_gl_has(gl, GP_GL_UNCLAMPED_DEPTH))
        call->DepthRanged(range[0], range[1]);
    else if (gp_gl_has(gl, GP_GL_INDEXED_DEPTH))
        call->DepthRangeIndexed(0, range[0], range[1]);
    else if (gp_gl_has(gl, GP_GL_DESKTOP))
        call->DepthRange(range[0], range[1]);
    else if (gp_gl_has(gl, GP_GL_INDEXED_DEPTH_ES))
        call->DepthRangeIndexedf(0, (GLfloat)range[0], (GLfloat)range[1]);
    else
        call->DepthRangef((GLfloat)range[0], (GLfloat)range[1]);
}

static void set_scissor_test(const gp_gl *gl, bool on) {
    if (gp_gl_has(gl, GP_GL_VIEWPORT_ARRAY) && gp_gl_has(gl, GP_GL_INDEXED_BUFFERS))
        (on ? gl->call.Enablei : gl->call.Disablei)(GL_SCISSOR_TEST, 0);
    else
        gp_gl_switch(gl, GL_SCISSOR_TEST, on);
}

static glpick_status save_window_rectangles(const gp_gl *gl, gp_guard *guard, glpick_error *error) {
    gp_guard_values *values = &guard->values;
    values->rectangle_mode = gp_gl_integer(gl, GL_WINDOW_RECTANGLE_MODE_EXT);
    values->rectangle_count = gp_gl_integer(gl, GL_NUM_WINDOW_RECTANGLES_EXT);
    if (values->rectangle_count > GP_GUARD_RECTANGLES)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "more than %d window rectangles are set",
                       GP_GUARD_RECTANGLES);
    for (GLint i = 0; i < values->rectangle_count; i++)
        gl->call.GetIntegeri_v(GL_WINDOW_RECTANGLE_EXT, (GLuint)i, guard->rectangles[i]);
    return GLPICK_OK;
}

/* A browser answers each of these by a round trip to its GPU process. */
static void save_slow_values(const gp_gl *gl, gp_guard *guard) {
    const gp_gl_table *call = &gl->call;
    gp_guard_values *values = &guard->values;
    call->GetIntegerv(GL_SCISSOR_BOX, guard->scissor);
    values->depth_function = gp_gl_integer(gl, GL_DEPTH_FUNC);
    if (guard->kind == GP_RECORDED_DRAW)
        return;
    take_stores(gl, guard, ROW_LENGTH_STORE, ROW_LENGTH_STORE + 1);
    call->GetBooleanv(GL_DEPTH_WRITEMASK, &values->depth_mask);
    if (gp_gl_has(gl, GP_GL_DESKTOP)) {
        call->GetDoublev(GL_DEPTH_RANGE, values->depth_range);
    } else {
        GLfloat range[2] = {0, 1};
        call->GetFloatv(GL_DEPTH_RANGE, range);
        values->depth_range[0] = range[0];
        values->depth_range[1] = range[1];
    }
}

/* For GLPICK_PICKER_RESETS_STATE: takes the same values to be neutral, without asking for them. */
static void reset_slow_values(const gp_gl *gl, gp_guard *guard) {
    gl->call.PixelStorei(GL_PACK_ROW_LENGTH, 0);
    guard->stores[ROW_LENGTH_STORE] = 0;
    gl->call.DepthMask(guard->values.depth_mask);
    set_depth_range(gl, guard->values.depth_range);
    for (int i = 0; i < 4; i++)
        guard->scissor[i] = (GLint)guard->viewport[i];
}

static void save_values(const gp_gl *gl, gp_guard *guard) {
    const gp_gl_table *call = &gl->call;
    const bool recorded = guard->kind == GP_RECORDED_DRAW;
    gp_guard_values *values = &guard->values;
    call->GetFloatv(GL_VIEWPORT, guard->viewport);
    (gl->resets_state && !recorded ? reset_slow_values : save_slow_values)(gl, guard);
    values->scissor_test = call->IsEnabled(GL_SCISSOR_TEST);
    guard->draw_framebuffer = gp_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    if (recorded)
        return;
    if (gp_gl_has(gl, GP_GL_POLYGON_MODE))
        call->GetIntegerv(GL_POLYGON_MODE, values->polygon_mode);
    if (gp_gl_has(gl, GP_GL_CLIP_CONTROL)) {
        values->clip_origin = gp_gl_integer(gl, GL_CLIP_ORIGIN);
        values->clip_depth_mode = gp_gl_integer(gl, GL_CLIP_DEPTH_MODE);
    }
    guard->vertex_array = gp_gl_integer(gl, GL_VERTEX_ARRAY_BINDING);
    guard->array_buffer = gp_gl_integer(gl, GL_ARRAY_BUFFER_BINDING);
    guard->pack_buffer = gp_gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    guard->read_framebuffer = gp_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING);
}

/* The values that a pass needs. One that is not saved is taken to be so already. */
static const gp_guard_values NEUTRAL = {.polygon_mode = {GL_FILL, GL_FILL},
                                        .clip_origin = GL_LOWER_LEFT,
                                        .clip_depth_mode = GL_NEGATIVE_ONE_TO_ONE,
                                        .rectangle_mode = GL_EXCLUSIVE_EXT,
                                        .depth_function = GL_LESS,
                                        .depth_range = {0, 1},
                                        .depth_mask = GL_TRUE,
                                        .scissor_test = GL_TRUE};

/* Sets each value in which the host differs from NEUTRAL to what `to` has. So it both enters and
 * leaves a pass. */
static void change_values(const gp_gl *gl, const gp_guard *guard, const gp_guard_values *to) {
    const gp_gl_table *call = &gl->call;
    const gp_guard_values *host = &guard->values;
    if (!host->depth_mask)
        call->DepthMask(to->depth_mask);
    if (!host->scissor_test)
        set_scissor_test(gl, to->scissor_test);
    if (host->depth_range[0] != 0 || host->depth_range[1] != 1)
        set_depth_range(gl, to->depth_range);
    if (host->polygon_mode[0] != GL_FILL || host->polygon_mode[1] != GL_FILL)
        gp_gl_polygon_mode(gl, to->polygon_mode);
    if (host->clip_origin != NEUTRAL.clip_origin ||
        host->clip_depth_mode != NEUTRAL.clip_depth_mode)
        call->ClipControl((GLenum)to->clip_origin, (GLenum)to->clip_depth_mode);
    if (host->rectangle_mode != NEUTRAL.rectangle_mode || host->rectangle_count)
        call->WindowRectangles((GLenum)to->rectangle_mode, to->rectangle_count,
                               guard->rectangles[0]);
}

/* Whether a switch with this feature must be set. The scene's depths are never clamped, and its
 * shader may cope with clip distances. */
static bool matters(const gp_gl *gl, gp_gl_feature feature, gp_guard_kind kind) {
    const bool harmless = feature == GP_GL_DEPTH_CLAMP ||
                          (feature == GP_GL_CLIP_DISTANCES && gp_gl_leaves_clip_distances(gl));
    return gp_gl_has(gl, feature) && !(kind == GP_SCENE_PASS && harmless);
}

void gp_guard_switch(const gp_gl *gl, gp_guard *guard, GLenum name, bool on) {
    size_t i = 0;
    while (i < guard->switch_count && guard->switches[i].name != name)
        i++;
    if ((i < guard->switch_count ? guard->switches[i].is_on : gl->call.IsEnabled(name) != 0) == on)
        return;
    if (i == guard->switch_count) {
        assert(i < GP_GUARD_SWITCHES);
        guard->switch_count++;
        guard->switches[i].name = name;
        guard->switches[i].was_on = !on;
    }
    guard->switches[i].is_on = on;
    gp_gl_switch(gl, name, on);
}

glpick_status gp_guard_enter(const gp_gl *gl, gp_guard *guard, gp_guard_kind kind,
                             glpick_error *error) {
    const bool recorded = kind == GP_RECORDED_DRAW;
    guard->kind = kind;
    guard->values = NEUTRAL;
    guard->switch_count = 0;
    guard->textures = false;
    GP_TRY(gp_gl_check_current(gl, error));
    GP_TRY(check_host(gl, error));
    GP_TRY(gp_binding_save(gl, &guard->binding, error));
    if (gp_gl_has(gl, GP_GL_WINDOW_RECTANGLES))
        GP_TRY(save_window_rectangles(gl, guard, error));
    save_values(gl, guard);
    change_values(gl, guard, &NEUTRAL);
    gp_draw_buffers_take(gl, &guard->draw_buffers, kind == GP_SCENE_PASS ? 1 : GP_MOST_TARGETS,
                         recorded);
    for (size_t i = 0; i < (recorded ? SPOILING_SWITCHES : GP_COUNT_OF(SWITCHES)); i++)
        if (matters(gl, SWITCHES[i].feature, kind))
            gp_guard_switch(gl, guard, SWITCHES[i].name, SWITCHES[i].value);
    if (!recorded)
        take_stores(gl, guard, ROW_LENGTH_STORE + 1, PACK_STORES);
    return GLPICK_OK;
}

void gp_guard_textures(const gp_gl *gl, gp_guard *guard) {
    if (guard->textures)
        return;
    guard->textures = true;
    guard->active_texture = gp_gl_integer(gl, GL_ACTIVE_TEXTURE);
    gl->call.ActiveTexture(GL_TEXTURE0);
    guard->texture = gp_gl_integer(gl, GL_TEXTURE_BINDING_2D);
    guard->sampler = gp_gl_integer(gl, GL_SAMPLER_BINDING);
    guard->unpack_buffer = gp_gl_integer(gl, GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl->call.BindSampler(0, 0);
    gl->call.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    take_stores(gl, guard, PACK_STORES, ALL_STORES);
}

void gp_guard_leave(const gp_gl *gl, const gp_guard *guard) {
    const gp_gl_table *call = &gl->call;
    if (guard->textures) {
        call->BindTexture(GL_TEXTURE_2D, (GLuint)guard->texture);
        call->BindSampler(0, (GLuint)guard->sampler);
        call->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)guard->unpack_buffer);
        call->ActiveTexture((GLenum)guard->active_texture);
    }
    for (size_t i = 0; i < guard->switch_count; i++)
        gp_gl_switch(gl, guard->switches[i].name, guard->switches[i].was_on);
    gp_draw_buffers_restore(gl, &guard->draw_buffers);
    change_values(gl, guard, &guard->values);
    gp_gl_viewport(gl, guard->viewport);
    gp_gl_scissor(gl, guard->scissor);
    call->DepthFunc((GLenum)guard->values.depth_function);
    gp_binding_restore(gl, &guard->binding);
    call->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)guard->draw_framebuffer);
    if (guard->kind == GP_RECORDED_DRAW)
        return;
    for (int i = 0; i < (guard->textures ? ALL_STORES : PACK_STORES); i++)
        if (guard->stores[i] != STORES[i].value)
            call->PixelStorei(STORES[i].name, guard->stores[i]);
    call->BindVertexArray((GLuint)guard->vertex_array);
    call->BindBuffer(GL_ARRAY_BUFFER, (GLuint)guard->array_buffer);
    call->BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)guard->pack_buffer);
    call->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)guard->read_framebuffer);
}
