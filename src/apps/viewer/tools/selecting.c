#include "viewer/tools/selecting.h"

#include "viewer/model/edits.h"

/* Gets the selection ready for `op` with elements of `kind`. */
static bool change_kind(workspace *work, glpick_element_kind kind, glpick_set_op op) {
    glpick_selection *selection = work->state.marked.selection;
    if (op == GLPICK_REPLACE) {
        work->state.marked.clicked.count = 0;
        work->state.recalled_set[0] = 0;
        if (!workspace_selection_ok(work, glpick_selection_edit(selection, op, NULL, 0)))
            return false;
    }
    return glpick_selection_kind(selection) == kind ||
           workspace_selection_ok(work, glpick_selection_convert(selection, kind, false));
}

/* Auto mode keeps to the kind that is selected, and takes vertices if nothing is. */
static glpick_element_kind mode_kind(pick_mode mode, const workspace *work) {
    return mode == MODE_AUTO && workspace_selected_count(work) ? workspace_selected_kind(work)
                                                               : mode_table[mode].selects;
}

void select_set_mode(picking *pick, workspace *work, pick_mode mode) {
    const bool had_any = workspace_selected_count(work);
    const glpick_element_kind kind = mode_kind(mode, work);
    if (!edit_begin(work) || !edit_end_selection(work, change_kind(work, kind, GLPICK_ADD)))
        return;
    pick->mode = mode;
    if (had_any && !workspace_selected_count(work))
        notify(work->notice, NOTICE_INFO,
               "No whole %s was selected. Ctrl+Z brings the selection back.",
               element_noun(kind, 1));
}

static bool note_click(element_list *clicked, const glpick_element *vertex) {
    for (size_t i = 0; i < clicked->count; i++)
        if (same_element(&clicked->items[i], vertex))
            return true;
    return GP_PUSH(NULL, *clicked, *vertex);
}

bool select_elements(workspace *work, glpick_element_kind kind, glpick_set_op op,
                     const glpick_element *elements, size_t count) {
    edit_state *state = &work->state;
    const bool keeps_order = kind == GLPICK_ELEMENT_VERTEX && op != GLPICK_SUBTRACT;
    bool ok = change_kind(work, kind, op) &&
              workspace_selection_ok(
                  work, glpick_selection_edit(state->marked.selection, op, elements, count));
    for (size_t i = 0; ok && keeps_order && i < count; i++)
        ok = workspace_memory_ok(work, note_click(&state->marked.clicked, &elements[i]));
    return ok;
}

bool select_set(workspace *work, glpick_set_op op, glpick_selection *elements) {
    return change_kind(work, glpick_selection_kind(elements), op) &&
           workspace_selection_ok(
               work, glpick_selection_combine(work->state.marked.selection, op, elements));
}

void select_hit(const picking *pick, workspace *work, const glpick_hit *hit) {
    const glpick_set_op op = select_op(pick->modifiers);
    if (hit->kind == GLPICK_MISS) {
        if (op == GLPICK_REPLACE)
            select_change(pick, work, SELECT_NONE);
    } else if (edit_begin(work)) {
        const glpick_element_kind kind = picking_kind(pick, work, hit);
        const glpick_element element = hit_element(hit, kind);
        edit_end_selection(work, select_elements(work, kind, op, &element, 1));
    }
}

bool select_holds_hit(const workspace *work, const glpick_hit *hit) {
    if (hit->kind == GLPICK_MISS)
        return false;
    const glpick_element_kind kind = workspace_selected_kind(work);
    const glpick_element element = hit_element(hit, kind);
    /* In Auto mode, the hit may be a vertex or an edge of a selected face. */
    const bool on_face = kind == GLPICK_ELEMENT_FACE && hit->dimension == GLPICK_DIMENSION_FACE;
    return (kind > GLPICK_ELEMENT_FACE || kind == hit_element_kind(hit) || on_face) &&
           glpick_selection_contains(work->state.marked.selection, &element);
}

static bool is_mode_kind(void *mode, const glpick_hit *candidate) {
    return candidate->kind == ((const mode_info *)mode)->only_kind;
}

static glpick_region mode_region(const picking *pick, glpick_shape shape, const double *coordinates,
                                 size_t count) {
    return (glpick_region){GLPICK_SIZED(glpick_region),
                           .shape = shape,
                           .coordinates = coordinates,
                           .coordinate_count = count,
                           .flags = picking_flags(pick) | (pick->xray ? GLPICK_THROUGH : 0),
                           .crease_degrees = picking_crease_degrees(pick, pick->mode),
                           .filter = mode_table[pick->mode].only_kind ? is_mode_kind : NULL,
                           .filter_context = (void *)&mode_table[pick->mode]};
}

