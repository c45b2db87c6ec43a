#include "viewer/tools/checking.h"

#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"
#include "viewer/tools/showing.h"

#include <assert.h>
#include <stdlib.h>

/* Two rims are the sides of a crack if their boxes differ by less than this share of their size. */
#define CRACK_WIDTH 1e-4
#define MAX_COMPARED_HOLES 5000 /* since each is compared with all the others */

static const struct {
    glpick_element_kind kind;
    const char *nouns[2];
} faults[FAULT_KINDS] = {
    [GLPICK_BOUNDARY_EDGES] = {GLPICK_ELEMENT_EDGE, {"hole", "holes"}},
    [GLPICK_NON_MANIFOLD_EDGES] = {GLPICK_ELEMENT_EDGE,
                                   {"non-manifold edge", "non-manifold edges"}},
    [GLPICK_FLIPPED_FACES] = {GLPICK_ELEMENT_FACE, {"flipped face", "flipped faces"}},
    [GLPICK_DUPLICATE_FACES] = {GLPICK_ELEMENT_FACE, {"duplicate face", "duplicate faces"}},
    [GLPICK_DEGENERATE_FACES] = {GLPICK_ELEMENT_FACE, {"degenerate face", "degenerate faces"}}};

void check_describe(const mesh_check *check, size_t kind, char text[FAULT_TEXT_SIZE]) {
    const size_t count = check->counts[kind];
    const int length =
        snprintf(text, FAULT_TEXT_SIZE, "%zu %s", count, faults[kind].nouns[count != 1]);
    if (kind == GLPICK_BOUNDARY_EDGES && check->cracks.count)
        snprintf(text + length, FAULT_TEXT_SIZE - (size_t)length, " (%zu at cracks)",
                 check->cracks.count);
}

void check_release(mesh_check *check) {
    for (size_t kind = 0; kind < FAULT_KINDS; kind++)
        glpick_selection_destroy(check->found[kind]);
    GP_RELEASE(NULL, check->rims);
    GP_RELEASE(NULL, check->cracks);
    GP_RELEASE(NULL, check->rim_starts);
    *check = (mesh_check){0};
}

/* The box round a hole's rim, in its mesh's space. */
static gp_aabb rim_bounds(const mesh_check *check, const document *doc, size_t hole) {
    gp_aabb box = gp_aabb_empty();
    for (size_t i = check->rim_starts.items[hole]; i < check->rim_starts.items[hole + 1]; i++)
        box = gp_aabb_with(box, vertex_local_position(doc, check->rims.items[i].object,
                                                      check->rims.items[i].vertex));
    return box;
}

/* Where an exporter rounded two copies of a vertex differently, a mesh that looks closed has a rim
 * on each side of the gap. */
static bool find_cracks(mesh_check *check, const document *doc) {
    const size_t count = check->counts[GLPICK_BOUNDARY_EDGES];
    if (count > MAX_COMPARED_HOLES)
        return true;
    gp_aabb *boxes = calloc(count + 1, sizeof *boxes);
    bool ok = boxes;
    for (size_t hole = 0; ok && hole < count; hole++)
        boxes[hole] = rim_bounds(check, doc, hole);
    for (uint32_t hole = 0; ok && hole < count; hole++) {
        const glpick_loop_vertex *own = &check->rims.items[check->rim_starts.items[hole]];
        const double width = CRACK_WIDTH * gp_aabb_diagonal(boxes[hole]);
        bool found = false;
        for (size_t k = 0; k < count && !found; k++) {
            const glpick_loop_vertex *other = &check->rims.items[check->rim_starts.items[k]];
            found = k != hole && other->object.index == own->object.index &&
                    other->instance == own->instance &&
                    gp_distance(boxes[k].min, boxes[hole].min) +
                            gp_distance(boxes[k].max, boxes[hole].max) <
                        width;
        }
        ok = !found || GP_PUSH(NULL, check->cracks, hole);
    }
    free(boxes);
    return ok;
}

