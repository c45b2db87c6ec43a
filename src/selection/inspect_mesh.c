/* The public calls of topology.h that ask about a mesh, with no selection. */
#include "selection/element_check.h"
#include "selection/selection.h"
#include "topology/neighbours.h"
#include "topology/traits.h"

static glpick_status check_kinds(glpick_element_kind kind, glpick_element_kind wanted,
                                 glpick_error *error) {
    GP_CHECK_ENUM(kind, GLPICK_ELEMENT_OBJECT, "element kind", error);
    GP_CHECK_ENUM(wanted, GLPICK_ELEMENT_OBJECT, "element kind", error);
    if (kind > GLPICK_ELEMENT_FACE || wanted > GLPICK_ELEMENT_FACE)
        return GP_FAIL_ARGUMENT(error, "groups and objects have no neighbours, and are none");
    if (kind != GLPICK_ELEMENT_VERTEX && wanted != GLPICK_ELEMENT_FACE)
        return GP_FAIL_ARGUMENT(error, "the neighbours of an edge or a face are faces");
    return GLPICK_OK;
}

glpick_status glpick_scene_neighbors(glpick_scene *scene, glpick_element_kind kind,
                                     const glpick_element *element, glpick_element_kind wanted,
                                     glpick_element *neighbors, size_t capacity, size_t *count,
                                     glpick_error *error) {
    if (!scene || !element)
        return GP_FAIL_ARGUMENT(error, "the %s is NULL", scene ? "element" : "scene");
    GP_TRY(gp_check_room(neighbors, capacity, error));
    GP_TRY(check_kinds(kind, wanted, error));
    GP_TRY(gp_check_elements(scene, kind, element, 1, error));
    GP_TRY(gp_scene_update_meshes(scene, error));
    const glpick_element at = *element; /* The answer may be written over it. */
    gp_keys_found found = {0};
    const bool done = gp_find_neighbours(scene, scene->objects.items[at.object.index].mesh,
                                         (glpick_dimension)kind, gp_key_of_element(kind, &at),
                                         (glpick_dimension)wanted, &found) &&
                      gp_sort_found(&scene->allocator, &found);
    for (size_t i = 0; done && i < found.count && i < capacity; i++)
        neighbors[i] = gp_element_of_key(at.object, at.instance, found.items[i],
                                         wanted == GLPICK_ELEMENT_EDGE);
    if (done && count)
        *count = found.count;
    GP_RELEASE(&scene->allocator, found);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

glpick_status glpick_object_check(glpick_scene *scene, glpick_object object, glpick_health *health,
                                  glpick_error *error) {
    gp_object *found;
    glpick_health counted = {GLPICK_SIZED(glpick_health)};
    if (!scene)
        return GP_FAIL_ARGUMENT(error, "the scene is NULL");
    GP_TRY(gp_struct_check(health, "glpick_health", error));
    GP_TRY(gp_scene_find(scene, object, &found, error));
    GP_TRY(gp_scene_update_meshes(scene, error));
    if (!gp_mesh_join(scene, found->mesh, true) ||
        !gp_count_faults(&scene->allocator, found->mesh, &counted))
        return GP_FAIL_MEMORY(error);
    gp_struct_write(health, &counted, sizeof counted);
    return GLPICK_OK;
}
