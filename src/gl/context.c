#include "gl/context.h"

#include "base/platform/system_gl.h"
#include "base/shaders.h"

/* A context that works never answers 0. */
glpick_status gp_gl_check_current(const gp_gl *gl, glpick_error *error) {
    if (!gp_gl_can_be_called() || !gp_gl_integer(gl, GL_ACTIVE_TEXTURE))
        return GP_FAIL(error, GLPICK_ERROR_GL,
                       "the picker's GL context is not current on this thread, or is lost");
    return GLPICK_OK;
}

/* WebGL cannot map a buffer, so there the bytes are copied. */
glpick_status gp_gl_map(const gp_gl *gl, const gp_allocator *allocator, size_t size, void **mapped,
                        glpick_error *error) {
    if (gp_gl_has(gl, GP_GL_NATIVE)) {
        *mapped =
            gl->call.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
        return GLPICK_OK;
    }
    *mapped = gp_allocate_zeroed(allocator, size, 1);
    if (!*mapped)
        return GP_FAIL_MEMORY(error);
    gl->call.GetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)size, *mapped);
    return GLPICK_OK;
}

void gp_gl_unmap(const gp_gl *gl, const gp_allocator *allocator, void *mapped) {
    if (!gp_gl_has(gl, GP_GL_NATIVE))
        gp_free(allocator, mapped);
    else if (mapped)
        gl->call.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
}

static glpick_status attach(const gp_gl *gl, GLuint program, GLenum stage, const char *defines,
                            const char *source, glpick_error *error) {
    const bool desktop = gp_gl_has(gl, GP_GL_DESKTOP);
    const char *strings[] = {
        desktop ? "#version 330 core\n" : "#version 300 es\n",
        gp_gl_leaves_clip_distances(gl)
            ? "#extension GL_ANGLE_clip_cull_distance : require\n#define UNCLIPPED\n"
            : "",
        desktop ? "" : "precision highp float;\nprecision highp int;\n", defines, source};
    return gp_attach_shader(&gl->call, program, stage, strings, GP_COUNT_OF(strings), "a shader",
                            error);
}

glpick_status gp_gl_program(const gp_gl *gl, const char *defines, const char *vertex,
                            const char *fragment, GLuint *program, glpick_error *error) {
    *program = gl->call.CreateProgram();
    GP_TRY(attach(gl, *program, GL_VERTEX_SHADER, defines, vertex, error));
    GP_TRY(attach(gl, *program, GL_FRAGMENT_SHADER, defines, fragment, error));
    return gp_link_shaders(&gl->call, *program, "the shaders", error);
}

glpick_status gp_gl_check_target(const gp_gl *gl, GLenum format, GLsizei width, GLsizei height,
                                 glpick_error *error) {
    const GLenum status = gl->call.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        return GP_FAIL(error, GLPICK_ERROR_GL,
                       "the driver refused a %dx%d %s framebuffer (status 0x%x)", width, height,
                       format == GL_R32UI ? "R32UI" : "RGBA32UI", status);
    return GLPICK_OK;
}

glpick_status gp_gl_size_target(const gp_gl *gl, const GLuint *renderbuffers, GLuint colors,
                                GLenum format, GLsizei width, GLsizei height, glpick_error *error) {
    const gp_gl_table *call = &gl->call;
    const GLenum depth_format = colors > 1 ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F,
                 depth_place = colors > 1 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    const GLint host_renderbuffer = gp_gl_integer(gl, GL_RENDERBUFFER_BINDING);
    for (GLuint i = 0; i <= colors; i++) {
        call->BindRenderbuffer(GL_RENDERBUFFER, renderbuffers[i]);
        call->RenderbufferStorage(GL_RENDERBUFFER, i < colors ? format : depth_format, width,
                                  height);
        call->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER,
                                      i < colors ? GL_COLOR_ATTACHMENT0 + i : depth_place,
                                      GL_RENDERBUFFER, renderbuffers[i]);
    }
    call->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)host_renderbuffer);
    return gp_gl_check_target(gl, format, width, height, error);
}
