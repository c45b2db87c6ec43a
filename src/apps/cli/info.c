/* The command info. */
#include "cli/commands.h"
#include "common/answers.h"

typedef struct counts {
    uint64_t vertices;
    uint64_t primitives[3]; /* by glpick_dimension */
} counts;

/* Adds no comma before its first member. */
static void add_counts(gp_text *out, const counts *sum) {
    gp_text_add(out, "\"vertices\":");
    text_add_integer(out, sum->vertices);
    text_member_integer(out, "faces", sum->primitives[GLPICK_DIMENSION_FACE]);
    text_member_integer(out, "lines", sum->primitives[GLPICK_DIMENSION_LINE]);
    text_member_integer(out, "points", sum->primitives[GLPICK_DIMENSION_POINT]);
}

/* Adds an object's counts to `sum`, for all of its instances or for one. Returns their number. */
static uint32_t count_object(const document *doc, uint32_t number, bool all_instances,
                             counts *sum) {
    glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
    /* It cannot fail, since a document's objects are never removed. */
    (void)glpick_object_get_info(doc->scene, doc->objects[number].handle, &info);
    const uint64_t times = all_instances ? info.instance_count : 1;
    sum->vertices += times * info.vertex_count;
    for (int i = 0; i < 3; i++)
        sum->primitives[i] += times * info.primitive_counts[i];
    return info.instance_count;
}

static void add_object(gp_text *out, const document *doc, uint32_t number) {
    const document_object *object = &doc->objects[number];
    counts own = {0};
    const uint32_t instance_count = count_object(doc, number, false, &own);
    gp_text_printf(out, "%s{\"object\":%u", number ? "," : "", number);
    text_member_string(out, "name", object->name);
    text_member_string(out, "file", object->source ? object->source->path : NULL);
    text_member_string(out, "mode", object->draw_mode);
    gltf_origin_add_json_members(out, object);
    text_member_integer(out, "instances", instance_count);
    gp_text_add(out, ",");
    add_counts(out, &own);
    const char *group;
    uint32_t tag = 0;
    for (; (group = document_group_name(doc, number, tag)); tag++) {
        gp_text_add(out, tag ? "," : ",\"groups\":[");
        text_add_json(out, group);
    }
    gp_text_add(out, tag ? "]}" : "}");
}

bool answer_info(session *state, const request *wanted, gp_text *out, glpick_error *error) {
    (void)wanted, (void)error;
    const document *doc = state->doc;
    counts total = {0};
    for (uint32_t i = 0; i < doc->object_count; i++)
        count_object(doc, i, true, &total);
    gp_text_add(out, "{");
    add_counts(out, &total);
    gp_text_add(out, ",\"objects\":[");
    for (uint32_t i = 0; i < doc->object_count; i++)
        add_object(out, doc, i);
    gp_text_add(out, "]");

    double min[3], max[3];
    if (glpick_scene_bounds(doc->scene, min, max)) {
        gp_text_add(out, ",\"bounds\":{\"min\":");
        text_add_numbers(out, min, 3);
        text_member_numbers(out, "max", max, 3);
        gp_text_add(out, "}");
    }
    text_member(out, "camera");
    camera_add_json(out, &state->current.fitted);
    gp_text_add(out, "}");
    return true;
}
