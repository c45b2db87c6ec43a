/* Joins a model's parts and instances into the one mesh that OBJ, PLY and STL hold. */
#include "formats/save.h"

typedef struct flattener {
    const gp_saved *saved;
    gp_job *job;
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
    if (!GP_RESERVE(&flat->job->allocator, out->doubles, 3 * (first + count) + 1))
        return GP_NO_MEMORY(flat->job);
    double *xyz = out->doubles.items + 3 * first;
    GP_TRY(gp_saved_check(
        flat->saved, glpick_object_get_positions(flat->saved->scene, flat->object, 0, count, xyz)));
    const uint8_t *colors = flat->mesh->vertex_colors;
    for (size_t i = 0; i < count; i++, xyz += 3) {
        if (transform)
            gp_vec3_store(xyz, gp_apply(transform, gp_vec3_load(xyz)));
        if (!gp_in_range(gp_vec3_load(xyz)))
            return GP_REFUSE(flat->job, "a node's transform puts a vertex beyond 1e30");
        if (colors && !gp_colors_set(flat->job, &out->vertex_colors, first + i, colors + 4 * i))
            return GP_NO_MEMORY(flat->job);
    }
    flat->first_vertex = (uint32_t)first;
    out->vertex_count += count;
    out->doubles.count += 3 * count;
    return GLPICK_OK;
}

static glpick_status read_primitive(flattener *flat, glpick_dimension dimension, uint32_t number,
                                    uint32_t *tag) {
    glpick_scene *scene = flat->saved->scene;
    gp_numbers *vertices = &flat->vertices;
    for (;;) {
        GP_TRY(gp_saved_check(flat->saved,
                              glpick_object_get_primitive(scene, flat->object, dimension, number,
                                                          vertices->items, vertices->capacity,
                                                          &vertices->count)));
        if (vertices->count <= vertices->capacity)
            break;
        if (!GP_RESERVE(&flat->job->allocator, *vertices, vertices->count))
            return GP_NO_MEMORY(flat->job);
    }
    GP_TRY(gp_saved_check(flat->saved,
                          glpick_object_get_tag(scene, flat->object, dimension, number, tag)));
    if (flat->from_gltf && flat->saved->model->parts.count > 1)
        *tag = flat->part;
    return GLPICK_OK;
}

/* `corners` picks from the face's own; NULL means all, in order. */
static bool add_polygon(flattener *flat, uint32_t face, uint32_t tag, const uint32_t *corners,
                        size_t size) {
    gp_job *job = flat->job;
    gp_builder *out = flat->out;
    const glpick_mesh_desc *draw = &flat->mesh->draw;
    for (size_t i = 0; i < size; i++) {
        const size_t place = flat->mirrored ? (size - i) % size : i;
        const size_t corner = corners ? corners[place] : place;
        const uint32_t vertex = flat->vertices.items[corner];
        if (draw->uvs) {
            const bool by_corner = draw->flags & GLPICK_MESH_CORNER_UVS;
            const size_t index = by_corner ? flat->first_corner + corner : vertex;
            const float *uv = draw->uvs + 2 * index;
            /* glTF alone has v = 0 at the top of its pictures. */
            if (!gp_builder_uv(job, out, out->corners.count, uv[0],
                               flat->from_gltf ? 1 - uv[1] : uv[1]))
                return false;
        }
        if (!GP_PUSH(&job->allocator, out->corners, flat->first_vertex + vertex))
            return false;
    }
    const uint8_t *colors = flat->mesh->face_colors;
    return (!colors ||
            gp_colors_set(job, &out->face_colors, out->face_count, colors + 4 * (size_t)face)) &&
           gp_numbers_set(job, &out->tags[GLPICK_DIMENSION_FACE], out->face_count, tag) &&
           gp_builder_face(job, out, size);
}

