#include "id_pass/encode.h"

#include "id_pass/copies.h"
#include "scene/coincidence.h"

/* Beyond this far from the page, triangles are clipped here, where it costs no precision. */
enum { GUARD_BAND_PX = (GP_PAGE_VIEWPORT - GP_PAGE) / 2 - 8 };
/* The wireframe's depth offset, in multiples of a pixel's size in the world. */
#define LIFT_PX 2
/* Keeps the scale finite for a flat scene that faces a parallel camera. */
#define LEAST_DEPTH_RANGE 1e-100
/* Keeps the doubt that rounding adds to a nearness within a float's range. */
#define MOST_DOUBT 1e15

double gp_lifted(const gp_encoder *encoder, double depth) {
    const gp_query_context *ctx = encoder->ctx;
    if (encoder->batch->content == GP_FACES || !(encoder->batch->content & GP_FACES))
        return depth;
    const double lift = LIFT_PX * gp_pixel_size(&ctx->camera, depth) +
                        ctx->traits.surface_tolerance + 2 * ctx->traits.rounding;
    /* In perspective, nothing may be lifted as far as the eye. */
    return ctx->camera.perspective ? gp_max(depth - lift, ctx->min_depth / 2) : depth - lift;
}

void gp_encoder_begin(gp_encoder *encoder, gp_batch *batch, const gp_query_context *ctx) {
    const gp_camera *camera = &ctx->camera;
    const gp_rectangle area = batch->area;
    encoder->batch = batch;
    encoder->ctx = ctx;
    encoder->coverage.rows = NULL;
    encoder->coverage.window =
        (gp_rectangle){area.x - batch->page_x, area.y - batch->page_y, area.width, area.height};
    encoder->coverage.margin_px = (float)batch->margin_px;
    encoder->coverage.is_contested = false;
    encoder->has_copies = encoder->out_of_memory = false;
    encoder->columns = encoder->rows = (gp_span){GP_PAGE, 0};
    encoder->pack = (gp_triangle_pack){0};
    encoder->waiting = 0;
    batch->memory->links.count = 0;
    encoder->plane_count = gp_planes_round(
        camera, &ctx->sources[GP_SCENE_SOURCE],
        (gp_vec2){batch->page_x - GUARD_BAND_PX, batch->page_y - GUARD_BAND_PX},
        (gp_vec2){batch->page_x + GP_PAGE + GUARD_BAND_PX, batch->page_y + GP_PAGE + GUARD_BAND_PX},
        encoder->planes);
    /* The scene's range of depth differs in its last bits between a refitted BVH and a new one. So
     * the scale is a power of two and the origin is on a coarse grid, and depths round to the same
     * floats either way. Nearness stays clear of 0 and 1, which are left for patches. */
    const double min_depth = gp_lifted(encoder, ctx->min_depth);
    int exponent;
    (void)frexp(camera->perspective ? min_depth
                                    : gp_max(ctx->max_depth - min_depth, LEAST_DEPTH_RANGE),
                &exponent);
    const double grid = ldexp(1, exponent - 4);
    encoder->depth_origin = (floor(min_depth / grid) - 1) * grid;
    encoder->depth_scale = camera->perspective ? ldexp(1, exponent - 2) : ldexp(1, -exponent - 1);
    if (batch->content & GP_VERTEX_DOTS)
        memset(encoder->dotted, 0, sizeof encoder->dotted);
}

/* Rounds to GP_SNAP_PX, which is the spacing of doubles as large as the shift. */
static double snap(double place) {
    const double shift = 0x1.8p52 * GP_SNAP_PX, shifted = place + shift;
    return shifted - shift;
}

static inline gp_batch_corner corner_at(const gp_encoder *encoder, gp_vec2 pixel, double depth) {
    const gp_batch *batch = encoder->batch;
    return (gp_batch_corner){(float)(snap(pixel.x) - batch->page_x),
                             (float)(snap(pixel.y) - batch->page_y),
                             (float)gp_nearness(encoder, depth), 0};
}

/* Its corners are in place already. Whether it is kept is hard to predict, so it is written
 * either way. */
