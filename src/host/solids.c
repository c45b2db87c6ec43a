#include "host/solids.h"

bool gp_solids_add(gp_solids *solids, const gp_allocator *allocator, const gp_camera *camera,
                   const gp_vec3 corners[3]) {
    if (!GP_RESERVE(allocator, solids->corners, solids->corners.count + 3))
        return false;
    gp_vec3 *added = solids->corners.items + solids->corners.count;
    bool in_range = true;
    for (int i = 0; i < 3; i++) {
        added[i] = gp_apply(&camera->to_world, corners[i]);
        in_range &= gp_in_range(added[i]);
    }
    solids->corners.count += in_range ? 3 : 0;
    return true;
}

glpick_status gp_solids_finish(gp_solids *solids, const gp_allocator *allocator,
                               const gp_camera *camera, glpick_error *error) {
    if (!solids->corners.count)
        return GLPICK_OK;
    solids->scene = glpick_scene_create(
        &(glpick_scene_desc){GLPICK_SIZED(glpick_scene_desc), .reallocate = allocator->reallocate,
                             .reallocate_context = allocator->context});
    if (!solids->scene)
        return GP_FAIL_MEMORY(error);
    const glpick_mesh_desc mesh = {
        GLPICK_SIZED(glpick_mesh_desc),     .mode = GLPICK_TRIANGLES,
        .flags = GLPICK_MESH_BORROW,        .position_type = GLPICK_DOUBLE,
        .positions = solids->corners.items, .vertex_count = solids->corners.count};
    const glpick_status status = glpick_scene_add(solids->scene, &mesh, NULL);
    if (status < 0)
        return GP_FAIL(error, status, "%s", glpick_scene_error(solids->scene));
    GP_TRY(gp_top_level_update(solids->scene, error));
    solids->ctx.camera = *camera;
    gp_query_context_begin(&solids->ctx, solids->scene, 0, 0);
    return GLPICK_OK;
}

bool gp_solids_hide(const gp_solids *solids, gp_vec3 at, double tolerance) {
    if (!solids->scene)
        return false;
    const gp_target target = {
        .at = at, .pixel = gp_to_pixel(&solids->ctx.camera, at), .surface_tolerance = tolerance};
    gp_occluder occluder = {0};
    return gp_faces_hide(&solids->ctx, &target, &occluder);
}

void gp_solids_free(gp_solids *solids, const gp_allocator *allocator) {
    glpick_scene_destroy(solids->scene);
    GP_RELEASE(allocator, solids->corners);
}
