#include "record_fixture.h"

#include <string.h>

static GLuint framebuffer, renderbuffers[2];

int record_compatibility_setup(void **state) {
    *state = test_context_create(GLPICK_PROFILE_COMPATIBILITY);
    return 0;
}

int record_setup(void **state) {
    const glpick_gl_loader loader = glpick_record_loader(glpick_headless_loader(*state));
    assert_true(test_context_is_es() ? gladLoadGLES2(loader) : gladLoadGL(loader));
    host_setup(state);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, renderbuffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH32F_STENCIL8 : GL_RGBA8, SIDE, SIDE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                                  i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, renderbuffers[i]);
    }
    glViewport(0, 0, SIDE, SIDE);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_DITHER);
    record_clear();
    return 0;
}

int record_teardown(void **state) {
    glUseProgram(0);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(2, renderbuffers);
    return host_teardown(state);
}

GLuint record_link(const char *vertex, const char *geometry, const char *fragment) {
    const GLuint program = glCreateProgram();
    host_attach(program, GL_VERTEX_SHADER, vertex);
    host_attach(program, GL_GEOMETRY_SHADER, geometry);
    host_attach(program, GL_FRAGMENT_SHADER, fragment);
    host_link_attached(program);
    record_use(program);
    return program;
}

GLuint record_buffer(GLenum target, const void *data, size_t bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    return buffer;
}

GLuint record_array(GLuint program, const float *xyz, size_t count) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    host_set_attribute(program, "at", xyz, 3, count, 0);
    return array;
}

void record_use(GLuint program) {
    host.programs[0] = program;
    host.draw_count = 1;
    host_set_view(host.view);
    host.draw_count = 0;
}

glpick_status record_try(scene_fn scene, const glpick_query *query, glpick_hit *hit) {
    *hit = (glpick_hit){GLPICK_SIZED(glpick_hit)};
    glpick_record_begin(host.picker, &host.view, query);
    scene();
    return glpick_record_end(host.picker, hit);
}

glpick_hit record_pick(scene_fn scene, const glpick_query *query) {
    glpick_hit hit;
    assert_that(record_try(scene, query, &hit) == GLPICK_OK, "%s",
                glpick_picker_error(host.picker));
    return hit;
}

selected record_select(scene_fn scene, glpick_element_kind kind, const glpick_region *region) {
    selected result = {0};
    glpick_selection_destroy(host.selection);
    host.selection = glpick_selection_create(host.scene, kind);
    glpick_record_begin_select(host.picker, &host.view, region, GLPICK_REPLACE, host.selection);
    scene();
    result.status = glpick_record_end_select(host.picker, &result.elements, &result.count);
    result.scene_count = glpick_selection_count(host.selection);
    return result;
}

void record_clear(void) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void record_read(picture *frame) {
    static picture upwards;
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, upwards.colors);
    if (!test_context_is_es())
        glReadPixels(0, 0, SIDE, SIDE, GL_DEPTH_COMPONENT, GL_FLOAT, upwards.depths);
    for (int y = 0; y < SIDE; y++) {
        memcpy(frame->colors[y], upwards.colors[SIDE - 1 - y], sizeof frame->colors[y]);
        memcpy(frame->depths[y], upwards.depths[SIDE - 1 - y], sizeof frame->depths[y]);
    }
}
