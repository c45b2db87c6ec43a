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
    CAMERA_REVERSED_Z = 1 << 13,
    CAMERA_RESIZE = 1 << 14
};

/* All zero is a camera with nothing given. The pose is eye, target and up, or `view`, or
 * `world_to_camera`. The lens is `fov_degrees`, `ortho_height`, `intrinsics` or `projection`. */
typedef struct camera {
    uint32_t given;    /* camera_keys: the fields that hold a value */
    int32_t size[2];   /* the image that the lens is for */
    int32_t resize[2]; /* what that image is scaled to, with pixel edges going to pixel edges */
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
/* The same for options or a request's keys, whose `size` also ends an earlier `resize`. */
void camera_override(camera *base, const camera *changes);
/* Fills in what is not given, so that the box is in view, and sets its bits in `given`. Near and
 * far are fitted too, unless there is a `projection`. */
camera camera_fit(const camera *partial, gp_aabb box);
/* Whether camera_fit would choose the eye or the target. */
bool camera_pose_is_open(const camera *partial);
/* The view of a fitted camera, with a viewport of its `resize`, or else of its `size`. */
bool camera_to_view(const camera *fitted, glpick_view *view, glpick_error *error);
/* The same view from a fitted camera without `resize`, whose `size` and lens are changed to suit.
 */
camera camera_apply_resize(const camera *fitted);
/* The same camera as eye, target, up and a field of view or a height, for orbiting. Roll is kept;
 * a lens's shift and skew are lost. */
bool camera_to_look_at(const camera *fitted, gp_aabb box, camera *look_at, glpick_error *error);

/* NULL, or a static sentence with the likely mistake, if the projection looks transposed or the
 * camera sees nothing of the box. `view` is the camera's. An empty box counts as seen. */
const char *camera_doubt(const camera *fitted, const glpick_view *view, gp_aabb box);
/* The same, if the `size` in `changes` overrode that of a file whose lens was made for its own.
 * `merged` is the camera that came of it. */
const char *camera_size_doubt(const camera *file, const camera *changes, const camera *merged);
/* The same, for a transposed projection alone. */
const char *camera_projection_doubt(const camera *source);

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
