/* The public calls on a selection. */
#include "selection/selection.h"

#include "selection/topology.h"

#include <assert.h>

struct glpick_selection {
    glpick_scene *scene;
    glpick_element_kind kind;
    gp_key_set set;
    uint64_t revision; /* the scene's, when the set was last brought up to date */
    glpick_error error;
};

/* Drops what the scene no longer has. An object that is newer than the set has only taken over the
 * number of a removed one. */
static void follow_scene(glpick_selection *selection) {
    const glpick_scene *scene = selection->scene;
    gp_key_set *set = &selection->set;
    if (gp_next_removal(scene, 0, selection->revision) != GLPICK_NONE) {
        size_t runs = 0, keys = 0;
        for (size_t i = 0; i < set->runs.count; i++) {
            const gp_key_run run = set->runs.items[i];
            const gp_object *object = &scene->objects.items[run.object];
            if (!object->mesh || object->order > selection->revision ||
                run.instance >= object->instance_count)
                continue;
            memmove(set->keys.items + keys, set->keys.items + run.first,
                    run.count * sizeof(uint64_t));
            set->runs.items[runs++] = (gp_key_run){run.object, run.instance, keys, run.count};
            keys += run.count;
        }
        set->runs.count = runs;
        set->keys.count = keys;
    }
    selection->revision = scene->revision;
}

static glpick_status begin(glpick_selection *selection) {
    if (!selection)
        return GLPICK_ERROR_ARGUMENT;
    follow_scene(selection);
    return GLPICK_OK;
}

glpick_status gp_selection_check(glpick_selection *selection, const glpick_scene *scene,
                                 glpick_set_op op, glpick_error *error) {
    if (begin(selection) < 0 || selection->scene != scene)
        return GP_FAIL_ARGUMENT(error, "the selection is NULL, or of another scene");
    GP_CHECK_ENUM(op, GLPICK_INTERSECT, "set operation", error);
    return GLPICK_OK;
}

glpick_status gp_selection_take(glpick_selection *selection, glpick_set_op op, gp_key_set *set,
                                bool done, glpick_error *error) {
    assert(!done || gp_set_is_sorted(set));
    const gp_allocator *allocator = &selection->scene->allocator;
    if (done && op == GLPICK_REPLACE) {
        const gp_key_set old = selection->set;
        selection->set = *set;
        *set = old;
    } else if (done) {
        done = gp_set_combine(allocator, &selection->set, op, set);
    }
    gp_set_free(allocator, set);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

glpick_selection *glpick_selection_create(glpick_scene *scene, glpick_element_kind kind) {
    if (!scene || (unsigned)kind > GLPICK_ELEMENT_OBJECT)
        return NULL;
    glpick_selection *selection = gp_allocate(&scene->allocator, 1, sizeof *selection);
    if (selection)
        *selection = (glpick_selection){.scene = scene, .kind = kind};
    return selection;
}

void glpick_selection_destroy(glpick_selection *selection) {
    if (!selection)
        return;
    gp_set_free(&selection->scene->allocator, &selection->set);
    gp_free(&selection->scene->allocator, selection);
}

const char *glpick_selection_error(const glpick_selection *selection) {
    return selection ? selection->error.message : "the selection is NULL";
}

glpick_element_kind glpick_selection_kind(const glpick_selection *selection) {
    return selection ? selection->kind : GLPICK_ELEMENT_VERTEX;
}

size_t glpick_selection_count(glpick_selection *selection) {
    return begin(selection) < 0 ? 0 : selection->set.keys.count;
}

bool glpick_selection_get(glpick_selection *selection, size_t index, glpick_element *element) {
    if (index >= glpick_selection_count(selection) || !element)
        return false;
    const gp_key_set *set = &selection->set;
    const gp_key_run *run = set->runs.items;
    for (size_t left = set->runs.count; left > 1; left -= left / 2)
        run += run[left / 2].first <= index ? left / 2 : 0;
    *element = gp_element_of_key(selection->scene->objects.items[run->object].handle, run->instance,
                                 set->keys.items[index], selection->kind == GLPICK_ELEMENT_EDGE);
    return true;
}

static uint64_t key_of(glpick_element_kind kind, const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_EDGE)
        return gp_edge_key(element->number, element->other);
    return kind == GLPICK_ELEMENT_OBJECT ? 0 : element->number;
}

bool glpick_selection_contains(glpick_selection *selection, const glpick_element *element) {
    gp_object *object;
    if (begin(selection) < 0 || !element ||
        gp_scene_find(selection->scene, element->object, &object, NULL) < 0)
        return false;
    const gp_key_run *run = gp_set_find(&selection->set, element->object.index, element->instance);
    return run && gp_key_run_has(&selection->set, run, key_of(selection->kind, element));
}

typedef struct edge_search {
    const gp_primitives *list;
    uint64_t key;
} edge_search;

static bool lacks_edge(void *data, const uint32_t *pieces, uint32_t count) {
    const edge_search *search = data;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece = gp_piece_of(search->list, pieces[i]);
        for (uint32_t side = 0; side < 3; side++)
            if (gp_piece_has_edge(&piece, side) &&
                gp_piece_key(&piece, GLPICK_DIMENSION_LINE, side) == search->key)
                return false;
    }
    return true;
}

