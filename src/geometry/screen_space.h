/* Screen space: a point's pixel, and its nearness, which is greater for what is nearer. Flat things
 * stay flat in it, as in raster space, but it holds only what is in front of the eye. */
#ifndef GP_GEOMETRY_SCREEN_SPACE_H
#define GP_GEOMETRY_SCREEN_SPACE_H

#include "geometry/camera.h"

static inline double gp_screen_nearness(const gp_camera *camera, double depth) {
    return camera->perspective ? 1 / depth : -depth;
}

static inline gp_vec2 gp_pixel_of(gp_vec3 on_screen) {
    return (gp_vec2){on_screen.x, on_screen.y};
}

static inline gp_vec3 gp_to_screen(const gp_camera *camera, gp_vec3 raster) {
    const gp_vec2 pixel = gp_to_pixel(camera, raster);
    return (gp_vec3){pixel.x, pixel.y, gp_screen_nearness(camera, raster.z)};
}

/* Both formulas for nearness are their own inverses. */
static inline gp_vec3 gp_from_screen(const gp_camera *camera, gp_vec3 on_screen) {
    return gp_from_pixel(camera, gp_pixel_of(on_screen), gp_screen_nearness(camera, on_screen.z));
}

/* The same half-space, from raster space. */
static inline gp_plane gp_plane_to_screen(const gp_camera *camera, gp_plane plane) {
    const gp_vec3 normal = plane.normal;
    return camera->perspective ? (gp_plane){{normal.x, normal.y, plane.offset}, normal.z}
                               : (gp_plane){{normal.x, normal.y, -normal.z}, plane.offset};
}

#endif
