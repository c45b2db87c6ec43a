/* The picker's state, for the files that make up its public calls. */
#ifndef GP_PICK_PICKER_H
#define GP_PICK_PICKER_H

#include "pick/hit_list.h"

typedef struct gp_id_pass gp_id_pass;
typedef struct gp_id_cache gp_id_cache;
typedef struct gp_request gp_request;

/* What a higher layer adds to a picker or a request, and frees with it. */
typedef struct gp_addition {
    void (*release)(void *data, bool has_context); /* NULL for none */
    /* For a request: stands in for gp_picker_answer. */
    glpick_status (*answer)(void *data, const gp_search *search, glpick_hit *hit);
    void *data;
} gp_addition;

struct glpick_picker {
    glpick_scene *scene;
    const gp_allocator *allocator;
    gp_id_pass *pass; /* NULL without GL */
    gp_id_cache *cache;
    uint64_t cache_hits;

    /* The last view, and the sight made from it. `epoch` grows whenever that changes. */
    glpick_view view;
    gp_query_context ctx;
    uint64_t ctx_revision, epoch;
    bool has_camera;

    gp_hit_list list;
    gp_request *requests;
    uint64_t last_ticket;
    gp_addition addition;
    glpick_error error;
};

/* Brings the picker's sight up to date. If the viewport has no pixels, its camera's width is 0. */
glpick_status gp_picker_look(glpick_picker *picker, const glpick_view *view, uint64_t layers,
                             uint32_t flags);
/* Does that for a caller's query, and makes its search, as yet with no ID images. */
glpick_status gp_picker_search(glpick_picker *picker, const glpick_view *view,
                               const glpick_query *query, gp_search *search, bool *by_color);
/* Runs a search and writes the caller's hit, which has been checked. */
glpick_status gp_picker_answer(const gp_search *search, glpick_hit *hit);

glpick_status gp_check_flags(uint32_t flags, uint32_t known, glpick_error *error);
glpick_status gp_check_crease(double degrees, glpick_error *error);
/* Starts a request whose fence also follows what was drawn before. It takes `addition`, even if
 * it fails. */
glpick_status gp_request_start(glpick_picker *picker, const gp_search *search, bool by_color,
                               gp_addition addition, uint64_t *ticket);
/* glpick_select, with more that hides. */
glpick_status gp_picker_select(glpick_picker *picker, const glpick_view *view,
                               const glpick_region *region, gp_hider hider, glpick_set_op op,
                               glpick_selection *selection);
/* Ends every request. */
void gp_requests_free(glpick_picker *picker, bool has_context);

#endif
