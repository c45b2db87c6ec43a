/* The host tests' fixture. It plays an application that has its own programs and buffers, and
 * describes them to a picker as host draws. */
#ifndef TEST_HOST_FIXTURE_H
#define TEST_HOST_FIXTURE_H

#include "support/cameras.h"
#include "support/check.h"
#include "support/context.h"

#include <glpick/glpick.h>

enum { MAX_DRAWS = 8 };

extern struct host_fixture {
    glpick_scene *scene;
    glpick_picker *picker;
    glpick_selection *selection; /* the scene's elements in the last host_select */
    glpick_view view;
    glpick_host_draw draws[MAX_DRAWS];
    GLuint programs[MAX_DRAWS];
    size_t draw_count;
} host;

/* `*state` is the context. The view starts as camera_o(). */
int host_setup(void **state);
int host_teardown(void **state);
#define HOST_TEST(test) cmocka_unit_test_setup_teardown(test, host_setup, host_teardown)

bool host_can(uint32_t features);

/* Links a program. A source with no #version line is given one. A NULL fragment shader draws
 * white. */
GLuint host_link(const char *vertex, const char *control, const char *evaluation,
                 const char *fragment);
/* The same in two steps. `source` may be NULL. */
void host_attach(GLuint program, GLenum type, const char *source);
void host_link_attached(GLuint program);
/* Reads `at` and `camera`, and moves each instance 20 further in x. */
#define PLAIN_VERTEX                                                                               \
    "in vec3 at; uniform mat4 camera;"                                                             \
    "void main() { gl_Position = camera * vec4(at + vec3(20 * gl_InstanceID, 0, 0), 1); }"

/* Adds a draw of all the vertices, as the attribute `at`. Program 0 means PLAIN_VERTEX. The
 * program and the vertex array stay bound. */
glpick_host_draw *host_add_draw(GLuint program, GLenum mode, const float *xyz, size_t count);
void host_set_attribute(GLuint program, const char *name, const float *values, GLint size,
                        size_t count, GLuint divisor);
/* Gives the last draw these indices. */
void host_set_indices(GLenum type, const uint32_t *indices, size_t count);
/* Sets the view, and each program's `camera`. */
void host_set_view(glpick_view view);
glpick_object host_add_scene_mesh(glpick_draw_mode mode, const float *xyz, size_t count);

#define XYZ(...) (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / 12
#define INDICES(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4
/* A counter-clockwise fan for camera_o(): top left, bottom left, bottom right, top right. */
#define RECT(x0, y0, x1, y1, depth)                                                                \
    O_AT(x0, y0, depth), O_AT(x0, y1, depth), O_AT(x1, y1, depth), O_AT(x1, y0, depth)
#define STYLE(...) (&(glpick_style){GLPICK_SIZED(glpick_style), __VA_ARGS__})
#define QUERY(at_x, at_y, ...)                                                                     \
    (&(glpick_query){GLPICK_SIZED(glpick_query), .x = (at_x), .y = (at_y), .mode = __VA_ARGS__})
#define REGION(kind, numbers, ...)                                                                 \
    (&(glpick_region){GLPICK_SIZED(glpick_region), .shape = (kind),                                \
                      .coordinates = (const double[])numbers,                                      \
                      .coordinate_count = sizeof((const double[])numbers) / 8, __VA_ARGS__})
#define NUMBERS(...)                                                                               \
    { __VA_ARGS__ }

glpick_status host_try_pick(const glpick_query *query, glpick_hit *hit);
/* Picks twice, with and without a request, and fails the test unless both succeed and agree. */
glpick_hit host_pick(const glpick_query *query);
#define PICK(...) host_pick(QUERY(__VA_ARGS__))

/* The index of a hit's host draw, or MISSED, or OF_SCENE for a scene mesh. */
enum { MISSED = -1, OF_SCENE = -2 };
int drawn_by(glpick_hit hit);
/* Whether a hit has these vertices in this cyclic order. */
bool has_cycle(glpick_hit hit, const uint32_t *vertices, size_t count);

typedef struct selected {
    glpick_status status;
    const glpick_element *elements; /* of host draws */
    size_t count, scene_count;
} selected;
selected host_select(glpick_element_kind kind, const glpick_region *region);

#endif