static bool list_holes(mesh_check *check) {
    glpick_selection *edges = check->found[GLPICK_BOUNDARY_EDGES];
    const size_t most = 2 * glpick_selection_count(edges);
    if (!GP_RESERVE(NULL, check->rims, most) ||
        glpick_selection_loops(edges, check->rims.items, most, &check->rims.count) < 0)
        return false;
    for (size_t i = 0; i < check->rims.count; i++) {
        const glpick_loop_vertex *at = &check->rims.items[i];
        const bool starts = i == 0 || at->loop != at[-1].loop || at->instance != at[-1].instance ||
                            at->object.index != at[-1].object.index;
        if (starts && !GP_PUSH(NULL, check->rim_starts, i))
            return false;
    }
    check->counts[GLPICK_BOUNDARY_EDGES] = check->rim_starts.count;
    return GP_PUSH(NULL, check->rim_starts, check->rims.count);
}

/* Shows the faces that the user has hidden, and leaves the objects as they are. */
static void show_hidden_faces(const workspace *work) {
    const hiding *hidden = work->state.hidden;
    workspace_finish_fit(work);
    for (size_t i = 0; i < hidden->elements.count; i++) {
        const glpick_element *face = &hidden->elements.items[i];
        if (face->number != GLPICK_NONE)
            glpick_object_hide_faces(work->doc->scene, face->object, &face->number, 1, false);
    }
}

static uint64_t hash_hidden_objects(const workspace *work) {
    uint64_t hash = 0;
    for (size_t i = 0; work->state.hidden && i < work->parts.count; i++)
        if (work->parts.items[i].hidden && work->parts.items[i].tag == GLPICK_NONE)
            hash = (hash ^ (i + 1)) * 0x100000001B3u;
    return hash;
}

void check_run(mesh_check *check, workspace *work) {
    check_release(check);
    if (work->state.hidden)
        show_hidden_faces(work);
    bool ok = true;
    for (size_t kind = 0; ok && kind < FAULT_KINDS; kind++) {
        glpick_selection *found = glpick_selection_create(work->doc->scene, faults[kind].kind);
        check->found[kind] = found;
        ok = found && glpick_selection_find(found, GLPICK_REPLACE, (glpick_trait)kind) >= 0;
        check->counts[kind] = ok ? glpick_selection_count(found) : 0;
    }
    check->on = workspace_memory_ok(work, ok && list_holes(check) && find_cracks(check, work->doc));
    check->mesh_version = work->state.mesh_version;
    check->left_out = hash_hidden_objects(work);
    if (work->state.hidden)
        edit_apply_hiding(work, work->state.hidden);
    if (!check->on)
        check_release(check);
    work->changes |= CHANGED_OVERLAY;
}

void check_update(mesh_check *check, workspace *work) {
    if (check->on && (check->mesh_version != work->state.mesh_version ||
                      check->left_out != hash_hidden_objects(work)))
        check_run(check, work);
}

bool check_is_at_fault(const mesh_check *check, const workspace *work) {
    return check->has_stepped && check->selection_version == work->state.selection_version;
}

/* Adds the boundary edge between two neighbours of a rim. At a seam, the edge may be known by other
 * numbers than theirs, so its far end is recognised by its position. */
