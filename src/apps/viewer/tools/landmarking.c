#include "viewer/tools/landmarking.h"

#include "viewer/model/edits.h"

#include <assert.h>
#include <string.h>

#define LANDMARK_REACH 12 /* pixels at a scale of 1 */

static bool can_be_seen(const picking *pick, const workspace *work, gp_vec3 at) {
    bool visible = true;
    if (!pick->xray && !workspace_is_fitting(work))
        glpick_are_visible(work->picker, &work->view, NULL, (double[]){at.x, at.y, at.z}, 1,
                           &visible);
    return visible;
}

size_t landmark_under_cursor(const picking *pick, const workspace *work) {
    const landmark_list *list = &work->state.marked.landmarks;
    size_t nearest = NO_LANDMARK;
    double reach = LANDMARK_REACH * work->ui_scale, pixel[3];
    for (size_t i = 0; pick->cursor_inside && i < list->count; i++) {
        if (list->items[i].site == LANDMARK_UNPLACED)
            continue;
        const gp_vec3 at = landmark_position(work->doc, &list->items[i]);
        if (!workspace_project(work, at, pixel))
            continue;
        const double distance = hypot(pixel[0] - pick->cursor[0], pixel[1] - pick->cursor[1]);
        if (distance <= reach && can_be_seen(pick, work, at)) {
            reach = distance;
            nearest = i;
        }
    }
    return nearest;
}

size_t landmark_meant(const picking *pick, const workspace *work) {
    const landmark_list *list = &work->state.marked.landmarks;
    size_t index = landmark_under_cursor(pick, work);
    for (size_t i = list->count; index == NO_LANDMARK && i-- > 0;)
        if (list->items[i].site != LANDMARK_UNPLACED)
            index = i;
    if (index == NO_LANDMARK)
        notify(work->notice, NOTICE_INFO, "There are no landmarks. M places one at the cursor.");
    return index;
}

/* Goes round the list from `from`, which it looks at last. */
static size_t find_unplaced(const landmark_list *list, size_t from, int direction) {
    for (size_t steps = 1; steps <= list->count; steps++) {
        const size_t index = (from + (direction > 0 ? steps : list->count - steps)) % list->count;
        if (list->items[index].site == LANDMARK_UNPLACED)
            return index;
    }
    return NO_LANDMARK;
}

size_t landmark_next(const landmarking *marking, const workspace *work) {
    const landmark_list *list = &work->state.marked.landmarks;
    return marking->chosen < list->count ? marking->chosen
                                         : find_unplaced(list, list->count - 1, 1);
}

bool landmark_skip(landmarking *marking, const workspace *work, int direction) {
    const size_t next = landmark_next(marking, work);
    if (next != NO_LANDMARK)
        marking->chosen = find_unplaced(&work->state.marked.landmarks, next, direction);
    return next != NO_LANDMARK;
}

static void commit(workspace *work, const char *name) {
    work->state.landmark_version = workspace_new_version(work);
    edit_commit(work, name);
}

static void announce(const workspace *work, size_t placed, size_t next) {
    const landmark_list *list = &work->state.marked.landmarks;
    const char *name = list->items[placed].name;
    if (!list->items[placed].listed)
        notify(work->notice, NOTICE_INFO, "Placed %s. R renames it, and Delete removes it.", name);
    else if (next == NO_LANDMARK)
        notify(work->notice, NOTICE_INFO,
               "Placed %s, the last. Page Down saves them and opens the next file.", name);
}

void landmark_place(landmarking *marking, workspace *work, const glpick_hit *hit) {
    landmark_list *list = &work->state.marked.landmarks;
    const size_t next = landmark_next(marking, work);
    const size_t index = next == NO_LANDMARK ? list->count : next;
    landmark point = index < list->count ? list->items[index] : (landmark){0};
    if (!landmark_move_to_hit(work->doc, hit, &point)) {
        notify(work->notice, NOTICE_INFO, "Point at a face or a cloud to place a landmark on it");
        return;
    }
    if (!workspace_memory_ok(work, GP_RESERVE(NULL, *list, index + 1)) || !edit_begin(work))
        return;
    list->items[index] = point;
    list->count += next == NO_LANDMARK;
    for (size_t number = index; next == NO_LANDMARK; number++) {
        snprintf(list->items[index].name, NAME_SIZE, "L%zu", number);
        if (!landmark_name_is_repeated(list, index))
            break;
    }
    commit(work, "landmark");
    marking->chosen = find_unplaced(list, index, 1);
    announce(work, index, marking->chosen);
}

void landmark_rename(workspace *work, size_t index, const char *name) {
    landmark_list *list = &work->state.marked.landmarks;
    assert(index < list->count);
    if (!strcmp(name, list->items[index].name) || !edit_begin(work))
        return;
    name_copy(list->items[index].name, name, NULL);
    commit(work, "renaming");
    if (landmark_name_is_repeated(list, index))
        notify(work->notice, NOTICE_WARNING, "Another landmark is also called %s", name);
}

void landmark_delete(landmarking *marking, workspace *work, size_t index) {
    landmark_list *list = &work->state.marked.landmarks;
    if (index == NO_LANDMARK || !edit_begin(work))
        return;
    landmark *point = &list->items[index];
    notify(work->notice, NOTICE_INFO, "Deleted %s", point->name);
    marking->chosen = point->listed ? index : NO_LANDMARK;
    if (point->listed)
        point->site = LANDMARK_UNPLACED;
    else
        memmove(point, point + 1, (--list->count - index) * sizeof *point);
    commit(work, "deletion");
}

bool landmark_slide_begin(landmarking *marking, const picking *pick, workspace *work) {
    double pixel[3];
    marking->sliding = landmark_under_cursor(pick, work);
    if (marking->sliding == NO_LANDMARK)
        return false;
    const landmark *point = &work->state.marked.landmarks.items[marking->sliding];
    workspace_project(work, landmark_position(work->doc, point), pixel);
    for (int k = 0; k < 2; k++)
        marking->offset[k] = pixel[k] - pick->cursor[k];
    return edit_begin(work);
}

void landmark_slide(const landmarking *marking, const picking *pick, workspace *work) {
    picking at = *pick;
    glpick_hit hit;
    for (int k = 0; k < 2; k++)
        at.cursor[k] += marking->offset[k];
    landmark *point = &work->state.marked.landmarks.items[marking->sliding], before = *point;
    if (picking_point(&at, work, pick->modifiers & CTRL, &hit) &&
        landmark_move_to_hit(work->doc, &hit, point) && !landmark_same_place(point, &before)) {
        work->state.landmark_version = workspace_new_version(work);
        work->changes |= CHANGED_LABELS;
    }
}

void landmark_slide_finish(const landmarking *marking, const picking *pick, workspace *work) {
    landmark_slide(marking, pick, work);
    edit_commit(work, "landmark's move");
}
