/* What the renderer's draws share. draw.c puts them in order. */
#ifndef APP_RENDER_DRAW_PASS_H
#define APP_RENDER_DRAW_PASS_H

#include "render/palette.h"
#include "render/renderer_state.h"

#include <cglm/cglm.h>

/* The state of one call. Eye space is divided by `unit`, the model's diagonal, so that floats can
 * hold a scene of any size. */
typedef struct pass {
    renderer *drawer;
    const GladGLContext *gl;
    const render_settings *settings;
    int pixel_scale; /* the supersampling factor of the bound framebuffer */
    double unit;
    gp_affine world_to_eye;
    mat4 projection;
    vec4 planes[GLPICK_MAX_CLIP_PLANES];
    glpick_error *error;
    bool blended;          /* whether it is drawing the blended faces or the opaque ones */
    bool overlays;         /* whether it is drawing the overlay objects or the others */
    double unlit_point_px; /* the largest size of a cloud that was drawn without normals, or 0 */
    bool failed;
} pass;

/* One instance, ready to draw. */
typedef struct instance_draw {
    const document_object *object;
    const mesh_buffers *mesh;
    glpick_style style;
    bool selected, mirrored;
    mat4 to_eye;
    float scale; /* of `to_eye`, along the mesh's x axis */
    mat3 normal_to_eye;
} instance_draw;

void pass_begin(pass *drawing, renderer *drawer, const render_settings *settings, int pixel_scale,
                glpick_error *error);
/* False if any of its draws failed. */
bool pass_end(const pass *drawing);
/* False if there is nothing to draw. */
bool pass_prepare(const pass *drawing, uint32_t object, uint32_t instance, instance_draw *result);
/* Sets the uniforms that all programs share. `item` may be NULL. NULL on failure. */
const program *pass_use_program(pass *drawing, const instance_draw *item, unsigned features);
/* `material` may be NULL. A mesh is `painted` if it has an image, or colours for its vertices or
 * faces. */
ink surface_ink(const instance_draw *item, const glpick_model_material *material, bool painted);

static inline void uniform_ink(const GladGLContext *gl, GLint location, ink color) {
    gl->Uniform4f(location, color.red, color.green, color.blue, color.alpha);
}

void draw_faces(pass *drawing, const instance_draw *item);
void draw_lines_and_points(pass *drawing, const instance_draw *item);
void draw_outline(pass *drawing, const instance_draw *item);
void draw_vertex_dots(pass *drawing, const instance_draw *item);

/* One instance's share of the selection or of a named set. */
typedef struct highlight_draw {
    const highlight *marked;
    const instance_highlight *ranges;
    ink color;
    bool is_selection;
} highlight_draw;

void draw_highlighted_faces(pass *drawing, const instance_draw *item, const highlight_draw *mark);
void draw_highlighted_strokes(pass *drawing, const instance_draw *item, const highlight_draw *mark);

#endif
