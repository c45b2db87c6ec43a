#include "viewer/tools/find.h"

#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A ray towards a point stops at this share of the way, so that it misses the point's own faces. */
#define RAY_SHARE 0.9999

glpick_element_kind find_kind(const picking *pick) {
    return mode_table[pick->mode].selects == GLPICK_ELEMENT_FACE ? GLPICK_ELEMENT_FACE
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

static bool check_number(const document *doc, glpick_element_kind kind, glpick_element *element,
                         glpick_error *error) {
    if (element->object.index >= doc->object_count)
        return FAIL_ARGUMENT(error, "There is no object %u: the scene has %zu, numbered from 0",
                             element->object.index, doc->object_count);
    element->object = doc->objects[element->object.index].handle;
    const glpick_object_info info = object_info(doc, element->object.index);
    const uint32_t count = kind == GLPICK_ELEMENT_FACE
                               ? info.primitive_counts[GLPICK_DIMENSION_FACE]
                               : info.vertex_count;
    if (element->number >= count)
        return FAIL_ARGUMENT(error, "There is no %s %u: %s has %u, numbered from 0",
                             element_noun(kind, 1), element->number,
                             doc->objects[element->object.index].name, count);
    return true;
}

/* `*kind` comes in as the kind of a bare number. A number without an object belongs to the object
 * of the number before it, or else to the selection's first object, or else to object 0. */
static bool parse(const workspace *work, const char *typed, glpick_element_kind *kind,
                  element_list *found, glpick_error *error) {
    static const char gaps[] = " \t,[]";
    const char *at = typed + strspn(typed, gaps);
    const int letter = tolower((unsigned char)*at);
    if (letter == 'v' || letter == 'f') {
        *kind = letter == 'v' ? GLPICK_ELEMENT_VERTEX : GLPICK_ELEMENT_FACE;
        at++;
    }
    glpick_element element = {0};
    glpick_selection_get(work->state.selection, 0, &element);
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
        if (!check_number(work->doc, *kind, &element, error))
            return false;
        if (!GP_PUSH(NULL, *found, element))
            return FAIL_MEMORY(error);
    } while (at[strspn(at, gaps)]);
    return true;
}

/* Finds a direction from which the point can be seen. It tries the 26 directions to a cube's
 * neighbours, and of those that are open, takes the one nearest to their mean. Returns zero if the
 * point is enclosed. */
static gp_vec3 open_direction(const workspace *work, gp_vec3 point) {
    const double reach = 2 * gp_aabb_diagonal(work->nav.box);
    gp_vec3 open[27], mean = {0}, best = {0};
    size_t count = 0;
    for (int i = 0; i < 27; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const gp_vec3 direction = gp_unit((gp_vec3){steps[0], steps[1], steps[2]});
        /* Cast towards the point, since a culled face stops a ray from one side only. */
        glpick_ray ray = {.length = RAY_SHARE * reach};
        gp_vec3_store(ray.origin, gp_add_scaled(point, direction, reach));
        gp_vec3_store(ray.direction, gp_scale(direction, -1));
        glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
        if (gp_length(direction) > 0 &&
            glpick_cast_ray(work->picker, &ray, NULL, &hit) == GLPICK_OK &&
            hit.kind == GLPICK_MISS) {
            open[count++] = direction;
            mean = gp_add(mean, direction);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (i == 0 || gp_dot(open[i], mean) > gp_dot(best, mean))
            best = open[i];
    return best;
}

/* Centres the element in the window, and turns the camera if the element is hidden from here. */
static void show(picking *pick, workspace *work, glpick_element_kind kind,
                 const glpick_element *element) {
    number_list scratch = {0};
    const gp_vec3 center = element_center(work->doc, kind, element, &scratch);
    GP_RELEASE(NULL, scratch);
    navigation_aim(&work->nav, center, navigation_axes(&work->nav).forward);
    workspace_view_changed(work);
    if (pick->xray || picking_sees(pick, work, kind, element, center, GLPICK_CENTER))
        return;
    const gp_vec3 direction = open_direction(work, center);
    if (gp_length(direction) > 0)
        navigation_aim(&work->nav, center, gp_scale(direction, -1));
    workspace_view_changed(work);
    pick->xray = !picking_sees(pick, work, kind, element, center, GLPICK_CENTER);
    if (pick->xray)
        notify(work->notice, NOTICE_INFO, "It is hidden, so x-ray is on. T turns it off.");
}

bool find_numbers(picking *pick, workspace *work, const char *typed) {
    element_list found = {0};
    glpick_element_kind kind = find_kind(pick);
    glpick_error error;
    const bool parsed = parse(work, typed, &kind, &found, &error);
    notice_check(work->notice, parsed, error.message);
    const bool ok = parsed && edit_begin(work) &&
                    edit_end_selection(work, select_elements(work, kind, GLPICK_REPLACE,
                                                             found.items, found.count));
    if (ok) {
        picking_follow_selection(pick, work);
        show(pick, work, kind, &found.items[0]);
    }
    GP_RELEASE(NULL, found);
    return ok;
}
