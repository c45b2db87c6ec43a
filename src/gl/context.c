#include "gl/context.h"

#include "base/error.h"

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
    const GLuint shader = gl->call.CreateShader(stage);
    gl->call.ShaderSource(shader, GP_COUNT_OF(strings), strings, NULL);
    gl->call.CompileShader(shader);
    GLint compiled = 0;
    char log[512] = "";
    gl->call.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->call.GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->call.AttachShader(program, shader);
    gl->call.DeleteShader(shader);
    return compiled ? GLPICK_OK
                    : GP_FAIL(error, GLPICK_ERROR_GL, "a shader did not compile: %s", log);
}

glpick_status gp_gl_program(const gp_gl *gl, const char *defines, const char *vertex,
                            const char *fragment, GLuint *program, glpick_error *error) {
    *program = gl->call.CreateProgram();
    GP_TRY(attach(gl, *program, GL_VERTEX_SHADER, defines, vertex, error));
    GP_TRY(attach(gl, *program, GL_FRAGMENT_SHADER, defines, fragment, error));
    gl->call.LinkProgram(*program);
    GLint linked = 0;
    char log[512] = "";
    gl->call.GetProgramiv(*program, GL_LINK_STATUS, &linked);
    gl->call.GetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked ? GLPICK_OK
                  : GP_FAIL(error, GLPICK_ERROR_GL, "the shaders did not link: %s", log);
}
