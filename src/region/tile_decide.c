/* Decides a tile's elements. The depth buffer first drops the pieces that are clearly covered. Each
 * element that is left is tried at its centre, which settles nearly all that show, and the rest are
 * searched for a visible part. */
#include "region/tile.h"

#include <assert.h>

/* Every element is searched for, so the grid is fine. */
#define CELLS_PER_FACE 32

static glpick_dimension element_dimension_in(const gp_tile *tile, const gp_projected_piece *piece) {
    const glpick_element_kind kind = tile->query->kind;
    return kind <= GLPICK_ELEMENT_FACE ? (glpick_dimension)kind : piece->view.dimension;
}

/* Whether a face's centre, which may be off the face, is in one of its holes. */
static bool center_is_in_hole(const gp_instance_view *instance, uint32_t face, gp_vec3 center) {
    const gp_camera *camera = &instance->ctx->camera;
    const gp_primitives *faces = &instance->mesh->primitives[GLPICK_DIMENSION_FACE];
    for (uint32_t piece = gp_first_piece(faces, face);
         instance->mesh->has_holes && piece < gp_first_piece(faces, face + 1); piece++) {
        const gp_piece_view view = gp_view_piece(instance, GLPICK_DIMENSION_FACE, piece);
        gp_bary_point point;
        if (gp_intersect_triangle(camera, gp_to_pixel(camera, center), view.corners, &point))
            return gp_is_in_hole(&view, &point);
    }
    return false;
}

/* Only GLPICK_CENTER needs the centre of a whole polygon. For the other rules, any point of it will
 * do, so the piece's is taken. */
static bool center_shows(gp_tile *tile, const gp_projected_piece *piece, const gp_piece *numbers,
                         const gp_element *element) {
    const gp_region_query *query = tile->query;
    const gp_instance_view *instance = piece->view.instance;
    const bool of_polygon = element->dimension == GLPICK_DIMENSION_FACE &&
                            numbers->corner_count > 3 && query->rule == GLPICK_CENTER;
    const gp_vec3 at = of_polygon ? gp_apply(&instance->to_raster,
                                             gp_face_center(instance->mesh, numbers->primitive))
                                  : element->point.at;
    const gp_target target =
        gp_target_of(instance, at, element->dimension,
                     gp_piece_key(numbers, element->dimension, element->corner));
    tile->occluder.own_piece = piece;
    return gp_tile_has(tile, target.pixel) && gp_in_depth(instance->source, at) &&
           !(of_polygon ? center_is_in_hole(instance, numbers->primitive, at)
                        : gp_is_in_hole(&piece->view, &element->point)) &&
           (query->through || !gp_is_hidden(query->ctx, &target, &tile->occluder));
}

static bool is_wholly_inside(const gp_tile *tile, const gp_projected_piece *piece,
                             const gp_element *element, uint32_t primitive) {
    const gp_instance_view *instance = piece->view.instance;
    if (element->dimension != GLPICK_DIMENSION_FACE)
        return gp_region_holds(tile->query, &piece->view, element->dimension, element->corner);
    const gp_primitives *faces = &instance->mesh->primitives[GLPICK_DIMENSION_FACE];
    for (uint32_t i = gp_first_piece(faces, primitive); i < gp_first_piece(faces, primitive + 1);
         i++) {
        const gp_piece_view view = gp_view_piece(instance, GLPICK_DIMENSION_FACE, i);
        if (!gp_region_holds(tile->query, &view, GLPICK_DIMENSION_FACE, 0))
            return false;
    }
    return true;
}

/* Finds a candidate's entry in the hash table, or the empty one where it would go, by Fibonacci
 * hashing and linear probing. */
static uint32_t *look_up(const gp_tile *tile, uint32_t instance, uint64_t key) {
    const size_t mask = tile->table.count - 1;
    assert((tile->table.count & mask) == 0 && tile->candidates.count < tile->table.count);
    for (size_t place = (size_t)((key + ((uint64_t)instance << 26)) * GP_FIBONACCI_HASH >> 32);;
         place++) {
        uint32_t *entry = &tile->table.items[place & mask];
        if (*entry == GLPICK_NONE)
            return entry;
        const gp_candidate *candidate = &tile->candidates.items[*entry];
        if (candidate->key == key && candidate->instance == instance)
            return entry;
    }
}

/* Tries the element at one corner of a piece at its centre, and lists it if that leaves it open. */
static bool try_element(gp_tile *tile, uint32_t number, const gp_piece *numbers,
                        glpick_dimension dimension, uint32_t corner) {
    const gp_region_query *query = tile->query;
    const gp_projected_piece *piece = &tile->projection.pieces.items[number];
    const gp_mesh *mesh = piece->view.instance->mesh;
    const bool grouped = query->kind > GLPICK_ELEMENT_FACE,
               face = dimension == GLPICK_DIMENSION_FACE;
    const uint64_t key = grouped
                             ? gp_group_key(query, &mesh->primitives[dimension], numbers->primitive)
                             : gp_piece_key(numbers, dimension, corner);
    uint32_t unshared = GLPICK_NONE, *entry = face && !grouped && numbers->corner_count == 3
                                                  ? &unshared
                                                  : look_up(tile, piece->instance, key);
    const bool known = *entry != GLPICK_NONE;
    if (known && !tile->candidates.items[*entry].open)
        return true;
    const gp_element element = gp_element_at_middle(&piece->view, dimension, corner);
    if ((!known || grouped) && !gp_element_answers(query->ctx, &query->conditions, &element))
        return true;
    if (!known) {
        const bool open = query->rule != GLPICK_INSIDE ||
                          is_wholly_inside(tile, piece, &element, numbers->primitive);
        *entry = (uint32_t)tile->candidates.count;
        if (!GP_PUSH(tile->allocator, tile->candidates,
                     (gp_candidate){key, piece->instance, open, false}))
            return false;
        if (!open)
            return true;
    }
    gp_candidate *candidate = &tile->candidates.items[*entry];
    const bool by_center = query->rule == GLPICK_CENTER || dimension == GLPICK_DIMENSION_POINT;
    candidate->selected = center_shows(tile, piece, numbers, &element);
    /* A vertex or an edge in one face's hole may still show on another. */
    candidate->open = !candidate->selected && (grouped || (face ? !by_center : mesh->has_holes));
    return candidate->selected || by_center ||
           GP_PUSH(tile->allocator, tile->open_elements, (gp_open_element){number, corner, *entry});
}

