#include "pick/hit_list.h"

#include <stdlib.h>

static int by_key(const void *left, const void *right) {
    const gp_listed *a = left, *b = right;
    return 8 * GP_COMPARE(a->element.object->order, b->element.object->order) +
           4 * GP_COMPARE(a->element.instance, b->element.instance) +
           2 * GP_COMPARE(a->group, b->group) + GP_COMPARE(a->key, b->key);
}

static int by_drawing(const void *left, const void *right) {
    const gp_element *a = &((const gp_listed *)left)->element,
                     *b = &((const gp_listed *)right)->element;
    if (a->dimension != b->dimension)
        return GP_COMPARE(a->dimension, b->dimension);
    return (int)gp_drawn_before(b, a) - (int)gp_drawn_before(a, b);
}

static int by_depth(const void *a, const void *b) {
    return GP_COMPARE(((const gp_listed *)a)->element.point.at.z,
                      ((const gp_listed *)b)->element.point.at.z);
}

static bool is_in_front(const gp_query_context *ctx, const gp_element *a, const gp_element *b) {
    return gp_depths_tie(ctx, a, b) ? gp_drawn_before(a, b) : a->point.at.z < b->point.at.z;
}

void gp_list_begin(gp_hit_list *list, const gp_query_context *ctx, bool bounds) {
    list->entries.count = 0;
    list->ctx = *ctx;
    list->revision = ctx->scene->revision;
    list->bounds = bounds;
    list->keeps_primitives = false;
}

void gp_list_finish(gp_hit_list *list, bool frontmost) {
    const gp_camera *camera = &list->ctx.camera;
    gp_listed *entries = list->entries.items;
    if (!list->entries.count)
        return;
    qsort(entries, list->entries.count, sizeof *entries, by_key);
    size_t kept = 1;
    for (size_t i = 1; i < list->entries.count; i++) {
        gp_listed *last = &entries[kept - 1];
        if (by_key(last, &entries[i]))
            entries[kept++] = entries[i];
        else if (frontmost ? is_in_front(&list->ctx, &entries[i].element, &last->element)
                           : gp_nearer_than(camera, &entries[i].element, &last->element))
            *last = entries[i];
    }
    list->entries.count = kept;
    qsort(entries, kept, sizeof *entries, by_depth);
    /* Depths that differ only by rounding are a tie, which a comparison function cannot say. */
    for (size_t first = 0, end = 0; first < kept; first = end) {
        while (end < kept &&
               gp_depths_tie(&list->ctx, &entries[first].element, &entries[end].element))
            end++;
        qsort(entries + first, end - first, sizeof *entries, by_drawing);
    }
}

typedef struct list_search {
    gp_hit_list *list;
    const gp_search *search;
    glpick_dimension element_dimension;
} list_search;

static bool add(const list_search *work, const gp_element *element) {
    const gp_search *search = work->search;
    if (!(search->kinds & gp_element_mode(element)) ||
        !gp_element_answers(search->ctx, &search->conditions, element))
        return true;
    const gp_piece piece = gp_element_piece(element);
    gp_listed entry = {*element, 0, 0};
    if (search->mode == GLPICK_PICK_GROUP) {
        entry.key = gp_primitive_tag(&element->object->mesh->primitives[element->piece_dimension],
                                     piece.primitive);
    } else if (search->mode != GLPICK_PICK_OBJECT) {
        entry.key = search->primitives ? piece.primitive
                                       : gp_piece_key(&piece, element->dimension, element->corner);
        entry.group = element->dimension;
    }
    return GP_PUSH(&search->ctx->scene->allocator, work->list->entries, entry);
}

/* For a face whose nearest point is in a hole: its nearest solid pixel, as a single pick finds. */
static bool find_solid_pixel(const gp_search *search, const gp_piece_view *piece,
                             gp_element *face) {
    const gp_camera *camera = &search->ctx->camera;
    face->distance_px = HUGE_VAL;
    if (search->face_radius_px < 1)
        return false;
    const gp_rectangle area =
        gp_rectangle_round(camera, search->x, search->y, (int32_t)search->face_radius_px);
    for (int32_t y = area.y - search->y; y < area.y + area.height - search->y; y++)
        for (int32_t x = area.x - search->x; x < area.x + area.width - search->x; x++) {
            const gp_vec2 pixel = {search->cursor.x + x, search->cursor.y + y};
            const double distance_px = gp_pixel_distance(pixel, search->cursor);
            gp_bary_point point;
            if (distance_px < face->distance_px &&
                gp_intersect_triangle(camera, pixel, piece->corners, &point) &&
                gp_in_depth(piece->instance->source, point.at) && !gp_is_in_hole(piece, &point)) {
                face->point = point;
                face->distance_px = distance_px;
            }
        }
    return face->distance_px <= search->face_radius_px;
}

