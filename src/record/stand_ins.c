#include "record/stand_ins.h"

#include "host/sources.h"

#include <string.h>

enum { MOST_SHADERS = 256 };

/* If memory runs out, the program is left without a source, and picks say so. */
void gp_attach_stand_in(const gp_gl_table *gl, GLuint program, GLenum type, GLsizei count,
                        const char *const *strings) {
    gp_text text = {0};
    gp_text_add(&text, GP_STAND_IN_MARK);
    for (GLsizei i = 0; i < count; i++)
        gp_text_add(&text, strings[i]);
    if (!text.failed && text.length > strlen(GP_STAND_IN_MARK)) {
        const GLuint shader = gl->CreateShader(type);
        gl->ShaderSource(shader, 1, &(const char *){text.data}, NULL);
        gl->AttachShader(program, shader);
        gl->DeleteShader(shader);
    }
    gp_text_free(&text);
}

/* A name that is no program has none, and GL's error for it is left to the host's own call. */
static GLsizei list_shaders(const gp_gl_table *gl, GLuint program, GLuint shaders[MOST_SHADERS]) {
    GLsizei count = 0;
    if (gl->IsProgram(program))
        gl->GetAttachedShaders(program, MOST_SHADERS, &count, shaders);
    return count;
}

static bool is_es(const gp_gl_table *gl) {
    const char *version = (const char *)gl->GetString(GL_VERSION);
    return version && strstr(version, "OpenGL ES") == version;
}

/* The shader is attached to a linked program. */
static void copy_shader(const gp_gl_table *gl, GLuint program, GLuint shader, bool detach) {
    GLint type = 0, size = 0;
    gl->GetShaderiv(shader, GL_SHADER_TYPE, &type);
    gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
    char *source = size > 0 ? gp_allocate_zeroed(NULL, (size_t)size + 1, 1) : NULL;
    if (source)
        gl->GetShaderSource(shader, size + 1, NULL, source);
    if (detach)
        gl->DetachShader(program, shader);
    if (source)
        gp_attach_stand_in(gl, program, (GLenum)type, 1, &(const char *){source});
    gp_free(NULL, source);
}

void gp_after_linking(const gp_gl_table *gl, GLuint program) {
    GLuint shaders[MOST_SHADERS];
    const GLsizei count = is_es(gl) ? 0 : list_shaders(gl, program, shaders);
    for (GLsizei i = 0; i < count && gp_program_integer(gl, program, GL_LINK_STATUS); i++)
        copy_shader(gl, program, shaders[i], false);
}

void gp_before_attaching(const gp_gl_table *gl, GLuint program) {
    if (is_es(gl))
        gp_remove_stand_ins(gl, program);
}

void gp_detach_for_stand_in(const gp_gl_table *gl, GLuint program, GLuint shader) {
    GLuint shaders[MOST_SHADERS];
    bool attached = false;
    for (GLsizei i = is_es(gl) ? list_shaders(gl, program, shaders) : 0; i-- > 0;)
        attached |= shaders[i] == shader;
    if (attached && gp_program_integer(gl, program, GL_LINK_STATUS))
        copy_shader(gl, program, shader, true);
    else
        gl->DetachShader(program, shader);
}

void gp_remove_stand_ins(const gp_gl_table *gl, GLuint program) {
    GLuint shaders[MOST_SHADERS];
    for (GLsizei i = list_shaders(gl, program, shaders); i-- > 0;)
        if (gp_is_stand_in(gl, shaders[i]))
            gl->DetachShader(program, shaders[i]);
}

GLsizei gp_list_own_shaders(const gp_gl_table *gl, GLuint program, GLsizei room, GLuint *shaders) {
    GLuint all[MOST_SHADERS];
    GLsizei kept = 0;
    for (GLsizei i = 0, count = list_shaders(gl, program, all); i < count; i++) {
        if (gp_is_stand_in(gl, all[i]) || (shaders && kept == room))
            continue;
        if (shaders)
            shaders[kept] = all[i];
        kept++;
    }
    return kept;
}
