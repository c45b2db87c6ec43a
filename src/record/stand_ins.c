#include "record/stand_ins.h"

#include "base/text.h"

#include <string.h>

#define MARK "/* glpick keeps the text of a detached shader here. */\n"
enum { MOST_SHADERS = 256 };

/* If memory runs out, the program is left without a source, and picks say so. */
void gp_attach_stand_in(const gp_gl_table *gl, GLuint program, GLenum type, GLsizei count,
                        const char *const *strings) {
    gp_text text = {0};
    gp_text_add(&text, MARK);
    for (GLsizei i = 0; i < count; i++)
        gp_text_add(&text, strings[i]);
    if (!text.failed && text.length > strlen(MARK)) {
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

void gp_detach_for_stand_in(const gp_gl_table *gl, GLuint program, GLuint shader) {
    GLuint shaders[MOST_SHADERS];
    GLint type = 0, size = 0;
    for (GLsizei i = list_shaders(gl, program, shaders); i-- > 0;)
        if (shaders[i] == shader && gp_program_integer(gl, program, GL_LINK_STATUS)) {
            gl->GetShaderiv(shader, GL_SHADER_TYPE, &type);
            gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
        }
    char *source = size > 0 ? gp_allocate_zeroed(NULL, (size_t)size + 1, 1) : NULL;
    if (source)
        gl->GetShaderSource(shader, size + 1, NULL, source);
    gl->DetachShader(program, shader);
    if (source)
        gp_attach_stand_in(gl, program, (GLenum)type, 1, &(const char *){source});
    gp_free(NULL, source);
}

static bool is_stand_in(const gp_gl_table *gl, GLuint shader) {
    char start[sizeof MARK] = "";
    gl->GetShaderSource(shader, sizeof start, NULL, start);
    return strcmp(start, MARK) == 0;
}

void gp_remove_stand_ins(const gp_gl_table *gl, GLuint program) {
    GLuint shaders[MOST_SHADERS];
    for (GLsizei i = list_shaders(gl, program, shaders); i-- > 0;)
        if (is_stand_in(gl, shaders[i]))
            gl->DetachShader(program, shaders[i]);
}

GLsizei gp_list_own_shaders(const gp_gl_table *gl, GLuint program, GLsizei room, GLuint *shaders) {
    GLuint all[MOST_SHADERS];
    GLsizei kept = 0;
    for (GLsizei i = 0, count = list_shaders(gl, program, all); i < count; i++) {
        if (is_stand_in(gl, all[i]) || (shaders && kept == room))
            continue;
        if (shaders)
            shaders[kept] = all[i];
        kept++;
    }
    return kept;
}
