/* Writes both forms of a selection file. */
#include "common/answers.h"
#include "common/csv.h"
#include "common/output_file.h"
#include "common/selection_file.h"

#include <stdlib.h>

static void add_location(gp_text *out, const char *number_key, const glpick_element *element,
                         gp_vec3 position) {
    gp_text_printf(out,
                   "\"object\":%u,\"instance\":%u,\"%s\":%u,\"position\":", element->object.index,
                   element->instance, number_key, element->number);
    text_add_numbers(out, (double[]){position.x, position.y, position.z}, 3);
}

static void mark_objects(glpick_selection *selection, bool *used) {
    glpick_element element;
    for (size_t i = 0; glpick_selection_get(selection, i, &element); i++)
        used[element.object.index] = true;
}

/* Records the meshes that the file's numbers refer to. */
static void add_meshes(gp_text *out, const document *doc, const annotations *marked) {
    bool *used = calloc(doc->object_count + 1, sizeof *used);
    if (!used) {
        out->failed = true;
        return;
    }
    mark_objects(marked->selection, used);
    for (size_t i = 0; i < marked->sets.count; i++)
        mark_objects(set_selection(&marked->sets, i), used);
    for (size_t i = 0; i < marked->landmarks.count; i++) {
        const landmark *point = &marked->landmarks.items[i];
        used[point->element.object.index] |= point->site != LANDMARK_UNPLACED;
    }
    gp_text_add(out, ",\n\"meshes\":[");
    for (uint32_t object = 0, written = 0; object < doc->object_count; object++) {
        if (!used[object])
            continue;
        gp_text_add(out, written++ ? ",\n" : "\n");
        mesh_record_add_json(out, doc, object);
    }
    gp_text_add(out, "]");
    free(used);
}

static void add_landmarks(gp_text *out, const document *doc, const landmark_list *landmarks) {
    gp_text_add(out, ",\n\"landmarks\":[");
    for (size_t i = 0, written = 0; i < landmarks->count; i++) {
        const landmark *point = &landmarks->items[i];
        const bool on_face = point->site == LANDMARK_ON_FACE;
        if (point->site == LANDMARK_UNPLACED)
            continue;
        gp_text_add(out, written++ ? ",\n{\"name\":" : "\n{\"name\":");
        text_add_json(out, point->name);
        gp_text_add(out, ",");
        add_location(out, on_face ? "face" : "vertex", &point->element,
                     landmark_position(doc, point));
        if (on_face) {
            gp_text_add(out, ",\"weights\":[");
            landmark_add_weights(out, doc, point, ",");
        }
        gp_text_add(out, on_face ? "]}" : "}");
    }
    gp_text_add(out, "]");
}

void selection_file_add_json(gp_text *out, const document *doc, const annotations *marked) {
    gp_text_add(out, "{");
    selection_add_json_members(out, doc, marked->selection, NULL);
    gp_text_add(out, ",\n\"points\":[");
    for (size_t i = 0; i < marked->clicked.count; i++) {
        const glpick_element *vertex = &marked->clicked.items[i];
        gp_text_add(out, i ? ",\n{" : "\n{");
        add_location(out, "vertex", vertex, vertex_world_position(doc, vertex, vertex->number));
        gp_text_add(out, "}");
    }
    gp_text_add(out, "]");
    add_landmarks(out, doc, &marked->landmarks);
    for (size_t i = 0; i < marked->sets.count; i++) {
        gp_text_add(out, i ? ",\n{\"name\":" : ",\n\"sets\":[\n{\"name\":");
        text_add_json(out, marked->sets.items[i].name);
        gp_text_add(out, ",");
        selection_add_json_members(out, doc, set_selection(&marked->sets, i), NULL);
        gp_text_add(out, i + 1 < marked->sets.count ? "}" : "}]");
    }
    add_meshes(out, doc, marked);
    gp_text_add(out, "}\n");
}

