#include "formats/flatten.h"

#include "formats/missing.h"

#include <assert.h>

/* The instance that is being added. */
typedef struct flattener {
    gp_flat *flat;
    gp_job *job;
    gp_builder *out;
    const gp_flat_instance *instance;
    const gp_subset *subset; /* NULL for all */
    const gp_file_mesh *mesh;
    uint32_t first_vertex;
    bool mirrored;
    /* A face of the file's mesh, and the number of corners before it. */
    uint32_t face;
    size_t first_corner;
    uint32_t last_tag, last_group;
} flattener;

const gp_file_mesh *gp_flat_file_mesh(const gp_flat_instance *instance) {
    static const gp_file_mesh no_attributes = {0};
    const glpick_model *model = instance->model;
    return model ? &model->meshes.items[model->parts.items[instance->part].mesh] : &no_attributes;
}

void gp_flat_file_uv(const gp_flat_instance *instance, size_t index, float uv[2]) {
    assert(instance->model);
    const float *own = gp_flat_file_mesh(instance)->desc.uvs + 2 * index;
    uv[0] = own[0];
    /* glTF alone has v = 0 at the top of an image. */
    uv[1] = gp_model_is_gltf(instance->model) ? 1 - own[1] : own[1];
}

bool gp_flat_turns_normals(const gp_flat_instance *instance) {
    const gp_affine *map = &instance->transform;
    return !gp_equal(map->x.normal, gp_axis(0)) || !gp_equal(map->y.normal, gp_axis(1)) ||
           !gp_equal(map->z.normal, gp_axis(2));
}

size_t gp_find_number(const uint32_t *numbers, size_t count, uint32_t number) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && numbers[low] == number ? low : count;
}

static uint32_t new_vertex(const flattener *add, uint32_t vertex) {
    if (!add->subset)
        return add->first_vertex + vertex;
    const gp_numbers *taken = &add->subset->vertices;
    const size_t place = gp_find_number(taken->items, taken->count, vertex);
    assert(place < taken->count);
    return add->first_vertex + (uint32_t)place;
}

static bool has_moved(const gp_file_mesh *mesh, uint32_t vertex, const double xyz[3]) {
    for (size_t axis = 0; axis < 3; axis++)
        if (xyz[axis] != gp_mesh_coordinate(mesh, vertex, axis))
            return true;
    return false;
}

static glpick_status add_vertices(flattener *add, size_t count) {
    gp_flat *flat = add->flat;
    gp_builder *out = add->out;
    const gp_flat_instance *instance = add->instance;
    /* Even the identity would turn -0 into 0. */
    const gp_affine identity = gp_affine_identity();
    const bool transforms = !gp_affine_equal(&instance->transform, &identity);
    const uint8_t *colors = add->mesh->vertex_colors;
    for (size_t i = 0; i < count; i++) {
        const uint32_t vertex = add->subset ? add->subset->vertices.items[i] : (uint32_t)i;
        double xyz[3];
        GP_TRY(gp_job_check_scene(
            add->job, flat->scene,
            glpick_object_get_positions(flat->scene, instance->object, vertex, 1, xyz)));
        /* STL writes only the vertices of faces. */
        const bool is_missing = flat->format != GLPICK_FORMAT_STL &&
                                gp_is_missing(add->mesh, vertex) &&
                                !has_moved(add->mesh, vertex, xyz);
        if (transforms)
            gp_vec3_store(xyz, gp_apply(&instance->transform, gp_vec3_load(xyz)));
        if (!gp_in_range(gp_vec3_load(xyz)))
            return GP_REFUSE(add->job, "a transform puts a vertex beyond 1e30");
        flat->has_moved |= instance->model && has_moved(add->mesh, vertex, xyz);
        if (is_missing)
            xyz[0] = xyz[1] = xyz[2] = NAN;
        if (colors)
            GP_TRY(gp_colors_put(add->job, &out->vertex_colors, out->vertex_count,
                                 colors + 4 * (size_t)vertex));
        if (flat->is_export)
            GP_TRY(GP_JOB_PUSH(add->job, flat->originals[GP_OF_VERTICES], vertex));
        GP_TRY(gp_builder_vertex(add->job, out, xyz));
    }
    return GLPICK_OK;
}

