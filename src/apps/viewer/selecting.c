#include "viewer/selecting.h"

#include "common/answers.h"
#include "viewer/elements.h"
#include "viewer/history.h"
#include "viewer/hover.h"
#include "viewer/input.h"

#include <string.h>

/* Alt-clicks this close together go on through one list. */
#define SAME_PLACE 4

static size_t selected_count(const editor *ed) {
    return glpick_selection_count(ed->work.state.selection);
}

static bool change_kind(editor *ed, glpick_element_kind kind, glpick_set_op op) {
    glpick_selection *selection = ed->work.state.selection;
    if (op == GLPICK_REPLACE) {
        ed->work.state.clicked.count = 0;
        if (!editor_selection_ok(ed, glpick_selection_edit(selection, GLPICK_REPLACE, NULL, 0)))
            return false;
    }
    return glpick_selection_kind(selection) == kind ||
           editor_selection_ok(ed, glpick_selection_convert(selection, kind, false));
}

/* Auto mode goes on with what is selected, and starts with vertices. */
static glpick_element_kind mode_kind(const editor *ed) {
    return ed->mode == MODE_AUTO && selected_count(ed)
               ? glpick_selection_kind(ed->work.state.selection)
               : mode_table[ed->mode].selects;
}

static void end_step(editor *ed, bool ok) {
    if (ok)
        history_commit(ed, "selection");
    else
        history_abort(ed);
}

void select_mode(editor *ed, editor_mode mode) {
    if (mode == ed->mode || !history_begin(ed))
        return;
    const bool had_any = selected_count(ed);
    const bool shows_differently = mode == MODE_POINT || ed->mode == MODE_POINT || ed->show_ids;
    ed->mode = mode;
    ed->hover_stale = true;
    ed->last_click.kind = GLPICK_MISS;
    ed->changes |= shows_differently ? CHANGED_PICTURE : CHANGED_OVERLAY;
    end_step(ed, change_kind(ed, mode_kind(ed), GLPICK_ADD));
    if (had_any && !selected_count(ed))
        editor_say(ed, "No whole %s was selected. Ctrl+Z brings the selection back.",
                   element_noun(mode_kind(ed), 1));
}

glpick_set_op select_op(unsigned modifiers) {
    return modifiers & CTRL ? GLPICK_SUBTRACT : modifiers & SHIFT ? GLPICK_ADD : GLPICK_REPLACE;
}

static bool note_click(element_list *clicked, const glpick_element *vertex) {
    for (size_t i = 0; i < clicked->count; i++)
        if (same_element(&clicked->items[i], vertex))
            return true;
    return GP_PUSH(NULL, *clicked, *vertex);
}

bool select_elements(editor *ed, glpick_element_kind kind, glpick_set_op op,
                     const glpick_element *elements, size_t count) {
    picks *state = &ed->work.state;
    bool ok = change_kind(ed, kind, op) &&
              editor_selection_ok(ed, glpick_selection_edit(state->selection, op, elements, count));
    for (size_t i = 0; ok && kind == GLPICK_ELEMENT_VERTEX && op != GLPICK_SUBTRACT && i < count;
         i++)
        ok = editor_memory_ok(ed, note_click(&state->clicked, &elements[i]));
    return ok;
}

static void print_hit(editor *ed, const glpick_hit *hit) {
    gp_text line = {0};
    glpick_error error;
    hit_add_json(&line, ed->work.doc, hit);
    if (!text_print_line(&line, ed->host.hits, &error))
        editor_complain(ed, "%s", error.message);
    gp_text_free(&line);
}

void select_click(editor *ed) {
    if (ed->modifiers & ALT) {
        const bool again = ed->last_click.kind != GLPICK_MISS &&
                           hypot(ed->cursor[0] - ed->last_click_at[0],
                                 ed->cursor[1] - ed->last_click_at[1]) <= SAME_PLACE * ed->ui_scale;
        ed->hover = hover_behind(ed, again ? &ed->last_click : &ed->hover);
    }
    ed->last_click = ed->hover;
    memcpy(ed->last_click_at, ed->cursor, sizeof ed->cursor);
    print_hit(ed, &ed->hover);

    const glpick_set_op op = select_op(ed->modifiers);
    if (ed->hover.kind == GLPICK_MISS) {
        if (op == GLPICK_REPLACE)
            select_change(ed, SELECT_NONE);
    } else if (history_begin(ed)) {
        const glpick_element_kind kind = hover_kind(ed, &ed->hover);
        const glpick_element element = hit_element(&ed->hover, kind);
        end_step(ed, select_elements(ed, kind, op, &element, 1));
    }
}

bool select_holds_hover(const editor *ed) {
    glpick_selection *selection = ed->work.state.selection;
    const glpick_element_kind kind = glpick_selection_kind(selection);
    if (ed->hover.kind == GLPICK_MISS)
        return false;
    if (kind > GLPICK_ELEMENT_FACE || kind == hit_element_kind(&ed->hover)) {
        const glpick_element element = hit_element(&ed->hover, kind);
        return glpick_selection_contains(selection, &element);
    }
    /* In Auto mode the cursor may be on a vertex or an edge of the selected face. */
    const glpick_element face = hit_element(&ed->hover, GLPICK_ELEMENT_FACE);
    return kind == GLPICK_ELEMENT_FACE && ed->hover.dimension == GLPICK_DIMENSION_FACE &&
           glpick_selection_contains(selection, &face);
}

static bool is_mode_kind(void *context, const glpick_hit *candidate) {
    const editor *ed = context;
    return candidate->kind == mode_table[ed->mode].only_kind;
}

