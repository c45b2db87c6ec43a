#include "formats/gltf/meshopt.h"

#if GP_WITH_MESHOPT

#include <meshoptimizer.h>

/* The library asserts what these tables say of strides and counts, so they are checked first. */
typedef struct strides {
    size_t least, most, step;
} strides;

static const struct {
    const char *name;
    int (*decode)(void *out, size_t count, size_t stride, const unsigned char *bytes, size_t size);
    strides allowed;
    size_t count_step;
} MODES[] = {{"ATTRIBUTES", meshopt_decodeVertexBuffer, {4, 256, 4}, 1},
             {"TRIANGLES", meshopt_decodeIndexBuffer, {2, 4, 2}, 3},
             {"INDICES", meshopt_decodeIndexSequence, {2, 4, 2}, 1}};

static const struct {
    const char *name;
    void (*undo)(void *elements, size_t count, size_t stride);
    strides allowed;
} FILTERS[] = {{"NONE", NULL, {2, 256, 2}},
               {"OCTAHEDRAL", meshopt_decodeFilterOct, {4, 8, 4}},
               {"QUATERNION", meshopt_decodeFilterQuat, {8, 8, 8}},
               {"EXPONENTIAL", meshopt_decodeFilterExp, {4, 256, 4}}};

static bool allows(strides allowed, uint64_t stride) {
    return stride >= allowed.least && stride <= allowed.most && stride % allowed.step == 0;
}

glpick_status gp_meshopt_decode(gp_gltf *gltf, gp_gltf_item extension, gp_span stream,
                                gp_span *decoded) {
    const char *mode_name = gp_gltf_string(extension, "mode").start;
    const char *filter_name = gp_gltf_string(extension, "filter").start;
    size_t mode = 0, filter = 0;
    while (mode < GP_COUNT_OF(MODES) && !(mode_name && strcmp(mode_name, MODES[mode].name) == 0))
        mode++;
    while (filter_name && filter < GP_COUNT_OF(FILTERS) &&
           strcmp(filter_name, FILTERS[filter].name) != 0)
        filter++;
    if (mode == GP_COUNT_OF(MODES))
        return GP_GLTF_CORRUPT(gltf, extension, "its meshopt mode is missing or unknown");
    if (filter == GP_COUNT_OF(FILTERS))
        return GP_GLTF_CORRUPT(gltf, extension, "the meshopt filter \"%.40s\" is unknown",
                               filter_name);
    uint64_t count, stride;
    GP_TRY(gp_gltf_integer(gltf, extension, "count", GP_GLTF_REQUIRED, &count));
    GP_TRY(gp_gltf_integer(gltf, extension, "byteStride", GP_GLTF_REQUIRED, &stride));
    if (!allows(MODES[mode].allowed, stride) || !allows(FILTERS[filter].allowed, stride) ||
        count % MODES[mode].count_step)
        return GP_GLTF_CORRUPT(
            gltf, extension,
            "meshopt cannot have %llu elements of %llu bytes in the mode %s with "
            "the filter %s",
            (unsigned long long)count, (unsigned long long)stride, MODES[mode].name,
            FILTERS[filter].name);
    /* The count is compared with the budget first, since it may not fit in a size_t. */
    void *elements;
    GP_TRY(gp_gltf_spend(gltf, extension, count, 1));
    GP_TRY(gp_gltf_allocate(gltf, extension, (size_t)count, (size_t)stride, &elements));
    if (MODES[mode].decode(elements, (size_t)count, (size_t)stride,
                           (const unsigned char *)stream.start, stream.size) != 0)
        return GP_GLTF_CORRUPT(gltf, extension, "the meshopt stream is cut or corrupt");
    if (FILTERS[filter].undo)
        FILTERS[filter].undo(elements, (size_t)count, (size_t)stride);
    *decoded = (gp_span){elements, (size_t)(count * stride)};
    return GLPICK_OK;
}

#else

glpick_status gp_meshopt_decode(gp_gltf *gltf, gp_gltf_item extension, gp_span stream,
                                gp_span *decoded) {
    (void)extension, (void)stream, (void)decoded;
    return GP_BUILT_WITHOUT(gltf, GP_MESHOPT_EXTENSION, "libmeshoptimizer-dev");
}

#endif
