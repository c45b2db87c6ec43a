/* Conversion between kinds of element looks at each primitive that may be selected: those at the
 * selected vertices if these are few, or else all of the mesh's. Invert, grow and shrink are made
 * of conversions and set operations.
 *
 * Connected elements are found by union-find over the vertices, with path halving. Each primitive
 * joins its vertices. One extra vertex is joined to all selected ones, so its component is the
 * answer. */
#include "selection/topology.h"

#include "scene/adjacency.h"
#include "scene/joins.h"
#include "scene/twins.h"

#include <assert.h>

/* Looking the primitives at one vertex up takes as long as a pass over this many. Reading one leaf
 * of a BVH takes as long as a pass over PRIMITIVES_PER_LEAF. */
enum { PRIMITIVES_PER_LOOKUP = 256, PRIMITIVES_PER_LEAF = 16 };

typedef struct conversion {
    const gp_allocator *allocator;
    const gp_key_set *set;
    const gp_key_run *run;
    glpick_element_kind from, to;
    bool touching, with_hidden;
    uint8_t *selected; /* in a pass over the mesh, a flag for each vertex of the run's elements */
    gp_key_set *result;
} conversion;

/* A primitive's vertices, as a range of its list's corners. */
typedef struct primitive {
    const gp_primitives *list;
    glpick_dimension dimension;
    uint32_t number, first, count;
} primitive;

static primitive primitive_of(const gp_mesh *mesh, unsigned dimension, uint32_t number) {
    const gp_primitives *list = &mesh->primitives[dimension];
    return (primitive){list, (glpick_dimension)dimension, number, gp_first_corner(list, number),
                       gp_corner_count(list, number)};
}

static uint32_t vertex_of(const primitive *prim, uint32_t corner) {
    return gp_corner_vertex(prim->list, prim->first + (corner == prim->count ? 0 : corner));
}

static uint32_t side_count(const primitive *prim) {
    return prim->dimension == GLPICK_DIMENSION_FACE ? prim->count : prim->count - 1;
}

static bool emit(const conversion *work, uint64_t key) {
    return gp_set_push(work->allocator, work->result, work->run->object, work->run->instance, key);
}

static bool has_vertex(const conversion *work, uint32_t vertex) {
    return work->selected ? work->selected[vertex] : gp_key_run_has(work->set, work->run, vertex);
}

static bool has_edge(const conversion *work, uint32_t from, uint32_t to) {
    return (!work->selected || work->selected[from]) &&
           gp_key_run_has(work->set, work->run, gp_edge_key(from, to));
}

/* Whether the primitive is selected: by its vertices or edges, as itself, or through its group or
 * object. Of faces, only the selected ones come here. */
static bool is_selected(const conversion *work, const primitive *prim) {
    if (work->from == GLPICK_ELEMENT_OBJECT || work->from == GLPICK_ELEMENT_FACE)
        return true;
    if (work->from == GLPICK_ELEMENT_GROUP)
        return gp_key_run_has(work->set, work->run, gp_primitive_tag(prim->list, prim->number));
    const bool edges = work->from == GLPICK_ELEMENT_EDGE;
    bool any = false, all = true;
    for (uint32_t i = 0; i < (edges ? side_count(prim) : prim->count); i++) {
        const uint32_t from = vertex_of(prim, i), to = vertex_of(prim, i + 1);
        if (edges && from == to)
            continue;
        const bool held = edges ? has_edge(work, from, to) : has_vertex(work, from);
        any |= held;
        all &= held;
    }
    return any && (all || work->touching || work->to == GLPICK_ELEMENT_GROUP);
}

static bool convert_primitive(const conversion *work, const primitive *prim) {
    const bool by_ends = work->from == GLPICK_ELEMENT_VERTEX && work->to == GLPICK_ELEMENT_EDGE;
    if (!by_ends && !is_selected(work, prim))
        return true;
    if (work->to == GLPICK_ELEMENT_GROUP)
        return emit(work, gp_primitive_tag(prim->list, prim->number));
    if (work->to == GLPICK_ELEMENT_FACE)
        return prim->dimension != GLPICK_DIMENSION_FACE || emit(work, prim->number);
    for (uint32_t i = 0; work->to == GLPICK_ELEMENT_VERTEX && i < prim->count; i++)
        if (!emit(work, vertex_of(prim, i)))
            return false;
    for (uint32_t i = 0; work->to == GLPICK_ELEMENT_EDGE && i < side_count(prim); i++) {
        const uint32_t from = vertex_of(prim, i), to = vertex_of(prim, i + 1);
        const bool wanted =
            !by_ends || has_vertex(work, from) + has_vertex(work, to) >= (work->touching ? 1 : 2);
        if (wanted && from != to && !emit(work, gp_edge_key(from, to)))
            return false;
    }
    return true;
}

