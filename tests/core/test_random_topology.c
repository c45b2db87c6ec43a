/* Neighbours, surfaces, loops, faults and measures against the brute-force reference, on seeded
 * meshes with every kind of fault, and on CAD parts. */
#include "fixture.h"
#include "reference/surfaces.h"
#include "scene_data.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERTEX GLPICK_ELEMENT_VERTEX
#define EDGE GLPICK_ELEMENT_EDGE
#define FACE GLPICK_ELEMENT_FACE

static struct {
    plain_mesh mesh;
    glpick_object object;
    test_random random;
    uint32_t seed;
    uint32_t found[GLPICK_LOOSE_VERTICES + 1], longest_loop; /* over all of a test's meshes */
} trial;

static bool chance(double probability) {
    return random_chance(&trial.random, probability);
}

static uint32_t below(uint32_t count) {
    return random_below(&trial.random, count);
}

static uint32_t add_point(double x, double y, double z) {
    return PUSH(trial.mesh.points, (plain_point){{x, y, z}});
}

/* A twin has -0 where the vertex has 0. */
static uint32_t add_twin(uint32_t vertex) {
    const plain_point at = trial.mesh.points.at[vertex];
    return add_point(at.xyz[0], at.xyz[1], at.xyz[2] == 0 ? -0.0 : at.xyz[2]);
}

static void add_face(const uint32_t *vertices, uint32_t count, double seam_share, bool reversed) {
    const uint32_t shift = below(count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = vertices[(shift + (reversed ? count - i : i)) % count];
        vertex = chance(seam_share) ? add_twin(vertex) : vertex;
        PUSH(trial.mesh.corners, vertex);
    }
    PUSH(trial.mesh.sizes, count);
    PUSH(trial.mesh.hidden, 0);
}

/* A stack of copies makes the BVH's AABBs pile up, so that neighbours come from the tables. */
static void add_faulty_face(const uint32_t *vertices, uint32_t count, double seams, double faults) {
    if (chance(faults))
        return;
    const uint32_t copies = chance(faults / 30) ? 600 : chance(faults) ? 2 : 0;
    for (uint32_t i = 0; i <= copies; i++)
        add_face(vertices, count, i < 3 ? seams : 0, chance(i ? 0.5 : 2 * faults));
    const plain_point at = trial.mesh.points.at[vertices[0]];
    if (chance(2 * faults)) {
        const uint32_t tip =
            add_point(at.xyz[0] + 0.25, at.xyz[1] + 0.125, 9 + trial.mesh.sizes.count);
        add_face((uint32_t[]){vertices[0], vertices[1], tip}, 3, seams, false);
    }
    if (chance(faults))
        add_face((uint32_t[]){vertices[0], vertices[1], vertices[1]}, 3, seams, false);
}

/* A grid that is folded along its rows and columns, so that each cell is flat. */
static void make_grid(void) {
    const uint32_t cells = 2 + below(6), side = cells + 1;
    assert(cells >= 2 && cells <= 7);
    const double seams = below(3) / 2.0, faults = below(3) * 0.04, quads = below(3) / 2.0;
    double heights[2][8] = {{0}};
    for (uint32_t i = 2; i < 2 * side; i++)
        heights[i % 2][i / 2] = heights[i % 2][i / 2 - 1] + (chance(0.3) ? below(5) / 2.0 - 1 : 0);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            add_point(column, row, heights[0][column] + heights[1][row]);
    for (uint32_t cell = 0; cell < cells * cells; cell++) {
        const uint32_t a = cell + cell / cells, ring[] = {a, a + 1, a + 1 + side, a + side, a};
        const bool whole = chance(quads);
        add_faulty_face(ring, whole ? 4 : 3, seams, cell ? faults : 0);
        if (!whole)
            add_faulty_face(ring + 2, 3, seams, faults);
    }
    for (uint32_t i = 0, at = 0, count = chance(0.5) ? below(8) : 0; i < count; i++) {
        PUSH(trial.mesh.segments, at);
        at = chance(0.3) ? at % (side * side - 1) + 1 : add_point(-1.0 - i, i % 2, 0);
        PUSH(trial.mesh.segments, at);
        at = chance(0.2) ? 0 : at;
    }
}

