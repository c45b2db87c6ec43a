#include "formats/gltf/document.h"

#include "base/utf8.h"
#include "formats/foreign.h"
#include "formats/gltf/json_text.h"
#include "formats/lexer.h"

#include <stdarg.h>
#include <stdio.h>

enum { BASE_BUDGET = 64 << 20, MAX_EXPANSION = 256 };

#define IS_VERSION_1 "the file is glTF 1.0, and only 2.0 can be read: " GP_USE_PYTHON

static bool starts_binary_chunk(gp_span source, size_t at) {
    return at + GP_GLB_CHUNK_HEADER_SIZE <= source.size &&
           memcmp(source.start + at + 4, "BIN", 4) == 0;
}

/* Moves `*at` past the chunk that starts there. `length` is what the file's header says. */
static glpick_status take_chunk(gp_job *job, size_t length, size_t *at, gp_span *chunk) {
    const gp_span source = job->source;
    const char *header = source.start + *at;
    *at += GP_GLB_CHUNK_HEADER_SIZE;
    *chunk = (gp_span){source.start + *at, gp_read_uint32(header, false)};
    if (chunk->size <= source.size - *at) {
        *at += chunk->size;
        return GLPICK_OK;
    }
    if (length > source.size)
        return GP_CORRUPT(job, source.start + source.size,
                          "the file is cut short: its header says %zu bytes", length);
    return GP_CORRUPT(job, header, "a chunk of %zu bytes runs past the end", chunk->size);
}

/* Some exporters leave the chunks' padding out of their lengths, or count padding that they do not
 * write. So the file's own length yields to whole chunks. */
static glpick_status split_chunks(gp_gltf *gltf) {
    gp_job *job = gltf->job;
    const char *const start = job->source.start;
    const size_t size = job->source.size;
    if (size < GP_GLB_HEADER_SIZE + GP_GLB_CHUNK_HEADER_SIZE)
        return GP_CORRUPT(job, start + size, "the file is cut short: it ends in the GLB header");
    if (memcmp(start, "glTF", 4) != 0)
        return GP_CORRUPT(job, start, "a GLB file must start with \"glTF\"");
    const uint32_t version = gp_read_uint32(start + 4, false);
    const size_t length = gp_read_uint32(start + 8, false);
    if (version == 1)
        return GP_REFUSE(job, IS_VERSION_1);
    if (version != 2)
        return GP_REFUSE(job, "the file is GLB version %u: only version 2 can be read", version);
    size_t at = GP_GLB_HEADER_SIZE;
    if (memcmp(start + at + 4, "JSON", 4) != 0)
        return GP_CORRUPT(job, start + at, "the first chunk is not JSON");
    GP_TRY(take_chunk(job, length, &at, &gltf->json));
    const size_t padding = (4 - at % 4) % 4;
    const bool omits_padding =
        !starts_binary_chunk(job->source, at) && starts_binary_chunk(job->source, at + padding);
    gltf->json.size += omits_padding ? padding : 0;
    at += omits_padding ? padding : 0;
    while ((!gltf->binary.start && starts_binary_chunk(job->source, at)) ||
           at + GP_GLB_CHUNK_HEADER_SIZE <= (length < size ? length : size)) {
        const bool is_binary = !gltf->binary.start && starts_binary_chunk(job->source, at);
        gp_span other;
        GP_TRY(take_chunk(job, length, &at, is_binary ? &gltf->binary : &other));
    }
    const size_t padded_end = (at + 3) / 4 * 4;
    if (length > size && length > padded_end + padding)
        return GP_CORRUPT(job, start + size, "the file is cut short: its header says %zu bytes",
                          length);
    const bool is_sloppy = omits_padding || length < at || length > size;
    gltf->glb_length = !is_sloppy ? length : padded_end < size ? padded_end : size;
    if (is_sloppy)
        gp_job_warn(job, NULL, "the GLB's lengths and padding disagree, but its chunks are whole");
    if (gltf->glb_length < size)
        gp_job_warn(job, start + gltf->glb_length,
                    "%zu bytes follow the last chunk, and are not read", size - gltf->glb_length);
    return GLPICK_OK;
}

