#include "common/answers.h"
#include "common/query_words.h"

#include <stdlib.h>

/* In place of a tag, for the group of an object's untagged primitives. */
#define UNTAGGED (-1)

const char *element_kind_name(glpick_element_kind kind) {
    return named_value_name(element_kind_names, kind);
}

bool element_kind_from_json(const json_t *value, glpick_element_kind *kind, glpick_error *error) {
    uint32_t choice;
    if (!json_read_choice(value, element_kind_names, &choice, error))
        return false;
    *kind = (glpick_element_kind)choice;
    return true;
}

/* False unless element `index` is in the same instance as `first`. */
static bool get_in_instance(glpick_selection *selection, size_t index, const glpick_element *first,
                            glpick_element *element) {
    return glpick_selection_get(selection, index, element) &&
           element->object.index == first->object.index && element->instance == first->instance;
}

/* This and add_groups add one instance's elements, from `start` on, and return the next index. */
static size_t add_numbers(gp_text *out, glpick_selection *selection, size_t start,
                          const glpick_element *first) {
    const bool pairs = glpick_selection_kind(selection) == GLPICK_ELEMENT_EDGE;
    glpick_element element;
    size_t end = start;
    for (; get_in_instance(selection, end, first, &element); end++) {
        if (end > start)
            gp_text_add_bytes(out, ",", 1);
        if (pairs)
            gp_text_add_bytes(out, "[", 1);
        text_add_integer(out, element.number);
        if (pairs) {
            gp_text_add_bytes(out, ",", 1);
            text_add_integer(out, element.other);
            gp_text_add_bytes(out, "]", 1);
        }
    }
    return end;
}

static size_t add_groups(gp_text *out, const document *doc, glpick_selection *selection,
                         size_t start, const glpick_element *first) {
    /* The untagged group is last in the selection, and first in sorted JSON. */
    glpick_element element = *first;
    element.number = GLPICK_NONE;
    gp_text names = {0};
    if (glpick_selection_contains(selection, &element)) {
        gp_text_printf(out, "%d", UNTAGGED);
        gp_text_add(&names, "null");
    }
    size_t end = start;
    for (; get_in_instance(selection, end, first, &element); end++) {
        if (element.number == GLPICK_NONE)
            continue;
        const char *comma = names.length ? "," : "";
        const char *name = document_group_name(doc, element.object.index, element.number);
        gp_text_printf(out, "%s%u", comma, element.number);
        gp_text_add(&names, comma);
        if (name)
            text_add_json(&names, name);
        else
            gp_text_add(&names, "null");
    }
    gp_text_add(out, "],\"groups\":[");
    gp_text_add(out, gp_text_string(&names));
    out->failed |= names.failed;
    gp_text_free(&names);
    return end;
}

/* Adds the loops of one instance, which are the first of those left. */
static void add_loops(gp_text *out, const glpick_element *first, loop_list *left) {
    gp_text_add(out, "],\"loops\":[");
    const glpick_loop_vertex *last = NULL;
    for (; left->count && left->vertices->object.index == first->object.index &&
           left->vertices->instance == first->instance;
         last = left->vertices++, left->count--) {
        gp_text_add(out, !last ? "[" : last->loop == left->vertices->loop ? "," : "],[");
        text_add_integer(out, left->vertices->vertex);
    }
    gp_text_add(out, last ? "]" : "");
}

void selection_add_json_members(gp_text *out, const document *doc, glpick_selection *selection,
                                const loop_list *loops) {
    loop_list left = loops ? *loops : (loop_list){0};
    const glpick_element_kind kind = glpick_selection_kind(selection);
    gp_text_printf(out, "\"version\":%d,\"kind\":\"%s\",\"selection\":[", SELECTION_FILE_VERSION,
                   element_kind_name(kind));
    glpick_element first;
    for (size_t index = 0; glpick_selection_get(selection, index, &first);) {
        gp_text_printf(out, "%s{\"object\":%u,\"instance\":%u,\"elements\":[", index ? "," : "",
                       first.object.index, first.instance);
        if (kind == GLPICK_ELEMENT_OBJECT)
            index++;
        else if (kind == GLPICK_ELEMENT_GROUP)
            index = add_groups(out, doc, selection, index, &first);
        else
            index = add_numbers(out, selection, index, &first);
        if (loops)
            add_loops(out, &first, &left);
        gp_text_add(out, "]}");
    }
    gp_text_add(out, "]");
}

