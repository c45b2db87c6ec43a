/* Cameras that are valid, but probably not what the user meant. */
#include "common/camera.h"

/* A box counts as outside a plane only by more than this share of the terms of the plane's sum,
 * which is far more than rounding can do. */
#define OUTSIDE_SHARE 1e-9

#define SEES_NOTHING "the camera sees nothing of the scene"

/* The half-spaces of eye space whose intersection is in view. The first four are the sides. */
enum { AHEAD = 4, LOW_DEPTH, HIGH_DEPTH, PLANE_COUNT };

/* Sets of those. The cone is all that is in front of the camera, with no near or far plane. */
enum { SIDES = 15, CONE = SIDES | 1 << AHEAD, FRUSTUM = SIDES | 1 << LOW_DEPTH | 1 << HIGH_DEPTH };

typedef struct sight_test {
    gp_plane planes[PLANE_COUNT];
    gp_aabb box;
} sight_test;

/* The planes are sums and differences of the projection's rows, as Gribb and Hartmann extract
 * them, which holds for oblique, infinite and reversed projections too. */
static sight_test start_test(const glpick_view *view, gp_aabb box) {
    const double *m = view->projection;
    const bool perspective = m[3] != 0 || m[7] != 0 || m[11] != 0;
    gp_plane clip[4];
    for (int row = 0; row < 4; row++)
        clip[row] = gp_plane_scale(gp_matrix_row(m, row), !perspective && m[15] < 0 ? -1 : 1);
    const gp_plane w = clip[3];
    const gp_plane deeper = {
        gp_scale(clip[2].normal, view->flags & GLPICK_VIEW_REVERSED_Z ? -1 : 1), 0};
    return (sight_test){
        {gp_plane_add(w, clip[0], 1), gp_plane_add(w, clip[0], -1), gp_plane_add(w, clip[1], 1),
         gp_plane_add(w, clip[1], -1), [AHEAD] = perspective ? w : deeper,
         [LOW_DEPTH] = gp_plane_add(clip[2], w, view->flags & GLPICK_VIEW_ZERO_TO_ONE ? 0 : 1),
         [HIGH_DEPTH] = gp_plane_add(w, clip[2], -1)},
        box};
}

/* False only if the whole box is outside one of a set of planes, so a box that is in view always
 * passes, and so may one that lies just beside an edge of the frustum. */
static bool may_see(const sight_test *test, const gp_affine *to_eye, unsigned set) {
    const gp_vec3 reach = gp_upper(gp_abs(test->box.min), gp_abs(test->box.max));
    for (int i = 0; i < PLANE_COUNT; i++) {
        if (!(set >> i & 1))
            continue;
        const gp_plane plane = gp_pull_back(test->planes[i], to_eye);
        double low, high;
        gp_range_over(plane, &test->box, &low, &high);
        if (high < -OUTSIDE_SHARE * (gp_dot(gp_abs(plane.normal), reach) + fabs(plane.offset)))
            return false;
    }
    return true;
}

/* Tries the usual mistakes in a pose matrix, and names the one whose undoing shows the box. */
static const char *pose_doubt(const sight_test *test, const gp_affine *to_eye, bool opencv) {
    static const gp_affine same = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, 0}};
    static const gp_affine flip = {{{1, 0, 0}, 0}, {{0, -1, 0}, 0}, {{0, 0, -1}, 0}};
    const gp_affine *own_axes = opencv ? &flip : &same, *other_axes = opencv ? &same : &flip;
    const gp_affine given = gp_compose(own_axes, to_eye), inverse = gp_inverse(&given);
    const gp_affine inverted = gp_compose(own_axes, &inverse),
                    flipped = gp_compose(other_axes, &given),
                    both = gp_compose(other_axes, &inverse);
    const bool by_inverting = may_see(test, &inverted, CONE),
               by_flipping = may_see(test, &flipped, CONE);
#define INVERTED "be inverted (camera-to-world and world-to-camera confused)"
#define HAS_OPENGL                                                                                 \
    "have OpenGL's axes (y up, z backward), where OpenCV's (y down, z forward) are expected"
#define HAS_OPENCV                                                                                 \
    "have OpenCV's axes (y down, z forward), where OpenGL's (y up, z backward) are expected"
#define POSE_MAY SEES_NOTHING ": its pose may "
    if (by_inverting && by_flipping)
        return opencv ? POSE_MAY INVERTED "; or it may " HAS_OPENGL
                      : POSE_MAY INVERTED "; or it may " HAS_OPENCV;
    if (by_inverting)
        return POSE_MAY INVERTED;
    const bool by_both = may_see(test, &both, CONE);
    if (by_both && !by_flipping)
        return opencv ? POSE_MAY INVERTED ", and also " HAS_OPENGL
                      : POSE_MAY INVERTED ", and also " HAS_OPENCV;
    if (by_both)
        return opencv ? POSE_MAY HAS_OPENGL ", and perhaps also " INVERTED
                      : POSE_MAY HAS_OPENCV ", and perhaps also " INVERTED;
    if (by_flipping)
        return opencv ? POSE_MAY HAS_OPENGL : POSE_MAY HAS_OPENCV;
    return NULL;
}

/* A transposed projection is often a valid one, with another field of view. What gives it away is
 * that the usual last row, 0,0,-1,0 or 0,0,1,0 or 0,0,0,1, is its last column instead. */
const char *camera_projection_doubt(const camera *source) {
    const double *m = source->projection;
    if (!(source->given & CAMERA_PROJECTION) || m[12] != 0 || m[13] != 0)
        return NULL;
    const bool perspective =
        m[15] == 0 && fabs(m[14]) == 1 && m[3] == 0 && m[7] == 0 && m[11] != 0 && fabs(m[11]) != 1;
    const bool parallel = m[15] == 1 && m[14] == 0 && (m[3] != 0 || m[7] != 0 || m[11] != 0);
    return perspective || parallel
               ? "the projection matrix looks transposed: its last row should be 0,0,-1,0, or "
                 "0,0,0,1 if it is orthographic (nested lists are rows, but a flat list is "
                 "column-major)"
               : NULL;
}

const char *camera_doubt(const camera *fitted, const glpick_view *view, gp_aabb box) {
    const char *doubt = camera_projection_doubt(fitted);
    if (doubt || gp_aabb_is_empty(box))
        return doubt;
    const sight_test test = start_test(view, box);
    const gp_affine to_eye = gp_affine_load(view->view);
    if (may_see(&test, &to_eye, FRUSTUM))
        return NULL;
    if (may_see(&test, &to_eye, CONE))
        return SEES_NOTHING ", which is not between the near and far planes: check their depths "
                            "and the scene's units";
    if (fitted->given & (CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA))
        doubt = pose_doubt(&test, &to_eye, fitted->given & CAMERA_WORLD_TO_CAMERA);
    if (doubt)
        return doubt;
    return may_see(&test, &to_eye, 1 << AHEAD) ? SEES_NOTHING ", which is outside its field of view"
                                               : SEES_NOTHING ", which is behind it";
}

const char *camera_size_doubt(const camera *file, const camera *changes, const camera *merged) {
    const uint32_t kept_lens =
        file->given & merged->given & ~changes->given & (CAMERA_INTRINSICS | CAMERA_PROJECTION);
    if (!kept_lens || !(file->given & changes->given & CAMERA_SIZE) ||
        (file->size[0] == changes->size[0] && file->size[1] == changes->size[1]))
        return NULL;
    return "size replaces the camera file's size but keeps its lens, which can crop or stretch the "
           "view; for the same view at another size, give resize";
}
