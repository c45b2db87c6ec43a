#include "common/json_input.h"

#include "base/platform/files.h"
#include "base/vector.h"
#include "common/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *named_value_name(const named_value *table, uint32_t value) {
    while (table->name && table->value != value)
        table++;
    return table->name;
}

bool named_value_find(const named_value *table, const char *name, uint32_t *value,
                      glpick_error *error) {
    for (const named_value *row = table; row->name; row++) {
        if (strcmp(row->name, name) == 0) {
            *value = row->value;
            return true;
        }
    }
    gp_text choices = {0};
    for (const named_value *row = table; row->name; row++)
        gp_text_printf(&choices, "%s%s",
                       row == table  ? ""
                       : row[1].name ? ", "
                                     : " or ",
                       row->name);
    gp_error_set(error, GLPICK_ERROR_ARGUMENT, "unknown value \"%.100s\"; expected %s", name,
                 gp_text_string(&choices));
    gp_text_free(&choices);
    return false;
}

/* Returns the result of a parse if it is an object, and otherwise releases it and fails. */
static json_t *require_object(const char *name, json_t *root, const json_error_t *problem,
                              glpick_error *error) {
    if (json_is_object(root))
        return root;
    if (root)
        gp_error_set(error, GLPICK_ERROR_FORMAT, "%s: expected a JSON object, not an array", name);
    else
        gp_error_set(error, GLPICK_ERROR_FORMAT, "%s: line %d, column %d: bad JSON: %s", name,
                     problem->line, problem->column, problem->text);
    json_decref(root);
    return NULL;
}

json_t *json_read_text(const char *name, const char *bytes, size_t length, glpick_error *error) {
    const size_t bom = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *root = json_loadb(bytes + bom, length - bom, JSON_REJECT_DUPLICATES, &problem);
    return require_object(name, root, &problem, error);
}

static size_t read_block(void *block, size_t size, void *stream) {
    return fread(block, 1, size, stream);
}

json_t *json_read_file(const char *path, glpick_error *error) {
    FILE *stream = gp_file_open(path, false);
    if (!stream) {
        gp_error_set(error, GLPICK_ERROR_IO, "%s: cannot open: %s", path, gp_file_reason(errno));
        return NULL;
    }
    /* Skips a byte order mark. No valid JSON starts with its first byte. */
    const int first = getc(stream);
    if (first != 0xEF || getc(stream) != 0xBB || getc(stream) != 0xBF)
        (void)ungetc(first, stream);
    json_error_t problem;
    json_t *root = json_load_callback(read_block, stream, JSON_REJECT_DUPLICATES, &problem);
    if (!root && ferror(stream))
        gp_error_set(error, GLPICK_ERROR_IO, "%s: cannot read: %s", path, gp_file_reason(errno));
    else
        root = require_object(path, root, &problem, error);
    (void)fclose(stream);
    return root;
}

static void expected(const char *wanted, const json_t *found, glpick_error *error) {
    static const char *const types[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number",  [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    if (found)
        gp_error_set(error, GLPICK_ERROR_ARGUMENT, "expected %s, not %s", wanted,
                     types[json_typeof(found)]);
    else
        gp_error_set(error, GLPICK_ERROR_ARGUMENT, "missing; expected %s", wanted);
}

#define FAIL_TYPE(wanted, found, error) (expected(wanted, found, error), false)

bool json_check_array(const json_t *value, glpick_error *error) {
    return json_is_array(value) || FAIL_TYPE("an array", value, error);
}

bool json_check_version(const json_t *root, int newest, glpick_error *error) {
    const json_t *value = json_object_get(root, "version");
    int64_t version = 1;
    if (value && !json_read_integer(value, 1, INT32_MAX, &version, error))
        return FAIL_AT(error, "version");
    if (version > newest)
        return FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                    "version %" PRId64 " needs a newer glpick; this one reads version %d", version,
                    newest);
    return true;
}

bool json_check_keys(json_t *object, const char *const *known, glpick_error *error) {
    if (!json_is_object(object))
        return FAIL_TYPE("an object", object, error);
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        const char *const *name = known;
        while (*name && strcmp(*name, key) != 0)
            name++;
        if (!*name)
            return FAIL_ARGUMENT(error, "unknown key \"%.100s\"", key);
    }
    return true;
}

bool json_read_bool(const json_t *value, bool *result, glpick_error *error) {
    if (!json_is_boolean(value))
        return FAIL_TYPE("true or false", value, error);
    *result = json_is_true(value);
    return true;
}

bool json_read_number(const json_t *value, double *result, glpick_error *error) {
    if (!json_is_number(value))
        return FAIL_TYPE("a number", value, error);
    *result = json_number_value(value);
    return true;
}

bool json_read_integer(const json_t *value, int64_t min, int64_t max, int64_t *result,
                       glpick_error *error) {
    if (!json_is_number(value))
        return FAIL_TYPE("a whole number", value, error);
    const double number = json_number_value(value);
    if (json_is_integer(value) || (number == floor(number) && fabs(number) <= 0x1p53)) {
        *result = json_is_integer(value) ? json_integer_value(value) : (int64_t)number;
        if (*result >= min && *result <= max)
            return true;
    }
    return FAIL_ARGUMENT(error,
                         "expected a whole number from %" PRId64 " to %" PRId64 ", not %.15g", min,
                         max, number);
}

