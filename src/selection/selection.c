/* The public calls on a selection. */
#include "selection/selection.h"

#include "selection/element_check.h"
#include "selection/topology.h"

#include <assert.h>

static glpick_status begin(glpick_selection *selection) {
    if (!selection)
        return GLPICK_ERROR_ARGUMENT;
    if (selection->revision != selection->scene->revision)
        gp_store_follow(&selection->store, selection->scene, selection->kind, selection->revision);
    selection->revision = selection->scene->revision;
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
        gp_store_free(allocator, &selection->store);
        selection->store.set = *set;
        return GLPICK_OK;
    }
    done = done && gp_store_combine(allocator, &selection->store, op, set);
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
    gp_store_free(&selection->scene->allocator, &selection->store);
    gp_free(&selection->scene->allocator, selection);
}

const char *glpick_selection_error(const glpick_selection *selection) {
    return selection ? selection->error.message : "the selection is NULL";
}

glpick_element_kind glpick_selection_kind(const glpick_selection *selection) {
    return selection ? selection->kind : GLPICK_ELEMENT_VERTEX;
}

size_t glpick_selection_count(glpick_selection *selection) {
    return begin(selection) < 0 ? 0 : gp_store_count(&selection->store);
}

static glpick_element element_at(const glpick_selection *selection, size_t index) {
    const gp_set_entry entry = gp_store_at(&selection->store, index);
    return gp_element_of_key(selection->scene->objects.items[entry.object].handle, entry.instance,
                             entry.key, selection->kind == GLPICK_ELEMENT_EDGE);
}

bool glpick_selection_get(glpick_selection *selection, size_t index, glpick_element *element) {
    if (index >= glpick_selection_count(selection) || !element)
        return false;
    *element = element_at(selection, index);
    return true;
}

glpick_status glpick_selection_copy(glpick_selection *selection, glpick_element *elements,
                                    size_t capacity, size_t *count) {
    GP_TRY(begin(selection));
    GP_TRY(gp_check_room(elements, capacity, &selection->error));
    const size_t total = gp_store_count(&selection->store);
    for (size_t i = 0; i < total && i < capacity; i++)
        elements[i] = element_at(selection, i);
    if (count)
        *count = total;
    return GLPICK_OK;
}

bool glpick_selection_contains(glpick_selection *selection, const glpick_element *element) {
    gp_object *object;
    if (begin(selection) < 0 || !element ||
        gp_scene_find(selection->scene, element->object, &object, NULL) < 0)
        return false;
    return gp_store_has(&selection->store,
                        (gp_set_entry){element->object.index, element->instance,
                                       gp_key_of_element(selection->kind, element)});
}

glpick_status glpick_selection_edit(glpick_selection *selection, glpick_set_op op,
                                    const glpick_element *elements, size_t count) {
    GP_TRY(begin(selection));
    GP_CHECK_ENUM(op, GLPICK_INTERSECT, "set operation", &selection->error);
    GP_TRY(
        gp_check_elements(selection->scene, selection->kind, elements, count, &selection->error));
    const gp_allocator *allocator = &selection->scene->allocator;
    gp_key_set set = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = gp_set_push(allocator, &set, elements[i].object.index, elements[i].instance,
                           gp_key_of_element(selection->kind, &elements[i]));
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
    gp_key_set copy = {0};
    const bool done = gp_store_list(&selection->scene->allocator, &other->store, &copy);
    return gp_selection_take(selection, op, &copy, done, &selection->error);
}

glpick_status gp_selection_open(glpick_selection *selection) {
    GP_TRY(begin(selection));
    if (!gp_store_flatten(&selection->scene->allocator, &selection->store))
        return GP_FAIL_MEMORY(&selection->error);
    return gp_scene_update_meshes(selection->scene, &selection->error);
}

glpick_status gp_selection_needs(glpick_selection *selection, glpick_element_kind kind,
                                 const char *what) {
    if (selection->kind == kind)
        return GLPICK_OK;
    return GP_FAIL_ARGUMENT(&selection->error, "%s needs a selection of %s, and this one has %s",
                            what, gp_kind_name(kind, true), gp_kind_name(selection->kind, true));
}

glpick_status gp_selection_add_twins(glpick_selection *selection) {
    GP_TRY(gp_selection_open(selection));
    assert(selection->kind == GLPICK_ELEMENT_VERTEX);
    return gp_set_add_twins(selection->scene, &selection->store.set)
               ? GLPICK_OK
               : GP_FAIL_MEMORY(&selection->error);
}

glpick_status glpick_selection_join_by_position(glpick_selection *selection, bool on) {
    GP_TRY(begin(selection));
    selection->by_position = on;
    return GLPICK_OK;
}

static glpick_status transform(glpick_selection *selection, gp_topology_fn function) {
    GP_TRY(gp_selection_open(selection));
    if (selection->kind > GLPICK_ELEMENT_FACE)
        return GP_FAIL_ARGUMENT(
            &selection->error,
            "groups and objects have no neighbours: convert the selection first");
    gp_key_set result = {0};
    const bool done = function(selection->scene, &selection->store.set, selection->kind,
                               selection->by_position, &result);
    return gp_selection_take(selection, GLPICK_REPLACE, &result, done, &selection->error);
}

glpick_status glpick_selection_invert(glpick_selection *selection) {
    GP_TRY(gp_selection_open(selection));
    gp_key_set result = {0};
    const bool done =
        gp_set_invert(selection->scene, &selection->store.set, selection->kind, &result);
    return gp_selection_take(selection, GLPICK_REPLACE, &result, done, &selection->error);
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
    GP_TRY(gp_selection_open(selection));
    GP_CHECK_ENUM(kind, GLPICK_ELEMENT_OBJECT, "element kind", &selection->error);
    gp_key_set result = {0};
    const bool done = gp_set_convert(selection->scene, &selection->store.set, selection->kind, kind,
                                     touching, &result);
    GP_TRY(gp_selection_take(selection, GLPICK_REPLACE, &result, done, &selection->error));
    selection->kind = kind;
    return GLPICK_OK;
}
