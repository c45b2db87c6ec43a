#include "viewer/model/surface_fit.h"

#include <glpick/ray.h>

void surface_fit_request(surface_fit *fit, glpick_picker *picker) {
    gp_lock_acquire(&fit->lock);
    fit->picker = picker;
    (void)gp_atomic_exchange(&fit->pending, picker != NULL);
    gp_lock_release(&fit->lock);
}

bool surface_fit_is_pending(surface_fit *fit) {
    return gp_atomic_load(&fit->pending);
}

void surface_fit_finish(surface_fit *fit) {
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    gp_lock_acquire(&fit->lock);
    /* Any query will do. If it fails, the next one tries again and tells the user. */
    if (surface_fit_is_pending(fit))
        (void)glpick_cast_ray(fit->picker, &(glpick_ray){.direction = {0, 0, 1}}, NULL, &hit);
    (void)gp_atomic_exchange(&fit->pending, false);
    gp_lock_release(&fit->lock);
}