static glpick_status add_face(flattener *flat, uint32_t face) {
    uint32_t tag;
    GP_TRY(read_primitive(flat, GLPICK_DIMENSION_FACE, face, &tag));
    const size_t size = flat->vertices.count;
    bool added = true;
    if (size == 3 || !flat->split) {
        added = add_polygon(flat, face, tag, NULL, size);
    } else {
        gp_numbers *triangles = &flat->triangles;
        if (!GP_RESERVE(&flat->job->allocator, *triangles, 3 * size))
            return GP_NO_MEMORY(flat->job);
        GP_TRY(gp_saved_check(flat->saved, glpick_object_get_triangles(
                                               flat->saved->scene, flat->object, face,
                                               triangles->items, 3 * size, &triangles->count)));
        for (size_t i = 0; i < triangles->count && added; i += 3)
            added = add_polygon(flat, face, tag, triangles->items + i, 3);
        *flat->split = true;
    }
    flat->first_corner += size;
    return GP_ALLOCATED(flat->job, added);
}

static glpick_status add_loose(flattener *flat, glpick_dimension dimension, uint32_t number) {
    uint32_t tag;
    GP_TRY(read_primitive(flat, dimension, number, &tag));
    const bool is_line = dimension == GLPICK_DIMENSION_LINE;
    gp_numbers *list = is_line ? &flat->out->lines : &flat->out->points;
    bool added = gp_numbers_set(flat->job, &flat->out->tags[dimension],
                                is_line ? list->count / 2 : list->count, tag);
    for (size_t i = 0; i < flat->vertices.count && added; i++)
        added = GP_PUSH(&flat->job->allocator, *list, flat->first_vertex + flat->vertices.items[i]);
    return GP_ALLOCATED(flat->job, added);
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
        GP_TRY(add_loose(flat, GLPICK_DIMENSION_LINE, i));
    for (uint32_t i = 0; i < counts[GLPICK_DIMENSION_POINT]; i++)
        GP_TRY(add_loose(flat, GLPICK_DIMENSION_POINT, i));
    return GLPICK_OK;
}

static glpick_status check_size(gp_job *job, const glpick_model *model) {
    double vertices = 0, corners = 0;
    for (size_t i = 0; i < model->parts.count; i++) {
        const gp_file_part *part = &model->parts.items[i];
        const glpick_mesh_desc *draw = &model->meshes.items[part->mesh].draw;
        vertices += (double)part->instance_count * (double)draw->vertex_count;
        corners += (double)part->instance_count * (double)draw->index_count;
    }
    if (vertices > GLPICK_MAX_COUNT || corners > GLPICK_MAX_COUNT)
        return GP_TOO_LARGE(job, NULL, "the instances make more than %u vertices or corners",
                            GLPICK_MAX_COUNT);
    return GLPICK_OK;
}

static glpick_status add_parts(flattener *flat) {
    static const gp_file_mesh bare = {0};
    static const gp_file_part alone = {.instance_count = 1};
    const gp_saved *saved = flat->saved;
    const glpick_model *model = saved->model;
    if (model)
        GP_TRY(check_size(flat->job, model));
    for (flat->part = 0; flat->part < (model ? model->parts.count : 1); flat->part++) {
        const gp_file_part *part = model ? &model->parts.items[flat->part] : &alone;
        flat->mesh = model ? &model->meshes.items[part->mesh] : &bare;
        flat->object = saved->objects[flat->part];
        flat->info.struct_size = sizeof flat->info;
        GP_TRY(
            gp_saved_check(saved, glpick_object_get_info(saved->scene, flat->object, &flat->info)));
        for (size_t i = 0; i < part->instance_count; i++)
            GP_TRY(add_instance(flat, part->matrices ? part->matrices + 16 * i : NULL));
    }
    return GP_ALLOCATED(flat->job, gp_builder_complete(flat->job, flat->out));
}

glpick_status gp_flatten(const gp_saved *saved, gp_builder *mesh, bool *split) {
    flattener flat = {.saved = saved,
                      .job = saved->job,
                      .out = mesh,
                      .split = split,
                      .from_gltf = saved->model && gp_model_is_gltf(saved->model)};
    mesh->corner_uvs = true;
    const glpick_status status = add_parts(&flat);
    GP_RELEASE(&saved->job->allocator, flat.vertices);
    GP_RELEASE(&saved->job->allocator, flat.triangles);
    return status;
}
