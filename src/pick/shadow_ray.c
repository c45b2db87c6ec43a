#include "pick/shadow_ray.h"

/* A ray counts as this many faces, beside those that it meets. */
enum { RAY_WORK = 16 };

typedef struct shadow_ray {
    const gp_target *target;
    gp_occluder *occluder;
} shadow_ray;

/* A face that dips behind another is hidden from where they meet. If the two share a corner, the
 * dip is measured from there, so that any dip counts however long the face is. */
static bool hides(const gp_piece_view *face, const gp_target *target, const gp_occluder *occluder) {
    const gp_vec3 *own = occluder->own_piece ? occluder->own_piece->view.corners : NULL;
    if (own && target->kind == GLPICK_ELEMENT_FACE && target->ends)
        for (int i = 0; i < 9; i++)
            if (gp_equal(own[i / 3], face->corners[i % 3])) {
                gp_target from_corner = *target;
                const gp_vec3 ends[2] = {own[i / 3], target->ends[1]};
                from_corner.ends = ends;
                return gp_face_hides(face, &from_corner);
            }
    return gp_face_hides(face, target);
}

static bool passes_face(void *data, const gp_piece_view *face, uint32_t dot) {
    const shadow_ray *ray = data;
    gp_occluder *occluder = ray->occluder;
    (void)dot;
    occluder->work++;
    if (gp_is_spent(occluder))
        return false;
    if (!hides(face, ray->target, occluder) || gp_is_absent(face))
        return true;
    occluder->instance = *face->instance;
    occluder->face = *face;
    occluder->face.instance = &occluder->instance;
    occluder->place.bundle = NULL;
    return false;
}

static bool has_corner(const gp_piece_view *face, gp_vec3 point) {
    return gp_equal(face->corners[0], point) || gp_equal(face->corners[1], point) ||
           gp_equal(face->corners[2], point);
}

/* A quick test for most of the faces that lie over a target and cannot hide it. */
static bool lies_on(const gp_piece_view *face, const gp_target *target) {
    return target->kind == GLPICK_ELEMENT_EDGE && target->ends
               ? has_corner(face, target->ends[0]) && has_corner(face, target->ends[1])
               : !target->ends && has_corner(face, target->at);
}

static bool piece_hides(void *data, uint32_t piece) {
    const shadow_ray *ray = data;
    const gp_occluder *occluder = ray->occluder;
    const gp_projected_piece *face = &occluder->grid->projection->pieces.items[piece];
    return face != occluder->own_piece && !lies_on(&face->view, ray->target) &&
           hides(&face->view, ray->target, occluder);
}

static bool grid_hides(const gp_target *target, gp_occluder *occluder) {
    const gp_projected_piece *pieces = occluder->grid->projection->pieces.items;
    if (!gp_grid_search(occluder->grid, target,
                        occluder->own_piece ? (uint32_t)(occluder->own_piece - pieces)
                                            : GLPICK_NONE,
                        piece_hides, &(shadow_ray){target, occluder}, &occluder->place))
        return false;
    occluder->face = pieces[occluder->place.piece].view;
    return true;
}

bool gp_faces_hide(const gp_query_context *ctx, const gp_target *target, gp_occluder *occluder) {
    shadow_ray ray = {target, occluder};
    if (!(ctx->traits.dimensions & GP_FACES))
        return false;
    if (occluder->grid)
        return grid_hides(target, occluder);
    if (occluder->face.instance && hides(&occluder->face, target, occluder))
        return true;
    const gp_id *hint = occluder->hints ? gp_owner_at(occluder->hints, (int32_t)target->pixel.x,
                                                      (int32_t)target->pixel.y)
                                        : NULL;
    if (hint && gp_id_dimension(hint) == GLPICK_DIMENSION_FACE) {
        gp_instance_view instance = occluder->instance;
        const gp_piece_view face = gp_decode(ctx, &ctx->sources[GP_SCENE_SOURCE], hint, &instance);
        if (!passes_face(&ray, &face, 0))
            return true;
    }
    occluder->work += RAY_WORK;
    for (int i = 0; i < ctx->source_count; i++) {
        gp_traversal traversal = gp_ray_traversal(ctx, &ctx->sources[i], target->pixel);
        traversal.max_depth = target->at.z;
        traversal.entries = &occluder->work;
        traversal.ray_radius_px = ctx->shadow_px;
        if (!gp_traverse_source(ctx, &ctx->sources[i], &traversal, GP_FACES, passes_face, &ray))
            return true;
    }
    return false;
}

/* Whether the answer for one target holds for the other. Which faces are a target's own makes no
 * difference among triangles, since a triangle is flat. */
static bool is_same_point(const gp_target *a, const gp_target *b) {
    if (!gp_equal(a->at, b->at) || !a->object || a->object != b->object ||
        a->instance != b->instance || a->kind != b->kind || a->kind > GLPICK_ELEMENT_FACE)
        return false;
    const gp_primitives *faces = &a->object->mesh->primitives[GLPICK_DIMENSION_FACE];
    return !a->ends && (faces->size == 3 || !faces->count);
}

bool gp_is_hidden(const gp_query_context *ctx, const gp_target *target, gp_occluder *occluder) {
    if (is_same_point(target, &occluder->last))
        return occluder->last_hidden;
    bool hidden = gp_faces_hide(ctx, target, occluder);
    if (!hidden && (gp_pixels_hide(ctx, target) || gp_points_hide(ctx, target))) {
        occluder->face.instance = NULL;
        hidden = true;
    }
    if (!target->ends) {
        occluder->last = *target;
        occluder->last_hidden = hidden;
    }
    return hidden;
}

bool gp_shadow_at(const gp_occluder *occluder, const gp_target *target, gp_shadow *shadow) {
    const gp_instance_view *instance = occluder->face.instance;
    if (!instance || instance->mesh->has_holes)
        return false;
    const double tolerance =
        gp_max(target->surface_tolerance, instance->object->style.surface_tolerance);
    const gp_vec3 point = {target->pixel.x, target->pixel.y,
                           gp_screen_nearness(&instance->ctx->camera, target->at.z)};
    return (occluder->place.bundle &&
            gp_bundle_shadow(&occluder->grid->bundles, occluder->place.bundle,
                             occluder->place.sliver, point, tolerance > 0, shadow)) ||
           gp_face_shadow(&occluder->face, tolerance, shadow);
}
