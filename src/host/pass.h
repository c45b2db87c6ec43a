/* Host draws as a source of primitives, for one query.
 *
 * Each draw is issued again with our stages added, and each pixel reports the corners of the
 * primitive that owns it. A region captures the primitives that own no pixel too. What comes back
 * is built into a small scene, which the searchers and the region code treat as they do any other.
 *
 * Draws are taken one at a time and never twice, since a recording cannot go back to one. */
#ifndef GP_HOST_PASS_H
#define GP_HOST_PASS_H

#include "base/pool.h"
#include "host/records.h"
#include "id_pass/readback.h"

/* What a query needs of the draws. */
typedef struct gp_host_plan {
    gp_rectangle area;   /* with no width, nothing is drawn */
    unsigned dimensions; /* faces always take part, since they hide */
    bool needs_numbers;  /* a draw that cannot name its vertices is an error, unless of patches */
    bool pass_blended;
    gp_scene_traits traits; /* for a pick, what the draws may have, as far as is known beforehand */
    /* For a region. It captures primitives, and draws pixels only for what that cannot tell. */
    bool captures;
    bool whole;   /* all of each draw is needed, and not only what is over the area */
    bool through; /* nothing hides */
} gp_host_plan;

/* The GL objects through which a region captures. */
typedef struct gp_capture {
    GLuint feedback, buffer, query;
    size_t capacity;
} gp_capture;

typedef struct gp_host_pass {
    gp_host *host;
    gp_pool pool;
    gp_allocator allocator; /* the pool's, for all of the arrays here */
    gp_host_plan plan;
    glpick_view view; /* what `projection.camera` was made from */
    gp_projection projection;
    bool greater_is_nearer;
    /* The draws keep the host's depth and stencil state. In perspective, what they put on the far
     * plane is a sky, and takes no part. */
    bool recorded;
    bool has_prepass;    /* a draw has written depth alone */
    GLfloat viewport[4]; /* the draws' own, which may have fractions that the view's cannot */
    gp_rectangle pixels; /* that are drawn */
    GLint origin[2];     /* of the record targets, in the host's framebuffer */
    unsigned opened;     /* a bit for each dimension whose target has been cleared */
    uint32_t stamp;
    gp_capture capture;

    gp_draws draws;
    gp_id_window window;
    GP_ARRAY(gp_host_primitive) primitives; /* as they came back, with repeats */
    float *written_depths; /* NULL, or for each pixel of the face layer, in its order */

    /* The scene that they make, and the arrays that it borrows. */
    glpick_scene *scene;
    GP_ARRAY(gp_decoded) objects;
    gp_decoded_primitive *facts;
    gp_vec3 *positions;
    uint32_t *vertex_numbers, *indices;
} gp_host_pass;

/* `view` has been checked. It makes no GL call. */
glpick_status gp_host_pass_create(gp_host *host, const glpick_view *view, gp_host_plan plan,
                                  gp_host_pass **created);
/* Takes NULL. */
void gp_host_pass_destroy(gp_host_pass *pass, bool has_context);
/* Changes the view, for one that differs only in its conventions. `upside_down` is for
 * GL_UPPER_LEFT. */
glpick_status gp_host_pass_look(gp_host_pass *pass, const glpick_view *view, bool upside_down);

/* Whether a draw can answer the query, or hide an answer. */
static inline bool gp_host_pass_wants(const gp_host_pass *pass, glpick_dimension dimension,
                                      const glpick_style *style) {
    return dimension == GLPICK_DIMENSION_FACE ||
           (!(style->flags & GLPICK_UNPICKABLE) && pass->plan.dimensions >> dimension & 1);
}

/* False if a world-space box, of points or lines as wide as the style's, is not in the area. */
bool gp_host_pass_may_reach(const gp_host_pass *pass, gp_aabb bounds, const glpick_style *style);

/* These two are called under a guard. The first binds a dimension's target with its viewport and
 * its scissor, and clears it if this is its first use. `within` may be NULL, or a scissor box of
 * the host's that narrows ours. */
glpick_status gp_host_pass_bind(gp_host_pass *pass, glpick_dimension dimension,
                                const GLint *within);
/* Does what glClear would with these bits, in the targets that are in use. */
glpick_status gp_host_pass_clear(gp_host_pass *pass, GLbitfield buffers, GLint stencil,
                                 const GLint *within);
/* The pixels that are drawn, as a scissor box in the host's framebuffer. */
void gp_host_pass_box(const gp_host_pass *pass, GLint box[4]);

/* Ends the drawing, under a guard of the kind GP_HOST_PASS, and starts reading back. */
glpick_status gp_host_pass_read(gp_host_pass *pass);
/* Decodes what has come back, and adds it to the context as its GP_HOST_SOURCE. It waits for the
 * GPU, unless a fence has said that there is no need. */
glpick_status gp_host_pass_add_source(gp_host_pass *pass, gp_query_context *ctx);
/* Gives a hit on a draw's face the depth that the draw leaves there, where that is not the face's.
 */
void gp_host_pass_correct_hit(const gp_host_pass *pass, glpick_hit *hit);

#endif
