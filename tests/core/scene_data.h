/* Scenes and cameras as plain data, which both the library and the reference can be given. They
 * come from a seed or from a mesh file, and lie within a few units of the origin. */
#ifndef TEST_CORE_SCENE_DATA_H
#define TEST_CORE_SCENE_DATA_H

#include "reference/reference.h"
#include "support/random.h"

/* The 14 draw modes, then the face list. */
enum { MODE_COUNT = 15 };
#define MODE_NUMBER(n)                                                                             \
    ((n) % MODE_COUNT < 14 ? (glpick_draw_mode)((n) % MODE_COUNT) : GLPICK_FACE_LIST)

/* Zeroed memory that scene_data_free frees. */
void *scene_data_allocate(scene_data *scene, size_t count, size_t size);
void scene_data_free(scene_data *scene);

/* A random draw in this mode. Its index type, stride, range, base vertex and restarts are random
 * too. */
glpick_mesh_desc random_draw(scene_data *scene, test_random *random, glpick_draw_mode mode);
void random_rotation(test_random *random, double matrix[16]);
/* A random affine matrix that rotates, scales and translates, and may mirror. */
void random_matrix(test_random *random, double matrix[16]);
/* A few objects, the first in this mode. */
scene_data random_scene(test_random *random, glpick_draw_mode mode);
/* A closed, bumpy tube of 2 * rings * sides triangles that passes behind itself. */
scene_data knot_scene(uint32_t rings, uint32_t sides);
/* Three capped pipes of long, thin triangles that run across the axes, in one mesh of floats. */
scene_data pipes_scene(test_random *random);
/* Thin pipes, cones and loose slivers that cross, in one mesh of floats. Some are there twice, some
 * have gaps, and one pipe has a polygon of many corners for a cap. A clip plane may cut them. */
scene_data thicket_scene(test_random *random);
/* An OBJ or OFF file of the public meshes, scaled to fit. Skips the test if they are absent. */
scene_data public_mesh_scene(const char *name);

/* A scene's world coordinates become scale * p + offset. */
typedef struct scale_offset {
    double scale, offset[3];
} scale_offset;
#define UNMOVED (&(scale_offset){.scale = 1})

/* Adds one object to the fixture's scene. */
glpick_object load_object(const object_data *object);
/* Replaces the objects and clip planes of the fixture's scene, with `move` applied to every vertex.
 * `handles[i]` receives the handle of object i. */
void load_scene(const scene_data *scene, const scale_offset *move, glpick_object *handles);

typedef struct camera {
    double eye[3], target[3], up[3];
    double half_height; /* at a depth of 1, unless orthographic */
    double near_depth, far_depth, shift[2];
    bool orthographic;
    glpick_view window; /* all but the matrices */
} camera;

camera random_camera(test_random *random);
/* A perspective camera that sees the whole scene from a random side. */
camera plain_camera(test_random *random, int32_t width, int32_t height);
glpick_view camera_view(const camera *cam, const scale_offset *move);
/* Converts `count` numbers, in x, y pairs, from viewport pixels to cursor coordinates. */
void pixels_to_cursor(const glpick_view *view, double *xy, size_t count);

#endif
