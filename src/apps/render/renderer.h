/* Draws a document from buffers that stay on the GPU. The context must be current in every call.
 * It belongs to the apps, so no GL state is saved or restored. */
#ifndef APP_RENDER_RENDERER_H
#define APP_RENDER_RENDERER_H

#include "common/document.h"
#include "render/gpu.h"

typedef struct renderer renderer;

/* The view must fill the bound framebuffer's viewport. */
typedef struct render_settings {
    const glpick_view *view;
    const double *clip_planes;
    size_t clip_plane_count;
    int pixel_scale; /* the canvas's */
    double ui_scale; /* multiplies the sizes of wires and dots, for HiDPI */
    bool wireframe, vertex_dots, xray;
} render_settings;

/* `gl` and the document must outlive it. NULL on failure. */
renderer *renderer_create(const GladGLContext *gl, const document *doc, glpick_error *error);
/* Takes NULL. */
void renderer_destroy(renderer *drawer);

/* Uploads the scene's new positions of these vertices. */
bool renderer_move_vertices(renderer *drawer, uint32_t object, const uint32_t *vertices,
                            size_t count, glpick_error *error);
bool renderer_set_selection(renderer *drawer, glpick_selection *selection, glpick_error *error);
/* Bytes of faces and moved vertices sent so far. */
uint64_t renderer_uploaded_bytes(const renderer *drawer);

/* Clears the bound framebuffer and draws everything. */
bool renderer_draw(renderer *drawer, const render_settings *settings, glpick_error *error);
/* Blends a colour over one face of a scene that is already drawn. The colour is faint where the
 * texture `resolved_depth` shows something in front of the face. */
bool renderer_tint_face(renderer *drawer, const render_settings *settings, const glpick_hit *face,
                        const float color[4], GLuint resolved_depth, glpick_error *error);

#endif
