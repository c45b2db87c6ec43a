/* Decoding: from the IDs that were read back to the pieces that they name. */
#ifndef GP_ID_PASS_DECODE_H
#define GP_ID_PASS_DECODE_H

#include "id_pass/id_buffer.h"
#include "scene/query_context.h"

/* The object of an ID that is not the background, or NULL if the ID names nothing in the scene. */
static inline const gp_object *gp_id_object(const glpick_scene *scene, const gp_id *id) {
    const glpick_dimension dimension = gp_id_dimension(id);
    if (id->object - 1 >= scene->objects.count || dimension > GLPICK_DIMENSION_FACE)
        return NULL;
    const gp_object *object = &scene->objects.items[id->object - 1];
    const bool exists = object->mesh && id->instance < object->instance_count &&
                        !gp_instance_is_collapsed(object, id->instance) &&
                        id->piece < object->mesh->primitives[dimension].piece_count &&
                        gp_id_dot(id) <= dimension + 1u;
    return exists ? object : NULL;
}

glpick_status gp_fail_id(const gp_id *id, glpick_error *error);
/* Fails unless each ID is the background or names a piece of the scene that a pass of this content
 * draws. The calls below take only IDs that have passed. */
glpick_status gp_check_ids(const glpick_scene *scene, const gp_id *ids, size_t count,
                           unsigned content, glpick_error *error);

/* The ID at a pixel. NULL for the background, outside the buffer, and where nothing was drawn. */
static inline const gp_id *gp_owner_at(const gp_id_buffer *buffer, int32_t x, int32_t y) {
    const gp_id *id =
        buffer->pixels && gp_rectangle_has(buffer->area, x, y) ? gp_id_at(buffer, x, y) : NULL;
    return id && id->object ? id : NULL;
}

/* The piece that an ID names. It points to `instance`, which is kept if it is the right one. */
static inline gp_piece_view gp_decode(const gp_query_context *ctx, const gp_source *source,
                                      const gp_id *id, gp_instance_view *instance) {
    const gp_object *object = &source->scene->objects.items[id->object - 1];
    if (instance->object != object || instance->number != id->instance)
        *instance = gp_view_instance(ctx, object, id->instance);
    return gp_view_piece(instance, gp_id_dimension(id), id->piece);
}

/* Gets one piece, and returns false to end the search. `dot` is 0, or if only a vertex's dot was
 * read back, that corner plus 1. */
typedef bool (*gp_piece_fn)(void *data, const gp_piece_view *piece, uint32_t dot);

/* Decodes the IDs of a set of dimensions, in square rings from a pixel outward as far as
 * `*radius_px`, which `visit` may shrink. Most repeats are left out. False if `visit` ended the
 * scan. A search for elements adds GP_VERTEX_DOTS to the set, and gets the dots too. With pixels
 * only, it also gets all the triangles of a quad or a polygon, since a thin one may own no pixel.
 */
bool gp_scan_ids(const gp_query_context *ctx, const gp_source *source, const gp_id_buffer *buffer,
                 gp_vec2 center, const double *radius_px, unsigned dimensions, gp_piece_fn visit,
                 void *data);

#endif
