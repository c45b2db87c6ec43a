/* The command render. It writes all of its files or none. */
#include "base/ascii.h"
#include "cli/commands.h"
#include "common/png.h"
#include "render/render.h"

#include <stdlib.h>

/* The arrays, in NumPy's terms. The other outputs are pictures. */
static const struct {
    char type; /* 'i' or 'f', or 0 for a picture */
    size_t value_size, channels;
} arrays[OUTPUT_COUNT] = {[OUTPUT_IDS] = {'i', sizeof(int32_t), 4},
                          [OUTPUT_DEPTH] = {'f', sizeof(float), 1},
                          [OUTPUT_WEIGHTS] = {'f', sizeof(float), 3},
                          [OUTPUT_WEIGHT_CORNERS] = {'i', sizeof(int32_t), 3},
                          [OUTPUT_POSITIONS] = {'f', sizeof(double), 3},
                          [OUTPUT_NORMALS] = {'f', sizeof(float), 3}};

typedef struct render_outputs {
    int width, height;
    size_t pixel_count;
    gp_atomic_file files[OUTPUT_COUNT];
} render_outputs;

/* NumPy's format, version 1.0. */
static void write_npy(const render_outputs *outputs, int output, const void *values) {
    enum { HEADER_SIZE = 128, PREFIX_SIZE = 10 };
    FILE *stream = outputs->files[output].stream;
    const size_t value_size = arrays[output].value_size, channels = arrays[output].channels;
    const uint16_t one = 1;
    const char order = *(const char *)&one ? '<' : '>';
    char shape[24] = "", fields[HEADER_SIZE];
    if (channels > 1)
        (void)snprintf(shape, sizeof shape, ", %zu", channels);
    (void)snprintf(fields, sizeof fields,
                   "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%d, %d%s), }", order,
                   arrays[output].type, value_size, outputs->height, outputs->width, shape);
    const unsigned char prefix[PREFIX_SIZE] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - PREFIX_SIZE, 0};
    (void)fwrite(prefix, 1, sizeof prefix, stream);
    (void)fprintf(stream, "%-*s\n", HEADER_SIZE - PREFIX_SIZE - 1, fields);
    (void)fwrite(values, value_size * channels, outputs->pixel_count, stream);
}

/* Black for the background, and never near black for anything else. */
static void false_color(const int32_t id[4], uint8_t rgb[3]) {
    uint32_t hash = 0;
    for (int i = 0; i < 4; i++) {
        hash = (hash + (uint32_t)id[i] + 1) * 0x9E3779B1u;
        hash ^= hash >> 15;
    }
    for (int i = 0; i < 3; i++)
        rgb[i] = id[0] < 0 ? 0 : (uint8_t)(64 + (hash >> 8 * i & 0xFF) * 3 / 4);
}

static bool write_id_image(FILE *stream, const render_outputs *outputs, const int32_t *ids,
                           glpick_error *error) {
    uint8_t *rgb = malloc(3 * outputs->pixel_count);
    if (!rgb)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < outputs->pixel_count; i++)
        false_color(ids + 4 * i, rgb + 3 * i);
    const bool done = png_encode(stream, rgb, outputs->width, outputs->height, 3, error);
    free(rgb);
    return done;
}

static bool render_maps(session *state, const request *wanted, void *const values[OUTPUT_COUNT],
                        glpick_error *error) {
    glpick_picker *picker = session_picker(state, GLPICK_ENGINE_COLOR, error);
    const glpick_map_desc maps = {GLPICK_SIZED(glpick_map_desc),
                                  .flags = wanted->pass_blended ? GLPICK_PASS_BLENDED : 0,
                                  .ids = values[OUTPUT_IDS],
                                  .depths = values[OUTPUT_DEPTH],
                                  .weights = values[OUTPUT_WEIGHTS],
                                  .weight_corners = values[OUTPUT_WEIGHT_CORNERS],
                                  .positions = values[OUTPUT_POSITIONS],
                                  .normals = values[OUTPUT_NORMALS]};
    return picker &&
           picker_succeeded(picker, glpick_render_maps(picker, session_view(state), &maps), error);
}

