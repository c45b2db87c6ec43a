/* Keeps the source of a shader that the host detaches from a linked program.
 *
 * A copy that is never compiled is attached in its place, and deleted, so that it dies with the
 * program. GL thus holds the text, and no table of ours has to know which contexts share which
 * programs. Stand-ins are removed before the program's shaders change, and hidden from the host. */
#ifndef GP_RECORD_STAND_INS_H
#define GP_RECORD_STAND_INS_H

#include "gl/context.h"

void gp_attach_stand_in(const gp_gl_table *gl, GLuint program, GLenum type, GLsizei count,
                        const char *const *strings);
/* As glDetachShader. */
void gp_detach_for_stand_in(const gp_gl_table *gl, GLuint program, GLuint shader);
void gp_remove_stand_ins(const gp_gl_table *gl, GLuint program);
/* As glGetAttachedShaders, without the stand-ins. With NULL it only counts. */
GLsizei gp_list_own_shaders(const gp_gl_table *gl, GLuint program, GLsizei room, GLuint *shaders);

#endif
