/* What the viewer's frames cost on a large mesh, and on a cloud of twice as many points:
 * glpick-frames [TRIANGLES [WIDTH HEIGHT]].
 *
 * It runs the viewer's own input handling and drawing without a window. A frame is the input, the
 * pick and the drawing, up to glFinish; it leaves out the window system's swap. */
#include "base/platform/clock.h"
#include "render/canvas.h"
#include "viewer/display/display.h"
#include "viewer/input/input.h"
#include "viewer/model/edits.h"

#include <glpick/headless.h>
#include <unistd.h>

#define MAX_FRAMES 200

typedef struct bench {
    glpick_gl_loader loader;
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

/* The whole mesh is selected, and the panel lists 20 landmarks. It is all undone afterwards. */
static void hover_while_annotated(bench *run, double orbit) {
    editor *ed = &run->ed;
    const int32_t *viewport = ed->work.view.viewport;
    const size_t steps = ed->work.history.undoable;
    for (int i = 0; i < 20; i++) {
        input_move(ed, viewport[2] / 2.0 + viewport[3] * 0.3 * cos(0.3 * i),
                   viewport[3] * (0.5 + 0.3 * sin(0.3 * i)));
        input_key(ed, 'm', false);
    }
    input_key(ed, 'a', false);
    const double hover = sweep(run, MAX_FRAMES, 0.25 * viewport[3] / MAX_FRAMES);
    printf("%-14s %9.2f ms   1/%.0f of an orbit frame\n", "hover, panel", hover, orbit / hover);
    while (ed->work.history.undoable > steps)
        edit_undo(&ed->work);
}

static bool measure(bench *run) {
    static const struct {
        char key;
        const char *name;
    } modes[] = {{'0', "Auto"}, {'1', "Point"}, {'2', "Line"}, {'6', "Face"}, {'7', "Object"}};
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
    hover_while_annotated(run, orbit);
    const uint64_t resident = display_get_stats(run->screen).uploaded_bytes;
    const uint64_t frames = display_get_stats(run->screen).frames;
    const double drag = sweep_holding(run, BUTTON_LEFT);
    const display_stats after = display_get_stats(run->screen);
    printf("%-14s %9.2f ms   %.0f bytes uploaded a frame, of %.0f MB\n", "drag a face", drag,
           (double)(after.uploaded_bytes - resident) / (double)(after.frames - frames),
           1e-6 * (double)resident);
    return !run->ed.notice.is_error;
}

/* Points spread over a sphere by the golden angle, in an order that has no locality. */
static bool write_cloud(const char *path, int count) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const uint16_t one = 1;
    fprintf(file,
            "ply\nformat binary_%s_endian 1.0\nelement vertex %d\nproperty float x\n"
            "property float y\nproperty float z\nend_header\n",
            *(const char *)&one ? "little" : "big", count);
    for (int64_t i = 0; i < count; i++) {
        const double place = (double)(i * 1000003 % count), z = 1 - (2 * place + 1) / count;
        const double angle = place * GP_PI * (3 - sqrt(5)), radius = sqrt(1 - z * z);
        fwrite((float[]){(float)(radius * cos(angle)), (float)(radius * sin(angle)), (float)z},
               sizeof(float), 3, file);
    }
    return fclose(file) == 0;
}

/* Writes a model, opens it in a new editor and display, and draws the first frame. Gives how long
 * that took, and how long a load alone takes, which is the work of `glpick info`. */
static bool open_model(bench *run, bool is_cloud, int size, const camera *partial,
                       double seconds[2], glpick_error *error) {
    char folder[] = "glpick-frames-XXXXXX", path[64];
    if (!mkdtemp(folder))
        return FAIL(error, GLPICK_ERROR_IO, "cannot make a folder here for the model");
    snprintf(path, sizeof path, "%s/%s", folder, is_cloud ? "cloud.ply" : "sphere.obj");
    const viewer_options options = {
        .files = (const char *[]){path}, .file_count = 1, .camera = partial};
    const editor_host host = {
        .loader = run->loader, .hits = stdout, .log = stderr, .fits_in_background = true};
    bool ok = (is_cloud ? write_cloud : write_sphere)(path, size) ||
              FAIL(error, GLPICK_ERROR_IO, "cannot write %s", path);
    double start = gp_clock_seconds();
    if (ok)
        document_destroy(document_load(options.files, 1, NULL, error));
    seconds[1] = gp_clock_seconds() - start;
    start = gp_clock_seconds();
    run->screen = ok ? display_create(run->loader, error) : NULL;
    ok = run->screen && editor_open(&run->ed, &options, &host, error);
    if (ok)
        draw(run);
    seconds[0] = gp_clock_seconds() - start;
    remove(path);
    rmdir(folder);
    return ok;
}

static void close_model(bench *run) {
    display_destroy(run->screen);
    editor_close(&run->ed);
    run->screen = NULL;
    run->ed = (editor){0};
}

static bool measure_cloud(bench *run, int count, const camera *partial, glpick_error *error) {
    double seconds[2];
    if (!open_model(run, true, count, partial, seconds, error))
        return false;
    printf("%d points: the first frame takes %.2f s, which is %.1f times the load\n", count,
           seconds[0], seconds[0] / seconds[1]);
    printf("%-14s %9.2f ms\n", "orbit", sweep_holding(run, BUTTON_RIGHT));
    const double start = gp_clock_seconds();
    display_refine(run->screen, &run->ed, run->window.resolved);
    run->gl.Finish();
    const double refined = gp_clock_seconds();
    surface_fit_finish(&run->ed.fit);
    printf("%-14s %9.2f ms\n%-14s %9.2f ms\n", "all points", 1e3 * (refined - start), "surface fit",
           1e3 * (gp_clock_seconds() - refined));
    return !run->ed.notice.is_error;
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
    double seconds[2];
    run.loader = context ? glpick_headless_loader(context) : NULL;
    bool ok = context && gpu_load(&run.gl, run.loader, &error) &&
              canvas_resize(&run.window, &run.gl, partial.size[0], partial.size[1], &error) &&
              open_model(&run, false, rows, &partial, seconds, &error);
    if (ok) {
        printf("%d triangles at %dx%d on %s; median frames\n", 4 * rows * rows, partial.size[0],
               partial.size[1], (const char *)run.gl.GetString(GL_RENDERER));
        printf("%-14s %9.2f ms   %.1f times the load\n", "first frame", 1e3 * seconds[0],
               seconds[0] / seconds[1]);
        ok = measure(&run);
    }
    close_model(&run);
    ok = ok && measure_cloud(&run, 2 * (int)numbers[0], &partial, &error);
    if (!ok)
        text_report("%s", error.message);
    close_model(&run);
    glpick_headless_destroy(context);
    return !ok;
}
