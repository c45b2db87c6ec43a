#include "viewer/files/selection_file.h"

#include "common/answers.h"
#include "common/csv.h"
#include "common/selection_file.h"

static void add_location(gp_text *out, const char *number_key, const glpick_element *element,
                         gp_vec3 position) {
    gp_text_printf(out,
                   "\"object\":%u,\"instance\":%u,\"%s\":%u,\"position\":", element->object.index,
                   element->instance, number_key, element->number);
    text_add_numbers(out, (double[]){position.x, position.y, position.z}, 3);
}

void selection_add_json(gp_text *out, const document *doc, const edit_state *state) {
    gp_text_add(out, "{");
    selection_add_json_members(out, doc, state->selection, NULL);
    gp_text_add(out, ",\n\"points\":[");
    for (size_t i = 0; i < state->clicked.count; i++) {
        const glpick_element *vertex = &state->clicked.items[i];
        gp_text_add(out, i ? ",\n{" : "\n{");
        add_location(out, "vertex", vertex, vertex_world_position(doc, vertex, vertex->number));
        gp_text_add(out, "}");
    }
    gp_text_add(out, "],\n\"landmarks\":[");
    for (size_t i = 0; i < state->landmarks.count; i++) {
        const landmark *point = &state->landmarks.items[i];
        gp_text_add(out, i ? ",\n{\"name\":" : "\n{\"name\":");
        text_add_json(out, point->name);
        gp_text_add(out, ",");
        add_location(out, "face", &point->face, landmark_position(doc, point));
        gp_text_add(out, ",\"weights\":[");
        landmark_add_weights(out, doc, point, ",");
        gp_text_add(out, "]}");
    }
    gp_text_add(out, "]}\n");
}

static void add_position(gp_text *out, gp_vec3 position) {
    for (int k = 0; k < 3; k++) {
        gp_text_add(out, ",");
        text_add_number(out, gp_component(position, k));
    }
}

static void add_element(gp_text *out, const document *doc, glpick_element_kind kind,
                        const glpick_element *element, size_t click, number_list *scratch) {
    const uint32_t object = element->object.index;
    gp_text_printf(out, "%s,%u,%u,", element_kind_name(kind), object, element->instance);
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
    const char *name = kind == GLPICK_ELEMENT_OBJECT ? doc->objects[object].name
                       : kind == GLPICK_ELEMENT_GROUP
                           ? document_group_name(doc, object, element->number)
                           : NULL;
    if (name)
        csv_add_text(out, name);
    gp_text_printf(out, ",,%d\n", SELECTION_FILE_VERSION);
}

void selection_add_csv(gp_text *out, const document *doc, const edit_state *state) {
    selection_add_csv_header(out);
    element_list elements;
    number_list scratch = {0};
    out->failed |= !edit_state_list_in_order(state, doc, &elements);
    for (size_t i = 0; i < elements.count; i++)
        add_element(out, doc, glpick_selection_kind(state->selection), &elements.items[i],
                    i < state->clicked.count ? i : SIZE_MAX, &scratch);
    GP_RELEASE(NULL, elements);
    GP_RELEASE(NULL, scratch);
    for (size_t i = 0; i < state->landmarks.count; i++) {
        const landmark *point = &state->landmarks.items[i];
        gp_text_printf(out, "%s,%u,%u,%u,", SELECTION_CSV_LANDMARK, point->face.object.index,
                       point->face.instance, point->face.number);
        add_position(out, landmark_position(doc, point));
        gp_text_add(out, ",,");
        csv_add_text(out, point->name);
        gp_text_add(out, ",");
        landmark_add_weights(out, doc, point, " ");
        gp_text_printf(out, ",%d\n", SELECTION_FILE_VERSION);
    }
}

bool selection_load(const char *path, const document *doc, edit_state *state, glpick_error *error) {
    selection_file file = {0};
    const bool ok = selection_file_read(path, doc, &file, error);
    *state = (edit_state){
        .selection = file.selection, .clicked = file.clicked, .landmarks = file.landmarks};
    return ok;
}
