/* Long runs of small edits, on the shapes and in the orders that make the library change its
 * methods. Each test keeps its own record of the scene, and works the answers out from that. */
#include "fixture.h"

#include "support/random.h"

#include <glpick/select_mode.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TAU 6.283185307179586

/* While `failing` is set, allocations fail at random. */
static struct {
    test_random random;
    bool failing;
    long live;
} heap;

static void *reallocate(void *context, void *block, size_t size) {
    (void)context;
    if (!size) {
        heap.live--;
        free(block);
        return NULL;
    }
    if (heap.failing && random_chance(&heap.random, 0.04))
        return NULL;
    heap.live += !block;
    return realloc(block, size);
}

static int setup(void **state) {
    (void)state;
    fixture.scene = glpick_scene_create(
        &(glpick_scene_desc){GLPICK_SIZED(glpick_scene_desc), .reallocate = reallocate});
    fixture.picker = glpick_picker_create(fixture.scene, NULL, NULL);
    fixture.selection = NULL;
    fixture.view = camera_o();
    return !fixture.picker;
}

static int teardown(void **state) {
    fixture_teardown(state);
    return heap.live != 0;
}

static bool ran_out(glpick_status status) {
    heap.failing = false;
    assert_true(status == GLPICK_OK || status == GLPICK_ERROR_MEMORY);
    return status != GLPICK_OK;
}

/* Makes a call that may run out of memory, and must then have changed nothing. */
#define RAN_OUT(call) (heap.failing = true, ran_out(call))

enum { VERTICES = 1200, MOST_INDICES = 3 * VERTICES };

/* In the pixels of camera_o(). */
static double places[VERTICES][2];
static uint32_t indices[MOST_INDICES];

static void scatter(test_random *random, double place[2]) {
    place[0] = random_between(random, 5, 95);
    place[1] = random_between(random, 5, 95);
}

static bool is_in_box(const double place[2], const double box[4]) {
    return place[0] >= box[0] && place[1] >= box[1] && place[0] < box[2] && place[1] < box[3];
}

static size_t select_through(glpick_element_kind kind, const double box[4]) {
    return SELECT(kind, .coordinates = box, .coordinate_count = 4, .rule = GLPICK_CENTER,
                  .flags = GLPICK_THROUGH);
}

typedef struct shape {
    glpick_draw_mode mode;
    uint32_t corners; /* of each primitive */
    /* Fills `places` and `indices`, and returns how many of those there are. */
    uint32_t (*make)(void);
} shape;

static uint32_t make_heap(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        places[i][0] = places[i][1] = 50;
        indices[i] = i;
    }
    return VERTICES;
}

static uint32_t make_rings(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t ring = i / 100;
        places[i][0] = 10 + 7 * ring + 3 * cos(TAU * i / 100);
        places[i][1] = 50 + 30 * sin(TAU * i / 100);
        indices[i] = i;
    }
    return VERTICES;
}

static uint32_t make_fan(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        places[i][0] = 50 + (i ? 40 * cos(TAU * i / VERTICES) : 0);
        places[i][1] = 50 + (i ? 40 * sin(TAU * i / VERTICES) : 0);
        memcpy(indices + 3 * i, (uint32_t[]){0, i + 1, i + 2}, sizeof(uint32_t[3]));
    }
    return 3 * (VERTICES - 2);
}

/* A slanted band of long thin quads. */
static uint32_t make_slivers(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t rung = i / 2, first = 2 * (i / 4);
        places[i][0] = 10 + 0.03 * rung + 60 * (i % 2);
        places[i][1] = 30 - 0.03 * rung + 60 * (i % 2);
        indices[i] = first + (uint32_t[]){0, 1, 3, 2}[i % 4];
        indices[VERTICES + i] = indices[i] + VERTICES / 2 - 2;
    }
    return 2 * VERTICES;
}

static glpick_object add_shape(const shape *kind, uint32_t index_count) {
    static double positions[VERTICES][3];
    static uint32_t sizes[VERTICES];
    for (uint32_t i = 0; i < VERTICES; i++) {
        memcpy(positions[i], (double[]){O(places[i][0], places[i][1])}, sizeof *positions);
        sizes[i] = kind->corners;
    }
    return ADD(kind->mode, .position_type = GLPICK_DOUBLE, .positions = positions,
               .vertex_count = VERTICES, .indices = indices, .index_count = index_count,
               .face_sizes = sizes, .face_count = index_count / kind->corners);
}