static void add_to_scene(void) {
    plain_mesh *mesh = &trial.mesh;
    assert(mesh->sizes.at);
    bool same_size = true;
    for (uint32_t face = 0; face < mesh->sizes.count; face++)
        same_size &= mesh->sizes.at[face] == mesh->sizes.at[0];
    const glpick_draw_mode mode = !same_size               ? GLPICK_FACE_LIST
                                  : mesh->sizes.at[0] == 3 ? GLPICK_TRIANGLES
                                                           : GLPICK_QUADS;
    trial.object =
        ADD(mode, .position_type = GLPICK_DOUBLE, .positions = mesh->points.at,
            .vertex_count = mesh->points.count, .indices = mesh->corners.at,
            .index_count = mesh->corners.count, .face_sizes = same_size ? NULL : mesh->sizes.at,
            .face_count = same_size ? 0 : mesh->sizes.count, .lines = mesh->segments.at,
            .line_count = mesh->segments.count / 2,
            .transform = (double[]){SCALING(mesh->scale[0], mesh->scale[1], mesh->scale[2])});
    plain_prepare(mesh);
}

static glpick_element element_of(glpick_element_kind kind, uint64_t key) {
    return kind == EDGE ? (glpick_element){trial.object, 0, (uint32_t)(key >> 32), (uint32_t)key}
                        : (glpick_element){trial.object, 0, (uint32_t)key, 0};
}

static glpick_selection *select_keys(glpick_element_kind kind, const uint64_t *keys,
                                     uint32_t count) {
    glpick_element *elements = test_allocate(count, sizeof *elements);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = element_of(kind, keys[i]);
    glpick_selection_destroy(fixture.selection);
    fixture.selection = glpick_selection_create(fixture.scene, kind);
    assert_ok(glpick_selection_edit(fixture.selection, GLPICK_REPLACE, elements, count));
    free(elements);
    return fixture.selection;
}

/* With `joined`, twins get one key, and the elements must have no twins among them. */
static key_list keys_of(glpick_element_kind kind, const glpick_element *elements, size_t count,
                        bool joined) {
    key_list keys = {0};
    uint64_t last = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = kind == EDGE ? (uint64_t)elements[i].number << 32 | elements[i].other
                                          : elements[i].number;
        assert_that(!i || key > last, "seed %u: the elements are out of order", trial.seed);
        last = key;
        PUSH(keys, joined ? plain_joined(&trial.mesh, kind, key) : key);
    }
    plain_sort(&keys);
    assert_that(keys.count == count, "seed %u: an element is given twice", trial.seed);
    return keys;
}

static key_list selected_keys(bool joined) {
    size_t count = glpick_selection_count(fixture.selection);
    glpick_element *elements = test_allocate(count, sizeof *elements);
    assert_ok(glpick_selection_copy(fixture.selection, elements, count, &count));
    /* This fails for an element that the mesh does not have under those numbers. */
    assert_ok(glpick_selection_edit(fixture.selection, GLPICK_ADD, elements, count));
    const key_list keys =
        keys_of(glpick_selection_kind(fixture.selection), elements, count, joined);
    free(elements);
    return keys;
}

/* Frees both. */
static void expect_keys(const char *what, key_list actual, key_list expected) {
    assert_that(actual.count == expected.count, "seed %u: %s has %u elements, not %u", trial.seed,
                what, actual.count, expected.count);
    for (uint32_t i = 0; i < actual.count; i++)
        assert_that(actual.at[i] == expected.at[i], "seed %u: %s differs at element %u", trial.seed,
                    what, i);
    free(actual.at);
    free(expected.at);
}

static key_list sample(glpick_element_kind kind, uint32_t count) {
    key_list all = plain_all(&trial.mesh, kind), some = {0};
    for (uint32_t i = 0; all.count && i < count; i++)
        PUSH(some, kind == FACE ? below(trial.mesh.sizes.count) : all.at[below(all.count)]);
    free(all.at);
    plain_sort(&some);
    return some;
}

static void check_neighbours(glpick_element_kind kind, glpick_element_kind wanted) {
    const key_list seeds = sample(kind, 25);
    for (uint32_t i = 0; i < seeds.count; i++) {
        const glpick_element element = element_of(kind, seeds.at[i]);
        glpick_element found[256];
        size_t count;
        assert_ok(glpick_scene_neighbors(fixture.scene, kind, &element, wanted, found,
                                         COUNT_OF(found), &count, NULL));
        assert_in_range(count, 0, COUNT_OF(found));
        expect_keys("a list of neighbours", keys_of(wanted, found, count, wanted != FACE),
                    plain_neighbours(&trial.mesh, kind, seeds.at[i], wanted));
    }
    free(seeds.at);
}