glpick_status gp_flat_read_primitive(gp_flat *flat, glpick_object object,
                                     glpick_dimension dimension, uint32_t number) {
    gp_numbers *vertices = &flat->face_vertices;
    for (;;) {
        GP_TRY(gp_job_check_scene(
            flat->job, flat->scene,
            glpick_object_get_primitive(flat->scene, object, dimension, number, vertices->items,
                                        vertices->capacity, &vertices->count)));
        if (vertices->count <= vertices->capacity)
            return GLPICK_OK;
        GP_TRY(GP_JOB_RESERVE(flat->job, *vertices, vertices->count));
    }
}

static gp_flat_group name_group(const glpick_model *model, uint32_t tag) {
    if (model && tag < model->tag_names.count && *model->tag_names.items[tag])
        return (gp_flat_group){model->tag_names.items[tag], GLPICK_NONE};
    if (!model || !gp_model_is_gltf(model) || tag >= model->parts.count)
        return (gp_flat_group){"tag", tag};
    const gp_file_part *part = &model->parts.items[tag];
    const char *name = part->node_name ? part->node_name : part->mesh_name;
    return (gp_flat_group){name ? name : model->name, tag};
}

/* Each tag is a group, and so is each part of a glTF file that has several. An export's map tells
 * the parts apart already, so there they are groups only in OBJ, which can name them. */
static glpick_status find_group(flattener *add, glpick_dimension dimension, uint32_t number,
                                uint32_t *group) {
    gp_flat *flat = add->flat;
    const gp_flat_instance *instance = add->instance;
    const glpick_model *model = instance->model;
    uint32_t tag;
    GP_TRY(gp_job_check_scene(
        add->job, flat->scene,
        glpick_object_get_tag(flat->scene, instance->object, dimension, number, &tag)));
    if (model && gp_model_is_gltf(model) && model->parts.count > 1 &&
        (!flat->is_export || flat->format == GLPICK_FORMAT_OBJ))
        tag = instance->part;
    if (tag != GLPICK_NONE && tag != add->last_tag) {
        const uint32_t key[2] = {instance->object.index, tag};
        GP_TRY(gp_keys_add(add->job, &flat->group_keys, key, sizeof key, &add->last_group));
        if (add->last_group == flat->groups.count)
            GP_TRY(GP_JOB_PUSH(add->job, flat->groups, name_group(model, tag)));
        add->last_tag = tag;
    }
    *group = tag == GLPICK_NONE ? GLPICK_NONE : add->last_group;
    return GLPICK_OK;
}

/* `corners` numbers the corners of the face that was read last. NULL means all, in order. */
static glpick_status add_polygon(flattener *add, uint32_t group, const uint32_t *corners,
                                 size_t size) {
    gp_job *job = add->job;
    gp_flat *flat = add->flat;
    gp_builder *out = add->out;
    const glpick_mesh_desc *desc = &add->mesh->desc;
    for (size_t i = 0; i < size; i++) {
        const size_t place = add->mirrored ? (size - i) % size : i;
        const size_t corner = corners ? corners[place] : place;
        const uint32_t vertex = flat->face_vertices.items[corner];
        if (add->instance->model && desc->uvs) {
            const bool by_corner = desc->flags & GLPICK_MESH_CORNER_UVS;
            float uv[2];
            gp_flat_file_uv(add->instance, by_corner ? add->first_corner + corner : vertex, uv);
            GP_TRY(gp_builder_uv(job, out, out->corners.count, uv[0], uv[1]));
        }
        if (flat->is_export)
            GP_TRY(
                GP_JOB_PUSH(job, flat->original_corners, (uint32_t)(add->first_corner + corner)));
        GP_TRY(GP_JOB_PUSH(job, out->corners, new_vertex(add, vertex)));
    }
    const uint8_t *colors = add->mesh->face_colors;
    if (colors)
        GP_TRY(
            gp_colors_put(job, &out->face_colors, out->face_count, colors + 4 * (size_t)add->face));
    if (flat->is_export)
        GP_TRY(GP_JOB_PUSH(job, flat->originals[GP_OF_FACES], add->face));
    GP_TRY(gp_numbers_put(job, &out->tags[GLPICK_DIMENSION_FACE], out->face_count, group));
    return gp_builder_face(job, out, size);
}

