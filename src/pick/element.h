/* A vertex, an edge or a face that a search has found, and the hit that it makes. */
#ifndef GP_PICK_ELEMENT_H
#define GP_PICK_ELEMENT_H

#include "pick/source.h"

/* An element is named through a piece that it belongs to. */
typedef struct gp_element {
    const gp_object *object; /* NULL for none */
    uint32_t instance;
    glpick_dimension dimension; /* of the element: vertex, edge or face */
    glpick_dimension piece_dimension;
    uint32_t piece;
    uint32_t corner; /* of the piece: the vertex, or where the edge starts */
    uint32_t snap;   /* the glpick_snap that its point is, or 0 */
    gp_bary_point point;
    double distance_px;
} gp_element;

/* What a query asks of an element, besides its place. */
typedef struct gp_conditions {
    double crease_degrees;
    glpick_filter_fn filter;
    void *filter_context;
} gp_conditions;

/* Its point is at the corner, until a search moves it. */
static inline gp_element gp_element_of(const gp_piece_view *piece, glpick_dimension dimension,
                                       uint32_t corner) {
    const gp_instance_view *instance = piece->instance;
    return (gp_element){instance->object,
                        instance->number,
                        dimension,
                        piece->dimension,
                        piece->number,
                        corner,
                        .point = gp_corner_point(piece->corners, corner)};
}

/* An element of a piece, with its point at the middle of its vertex, side or triangle. */
static inline gp_element gp_element_at_middle(const gp_piece_view *piece,
                                              glpick_dimension dimension, uint32_t corner) {
    gp_element element = gp_element_of(piece, dimension, corner);
    double *weights = element.point.weights;
    if (dimension == GLPICK_DIMENSION_POINT)
        return element;
    if (dimension == GLPICK_DIMENSION_LINE)
        weights[corner] = weights[gp_next_corner(corner)] = 0.5;
    else
        weights[0] = weights[1] = weights[2] = 1.0 / 3;
    element.point.at = gp_blend(piece->corners, weights);
    return element;
}

/* Views the piece that an element is named through. The result points to `instance`. */
static inline gp_piece_view gp_view_element(const gp_query_context *ctx, const gp_element *element,
                                            gp_instance_view *instance) {
    *instance = gp_view_instance(ctx, element->object, element->instance);
    return gp_view_piece(instance, element->piece_dimension, element->piece);
}

static inline gp_piece gp_element_piece(const gp_element *element) {
    return gp_piece_of(&element->object->mesh->primitives[element->piece_dimension],
                       element->piece);
}

glpick_kind gp_element_kind(const gp_element *element);
/* The glpick_mode bit that asks for its kind. */
static inline uint32_t gp_element_mode(const gp_element *element) {
    return 1u << (gp_element_kind(element) - GLPICK_KIND_POINT);
}

/* Places from a host's float shaders that are this close on screen are equally near. */
#define GP_HOST_TIE_PX 1e-3

bool gp_drawn_before(const gp_element *a, const gp_element *b);
/* Whether `a` is nearer in depth, or as near and drawn first. `b` may be none. */
bool gp_in_front_of(const gp_camera *camera, const gp_element *a, const gp_element *b);
/* Whether two elements are as near in depth as each other. Coincident faces are. */
bool gp_depths_tie(const gp_query_context *ctx, const gp_element *a, const gp_element *b);
/* Whether two elements are as near on screen, as far as rounding can tell. */
bool gp_distances_tie(const gp_camera *camera, const gp_element *a, const gp_element *b);
/* Whether `a` is nearer on screen, or as near and in front. `b` may be none. */
bool gp_nearer_than(const gp_camera *camera, const gp_element *a, const gp_element *b);

/* The point of a face's piece that is in view and nearest to a pixel. False if there is none. */
bool gp_nearest_on_face(const gp_piece_view *face, gp_vec2 pixel, gp_bary_point *point);

/* What some half-spaces leave of the side that starts at a corner. False if nothing. */
static inline bool gp_clip_side(const gp_piece_view *piece, uint32_t corner, const gp_plane *planes,
                                int plane_count, gp_screen_segment *segment) {
    return gp_clip_segment(&piece->instance->ctx->camera, gp_corner_point(piece->corners, corner),
                           gp_corner_point(piece->corners, gp_next_corner(corner)), planes,
                           plane_count, segment);
}

/* The `struct_size` of a filter's candidate. A program of release 1.0 may copy a candidate into its
 * own shorter struct and hand that back to us, so the size must not promise more room than that. */
#define GP_CANDIDATE_SIZE offsetof(glpick_hit, corners)

/* The world-space unit normal of a triangle's front side, from its corners in the mesh's space. */
gp_vec3 gp_front_normal(const gp_object *object, const gp_affine *to_world, const gp_vec3 local[3]);
/* Fills every field but `struct_size`. */
void gp_element_hit(const gp_query_context *ctx, const gp_element *element, glpick_hit *hit);
/* For an element of the user's scene, all but the fields that depend on the camera. The
 * corners are zero unless they are asked for. */
void gp_describe_element(const gp_element *element, bool with_corners, glpick_hit *hit);
/* The hit of a bounding volume, of which only the instance and the point are set. */
void gp_bounds_hit(const gp_query_context *ctx, const gp_element *bounds, glpick_hit *hit);
/* Whether the element is pickable, sharp enough, and passes the filter. */
bool gp_element_answers(const gp_query_context *ctx, const gp_conditions *conditions,
                        const gp_element *element);
/* Whether a face's edge is a boundary, or its faces bend by this much. Faces are joined by their
 * positions, so that a seam of split vertices is no boundary. */
bool gp_is_crease(const gp_element *edge, double degrees);

#endif