static bool add_rim_edge(const mesh_check *check, const document *doc,
                         const glpick_loop_vertex *from, element_list *edges) {
    const glpick_element vertex = {from->object, from->instance, from->vertex, 0};
    const gp_vec3 goal = vertex_local_position(doc, from->object, from[1].vertex);
    glpick_element direct = {from->object, from->instance, from->vertex, from[1].vertex};
    if (glpick_selection_contains(check->found[GLPICK_BOUNDARY_EDGES], &direct))
        return GP_PUSH(NULL, *edges, direct);
    size_t count = 0;
    const size_t first = edges->count;
    if (glpick_scene_neighbors(doc->scene, GLPICK_ELEMENT_VERTEX, &vertex, GLPICK_ELEMENT_EDGE,
                               NULL, 0, &count, NULL) < 0 ||
        !GP_RESERVE(NULL, *edges, first + count + 1) ||
        glpick_scene_neighbors(doc->scene, GLPICK_ELEMENT_VERTEX, &vertex, GLPICK_ELEMENT_EDGE,
                               edges->items + first, count, NULL, NULL) < 0)
        return false;
    assert(edges->items);
    for (size_t i = first; i < first + count; i++) {
        const glpick_element edge = edges->items[i];
        if (gp_equal(vertex_local_position(doc, edge.object, edge.number), goal) ||
            gp_equal(vertex_local_position(doc, edge.object, edge.other), goal))
            edges->items[edges->count++] = edge;
    }
    return true;
}

static bool list_fault(const mesh_check *check, const document *doc, element_list *elements) {
    glpick_element element;
    if (check->kind != GLPICK_BOUNDARY_EDGES)
        return glpick_selection_get(check->found[check->kind], check->place, &element) &&
               GP_PUSH(NULL, *elements, element);
    const size_t *start = &check->rim_starts.items[check->place];
    for (size_t i = start[0]; i + 1 < start[1]; i++)
        if (!add_rim_edge(check, doc, &check->rims.items[i], elements))
            return false;
    return true;
}

static void go_to(mesh_check *check, picking *pick, workspace *work, size_t kind, size_t place) {
    element_list elements = {0};
    check->kind = kind;
    check->place = place;
    check->has_stepped = true;
    if (workspace_memory_ok(work, list_fault(check, work->doc, &elements)) && edit_begin(work) &&
        edit_end_selection(work, select_elements(work, faults[kind].kind, GLPICK_REPLACE,
                                                 elements.items, elements.count))) {
        check->selection_version = work->state.selection_version;
        workspace_selection_is_safe(work);
        picking_follow_selection(pick, work);
        /* X-ray may be on only for the last fault's sake. */
        pick->xray = false;
        show_selection(pick, work);
        const bool crack =
            kind == GLPICK_BOUNDARY_EDGES && numbers_have(&check->cracks, (uint32_t)place);
        notify(work->notice, NOTICE_INFO, "%c%s %zu of %zu%s%s", *faults[kind].nouns[0] + 'A' - 'a',
               faults[kind].nouns[0] + 1, place + 1, check->counts[kind],
               crack ? ": a crack, with another rim all but on top of it" : "",
               pick->xray ? ". It is hidden, so x-ray is on." : "");
    }
    GP_RELEASE(NULL, elements);
}

void check_step(mesh_check *check, picking *pick, workspace *work, int direction) {
    size_t total = 0, place = check->place;
    for (size_t kind = 0; kind < FAULT_KINDS; kind++) {
        place += kind < check->kind ? check->counts[kind] : 0;
        total += check->counts[kind];
    }
    if (!total) {
        notify(work->notice, NOTICE_INFO, "The check found no faults");
        return;
    }
    place = (direction < 0 ? place + total - 1 : place + check->has_stepped) % total;
    size_t kind = 0;
    while (place >= check->counts[kind])
        place -= check->counts[kind++];
    go_to(check, pick, work, kind, place);
}

void check_step_in_kind(mesh_check *check, picking *pick, workspace *work, size_t kind) {
    const bool goes_on = check->has_stepped && check->kind == kind;
    if (check->counts[kind])
        go_to(check, pick, work, kind, goes_on ? (check->place + 1) % check->counts[kind] : 0);
}

void check_select_all(const mesh_check *check, picking *pick, workspace *work, size_t kind) {
    if (edit_begin(work) &&
        edit_end_selection(work, select_set(work, GLPICK_REPLACE, check->found[kind])))
        workspace_selection_is_safe(work);
    picking_follow_selection(pick, work);
}