static void warn_of_shrinking(flattener *add) {
    if (!add->flat->has_shrunk && add->flat->format != GLPICK_FORMAT_XYZ)
        gp_job_warn(add->job, NULL,
                    "faces or lines that use a vertex with no position in its file are written "
                    "with no size");
    add->flat->has_shrunk = true;
}

/* Gives a face that missing.h has shrunk its own corners again. STL cannot hold a vertex with no
 * position, and a subset may not have the vertices. */
static void restore_corners(flattener *add) {
    gp_numbers *vertices = &add->flat->face_vertices;
    const uint32_t *corners = add->mesh->file_corners + add->first_corner;
    if (!add->subset && add->flat->format != GLPICK_FORMAT_STL)
        memcpy(vertices->items, corners, vertices->count * sizeof *corners);
    else if (!gp_same_bytes(vertices->items, corners, vertices->count * sizeof *corners))
        warn_of_shrinking(add);
}

/* Faces must come in rising order. */
static glpick_status add_face(flattener *add, uint32_t face, uint32_t group) {
    gp_flat *flat = add->flat;
    const uint32_t *sizes = add->mesh->desc.face_sizes;
    for (; sizes && add->face < face; add->face++)
        add->first_corner += sizes[add->face];
    if (!sizes)
        add->first_corner = 3 * (size_t)face;
    add->face = face;
    if (add->mesh->file_corners)
        restore_corners(add);
    const size_t size = flat->face_vertices.count;
    if (size == 3 || flat->format != GLPICK_FORMAT_STL)
        return add_polygon(add, group, NULL, size);
    gp_numbers *triangles = &flat->triangles;
    GP_TRY(GP_JOB_RESERVE(add->job, *triangles, 3 * size));
    GP_TRY(gp_job_check_scene(add->job, flat->scene,
                              glpick_object_get_triangles(flat->scene, add->instance->object, face,
                                                          triangles->items, 3 * size,
                                                          &triangles->count)));
    for (size_t i = 0; i < triangles->count; i += 3)
        GP_TRY(add_polygon(add, group, triangles->items + i, 3));
    flat->has_split_faces = true;
    return GLPICK_OK;
}

static glpick_status add_line(flattener *add, const uint32_t ends[2], uint32_t group) {
    if (add->mesh->missing_count && ends[0] == ends[1])
        warn_of_shrinking(add);
    return gp_builder_line(add->job, add->out, new_vertex(add, ends[0]), new_vertex(add, ends[1]),
                           group);
}

static glpick_status add_primitive(flattener *add, glpick_dimension dimension, uint32_t number) {
    uint32_t group;
    GP_TRY(gp_flat_read_primitive(add->flat, add->instance->object, dimension, number));
    GP_TRY(find_group(add, dimension, number, &group));
    if (dimension == GLPICK_DIMENSION_FACE)
        return add_face(add, number, group);
    const gp_numbers *vertices = &add->flat->face_vertices;
    assert(vertices->count == (size_t)dimension + 1);
    return dimension == GLPICK_DIMENSION_LINE
               ? add_line(add, vertices->items, group)
               : gp_builder_point(add->job, add->out, new_vertex(add, vertices->items[0]), group);
}

