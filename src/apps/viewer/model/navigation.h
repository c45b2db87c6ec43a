/* A turntable camera. It turns about an up axis, and each move pivots on a point of the scene. */
#ifndef APP_VIEWER_NAVIGATION_H
#define APP_VIEWER_NAVIGATION_H

#include "base/vector.h"
#include "common/camera.h"
#include "common/main_part.h"

typedef struct navigation {
    camera now; /* exactly as the user gave it, until it is first moved */
    gp_vec3 up_axis;
    double fov_degrees; /* kept while the camera is orthographic */
    gp_aabb box;        /* of all that is shown */
    main_part main;
} navigation;

typedef struct camera_axes {
    gp_vec3 right, up, forward;
} camera_axes;

bool navigation_start(navigation *nav, const camera *partial, gp_aabb box, glpick_error *error);
/* The same for a scene that may have far outliers. An open pose is fitted to the main part. */
bool navigation_start_on(navigation *nav, const camera *partial, gp_aabb box, const main_part *part,
                         glpick_error *error);
/* The box of all that is shown, without far outliers. */
gp_aabb navigation_home(const navigation *nav);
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
/* Between Y-up and Z-up. It frames the home box. */
void navigation_toggle_up_axis(navigation *nav);
/* Frames the home box from the direction of another camera, and with its lens. */
void navigation_follow(navigation *nav, const navigation *other);

#endif
