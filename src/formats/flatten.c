#include "formats/flatten.h"

#include <assert.h>

typedef struct flattener {
    gp_job *job;
    const glpick_model *model; /* NULL for an object alone */
    glpick_scene *scene;
    gp_builder *out;
    bool *split;
    bool from_gltf;
    /* The instance that is being added. */
    uint32_t part;
    glpick_object object;
    glpick_object_info info;
    const gp_file_mesh *mesh;
    uint32_t first_vertex;
    size_t first_corner;
    bool mirrored;
    gp_numbers vertices, triangles;
} flattener;

static glpick_status add_vertices(flattener *flat, const gp_affine *transform) {
    gp_builder *out = flat->out;
    const size_t count = flat->info.vertex_count, first = out->vertex_count;
    GP_TRY(GP_JOB_RESERVE(flat->job, out->doubles, 3 * (first + count) + 1));
    double *xyz = out->doubles.items + 3 * first;
    GP_TRY(
        gp_job_check_scene(flat->job, flat->scene,
                           glpick_object_get_positions(flat->scene, flat->object, 0, count, xyz)));
    const uint8_t *colors = flat->mesh->vertex_colors;
    for (size_t i = 0; i < count; i++, xyz += 3) {
        if (transform)
            gp_vec3_store(xyz, gp_apply(transform, gp_vec3_load(xyz)));
        if (!gp_in_range(gp_vec3_load(xyz)))
            return GP_REFUSE(flat->job, "a node's transform puts a vertex beyond 1e30");
        if (colors)
            GP_TRY(gp_colors_put(flat->job, &out->vertex_colors, first + i, colors + 4 * i));
    }
    flat->first_vertex = (uint32_t)first;
    out->vertex_count += count;
    out->doubles.count += 3 * count;
    return GLPICK_OK;
}

static glpick_status read_primitive(flattener *flat, glpick_dimension dimension, uint32_t number,
                                    uint32_t *tag) {
    gp_numbers *vertices = &flat->vertices;
    for (;;) {
        GP_TRY(gp_job_check_scene(
            flat->job, flat->scene,
            glpick_object_get_primitive(flat->scene, flat->object, dimension, number,
                                        vertices->items, vertices->capacity, &vertices->count)));
        if (vertices->count <= vertices->capacity)
            break;
        GP_TRY(GP_JOB_RESERVE(flat->job, *vertices, vertices->count));
    }
    GP_TRY(gp_job_check_scene(
        flat->job, flat->scene,
        glpick_object_get_tag(flat->scene, flat->object, dimension, number, tag)));
    if (flat->from_gltf && flat->model->parts.count > 1)
        *tag = flat->part;
    return GLPICK_OK;
}

/* `corners` numbers the corners of the face that was read last. NULL means all, in order. */
static glpick_status add_polygon(flattener *flat, uint32_t face, uint32_t tag,
                                 const uint32_t *corners, size_t size) {
    gp_job *job = flat->job;
    gp_builder *out = flat->out;
    const glpick_mesh_desc *desc = &flat->mesh->desc;
    for (size_t i = 0; i < size; i++) {
        const size_t place = flat->mirrored ? (size - i) % size : i;
        const size_t corner = corners ? corners[place] : place;
        const uint32_t vertex = flat->vertices.items[corner];
        if (desc->uvs) {
            const bool by_corner = desc->flags & GLPICK_MESH_CORNER_UVS;
            const size_t index = by_corner ? flat->first_corner + corner : vertex;
            const float *uv = desc->uvs + 2 * index;
            /* glTF alone has v = 0 at the top of an image. */
            GP_TRY(gp_builder_uv(job, out, out->corners.count, uv[0],
                                 flat->from_gltf ? 1 - uv[1] : uv[1]));
        }
        GP_TRY(GP_JOB_PUSH(job, out->corners, flat->first_vertex + vertex));
    }
    const uint8_t *colors = flat->mesh->face_colors;
    if (colors)
        GP_TRY(gp_colors_put(job, &out->face_colors, out->face_count, colors + 4 * (size_t)face));
    GP_TRY(gp_numbers_put(job, &out->tags[GLPICK_DIMENSION_FACE], out->face_count, tag));
    return gp_builder_face(job, out, size);
}

