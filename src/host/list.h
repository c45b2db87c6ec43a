/* A list of draws that the host has described. Each has its state set as described, and is then
 * replayed as a recorded one is. */
#ifndef GP_HOST_LIST_H
#define GP_HOST_LIST_H

#include "host/pass.h"

typedef struct gp_listed_draw {
    glpick_host_draw desc;
    glpick_style style;
    uint32_t number;
} gp_listed_draw;

/* Only those that the query sees. All zero is an empty one. */
typedef struct gp_draw_descs {
    GP_ARRAY(gp_listed_draw) list;
    gp_scene_traits traits;
} gp_draw_descs;

/* The result needs freeing even if this fails. */
glpick_status gp_list_read(gp_draw_descs *draws, gp_host *host, const gp_query_context *ctx,
                           const glpick_host_draw *given, size_t count);
void gp_list_free(gp_draw_descs *draws, const gp_host *host);
/* Fails if a draw that may answer cannot name its vertices, on this context. */
glpick_status gp_list_check_narrowing(const gp_draw_descs *draws, const gp_host *host);
glpick_status gp_list_replay(const gp_draw_descs *draws, gp_host_pass *pass);

#endif