static bool list_has(const gp_mesh *mesh, const gp_primitives *list, glpick_element_kind kind,
                     const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_EDGE)
        return element->number < mesh->vertex_count &&
               !gp_bvh_visit_point(&list->bvh, gp_mesh_position(mesh, element->number), lacks_edge,
                                   &(edge_search){list, key_of(kind, element)});
    for (uint32_t i = 0; i < list->count && (list->tags || i == 0); i++)
        if (gp_primitive_tag(list, i) == element->number)
            return true;
    return false;
}

static bool mesh_has(const gp_mesh *mesh, glpick_element_kind kind, const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_VERTEX || kind == GLPICK_ELEMENT_FACE)
        return element->number < (kind == GLPICK_ELEMENT_FACE
                                      ? mesh->primitives[GLPICK_DIMENSION_FACE].count
                                      : mesh->vertex_count);
    bool found = kind == GLPICK_ELEMENT_OBJECT;
    for (int dimension = 0; dimension < GP_DIMENSIONS && !found; dimension++)
        found = list_has(mesh, &mesh->primitives[dimension], kind, element);
    return found;
}

static glpick_status check_element(glpick_selection *selection, const glpick_element *element) {
    static const char *const NAMES[] = {[GLPICK_ELEMENT_VERTEX] = "vertex",
                                        [GLPICK_ELEMENT_FACE] = "face",
                                        [GLPICK_ELEMENT_GROUP] = "group"};
    gp_object *object;
    GP_TRY(gp_scene_find(selection->scene, element->object, &object, &selection->error));
    GP_TRY(gp_check_instance(object, element->instance, &selection->error));
    if (mesh_has(object->mesh, selection->kind, element))
        return GLPICK_OK;
    if (selection->kind == GLPICK_ELEMENT_EDGE)
        return GP_FAIL_ARGUMENT(&selection->error, "object %u has no edge from vertex %u to %u",
                                element->object.index, element->number, element->other);
    return GP_FAIL_ARGUMENT(&selection->error, "object %u has no %s %u", element->object.index,
                            NAMES[selection->kind], element->number);
}

glpick_status glpick_selection_edit(glpick_selection *selection, glpick_set_op op,
                                    const glpick_element *elements, size_t count) {
    GP_TRY(begin(selection));
    GP_CHECK_ENUM(op, GLPICK_INTERSECT, "set operation", &selection->error);
    if (count && !elements)
        return GP_FAIL_ARGUMENT(&selection->error, "the elements are NULL");
    for (size_t i = 0; i < count; i++)
        GP_TRY(check_element(selection, &elements[i]));
    const gp_allocator *allocator = &selection->scene->allocator;
    gp_key_set set = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = gp_set_push(allocator, &set, elements[i].object.index, elements[i].instance,
                           key_of(selection->kind, &elements[i]));
    return gp_selection_take(selection, op, &set, done && gp_set_sort(allocator, &set),
                             &selection->error);
}

glpick_status glpick_selection_combine(glpick_selection *selection, glpick_set_op op,
                                       glpick_selection *other) {
    GP_TRY(begin(selection));
    GP_CHECK_ENUM(op, GLPICK_INTERSECT, "set operation", &selection->error);
    if (begin(other) < 0 || other->scene != selection->scene || other->kind != selection->kind)
        return GP_FAIL_ARGUMENT(&selection->error,
                                "the other selection is NULL, or of another scene or kind");
    return gp_set_combine(&selection->scene->allocator, &selection->set, op, &other->set)
               ? GLPICK_OK
               : GP_FAIL_MEMORY(&selection->error);
}

static glpick_status transform(glpick_selection *selection, gp_topology_fn function) {
    GP_TRY(begin(selection));
    if (function != gp_set_invert && selection->kind > GLPICK_ELEMENT_FACE)
        return GP_FAIL_ARGUMENT(
            &selection->error,
            "groups and objects have no neighbours: convert the selection first");
    gp_key_set result = {0};
    const bool done = function(selection->scene, &selection->set, selection->kind, &result);
    return gp_selection_take(selection, GLPICK_REPLACE, &result, done, &selection->error);
}

glpick_status glpick_selection_invert(glpick_selection *selection) {
    return transform(selection, gp_set_invert);
}

glpick_status glpick_selection_grow(glpick_selection *selection) {
    return transform(selection, gp_set_grow);
}

glpick_status glpick_selection_shrink(glpick_selection *selection) {
    return transform(selection, gp_set_shrink);
}

glpick_status glpick_selection_connected(glpick_selection *selection) {
    return transform(selection, gp_set_connected);
}

glpick_status glpick_selection_convert(glpick_selection *selection, glpick_element_kind kind,
                                       bool touching) {
    GP_TRY(begin(selection));
    GP_CHECK_ENUM(kind, GLPICK_ELEMENT_OBJECT, "element kind", &selection->error);
    gp_key_set result = {0};
    const bool done =
        gp_set_convert(selection->scene, &selection->set, selection->kind, kind, touching, &result);
    GP_TRY(gp_selection_take(selection, GLPICK_REPLACE, &result, done, &selection->error));
    selection->kind = kind;
    return GLPICK_OK;
}
