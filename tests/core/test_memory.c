/* Each allocation fails in turn. The call must say so or do without it, change nothing, leak
 * nothing, and work when it is tried again. */
#include "fixture.h"

#include <glpick/select_mode.h>
#include <stdlib.h>
#include <string.h>

static struct {
    long until_failure, live;
    bool failed, spared;
} heap;

static void *reallocate(void *context, void *block, size_t size) {
    assert_ptr_equal(context, &heap);
    if (!size) {
        heap.live -= block != NULL;
        free(block);
        return NULL;
    }
    if (!heap.spared && heap.until_failure-- == 0) {
        heap.failed = true;
        return NULL;
    }
    heap.live += !block;
    return realloc(block, size);
}

/* A hash of all that the calls answered. It must be the same in every run. */
static uint64_t answers;

static void note(uint64_t answer) {
    answers = answers * 1000003 + answer;
}

typedef struct before {
    uint64_t revision;
    size_t selected;
} before;

static before snapshot(void) {
    return (before){glpick_scene_revision(fixture.scene),
                    fixture.selection ? glpick_selection_count(fixture.selection) : 0};
}

static bool must_retry(int line, glpick_status status, before was) {
    if (status != GLPICK_ERROR_MEMORY) {
        test_status_at(__FILE__, line, "the call", status, GLPICK_OK);
        return false;
    }
    const before now = snapshot();
    if (!heap.failed || now.revision != was.revision || now.selected != was.selected)
        test_fail_at(__FILE__, line, "a failed call changed something, or had no cause");
    return true;
}

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const before was = snapshot();                                                             \
        if (must_retry(__LINE__, call, was))                                                       \
            assert_ok(call);                                                                       \
    } while (0)
#define CREATE(variable, call)                                                                     \
    assert_non_null((variable) = ((variable) = (call)) ? (variable) : (call))

static void build_and_edit(void) {
    glpick_material *material;
    glpick_object mixed, cubes, shared;
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 7, 4};
    static const double corners[] = {O(10, 10), O(10, 90), O(90, 90), O(90, 10), O(70, 10),
                                     O(70, 70), O(30, 70), O(30, 10), O(50, 5)};
    TRY(glpick_material_create(fixture.scene,
                               &(glpick_material_desc){GLPICK_SIZED(glpick_material_desc),
                                                       .width = 2, .height = 1,
                                                       .alpha = (uint8_t[]){255, 0}},
                               &material));
    TRY(glpick_scene_add(
        fixture.scene,
        MESH(GLPICK_FACE_LIST, .position_type = GLPICK_DOUBLE, .positions = corners,
             .vertex_count = 9, .flags = GLPICK_MESH_BORROW, .indices = indices, .index_count = 11,
             .face_sizes = (uint32_t[]){8, 3}, .face_count = 2, .lines = (uint32_t[]){8, 5},
             .line_count = 1, .points = (uint32_t[]){8}, .point_count = 1,
             .face_tags = (uint32_t[]){3, 4}, .uvs = (float[18]){[6] = 0.9f},
             .materials = &material, .material_count = 1, .face_materials = (uint32_t[]){0, 0}),
        &mixed));
    glpick_material_release(material);
    const double three[] = {TRANSLATION(2, 6, 0), TRANSLATION(5, 6, 0), TRANSLATION(5.5, 6.5, -1)};
    TRY(glpick_scene_add(fixture.scene,
                         MESH(GLPICK_QUADS, CUBE, .transform = (double[]){SCALING(10, 10, 4)},
                              .instances = three, .instance_count = 2),
                         &cubes));
    TRY(glpick_scene_add(fixture.scene, MESH(GLPICK_POINTS, .share_mesh = mixed), &shared));
    TRY(glpick_object_set_instance(fixture.scene, shared, 0, (double[]){TRANSLATION(3, 3, -50)}));
    TRY(glpick_object_set_instances(fixture.scene, cubes, three, 3));
    size_t count;
    TRY(glpick_pick_all(fixture.picker, &fixture.view, QUERY(20, 40, GLPICK_PICK_FACE), &count));
    note(count);
    TRY(glpick_object_move_vertices(fixture.scene, mixed,
                                    &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc),
                                                        .positions = (float[]){O(60, 60)},
                                                        .vertices = (uint32_t[]){5}, .count = 1}));
    TRY(glpick_object_set_transform(fixture.scene, shared, (double[]){TRANSLATION(1, 0, 0)}));
    TRY(glpick_object_set_flags(fixture.scene, mixed, GLPICK_POINTS_OCCLUDE, true));
}

