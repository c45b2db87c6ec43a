#include "select_mode/volume.h"

#include "geometry/clip.h"
#include "geometry/intersect.h"
#include "scene/scene.h"

#include <assert.h>

void gp_pick_volume_place(gp_pick_volume *volume, const glpick_selector *selector,
                          const gp_affine *to_world, glpick_cull cull) {
    const gp_camera *camera = &selector->camera;
    assert(camera->width > 0);
    const gp_vec2 origin = selector->viewport_top_left;
    gp_vec2 min = {0, 0}, max = {camera->width, camera->height};
    if (selector->has_window) {
        min = (gp_vec2){selector->window_min.x - origin.x, origin.y - selector->window_max.y};
        max = (gp_vec2){selector->window_max.x - origin.x, origin.y - selector->window_min.y};
    }
    volume->camera = camera;
    volume->to_raster = gp_compose(&camera->to_raster, to_world);
    volume->cull = cull;
    volume->mirrored = gp_determinant(to_world) < 0;
    gp_screen_rectangle(camera, min, max, volume->planes);
    volume->planes[4] = camera->near_plane;
    volume->planes[5] = camera->far_plane;
    volume->plane_count = 6;
    for (int i = 0; i < volume->plane_count; i++)
        volume->planes[i] = gp_pull_back(volume->planes[i], &volume->to_raster);
    for (int i = 0; selector->scene && i < selector->scene->clip_plane_count; i++)
        volume->planes[volume->plane_count++] =
            gp_pull_back(selector->scene->clip_planes[i], to_world);
}

static bool is_wholly_outside(gp_plane plane, const gp_vec3 *corners, int count) {
    for (int i = 0; i < count; i++)
        if (gp_plane_at(plane, corners[i]) >= 0)
            return false;
    return true;
}

/* As in OpenGL, the front is counter-clockwise in the window, even if the view mirrors. Only a
 * mirroring model transform swaps the sides. */
static bool is_culled(const gp_pick_volume *volume, const gp_vec3 corners[3]) {
    gp_vec3 seen[3];
    for (int i = 0; i < 3; i++)
        seen[i] = gp_apply(&volume->to_raster, corners[i]);
    const gp_vec3 normal = gp_triangle_normal(seen[0], seen[1], seen[2]);
    const double clockwise = gp_facing(volume->camera, normal, seen[0]);
    const bool front = volume->mirrored ? clockwise > 0 : clockwise < 0;
    return volume->cull == (front ? GLPICK_CULL_FRONT : GLPICK_CULL_BACK);
}

bool gp_pick_volume_depths(const gp_pick_volume *volume, const gp_vec3 corners[3], int count,
                           gp_depth_range *depths) {
    assert(count >= 1 && count <= 3);
    for (int i = 0; i < volume->plane_count; i++)
        if (is_wholly_outside(volume->planes[i], corners, count))
            return false;
    if (count == 3 && volume->cull != GLPICK_CULL_NONE && is_culled(volume, corners))
        return false;
    /* A segment is clipped as a polygon that goes there and back. */
    gp_clipped_polygon polygon;
    polygon.count = count;
    for (int i = 0; i < count; i++)
        polygon.corners[i] = gp_corner_point(corners, (uint32_t)i);
    gp_clip_polygon(&polygon, volume->planes, volume->plane_count);
    *depths = (gp_depth_range){HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < polygon.count; i++) {
        const gp_vec3 seen = gp_apply(&volume->to_raster, polygon.corners[i].at);
        const double depth =
            gp_plane_at(volume->camera->window_depth, seen) / gp_camera_w(volume->camera, seen.z);
        *depths = gp_depth_range_join(*depths, (gp_depth_range){depth, depth});
    }
    return polygon.count > 0;
}
