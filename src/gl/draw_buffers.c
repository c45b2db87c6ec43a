#include "gl/draw_buffers.h"

#include <assert.h>

/* How many buffers have a setting of their own. Without the feature, all share the first one's. */
static GLuint count_of(const gp_gl *gl, gp_gl_feature indexed, GLuint most) {
    if (!gp_gl_has(gl, indexed))
        return 1;
    return (GLuint)gl->max_draw_buffers < most ? (GLuint)gl->max_draw_buffers : most;
}

static void get(const gp_gl *gl, GLenum name, GLuint buffer, GLint *values) {
    if (buffer)
        gl->call.GetIntegeri_v(name, buffer, values);
    else
        gl->call.GetIntegerv(name, values);
}

static void set_mask(const gp_gl *gl, GLuint buffer, const GLint mask[4]) {
    if (gp_gl_has(gl, GP_GL_INDEXED_BUFFERS))
        gl->call.ColorMaski(buffer, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    else
        gl->call.ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
}

static void set_blending(const gp_gl *gl, GLuint buffer, bool on) {
    if (gp_gl_has(gl, GP_GL_INDEXED_BUFFERS))
        (on ? gl->call.Enablei : gl->call.Disablei)(GL_BLEND, buffer);
    else
        gp_gl_switch(gl, GL_BLEND, on);
}

static void set_factors(const gp_gl *gl, GLuint buffer, const GLint to[4]) {
    if (gp_gl_has(gl, GP_GL_INDEXED_FACTORS))
        gl->call.BlendFuncSeparatei(buffer, (GLenum)to[0], (GLenum)to[1], (GLenum)to[2],
                                    (GLenum)to[3]);
    else
        gl->call.BlendFuncSeparate((GLenum)to[0], (GLenum)to[1], (GLenum)to[2], (GLenum)to[3]);
}

/* Reads a buffer's factors, and says whether one of them needs a second source. */
static bool get_factors(const gp_gl *gl, GLuint buffer, GLint factors[4]) {
    static const GLenum NAMES[4] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                    GL_BLEND_DST_ALPHA};
    bool dual_source = false;
    for (int i = 0; i < 4; i++) {
        get(gl, NAMES[i], buffer, &factors[i]);
        dual_source |= factors[i] == GL_SRC1_COLOR || factors[i] == GL_ONE_MINUS_SRC1_COLOR ||
                       factors[i] == GL_SRC1_ALPHA || factors[i] == GL_ONE_MINUS_SRC1_ALPHA;
    }
    return dual_source;
}

void gp_draw_buffers_take(const gp_gl *gl, gp_draw_buffers *saved, GLuint targets, bool drawing) {
    assert(targets <= GP_MOST_TARGETS);
    const bool resets = gl->resets_state && !drawing;
    saved->masked = saved->blended = saved->dual_source = 0;
    if (resets)
        gl->call.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    for (GLuint i = 0; !resets && i < count_of(gl, GP_GL_INDEXED_BUFFERS, targets); i++) {
        GLint *mask = saved->masks[i];
        get(gl, GL_COLOR_WRITEMASK, i, mask);
        if (!(mask[0] && mask[1] && mask[2] && mask[3])) {
            saved->masked |= 1u << i;
            set_mask(gl, i, (const GLint[]){1, 1, 1, 1});
        }
    }
    for (GLuint i = 0; i < count_of(gl, GP_GL_INDEXED_BUFFERS, GP_MOST_DRAW_BUFFERS); i++)
        if (i ? gl->call.IsEnabledi(GL_BLEND, i) : gl->call.IsEnabled(GL_BLEND)) {
            saved->blended |= 1u << i;
            set_blending(gl, i, false);
        } else if (drawing) {
            break;
        }
    if (targets < 2 || !gp_gl_has(gl, GP_GL_DUAL_SOURCE))
        return;
    for (GLuint i = 0; i < count_of(gl, GP_GL_INDEXED_FACTORS, GP_MOST_DRAW_BUFFERS); i++)
        if (get_factors(gl, i, saved->factors[i])) {
            saved->dual_source |= 1u << i;
            set_factors(gl, i, (const GLint[]){GL_ONE, GL_ZERO, GL_ONE, GL_ZERO});
        }
}

void gp_draw_buffers_restore(const gp_gl *gl, const gp_draw_buffers *saved) {
    for (uint32_t left = saved->masked; left; left &= left - 1)
        set_mask(gl, (GLuint)gp_lowest_bit(left), saved->masks[gp_lowest_bit(left)]);
    for (uint32_t left = saved->blended; left; left &= left - 1)
        set_blending(gl, (GLuint)gp_lowest_bit(left), true);
    for (uint32_t left = saved->dual_source; left; left &= left - 1)
        set_factors(gl, (GLuint)gp_lowest_bit(left), saved->factors[gp_lowest_bit(left)]);
}
