#include "id_pass/decode.h"

/* The size of the direct-mapped cache that drops repeated IDs. */
enum { RECENT_IDS = 16 };

glpick_status gp_fail_id(const gp_id *id, glpick_error *error) {
    return GP_FAIL(error, GLPICK_ERROR_GL,
                   "the driver returned an ID that the scene does not have: object %u, instance "
                   "%u, piece %u",
                   id->object - 1, id->instance, id->piece);
}

glpick_status gp_check_ids(const glpick_scene *scene, const gp_id *ids, size_t count,
                           unsigned content, glpick_error *error) {
    for (const gp_id *id = ids; id != ids + count; id++)
        if (id->object && !(gp_id_object(scene, id) && content >> gp_id_dimension(id) & 1))
            return gp_fail_id(id, error);
    return GLPICK_OK;
}

typedef struct id_scan {
    const gp_query_context *ctx;
    const gp_source *source;
    bool whole_faces;
    gp_piece_fn visit;
    void *data;
    gp_instance_view instance;
    gp_id recent[RECENT_IDS];
} id_scan;

static bool visit_id(id_scan *scan, gp_id id) {
    uint32_t end = id.piece + 1;
    if (scan->whole_faces && !gp_id_dot(&id) && gp_id_dimension(&id) == GLPICK_DIMENSION_FACE) {
        const gp_mesh *mesh = scan->source->scene->objects.items[id.object - 1].mesh;
        const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
        const uint32_t face = gp_piece_primitive(faces, id.piece);
        id.piece = gp_first_piece(faces, face);
        end = gp_first_piece(faces, face + 1);
    }
    gp_id *recent = &scan->recent[id.piece % RECENT_IDS];
    if (memcmp(recent, &id, sizeof id) == 0)
        return true;
    for (*recent = id; id.piece < end; id.piece++) {
        const gp_piece_view piece = gp_decode(scan->ctx, scan->source, &id, &scan->instance);
        if (!scan->visit(scan->data, &piece, gp_id_dot(&id)))
            return false;
    }
    return true;
}

bool gp_scan_ids(const gp_query_context *ctx, const gp_source *source, const gp_id_buffer *buffer,
                 gp_vec2 center, const double *radius_px, unsigned dimensions, gp_piece_fn visit,
                 void *data) {
    const gp_rectangle area = buffer->area;
    if (!buffer->pixels || !dimensions)
        return true;
    const int32_t center_x = (int32_t)gp_clamp(center.x, 0, ctx->camera.width - 1);
    const int32_t center_y = (int32_t)gp_clamp(center.y, 0, ctx->camera.height - 1);
    const double last_ring = gp_max(gp_max(center_x - area.x, area.x + area.width - 1 - center_x),
                                    gp_max(center_y - area.y, area.y + area.height - 1 - center_y));
    const bool dots = dimensions & GP_VERTEX_DOTS;
    id_scan scan = {ctx, source, dots && source->pixels_only, .visit = visit, .data = data};
    for (int32_t ring = 0; ring <= gp_min(*radius_px, last_ring); ring++)
        for (int32_t y = center_y - ring; y <= center_y + ring; y++) {
            const int32_t stride = y == center_y - ring || y == center_y + ring ? 1 : 2 * ring;
            for (int32_t x = center_x - ring; x <= center_x + ring; x += stride) {
                const gp_id *id = gp_owner_at(buffer, x, y);
                if (id && dimensions >> gp_id_dimension(id) & 1 && (dots || !gp_id_dot(id)) &&
                    !visit_id(&scan, *id))
                    return false;
            }
        }
    return true;
}
