/* Loads the same generated files with glpick and with Assimp, and prints times, peak memory and
 * their ratios. Each load runs in a process of its own, in turn with its rival's.
 *
 * Usage: bench_load [TRIANGLES [RUNS]]        (1000000 and 5) */
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <assimp/version.h>
#include <glpick/formats.h>

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_RUNS = 99 };

/* A wavy grid of side x side squares, each of two triangles. */
static uint32_t side;

static uint32_t vertex_count(void) {
    return (side + 1) * (side + 1);
}

static uint32_t triangle_count(void) {
    return 2 * side * side;
}

static void position_of(uint32_t vertex, float xyz[3]) {
    const uint32_t row = vertex / (side + 1);
    xyz[0] = (float)(vertex % (side + 1)) / (float)side;
    xyz[1] = (float)row / (float)side;
    xyz[2] = 0.1f * sinf(20 * xyz[0]) * cosf(17 * xyz[1]);
}

static void corners_of(uint32_t triangle, uint32_t corners[3]) {
    const uint32_t first = triangle / 2 + triangle / 2 / side;
    corners[0] = first;
    corners[1] = triangle % 2 ? first + side + 2 : first + 1;
    corners[2] = triangle % 2 ? first + side + 1 : first + side + 2;
}

static void put_text_mesh(FILE *file, const char *vertex_start, const char *face_start,
                          uint32_t base) {
    for (uint32_t i = 0; i < vertex_count(); i++) {
        float p[3];
        position_of(i, p);
        (void)fprintf(file, "%s%.6f %.6f %.6f\n", vertex_start, p[0], p[1], p[2]);
    }
    for (uint32_t i = 0; i < triangle_count(); i++) {
        uint32_t c[3];
        corners_of(i, c);
        (void)fprintf(file, "%s%u %u %u\n", face_start, c[0] + base, c[1] + base, c[2] + base);
    }
}

/* In this machine's byte order, which the headers take to be little-endian. */
static void put_binary_mesh(FILE *file, bool counted) {
    for (uint32_t i = 0; i < vertex_count(); i++) {
        float p[3];
        position_of(i, p);
        (void)fwrite(p, sizeof p, 1, file);
    }
    for (uint32_t i = 0; i < triangle_count(); i++) {
        uint32_t c[3];
        corners_of(i, c);
        if (counted)
            (void)fputc(3, file);
        (void)fwrite(c, sizeof c, 1, file);
    }
}

static void put_ply_header(FILE *file, const char *format) {
    (void)fprintf(file,
                  "ply\nformat %s 1.0\nelement vertex %u\nproperty float x\nproperty float y\n"
                  "property float z\nelement face %u\nproperty list uchar int vertex_indices\n"
                  "end_header\n",
                  format, vertex_count(), triangle_count());
}

static void write_obj(FILE *file) {
    put_text_mesh(file, "v ", "f ", 1);
}

static void write_binary_ply(FILE *file) {
    put_ply_header(file, "binary_little_endian");
    put_binary_mesh(file, true);
}

static void write_text_ply(FILE *file) {
    put_ply_header(file, "ascii");
    put_text_mesh(file, "", "3 ", 0);
}

static void write_off(FILE *file) {
    (void)fprintf(file, "OFF\n%u %u 0\n", vertex_count(), triangle_count());
    put_text_mesh(file, "", "3 ", 0);
}

static void write_stl(FILE *file) {
    (void)fprintf(file, "%80s", "");
    (void)fwrite(&(uint32_t){triangle_count()}, 4, 1, file);
    for (uint32_t i = 0; i < triangle_count(); i++) {
        float facet[13] = {0, 0, 1};
        uint32_t c[3];
        corners_of(i, c);
        for (size_t corner = 0; corner < 3; corner++)
            position_of(c[corner], facet + 3 + 3 * corner);
        (void)fwrite(facet, 50, 1, file);
    }
}

