/* The public calls of topology.h that read a selection out, as loops or as measures. */
#include "scene/joins.h"
#include "selection/selection.h"
#include "selection/topology.h"
#include "topology/chains.h"
#include "topology/measure.h"

typedef GP_ARRAY(glpick_loop_vertex) step_list;

static bool list_loops(glpick_scene *scene, const gp_key_set *set, const gp_key_run *run,
                       step_list *steps) {
    const gp_allocator *allocator = &scene->allocator;
    const gp_object *object = &scene->objects.items[run->object];
    gp_chains loops = {0};
    bool done =
        gp_mesh_join(scene, object->mesh, true) &&
        gp_chain_edges(allocator, object->mesh, set->keys.items + run->first, run->count, &loops);
    if (done)
        gp_chains_orient(object->mesh, &loops);
    for (uint32_t loop = 0; done && loop < loops.chains.count; loop++) {
        const gp_chain *chain = &loops.chains.items[loop];
        for (size_t i = 0; done && i < chain->count; i++)
            done = GP_PUSH(allocator, *steps,
                           (glpick_loop_vertex){object->handle, run->instance,
                                                loops.vertices.items[chain->first + i], loop});
    }
    gp_chains_free(allocator, &loops);
    return done;
}

glpick_status glpick_selection_loops(glpick_selection *selection, glpick_loop_vertex *vertices,
                                     size_t capacity, size_t *count) {
    GP_TRY(gp_selection_open(selection));
    GP_TRY(gp_check_room(vertices, capacity, &selection->error));
    GP_TRY(gp_selection_needs(selection, GLPICK_ELEMENT_EDGE, "a loop"));
    const gp_key_set *set = &selection->store.set;
    step_list steps = {0};
    bool done = true;
    for (size_t i = 0; done && i < set->runs.count; i++)
        done = list_loops(selection->scene, set, &set->runs.items[i], &steps);
    for (size_t i = 0; done && i < steps.count && i < capacity; i++)
        vertices[i] = steps.items[i];
    if (done && count)
        *count = steps.count;
    GP_RELEASE(&selection->scene->allocator, steps);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(&selection->error);
}

static bool measure_set(const glpick_scene *scene, const gp_key_set *set,
                        glpick_dimension dimension, glpick_measures *measures) {
    const bool edges = dimension == GLPICK_DIMENSION_LINE;
    gp_mass mass = {0};
    for (size_t i = 0; i < set->runs.count; i++) {
        const gp_key_run *run = &set->runs.items[i];
        const gp_object *object = &scene->objects.items[run->object];
        const uint64_t *keys = set->keys.items + run->first;
        if (!gp_mass_add(&scene->allocator, &mass, object, run->instance, dimension, keys,
                         run->count) ||
            (edges && set->runs.count == 1 &&
             !gp_fit_circle(&scene->allocator, object, run->instance, keys, run->count, measures)))
            return false;
    }
    *(edges ? &measures->length : &measures->area) = mass.weight;
    gp_vec3_store(measures->centroid, gp_centroid(&mass));
    return true;
}

glpick_status glpick_selection_measure(glpick_selection *selection, glpick_measures *measures) {
    GP_TRY(gp_selection_open(selection));
    GP_TRY(gp_struct_check(measures, "glpick_measures", &selection->error));
    const glpick_scene *scene = selection->scene;
    const gp_key_set *set = &selection->store.set;
    glpick_measures measured = {GLPICK_SIZED(glpick_measures)};
    gp_key_set faces = {0};
    const bool done =
        selection->kind <= GLPICK_ELEMENT_FACE
            ? measure_set(scene, set, (glpick_dimension)selection->kind, &measured)
            : gp_set_convert(scene, set, selection->kind, GLPICK_ELEMENT_FACE, false, &faces) &&
                  measure_set(scene, &faces, GLPICK_DIMENSION_FACE, &measured);
    gp_set_free(&scene->allocator, &faces);
    if (!done)
        return GP_FAIL_MEMORY(&selection->error);
    gp_struct_write(measures, &measured, sizeof measured);
    return GLPICK_OK;
}
