/* Makes our program read what the host's reads: the same attributes, uniforms and blocks. */
#ifndef GP_HOST_UNIFORMS_H
#define GP_HOST_UNIFORMS_H

#include "base/memory.h"
#include "gl/binding.h"

typedef union gp_uniform_value {
    unsigned char bytes[16 * sizeof(GLdouble)];
    GLfloat floats[16];
    GLdouble doubles[16];
    GLint ints[4];
    GLuint uints[4];
    GLint64 longs[4];
    GLuint64 ulongs[4];
} gp_uniform_value;

/* One uniform, one element of an array, or one block, as each program numbers it. */
typedef struct gp_uniform {
    GLenum type; /* for a block, GL_UNIFORM_BLOCK or GL_SHADER_STORAGE_BLOCK */
    GLuint owner;
    GLint theirs, ours;
    bool repeats; /* the one before has the same name, in another program of a pipeline */
    bool changed; /* since ours was last given the value */
    gp_uniform_value value;
} gp_uniform;

typedef GP_ARRAY(gp_uniform) gp_uniforms;

/* These two are false if memory runs out. The first comes before `ours` is linked. `owners` has the
 * host's program for each of the first `stages`. */
bool gp_bind_attributes(const gp_gl *gl, const gp_allocator *allocator, GLuint theirs, GLuint ours);
bool gp_match_uniforms(const gp_gl *gl, const gp_allocator *allocator, const GLuint *owners,
                       int stages, GLuint ours, gp_uniforms *uniforms);
/* False if one has a type for which we lack GL's functions. */
bool gp_can_copy_uniforms(const gp_gl *gl, const gp_uniforms *uniforms);
/* Whether both programs number a stage's subroutines alike, so that a choice carries over. */
bool gp_same_subroutines(const gp_gl *gl, GLuint theirs, GLuint ours, int stage);

/* Reads the host's values, with its program in use, as Emscripten needs. False if two programs of a
 * pipeline give one name two values, which one program of ours cannot do. */
bool gp_read_uniforms(const gp_gl *gl, const gp_uniforms *uniforms);
/* `ours` is in use. */
void gp_write_uniforms(const gp_gl *gl, GLuint ours, const gp_uniforms *uniforms);

#endif
