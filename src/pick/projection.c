#include "pick/projection.h"

#include "pick/visibility.h"

void gp_outline_of(const gp_piece_view *face, gp_outline *outline) {
    const gp_camera *camera = &face->instance->ctx->camera;
    bool whole = true;
    for (int i = 0; i < 3; i++) {
        outline->corners[i] = gp_to_screen(camera, face->corners[i]);
        whole &= gp_in_depth(face->instance->source, face->corners[i]);
    }
    outline->count = 3;
    if (whole)
        return;
    gp_clipped_polygon polygon;
    gp_clip_to_view(face, &polygon);
    for (outline->count = 0; outline->count < polygon.count; outline->count++)
        outline->corners[outline->count] = gp_to_screen(camera, polygon.corners[outline->count].at);
}

double gp_outline_area(const gp_outline *outline) {
    double area = 0;
    for (int i = 2; i < outline->count; i++)
        area += gp_cross2(gp_pixel_of(gp_sub(outline->corners[i - 1], outline->corners[0])),
                          gp_pixel_of(gp_sub(outline->corners[i], outline->corners[0])));
    return area;
}

typedef struct gathering {
    gp_projected_view *projection;
    const gp_allocator *allocator;
    const gp_projection_plan *plan;
    gp_traversal traversal;
    gp_projection_result result;
} gathering;

/* Sets the bounds of what is left in view of a piece that a plane cuts. False if nothing is. */
static bool bound_clipped(gp_projected_piece *piece) {
    gp_outline outline;
    gp_outline_of(&piece->view, &outline);
    for (int i = 0; i < outline.count; i++) {
        const gp_vec2 pixel = gp_pixel_of(outline.corners[i]);
        piece->bounds = i ? gp_bounds_of(piece->bounds.min, piece->bounds.max, pixel)
                          : (gp_bounds){pixel, pixel};
    }
    return outline.count > 0;
}

/* A long piece that runs across the axes often misses a rectangle that its bounds overlap. This is
 * the separating axis test, for the normals of its sides. */
static bool passes_by(const gp_vec2 pixels[3], const gp_traversal *window) {
    bool apart = false;
    for (uint32_t i = 0; i < 3; i++) {
        const gp_vec2 from = pixels[i], to = pixels[gp_next_corner(i)],
                      third = pixels[gp_next_corner(gp_next_corner(i))];
        const gp_vec2 side = {to.x - from.x, to.y - from.y};
        const double height = gp_cross2(side, (gp_vec2){third.x - from.x, third.y - from.y});
        const double middle =
            gp_cross2(side, (gp_vec2){window->center.x - from.x, window->center.y - from.y});
        const double gap = fabs(middle - height / 2) - fabs(height) / 2 -
                           fabs(side.y) * window->half_size.x - fabs(side.x) * window->half_size.y;
        apart |= (gap > 0) & (gap * gap > window->reach_px * window->reach_px *
                                              (side.x * side.x + side.y * side.y));
    }
    return apart;
}

/* Behind a solid face that covers the whole rectangle, nothing more need be gathered. */
static void note_occluder(gathering *work, const gp_projected_piece *face) {
    const gp_bounds all = work->projection->bounds;
    if (work->plan->with_hidden || face->bounds.min.x > all.min.x ||
        face->bounds.min.y > all.min.y || face->bounds.max.x < all.max.x ||
        face->bounds.max.y < all.max.y ||
        fabs(gp_projected_area(face)) < (all.max.x - all.min.x) * (all.max.y - all.min.y))
        return;
    work->traversal.max_depth =
        gp_min(work->traversal.max_depth, gp_occluder_depth(&face->view, all.min, all.max));
}

