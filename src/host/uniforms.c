#include "host/uniforms.h"

#include <stdio.h>
#include <string.h>

/* Room in a name for an array index. */
enum { INDEX_ROOM = 16 };

typedef struct matching {
    const gp_gl_table *call;
    const gp_allocator *allocator;
    GLuint theirs, ours;
    gp_uniforms *uniforms;
    char *name;
    GLsizei room;
} matching;

static GLint program_integer(const gp_gl_table *call, GLuint program, GLenum name) {
    GLint value = 0;
    call->GetProgramiv(program, name, &value);
    return value;
}

bool gp_bind_attributes(const gp_gl *gl, const gp_allocator *allocator, GLuint theirs,
                        GLuint ours) {
    const gp_gl_table *call = &gl->call;
    const GLsizei room = program_integer(call, theirs, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH) + 1;
    char *name = gp_allocate_zeroed(allocator, (size_t)room, 1);
    if (!name)
        return false;
    for (GLint i = program_integer(call, theirs, GL_ACTIVE_ATTRIBUTES); i-- > 0;) {
        GLint size;
        GLenum type;
        call->GetActiveAttrib(theirs, (GLuint)i, room, NULL, &size, &type, name);
        const GLint location = strncmp(name, "gl_", 3) ? call->GetAttribLocation(theirs, name) : -1;
        name[strcspn(name, "[")] = '\0';
        if (location >= 0)
            call->BindAttribLocation(ours, (GLuint)location, name);
    }
    gp_free(allocator, name);
    return true;
}

static bool add_pair(const matching *work, GLenum type, GLint theirs, GLint ours) {
    return theirs < 0 || ours < 0 ||
           GP_PUSH(work->allocator, *work->uniforms,
                   (gp_uniform){type, theirs, ours, .value = {{0}}});
}

/* The elements of an array need not have locations in a row, so each is asked for by name. */
static bool match_uniform(const matching *work, GLuint index) {
    const gp_gl_table *call = work->call;
    GLsizei length = 0;
    GLint size = 0;
    GLenum type = 0;
    call->GetActiveUniform(work->ours, index, work->room, &length, &size, &type, work->name);
    if (length > 3 && strcmp(work->name + length - 3, "[0]") == 0)
        length -= 3;
    for (GLint element = 0; element < size; element++) {
        if (size > 1)
            (void)snprintf(work->name + length, INDEX_ROOM, "[%d]", element);
        if (!add_pair(work, type, call->GetUniformLocation(work->theirs, work->name),
                      call->GetUniformLocation(work->ours, work->name)))
            return false;
    }
    return true;
}

static bool match_all(const matching *work, GLint storage_blocks) {
    const gp_gl_table *call = work->call;
    bool done = true;
    for (GLint i = program_integer(call, work->ours, GL_ACTIVE_UNIFORMS); done && i-- > 0;)
        done = match_uniform(work, (GLuint)i);
    for (GLint i = program_integer(call, work->ours, GL_ACTIVE_UNIFORM_BLOCKS); done && i-- > 0;) {
        call->GetActiveUniformBlockName(work->ours, (GLuint)i, work->room, NULL, work->name);
        done = add_pair(work, GL_UNIFORM_BLOCK,
                        (GLint)call->GetUniformBlockIndex(work->theirs, work->name), i);
    }
    for (GLint i = storage_blocks; done && i-- > 0;) {
        const GLenum kind = GL_SHADER_STORAGE_BLOCK;
        call->GetProgramResourceName(work->ours, kind, (GLuint)i, work->room, NULL, work->name);
        done = add_pair(work, kind,
                        (GLint)call->GetProgramResourceIndex(work->theirs, kind, work->name), i);
    }
    return done;
}

bool gp_match_uniforms(const gp_gl *gl, const gp_allocator *allocator, GLuint theirs, GLuint ours,
                       gp_uniforms *uniforms) {
    const gp_gl_table *call = &gl->call;
    GLint storage_blocks = 0, room = 0;
    if (gp_gl_has(gl, GP_GL_STORAGE_BLOCKS)) {
        call->GetProgramInterfaceiv(ours, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES,
                                    &storage_blocks);
        call->GetProgramInterfaceiv(ours, GL_SHADER_STORAGE_BLOCK, GL_MAX_NAME_LENGTH, &room);
    }
    room += program_integer(call, ours, GL_ACTIVE_UNIFORM_MAX_LENGTH) +
            program_integer(call, ours, GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH);
    char *name = gp_allocate_zeroed(allocator, (size_t)room + INDEX_ROOM, 1);
    const bool done =
        name &&
        match_all(&(matching){call, allocator, theirs, ours, uniforms, name, room}, storage_blocks);
    gp_free(allocator, name);
    return done;
}

