/* Reading an object back. */
#include "scene/scene.h"

static glpick_status check_output(glpick_scene *scene, const void *output) {
    return output ? GLPICK_OK : GP_FAIL_ARGUMENT(&scene->error, "the place for the result is NULL");
}

static glpick_status find_primitive(glpick_scene *scene, glpick_object object,
                                    glpick_dimension dimension, uint32_t primitive,
                                    const gp_primitives **list) {
    static const char *const NAMES[GP_DIMENSIONS] = {"point", "line", "face"};
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    if ((unsigned)dimension >= GP_DIMENSIONS)
        return GP_FAIL_ARGUMENT(&scene->error, "unknown dimension %d", (int)dimension);
    *list = &found->mesh->primitives[dimension];
    if (primitive >= (*list)->count)
        return GP_FAIL_ARGUMENT(&scene->error, "%s %u is out of range: object %u has %u",
                                NAMES[dimension], primitive, object.index, (*list)->count);
    return GLPICK_OK;
}

glpick_status glpick_object_get_info(glpick_scene *scene, glpick_object object,
                                     glpick_object_info *info) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_struct_check(info, "glpick_object_info", &scene->error));
    GP_TRY(gp_scene_update_meshes(scene, &scene->error));
    const gp_mesh *mesh = found->mesh;
    glpick_object_info ours = {.instance_count = found->instance_count,
                               .vertex_count = mesh->vertex_count,
                               .position_type = mesh->position_type,
                               .mesh_id = mesh->id,
                               .mesh_revision = mesh->revision,
                               .hiding_revision = mesh->hiding_revision};
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        ours.primitive_counts[dimension] = mesh->primitives[dimension].count;
    gp_affine_to_matrix(ours.transform, &found->transform);
    gp_vec3_store(ours.local_min, mesh->aabb.min);
    gp_vec3_store(ours.local_max, mesh->aabb.max);
    gp_struct_write(info, &ours, sizeof ours);
    return GLPICK_OK;
}

glpick_status glpick_object_get_style(glpick_scene *scene, glpick_object object,
                                      glpick_style *style) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_struct_check(style, "glpick_style", &scene->error));
    gp_struct_write(style, &found->style, sizeof found->style);
    return GLPICK_OK;
}

glpick_status glpick_object_get_matrix(glpick_scene *scene, glpick_object object, uint32_t instance,
                                       double matrix[16]) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    GP_TRY(gp_check_instance(found, instance, &scene->error));
    GP_TRY(check_output(scene, matrix));
    const gp_affine to_world = gp_object_to_world(found, instance);
    gp_affine_to_matrix(matrix, &to_world);
    return GLPICK_OK;
}

glpick_status glpick_object_get_positions(glpick_scene *scene, glpick_object object, size_t first,
                                          size_t count, double *xyz) {
    gp_object *found;
    GP_TRY(gp_object_of(scene, object, &found));
    const gp_mesh *mesh = found->mesh;
    if (first > mesh->vertex_count || count > mesh->vertex_count - first)
        return GP_FAIL_ARGUMENT(&scene->error,
                                "%zu vertices from %zu on are out of range: object %u has %u",
                                count, first, object.index, mesh->vertex_count);
    if (count)
        GP_TRY(check_output(scene, xyz));
    for (size_t i = 0; i < count; i++)
        gp_vec3_store(xyz + 3 * i, gp_mesh_position(mesh, (uint32_t)(first + i)));
    return GLPICK_OK;
}

glpick_status glpick_object_get_primitive(glpick_scene *scene, glpick_object object,
                                          glpick_dimension dimension, uint32_t primitive,
                                          uint32_t *vertices, size_t capacity, size_t *count) {
    const gp_primitives *list;
    GP_TRY(find_primitive(scene, object, dimension, primitive, &list));
    if (capacity)
        GP_TRY(check_output(scene, vertices));
    const uint32_t corners = gp_corner_count(list, primitive);
    for (uint32_t i = 0; i < corners && i < capacity; i++)
        vertices[i] = gp_corner_vertex(list, gp_first_corner(list, primitive) + i);
    if (count)
        *count = corners;
    return GLPICK_OK;
}

glpick_status glpick_object_get_triangles(glpick_scene *scene, glpick_object object, uint32_t face,
                                          uint32_t *corners, size_t capacity, size_t *count) {
    const gp_primitives *list;
    GP_TRY(find_primitive(scene, object, GLPICK_DIMENSION_FACE, face, &list));
    if (capacity)
        GP_TRY(check_output(scene, corners));
    GP_TRY(gp_scene_update_meshes(scene, &scene->error));
    const size_t total = 3 * (size_t)(gp_corner_count(list, face) - 2);
    for (size_t i = 0; i < total && i < capacity; i++)
        corners[i] =
            gp_piece_of(list, gp_first_piece(list, face) + (uint32_t)(i / 3)).corners[i % 3];
    if (count)
        *count = total;
    return GLPICK_OK;
}

glpick_status glpick_object_get_tag(glpick_scene *scene, glpick_object object,
                                    glpick_dimension dimension, uint32_t primitive, uint32_t *tag) {
    const gp_primitives *list;
    GP_TRY(find_primitive(scene, object, dimension, primitive, &list));
    GP_TRY(check_output(scene, tag));
    *tag = gp_primitive_tag(list, primitive);
    return GLPICK_OK;
}
