/* Saves and restores the state that each draw buffer has: its colour mask and its blending.
 *
 * An integer target is never blended, but GL refuses a whole draw for some blend settings: an
 * advanced equation with a shader that does not declare it, and dual-source factors with several
 * targets, even while blending is off. */
#ifndef GP_GL_DRAW_BUFFERS_H
#define GP_GL_DRAW_BUFFERS_H

#include "gl/context.h"

enum { GP_MOST_DRAW_BUFFERS = 32, GP_MOST_TARGETS = 8 };

typedef struct gp_draw_buffers {
    uint32_t masked, blended, dual_source; /* a bit for each buffer that was changed */
    GLint masks[GP_MOST_TARGETS][4];
    GLint factors[GP_MOST_DRAW_BUFFERS][4];
} gp_draw_buffers;

/* Saves what would stop a draw into the first `targets` buffers, and turns it off. Where the
 * host is `drawing`, its own draw is taken to be valid, so far fewer questions are needed. */
void gp_draw_buffers_take(const gp_gl *gl, gp_draw_buffers *saved, GLuint targets, bool drawing);
void gp_draw_buffers_restore(const gp_gl *gl, const gp_draw_buffers *saved);

#endif