static glpick_status parse_json(gp_gltf *gltf) {
    gp_job *job = gltf->job;
    gp_lexer lexer = gp_lexer_open(job, gltf->json, 0);
    while (lexer.end > lexer.at && !lexer.end[-1])
        lexer.end--;
    const size_t size = (size_t)(lexer.end - lexer.at);
    const size_t valid_size = gp_utf8_repair(lexer.at, size, NULL);
    char *valid = NULL;
    if (valid_size != size) {
        valid = gp_allocate(&job->allocator, valid_size, 1);
        if (!valid)
            return GP_NO_MEMORY(job);
        gp_utf8_repair(lexer.at, size, valid);
    }
    json_error_t error;
    gltf->root = json_loadb(valid ? valid : lexer.at, valid_size,
                            JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    gp_free(&job->allocator, valid);
    if (!gltf->root) {
        const char *at = (size_t)error.position < size ? lexer.at + error.position : lexer.end;
        if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
            return GP_NO_MEMORY(job);
        if (json_error_code(&error) == json_error_stack_overflow)
            return GP_TOO_LARGE(job, at, "the JSON is nested deeper than the limit of %d",
                                JSON_PARSER_MAX_DEPTH);
        return GP_CORRUPT(job, at, "the JSON is cut or corrupt: %s", error.text);
    }
    /* Jansson lets a zero byte pass after a number. */
    GP_TRY(gp_lexer_check(&lexer));
    gp_lexer_next(&lexer);
    gltf->root_text = lexer.at;
    return GLPICK_OK;
}

static bool is_supported(const char *extension) {
    static const char *const names[] = {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                                        "KHR_node_visibility",   GP_DRACO_EXTENSION,
                                        GP_MESHOPT_EXTENSION,    "KHR_lights_punctual"};
    /* Materials change how a surface is lit, and a texture that cannot be read is only a warning.
     */
    static const char *const families[] = {"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                           "MSFT_texture_"};
    for (size_t i = 0; i < GP_COUNT_OF(names); i++)
        if (strcmp(extension, names[i]) == 0)
            return true;
    for (size_t i = 0; i < GP_COUNT_OF(families); i++)
        if (strncmp(extension, families[i], strlen(families[i])) == 0)
            return true;
    return false;
}

static glpick_status check_version(gp_gltf *gltf) {
    const gp_gltf_item top = {.json = gltf->root}, asset = gp_gltf_member(top, "asset");
    const gp_span version = gp_gltf_string(asset, "version");
    if (version.start && (version.start[0] != '2' || gp_is_digit(version.start[1])))
        return GP_REFUSE(gltf->job,
                         "the file is glTF %.*s, and only 2.0 can be read: " GP_USE_PYTHON,
                         GP_QUOTE(version));
    if (version.start)
        return GLPICK_OK;
    /* Version 1.0 needed no `asset`, and kept its lists as objects. */
    const json_t *accessors = gp_gltf_member(top, "accessors").json;
    const json_t *scenes = gp_gltf_member(top, "scenes").json;
    if (json_is_object(accessors) || json_is_object(scenes))
        return GP_REFUSE(gltf->job, IS_VERSION_1);
    const double number = json_number_value(gp_gltf_member(asset, "version").json);
    if (number >= 1 && number < 2)
        return GP_REFUSE(gltf->job, IS_VERSION_1);
    if (number != 2)
        return GP_GLTF_CORRUPT(gltf, top, "the JSON has no asset.version, so it is not glTF");
    gp_job_warn(gltf->job, NULL, "asset.version is a number, and is read as \"2.0\"");
    return GLPICK_OK;
}

static glpick_status check_kind(gp_gltf *gltf) {
    static const char *const lists[] = {
        "accessors", "buffers",  "bufferViews", "images", "materials", "meshes",
        "nodes",     "samplers", "scenes",      "skins",  "textures",  "extensionsRequired"};
    const gp_gltf_item top = {.json = gltf->root};
    GP_TRY(check_version(gltf));
    gp_gltf_item list;
    for (size_t i = 0; i < GP_COUNT_OF(lists); i++)
        GP_TRY(gp_gltf_array(gltf, top, lists[i], &list));
    for (size_t i = 0; i < gp_gltf_count(gltf, "extensionsRequired"); i++) {
        const char *name = json_string_value(gp_gltf_entry(gltf, "extensionsRequired", i).json);
        if (name && !is_supported(name))
            return GP_REFUSE(gltf->job,
                             "the file needs the extension %.120s, which is not supported", name);
        gltf->requires_draco |= name && strcmp(name, GP_DRACO_EXTENSION) == 0;
        gltf->requires_meshopt |= name && strcmp(name, GP_MESHOPT_EXTENSION) == 0;
    }
    return GLPICK_OK;
}

glpick_status gp_gltf_open(gp_job *job, glpick_model *model, gp_gltf *gltf) {
    *gltf = (gp_gltf){.job = job, .model = model, .budget = BASE_BUDGET};
    gp_gltf_grow_budget(gltf, model->source.size);
    job->source = model->source;
    job->binary = model->format == GLPICK_FORMAT_GLB;
    if (job->binary)
        GP_TRY(split_chunks(gltf));
    else
        gltf->json = model->source;
    GP_TRY(parse_json(gltf));
    GP_TRY(check_kind(gltf));
    model->buffers =
        gp_model_allocate(job, model, gp_gltf_count(gltf, "buffers"), sizeof *model->buffers);
    gltf->decoded_views = gp_allocate_zeroed(&job->allocator, gp_gltf_count(gltf, "bufferViews"),
                                             sizeof *gltf->decoded_views);
    gltf->decoded_accessors = gp_allocate_zeroed(&job->allocator, gp_gltf_count(gltf, "accessors"),
                                                 sizeof *gltf->decoded_accessors);
    return GP_ALLOCATED(job, model->buffers && gltf->decoded_views && gltf->decoded_accessors);
}

void gp_gltf_fail(gp_gltf *gltf, gp_gltf_item item, glpick_status status, const char *format, ...) {
    char cause[500];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!item.list) {
        gp_job_fail(gltf->job, status, gltf->root_text, "%s", cause);
        return;
    }
    const char *at = gp_json_first(gp_json_member(gltf->root_text, item.list));
    for (uint32_t i = 0; i < item.index; i++)
        at = gp_json_next(at);
    gp_job_fail(gltf->job, status, at, "%s[%u]: %s", item.list, item.index, cause);
}

void gp_gltf_grow_budget(gp_gltf *gltf, size_t bytes) {
    gltf->budget += (uint64_t)bytes * MAX_EXPANSION;
}

glpick_status gp_gltf_spend(gp_gltf *gltf, gp_gltf_item item, uint64_t count, uint64_t size) {
    if (size && count > gltf->budget / size)
        return GP_GLTF_FAIL(gltf, item, GLPICK_ERROR_LIMIT,
                            "the model expands past the limit of %d MiB and %d times the size of "
                            "its files",
                            BASE_BUDGET >> 20, MAX_EXPANSION);
    gltf->budget -= count * size;
    return GLPICK_OK;
}

glpick_status gp_gltf_allocate(gp_gltf *gltf, gp_gltf_item item, size_t count, size_t size,
                               void **block) {
    GP_TRY(gp_gltf_spend(gltf, item, count, size));
    *block = gp_model_allocate(gltf->job, gltf->model, count, size);
    return *block ? GLPICK_OK : GLPICK_ERROR_MEMORY;
}

size_t gp_gltf_count(const gp_gltf *gltf, const char *list) {
    return json_array_size(json_object_get(gltf->root, list));
}

gp_gltf_item gp_gltf_entry(const gp_gltf *gltf, const char *list, size_t index) {
    return (gp_gltf_item){json_array_get(json_object_get(gltf->root, list), index), list,
                          (uint32_t)index};
}

gp_gltf_item gp_gltf_member(gp_gltf_item item, const char *key) {
    item.json = json_object_get(item.json, key);
    if (json_is_null(item.json))
        item.json = NULL;
    return item;
}

gp_gltf_item gp_gltf_element(gp_gltf_item array, size_t index) {
    array.json = json_array_get(array.json, index);
    return array;
}

gp_gltf_item gp_gltf_extension(gp_gltf_item item, const char *name) {
    return gp_gltf_member(gp_gltf_member(item, "extensions"), name);
}

gp_span gp_gltf_string(gp_gltf_item item, const char *key) {
    const json_t *value = json_object_get(item.json, key);
    return (gp_span){json_string_value(value), json_string_length(value)};
}

glpick_status gp_gltf_name(gp_gltf *gltf, gp_gltf_item item, const char **name) {
    const gp_span text = gp_gltf_string(item, "name");
    *name = NULL;
    return text.size ? gp_model_text(gltf->job, gltf->model, text, name) : GLPICK_OK;
}

static bool is_whole(const json_t *json, uint64_t *value) {
    const double number = json_number_value(json);
    if (!json_is_number(json) || !(number >= 0 && number <= 0x1p53))
        return false;
    *value = (uint64_t)number;
    return (double)*value == number;
}

glpick_status gp_gltf_integer(gp_gltf *gltf, gp_gltf_item item, const char *key, uint64_t fallback,
                              uint64_t *value) {
    const json_t *json = gp_gltf_member(item, key).json;
    *value = fallback;
    if (!json && fallback == GP_GLTF_REQUIRED)
        return GP_GLTF_CORRUPT(gltf, item, "%s is missing", key);
    if (json && !is_whole(json, value))
        return GP_GLTF_CORRUPT(gltf, item, "%s must be a whole number, 0 or more", key);
    return GLPICK_OK;
}

glpick_status gp_gltf_numbers(gp_gltf *gltf, gp_gltf_item item, const char *key, double *values,
                              size_t count) {
    const json_t *array = gp_gltf_member(item, key).json;
    for (size_t i = 0; array && i < count; i++) {
        const json_t *number = json_array_get(array, i);
        values[i] = json_number_value(number);
        if (json_array_size(array) != count || !json_is_number(number) ||
            !gp_is_coordinate(values[i]))
            return GP_GLTF_CORRUPT(gltf, item, "%s must be %zu numbers of at most 1e30", key,
                                   count);
    }
    return GLPICK_OK;
}

glpick_status gp_gltf_array(gp_gltf *gltf, gp_gltf_item item, const char *key,
                            gp_gltf_item *array) {
    *array = gp_gltf_member(item, key);
    if (array->json && !json_is_array(array->json))
        return GP_GLTF_CORRUPT(gltf, item, "%s must be an array", key);
    return GLPICK_OK;
}

glpick_status gp_gltf_resolve(gp_gltf *gltf, gp_gltf_item number, const char *what,
                              const char *list, gp_gltf_item *target) {
    uint64_t index;
    if (!is_whole(number.json, &index))
        return GP_GLTF_CORRUPT(gltf, number, "%s must be a whole number, 0 or more", what);
    if (index >= gp_gltf_count(gltf, list))
        return GP_GLTF_CORRUPT(gltf, number, "%s is %llu, but the file has %zu %s", what,
                               (unsigned long long)index, gp_gltf_count(gltf, list), list);
    *target = gp_gltf_entry(gltf, list, (size_t)index);
    return json_is_object(target->json) ? GLPICK_OK
                                        : GP_GLTF_CORRUPT(gltf, *target, "it must be an object");
}

glpick_status gp_gltf_resolve_member(gp_gltf *gltf, gp_gltf_item item, const char *key,
                                     const char *list, gp_gltf_item *target) {
    *target = gp_gltf_member(item, key);
    return target->json ? gp_gltf_resolve(gltf, *target, key, list, target) : GLPICK_OK;
}
