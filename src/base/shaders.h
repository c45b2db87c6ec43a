/* Compiles and links GLSL. The core and the apps each load their own table of GL functions, so the
 * file that includes this first names its table's type gp_gl_table, and has GL's types and
 * constants. */
#ifndef GP_BASE_SHADERS_H
#define GP_BASE_SHADERS_H

#include "base/error.h"

enum { GP_SHADER_LOG_SIZE = 700 };

/* Compiles some strings as one shader and attaches it. `name` says which it is in a message. */
static inline glpick_status gp_attach_shader(const gp_gl_table *gl, GLuint program, GLenum stage,
                                             const char *const *strings, size_t count,
                                             const char *name, glpick_error *error) {
    const GLuint shader = gl->CreateShader(stage);
    GLint compiled = 0;
    char log[GP_SHADER_LOG_SIZE] = "";
    gl->ShaderSource(shader, (GLsizei)count, strings, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled ? GLPICK_OK
                    : GP_FAIL(error, GLPICK_ERROR_GL, "%s did not compile: %s", name, log);
}

static inline glpick_status gp_link_shaders(const gp_gl_table *gl, GLuint program, const char *name,
                                            glpick_error *error) {
    GLint linked = 0;
    char log[GP_SHADER_LOG_SIZE] = "";
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? GLPICK_OK : GP_FAIL(error, GLPICK_ERROR_GL, "%s did not link: %s", name, log);
}

#endif
