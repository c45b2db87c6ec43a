/* Interning: distinct keys are numbered from 0, in order of first appearance. It is a hash table
 * with linear probing, in the job's memory. */
#ifndef GP_FORMATS_KEYS_H
#define GP_FORMATS_KEYS_H

#include "formats/job.h"

/* All zero is an empty set. */
typedef struct gp_keys {
    GP_ARRAY(char) bytes; /* the keys, end to end */
    GP_ARRAY(size_t) ends;
    uint64_t *slots; /* 0, or a key's hash in the high half and its number plus one in the low */
    size_t slot_count;
} gp_keys;

/* The key is copied. A new key gets the next number, which was `ends.count`. */
glpick_status gp_keys_add(gp_job *job, gp_keys *keys, const void *key, size_t size,
                          uint32_t *number);
/* GLPICK_NONE if it is not there. */
uint32_t gp_keys_find(const gp_keys *keys, const void *key, size_t size);
/* Valid until the next addition. */
gp_span gp_keys_get(const gp_keys *keys, uint32_t number);

uint64_t gp_hash(const void *bytes, size_t size, uint64_t seed);

#endif
