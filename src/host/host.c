#include "host/host.h"

#include "host/targets.h"

uint32_t gp_host_features(const gp_host *host) {
    if (!host->id_pass)
        return 0;
    const gp_gl *gl = gp_host_gl(host);
    const uint32_t of_desktop = GLPICK_HOST_CAN_NARROW | GLPICK_HOST_CAN_ADJACENCY |
                                GLPICK_HOST_CAN_BASE_VERTEX | GLPICK_HOST_CAN_RESTART_INDEX;
    return GLPICK_HOST_CAN_DRAW | (gp_gl_has(gl, GP_GL_DESKTOP) ? of_desktop : 0) |
           (gp_gl_has(gl, GP_GL_PATCHES) ? GLPICK_HOST_CAN_PATCHES : 0u) |
           (gp_gl_has(gl, GP_GL_BASE_INSTANCE) ? GLPICK_HOST_CAN_BASE_INSTANCE : 0u) |
           (gp_gl_has(gl, GP_GL_CLIP_DISTANCES) ? GLPICK_HOST_CAN_CLIP_DISTANCES : 0u);
}

void gp_host_free(gp_host *host) {
    while (host->programs)
        glpick_host_program_destroy(host->programs);
    if (host->id_pass)
        gp_free_targets(host);
}
