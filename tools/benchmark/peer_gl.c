/* What a programmer writes without a library: the textbook colour pass, and GL_SELECT. Both draw
 * from buffers that stay on the GPU, which is the quickest form of each. */
#include "gl_setup.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SELECT_TRIANGLES = 2000000 };

typedef struct peer {
    const course *plan;
    GLuint program;
    uint32_t *pixels;
} peer;

static const char VERTEX[] = "#version 330 core\n"
                             "layout(location = 0) in vec3 position; uniform mat4 matrix;\n"
                             "void main() { gl_Position = matrix * vec4(position, 1.0); }\n";
static const char FRAGMENT[] = "#version 330 core\n"
                               "out vec4 color;\n"
                               "void main() { color = vec4((ivec4(gl_PrimitiveID + 1) >> ivec4(0, "
                               "8, 16, 24)) & 255) / 255.0; }\n";

static void set_up(peer *textbook) {
    const mesh *torus = &textbook->plan->torus;
    GLuint buffers[2];
    make_framebuffer(GL_RGBA8);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(12 * torus->vertex_count), torus->positions,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(12 * torus->triangle_count), torus->indices,
                 GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    textbook->program = link_program(VERTEX, FRAGMENT);
    glUseProgram(textbook->program);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    require(glGetError() == GL_NO_ERROR, "setting up the textbook pass");
}

static void draw(const peer *textbook, const glpick_view *view) {
    float matrix[16];
    view_projection(view, matrix);
    glUniformMatrix4fv(glGetUniformLocation(textbook->program, "matrix"), 1, GL_FALSE, matrix);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * textbook->plan->torus.triangle_count),
                   GL_UNSIGNED_INT, NULL);
}

static uint32_t pick_full(void *context, int turn) {
    const peer *textbook = context;
    const int *click = textbook->plan->clicks[turn];
    uint32_t pixel = 0;
    draw(textbook, &textbook->plan->moved[turn]);
    glReadPixels(click[0], HEIGHT - 1 - click[1], 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV,
                 &pixel);
    return pixel - 1;
}

static uint32_t pick_scissored(void *context, int turn) {
    const int *click = ((const peer *)context)->plan->clicks[turn];
    glEnable(GL_SCISSOR_TEST);
    glScissor(click[0], HEIGHT - 1 - click[1], 1, 1);
    const uint32_t face = pick_full(context, turn);
    glDisable(GL_SCISSOR_TEST);
    return face;
}

static uint32_t read_map(void *context, int turn) {
    const peer *textbook = context;
    const int *click = textbook->plan->clicks[turn];
    draw(textbook, &textbook->plan->moved[turn]);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, textbook->pixels);
    return textbook->pixels[(HEIGHT - 1 - click[1]) * WIDTH + click[0]] - 1;
}

static uint32_t faces_in_box(void *context, int turn) {
    const peer *textbook = context;
    bool *seen = allocate(textbook->plan->torus.triangle_count + 1, sizeof *seen);
    uint32_t count = 0;
    (void)turn;
    draw(textbook, &textbook->plan->still);
    glReadPixels(BOX_X, HEIGHT - BOX_Y - BOX_SIDE, BOX_SIDE, BOX_SIDE, GL_RGBA,
                 GL_UNSIGNED_INT_8_8_8_8_REV, textbook->pixels);
    for (int i = 0; i < BOX_SIDE * BOX_SIDE; i++) {
        const uint32_t id = textbook->pixels[i];
        require(id <= textbook->plan->torus.triangle_count,
                "the driver's gl_PrimitiveID is out of range");
        count += id && !seen[id];
        seen[id] = true;
    }
    free(seen);
    return count;
}

/* A name cannot change inside a draw, so each triangle is a draw of its own. */
static uint32_t pick_by_select(void *context, int turn) {
    const course *plan = ((const peer *)context)->plan;
    const double scale = 1 / SELECT_WINDOW_PX;
    const double x = plan->clicks[turn][0] + 0.5, y = HEIGHT - plan->clicks[turn][1] - 0.5;
    GLuint records[SELECT_WORDS];
    glSelectBuffer(SELECT_WORDS, records);
    glRenderMode(GL_SELECT);
    glInitNames();
    glPushName(0);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glTranslated((WIDTH - 2 * x) * scale, (HEIGHT - 2 * y) * scale, 0);
    glScaled(WIDTH * scale, HEIGHT * scale, 1);
    glMultMatrixd(plan->moved[turn].projection);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixd(plan->moved[turn].view);
    for (size_t face = 0; face < plan->torus.triangle_count; face++) {
        glLoadName((GLuint)face);
        glBegin(GL_TRIANGLES);
        for (size_t corner = 0; corner < 3; corner++)
            glVertex3fv(plan->torus.positions + 3 * (size_t)plan->torus.indices[3 * face + corner]);
        glEnd();
    }
    return nearest_name(records, glRenderMode(GL_RENDER));
}

void bench_plain_gl(const course *plan) {
    glpick_error error;
    glpick_headless *context =
        glpick_headless_create(&(glpick_headless_desc){GLPICK_SIZED(glpick_headless_desc),
                                                       .profile = GLPICK_PROFILE_COMPATIBILITY},
                               &error);
    require(context, error.message);
    require(gladLoadGL(glpick_headless_loader(context)), "loading OpenGL");
    printf("{\"driver\":\"%s, %s\"}\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    peer textbook = {.plan = plan, .pixels = allocate((size_t)WIDTH * HEIGHT, sizeof(uint32_t))};
    set_up(&textbook);
    run_trial(
        &(trial){"face", "full frame", pick_full, &textbook, 200, &plan->torus, plan->moved_faces});
    run_trial(&(trial){"face", "scissor", pick_scissored, &textbook, 200, &plan->torus,
                       plan->moved_faces});
    run_trial(
        &(trial){"map", "full frame", read_map, &textbook, 15, &plan->torus, plan->moved_faces});
    run_trial(&(trial){"box", "full frame", faces_in_box, &textbook, 3, NULL, NULL});
    glUseProgram(0);
    glDisableVertexAttribArray(0);
    if (plan->torus.triangle_count <= MOST_SELECT_TRIANGLES)
        run_trial(&(trial){"face", "GL_SELECT", pick_by_select, &textbook, 50, &plan->torus,
                           plan->moved_faces});
    free(textbook.pixels);
    glpick_headless_destroy(context);
}