/* Moves a run of vertices a little, or together to anywhere, or onto vertex 0. */
static void move_some(test_random *random, glpick_object object) {
    enum { MOST = 60 };
    double positions[MOST][3], old[MOST][2], target[2];
    uint32_t vertices[MOST];
    const uint32_t count = 1 + random_below(random, random_chance(random, 0.05) ? MOST : 4);
    const uint32_t first = random_below(random, VERTICES), manner = random_below(random, 8);
    scatter(random, target);
    for (uint32_t i = 0; i < count; i++) {
        double *place = places[vertices[i] = (first + i) % VERTICES];
        memcpy(old[i], place, sizeof *old);
        for (int axis = 0; axis < 2; axis++)
            place[axis] = manner ? (manner < 4 ? place[axis] : target[axis]) +
                                       random_between(random, -0.3, 0.3)
                                 : places[0][axis];
        memcpy(positions[i], (double[]){O(place[0], place[1])}, sizeof *positions);
    }
    const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                   .positions = positions, .vertices = vertices, .count = count};
    if (RAN_OUT(glpick_object_move_vertices(fixture.scene, object, &move)))
        for (uint32_t i = 0; i < count; i++)
            memcpy(places[vertices[i]], old[i], sizeof *old);
}

static void check_bounds(glpick_object object) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    assert_ok(glpick_object_get_info(fixture.scene, object, &info));
    for (int axis = 0; axis < 2; axis++) {
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (uint32_t i = 0; i < VERTICES; i++) {
            const double position[3] = {O(places[i][0], places[i][1])};
            low = fmin(low, position[axis]);
            high = fmax(high, position[axis]);
        }
        assert_true(info.local_min[axis] <= low && info.local_max[axis] >= high);
        assert_near(info.local_min[axis], low, 1e-4);
        assert_near(info.local_max[axis], high, 1e-4);
    }
}

/* A box must find every vertex, and every face's centre, where it now is. */
static void check_box(const shape *kind, uint32_t index_count, const double box[4]) {
    size_t vertices = 0, faces = 0;
    for (uint32_t i = 0; i < VERTICES; i++)
        vertices += is_in_box(places[i], box);
    assert_int_equal(select_through(GLPICK_ELEMENT_VERTEX, box), vertices);
    for (uint32_t first = 0; kind->corners > 2 && first < index_count; first += kind->corners) {
        double center[2] = {0, 0};
        for (uint32_t i = 0; i < 2 * kind->corners; i++)
            center[i % 2] += places[indices[first + i / 2]][i % 2] / kind->corners;
        faces += is_in_box(center, box);
    }
    assert_int_equal(select_through(GLPICK_ELEMENT_FACE, box), faces);
}

/* Every piece must be found, so the faces under a pixel are those of a mesh that was never moved.
 */
static void check_against_a_new_mesh(const shape *kind, uint32_t index_count, test_random *random) {
    const glpick_object fresh = add_shape(kind, index_count);
    for (int i = 0; i < 10; i++) {
        double at[2];
        scatter(random, at);
        const size_t count = PICK_ALL(at[0], at[1], GLPICK_PICK_FACE);
        assert_int_equal(count % 2, 0);
        for (size_t k = 0; k < count / 2; k++) {
            const glpick_hit moved = fixture_listed(k), twin = fixture_listed(count / 2 + k);
            assert_int_equal(twin.object.index, fresh.index);
            assert_int_equal(moved.primitive, twin.primitive);
            assert_memory_equal(moved.weight_corners, twin.weight_corners, sizeof(uint32_t[3]));
            assert_int_equal(moved.nearest_vertex, twin.nearest_vertex);
        }
    }
    assert_ok(glpick_scene_remove(fixture.scene, fresh));
}

