/* Picking what a program draws, by recording its draw calls.
 *
 *     gladLoadGL(glpick_record_loader(glfwGetProcAddress));     once
 *
 *     glpick_record_begin(picker, &view, &query);
 *     draw_scene();                                             unchanged
 *     glpick_record_end(picker, &hit);
 *
 * Each draw is issued a second time, into a few pixels round the cursor, with the shaders and the
 * GL state that it has at that moment. The answer covers the draws and the scene's meshes together.
 * In a hit or an element of a draw, `object.generation` is 0, and `object.index` is the draw's
 * place among those recorded, from 0. `tag` is its command in a multi-draw.
 *
 * Only the call that ends a recording need be checked: it reports the first failure since the
 * beginning. Outside a recording, the calls that go inside one do nothing.
 *
 * Threads: a recording stays on one thread, with the picker's context current, and takes no other
 * thread's draws. */
#ifndef GLPICK_RECORD_H
#define GLPICK_RECORD_H

#include "selection.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each is off when a recording begins. */
typedef enum glpick_record_option {
    GLPICK_RECORD_SKIP = 1,       /* draws are left out, and not counted: shadow maps, a UI */
    GLPICK_RECORD_OFF_SCREEN = 2, /* the loader's draws and clears do not reach GL */
    GLPICK_RECORD_UNPICKABLE = 4, /* draws hide what is behind them, but never answer */
    GLPICK_RECORD_BLENDED = 8     /* draws are translucent, for GLPICK_PASS_BLENDED */
} glpick_record_option;

/* Where a draw call takes its counts from. */
typedef enum glpick_draw_source {
    GLPICK_DRAW_DIRECT = 0,
    GLPICK_DRAW_INDIRECT = 1,       /* the buffer that is bound to GL_DRAW_INDIRECT_BUFFER */
    GLPICK_DRAW_INDIRECT_COUNT = 2, /* and the one bound to GL_PARAMETER_BUFFER */
    GLPICK_DRAW_FEEDBACK = 3        /* a transform feedback object */
} glpick_draw_source;

/* The arguments of any draw call of OpenGL 4.6 or OpenGL ES 3. Those that it lacks stay zero. */
typedef struct glpick_draw_call {
    uint32_t struct_size;
    glpick_draw_source source;
    uint32_t mode;
    uint32_t index_type; /* 0 for a draw of arrays */
    int32_t first;
    int32_t count;
    int32_t base_vertex;
    int32_t instance_count; /* 0 means 1 */
    uint32_t base_instance;
    int32_t draw_count; /* above 0 for a multi-draw; with a parameter buffer, the most */
    int32_t stride;     /* between indirect commands */
    uint32_t feedback;
    uint32_t stream;
    uint32_t reserved;
    const void *offset;    /* GL's `indices` or `indirect` */
    intptr_t count_offset; /* in the parameter buffer */
    /* For a direct multi-draw, in place of the single values. `base_vertices` may be NULL. */
    const int32_t *firsts;
    const int32_t *counts;
    const int32_t *base_vertices;
    const void *const *offsets;
} glpick_draw_call;

/* Returns a loader to give to glad or its kin in place of `loader`. Its functions record draws and
 * clears, and keep the source of detached shaders, so load with it before making programs. A
 * process has one such loader: a second call redirects it. */
GLPICK_API glpick_gl_loader glpick_record_loader(glpick_gl_loader loader);

/* These start a recording, and drop one that this picker never ended. `view` has the camera that
 * the shaders use, and the viewport of the draws: those in any other viewport take no part. Its
 * depth convention is read from GL. */
GLPICK_API glpick_status glpick_record_begin(glpick_picker *picker, const glpick_view *view,
                                             const glpick_query *query);
/* The selection, and what the region points to, must last until the end. */
GLPICK_API glpick_status glpick_record_begin_select(glpick_picker *picker, const glpick_view *view,
                                                    const glpick_region *region, glpick_set_op op,
                                                    glpick_selection *selection);

/* Sets the `user_value` of the draws that follow. It starts as 0. */
GLPICK_API void glpick_record_name(glpick_picker *picker, uint64_t value);
/* Turns an option on or off for the draws that follow. */
GLPICK_API void glpick_record_set(glpick_picker *picker, glpick_record_option option, bool on);
/* Gives a world-space box round the next draw alone, with all of its instances as deformed. If that
 * is away from the cursor, the draw is not issued again. */
GLPICK_API void glpick_record_bounds(glpick_picker *picker, const float least[3],
                                     const float greatest[3]);

/* Without the loader, call one of these just before each draw call. The first two take the
 * arguments of glDrawArraysInstanced and glDrawElementsInstanced. */
GLPICK_API void glpick_record_arrays(glpick_picker *picker, uint32_t mode, int32_t first,
                                     int32_t count, int32_t instance_count);
GLPICK_API void glpick_record_elements(glpick_picker *picker, uint32_t mode, int32_t count,
                                       uint32_t index_type, const void *indices,
                                       int32_t instance_count);
GLPICK_API void glpick_record_draw(glpick_picker *picker, const glpick_draw_call *call);

/* A recording of a pick ends with one of these three. The first two answer as glpick_pick and
 * glpick_pick_request do. */
GLPICK_API glpick_status glpick_record_end(glpick_picker *picker, glpick_hit *hit);
GLPICK_API glpick_status glpick_record_end_request(glpick_picker *picker, uint64_t *ticket);
/* For hover, once a frame. It never waits, and gives the newest answer that the GPU has finished,
 * or GLPICK_PENDING and a miss before the first. That answer is for the view, the cursor and the
 * draws of its own frame. The scene's meshes take part as they are when it arrives. */
GLPICK_API glpick_status glpick_record_end_latest(glpick_picker *picker, glpick_hit *hit);
/* Answers as glpick_host_select does. */
GLPICK_API glpick_status glpick_record_end_select(glpick_picker *picker,
                                                  const glpick_element **elements,
                                                  size_t *element_count);
/* The name that a draw of the last recording had, for an element's `object.index`. It is 0 if there
 * was no such draw. */
GLPICK_API uint64_t glpick_record_get_name(const glpick_picker *picker, uint32_t draw);

#ifdef __cplusplus
}
#endif
#endif
