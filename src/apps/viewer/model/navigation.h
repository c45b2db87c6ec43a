/* A turntable camera. It turns about an up axis, and each move pivots on a point of the scene. */
#ifndef APP_VIEWER_NAVIGATION_H
#define APP_VIEWER_NAVIGATION_H

#include "base/vector.h"
#include "common/camera.h"

typedef struct navigation {
    camera now; /* exactly as the user gave it, until it is first moved */
    gp_vec3 up_axis;
    double fov_degrees; /* kept while the camera is orthographic */
    gp_aabb box;        /* what the near and far planes must hold */
} navigation;

typedef struct camera_axes {
    gp_vec3 right, up, forward;
} camera_axes;

bool navigation_start(navigation *nav, const camera *partial, gp_aabb box, glpick_error *error);
/* Refits the near and far planes after vertices have moved. */
void navigation_set_box(navigation *nav, gp_aabb box);
/* The camera as eye, target and up, whichever way it was given. */
camera navigation_look_at(const navigation *nav);
camera_axes navigation_axes(const navigation *nav);

/* Orbit and zoom keep `pivot` where it is on screen. Pan moves it by the given pixels. */
void navigation_orbit(navigation *nav, gp_vec3 pivot, double right_radians, double down_radians);
void navigation_pan(navigation *nav, gp_vec3 pivot, double right_px, double down_px);
void navigation_zoom(navigation *nav, gp_vec3 pivot, double magnification);

/* Fills the view with the box, from the present direction. */
void navigation_frame(navigation *nav, gp_aabb box);
/* Looks at `target` along `forward`, from the present distance. */
void navigation_aim(navigation *nav, gp_vec3 target, gp_vec3 forward);
void navigation_toggle_orthographic(navigation *nav);
/* Between Y-up and Z-up. It frames the whole scene. */
void navigation_toggle_up_axis(navigation *nav);
/* Frames the whole scene from the direction of another camera, and with its lens. */
void navigation_follow(navigation *nav, const navigation *other);

#endif
