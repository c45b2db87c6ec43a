#include "gl_state.h"

#include "support/check.h"

enum { UNITS = 4 };

static struct {
    glpick_profile profile;
    GLuint drawn, read, multisampled, buffer, sampler, array;
    bool cannot_draw; /* GL would refuse its shader under the blend equation */
} frame;

static GLuint make_framebuffer(GLsizei samples) {
    GLuint framebuffer, attachments[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, attachments);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, attachments[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                         i ? GL_DEPTH24_STENCIL8 : GL_SRGB8_ALPHA8, FRAME_SIZE,
                                         FRAME_SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                                  i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, attachments[i]);
    }
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    return framebuffer;
}

static GLuint make_buffer(GLenum target, GLsizeiptr size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

void frame_create(glpick_profile profile) {
    GLint samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    frame.profile = test_context_is_es() ? GLPICK_PROFILE_ES : profile;
    frame.cannot_draw = false;
    frame.multisampled = make_framebuffer(samples >= 4 && !test_context_is_softpipe() ? 4 : 0);
    frame.read = make_framebuffer(0);
    frame.drawn = make_framebuffer(0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame.read);
    glViewport(1, 2, 14, 13);
    glUseProgram(test_program("layout(location = 0) in vec2 at; layout(location = 1) in vec4 tint;"
                              "out vec4 shade;"
                              "void main() { shade = tint; gl_Position = vec4(at, 0, 1); }",
                              NULL,
                              "uniform sampler2D image; in vec4 shade; out vec4 color;"
                              "void main() { color = shade * texture(image, vec2(0.5)); }",
                              "gl_Position"));
    glGenVertexArrays(1, &frame.array);
    glBindVertexArray(frame.array);
    frame.buffer = make_buffer(GL_ARRAY_BUFFER, 256, NULL);
    make_buffer(GL_ARRAY_BUFFER, sizeof(float[6]), (float[]){-1, -1, 1, -0.8f, 0, 1});
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, 3, (uint8_t[]){0, 1, 2});
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    for (GLuint i = 1; i < 8; i++)
        glVertexAttrib4f(i, 0.9f, 0.5f, 0.1f * (float)i, 0.75f);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        GLuint texture;
        glGenTextures(1, &texture);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     (uint8_t[]){250, 200, 150, 255});
        glBindBufferRange(GL_UNIFORM_BUFFER, unit, frame.buffer, 0, 64);
    }
    glGenSamplers(1, &frame.sampler);
    glSamplerParameteri(frame.sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(frame.sampler, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void frame_clear(void) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void frame_draw(void) {
    if (!frame.cannot_draw)
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);
}

void frame_read(uint8_t rgba[FRAME_SIZE * FRAME_SIZE * 4]) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame.drawn);
    glReadPixels(0, 0, FRAME_SIZE, FRAME_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame.read);
}

static void set_switch(GLenum name, bool on) {
    (on ? glEnable : glDisable)(name);
}

static void set_nothing(GLenum name, bool on) {
    (void)name;
    (void)on;
}

static void set_store(GLenum name, bool on) {
    const bool alignment = name == GL_PACK_ALIGNMENT || name == GL_UNPACK_ALIGNMENT;
    glPixelStorei(name, alignment ? (on ? 8 : 4) : on ? 1001 : 0);
}

static void set_buffer(GLenum target, bool on) {
    glBindBuffer(target, on ? frame.buffer : 0);
}

static void set_transfer(GLenum name, bool on) {
    glPixelTransferf(name, name == GL_RED_SCALE ? (on ? 0.0f : 1.0f) : (float)on);
}

static void set_clip_planes(GLenum first, bool on) {
    for (GLenum i = 0; i < 8; i++) {
        if (frame.profile == GLPICK_PROFILE_COMPATIBILITY)
            glClipPlane(first + i, (double[]){0, 0, 0, -1});
        set_switch(first + i, on);
    }
}