/* The loops must use each selected edge once. Returns how many there are. */
static uint32_t check_walking_order(void) {
    const plain_mesh *mesh = &trial.mesh;
    key_list edges = selected_keys(true), walked = {0};
    uint32_t *degrees = test_allocate(mesh->points.count, sizeof *degrees), loops = 0;
    uint32_t *last_loop = test_allocate(mesh->points.count, sizeof *last_loop), with_length = 0;
    for (uint32_t i = 0; i < edges.count; i++)
        if (edges.at[i] >> 32 != (uint32_t)edges.at[i]) {
            degrees[edges.at[i] >> 32]++;
            degrees[(uint32_t)edges.at[i]]++;
            edges.at[with_length++] = edges.at[i];
        }
    edges.count = with_length;
    size_t count = 2 * (size_t)edges.count;
    glpick_loop_vertex *steps = test_allocate(count, sizeof *steps);
    assert_ok(glpick_selection_loops(fixture.selection, steps, count, &count));
    assert_in_range(count, 0, 2 * (size_t)edges.count);
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        assert_int_equal(steps[first].loop, loops++);
        bool with_a_side = false;
        for (; last + 1 < count && steps[last + 1].loop == steps[first].loop; last++) {
            const uint32_t from = mesh->places[steps[last].vertex],
                           to = mesh->places[steps[last + 1].vertex];
            assert_int_not_equal(last_loop[from], loops);
            last_loop[from] = loops;
            with_a_side |= plain_runs(mesh, from, to) || !plain_runs(mesh, to, from);
            PUSH(walked, plain_pair(from, to));
        }
        assert_true(with_a_side);
        if (steps[first].vertex != steps[last].vertex)
            assert_true(degrees[mesh->places[steps[first].vertex]] % 2 &&
                        degrees[mesh->places[steps[last].vertex]] % 2);
    }
    assert_int_equal(walked.count, edges.count);
    plain_sort(&walked);
    expect_keys("the walk", walked, edges);
    free(steps);
    free(degrees);
    free(last_loop);
    return loops;
}

static void check_measures(void) {
    const glpick_element_kind kind = glpick_selection_kind(fixture.selection);
    key_list keys = selected_keys(false);
    for (uint32_t i = 0; i < keys.count; i++)
        keys.at[i] = plain_joined(&trial.mesh, kind, keys.at[i]);
    plain_sort(&keys);
    double total = 0, moment[3] = {0, 0, 0}, center[3];
    for (uint32_t i = 0; i < keys.count; i++) {
        if (kind == FACE && trial.mesh.hidden.at[keys.at[i]])
            continue;
        const double weight = plain_measure(&trial.mesh, kind, keys.at[i], center);
        total += weight;
        for (int axis = 0; axis < 3; axis++)
            moment[axis] += weight * center[axis];
    }
    free(keys.at);
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    assert_ok(glpick_selection_measure(fixture.selection, &measures));
    assert_near(measures.length, kind == EDGE ? total : 0, 1e-8);
    assert_near(measures.area, kind == FACE ? total : 0, 1e-8);
    if (total > 0)
        assert_xyz(measures.centroid, moment[0] / total, moment[1] / total, moment[2] / total,
                   1e-8);
}

static void check_boundary(void) {
    const key_list faces = selected_keys(false);
    check_measures();
    assert_ok(glpick_selection_extend(fixture.selection, GLPICK_EXTEND_BOUNDARY, 0));
    assert_int_equal(glpick_selection_kind(fixture.selection), EDGE);
    expect_keys("a boundary", selected_keys(true), plain_boundary(&trial.mesh, &faces));
    check_walking_order();
    check_measures();
    free(faces.at);
}

