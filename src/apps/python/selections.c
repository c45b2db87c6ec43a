/* The operations on selections. Python holds a selection as an array of rows, so each operation
 * makes a glpick_selection from the array "elements" and the key "kind", and ends it again. */
#include "common/export.h"
#include "common/output_file.h"
#include "common/selection_file.h"
#include "common/selection_steps.h"
#include "python/call.h"

/* A glpick_element without its generation, or a glpick_loop_vertex with its loop as `other`. */
typedef struct element_row {
    uint32_t object, instance, number, other;
} element_row;

typedef bool step_fn(call *self, glpick_selection **selection);

static bool edit(const call *self, glpick_selection *selection, glpick_set_op op,
                 const char *array) {
    size_t count;
    const element_row *rows = call_rows(self, array, sizeof *rows, &count);
    glpick_element *elements = gp_allocate(&self->scratch, count, sizeof *elements);
    if (!elements)
        return FAIL_MEMORY(self->error);
    for (size_t i = 0; i < count; i++) {
        if (!document_check_object(self->doc, rows[i].object, self->error))
            return false;
        elements[i] = (glpick_element){self->doc->objects[rows[i].object].handle, rows[i].instance,
                                       rows[i].number, rows[i].other};
    }
    return selection_succeeded(selection, glpick_selection_edit(selection, op, elements, count),
                               self->error);
}

/* Runs a step on the call's selection. The step may put another in its place. */
static bool with_selection(call *self, step_fn *step) {
    glpick_element_kind kind;
    if (!element_kind_from_json(call_value(self, "kind"), &kind, self->error))
        return FAIL_AT(self->error, "mode");
    glpick_selection *selection = glpick_selection_create(self->doc->scene, kind);
    const bool done = (selection || FAIL_MEMORY(self->error)) &&
                      edit(self, selection, GLPICK_REPLACE, "elements") && step(self, &selection);
    glpick_selection_destroy(selection);
    return done;
}

static bool from_region(call *self, glpick_selection *selection) {
    glpick_picker *picker = self->scene->ray_picker;
    glpick_region region = {GLPICK_SIZED(glpick_region), .flags = call_query_flags(self)};
    region.coordinates = call_rows(self, "region", sizeof(double), &region.coordinate_count);
    uint32_t shape = GLPICK_BOX, rule = GLPICK_TOUCH;
    glpick_view view;
    if (!call_view(self, &view) ||
        !CALL_READ(self, "shape", json_read_choice, shape_names, &shape) ||
        !CALL_READ(self, "rule", json_read_choice, rule_names, &rule) ||
        !CALL_READ(self, "crease", json_read_crease, &region.crease_degrees))
        return false;
    region.shape = (glpick_shape)shape;
    region.rule = (glpick_rule)rule;
    return picker_succeeded(
        picker, glpick_select(picker, &view, &region, GLPICK_REPLACE, selection), self->error);
}

static bool from_pixel(call *self, glpick_selection *selection) {
    glpick_view view;
    glpick_query query;
    return call_view(self, &view) && call_query(self, &query) &&
           selection_from_pick(selection, self->scene->ray_picker, &view, query, self->error);
}

static bool find(const call *self, glpick_selection *selection) {
    uint32_t trait = 0;
    return CALL_READ(self, "find", json_read_choice, trait_names, &trait) &&
           selection_succeeded(
               selection, glpick_selection_find(selection, GLPICK_REPLACE, (glpick_trait)trait),
               self->error);
}

static bool combine(const call *self, glpick_selection *selection) {
    static const named_value ops[] = {{"|", GLPICK_ADD},
                                      {"-", GLPICK_SUBTRACT},
                                      {"^", GLPICK_TOGGLE},
                                      {"&", GLPICK_INTERSECT},
                                      {NULL, 0}};
    uint32_t op = GLPICK_ADD;
    return CALL_READ(self, "operator", json_read_choice, ops, &op) &&
           edit(self, selection, (glpick_set_op)op, "others");
}

static bool extend(const call *self, glpick_selection *selection) {
    uint32_t extent = GLPICK_EXTEND_BOUNDARY;
    double degrees;
    return CALL_READ(self, "extend", json_read_choice, extent_names, &extent) &&
           CALL_READ(self, "crease", json_read_crease, &degrees) &&
           selection_extend(selection, extent, call_value(self, "crease") ? &degrees : NULL,
                            self->error);
}

static bool change_kind(const call *self, glpick_selection **selection, bool to_neighbors) {
    glpick_element_kind kind;
    if (!element_kind_from_json(call_value(self, "to"), &kind, self->error))
        return FAIL_AT(self->error, "mode");
    if (to_neighbors)
        return selection_take_neighbors(self->doc->scene, kind, selection, self->error);
    return selection_succeeded(
        *selection, glpick_selection_convert(*selection, kind, call_flag(self, "touching")),
        self->error);
}