static void moved_vertices_are_found_where_they_now_are(void **state) {
    (void)state;
    static const shape SHAPES[] = {
        {GLPICK_POINTS, 1, make_heap},    {GLPICK_LINES, 2, make_heap},
        {GLPICK_TRIANGLES, 3, make_heap}, {GLPICK_QUADS, 4, make_heap},
        {GLPICK_FACE_LIST, 6, make_heap}, {GLPICK_POINTS, 1, make_rings},
        {GLPICK_QUADS, 4, make_rings},    {GLPICK_FACE_LIST, 100, make_rings},
        {GLPICK_TRIANGLES, 3, make_fan},  {GLPICK_QUADS, 4, make_slivers}};
    for (uint32_t seed = 0; seed < fixture_rounds(COUNT_OF(SHAPES)); seed++) {
        const shape *kind = &SHAPES[seed % COUNT_OF(SHAPES)];
        test_random random = {seed};
        const uint32_t index_count = kind->make();
        const glpick_object object = add_shape(kind, index_count);
        for (int step = 1; step <= 400; step++) {
            move_some(&random, object);
            /* Several moves may pile up, and a query may fail to catch up with them. */
            glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
            if (random_chance(&random, 0.2))
                RAN_OUT(glpick_object_get_info(fixture.scene, object, &info));
            if (step % 100 < 50)
                check_bounds(object);
            if (step % 10 && step > 20)
                continue;
            const double *near = places[random_below(&random, VERTICES)];
            check_box(
                kind, index_count,
                (double[]){near[0] - 4.321, near[1] - 3.217, near[0] + 2.173, near[1] + 1.732});
            if (step % 50 == 0)
                check_against_a_new_mesh(kind, index_count, &random);
        }
        fixture_clear();
    }
}

/* Moves the fan's rim vertex 1 beyond all the others, and its hub a little. */
static void stretch_fan(glpick_object fan, double x) {
    assert_ok(glpick_object_move_vertices(
        fixture.scene, fan,
        &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                            .positions = (double[]){O(x - 42, 50), O(x, 50)}, .count = 2}));
}

static void moves_that_wait_for_a_query_outlive_the_object_that_made_them(void **state) {
    (void)state;
    const shape fan = {GLPICK_TRIANGLES, 3, make_fan};
    glpick_object objects[3];
    for (int i = 0; i < 3; i++) {
        objects[i] = add_shape(&fan, make_fan());
        stretch_fan(objects[i], 98 - 2 * i);
    }
    const glpick_object heir = ADD(GLPICK_POINTS, .share_mesh = objects[2]);
    assert_ok(glpick_scene_remove(fixture.scene, objects[0]));
    assert_ok(glpick_scene_remove(fixture.scene, objects[2]));
    assert_ok(glpick_scene_remove(fixture.scene, objects[1]));
    double min[3], max[3];
    assert_true(glpick_scene_bounds(fixture.scene, min, max));
    assert_near(max[0], 94, 1e-4);
    assert_vertex(PICK(94, 50, GLPICK_PICK_POINT, .radius_px = 1), 1);

    stretch_fan(heir, 97);
    uint32_t records[8];
    int32_t hits;
    glpick_selector *selector = glpick_selector_create(fixture.scene);
    assert_ok(glpick_select_buffer(selector, COUNT_OF(records), records));
    assert_ok(glpick_render_mode(selector, GLPICK_SELECT, NULL));
    assert_ok(glpick_selector_set_view(selector, &fixture.view));
    assert_ok(glpick_pick_matrix(selector, 96, 50, 1, 1));
    assert_ok(glpick_selector_draw_object(selector, heir, 0));
    assert_ok(glpick_render_mode(selector, GLPICK_RENDER, &hits));
    assert_int_equal(hits, 1);
    glpick_selector_destroy(selector);
}

/* One point, or with two instances, two that are a pixel apart. */
typedef struct marker {
    glpick_object handle; /* its generation is 0 in a free slot */
    double place[2];
    uint32_t instance_count, mesh;
    bool hidden;
} marker;

enum { SLOTS = 700, MESHES = 40 };

typedef struct markers {
    test_random random;
    marker slots[SLOTS];
    double shifts[MESHES]; /* of each mesh's vertex, in x */
} markers;

