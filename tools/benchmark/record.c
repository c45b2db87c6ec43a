/* Times a recorded pick of draws that are kept off the screen, against ID passes that a programmer
 * would write by hand under a 1 x 1 scissor, and prints a table. */
#include "gl_setup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { TURNS = 41, CALLS = 200000, COLUMNS = 50 };

#define VERTEX_SHADER                                                                              \
    "#version 330\nlayout(location = 0) in vec3 at; uniform mat4 place; out vec3 tint;"            \
    "void main() { gl_Position = place * vec4(at, 1); tint = at; }"

enum { HOSTS, OBJECT_IDS, FACE_IDS, PROGRAMS };
static const char *const FRAGMENT_SHADERS[PROGRAMS] = {
    "#version 330\nin vec3 tint; out vec4 color; void main() { color = vec4(tint, 1); }",
    "#version 330\nuniform uint id; out uvec2 ids; void main() { ids = uvec2(id, 0); }",
    ("#version 330\nuniform uint id; out uvec2 ids;"
     "void main() { ids = uvec2(id, gl_PrimitiveID); }")};

/* A grid of small meshes, or one that fills the view. */
typedef struct host {
    glpick_picker *picker;
    GLuint programs[PROGRAMS], framebuffer, screen;
    int draws;
    GLsizei index_count;
} host;

/* A unit square of `columns` by `rows` quads, each two triangles. */
static GLsizei upload_sheet(uint32_t columns, uint32_t rows) {
    const size_t vertices = (size_t)(columns + 1) * (rows + 1), count = (size_t)6 * columns * rows;
    float *xyz = allocate(vertices, 3 * sizeof *xyz);
    uint32_t *indices = allocate(count, sizeof *indices), *next = indices;
    for (uint32_t i = 0; i < vertices; i++) {
        const uint32_t x = i % (columns + 1), y = i / (columns + 1), above = i + columns + 1;
        const uint32_t quad[6] = {i, i + 1, above, i + 1, above + 1, above};
        xyz[3 * (size_t)i] = (float)x / (float)columns;
        xyz[3 * (size_t)i + 1] = (float)y / (float)rows;
        xyz[3 * (size_t)i + 2] = 0;
        for (int corner = 0; corner < 6 && x < columns && y < rows; corner++)
            *next++ = quad[corner];
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices * 3 * sizeof *xyz), xyz, GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    free(xyz);
    free(indices);
    return (GLsizei)count;
}

static void draw_scene(const host *app, int program) {
    const GLint place = glGetUniformLocation(app->programs[program], "place"),
                id = glGetUniformLocation(app->programs[program], "id");
    const int columns = app->draws > 1 ? COLUMNS : 1, rows = app->draws / columns;
    const float width = 2.0f / (float)columns, height = 2.0f / (float)rows;
    glUseProgram(app->programs[program]);
    for (int i = 0; i < app->draws; i++) {
        const int column = i % columns, row = i / columns;
        const float matrix[16] = {[0] = width,
                                  [5] = height,
                                  [10] = 1,
                                  [12] = (float)column * width - 1,
                                  [13] = (float)row * height - 1,
                                  [15] = 1};
        glUniformMatrix4fv(place, 1, GL_FALSE, matrix);
        if (program != HOSTS)
            glUniform1ui(id, (GLuint)i);
        glDrawElements(GL_TRIANGLES, app->index_count, GL_UNSIGNED_INT, NULL);
    }
}

/* These two give the draw at a pixel. */
static uint32_t pick_by_hand(const host *app, int program, int x, int y) {
    GLuint ids[2] = {0};
    glBindFramebuffer(GL_FRAMEBUFFER, app->framebuffer);
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, HEIGHT - 1 - y, 1, 1);
    glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_scene(app, program);
    glReadPixels(x, HEIGHT - 1 - y, 1, 1, GL_RG_INTEGER, GL_UNSIGNED_INT, ids);
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, app->screen);
    return ids[0];
}

