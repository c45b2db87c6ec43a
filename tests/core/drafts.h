/* Scenes and cameras as plain data: seeded ones, and ones from mesh files. All lie within a few
 * units of the origin. */
#ifndef TEST_CORE_DRAFTS_H
#define TEST_CORE_DRAFTS_H

#include "reference/reference.h"
#include "support/random.h"

/* The 14 draw modes, then the face list. */
enum { MODE_COUNT = 15 };
#define MODE_NUMBER(n)                                                                             \
    ((n) % MODE_COUNT < 14 ? (glpick_draw_mode)((n) % MODE_COUNT) : GLPICK_FACE_LIST)

/* Zeroed memory that draft_free frees. */
void *draft_allocate(draft *scene, size_t count, size_t size);
void draft_free(draft *scene);

/* A draw in this mode, stored in a random one of the ways that a draw can be. */
glpick_mesh_desc random_draw(draft *scene, test_random *random, glpick_draw_mode mode);
/* An affine matrix that turns, stretches and moves, and may mirror. */
void random_matrix(test_random *random, double matrix[16]);
/* A few objects, the first in this mode. */
draft random_draft(test_random *random, glpick_draw_mode mode);
/* A closed, bumpy tube of 2 * rings * sides triangles that passes behind itself. */
draft knot_draft(uint32_t rings, uint32_t sides);
/* Three capped pipes of long, thin triangles that run across the axes, in one mesh of floats. */
draft pipes_draft(test_random *random);
/* An OBJ or OFF file of the public meshes, scaled to fit. Skips the test if they are absent. */
draft public_draft(const char *name);

/* A scene's world coordinates become scale * p + offset. */
typedef struct placement {
    double scale, offset[3];
} placement;
#define IN_PLACE (&(placement){.scale = 1})

/* Replaces the rig's scene, with the placement worked into every vertex. Object i gets the
 * user value of its style, and `handles[i]`. */
void draft_load(const draft *scene, const placement *place, glpick_object *handles);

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
glpick_view camera_view(const camera *lens, const placement *place);
/* Turns pairs of viewport pixels into cursor coordinates. */
void pixels_to_cursor(const glpick_view *view, double *xy, size_t count);

#endif
