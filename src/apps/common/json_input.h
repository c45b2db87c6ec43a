/* Reading JSON values, with messages that say what was expected. Callers add the key or
 * index with FAIL_AT. */
#ifndef APP_JSON_INPUT_H
#define APP_JSON_INPUT_H

#include "base/pool.h"
#include "common/failure.h"

#include <jansson.h>

/* A word that users give, and its meaning. A table of them ends with a NULL name. */
typedef struct named_value {
    const char *name;
    uint32_t value;
} named_value;

/* The name of a value, or NULL. */
const char *named_value_name(const named_value *table, uint32_t value);
bool named_value_find(const named_value *table, const char *name, uint32_t *value,
                      glpick_error *error);

/* These give an object, or NULL with a message that has the name, line and column. They skip a
 * byte order mark and refuse duplicate keys. Release the result with json_decref. */
json_t *json_read_text(const char *name, const char *bytes, size_t length, glpick_error *error);
json_t *json_read_file(const char *path, glpick_error *error);

/* Checks "version", which is 1 if absent, against the newest that we read. */
bool json_check_version(const json_t *root, int newest, glpick_error *error);
/* Checks that `object` is one, and has only these keys; `known` ends with NULL. */
bool json_check_keys(json_t *object, const char *const *known, glpick_error *error);

/* A NULL `value` is an error in all of these. */
bool json_check_array(const json_t *value, glpick_error *error);
bool json_read_bool(const json_t *value, bool *result, glpick_error *error);
bool json_read_number(const json_t *value, double *result, glpick_error *error);
/* 3.0 is taken as 3. */
bool json_read_integer(const json_t *value, int64_t min, int64_t max, int64_t *result,
                       glpick_error *error);
/* The string belongs to `value`. */
bool json_read_string(const json_t *value, const char **result, glpick_error *error);
bool json_read_choice(const json_t *value, const named_value *table, uint32_t *result,
                      glpick_error *error);
/* An array of exactly `count` numbers. */
bool json_read_numbers(const json_t *value, double *result, size_t count, glpick_error *error);
/* A 4 x 4 matrix, as 16 numbers column by column or as nested rows. The result is column-major. The
 * nested rows of an `affine` one must end with 0,0,0,1, or leave that row out. The last row of a
 * flat one is left for the caller to check. */
bool json_read_matrix(const json_t *value, bool affine, double result[16], glpick_error *error);
/* A whole number from 0 to 2^32 - 1. */
bool json_read_index(const json_t *value, uint32_t *result, glpick_error *error);

/* These allocate their result, which is not NULL for an empty array. If the allocator is not a
 * pool's, free the result even on failure. */
bool json_read_indices(const json_t *value, const gp_allocator *allocator, const uint32_t **result,
                       size_t *count, glpick_error *error);
/* An array of rows of `width` numbers each, or the same numbers in one flat array. */
bool json_read_rows(const json_t *value, size_t width, const gp_allocator *allocator,
                    const double **result, size_t *row_count, glpick_error *error);
/* An array of affine matrices, each as json_read_matrix takes it, or all their numbers in one. */
bool json_read_matrices(const json_t *value, const gp_allocator *allocator, const double **result,
                        size_t *count, glpick_error *error);

#endif
