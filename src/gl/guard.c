/* State that already suits us is never set: drivers revalidate on every change. */
#include "gl/guard.h"

#include "base/error.h"

/* The core headers lack the names of the compatibility profile and of some extensions. */
enum {
    POLYGON_STIPPLE = 0x0B42,
    ALPHA_TEST = 0x0BC0,
    PACK_INVERT = 0x8758,
    PACK_REVERSE_ROW_ORDER = 0x93A4,
    DEPTH_BOUNDS_TEST = 0x8890,
    CONSERVATIVE_RASTERIZATION = 0x9346
};

typedef struct setting {
    GLenum name;
    GLint value;
    unsigned features;
} setting;

static const setting SWITCHES[] = {
    {GL_DEPTH_TEST, GL_TRUE, 0},
    {GL_CULL_FACE, GL_FALSE, 0},
    {GL_RASTERIZER_DISCARD, GL_FALSE, 0},
    {GL_POLYGON_OFFSET_FILL, GL_FALSE, 0},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_FALSE, 0},
    {GL_COLOR_LOGIC_OP, GL_FALSE, GP_GL_DESKTOP},
    {GL_POLYGON_SMOOTH, GL_FALSE, GP_GL_DESKTOP},
    {GL_DEPTH_CLAMP, GL_FALSE, GP_GL_DESKTOP},
    {GL_PRIMITIVE_RESTART, GL_FALSE, GP_GL_DESKTOP},
    {GL_CLIP_DISTANCE0, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE1, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE2, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE3, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE4, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE5, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE6, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {GL_CLIP_DISTANCE7, GL_FALSE, GP_GL_CLIP_DISTANCES},
    {POLYGON_STIPPLE, GL_FALSE, GP_GL_COMPATIBILITY},
    {ALPHA_TEST, GL_FALSE, GP_GL_COMPATIBILITY},
    {DEPTH_BOUNDS_TEST, GL_FALSE, GP_GL_DEPTH_BOUNDS},
    {CONSERVATIVE_RASTERIZATION, GL_FALSE, GP_GL_CONSERVATIVE_RASTER},
};

enum { PACK_STORES = 7, ALL_STORES = 11 };
static const setting STORES[ALL_STORES] = {
    {GL_PACK_ALIGNMENT, 4, 0},
    {GL_PACK_ROW_LENGTH, 0, 0},
    {GL_PACK_SKIP_ROWS, 0, 0},
    {GL_PACK_SKIP_PIXELS, 0, 0},
    {GL_PACK_SWAP_BYTES, 0, GP_GL_DESKTOP},
    {PACK_INVERT, 0, GP_GL_PACK_INVERT},
    {PACK_REVERSE_ROW_ORDER, 0, GP_GL_PACK_REVERSE},
    {GL_UNPACK_ALIGNMENT, 1, 0},
    {GL_UNPACK_ROW_LENGTH, 0, 0},
    {GL_UNPACK_SKIP_ROWS, 0, 0},
    {GL_UNPACK_SKIP_PIXELS, 0, 0},
};
_Static_assert((int)ALL_STORES <= (int)GP_GUARD_STORES && GP_COUNT_OF(SWITCHES) <= 32,
               "the guard is too small");

/* Our draws would be counted in these. */
static const setting QUERIES[] = {
    {GL_SAMPLES_PASSED, 0, GP_GL_DESKTOP},
    {GL_ANY_SAMPLES_PASSED, 0, 0},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, 0, GP_GL_CONSERVATIVE_QUERY},
    {GL_PRIMITIVES_GENERATED, 0, GP_GL_DESKTOP},
};

