/* Readback without waiting: glReadPixels goes into pixel buffer objects, a page at a time, and the
 * pages are decoded into one window of IDs when they have arrived. */
#ifndef GP_ID_PASS_READBACK_H
#define GP_ID_PASS_READBACK_H

#include "id_pass/draw.h"

/* One page on its way back. */
typedef struct gp_readback {
    glpick_dimension layer;
    gp_rectangle area;
    uint32_t stamp;
    size_t attachments;
    GLuint buffer; /* each colour attachment's pixels in turn, the bottom row first */
} gp_readback;

/* The IDs around a cursor or a region. All zero is an empty one.
 *
 * The face layer holds faces alone, so that no point or line covers one. Host draws have a layer
 * for points and one for lines. A scene has its whole wireframe in the line layer. */
typedef struct gp_id_window {
    gp_id_buffer layers[GP_DIMENSIONS]; /* `pixels` is NULL until something is collected */
    GP_ARRAY(gp_readback) readbacks;
} gp_id_window;

/* Starts reading what was just drawn under the readback's stamp. `place` is where the readback's
 * area lies in the bound framebuffer, and the caller has set the layer's area. */
glpick_status gp_window_read(gp_id_window *window, gp_id_pass *pass, gp_readback readback,
                             const GLint place[4], glpick_error *error);
/* Draws a set of a scene's dimensions into one layer, and starts reading it. It is called between
 * gp_id_pass_begin and gp_id_pass_end. */
glpick_status gp_window_draw(gp_id_window *window, gp_id_pass *pass, const gp_query_context *ctx,
                             gp_rectangle area, unsigned content, glpick_error *error);
/* The same for the batch that the pass holds. */
glpick_status gp_window_draw_batch(gp_id_window *window, gp_id_pass *pass, glpick_dimension layer,
                                   glpick_error *error);

/* Writes what one readback holds into its area of a layer. */
typedef glpick_status (*gp_decode_fn)(void *data, const gp_readback *readback, const gp_id *read,
                                      const gp_id_buffer *layer, glpick_error *error);
/* The gp_decode_fn for a scene's own passes. */
glpick_status gp_copy_scene_ids(void *scene, const gp_readback *readback, const gp_id *read,
                                const gp_id_buffer *layer, glpick_error *error);
/* Fills the layers. It waits for the GPU, unless a fence has said that there is no need. */
glpick_status gp_window_collect(gp_id_window *window, const gp_id_pass *pass, gp_decode_fn decode,
                                void *data, glpick_error *error);
/* Without a context, only the memory is freed. */
void gp_window_free(gp_id_window *window, const gp_id_pass *pass, bool has_context);

static inline glpick_dimension gp_layer_of(unsigned content) {
    return content == GP_FACES ? GLPICK_DIMENSION_FACE : GLPICK_DIMENSION_LINE;
}

#endif
