#include "formats/gltf/accessor.h"

#include "formats/gltf/meshopt.h"
#include "formats/gltf/uri.h"

#include <assert.h>

static glpick_status read_buffer_file(gp_gltf *gltf, gp_span uri, gp_span *data, const char **why) {
    gp_job *job = gltf->job;
    char path[GP_PATH_SIZE];
    *why = gp_uri_find(&gltf->model->folder, uri, path);
    if (*why)
        return GLPICK_ERROR_IO;
    uint32_t number;
    GP_TRY(gp_keys_add(job, &gltf->buffer_paths, path, strlen(path), &number));
    if (number == gltf->buffers_by_path.count) {
        gp_bytes bytes;
        GP_TRY(gp_model_read_file(job, gltf->model, path, &bytes, why));
        gp_model_keep(gltf->model, bytes.start);
        gp_gltf_grow_budget(gltf, bytes.size);
        GP_TRY(GP_JOB_PUSH(job, gltf->buffers_by_path, (gp_span){bytes.start, bytes.size}));
    }
    *data = gltf->buffers_by_path.items[number];
    return GLPICK_OK;
}

static glpick_status read_buffer(gp_gltf *gltf, gp_gltf_item buffer, gp_span *data) {
    const gp_span uri = gp_gltf_string(buffer, "uri");
    const char *why;
    if (!uri.start) {
        if (buffer.index || !gltf->binary.start)
            return GP_GLTF_CORRUPT(gltf, buffer, "it has no uri, and no GLB chunk holds it");
        *data = gltf->binary;
    } else if (gp_uri_is_data(uri)) {
        gp_bytes bytes;
        const glpick_status status = gp_uri_decode_data(gltf->job, uri, &bytes, &why);
        if (status < 0)
            return status == GLPICK_ERROR_MEMORY ? status
                                                 : GP_GLTF_FAIL(gltf, buffer, status, "%s", why);
        *data = (gp_span){gp_model_keep(gltf->model, bytes.start), bytes.size};
    } else {
        const glpick_status status = read_buffer_file(gltf, uri, data, &why);
        if (status < 0 && status != GLPICK_ERROR_MEMORY)
            gp_gltf_fail(gltf, buffer, status, "cannot read \"%.*s\": %s", GP_QUOTE(uri), why);
        return status;
    }
    return GLPICK_OK;
}

/* `view` has a buffer, a byteOffset and a byteLength. */
static glpick_status open_range(gp_gltf *gltf, gp_gltf_item view, gp_span *bytes,
                                uint32_t *buffer) {
    gp_gltf_item owner;
    uint64_t offset, size, buffer_size;
    GP_TRY(gp_gltf_resolve(gltf, gp_gltf_member(view, "buffer"), "buffer", "buffers", &owner));
    GP_TRY(gp_gltf_integer(gltf, view, "byteOffset", 0, &offset));
    GP_TRY(gp_gltf_integer(gltf, view, "byteLength", GP_GLTF_REQUIRED, &size));
    GP_TRY(gp_gltf_integer(gltf, owner, "byteLength", GP_GLTF_REQUIRED, &buffer_size));
    gp_span *data = &gltf->model->buffers[owner.index];
    if (!data->start)
        GP_TRY(read_buffer(gltf, owner, data));
    if (data->size < buffer_size) {
        const gp_span uri = gp_gltf_string(owner, "uri");
        const gp_span name = uri.start && !gp_uri_is_data(uri) ? uri : (gp_span){"its data", 8};
        return GP_GLTF_CORRUPT(gltf, owner, "%.*s is cut short: it ends at byte %zu of %llu",
                               GP_QUOTE(name), data->size, (unsigned long long)buffer_size);
    }
    if (offset + size > buffer_size)
        return GP_GLTF_CORRUPT(gltf, view, "it ends at byte %llu of a buffer of %llu",
                               (unsigned long long)(offset + size),
                               (unsigned long long)buffer_size);
    *bytes = (gp_span){data->start + offset, (size_t)size};
    *buffer = owner.index;
    return GLPICK_OK;
}

/* A compressed view may have its plain bytes too, in a fallback buffer that is often not shipped.
 */
static bool has_fallback(const gp_gltf *gltf, gp_gltf_item view) {
    const double number = json_number_value(gp_gltf_member(view, "buffer").json);
    if (gltf->requires_meshopt || !(number >= 0 && number < (double)gp_gltf_count(gltf, "buffers")))
        return false;
    const gp_span uri = gp_gltf_string(gp_gltf_entry(gltf, "buffers", (size_t)number), "uri");
    char path[GP_PATH_SIZE];
    return gltf->model->buffers[(size_t)number].start || (!uri.start && number == 0) ||
           (uri.start && (gp_uri_is_data(uri) || !gp_uri_find(&gltf->model->folder, uri, path)));
}

