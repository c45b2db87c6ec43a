/* Looks for something that hides a point. visibility.h says whether one face does.
 *
 * Where there is a grid, that is all that it asks. Otherwise it tries the face that hid the last
 * point, then the one that the ID pass found at the pixel, and only then the BVHs. */
#ifndef GP_PICK_SHADOW_RAY_H
#define GP_PICK_SHADOW_RAY_H

#include "pick/occluder_grid.h"
#include "pick/visibility.h"

/* Where to look for what hides a target, and what hid the last one. The next is often behind it
 * too. All zero is a fresh one, which uses the BVHs. */
typedef struct gp_occluder {
    gp_piece_view face;        /* its instance is NULL if no face hid the last target */
    gp_instance_view instance; /* what `face` points to, unless that came from the grid */
    const gp_id_buffer *hints; /* NULL, or the scene's IDs, which say which face to try next */
    /* The work grows with the faces that come from the BVHs. Once it is past a limit that is not 0,
     * the occluder is spent: every target counts as hidden, and the caller must ask another way. */
    size_t work, most_work;

    gp_occluder_grid *grid;              /* NULL, or every face that may hide the targets */
    const gp_projected_piece *own_piece; /* NULL, or the target's piece in the grid's projection */
    gp_grid_place place;                 /* of `face` */

    /* The last point that was not on an edge, since scans have thousands in one place. */
    gp_target last;
    bool last_hidden;
} gp_occluder;

static inline bool gp_is_spent(const gp_occluder *occluder) {
    return occluder->most_work && occluder->work > occluder->most_work;
}

/* Whether any face hides the target. `occluder` is brought up to date. */
bool gp_faces_hide(const gp_query_context *ctx, const gp_target *target, gp_occluder *occluder);
/* Whether anything does. */
bool gp_is_hidden(const gp_query_context *ctx, const gp_target *target, gp_occluder *occluder);
/* For a target that has just been found hidden, more of what is hidden around it. The target may
 * lie a little outside that, by rounding. False if it was not a solid face that hid it. */
bool gp_shadow_at(const gp_occluder *occluder, const gp_target *target, gp_shadow *shadow);

/* Moves an edge's point to its nearest visible one, and sets its distance. False if that is not
 * within `reach_px` of the pixel. A visible end is not enough: some length of the edge must show.
 * `segment` is the stretch of the piece to look at. With no `occluder`, only holes in its own face
 * hide it. */
bool gp_find_visible_point(const gp_piece_view *piece, const gp_screen_segment *segment,
                           gp_vec2 pixel, double reach_px, gp_occluder *occluder, gp_element *edge);

#endif