static void check_extents(uint32_t seed_count) {
    const key_list faces = sample(FACE, seed_count), edges = sample(EDGE, 3 * seed_count);
    const double given = chance(0.5) ? 0 : random_between(&trial.random, 5, 100);
    const double degrees = given > 0 ? given : 30;
    for (uint32_t i = 0; i < faces.count; i++) {
        assert_ok(glpick_selection_extend(select_keys(FACE, &faces.at[i], 1), GLPICK_EXTEND_SURFACE,
                                          given));
        expect_keys("a surface", selected_keys(false),
                    plain_surface(&trial.mesh, (uint32_t)faces.at[i], degrees));
        check_boundary();
    }
    select_keys(FACE, faces.at, faces.count);
    check_boundary();
    key_list all_loops = {0};
    for (uint32_t i = 0; i < edges.count; i++) {
        assert_ok(
            glpick_selection_extend(select_keys(EDGE, &edges.at[i], 1), GLPICK_EXTEND_LOOP, given));
        const key_list loop = plain_loop(&trial.mesh, edges.at[i], degrees);
        for (uint32_t k = 0; k < loop.count; k++)
            PUSH(all_loops, loop.at[k]);
        trial.longest_loop = loop.count > trial.longest_loop ? loop.count : trial.longest_loop;
        expect_keys("a loop", selected_keys(true), loop);
        assert_in_range(check_walking_order(), 0, 1);
    }
    assert_ok(glpick_selection_extend(select_keys(EDGE, edges.at, edges.count), GLPICK_EXTEND_LOOP,
                                      given));
    key_list together = selected_keys(false);
    for (uint32_t i = 0; i < edges.count; i++)
        assert_true(plain_has(&together, edges.at[i]));
    for (uint32_t i = 0; i < together.count; i++)
        together.at[i] = plain_joined(&trial.mesh, EDGE, together.at[i]);
    plain_sort(&together);
    plain_sort(&all_loops);
    expect_keys("a set of loops", together, all_loops);
    check_measures();
    free(faces.at);
    free(edges.at);
}

static glpick_health check_traits(void) {
    static const glpick_element_kind KINDS[] = {EDGE, EDGE, FACE, FACE, FACE, VERTEX};
    glpick_health health = {GLPICK_SIZED(glpick_health)};
    assert_ok(glpick_object_check(fixture.scene, trial.object, &health, NULL));
    const uint32_t counts[] = {health.boundary_loops,   health.non_manifold_edges,
                               health.flipped_faces,    health.duplicate_faces,
                               health.degenerate_faces, health.loose_vertices};
    for (size_t trait = 0; trait < COUNT_OF(KINDS); trait++) {
        assert_ok(glpick_selection_find(select_keys(KINDS[trait], NULL, 0), GLPICK_ADD,
                                        (glpick_trait)trait));
        const key_list expected = plain_trait(&trial.mesh, (glpick_trait)trait);
        trial.found[trait] += expected.count;
        assert_int_equal(counts[trait], trait ? expected.count : check_walking_order());
        expect_keys("a trait", selected_keys(KINDS[trait] == EDGE), expected);
        check_measures();
    }
    return health;
}

static glpick_health check_topology(uint32_t seed_count) {
    for (int wanted = VERTEX; wanted <= FACE; wanted++)
        check_neighbours(VERTEX, (glpick_element_kind)wanted);
    check_neighbours(EDGE, FACE);
    check_neighbours(FACE, FACE);
    check_extents(seed_count);
    return check_traits();
}

static void toggle_some_faces(void) {
    for (uint32_t face = 0; face < trial.mesh.sizes.count; face++)
        if (chance(0.15)) {
            trial.mesh.hidden.at[face] ^= 1;
            assert_ok(glpick_object_hide_faces(fixture.scene, trial.object, &face, 1,
                                               trial.mesh.hidden.at[face]));
        }
    plain_prepare(&trial.mesh);
}

/* Shears the mesh, which changes its angles and nothing else, or tears the first face away. Either
 * way every face stays flat. */
static void move_vertices(bool tear) {
    plain_mesh *mesh = &trial.mesh;
    for (uint32_t vertex = 0; vertex < mesh->points.count; vertex++) {
        double *xyz = mesh->points.at[vertex].xyz;
        bool moves = !tear;
        for (uint32_t corner = 0; corner < mesh->sizes.at[0]; corner++)
            moves |= plain_vertex(mesh, 0, corner) == vertex;
        if (!moves)
            continue;
        xyz[2] += tear ? -32 : xyz[0] / 2;
        assert_ok(glpick_object_move_vertices(
            fixture.scene, trial.object,
            &(glpick_move_desc){GLPICK_SIZED(glpick_move_desc), .position_type = GLPICK_DOUBLE,
                                .positions = xyz, .vertices = &vertex, .count = 1}));
    }
    plain_prepare(mesh);
}

