/* The command select: a start, then the steps from it, then the answer. */
#include "cli/commands.h"
#include "common/answers.h"
#include "common/selection_steps.h"

static bool start_in_region(session *state, const request *wanted, glpick_selection *selection,
                            glpick_error *error) {
    glpick_picker *picker = session_picker(state, GLPICK_ENGINE_RAY, error);
    const glpick_region region = {GLPICK_SIZED(glpick_region),
                                  .shape = wanted->shape,
                                  .coordinates = wanted->region.numbers,
                                  .coordinate_count = wanted->region.count,
                                  .rule = (glpick_rule)wanted->rule,
                                  .flags = request_query(wanted, GLPICK_ENGINE_RAY).flags,
                                  .crease_degrees = wanted->crease_degrees};
    return picker && picker_succeeded(picker,
                                      glpick_select(picker, session_view(state), &region,
                                                    GLPICK_REPLACE, selection),
                                      error);
}

static bool start_at_pixel(session *state, const request *wanted, glpick_selection *selection,
                           glpick_error *error) {
    glpick_picker *picker = session_picker(state, GLPICK_ENGINE_RAY, error);
    return picker && selection_from_pick(selection, picker, session_view(state),
                                         request_query(wanted, GLPICK_ENGINE_RAY), error);
}

/* For the mode object, the numbers are those of objects. */
static bool start_with_numbers(const document *doc, const request *wanted,
                               glpick_selection *selection, glpick_error *error) {
    const bool whole = wanted->element_kind == GLPICK_ELEMENT_OBJECT;
    const size_t width = wanted->element_kind == GLPICK_ELEMENT_EDGE ? 2 : 1;
    const size_t count = wanted->elements.count / width;
    glpick_element *elements = gp_allocate(&wanted->allocator, count, sizeof *elements);
    if (!elements)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *numbers = wanted->elements.numbers + width * i;
        const uint32_t object = whole                           ? numbers[0]
                                : wanted->object == GLPICK_NONE ? 0
                                                                : wanted->object;
        if (!document_check_object(doc, object, error))
            return false;
        elements[i] = (glpick_element){doc->objects[object].handle, wanted->instance,
                                       whole ? 0 : numbers[0], width == 2 ? numbers[1] : 0};
    }
    return selection_replace(selection, elements, count, error);
}

static bool start(session *state, const request *wanted, glpick_selection *selection,
                  glpick_error *error) {
    if (wanted->region.numbers)
        return start_in_region(state, wanted, selection, error);
    if (wanted->at.numbers)
        return start_at_pixel(state, wanted, selection, error);
    if (wanted->elements.numbers)
        return start_with_numbers(state->doc, wanted, selection, error);
    return selection_succeeded(
        selection, glpick_selection_find(selection, GLPICK_REPLACE, (glpick_trait)wanted->trait),
        error);
}

static bool add_answer(gp_text *out, const document *doc, const request *wanted,
                       glpick_selection *selection, glpick_error *error) {
    const bool has_loops = wanted->boundary || (wanted->extent == GLPICK_EXTEND_LOOP &&
                                                wanted->neighbors == NOT_CHOSEN);
    loop_list loops = {0};
    if (has_loops && !selection_list_loops(selection, &wanted->allocator, &loops, error))
        return false;
    gp_text_add(out, "{");
    selection_add_json_members(out, doc, selection, has_loops ? &loops : NULL);
    if (wanted->measure) {
        text_member(out, "measure");
        if (!selection_add_measure(out, selection, error))
            return false;
    }
    gp_text_add(out, "}");
    return true;
}

bool answer_select(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    glpick_scene *scene = state->doc->scene;
    glpick_selection *selection = glpick_selection_create(scene, wanted->element_kind);
    if (!selection)
        return FAIL_MEMORY(error);
    const bool done =
        start(state, wanted, selection, error) &&
        (wanted->extent == NOT_CHOSEN ||
         selection_extend(selection, wanted->extent,
                          wanted->has_crease ? &wanted->crease_degrees : NULL, error)) &&
        (wanted->neighbors == NOT_CHOSEN ||
         selection_take_neighbors(scene, (glpick_element_kind)wanted->neighbors, &selection,
                                  error)) &&
        (!wanted->boundary || selection_extend(selection, GLPICK_EXTEND_BOUNDARY, NULL, error)) &&
        add_answer(out, state->doc, wanted, selection, error);
    glpick_selection_destroy(selection);
    return done;
}
