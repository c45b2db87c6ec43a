/* The public calls of topology.h that change a selection. They hand each instance to the topology
 * folder, and gather what it finds. */
#include "pick/picker.h"
#include "selection/selection.h"
#include "selection/topology.h"
#include "topology/extend.h"
#include "topology/traits.h"

#define DEFAULT_CREASE_DEGREES 30.0

static const struct extent_rule {
    const char *name;
    glpick_element_kind from, to;
    gp_extend_fn extend;
} EXTENTS[] = {
    [GLPICK_EXTEND_SURFACE] = {"a surface", GLPICK_ELEMENT_FACE, GLPICK_ELEMENT_FACE,
                               gp_extend_surfaces},
    [GLPICK_EXTEND_LOOP] = {"a loop", GLPICK_ELEMENT_EDGE, GLPICK_ELEMENT_EDGE, gp_extend_loops},
    [GLPICK_EXTEND_BOUNDARY] = {"a boundary", GLPICK_ELEMENT_FACE, GLPICK_ELEMENT_EDGE,
                                gp_extend_to_boundary}};

static bool push_found(const gp_allocator *allocator, gp_key_set *result, const gp_key_run *run,
                       const gp_keys_found *found) {
    bool done = true;
    for (size_t i = 0; done && i < found->count; i++)
        done = gp_set_push(allocator, result, run->object, run->instance, found->items[i]);
    return done;
}

static bool extend_set(glpick_scene *scene, const gp_key_set *set, gp_extend_fn extend,
                       double degrees, gp_key_set *result) {
    const gp_allocator *allocator = &scene->allocator;
    gp_keys_found found = {0};
    bool done = true;
    for (size_t i = 0; done && i < set->runs.count; i++) {
        const gp_key_run *run = &set->runs.items[i];
        const gp_object *object = &scene->objects.items[run->object];
        gp_creases creases = {allocator, .rule = gp_bend_rule_of(object, run->instance, degrees)};
        found.count = 0;
        done = gp_mesh_join(scene, object->mesh, true) &&
               extend(&creases, set->keys.items + run->first, run->count, &found);
        done = gp_creases_end(&creases) && done && push_found(allocator, result, run, &found);
    }
    GP_RELEASE(allocator, found);
    return done && gp_set_sort(allocator, result);
}

glpick_status glpick_selection_extend(glpick_selection *selection, glpick_extent extent,
                                      double crease_degrees) {
    GP_TRY(gp_selection_open(selection));
    glpick_error *error = &selection->error;
    GP_CHECK_ENUM(extent, GLPICK_EXTEND_BOUNDARY, "extent", error);
    GP_TRY(gp_check_crease(crease_degrees, error));
    const struct extent_rule *rule = &EXTENTS[extent];
    GP_TRY(gp_selection_needs(selection, rule->from, rule->name));
    gp_key_set result = {0};
    const bool done =
        extend_set(selection->scene, &selection->store.set, rule->extend,
                   crease_degrees > 0 ? crease_degrees : DEFAULT_CREASE_DEGREES, &result);
    GP_TRY(gp_selection_take(selection, GLPICK_REPLACE, &result, done, error));
    selection->kind = rule->to;
    return GLPICK_OK;
}

/* A trait is the mesh's, so instances in a row that share one are searched once. */
static bool find_in_scene(glpick_scene *scene, const gp_trait *trait, gp_key_set *result) {
    const gp_allocator *allocator = &scene->allocator;
    const gp_mesh *searched = NULL;
    gp_key_set instances = {0};
    gp_keys_found found = {0};
    bool done = gp_set_of_instances(scene, &instances);
    for (size_t i = 0; done && i < instances.runs.count; i++) {
        const gp_key_run *run = &instances.runs.items[i];
        gp_mesh *mesh = scene->objects.items[run->object].mesh;
        if (mesh != searched) {
            found.count = 0;
            done = gp_mesh_join(scene, mesh, true) && trait->find(allocator, mesh, &found);
            searched = mesh;
        }
        done = done && push_found(allocator, result, run, &found);
    }
    gp_set_free(allocator, &instances);
    GP_RELEASE(allocator, found);
    return done && gp_set_sort(allocator, result);
}

glpick_status glpick_selection_find(glpick_selection *selection, glpick_set_op op,
                                    glpick_trait trait) {
    GP_TRY(gp_selection_open(selection));
    GP_CHECK_ENUM(op, GLPICK_INTERSECT, "set operation", &selection->error);
    GP_CHECK_ENUM(trait, GLPICK_LOOSE_VERTICES, "trait", &selection->error);
    const gp_trait *wanted = gp_trait_of(trait);
    GP_TRY(gp_selection_needs(selection, wanted->kind, wanted->name));
    gp_key_set result = {0};
    const bool done = find_in_scene(selection->scene, wanted, &result);
    return gp_selection_take(selection, op, &result, done, &selection->error);
}
