#include "viewer/find.h"

#include "viewer/elements.h"
#include "viewer/history.h"
#include "viewer/selecting.h"

#include <ctype.h>
#include <string.h>

glpick_element_kind find_kind(const editor *ed) {
    return mode_table[ed->mode].selects == GLPICK_ELEMENT_FACE ? GLPICK_ELEMENT_FACE
                                                               : GLPICK_ELEMENT_VERTEX;
}

static bool read_number(const char **at, uint32_t *number) {
    if (!isdigit((unsigned char)**at))
        return false;
    char *end;
    const unsigned long long value = strtoull(*at, &end, 10);
    *at = end;
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

static bool check_number(const editor *ed, glpick_element_kind kind, glpick_element *element,
                         glpick_error *error) {
    const document *doc = ed->work.doc;
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    if (element->object.index >= doc->object_count)
        return FAIL_ARGUMENT(error, "There is no object %u: the scene has %zu, numbered from 0",
                             element->object.index, doc->object_count);
    element->object = doc->objects[element->object.index].handle;
    glpick_object_get_info(doc->scene, element->object, &info);
    const uint32_t count = kind == GLPICK_ELEMENT_FACE
                               ? info.primitive_counts[GLPICK_DIMENSION_FACE]
                               : info.vertex_count;
    if (element->number >= count)
        return FAIL_ARGUMENT(error, "There is no %s %u: %s has %u, numbered from 0",
                             element_noun(kind, 1), element->number,
                             doc->objects[element->object.index].name, count);
    return true;
}

/* Without an object number, it is the selection's object, or else the first. */
static bool parse(const editor *ed, const char *typed, glpick_element_kind *kind,
                  element_list *found, glpick_error *error) {
    static const char gaps[] = " \t,[]";
    const char *at = typed + strspn(typed, gaps);
    const int letter = tolower((unsigned char)*at);
    *kind = letter == 'v'   ? GLPICK_ELEMENT_VERTEX
            : letter == 'f' ? GLPICK_ELEMENT_FACE
                            : find_kind(ed);
    at += letter == 'v' || letter == 'f';
    glpick_element element = {0};
    glpick_selection_get(ed->work.state.selection, 0, &element);
    element.other = 0;
    do {
        at += strspn(at, gaps);
        bool ok = read_number(&at, &element.number);
        if (ok && *at == ':') {
            element.object.index = element.number;
            element.instance = 0;
            at += 1 + strspn(at + 1, gaps);
            ok = read_number(&at, &element.number);
        }
        if (!ok)
            return FAIL_ARGUMENT(error, "\"%s\" is not a number such as 12, v12, f12 or 3:12",
                                 typed);
        if (!check_number(ed, *kind, &element, error))
            return false;
        if (!GP_PUSH(NULL, *found, element))
            return FAIL_MEMORY(error);
    } while (at[strspn(at, gaps)]);
    return true;
}

/* Of the 26 directions to a cube's neighbours, the most central of those from which the point can
 * be seen. Zero if it is shut in. */
static vector open_direction(const editor *ed, vector point) {
    vector open[27], mean = {{0}}, best = {{0}};
    size_t count = 0;
    for (int i = 0; i < 27; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const vector direction = vector_unit((vector){{steps[0], steps[1], steps[2]}});
        /* Cast towards the point, since a culled face stops a ray from one side only. */
        const double reach = 2 * box_diagonal(&ed->work.nav.box);
        glpick_ray ray = {.length = 0.9999 * reach};
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        for (int k = 0; k < 3; k++) {
            ray.origin[k] = point.at[k] + reach * direction.at[k];
            ray.direction[k] = -direction.at[k];
        }
        if (i != 13 && glpick_cast_ray(ed->work.picker, &ray, NULL, &hit) == GLPICK_OK &&
            hit.kind == GLPICK_MISS) {
            open[count++] = direction;
            mean = vector_step(mean, direction, 1);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (i == 0 || vector_dot(open[i], mean) > vector_dot(best, mean))
            best = open[i];
    return best;
}

/* Brings it to the middle, turning the model if it is round the back. */
static void show(editor *ed, glpick_element_kind kind, const glpick_element *element) {
    navigation *nav = &ed->work.nav;
    number_list scratch = {0};
    const vector center = element_center(ed->work.doc, kind, element, &scratch);
    GP_RELEASE(NULL, scratch);
    navigation_aim(nav, center, navigation_axes(nav).forward);
    editor_view_changed(ed);
    if (ed->xray ||
        !editor_point_is_hidden(ed, center, kind == GLPICK_ELEMENT_FACE ? element : NULL))
        return;
    const vector direction = open_direction(ed, center);
    if (vector_length(direction) > 0)
        navigation_aim(nav, center, vector_times(direction, -1));
    editor_view_changed(ed);
    if (editor_point_is_hidden(ed, center, kind == GLPICK_ELEMENT_FACE ? element : NULL)) {
        ed->xray = true;
        editor_say(ed, "It is hidden, so x-ray is on. T turns it off.");
    }
}

void find_numbers(editor *ed, const char *typed) {
    element_list found = {0};
    glpick_element_kind kind;
    glpick_error error;
    if (!parse(ed, typed, &kind, &found, &error)) {
        editor_complain(ed, "%s", error.message);
    } else if (history_begin(ed)) {
        if (select_elements(ed, kind, GLPICK_REPLACE, found.items, found.count)) {
            history_commit(ed, "selection");
            if (ed->mode != MODE_AUTO && mode_table[ed->mode].selects != kind)
                ed->mode = mode_for_kind(kind);
            ed->show_numbers = true;
            show(ed, kind, &found.items[0]);
        } else {
            history_abort(ed);
        }
    }
    GP_RELEASE(NULL, found);
}
