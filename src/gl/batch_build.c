/* Makes the triangles of gathered pieces. Points and lines become triangles too: wide ones are
 * optional in GL, and a point vanishes when its centre leaves the viewport. */
#include "geometry/sort.h"
#include "gl/batch.h"

#include <stdlib.h>

/* Beyond this far from the page, triangles are clipped here, where it costs no precision. */
enum { GUARD_BAND_PX = 1024 };
/* The most corners that one piece makes: a clipped face's fan, and a dot for each vertex. */
enum { MOST_CORNERS = 3 * GP_OUTLINE_CORNERS + 9, DOT_MEMORY = 256 };

typedef struct building {
    gp_batch *batch;
    const gp_sight *sight;
    gp_plane planes[GP_SIGHT_PLANES]; /* the depth planes, then the guard band */
    int plane_count;
    double depth_start, depth_scale;
    gp_site site;
    gp_id id;
    uint32_t dotted[DOT_MEMORY]; /* vertices that lately got a dot, plus 1 */
} building;

/* In perspective, the near depth over the depth, which is linear on screen and keeps its relative
 * precision at any distance. In a parallel view, the depth's place in the scene's range. */
static float encode_depth(const building *work, double depth) {
    if (work->batch->greater_is_nearer)
        return (float)(work->depth_scale / depth);
    return (float)((depth - work->depth_start) * work->depth_scale);
}

static void add_corner(building *work, gp_vec2 pixel, double depth) {
    gp_batch *batch = work->batch;
    batch->corners.items[batch->corners.count++] =
        (gp_batch_corner){(float)((pixel.x - batch->page_x) * (2.0 / GP_PAGE) - 1),
                          (float)(1 - (pixel.y - batch->page_y) * (2.0 / GP_PAGE)),
                          encode_depth(work, depth), work->id};
}

static void add_sight_corner(building *work, gp_vec3 point) {
    add_corner(work, gp_to_pixel(&work->sight->camera, point), point.z);
}

/* A rectangle from one pixel to another, reaching `across` to each side. */
static void add_band(building *work, const gp_vec2 ends[2], const double depths[2],
                     gp_vec2 across) {
    static const int END[6] = {0, 1, 1, 0, 1, 0}, SIDE[6] = {-1, -1, 1, -1, 1, 1};
    for (int i = 0; i < 6; i++)
        add_corner(
            work,
            (gp_vec2){ends[END[i]].x + SIDE[i] * across.x, ends[END[i]].y + SIDE[i] * across.y},
            depths[END[i]]);
}

/* Marks are drawn a pixel's worth nearer, so that the surface that they lie on loses to them. */
static double lifted(const building *work, double depth) {
    const gp_camera *camera = &work->sight->camera;
    if (!(work->batch->content & GP_FACES))
        return depth;
    const double pixel_size = camera->height_per_w * gp_camera_w(camera, depth) / camera->height;
    return gp_max(depth - 2 * pixel_size, work->sight->min_depth);
}

static void add_square(building *work, gp_vec3 point, double size_px) {
    const gp_vec2 center = gp_to_pixel(&work->sight->camera, point);
    const gp_vec2 ends[2] = {{center.x - size_px / 2, center.y},
                             {center.x + size_px / 2, center.y}};
    const double depth = lifted(work, point.z);
    add_band(work, ends, (const double[]){depth, depth}, (gp_vec2){0, size_px / 2});
}

static void add_line(building *work, const gp_vec3 corners[3]) {
    gp_screen_segment segment;
    if (!gp_clip_segment(&work->sight->camera, gp_corner_spot(corners, 0),
                         gp_corner_spot(corners, 1), work->planes, work->plane_count, &segment) ||
        segment.length_px == 0)
        return;
    const gp_vec2 *ends = segment.pixels;
    const double scale = work->site.object->style.line_width_px / 2 / segment.length_px;
    const double depths[2] = {lifted(work, segment.ends[0].at.z),
                              lifted(work, segment.ends[1].at.z)};
    add_band(work, ends, depths,
             (gp_vec2){(ends[0].y - ends[1].y) * scale, (ends[1].x - ends[0].x) * scale});
}

