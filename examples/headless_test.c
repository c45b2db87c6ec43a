/* A render test for a CI machine with no display and no GPU. It draws two overlapping triangles,
 * and checks that glpick names the one that shows at each pixel. Put your own drawing in draw().
 * Link glpick::headless and your GL loader. */
#include <glad/gl.h>

#include <glpick/glpick.h>
#include <glpick/headless.h>
#include <stdio.h>

enum { SIZE = 64 };

/* The vertices lie on pixel corners. No edge passes near a pixel's centre, where drivers could
 * disagree about which triangle covers it. */
static const float triangles[2][9] = {{-0.75f, -0.75f, 0.5f, 0.75f, -0.75f, 0.5f, -0.75f, 0, 0.5f},
                                      {-0.5f, -0.5f, 0, 0.25f, -0.5f, 0, -0.5f, 1, 0}};
static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* A headless context has no window to draw into. */
static void bind_framebuffer(void) {
    const GLenum formats[] = {GL_RGBA8, GL_DEPTH_COMPONENT24};
    const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    GLuint framebuffer, storage[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, storage);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, storage[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, formats[i], SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER, storage[i]);
    }
    glViewport(0, 0, SIZE, SIZE);
}

/* Triangle 0 is red and triangle 1 green. */
static void draw(void) {
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    const char *sources[] = {
        "#version 330\n layout(location = 0) in vec4 position; flat out vec4 paint;"
        "void main() { gl_Position = position;"
        "              paint = gl_VertexID < 3 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1); }",
        "#version 330\n flat in vec4 paint; out vec4 color; void main() { color = paint; }"};
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(stages[i]);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof triangles, triangles, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

static bool picks_match_the_image(glpick_picker *picker) {
    unsigned char pixels[SIZE][SIZE][4];
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, SIZE, SIZE}};
    glpick_view_set_matrices(&view, identity, identity);
    int covered = 0, wrong = 0;
    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            const glpick_query query = {GLPICK_SIZED(glpick_query), .x = x, .y = y};
            glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
            if (glpick_pick(picker, &view, &query, &hit) != GLPICK_OK) {
                fprintf(stderr, "%s\n", glpick_picker_error(picker));
                return false;
            }
            /* glpick counts rows from the top, and OpenGL from the bottom. */
            const unsigned char *color = pixels[SIZE - 1 - y][x];
            const int shown = color[0] ? 0 : color[1] ? 1 : -1;
            covered += shown >= 0;
            wrong += shown != (hit.kind == GLPICK_MISS ? -1 : (int)hit.primitive);
        }
    }
    printf("%s: %d pixels drawn, %d picked wrongly\n", glGetString(GL_RENDERER), covered, wrong);
    return covered > 0 && wrong == 0;
}

int main(void) {
    glpick_error error;
    glpick_headless *context = glpick_headless_create(NULL, &error);
    if (!context) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    gladLoadGL(glpick_headless_loader(context));
    bind_framebuffer();
    draw();

    glpick_scene *scene = glpick_scene_create(NULL);
    const glpick_mesh_desc mesh = {GLPICK_SIZED(glpick_mesh_desc), .mode = GLPICK_TRIANGLES,
                                   .positions = triangles, .vertex_count = 6};
    glpick_picker *picker = NULL;
    if (glpick_scene_add(scene, &mesh, NULL) != GLPICK_OK)
        fprintf(stderr, "%s\n", glpick_scene_error(scene));
    else if ((picker = glpick_picker_create(scene, glpick_headless_loader(context), &error)) ==
             NULL)
        fprintf(stderr, "%s\n", error.message);
    const bool passed = picker && picks_match_the_image(picker);

    glpick_picker_destroy(picker);
    glpick_scene_destroy(scene);
    glpick_headless_destroy(context);
    return passed ? 0 : 1;
}
