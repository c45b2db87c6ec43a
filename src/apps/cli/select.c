/* The command select: a start, then the steps from it, then the answer. */
#include "cli/commands.h"
#include "common/answers.h"

#include <float.h>

static bool selection_succeeded(const glpick_selection *selection, glpick_status status,
                                glpick_error *error) {
    return status >= 0 || FAIL(error, status, "%s", glpick_selection_error(selection));
}

static bool replace_with(glpick_selection *selection, const glpick_element *elements, size_t count,
                         glpick_error *error) {
    return selection_succeeded(
        selection, glpick_selection_edit(selection, GLPICK_REPLACE, elements, count), error);
}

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
                                      glpick_select(picker, &state->current.view, &region,
                                                    GLPICK_REPLACE, selection),
                                      error);
}

static bool start_at_pixel(session *state, const request *wanted, glpick_selection *selection,
                           glpick_error *error) {
    static const uint32_t modes[] = {[GLPICK_ELEMENT_VERTEX] = GLPICK_PICK_POINT,
                                     [GLPICK_ELEMENT_EDGE] = GLPICK_PICK_LINE,
                                     [GLPICK_ELEMENT_FACE] = GLPICK_PICK_FACE,
                                     [GLPICK_ELEMENT_GROUP] = GLPICK_PICK_GROUP,
                                     [GLPICK_ELEMENT_OBJECT] = GLPICK_PICK_OBJECT};
    glpick_picker *picker = session_picker(state, GLPICK_ENGINE_RAY, error);
    glpick_query query = request_query(wanted, GLPICK_ENGINE_RAY);
    query.mode = modes[wanted->element_kind];
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    glpick_element element;
    return picker &&
           picker_succeeded(picker, glpick_pick(picker, &state->current.view, &query, &hit),
                            error) &&
           (hit.kind == GLPICK_MISS ||
            (glpick_hit_element(&hit, wanted->element_kind, &element, error) >= 0 &&
             replace_with(selection, &element, 1, error)));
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
    return replace_with(selection, elements, count, error);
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

static glpick_status extend(const request *wanted, glpick_selection *selection) {
    /* To the library 0 degrees means its default, and here it means flat. */
    const double degrees = wanted->has_crease ? fmax(wanted->crease_degrees, DBL_MIN) : 0;
    if (wanted->extent == EXTEND_CONNECTED) {
        GP_TRY(glpick_selection_join_by_position(selection, true));
        GP_TRY(glpick_selection_connected(selection));
    } else if (wanted->extent != NOT_CHOSEN) {
        GP_TRY(glpick_selection_extend(selection, (glpick_extent)wanted->extent, degrees));
    }
    return GLPICK_OK;
}

/* Replaces `*selection` with the elements of another kind that are next to it. */
static bool take_neighbors(glpick_scene *scene, glpick_element_kind kind,
                           glpick_selection **selection, glpick_error *error) {
    glpick_selection *own = *selection;
    GP_ARRAY(glpick_element) found = {0};
    glpick_element element;
    bool done = true;
    for (size_t i = 0, count = 0; done && glpick_selection_get(own, i, &element); i++) {
        const glpick_element_kind from = glpick_selection_kind(own);
        done = glpick_scene_neighbors(scene, from, &element, kind, NULL, 0, &count, error) >= 0 &&
               (GP_RESERVE(NULL, found, found.count + count + 1) || FAIL_MEMORY(error)) &&
               glpick_scene_neighbors(scene, from, &element, kind, found.items + found.count, count,
                                      &count, error) >= 0;
        found.count += count;
    }
    *selection = glpick_selection_create(scene, kind);
    done = done && (*selection ? replace_with(*selection, found.items, found.count, error)
                               : FAIL_MEMORY(error));
    glpick_selection_destroy(own);
    GP_RELEASE(NULL, found);
    return done;
}

static bool find_loops(const request *wanted, glpick_selection *selection, loop_list *loops,
                       glpick_error *error) {
    const size_t most = 2 * glpick_selection_count(selection);
    glpick_loop_vertex *vertices = gp_allocate(&wanted->allocator, most, sizeof *vertices);
    loops->vertices = vertices;
    return vertices ? selection_succeeded(
                          selection,
                          glpick_selection_loops(selection, vertices, most, &loops->count), error)
                    : FAIL_MEMORY(error);
}

static bool add_measure(gp_text *out, glpick_selection *selection, glpick_error *error) {
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    if (!selection_succeeded(selection, glpick_selection_measure(selection, &measures), error))
        return false;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    const size_t count = glpick_selection_count(selection);
    gp_text_add(out, ",\"measure\":{\"count\":");
    text_add_integer(out, count);
    if (kind == GLPICK_ELEMENT_EDGE)
        text_member_number(out, "length", measures.length);
    else if (kind != GLPICK_ELEMENT_VERTEX)
        text_member_number(out, "area", measures.area);
    if (count)
        text_member_numbers(out, "centroid", measures.centroid, 3);
    if (measures.has_circle) {
        text_member_number(out, "diameter", measures.diameter);
        text_member_numbers(out, "center", measures.center, 3);
        text_member_numbers(out, "normal", measures.normal, 3);
        text_member_number(out, "circle_error", measures.circle_error);
    }
    gp_text_add(out, "}");
    return true;
}

static bool add_answer(gp_text *out, const document *doc, const request *wanted,
                       glpick_selection *selection, glpick_error *error) {
    const bool has_loops = wanted->boundary || (wanted->extent == GLPICK_EXTEND_LOOP &&
                                                wanted->neighbors == NOT_CHOSEN);
    loop_list loops = {0};
    if (has_loops && !find_loops(wanted, selection, &loops, error))
        return false;
    gp_text_add(out, "{");
    selection_add_json_members(out, doc, selection, has_loops ? &loops : NULL);
    if (wanted->measure && !add_measure(out, selection, error))
        return false;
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
        selection_succeeded(selection, extend(wanted, selection), error) &&
        (wanted->neighbors == NOT_CHOSEN ||
         take_neighbors(scene, (glpick_element_kind)wanted->neighbors, &selection, error)) &&
        (!wanted->boundary ||
         selection_succeeded(
             selection, glpick_selection_extend(selection, GLPICK_EXTEND_BOUNDARY, 0), error)) &&
        add_answer(out, state->doc, wanted, selection, error);
    glpick_selection_destroy(selection);
    return done;
}
