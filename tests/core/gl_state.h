/* A program that owns a GL context: its objects, its frame, and the state that it may leave set. */
#ifndef TEST_CORE_GL_STATE_H
#define TEST_CORE_GL_STATE_H

#include "support/context.h"

enum { FRAME_SIZE = 16 };

/* Makes and binds the host's framebuffers, program, arrays and textures. */
void frame_create(glpick_profile profile);
void frame_clear(void);
void frame_draw(void);
void frame_read(uint8_t rgba[FRAME_SIZE * FRAME_SIZE * 4]);

size_t hostile_count(void);
/* Sets an item to its hostile value or back. Returns its name, or NULL if the context lacks it. */
const char *hostile_set(size_t item, bool on);

/* Finds all the state that the context has, by asking for every enum. */
void state_discover(void);
void state_remember(void);
/* Fails the test if any of it has changed, or if there is a GL error. */
void state_expect_unchanged(const char *after);

#endif
