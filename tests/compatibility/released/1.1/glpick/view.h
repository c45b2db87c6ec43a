/* Views, and the way between the cursor and the world. These calls keep no state.
 *
 * Cursor coordinates have their origin at the window's top left, as window systems give them.
 * Multiplied by `cursor_scale`, they are framebuffer pixels, the unit of every name that ends in
 * _px. They are continuous: the centre of the first pixel is (0.5, 0.5). Depth is the distance
 * along the view axis, in world units. */
#ifndef GLPICK_VIEW_H
#define GLPICK_VIEW_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most pixels along one side of a viewport. */
#define GLPICK_MAX_VIEWPORT 1048576

enum glpick_view_flags {
    GLPICK_VIEW_ZERO_TO_ONE = 1, /* clip-space depth runs from 0 to 1, not from -1 to 1 */
    GLPICK_VIEW_REVERSED_Z = 2   /* the near plane has the greater window depth */
};

typedef struct glpick_view {
    uint32_t struct_size;
    uint32_t flags; /* glpick_view_flags */
    double view[16];
    double projection[16];      /* any invertible one: off-axis, oblique, with no far plane... */
    int32_t viewport[4];        /* as for glViewport: x and y from the bottom left, width, height */
    int32_t framebuffer_height; /* 0 means that the viewport reaches the top */
    int32_t reserved;
    double cursor_scale[2]; /* framebuffer size over window size (HiDPI); 0 means 1 */
} glpick_view;

/* Copies a host's float matrices. They need no alignment. */
GLPICK_API void glpick_view_set_matrices(glpick_view *view, const float *view_matrix,
                                         const float *projection);
/* Sets the view matrix, as gluLookAt does. */
GLPICK_API glpick_status glpick_view_look_at(glpick_view *view, const double eye[3],
                                             const double target[3], const double up[3],
                                             glpick_error *error);

/* These three set the projection for the view's viewport and flags, so set those first. */

/* The field of view is vertical. `far_depth` may be INFINITY. */
GLPICK_API glpick_status glpick_view_perspective(glpick_view *view, double fov_degrees,
                                                 double near_depth, double far_depth,
                                                 glpick_error *error);
/* `height` is in world units. `near_depth` may be negative. */
GLPICK_API glpick_status glpick_view_orthographic(glpick_view *view, double height,
                                                  double near_depth, double far_depth,
                                                  glpick_error *error);
/* Sets both matrices from a camera in OpenCV's convention: x right, y down, z forward, and pixel
 * centres at whole numbers. `intrinsics` is fx, fy, cx, cy; `world_to_camera` is column-major. */
GLPICK_API glpick_status glpick_view_pinhole(glpick_view *view, const double intrinsics[4],
                                             const double world_to_camera[16], double near_depth,
                                             double far_depth, glpick_error *error);

/* Gives a point's cursor x, cursor y and depth. In a perspective view, x and y are NaN for a
 * point whose depth is not positive. */
GLPICK_API glpick_status glpick_project(const glpick_view *view, const double world[3],
                                        double cursor_and_depth[3], glpick_error *error);
/* The inverse of glpick_project. */
GLPICK_API glpick_status glpick_unproject(const glpick_view *view, const double cursor_and_depth[3],
                                          double world[3], glpick_error *error);

#ifdef __cplusplus
}
#endif
#endif