bool select_region(const picking *pick, workspace *work, glpick_shape shape,
                   const double *coordinates, size_t count, glpick_set_op op) {
    const glpick_region region = mode_region(pick, shape, coordinates, count);
    return change_kind(work, mode_kind(pick->mode, work), op) &&
           workspace_picker_ok(work, glpick_select(work->picker, &work->view, &region, op,
                                                   work->state.marked.selection));
}

/* To list what the mode could pick, a box selects through the whole scene. That is done from two
 * opposite sides, so that back-face culling loses nothing, and askew, so that no face is seen
 * edge-on. */
bool select_keep_to_mode(const picking *pick, workspace *work) {
    static const double whole_view[] = {0, 0, 64, 64}, up[] = {0, 1, 0};
    glpick_region region = mode_region(pick, GLPICK_BOX, whole_view, GP_COUNT_OF(whole_view));
    if (!region.filter && region.crease_degrees == 0)
        return true;
    region.flags |= GLPICK_THROUGH;
    const gp_vec3 center = gp_aabb_center(work->nav.box), askew = {0.31, 0.47, 0.83};
    const double size = gp_aabb_diagonal(work->nav.box);
    glpick_selection *selection = work->state.marked.selection;
    glpick_selection *pickable =
        glpick_selection_create(work->doc->scene, glpick_selection_kind(selection));
    bool ok = workspace_memory_ok(work, pickable);
    for (int side = -1; ok && size > 0 && side <= 1; side += 2) {
        double eye[3];
        gp_vec3_store(eye, gp_add_scaled(center, askew, side * size));
        glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, 64, 64}};
        glpick_view_look_at(&view, eye, (double[]){center.x, center.y, center.z}, up, NULL);
        glpick_view_orthographic(&view, 2 * size, 0, 2 * size, NULL);
        ok = workspace_picker_ok(work,
                                 glpick_select(work->picker, &view, &region, GLPICK_ADD, pickable));
    }
    ok = ok && workspace_selection_ok(
                   work, glpick_selection_combine(selection, GLPICK_INTERSECT, pickable));
    glpick_selection_destroy(pickable);
    return ok;
}

void select_change(const picking *pick, workspace *work, selection_change change) {
    static glpick_status (*const operations[])(glpick_selection *) = {
        [SELECT_ALL] = glpick_selection_invert,    [SELECT_NONE] = NULL,
        [SELECT_INVERT] = glpick_selection_invert, [SELECT_GROW] = glpick_selection_grow,
        [SELECT_SHRINK] = glpick_selection_shrink, [SELECT_CONNECTED] = glpick_selection_connected};
    const glpick_element_kind kind = mode_kind(pick->mode, work);
    if (change >= SELECT_GROW && (kind > GLPICK_ELEMENT_FACE || !workspace_selected_count(work))) {
        notify(work->notice, NOTICE_INFO, "Select some vertices, edges or faces first");
        return;
    }
    if (!edit_begin(work))
        return;
    const bool from_none = change == SELECT_ALL || change == SELECT_NONE;
    bool ok = change_kind(work, kind, from_none ? GLPICK_REPLACE : GLPICK_ADD);
    /* All of a part's creases are connected, so a user who follows one means its loop. */
    if (ok && change == SELECT_CONNECTED && picking_crease_degrees(pick, pick->mode) > 0)
        ok = workspace_selection_ok(work, glpick_selection_extend(work->state.marked.selection,
                                                                  GLPICK_EXTEND_LOOP,
                                                                  pick->crease_degrees));
    else if (ok && operations[change])
        ok = workspace_selection_ok(work, operations[change](work->state.marked.selection)) &&
             select_keep_to_mode(pick, work);
    edit_end_selection(work, ok);
}

gp_aabb select_bounds(const workspace *work) {
    glpick_selection *vertices =
        selection_copy_as(work->doc, work->state.marked.selection, GLPICK_ELEMENT_VERTEX);
    const bool ok = workspace_memory_ok(work, vertices);
    gp_aabb box = gp_aabb_empty();
    glpick_element vertex;
    for (size_t i = 0; ok && glpick_selection_get(vertices, i, &vertex); i++)
        box = gp_aabb_with(box, vertex_world_position(work->doc, &vertex, vertex.number));
    glpick_selection_destroy(vertices);
    return box;
}
