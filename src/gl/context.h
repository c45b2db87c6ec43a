/* A host's GL context: its functions, and what it can do. */
#ifndef GP_GL_CONTEXT_H
#define GP_GL_CONTEXT_H

#include "base/memory.h"
#include "base/platform/compiler.h"
#include "gl/constants.h"

#include <glpick/pick.h>

typedef unsigned int GLenum, GLbitfield, GLuint;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean, GLubyte;
typedef float GLfloat;
typedef double GLdouble;
typedef int64_t GLint64;
typedef uint64_t GLuint64;
typedef intptr_t GLintptr, GLsizeiptr;
typedef struct gp_gl_sync *GLsync;

/* The features that decide which functions and which state a context has. load.c lists the versions
 * and extensions that provide each. */
typedef enum gp_gl_feature {
    /* A picker cannot be made if the context is of one of these kinds and lacks its functions. */
    GP_GL_ALWAYS,
    GP_GL_DESKTOP,
    GP_GL_ES, /* WebGL too */
    GP_GL_NATIVE,
    GP_GL_WEBGL,
    /* A context that lacks the functions of one of these is taken not to have it. */
    GP_GL_FIRST_OPTIONAL,
    GP_GL_COMPATIBILITY = GP_GL_FIRST_OPTIONAL,
    GP_GL_BASE_INSTANCE,
    GP_GL_BASE_VERTEX,
    GP_GL_CLIP_CONTROL,
    GP_GL_CLIP_DISTANCES,
    GP_GL_CONSERVATIVE_QUERY,
    GP_GL_CONSERVATIVE_RASTER_INTEL,
    GP_GL_CONSERVATIVE_RASTER_NV,
    GP_GL_DEPTH_BOUNDS,
    GP_GL_DEPTH_CLAMP,
    GP_GL_DOUBLES,
    GP_GL_DRAW_PARAMETERS, /* a vertex shader can read gl_DrawIDARB */
    GP_GL_DUAL_SOURCE,
    GP_GL_FEEDBACK_DRAWS,
    GP_GL_FEEDBACK_INSTANCES,
    GP_GL_FEEDBACK_OBJECTS,
    GP_GL_FEEDBACK_QUERY,  /* it can say whether transform feedback is active */
    GP_GL_FIXED_RESTART,   /* it has a switch for restarting at the highest index */
    GP_GL_INDEXED_BUFFERS, /* each draw buffer has its own colour mask and blend switch */
    GP_GL_INDEXED_FACTORS, /* and its own blend factors */
    GP_GL_INDEXED_DEPTH,   /* each viewport has its own depth range */
    GP_GL_INDEXED_DEPTH_ES,
    GP_GL_INDIRECT,
    GP_GL_INDIRECT_COUNT,
    GP_GL_INT64,
    GP_GL_MULTI_INDIRECT,
    GP_GL_PACK_INVERT,
    GP_GL_PACK_REVERSE,
    GP_GL_PATCHES,
    GP_GL_PIPELINES,
    GP_GL_POLYGON_MODE,
    GP_GL_QUERY_BUFFER,
    GP_GL_REPRESENTATIVE_FRAGMENT,
    GP_GL_SHADING_RATE_IMAGE,
    GP_GL_STORAGE_BINDING, /* a storage block's binding can be changed */
    GP_GL_STORAGE_BLOCKS,
    GP_GL_SUBROUTINES,
    GP_GL_UNCLAMPED_DEPTH, /* a depth range may reach beyond 0 to 1 */
    GP_GL_UNCLAMPED_INDEXED_DEPTH,
    GP_GL_VIEWPORT_ARRAY,
    GP_GL_W_SCALING,
    GP_GL_WINDOW_RECTANGLES,
    GP_GL_FEATURE_COUNT
} gp_gl_feature;

