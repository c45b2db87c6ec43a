/* A libFuzzer target. The input becomes the file FUZZ_WRITES, beside the samples' assets, and
 * FUZZ_LOADS is loaded. What loads must go into a scene, and what is saved must load again. */
#include "formats/samples.h"
#include "formats/scratch.h"

#include <glpick/formats.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PARTS = 64, MAX_VERTICES = 4096 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static glpick_error error;
static char scratch[PATH_MAX];

static void require(bool condition, const char *what) {
    if (condition)
        return;
    (void)fprintf(stderr, "failed: %s (last error: %s)\n", what, error.message);
    abort();
}

static void check_message(void *context, const char *message) {
    (void)context;
    require(*message, "a message is not empty");
    for (; *message; message++)
        require((unsigned char)*message >= ' ', "a message has no control characters");
}

static void remove_scratch(void) {
    scratch_leave(NULL);
}

/* libFuzzer writes its findings by relative paths, so the working folder must stay its own. */
static void set_up(void) {
    char home[PATH_MAX];
    require(getcwd(home, sizeof home) && scratch_enter(NULL) == 0 &&
                write_samples(SAMPLES, SAMPLE_COUNT) &&
                write_samples(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT) &&
                getcwd(scratch, sizeof scratch) && chdir(home) == 0 && atexit(remove_scratch) == 0,
            "the scratch folder is made");
}

/* Valid until the next call. */
static const char *in_scratch(const char *name) {
    static char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", scratch, name);
    return path;
}

static glpick_object_info info_of(glpick_scene *scene, glpick_object object) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    require(glpick_object_get_info(scene, object, &info) == GLPICK_OK, "an object has info");
    return info;
}

static void save_and_load(const glpick_model *model, glpick_scene *scene,
                          const glpick_object *objects, const char *path) {
    const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc), .warning = check_message};
    if (glpick_model_save(model, scene, objects, path, &desc, &error) < 0) {
        check_message(NULL, error.message);
        return;
    }
    glpick_model *again;
    require(glpick_model_load(path, NULL, &again, &error) == GLPICK_OK, "a saved file loads");
    glpick_model_destroy(again);
}

/* Exports the first instance, as a mesh or as a cloud. */
static void export_and_load(const glpick_placed_model *placed, glpick_scene *scene, bool as_cloud,
                            const char *path) {
    glpick_selection *selection = glpick_selection_create(scene, GLPICK_ELEMENT_OBJECT);
    const glpick_element element = {.object = placed->objects[0]};
    const glpick_export_desc what = {GLPICK_SIZED(glpick_export_desc), .selection = selection,
                                     .models = placed, .model_count = 1};
    const glpick_save_desc desc = {GLPICK_SIZED(glpick_save_desc), .warning = check_message};
    glpick_model *again = NULL;
    if (glpick_selection_edit(selection, GLPICK_ADD, &element, 1) == GLPICK_OK && as_cloud)
        require(glpick_selection_convert(selection, GLPICK_ELEMENT_VERTEX, false) == GLPICK_OK,
                "an object has vertices");
    if (glpick_selection_save(scene, &what, path, &desc, &error) < 0)
        check_message(NULL, error.message);
    else
        require(glpick_model_load(path, NULL, &again, &error) == GLPICK_OK, "an export loads");
    glpick_model_destroy(again);
    glpick_selection_destroy(selection);
}