static bool convert_numbered(const conversion *work, const gp_mesh *mesh, unsigned dimension,
                             uint32_t number) {
    const primitive prim = primitive_of(mesh, dimension, number);
    return (!work->with_hidden && gp_primitive_is_hidden(mesh, prim.list, number)) ||
           convert_primitive(work, &prim);
}

/* Lists the primitives at the run's vertices, or at one end of each of its edges. False if a pass
 * over all is quicker, or memory runs out. */
static bool find_nearby(const conversion *work, const gp_mesh *mesh, const gp_primitives *list,
                        gp_number_list *found) {
    size_t budget = list->piece_count / PRIMITIVES_PER_LEAF;
    bool done =
        work->from < GLPICK_ELEMENT_FACE && work->run->count <= list->count / PRIMITIVES_PER_LOOKUP;
    for (size_t i = 0; done && i < work->run->count; i++)
        done =
            gp_primitives_at(work->allocator, mesh, list,
                             (uint32_t)work->set->keys.items[work->run->first + i], &budget, found);
    if (done)
        gp_sort_numbers(found);
    return done;
}

/* Flags are quicker than a search of the run, but only a long pass repays clearing them. */
static bool flag_vertices(conversion *work, const gp_mesh *mesh, const gp_primitives *list) {
    if (work->selected || work->from > GLPICK_ELEMENT_EDGE ||
        list->count < mesh->vertex_count / PRIMITIVES_PER_LOOKUP)
        return true;
    work->selected = gp_allocate_zeroed(work->allocator, mesh->vertex_count, 1);
    for (size_t i = 0; work->selected && i < work->run->count; i++) {
        const uint64_t key = work->set->keys.items[work->run->first + i];
        work->selected[(uint32_t)key] = 1;
        if (work->from == GLPICK_ELEMENT_EDGE)
            work->selected[key >> 32] = 1;
    }
    return work->selected;
}

static bool convert_list(conversion *work, const gp_mesh *mesh, unsigned dimension) {
    const gp_primitives *list = &mesh->primitives[dimension];
    gp_number_list nearby = {0};
    const bool few = find_nearby(work, mesh, list, &nearby);
    bool done = few || flag_vertices(work, mesh, list);
    for (size_t i = 0; done && i < (few ? nearby.count : list->count); i++)
        done = convert_numbered(work, mesh, dimension, few ? nearby.items[i] : (uint32_t)i);
    GP_RELEASE(work->allocator, nearby);
    return done;
}

static bool convert_run(conversion *work, const gp_mesh *mesh) {
    const uint64_t *keys = work->set->keys.items + work->run->first;
    if (work->to == GLPICK_ELEMENT_OBJECT)
        return emit(work, 0);
    if (work->from == GLPICK_ELEMENT_EDGE && work->to == GLPICK_ELEMENT_VERTEX) {
        for (size_t i = 0; i < work->run->count; i++)
            if (!emit(work, keys[i] >> 32) || !emit(work, (uint32_t)keys[i]))
                return false;
        return true;
    }
    const bool faces = work->from == GLPICK_ELEMENT_FACE;
    bool done = true;
    for (size_t i = 0; faces && done && i < work->run->count; i++)
        done = convert_numbered(work, mesh, GLPICK_DIMENSION_FACE, (uint32_t)keys[i]);
    for (unsigned dimension = 0; !faces && done && dimension < GP_DIMENSIONS; dimension++)
        done = convert_list(work, mesh, dimension);
    gp_free(work->allocator, work->selected);
    work->selected = NULL;
    return done;
}

bool gp_set_convert(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind from,
                    glpick_element_kind to, bool touching, gp_key_set *result) {
    assert(gp_set_is_sorted(set) && !result->keys.count);
    if (from == to)
        return gp_set_combine(&scene->allocator, result, GLPICK_ADD, set);
    conversion work = {&scene->allocator, set, NULL, from, to, touching, .result = result};
    for (size_t i = 0; i < set->runs.count; i++) {
        work.run = &set->runs.items[i];
        if (!convert_run(&work, scene->objects.items[work.run->object].mesh))
            return false;
    }
    return gp_set_sort(&scene->allocator, result);
}

