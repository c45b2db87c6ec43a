/* The framebuffers of host draws. Each call that binds one leaves it as the draw framebuffer. */
#ifndef GP_HOST_TARGETS_H
#define GP_HOST_TARGETS_H

#include "host/host.h"

/* The target is then at least this large. */
glpick_status gp_bind_record_target(gp_host *host, glpick_dimension dimension, int32_t width,
                                    int32_t height);
/* Turns the bound record target's colour buffers on or off. */
void gp_set_record_buffers(const gp_gl *gl, bool on);
/* Deletes the record targets that are too large to keep for the next pick. */
void gp_trim_targets(gp_host *host);

/* If the mask is smaller than `needed`, it grows to `wanted`. Both are a width and a height.
 * `exact_height` may be 0. Without `keys`, only depth is drawn. */
glpick_status gp_bind_mask_target(gp_host *host, const int32_t needed[2], const int32_t wanted[2],
                                  int32_t exact_height, bool keys);

/* The host's bindings on the two texture units that the mask is lent. */
typedef struct gp_mask_units {
    GLint first, active, textures[2], samplers[2];
} gp_mask_units;
void gp_lend_mask_units(const gp_host *host, gp_mask_units *units);
void gp_return_mask_units(const gp_gl *gl, const gp_mask_units *units);

void gp_free_targets(gp_host *host);

#endif
