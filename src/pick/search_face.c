/* The face under the cursor, from an ID buffer or by a ray. */
#include "pick/search.h"

/* A hit this near to its pixel's centre, in the camera's slack, is on it and keeps its exact
 * distance. */
#define ON_SAMPLE_SLACKS 4
/* A smaller area is quicker to look at than to test for being empty. */
enum { LEAST_TESTED_PIXELS = 16 };

static inline bool ray_hits(const gp_traversal *ray, const gp_piece_view *piece,
                            gp_bary_point *point) {
    return gp_intersect_triangle(&piece->instance->ctx->camera, ray->center, piece->corners,
                                 point) &&
           point->at.z >= ray->min_depth && point->at.z <= ray->max_depth && !gp_is_absent(piece) &&
           !gp_is_in_hole(piece, point);
}

static inline bool try_face(gp_front_search *cast, const gp_piece_view *piece) {
    gp_bary_point point;
    if (!ray_hits(&cast->traversal, piece, &point))
        return false;
    const double depth = point.at.z;
    gp_element face = gp_element_of(piece, GLPICK_DIMENSION_FACE, 0);
    face.point = point;
    cast->second_depth = gp_min(cast->second_depth, gp_max(depth, cast->nearest_depth));
    if (depth > cast->nearest_depth ||
        (depth == cast->nearest_depth && !gp_drawn_before(&face, &cast->front)))
        return false;
    cast->front = face;
    cast->nearest_depth = depth;
    cast->traversal.max_depth =
        gp_min(cast->max_depth, depth + gp_coincident_reach(piece, cast->traversal.center, depth));
    return true;
}

bool gp_front_search_try(gp_front_search *cast, const gp_piece_view *face) {
    return try_face(cast, face);
}

/* It takes whole leaves, since this is the inner loop of every ray. */
static bool keep_nearest(void *data, const gp_instance_view *instance, glpick_dimension dimension,
                         const uint32_t *pieces, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece_view piece = gp_view_piece(instance, dimension, pieces[i]);
        (void)try_face(data, &piece);
    }
    return true;
}

static bool keep_first_drawn(void *data, const gp_instance_view *instance,
                             glpick_dimension dimension, const uint32_t *pieces, uint32_t count) {
    gp_front_search *cast = data;
    for (uint32_t i = 0; i < count; i++) {
        gp_element face = {instance->object, instance->number, dimension, dimension,
                           .piece = pieces[i]};
        if (!gp_drawn_before(&face, &cast->front))
            continue;
        const gp_piece_view piece = gp_view_piece(instance, dimension, pieces[i]);
        if (!ray_hits(&cast->traversal, &piece, &face.point))
            continue;
        const gp_face_slab slab = gp_slab_of(&piece, face.point.at);
        if (gp_slabs_coincide(&instance->ctx->camera, cast->traversal.center, &cast->slab,
                              cast->nearest_depth, &slab, face.point.at.z))
            cast->front = face;
    }
    return true;
}

/* Coincidence is not transitive. So that the order of the traversal cannot matter, it is always
 * judged against the nearest hit, in a second traversal that few rays need. */
void gp_front_search_end(gp_front_search *cast, const gp_query_context *ctx) {
    if (cast->second_depth <= cast->traversal.max_depth && cast->front.object) {
        gp_instance_view instance;
        const gp_piece_view nearest = gp_view_element(ctx, &cast->front, &instance);
        cast->slab = gp_slab_of(&nearest, cast->front.point.at);
        gp_traverse_bvhs(ctx, &ctx->sources[GP_SCENE_SOURCE], &cast->traversal, GP_FACES,
                         keep_first_drawn, cast);
    }
}

gp_element gp_front_face(const gp_query_context *ctx, gp_vec2 pixel) {
    gp_front_search cast;
    cast.front = (gp_element){0};
    gp_front_search_begin(&cast, ctx, pixel);
    gp_traverse_bvhs(ctx, &ctx->sources[GP_SCENE_SOURCE], &cast.traversal, GP_FACES, keep_nearest,
                     &cast);
    gp_front_search_end(&cast, ctx);
    return cast.front;
}

static gp_target target_on(const gp_query_context *ctx, const gp_element *face) {
    const gp_instance_view instance = gp_view_instance(ctx, face->object, face->instance);
    return gp_target_of(&instance, face->point.at, GLPICK_ELEMENT_FACE, 0);
}

/* Makes the face that a source has at a pixel the front one, unless that is as near. */
static void decode_face(const gp_query_context *ctx, const gp_source *source,
                        const gp_id_buffer *ids, gp_vec2 pixel, gp_element *front) {
    const gp_id *id = gp_owner_at(ids, (int32_t)pixel.x, (int32_t)pixel.y);
    if (!id)
        return;
    gp_instance_view instance = {0};
    const gp_piece_view face = gp_decode(ctx, source, id, &instance);
    if (front->object) {
        const gp_target target = target_on(ctx, front);
        if (!gp_plane_hides(&face, &target))
            return;
    }
    *front = gp_element_of(&face, GLPICK_DIMENSION_FACE, 0);
    /* The rasteriser's grid can give a face a pixel whose centre it just misses. */
    (void)gp_nearest_on_face(&face, pixel, &front->point);
}