bool gp_set_of_mesh(const glpick_scene *scene, uint32_t object, glpick_element_kind kind,
                    gp_key_set *result) {
    uint64_t key = 0;
    const gp_key_set whole = {.keys = {&key, 1, 1}};
    const gp_key_run run = {object, 0, 0, 1};
    conversion work = {&scene->allocator,   &whole,          &run, GLPICK_ELEMENT_OBJECT, kind,
                       .with_hidden = true, .result = result};
    return convert_run(&work, scene->objects.items[object].mesh) &&
           gp_set_sort(&scene->allocator, result);
}

bool gp_set_of_instances(const glpick_scene *scene, gp_key_set *result) {
    bool ready = true;
    for (uint32_t index = 0; index < scene->objects.count; index++) {
        const gp_object *object = &scene->objects.items[index];
        for (uint32_t i = 0;
             ready && object->mesh && gp_is_pickable(object) && i < object->instance_count; i++)
            ready = gp_instance_is_collapsed(object, i) ||
                    gp_set_push(&scene->allocator, result, index, i, 0);
    }
    return ready;
}

bool gp_set_invert(const glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                   gp_key_set *result) {
    gp_key_set instances = {0};
    const bool done =
        gp_set_of_instances(scene, &instances) &&
        gp_set_convert(scene, &instances, GLPICK_ELEMENT_OBJECT, kind, false, result) &&
        gp_set_combine(&scene->allocator, result, GLPICK_SUBTRACT, set);
    gp_set_free(&scene->allocator, &instances);
    return done;
}

/* Each chain of twins is listed once, however many of its vertices the run has. */
static bool list_twins(glpick_scene *scene, const gp_key_set *vertices, const gp_key_run *run,
                       gp_key_set *result) {
    gp_mesh *mesh = scene->objects.items[run->object].mesh;
    gp_number_list firsts = {0};
    bool done = gp_mesh_join(scene, mesh, false);
    for (size_t i = 0; done && i < run->count; i++)
        done = GP_PUSH(&scene->allocator, firsts,
                       mesh->joins->vertices.first[vertices->keys.items[run->first + i]]);
    gp_sort_numbers(&firsts);
    for (size_t i = 0; done && i < firsts.count; i++)
        for (uint32_t twin = firsts.items[i]; done && twin != GLPICK_NONE;
             twin = mesh->joins->vertices.next[twin])
            done = gp_set_push(&scene->allocator, result, run->object, run->instance, twin);
    GP_RELEASE(&scene->allocator, firsts);
    return done;
}

bool gp_set_add_twins(glpick_scene *scene, gp_key_set *vertices) {
    gp_key_set twins = {0};
    bool done = true;
    for (size_t i = 0; done && i < vertices->runs.count; i++)
        done = list_twins(scene, vertices, &vertices->runs.items[i], &twins);
    done = done && gp_set_sort(&scene->allocator, &twins);
    gp_set_free(&scene->allocator, done ? vertices : &twins);
    if (done)
        *vertices = twins;
    return done;
}

/* The vertices of a set's elements, and if asked, their twins. */
static bool vertices_of(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                        bool by_position, gp_key_set *result) {
    return gp_set_convert(scene, set, kind, GLPICK_ELEMENT_VERTEX, true, result) &&
           (!by_position || gp_set_add_twins(scene, result));
}

bool gp_set_grow(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                 bool by_position, gp_key_set *result) {
    gp_key_set vertices = {0}, edges = {0};
    bool done = vertices_of(scene, set, kind, by_position, &vertices);
    if (kind == GLPICK_ELEMENT_VERTEX)
        done = done && gp_set_convert(scene, &vertices, kind, GLPICK_ELEMENT_EDGE, true, &edges) &&
               vertices_of(scene, &edges, GLPICK_ELEMENT_EDGE, by_position, result) &&
               gp_set_combine(&scene->allocator, result, GLPICK_ADD, &vertices);
    else
        done = done &&
               gp_set_convert(scene, &vertices, GLPICK_ELEMENT_VERTEX, kind, true, result) &&
               gp_set_combine(&scene->allocator, result, GLPICK_ADD, set);
    gp_set_free(&scene->allocator, &vertices);
    gp_set_free(&scene->allocator, &edges);
    return done;
}

/* Lists the elements of one run of `grown` that are no twins of those in the same run of `set`. */
static bool list_apart(const glpick_scene *scene, const gp_key_set *set, const gp_key_set *grown,
                       size_t place, glpick_element_kind kind, gp_key_set *result) {
    const gp_allocator *allocator = &scene->allocator;
    const gp_key_run *own = &set->runs.items[place], *run = &grown->runs.items[place];
    const size_t count = own->count + run->count;
    uint64_t *keys = gp_allocate(allocator, count, sizeof *keys);
    if (!keys)
        return false;
    memcpy(keys, set->keys.items + own->first, own->count * sizeof *keys);
    memcpy(keys + own->count, grown->keys.items + run->first, run->count * sizeof *keys);
    uint32_t *firsts = gp_first_twins(allocator, scene->objects.items[run->object].mesh,
                                      (glpick_dimension)kind, keys, count);
    bool done = firsts;
    for (size_t i = own->count; done && i < count; i++)
        done = firsts[i] < own->count ||
               gp_set_push(allocator, result, run->object, run->instance, keys[i]);
    gp_free(allocator, keys);
    gp_free(allocator, firsts);
    return done;
}

