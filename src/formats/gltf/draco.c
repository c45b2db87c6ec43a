#include "formats/gltf/draco.h"

#include "formats/gltf/draco_stream.h"

#if GP_WITH_DRACO

/* One primitive's stream. */
typedef struct stream {
    gp_gltf *gltf;
    gp_gltf_item primitive, ids;
    gp_draco decoded;
} stream;

static bool is_wanted(const char *name, bool normals) {
    static const char *const loaded[] = {"POSITION", "TEXCOORD_", "COLOR_0", "JOINTS_", "WEIGHTS_"};
    for (size_t i = 0; !normals && i < GP_COUNT_OF(loaded); i++)
        if (strncmp(name, loaded[i], strlen(loaded[i])) == 0)
            return true;
    return normals && strcmp(name, "NORMAL") == 0;
}

/* Encoders drop degenerate faces and split vertices, and some then leave the old counts. */
static glpick_status compare_count(const stream *own, gp_gltf_item accessor, uint64_t decoded) {
    uint64_t count;
    GP_TRY(gp_gltf_integer(own->gltf, accessor, "count", GP_GLTF_REQUIRED, &count));
    if (count > own->gltf->budget)
        return gp_gltf_spend(own->gltf, accessor, count, 1);
    if (count != decoded && !own->gltf->has_wrong_counts)
        gp_job_warn(own->gltf->job, NULL,
                    "accessors[%u] has a count of %llu, but its Draco stream has %llu; every "
                    "stream is read with its own counts",
                    accessor.index, (unsigned long long)count, (unsigned long long)decoded);
    own->gltf->has_wrong_counts |= count != decoded;
    return GLPICK_OK;
}

static glpick_status take_attribute(const stream *own, const char *name) {
    gp_gltf *gltf = own->gltf;
    gp_gltf_item accessor;
    gp_draco_attribute attribute;
    uint64_t id;
    GP_TRY(gp_gltf_resolve_member(gltf, gp_gltf_member(own->primitive, "attributes"), name,
                                  "accessors", &accessor));
    if (!accessor.json)
        return GLPICK_OK;
    GP_TRY(gp_gltf_integer(gltf, own->ids, name, GP_GLTF_REQUIRED, &id));
    if (id > UINT32_MAX || !gp_draco_describe(&own->decoded, (uint32_t)id, &attribute) ||
        !attribute.component_type)
        return GP_GLTF_CORRUPT(gltf, own->primitive, "its Draco stream has no usable %.40s", name);
    const size_t count = own->decoded.point_count;
    GP_TRY(compare_count(own, accessor, count));
    GP_TRY(gp_gltf_spend(gltf, accessor, count, attribute.element_size));
    void *elements = gp_allocate(&gltf->job->allocator, count, attribute.element_size);
    GP_TRY(GP_ALLOCATED(gltf->job, elements));
    /* A mesh may use its positions where they are, and copies all else. */
    if (strcmp(name, "POSITION") == 0)
        gp_model_keep(gltf->model, elements);
    if (!gp_draco_copy_attribute(&own->decoded, (uint32_t)id, elements))
        return GP_GLTF_CORRUPT(gltf, own->primitive,
                               "its Draco stream is corrupt: a vertex has no %.40s", name);
    gltf->decoded_accessors[accessor.index] = (gp_gltf_elements){
        elements, count, attribute.component_type, attribute.components, attribute.normalized};
    return GLPICK_OK;
}

static glpick_status take_all(const stream *own, bool normals, gp_draco_faces *faces) {
    const char *name;
    json_t *id;
    json_object_foreach(own->ids.json, name, id) {
        if (is_wanted(name, normals))
            GP_TRY(take_attribute(own, name));
    }
    if (normals || !own->decoded.face_count)
        return GLPICK_OK;
    gp_gltf_item accessor;
    void *indices;
    GP_TRY(gp_gltf_allocate(own->gltf, own->primitive, own->decoded.face_count,
                            3 * sizeof(uint32_t), &indices));
    gp_draco_copy_faces(&own->decoded, indices);
    faces->indices = indices;
    faces->index_count = 3 * (size_t)own->decoded.face_count;
    GP_TRY(gp_gltf_resolve_member(own->gltf, own->primitive, "indices", "accessors", &accessor));
    return accessor.json ? compare_count(own, accessor, faces->index_count) : GLPICK_OK;
}

static glpick_status decode(gp_gltf *gltf, gp_gltf_item primitive, gp_gltf_item extension,
                            bool normals, gp_draco_faces *faces) {
    stream own = {gltf, primitive, gp_gltf_member(extension, "attributes"), {0}};
    gp_gltf_item view;
    gp_span bytes;
    uint32_t buffer;
    if (!gp_gltf_member(own.ids, "POSITION").json)
        return GP_GLTF_CORRUPT(gltf, primitive, "its Draco stream has no POSITION");
    GP_TRY(gp_gltf_resolve(gltf, gp_gltf_member(extension, "bufferView"), "bufferView",
                           "bufferViews", &view));
    GP_TRY(gp_gltf_view(gltf, view, &bytes, &buffer));
    /* Any number of primitives may name one stream, and each takes time to decode it. */
    GP_TRY(gp_gltf_spend(gltf, primitive, bytes.size, 1));
    glpick_error why;
    glpick_status status =
        gp_draco_decode(bytes.start, bytes.size, gltf->budget, &own.decoded, &why);
    if (status == GLPICK_ERROR_LIMIT)
        return gp_gltf_spend(gltf, view, UINT64_MAX, 1);
    if (status == GLPICK_ERROR_MEMORY)
        return GP_NO_MEMORY(gltf->job);
    if (status < 0)
        return GP_GLTF_CORRUPT(gltf, view, "the Draco stream is cut or corrupt: %.200s",
                               why.message);
    status = take_all(&own, normals, faces);
    gp_draco_release(&own.decoded);
    return status;
}

#else

static glpick_status decode(gp_gltf *gltf, gp_gltf_item primitive, gp_gltf_item extension,
                            bool normals, gp_draco_faces *faces) {
    (void)primitive, (void)extension, (void)normals, (void)faces;
    return GP_BUILT_WITHOUT(gltf, GP_DRACO_EXTENSION, "libdraco-dev");
}

#endif

glpick_status gp_gltf_decode_draco(gp_gltf *gltf, gp_gltf_item primitive, bool normals,
                                   gp_draco_faces *faces) {
    const gp_gltf_item extension = gp_gltf_extension(primitive, GP_DRACO_EXTENSION);
    gp_gltf_item positions;
    *faces = (gp_draco_faces){0};
    if (!extension.json)
        return GLPICK_OK;
    GP_TRY(gp_gltf_resolve_member(gltf, gp_gltf_member(primitive, "attributes"), "POSITION",
                                  "accessors", &positions));
    faces->is_decoded =
        positions.json && (gltf->requires_draco || !gp_gltf_member(positions, "bufferView").json);
    return faces->is_decoded ? decode(gltf, primitive, extension, normals, faces) : GLPICK_OK;
}