/* One small triangle round the centre of the pixel that each vertex falls in. */
static void add_dots(building *work, glpick_dimension dimension, const gp_vec3 corners[3]) {
    const uint32_t detail = work->id.detail;
    uint32_t vertices[3];
    gp_piece_vertices(&work->site.mesh->parts[dimension], work->id.piece, vertices);
    for (uint32_t i = 0; i <= dimension; i++) {
        uint32_t *dotted = &work->dotted[vertices[i] % DOT_MEMORY];
        if (*dotted == vertices[i] + 1 || !gp_in_view(work->sight, corners[i]))
            continue;
        *dotted = vertices[i] + 1;
        const gp_vec2 pixel = gp_to_pixel(&work->sight->camera, corners[i]);
        const int32_t x = (int32_t)pixel.x, y = (int32_t)pixel.y;
        if (!gp_rectangle_has(work->batch->area, x, y))
            continue;
        work->id.detail = detail | (i + 1) << GP_ID_CORNER_SHIFT;
        const double depth = lifted(work, corners[i].z);
        add_corner(work, (gp_vec2){x, y}, depth);
        add_corner(work, (gp_vec2){x + 1, y}, depth);
        add_corner(work, (gp_vec2){x + 0.5, y + 1}, depth);
    }
    work->id.detail = detail;
}

static bool use_mask(gp_batch *batch, const glpick_material *mask) {
    if (batch->runs.items[batch->runs.count - 1].mask == mask)
        return true;
    batch->runs.items[batch->runs.count - 1].end = batch->corners.count;
    return GP_PUSH(batch->allocator, batch->runs, (gp_batch_run){mask, 0});
}

static void add_uv(building *work, const gp_spot *spot) {
    gp_batch *batch = work->batch;
    const gp_mesh *mesh = work->site.mesh;
    const gp_piece piece = gp_part_piece(&mesh->parts[GLPICK_DIMENSION_FACE], work->id.piece);
    double uv[2];
    gp_piece_uv_at(mesh, &piece, spot->weights, uv);
    const double weight = batch->greater_is_nearer ? work->depth_scale / spot->at.z : 1;
    while (batch->uvs.count < batch->corners.count)
        batch->uvs.items[batch->uvs.count++] = (gp_batch_uv){0, 0, 1};
    batch->uvs.items[batch->uvs.count++] =
        (gp_batch_uv){(float)(uv[0] * weight), (float)(uv[1] * weight), (float)weight};
}

static bool add_face(building *work, const gp_vec3 corners[3]) {
    gp_batch *batch = work->batch;
    const gp_mesh *mesh = work->site.mesh;
    const glpick_material *mask = NULL;
    if (mesh->has_holes) {
        mask = gp_face_material(
            mesh, gp_piece_primitive(&mesh->parts[GLPICK_DIMENSION_FACE], work->id.piece));
        mask = mask && mask->solid ? mask : NULL;
    }
    if (!use_mask(batch, mask) ||
        (mask && !GP_RESERVE(batch->allocator, batch->uvs, batch->corners.count + MOST_CORNERS)))
        return false;
    gp_outline outline;
    gp_clip_triangle(corners, work->planes, work->plane_count, &outline);
    for (int i = 1; i + 1 < outline.count; i++)
        for (int corner = 0; corner < 3; corner++) {
            const gp_spot *spot = &outline.corners[corner ? i + corner - 1 : 0];
            if (mask)
                add_uv(work, spot);
            add_sight_corner(work, spot->at);
        }
    return true;
}

