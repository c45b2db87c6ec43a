/* Tools to show that the library neither depends on GL state nor changes it: a frame that a host
 * draws, a list of hostile settings, and a snapshot of all state. */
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
/* Gives one setting a value that would break a careless ID pass, or restores it. Returns its name,
 * or NULL if the context lacks it. */
const char *hostile_set(size_t item, bool on);

/* Finds which state the context has, by querying every enum. */
void state_discover(void);
void state_remember(void);
/* Fails the test if any state has changed since state_remember, or if there is a GL error. */
void state_expect_unchanged(const char *after);

#endif
