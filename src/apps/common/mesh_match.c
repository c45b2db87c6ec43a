#include "common/mesh_match.h"

#include "common/json_input.h"

#include <inttypes.h>
#include <string.h>

/* A position may be this share of the scene's size off, since spreadsheets round numbers. */
#define POSITION_TOLERANCE 0.01

enum { HASH_SIZE = 17 };

/* FNV-1a, with a 32-bit number for each step: every face's corner count, and then its vertices.
 * Files store the result, so it must never change. */
static bool hash_faces(const document *doc, uint32_t object, char digits[HASH_SIZE]) {
    const uint32_t count = object_info(doc, object).primitive_counts[GLPICK_DIMENSION_FACE];
    uint64_t hash = 0xCBF29CE484222325u;
    number_list loop = {0};
    bool ok = true;
    for (uint32_t face = 0; ok && face < count; face++) {
        ok = list_primitive_vertices(&loop, doc->scene, doc->objects[object].handle,
                                     GLPICK_DIMENSION_FACE, face);
        for (size_t i = 0; i <= loop.count; i++)
            hash = (hash ^ (i ? loop.items[i - 1] : loop.count)) * 0x100000001B3u;
    }
    GP_RELEASE(NULL, loop);
    snprintf(digits, HASH_SIZE, "%016" PRIx64, hash);
    return ok;
}

void mesh_record_add_json(gp_text *out, const document *doc, uint32_t object) {
    const glpick_object_info info = object_info(doc, object);
    char hash[HASH_SIZE];
    out->failed |= !hash_faces(doc, object, hash);
    gp_text_printf(out, "{\"object\":%u,\"vertices\":%u,\"faces\":%u,\"topology\":\"%s\"}", object,
                   info.vertex_count, info.primitive_counts[GLPICK_DIMENSION_FACE], hash);
}

bool mesh_match_record(mesh_match *match, const document *doc, const json_t *entry,
                       glpick_error *error) {
    static const char *const keys[] = {"object", "vertices", "faces"};
    uint32_t saved[GP_COUNT_OF(keys)];
    const char *saved_hash;
    for (size_t i = 0; i < GP_COUNT_OF(keys); i++)
        if (!json_read_index(json_object_get(entry, keys[i]), &saved[i], error))
            return FAIL_AT(error, "%s", keys[i]);
    if (!json_read_string(json_object_get(entry, "topology"), &saved_hash, error))
        return FAIL_AT(error, "topology");
    const uint32_t object = saved[0];
    char hash[HASH_SIZE];
    if (object >= doc->object_count || *match->warning)
        return true;
    if (!hash_faces(doc, object, hash))
        return FAIL_MEMORY(error);
    const glpick_object_info info = object_info(doc, object);
    const uint32_t faces = info.primitive_counts[GLPICK_DIMENSION_FACE];
    if (saved[1] != info.vertex_count || saved[2] != faces)
        snprintf(
            match->warning, sizeof match->warning,
            "it was saved on a mesh of another topology, with %u vertices and %u faces; object "
            "%u has %u and %u",
            saved[1], saved[2], object, info.vertex_count, faces);
    else if (strcmp(hash, saved_hash) != 0)
        snprintf(match->warning, sizeof match->warning,
                 "it was saved on a mesh of another topology: the faces of object %u have other "
                 "vertices",
                 object);
    else if (faces && !GP_PUSH(NULL, match->same_objects, object))
        return FAIL_MEMORY(error);
    match->is_certain = *match->warning;
    return true;
}

void mesh_match_position(mesh_match *match, const document *doc, const glpick_element *element,
                         const double saved[3], gp_vec3 now) {
    const double distance = gp_distance(gp_vec3_load(saved), now);
    if (*match->warning || !(distance > POSITION_TOLERANCE * gp_aabb_diagonal(doc->box)))
        return;
    for (size_t i = 0; i < match->same_objects.count; i++)
        if (match->same_objects.items[i] == element->object.index)
            return;
    snprintf(match->warning, sizeof match->warning,
             "it may have been saved on a mesh of another topology: a position in it is %.4g away "
             "from where its numbers lie in object %u",
             distance, element->object.index);
}
