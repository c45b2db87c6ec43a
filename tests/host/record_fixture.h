/* The recording tests' fixture: the host tests' application, loaded through the recording loader
 * and with a framebuffer of its own. What that framebuffer shows is the expected answer. */
#ifndef TEST_RECORD_FIXTURE_H
#define TEST_RECORD_FIXTURE_H

#include "host_fixture.h"

enum { SIDE = 100 };

/* `*state` is the context. The depth test starts on. */
int record_setup(void **state);
int record_teardown(void **state);
#define RECORD_TEST(test) cmocka_unit_test_setup_teardown(test, record_setup, record_teardown)
/* For cmocka_run_group_tests, in place of test_context_setup. */
int record_compatibility_setup(void **state);

/* Links a program from the sources of a vertex, a geometry and a fragment shader. A source with no
 * #version line is given one. `geometry` may be NULL. */
GLuint record_link(const char *vertex, const char *geometry, const char *fragment);
#define WHITE "out vec4 color; void main() { color = vec4(1); }"
/* Makes and binds a vertex array with these positions as `at`, for the program that is in use. */
GLuint record_array(GLuint program, const float *xyz, size_t count);
GLuint record_buffer(GLenum target, const void *data, size_t bytes);
/* Uses a program, and gives its `camera` the fixture's view. */
void record_use(GLuint program);

typedef void (*scene_fn)(void);
glpick_status record_try(scene_fn scene, const glpick_query *query, glpick_hit *hit);
/* Fails the test unless the pick succeeds. */
glpick_hit record_pick(scene_fn scene, const glpick_query *query);
#define RECORD(scene, ...) record_pick(scene, QUERY(__VA_ARGS__))
selected record_select(scene_fn scene, glpick_element_kind kind, const glpick_region *region);

/* The fixture's framebuffer, top row first. OpenGL ES cannot read depth, which is then 0. */
typedef struct picture {
    uint8_t colors[SIDE][SIDE][4];
    float depths[SIDE][SIDE];
} picture;
void record_clear(void);
void record_read(picture *frame);

#endif