static void add_marker(markers *all, const double place[2]) {
    marker *added = all->slots;
    while (added < all->slots + SLOTS && added->handle.generation)
        added++;
    if (added == all->slots + SLOTS)
        return;
    *added = (marker){{0, 0}, {place[0], place[1]}, 1, random_below(&all->random, MESHES), false};
    glpick_object sharer = {0, 0};
    for (const marker *other = all->slots; other < all->slots + SLOTS; other++)
        if (other->handle.generation && other->mesh == added->mesh)
            sharer = other->handle;
    added->handle = ADD(GLPICK_POINTS, XYZ(O(all->shifts[added->mesh], 0)), .share_mesh = sharer,
                        .transform = (double[]){TRANSLATION(place[0], -place[1], 0)});
    assert_int_equal(added->handle.index, added - all->slots);
}

static void edit_marker(markers *all, marker *chosen, uint32_t manner) {
    glpick_scene *scene = fixture.scene;
    if (manner == 0) {
        scatter(&all->random, chosen->place);
        assert_ok(glpick_object_set_transform(
            scene, chosen->handle,
            (double[]){TRANSLATION(chosen->place[0], -chosen->place[1], 0)}));
    } else if (manner == 1) {
        chosen->instance_count = random_below(&all->random, 3);
        assert_ok(glpick_object_set_instances(scene, chosen->handle,
                                              (double[]){SCALING(1, 1, 1), TRANSLATION(1, 0, 0)},
                                              chosen->instance_count));
    } else if (manner == 2) {
        chosen->hidden = !chosen->hidden;
        assert_ok(glpick_object_set_flags(scene, chosen->handle, GLPICK_HIDDEN, chosen->hidden));
    } else if (manner == 3) {
        all->shifts[chosen->mesh] = random_between(&all->random, -3, 3);
        assert_ok(glpick_object_move_vertices(
            scene, chosen->handle,
            &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                .positions = (double[]){O(all->shifts[chosen->mesh], 0)},
                                .count = 1}));
    } else {
        assert_ok(glpick_scene_remove(scene, chosen->handle));
        chosen->handle.generation = 0;
    }
}

static void check_markers(const markers *all, const double box[4], bool with_bounds) {
    size_t inside = 0, end = 0;
    double left = HUGE_VAL, right = -HUGE_VAL, min[3], max[3];
    for (size_t slot = 0; slot < SLOTS; slot++) {
        const marker *one = &all->slots[slot];
        end = one->handle.generation ? slot + 1 : end;
        for (uint32_t i = 0; one->handle.generation && !one->hidden && i < one->instance_count;
             i++) {
            const double place[2] = {one->place[0] + all->shifts[one->mesh] + i, one->place[1]};
            inside += is_in_box(place, box);
            left = fmin(left, place[0]);
            right = fmax(right, place[0]);
        }
    }
    assert_int_equal(glpick_scene_object_count(fixture.scene), end);
    if (!with_bounds) {
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        RAN_OUT(glpick_pick(fixture.picker, &fixture.view, QUERY(1, 1, GLPICK_PICK_POINT), &hit));
        assert_int_equal(select_through(GLPICK_ELEMENT_VERTEX, box), inside);
        return;
    }
    assert_int_equal(glpick_scene_bounds(fixture.scene, min, max), left <= right);
    if (left <= right) {
        assert_near(min[0], left, 1e-5);
        assert_near(max[0], right, 1e-5);
    }
}

/* The scene fills, along a line, in one place or at random, and then nearly empties. */
static void objects_are_found_however_they_come_and_go(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < fixture_rounds(3); seed++) {
        static markers all;
        all = (markers){.random = {seed}};
        for (int step = 0; step < 6000; step++) {
            double place[2] = {seed % 3 ? 5 + step * 0.015 : 50, 50};
            if (seed % 3 == 2)
                scatter(&all.random, place);
            marker *chosen = &all.slots[random_below(&all.random, SLOTS)];
            if (random_chance(&all.random, step < 2500 ? 0.4 : 0.02))
                add_marker(&all, place);
            else if (chosen->handle.generation)
                edit_marker(&all, chosen, random_below(&all.random, step < 2500 ? 5 : 12));
            const double x = chosen->place[0], y = chosen->place[1];
            if (step % 1000 < 700 && random_chance(&all.random, 0.5))
                check_markers(&all, (double[]){x - 3.14159, y - 2.71828, x + 4.6692, y + 1.41421},
                              step % 3 == 0);
        }
        fixture_clear();
    }
}

