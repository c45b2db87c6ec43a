/* What a document holds, as JSON. */
#include "common/answers.h"

#include <string.h>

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

/* The keys of `health`. */
static const struct {
    const char *key;
    size_t offset;
} faults[] = {{"boundary_loops", offsetof(glpick_health, boundary_loops)},
              {"non_manifold_edges", offsetof(glpick_health, non_manifold_edges)},
              {"flipped_faces", offsetof(glpick_health, flipped_faces)},
              {"duplicate_faces", offsetof(glpick_health, duplicate_faces)},
              {"degenerate_faces", offsetof(glpick_health, degenerate_faces)},
              {"loose_vertices", offsetof(glpick_health, loose_vertices)}};

typedef struct fault_counts {
    uint64_t of[GP_COUNT_OF(faults)];
} fault_counts;

static void add_health(gp_text *out, const fault_counts *found) {
    text_member(out, "health");
    for (size_t i = 0; i < GP_COUNT_OF(faults); i++) {
        gp_text_printf(out, "%s\"%s\":", i ? "," : "{", faults[i].key);
        text_add_integer(out, found->of[i]);
    }
    gp_text_add(out, "}");
}

/* Adds an object's `health`, and adds its counts to `total`. */
static bool check_object(gp_text *out, const document *doc, uint32_t number, fault_counts *total,
                         glpick_error *error) {
    glpick_health health = {GLPICK_SIZED(glpick_health)};
    if (glpick_object_check(doc->scene, doc->objects[number].handle, &health, error) < 0)
        return FAIL_AT(error, "object %u", number);
    fault_counts own;
    for (size_t i = 0; i < GP_COUNT_OF(faults); i++) {
        uint32_t count;
        memcpy(&count, (const char *)&health + faults[i].offset, sizeof count);
        own.of[i] = count;
        total->of[i] += count;
    }
    add_health(out, &own);
    return true;
}

void object_add_info_members(gp_text *out, const document *doc, uint32_t number) {
    const document_object *object = &doc->objects[number];
    counts own = {0};
    const uint32_t instance_count = count_object(doc, number, false, &own);
    gp_text_printf(out, "\"object\":%u", number);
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
    gp_text_add(out, tag ? "]" : "");
}

bool document_add_info_members(gp_text *out, const document *doc, bool check, glpick_error *error) {
    counts total = {0};
    for (uint32_t i = 0; i < doc->object_count; i++)
        count_object(doc, i, true, &total);
    add_counts(out, &total);
    gp_text_add(out, ",\"objects\":[");
    fault_counts found = {{0}};
    for (uint32_t i = 0; i < doc->object_count; i++) {
        gp_text_add(out, i ? ",{" : "{");
        object_add_info_members(out, doc, i);
        if (check && !check_object(out, doc, i, &found, error))
            return false;
        gp_text_add(out, "}");
    }
    gp_text_add(out, "]");
    if (check)
        add_health(out, &found);

    double min[3], max[3];
    if (glpick_scene_bounds(doc->scene, min, max)) {
        gp_text_add(out, ",\"bounds\":{\"min\":");
        text_add_numbers(out, min, 3);
        text_member_numbers(out, "max", max, 3);
        gp_text_add(out, "}");
    }
    return true;
}
