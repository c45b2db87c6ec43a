/* The searchers: from a cursor to a vertex, an edge or a face. Both engines use them, and differ
 * in whether there are ID images to read. */
#ifndef GP_PICK_SEARCH_H
#define GP_PICK_SEARCH_H

#include "id_pass/id_buffer.h"
#include "pick/visibility.h"

/* Gives an ID image that holds a pixel, valid until the next call. With `wireframe`, it is the one
 * that shows points, lines and vertices; else it shows faces alone. */
typedef struct gp_id_source {
    glpick_status (*buffer_at)(void *data, bool wireframe, int32_t x, int32_t y,
                               const gp_id_buffer **buffer);
    void *data;
} gp_id_source;

/* A checked query, in the viewport's pixels. */
typedef struct gp_search {
    const gp_query_context *ctx;
    gp_vec2 cursor;
    int32_t x, y; /* its pixel */
    bool in_viewport;
    uint32_t mode;   /* as the query has it */
    uint32_t kinds;  /* the GLPICK_PICK_AUTO bits that may answer and that the scene can have */
    bool primitives; /* points and lines answer only if they are primitives */
    double wire_radius_px, face_radius_px;
    gp_conditions conditions;
    const gp_id_source *ids; /* NULL for the ray engine */
    glpick_error *error;
} gp_search;

/* The set of dimensions whose pieces can have an element of this rank. */
static inline unsigned gp_search_dimensions(const gp_search *search,
                                            glpick_dimension element_dimension) {
    return search->primitives ? 1u << element_dimension
                              : GP_ALL_DIMENSIONS & ~0u << element_dimension;
}

static inline double gp_reach(double radius_px, glpick_dimension element_dimension,
                              double point_size_px, double line_width_px) {
    return radius_px +
           (element_dimension == GLPICK_DIMENSION_POINT ? point_size_px : line_width_px) / 2;
}

/* How far from the cursor a vertex or an edge of this object, or with NULL of any, can answer. */
static inline double gp_search_reach(const gp_search *search, glpick_dimension element_dimension,
                                     const gp_object *object) {
    const gp_scene_traits *any = &search->ctx->scene->traits;
    return search->ctx->camera.slack_px +
           (object ? gp_reach(search->wire_radius_px, element_dimension,
                              object->style.point_size_px, object->style.line_width_px)
                   : gp_reach(search->wire_radius_px, element_dimension, any->point_size_px,
                              any->line_width_px));
}

/* The first face along a line of sight, whether or not it may answer. */
gp_element gp_front_face(const gp_query_context *ctx, gp_vec2 pixel);
/* The face that an ID names, at its point nearest to the pixel. None for the background. */
glpick_status gp_face_of_id(const gp_query_context *ctx, const gp_id *id, gp_vec2 pixel,
                            gp_element *face, glpick_error *error);
/* The front face at the nearest pixel within the radius where that face may answer. */
glpick_status gp_search_face(const gp_search *search, gp_element *face);

/* Sets the spot and distance of a vertex or an edge to its point in view that is nearest to the
 * cursor, hidden or not, and for an edge, `segment` to its part in view. False if it has none. */
bool gp_measure(const gp_search *search, const gp_vec3 corners[3], gp_element *element,
                gp_screen_segment *segment);
/* The nearest visible vertex or edge within reach. */
glpick_status gp_search_nearest(const gp_search *search, glpick_dimension element_dimension,
                                gp_element *nearest);
/* Names a vertex or an edge through a visible primitive, if it has one. */
void gp_choose_owner(const gp_search *search, gp_element *element);

/* The nearest vertex, the nearest edge or the front face, as the choice among them sees it. */
typedef struct gp_finalist {
    bool found, is_primitive;
    gp_vec3 at;
    double distance_px;
    bool has_segment;
    gp_screen_segment segment; /* of an edge, cut by the near plane alone */
    gp_vec3 center;            /* of a face */
} gp_finalist;

/* `element` may be none. */
gp_finalist gp_finalist_of(const gp_query_context *ctx, const gp_element *element);
/* The rank that wins, of three in order of rank. If none was found, that of the face. */
glpick_dimension gp_choose_finalist(const gp_camera *camera, const gp_finalist finalists[3]);

/* The answer to the whole query. */
glpick_status gp_search_best(const gp_search *search, gp_element *best);

#endif
