/* An export's normals, and its UVs by vertex. OBJ has both by corner and PLY by vertex, so the
 * values of a vertex's corners may have to become one. */
#include "formats/flatten.h"

typedef struct gatherer {
    gp_flat *flat;
    /* For each vertex: how many corners have given it a normal, negated once they disagree. */
    int32_t *normal_counts;
    bool *has_uv;
    bool has_normals;
    /* The instance that is being gathered. */
    const gp_flat_instance *instance;
    const gp_file_mesh *mesh;
    size_t first_vertex, first_corner;
    bool turns;
    gp_affine normal_matrix;
} gatherer;

/* The inverse transpose, up to a positive factor. It is the cofactor matrix, so a map that is
 * singular has one too. */
static gp_affine normal_matrix(const gp_affine *map) {
    const gp_vec3 x = map->x.normal, y = map->y.normal, z = map->z.normal;
    const double sign = gp_determinant(map) < 0 ? -1 : 1;
    return (gp_affine){{gp_scale(gp_cross(y, z), sign), 0},
                       {gp_scale(gp_cross(z, x), sign), 0},
                       {gp_scale(gp_cross(x, y), sign), 0}};
}

static bool is_zero(gp_vec3 normal) {
    return gp_largest(normal) == 0;
}

static gp_vec3 place_normal(gatherer *gather, gp_vec3 normal) {
    if (is_zero(normal))
        return normal;
    /* The file has the normals of the rest pose, which do not suit the posed positions. */
    if (gather->mesh->posed_by) {
        gather->flat->has_posed_normals = true;
        return (gp_vec3){0};
    }
    gather->has_normals = true;
    return gather->turns ? gp_unit(gp_apply_linear(&gather->normal_matrix, normal)) : normal;
}

/* While a vertex's corners agree it keeps their exact normal, and from then on it has their sum. */
static void blend_normal(gatherer *gather, size_t vertex, gp_vec3 normal) {
    gp_vec3 *held = &gather->flat->normals.items[vertex];
    int32_t *count = &gather->normal_counts[vertex];
    if (is_zero(normal))
        return;
    if (*count == 0 || (*count > 0 && gp_equal(*held, normal))) {
        *held = normal;
        ++*count;
        return;
    }
    *held = gp_add_scaled(normal, *held, *count > 0 ? *count : 1);
    *count = -1;
    gather->flat->has_blended_normals = true;
}

/* A mean of UVs would lie anywhere in the texture, so the first corner's is kept. */
static void blend_uv(gatherer *gather, size_t vertex, size_t corner) {
    float uv[2], *held = gather->flat->vertex_uvs.items + 2 * vertex;
    gp_flat_file_uv(gather->instance, corner, uv);
    if (!gather->has_uv[vertex])
        memcpy(held, uv, sizeof uv);
    gather->has_uv[vertex] = true;
    gather->flat->has_blended_uvs |= held[0] != uv[0] || held[1] != uv[1];
}

static bool has_corner_normals(const gp_flat_instance *instance) {
    return instance->details && instance->details->corner_normals.count;
}

static bool has_corner_uvs(const gp_flat_instance *instance) {
    return gp_flat_file_mesh(instance)->desc.flags & GLPICK_MESH_CORNER_UVS;
}

static void gather_from_vertices(gatherer *gather) {
    gp_flat *flat = gather->flat;
    const gp_flat_instance *instance = gather->instance;
    const uint32_t mesh = instance->model->parts.items[instance->part].mesh;
    for (size_t i = gather->first_vertex; i < instance->vertex_end; i++) {
        const uint32_t vertex = flat->originals[GP_OF_VERTICES].items[i];
        if (!has_corner_normals(instance))
            flat->normals.items[i] =
                place_normal(gather, gp_details_vertex_normal(instance->details, mesh, vertex));
        if (flat->vertex_uvs.count && gather->mesh->desc.uvs && !has_corner_uvs(instance))
            gp_flat_file_uv(instance, vertex, flat->vertex_uvs.items + 2 * i);
    }
}