static glpick_status check_host(const gp_gl *gl, GLint program, glpick_error *error) {
    if (gp_gl_has(gl, GP_GL_FEEDBACK_QUERY) && gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
        !gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED))
        return GP_FAIL(error, GLPICK_ERROR_STATE,
                       "transform feedback is active: end or pause it before a pick");
    for (size_t i = 0; i < GP_COUNT_OF(QUERIES); i++) {
        GLint active = 0;
        if (gp_gl_has(gl, QUERIES[i].features))
            gl->call.GetQueryiv(QUERIES[i].name, GL_CURRENT_QUERY, &active);
        if (active)
            return GP_FAIL(error, GLPICK_ERROR_STATE,
                           "an occlusion or primitive query is active, and would count the ID "
                           "pass: end it before a pick");
    }
    GLint deleted = 0;
    if (program)
        gl->call.GetProgramiv((GLuint)program, GL_DELETE_STATUS, &deleted);
    if (deleted)
        return GP_FAIL(
            error, GLPICK_ERROR_STATE,
            "the program in use has been deleted, so it could not be put back after a pick");
    return GLPICK_OK;
}

static void set_switch(const gp_gl *gl, GLenum name, bool on) {
    (on ? gl->call.Enable : gl->call.Disable)(name);
}

static void take_stores(const gp_gl *gl, gp_guard *guard, int first, int end) {
    for (int i = first; i < end; i++) {
        const setting *store = &STORES[i];
        guard->stores[i] =
            gp_gl_has(gl, store->features) ? gp_gl_integer(gl, store->name) : store->value;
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

static void set_depth_range(const gp_gl *gl, const GLdouble range[2]) {
    if (gp_gl_has(gl, GP_GL_VIEWPORT_ARRAY))
        gl->call.DepthRangeIndexed(0, range[0], range[1]);
    else if (gp_gl_has(gl, GP_GL_DESKTOP))
        gl->call.DepthRange(range[0], range[1]);
    else
        gl->call.DepthRangef((GLfloat)range[0], (GLfloat)range[1]);
}

static void save_values(const gp_gl *gl, gp_guard *guard) {
    const GladGLContext *call = &gl->call;
    call->GetFloatv(GL_VIEWPORT, guard->viewport);
    call->GetIntegerv(GL_SCISSOR_BOX, guard->scissor);
    call->GetBooleanv(GL_COLOR_WRITEMASK, guard->color_mask);
    call->GetBooleanv(GL_DEPTH_WRITEMASK, &guard->depth_mask);
    guard->scissor_test = call->IsEnabled(GL_SCISSOR_TEST);
    if (gp_gl_has(gl, GP_GL_DESKTOP)) {
        call->GetDoublev(GL_DEPTH_RANGE, guard->depth_range);
        call->GetIntegerv(GL_POLYGON_MODE, guard->polygon_mode);
    } else {
        GLfloat range[2] = {0, 1};
        call->GetFloatv(GL_DEPTH_RANGE, range);
        guard->depth_range[0] = range[0];
        guard->depth_range[1] = range[1];
    }
    if (!gp_gl_has(gl, GP_GL_COMPATIBILITY))
        guard->polygon_mode[1] = guard->polygon_mode[0];
    if (gp_gl_has(gl, GP_GL_CLIP_CONTROL)) {
        guard->clip_origin = gp_gl_integer(gl, GL_CLIP_ORIGIN);
        guard->clip_depth_mode = gp_gl_integer(gl, GL_CLIP_DEPTH_MODE);
    }
    guard->depth_function = gp_gl_integer(gl, GL_DEPTH_FUNC);
    guard->vertex_array = gp_gl_integer(gl, GL_VERTEX_ARRAY_BINDING);
    guard->array_buffer = gp_gl_integer(gl, GL_ARRAY_BUFFER_BINDING);
    guard->pack_buffer = gp_gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    guard->draw_framebuffer = gp_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    guard->read_framebuffer = gp_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING);
}

/* The values that a pass needs. */
static const gp_guard NEUTRAL = {.polygon_mode = {GL_FILL, GL_FILL},
                                 .clip_origin = GL_LOWER_LEFT,
                                 .clip_depth_mode = GL_NEGATIVE_ONE_TO_ONE,
                                 .depth_range = {0, 1},
                                 .color_mask = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE},
                                 .depth_mask = GL_TRUE,
                                 .scissor_test = GL_TRUE};