/* GL has a call for each type. */
#define COPY_VECTORS(name, scalar, get, suffix)                                                    \
    COPY_VECTOR(name, scalar, get, Uniform1##suffix)                                               \
    COPY_VECTOR(name##_VEC2, scalar, get, Uniform2##suffix)                                        \
    COPY_VECTOR(name##_VEC3, scalar, get, Uniform3##suffix)                                        \
    COPY_VECTOR(name##_VEC4, scalar, get, Uniform4##suffix)
#define COPY_VECTOR(type, scalar, get, set)                                                        \
    COPY(type, scalar, get, set(uniform->ours, 1, uniform->value.scalar))
#define COPY_MATRIX(size)                                                                          \
    COPY(FLOAT_MAT##size, floats, GetUniformfv,                                                    \
         UniformMatrix##size##fv(uniform->ours, 1, GL_FALSE, uniform->value.floats))               \
    COPY(DOUBLE_MAT##size, doubles, GetUniformdv,                                                  \
         UniformMatrix##size##dv(uniform->ours, 1, GL_FALSE, uniform->value.doubles))
#define COPY(type, scalar, get, set_call)                                                          \
    case GL_##type:                                                                                \
        reading ? call->get(theirs, uniform->theirs, uniform->value.scalar) : call->set_call;      \
        return true;

/* Reads their value, or writes it as ours. False for a type that is not made of numbers. */
static bool copy_numbers(const gp_gl_table *call, GLuint theirs, gp_uniform *uniform,
                         bool reading) {
    switch (uniform->type) {
        /* clang-format off */
        COPY_VECTORS(FLOAT, floats, GetUniformfv, fv)
        COPY_VECTORS(DOUBLE, doubles, GetUniformdv, dv)
        COPY_VECTORS(INT, ints, GetUniformiv, iv)
        COPY_VECTORS(UNSIGNED_INT, uints, GetUniformuiv, uiv)
        COPY_VECTORS(BOOL, ints, GetUniformiv, iv)
        COPY_MATRIX(2) COPY_MATRIX(2x3) COPY_MATRIX(2x4)
        COPY_MATRIX(3x2) COPY_MATRIX(3) COPY_MATRIX(3x4)
        COPY_MATRIX(4x2) COPY_MATRIX(4x3) COPY_MATRIX(4)
            /* clang-format on */
            default : return false;
    }
}

static void read_uniform(const gp_gl_table *call, GLuint theirs, gp_uniform *uniform) {
    GLint *unit = uniform->value.ints;
    if (uniform->type == GL_UNIFORM_BLOCK)
        call->GetActiveUniformBlockiv(theirs, (GLuint)uniform->theirs, GL_UNIFORM_BLOCK_BINDING,
                                      unit);
    else if (uniform->type == GL_SHADER_STORAGE_BLOCK)
        call->GetProgramResourceiv(theirs, uniform->type, (GLuint)uniform->theirs, 1,
                                   &(GLenum){GL_BUFFER_BINDING}, 1, NULL, unit);
    else if (!copy_numbers(call, theirs, uniform, true))
        call->GetUniformiv(theirs, uniform->theirs, unit);
}

static void write_uniform(const gp_gl_table *call, GLuint ours, gp_uniform *uniform) {
    const GLint unit = uniform->value.ints[0];
    if (uniform->type == GL_UNIFORM_BLOCK) {
        call->UniformBlockBinding(ours, (GLuint)uniform->ours, (GLuint)unit);
    } else if (uniform->type == GL_SHADER_STORAGE_BLOCK) {
        call->ShaderStorageBlockBinding(ours, (GLuint)uniform->ours, (GLuint)unit);
    } else if (!copy_numbers(call, 0, uniform, false)) {
        /* A sampler or an image. OpenGL ES forbids setting an image, even to what it is. */
        GLint our_unit[4] = {0};
        call->GetUniformiv(ours, uniform->ours, our_unit);
        if (unit != our_unit[0])
            call->Uniform1i(uniform->ours, unit);
    }
}

/* Emscripten reads a uniform only from the program in use, so all are read before any is written.
 */
void gp_copy_uniforms(const gp_gl *gl, GLuint theirs, GLuint ours, const gp_uniforms *uniforms) {
    for (size_t i = 0; i < uniforms->count; i++)
        read_uniform(&gl->call, theirs, &uniforms->items[i]);
    gl->call.UseProgram(ours);
    for (size_t i = 0; i < uniforms->count; i++)
        write_uniform(&gl->call, ours, &uniforms->items[i]);
}