static glpick_region mode_region(editor *ed, glpick_shape shape, const double *coordinates,
                                 size_t count) {
    return (glpick_region){GLPICK_SIZED(glpick_region),
                           .shape = shape,
                           .coordinates = coordinates,
                           .coordinate_count = count,
                           .flags = (ed->xray ? GLPICK_THROUGH : 0) |
                                    (ed->options.pass_blended ? GLPICK_PASS_BLENDED : 0),
                           .crease_degrees = hover_crease_degrees(ed, ed->mode),
                           .filter = mode_table[ed->mode].only_kind ? is_mode_kind : NULL,
                           .filter_context = ed};
}

bool select_region(editor *ed, glpick_shape shape, const double *coordinates, size_t count,
                   glpick_set_op op) {
    const glpick_region region = mode_region(ed, shape, coordinates, count);
    return change_kind(ed, mode_kind(ed), op) &&
           editor_picker_ok(ed, glpick_select(ed->work.picker, &ed->view, &region, op,
                                              ed->work.state.selection));
}

/* Drops what the mode could not pick: other kinds of face, or edges that are not creases. What it
 * could is a box through the whole scene, from two opposite sides so that culling loses nothing. */
static bool keep_to_mode(editor *ed) {
    static const double whole_view[] = {0, 0, 64, 64};
    glpick_region region = mode_region(ed, GLPICK_BOX, whole_view, GP_COUNT_OF(whole_view));
    if (!region.filter && region.crease_degrees == 0)
        return true;
    region.flags |= GLPICK_THROUGH;
    const vector center = box_center(&ed->work.nav.box);
    const double size = box_diagonal(&ed->work.nav.box);
    glpick_selection *selection = ed->work.state.selection;
    glpick_selection *pickable =
        glpick_selection_create(ed->work.doc->scene, glpick_selection_kind(selection));
    bool ok = editor_memory_ok(ed, pickable);
    for (int side = -1; ok && size > 0 && side <= 1; side += 2) {
        const vector eye = vector_step(center, (vector){{0.31, 0.47, 0.83}}, side * size);
        glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, 64, 64}};
        glpick_view_look_at(&view, eye.at, center.at, vector_axis(1).at, NULL);
        glpick_view_orthographic(&view, 2 * size, 0, 2 * size, NULL);
        ok = editor_picker_ok(ed,
                              glpick_select(ed->work.picker, &view, &region, GLPICK_ADD, pickable));
    }
    ok = ok &&
         editor_selection_ok(ed, glpick_selection_combine(selection, GLPICK_INTERSECT, pickable));
    glpick_selection_destroy(pickable);
    return ok;
}

void select_change(editor *ed, selection_change change) {
    static glpick_status (*const operations[])(glpick_selection *) = {
        [SELECT_ALL] = glpick_selection_invert,    [SELECT_NONE] = NULL,
        [SELECT_INVERT] = glpick_selection_invert, [SELECT_GROW] = glpick_selection_grow,
        [SELECT_SHRINK] = glpick_selection_shrink, [SELECT_CONNECTED] = glpick_selection_connected};
    const glpick_element_kind kind = mode_kind(ed);
    if (change >= SELECT_GROW && (kind > GLPICK_ELEMENT_FACE || !selected_count(ed))) {
        editor_say(ed, "Select some vertices, edges or faces first");
        return;
    }
    if (!history_begin(ed))
        return;
    const bool from_none = change == SELECT_ALL || change == SELECT_NONE;
    bool ok = change_kind(ed, kind, from_none ? GLPICK_REPLACE : GLPICK_ADD);
    if (ok && operations[change])
        ok = editor_selection_ok(ed, operations[change](ed->work.state.selection)) &&
             keep_to_mode(ed);
    end_step(ed, ok);
}

static int compare_vertices(const void *left, const void *right) {
    const glpick_element *a = left, *b = right;
    if (a->object.index != b->object.index)
        return a->object.index < b->object.index ? -1 : 1;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

bool select_list_in_order(const picks *state, element_list *ordered) {
    const size_t clicked = state->clicked.count;
    *ordered = (element_list){0};
    glpick_element *sorted = calloc(clicked + 1, sizeof *sorted), element;
    bool ok = sorted;
    for (size_t i = 0; ok && i < clicked; i++) {
        sorted[i] = state->clicked.items[i];
        ok = GP_PUSH(NULL, *ordered, sorted[i]);
    }
    if (ok)
        qsort(sorted, clicked, sizeof *sorted, compare_vertices);
    for (size_t i = 0; ok && glpick_selection_get(state->selection, i, &element); i++)
        if (!bsearch(&element, sorted, clicked, sizeof element, compare_vertices))
            ok = GP_PUSH(NULL, *ordered, element);
    free(sorted);
    return ok;
}

bool select_box(editor *ed, scene_box *box) {
    glpick_selection *vertices = selection_of_vertices(ed->work.doc, ed->work.state.selection);
    const bool ok = editor_memory_ok(ed, vertices);
    *box = (scene_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    glpick_element vertex;
    for (size_t i = 0; ok && glpick_selection_get(vertices, i, &vertex); i++) {
        const vector position = vertex_world_position(ed->work.doc, &vertex, vertex.number);
        for (int k = 0; k < 3; k++) {
            box->min[k] = fmin(box->min[k], position.at[k]);
            box->max[k] = fmax(box->max[k], position.at[k]);
        }
    }
    glpick_selection_destroy(vertices);
    return box->min[0] <= box->max[0];
}