static glpick_status find_front_face(const gp_search *search, gp_vec2 pixel, gp_element *front) {
    const gp_query_context *ctx = search->ctx;
    front->object = NULL;
    if (ctx->scene->traits.dimensions & GP_FACES) {
        const gp_id_buffer *ids;
        GP_TRY(gp_search_ids(search, GP_FACES, (int32_t)pixel.x, (int32_t)pixel.y, &ids));
        if (ids)
            decode_face(ctx, &ctx->sources[GP_SCENE_SOURCE], ids, pixel, front);
        else if (search->front && pixel.x == search->cursor.x && pixel.y == search->cursor.y)
            *front = *search->front;
        else
            *front = gp_front_face(ctx, pixel);
    }
    const gp_source *host = &ctx->sources[GP_HOST_SOURCE];
    if (ctx->source_count > GP_HOST_SOURCE)
        decode_face(ctx, host, &host->ids->layers[GLPICK_DIMENSION_FACE], pixel, front);
    return GLPICK_OK;
}

typedef struct face_scan {
    const gp_search *search;
    gp_element best; /* its distance is that of its pixel */
    gp_vec2 sample;  /* of `best` */
} face_scan;

static bool may_answer(const gp_search *search, const gp_element *face) {
    return search->kinds & gp_element_mode(face) &&
           gp_element_answers(search->ctx, &search->conditions, face);
}

typedef struct through_search {
    const gp_search *search;
    gp_traversal ray;
    gp_element first;
} through_search;

static bool keep_first_answer(void *data, const gp_piece_view *piece, uint32_t dot) {
    through_search *cast = data;
    gp_element face = gp_element_of(piece, GLPICK_DIMENSION_FACE, dot);
    if (ray_hits(&cast->ray, piece, &face.point) &&
        gp_in_depth(piece->instance->source, face.point.at) &&
        gp_in_front_of(&cast->search->ctx->camera, &face, &cast->first) &&
        may_answer(cast->search, &face))
        cast->first = face;
    return true;
}

/* The first face that may answer, of all those along the ray through a pixel. */
static gp_element first_answer(const gp_search *search, gp_vec2 pixel) {
    through_search cast = {search,
                           .ray = gp_window_traversal(search->ctx, pixel, (gp_vec2){0, 0}, 0)};
    gp_traverse(search->ctx, &cast.ray, GP_FACES, keep_first_answer, &cast);
    return cast.first;
}

static glpick_status look_at_pixel(face_scan *scan, int32_t x, int32_t y, double distance_px) {
    const gp_search *search = scan->search;
    const gp_query_context *ctx = search->ctx;
    const gp_vec2 sample = {search->cursor.x + (x - search->x), search->cursor.y + (y - search->y)};
    gp_element face;
    GP_TRY(find_front_face(search, sample, &face));
    if (search->through && face.object && !may_answer(search, &face))
        face = first_answer(search, sample);
    face.distance_px = distance_px;
    if (!face.object || !gp_nearer_than(&ctx->camera, &face, &scan->best) ||
        !may_answer(search, &face))
        return GLPICK_OK;
    if (!search->through && gp_points_may_hide(&ctx->traits)) {
        const gp_target target = target_on(ctx, &face);
        if (gp_points_hide(ctx, &target))
            return GLPICK_OK;
    }
    scan->best = face;
    scan->sample = sample;
    return GLPICK_OK;
}

static double distance_to(const gp_search *search, gp_rectangle area) {
    const gp_vec2 nearest = {gp_clamp(search->x, area.x, area.x + area.width - 1),
                             gp_clamp(search->y, area.y, area.y + area.height - 1)};
    return gp_pixel_distance(nearest, (gp_vec2){search->x, search->y});
}

static bool stop_at_pickable(void *data, const gp_piece_view *piece, uint32_t dot) {
    (void)data, (void)dot;
    return !gp_is_pickable(piece->instance->object);
}

/* Halves the area, nearer half first, so that a wide radius over empty space costs little. */
static glpick_status scan_area(face_scan *scan, gp_rectangle area) {
    const gp_search *search = scan->search;
    const double distance_px = distance_to(search, area);
    if (distance_px > (scan->best.object ? scan->best.distance_px : search->face_radius_px))
        return GLPICK_OK;
    if (gp_area(area) == 1)
        return look_at_pixel(scan, area.x, area.y, distance_px);
    if (gp_area(area) >= LEAST_TESTED_PIXELS) {
        const gp_vec2 half = {area.width / 2.0, area.height / 2.0};
        const gp_traversal traversal =
            gp_window_traversal(search->ctx, (gp_vec2){area.x + half.x, area.y + half.y}, half, 0);
        if (gp_traverse(search->ctx, &traversal, GP_FACES, stop_at_pickable, NULL))
            return GLPICK_OK;
    }
    gp_rectangle halves[2] = {area, area};
    if (area.width > area.height) {
        halves[0].width /= 2;
        halves[1].x += halves[0].width;
        halves[1].width -= halves[0].width;
    } else {
        halves[0].height /= 2;
        halves[1].y += halves[0].height;
        halves[1].height -= halves[0].height;
    }
    const int nearer = distance_to(search, halves[1]) < distance_to(search, halves[0]);
    GP_TRY(scan_area(scan, halves[nearer]));
    return scan_area(scan, halves[!nearer]);
}

glpick_status gp_search_face(const gp_search *search, gp_element *face) {
    const gp_camera *camera = &search->ctx->camera;
    face_scan scan = {.search = search};
    GP_TRY(look_at_pixel(&scan, search->x, search->y, 0));
    if (!scan.best.object && search->face_radius_px >= 1)
        GP_TRY(scan_area(&scan, gp_rectangle_round(camera, search->x, search->y,
                                                   (int32_t)search->face_radius_px)));
    *face = scan.best;
    if (!face->object)
        return GLPICK_OK;
    const gp_vec2 pixel = gp_to_pixel(camera, face->point.at);
    if (gp_pixel_distance(pixel, scan.sample) > ON_SAMPLE_SLACKS * camera->slack_px)
        face->distance_px = gp_pixel_distance(pixel, search->cursor);
    return GLPICK_OK;
}