static bool face_is_in_reach(const gp_search *search, const gp_piece_view *piece,
                             gp_element *face) {
    const gp_camera *camera = &search->ctx->camera;
    if (!gp_intersect_triangle(camera, search->cursor, piece->corners, &face->point) ||
        !gp_in_view(piece->instance->source, face->point.at)) {
        if (search->face_radius_px == 0 || !gp_nearest_on_face(piece, search->cursor, &face->point))
            return false;
        face->distance_px = gp_pixel_distance(gp_to_pixel(camera, face->point.at), search->cursor);
    }
    return face->distance_px <= search->face_radius_px + camera->slack_px &&
           (!gp_is_in_hole(piece, &face->point) || find_solid_pixel(search, piece, face));
}

static bool is_in_reach(const gp_search *search, const gp_piece_view *piece, gp_element *element) {
    if (element->dimension == GLPICK_DIMENSION_FACE)
        return face_is_in_reach(search, piece, element);
    const double reach_px = gp_element_reach(search, element);
    gp_screen_segment segment;
    if (!gp_measure(search, piece, element, &segment) || element->distance_px > reach_px)
        return false;
    return !gp_is_in_hole(piece, &element->point) ||
           (element->dimension == GLPICK_DIMENSION_LINE &&
            gp_find_visible_point(piece, &segment, search->cursor, reach_px, NULL, element));
}

/* False if memory runs out. */
static bool list_piece(void *data, const gp_piece_view *piece, uint32_t dot) {
    const list_search *work = data;
    const gp_piece numbers = gp_piece_numbers(piece);
    if (gp_is_absent(piece))
        return true;
    for (uint32_t corner = 0; corner < 3; corner++) {
        gp_element element = gp_element_of(piece, work->element_dimension, corner);
        if (gp_piece_offers(&numbers, dot, element.dimension, corner) &&
            is_in_reach(work->search, piece, &element) && !add(work, &element))
            return false;
    }
    return true;
}

/* The colour engine's list always holds the face that its single pick gives. */
static glpick_status list_drawn_face(const list_search *work) {
    gp_element face;
    GP_TRY(gp_search_face(work->search, &face));
    return !face.object || add(work, &face) ? GLPICK_OK : GP_FAIL_MEMORY(work->search->error);
}

glpick_status gp_list_search(gp_hit_list *list, const gp_search *search) {
    const gp_query_context *ctx = search->ctx;
    assert(ctx->source_count == 1);
    if (search->snaps)
        return GP_FAIL(search->error, GLPICK_ERROR_UNSUPPORTED, "only a single pick can snap");
    gp_list_begin(list, ctx, false);
    list->keeps_primitives = search->conditions.filter || ctx->sources->pixels_only;
    for (unsigned i = 0; i < GP_DIMENSIONS && search->in_viewport; i++) {
        list_search work = {list, search, (glpick_dimension)i};
        const unsigned dimensions = gp_search_dimensions(search, work.element_dimension);
        if (!dimensions)
            continue;
        const double reach_px = gp_search_reach(search, work.element_dimension);
        const gp_traversal traversal =
            gp_window_traversal(ctx, search->cursor, (gp_vec2){0, 0}, reach_px);
        if (!gp_traverse(ctx, &traversal, dimensions | GP_VERTEX_DOTS, list_piece, &work))
            return GP_FAIL_MEMORY(search->error);
        if (i == GLPICK_DIMENSION_FACE && (search->window || search->cache))
            GP_TRY(list_drawn_face(&work));
    }
    gp_list_finish(list, search->mode > GLPICK_PICK_AUTO);
    return GLPICK_OK;
}

void gp_list_hit(const gp_hit_list *list, size_t index, glpick_hit *hit) {
    gp_element element = list->entries.items[index].element;
    if (list->bounds) {
        gp_bounds_hit(&list->ctx, &element, hit);
        return;
    }
    if (!list->keeps_primitives)
        gp_choose_owner(&(gp_search){.ctx = &list->ctx}, &element);
    gp_element_hit(&list->ctx, &element, hit);
}