static glpick_status add_elements(flattener *add) {
    const gp_subset *subset = add->subset;
    glpick_scene *scene = add->flat->scene;
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    GP_TRY(gp_job_check_scene(add->job, scene,
                              glpick_object_get_info(scene, add->instance->object, &info)));
    GP_TRY(add_vertices(add, subset ? subset->vertices.count : info.vertex_count));
    for (size_t dimension = GP_COUNT_OF(info.primitive_counts); dimension--;) {
        const gp_numbers *taken = subset ? &subset->primitives[dimension] : NULL;
        for (uint32_t i = 0; i < (taken ? taken->count : info.primitive_counts[dimension]); i++)
            GP_TRY(add_primitive(add, (glpick_dimension)dimension, taken ? taken->items[i] : i));
    }
    for (size_t i = 0; subset && i < subset->edges.count; i += 2)
        GP_TRY(add_line(add, subset->edges.items + i, GLPICK_NONE));
    for (uint32_t i = 0; subset && subset->is_cloud && i < subset->vertices.count; i++)
        GP_TRY(gp_builder_point(add->job, add->out, add->first_vertex + i, GLPICK_NONE));
    return GLPICK_OK;
}

static glpick_status check_size(gp_job *job, double vertices, double corners) {
    if (vertices > GLPICK_MAX_COUNT || corners > GLPICK_MAX_COUNT)
        return GP_TOO_LARGE(job, NULL, "the instances make more than %u vertices or corners",
                            GLPICK_MAX_COUNT);
    return GLPICK_OK;
}

glpick_status gp_flat_add(gp_flat *flat, gp_flat_instance instance, const gp_subset *subset) {
    gp_builder *mesh = &flat->mesh;
    flattener add = {.flat = flat,
                     .job = flat->job,
                     .out = mesh,
                     .instance = &instance,
                     .subset = subset,
                     .mesh = gp_flat_file_mesh(&instance),
                     .first_vertex = (uint32_t)mesh->vertex_count,
                     .mirrored = gp_determinant(&instance.transform) < 0,
                     .last_tag = GLPICK_NONE};
    mesh->corner_uvs = true;
    GP_TRY(add_elements(&add));
    GP_TRY(check_size(flat->job, (double)mesh->vertex_count, (double)mesh->corners.count));
    instance.vertex_end = mesh->vertex_count;
    instance.face_end = mesh->face_count;
    instance.corner_end = mesh->corners.count;
    GP_TRY(GP_JOB_PUSH(flat->job, flat->instances, instance));
    return gp_builder_complete(flat->job, mesh);
}

glpick_status gp_flat_add_source(gp_flat *flat, const gp_save_source *from) {
    const glpick_model *model = from->model;
    gp_flat_instance instance = {.model = model, .transform = gp_affine_identity()};
    if (!model) {
        instance.object = from->objects[0];
        return gp_flat_add(flat, instance, NULL);
    }
    /* A small file can have so many instances that memory would run out before the limit. */
    double vertices = 0, corners = 0;
    for (size_t i = 0; i < model->parts.count; i++) {
        const gp_file_part *part = &model->parts.items[i];
        const glpick_mesh_desc *desc = &model->meshes.items[part->mesh].desc;
        vertices += (double)part->instance_count * (double)desc->vertex_count;
        corners += (double)part->instance_count * (double)desc->index_count;
    }
    GP_TRY(check_size(flat->job, vertices, corners));
    for (; instance.part < model->parts.count; instance.part++) {
        const gp_file_part *part = &model->parts.items[instance.part];
        instance.object = from->objects[instance.part];
        for (size_t i = 0; i < part->instance_count; i++) {
            instance.transform =
                part->matrices ? gp_affine_load(part->matrices + 16 * i) : gp_affine_identity();
            GP_TRY(gp_flat_add(flat, instance, NULL));
        }
    }
    return GLPICK_OK;
}
