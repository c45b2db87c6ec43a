/* A vertex or an edge belongs to several primitives. This picks the first drawn of those that
 * show beside it, so that a hit on the silhouette does not name a face on the far side. */
#include "pick/search.h"

/* How far from the element, towards its piece's middle, a primitive is looked at. */
#define INSET 0.05

typedef struct choosing {
    const gp_search *search;
    gp_site site;
    const gp_element *element;
    uint64_t key;
    glpick_dimension dimension;
    gp_element owner;
    gp_cover cover;
} choosing;

static bool shows_beside(choosing *choice, const gp_element *element, const gp_piece *piece) {
    const gp_sight *sight = choice->search->sight;
    if (element->dimension == element->rank)
        return true;
    gp_vec3 corners[3];
    gp_site_corners(&choice->site, element->dimension, element->piece, corners);
    const bool face = element->dimension == GLPICK_DIMENSION_FACE;
    if (face && gp_face_is_absent(sight, &choice->site, element->piece, corners))
        return false;
    gp_element inside = *element;
    inside.rank = element->dimension;
    for (uint32_t i = 0; i < 3; i++)
        inside.spot.weights[i] = (1 - INSET) * element->spot.weights[i] +
                                 (i <= inside.rank ? INSET / (inside.rank + 1) : 0);
    inside.spot.at = gp_blend(corners, inside.spot.weights);
    if (!gp_in_view(sight, inside.spot.at) ||
        gp_spot_is_cut(&choice->site, inside.dimension, inside.piece, &inside.spot))
        return false;
    const gp_target target = gp_target_of(sight, &inside, gp_piece_key(piece, inside.rank, 0));
    return !gp_is_hidden(sight, &target, &choice->cover);
}

/* The same element, named through another piece. */
static gp_element renamed(const choosing *choice, uint32_t number, const gp_piece *piece,
                          uint32_t corner) {
    const gp_element *old = choice->element;
    const uint32_t old_start = gp_element_piece(old).vertices[old->corner];
    const double at_old_start = old->spot.weights[old->corner];
    gp_element element = *old;
    element.dimension = choice->dimension;
    element.piece = number;
    element.corner = corner;
    memset(element.spot.weights, 0, sizeof element.spot.weights);
    element.spot.weights[corner] =
        piece->vertices[corner] == old_start ? at_old_start : 1 - at_old_start;
    element.spot.weights[gp_next_corner(corner)] = 1 - element.spot.weights[corner];
    return element;
}

static bool try_pieces(void *context, const uint32_t *pieces, uint32_t count) {
    choosing *choice = context;
    const glpick_dimension rank = choice->element->rank;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece =
            gp_part_piece(&choice->site.mesh->parts[choice->dimension], pieces[i]);
        for (uint32_t corner = 0; corner < 3; corner++) {
            if (gp_piece_key(&piece, rank, corner) != choice->key ||
                !gp_piece_has(&piece, rank, corner))
                continue;
            const gp_element element = renamed(choice, pieces[i], &piece, corner);
            if ((!choice->owner.object || gp_drawn_before(&element, &choice->owner)) &&
                shows_beside(choice, &element, &piece) &&
                gp_element_answers(choice->search->sight, &choice->search->conditions, &element))
                choice->owner = element;
        }
    }
    return true;
}

void gp_choose_owner(const gp_search *search, gp_element *element) {
    if (element->dimension == element->rank)
        return;
    const gp_piece piece = gp_element_piece(element);
    choosing choice = {.search = search,
                       .site = gp_site_of(search->sight, element->object, element->instance),
                       .element = element,
                       .key = gp_piece_key(&piece, element->rank, element->corner),
                       .dimension = element->dimension};
    /* The piece that it came with is the first drawn of all, so if that shows, it is the one. */
    if (shows_beside(&choice, element, &piece))
        return;
    const gp_mesh *mesh = choice.site.mesh;
    const gp_vec3 place = gp_mesh_position(mesh, piece.vertices[element->corner]);
    for (unsigned dimension = element->dimension; dimension < GP_DIMENSIONS && !choice.owner.object;
         dimension++) {
        choice.dimension = (glpick_dimension)dimension;
        gp_tree_visit_point(&mesh->parts[dimension].tree, place, try_pieces, &choice);
    }
    if (choice.owner.object)
        *element = choice.owner;
}