static bool try_centers(gp_tile *tile) {
    const gp_projected_view *projection = &tile->projection;
    size_t size = 16;
    while (size < (tile->query->kind < GLPICK_ELEMENT_FACE ? 4 : 2) * projection->pieces.count)
        size *= 2;
    if (!GP_RESERVE(tile->allocator, tile->table, size))
        return false;
    tile->table.count = size;
    memset(tile->table.items, 0xff, size * sizeof *tile->table.items);
    uint32_t instance = GLPICK_NONE;
    bool wanted = false;
    for (uint32_t i = 0; i < projection->pieces.count; i++) {
        const gp_projected_piece *piece = &projection->pieces.items[i];
        if (instance != piece->instance)
            wanted = gp_region_wants(tile->query, piece->view.instance);
        instance = piece->instance;
        const glpick_dimension dimension = element_dimension_in(tile, piece);
        const gp_piece numbers = gp_piece_numbers(&piece->view);
        for (uint32_t corner = 0; wanted && corner < 3; corner++)
            if (gp_piece_has(&numbers, dimension, corner) &&
                !try_element(tile, i, &numbers, dimension, corner))
                return false;
    }
    return true;
}

static bool may_show(const gp_tile *tile, const gp_projected_piece *piece,
                     glpick_dimension dimension, uint32_t corner) {
    const gp_vec3 *corners = piece->view.corners;
    const uint32_t next = gp_next_corner(corner),
                   last = dimension == GLPICK_DIMENSION_LINE ? next : gp_next_corner(next);
    return gp_tile_may_show(tile,
                            piece->clipped ? piece->bounds
                                           : gp_bounds_of(piece->pixels[corner],
                                                          piece->pixels[next], piece->pixels[last]),
                            gp_min(corners[corner].z, gp_min(corners[next].z, corners[last].z)));
}

/* A covered piece need not hide anything either, since what covers it hides all that it would. */
static void drop_covered_pieces(gp_tile *tile) {
    gp_projected_piece *pieces = tile->projection.pieces.items;
    size_t kept = 0;
    gp_tile_draw(tile);
    for (size_t i = 0; i < tile->projection.pieces.count; i++)
        if (may_show(tile, &pieces[i], GLPICK_DIMENSION_FACE, 0))
            pieces[kept++] = pieces[i];
    tile->projection.pieces.count = kept;
}

static bool face_touches(const gp_tile *tile, const gp_projected_piece *face) {
    const gp_camera *camera = &tile->query->ctx->camera;
    const double slack = camera->slack_px;
    gp_plane planes[GP_VOLUME_PLANES];
    const int plane_count =
        gp_planes_round(camera, face->view.instance->source,
                        (gp_vec2){tile->bounds.min.x - slack, tile->bounds.min.y - slack},
                        (gp_vec2){tile->bounds.max.x - slack, tile->bounds.max.y - slack}, planes);
    gp_clipped_polygon polygon;
    gp_clip_triangle(face->view.corners, planes, plane_count, &polygon);
    return gp_region_touches(tile->query, face->view.corners, &polygon);
}

static bool look_closer(gp_tile *tile) {
    for (size_t i = 0; i < tile->open_elements.count; i++) {
        const gp_open_element element = tile->open_elements.items[i];
        const gp_projected_piece *piece = &tile->projection.pieces.items[element.piece];
        const glpick_dimension dimension = element_dimension_in(tile, piece);
        bool *selected = &tile->candidates.items[element.candidate].selected;
        if (*selected || (tile->has_depths && dimension != piece->view.dimension &&
                          !may_show(tile, piece, dimension, element.corner)))
            continue;
        if (tile->query->through && dimension == GLPICK_DIMENSION_FACE &&
            !piece->view.instance->mesh->has_holes)
            *selected = face_touches(tile, piece);
        else if (!gp_part_shows(tile, piece, dimension, element.corner, selected))
            return false;
    }
    return true;
}

bool gp_tile_decide(gp_tile *tile) {
    const gp_region_query *query = tile->query;
    tile->candidates.count = tile->open_elements.count = tile->hidden_from.count = 0;
    tile->occluder = (gp_occluder){.grid = &tile->grid};
    tile->last_shown = (gp_vec2){(double)NAN, (double)NAN};
    if (tile->has_depths)
        drop_covered_pieces(tile);
    return (query->through || gp_grid_build(&tile->grid, tile->allocator, query->ctx,
                                            &tile->projection, CELLS_PER_FACE)) &&
           try_centers(tile) && look_closer(tile);
}