enum { OBJECTS = 60, INSTANCES = 2, POINTS = 25, FLAGS = OBJECTS * INSTANCES * POINTS };

static void add_cloud(void) {
    static const float ORIGINS[POINTS][3];
    ADD(GLPICK_POINTS, .positions = ORIGINS, .vertex_count = POINTS,
        .instances = (double[]){SCALING(1, 1, 1), TRANSLATION(1, 0, 0)},
        .instance_count = INSTANCES);
}

static glpick_element flag_element(uint32_t flag) {
    return (glpick_element){glpick_scene_object(fixture.scene, flag / POINTS / INSTANCES),
                            flag / POINTS % INSTANCES, flag % POINTS, 0};
}

static void check_flags(const bool flags[FLAGS]) {
    size_t count = 0;
    for (uint32_t flag = 0; flag < FLAGS; flag++) {
        const glpick_element element = flag_element(flag);
        assert_int_equal(glpick_selection_contains(fixture.selection, &element), flags[flag]);
        if (flags[flag]) {
            const glpick_element listed = fixture_selected(count++);
            assert_memory_equal(&listed, &element, sizeof listed);
        }
    }
    assert_int_equal(glpick_selection_count(fixture.selection), count);
}

/* Takes an object's instances from `first` on away, and then brings as many new ones. */
static void replace_instances(uint32_t index, uint32_t first, bool flags[FLAGS]) {
    const glpick_object object = glpick_scene_object(fixture.scene, index);
    const double matrices[] = {SCALING(1, 1, 1), TRANSLATION(1, 0, 0)};
    memset(flags + (index * INSTANCES + first) * POINTS, 0, (size_t)(INSTANCES - first) * POINTS);
    if (!first) {
        assert_ok(glpick_scene_remove(fixture.scene, object));
        add_cloud();
        return;
    }
    assert_ok(glpick_object_set_instances(fixture.scene, object, matrices, first));
    glpick_selection_count(fixture.selection);
    assert_ok(glpick_object_set_instances(fixture.scene, object, matrices, INSTANCES));
}

static void edit_flags(test_random *random, glpick_set_op op, bool flags[FLAGS]) {
    glpick_element elements[40];
    const uint32_t count = 1 + random_below(random, random_chance(random, 0.9) ? 2 : 40);
    const uint32_t first = random_below(random, FLAGS - count + 1);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = flag_element(first + i);
    if (!RAN_OUT(glpick_selection_edit(fixture.selection, op, elements, count)))
        for (bool *flag = flags + first; flag < flags + first + count; flag++)
            *flag = op == GLPICK_ADD || (op == GLPICK_TOGGLE && !*flag);
}

/* The selection fills and drains in turn. */
static void a_selection_follows_small_edits_and_removals(void **state) {
    (void)state;
    static bool flags[FLAGS];
    test_random random = {5};
    for (int i = 0; i < OBJECTS; i++)
        add_cloud();
    fixture.selection = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    glpick_selection *copy = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    for (uint32_t step = 1; step <= fixture_rounds(12000); step++) {
        const bool filling = step % 3000 < 1500;
        if (random_chance(&random, filling ? 0.005 : 0.2))
            replace_instances(random_below(&random, OBJECTS), random_below(&random, 2), flags);
        else if (filling && random_chance(&random, 0.2))
            edit_flags(&random, GLPICK_TOGGLE, flags);
        else
            edit_flags(&random, filling ? GLPICK_ADD : GLPICK_SUBTRACT, flags);
        if (step % 700 == 0 && !RAN_OUT(glpick_selection_invert(fixture.selection)))
            for (uint32_t flag = 0; flag < FLAGS; flag++)
                flags[flag] = !flags[flag];
        if (step % 1100 == 0) {
            assert_ok(glpick_selection_combine(copy, GLPICK_REPLACE, fixture.selection));
            assert_ok(glpick_selection_combine(fixture.selection, GLPICK_INTERSECT, copy));
        }
        if (step % 100 == 0)
            check_flags(flags);
    }
    glpick_selection_destroy(copy);
}