static void begin_grid(uint32_t seed) {
    trial.seed = seed;
    trial.random = (test_random){seed};
    trial.mesh = (plain_mesh){.scale = {chance(0.3) ? -2 : 1, 1, chance(0.3) ? 0.5 : 1}};
    make_grid();
    add_to_scene();
}

static void end_mesh(void) {
    plain_free(&trial.mesh);
    fixture_clear();
}

static void faulty_meshes_agree_with_brute_force_through_edits(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= fixture_rounds(60); seed++) {
        begin_grid(seed);
        check_topology(5);
        toggle_some_faces();
        check_topology(5);
        move_vertices(false);
        toggle_some_faces();
        check_topology(5);
        /* In a soup, no other face has the first one's vertices. */
        if (trial.mesh.points.count > trial.mesh.corners.count) {
            move_vertices(true);
            check_topology(5);
        }
        end_mesh();
    }
    for (size_t trait = 0; trait < COUNT_OF(trial.found); trait++)
        assert_that(trial.found[trait] > 100, "trait %d was met only %u times", (int)trait,
                    trial.found[trait]);
    assert_true(trial.longest_loop > 10);
}

/* The numbers of an element's vertices, or their places. A hidden face has none. */
static key_list joints_of(glpick_element_kind kind, uint64_t key, bool by_position) {
    const plain_mesh *mesh = &trial.mesh;
    key_list joints = {0};
    if (kind != FACE)
        PUSH(joints, (uint32_t)key);
    if (kind == EDGE)
        PUSH(joints, key >> 32);
    for (uint32_t i = 0; kind == FACE && !mesh->hidden.at[key] && i < mesh->sizes.at[key]; i++)
        PUSH(joints, plain_vertex(mesh, (uint32_t)key, i));
    for (uint32_t i = 0; by_position && i < joints.count; i++)
        joints.at[i] = mesh->places[joints.at[i]];
    return joints;
}

/* Flags the joints of a list's elements, or with `only_at`, of those that have such a joint. */
static void flag_joints(glpick_element_kind kind, const key_list *keys, bool by_position,
                        const bool *only_at, bool *flags, key_list *taken) {
    for (uint32_t i = 0; i < keys->count; i++) {
        const key_list joints = joints_of(kind, keys->at[i], by_position);
        bool takes = !only_at;
        for (uint32_t k = 0; only_at && k < joints.count; k++)
            takes |= only_at[joints.at[k]];
        for (uint32_t k = 0; takes && k < joints.count; k++)
            flags[joints.at[k]] = true;
        if (takes && taken)
            PUSH(*taken, keys->at[i]);
        free(joints.at);
    }
}

static key_list grown(glpick_element_kind kind, const key_list *keys, bool by_position) {
    const plain_mesh *mesh = &trial.mesh;
    const glpick_element_kind link = kind == FACE ? FACE : EDGE;
    bool *own = test_allocate(mesh->points.count, sizeof *own),
         *reached = test_allocate(mesh->points.count, sizeof *reached);
    key_list links = plain_all(mesh, link), result = {0};
    flag_joints(kind, keys, by_position, NULL, own, &result);
    flag_joints(link, &links, by_position, own, reached, kind == VERTEX ? NULL : &result);
    for (uint32_t vertex = 0; kind == VERTEX && vertex < mesh->points.count; vertex++) {
        const uint32_t joint = by_position ? mesh->places[vertex] : vertex;
        if (own[joint] || reached[joint])
            PUSH(result, vertex);
    }
    free(own);
    free(reached);
    free(links.at);
    plain_sort(&result);
    return result;
}

/* Frees `keys`. */
static key_list without(glpick_element_kind kind, key_list keys, const key_list *others,
                        bool by_position) {
    key_list dropped = {0}, kept = {0};
    for (uint32_t i = 0; i < others->count; i++)
        PUSH(dropped, by_position ? plain_joined(&trial.mesh, kind, others->at[i]) : others->at[i]);
    plain_sort(&dropped);
    for (uint32_t i = 0; i < keys.count; i++)
        if (!plain_has(&dropped,
                       by_position ? plain_joined(&trial.mesh, kind, keys.at[i]) : keys.at[i]))
            PUSH(kept, keys.at[i]);
    free(dropped.at);
    free(keys.at);
    return kept;
}

