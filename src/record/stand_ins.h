/* Keeps the source that a program was linked from, whatever the host then does with its shaders.
 *
 * A copy that is never compiled is attached to the program, and deleted, so that it dies with it.
 * GL thus holds the text, and no table of ours has to know which contexts share which programs.
 * Stand-ins are removed before the next link, and hidden from the host. OpenGL ES allows one shader
 * for each stage, so there a stand-in can only take the place of one that is detached. */
#ifndef GP_RECORD_STAND_INS_H
#define GP_RECORD_STAND_INS_H

#include "gl/context.h"

void gp_attach_stand_in(const gp_gl_table *gl, GLuint program, GLenum type, GLsizei count,
                        const char *const *strings);
void gp_after_linking(const gp_gl_table *gl, GLuint program);
void gp_before_attaching(const gp_gl_table *gl, GLuint program);
/* As glDetachShader. */
void gp_detach_for_stand_in(const gp_gl_table *gl, GLuint program, GLuint shader);
void gp_remove_stand_ins(const gp_gl_table *gl, GLuint program);
/* As glGetAttachedShaders, without the stand-ins. With NULL it only counts. */
GLsizei gp_list_own_shaders(const gp_gl_table *gl, GLuint program, GLsizei room, GLuint *shaders);

#endif