static void edges_and_groups_are_checked_alike_however_many_are_asked(void **state) {
    (void)state;
    static uint32_t tags[VERTICES];
    static double positions[VERTICES][3];
    const uint32_t index_count = make_fan();
    for (uint32_t i = 0; i < VERTICES; i++) {
        tags[i] = i / 2;
        memcpy(positions[i], (double[]){O(places[i][0], places[i][1])}, sizeof *positions);
    }
    const glpick_object fan =
        ADD(GLPICK_TRIANGLES, .position_type = GLPICK_DOUBLE, .positions = positions,
            .vertex_count = VERTICES, .indices = indices, .index_count = index_count,
            .face_tags = tags);
    glpick_selection *edges = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_EDGE),
                     *groups = glpick_selection_create(fixture.scene, GLPICK_ELEMENT_GROUP);
    for (uint32_t i = 0; i < VERTICES + 5; i++) {
        const struct {
            glpick_selection *selection;
            glpick_element element;
            bool exists;
        } cases[] = {{edges, {fan, 0, 0, i}, i > 0 && i < VERTICES},
                     {edges, {fan, 0, i + 1, i}, i + 1 < VERTICES},
                     {edges, {fan, 0, i + 1, i + 3}, false},
                     {groups, {fan, 0, i, 0}, i < (VERTICES - 2) / 2},
                     {groups, {fan, 0, GLPICK_NONE, 0}, false}};
        for (size_t k = 0; k < COUNT_OF(cases); k++)
            assert_status(
                glpick_selection_edit(cases[k].selection, GLPICK_ADD, &cases[k].element, 1),
                cases[k].exists ? GLPICK_OK : GLPICK_ERROR_ARGUMENT);
    }
    assert_int_equal(glpick_selection_count(edges), 2 * VERTICES - 3);
    glpick_selection_destroy(edges);
    glpick_selection_destroy(groups);
}

/* The grid is large enough that its primitives are looked up, and not all passed over. */
static void a_few_elements_of_a_large_mesh_grow_and_convert(void **state) {
    (void)state;
    enum { CELLS = 90, ROW = CELLS + 1, MIDDLE = 40 * ROW + 30 };
    const glpick_object grid = fixture_add_grid(GLPICK_QUADS, CELLS, 5, 95);
    glpick_selection *set = fixture.selection =
        glpick_selection_create(fixture.scene, GLPICK_ELEMENT_VERTEX);
    assert_ok(glpick_selection_edit(set, GLPICK_ADD, &(glpick_element){grid, 0, MIDDLE, 0}, 1));
    assert_ok(glpick_selection_grow(set));
    const uint32_t cross[] = {MIDDLE - ROW, MIDDLE - 1, MIDDLE, MIDDLE + 1, MIDDLE + ROW};
    for (size_t i = 0; i < COUNT_OF(cross); i++)
        assert_int_equal(fixture_selected(i).number, cross[i]);
    static const struct {
        glpick_element_kind kind;
        bool touching;
        size_t count;
    } STEPS[] = {{GLPICK_ELEMENT_EDGE, false, 4},   {GLPICK_ELEMENT_FACE, true, 4},
                 {GLPICK_ELEMENT_EDGE, false, 12},  {GLPICK_ELEMENT_FACE, false, 4},
                 {GLPICK_ELEMENT_VERTEX, false, 9}, {GLPICK_ELEMENT_FACE, true, 16}};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        assert_ok(glpick_selection_convert(set, STEPS[i].kind, STEPS[i].touching));
        assert_int_equal(glpick_selection_count(set), STEPS[i].count);
    }
    assert_ok(glpick_selection_shrink(set));
    assert_int_equal(glpick_selection_count(set), 4);
    assert_int_equal(fixture_selected(3).number, 40 * CELLS + 30);
}

static void tickets_end_in_any_order(void **state) {
    (void)state;
    enum { CELLS = 10, TICKETS = CELLS * CELLS };
    fixture_add_grid(GLPICK_QUADS, CELLS, 0, 100);
    uint64_t tickets[TICKETS] = {0};
    test_random random = {9};
    for (int step = 0; step < 3000; step++) {
        const uint32_t cell = random_below(&random, TICKETS), row = cell / CELLS;
        const uint64_t ticket = tickets[cell];
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        if (!ticket) {
            RAN_OUT(glpick_pick_request(
                fixture.picker, &fixture.view,
                QUERY(5 + 10 * (cell % CELLS), 5 + 10 * row, GLPICK_PICK_FACE), &tickets[cell]));
            continue;
        }
        if (step % 3) {
            assert_ok(glpick_pick_poll(fixture.picker, ticket, &hit));
            assert_primitive(hit, 0, cell);
        } else {
            assert_ok(glpick_pick_cancel(fixture.picker, ticket));
        }
        assert_status(glpick_pick_poll(fixture.picker, ticket, &hit), GLPICK_ERROR_ARGUMENT);
        tickets[cell] = 0;
    }
}