typedef enum step {
    KEEP,
    REGION,
    PIXEL,
    FIND,
    COMBINE,
    EXTEND,
    CONVERT,
    NEIGHBORS,
    INVERT,
    GROW,
    SHRINK
} step;

static bool take_step(call *self, step chosen, glpick_selection **place) {
    glpick_selection *selection = *place;
    switch (chosen) {
    case KEEP:
        return true;
    case REGION:
        return from_region(self, selection);
    case PIXEL:
        return from_pixel(self, selection);
    case FIND:
        return find(self, selection);
    case COMBINE:
        return combine(self, selection);
    case EXTEND:
        return extend(self, selection);
    case CONVERT:
    case NEIGHBORS:
        return change_kind(self, place, chosen == NEIGHBORS);
    case INVERT:
        return selection_succeeded(selection, glpick_selection_invert(selection), self->error);
    default:
        (void)glpick_selection_join_by_position(selection, true);
        return selection_succeeded(
            selection,
            (chosen == GROW ? glpick_selection_grow : glpick_selection_shrink)(selection),
            self->error);
    }
}

/* Takes the "step". The answer is the rows of the result, and then the name of its kind, which is
 * padded to the size of a row. */
static bool answer_step(call *self, glpick_selection **selection) {
    static const named_value steps[] = {
        {"region", REGION},       {"pixel", PIXEL},   {"find", FIND},
        {"combine", COMBINE},     {"extend", EXTEND}, {"convert", CONVERT},
        {"neighbors", NEIGHBORS}, {"invert", INVERT}, {"grow", GROW},
        {"shrink", SHRINK},       {NULL, 0}};
    uint32_t chosen = KEEP;
    if (!CALL_READ(self, "step", json_read_choice, steps, &chosen) ||
        !take_step(self, (step)chosen, selection))
        return false;
    glpick_element element;
    for (size_t i = 0; glpick_selection_get(*selection, i, &element); i++) {
        const element_row row = {element.object.index, element.instance, element.number,
                                 element.other};
        gp_text_add_bytes(&self->answer, &row, sizeof row);
    }
    gp_text_printf(&self->answer, "%*s", (int)sizeof(element_row),
                   element_kind_name(glpick_selection_kind(*selection)));
    return true;
}

static bool answer_loops(call *self, glpick_selection **selection) {
    loop_list loops;
    if (!selection_list_loops(*selection, &self->scratch, &loops, self->error))
        return false;
    for (const glpick_loop_vertex *at = loops.vertices; loops.count > 0; loops.count--, at++) {
        const element_row row = {at->object.index, at->instance, at->vertex, at->loop};
        gp_text_add_bytes(&self->answer, &row, sizeof row);
    }
    return true;
}

static bool answer_measure(call *self, glpick_selection **selection) {
    return selection_add_measure(&self->answer, *selection, self->error);
}

static void add_map_entry(void *context, const glpick_export_map *map) {
    call *self = context;
    gp_text *out = &self->answer;
    if (self->doc->objects[map->object.index].own_colors)
        call_warn(self, OWN_COLORS_ARE_LOST);
    gp_text_add(out, out->length > 1 ? "," : "");
    export_map_add_json(out, map);
}

/* The answer is the map that `glpick export` prints. */
static bool answer_export(call *self, glpick_selection **selection) {
    const export_listener listener = {call_warn, add_map_entry, self};
    const char *path;
    gp_text_add(&self->answer, "[");
    const bool done = json_read_string(call_value(self, "path"), &path, self->error) &&
                      output_spares_models(path, self->doc, self->error) &&
                      export_selection(self->doc, *selection, path, &listener, self->error);
    gp_text_add(&self->answer, "]");
    return done;
}

static bool select_step(call *self) {
    return with_selection(self, answer_step);
}

static bool loops(call *self) {
    return with_selection(self, answer_loops);
}

static bool measure(call *self) {
    return with_selection(self, answer_measure);
}

static bool export_part(call *self) {
    return with_selection(self, answer_export);
}

/* Reads the selection file at "path", or such a file's "content". It is written to the file that
 * "save" names, or else it is the answer, as JSON. */
static bool convert_file(call *self) {
    const char *path = json_string_value(call_value(self, "path"));
    const char *saved = json_string_value(call_value(self, "save"));
    selection_file file = {.doc = self->doc};
    bool done = path ? selection_file_read(path, &file, self->error)
                     : selection_file_from_json(call_value(self, "content"), &file, self->error);
    if (done && *file.match.warning)
        call_warn(self, file.match.warning);
    if (done && saved)
        done = output_spares_models(saved, self->doc, self->error) &&
               selection_file_write(saved, self->doc, &file.marked, self->error);
    else if (done)
        selection_file_add_json(&self->answer, self->doc, &file.marked);
    annotations_release(&file.marked);
    return done;
}

const operation selection_operations[] = {{"select", select_step},
                                          {"loops", loops},
                                          {"measure", measure},
                                          {"export", export_part},
                                          {"selection_file", convert_file},
                                          {NULL, NULL}};