static inline void keep_triangle(gp_encoder *encoder, int lane, const gp_batch_corner corners[3],
                                 bool kept) {
    gp_batch *batch = encoder->batch;
    const gp_triangle_pack *pack = &encoder->pack;
    const gp_pack_entry *entry = &encoder->entries[lane];
    const gp_span rows = {pack->rows[0][lane], pack->rows[1][lane]},
                  columns = {pack->columns[0][lane], pack->columns[1][lane]};
    batch->memory->keys.items[batch->triangles.count] =
        (gp_triangle_key){gp_triangle_hash(corners), (uint8_t)rows.first, (uint8_t)(rows.end - 1),
                          (uint8_t)columns.first, (uint8_t)(columns.end - 1)};
    batch->triangles.items[batch->triangles.count] = (gp_batch_triangle){
        gp_encode_id(encoder->instance, entry->piece, entry->detail),
        entry->masked ? (uint32_t)batch->triangle_uvs.count : GLPICK_NONE, pack->doubt[lane]};
    batch->triangles.count += kept;
    for (int i = 0; entry->masked && kept && i < 3; i++)
        encoder->out_of_memory |= !GP_PUSH(batch->allocator, batch->triangle_uvs, entry->uvs[i]);
    gp_widen_span(&encoder->columns, columns);
    gp_widen_span(&encoder->rows, rows);
}

static bool is_merged(gp_encoder *encoder, int lane, const gp_batch_corner corners[3]) {
    const gp_pack_entry *entry = &encoder->entries[lane];
    bool found = false;
    if (encoder->batch->content == GP_FACES && !entry->masked)
        encoder->out_of_memory |=
            !gp_merge_copy(encoder->batch, encoder->instance, entry->piece, corners, &found);
    encoder->has_copies |= found;
    return found;
}

/* Keeps those of the waiting triangles that may own a pixel. A copy contests every pixel that it
 * may own, so until one has been met, only a triangle that contests is looked up. For a single
 * pixel that is always the quicker way. */
static void cull_pack(gp_encoder *encoder) {
    gp_batch *batch = encoder->batch;
    const gp_triangle_pack *pack = &encoder->pack;
    unsigned lanes = gp_pack_set_up(&encoder->coverage, encoder->rounding, &encoder->pack) &
                     ((1u << encoder->waiting) - 1);
    encoder->waiting = 0;
    encoder->out_of_memory |= !gp_batch_reserve(batch, GP_PACK);
    for (; lanes && !encoder->out_of_memory; lanes &= lanes - 1) {
        const int lane = gp_lowest_bit(lanes);
        gp_batch_corner *corners = batch->corners.items + 3 * batch->triangles.count;
        GP_UNROLL
        for (int i = 0; i < 3; i++)
            corners[i] =
                (gp_batch_corner){pack->x[i][lane], pack->y[i][lane], pack->nearness[i][lane],
                                  (uint32_t)batch->triangles.count + 1};
        const bool look_first = encoder->has_copies && gp_area(batch->area) > 1;
        if (look_first && is_merged(encoder, lane, corners))
            continue;
        const gp_claim claim =
            gp_coverage_add(&encoder->coverage, pack, lane, !encoder->entries[lane].masked);
        if (claim != GP_CONTESTS || look_first || !is_merged(encoder, lane, corners))
            keep_triangle(encoder, lane, corners, claim != GP_OWNS_NOTHING);
    }
}

/* `uvs` is NULL for a triangle with no mask. */
static inline void add_triangle(gp_encoder *encoder, const gp_batch_corner corners[3],
                                uint32_t detail, const gp_batch_uv uvs[3]) {
    gp_pack_entry *entry = &encoder->entries[encoder->waiting];
    entry->piece = encoder->piece;
    entry->detail = detail;
    entry->masked = uvs;
    if (uvs)
        memcpy(entry->uvs, uvs, sizeof entry->uvs);
    encoder->waiting += gp_pack_triangle(&encoder->pack, encoder->waiting, corners);
    if (encoder->waiting == GP_PACK)
        cull_pack(encoder);
}

