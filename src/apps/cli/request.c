#include "cli/request.h"

#include "common/output_file.h"

#include <string.h>

static bool key_matches(const char *key, const char *name, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (key[i] != (name[i] == '-' ? '_' : name[i]))
            return false;
    return key[length] == '\0';
}

const option *option_find(uint32_t commands, const char *name, size_t length) {
    for (const option *row = options; row->key; row++)
        if ((row->commands & commands) && key_matches(row->key, name, length))
            return row;
    return NULL;
}

void option_add_flag(gp_text *out, const option *self) {
    gp_text_add(out, "--");
    for (const char *at = self->key; *at; at++)
        gp_text_add_bytes(out, *at == '_' ? "-" : at, 1);
}

void option_place(const option *self, bool as_flag, glpick_error *error) {
    gp_text flag = {0};
    option_add_flag(&flag, self);
    failure_place(error, "%s", as_flag ? gp_text_string(&flag) : self->key);
    gp_text_free(&flag);
}

static bool check_outputs(const request *wanted, const char *dashes, glpick_error *error) {
    const char *const *paths = wanted->output_paths;
    size_t count = 0;
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        count += paths[i] != NULL;
        for (size_t k = 0; k < i; k++)
            if (paths[i] && paths[k] && output_paths_collide(paths[i], paths[k]))
                return FAIL_ARGUMENT(error, "two outputs have the same path, %s", paths[i]);
    }
    if (wanted->selection_file && !paths[OUTPUT_IMAGE])
        return FAIL_ARGUMENT(error, "%sselection is drawn in the picture, so it needs %simage",
                             dashes, dashes);
    return count > 0 ||
           FAIL_ARGUMENT(error, "nothing to write: give %simage, or a map such as %sids or %sdepth",
                         dashes, dashes, dashes);
}

static bool check_select(const request *wanted, const char *dashes, glpick_error *error) {
    const bool by_number = wanted->elements.numbers != NULL;
    const int starts = (wanted->region.numbers != NULL) + (wanted->at.numbers != NULL) + by_number +
                       (wanted->trait != NOT_CHOSEN);
    if (starts != 1)
        return FAIL_ARGUMENT(error, "%s %sbox, %scircle, %slasso, %sat, %selements or %sfind",
                             starts ? "give only one of" : "no region: give", dashes, dashes,
                             dashes, dashes, dashes, dashes);
    if (!by_number && (wanted->object != GLPICK_NONE || wanted->instance))
        return FAIL_ARGUMENT(error, "%sobject and %sinstance go with %selements", dashes, dashes,
                             dashes);
    if (wanted->element_kind != GLPICK_ELEMENT_EDGE)
        return !wanted->elements_are_pairs ||
               FAIL_ARGUMENT(error, "elements: only lines come in pairs");
    return wanted->elements.count % 2 == 0 ||
           FAIL_ARGUMENT(error,
                         "%selements: a line is a pair of vertices, and the last has only one",
                         dashes);
}

/* The rules that involve more than one option. */
static bool check_combination(uint32_t command, const request *wanted, const char *dashes,
                              glpick_error *error) {
    if (wanted->gpu != NOT_CHOSEN && wanted->backend != NOT_CHOSEN &&
        !backend_takes_gpu(wanted->backend))
        return FAIL_ARGUMENT(error, "%sgpu chooses an EGL device, so %scontext must be auto or egl",
                             dashes, dashes);
    if (wanted->snaps && wanted->all)
        return FAIL_ARGUMENT(error, "%ssnap gives one point, so it does not go with %sall", dashes,
                             dashes);
    if (command == SELECT)
        return check_select(wanted, dashes, error);
    if (command == MOVE && wanted->positions.count != 3 * wanted->vertices.count)
        return FAIL_ARGUMENT(error, "positions: expected %zu, one for each of vertices, not %zu",
                             wanted->vertices.count, wanted->positions.count / 3);
    return command != RENDER || check_outputs(wanted, dashes, error);
}

bool request_read(uint32_t command, json_t *keys, bool from_arguments, request *out,
                  glpick_error *error) {
    *out = (request){.backend = NOT_CHOSEN,
                     .gpu = NOT_CHOSEN,
                     .solid_points = NOT_CHOSEN,
                     .trait = NOT_CHOSEN,
                     .extent = NOT_CHOSEN,
                     .neighbors = NOT_CHOSEN,
                     .object = GLPICK_NONE};
    out->allocator = gp_pool_start(&out->pool, (gp_allocator){0});
    const char *key;
    json_t *value;
    json_object_foreach(keys, key, value) {
        const option *row = option_find(command, key, strlen(key));
        if (!row && option_find(UINT32_MAX, key, strlen(key)))
            return FAIL_ARGUMENT(error, "the key \"%s\" does not apply to this op", key);
        if (!row)
            return FAIL_ARGUMENT(error, "unknown key \"%.100s\"", key);
        if (!row->read(row, value, out, error)) {
            option_place(row, from_arguments, error);
            return false;
        }
    }
    const char *dashes = from_arguments ? "--" : "";
    for (const option *row = options; row->key; row++)
        if ((row->required_by & command) && !json_object_get(keys, row->key))
            return FAIL_ARGUMENT(error, "%s%s %s is required", dashes, row->key, row->placeholder);
    return check_combination(command, out, dashes, error);
}