/* A capability to enable, with the values that make it harmful. */
static void set_stage(GLenum name, bool on) {
    static const uint8_t no_dots[128];
    set_switch(name, on);
    if (name == GL_SCISSOR_TEST)
        glScissor(3, 3, 1, 1);
    if (name == GL_BLEND)
        glBlendFunc(GL_ZERO, GL_SRC_COLOR);
    if (name == GL_CULL_FACE)
        glCullFace(on ? GL_FRONT_AND_BACK : GL_BACK);
    if (name == GL_STENCIL_TEST)
        glStencilFunc(GL_NEVER, 1, 1);
    if (name == GL_POLYGON_OFFSET_FILL)
        glPolygonOffset(1e9f, 1e9f);
    if (name == GL_SAMPLE_COVERAGE)
        glSampleCoverage(0, GL_FALSE);
    if (name == GL_COLOR_LOGIC_OP)
        glLogicOp(GL_INVERT);
    if (name == GL_PRIMITIVE_RESTART)
        glPrimitiveRestartIndex(1);
    if (name == GL_ALPHA_TEST)
        glAlphaFunc(GL_NEVER, 0);
    if (name == GL_POLYGON_STIPPLE)
        glPolygonStipple(no_dots);
}

static void set_value(GLenum name, bool on) {
    const bool es = frame.profile == GLPICK_PROFILE_ES;
    if (name == GL_COLOR_WRITEMASK)
        glColorMask(!on, !on, GL_TRUE, !on);
    if (name == GL_DEPTH_WRITEMASK)
        glDepthMask(!on);
    if (name == GL_DEPTH_FUNC)
        glDepthFunc(on ? GL_NEVER : GL_LESS);
    /* WebGL refuses a reversed range. */
    if (name == GL_DEPTH_RANGE)
        es ? glDepthRangef(on, (float)(!on || test_context_is_webgl())) : glDepthRange(on, !on);
    if (name == GL_DEPTH_CLEAR_VALUE)
        es ? glClearDepthf((float)!on) : glClearDepth(!on);
    if (name == GL_COLOR_CLEAR_VALUE)
        glClearColor(on, on, on, on);
    if (name == GL_FRONT_FACE)
        glFrontFace(on ? GL_CW : GL_CCW);
    if (name == GL_POLYGON_MODE)
        glPolygonMode(frame.profile == GLPICK_PROFILE_CORE ? GL_FRONT_AND_BACK : GL_BACK,
                      on ? GL_POINT : GL_FILL);
    if (name == GL_PROVOKING_VERTEX)
        glProvokingVertex(on ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    if (name == GL_DRAW_FRAMEBUFFER_BINDING)
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, on ? frame.multisampled : frame.drawn);
    for (GLuint unit = 0; unit < UNITS && name == GL_SAMPLER_BINDING; unit++)
        glBindSampler(unit, on ? frame.sampler : 0);
}