/* Adds a rectangle from one pixel to another, reaching `across` to each side. */
static void add_rectangle(gp_encoder *encoder, glpick_dimension dimension, const gp_vec2 ends[2],
                          const double depths[2], gp_vec2 across) {
    gp_batch_corner corners[4];
    for (int i = 0; i < 4; i++) {
        const double side = i % 2 ? 1 : -1;
        const gp_vec2 pixel = {ends[i / 2].x + side * across.x, ends[i / 2].y + side * across.y};
        corners[i] = corner_at(encoder, pixel, gp_lifted(encoder, depths[i / 2]));
    }
    add_triangle(encoder, corners, dimension, NULL);
    add_triangle(encoder, corners + 1, dimension, NULL);
}

static void add_point(gp_encoder *encoder, gp_vec3 point) {
    if (!gp_is_inside(encoder->planes, encoder->plane_count, point))
        return;
    const double half = encoder->instance->object->style.point_size_px / 2;
    const gp_vec2 center = gp_to_pixel(&encoder->ctx->camera, point);
    const gp_vec2 ends[2] = {{center.x - half, center.y}, {center.x + half, center.y}};
    add_rectangle(encoder, GLPICK_DIMENSION_POINT, ends, (const double[]){point.z, point.z},
                  (gp_vec2){0, half});
}

static void add_line(gp_encoder *encoder, const gp_vec3 corners[3]) {
    gp_screen_segment segment;
    if (!gp_clip_segment(&encoder->ctx->camera, gp_corner_point(corners, 0),
                         gp_corner_point(corners, 1), encoder->planes, encoder->plane_count,
                         &segment) ||
        segment.length_px == 0)
        return;
    const gp_vec2 *ends = segment.pixels;
    const double scale = encoder->instance->object->style.line_width_px / 2 / segment.length_px;
    add_rectangle(encoder, GLPICK_DIMENSION_LINE, ends,
                  (const double[]){segment.ends[0].at.z, segment.ends[1].at.z},
                  (gp_vec2){(ends[0].y - ends[1].y) * scale, (ends[1].x - ends[0].x) * scale});
}

/* Adds one small triangle around the centre of the pixel that each vertex falls in. */
static void add_dots(gp_encoder *encoder, glpick_dimension dimension, const gp_vec3 corners[3]) {
    uint32_t vertices[3];
    gp_piece_vertices(&encoder->instance->mesh->primitives[dimension], encoder->piece, vertices);
    for (uint32_t i = 0; i <= dimension; i++) {
        const uint64_t name = (uint64_t)encoder->batch->groups.count << 32 | vertices[i];
        uint64_t *dotted = &encoder->dotted[vertices[i] % GP_DOT_MEMORY];
        if (*dotted == name || !gp_in_view(encoder->instance->source, corners[i]))
            continue;
        *dotted = name;
        const gp_vec2 pixel = gp_to_pixel(&encoder->ctx->camera, corners[i]);
        const gp_batch_corner at = corner_at(encoder, (gp_vec2){(int32_t)pixel.x, (int32_t)pixel.y},
                                             gp_lifted(encoder, corners[i].z));
        const gp_batch_corner dot[3] = {
            at, {at.x + 1, at.y, at.nearness, 0}, {at.x + 0.5f, at.y + 1, at.nearness, 0}};
        add_triangle(encoder, dot, dimension | (i + 1) << GP_ID_CORNER_SHIFT, NULL);
    }
}

static gp_batch_uv uv_at(const gp_encoder *encoder, const gp_bary_point *point) {
    const gp_mesh *mesh = encoder->instance->mesh;
    const gp_piece piece = gp_piece_of(&mesh->primitives[GLPICK_DIMENSION_FACE], encoder->piece);
    double uv[2];
    gp_piece_uv_at(mesh, &piece, point->weights, uv);
    const double weight = encoder->batch->greater_is_nearer ? gp_nearness(encoder, point->at.z) : 1;
    return (gp_batch_uv){(float)(uv[0] * weight), (float)(uv[1] * weight), (float)weight};
}

