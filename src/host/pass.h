/* Host draws as a source of primitives, for one query.
 *
 * The draws are issued again with our stages added, and each pixel reports the corners of the
 * primitive that owns it. A region also captures the primitives that own no pixel. What comes back
 * is built into a small scene, which the searchers and the region code treat as they do any other.
 */
#ifndef GP_HOST_PASS_H
#define GP_HOST_PASS_H

#include "base/pool.h"
#include "host/records.h"
#include "id_pass/readback.h"

/* All zero is one with no draws. */
typedef struct gp_host_pass {
    gp_host *host;
    gp_pool pool;
    gp_allocator allocator; /* the pool's, for `primitives` and the arrays after it */
    const gp_query_context *ctx;
    gp_projection projection;
    int32_t viewport_x, viewport_y;
    gp_draws draws;
    gp_id_window window;
    GP_ARRAY(gp_host_primitive) primitives; /* as they came back, with repeats */

    /* The scene that they make, and the arrays that it borrows. */
    glpick_scene *scene;
    GP_ARRAY(gp_decoded) objects;
    gp_decoded_primitive *facts;
    gp_vec3 *positions;
    uint32_t *vertex_numbers, *indices;
} gp_host_pass;

/* Reads the draws into an empty pass. `ctx` is for `view`, and must stay where it is. The pass
 * needs freeing even if this fails. */
glpick_status gp_host_pass_begin(gp_host_pass *pass, gp_host *host, const gp_query_context *ctx,
                                 const glpick_view *view, const glpick_host_draw *draws,
                                 size_t count);
void gp_host_pass_free(gp_host_pass *pass, bool has_context);

/* Draws a set of dimensions, and starts reading them back without waiting. */
glpick_status gp_host_pass_draw(gp_host_pass *pass, gp_rectangle area, unsigned dimensions);
/* Gets every primitive that may touch the area, whether or not it owns a pixel or is culled, of the
 * draws that have corners and may answer or hide. With `whole`, it gets all of each such draw. It
 * waits for the GPU. */
glpick_status gp_host_pass_capture(gp_host_pass *pass, gp_rectangle area, bool whole,
                                   unsigned dimensions);
/* Decodes what has come back, and adds it to the context as its GP_HOST_SOURCE. It waits for the
 * GPU, unless a fence has said that there is no need. */
glpick_status gp_host_pass_add_source(gp_host_pass *pass, gp_query_context *ctx);

#endif