static void set_clip_control(GLenum name, bool on) {
    (void)name;
    (frame.profile == GLPICK_PROFILE_ES ? glClipControlEXT : glClipControl)(
        on ? GL_UPPER_LEFT : GL_LOWER_LEFT, on ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
}

/* Draw buffer 1 differs from draw buffer 0, which a call without an index would undo. */
static void set_second_buffer(GLenum name, bool on) {
    (on ? glEnablei : glDisablei)(name, 1);
    glColorMaski(1, !on, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void set_second_viewport(GLenum name, bool on) {
    (on ? glEnablei : glDisablei)(name, 1);
    glViewportIndexedf(1, 5, 6, 7, 8);
    glScissorIndexed(1, 4, 3, 2, 1);
    glDepthRangeIndexed(0, 0.125 * on, 1);
    glDepthRangeIndexed(1, 0.25, 0.5);
}

static void set_second_es_viewport(GLenum name, bool on) {
    (on ? glEnableiOES : glDisableiOES)(name, 1);
    glViewportIndexedfOES(1, 5, 6, 7, 8);
    glScissorIndexedOES(1, 4, 3, 2, 1);
    glDepthRangeIndexedfOES(0, on ? 0.125f : 0, 1);
    glDepthRangeIndexedfOES(1, 0.25f, 0.5f);
}

/* Blending stays off. */
static void set_dual_source(GLenum factor, bool on) {
    glBlendFunc(GL_ONE, on ? factor : GL_ZERO);
}

static void set_third_dual_source(GLenum factor, bool on) {
    glBlendFuncSeparateiARB(2, GL_ONE, GL_ZERO, GL_ONE, on ? factor : GL_ZERO);
}

static void set_advanced_blend(GLenum equation, bool on) {
    set_switch(GL_BLEND, on);
    glBlendEquation(on ? equation : GL_FUNC_ADD);
    frame.cannot_draw = on;
}

static void set_window_rectangles(GLenum mode, bool on) {
    glWindowRectanglesEXT(on ? mode : GL_EXCLUSIVE_EXT, on ? 2 : 0,
                          (GLint[]){1, 2, 3, 4, 8, 8, 2, 2});
}

static void set_unclamped_depth(GLenum name, bool on) {
    (void)name;
    glDepthRangedNV(on ? -1 : 0, 1);
    if (GLAD_GL_ARB_viewport_array)
        glDepthRangeIndexed(1, 0.25, 0.5);
}

static void set_w_scaling(GLenum name, bool on) {
    set_switch(name, on);
    glViewportPositionWScaleNV(0, 3, -3);
}

enum {
    CORE = 1,
    OLD = 2,
    NATIVE_ES = 4,
    WEB = 8,
    DESKTOP = CORE | OLD,
    ES = NATIVE_ES | WEB,
    ALL = DESKTOP | ES
};
enum { UNPACK_FLIP_Y_WEBGL = 0x9240, UNPACK_PREMULTIPLY_ALPHA_WEBGL = 0x9241 };
#define ITEM(name, set, profiles)                                                                  \
    { #name, set, name, profiles, NULL }
#define EXTENDED(name, set, profiles, extension)                                                   \
    { #name, set, name, profiles, &GLAD_GL_##extension }

static const struct {
    const char *text;
    void (*set)(GLenum name, bool on);
    GLenum name;
    int profiles;
    const int *extension; /* the extension that it needs, if any */
} items[] = {
    ITEM(GL_NONE, set_nothing, ALL),
    ITEM(GL_SCISSOR_TEST, set_stage, ALL),
    ITEM(GL_BLEND, set_stage, ALL),
    ITEM(GL_CULL_FACE, set_stage, ALL),
    ITEM(GL_STENCIL_TEST, set_stage, ALL),
    ITEM(GL_POLYGON_OFFSET_FILL, set_stage, ALL),
    ITEM(GL_SAMPLE_COVERAGE, set_stage, ALL),
    ITEM(GL_COLOR_LOGIC_OP, set_stage, DESKTOP),
    ITEM(GL_PRIMITIVE_RESTART, set_stage, DESKTOP),
    ITEM(GL_ALPHA_TEST, set_stage, OLD),
    ITEM(GL_POLYGON_STIPPLE, set_stage, OLD),
    ITEM(GL_DITHER, set_switch, ALL),
    ITEM(GL_DEPTH_TEST, set_switch, ALL),
    ITEM(GL_RASTERIZER_DISCARD, set_switch, ALL),
    ITEM(GL_SAMPLE_ALPHA_TO_COVERAGE, set_switch, ALL),
    ITEM(GL_PRIMITIVE_RESTART_FIXED_INDEX, set_switch, NATIVE_ES),
    ITEM(GL_FRAMEBUFFER_SRGB, set_switch, DESKTOP),
    ITEM(GL_DEPTH_CLAMP, set_switch, DESKTOP),
    ITEM(GL_POLYGON_SMOOTH, set_switch, DESKTOP),
    ITEM(GL_CLIP_DISTANCE0, set_clip_planes, DESKTOP | WEB),
    ITEM(GL_COLOR_WRITEMASK, set_value, ALL),
    ITEM(GL_DEPTH_WRITEMASK, set_value, ALL),
    ITEM(GL_DEPTH_FUNC, set_value, ALL),
    ITEM(GL_DEPTH_RANGE, set_value, ALL),
    ITEM(GL_DEPTH_CLEAR_VALUE, set_value, ALL),
    ITEM(GL_COLOR_CLEAR_VALUE, set_value, ALL),
    ITEM(GL_FRONT_FACE, set_value, ALL),
    ITEM(GL_SAMPLER_BINDING, set_value, ALL),
    ITEM(GL_DRAW_FRAMEBUFFER_BINDING, set_value, ALL),
    ITEM(GL_POLYGON_MODE, set_value, DESKTOP),
    ITEM(GL_PROVOKING_VERTEX, set_value, DESKTOP),
    EXTENDED(GL_CLIP_ORIGIN, set_clip_control, DESKTOP, ARB_clip_control),
    EXTENDED(GL_CLIP_ORIGIN, set_clip_control, NATIVE_ES, EXT_clip_control),
    EXTENDED(GL_DEPTH_CLAMP, set_switch, ES, EXT_depth_clamp),
    ITEM(GL_SRC1_COLOR, set_dual_source, DESKTOP),
    EXTENDED(GL_ONE_MINUS_SRC1_COLOR, set_dual_source, ES, EXT_blend_func_extended),
    EXTENDED(GL_SRC1_ALPHA, set_third_dual_source, DESKTOP, ARB_draw_buffers_blend),
    EXTENDED(GL_MULTIPLY_KHR, set_advanced_blend, ALL, KHR_blend_equation_advanced),
    EXTENDED(GL_INCLUSIVE_EXT, set_window_rectangles, ALL, EXT_window_rectangles),
    EXTENDED(GL_DEPTH_RANGE, set_unclamped_depth, DESKTOP, NV_depth_buffer_float),
    EXTENDED(GL_CONSERVATIVE_RASTERIZATION_NV, set_switch, ALL, NV_conservative_raster),
    EXTENDED(GL_REPRESENTATIVE_FRAGMENT_TEST_NV, set_switch, ALL, NV_representative_fragment_test),
    EXTENDED(GL_SHADING_RATE_IMAGE_NV, set_switch, ALL, NV_shading_rate_image),
    EXTENDED(GL_VIEWPORT_POSITION_W_SCALE_NV, set_w_scaling, ALL, NV_clip_space_w_scaling),
    EXTENDED(GL_QUERY_BUFFER, set_buffer, DESKTOP, ARB_query_buffer_object),
    {"a second draw buffer", set_second_buffer, GL_BLEND, DESKTOP, NULL},
    {"a second viewport", set_second_viewport, GL_SCISSOR_TEST, DESKTOP,
     &GLAD_GL_ARB_viewport_array},
    {"a second viewport", set_second_es_viewport, GL_SCISSOR_TEST, ES, &GLAD_GL_OES_viewport_array},
    ITEM(GL_PIXEL_PACK_BUFFER, set_buffer, ALL),
    ITEM(GL_PIXEL_UNPACK_BUFFER, set_buffer, ALL),
    ITEM(GL_PACK_ALIGNMENT, set_store, ALL),
    ITEM(GL_PACK_ROW_LENGTH, set_store, ALL),
    ITEM(GL_PACK_SKIP_ROWS, set_store, ALL),
    ITEM(GL_PACK_SKIP_PIXELS, set_store, ALL),
    ITEM(GL_PACK_SWAP_BYTES, set_store, DESKTOP),
    EXTENDED(GL_PACK_INVERT_MESA, set_store, DESKTOP, MESA_pack_invert),
    EXTENDED(GL_PACK_REVERSE_ROW_ORDER_ANGLE, set_store, ES, ANGLE_pack_reverse_row_order),
    ITEM(GL_UNPACK_ALIGNMENT, set_store, ALL),
    ITEM(GL_UNPACK_ROW_LENGTH, set_store, ALL),
    ITEM(GL_UNPACK_SKIP_ROWS, set_store, ALL),
    ITEM(GL_UNPACK_SKIP_PIXELS, set_store, ALL),
    ITEM(UNPACK_FLIP_Y_WEBGL, set_store, WEB),
    ITEM(UNPACK_PREMULTIPLY_ALPHA_WEBGL, set_store, WEB),
    ITEM(GL_RED_SCALE, set_transfer, OLD),
    ITEM(GL_RED_BIAS, set_transfer, OLD),
    ITEM(GL_MAP_COLOR, set_transfer, OLD),
};

size_t hostile_count(void) {
    return COUNT_OF(items);
}

const char *hostile_set(size_t item, bool on) {
    const int profile = test_context_is_webgl() ? WEB : 1 << frame.profile;
    if (!(items[item].profiles & profile) || (items[item].extension && !*items[item].extension))
        return NULL;
    items[item].set(items[item].name, on);
    assert_that(glGetError() == GL_NO_ERROR, "the host cannot set %s", items[item].text);
    return items[item].text;
}