static glpick_status add_face(flattener *flat, uint32_t face) {
    uint32_t tag;
    GP_TRY(read_primitive(flat, GLPICK_DIMENSION_FACE, face, &tag));
    const size_t size = flat->vertices.count;
    if (size == 3 || !flat->split) {
        GP_TRY(add_polygon(flat, face, tag, NULL, size));
    } else {
        gp_numbers *triangles = &flat->triangles;
        GP_TRY(GP_JOB_RESERVE(flat->job, *triangles, 3 * size));
        GP_TRY(gp_job_check_scene(flat->job, flat->scene,
                                  glpick_object_get_triangles(flat->scene, flat->object, face,
                                                              triangles->items, 3 * size,
                                                              &triangles->count)));
        for (size_t i = 0; i < triangles->count; i += 3)
            GP_TRY(add_polygon(flat, face, tag, triangles->items + i, 3));
        *flat->split = true;
    }
    flat->first_corner += size;
    return GLPICK_OK;
}

static glpick_status add_point_or_line(flattener *flat, glpick_dimension dimension,
                                       uint32_t number) {
    uint32_t tag;
    GP_TRY(read_primitive(flat, dimension, number, &tag));
    assert(flat->vertices.count == (size_t)dimension + 1);
    const uint32_t *ends = flat->vertices.items, first = flat->first_vertex;
    if (dimension == GLPICK_DIMENSION_POINT)
        return gp_builder_point(flat->job, flat->out, first + ends[0], tag);
    return gp_builder_line(flat->job, flat->out, first + ends[0], first + ends[1], tag);
}

static glpick_status add_instance(flattener *flat, const double *matrix) {
    const uint32_t *counts = flat->info.primitive_counts;
    const gp_affine transform = matrix ? gp_affine_load(matrix) : gp_affine_identity();
    flat->mirrored = gp_determinant(&transform) < 0;
    flat->first_corner = 0;
    GP_TRY(add_vertices(flat, matrix ? &transform : NULL));
    for (uint32_t i = 0; i < counts[GLPICK_DIMENSION_FACE]; i++)
        GP_TRY(add_face(flat, i));
    for (uint32_t i = 0; i < counts[GLPICK_DIMENSION_LINE]; i++)
        GP_TRY(add_point_or_line(flat, GLPICK_DIMENSION_LINE, i));
    for (uint32_t i = 0; i < counts[GLPICK_DIMENSION_POINT]; i++)
        GP_TRY(add_point_or_line(flat, GLPICK_DIMENSION_POINT, i));
    return GLPICK_OK;
}

static glpick_status check_size(gp_job *job, const glpick_model *model) {
    double vertices = 0, corners = 0;
    for (size_t i = 0; i < model->parts.count; i++) {
        const gp_file_part *part = &model->parts.items[i];
        const glpick_mesh_desc *desc = &model->meshes.items[part->mesh].desc;
        vertices += (double)part->instance_count * (double)desc->vertex_count;
        corners += (double)part->instance_count * (double)desc->index_count;
    }
    if (vertices > GLPICK_MAX_COUNT || corners > GLPICK_MAX_COUNT)
        return GP_TOO_LARGE(job, NULL, "the instances make more than %u vertices or corners",
                            GLPICK_MAX_COUNT);
    return GLPICK_OK;
}

glpick_status gp_flatten(const gp_save_source *from, gp_builder *mesh, bool *split) {
    static const gp_file_mesh no_attributes = {0};
    static const gp_file_part one_instance = {.instance_count = 1};
    assert(from->scene);
    const glpick_model *model = from->model;
    flattener flat = {.job = from->job,
                      .model = model,
                      .scene = from->scene,
                      .out = mesh,
                      .split = split,
                      .from_gltf = model && gp_model_is_gltf(model),
                      .info = {GLPICK_SIZED(glpick_object_info)}};
    mesh->corner_uvs = true;
    if (model)
        GP_TRY(check_size(flat.job, model));
    for (; flat.part < (model ? model->parts.count : 1); flat.part++) {
        const gp_file_part *part = model ? &model->parts.items[flat.part] : &one_instance;
        flat.mesh = model ? &model->meshes.items[part->mesh] : &no_attributes;
        flat.object = from->objects[flat.part];
        GP_TRY(gp_job_check_scene(flat.job, flat.scene,
                                  glpick_object_get_info(flat.scene, flat.object, &flat.info)));
        for (size_t i = 0; i < part->instance_count; i++)
            GP_TRY(add_instance(&flat, part->matrices ? part->matrices + 16 * i : NULL));
    }
    return gp_builder_complete(flat.job, mesh);
}