static void use(const glpick_model *model, size_t choice) {
    static const char *const own[] = {NULL,      "out.obj",  "out.ply", "out.stl",
                                      "out.off", "out.gltf", "out.glb", "out.xyz"};
    /* With an odd number of them, each is used for both a mesh and a cloud. */
    static const char *const written[] = {"out.obj", "out.ply", "out.stl", "out.xyz", "out.xyz"};
    glpick_object objects[MAX_PARTS];
    const uint32_t parts = glpick_model_part_count(model);
    if (!parts || parts > MAX_PARTS)
        return;
    glpick_scene *scene = glpick_scene_create(NULL);
    require(glpick_model_add(model, scene, NULL, objects, &error) == GLPICK_OK,
            "a model goes into a scene");
    double vertices = 0;
    for (uint32_t i = 0; i < parts; i++) {
        const glpick_object_info info = info_of(scene, objects[i]);
        vertices += (double)info.vertex_count * info.instance_count;
    }
    const uint32_t count = info_of(scene, objects[0]).vertex_count;
    if (count && vertices > 0 && vertices <= MAX_VERTICES) {
        export_and_load(&(glpick_placed_model){model, objects}, scene, choice % 2,
                        in_scratch(written[choice % 5]));
        const glpick_move_desc move = {
            GLPICK_SIZED(glpick_move_desc), .positions = (float[]){0.25f, 3, 0},
            .vertices = &(uint32_t){(uint32_t)(choice % count)}, .count = 1};
        require(glpick_object_move_vertices(scene, objects[0], &move) == GLPICK_OK, "a move works");
        save_and_load(model, scene, objects, in_scratch(own[glpick_model_format(model)]));
        save_and_load(model, scene, objects, in_scratch(written[choice % 5]));
    }
    glpick_scene_destroy(scene);
}

/* The primitive is triangles, or points if the stream's header says so. */
static void write_around_draco(FILE *file, const uint8_t *data, size_t size) {
    (void)fprintf(
        file,
        "\"meshes\":[{\"primitives\":[{\"mode\":%d,\"attributes\":{\"POSITION\":0,\"NORMAL\":1},"
        "\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":0,"
        "\"attributes\":{\"POSITION\":0,\"NORMAL\":1}}}}]}],"
        "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":3},"
        "{\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}]",
        size > 7 && data[7] ? GLPICK_TRIANGLES : GLPICK_POINTS, size);
}

/* The input's first four bytes choose the mode, the filter, the stride and the count. */
static void write_around_meshopt(FILE *file, const uint8_t *data, size_t size) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
    uint8_t choices[4] = {0};
    const size_t start = size < sizeof choices ? size : sizeof choices;
    memcpy(choices, data, start);
    (void)fprintf(
        file,
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],"
        "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":256},"
        "{\"bufferView\":0,\"componentType\":5121,\"type\":\"SCALAR\",\"count\":%d}],"
        "\"bufferViews\":[{\"buffer\":1,\"extensions\":{\"EXT_meshopt_compression\":{\"buffer\":0,"
        "\"byteOffset\":%zu,\"byteLength\":%zu,\"mode\":\"%s\",\"filter\":\"%s\","
        "\"byteStride\":%d,\"count\":%d}}}]",
        choices[3], start, size - start, modes[choices[0] % 3], filters[choices[1] % 4], choices[2],
        choices[3]);
}

/* A compressed stream is fuzzed alone, in a glTF file that is written to suit it. */
static void write_around_stream(const uint8_t *data, size_t size) {
    FILE *file = fopen(in_scratch(FUZZ_LOADS), "w");
    require(file, "the file round the stream is made");
    (void)fprintf(file,
                  "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
                  "\"buffers\":[{\"uri\":\"" FUZZ_WRITES "\",\"byteLength\":%zu},{}],",
                  size);
    (strstr(FUZZ_WRITES, "draco") ? write_around_draco : write_around_meshopt)(file, data, size);
    require(fputs("}", file) >= 0 && fclose(file) == 0, "the file round the stream is written");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*scratch)
        set_up();
    if (strstr(FUZZ_WRITES, ".stream"))
        write_around_stream(data, size);
    FILE *file = fopen(in_scratch(FUZZ_WRITES), "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0,
            "the input is written");
    const glpick_load_desc desc = {GLPICK_SIZED(glpick_load_desc), .warning = check_message};
    glpick_model *model;
    if (glpick_model_load(in_scratch(FUZZ_LOADS), &desc, &model, &error) < 0)
        check_message(NULL, error.message);
    else if (strcmp(FUZZ_WRITES, "leaf.png") != 0)
        use(model, size);
    glpick_model_destroy(model);
    return 0;
}
