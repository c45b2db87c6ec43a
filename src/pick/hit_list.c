#include "pick/hit_list.h"

#include <stdlib.h>

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_keys(const gp_listed *a, const gp_listed *b) {
    if (a->element.object != b->element.object)
        return a->element.object->order < b->element.object->order ? -1 : 1;
    if (a->element.instance != b->element.instance)
        return compare(a->element.instance, b->element.instance);
    return a->group != b->group ? compare(a->group, b->group)
                                : (a->key > b->key) - (a->key < b->key);
}

static int by_key(const void *a, const void *b) {
    return compare_keys(a, b);
}

static int by_drawing(const void *left, const void *right) {
    const gp_element *a = &((const gp_listed *)left)->element,
                     *b = &((const gp_listed *)right)->element;
    if (a->rank != b->rank)
        return compare(a->rank, b->rank);
    return (int)gp_drawn_before(b, a) - (int)gp_drawn_before(a, b);
}

static int by_depth(const void *a, const void *b) {
    return compare(((const gp_listed *)a)->element.spot.at.z,
                   ((const gp_listed *)b)->element.spot.at.z);
}

void gp_list_begin(gp_hit_list *list, const gp_sight *sight, bool bounds) {
    list->entries.count = 0;
    list->sight = *sight;
    list->revision = sight->scene->revision;
    list->bounds = bounds;
    list->filtered = false;
}

void gp_list_finish(gp_hit_list *list, bool frontmost) {
    const gp_camera *camera = &list->sight.camera;
    gp_listed *entries = list->entries.items;
    if (!list->entries.count)
        return;
    qsort(entries, list->entries.count, sizeof *entries, by_key);
    size_t kept = 1;
    for (size_t i = 1; i < list->entries.count; i++) {
        gp_listed *last = &entries[kept - 1];
        if (compare_keys(last, &entries[i]))
            entries[kept++] = entries[i];
        else if ((frontmost ? gp_in_front_of : gp_nearer_than)(camera, &entries[i].element,
                                                               &last->element))
            *last = entries[i];
    }
    list->entries.count = kept;
    qsort(entries, kept, sizeof *entries, by_depth);
    /* Depths that differ only by rounding are a tie, which a comparison function cannot say. */
    for (size_t first = 0, end = 0; first < kept; first = end) {
        const double depth = entries[first].element.spot.at.z;
        while (end < kept && entries[end].element.spot.at.z <= depth + gp_depth_tie(camera, depth))
            end++;
        qsort(entries + first, end - first, sizeof *entries, by_drawing);
    }
}

typedef struct listing {
    gp_hit_list *list;
    const gp_search *search;
    glpick_dimension rank;
} listing;

static bool add(const listing *work, const gp_element *element) {
    const gp_search *search = work->search;
    if (!(search->kinds & gp_element_mode(element)) ||
        !gp_element_answers(search->sight, &search->conditions, element))
        return true;
    const gp_piece piece = gp_element_piece(element);
    gp_listed entry = {*element, 0, 0};
    if (search->mode == GLPICK_PICK_GROUP) {
        entry.key = gp_part_tag(&element->object->mesh->parts[element->dimension], piece.primitive);
    } else if (search->mode != GLPICK_PICK_OBJECT) {
        entry.key = search->primitives ? piece.primitive
                                       : gp_piece_key(&piece, element->rank, element->corner);
        entry.group = element->rank;
    }
    return GP_PUSH(&search->sight->scene->allocator, work->list->entries, entry);
}

/* For a face whose nearest point is in a hole: its nearest solid pixel, as a single pick finds. */
static bool find_solid_pixel(const gp_search *search, const gp_site *site, const gp_vec3 corners[3],
                             gp_element *face) {
    const gp_camera *camera = &search->sight->camera;
    face->distance_px = HUGE_VAL;
    if (search->face_radius_px < 1)
        return false;
    const gp_rectangle area =
        gp_rectangle_round(camera, search->x, search->y, (int32_t)search->face_radius_px);
    for (int32_t y = area.y - search->y; y < area.y + area.height - search->y; y++)
        for (int32_t x = area.x - search->x; x < area.x + area.width - search->x; x++) {
            const gp_vec2 pixel = {search->cursor.x + x, search->cursor.y + y};
            const double distance_px = gp_pixel_distance(pixel, search->cursor);
            gp_spot spot;
            if (distance_px < face->distance_px &&
                gp_meet_triangle(camera, pixel, corners, &spot) &&
                gp_in_depth(search->sight, spot.at) &&
                !gp_spot_is_cut(site, GLPICK_DIMENSION_FACE, face->piece, &spot)) {
                face->spot = spot;
                face->distance_px = distance_px;
            }
        }
    return face->distance_px <= search->face_radius_px;
}

