/* Numbers distinct keys from 0, in order of first appearance, in constant time for each. */
#ifndef GP_FORMATS_KEYS_H
#define GP_FORMATS_KEYS_H

#include "formats/job.h"

/* All zero is an empty set. */
typedef struct gp_keys {
    GP_ARRAY(char) bytes; /* the keys, end to end */
    GP_ARRAY(size_t) ends;
    uint64_t *slots; /* half a hash, over a key's number plus one */
    size_t slot_count;
} gp_keys;

/* The key is copied. It was new if its number is the count of keys before the call. */
glpick_status gp_keys_add(gp_job *job, gp_keys *keys, const void *key, size_t size,
                          uint32_t *number);
/* GLPICK_NONE if it is not there. */
uint32_t gp_keys_find(const gp_keys *keys, const void *key, size_t size);
/* Valid until the next addition. */
gp_span gp_keys_get(const gp_keys *keys, uint32_t number);
void gp_keys_release(gp_job *job, gp_keys *keys);

uint64_t gp_hash(const void *bytes, size_t size, uint64_t seed);

#endif