bool json_read_string(const json_t *value, const char **result, glpick_error *error) {
    *result = json_string_value(value);
    return *result || FAIL_TYPE("a string", value, error);
}

bool json_read_choice(const json_t *value, const named_value *table, uint32_t *result,
                      glpick_error *error) {
    const char *name;
    return json_read_string(value, &name, error) && named_value_find(table, name, result, error);
}

bool json_read_numbers(const json_t *value, double *result, size_t count, glpick_error *error) {
    if (!json_check_array(value, error))
        return false;
    if (json_is_array(json_array_get(value, 0)))
        return FAIL_ARGUMENT(error, "expected one flat array of %zu numbers", count);
    if (json_array_size(value) != count)
        return FAIL_ARGUMENT(error, "expected %zu numbers, not %zu", count, json_array_size(value));
    for (size_t i = 0; i < count; i++)
        if (!json_read_number(json_array_get(value, i), &result[i], error))
            return FAIL_AT(error, "item %zu", i);
    return true;
}

bool json_read_rows(const json_t *value, size_t width, const gp_allocator *allocator,
                    const double **result, size_t *row_count, glpick_error *error) {
    if (!json_check_array(value, error))
        return false;
    const size_t size = json_array_size(value);
    const bool nested = json_is_array(json_array_get(value, 0));
    if (!nested && size % width != 0)
        return FAIL_ARGUMENT(error, "expected a multiple of %zu numbers, not %zu", width, size);
    *row_count = nested ? size : size / width;
    double *numbers = gp_allocate(allocator, *row_count, width * sizeof *numbers);
    *result = numbers;
    if (!numbers)
        return FAIL_MEMORY(error);
    if (!nested)
        return json_read_numbers(value, numbers, size, error);
    for (size_t i = 0; i < size; i++)
        if (!json_read_numbers(json_array_get(value, i), numbers + i * width, width, error))
            return FAIL_AT(error, "item %zu", i);
    return true;
}

/* The library's own test, of the last row alone, so both forms get the same room for rounding. */
static bool has_affine_last_row(const double matrix[16]) {
    double last_row[16] = {0};
    for (int i = 3; i < 16; i += 4)
        last_row[i] = matrix[i];
    return !gp_matrix_fault(last_row);
}

bool json_read_matrix(const json_t *value, bool affine, double result[16], glpick_error *error) {
    if (!json_is_array(json_array_get(value, 0)))
        return json_read_numbers(value, result, 16, error);
    const size_t rows = json_array_size(value);
    if (rows != 4 && !(affine && rows == 3))
        return FAIL_ARGUMENT(error, "expected %s rows of 4 numbers, not %zu",
                             affine ? "3 or 4" : "4", rows);
    memcpy(result, gp_identity_matrix, sizeof gp_identity_matrix);
    for (size_t row = 0; row < rows; row++) {
        double numbers[4];
        if (!json_read_numbers(json_array_get(value, row), numbers, 4, error))
            return FAIL_AT(error, "row %zu", row);
        for (size_t column = 0; column < 4; column++)
            result[4 * column + row] = numbers[column];
    }
    if (affine && !has_affine_last_row(result))
        return FAIL_ARGUMENT(error, "the last row must be 0,0,0,1; nested lists are rows, so the "
                                    "translation is the last column");
    for (int i = 3; affine && i < 16; i += 4)
        result[i] = gp_identity_matrix[i];
    return true;
}

bool json_read_matrices(const json_t *value, const gp_allocator *allocator, const double **result,
                        size_t *count, glpick_error *error) {
    const json_t *first = json_array_get(value, 0);
    if (!json_is_array(first))
        return json_read_rows(value, 16, allocator, result, count, error);
    *count = json_array_size(value);
    double *matrices = gp_allocate(allocator, *count, sizeof gp_identity_matrix);
    *result = matrices;
    if (!matrices)
        return FAIL_MEMORY(error);
    if (json_array_size(first) == 4 && json_is_number(json_array_get(first, 0)))
        return FAIL_ARGUMENT(error, "expected an array of matrices, not the rows of one");
    for (size_t i = 0; i < *count; i++)
        if (!json_read_matrix(json_array_get(value, i), true, matrices + 16 * i, error))
            return FAIL_AT(error, "item %zu", i);
    return true;
}

bool json_read_index(const json_t *value, uint32_t *result, glpick_error *error) {
    int64_t number;
    if (!json_read_integer(value, 0, UINT32_MAX, &number, error))
        return false;
    *result = (uint32_t)number;
    return true;
}

bool json_read_indices(const json_t *value, const gp_allocator *allocator, const uint32_t **result,
                       size_t *count, glpick_error *error) {
    if (!json_check_array(value, error))
        return false;
    *count = json_array_size(value);
    uint32_t *indices = gp_allocate(allocator, *count, sizeof *indices);
    *result = indices;
    if (!indices)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < *count; i++)
        if (!json_read_index(json_array_get(value, i), &indices[i], error))
            return FAIL_AT(error, "item %zu", i);
    return true;
}
