/* The camera as users give it, in options, requests and camera files. */
#ifndef APP_CAMERA_H
#define APP_CAMERA_H

#include "base/vector.h"
#include "common/text.h"

#include <glpick/view.h>

struct json_t;

enum camera_keys {
    CAMERA_SIZE = 1 << 0,
    CAMERA_EYE = 1 << 1,
    CAMERA_TARGET = 1 << 2,
    CAMERA_UP = 1 << 3,
    CAMERA_FOV = 1 << 4,
    CAMERA_ORTHO = 1 << 5,
    CAMERA_NEAR = 1 << 6,
    CAMERA_FAR = 1 << 7,
    CAMERA_VIEW = 1 << 8,
    CAMERA_PROJECTION = 1 << 9,
    CAMERA_INTRINSICS = 1 << 10,
    CAMERA_WORLD_TO_CAMERA = 1 << 11,
    CAMERA_ZERO_TO_ONE = 1 << 12,
    CAMERA_REVERSED_Z = 1 << 13
};

/* All zero is a camera with nothing given. The pose is eye, target and up, or `view`, or
 * `world_to_camera`. The lens is `fov_degrees`, `ortho_height`, `intrinsics` or `projection`. */
typedef struct camera {
    uint32_t given; /* camera_keys: the fields that hold a value */
    int32_t size[2];
    double eye[3], target[3], up[3];
    double fov_degrees, ortho_height;
    double near_depth, far_depth;
    double view[16], projection[16];
    double intrinsics[4];         /* fx, fy, cx, cy */
    double world_to_camera[16];   /* OpenCV's axes, column-major */
    bool zero_to_one, reversed_z; /* the depth convention, as in glpick_view_flags */
} camera;

/* Copies the given fields of `changes`. A new pose or lens drops the fields of the old one. */
void camera_merge(camera *base, const camera *changes);
/* Fills in what is not given, so that the box is in view, and sets its bits in `given`. Near and
 * far are fitted too, unless there is a `projection`. */
camera camera_fit(const camera *partial, gp_aabb box);
/* The view of a fitted camera, with a viewport of its size. */
bool camera_to_view(const camera *fitted, glpick_view *view, glpick_error *error);
/* The same camera as eye, target, up and a field of view or a height, for orbiting. Roll is kept;
 * a lens's shift and skew are lost. */
bool camera_to_look_at(const camera *fitted, gp_aabb box, camera *look_at, glpick_error *error);

/* Gives x, y and depth. False for a point outside the viewport or behind the eye. */
bool view_project(const glpick_view *view, gp_vec3 world, double pixel[3]);

/* Sets one field from its JSON key and value. A key that clashes with a given one is an error. */
bool camera_set(camera *target, const char *key, const struct json_t *value, glpick_error *error);
/* From the content of a camera file. */
bool camera_from_json(struct json_t *root, camera *result, glpick_error *error);
bool camera_read_file(const char *path, camera *result, glpick_error *error);
/* The given fields and the version, as one JSON object: the content of a camera file. */
void camera_add_json(gp_text *out, const camera *source);
bool camera_write_file(const char *path, const camera *source, glpick_error *error);

#endif