/* The unselected neighbours. By position, the twin of a selected element is not one of them. */
static bool find_outside(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                         bool by_position, gp_key_set *result) {
    if (!by_position)
        return gp_set_grow(scene, set, kind, false, result) &&
               gp_set_combine(&scene->allocator, result, GLPICK_SUBTRACT, set);
    gp_key_set grown = {0};
    bool done = gp_set_grow(scene, set, kind, true, &grown);
    assert(!done || grown.runs.count == set->runs.count);
    for (size_t i = 0; done && i < grown.runs.count; i++)
        done = list_apart(scene, set, &grown, i, kind, result);
    gp_set_free(&scene->allocator, &grown);
    return done;
}

bool gp_set_shrink(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                   bool by_position, gp_key_set *result) {
    const gp_allocator *allocator = &scene->allocator;
    gp_key_set outside = {0}, rim = {0};
    const bool done = find_outside(scene, set, kind, by_position, &outside) &&
                      gp_set_grow(scene, &outside, kind, by_position, &rim) &&
                      gp_set_combine(allocator, result, GLPICK_ADD, set) &&
                      gp_set_combine(allocator, result, GLPICK_SUBTRACT, &rim);
    gp_set_free(allocator, &outside);
    gp_set_free(allocator, &rim);
    return done;
}

static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

/* Adds every vertex that is connected to one of the run's by primitives of `least_dimension` or
 * more. With `by_position`, the mesh's vertices must have been joined. */
static bool add_connected(const glpick_scene *scene, const gp_key_set *vertices,
                          const gp_key_run *run, unsigned least_dimension, bool by_position,
                          gp_key_set *result) {
    const gp_mesh *mesh = scene->objects.items[run->object].mesh;
    const uint32_t selected = mesh->vertex_count; /* the extra vertex */
    uint32_t *parents = gp_allocate(&scene->allocator, (size_t)selected + 1, sizeof *parents);
    if (!parents)
        return false;
    for (uint32_t vertex = 0; vertex <= selected; vertex++)
        parents[vertex] =
            by_position && vertex < selected ? mesh->joins->vertices.first[vertex] : vertex;
    for (size_t i = 0; i < run->count; i++)
        parents[vertices->keys.items[run->first + i]] = selected;
    for (unsigned dimension = least_dimension; dimension < GP_DIMENSIONS; dimension++)
        for (uint32_t number = 0; number < mesh->primitives[dimension].count; number++) {
            const primitive prim = primitive_of(mesh, dimension, number);
            if (gp_primitive_is_hidden(mesh, prim.list, number))
                continue;
            const uint32_t root = root_of(parents, vertex_of(&prim, 0));
            for (uint32_t i = 1; i < prim.count; i++)
                parents[root_of(parents, vertex_of(&prim, i))] = root;
        }
    bool done = true;
    for (uint32_t vertex = 0; done && vertex < selected; vertex++)
        if (root_of(parents, vertex) == root_of(parents, selected))
            done = gp_set_push(&scene->allocator, result, run->object, run->instance, vertex);
    gp_free(&scene->allocator, parents);
    return done;
}

bool gp_set_connected(glpick_scene *scene, const gp_key_set *set, glpick_element_kind kind,
                      bool by_position, gp_key_set *result) {
    const unsigned least_dimension =
        kind == GLPICK_ELEMENT_FACE ? GLPICK_DIMENSION_FACE : GLPICK_DIMENSION_LINE;
    gp_key_set seeds = {0}, reached = {0};
    bool done = vertices_of(scene, set, kind, by_position, &seeds);
    for (size_t i = 0; done && i < seeds.runs.count; i++)
        done = add_connected(scene, &seeds, &seeds.runs.items[i], least_dimension, by_position,
                             &reached);
    done = done && gp_set_convert(scene, &reached, GLPICK_ELEMENT_VERTEX, kind, true, result) &&
           gp_set_combine(&scene->allocator, result, GLPICK_ADD, set);
    gp_set_free(&scene->allocator, &seeds);
    gp_set_free(&scene->allocator, &reached);
    return done;
}
