#include "host/uniforms.h"

#include <stdio.h>
#include <string.h>

/* Room in a name for an array index. */
enum { INDEX_ROOM = 16 };
enum { SUBROUTINE_NAME_SIZE = 1024 };

typedef struct matching {
    const gp_gl_table *call;
    const gp_allocator *allocator;
    const GLuint *owners;
    int stages;
    GLuint ours;
    gp_uniforms *uniforms;
    char *name;
    GLsizei room;
} matching;

bool gp_bind_attributes(const gp_gl *gl, const gp_allocator *allocator, GLuint theirs,
                        GLuint ours) {
    const gp_gl_table *call = &gl->call;
    const GLsizei room = gp_program_integer(call, theirs, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH) + 1;
    char *name = gp_allocate_zeroed(allocator, (size_t)room, 1);
    if (!name)
        return false;
    for (GLint i = gp_program_integer(call, theirs, GL_ACTIVE_ATTRIBUTES); i-- > 0;) {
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

static GLint find(const matching *work, GLuint program, GLenum type) {
    if (type == GL_UNIFORM_BLOCK)
        return (GLint)work->call->GetUniformBlockIndex(program, work->name);
    if (type == GL_SHADER_STORAGE_BLOCK)
        return (GLint)work->call->GetProgramResourceIndex(program, type, work->name);
    return work->call->GetUniformLocation(program, work->name);
}

/* Pairs what has the current name in our program with the same in each of theirs that has it. */
static bool add_pairs(const matching *work, GLenum type) {
    const GLint ours = find(work, work->ours, type);
    bool done = true, repeats = false;
    for (int stage = 0; done && ours >= 0 && stage < work->stages; stage++) {
        const GLuint owner = work->owners[stage];
        const GLint theirs = gp_is_new_owner(work->owners, stage) ? find(work, owner, type) : -1;
        if (theirs < 0)
            continue;
        done = GP_PUSH(work->allocator, *work->uniforms,
                       (gp_uniform){type, owner, theirs, ours, repeats, .changed = true});
        repeats = true;
    }
    return done;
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
        if (!add_pairs(work, type))
            return false;
    }
    return true;
}

static bool match_all(const matching *work, GLint storage_blocks) {
    const gp_gl_table *call = work->call;
    bool done = true;
    for (GLint i = gp_program_integer(call, work->ours, GL_ACTIVE_UNIFORMS); done && i-- > 0;)
        done = match_uniform(work, (GLuint)i);
    for (GLint i = gp_program_integer(call, work->ours, GL_ACTIVE_UNIFORM_BLOCKS);
         done && i-- > 0;) {
        call->GetActiveUniformBlockName(work->ours, (GLuint)i, work->room, NULL, work->name);
        done = add_pairs(work, GL_UNIFORM_BLOCK);
    }
    for (GLint i = storage_blocks; done && i-- > 0;) {
        const GLenum kind = GL_SHADER_STORAGE_BLOCK;
        call->GetProgramResourceName(work->ours, kind, (GLuint)i, work->room, NULL, work->name);
        done = add_pairs(work, kind);
    }
    return done;
}

bool gp_match_uniforms(const gp_gl *gl, const gp_allocator *allocator, const GLuint *owners,
                       int stages, GLuint ours, gp_uniforms *uniforms) {
    const gp_gl_table *call = &gl->call;
    GLint storage_blocks = 0, room = 0;
    if (gp_gl_has(gl, GP_GL_STORAGE_BINDING) && gp_gl_has(gl, GP_GL_STORAGE_BLOCKS)) {
        call->GetProgramInterfaceiv(ours, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES,
                                    &storage_blocks);
        call->GetProgramInterfaceiv(ours, GL_SHADER_STORAGE_BLOCK, GL_MAX_NAME_LENGTH, &room);
    }
    room += gp_program_integer(call, ours, GL_ACTIVE_UNIFORM_MAX_LENGTH) +
            gp_program_integer(call, ours, GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH);
    char *name = gp_allocate_zeroed(allocator, (size_t)room + INDEX_ROOM, 1);
    const bool done =
        name && match_all(&(matching){call, allocator, owners, stages, ours, uniforms, name, room},
                          storage_blocks);
    gp_free(allocator, name);
    return done;
}

/* GL has a call for each type. */
#define COPY_VECTORS(name, scalar, get, suffix)                                                    \
    COPY_VECTOR(name, scalar, get, Uniform1##suffix)                                               \
    COPY_VECTOR(name##_VEC2, scalar, get, Uniform2##suffix)                                        \
    COPY_VECTOR(name##_VEC3, scalar, get, Uniform3##suffix)                                        \
    COPY_VECTOR(name##_VEC4, scalar, get, Uniform4##suffix)
#define COPY_LONGS(name, scalar, get, suffix)                                                      \
    COPY_VECTOR(name##_ARB, scalar, get, Uniform1##suffix)                                         \
    COPY_VECTOR(name##_VEC2_ARB, scalar, get, Uniform2##suffix)                                    \
    COPY_VECTOR(name##_VEC3_ARB, scalar, get, Uniform3##suffix)                                    \
    COPY_VECTOR(name##_VEC4_ARB, scalar, get, Uniform4##suffix)
#define COPY_VECTOR(type, scalar, get, set)                                                        \
    COPY(type, scalar, get, set(uniform->ours, 1, uniform->value.scalar))
#define COPY_MATRIX(size)                                                                          \
    COPY(FLOAT_MAT##size, floats, GetUniformfv,                                                    \
         UniformMatrix##size##fv(uniform->ours, 1, GL_FALSE, uniform->value.floats))               \
    COPY(DOUBLE_MAT##size, doubles, GetUniformdv,                                                  \
         UniformMatrix##size##dv(uniform->ours, 1, GL_FALSE, uniform->value.doubles))
#define COPY(type, scalar, get, set_call)                                                          \
    case GL_##type:                                                                                \
        reading ? call->get(uniform->owner, uniform->theirs, uniform->value.scalar)                \
                : call->set_call;                                                                  \
        return true;

/* Reads their value, or writes it as ours. False for a type that is not made of numbers. */
static bool copy_numbers(const gp_gl_table *call, gp_uniform *uniform, bool reading) {
    switch (uniform->type) {
        /* clang-format off */
        COPY_VECTORS(FLOAT, floats, GetUniformfv, fv)
        COPY_VECTORS(DOUBLE, doubles, GetUniformdv, dv)
        COPY_VECTORS(INT, ints, GetUniformiv, iv)
        COPY_VECTORS(UNSIGNED_INT, uints, GetUniformuiv, uiv)
        COPY_VECTORS(BOOL, ints, GetUniformiv, iv)
        COPY_LONGS(INT64, longs, GetUniformi64v, i64v)
        COPY_LONGS(UNSIGNED_INT64, ulongs, GetUniformui64v, ui64v)
        COPY_MATRIX(2) COPY_MATRIX(2x3) COPY_MATRIX(2x4)
        COPY_MATRIX(3x2) COPY_MATRIX(3) COPY_MATRIX(3x4)
        COPY_MATRIX(4x2) COPY_MATRIX(4x3) COPY_MATRIX(4)
            /* clang-format on */
            default : return false;
    }
}

static void read_uniform(const gp_gl_table *call, gp_uniform *uniform) {
    const gp_uniform_value before = uniform->value;
    const GLuint theirs = (GLuint)uniform->theirs;
    GLint *unit = uniform->value.ints;
    if (uniform->type == GL_UNIFORM_BLOCK)
        call->GetActiveUniformBlockiv(uniform->owner, theirs, GL_UNIFORM_BLOCK_BINDING, unit);
    else if (uniform->type == GL_SHADER_STORAGE_BLOCK)
        call->GetProgramResourceiv(uniform->owner, uniform->type, theirs, 1,
                                   &(GLenum){GL_BUFFER_BINDING}, 1, NULL, unit);
    else if (!copy_numbers(call, uniform, true))
        call->GetUniformiv(uniform->owner, uniform->theirs, unit);
    uniform->changed |= memcmp(before.bytes, uniform->value.bytes, sizeof before) != 0;
}

static void write_uniform(const gp_gl_table *call, GLuint ours, gp_uniform *uniform) {
    const GLint unit = uniform->value.ints[0];
    uniform->changed = false;
    if (uniform->type == GL_UNIFORM_BLOCK) {
        call->UniformBlockBinding(ours, (GLuint)uniform->ours, (GLuint)unit);
    } else if (uniform->type == GL_SHADER_STORAGE_BLOCK) {
        call->ShaderStorageBlockBinding(ours, (GLuint)uniform->ours, (GLuint)unit);
    } else if (!copy_numbers(call, uniform, false)) {
        /* A sampler or an image. OpenGL ES forbids setting an image, even to what it is. */
        GLint our_unit[4] = {0};
        call->GetUniformiv(ours, uniform->ours, our_unit);
        if (unit != our_unit[0])
            call->Uniform1i(uniform->ours, unit);
    }
}

bool gp_can_copy_uniforms(const gp_gl *gl, const gp_uniforms *uniforms) {
    bool can = true;
    for (size_t i = 0; i < uniforms->count; i++) {
        const GLenum type = uniforms->items[i].type;
        const bool sized = type == GL_INT64_ARB || type == GL_UNSIGNED_INT64_ARB ||
                           (type >= GL_INT8_NV && type <= GL_FLOAT16_VEC4_NV);
        const bool is_long =
            type == GL_INT64_ARB || type == GL_UNSIGNED_INT64_ARB ||
            (type >= GL_INT64_VEC2_ARB && type <= GL_INT64_VEC4_ARB) ||
            (type >= GL_UNSIGNED_INT64_VEC2_ARB && type <= GL_UNSIGNED_INT64_VEC4_ARB);
        can &= !sized || (is_long && gp_gl_has(gl, GP_GL_INT64));
    }
    return can;
}

bool gp_read_uniforms(const gp_gl *gl, const gp_uniforms *uniforms) {
    bool agree = true;
    for (size_t i = 0; i < uniforms->count; i++) {
        gp_uniform *uniform = &uniforms->items[i];
        read_uniform(&gl->call, uniform);
        agree &= !uniform->repeats ||
                 memcmp(uniform->value.bytes, uniform[-1].value.bytes, sizeof uniform->value) == 0;
    }
    return agree;
}

void gp_write_uniforms(const gp_gl *gl, GLuint ours, const gp_uniforms *uniforms) {
    for (size_t i = 0; i < uniforms->count; i++)
        if (uniforms->items[i].changed)
            write_uniform(&gl->call, ours, &uniforms->items[i]);
}

bool gp_same_subroutines(const gp_gl *gl, GLuint theirs, GLuint ours, int stage) {
    const gp_gl_table *call = &gl->call;
    const GLenum type = gp_stage_type(stage);
    const GLint locations = gp_subroutine_uniforms(gl, theirs, stage);
    bool same = locations == gp_subroutine_uniforms(gl, ours, stage);
    GLint uniforms = 0, functions = 0;
    char name[SUBROUTINE_NAME_SIZE];
    if (same && locations) {
        call->GetProgramStageiv(theirs, type, GL_ACTIVE_SUBROUTINE_UNIFORMS, &uniforms);
        call->GetProgramStageiv(theirs, type, GL_ACTIVE_SUBROUTINES, &functions);
    }
    for (GLuint i = 0; same && i < (GLuint)uniforms; i++) {
        call->GetActiveSubroutineUniformName(theirs, type, i, sizeof name, NULL, name);
        same = call->GetSubroutineUniformLocation(theirs, type, name) ==
               call->GetSubroutineUniformLocation(ours, type, name);
    }
    for (GLuint i = 0; same && i < (GLuint)functions; i++) {
        call->GetActiveSubroutineName(theirs, type, i, sizeof name, NULL, name);
        same = call->GetSubroutineIndex(theirs, type, name) ==
               call->GetSubroutineIndex(ours, type, name);
    }
    return same;
}
