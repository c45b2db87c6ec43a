/* The vertices, edges and faces of host draws: what hides them, what they hide, and their hits. */
#ifndef GP_HOST_PARTS_H
#define GP_HOST_PARTS_H

#include "host/picture.h"

/* As gp_element is for the scene. */
typedef struct gp_host_part {
    const gp_host_piece *piece; /* NULL for none */
    glpick_dimension element_dimension;
    uint32_t corner; /* the vertex, or where the edge starts */
    gp_bary_point point;
    double distance_px;
} gp_host_part;

/* A collected picture, and the scene's sight with that picture as its occluder. */
typedef struct gp_joint_sight {
    const gp_picture *picture;
    gp_query_context scene;
    gp_conditions conditions;
    gp_occluder occluder;
} gp_joint_sight;

void gp_joint_sight_begin(gp_joint_sight *joint, const gp_picture *picture,
                          const gp_query_context *ctx, gp_conditions conditions);
/* Whether the faces that own pixels hide a point. */
bool gp_pixels_hide(const gp_picture *picture, gp_vec3 at, double tolerance);
/* A point of a piece, for asking the scene whether it is hidden. */
gp_target gp_host_target(const gp_picture *picture, const gp_host_piece *piece, gp_vec3 at);

/* Whether a piece has a part of this rank at this corner. */
bool gp_host_piece_has(const gp_picture *picture, const gp_host_piece *piece,
                       glpick_dimension element_dimension, uint32_t corner);
/* Whether the part's spot, which is in view, is left by the host's clipping and discard and is
 * hidden by nothing. */
bool gp_part_shows(gp_joint_sight *joint, const gp_host_part *part);
/* Moves an edge's spot to the one of `segment` that shows and is nearest to the pixel. False if
 * there is none within reach. */
bool gp_find_showing_spot(gp_joint_sight *joint, const gp_screen_segment *segment, gp_vec2 pixel,
                          double reach_px, gp_host_part *edge);

/* Whether the part is pickable, sharp enough, and passes the filter. */
bool gp_part_answers(const gp_joint_sight *joint, const gp_host_part *part);
/* Fills every field but `struct_size`. */
void gp_part_hit(const gp_picture *picture, const gp_host_part *part, glpick_hit *hit);
/* A piece's side, cut by the near plane alone. False if nothing is left. */
bool gp_side_on_screen(const gp_picture *picture, const gp_host_piece *piece, uint32_t corner,
                       gp_screen_segment *segment);

static inline gp_vec3 gp_piece_normal(const gp_host_piece *piece) {
    return gp_triangle_normal(piece->corners[0], piece->corners[1], piece->corners[2]);
}

static inline gp_bary_point gp_middle_spot(const gp_host_piece *face) {
    gp_bary_point point = {.weights = {1.0 / 3, 1.0 / 3, 1.0 / 3}};
    point.at = gp_blend(face->corners, point.weights);
    return point;
}

#endif
