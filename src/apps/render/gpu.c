#include "render/gpu.h"

bool gpu_load(GladGLContext *gl, glpick_gl_loader loader, glpick_error *error) {
    if (!gladLoadGLContext(gl, loader) || !gl->VERSION_3_3)
        return FAIL(error, GLPICK_ERROR_UNSUPPORTED, "drawing needs an OpenGL 3.3 context");
    return true;
}

static bool attach(const GladGLContext *gl, GLuint program, GLenum stage,
                   const unsigned char *source, const char *defines, glpick_error *error) {
    if (!source)
        return true;
    const GLuint shader = gl->CreateShader(stage);
    const char *parts[] = {"#version 330 core\n", defines, (const char *)source};
    GLint compiled = 0;
    char log[800] = "";
    gl->ShaderSource(shader, GP_COUNT_OF(parts), parts, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled || FAIL(error, GLPICK_ERROR_GL, "the driver refused a shader: %s", log);
}

static bool link_attached(const GladGLContext *gl, GLuint program, glpick_error *error) {
    GLint linked = 0;
    char log[800] = "";
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || FAIL(error, GLPICK_ERROR_GL, "the driver refused a program: %s", log);
}

GLuint gpu_link(const GladGLContext *gl, const shader_sources *sources, const char *defines,
                glpick_error *error) {
    const GLuint program = gl->CreateProgram();
    if (attach(gl, program, GL_VERTEX_SHADER, sources->vertex, defines, error) &&
        attach(gl, program, GL_GEOMETRY_SHADER, sources->geometry, defines, error) &&
        attach(gl, program, GL_FRAGMENT_SHADER, sources->fragment, defines, error) &&
        link_attached(gl, program, error))
        return program;
    gl->DeleteProgram(program);
    return 0;
}

bool gpu_check(const GladGLContext *gl, const char *doing, glpick_error *error) {
    const GLenum code = gl->GetError();
    if (code == GL_OUT_OF_MEMORY)
        return FAIL(error, GLPICK_ERROR_MEMORY, "out of graphics memory while %s", doing);
    if (code != GL_NO_ERROR)
        return FAIL(error, GLPICK_ERROR_GL, "OpenGL error 0x%04X while %s", code, doing);
    return true;
}

GLuint gpu_buffer(const GladGLContext *gl, const void *data, size_t size) {
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

GLuint gpu_texture(const GladGLContext *gl, GLint min_filter, GLint mag_filter) {
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, mag_filter);
    return texture;
}

const void *gpu_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr): GL's own convention */
}

void gpu_attribute(const GladGLContext *gl, GLuint location, GLint size, GLenum type, size_t stride,
                   size_t offset) {
    gl->EnableVertexAttribArray(location);
    gl->VertexAttribPointer(location, size, type, type != GL_FLOAT, (GLsizei)stride,
                            gpu_offset(offset));
}

void gpu_blend(const GladGLContext *gl, bool on) {
    (on ? gl->Enable : gl->Disable)(GL_BLEND);
    gl->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}