static bool face_is_in_reach(const gp_search *search, const gp_site *site, const gp_vec3 corners[3],
                             gp_element *face) {
    const gp_sight *sight = search->sight;
    if (!gp_meet_triangle(&sight->camera, search->cursor, corners, &face->spot) ||
        !gp_in_view(sight, face->spot.at)) {
        if (search->face_radius_px == 0 ||
            !gp_nearest_on_face(sight, search->cursor, corners, &face->spot))
            return false;
        face->distance_px =
            gp_pixel_distance(gp_to_pixel(&sight->camera, face->spot.at), search->cursor);
    }
    return face->distance_px <= search->face_radius_px + sight->camera.slack_px &&
           (!gp_spot_is_cut(site, GLPICK_DIMENSION_FACE, face->piece, &face->spot) ||
            find_solid_pixel(search, site, corners, face));
}

static bool is_in_reach(const gp_search *search, const gp_site *site, const gp_vec3 corners[3],
                        gp_element *element) {
    if (element->rank == GLPICK_DIMENSION_FACE)
        return face_is_in_reach(search, site, corners, element);
    const double reach_px = gp_search_reach(search, element->rank, element->object);
    gp_screen_segment segment;
    if (!gp_measure(search, corners, element, &segment) || element->distance_px > reach_px)
        return false;
    return !gp_spot_is_cut(site, element->dimension, element->piece, &element->spot) ||
           (element->rank == GLPICK_DIMENSION_LINE &&
            gp_find_visible_spot(search->sight, site, corners, &segment, search->cursor, reach_px,
                                 NULL, element));
}

static bool list_pieces(void *context, const gp_site *site, glpick_dimension dimension,
                        const uint32_t *pieces, uint32_t count) {
    const listing *work = context;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece = gp_part_piece(&site->mesh->parts[dimension], pieces[i]);
        gp_vec3 corners[3];
        gp_site_corners(site, dimension, pieces[i], corners);
        if (dimension == GLPICK_DIMENSION_FACE &&
            gp_face_is_absent(work->search->sight, site, pieces[i], corners))
            continue;
        for (uint32_t corner = 0; corner < 3; corner++) {
            gp_element element = gp_element_of(site, work->rank, dimension, pieces[i], corner);
            if (gp_piece_has(&piece, work->rank, corner) &&
                is_in_reach(work->search, site, corners, &element) && !add(work, &element))
                return false;
        }
    }
    return true;
}

/* The colour engine's list always holds the face that its single pick gives. */
static glpick_status list_drawn_face(const listing *work) {
    gp_element face;
    GP_TRY(gp_search_face(work->search, &face));
    return !face.object || add(work, &face) ? GLPICK_OK : GP_FAIL_MEMORY(work->search->error);
}

glpick_status gp_list_search(gp_hit_list *list, const gp_search *search) {
    static const uint32_t KINDS[GP_DIMENSIONS] = {GLPICK_PICK_POINT, GLPICK_PICK_LINE,
                                                  GLPICK_PICK_FACE};
    const gp_sight *sight = search->sight;
    gp_list_begin(list, sight, false);
    list->filtered = search->conditions.filter;
    for (unsigned rank = 0; rank < GP_DIMENSIONS && search->in_viewport; rank++) {
        listing work = {list, search, (glpick_dimension)rank};
        const bool faces = rank == GLPICK_DIMENSION_FACE;
        if (!(search->kinds & KINDS[rank]))
            continue;
        const gp_probe probe = gp_window_probe(sight, search->cursor, (gp_vec2){0, 0},
                                               faces ? search->face_radius_px
                                                     : gp_search_reach(search, work.rank, NULL));
        if (!gp_walk(sight, &probe, gp_search_dimensions(search, work.rank), list_pieces, &work))
            return GP_FAIL_MEMORY(search->error);
        if (faces && search->ids)
            GP_TRY(list_drawn_face(&work));
    }
    gp_list_finish(list, search->mode > GLPICK_PICK_AUTO);
    return GLPICK_OK;
}

void gp_bounds_hit(const gp_sight *sight, const gp_element *bounds, glpick_hit *hit) {
    *hit = (glpick_hit){.struct_size = hit->struct_size,
                        .kind = GLPICK_KIND_BOUNDS,
                        .object = bounds->object->handle,
                        .user_value = bounds->object->style.user_value,
                        .instance = bounds->instance,
                        .primitive = GLPICK_NONE,
                        .tag = GLPICK_NONE,
                        .vertices = {GLPICK_NONE, GLPICK_NONE, GLPICK_NONE, GLPICK_NONE},
                        .depth = bounds->spot.at.z,
                        .nearest_vertex = GLPICK_NONE,
                        .nearest_edge = {GLPICK_NONE, GLPICK_NONE}};
    const gp_affine to_world = gp_object_to_world(bounds->object, bounds->instance);
    const gp_affine to_local = gp_inverse(&to_world);
    const gp_vec3 world = gp_apply(&sight->camera.to_world, bounds->spot.at);
    gp_vec3_store(hit->position, world);
    gp_vec3_store(hit->local_position, gp_apply(&to_local, world));
}

void gp_list_hit(const gp_hit_list *list, size_t index, glpick_hit *hit) {
    gp_element element = list->entries.items[index].element;
    if (list->bounds) {
        gp_bounds_hit(&list->sight, &element, hit);
        return;
    }
    if (!list->filtered)
        gp_choose_owner(&(gp_search){.sight = &list->sight}, &element);
    gp_element_hit(&list->sight, &element, hit);
}