static uint32_t pick_by_recording(const host *app, int x, int y) {
    static const float IDENTITY[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, WIDTH, HEIGHT}};
    const glpick_query query = {GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_FACE, .x = x,
                                .y = y};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    glpick_view_set_matrices(&view, IDENTITY, IDENTITY);
    glpick_record_begin(app->picker, &view, &query);
    glpick_record_set(app->picker, GLPICK_RECORD_OFF_SCREEN, true);
    draw_scene(app, HOSTS);
    require(glpick_record_end(app->picker, &hit) == GLPICK_OK, glpick_picker_error(app->picker));
    return hit.kind ? hit.object.index : GLPICK_NONE;
}

static double median(double times[TURNS]) {
    sort_times(times, TURNS);
    return times[TURNS / 2];
}

/* The three take turns, so that a busy moment of the machine falls on all alike. */
static void time_picks(host *app, const char *title, int draws, uint32_t columns, uint32_t rows) {
    double times[PROGRAMS][TURNS];
    app->draws = draws;
    app->index_count = upload_sheet(columns, rows);
    for (int turn = 0; turn < TURNS; turn++) {
        const int x = (int)(next_random() * WIDTH), y = (int)(next_random() * HEIGHT);
        uint32_t answers[PROGRAMS];
        for (int program = 0; program < PROGRAMS; program++) {
            const double start = seconds_now();
            answers[program] =
                program == HOSTS ? pick_by_recording(app, x, y) : pick_by_hand(app, program, x, y);
            times[program][turn] = 1e3 * (seconds_now() - start);
        }
        require(answers[HOSTS] == answers[FACE_IDS], "the recording and the ID pass disagree");
    }
    const double ours = median(times[HOSTS]), faces = median(times[FACE_IDS]),
                 objects = median(times[OBJECT_IDS]);
    printf("| %s | %.3g ms | %.3g ms | %.2fx | %.3g ms | %.2fx |\n", title, ours, faces,
           ours / faces, objects, ours / objects);
}

/* A draw of nothing is the cheapest call that GL has, so the loader shows most there. */
static void time_loader(glpick_gl_loader loader) {
    double times[2][TURNS];
    for (int turn = 0; turn < TURNS; turn++)
        for (int hooked = 0; hooked < 2; hooked++) {
            PFNGLDRAWARRAYSPROC draw = (PFNGLDRAWARRAYSPROC)(hooked ? glpick_record_loader(loader)
                                                                    : loader)("glDrawArrays");
            const double start = seconds_now();
            for (int i = 0; i < CALLS; i++)
                draw(GL_TRIANGLES, 0, 0);
            times[hooked][turn] = 1e9 * (seconds_now() - start) / (double)CALLS;
        }
    printf(
        "\nOutside a recording, a draw of nothing takes %.1f ns, and through the loader %.1f ns.\n",
        median(times[0]), median(times[1]));
}

int main(void) {
#ifdef __GLIBC__
    /* Otherwise llvmpipe's memory may go back to the system after each pass, and the page faults
     * double the time of the hand-written ones. */
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
    glpick_error error;
    glpick_headless *context = glpick_headless_create(NULL, &error);
    require(context, error.message);
    const glpick_gl_loader loader = glpick_headless_loader(context);
    require(gladLoadGL(glpick_record_loader(loader)), "cannot load GL");
    glpick_scene *scene = glpick_scene_create(NULL);
    host app = {.picker = glpick_picker_create(scene, loader, &error)};
    require(app.picker, error.message);
    for (int i = 0; i < PROGRAMS; i++)
        app.programs[i] = link_program(VERTEX_SHADER, FRAGMENT_SHADERS[i]);
    app.framebuffer = make_framebuffer(GL_RG32UI);
    app.screen = make_framebuffer(GL_RGBA8);
    GLuint array, buffers[2];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);

    printf("| Draws | Recorded | By hand, with faces | Ratio | By hand, objects only | Ratio |\n"
           "|---|---|---|---|---|---|\n");
    time_picks(&app, "2,000 of 2 triangles", 2000, 1, 1);
    time_picks(&app, "2,000 of 12 triangles", 2000, 3, 2);
    time_picks(&app, "2,000 of 200 triangles", 2000, 10, 10);
    time_picks(&app, "One of 1M triangles", 1, 1000, 500);
    time_loader(loader);
    glpick_picker_destroy(app.picker);
    glpick_scene_destroy(scene);
    glpick_headless_destroy(context);
    return 0;
}
