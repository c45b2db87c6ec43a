/* The searchers, which narrow what is at the cursor down to a vertex, an edge or a face. Every
 * engine and every source of primitives goes through them. */
#ifndef GP_PICK_SEARCH_H
#define GP_PICK_SEARCH_H

#include "id_pass/cache.h"
#include "pick/shadow_ray.h"
#include "scene/coincidence.h"

/* A checked query, in the viewport's pixels. */
typedef struct gp_search {
    const gp_query_context *ctx;
    gp_vec2 cursor;
    int32_t x, y; /* its pixel */
    bool in_viewport;
    uint32_t mode;                         /* as the query has it */
    uint32_t kinds;                        /* the GLPICK_PICK_AUTO bits that may answer */
    bool primitives;                       /* points and lines answer only if they are primitives */
    double wire_radius_px, face_radius_px; /* the first is for vertices and edges */
    bool default_radius;                   /* the caller gave none */
    bool through;
    uint32_t snaps; /* as the query has them */
    gp_conditions conditions;
    /* The scene's IDs come from a request's window, or else through the cache from the pass. The
     * ray engine has neither. */
    const gp_id_window *window;
    gp_id_cache *cache;
    gp_id_pass *pass;
    const gp_element *front;       /* NULL, or what gp_front_face has given at the cursor */
    const gp_allocator *allocator; /* for a hard search; with NULL, that takes the slow way */
    glpick_error *error;
} gp_search;

/* The set of dimensions whose pieces can give an element of this dimension that the search wants.
 */
static inline unsigned gp_search_dimensions(const gp_search *search,
                                            glpick_dimension element_dimension) {
    const uint32_t kinds =
        element_dimension == GLPICK_DIMENSION_FACE ? GLPICK_PICK_FACE : 1u << element_dimension;
    const unsigned dimensions =
        search->primitives ? 1u << element_dimension : ~0u << element_dimension;
    return search->kinds & kinds ? dimensions & search->ctx->traits.dimensions : 0;
}

/* Whether a piece that a traversal gave has an element of this dimension at a corner. A dot stands
 * for its vertex alone. */
static inline bool gp_piece_offers(const gp_piece *piece, uint32_t dot, glpick_dimension dimension,
                                   uint32_t corner) {
    return dot ? dimension == GLPICK_DIMENSION_POINT && corner == dot - 1
               : gp_piece_has(piece, dimension, corner);
}

/* How far from the cursor an element can answer: this one, or any of its dimension. */
double gp_element_reach(const gp_search *search, const gp_element *element);
double gp_search_reach(const gp_search *search, glpick_dimension element_dimension);

/* What the scene's ID pass draws for the search's vertices and edges. 0 if it looks for none. */
unsigned gp_wireframe_content(const gp_search *search);
/* Gives the scene's IDs of that content, or of GP_FACES, round a pixel. NULL for the ray engine. */
glpick_status gp_search_ids(const gp_search *search, unsigned content, int32_t x, int32_t y,
                            const gp_id_buffer **buffer);

/* The scene's first face along the ray through a pixel, whether or not it may answer. */
gp_element gp_front_face(const gp_query_context *ctx, gp_vec2 pixel);

/* The same in steps, for a caller with a traversal of its own. That must try, once and in any
 * order, each face that the ray may hit within the depths of `traversal`, which shrink as it goes.
 */
typedef struct gp_front_search {
    gp_traversal traversal;
    double max_depth;
    gp_element front;
    double second_depth;  /* of the nearest hit but one */
    double nearest_depth; /* this and `slab` are of the nearest hit, for the second traversal */
    gp_face_slab slab;
} gp_front_search;

static inline void gp_front_search_begin(gp_front_search *cast, const gp_query_context *ctx,
                                         gp_vec2 pixel) {
    cast->traversal = gp_ray_traversal(ctx, &ctx->sources[GP_SCENE_SOURCE], pixel);
    cast->max_depth = cast->traversal.max_depth;
    cast->front.object = NULL;
    cast->nearest_depth = cast->second_depth = HUGE_VAL;
}
/* True if the face is the nearest so far. */
bool gp_front_search_try(gp_front_search *cast, const gp_piece_view *face);
/* Leaves the answer in `front`. */
void gp_front_search_end(gp_front_search *cast, const gp_query_context *ctx);

/* The front face at the nearest pixel within the radius where that face may answer. */
glpick_status gp_search_face(const gp_search *search, gp_element *face);

/* Sets a vertex's or an edge's point and distance to those of its point in view that is nearest to
 * the cursor, hidden or not. For an edge, `segment` gets its part in view. False if it has none. */
bool gp_measure(const gp_search *search, const gp_piece_view *piece, gp_element *element,
                gp_screen_segment *segment);
/* A quick way to rule out most segments, and points, whose ends are equal: their bounds on screen
 * are out of reach. */
static inline bool gp_is_out_of_reach(const gp_camera *camera, gp_vec2 cursor, gp_vec3 from,
                                      gp_vec3 to, double reach_px) {
    const gp_vec2 a = gp_offset_from_ray(camera, cursor, from),
                  b = gp_offset_from_ray(camera, cursor, to);
    return gp_max(gp_max(gp_min(a.x, b.x), gp_min(a.y, b.y)),
                  -gp_min(gp_max(a.x, b.x), gp_max(a.y, b.y))) >
           reach_px * gp_camera_w(camera, gp_max(from.z, to.z));
}
/* Whether an element's own point shows. */
bool gp_point_shows(const gp_search *search, const gp_piece_view *piece, const gp_element *element,
                    gp_occluder *occluder);
/* The nearest visible vertex or edge within reach, or with the search's `snaps`, the nearest of
 * the vertices, midpoints and centres among those. `*hard` is false at first, and tells a second
 * search at the cursor that shadow rays were costly in the first. */
glpick_status gp_search_nearest(const gp_search *search, glpick_dimension element_dimension,
                                bool *hard, gp_element *nearest);
/* Replaces `best`, which may be none, with the nearest crossing of two edges if that is nearer. */
glpick_status gp_search_crossing(const gp_search *search, gp_element *best);
/* Names a vertex or an edge through a visible primitive, if it has one. */
void gp_choose_owner(const gp_search *search, gp_element *element);

/* The answer to the whole query. */
glpick_status gp_search_best(const gp_search *search, gp_element *best);

#endif
