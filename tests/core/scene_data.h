/* Scenes and cameras as plain data: seeded ones, and ones from mesh files. All lie within a few
 * units of the origin. */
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

/* A draw in this mode, stored in a random one of the ways that a draw can be. */
glpick_mesh_desc random_draw(scene_data *scene, test_random *random, glpick_draw_mode mode);
/* An affine matrix that turns, stretches and moves, and may mirror. */
void random_matrix(test_random *random, double matrix[16]);
/* A few objects, the first in this mode. */
scene_data random_scene(test_random *random, glpick_draw_mode mode);
/* A closed, bumpy tube of 2 * rings * sides triangles that passes behind itself. */
scene_data knot_scene(uint32_t rings, uint32_t sides);
/* Three capped pipes of long, thin triangles that run across the axes, in one mesh of floats. */
scene_data pipes_scene(test_random *random);
/* An OBJ or OFF file of the public meshes, scaled to fit. Skips the test if they are absent. */
scene_data public_mesh_scene(const char *name);

/* A scene's world coordinates become scale * p + offset. */
typedef struct scale_offset {
    double scale, offset[3];
} scale_offset;
#define UNMOVED (&(scale_offset){.scale = 1})

/* Replaces the fixture's scene, with the scale_offset worked into every vertex. Object i gets the
 * user value of its style, and `handles[i]`. */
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
/* Turns pairs of viewport pixels into cursor coordinates. */
void pixels_to_cursor(const glpick_view *view, double *xy, size_t count);

#endif
