/* info. */
#include "cli/commands.h"
#include "common/answers.h"

typedef struct counts {
    uint64_t vertices;
    uint64_t primitives[3]; /* by glpick_dimension */
} counts;

/* The first members of an object. */
static void add_counts(gp_text *out, const counts *sum) {
    gp_text_add(out, "\"vertices\":");
    text_add_integer(out, sum->vertices);
    text_member_integer(out, "faces", sum->primitives[GLPICK_DIMENSION_FACE]);
    text_member_integer(out, "lines", sum->primitives[GLPICK_DIMENSION_LINE]);
    text_member_integer(out, "points", sum->primitives[GLPICK_DIMENSION_POINT]);
}

static void count_object(const glpick_object_info *info, uint64_t times, counts *sum) {
    sum->vertices += times * info->vertex_count;
    for (int i = 0; i < 3; i++)
        sum->primitives[i] += times * info->primitive_counts[i];
}

static void add_object(gp_text *out, const document *doc, uint32_t number,
                       const glpick_object_info *info) {
    const document_object *object = &doc->objects[number];
    counts own = {0};
    count_object(info, 1, &own);
    gp_text_printf(out, "%s{\"object\":%u", number ? "," : "", number);
    text_member_string(out, "name", object->name);
    text_member_string(out, "file", object->source ? object->source->path : NULL);
    text_member_string(out, "mode", object->draw_mode);
    gltf_origin_add_json_members(out, object);
    text_member_integer(out, "instances", info->instance_count);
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
    (void)wanted;
    const document *doc = state->doc;
    counts total = {0};
    gp_text objects = {0};
    for (uint32_t i = 0; i < doc->object_count; i++) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        const glpick_status status =
            glpick_object_get_info(doc->scene, doc->objects[i].handle, &info);
        if (status != GLPICK_OK) {
            gp_text_free(&objects);
            return FAIL(error, status, "%s", glpick_scene_error(doc->scene));
        }
        count_object(&info, info.instance_count, &total);
        add_object(&objects, doc, i, &info);
    }
    gp_text_add(out, "{");
    add_counts(out, &total);
    gp_text_printf(out, ",\"objects\":[%s]", gp_text_string(&objects));
    out->failed |= objects.failed;
    gp_text_free(&objects);

    scene_box box;
    if (glpick_scene_bounds(doc->scene, box.min, box.max)) {
        gp_text_add(out, ",\"bounds\":{\"min\":");
        text_add_numbers(out, box.min, 3);
        text_member_numbers(out, "max", box.max, 3);
        gp_text_add(out, "}");
    }
    text_member(out, "camera");
    camera_add_json(out, &state->current.fitted);
    gp_text_add(out, "}");
    return true;
}