static void add_clipped_face(gp_encoder *encoder, const gp_vec3 corners[3]) {
    const bool masked = gp_piece_mask(encoder->instance->mesh, encoder->piece);
    gp_clipped_polygon polygon;
    gp_clip_triangle(corners, encoder->planes, encoder->plane_count, &polygon);
    gp_batch_corner fan[3];
    gp_batch_uv uvs[3] = {0};
    for (int i = 0; i < polygon.count; i++) {
        const gp_bary_point *point = &polygon.corners[i];
        const int place = i < 2 ? i : 2;
        fan[place] = corner_at(encoder, gp_to_pixel(&encoder->ctx->camera, point->at), point->at.z);
        if (masked)
            uvs[place] = uv_at(encoder, point);
        if (i < 2)
            continue;
        add_triangle(encoder, fan, GLPICK_DIMENSION_FACE, masked ? uvs : NULL);
        fan[1] = fan[2];
        uvs[1] = uvs[2];
    }
}

static void add_wireframe(gp_encoder *encoder, glpick_dimension dimension,
                          const gp_vec3 corners[3]) {
    const gp_object *object = encoder->instance->object;
    const unsigned content = encoder->batch->content;
    /* Points that occlude are drawn even if they cannot be picked. ID maps do not want them, and
     * draw their wireframe without faces. */
    const bool occludes = dimension == GLPICK_DIMENSION_POINT && content & GP_FACES &&
                          object->style.flags & GLPICK_POINTS_OCCLUDE;
    if (!gp_is_pickable(object) && !occludes)
        return;
    if (dimension == GLPICK_DIMENSION_LINE)
        add_line(encoder, corners);
    if (dimension == GLPICK_DIMENSION_POINT)
        add_point(encoder, corners[0]);
    else if (content & GP_VERTEX_DOTS)
        add_dots(encoder, dimension, corners);
}

/* A vertex that some neighbouring faces share. */
typedef struct shared_vertex {
    gp_vec3 at;
    gp_batch_corner placed;
    bool unclipped;
} shared_vertex;

enum { VERTEX_SLOT_BITS = 7 };

static inline uint32_t slot_of(uint32_t vertex) {
    return vertex * 0x9e3779b1u >> (32 - VERTEX_SLOT_BITS);
}

/* Chooses one corner to stand for each vertex, and returns how many it lists in `chosen`. A
 * collision only leaves a vertex with two. There is no branch, since repeats cannot be predicted.
 */
static inline uint32_t share_vertices(const uint32_t *vertices, uint32_t corner_count,
                                      uint8_t *stand_ins, uint8_t *chosen) {
    uint8_t slots[1 << VERTEX_SLOT_BITS];
    for (uint32_t i = 0; i < corner_count; i++)
        slots[slot_of(vertices[i])] = (uint8_t)i;
    uint32_t count = 0;
    for (uint32_t i = 0; i < corner_count; i++) {
        const uint32_t last = slots[slot_of(vertices[i])];
        const uint32_t ahead = (last - i) * (vertices[last] == vertices[i]);
        stand_ins[i] = (uint8_t)(i + ahead);
        chosen[count] = (uint8_t)i;
        count += !ahead;
    }
    return count;
}

