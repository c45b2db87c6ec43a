#include "context.h"

#include "check.h"

#include <stdlib.h>
#include <string.h>

static bool chosen(const char *name) {
    const char *choice = getenv("GLPICK_TEST_CONTEXT");
    return strcmp(choice ? choice : "egl", name) == 0;
}

bool test_context_is_es(void) {
    return chosen("es");
}

bool test_context_is_softpipe(void) {
    return strstr((const char *)glGetString(GL_RENDERER), "softpipe") != NULL;
}

glpick_headless *test_context_create(glpick_profile profile) {
    assert_that(chosen("egl") || chosen("osmesa") || chosen("es"),
                "GLPICK_TEST_CONTEXT must be egl, osmesa or es");
    const glpick_headless_desc desc = {GLPICK_SIZED(glpick_headless_desc),
                                       .backend = chosen("osmesa") ? GLPICK_BACKEND_OSMESA
                                                                   : GLPICK_BACKEND_EGL,
                                       .profile = chosen("es") ? GLPICK_PROFILE_ES : profile};
    glpick_error error;
    glpick_headless *context = glpick_headless_create(&desc, &error);
    assert_that(context, "no GL context: %s", error.message);
    const glpick_gl_loader loader = glpick_headless_loader(context);
    assert_that(chosen("es") ? gladLoadGLES2(loader) : gladLoadGL(loader), "cannot load GL");
    return context;
}

int test_context_setup(void **state) {
    *state = test_context_create(GLPICK_PROFILE_CORE);
    return 0;
}

int test_context_teardown(void **state) {
    glpick_headless_destroy(*state);
    return 0;
}

static void attach(GLuint program, GLenum stage, const char *source) {
    const char *sources[] = {test_context_is_es()
                                 ? "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                                 : "#version 330\n",
                             source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, sources, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[1000] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    assert_that(compiled, "the test's shader does not compile: %s", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint test_program(const char *vertex, const char *geometry, const char *fragment,
                    const char *captured) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    if (geometry)
        attach(program, GL_GEOMETRY_SHADER, geometry);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    if (captured)
        glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    GLint linked = 0;
    char log[1000] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    assert_that(linked, "the test's program does not link: %s", log);
    return program;
}