static void gather_from_exported_corners(gatherer *gather) {
    gp_flat *flat = gather->flat;
    const gp_flat_instance *instance = gather->instance;
    for (size_t i = gather->first_corner; i < instance->corner_end; i++) {
        const uint32_t vertex = flat->mesh.corners.items[i];
        gp_vec3 *normal = &flat->corner_normals.items[i];
        if (has_corner_normals(instance)) {
            *normal = place_normal(gather, gp_details_corner_normal(
                                               instance->details, flat->original_corners.items[i]));
            blend_normal(gather, vertex, *normal);
        } else {
            *normal = flat->normals.items[vertex];
        }
    }
}

/* The vertices of a cloud or of lines take their values from the faces that they have in the file.
 */
static void gather_from_file_corners(gatherer *gather) {
    gp_flat *flat = gather->flat;
    const gp_flat_instance *instance = gather->instance;
    const uint32_t *taken = flat->originals[GP_OF_VERTICES].items + gather->first_vertex;
    const uint32_t *corners = gather->mesh->desc.indices;
    const size_t count = instance->vertex_end - gather->first_vertex;
    for (size_t corner = 0; corner < gather->mesh->desc.index_count; corner++) {
        const size_t place = gp_find_number(taken, count, corners[corner]);
        if (place == count)
            continue;
        blend_normal(gather, gather->first_vertex + place,
                     place_normal(gather, gp_details_corner_normal(instance->details, corner)));
        if (flat->vertex_uvs.count && has_corner_uvs(instance))
            blend_uv(gather, gather->first_vertex + place, corner);
    }
}

static void gather_instance(gatherer *gather, const gp_flat_instance *instance) {
    gather->instance = instance;
    gather->mesh = gp_flat_file_mesh(instance);
    gather->turns = gp_flat_turns_normals(instance);
    gather->normal_matrix = normal_matrix(&instance->transform);
    gather_from_vertices(gather);
    if (instance->corner_end > gather->first_corner) {
        if (gather->flat->corner_normals.count)
            gather_from_exported_corners(gather);
    } else if (has_corner_normals(instance) || has_corner_uvs(instance)) {
        gather_from_file_corners(gather);
    }
}

static glpick_status allocate(gatherer *gather) {
    gp_flat *flat = gather->flat;
    const gp_allocator *allocator = &flat->job->allocator;
    bool any_uvs = false, any_corner_uvs = false, any_corner_normals = false;
    for (size_t i = 0; i < flat->instances.count; i++) {
        const gp_flat_instance *instance = &flat->instances.items[i];
        any_uvs |= gp_flat_file_mesh(instance)->desc.uvs != NULL;
        any_corner_uvs |= has_corner_uvs(instance);
        any_corner_normals |= has_corner_normals(instance);
    }
    const size_t count = flat->mesh.vertex_count;
    flat->normals.count = count;
    flat->corner_normals.count = any_corner_normals ? flat->mesh.corners.count : 0;
    flat->vertex_uvs.count = any_uvs && !(any_corner_uvs && flat->mesh.face_count) ? 2 * count : 0;
    flat->normals.items = gp_allocate_zeroed(allocator, count, sizeof(gp_vec3));
    flat->corner_normals.items =
        gp_allocate_zeroed(allocator, flat->corner_normals.count, sizeof(gp_vec3));
    flat->vertex_uvs.items = gp_allocate_zeroed(allocator, flat->vertex_uvs.count, sizeof(float));
    gather->normal_counts = gp_allocate_zeroed(allocator, count, sizeof(int32_t));
    gather->has_uv = gp_allocate_zeroed(allocator, count, sizeof(bool));
    return GP_ALLOCATED(flat->job, flat->normals.items && flat->corner_normals.items &&
                                       flat->vertex_uvs.items && gather->normal_counts &&
                                       gather->has_uv);
}

glpick_status gp_flat_gather_attributes(gp_flat *flat) {
    gatherer gather = {.flat = flat};
    GP_TRY(allocate(&gather));
    for (size_t i = 0; i < flat->instances.count; i++) {
        const gp_flat_instance *instance = &flat->instances.items[i];
        if (instance->model)
            gather_instance(&gather, instance);
        gather.first_vertex = instance->vertex_end;
        gather.first_corner = instance->corner_end;
    }
    for (size_t i = 0; i < flat->normals.count; i++)
        if (gather.normal_counts[i] < 0)
            flat->normals.items[i] = gp_unit(flat->normals.items[i]);
    if (!gather.has_normals)
        flat->normals.count = flat->corner_normals.count = 0;
    return GLPICK_OK;
}
