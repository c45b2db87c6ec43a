#include "surfaces.h"

#include "support/check.h"

#include <math.h>
#include <stdlib.h>

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void plain_sort(key_list *keys) {
    const uint32_t count = keys->count;
    if (count)
        qsort(keys->at, count, sizeof *keys->at, compare_keys);
    keys->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!i || keys->at[i] != keys->at[keys->count - 1])
            keys->at[keys->count++] = keys->at[i];
}

bool plain_has(const key_list *keys, uint64_t key) {
    return keys->count && bsearch(&key, keys->at, keys->count, sizeof key, compare_keys);
}

uint64_t plain_pair(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

uint32_t plain_vertex(const plain_mesh *mesh, uint32_t face, uint32_t corner) {
    return mesh->corners.at[mesh->starts[face] + corner % mesh->sizes.at[face]];
}

static uint32_t place_of(const plain_mesh *mesh, uint32_t face, uint32_t corner) {
    return mesh->places[plain_vertex(mesh, face, corner)];
}

static bool are_copies(const plain_mesh *mesh, uint32_t a, uint32_t b) {
    const uint32_t size = mesh->sizes.at[a];
    for (uint32_t shift = 0; size == mesh->sizes.at[b] && shift < size; shift++) {
        bool forwards = true, backwards = true;
        for (uint32_t i = 0; i < size; i++) {
            forwards &= place_of(mesh, a, i) == place_of(mesh, b, shift + i);
            backwards &= place_of(mesh, a, i) == place_of(mesh, b, shift + size - i);
        }
        if (forwards || backwards)
            return true;
    }
    return false;
}

static void unprepare(plain_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->prepared; i++)
        free(mesh->faces_at[i].at);
    free(mesh->faces_at);
    free(mesh->places);
    free(mesh->starts);
    free(mesh->originals);
}

void plain_free(plain_mesh *mesh) {
    unprepare(mesh);
    free(mesh->points.at);
    free(mesh->corners.at);
    free(mesh->sizes.at);
    free(mesh->segments.at);
    free(mesh->hidden.at);
}

void plain_prepare(plain_mesh *mesh) {
    unprepare(mesh);
    mesh->prepared = mesh->points.count;
    mesh->faces_at = test_allocate(mesh->points.count, sizeof(number_list));
    mesh->places = test_allocate(mesh->points.count, sizeof(uint32_t));
    mesh->starts = test_allocate(mesh->sizes.count + 1, sizeof(uint32_t));
    mesh->originals = test_allocate(mesh->sizes.count, sizeof(uint32_t));
    for (uint32_t vertex = 0; vertex < mesh->points.count; vertex++) {
        const plain_point *own = &mesh->points.at[vertex], *other = mesh->points.at;
        while (other->xyz[0] != own->xyz[0] || other->xyz[1] != own->xyz[1] ||
               other->xyz[2] != own->xyz[2])
            other++;
        mesh->places[vertex] = (uint32_t)(other - mesh->points.at);
    }
    for (uint32_t face = 0; face < mesh->sizes.count; face++) {
        mesh->starts[face + 1] = mesh->starts[face] + mesh->sizes.at[face];
        mesh->originals[face] = face;
        if (mesh->hidden.at[face])
            continue;
        const number_list *earlier = &mesh->faces_at[place_of(mesh, face, 0)];
        for (uint32_t i = 0; i < earlier->count && mesh->originals[face] == face; i++)
            if (are_copies(mesh, face, earlier->at[i]))
                mesh->originals[face] = earlier->at[i];
        for (uint32_t corner = 0; corner < mesh->sizes.at[face]; corner++) {
            number_list *list = &mesh->faces_at[place_of(mesh, face, corner)];
            if (!list->count || list->at[list->count - 1] != face)
                PUSH(*list, face);
        }
    }
}

