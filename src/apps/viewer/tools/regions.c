#include "viewer/tools/regions.h"

#include "viewer/model/edits.h"
#include "viewer/tools/selecting.h"

#include <assert.h>

#define BRUSH_ARC_STEPS 12

/* Selects the capsule that the brush sweeps, so that a quick stroke leaves no gaps. */
static void brush(const region_state *region, const picking *pick, workspace *work,
                  const double from[2]) {
    const double *to = pick->cursor, radius = region->brush_radius * work->ui_scale;
    const double heading = atan2(to[1] - from[1], to[0] - from[0]);
    double capsule[2][BRUSH_ARC_STEPS + 1][2];
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i <= BRUSH_ARC_STEPS; i++) {
            const double angle = heading + GP_PI * (end + 0.5 + (double)i / BRUSH_ARC_STEPS);
            capsule[end][i][0] = (end ? to : from)[0] + radius * cos(angle);
            capsule[end][i][1] = (end ? to : from)[1] + radius * sin(angle);
        }
    }
    select_region(pick, work, GLPICK_LASSO, &capsule[0][0][0], sizeof capsule / sizeof(double),
                  region->modifiers & CTRL ? GLPICK_SUBTRACT : GLPICK_ADD);
    work->changes |= CHANGED_SELECTION;
}

void region_extend(region_state *region, const picking *pick, workspace *work,
                   const double from[2]) {
    if (region->tool == TOOL_BRUSH) {
        brush(region, pick, work, from);
    } else if ((region->tool == TOOL_LASSO || !region->path.count) &&
               workspace_memory_ok(work, GP_RESERVE(NULL, region->path, region->path.count + 2))) {
        region->path.items[region->path.count++] = pick->cursor[0];
        region->path.items[region->path.count++] = pick->cursor[1];
    }
}

bool region_begin(region_state *region, const picking *pick, workspace *work, unsigned modifiers) {
    if (!workspace_memory_ok(work, GP_RESERVE(NULL, region->path, 2)) || !edit_begin(work))
        return false;
    region->modifiers = modifiers;
    region->path.count = 0;
    region_extend(region, pick, work, pick->cursor);
    return true;
}

void region_finish(region_state *region, const picking *pick, workspace *work) {
    const glpick_set_op op = select_op(region->modifiers);
    const double *path = region->path.items;
    bool ok = true;
    if (region->tool == TOOL_NONE || region->tool == TOOL_BOX) {
        assert(region->path.count == 2);
        const double box[] = {path[0], path[1], pick->cursor[0], pick->cursor[1]};
        ok = select_region(pick, work, GLPICK_BOX, box, GP_COUNT_OF(box), op);
    } else if (region->tool == TOOL_LASSO && region->path.count >= 6) {
        ok = select_region(pick, work, GLPICK_LASSO, path, region->path.count, op);
    }
    /* On a cloud, a selection of the front alone looks the same as one that goes through. */
    if (edit_end_selection(work, ok) && work->point_size > 0 && !pick->xray &&
        workspace_selected_count(work))
        notify(work->notice, NOTICE_INFO,
               "That took only what you see. In x-ray (T), it cuts right through.");
    if (region->tool != TOOL_BRUSH)
        region->tool = TOOL_NONE;
}