static void write_glb(FILE *file) {
    const uint32_t positions = 12 * vertex_count(), indices = 12 * triangle_count();
    char json[1024];
    const int used = snprintf(
        json, sizeof json,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{"
        "\"mesh\":0}],\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]"
        "}"
        "],\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":%u,\"type\":\"VEC3\"},"
        "{"
        "\"bufferView\":0,\"byteOffset\":%u,\"componentType\":5125,\"count\":%u,\"type\":"
        "\"SCALAR\"}"
        "],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%u}],\"buffers\":[{\"byteLength\":%u}]}",
        vertex_count(), positions, 3 * triangle_count(), positions + indices, positions + indices);
    memset(json + used, ' ', sizeof json - (size_t)used);
    const uint32_t header[] = {0x46546C67, 2, 28 + sizeof json + positions + indices, sizeof json,
                               0x4E4F534A};
    (void)fwrite(header, sizeof header, 1, file);
    (void)fwrite(json, sizeof json, 1, file);
    (void)fwrite((uint32_t[]){positions + indices, 0x004E4942}, 8, 1, file);
    put_binary_mesh(file, false);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double peak_megabytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

enum { LOAD_SECONDS, LOAD_MEGABYTES, READY_SECONDS, READY_MEGABYTES, FIGURE_COUNT };

/* These fill the figures, and return the number of faces that they found. */
static uint32_t load_with_glpick(const char *path, double figures[FIGURE_COUNT]) {
    const double idle = peak_megabytes(), start = seconds_now();
    glpick_model *model;
    if (glpick_model_load(path, NULL, &model, NULL) < 0)
        return 0;
    figures[LOAD_SECONDS] = seconds_now() - start;
    figures[LOAD_MEGABYTES] = peak_megabytes() - idle;
    glpick_scene *scene = glpick_scene_create(NULL);
    glpick_object object;
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    if (glpick_model_add(model, scene, NULL, &object, NULL) == GLPICK_OK)
        glpick_object_get_info(scene, object, &info);
    figures[READY_SECONDS] = seconds_now() - start;
    figures[READY_MEGABYTES] = peak_megabytes() - idle;
    return info.primitive_counts[GLPICK_DIMENSION_FACE];
}

/* With no post-processing, which is its fastest. */
static uint32_t load_with_assimp(const char *path, double figures[FIGURE_COUNT]) {
    const double idle = peak_megabytes(), start = seconds_now();
    const struct aiScene *scene = aiImportFile(path, 0);
    figures[LOAD_SECONDS] = seconds_now() - start;
    figures[LOAD_MEGABYTES] = peak_megabytes() - idle;
    return scene && scene->mNumMeshes ? scene->mMeshes[0]->mNumFaces : 0;
}

static bool measure(uint32_t (*load)(const char *, double *), const char *path,
                    double figures[FIGURE_COUNT]) {
    const ssize_t size = FIGURE_COUNT * sizeof *figures;
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    const pid_t child = fork();
    if (!child)
        _exit(load(path, figures) != triangle_count() ||
              write(ends[1], figures, (size_t)size) != size);
    close(ends[1]);
    const bool done = child > 0 && read(ends[0], figures, (size_t)size) == size;
    close(ends[0]);
    return child > 0 && waitpid(child, NULL, 0) == child && done;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double runs[][FIGURE_COUNT], size_t count, size_t figure) {
    double values[MAX_RUNS];
    for (size_t i = 0; i < count; i++)
        values[i] = runs[i][figure];
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

static bool compare_loads(const char *title, const char *path, size_t runs) {
    double ours[MAX_RUNS][FIGURE_COUNT] = {{0}}, theirs[MAX_RUNS][FIGURE_COUNT] = {{0}};
    for (size_t i = 0; i < runs; i++)
        if (!measure(load_with_glpick, path, ours[i]) ||
            !measure(load_with_assimp, path, theirs[i]))
            return false;
    const double time = median(ours, runs, LOAD_SECONDS),
                 rival = median(theirs, runs, LOAD_SECONDS);
    printf("| %s | %.3f | %.3f | %.1fx | %.0f | %.0f | %.3f | %.0f |\n", title, time, rival,
           rival / time, median(ours, runs, LOAD_MEGABYTES), median(theirs, runs, LOAD_MEGABYTES),
           median(ours, runs, READY_SECONDS), median(ours, runs, READY_MEGABYTES));
    return fflush(stdout) == 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *title, *name;
        void (*write)(FILE *file);
    } files[] = {{"OBJ", "grid.obj", write_obj},
                 {"PLY, binary", "grid.ply", write_binary_ply},
                 {"PLY, text", "grid.ply", write_text_ply},
                 {"OFF", "grid.off", write_off},
                 {"STL, binary", "grid.stl", write_stl},
                 {"GLB", "grid.glb", write_glb}};
    const double triangles = argc > 1 ? strtod(argv[1], NULL) : 1e6;
    const long runs = argc > 2 ? strtol(argv[2], NULL, 10) : 5;
    if (!(triangles >= 2 && triangles <= 1e8) || runs < 1 || runs > MAX_RUNS) {
        (void)fprintf(stderr, "usage: %s [TRIANGLES [RUNS]]\n", argv[0]);
        return 2;
    }
    side = (uint32_t)ceil(sqrt(triangles / 2));
    char folder[PATH_MAX];
    const char *base = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/glpick-bench-XXXXXX", base ? base : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return 1;
    }
    printf("Loading %u triangles; median of %ld runs; Assimp %u.%u without post-processing\n\n"
           "| File | glpick, s | Assimp, s | Speed-up | glpick, MB | Assimp, MB "
           "| With the BVH, s | With the BVH, MB |\n|---|---|---|---|---|---|---|---|\n",
           triangle_count(), runs, aiGetVersionMajor(), aiGetVersionMinor());
    bool done = true;
    for (size_t i = 0; i < sizeof files / sizeof *files && done; i++) {
        FILE *file = fopen(files[i].name, "wb");
        if (file)
            files[i].write(file);
        done =
            file && fclose(file) == 0 && compare_loads(files[i].title, files[i].name, (size_t)runs);
        (void)remove(files[i].name);
        if (!done)
            (void)fprintf(stderr, "%s could not be written, or did not load whole\n",
                          files[i].title);
    }
    (void)remove(folder);
    return !done;
}
