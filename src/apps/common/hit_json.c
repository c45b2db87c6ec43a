#include "common/answers.h"

#include "base/vector.h"
#include "common/query_words.h"

#include <stdlib.h>

const char *hit_kind_name(glpick_kind kind) {
    static const char *const names[] = {
        [GLPICK_MISS] = "miss",         [GLPICK_KIND_POINT] = "point",
        [GLPICK_KIND_LINE] = "line",    [GLPICK_KIND_TRIANGLE] = "triangle",
        [GLPICK_KIND_QUAD] = "quad",    [GLPICK_KIND_POLYGON] = "polygon",
        [GLPICK_KIND_BOUNDS] = "bounds"};
    return names[kind];
}

void gltf_origin_add_json_members(gp_text *out, const document_object *object) {
    const glpick_part_info *part = &object->part;
    if (!object->source || part->node == GLPICK_NONE)
        return;
    text_member_integer(out, "node", part->node);
    text_member_string(out, "node_name", part->node_name);
    text_member_integer(out, "mesh", part->mesh);
    text_member_string(out, "mesh_name", part->mesh_name);
    text_member_integer(out, "mesh_primitive", part->mesh_primitive);
}

/* Thousands of objects may inherit these from one node, so only a hit has them. */
static void add_lineage_members(gp_text *out, const glpick_part_info *part) {
    for (size_t i = 0; i < part->node_path_count; i++) {
        gp_text_add(out, i ? "," : ",\"node_path\":[");
        text_add_json(out, part->node_path[i]);
    }
    gp_text_add(out, part->node_path_count ? "]" : "");
    if (part->extras) {
        text_member(out, "extras");
        text_add_json_value(out, part->extras);
    }
}

static void add_corner(gp_text *out, size_t place, const double xyz[3]) {
    gp_text_add(out, place ? "," : "");
    text_add_numbers(out, xyz, 3);
}

/* A hit has room for four corners, so a larger face is read from the scene. False on failure. */
static bool add_large_face(gp_text *out, glpick_scene *scene, const glpick_hit *hit,
                           uint32_t *vertices) {
    double matrix[16], xyz[3];
    if (glpick_object_get_primitive(scene, hit->object, hit->dimension, hit->primitive, vertices,
                                    hit->vertex_count, NULL) < 0 ||
        glpick_object_get_matrix(scene, hit->object, hit->instance, matrix) < 0)
        return false;
    const gp_affine to_world = gp_affine_load(matrix);
    text_member_indices(out, "vertices", vertices, hit->vertex_count);
    text_member(out, "corners");
    gp_text_add(out, "[");
    for (size_t i = 0; i < hit->vertex_count; i++) {
        if (glpick_object_get_positions(scene, hit->object, vertices[i], 1, xyz) < 0)
            return false;
        gp_vec3_store(xyz, gp_apply(&to_world, gp_vec3_load(xyz)));
        add_corner(out, i, xyz);
    }
    gp_text_add(out, "]");
    return true;
}

static void add_vertices_and_corners(gp_text *out, const document *doc, const glpick_hit *hit) {
    if (hit->vertex_count > GP_COUNT_OF(hit->vertices)) {
        uint32_t *vertices = calloc(hit->vertex_count, sizeof *vertices);
        if (!vertices || !add_large_face(out, doc->scene, hit, vertices))
            out->failed = true;
        free(vertices);
        return;
    }
    text_member_indices(out, "vertices", hit->vertices, hit->vertex_count);
    text_member(out, "corners");
    gp_text_add(out, "[");
    for (size_t i = 0; i < hit->vertex_count; i++)
        add_corner(out, i, hit->corners[i]);
    gp_text_add(out, "]");
}

static void add_face_members(gp_text *out, const glpick_hit *hit) {
    text_member_numbers(out, "normal", hit->normal, 3);
    text_member(out, "back_facing");
    gp_text_add(out, hit->back_facing ? "true" : "false");
    text_member_integer(out, "nearest_vertex", hit->nearest_vertex);
    text_member_indices(out, "nearest_edge", hit->nearest_edge, 2);
    text_member(out, "weights");
    for (uint32_t corner = 0; corner < hit->vertex_count; corner++) {
        double weight = 0;
        for (int i = 0; i < 3; i++)
            weight += hit->weight_corners[i] == corner ? hit->weights[i] : 0;
        gp_text_add(out, corner ? "," : "[");
        text_add_number(out, weight);
    }
    gp_text_add(out, "]");
    if (hit->has_uv)
        text_member_numbers(out, "uv", hit->uv, 2);
}

void hit_add_json(gp_text *out, const document *doc, const glpick_hit *hit) {
    if (hit->kind == GLPICK_MISS) {
        gp_text_add(out, "{\"hit\":false}");
        return;
    }
    const document_object *object = &doc->objects[hit->object.index];
    gp_text_add(out, "{\"hit\":true");
    text_member_string(out, "kind", hit_kind_name(hit->kind));
    text_member_integer(out, "object", hit->object.index);
    text_member_string(out, "name", object->name);
    text_member_integer(out, "instance", hit->instance);
    text_member_integer(out, "primitive", hit->primitive);
    text_member_integer(out, "dimension", hit->dimension);
    add_vertices_and_corners(out, doc, hit);
    text_member_numbers(out, "position", hit->position, 3);
    text_member_numbers(out, "local_position", hit->local_position, 3);
    text_member_number(out, "depth", hit->depth);
    text_member_number(out, "window_depth", hit->window_depth);
    text_member_number(out, "distance", hit->distance_px);
    if (hit->snap)
        text_member_string(out, "snap", named_value_name(snap_names, hit->snap));
    if (hit->tag != GLPICK_NONE) {
        text_member_integer(out, "tag", hit->tag);
        text_member_string(out, "group", document_group_name(doc, hit->object.index, hit->tag));
    }
    gltf_origin_add_json_members(out, object);
    add_lineage_members(out, &object->part);
    if (hit->kind >= GLPICK_KIND_TRIANGLE && hit->kind <= GLPICK_KIND_POLYGON)
        add_face_members(out, hit);
    gp_text_add(out, "}");
}
