/* An object's name, colours and style, under the keys of a scene file's entry. */
#include "common/elements.h"
#include "common/loader.h"

static const named_value cull_names[] = {{"none", GLPICK_CULL_NONE},
                                         {"back", GLPICK_CULL_BACK},
                                         {"front", GLPICK_CULL_FRONT},
                                         {NULL, 0}};

static const struct {
    const char *key;
    bool sets_when;
    uint32_t flag;
} flags[] = {{"hidden", true, GLPICK_HIDDEN},
             {"pickable", false, GLPICK_UNPICKABLE},
             {"overlay", true, GLPICK_OVERLAY},
             {"solid_points", true, GLPICK_SOLID_POINTS},
             {"points_occlude", true, GLPICK_POINTS_OCCLUDE},
             {"points_on_surfaces", true, GLPICK_POINTS_ON_SURFACES}};

static const struct {
    const char *key;
    size_t offset;
    bool may_be_zero;
} lengths[] = {{"point_size", offsetof(glpick_style, point_size_px), false},
               {"line_width", offsetof(glpick_style, line_width_px), false},
               {"surface_tolerance", offsetof(glpick_style, surface_tolerance), true}};

static double *length_of(glpick_style *style, size_t index) {
    return (double *)((char *)style + lengths[index].offset);
}

static bool read_flags(const json_t *entry, glpick_style *style, glpick_error *error) {
    for (size_t i = 0; i < GP_COUNT_OF(flags); i++) {
        const json_t *value = json_object_get(entry, flags[i].key);
        bool on;
        if (!value)
            continue;
        if (!json_read_bool(value, &on, error))
            return FAIL_AT(error, "%s", flags[i].key);
        style->flags &= ~flags[i].flag;
        style->flags |= on == flags[i].sets_when ? flags[i].flag : 0;
    }
    return true;
}

bool entry_read_style(const json_t *entry, glpick_style *style, glpick_error *error) {
    for (size_t i = 0; i < GP_COUNT_OF(lengths); i++) {
        const json_t *value = json_object_get(entry, lengths[i].key);
        double *length = length_of(style, i);
        if (!value)
            continue;
        if (!json_read_number(value, length, error))
            return FAIL_AT(error, "%s", lengths[i].key);
        if (lengths[i].may_be_zero ? *length < 0 : *length <= 0)
            return FAIL_ARGUMENT(error, "%s: must be %s", lengths[i].key,
                                 lengths[i].may_be_zero ? "0 or more" : "above 0");
    }
    const json_t *cull = json_object_get(entry, "cull");
    uint32_t side = style->cull;
    if (cull && !json_read_choice(cull, cull_names, &side, error))
        return FAIL_AT(error, "cull");
    style->cull = (glpick_cull)side;
    return read_flags(entry, style, error);
}

bool entry_read_name_and_color(document *doc, const json_t *entry, document_object *object,
                               glpick_error *error) {
    const json_t *color = json_object_get(entry, "color");
    if (color && !json_read_numbers(color, object->color, 3, error))
        return FAIL_AT(error, "color");
    object->has_color |= color != NULL;
    for (int i = 0; i < 3; i++)
        if (object->color[i] < 0 || object->color[i] > 1)
            return FAIL_ARGUMENT(error, "color: expected red, green and blue from 0 to 1");

    const json_t *value = json_object_get(entry, "name");
    const char *name;
    if (!value)
        return true;
    if (!json_read_string(value, &name, error))
        return FAIL_AT(error, "name");
    object->name = gp_duplicate(&doc->allocator, name, strlen(name) + 1, 1);
    return object->name || FAIL_MEMORY(error);
}

static glpick_style style_of(const document *doc, uint32_t object) {
    glpick_style style = {GLPICK_SIZED(glpick_style)};
    /* It cannot fail, since a document's objects are never removed. */
    (void)glpick_object_get_style(doc->scene, doc->objects[object].handle, &style);
    return style;
}

bool document_set_style(document *doc, uint32_t object, const json_t *keys, glpick_error *error) {
    document_object changed = doc->objects[object];
    glpick_style style = style_of(doc, object);
    const bool done =
        entry_read_style(keys, &style, error) &&
        entry_read_name_and_color(doc, keys, &changed, error) &&
        scene_succeeded(doc->scene, glpick_object_set_style(doc->scene, changed.handle, &style),
                        error);
    if (changed.name != doc->objects[object].name)
        gp_free(&doc->allocator, done ? doc->objects[object].name : changed.name);
    if (done)
        doc->objects[object] = changed;
    return done;
}

void document_add_style_members(gp_text *out, const document *doc, uint32_t object) {
    glpick_style style = style_of(doc, object);
    if (doc->objects[object].has_color)
        text_member_numbers(out, "color", doc->objects[object].color, 3);
    text_member_string(out, "cull", named_value_name(cull_names, style.cull));
    for (size_t i = 0; i < GP_COUNT_OF(lengths); i++)
        text_member_number(out, lengths[i].key, *length_of(&style, i));
    for (size_t i = 0; i < GP_COUNT_OF(flags); i++) {
        text_member(out, flags[i].key);
        const bool is_set = style.flags & flags[i].flag;
        gp_text_add(out, is_set == flags[i].sets_when ? "true" : "false");
    }
}

bool document_set_colors(document *doc, uint32_t object, const uint8_t *rgba, size_t count,
                         bool of_faces, glpick_error *error) {
    const glpick_object_info info = object_info(doc, object);
    const uint32_t wanted =
        of_faces ? info.primitive_counts[GLPICK_DIMENSION_FACE] : info.vertex_count;
    if (count != wanted)
        return FAIL_ARGUMENT(error, "expected %u colours, one for each %s, not %zu", wanted,
                             of_faces ? "face" : "vertex", count);
    uint8_t *copy = gp_duplicate(&doc->allocator, rgba, count, 4);
    if (!copy)
        return FAIL_MEMORY(error);
    document_object *entry = &doc->objects[object];
    gp_free(&doc->allocator, entry->own_colors);
    entry->own_colors = copy;
    entry->is_all_black = false;
    entry->part.vertex_colors = of_faces ? NULL : copy;
    entry->part.face_colors = of_faces ? copy : NULL;
    return true;
}