static double distance_to_side(const double at[2], const double from[2], const double to[2]) {
    const double dx = to[0] - from[0], dy = to[1] - from[1], x = at[0] - from[0],
                 y = at[1] - from[1];
    const double t = fmin(1, fmax(0, (x * dx + y * dy) / (dx * dx + dy * dy)));
    return hypot(x - t * dx, y - t * dy);
}

static void check_nearest(const glpick_hit *hit, const double at[2]) {
    double vertex = HUGE_VAL, edge = HUGE_VAL;
    for (uint32_t i = 0; i < VERTICES; i++) {
        vertex = fmin(vertex, hypot(places[i][0] - at[0], places[i][1] - at[1]));
        edge = fmin(edge, distance_to_side(at, places[i], places[(i + 1) % VERTICES]));
    }
    assert_int_equal(hit->kind, GLPICK_KIND_POLYGON);
    const double *nearest = places[hit->nearest_vertex];
    assert_near(hypot(nearest[0] - at[0], nearest[1] - at[1]), vertex, 1e-9);
    assert_int_equal(hit->nearest_edge[1], (hit->nearest_edge[0] + 1) % VERTICES);
    assert_near(distance_to_side(at, places[hit->nearest_edge[0]], places[hit->nearest_edge[1]]),
                edge, 1e-9);
}

static void place_on_star(test_random *random, uint32_t corner, double least_radius) {
    const double radius = random_between(random, least_radius, 45);
    places[corner][0] = 50 + radius * cos(TAU * corner / VERTICES);
    places[corner][1] = 50 + radius * sin(TAU * corner / VERTICES);
    indices[corner] = corner;
}

static void a_hit_on_a_large_face_has_its_nearest_vertex_and_edge(void **state) {
    (void)state;
    test_random random = {2};
    for (uint32_t i = 0; i < VERTICES; i++)
        place_on_star(&random, i, 35);
    const glpick_object star = add_shape(&(shape){GLPICK_POLYGON, VERTICES, NULL}, VERTICES);
    for (int step = 0; step < 100; step++) {
        const uint32_t corner = random_below(&random, VERTICES);
        place_on_star(&random, corner, 22);
        assert_ok(glpick_object_move_vertices(
            fixture.scene, star,
            &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                .positions = (double[]){O(places[corner][0], places[corner][1])},
                                .vertices = &corner, .count = 1}));
        double at[2];
        for (int axis = 0; axis < 2; axis++)
            at[axis] = 35.5 + random_below(&random, 30);
        glpick_hit hit = PICK(at[0], at[1], GLPICK_PICK_FACE);
        check_nearest(&hit, at);
        const glpick_ray ray = {{O_AT(at[0] - 7, at[1] - 4, 0)}, {7, -4, -10}, 0};
        assert_ok(glpick_cast_ray(fixture.picker, &ray, NULL, &hit));
        check_nearest(&hit, at);
    }
}

int main(void) {
#define EDIT_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)
    const struct CMUnitTest tests[] = {
        EDIT_TEST(moved_vertices_are_found_where_they_now_are),
        EDIT_TEST(moves_that_wait_for_a_query_outlive_the_object_that_made_them),
        EDIT_TEST(objects_are_found_however_they_come_and_go),
        EDIT_TEST(a_selection_follows_small_edits_and_removals),
        EDIT_TEST(edges_and_groups_are_checked_alike_however_many_are_asked),
        EDIT_TEST(a_few_elements_of_a_large_mesh_grow_and_convert),
        EDIT_TEST(tickets_end_in_any_order),
        EDIT_TEST(a_hit_on_a_large_face_has_its_nearest_vertex_and_edge),
    };
    return RUN_WITHOUT_GL(tests);
}