static bool write_maps(session *state, const request *wanted, const render_outputs *outputs,
                       glpick_error *error) {
    FILE *id_image = outputs->files[OUTPUT_ID_IMAGE].stream;
    void *values[OUTPUT_COUNT] = {0};
    bool done = true, any = false;
    for (int i = 0; done && i < OUTPUT_COUNT; i++) {
        if (!arrays[i].type || !(outputs->files[i].stream || (i == OUTPUT_IDS && id_image)))
            continue;
        values[i] = calloc(outputs->pixel_count, arrays[i].value_size * arrays[i].channels);
        done = values[i] || FAIL_MEMORY(error);
        any = true;
    }
    done = done && (!any || render_maps(state, wanted, values, error));
    if (done && id_image)
        done = write_id_image(id_image, outputs, values[OUTPUT_IDS], error);
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        if (done && values[i] && outputs->files[i].stream)
            write_npy(outputs, i, values[i]);
        free(values[i]);
    }
    return done;
}

static bool write_shaded_image(session *state, const annotations *marked,
                               const render_outputs *outputs, glpick_error *error) {
    FILE *stream = outputs->files[OUTPUT_IMAGE].stream;
    if (!stream)
        return true;
    const glpick_gl_loader loader = session_gl(state, error);
    if (!loader)
        return false;
    uint8_t *rgba = calloc(outputs->pixel_count, 4);
    if (!rgba)
        return FAIL_MEMORY(error);
    const bool done =
        render_image(state->doc, marked, session_view(state), loader, rgba, error) == GLPICK_OK &&
        png_encode(stream, rgba, outputs->width, outputs->height, 4, error);
    free(rgba);
    return done;
}

/* A name with no extension, such as a pipe's, promises no format. */
static void warn_of_extension(session *state, const char *path, bool is_array) {
    const char *extension = strrchr(path, '.'), *usual = is_array ? ".npy" : ".png";
    if (extension && !strpbrk(extension, "/\\") && !gp_ascii_equal(extension, usual))
        session_warn(state, "%s holds %s, whatever its extension; the usual one is %s", path,
                     is_array ? "a NumPy array" : "a PNG picture", usual);
}

bool answer_render(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    const int32_t *size = state->current.view.viewport + 2;
    if ((uint64_t)size[0] * (uint64_t)size[1] > GLPICK_MAX_MAP_PIXELS)
        return FAIL_ARGUMENT(error, "the size %dx%d is past the limit of %u pixels (16384x16384)",
                             size[0], size[1], GLPICK_MAX_MAP_PIXELS);
    render_outputs outputs = {
        .width = size[0], .height = size[1], .pixel_count = (size_t)size[0] * (size_t)size[1]};
    const char *const *paths = wanted->output_paths;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (paths[i] && !session_check_output(state, wanted, paths[i], error))
            return false;
    annotations marked = {0};
    bool done = !wanted->selection_file || session_read_selection(state, wanted, &marked, error);
    for (int i = 0; done && i < OUTPUT_COUNT; i++)
        done = !paths[i] || output_file_open(&outputs.files[i], paths[i], error);
    done = done && write_maps(state, wanted, &outputs, error) &&
           write_shaded_image(state, wanted->selection_file ? &marked : NULL, &outputs, error);
    annotations_release(&marked);
    for (int i = 0; done && i < OUTPUT_COUNT; i++)
        done = output_file_finish(&outputs.files[i], error);
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        done = done && output_file_commit(&outputs.files[i], error);
        gp_atomic_file_discard(&outputs.files[i]);
    }
    for (int i = 0; done && i < OUTPUT_COUNT; i++)
        if (paths[i])
            warn_of_extension(state, paths[i], arrays[i].type != 0);
    if (done)
        gp_text_add(out, ANSWER_DONE);
    return done;
}