static void add_faces(gp_encoder *encoder, const uint32_t *pieces, uint32_t count) {
    const gp_instance_view *instance = encoder->instance;
    uint32_t numbers[3 * GP_RUN_ITEMS];
    uint8_t stand_ins[3 * GP_RUN_ITEMS], chosen[3 * GP_RUN_ITEMS];
    shared_vertex vertices[3 * GP_RUN_ITEMS];
    assert(count <= GP_RUN_ITEMS);
    for (size_t i = 0; i < count; i++)
        gp_piece_vertices(&instance->mesh->primitives[GLPICK_DIMENSION_FACE], pieces[i],
                          numbers + 3 * i);
    for (uint32_t left = share_vertices(numbers, 3 * count, stand_ins, chosen); left--;) {
        const uint32_t i = chosen[left];
        const gp_vec3 at = gp_instance_vertex(instance, numbers[i]);
        const gp_batch_corner placed =
            corner_at(encoder, gp_to_pixel(&encoder->ctx->camera, at), at.z);
        vertices[i] = (shared_vertex){at, placed,
                                      fabsf(placed.x) + fabsf(placed.y) < GUARD_BAND_PX - 1 &&
                                          gp_in_depth(instance->source, at)};
    }
    for (size_t i = 0; i < count; i++) {
        const shared_vertex *a = &vertices[stand_ins[3 * i]], *b = &vertices[stand_ins[3 * i + 1]],
                            *c = &vertices[stand_ins[3 * i + 2]];
        const gp_piece_view face = {
            {a->at, b->at, c->at}, instance, GLPICK_DIMENSION_FACE, pieces[i]};
        if (gp_is_absent(&face))
            continue;
        encoder->piece = pieces[i];
        const gp_batch_corner placed[3] = {a->placed, b->placed, c->placed};
        if (a->unclipped & b->unclipped & c->unclipped & !instance->mesh->has_holes)
            add_triangle(encoder, placed, GLPICK_DIMENSION_FACE, NULL);
        else
            add_clipped_face(encoder, face.corners);
        if (encoder->batch->content != GP_FACES)
            add_wireframe(encoder, GLPICK_DIMENSION_FACE, face.corners);
    }
}

/* Moving a plane along its normal changes its nearness by more, the steeper it is on screen. */
static gp_rounding_doubt rounding_of(const gp_encoder *encoder, const gp_instance_view *instance) {
    const gp_camera *camera = &encoder->ctx->camera;
    const double rounding = gp_most_rounding(instance), scale = encoder->depth_scale;
    const double unit_px =
        gp_max(gp_length(camera->to_raster.x.normal), gp_length(camera->to_raster.y.normal)) +
        (camera->perspective ? gp_max(camera->width, camera->height) : 0);
    const double level = camera->perspective ? rounding / scale : rounding * scale;
    return (gp_rounding_doubt){
        (float)gp_min(level, MOST_DOUBT),
        (float)gp_min(unit_px * (camera->perspective ? level : rounding), MOST_DOUBT),
        camera->perspective};
}

/* Makes the batch's last group the one for these pieces. */
static bool open_group(gp_encoder *encoder, const gp_instance_view *instance,
                       glpick_dimension dimension) {
    gp_batch *batch = encoder->batch;
    const gp_batch_group group = {instance->object->order, instance->number, dimension,
                                  batch->triangles.count, 0};
    if (batch->groups.count) {
        const gp_batch_group *last = &batch->groups.items[batch->groups.count - 1];
        if (last->order == group.order && last->instance == group.instance &&
            last->dimension == dimension)
            return true;
        batch->groups.count -= last->first == group.first;
    }
    encoder->rounding =
        batch->content == GP_FACES ? rounding_of(encoder, instance) : (gp_rounding_doubt){0};
    return GP_PUSH(batch->allocator, batch->groups, group);
}

bool gp_encode_pieces(gp_encoder *encoder, const gp_instance_view *instance,
                      glpick_dimension dimension, const uint32_t *pieces, uint32_t count) {
    gp_batch *batch = encoder->batch;
    if (!encoder->coverage.rows) {
        if (!GP_RESERVE(batch->allocator, batch->memory->coverage, gp_coverage_size(batch->area)))
            return false;
        encoder->coverage.rows = batch->memory->coverage.items;
        gp_coverage_clear(&encoder->coverage);
    }
    if (!open_group(encoder, instance, dimension))
        return false;
    encoder->instance = instance;
    if (dimension == GLPICK_DIMENSION_FACE)
        add_faces(encoder, pieces, count);
    for (uint32_t i = 0; dimension != GLPICK_DIMENSION_FACE && i < count; i++) {
        encoder->piece = pieces[i];
        const gp_piece_view wire = gp_view_piece(instance, dimension, pieces[i]);
        add_wireframe(encoder, dimension, wire.corners);
    }
    if (encoder->waiting)
        cull_pack(encoder);
    return !encoder->out_of_memory;
}