glpick_status gp_gltf_view(gp_gltf *gltf, gp_gltf_item view, gp_span *bytes, uint32_t *buffer) {
    const gp_gltf_item meshopt = gp_gltf_extension(view, GP_MESHOPT_EXTENSION);
    gp_span *decoded = &gltf->decoded_views[view.index];
    if (!meshopt.json || (!decoded->start && has_fallback(gltf, view)))
        return open_range(gltf, view, bytes, buffer);
    if (!decoded->start) {
        GP_TRY(open_range(gltf, meshopt, bytes, buffer));
        GP_TRY(gp_meshopt_decode(gltf, meshopt, *bytes, decoded));
    }
    *bytes = *decoded;
    *buffer = GLPICK_NONE;
    return GLPICK_OK;
}

/* `item` has a bufferView and a byteOffset. */
static glpick_status open_slice(gp_gltf *gltf, gp_gltf_item item, size_t count, size_t size,
                                bool strided, gp_gltf_slice *slice) {
    gp_gltf_item view;
    gp_span bytes;
    uint64_t offset, stride = 0;
    GP_TRY(gp_gltf_resolve(gltf, gp_gltf_member(item, "bufferView"), "bufferView", "bufferViews",
                           &view));
    GP_TRY(gp_gltf_view(gltf, view, &bytes, &slice->buffer));
    slice->is_meshopt = gp_gltf_extension(view, GP_MESHOPT_EXTENSION).json;
    GP_TRY(gp_gltf_integer(gltf, item, "byteOffset", 0, &offset));
    if (strided)
        GP_TRY(gp_gltf_integer(gltf, view, "byteStride", 0, &stride));
    stride = stride ? stride : size;
    if (stride < size)
        return GP_GLTF_CORRUPT(gltf, item,
                               "its elements of %zu bytes overlap at a byteStride of %u", size,
                               (unsigned)stride);
    const uint64_t first_end = offset + (count ? size : 0);
    if (first_end > bytes.size || (count && count - 1 > (bytes.size - first_end) / stride))
        return GP_GLTF_CORRUPT(gltf, item,
                               "its %zu elements do not fit in the %zu bytes of bufferViews[%u]",
                               count, bytes.size, view.index);
    slice->first = bytes.start + offset;
    slice->stride = (size_t)stride;
    return GLPICK_OK;
}

enum { GL_BYTE = 5120, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };

static gp_scalar scalar_of(uint64_t component_type) {
    return component_type <= GL_UNSIGNED_INT ? (gp_scalar)(component_type - GL_BYTE) : GP_FLOAT32;
}

static glpick_status read_component_type(gp_gltf *gltf, gp_gltf_item item, gp_scalar *type) {
    uint64_t code;
    GP_TRY(gp_gltf_integer(gltf, item, "componentType", GP_GLTF_REQUIRED, &code));
    if (code < GL_BYTE || code > GL_FLOAT)
        return GP_GLTF_CORRUPT(gltf, item, "componentType %llu is unknown",
                               (unsigned long long)code);
    *type = scalar_of(code);
    return GLPICK_OK;
}