uint64_t plain_joined(const plain_mesh *mesh, glpick_element_kind kind, uint64_t key) {
    if (kind == GLPICK_ELEMENT_EDGE)
        return plain_pair(mesh->places[key >> 32], mesh->places[(uint32_t)key]);
    return kind == GLPICK_ELEMENT_FACE ? mesh->originals[key] : mesh->places[key];
}

/* Whether a face is shown, is the first of its copies, and has three distinct corners. */
static bool counts(const plain_mesh *mesh, uint32_t face) {
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < mesh->sizes.at[face]; i++) {
        uint32_t first = 0;
        while (place_of(mesh, face, first) != place_of(mesh, face, i))
            first++;
        distinct += first == i;
    }
    return !mesh->hidden.at[face] && mesh->originals[face] == face && distinct >= 3;
}

static uint64_t edge_of(const plain_mesh *mesh, uint32_t face, uint32_t corner) {
    return plain_pair(place_of(mesh, face, corner), place_of(mesh, face, corner + 1));
}

typedef struct edge_uses {
    uint32_t count, faces[16];
    bool rises[16];
} edge_uses;

static edge_uses uses_of(const plain_mesh *mesh, uint64_t edge) {
    const number_list *near = &mesh->faces_at[edge >> 32];
    edge_uses uses = {0};
    for (uint32_t i = 0; edge >> 32 != (uint32_t)edge && i < near->count; i++)
        for (uint32_t face = near->at[i], corner = 0; corner < mesh->sizes.at[face]; corner++)
            if (edge_of(mesh, face, corner) == edge && counts(mesh, face)) {
                assert_that(uses.count < COUNT_OF(uses.faces), "too many faces at an edge");
                uses.rises[uses.count] = place_of(mesh, face, corner) == edge >> 32;
                uses.faces[uses.count++] = face;
            }
    return uses;
}

bool plain_runs(const plain_mesh *mesh, uint32_t from, uint32_t to) {
    const edge_uses uses = uses_of(mesh, plain_pair(from, to));
    for (uint32_t i = 0; i < uses.count; i++)
        if (uses.rises[i] == (from < to))
            return true;
    for (uint32_t i = 0; i < mesh->segments.count; i += 2)
        if (mesh->places[mesh->segments.at[i]] == from &&
            mesh->places[mesh->segments.at[i + 1]] == to)
            return true;
    return false;
}

static void add_side(key_list *keys, glpick_element_kind kind, uint32_t from, uint32_t to) {
    if (kind == GLPICK_ELEMENT_VERTEX) {
        PUSH(*keys, from);
        PUSH(*keys, to);
    } else if (kind == GLPICK_ELEMENT_EDGE && from != to) {
        PUSH(*keys, plain_pair(from, to));
    }
}

key_list plain_all(const plain_mesh *mesh, glpick_element_kind kind) {
    key_list keys = {0};
    for (uint32_t face = 0; face < mesh->sizes.count; face++)
        for (uint32_t corner = 0; !mesh->hidden.at[face] && corner < mesh->sizes.at[face];
             corner++) {
            if (kind == GLPICK_ELEMENT_FACE)
                PUSH(keys, face);
            add_side(&keys, kind, plain_vertex(mesh, face, corner),
                     plain_vertex(mesh, face, corner + 1));
        }
    for (uint32_t i = 0; i < mesh->segments.count; i += 2)
        add_side(&keys, kind, mesh->segments.at[i], mesh->segments.at[i + 1]);
    plain_sort(&keys);
    return keys;
}

static uint32_t other_end(uint64_t edge, uint32_t place) {
    return edge >> 32 == place ? (uint32_t)edge : (uint32_t)(edge >> 32);
}

static void add_spoke(key_list *spokes, uint64_t edge, uint32_t place) {
    if ((edge >> 32 == place) != ((uint32_t)edge == place))
        PUSH(*spokes, edge);
}