static void note_hit(const glpick_hit *hit) {
    note(hit->kind);
    if (hit->kind == GLPICK_MISS)
        return;
    note(hit->object.index);
    note(hit->instance);
    note(hit->primitive);
    for (uint32_t i = 0; i < hit->vertex_count && i < COUNT_OF(hit->vertices); i++)
        note(hit->vertices[i]);
}

static void note_list(size_t count) {
    note(count);
    for (size_t i = 0; i < count; i++) {
        const glpick_hit hit = fixture_listed(i);
        note_hit(&hit);
    }
}

static void note_selection(void) {
    glpick_element element;
    note(glpick_selection_count(fixture.selection));
    for (size_t i = 0; glpick_selection_get(fixture.selection, i, &element); i++) {
        note(element.object.index);
        note(element.instance);
        note(element.number);
        note(element.other);
    }
}

static void pick_with(uint32_t flags) {
    const uint32_t modes[] = {GLPICK_PICK_PRIMITIVE, GLPICK_PICK_AUTO, GLPICK_PICK_LINE,
                              GLPICK_PICK_FACE, GLPICK_PICK_GROUP};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    size_t count;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const glpick_query *query =
            QUERY(58, 44 + 4.0 * i, modes[i], .radius_px = 12, .crease_degrees = 5, .flags = flags);
        TRY(glpick_pick(fixture.picker, &fixture.view, query, &hit));
        note_hit(&hit);
        TRY(glpick_pick_all(fixture.picker, &fixture.view, query, &count));
        note_list(count);
    }
    for (glpick_status status = GLPICK_ERROR_MEMORY; status != GLPICK_OK;) {
        uint64_t ticket;
        TRY(glpick_pick_request(fixture.picker, &fixture.view,
                                QUERY(20, 80, GLPICK_PICK_AUTO, .flags = flags), &ticket));
        while ((status = glpick_pick_poll(fixture.picker, ticket, &hit)) == GLPICK_PENDING)
            glFinish();
        assert_true(status == GLPICK_OK || (status == GLPICK_ERROR_MEMORY && heap.failed));
    }
    note_hit(&hit);
}

static void pick_and_cast(void) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    size_t count;
    pick_with(0);
    const glpick_ray ray = {{20, 55, 0}, {0, 0, -1}, 0};
    TRY(glpick_cast_ray(fixture.picker, &ray, NULL, &hit));
    note_hit(&hit);
    TRY(glpick_cast_ray_all(fixture.picker, &ray, NULL, &count));
    note_list(count);
    int32_t faces[2];
    glpick_hit_arrays hits = {GLPICK_SIZED(glpick_hit_arrays), .primitives = &faces[0]};
    TRY(glpick_pick_many(fixture.picker, &fixture.view, QUERY(0, 0, GLPICK_PICK_AUTO),
                         (double[]){20, 45}, 1, &hits));
    hits.primitives = &faces[1];
    TRY(glpick_cast_rays(fixture.picker,
                         &(glpick_ray_arrays){GLPICK_SIZED(glpick_ray_arrays), .count = 1,
                                              .origins = ray.origin, .directions = ray.direction},
                         NULL, &hits));
    note((uint64_t)faces[0]);
    note((uint64_t)faces[1]);
    static int32_t ids[100 * 100 * 4];
    if (fixture.loader)
        TRY(glpick_render_maps(fixture.picker, &fixture.view,
                               &(glpick_map_desc){GLPICK_SIZED(glpick_map_desc), .ids = ids}));
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        note((uint64_t)ids[i]);
}

#define TRY_AND_NOTE(call)                                                                         \
    do {                                                                                           \
        TRY(call);                                                                                 \
        note_selection();                                                                          \
    } while (0)

