#include "cli/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Reads a decimal number that ends at one of `separators` or at the word's end. */
static bool read_number(const char **at, const char *separators, double *number,
                        glpick_error *error) {
    const size_t length = strcspn(*at, separators);
    /* The number is copied out, or strtod would read a size such as 0x480 as hexadecimal. */
    char digits[400] = "", *end;
    if (length < sizeof digits)
        memcpy(digits, *at, length);
    *number = strtod(digits, &end);
    if (end == digits || end + strspn(end, " ") != digits + length || !isfinite(*number))
        return FAIL_ARGUMENT(error, "\"%.*s\" is not a finite number",
                             (int)(length < 100 ? length : 100), *at);
    *at += length;
    return true;
}

static bool read_numbers(const char *word, const char *separators, json_t *list,
                         glpick_error *error) {
    do {
        double number;
        if (!read_number(&word, separators, &number, error))
            return false;
        if (json_array_append_new(list, json_real(number)) != 0)
            return FAIL_MEMORY(error);
    } while (*word++);
    return true;
}

static bool set_option(const option *row, const char *word, json_t *keys, glpick_error *error) {
    double number = 0;
    if (row->form == FORM_NUMBER && !read_number(&word, "", &number, error))
        return false;
    /* A path need not be UTF-8. */
    json_t *value = row->form == FORM_FLAG     ? json_true()
                    : row->form == FORM_WORD   ? json_string_nocheck(word)
                    : row->form == FORM_NUMBER ? json_real(number)
                                               : json_array();
    if (json_object_set_new(keys, row->key, value) != 0)
        return FAIL_MEMORY(error);
    return !json_is_array(value) ||
           read_numbers(word, row->form == FORM_SIZE ? ",xX" : ",", value, error);
}

/* Reads the option at `words[*index]`, and moves `*index` to its last word. */
static bool read_option(const command *chosen, char *const *words, size_t count, size_t *index,
                        json_t *keys, glpick_error *error) {
    const char *word = words[*index];
    const size_t length = strcspn(word, "=");
    const option *row = word[1] == '-' ? option_find(chosen->bit, word + 2, length - 2) : NULL;
    if (!row)
        return FAIL_ARGUMENT(error, "%s has no option %.*s", chosen->name, (int)length, word);
    const char *value = word[length] ? word + length + 1 : NULL;
    if (row->form == FORM_FLAG && value)
        return FAIL_ARGUMENT(error, "%.*s takes no value", (int)length, word);
    if (row->form != FORM_FLAG && !value) {
        if (*index + 1 == count || strncmp(words[*index + 1], "--", 2) == 0)
            return FAIL_ARGUMENT(error, "%s needs a value: %s", word, row->placeholder);
        value = words[++*index];
    }
    if (set_option(row, value ? value : "", keys, error))
        return true;
    option_place(row, true, error);
    return false;
}

bool arguments_read(const command *chosen, char *const *words, size_t count, arguments *out,
                    glpick_error *error) {
    *out = (arguments){.files = calloc(count + 1, sizeof *out->files), .keys = json_object()};
    if (!out->files || !out->keys)
        return FAIL_MEMORY(error);
    bool only_files = false;
    for (size_t i = 0; i < count; i++) {
        if (only_files || words[i][0] != '-' || words[i][1] == '\0')
            out->files[out->file_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            only_files = true;
        else if (!read_option(chosen, words, count, &i, out->keys, error))
            return false;
    }
    if (chosen->bit == DOCTOR)
        return out->file_count == 0 || FAIL_ARGUMENT(error, "doctor takes no files");
    return out->file_count > 0 || chosen->bit == VIEW ||
           FAIL_ARGUMENT(error, "%s needs a mesh file or a scene file", chosen->name);
}

void arguments_free(arguments *out) {
    free(out->files);
    json_decref(out->keys);
}
