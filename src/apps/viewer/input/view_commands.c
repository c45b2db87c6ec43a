/* The commands that move the camera and the section plane. */
#include "viewer/input/commands.h"
#include "viewer/input/input.h"
#include "viewer/tools/selecting.h"

#define ORBIT_STEP_RADIANS (GP_PI / 12)
#define PAN_STEP 40
#define SECTION_STEPS 500 /* fine steps across the scene */
/* The camera looks along an axis if the cosine between them is this near to 1. That allows for
 * rounding, and for an angle far below a pixel. */
#define ALONG_AXIS_TOLERANCE 1e-9
/* The far outliers are framed with a margin of this share of the scene's diagonal. They are drawn
 * in floats that count from the main part, so a closer view could miss them. */
#define OUTLIER_MARGIN 1e-6

void camera_frame(editor *ed, int selection_first) {
    const gp_aabb box = selection_first ? select_bounds(&ed->work) : gp_aabb_empty();
    navigation_frame(&ed->work.nav, gp_aabb_is_empty(box) ? navigation_home(&ed->work.nav) : box);
    workspace_view_changed(&ed->work);
}

void camera_frame_outliers(editor *ed) {
    navigation *nav = &ed->work.nav;
    if (!nav->main.found) {
        notify(&ed->notice, NOTICE_INFO, "Nothing lies far outside the model");
        return;
    }
    const gp_aabb box = nav->main.outliers;
    const double size = OUTLIER_MARGIN * gp_aabb_diagonal(ed->work.doc->box);
    const gp_vec3 margin = {size, size, size};
    navigation_frame(nav, (gp_aabb){gp_sub(box.min, margin), gp_add(box.max, margin)});
    workspace_view_changed(&ed->work);
}

void camera_look_along(editor *ed, int axis) {
    workspace *work = &ed->work;
    const bool again =
        gp_component(navigation_axes(&work->nav).forward, axis) < -1 + ALONG_AXIS_TOLERANCE;
    navigation_aim(&work->nav, workspace_view_center(work),
                   gp_scale(gp_axis(axis), again ? 1 : -1));
    workspace_view_changed(work);
}

void camera_step(editor *ed, int key) {
    const int right = (key == KEY_RIGHT) - (key == KEY_LEFT);
    const int down = (key == KEY_DOWN) - (key == KEY_UP);
    const gp_vec3 pivot = workspace_view_center(&ed->work);
    const double pan = PAN_STEP * ed->work.ui_scale, turn = ORBIT_STEP_RADIANS;
    if (ed->pick.modifiers & SHIFT)
        navigation_pan(&ed->work.nav, pivot, right * pan, down * pan);
    else
        navigation_orbit(&ed->work.nav, pivot, right * turn, down * turn);
    workspace_view_changed(&ed->work);
}

void camera_toggle_orthographic(editor *ed) {
    navigation_toggle_orthographic(&ed->work.nav);
    workspace_view_changed(&ed->work);
}

void camera_toggle_up_axis(editor *ed) {
    navigation_toggle_up_axis(&ed->work.nav);
    workspace_view_changed(&ed->work);
    notify(&ed->notice, NOTICE_INFO, "%c is up", "XYZ"[gp_dominant_axis(ed->work.nav.up_axis)]);
}

/* The section cuts away the near half, across the axis nearest to the line of sight. */
void section_toggle(editor *ed) {
    workspace *work = &ed->work;
    if (work->doc->clip_plane_count == GLPICK_MAX_CLIP_PLANES) {
        notify(work->notice, NOTICE_INFO, "The scene uses all %d clip planes already",
               GLPICK_MAX_CLIP_PLANES);
        return;
    }
    const gp_vec3 forward = navigation_axes(&work->nav).forward;
    const int axis = gp_dominant_axis(forward);
    work->section = (section){!work->section.on, axis, gp_component(forward, axis) < 0 ? -1 : 1,
                              gp_component(gp_aabb_center(navigation_home(&work->nav)), axis)};
    workspace_section_changed(work);
}

void section_slide(editor *ed, int steps) {
    section *cut = &ed->work.section;
    if (!cut->on) {
        notify(&ed->notice, NOTICE_INFO, "S turns the section plane on");
        return;
    }
    const double low = gp_component(navigation_home(&ed->work.nav).min, cut->axis);
    const double high = gp_component(navigation_home(&ed->work.nav).max, cut->axis);
    const double step = (high - low) / SECTION_STEPS;
    cut->position = gp_clamp(cut->position + cut->sign * steps * step, low - step, high + step);
    workspace_section_changed(&ed->work);
}
