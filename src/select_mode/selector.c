/* Creating a selector, and setting its view and its pick window. */
#include "select_mode/selector.h"

#include "scene/scene.h"

glpick_selector *glpick_selector_create(glpick_scene *scene) {
    const gp_allocator allocator = scene ? scene->allocator : (gp_allocator){0};
    glpick_selector *selector = gp_allocate_zeroed(&allocator, 1, sizeof *selector);
    if (selector) {
        selector->scene = scene;
        selector->allocator = allocator;
    }
    return selector;
}

void glpick_selector_destroy(glpick_selector *selector) {
    if (!selector)
        return;
    const gp_allocator allocator = selector->allocator;
    GP_RELEASE(&allocator, selector->hits);
    GP_RELEASE(&allocator, selector->corners);
    GP_RELEASE(&allocator, selector->triangles);
    GP_RELEASE(&allocator, selector->immediate.vertices);
    gp_free(&allocator, selector);
}

const char *glpick_selector_error(const glpick_selector *selector) {
    return selector ? selector->error.message : "the selector is NULL";
}

glpick_status glpick_selector_set_view(glpick_selector *selector, const glpick_view *view) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    glpick_view read;
    gp_camera camera;
    GP_TRY(GP_STRUCT_READ(glpick_view, &read, view, &selector->error));
    GP_TRY(gp_camera_from_view(&camera, &read, &selector->error));
    selector->has_view = true;
    selector->camera = camera;
    selector->viewport_top_left =
        (gp_vec2){read.viewport[0], (double)read.viewport[1] + read.viewport[3]};
    return GLPICK_OK;
}

glpick_status glpick_pick_matrix(glpick_selector *selector, double x, double y, double width,
                                 double height) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (!gp_in_range((gp_vec3){x, y, 0}) || !gp_in_range((gp_vec3){width, height, 0}))
        return GP_FAIL_ARGUMENT(&selector->error,
                                "the pick window has a number that is NaN, infinite or above 1e30");
    if (width <= 0 || height <= 0)
        return GP_FAIL_ARGUMENT(&selector->error,
                                "the pick window's width and height must be positive");
    selector->has_window = true;
    selector->window_min = (gp_vec2){x - width / 2, y - height / 2};
    selector->window_max = (gp_vec2){x + width / 2, y + height / 2};
    return GLPICK_OK;
}