static void select_and_reshape(glpick_element_kind kind) {
    glpick_selection *set, *other;
    CREATE(set, glpick_selection_create(fixture.scene, kind));
    CREATE(other, glpick_selection_create(fixture.scene, kind));
    fixture.selection = set;
    fixture.view.viewport[2] = fixture.view.viewport[3] = 25;
    fixture.view.cursor_scale[0] = fixture.view.cursor_scale[1] = 0.25;
    TRY_AND_NOTE(glpick_select(fixture.picker, &fixture.view,
                               REGION(SHAPE(GLPICK_LASSO, 5, 5, 5, 95, 66, 44)), GLPICK_ADD, set));
    TRY(glpick_select(fixture.picker, &fixture.view, REGION(EVERYWHERE, .rule = GLPICK_INSIDE),
                      GLPICK_ADD, other));
    const glpick_element first = fixture_selected(0);
    TRY_AND_NOTE(glpick_selection_combine(set, GLPICK_TOGGLE, other));
    TRY_AND_NOTE(glpick_selection_edit(set, GLPICK_ADD, &first, 1));
    if (kind <= GLPICK_ELEMENT_FACE) {
        TRY_AND_NOTE(glpick_selection_grow(set));
        TRY_AND_NOTE(glpick_selection_shrink(set));
        TRY_AND_NOTE(glpick_selection_connected(set));
    }
    TRY_AND_NOTE(glpick_selection_invert(set));
    TRY_AND_NOTE(glpick_selection_convert(set, (glpick_element_kind)((kind + 1) % 5), true));
    fixture.selection = NULL;
    glpick_selection_destroy(set);
    glpick_selection_destroy(other);
}

/* A sliver closes a T-junction, and a stack of copies sends neighbours to the tables. */
static glpick_object add_faulty_mesh(void) {
    uint32_t indices[3 * 1000] = {0, 1, 3, 1, 2, 3, 0, 2, 1};
    for (size_t i = 9; i < COUNT_OF(indices); i++)
        indices[i] = (uint32_t)(4 + i % 3);
    glpick_object object;
    TRY(glpick_scene_add(fixture.scene,
                         MESH(GLPICK_TRIANGLES,
                              XYZ(0, 0, 0, 1, 0, 0, 2, 0, 0, 1, 1, 0, 2, 0, 0, 0, 0, 0, 1, -1, 0),
                              .indices = indices, .index_count = COUNT_OF(indices)),
                         &object));
    return object;
}

static void follow_topology(void) {
    glpick_selection *set;
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    glpick_health health = {GLPICK_SIZED(glpick_health)};
    size_t count;
    const glpick_element seed = {add_faulty_mesh(), 0, 0, 0};
    TRY(glpick_scene_neighbors(fixture.scene, GLPICK_ELEMENT_VERTEX, &seed, GLPICK_ELEMENT_FACE,
                               NULL, 0, &count, NULL));
    note(count);
    CREATE(set, glpick_selection_create(fixture.scene, GLPICK_ELEMENT_FACE));
    fixture.selection = set;
    TRY(glpick_selection_edit(set, GLPICK_ADD, &seed, 1));
    TRY_AND_NOTE(glpick_selection_extend(set, GLPICK_EXTEND_SURFACE, 0));
    TRY_AND_NOTE(glpick_selection_extend(set, GLPICK_EXTEND_BOUNDARY, 0));
    TRY(glpick_selection_measure(set, &measures));
    note((uint64_t)(1000 * (measures.length + measures.diameter)));
    TRY_AND_NOTE(glpick_selection_extend(set, GLPICK_EXTEND_LOOP, 0));
    TRY_AND_NOTE(glpick_selection_find(set, GLPICK_TOGGLE, GLPICK_BOUNDARY_EDGES));
    TRY(glpick_selection_loops(set, NULL, 0, &count));
    note(count);
    TRY(glpick_object_check(fixture.scene, seed.object, &health, NULL));
    note(health.boundary_loops + health.duplicate_faces + health.flipped_faces);
    TRY(glpick_selection_edit(set, GLPICK_REPLACE, &(glpick_element){seed.object, 0, 0, 3}, 1));
    TRY(glpick_selection_join_by_position(set, true));
    TRY_AND_NOTE(glpick_selection_grow(set));
    TRY_AND_NOTE(glpick_selection_shrink(set));
    TRY_AND_NOTE(glpick_selection_connected(set));
    const glpick_hit hit = {GLPICK_SIZED(glpick_hit), .kind = GLPICK_KIND_LINE,
                            .position = {O(1, 1)}};
    glpick_drag *drag;
    CREATE(drag, glpick_drag_create(fixture.scene, &fixture.view, &hit, 1, 1, set, NULL));
    glpick_drag_destroy(drag);
    fixture.selection = NULL;
    glpick_selection_destroy(set);
}

