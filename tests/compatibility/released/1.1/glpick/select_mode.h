/* OpenGL's selection mode without OpenGL, for porting GL_SELECT code to a core context. Each call
 * stands for the GL call of the same name, and the hit buffer has OpenGL's layout and rules.
 *
 * Outside GLPICK_SELECT, name calls and draws do nothing and succeed, as in OpenGL, so one function
 * can both draw and select. A call that fails changes nothing, except as glpick_end says.
 *
 * Threads: one at a time for each selector. Its calls count as queries of its scene. */
#ifndef GLPICK_SELECT_MODE_H
#define GLPICK_SELECT_MODE_H

#include "scene.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GLPICK_MAX_NAME_STACK_DEPTH 64

typedef struct glpick_selector glpick_selector;

/* The values are OpenGL's own. */
typedef enum glpick_selector_mode {
    GLPICK_RENDER = 0x1C00,
    GLPICK_SELECT = 0x1C02
} glpick_selector_mode;

/* Each flag acts as if you pushed a number before each instance, or each primitive, of a draw and
 * popped it afterwards. With both, the instance's is pushed first. A mesh's points, lines and faces
 * are drawn in that order, and each of the three counts from 0. */
enum glpick_name_flags { GLPICK_NAME_INSTANCES = 1, GLPICK_NAME_PRIMITIVES = 2 };

/* One record of the hit buffer. It never grows. */
typedef struct glpick_select_record {
    const uint32_t *names; /* in the buffer, from the bottom of the stack */
    size_t name_count;
    uint32_t min_depth; /* window depth times 2^32 - 1, of what is inside the pick window */
    uint32_t max_depth;
} glpick_select_record;

/* A selector in GLPICK_RENDER. It uses the scene's allocator, and the scene's clip planes cut all
 * its draws. The scene must outlive it, or be NULL if only arrays are drawn. Returns NULL if memory
 * runs out. */
GLPICK_API glpick_selector *glpick_selector_create(glpick_scene *scene);
/* Takes NULL. */
GLPICK_API void glpick_selector_destroy(glpick_selector *selector);
/* Why the last failed call on this selector failed. Valid until the next call. */
GLPICK_API const char *glpick_selector_error(const glpick_selector *selector);

/* `size` counts words. The buffer must stay valid while the selector selects or is iterated.
 * GLPICK_ERROR_STATE in GLPICK_SELECT. */
GLPICK_API glpick_status glpick_select_buffer(glpick_selector *selector, size_t size,
                                              uint32_t *buffer);
/* Ends the present mode and empties the name stack. `hits`, which may be NULL, gets what
 * glRenderMode returns: the number of records, -1 if they did not fit, or 0 when the mode was
 * GLPICK_RENDER. GLPICK_SELECT before there is a buffer is GLPICK_ERROR_STATE. */
GLPICK_API glpick_status glpick_render_mode(glpick_selector *selector, glpick_selector_mode mode,
                                            int32_t *hits);

/* Each of these first writes a record, if anything was hit since the last one. */
GLPICK_API glpick_status glpick_init_names(glpick_selector *selector);
/* GLPICK_ERROR_LIMIT on a full stack. */
GLPICK_API glpick_status glpick_push_name(glpick_selector *selector, uint32_t name);
/* These two give GLPICK_ERROR_STATE on an empty stack. */
GLPICK_API glpick_status glpick_load_name(glpick_selector *selector, uint32_t name);
GLPICK_API glpick_status glpick_pop_name(glpick_selector *selector);

/* Sets the viewport, the projection and, as `view->view`, the modelview matrix for the draws that
 * follow. The view is copied. */
GLPICK_API glpick_status glpick_selector_set_view(glpick_selector *selector,
                                                  const glpick_view *view);
/* Narrows the draws that follow, under any view, to a pick window; until then it is the whole
 * viewport. As for gluPickMatrix, (x, y) is its centre in framebuffer pixels from the BOTTOM left.
 * The width and the height must be positive. */
GLPICK_API glpick_status glpick_pick_matrix(glpick_selector *selector, double x, double y,
                                            double width, double height);

/* Whatever has a part in the pick window is hit, however small or hidden, unless it is culled.
 * Point sizes, line widths and materials play no part. An object that is GLPICK_HIDDEN or
 * GLPICK_UNPICKABLE hits nothing, and nor does an instance that is scaled to nothing. `flags` are
 * glpick_name_flags. Before a view is set, a draw is GLPICK_ERROR_STATE. */

/* Draws an object of the scene. The cost follows what is in the pick window. */
GLPICK_API glpick_status glpick_selector_draw_object(glpick_selector *selector,
                                                     glpick_object object, uint32_t flags);
/* Draws arrays, which are not kept. Of the description it reads the draw, the transform, the
 * instances and the style; loose lines and points and `share_mesh` are an error. */
GLPICK_API glpick_status glpick_selector_draw_arrays(glpick_selector *selector,
                                                     const glpick_mesh_desc *mesh, uint32_t flags);

/* Immediate mode. Between glpick_begin and glpick_end, any other call on the selector than a vertex
 * is GLPICK_ERROR_STATE, if it returns a status. So is a vertex or an end without a begin. */

/* `mode` is any draw mode but GLPICK_FACE_LIST. */
GLPICK_API glpick_status glpick_begin(glpick_selector *selector, glpick_draw_mode mode);
/* Stands for glVertex3f and its kin, and with a `z` of 0, for glVertex2f and its kin. */
GLPICK_API glpick_status glpick_vertex(glpick_selector *selector, double x, double y, double z);
/* These stand for glVertex3fv, glVertex2dv and their kin. `size` is the number in that name: 2, 3
 * or 4. A fourth coordinate must be positive. */
GLPICK_API glpick_status glpick_vertex_fv(glpick_selector *selector, int size, const float *v);
GLPICK_API glpick_status glpick_vertex_dv(glpick_selector *selector, int size, const double *v);
/* Draws the vertices, and ends the draw even if it fails. If a vertex call has failed, it draws
 * nothing and gives that failure again, so a program need check only this call. */
GLPICK_API glpick_status glpick_end(glpick_selector *selector);
/* Sets which faces the draws of glpick_begin cull; at first, none. It works outside GLPICK_SELECT
 * too. Objects and arrays are culled by their own style. */
GLPICK_API glpick_status glpick_cull_face(glpick_selector *selector, glpick_cull cull);

/* Steps through the records in the buffer; after an overflow, through those that fit whole. Start
 * with `*place` at 0. False when there are no more. */
GLPICK_API bool glpick_selector_next_record(const glpick_selector *selector, size_t *place,
                                            glpick_select_record *record);

#ifdef __cplusplus
}
#endif
#endif
