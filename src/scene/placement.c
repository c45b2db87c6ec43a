#include "scene/placement.h"

#include <string.h>

glpick_status gp_placement_of_floats(const glpick_matrices_desc *desc, gp_placement *placement,
                                     glpick_error *error) {
    glpick_matrices_desc read;
    GP_TRY(GP_STRUCT_READ(glpick_matrices_desc, &read, desc, error));
    GP_TRY(gp_check_flags(read.flags, GLPICK_MATRICES_BY_ROWS, "matrices", error));
    if (read.instance_count && !read.instances)
        return GP_FAIL_ARGUMENT(error, "instance_count is set, but instances is NULL");
    if (read.instance_stride && read.instance_stride < sizeof(float[16]))
        return GP_FAIL_ARGUMENT(error, "instance_stride is %zu, but a matrix takes %zu bytes",
                                read.instance_stride, sizeof(float[16]));
    const bool by_rows = read.flags & GLPICK_MATRICES_BY_ROWS;
    *placement = (gp_placement){{read.transform, 0, true, by_rows},
                                {read.instances, read.instance_stride, true, by_rows},
                                read.instance_count,
                                read.instance_numbers};
    return GLPICK_OK;
}

glpick_status gp_placement_of_mesh(const glpick_mesh_desc *mesh, gp_placement *placement,
                                   glpick_error *error) {
    if (!mesh->matrices) {
        *placement = (gp_placement){.transform = {.data = mesh->transform},
                                    .instances = {.data = mesh->instances},
                                    .instance_count = mesh->instance_count};
        return GLPICK_OK;
    }
    if (mesh->transform || mesh->instances || mesh->instance_count)
        return GP_FAIL_ARGUMENT(error, "the mesh has matrices, so its own transform, instances and "
                                       "instance_count must not be set");
    GP_TRY(gp_placement_of_floats(mesh->matrices, placement, error));
    if (placement->instance_numbers)
        return GP_FAIL_ARGUMENT(error, "instance_numbers is only for glpick_object_set_matrices");
    return GLPICK_OK;
}

static void load_matrix(const gp_matrices *given, size_t place, double matrix[16]) {
    const size_t size = given->floats ? sizeof(float[16]) : sizeof(double[16]);
    const char *start = (const char *)given->data + place * (given->stride ? given->stride : size);
    if (!given->floats) {
        memcpy(matrix, start, size);
        return;
    }
    float floats[16];
    memcpy(floats, start, size);
    for (size_t i = 0; i < 16; i++)
        matrix[i] = (double)floats[given->by_rows ? i % 4 * 4 + i / 4 : i];
}

static bool is_all_zero(const double matrix[16]) {
    for (size_t i = 0; i < 16; i++)
        if (matrix[i] != 0)
            return false;
    return true;
}

/* Returns NULL, or the matrix's fault. OpenGL still draws the faces of a mesh that is flattened
 * along one axis, so that must go on answering. With a lower rank no face has any area. */
static const char *read_matrix(const gp_matrices *given, size_t place, gp_affine *map) {
    double matrix[16];
    load_matrix(given, place, matrix);
    const char *fault = gp_matrix_fault(matrix);
    if (fault && !is_all_zero(matrix))
        return fault;
    *map = gp_affine_load(matrix);
    if (!gp_is_singular(map))
        return NULL;
    if (gp_matrix_thicken(matrix) >= 2)
        *map = gp_affine_load(matrix);
    else
        map->x.normal = map->y.normal = map->z.normal = (gp_vec3){0, 0, 0};
    return NULL;
}

glpick_status gp_read_transform(const gp_matrices *given, gp_affine *transform,
                                glpick_error *error) {
    *transform = gp_affine_identity();
    const char *fault = given->data ? read_matrix(given, 0, transform) : NULL;
    return fault ? GP_FAIL_ARGUMENT(error, "the transform %s", fault) : GLPICK_OK;
}

glpick_status gp_read_instance(const gp_matrices *given, size_t place, size_t number,
                               gp_affine *instance, glpick_error *error) {
    const char *fault = given->data ? read_matrix(given, place, instance) : "is NULL";
    return fault ? GP_FAIL_ARGUMENT(error, "the matrix of instance %zu %s", number, fault)
                 : GLPICK_OK;
}