static key_list spokes_at(const plain_mesh *mesh, uint32_t place, bool faces, bool segments) {
    key_list spokes = {0};
    const number_list *near = &mesh->faces_at[place];
    for (uint32_t i = 0; faces && i < near->count; i++)
        for (uint32_t corner = 0; counts(mesh, near->at[i]) && corner < mesh->sizes.at[near->at[i]];
             corner++)
            add_spoke(&spokes, edge_of(mesh, near->at[i], corner), place);
    for (uint32_t i = 0; segments && i < mesh->segments.count; i += 2)
        add_spoke(
            &spokes,
            plain_pair(mesh->places[mesh->segments.at[i]], mesh->places[mesh->segments.at[i + 1]]),
            place);
    plain_sort(&spokes);
    return spokes;
}

static void add_faces_on(const plain_mesh *mesh, uint64_t edge, uint32_t except, key_list *found) {
    const edge_uses uses = uses_of(mesh, edge);
    for (uint32_t i = 0; i < uses.count; i++)
        if (uses.faces[i] != except)
            PUSH(*found, uses.faces[i]);
}

key_list plain_neighbours(const plain_mesh *mesh, glpick_element_kind kind, uint64_t key,
                          glpick_element_kind wanted) {
    const uint64_t joined = plain_joined(mesh, kind, key);
    const uint32_t number = (uint32_t)joined;
    key_list found = {0};
    if (kind == GLPICK_ELEMENT_EDGE) {
        add_faces_on(mesh, joined, GLPICK_NONE, &found);
    } else if (kind == GLPICK_ELEMENT_FACE) {
        for (uint32_t corner = 0; counts(mesh, number) && corner < mesh->sizes.at[number]; corner++)
            add_faces_on(mesh, edge_of(mesh, number, corner), number, &found);
    } else if (wanted == GLPICK_ELEMENT_FACE) {
        for (uint32_t i = 0; i < mesh->faces_at[number].count; i++)
            if (counts(mesh, mesh->faces_at[number].at[i]))
                PUSH(found, mesh->faces_at[number].at[i]);
    } else {
        found = spokes_at(mesh, number, true, true);
        for (uint32_t i = 0; wanted == GLPICK_ELEMENT_VERTEX && i < found.count; i++)
            found.at[i] = other_end(found.at[i], number);
    }
    plain_sort(&found);
    return found;
}

static double world(const plain_mesh *mesh, uint32_t vertex, int axis) {
    return mesh->points.at[vertex].xyz[axis] * mesh->scale[axis];
}

