/* An edge is looked for in the BVH at one of its ends, and a group among the tags. Either can take
 * a pass over the mesh. So once such searches have wasted as much time as it takes to list all of a
 * mesh's edges or groups, the mesh keeps that list. */
#include "selection/element_check.h"

#include "scene/adjacency.h"
#include "selection/topology.h"

/* Work is counted in a BVH's leaves, and reading this many tags takes as long as one. */
enum { TAGS_PER_LEAF = 32 };

typedef struct element_search {
    const gp_primitives *list;
    uint64_t key;
    size_t work;
} element_search;

static bool lacks_edge(void *data, const uint32_t *pieces, uint32_t count) {
    element_search *search = data;
    search->work++;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece = gp_piece_of(search->list, pieces[i]);
        for (uint32_t side = 0; side < 3; side++)
            if (gp_piece_has_edge(&piece, side) &&
                gp_piece_key(&piece, GLPICK_DIMENSION_LINE, side) == search->key)
                return false;
    }
    return true;
}

static bool has_edge(const gp_mesh *mesh, uint32_t vertex, element_search *search) {
    return vertex < mesh->vertex_count &&
           !gp_bvh_visit_point(&search->list->bvh, gp_mesh_position(mesh, vertex), lacks_edge,
                               search);
}

static bool has_tag(element_search *search) {
    const gp_primitives *list = search->list;
    const uint32_t end = list->tags || !list->count ? list->count : 1;
    uint32_t place = 0;
    while (place < end && gp_primitive_tag(list, place) != search->key)
        place++;
    search->work += place / TAGS_PER_LEAF;
    return place < end;
}

/* The list stays empty if memory runs out. */
static void list_keys(const glpick_scene *scene, const gp_object *object, glpick_element_kind kind,
                      gp_key_list *list) {
    gp_key_set all = {0};
    if (gp_set_of_mesh(scene, object->handle.index, kind, &all)) {
        list->keys =
            gp_duplicate(&scene->allocator, all.keys.items, all.keys.count, sizeof(uint64_t));
        list->count = all.keys.count;
    }
    list->wasted_search = 0;
    gp_set_free(&scene->allocator, &all);
}

static bool has_edge_or_group(const glpick_scene *scene, const gp_object *object,
                              glpick_element_kind kind, const glpick_element *element) {
    gp_mesh *mesh = object->mesh;
    gp_key_list *list = kind == GLPICK_ELEMENT_EDGE ? &mesh->edges : &mesh->groups;
    element_search search = {.key = gp_key_of_element(kind, element)};
    if (list->keys) {
        const gp_key_set all = {.keys = {list->keys, list->count, list->count}};
        return gp_key_run_has(&all, &(gp_key_run){.count = list->count}, search.key);
    }
    bool found = false;
    size_t piece_count = 0;
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        search.list = &mesh->primitives[dimension];
        piece_count += search.list->piece_count;
        found = found || (kind == GLPICK_ELEMENT_EDGE ? has_edge(mesh, element->number, &search)
                                                      : has_tag(&search));
    }
    list->wasted_search += search.work > GP_USUAL_SEARCH ? search.work - GP_USUAL_SEARCH : 0;
    if (list->wasted_search > piece_count)
        list_keys(scene, object, kind, list);
    return found;
}

static bool object_has(glpick_scene *scene, const gp_object *object, glpick_element_kind kind,
                       const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_VERTEX)
        return element->number < object->mesh->vertex_count;
    if (kind == GLPICK_ELEMENT_FACE)
        return element->number < object->mesh->primitives[GLPICK_DIMENSION_FACE].count;
    if (kind == GLPICK_ELEMENT_OBJECT)
        return true;
    /* Selections on other threads share the mesh's lists. */
    gp_lock_acquire(&scene->updating);
    const bool found = has_edge_or_group(scene, object, kind, element);
    gp_lock_release(&scene->updating);
    return found;
}

const char *gp_kind_name(glpick_element_kind kind, bool plural) {
    static const char *const NAMES[][2] = {{"vertex", "vertices"},
                                           {"edge", "edges"},
                                           {"face", "faces"},
                                           {"group", "groups"},
                                           {"object", "objects"}};
    assert((size_t)kind < GP_COUNT_OF(NAMES));
    return NAMES[kind][plural];
}

glpick_status gp_check_elements(glpick_scene *scene, glpick_element_kind kind,
                                const glpick_element *elements, size_t count, glpick_error *error) {
    if (count && !elements)
        return GP_FAIL_ARGUMENT(error, "the elements are NULL");
    if (kind == GLPICK_ELEMENT_EDGE)
        GP_TRY(gp_scene_update_meshes(scene, error));
    for (size_t i = 0; i < count; i++) {
        const glpick_element *element = &elements[i];
        gp_object *object;
        GP_TRY(gp_scene_find(scene, element->object, &object, error));
        GP_TRY(gp_check_instance(object, element->instance, error));
        if (object_has(scene, object, kind, element))
            continue;
        if (kind == GLPICK_ELEMENT_EDGE)
            return GP_FAIL_ARGUMENT(error, "object %u has no edge from vertex %u to %u",
                                    element->object.index, element->number, element->other);
        return GP_FAIL_ARGUMENT(error, "object %u has no %s %u", element->object.index,
                                gp_kind_name(kind, false), element->number);
    }
    return GLPICK_OK;
}