static bool add_piece(building *work, glpick_dimension dimension) {
    gp_batch *batch = work->batch;
    if (!GP_RESERVE(batch->allocator, batch->corners, batch->corners.count + MOST_CORNERS))
        return false;
    gp_vec3 corners[3];
    gp_site_corners(&work->site, dimension, work->id.piece, corners);
    if (dimension == GLPICK_DIMENSION_FACE && !add_face(work, corners))
        return false;
    if (dimension == GLPICK_DIMENSION_FACE && !(batch->content & GP_VERTEX_DOTS))
        return true;
    if (!use_mask(batch, NULL))
        return false;
    if (dimension == GLPICK_DIMENSION_LINE)
        add_line(work, corners);
    if (dimension == GLPICK_DIMENSION_POINT) {
        if (gp_is_inside(work->planes, work->sight->depth_plane_count, corners[0]))
            add_square(work, corners[0], work->site.object->style.point_size_px);
    } else if (batch->content & GP_VERTEX_DOTS) {
        add_dots(work, dimension, corners);
    }
    return true;
}

static bool add_group(building *work, const gp_batch_group *group) {
    gp_batch *batch = work->batch;
    if (!GP_RESERVE(batch->allocator, batch->spare, group->count))
        return false;
    const uint64_t *pieces =
        gp_sort_keys(batch->pieces.items + group->first, batch->spare.items, group->count, 0);
    work->site = gp_site_of(work->sight, group->object, group->instance);
    work->id = (gp_id){group->object->handle.index + 1, group->instance, 0,
                       batch->stamp << GP_ID_STAMP_SHIFT | group->dimension};
    if (batch->content & GP_VERTEX_DOTS)
        memset(work->dotted, 0, sizeof work->dotted);
    for (size_t i = 0; i < group->count; i++) {
        work->id.piece = (uint32_t)pieces[i];
        if (!add_piece(work, group->dimension))
            return false;
    }
    return true;
}

/* At equal depth the first drawn stays, so the order is the user's and not the tree's. */
static int compare_groups(const void *left, const void *right) {
    const gp_batch_group *a = left, *b = right;
    if (a->object != b->object)
        return a->object->order < b->object->order ? -1 : 1;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return (int)a->dimension - (int)b->dimension;
}

glpick_status gp_batch_build(gp_batch *batch, const gp_sight *sight, glpick_error *error) {
    building work;
    work.batch = batch;
    work.sight = sight;
    memcpy(work.planes, sight->planes, sizeof work.planes);
    const double band = GUARD_BAND_PX + sight->scene->traits.line_width_px;
    gp_screen_rectangle(&sight->camera, (gp_vec2){batch->page_x - band, batch->page_y - band},
                        (gp_vec2){batch->page_x + GP_PAGE + band, batch->page_y + GP_PAGE + band},
                        work.planes + sight->depth_plane_count);
    work.plane_count = sight->depth_plane_count + 4;
    batch->greater_is_nearer = sight->camera.perspective;
    /* Both encodings stay clear of 1, where rounding would clamp. */
    const double range = gp_max(sight->max_depth - sight->min_depth, 1e-100);
    work.depth_start = sight->min_depth;
    work.depth_scale = batch->greater_is_nearer ? sight->min_depth / 2 : 0.5 / range;

    batch->stamp = batch->stamp % UINT16_MAX + 1;
    batch->corners.count = batch->uvs.count = batch->runs.count = 0;
    if (!GP_PUSH(batch->allocator, batch->runs, (gp_batch_run){NULL, 0}))
        return GP_FAIL_MEMORY(error);
    if (batch->groups.count > 1)
        qsort(batch->groups.items, batch->groups.count, sizeof *batch->groups.items,
              compare_groups);
    for (size_t i = 0; i < batch->groups.count; i++)
        if (!add_group(&work, &batch->groups.items[i]))
            return GP_FAIL_MEMORY(error);
    batch->runs.items[batch->runs.count - 1].end = batch->corners.count;
    return GLPICK_OK;
}