static bool read_element(const json_t *value, glpick_element_kind kind, glpick_element *element,
                         glpick_error *error) {
    if (kind == GLPICK_ELEMENT_EDGE) {
        if (json_array_size(value) != 2)
            return FAIL_ARGUMENT(error, "expected a pair of vertex numbers");
        return json_read_index(json_array_get(value, 0), &element->number, error) &&
               json_read_index(json_array_get(value, 1), &element->other, error);
    }
    int64_t number;
    if (!json_read_integer(value, kind == GLPICK_ELEMENT_GROUP ? UNTAGGED : 0, UINT32_MAX, &number,
                           error))
        return false;
    element->number = number == UNTAGGED ? GLPICK_NONE : (uint32_t)number;
    return true;
}

/* Appends one entry's elements at `*next`. */
static bool read_entry(const document *doc, const json_t *entry, glpick_element_kind kind,
                       glpick_element **next, glpick_error *error) {
    uint32_t object;
    if (!json_read_index(json_object_get(entry, "object"), &object, error) ||
        !document_check_object(doc, object, error))
        return FAIL_AT(error, "object");
    glpick_element element = {.object = doc->objects[object].handle};
    const json_t *instance = json_object_get(entry, "instance");
    if (instance && !json_read_index(instance, &element.instance, error))
        return FAIL_AT(error, "instance");
    if (kind == GLPICK_ELEMENT_OBJECT) {
        *(*next)++ = element;
        return true;
    }
    const json_t *numbers = json_object_get(entry, "elements");
    if (!json_check_array(numbers, error))
        return FAIL_AT(error, "elements");
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        if (!read_element(json_array_get(numbers, i), kind, &element, error))
            return FAIL_AT(error, "elements[%zu]", i);
        *(*next)++ = element;
    }
    return true;
}

static bool read_entries(const document *doc, const json_t *entries, glpick_selection *selection,
                         glpick_error *error) {
    if (!json_check_array(entries, error))
        return FAIL_AT(error, "selection");
    size_t capacity = 1;
    for (size_t i = 0; i < json_array_size(entries); i++)
        capacity += 1 + json_array_size(json_object_get(json_array_get(entries, i), "elements"));
    glpick_element *elements = calloc(capacity, sizeof *elements), *next = elements;
    bool done = elements || FAIL_MEMORY(error);
    for (size_t i = 0; done && i < json_array_size(entries); i++)
        done = read_entry(doc, json_array_get(entries, i), glpick_selection_kind(selection), &next,
                          error) ||
               FAIL_AT(error, "selection[%zu]", i);
    if (done) {
        const glpick_status status =
            glpick_selection_edit(selection, GLPICK_REPLACE, elements, (size_t)(next - elements));
        done = status == GLPICK_OK || FAIL(error, status, "%s", glpick_selection_error(selection));
    }
    free(elements);
    return done;
}

glpick_selection *selection_from_json(const document *doc, const json_t *root,
                                      glpick_error *error) {
    glpick_element_kind kind;
    if (!json_check_version(root, SELECTION_FILE_VERSION, error))
        return NULL;
    if (!element_kind_from_json(json_object_get(root, "kind"), &kind, error)) {
        failure_place(error, "kind");
        return NULL;
    }
    glpick_selection *selection = glpick_selection_create(doc->scene, kind);
    if (selection ? read_entries(doc, json_object_get(root, "selection"), selection, error)
                  : FAIL_MEMORY(error))
        return selection;
    glpick_selection_destroy(selection);
    return NULL;
}
