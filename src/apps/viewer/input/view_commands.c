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

void camera_frame(editor *ed, int selection_first) {
    const gp_aabb box = selection_first ? select_bounds(&ed->work) : gp_aabb_empty();
    navigation_frame(&ed->work.nav, gp_aabb_is_empty(box) ? ed->work.nav.box : box);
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
                              gp_component(gp_aabb_center(work->nav.box), axis)};
    workspace_section_changed(work);
}

void section_slide(editor *ed, int steps) {
    section *cut = &ed->work.section;
    if (!cut->on) {
        notify(&ed->notice, NOTICE_INFO, "S turns the section plane on");
        return;
    }
    const double low = gp_component(ed->work.nav.box.min, cut->axis);
    const double high = gp_component(ed->work.nav.box.max, cut->axis);
    const double step = (high - low) / SECTION_STEPS;
    cut->position = gp_clamp(cut->position + cut->sign * steps * step, low - step, high + step);
    workspace_section_changed(&ed->work);
}
