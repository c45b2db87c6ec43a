/* A pick in two steps. Submitting draws the passes and starts reading them back, and resolving runs
 * the searchers on what has arrived. An asynchronous pick puts a fence between the two. */
#ifndef GP_PICK_REQUEST_H
#define GP_PICK_REQUEST_H

#include "pick/picker.h"

typedef struct gp_request {
    uint64_t revision;
    gp_engine engine; /* for the scene */
    gp_query_context ctx;
    gp_search search;
    gp_id_window window;     /* of the scene */
    gp_host_pass *host_pass; /* may be NULL */
    GLsync fence;            /* NULL if nothing was drawn */
} gp_request;

/* Fails unless the engine can take host draws, and gives what the search needs of them. */
glpick_status gp_plan_host_pass(glpick_picker *picker, const gp_search *given, gp_engine engine,
                                gp_scene_traits traits, gp_host_plan *plan);

/* Writes the caller's hit, which has been checked. With NULL, it makes the picker's list. */
glpick_status gp_answer(glpick_picker *picker, const gp_search *search, glpick_hit *hit);

/* These take over `host_pass`, which has been read and may be NULL. The first waits. The second
 * gives a ticket, and the third the newest answer of those that have been asked for in that way. */
glpick_status gp_pick_now(glpick_picker *picker, gp_search *search, gp_engine engine,
                          gp_host_pass *host_pass, glpick_hit *hit);
glpick_status gp_pick_later(glpick_picker *picker, const gp_search *search, gp_engine engine,
                            gp_host_pass *host_pass, uint64_t *ticket);
glpick_status gp_pick_latest(glpick_picker *picker, const gp_search *search,
                             gp_host_pass *host_pass, glpick_hit *hit);

#endif
