#include "viewer/model/hiding.h"

#include <stdlib.h>

static bool object_is_hidden(const document *doc, uint32_t object) {
    glpick_style style = {GLPICK_SIZED(glpick_style)};
    glpick_object_get_style(doc->scene, doc->objects[object].handle, &style);
    return style.flags & GLPICK_HIDDEN;
}

bool parts_list(part_list *parts, const document *doc) {
    for (uint32_t object = 0; object < doc->object_count; object++) {
        const char *name = object_is_hidden(doc, object) ? NULL : doc->objects[object].name;
        /* The tag after GLPICK_NONE is 0. */
        for (uint32_t tag = GLPICK_NONE; name; name = document_group_name(doc, object, ++tag))
            if (!GP_PUSH(NULL, *parts, (part){object, tag, name, false}))
                return false;
    }
    return true;
}

/* Updates an object's part and its groups, which follow it. */
static void update_object(const document *doc, part *whole, size_t group_count,
                          const number_list *hidden_faces) {
    const glpick_object handle = doc->objects[whole->object].handle;
    part *groups = whole + 1;
    whole->hidden = object_is_hidden(doc, whole->object);
    for (size_t tag = 0; tag < group_count; tag++)
        groups[tag].hidden = whole->hidden;
    if (whole->hidden || !group_count || !hidden_faces->count)
        return;
    /* The first pass marks the groups that have a hidden face, and the second clears those that
     * also have a shown one. */
    const uint32_t count = object_info(doc, whole->object).primitive_counts[GLPICK_DIMENSION_FACE];
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t face = 0, tag; face < count; face++) {
            const bool hidden = numbers_have(hidden_faces, face);
            if (hidden == (pass == 0) &&
                glpick_object_get_tag(doc->scene, handle, GLPICK_DIMENSION_FACE, face, &tag) >= 0 &&
                tag < group_count)
                groups[tag].hidden = hidden;
        }
    }
}

/* Updates the parts. Unless `found` is NULL, it gets what is hidden. */
static bool survey(const document *doc, part_list *parts, element_list *found) {
    number_list faces = {0};
    bool ok = true;
    for (size_t i = 0, end = 1; ok && i < parts->count; i = end++) {
        part *whole = &parts->items[i];
        const glpick_object handle = doc->objects[whole->object].handle;
        while (end < parts->count && parts->items[end].tag != GLPICK_NONE)
            end++;
        ok = list_hidden_faces(&faces, doc->scene, handle);
        update_object(doc, whole, end - i - 1, &faces);
        ok = ok && (!whole->hidden || GP_PUSH(NULL, faces, GLPICK_NONE));
        for (size_t k = 0; ok && found && k < faces.count; k++)
            ok = GP_PUSH(NULL, *found, (glpick_element){handle, 0, faces.items[k], 0});
    }
    GP_RELEASE(NULL, faces);
    return ok;
}

bool hiding_record(hiding **record, const document *doc, part_list *parts) {
    hiding *made = calloc(1, sizeof *made);
    *record = NULL;
    if (!made)
        return false;
    made->users = 1;
    const bool ok = survey(doc, parts, &made->elements);
    if (ok && made->elements.count)
        *record = made;
    else
        hiding_release(made);
    return ok;
}

static bool show_all(const document *doc, const part_list *parts) {
    number_list faces = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < parts->count; i++) {
        const glpick_object handle = doc->objects[parts->items[i].object].handle;
        ok = parts->items[i].tag != GLPICK_NONE ||
             (list_hidden_faces(&faces, doc->scene, handle) &&
              glpick_object_hide_faces(doc->scene, handle, faces.items, faces.count, false) >= 0 &&
              glpick_object_set_flags(doc->scene, handle, GLPICK_HIDDEN, false) >= 0);
    }
    GP_RELEASE(NULL, faces);
    return ok;
}

bool hiding_apply(const hiding *record, const document *doc, part_list *parts) {
    bool ok = show_all(doc, parts);
    for (size_t i = 0; ok && record && i < record->elements.count; i++) {
        const glpick_element *element = &record->elements.items[i];
        ok = (element->number == GLPICK_NONE
                  ? glpick_object_set_flags(doc->scene, element->object, GLPICK_HIDDEN, true)
                  : glpick_object_hide_faces(doc->scene, element->object, &element->number, 1,
                                             true)) >= 0;
    }
    return ok && survey(doc, parts, NULL);
}

void hiding_release(hiding *record) {
    if (!record || --record->users)
        return;
    GP_RELEASE(NULL, record->elements);
    free(record);
}
