#include "common/selection_steps.h"

#include <float.h>
#include <math.h>

bool selection_succeeded(const glpick_selection *selection, glpick_status status,
                         glpick_error *error) {
    return status >= 0 || FAIL(error, status, "%s", glpick_selection_error(selection));
}

bool selection_replace(glpick_selection *selection, const glpick_element *elements, size_t count,
                       glpick_error *error) {
    return selection_succeeded(
        selection, glpick_selection_edit(selection, GLPICK_REPLACE, elements, count), error);
}

bool selection_from_pick(glpick_selection *selection, glpick_picker *picker,
                         const glpick_view *view, glpick_query query, glpick_error *error) {
    static const uint32_t modes[] = {[GLPICK_ELEMENT_VERTEX] = GLPICK_PICK_POINT,
                                     [GLPICK_ELEMENT_EDGE] = GLPICK_PICK_LINE,
                                     [GLPICK_ELEMENT_FACE] = GLPICK_PICK_FACE,
                                     [GLPICK_ELEMENT_GROUP] = GLPICK_PICK_GROUP,
                                     [GLPICK_ELEMENT_OBJECT] = GLPICK_PICK_OBJECT};
    const glpick_element_kind kind = glpick_selection_kind(selection);
    query.mode = modes[kind];
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    glpick_element element;
    return picker_succeeded(picker, glpick_pick(picker, view, &query, &hit), error) &&
           (hit.kind == GLPICK_MISS || (glpick_hit_element(&hit, kind, &element, error) >= 0 &&
                                        selection_replace(selection, &element, 1, error)));
}

static glpick_status extend(glpick_selection *selection, uint32_t extent, double degrees) {
    if (extent != EXTEND_CONNECTED)
        return glpick_selection_extend(selection, (glpick_extent)extent, degrees);
    GP_TRY(glpick_selection_join_by_position(selection, true));
    return glpick_selection_connected(selection);
}

bool selection_extend(glpick_selection *selection, uint32_t extent, const double *crease_degrees,
                      glpick_error *error) {
    /* To the library 0 degrees means its default, and here it means flat. */
    const double degrees = crease_degrees ? fmax(*crease_degrees, DBL_MIN) : 0;
    return selection_succeeded(selection, extend(selection, extent, degrees), error);
}

bool selection_take_neighbors(glpick_scene *scene, glpick_element_kind kind,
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
    done = done && (*selection ? selection_replace(*selection, found.items, found.count, error)
                               : FAIL_MEMORY(error));
    glpick_selection_destroy(own);
    GP_RELEASE(NULL, found);
    return done;
}

bool selection_list_loops(glpick_selection *selection, const gp_allocator *scratch,
                          loop_list *loops, glpick_error *error) {
    const size_t most = 2 * glpick_selection_count(selection);
    glpick_loop_vertex *vertices = gp_allocate(scratch, most, sizeof *vertices);
    loops->vertices = vertices;
    return vertices ? selection_succeeded(
                          selection,
                          glpick_selection_loops(selection, vertices, most, &loops->count), error)
                    : FAIL_MEMORY(error);
}

bool selection_add_measure(gp_text *out, glpick_selection *selection, glpick_error *error) {
    glpick_measures measures = {GLPICK_SIZED(glpick_measures)};
    if (!selection_succeeded(selection, glpick_selection_measure(selection, &measures), error))
        return false;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    const size_t count = glpick_selection_count(selection);
    gp_text_add(out, "{\"count\":");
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
