#include "formats/weld.h"

#include <assert.h>

/* The seed is an address, so that a file cannot be made of positions that collide. */
static inline uint32_t hash_of(const gp_welder *welder, const double position[3]) {
    uint64_t state = (uintptr_t)welder;
    for (size_t axis = 0; axis < 3; axis++) {
        /* Adding zero turns -0 into 0, so that both have one hash. */
        const union {
            double real;
            uint64_t bits;
        } word = {position[axis] + 0.0};
        state ^= word.bits;
        state = (state ^ state >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (uint32_t)(state >> 32);
}

static inline double coordinate(const gp_welder *welder, size_t vertex, size_t axis) {
    return welder->single ? welder->mesh->floats.items[3 * vertex + axis]
                          : welder->mesh->doubles.items[3 * vertex + axis];
}

glpick_status gp_weld_reserve(gp_job *job, gp_welder *welder, size_t count) {
    gp_builder *mesh = welder->mesh;
    if (count > GLPICK_MAX_COUNT)
        return GP_TOO_LARGE(job, NULL, "more than %u vertices", GLPICK_MAX_COUNT);
    if (welder->slots && count <= welder->mask / 2 + 1)
        return GLPICK_OK;
    uint32_t mask = 15;
    while (mask / 2 + 1 < count)
        mask = 2 * mask + 1;
    gp_free(&job->allocator, welder->slots);
    const size_t room = mask / 2 + 1;
    GP_TRY(welder->single ? GP_JOB_RESERVE(job, mesh->floats, 3 * room)
                          : GP_JOB_RESERVE(job, mesh->doubles, 3 * room));
    welder->slots = gp_allocate_zeroed(&job->allocator, room, 2 * sizeof *welder->slots);
    if (!welder->slots)
        return GP_NO_MEMORY(job);
    welder->mask = mask;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const double position[3] = {coordinate(welder, vertex, 0), coordinate(welder, vertex, 1),
                                    coordinate(welder, vertex, 2)};
        const uint32_t hash = hash_of(welder, position);
        uint32_t slot = hash;
        while (welder->slots[slot & mask])
            slot++;
        welder->slots[slot & mask] = (hash & ~mask) | (vertex + 1);
    }
    return GLPICK_OK;
}

static inline uint32_t find_or_add(gp_welder *welder, const double position[3], uint32_t hash) {
    gp_builder *mesh = welder->mesh;
    const uint32_t mask = welder->mask;
    assert(mesh->vertex_count <= mask / 2);
    uint32_t slot = hash;
    for (uint32_t entry; (entry = welder->slots[slot & mask]); slot++) {
        const uint32_t held = (entry & mask) - 1;
        if ((entry ^ hash) <= mask && coordinate(welder, held, 0) == position[0] &&
            coordinate(welder, held, 1) == position[1] &&
            coordinate(welder, held, 2) == position[2])
            return held;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (welder->single)
            mesh->floats.items[mesh->floats.count++] = (float)position[axis];
        else
            mesh->doubles.items[mesh->doubles.count++] = position[axis];
    }
    const uint32_t vertex = (uint32_t)mesh->vertex_count++;
    welder->slots[slot & mask] = (hash & ~mask) | (vertex + 1);
    return vertex;
}

glpick_status gp_weld(gp_job *job, gp_welder *welder, const double *positions, size_t count,
                      uint32_t *vertices) {
    GP_TRY(gp_weld_reserve(job, welder, welder->mesh->vertex_count + count));
    /* All slots are prefetched first, so that their cache misses overlap. */
    for (size_t i = 0; i < count; i++) {
        vertices[i] = hash_of(welder, positions + 3 * i);
        gp_prefetch(&welder->slots[vertices[i] & welder->mask]);
    }
    for (size_t i = 0; i < count; i++)
        vertices[i] = find_or_add(welder, positions + 3 * i, vertices[i]);
    return GLPICK_OK;
}
