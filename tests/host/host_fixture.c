#include "host_fixture.h"

#include <stdlib.h>
#include <string.h>

struct host_fixture host;

int host_setup(void **state) {
    glpick_error error;
    host = (struct host_fixture){.scene = glpick_scene_create(NULL), .view = camera_o()};
    host.picker = glpick_picker_create(host.scene, glpick_headless_loader(*state), &error);
    assert_that(host.picker, "%s", error.message);
    return 0;
}

int host_teardown(void **state) {
    (void)state;
    glpick_selection_destroy(host.selection);
    glpick_picker_destroy(host.picker);
    glpick_scene_destroy(host.scene);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return 0;
}

bool host_can(uint32_t features) {
    return (glpick_host_features(host.picker) & features) == features;
}

void host_attach(GLuint program, GLenum type, const char *source) {
    if (!source)
        return;
    const char *version = strstr(source, "#version") ? ""
                          : test_context_is_es()     ? "#version 300 es\nprecision highp float;\n"
                                                     : "#version 330\n";
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 2, (const char *[]){version, source}, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[1000] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    assert_that(compiled, "the test's shader does not compile: %s", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint host_link(const char *vertex, const char *control, const char *evaluation,
                 const char *fragment) {
    const GLuint program = glCreateProgram();
    host_attach(program, GL_VERTEX_SHADER, vertex);
    host_attach(program, GL_TESS_CONTROL_SHADER, control);
    host_attach(program, GL_TESS_EVALUATION_SHADER, evaluation);
    host_attach(program, GL_FRAGMENT_SHADER,
                fragment ? fragment : "out vec4 color; void main() { color = vec4(1); }");
    host_link_attached(program);
    return program;
}

void host_link_attached(GLuint program) {
    /* Not where a linker would put it by itself. */
    glBindAttribLocation(program, 5, "at");
    glLinkProgram(program);
    GLint linked = 0;
    char log[1000] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    assert_that(linked, "the test's program does not link: %s", log);
}

static void fill_buffer(GLenum target, const void *data, size_t bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
}

void host_set_attribute(GLuint program, const char *name, const float *values, GLint size,
                        size_t count, GLuint divisor) {
    const GLuint location = (GLuint)glGetAttribLocation(program, name);
    fill_buffer(GL_ARRAY_BUFFER, values, count * (size_t)size * sizeof *values);
    glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(location, divisor);
    glEnableVertexAttribArray(location);
}

glpick_host_draw *host_add_draw(GLuint program, GLenum mode, const float *xyz, size_t count) {
    assert_true(host.draw_count < MAX_DRAWS);
    program = program ? program : host_link(PLAIN_VERTEX, NULL, NULL, NULL);
    host.programs[host.draw_count] = program;
    glpick_host_draw *draw = &host.draws[host.draw_count++];
    *draw = (glpick_host_draw){GLPICK_SIZED(glpick_host_draw), .mode = mode, .count = count};
    assert_that(glpick_host_program_create(host.picker, program, NULL, &draw->program) == GLPICK_OK,
                "%s", glpick_picker_error(host.picker));
    glGenVertexArrays(1, &draw->vertex_array);
    glBindVertexArray(draw->vertex_array);
    host_set_attribute(program, "at", xyz, 3, count, 0);
    host_set_view(host.view);
    return draw;
}

void host_set_indices(GLenum type, const uint32_t *indices, size_t count) {
    const size_t size = type == GL_UNSIGNED_INT ? 4 : type == GL_UNSIGNED_SHORT ? 2 : 1;
    void *packed = test_allocate(count, size);
    for (size_t i = 0; i < count; i++)
        if (size == 4)
            ((uint32_t *)packed)[i] = indices[i];
        else if (size == 2)
            ((uint16_t *)packed)[i] = (uint16_t)indices[i];
        else
            ((uint8_t *)packed)[i] = (uint8_t)indices[i];
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, packed, count * size);
    free(packed);
    host.draws[host.draw_count - 1].index_type = type;
    host.draws[host.draw_count - 1].count = count;
}

void host_set_view(glpick_view view) {
    float camera[16];
    host.view = view;
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        for (int k = 0; k < 4; k++)
            sum += view.projection[4 * k + i % 4] * view.view[i / 4 * 4 + k];
        camera[i] = (float)sum;
    }
    for (size_t i = 0; i < host.draw_count; i++) {
        glUseProgram(host.programs[i]);
        glUniformMatrix4fv(glGetUniformLocation(host.programs[i], "camera"), 1, GL_FALSE, camera);
    }
}

glpick_object host_add_scene_mesh(glpick_draw_mode mode, const float *xyz, size_t count) {
    glpick_object object;
    assert_ok(glpick_scene_add(host.scene,
                               &(glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc), .mode = mode,
                                                   .positions = xyz, .vertex_count = count},
                               &object));
    return object;
}

glpick_status host_try_pick(const glpick_query *query, glpick_hit *hit) {
    *hit = (glpick_hit){GLPICK_SIZED(glpick_hit)};
    return glpick_host_pick(host.picker, &host.view, query, host.draws, host.draw_count, hit);
}

glpick_hit host_pick(const glpick_query *query) {
    glpick_hit hit, later = {GLPICK_SIZED(glpick_hit)};
    uint64_t ticket;
    assert_that(host_try_pick(query, &hit) == GLPICK_OK, "%s", glpick_picker_error(host.picker));
    assert_ok(glpick_host_pick_request(host.picker, &host.view, query, host.draws, host.draw_count,
                                       &ticket));
    glFinish();
    assert_ok(glpick_pick_poll(host.picker, ticket, &later));
    assert_memory_equal(&hit, &later, sizeof hit);
    return hit;
}

int drawn_by(glpick_hit hit) {
    return !hit.kind ? MISSED : hit.object.generation ? OF_SCENE : (int)hit.object.index;
}

bool has_cycle(glpick_hit hit, const uint32_t *vertices, size_t count) {
    for (size_t start = 0; start < count && hit.vertex_count == count; start++) {
        bool same = true;
        for (size_t i = 0; i < count; i++)
            same &= hit.vertices[(start + i) % count] == vertices[i];
        if (same)
            return true;
    }
    return false;
}

selected host_select(glpick_element_kind kind, const glpick_region *region) {
    selected result = {0};
    glpick_selection_destroy(host.selection);
    host.selection = glpick_selection_create(host.scene, kind);
    result.status =
        glpick_host_select(host.picker, &host.view, region, host.draws, host.draw_count,
                           GLPICK_REPLACE, host.selection, &result.elements, &result.count);
    result.scene_count = glpick_selection_count(host.selection);
    return result;
}
