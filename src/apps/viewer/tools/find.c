#include "viewer/tools/find.h"

#include "base/ascii.h"
#include "viewer/model/edits.h"
#include "viewer/tools/hiding.h"
#include "viewer/tools/selecting.h"
#include "viewer/tools/showing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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
    glpick_selection_get(work->state.marked.selection, 0, &element);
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
            return FAIL_ARGUMENT(
                error,
                "\"%s\" is not a number such as 12, v12, f12 or 3:12, and no part has it in "
                "its name",
                typed);
        if (!check_number(work->doc, *kind, &element, error))
            return false;
        if (!GP_PUSH(NULL, *found, element))
            return FAIL_MEMORY(error);
    } while (at[strspn(at, gaps)]);
    return true;
}

static bool add_part(const document *doc, const part *chosen, element_list *found) {
    const uint32_t count = object_info(doc, chosen->object).instance_count;
    glpick_element element = {doc->objects[chosen->object].handle, 0,
                              chosen->tag == GLPICK_NONE ? 0 : chosen->tag, 0};
    for (; element.instance < count; element.instance++)
        if (!GP_PUSH(NULL, *found, element))
            return false;
    return true;
}

static glpick_element_kind part_kind(const part *chosen) {
    return chosen->tag == GLPICK_NONE ? GLPICK_ELEMENT_OBJECT : GLPICK_ELEMENT_GROUP;
}

static bool select_found(picking *pick, workspace *work, glpick_element_kind kind, glpick_set_op op,
                         const element_list *found) {
    if (!edit_begin(work) ||
        !edit_end_selection(work, select_elements(work, kind, op, found->items, found->count)))
        return false;
    picking_follow_selection(pick, work);
    return true;
}

void find_select_part(picking *pick, workspace *work, size_t index) {
    const part *chosen = &work->parts.items[index];
    element_list found = {0};
    if (workspace_memory_ok(work, add_part(work->doc, chosen, &found)))
        select_found(pick, work, part_kind(chosen), select_op(pick->modifiers), &found);
    GP_RELEASE(NULL, found);
}

/* A whole name is a better match than a piece of one, and an object's better than a group's. */
static int match_rank(const part *candidate, const char *typed) {
    const int of_object = candidate->tag == GLPICK_NONE;
    if (gp_ascii_equal(candidate->name, typed))
        return 3 + of_object;
    for (const char *at = candidate->name; *at; at++)
        if (gp_ascii_starts_with(at, typed))
            return 1 + of_object;
    return 0;
}

/* Selects the parts that match best, and shows those that were hidden. False if none matches. */
static bool find_parts(picking *pick, workspace *work, const char *typed) {
    int best = 0;
    for (size_t i = 0; i < work->parts.count; i++)
        if (match_rank(&work->parts.items[i], typed) > best)
            best = match_rank(&work->parts.items[i], typed);
    element_list found = {0};
    glpick_element_kind kind = GLPICK_ELEMENT_OBJECT;
    size_t count = 0;
    const char *name = "";
    bool ok = true;
    for (size_t i = 0; best && ok && i < work->parts.count; i++) {
        const part *candidate = &work->parts.items[i];
        if (match_rank(candidate, typed) != best)
            continue;
        if (candidate->hidden)
            hide_part(work, i, false);
        kind = part_kind(candidate);
        name = count++ ? name : candidate->name;
        ok = workspace_memory_ok(work, add_part(work->doc, candidate, &found));
    }
    if (best && ok && select_found(pick, work, kind, GLPICK_REPLACE, &found)) {
        workspace_selection_is_safe(work);
        show_selection(pick, work);
        notify(work->notice, NOTICE_INFO, "Found %s%s. Shift+H isolates the selection.", name,
               count > 1 ? " and others" : "");
    }
    GP_RELEASE(NULL, found);
    return best;
}

bool find_typed(picking *pick, workspace *work, const char *typed) {
    element_list found = {0};
    glpick_element_kind kind = find_kind(pick);
    glpick_error error;
    const bool parsed = parse(work, typed, &kind, &found, &error);
    if (!parsed && !find_parts(pick, work, typed))
        notify(work->notice, NOTICE_ERROR, "%s", error.message);
    const bool ok = parsed && select_found(pick, work, kind, GLPICK_REPLACE, &found);
    if (ok)
        show_element(pick, work, kind, &found.items[0]);
    GP_RELEASE(NULL, found);
    return ok;
}