/* As in a port, only the end is checked. */
static glpick_status draw_a_strip(glpick_selector *selector) {
    glpick_begin(selector, GLPICK_TRIANGLE_STRIP);
    for (int i = 0; i < 50; i++)
        glpick_vertex(selector, O_AT(i, 10 + 20 * (i % 2), 10 + i));
    return glpick_end(selector);
}

static void select_by_name(void) {
    uint32_t buffer[256];
    int32_t hits;
    glpick_selector *selector;
    CREATE(selector, glpick_selector_create(fixture.scene));
    TRY(glpick_select_buffer(selector, COUNT_OF(buffer), buffer));
    TRY(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    TRY(glpick_selector_set_view(selector, &fixture.view));
    TRY(glpick_selector_draw_object(selector, glpick_scene_object(fixture.scene, 1),
                                    GLPICK_NAME_PRIMITIVES));
    TRY(glpick_selector_draw_arrays(
        selector, MESH(GLPICK_POLYGON, XYZ(O(0, 0), O(0, 9), O(5, 2), O(9, 9), O(9, 0))), 0));
    TRY(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    assert_int_equal(hits, 19);
    TRY(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    TRY(draw_a_strip(selector));
    TRY(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    assert_int_equal(hits, 1);
    note(buffer[1]);
    note(buffer[2]);
    glpick_selector_destroy(selector);
}

enum {
    BUILDING,
    PICKING,
    PICKING_BY_PIXELS,
    NAMING,
    TOPOLOGY,
    SELECTING,
    PHASE_COUNT = SELECTING + GLPICK_ELEMENT_OBJECT + 1
};

/* Builds a scene and runs one phase on it. Only that phase's allocations are counted. */
static uint64_t run_failing_at(int phase, long allocation) {
    const glpick_scene_desc desc = {GLPICK_SIZED(glpick_scene_desc), .reallocate = reallocate,
                                    .reallocate_context = &heap};
    heap.until_failure = allocation;
    heap.failed = heap.spared = false;
    answers = 0;
    fixture.view = camera_o();
    CREATE(fixture.scene, glpick_scene_create(&desc));
    CREATE(fixture.picker, glpick_picker_create(fixture.scene, fixture.loader, NULL));
    heap.spared = phase != BUILDING;
    build_and_edit();
    heap.spared = phase == BUILDING;
    if (phase <= PICKING)
        pick_and_cast();
    else if (phase == PICKING_BY_PIXELS)
        pick_with(GLPICK_PIXELS_ONLY);
    else if (phase == NAMING)
        select_by_name();
    else if (phase == TOPOLOGY)
        follow_topology();
    else
        select_and_reshape((glpick_element_kind)(phase - SELECTING));
    glpick_picker_destroy(fixture.picker);
    glpick_scene_destroy(fixture.scene);
    assert_that(!heap.live, "phase %d: %ld blocks leak when allocation %ld fails", phase, heap.live,
                allocation);
    return answers;
}

/* Only picking differs with GL. */
static void every_allocation_may_fail(void **state) {
    (void)state;
    for (int phase = fixture.loader ? PICKING : 0; phase < (fixture.loader ? NAMING : PHASE_COUNT);
         phase++) {
        if (phase == PICKING_BY_PIXELS && !fixture.loader)
            continue;
        const uint64_t expected = run_failing_at(phase, 1000000);
        long allocation = 0;
        do
            assert_that(run_failing_at(phase, allocation) == expected,
                        "phase %d: the answers change when allocation %ld fails", phase,
                        allocation);
        while (++allocation && heap.failed);
        assert_true(allocation > 5);
    }
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_may_fail)};
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
