/* Which element of a selection a hit names. */
#include "selection/element_check.h"
#include "selection/selection.h"

static bool is_face(const glpick_hit *hit) {
    return hit->kind >= GLPICK_KIND_TRIANGLE && hit->kind <= GLPICK_KIND_POLYGON;
}

/* False if the hit has no element of this kind. */
static bool find_key(const glpick_hit *hit, glpick_element_kind kind, uint64_t *key) {
    const uint32_t *ends = is_face(hit) ? hit->nearest_edge : hit->vertices;
    const bool on_primitive = hit->kind != GLPICK_KIND_BOUNDS;
    switch (kind) {
    case GLPICK_ELEMENT_VERTEX:
        *key = is_face(hit) ? hit->nearest_vertex : hit->vertices[0];
        return (is_face(hit) || hit->kind == GLPICK_KIND_POINT) && *key != GLPICK_NONE;
    case GLPICK_ELEMENT_EDGE:
        *key = gp_edge_key(ends[0], ends[1]);
        return (is_face(hit) || hit->kind == GLPICK_KIND_LINE) && ends[0] != ends[1];
    case GLPICK_ELEMENT_FACE:
        *key = hit->primitive;
        return is_face(hit) || (on_primitive && hit->dimension == GLPICK_DIMENSION_FACE);
    case GLPICK_ELEMENT_GROUP:
        *key = hit->tag;
        return on_primitive;
    default:
        *key = 0;
        return true;
    }
}

glpick_status glpick_hit_element(const glpick_hit *hit, glpick_element_kind kind,
                                 glpick_element *element, glpick_error *error) {
    glpick_hit read;
    uint64_t key;
    GP_TRY(gp_hit_read(hit, &read, error));
    GP_CHECK_ENUM(kind, GLPICK_ELEMENT_OBJECT, "element kind", error);
    if (!element)
        return GP_FAIL_ARGUMENT(error, "the place for the result is NULL");
    if (read.kind == GLPICK_MISS)
        return GP_FAIL_ARGUMENT(error, "a miss has no element");
    if (!find_key(&read, kind, &key))
        return GP_FAIL_ARGUMENT(error, "this hit has no %s", gp_kind_name(kind, false));
    *element = gp_element_of_key(read.object, read.instance, key, kind == GLPICK_ELEMENT_EDGE);
    return GLPICK_OK;
}

/* The library wrote the hit, so any fields that a newer caller has are results, and can be
 * ignored. */
glpick_status gp_hit_read(const glpick_hit *theirs, glpick_hit *ours, glpick_error *error) {
    GP_TRY(gp_struct_check(theirs, "glpick_hit", error));
    memset(ours, 0, sizeof *ours);
    memcpy(ours, theirs, theirs->struct_size < sizeof *ours ? theirs->struct_size : sizeof *ours);
    ours->struct_size = sizeof *ours;
    return GLPICK_OK;
}
