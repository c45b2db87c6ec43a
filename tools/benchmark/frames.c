/* What the viewer's frames cost on a large mesh: glpick-frames [TRIANGLES [WIDTH HEIGHT]].
 *
 * It runs the viewer's own input handling and drawing without a window. A frame is the input, the
 * pick and the drawing, up to glFinish; it leaves out the window system's swap. */
#include "base/platform/clock.h"
#include "render/canvas.h"
#include "viewer/display/display.h"
#include "viewer/input/input.h"

#include <glpick/headless.h>
#include <unistd.h>

#define MAX_FRAMES 200

typedef struct bench {
    GladGLContext gl;
    canvas window;
    editor ed;
    display *screen;
} bench;

/* A rippled sphere of 4 * rows * rows triangles. */
static bool write_sphere(const char *path, int rows) {
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    const int columns = 2 * rows;
    for (int i = 0; i < (rows + 1) * columns; i++) {
        const int row = i / columns, column = i % columns;
        const double down = GP_PI * (row + 0.5) / (rows + 1), round = 2 * GP_PI * column / columns;
        const double radius = 1 + 0.04 * sin(12 * down) * sin(12 * round);
        fprintf(file, "v %.6f %.6f %.6f\n", radius * sin(down) * cos(round), radius * cos(down),
                radius * sin(down) * sin(round));
    }
    for (int i = 0; i < rows * columns; i++) {
        const int a = i + 1, b = i - i % columns + (i + 1) % columns + 1;
        fprintf(file, "f %d %d %d\nf %d %d %d\n", a, b, b + columns, a, b + columns, a + columns);
    }
    return fclose(file) == 0;
}

static void draw(bench *run) {
    editor_update(&run->ed);
    display_draw(run->screen, &run->ed, run->window.resolved);
    run->gl.Finish();
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median frame time in milliseconds, while the cursor spirals out by `step_px` a frame.
 * The first frame compiles shaders and is not counted. */
static double sweep(bench *run, int frames, double step_px) {
    const int32_t *viewport = run->ed.work.view.viewport;
    double times[MAX_FRAMES];
    for (int frame = -1; frame < frames; frame++) {
        const double reach = 8 + step_px * (frame + 1), angle = 0.1 * frame,
                     start = gp_clock_seconds();
        input_move(&run->ed, viewport[2] / 2.0 + reach * cos(angle),
                   viewport[3] / 2.0 + reach * sin(angle));
        draw(run);
        if (frame >= 0)
            times[frame] = 1e3 * (gp_clock_seconds() - start);
    }
    qsort(times, (size_t)frames, sizeof *times, compare_times);
    return times[frames / 2];
}

static double sweep_holding(bench *run, input_button button) {
    input_move(&run->ed, run->ed.work.view.viewport[2] / 2.0, run->ed.work.view.viewport[3] / 2.0);
    input_press(&run->ed, button);
    const double median = sweep(run, 15, 2);
    input_release(&run->ed, button);
    return median;
}

static bool measure(bench *run) {
    static const struct {
        char key;
        const char *name;
    } modes[] = {{'0', "Auto"}, {'1', "Point"}, {'2', "Line"}, {'6', "Face"}, {'7', "Object"}};
    draw(run);
    const double orbit = sweep_holding(run, BUTTON_RIGHT);
    printf("%-14s %9.2f ms\n", "orbit", orbit);
    for (size_t i = 0; i < GP_COUNT_OF(modes); i++) {
        input_key(&run->ed, modes[i].key, false);
        const double hover =
            sweep(run, MAX_FRAMES, 0.25 * run->ed.work.view.viewport[3] / MAX_FRAMES);
        printf("hover, %-7s %9.2f ms   1/%.0f of an orbit frame\n", modes[i].name, hover,
               orbit / hover);
    }
    input_key(&run->ed, '6', false);
    const uint64_t resident = display_get_stats(run->screen).uploaded_bytes;
    const uint64_t frames = display_get_stats(run->screen).frames;
    const double drag = sweep_holding(run, BUTTON_LEFT);
    const display_stats after = display_get_stats(run->screen);
    printf("%-14s %9.2f ms   %.0f bytes uploaded a frame, of %.0f MB\n", "drag a face", drag,
           (double)(after.uploaded_bytes - resident) / (double)(after.frames - frames),
           1e-6 * (double)resident);
    return !run->ed.notice.is_error;
}

static bool start(bench *run, glpick_gl_loader loader, int rows, const camera *partial,
                  glpick_error *error) {
    char folder[] = "glpick-frames-XXXXXX", path[64];
    if (!mkdtemp(folder))
        return FAIL(error, GLPICK_ERROR_IO, "cannot make a folder here for the mesh");
    snprintf(path, sizeof path, "%s/sphere.obj", folder);
    const viewer_options options = {
        .files = (const char *[]){path}, .file_count = 1, .camera = partial};
    const editor_host host = {.loader = loader, .hits = stdout, .log = stderr};
    const bool ok =
        (write_sphere(path, rows) || FAIL(error, GLPICK_ERROR_IO, "cannot write %s", path)) &&
        editor_open(&run->ed, &options, &host, error);
    remove(path);
    rmdir(folder);
    run->screen = ok ? display_create(loader, error) : NULL;
    return run->screen && gpu_load(&run->gl, loader, error) &&
           canvas_resize(&run->window, &run->gl, partial->size[0], partial->size[1], error);
}

int main(int argc, char **argv) {
    long numbers[] = {1000000, 1280, 720};
    const long limits[] = {100000000, 16384, 16384};
    for (int i = 1; i < argc; i++) {
        char *end = NULL;
        if (i <= 3)
            numbers[i - 1] = strtol(argv[i], &end, 10);
        if (!end || *end || numbers[i - 1] < 16 || numbers[i - 1] > limits[i - 1]) {
            fprintf(stderr, "usage: glpick-frames [TRIANGLES [WIDTH HEIGHT]]\n");
            return 2;
        }
    }
    const int rows = (int)lround(sqrt((double)numbers[0] / 4));
    const camera partial = {.given = CAMERA_SIZE,
                            .size = {(int32_t)numbers[1], (int32_t)numbers[2]}};
    glpick_error error = {GLPICK_ERROR_GL, "a frame failed"};
    bench run = {0};
    glpick_headless *context = glpick_headless_create(NULL, &error);
    bool ok = context && start(&run, glpick_headless_loader(context), rows, &partial, &error);
    if (ok) {
        printf("%d triangles at %dx%d on %s; median frames\n", 4 * rows * rows, partial.size[0],
               partial.size[1], (const char *)run.gl.GetString(GL_RENDERER));
        ok = measure(&run);
    }
    if (!ok)
        text_report("%s", error.message);
    display_destroy(run.screen);
    editor_close(&run.ed);
    glpick_headless_destroy(context);
    return !ok;
}
