/* Lists of everything within reach, hidden or not, front to back. */
#ifndef GP_PICK_HIT_LIST_H
#define GP_PICK_HIT_LIST_H

#include "pick/search.h"

typedef struct gp_listed {
    gp_element element;
    uint64_t key; /* within an instance, entries of one group and key are one */
    uint32_t group;
} gp_listed;

/* All zero is an empty one. The entries point into the scene as it was at `revision`. */
typedef struct gp_hit_list {
    GP_ARRAY(gp_listed) entries;
    gp_query_context ctx;
    uint64_t revision;
    bool bounds; /* the entries are bounding volumes: only their instance and point count */
    /* Each entry keeps the primitive that a filter accepted, or that came back in the readback. */
    bool keeps_primitives;
} gp_hit_list;

/* Empties the list, for hits in this query context. */
void gp_list_begin(gp_hit_list *list, const gp_query_context *ctx, bool bounds);
/* Keeps one entry of each key, and puts them in order. With `frontmost` that is the one in front;
 * else the one nearest on screen. */
void gp_list_finish(gp_hit_list *list, bool frontmost);
/* Fills the list for a search. */
glpick_status gp_list_search(gp_hit_list *list, const gp_search *search);
void gp_list_hit(const gp_hit_list *list, size_t index, glpick_hit *hit);

#endif
