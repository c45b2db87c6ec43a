/* Reads from GL the state that a draw or a clear has, and does the same in the recording's pass. */
#ifndef GP_RECORD_FOLLOW_H
#define GP_RECORD_FOLLOW_H

#include "record/recorder.h"

/* Both are for a recording that has not failed, and whose pass has an area. */
glpick_status gp_follow_draw(gp_recorder *recorder, const glpick_draw_call *call, uint32_t number);
glpick_status gp_follow_clear(gp_recorder *recorder, gp_clear clear);

#endif