/* Sets each value in which the host differs from NEUTRAL to what `to` has. */
static void change_values(const gp_gl *gl, const gp_guard *host, const gp_guard *to) {
    const GladGLContext *call = &gl->call;
    const GLboolean *mask = to->color_mask;
    if (!(host->color_mask[0] && host->color_mask[1] && host->color_mask[2] &&
          host->color_mask[3])) {
        if (gp_gl_has(gl, GP_GL_INDEXED_MASKS))
            call->ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
        else
            call->ColorMask(mask[0], mask[1], mask[2], mask[3]);
    }
    if (!host->depth_mask)
        call->DepthMask(to->depth_mask);
    if (!host->scissor_test && gp_gl_has(gl, GP_GL_VIEWPORT_ARRAY))
        (to->scissor_test ? call->Enablei : call->Disablei)(GL_SCISSOR_TEST, 0);
    else if (!host->scissor_test)
        set_switch(gl, GL_SCISSOR_TEST, to->scissor_test);
    if (host->depth_range[0] != 0 || host->depth_range[1] != 1)
        set_depth_range(gl, to->depth_range);
    if (host->polygon_mode[0] != GL_FILL || host->polygon_mode[1] != GL_FILL) {
        call->PolygonMode(GL_FRONT_AND_BACK, (GLenum)to->polygon_mode[0]);
        if (to->polygon_mode[1] != to->polygon_mode[0])
            call->PolygonMode(GL_BACK, (GLenum)to->polygon_mode[1]);
    }
    if (host->clip_origin != NEUTRAL.clip_origin ||
        host->clip_depth_mode != NEUTRAL.clip_depth_mode)
        call->ClipControl((GLenum)to->clip_origin, (GLenum)to->clip_depth_mode);
}

glpick_status gp_guard_enter(const gp_gl *gl, gp_guard *guard, glpick_error *error) {
    *guard = NEUTRAL;
    guard->program = gp_gl_integer(gl, GL_CURRENT_PROGRAM);
    GP_TRY(check_host(gl, guard->program, error));
    save_values(gl, guard);
    if (!guard->depth_function)
        return GP_FAIL(error, GLPICK_ERROR_GL,
                       "the picker's GL context is not current on this thread, or is lost");
    change_values(gl, guard, &NEUTRAL);
    for (size_t i = 0; i < GP_COUNT_OF(SWITCHES); i++) {
        const setting *wanted = &SWITCHES[i];
        if (gp_gl_has(gl, wanted->features) && gl->call.IsEnabled(wanted->name) != wanted->value) {
            guard->switches |= 1u << i;
            set_switch(gl, wanted->name, wanted->value);
        }
    }
    take_stores(gl, guard, 0, PACK_STORES);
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
    const GladGLContext *call = &gl->call;
    if (guard->textures) {
        call->BindTexture(GL_TEXTURE_2D, (GLuint)guard->texture);
        call->BindSampler(0, (GLuint)guard->sampler);
        call->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)guard->unpack_buffer);
        call->ActiveTexture((GLenum)guard->active_texture);
    }
    for (int i = 0; i < (guard->textures ? ALL_STORES : PACK_STORES); i++)
        if (guard->stores[i] != STORES[i].value)
            call->PixelStorei(STORES[i].name, guard->stores[i]);
    for (size_t i = 0; i < GP_COUNT_OF(SWITCHES); i++)
        if (guard->switches >> i & 1)
            set_switch(gl, SWITCHES[i].name, !SWITCHES[i].value);
    change_values(gl, guard, guard);
    gp_gl_viewport(gl, guard->viewport);
    gp_gl_scissor(gl, guard->scissor);
    call->DepthFunc((GLenum)guard->depth_function);
    call->UseProgram((GLuint)guard->program);
    call->BindVertexArray((GLuint)guard->vertex_array);
    call->BindBuffer(GL_ARRAY_BUFFER, (GLuint)guard->array_buffer);
    call->BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)guard->pack_buffer);
    call->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)guard->draw_framebuffer);
    call->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)guard->read_framebuffer);
}