static glpick_status read_element_type(gp_gltf *gltf, gp_accessor *accessor) {
    static const struct {
        const char *name;
        size_t rows, columns;
    } types[] = {{"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
                 {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};
    const char *name = gp_gltf_string(accessor->item, "type").start;
    for (size_t i = 0; name && i < GP_COUNT_OF(types); i++) {
        if (strcmp(name, types[i].name) != 0)
            continue;
        const size_t column = types[i].rows * gp_scalar_size(accessor->type);
        accessor->components = types[i].rows * types[i].columns;
        accessor->element_size =
            types[i].columns == 1 ? column : (column + 3) / 4 * 4 * types[i].columns;
        return GLPICK_OK;
    }
    return GP_GLTF_CORRUPT(gltf, accessor->item, "its type is missing or unknown");
}

static double sparse_index(const gp_accessor *accessor, size_t entry) {
    const gp_gltf_slice *slice = &accessor->sparse_indices;
    return gp_scalar_read(slice->first + entry * slice->stride, accessor->sparse_index_type, false);
}

static glpick_status open_sparse(gp_gltf *gltf, gp_gltf_item sparse, gp_accessor *accessor) {
    const gp_gltf_item indices = gp_gltf_member(sparse, "indices");
    uint64_t count;
    GP_TRY(gp_gltf_integer(gltf, sparse, "count", GP_GLTF_REQUIRED, &count));
    if (count > accessor->count)
        return GP_GLTF_CORRUPT(gltf, sparse, "it has more sparse entries than elements");
    accessor->sparse_count = (size_t)count;
    GP_TRY(read_component_type(gltf, indices, &accessor->sparse_index_type));
    GP_TRY(open_slice(gltf, indices, accessor->sparse_count,
                      gp_scalar_size(accessor->sparse_index_type), false,
                      &accessor->sparse_indices));
    GP_TRY(open_slice(gltf, gp_gltf_member(sparse, "values"), accessor->sparse_count,
                      accessor->element_size, false, &accessor->sparse_values));
    GP_TRY(gp_gltf_spend(gltf, sparse, count, 1));
    double previous = -1;
    for (size_t i = 0; i < count; i++) {
        const double index = sparse_index(accessor, i);
        if (!(index > previous && index < (double)accessor->count))
            return GP_GLTF_CORRUPT(gltf, sparse,
                                   "sparse index %zu is %.17g: they must rise, and stay below %zu",
                                   i, index, accessor->count);
        previous = index;
    }
    return GLPICK_OK;
}

/* A stream knows best how its own elements are stored. */
static void adopt_decoded(const gp_gltf_elements *decoded, gp_accessor *accessor) {
    const bool says_integers = accessor->type != GP_FLOAT32;
    accessor->type = scalar_of(decoded->component_type);
    accessor->normalized = accessor->type != GP_FLOAT32 &&
                           (says_integers ? accessor->normalized : decoded->normalized);
    accessor->count = decoded->count;
    accessor->components = decoded->components;
    accessor->element_size = decoded->components * gp_scalar_size(accessor->type);
    accessor->dense = (gp_gltf_slice){decoded->first, accessor->element_size, GLPICK_NONE, false};
}

glpick_status gp_accessor_open(gp_gltf *gltf, gp_gltf_item item, gp_accessor *accessor) {
    *accessor = (gp_accessor){.item = item};
    uint64_t count;
    GP_TRY(gp_gltf_integer(gltf, item, "count", GP_GLTF_REQUIRED, &count));
    if (count > GLPICK_MAX_COUNT)
        return GP_GLTF_FAIL(gltf, item, GLPICK_ERROR_LIMIT,
                            "its count, %llu, is past the limit of %u", (unsigned long long)count,
                            GLPICK_MAX_COUNT);
    accessor->count = (size_t)count;
    GP_TRY(read_component_type(gltf, item, &accessor->type));
    GP_TRY(read_element_type(gltf, accessor));
    accessor->normalized =
        accessor->type != GP_FLOAT32 && json_is_true(json_object_get(item.json, "normalized"));
    if (gltf->decoded_accessors[item.index].first)
        adopt_decoded(&gltf->decoded_accessors[item.index], accessor);
    else if (gp_gltf_member(item, "bufferView").json)
        GP_TRY(open_slice(gltf, item, accessor->count, accessor->element_size, true,
                          &accessor->dense));
    const gp_gltf_item sparse = gp_gltf_member(item, "sparse");
    return sparse.json ? open_sparse(gltf, sparse, accessor) : GLPICK_OK;
}

glpick_status gp_accessor_open_member(gp_gltf *gltf, gp_gltf_item item, const char *key,
                                      size_t least, size_t most, gp_accessor *accessor) {
    gp_gltf_item target;
    *accessor = (gp_accessor){0};
    GP_TRY(gp_gltf_resolve_member(gltf, item, key, "accessors", &target));
    if (!target.json)
        return GLPICK_OK;
    GP_TRY(gp_accessor_open(gltf, target, accessor));
    if (accessor->components < least || accessor->components > most)
        return GP_GLTF_CORRUPT(gltf, target, "it has %zu components, and %s needs %zu",
                               accessor->components, key, least);
    return GLPICK_OK;
}

glpick_status gp_gltf_attribute(gp_gltf *gltf, gp_gltf_item attributes, const char *name,
                                size_t least, size_t most, size_t vertex_count,
                                gp_accessor *accessor) {
    GP_TRY(gp_accessor_open_member(gltf, attributes, name, least, most, accessor));
    if (accessor->item.json && accessor->count < vertex_count)
        return GP_GLTF_CORRUPT(gltf, attributes, "%s has %zu values, and %zu are needed", name,
                               accessor->count, vertex_count);
    return GLPICK_OK;
}

gp_gltf_slice gp_accessor_find(const gp_accessor *accessor, size_t element) {
    assert(element < accessor->count || !accessor->item.json);
    gp_gltf_slice slice = accessor->dense;
    for (size_t low = 0, high = accessor->sparse_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const double index = sparse_index(accessor, middle);
        if (index == (double)element) {
            slice = accessor->sparse_values;
            element = middle;
            break;
        }
        if (index < (double)element)
            low = middle + 1;
        else
            high = middle;
    }
    if (slice.first)
        slice.first += element * slice.stride;
    return slice;
}

void gp_accessor_read(const gp_accessor *accessor, size_t element, double *values) {
    const char *at = gp_accessor_find(accessor, element).first;
    const size_t size = gp_scalar_size(accessor->type);
    for (size_t i = 0; i < accessor->components; i++) {
        values[i] = at ? gp_scalar_read(at + i * size, accessor->type, false) : 0;
        if (accessor->normalized) {
            values[i] /= gp_scalar_unit(accessor->type);
            values[i] = values[i] < -1 ? -1 : values[i];
        }
    }
}

const void *gp_accessor_packed(const gp_accessor *accessor, gp_scalar type) {
    const uint32_t one = 1;
    const bool little_endian = *(const char *)&one;
    const gp_gltf_slice *slice = &accessor->dense;
    return little_endian && accessor->type == type && !accessor->sparse_count &&
                   slice->stride == accessor->element_size && (uintptr_t)slice->first % 4 == 0
               ? slice->first
               : NULL;
}
