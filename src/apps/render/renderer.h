/* Draws a document from buffers that stay on the GPU. The context must be current in every call.
 * It belongs to the apps, so no GL state is saved or restored. */
#ifndef APP_RENDER_RENDERER_H
#define APP_RENDER_RENDERER_H

#include "common/named_set.h"
#include "render/canvas.h"

typedef struct renderer renderer;

/* The view's viewport must have the canvas's size. */
typedef struct render_settings {
    const glpick_view *view;
    const double *clip_planes;
    size_t clip_plane_count;
    double ui_scale; /* multiplies the sizes of wires and dots, for HiDPI */
    bool wireframe, vertex_dots, xray, tint_backs;
    bool draft; /* leave out antialiasing, and most of a large cloud */
} render_settings;

/* `gl` and the document must outlive it. NULL on failure. */
renderer *renderer_create(const GladGLContext *gl, const document *doc, glpick_error *error);
/* Takes NULL. */
void renderer_destroy(renderer *drawer);

/* Uploads the scene's new positions of these vertices. See mesh_buffers_move for `settled`. */
bool renderer_move_vertices(renderer *drawer, uint32_t object, const uint32_t *vertices,
                            size_t count, bool settled, glpick_error *error);
bool renderer_set_selection(renderer *drawer, glpick_selection *selection, glpick_error *error);
bool renderer_set_sets(renderer *drawer, const set_list *sets, glpick_error *error);
/* Whether a draft would leave out some points. */
bool renderer_has_large_cloud(const renderer *drawer);
/* Bytes of faces and moved vertices sent so far. */
uint64_t renderer_uploaded_bytes(const renderer *drawer);

/* Draws everything, and leaves the picture in the canvas's resolved framebuffer. */
bool renderer_draw(renderer *drawer, const render_settings *settings, const canvas *target,
                   glpick_error *error);
/* Blends a colour over one face of a scene that is already drawn. The colour is faint where the
 * texture `resolved_depth` shows something in front of the face. */
bool renderer_tint_face(renderer *drawer, const render_settings *settings, const glpick_hit *face,
                        const float color[4], GLuint resolved_depth, glpick_error *error);

#endif
