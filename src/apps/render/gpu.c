#include "render/gpu.h"

typedef GladGLContext gp_gl_table;
#include "base/shaders.h"

bool gpu_load(GladGLContext *gl, glpick_gl_loader loader, glpick_error *error) {
    if (!gladLoadGLContext(gl, loader) || !gl->VERSION_3_3)
        return FAIL(error, GLPICK_ERROR_UNSUPPORTED, "drawing needs an OpenGL 3.3 context");
    return true;
}

GLuint gpu_link(const GladGLContext *gl, const shader_sources *sources, const char *defines,
                glpick_error *error) {
    static const GLenum STAGES[] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    const unsigned char *const texts[] = {sources->vertex, sources->geometry, sources->fragment};
    const GLuint program = gl->CreateProgram();
    glpick_status status = GLPICK_OK;
    for (size_t i = 0; status == GLPICK_OK && i < GP_COUNT_OF(STAGES); i++) {
        const char *strings[] = {"#version 330 core\n", defines, (const char *)texts[i]};
        if (texts[i])
            status = gp_attach_shader(gl, program, STAGES[i], strings, GP_COUNT_OF(strings),
                                      "a shader", error);
    }
    if (status == GLPICK_OK && gp_link_shaders(gl, program, "the shaders", error) == GLPICK_OK)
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
