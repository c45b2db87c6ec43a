/* Which elements lie in a region. */
#ifndef GP_REGION_REGION_H
#define GP_REGION_REGION_H

#include "pick/shadow_ray.h"
#include "region/shape.h"
#include "selection/key_set.h"

typedef struct gp_region_query {
    const gp_query_context *ctx;
    const gp_region_shape *shape;
    glpick_element_kind kind;
    glpick_rule rule;
    bool through;
    gp_conditions conditions;
    /* NULL, or the instances that are known to be selected whole. They then only hide. */
    const gp_key_set *settled;
} gp_region_query;

/* An object's number in a set of results. Objects that were decoded from host draws come after the
 * scene's. */
static inline uint32_t gp_found_number(const gp_query_context *ctx, const gp_object *object) {
    return object->handle.index + (object->decoded ? (uint32_t)ctx->scene->objects.count : 0);
}

static inline const gp_object *gp_found_object(const gp_query_context *ctx, uint32_t number) {
    const size_t own = ctx->scene->objects.count;
    return number < own ? &ctx->scene->objects.items[number]
                        : &ctx->sources[GP_HOST_SOURCE].scene->objects.items[number - own];
}

static inline bool gp_region_wants(const gp_region_query *query, const gp_instance_view *instance) {
    return gp_is_pickable(instance->object) &&
           !(query->settled &&
             gp_set_has_instance(query->settled, gp_found_number(query->ctx, instance->object),
                                 instance->number));
}

/* The key of a primitive's group, or of its object. */
static inline uint32_t gp_group_key(const gp_region_query *query, const gp_primitives *list,
                                    uint32_t primitive) {
    return query->kind == GLPICK_ELEMENT_GROUP ? gp_primitive_tag(list, primitive) : 0;
}

/* These two fill an empty set and sort it, and are false if memory runs out. */

/* Selects vertices, edges or faces. By GLPICK_TOUCH it also selects groups or objects, as those of
 * the primitives that it finds. */
bool gp_select_elements(const gp_region_query *query, gp_key_set *found);
/* Selects groups or objects, by any rule. */
bool gp_select_groups(const gp_region_query *query, gp_key_set *found);

/* Whether all of one element of a piece is in view and in the region. */
bool gp_region_holds(const gp_region_query *query, const gp_piece_view *piece,
                     glpick_dimension dimension, uint32_t first_corner);
/* Whether some of a triangle's clipped polygon is in the region. Touching it along a line is not
 * enough, unless the triangle is seen edge on. */
bool gp_region_touches(const gp_region_query *query, const gp_vec3 corners[3],
                       const gp_clipped_polygon *polygon);

#endif