/* A function is NULL unless the context has its feature. */
typedef struct gp_gl_table {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration */
#define GP_FUNCTION(feature, result, name, parameters) result(GP_GL_CALL *name) parameters;
#include "gl/functions.h"
#undef GP_FUNCTION
} gp_gl_table;

typedef struct gp_gl {
    gp_gl_table call;
    bool features[GP_GL_FEATURE_COUNT];
    bool resets_state;              /* GLPICK_PICKER_RESETS_STATE */
    bool fragments_know_primitives; /* a fragment shader can read gl_PrimitiveID */
    int version;                    /* 33 for 3.3 */
    int subpixel_bits, max_texture_size, max_draw_buffers;
} gp_gl;

static inline bool gp_gl_has(const gp_gl *gl, gp_gl_feature feature) {
    return gl->features[feature];
}

/* WebGL is slow to say which clip distances are on, so there they stay on, and the ID pass's shader
 * writes a positive value to each. */
static inline bool gp_gl_leaves_clip_distances(const gp_gl *gl) {
    return gp_gl_has(gl, GP_GL_WEBGL) && gp_gl_has(gl, GP_GL_CLIP_DISTANCES);
}

static inline GLint gp_gl_integer(const gp_gl *gl, GLenum name) {
    GLint value = 0;
    gl->call.GetIntegerv(name, &value);
    return value;
}

static inline GLint gp_program_integer(const gp_gl_table *call, GLuint program, GLenum name) {
    GLint value = 0;
    call->GetProgramiv(program, name, &value);
    return value;
}

/* An offset into a bound buffer, as the pointer that GL takes. */
static inline void *gp_gl_offset(size_t bytes) {
    return (void *)bytes; /* NOLINT(performance-no-int-to-ptr): GL's way to give an offset */
}

/* Binds a buffer to an index again, from what GL says of that index. A size of 0 means all of it.
 */
static inline void gp_gl_bind_range(const gp_gl *gl, GLenum target, GLuint index, GLint buffer,
                                    GLint64 start, GLint64 size) {
    if (size && buffer)
        gl->call.BindBufferRange(target, index, (GLuint)buffer, (GLintptr)start, (GLsizeiptr)size);
    else
        gl->call.BindBufferBase(target, index, (GLuint)buffer);
}

static inline void gp_gl_switch(const gp_gl *gl, GLenum name, bool on) {
    (on ? gl->call.Enable : gl->call.Disable)(name);
}

/* Finds what the current context can do, and loads those functions through the one loader that
 * `desc` has. */
glpick_status gp_gl_load(gp_gl *gl, const glpick_picker_desc *desc, glpick_error *error);

glpick_status gp_gl_check_current(const gp_gl *gl, glpick_error *error);

/* Gives the first `size` bytes of the bound pixel pack buffer, until gp_gl_unmap. `*mapped` is NULL
 * if GL refuses, as in a lost context. Only a lack of memory is an error. */
glpick_status gp_gl_map(const gp_gl *gl, const gp_allocator *allocator, size_t size, void **mapped,
                        glpick_error *error);
/* Takes NULL. */
void gp_gl_unmap(const gp_gl *gl, const gp_allocator *allocator, void *mapped);

/* Fails unless the draw framebuffer, which is as described, is complete. */
glpick_status gp_gl_check_target(const gp_gl *gl, GLenum format, GLsizei width, GLsizei height,
                                 glpick_error *error);
/* Gives the draw framebuffer integer colour attachments and then one of depth, all of this size.
 * Several colours mean a target for host draws, whose depth attachment has a stencil too. */
glpick_status gp_gl_size_target(const gp_gl *gl, const GLuint *renderbuffers, GLuint colors,
                                GLenum format, GLsizei width, GLsizei height, glpick_error *error);

/* Links two stages, each with the context's version line and `defines` put in front. */
glpick_status gp_gl_program(const gp_gl *gl, const char *defines, const char *vertex,
                            const char *fragment, GLuint *program, glpick_error *error);

#endif
