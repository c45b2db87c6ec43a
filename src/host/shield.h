/* Keeps a draw that is issued again from writing to the host's buffers a second time. The storage
 * and atomic counter buffers of its programs are swapped for copies meanwhile. */
#ifndef GP_HOST_SHIELD_H
#define GP_HOST_SHIELD_H

#include "base/memory.h"
#include "gl/binding.h"

typedef struct gp_shielded {
    GLenum target;
    GLuint index, copy;
    GLint buffer, general; /* the host's, at that index and at the target itself */
    GLint64 start, size;
} gp_shielded;

/* All zero is an empty one. */
typedef GP_ARRAY(gp_shielded) gp_shield;

/* False if memory runs out. It needs lowering either way. */
bool gp_shield_raise(gp_shield *shield, const gp_gl *gl, const gp_allocator *allocator,
                     const GLuint *owners);
void gp_shield_lower(gp_shield *shield, const gp_gl *gl, const gp_allocator *allocator);

#endif