/* Projects a piece, and returns whether it is needed. */
static bool place_piece(gathering *work, gp_projected_piece *piece) {
    const gp_instance_view *instance = piece->view.instance;
    const gp_bounds all = work->projection->bounds;
    piece->clipped = false;
    for (int i = 0; i < 3; i++) {
        piece->pixels[i] = gp_to_pixel(&instance->ctx->camera, piece->view.corners[i]);
        piece->clipped |= !gp_in_depth(instance->source, piece->view.corners[i]);
    }
    piece->bounds = gp_bounds_of(piece->pixels[0], piece->pixels[1], piece->pixels[2]);
    piece->overlaps = (!piece->clipped || bound_clipped(piece)) &&
                      gp_bounds_overlap(piece->bounds, all, 0) &&
                      (piece->clipped || gp_bounds_extent(piece->bounds) < gp_bounds_extent(all) ||
                       !passes_by(piece->pixels, &work->traversal));
    const bool face = piece->view.dimension == GLPICK_DIMENSION_FACE;
    const bool may_have_center = face && work->plan->with_centers &&
                                 instance->mesh->primitives[GLPICK_DIMENSION_FACE].size != 3;
    if (!(piece->overlaps || may_have_center) || gp_is_absent(&piece->view))
        return false;
    work->projection->extents +=
        piece->overlaps ? gp_bounds_extent(gp_bounds_within(piece->bounds, all))
                        : gp_min(gp_bounds_extent(piece->bounds), gp_bounds_extent(all));
    if (face && piece->overlaps)
        note_occluder(work, piece);
    return true;
}

/* Makes the last instance this one. One that gave no piece is written over. */
static bool note_instance(gathering *work, const gp_instance_view *instance) {
    gp_projected_view *projection = work->projection;
    const size_t count = projection->instances.count, pieces = projection->pieces.count;
    if (count && projection->instances.items[count - 1].object == instance->object &&
        projection->instances.items[count - 1].number == instance->number)
        return true;
    projection->instances.count = pieces ? projection->pieces.items[pieces - 1].instance + 1 : 0;
    return GP_PUSH(work->allocator, projection->instances, *instance);
}

static bool gather(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                   const uint32_t *pieces, uint32_t count) {
    gathering *work = data;
    gp_projected_view *projection = work->projection;
    const gp_projection_plan *plan = work->plan;
    if (plan->wanted && (plan->with_hidden || dimension != GLPICK_DIMENSION_FACE) &&
        !plan->wanted(plan->data, instance))
        return true;
    if (!note_instance(work, instance) ||
        !GP_RESERVE(work->allocator, projection->pieces, projection->pieces.count + count)) {
        work->result = GP_NO_MEMORY;
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        gp_projected_piece *piece = &projection->pieces.items[projection->pieces.count];
        piece->instance = (uint32_t)projection->instances.count - 1;
        piece->view = gp_view_piece(instance, dimension, pieces[i]);
        projection->pieces.count += place_piece(work, piece);
    }
    const size_t total = projection->pieces.count;
    if (total > plan->most_pieces ||
        (total > plan->most_small_pieces && projection->extents < plan->small_px * (double)total))
        work->result = GP_TOO_MANY_PIECES;
    return work->result == GP_PROJECTED;
}

gp_projection_result gp_project(gp_projected_view *projection, const gp_allocator *allocator,
                                const gp_query_context *ctx, const gp_projection_plan *plan) {
    const gp_bounds bounds = gp_bounds_widened(plan->bounds, gp_shadow_margin(ctx));
    gathering work = {projection, allocator, plan, gp_bounds_traversal(ctx, bounds), GP_PROJECTED};
    if (plan->round) {
        work.traversal.reach_px = work.traversal.half_size.x;
        work.traversal.half_size = (gp_vec2){0, 0};
    }
    projection->bounds = bounds;
    projection->instances.count = projection->pieces.count = 0;
    projection->extents = 0;
    for (int i = 0; work.result == GP_PROJECTED && i < ctx->source_count; i++)
        gp_traverse_bvhs(ctx, &ctx->sources[i], &work.traversal, plan->dimensions, gather, &work);
    /* The instances have stopped moving now that all are gathered. */
    for (size_t i = 0; work.result == GP_PROJECTED && i < projection->pieces.count; i++)
        projection->pieces.items[i].view.instance =
            &projection->instances.items[projection->pieces.items[i].instance];
    return work.result;
}

void gp_projection_free(gp_projected_view *projection, const gp_allocator *allocator) {
    GP_RELEASE(allocator, projection->instances);
    GP_RELEASE(allocator, projection->pieces);
}
