/* Whether a picked edge is a crease or a boundary. */
#include "pick/element.h"
#include "scene/bend.h"
#include "scene/edge_faces.h"

typedef struct bend_search {
    gp_bend_rule rule;
    gp_facet own;
    bool sharp; /* against every other face so far */
} bend_search;

static bool is_flat_with(void *data, uint32_t piece, bool same_way) {
    bend_search *search = data;
    search->sharp =
        gp_bends(&search->rule, search->own, gp_facet_of(&search->rule, piece), same_way);
    return !search->sharp;
}

bool gp_is_crease(const gp_element *edge, double degrees) {
    bend_search search = {gp_bend_rule_of(edge->object, edge->instance, degrees), .sharp = true};
    search.own = gp_facet_of(&search.rule, edge->piece);
    /* A neighbour counts whether or not it owns a pixel, so this asks the mesh in every engine. */
    gp_visit_neighbours(search.rule.mesh, edge->piece, edge->corner, is_flat_with, &search);
    return search.sharp;
}
