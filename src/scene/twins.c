/* A hash table with linear probing. An element's hash is the sum of those of its corners, so it
 * does not depend on their order. */
#include "scene/twins.h"

/* Slots are far apart in memory. Hashing this many elements before any is looked up lets their
 * cache misses overlap. */
enum { BATCH = 64 };

/* An element as a ring of one or more corners. */
typedef struct ring {
    const gp_mesh *mesh;
    const gp_primitives *faces; /* NULL for a vertex or an edge, whose key holds its vertices */
    uint64_t key;
    uint32_t first, count;
} ring;

typedef struct element_list {
    const gp_mesh *mesh;
    glpick_dimension dimension;
    const uint64_t *keys;
} element_list;

static ring ring_of(const element_list *list, size_t index) {
    const uint64_t key = list->keys ? list->keys[index] : index;
    if (list->dimension != GLPICK_DIMENSION_FACE)
        return (ring){list->mesh, NULL, key, 0, (uint32_t)list->dimension + 1};
    const gp_primitives *faces = &list->mesh->primitives[GLPICK_DIMENSION_FACE];
    return (ring){list->mesh, faces, key, gp_first_corner(faces, (uint32_t)key),
                  gp_corner_count(faces, (uint32_t)key)};
}

/* `corner` may go round the ring once more. */
static gp_vec3 position_of(const ring *corners, uint32_t corner) {
    corner -= corner >= corners->count ? corners->count : 0;
    return gp_mesh_position(
        corners->mesh, corners->faces ? gp_corner_vertex(corners->faces, corners->first + corner)
                                      : (uint32_t)(corner ? corners->key >> 32 : corners->key));
}

static uint64_t mix(uint64_t hash, double coordinate) {
    uint64_t bits = 0;
    if (coordinate != 0) /* -0 has other bits than 0. */
        memcpy(&bits, &coordinate, sizeof bits);
    hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static uint64_t hash_of(ring corners) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < corners.count; i++) {
        const gp_vec3 position = position_of(&corners, i);
        sum += mix(mix(mix(mix(1, position.x), position.y), position.z), 0);
    }
    return sum;
}

static bool match_from(const ring *a, uint32_t a_start, const ring *b, uint32_t b_start,
                       bool reversed) {
    for (uint32_t i = 0; i < a->count; i++)
        if (!gp_equal(position_of(a, a_start + i),
                      position_of(b, b_start + (reversed ? b->count - i : i))))
            return false;
    return true;
}

static bool are_twins(ring a, ring b) {
    /* Starting at a side that has a length makes a wrong alignment fail within two corners, even
     * where a corner is repeated many times. */
    uint32_t start = 0;
    while (start + 1 < a.count && gp_equal(position_of(&a, start), position_of(&a, start + 1)))
        start++;
    for (uint32_t i = 0; a.count == b.count && i < b.count; i++)
        if (match_from(&a, start, &b, i, false) || match_from(&a, start, &b, i, true))
            return true;
    return false;
}

/* A slot has the high half of an element's hash, and below it the element's index plus one. */
static uint32_t find_or_add(const element_list *list, uint64_t *slots, size_t mask, size_t index,
                            uint64_t hash) {
    size_t slot = (size_t)hash & mask;
    for (; slots[slot]; slot = (slot + 1) & mask) {
        const uint32_t other = (uint32_t)slots[slot] - 1;
        if (slots[slot] >> 32 == hash >> 32 &&
            are_twins(ring_of(list, other), ring_of(list, index)))
            return other;
    }
    slots[slot] = hash >> 32 << 32 | (index + 1);
    return (uint32_t)index;
}

uint32_t *gp_first_twins(const gp_allocator *allocator, const gp_mesh *mesh,
                         glpick_dimension dimension, const uint64_t *keys, size_t count) {
    if (count > GLPICK_MAX_COUNT || count > SIZE_MAX / 4)
        return NULL;
    size_t slot_count = 2;
    while (slot_count <= count + count / 2)
        slot_count *= 2;
    uint64_t *slots = gp_allocate_zeroed(allocator, slot_count, sizeof *slots);
    uint32_t *firsts = slots ? gp_allocate(allocator, count, sizeof *firsts) : NULL;
    const element_list list = {mesh, dimension, keys};
    for (size_t first = 0; firsts && first < count; first += BATCH) {
        const size_t size = count - first < BATCH ? count - first : BATCH;
        uint64_t hashes[BATCH];
        for (size_t i = 0; i < size; i++)
            hashes[i] = hash_of(ring_of(&list, first + i));
        for (size_t i = 0; i < size; i++)
            firsts[first + i] = find_or_add(&list, slots, slot_count - 1, first + i, hashes[i]);
    }
    gp_free(allocator, slots);
    return firsts;
}

bool gp_face_is_pinched(const gp_mesh *mesh, uint32_t face) {
    const ring corners = ring_of(&(element_list){mesh, GLPICK_DIMENSION_FACE, NULL}, face);
    const gp_vec3 first = position_of(&corners, 0);
    gp_vec3 second = first;
    for (uint32_t i = 1; i < corners.count; i++) {
        const gp_vec3 position = position_of(&corners, i);
        if (gp_equal(second, first))
            second = position;
        else if (!gp_equal(position, first) && !gp_equal(position, second))
            return false;
    }
    return true;
}
