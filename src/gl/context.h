/* A host's GL context: its functions, and what it can do. */
#ifndef GP_GL_CONTEXT_H
#define GP_GL_CONTEXT_H

#include <glad/gl.h>
#include <glpick/pick.h>

/* What decides which state exists. */
enum gp_gl_feature {
    GP_GL_DESKTOP = 1,
    GP_GL_COMPATIBILITY = 2,
    GP_GL_CLIP_CONTROL = 4,
    GP_GL_VIEWPORT_ARRAY = 8,
    GP_GL_FEEDBACK_QUERY = 16, /* it can say whether transform feedback is active */
    GP_GL_PACK_INVERT = 32,
    GP_GL_DEPTH_BOUNDS = 64,
    GP_GL_CONSERVATIVE_QUERY = 128,
    GP_GL_CLIP_DISTANCES = 256,
    GP_GL_CONSERVATIVE_RASTER = 512,
    GP_GL_INDEXED_MASKS = 1024,
    GP_GL_PACK_REVERSE = 2048
};

typedef struct gp_gl {
    GladGLContext call;
    unsigned features;
    int version; /* 33 for 3.3 */
    int subpixel_bits, max_texture_size;
} gp_gl;

static inline bool gp_gl_has(const gp_gl *gl, unsigned features) {
    return (gl->features & features) == features;
}

static inline GLint gp_gl_integer(const gp_gl *gl, GLenum name) {
    GLint value = 0;
    gl->call.GetIntegerv(name, &value);
    return value;
}

/* Loads the current context's functions. */
glpick_status gp_gl_load(gp_gl *gl, glpick_gl_loader loader, glpick_error *error);
/* Links two stages, each with the context's version line and `defines` put in front. */
glpick_status gp_gl_program(const gp_gl *gl, const char *defines, const char *vertex,
                            const char *fragment, GLuint *program, glpick_error *error);

#endif