static void add_position(gp_text *out, gp_vec3 position) {
    for (int k = 0; k < 3; k++) {
        gp_text_add(out, ",");
        text_add_number(out, gp_component(position, k));
    }
}

/* `set` is NULL for an element of the selection, and `click` is SIZE_MAX unless it was clicked. */
static void add_element(gp_text *out, const document *doc, glpick_element_kind kind,
                        const glpick_element *element, const char *set, size_t click,
                        number_list *scratch) {
    const uint32_t object = element->object.index;
    gp_text_printf(out, "%s%s,%u,%u,", element_kind_name(kind), set ? SELECTION_CSV_SET_SUFFIX : "",
                   object, element->instance);
    if (kind != GLPICK_ELEMENT_OBJECT && element->number != GLPICK_NONE)
        text_add_integer(out, element->number);
    gp_text_add(out, ",");
    if (kind == GLPICK_ELEMENT_EDGE)
        text_add_integer(out, element->other);
    if (kind <= GLPICK_ELEMENT_FACE)
        add_position(out, element_center(doc, kind, element, scratch));
    gp_text_add(out, kind <= GLPICK_ELEMENT_FACE ? "," : ",,,,");
    if (click != SIZE_MAX)
        text_add_integer(out, click);
    gp_text_add(out, ",");
    const char *name = set                             ? set
                       : kind == GLPICK_ELEMENT_OBJECT ? doc->objects[object].name
                       : kind == GLPICK_ELEMENT_GROUP
                           ? document_group_name(doc, object, element->number)
                           : NULL;
    if (name)
        csv_add_text(out, name);
    gp_text_printf(out, ",,%d\n", SELECTION_FILE_VERSION);
}

static void add_landmark_row(gp_text *out, const document *doc, const landmark *point) {
    const bool on_face = point->site == LANDMARK_ON_FACE;
    gp_text_printf(out, "%s,%u,%u,%u,",
                   on_face ? SELECTION_CSV_LANDMARK : SELECTION_CSV_POINT_LANDMARK,
                   point->element.object.index, point->element.instance, point->element.number);
    add_position(out, landmark_position(doc, point));
    gp_text_add(out, ",,");
    csv_add_text(out, point->name);
    gp_text_add(out, ",");
    if (on_face)
        landmark_add_weights(out, doc, point, " ");
    gp_text_printf(out, ",%d\n", SELECTION_FILE_VERSION);
}

static void add_csv(gp_text *out, const document *doc, const annotations *marked) {
    selection_add_csv_header(out);
    element_list elements;
    number_list scratch = {0};
    out->failed |= !annotations_list_in_order(marked, doc, &elements);
    for (size_t i = 0; i < elements.count; i++)
        add_element(out, doc, glpick_selection_kind(marked->selection), &elements.items[i], NULL,
                    i < marked->clicked.count ? i : SIZE_MAX, &scratch);
    for (size_t i = 0; i < marked->landmarks.count; i++)
        if (marked->landmarks.items[i].site != LANDMARK_UNPLACED)
            add_landmark_row(out, doc, &marked->landmarks.items[i]);
    for (size_t i = 0; i < marked->sets.count; i++) {
        glpick_selection *set = set_selection(&marked->sets, i);
        glpick_element element;
        for (size_t k = 0; glpick_selection_get(set, k, &element); k++)
            add_element(out, doc, glpick_selection_kind(set), &element, marked->sets.items[i].name,
                        SIZE_MAX, &scratch);
    }
    GP_RELEASE(NULL, elements);
    GP_RELEASE(NULL, scratch);
}

bool selection_file_write(const char *path, const document *doc, const annotations *marked,
                          glpick_error *error) {
    gp_text content = {0};
    (selection_path_is_csv(path) ? add_csv : selection_file_add_json)(&content, doc, marked);
    const bool ok = output_file_write_text(path, &content, error);
    gp_text_free(&content);
    return ok;
}
