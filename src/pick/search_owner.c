/* A vertex or an edge belongs to several primitives. This picks the first drawn of those that
 * show beside it, so that a hit on the silhouette does not name a face on the far side. */
#include "pick/search.h"

/* How far from the element, towards its piece's middle, a primitive is looked at. */
#define INSET 0.05

typedef struct owner_search {
    const gp_search *search;
    gp_instance_view instance;
    const gp_element *element;
    uint64_t key;
    glpick_dimension dimension;
    gp_element owner;
    gp_occluder occluder;
} owner_search;

static bool shows_beside(owner_search *choice, const gp_element *element, const gp_piece *numbers) {
    const glpick_dimension dimension = element->piece_dimension;
    if (dimension == element->dimension)
        return true;
    const gp_piece_view piece = gp_view_piece(&choice->instance, dimension, element->piece);
    gp_bary_point inside;
    for (uint32_t i = 0; i < 3; i++)
        inside.weights[i] = (1 - INSET) * element->point.weights[i] +
                            (i <= dimension ? INSET / (dimension + 1) : 0);
    inside.at = gp_blend(piece.corners, inside.weights);
    if (gp_is_absent(&piece) || !gp_in_view(choice->instance.source, inside.at) ||
        gp_is_in_hole(&piece, &inside))
        return false;
    const gp_target target =
        gp_target_of(&choice->instance, inside.at, dimension, gp_piece_key(numbers, dimension, 0));
    return !gp_is_hidden(choice->search->ctx, &target, &choice->occluder);
}

/* The same element, named through another piece. */
static gp_element renamed(const owner_search *choice, uint32_t number, const gp_piece *piece,
                          uint32_t corner) {
    const gp_element *old = choice->element;
    const uint32_t old_start = gp_element_piece(old).vertices[old->corner];
    const double at_old_start = old->point.weights[old->corner];
    gp_element element = *old;
    element.piece_dimension = choice->dimension;
    element.piece = number;
    element.corner = corner;
    memset(element.point.weights, 0, sizeof element.point.weights);
    element.point.weights[corner] =
        piece->vertices[corner] == old_start ? at_old_start : 1 - at_old_start;
    element.point.weights[gp_next_corner(corner)] = 1 - element.point.weights[corner];
    return element;
}

static bool try_pieces(void *data, const uint32_t *pieces, uint32_t count) {
    owner_search *choice = data;
    const glpick_dimension element_dimension = choice->element->dimension;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece =
            gp_piece_of(&choice->instance.mesh->primitives[choice->dimension], pieces[i]);
        for (uint32_t corner = 0; corner < 3; corner++) {
            if (gp_piece_key(&piece, element_dimension, corner) != choice->key ||
                !gp_piece_has(&piece, element_dimension, corner))
                continue;
            const gp_element element = renamed(choice, pieces[i], &piece, corner);
            if ((!choice->owner.object || gp_drawn_before(&element, &choice->owner)) &&
                shows_beside(choice, &element, &piece) &&
                gp_element_answers(choice->search->ctx, &choice->search->conditions, &element))
                choice->owner = element;
        }
    }
    return true;
}

static bool try_decoded(void *data, const gp_piece_view *piece, uint32_t dot) {
    const gp_element *element = ((owner_search *)data)->element;
    (void)dot;
    return piece->instance->object != element->object ||
           piece->instance->number != element->instance || try_pieces(data, &piece->number, 1);
}

void gp_choose_owner(const gp_search *search, gp_element *element) {
    if (element->piece_dimension == element->dimension)
        return;
    const gp_piece piece = gp_element_piece(element);
    owner_search choice = {.search = search,
                           .instance =
                               gp_view_instance(search->ctx, element->object, element->instance),
                           .element = element,
                           .key = gp_piece_key(&piece, element->dimension, element->corner),
                           .dimension = element->piece_dimension};
    /* The piece that it came with is the first drawn of all, so if that shows, it is the one. */
    if (shows_beside(&choice, element, &piece))
        return;
    const gp_mesh *mesh = choice.instance.mesh;
    const gp_source *source = choice.instance.source;
    const gp_traversal ray = {.center = gp_to_pixel(&search->ctx->camera, element->point.at)};
    /* An edge is looked up by its middle, since an end may be the hub of a fan. */
    const uint32_t end = element->dimension == GLPICK_DIMENSION_LINE
                             ? gp_next_corner(element->corner)
                             : element->corner;
    const gp_vec3 place = gp_mix(gp_mesh_position(mesh, piece.vertices[element->corner]),
                                 gp_mesh_position(mesh, piece.vertices[end]), 0.5);
    for (unsigned dimension = element->piece_dimension;
         dimension < GP_DIMENSIONS && !choice.owner.object; dimension++) {
        choice.dimension = (glpick_dimension)dimension;
        if (source->pixels_only)
            gp_traverse_source(search->ctx, source, &ray, 1u << dimension, try_decoded, &choice);
        else
            gp_bvh_visit_point(&mesh->primitives[dimension].bvh, place, try_pieces, &choice);
    }
    if (choice.owner.object)
        *element = choice.owner;
}
