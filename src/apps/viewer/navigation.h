/* Moving the camera: a turntable about an up axis, with every move about a point of the scene. */
#ifndef APP_VIEWER_NAVIGATION_H
#define APP_VIEWER_NAVIGATION_H

#include "common/camera.h"
#include "render/vector.h"

typedef struct navigation {
    camera now; /* exactly as the user gave it, until it is first moved */
    vector up_axis;
    double fov_degrees; /* kept while the camera is orthographic */
    scene_box box;      /* what the near and far planes must hold */
} navigation;

typedef struct camera_axes {
    vector right, up, forward;
} camera_axes;

bool navigation_start(navigation *nav, const camera *partial, const scene_box *box,
                      glpick_error *error);
/* For a scene that has changed its shape. */
void navigation_set_box(navigation *nav, const scene_box *box);
/* The camera as eye, target and up, whichever way it was given. */
camera navigation_look_at(const navigation *nav);
camera_axes navigation_axes(const navigation *nav);

/* Each keeps `pivot` where it is on screen, or for a pan, moves it with the cursor. */
void navigation_orbit(navigation *nav, vector pivot, double right_radians, double down_radians);
void navigation_pan(navigation *nav, vector pivot, double right_px, double down_px);
void navigation_zoom(navigation *nav, vector pivot, double magnification);

/* Fills the view with the box, from the present direction. */
void navigation_frame(navigation *nav, const scene_box *box);
/* Looks at `target` along `forward`, from the present distance. */
void navigation_aim(navigation *nav, vector target, vector forward);
void navigation_toggle_orthographic(navigation *nav);
/* Between Y-up and Z-up. */
void navigation_toggle_up_axis(navigation *nav);

/* Bits 0, 1 and 2 of `corner` choose the maximum along x, y and z. */
vector box_corner(const scene_box *box, int corner);
vector box_center(const scene_box *box);
double box_diagonal(const scene_box *box);
/* The number of the axis that a direction is closest to. */
int nearest_axis(vector direction);

#endif
