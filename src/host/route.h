/* Chooses the programs that a draw goes through.
 *
 * It is issued again through the host's stages before the rasteriser, and our fragment shader.
 *
 * Where the host's fragment shader can discard or write depth, it goes first, into the mask. Our
 * program then keeps only the fragments that match the mask. One output is added to that shader,
 * for a key that says whose fragment survived. If the driver will not have that, the host's own
 * program draws the mask, and fragments are matched by depth. If it will not have our program
 * either, or there is no source, the mask's depths are all that we learn. */
#ifndef GP_HOST_ROUTE_H
#define GP_HOST_ROUTE_H

#include "host/replay.h"

typedef struct gp_route {
    bool masked;
    const gp_variant *mask; /* NULL for the host's own program */
    const gp_variant *records, *captures;
} gp_route;

/* Also notes in the replay's draw how much will be known of it. The variants have the host's
 * uniforms read. Fails for a draw that cannot be picked as the query needs. */
glpick_status gp_find_route(gp_replay *replay, gp_route *found);

#endif