static void check_growing(glpick_element_kind kind, bool by_position) {
    const key_list seeds = sample(kind, 2);
    glpick_selection *selection = select_keys(kind, seeds.at, seeds.count);
    assert_ok(glpick_selection_join_by_position(selection, by_position));
    assert_ok(glpick_selection_grow(selection));
    expect_keys("a grown set", selected_keys(false), grown(kind, &seeds, by_position));

    key_list set = selected_keys(false);
    const key_list outside = without(kind, grown(kind, &set, by_position), &set, by_position),
                   rim = grown(kind, &outside, by_position);
    assert_ok(glpick_selection_shrink(selection));
    expect_keys("a shrunk set", selected_keys(false), without(kind, set, &rim, false));

    selection = select_keys(kind, seeds.at, seeds.count);
    assert_ok(glpick_selection_join_by_position(selection, by_position));
    assert_ok(glpick_selection_connected(selection));
    set = grown(kind, &seeds, by_position);
    for (uint32_t known = 0; known != set.count;) {
        const key_list more = grown(kind, &set, by_position);
        known = set.count;
        free(set.at);
        set = more;
    }
    expect_keys("a connected set", selected_keys(false), set);

    assert_ok(glpick_selection_invert(select_keys(kind, seeds.at, seeds.count)));
    expect_keys("an inverted set", selected_keys(false),
                without(kind, plain_all(&trial.mesh, kind), &seeds, false));
    free(seeds.at);
    free(outside.at);
    free(rim.at);
}

static void growing_joins_as_asked_and_passes_over_hidden_faces(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= fixture_rounds(40); seed++) {
        begin_grid(seed);
        for (int round = 0; round < 12; round++) {
            if (round == 6)
                toggle_some_faces();
            check_growing((glpick_element_kind)(round % 3), round % 2);
        }
        end_mesh();
    }
}

static void the_fandisk_is_sound_and_agrees_with_brute_force(void **state) {
    (void)state;
    scene_data scene = public_mesh_scene("off/fandisk.off");
    const glpick_mesh_desc *desc = &scene.objects[0].mesh;
    trial.mesh = (plain_mesh){.scale = {1, 1, 1}};
    trial.random = (test_random){trial.seed = 1};
    for (const double *xyz = desc->positions; trial.mesh.points.count < desc->vertex_count;
         xyz += 3)
        add_point(xyz[0], xyz[1], xyz[2]);
    for (size_t face = 0; face < desc->face_count; face++)
        add_face((const uint32_t *)desc->indices + 3 * face, 3, 0, false);
    scene_data_free(&scene);
    add_to_scene();
    const glpick_health health = check_topology(12), sound = {GLPICK_SIZED(glpick_health)};
    assert_memory_equal(&health, &sound, sizeof sound);
    end_mesh();
}

/* A binary STL file, as the soup that it is. */
static void read_stl(const char *path) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        print_message("skipped: there is no %s\n", path);
        skip();
        abort();
    }
    unsigned char record[84];
    assert_int_equal(fread(record, 84, 1, stream), 1);
    trial.mesh = (plain_mesh){.scale = {1, 1, 1}};
    while (fread(record, 50, 1, stream) == 1) {
        uint32_t vertices[3];
        for (size_t i = 0; i < 3; i++) {
            float xyz[3];
            memcpy(xyz, record + sizeof xyz * (i + 1), sizeof xyz);
            vertices[i] = add_point(xyz[0], xyz[1], xyz[2]);
        }
        add_face(vertices, 3, 0, false);
    }
    (void)fclose(stream);
}

static void a_cad_soup_agrees_with_brute_force(void **state) {
    (void)state;
    trial.random = (test_random){trial.seed = 1};
    read_stl(TEST_MESHES "/stl/featuretype.STL");
    assert_int_equal(trial.mesh.sizes.count, 3476);
    add_to_scene();
    trial.longest_loop = 0;
    check_topology(40);
    assert_true(trial.longest_loop > 30);
    end_mesh();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(faulty_meshes_agree_with_brute_force_through_edits),
        FIXTURE_TEST(growing_joins_as_asked_and_passes_over_hidden_faces),
        FIXTURE_TEST(the_fandisk_is_sound_and_agrees_with_brute_force),
        FIXTURE_TEST(a_cad_soup_agrees_with_brute_force),
    };
    return RUN_WITHOUT_GL(tests);
}