/* Adds twice the vector area of the triangle at a fan's corner. */
static void add_fan_area(const plain_mesh *mesh, uint32_t face, uint32_t corner, double area[3]) {
    double a[3], b[3];
    for (int i = 0; i < 3; i++) {
        const double hub = world(mesh, plain_vertex(mesh, face, 0), i);
        a[i] = world(mesh, plain_vertex(mesh, face, corner), i) - hub;
        b[i] = world(mesh, plain_vertex(mesh, face, corner + 1), i) - hub;
    }
    for (int i = 0; i < 3; i++)
        area[i] += a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static double length_of(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

/* Returns its length. */
static double normal_of(const plain_mesh *mesh, uint32_t face, double normal[3]) {
    normal[0] = normal[1] = normal[2] = 0;
    for (uint32_t corner = 1; corner + 1 < mesh->sizes.at[face]; corner++)
        add_fan_area(mesh, face, corner, normal);
    return length_of(normal);
}

static bool is_crease(const plain_mesh *mesh, uint64_t edge, double degrees) {
    const edge_uses uses = uses_of(mesh, edge);
    if (uses.count != 2)
        return uses.count;
    double a[3], b[3];
    const double lengths = normal_of(mesh, uses.faces[0], a) * normal_of(mesh, uses.faces[1], b);
    const double cosine = (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / lengths;
    return (uses.rises[0] == uses.rises[1] ? -cosine : cosine) <=
           cos(degrees * acos(-1) / 180) + 1e-9;
}

/* The faces that are reached across edges with two faces and a bend below `degrees`, if that is not
 * 0. `sides` gets 1 for those that are wound as the seed is, and -1 for the others. */
static key_list flood(const plain_mesh *mesh, uint32_t seed, double degrees, int *sides) {
    key_list queue = {0};
    PUSH(queue, seed);
    sides[seed] = 1;
    for (uint32_t i = 0; i < queue.count; i++)
        for (uint32_t face = (uint32_t)queue.at[i], k = 0; k < mesh->sizes.at[face]; k++) {
            const edge_uses uses = uses_of(mesh, edge_of(mesh, face, k));
            const uint32_t other = uses.faces[uses.faces[0] == face];
            if (uses.count != 2 || sides[other] ||
                (degrees > 0 && is_crease(mesh, edge_of(mesh, face, k), degrees)))
                continue;
            sides[other] = uses.rises[0] == uses.rises[1] ? -sides[face] : sides[face];
            PUSH(queue, other);
        }
    return queue;
}

key_list plain_surface(const plain_mesh *mesh, uint32_t seed, double degrees) {
    int *sides = test_allocate(mesh->sizes.count, sizeof *sides);
    if (counts(mesh, mesh->originals[seed]))
        free(flood(mesh, mesh->originals[seed], degrees, sides).at);
    key_list found = {0};
    for (uint32_t face = 0; face < mesh->sizes.count; face++)
        if (face == seed || sides[mesh->originals[face]])
            PUSH(found, face);
    free(sides);
    return found;
}

typedef enum loop_kind { CREASES, SEGMENTS, QUADS } loop_kind;

static bool share_a_face(const edge_uses *a, const edge_uses *b) {
    for (uint32_t i = 0; i < a->count * b->count; i++)
        if (a->faces[i % a->count] == b->faces[i / a->count])
            return true;
    return false;
}

/* 0 where the loop ends. */
static uint64_t next_edge(const plain_mesh *mesh, loop_kind kind, uint64_t edge, uint32_t place,
                          double degrees) {
    const key_list spokes = spokes_at(mesh, place, kind != SEGMENTS, kind == SEGMENTS);
    const edge_uses own = uses_of(mesh, edge);
    uint32_t ways = 0;
    uint64_t next = 0;
    bool four_quads = spokes.count == 4;
    for (uint32_t i = 0; i < spokes.count; i++) {
        const edge_uses uses = uses_of(mesh, spokes.at[i]);
        four_quads = four_quads && uses.count == 2 && mesh->sizes.at[uses.faces[0]] == 4 &&
                     mesh->sizes.at[uses.faces[1]] == 4;
        if (spokes.at[i] == edge || (kind == CREASES && !is_crease(mesh, spokes.at[i], degrees)) ||
            (kind == QUADS && share_a_face(&own, &uses)))
            continue;
        ways++;
        next = spokes.at[i];
    }
    free(spokes.at);
    return ways == 1 && (kind != QUADS || four_quads) ? next : 0;
}

key_list plain_loop(const plain_mesh *mesh, uint64_t seed, double degrees) {
    seed = plain_joined(mesh, GLPICK_ELEMENT_EDGE, seed);
    const key_list segments = spokes_at(mesh, (uint32_t)seed, false, true);
    const loop_kind kind = is_crease(mesh, seed, degrees) ? CREASES
                           : plain_has(&segments, seed)   ? SEGMENTS
                                                          : QUADS;
    free(segments.at);
    key_list found = {0};
    PUSH(found, seed);
    for (int way = 0; way < 2 && (kind != QUADS || uses_of(mesh, seed).count); way++) {
        uint32_t place = (uint32_t)(way ? seed : seed >> 32);
        for (uint64_t edge = seed;
             (edge = next_edge(mesh, kind, edge, place, degrees)) != 0 && edge != seed;
             place = other_end(edge, place))
            PUSH(found, edge);
    }
    plain_sort(&found);
    return found;
}

key_list plain_boundary(const plain_mesh *mesh, const key_list *faces) {
    key_list originals = {0}, found = {0};
    for (uint32_t i = 0; i < faces->count; i++)
        PUSH(originals, mesh->originals[faces->at[i]]);
    plain_sort(&originals);
    for (uint32_t i = 0; i < originals.count; i++)
        for (uint32_t face = (uint32_t)originals.at[i], k = 0; k < mesh->sizes.at[face]; k++) {
            const edge_uses uses = uses_of(mesh, edge_of(mesh, face, k));
            uint32_t selected = 0;
            for (uint32_t use = 0; use < uses.count; use++)
                selected += plain_has(&originals, uses.faces[use]);
            if (selected == 1)
                PUSH(found, edge_of(mesh, face, k));
        }
    free(originals.at);
    plain_sort(&found);
    return found;
}

static void add_flipped(const plain_mesh *mesh, uint32_t first, int *sides, key_list *found) {
    const key_list piece = flood(mesh, first, 0, sides);
    int lead = 0;
    for (uint32_t i = 0; i < piece.count; i++)
        lead += sides[piece.at[i]];
    for (uint32_t i = 0; i < piece.count; i++)
        if (sides[piece.at[i]] == (lead >= 0 ? -1 : 1))
            PUSH(*found, piece.at[i]);
    free(piece.at);
}

key_list plain_trait(const plain_mesh *mesh, glpick_trait trait) {
    key_list found = {0}, used = plain_all(mesh, GLPICK_ELEMENT_VERTEX);
    int *sides = test_allocate(mesh->sizes.count, sizeof *sides);
    for (uint32_t face = 0; face < mesh->sizes.count; face++) {
        double normal[3];
        if (mesh->hidden.at[face])
            continue;
        for (uint32_t corner = 0; corner < mesh->sizes.at[face]; corner++) {
            const uint32_t count = uses_of(mesh, edge_of(mesh, face, corner)).count;
            if ((trait == GLPICK_BOUNDARY_EDGES && count == 1) ||
                (trait == GLPICK_NON_MANIFOLD_EDGES && count >= 3))
                PUSH(found, edge_of(mesh, face, corner));
        }
        if (trait == GLPICK_FLIPPED_FACES && !sides[face] && counts(mesh, face))
            add_flipped(mesh, face, sides, &found);
        if ((trait == GLPICK_DUPLICATE_FACES && mesh->originals[face] != face) ||
            (trait == GLPICK_DEGENERATE_FACES && normal_of(mesh, face, normal) == 0))
            PUSH(found, face);
    }
    for (uint32_t vertex = 0; trait == GLPICK_LOOSE_VERTICES && vertex < mesh->points.count;
         vertex++)
        if (!plain_has(&used, vertex))
            PUSH(found, vertex);
    free(sides);
    free(used.at);
    plain_sort(&found);
    return found;
}

double plain_measure(const plain_mesh *mesh, glpick_element_kind kind, uint64_t key,
                     double centroid[3]) {
    const uint32_t low = (uint32_t)key, high = (uint32_t)(key >> 32);
    const bool is_edge = kind == GLPICK_ELEMENT_EDGE;
    double span[3], total = 0;
    for (int i = 0; i < 3; i++)
        centroid[i] = 0;
    if (kind != GLPICK_ELEMENT_FACE) {
        for (int i = 0; i < 3; i++) {
            span[i] = world(mesh, is_edge ? high : low, i) - world(mesh, low, i);
            centroid[i] = world(mesh, low, i) + span[i] / 2;
        }
        return is_edge ? length_of(span) : 1;
    }
    for (uint32_t corner = 1; corner + 1 < mesh->sizes.at[low]; corner++) {
        double area[3] = {0, 0, 0};
        add_fan_area(mesh, low, corner, area);
        total += length_of(area);
        for (int i = 0; i < 3; i++)
            centroid[i] += length_of(area) / 3 *
                           (world(mesh, plain_vertex(mesh, low, 0), i) +
                            world(mesh, plain_vertex(mesh, low, corner), i) +
                            world(mesh, plain_vertex(mesh, low, corner + 1), i));
    }
    for (int i = 0; total > 0 && i < 3; i++)
        centroid[i] /= total;
    return total / 2;
}
