#include "formats/keys.h"

#include <assert.h>
#include <string.h>

static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    state = (state ^ state >> 32) * UINT64_C(0xD1B54A32D192ED03);
    return state ^ state >> 29;
}

uint64_t gp_hash(const void *bytes, size_t size, uint64_t seed) {
    const unsigned char *at = bytes;
    uint64_t state = seed + size, word;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        state = mix(state, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *at++;
    return mix(state, word);
}

gp_span gp_keys_get(const gp_keys *keys, uint32_t number) {
    assert(number < keys->ends.count);
    const size_t start = number ? keys->ends.items[number - 1] : 0;
    return (gp_span){keys->bytes.items + start, keys->ends.items[number] - start};
}

/* The seed is the set's address, so that a file cannot be made of keys that collide. */
static uint32_t hash_key(const gp_keys *keys, const void *key, size_t size) {
    return (uint32_t)(gp_hash(key, size, (uintptr_t)keys) >> 32);
}

/* The key's slot, or the empty one that it would take. */
static uint64_t *probe(const gp_keys *keys, const void *key, size_t size, uint32_t hash) {
    assert(keys->ends.count < keys->slot_count);
    for (size_t i = hash;; i++) {
        uint64_t *slot = &keys->slots[i & (keys->slot_count - 1)];
        if (!*slot)
            return slot;
        if (*slot >> 32 != hash)
            continue;
        const gp_span held = gp_keys_get(keys, (uint32_t)*slot - 1);
        if (held.size == size && memcmp(held.start, key, size) == 0)
            return slot;
    }
}

static glpick_status grow(gp_job *job, gp_keys *keys) {
    const size_t count = keys->slot_count ? 2 * keys->slot_count : 16;
    uint64_t *slots = gp_allocate_zeroed(&job->allocator, count, sizeof *slots);
    if (!slots)
        return GP_NO_MEMORY(job);
    for (size_t old = 0; old < keys->slot_count; old++) {
        if (!keys->slots[old])
            continue;
        size_t i = (size_t)(keys->slots[old] >> 32);
        while (slots[i & (count - 1)])
            i++;
        slots[i & (count - 1)] = keys->slots[old];
    }
    gp_free(&job->allocator, keys->slots);
    keys->slots = slots;
    keys->slot_count = count;
    return GLPICK_OK;
}

glpick_status gp_keys_add(gp_job *job, gp_keys *keys, const void *key, size_t size,
                          uint32_t *number) {
    if (2 * keys->ends.count >= keys->slot_count)
        GP_TRY(grow(job, keys));
    const uint32_t hash = hash_key(keys, key, size);
    uint64_t *slot = probe(keys, key, size, hash);
    if (!*slot) {
        if (keys->ends.count == GLPICK_MAX_COUNT)
            return GP_TOO_LARGE(job, NULL, "more than %u vertices or names", GLPICK_MAX_COUNT);
        const size_t end = keys->bytes.count + size;
        GP_TRY(GP_JOB_RESERVE(job, keys->bytes, end + 1));
        GP_TRY(GP_JOB_PUSH(job, keys->ends, end));
        memcpy(keys->bytes.items + keys->bytes.count, key, size);
        keys->bytes.count = end;
        *slot = (uint64_t)hash << 32 | keys->ends.count;
    }
    *number = (uint32_t)*slot - 1;
    return GLPICK_OK;
}

uint32_t gp_keys_find(const gp_keys *keys, const void *key, size_t size) {
    return keys->slots ? (uint32_t)*probe(keys, key, size, hash_key(keys, key, size)) - 1
                       : GLPICK_NONE;
}
