#include "id_pass/contest.h"

#include "id_pass/decode.h"
#include "scene/coincidence.h"

/* A triangle of the batch, with its face and its slab once they have been needed. */
typedef struct contender {
    uint32_t place;
    bool has_face, has_slab;
    gp_instance_view instance;
    gp_piece_view face;
    gp_face_slab slab;
} contender;

typedef struct settling {
    gp_batch *batch;
    const gp_query_context *ctx;
    gp_coverage *coverage;
    uint32_t row_starts[GP_PAGE]; /* only rows with a contested block have places in `contests` */
    contender current, nearest;
    size_t fragment_count;
} settling;

/* Where the current triangle covers a pixel, and is not surely hidden. */
typedef struct fragment {
    gp_contest *contest;
    gp_vec2 pixel; /* in the viewport */
    double nearness;
    bool on_edge;
} fragment;

static void choose(contender *one, uint32_t place) {
    one->has_face &= one->place == place;
    one->has_slab &= one->place == place;
    one->place = place;
}

static const gp_piece_view *face_of(const settling *work, contender *one) {
    if (!one->has_face)
        one->face = gp_decode(work->ctx, &work->ctx->sources[GP_SCENE_SOURCE],
                              &work->batch->triangles.items[one->place].id, &one->instance);
    one->has_face = true;
    return &one->face;
}

static const gp_face_slab *slab_of(const settling *work, contender *one) {
    if (!one->has_slab)
        one->slab = gp_whole_slab(face_of(work, one));
    one->has_slab = true;
    return &one->slab;
}

/* Where the pixel's ray meets the face's plane. Snapping may have put that just outside the face.
 */
static gp_bary_point point_on_plane(const gp_piece_view *face, gp_vec2 pixel) {
    const gp_camera *camera = &face->instance->ctx->camera;
    const gp_vec2 a = gp_offset_from_ray(camera, pixel, face->corners[0]),
                  b = gp_offset_from_ray(camera, pixel, face->corners[1]),
                  c = gp_offset_from_ray(camera, pixel, face->corners[2]);
    const double u = gp_cross2(b, c), v = gp_cross2(c, a), w = gp_cross2(a, b);
    const double scale = 1 / (u + v + w);
    gp_bary_point point = {.weights = {u * scale, v * scale, w * scale}};
    point.at = gp_blend(face->corners, point.weights);
    return point;
}

static bool is_in_hole(const gp_piece_view *face, const gp_bary_point *point) {
    const gp_mesh *mesh = face->instance->mesh;
    return mesh->has_holes && gp_piece_has_hole_at(mesh, face->number, point->weights);
}

static void keep_nearest(settling *work, const fragment *at) {
    const float doubt = work->batch->triangles.items[work->current.place].doubt;
    gp_contest *contest = at->contest;
    if (at->nearness + doubt < contest->rivals_from)
        return;
    const gp_piece_view *face = face_of(work, &work->current);
    const gp_bary_point point = point_on_plane(face, at->pixel);
    if (!isfinite(point.at.z) || is_in_hole(face, &point))
        return;
    if (point.at.z >= contest->depth) {
        contest->may_have_rival = true;
        return;
    }
    /* The fill rule may give a pixel on an edge to whatever is behind, however far. */
    contest->rivals_from = at->on_edge ? -1 : (float)at->nearness - doubt;
    contest->may_have_rival |=
        contest->nearest != GLPICK_NONE && contest->nearness + doubt >= contest->rivals_from;
    contest->depth = point.at.z;
    contest->nearness = (float)at->nearness;
    contest->nearest = work->current.place;
}

static void keep_first_drawn(settling *work, const fragment *at) {
    const gp_batch_triangle *triangles = work->batch->triangles.items;
    const uint32_t place = work->current.place;
    gp_contest *contest = at->contest;
    if (!contest->may_have_rival || contest->nearest == place ||
        at->nearness < contest->rivals_from)
        return;
    const uint32_t winner = contest->winner == GLPICK_NONE ? contest->nearest : contest->winner;
    const bool earlier =
        gp_id_drawn_before(work->batch->scene, &triangles[place].id, &triangles[winner].id);
    if (!earlier && contest->winner != GLPICK_NONE)
        return;
    const gp_piece_view *face = face_of(work, &work->current);
    const gp_bary_point point = point_on_plane(face, at->pixel);
    if (!isfinite(point.at.z) || is_in_hole(face, &point))
        return;
    choose(&work->nearest, contest->nearest);
    const bool wins =
        earlier && gp_slabs_coincide(&work->ctx->camera, at->pixel, slab_of(work, &work->nearest),
                                     contest->depth, slab_of(work, &work->current), point.at.z);
    contest->winner = wins ? place : winner;
}

static gp_contest *contests_of_row(const settling *work, int32_t row) {
    return work->batch->memory->contests.items + work->row_starts[row];
}

typedef void (*fragment_fn)(settling *work, const fragment *at);

/* The corners are on a grid, so in doubles the edge functions are exact. */
static void visit_span(settling *work, int32_t row, gp_span columns, fragment_fn visit) {
    const gp_coverage *coverage = work->coverage;
    const gp_batch *batch = work->batch;
    const gp_batch_corner *corners = batch->corners.items + 3 * (size_t)work->current.place;
    const double most =
        gp_max(corners[0].nearness, gp_max(corners[1].nearness, corners[2].nearness));
    if (columns.first >= columns.end ||
        !(coverage->contested[row] &
          gp_column_bits((uint32_t)columns.first, (uint32_t)columns.end - 1)))
        return;
    for (int32_t column = columns.first; column < columns.end; column++) {
        if (!gp_is_contested(coverage, row, column))
            continue;
        const double x = coverage->window.x + column + 0.5, y = coverage->window.y + row + 0.5;
        const gp_vec2 a = {corners[0].x - x, corners[0].y - y},
                      b = {corners[1].x - x, corners[1].y - y},
                      c = {corners[2].x - x, corners[2].y - y};
        const double u = gp_cross2(b, c), v = gp_cross2(c, a), w = gp_cross2(a, b);
        const double area = u + v + w;
        const double inside = gp_min(u * area, gp_min(v * area, w * area));
        const double nearness = gp_min(
            (u * corners[0].nearness + v * corners[1].nearness + w * corners[2].nearness) / area,
            most);
        if (inside < 0 || nearness < *gp_sure_at(coverage, row, column))
            continue;
        work->fragment_count++;
        visit(work, &(fragment){contests_of_row(work, row) + column,
                                {batch->page_x + x, batch->page_y + y},
                                nearness,
                                inside == 0});
    }
}

/* Drops the contenders that have none. */
static void visit_fragments(settling *work, fragment_fn visit) {
    const gp_batch *batch = work->batch;
    uint32_t *places = batch->memory->contenders.items, *kept = places;
    for (size_t left = batch->memory->contenders.count; left;) {
        const int count = left < GP_PACK ? (int)left : GP_PACK;
        gp_triangle_pack pack;
        for (int lane = 0; lane < GP_PACK; lane++)
            gp_pack_triangle(&pack, lane, batch->corners.items + 3 * (size_t)places[lane % count]);
        (void)gp_pack_set_up(work->coverage, (gp_rounding_doubt){0}, &pack);
        for (int lane = 0; lane < count; lane++, left--) {
            choose(&work->current, *places++);
            gp_row_span spans[GP_PAGE + GP_BLOCK];
            const size_t fragments = work->fragment_count;
            for (int i = gp_pack_spans(work->coverage, &pack, lane, spans); i--;)
                visit_span(work, spans[i].row, spans[i].columns, visit);
            *kept = work->current.place;
            kept += work->fragment_count != fragments;
        }
    }
    batch->memory->contenders.count = (size_t)(kept - batch->memory->contenders.items);
}

/* Lists the triangles whose bounds are near a contested block. Most are only a few rows high, and
 * take one test. */
static bool list_contenders(const settling *work) {
    enum { ROWS_AT_ONCE = 6 };
    const gp_batch *batch = work->batch;
    const int32_t height = work->coverage->window.height;
    uint64_t from_row[GP_PAGE];
    for (int32_t row = 0; row < height; row++) {
        from_row[row] = 0;
        for (int32_t i = row; i < height && i < row + ROWS_AT_ONCE; i++)
            from_row[row] |= work->coverage->contested[i];
    }
    batch->memory->contenders.count = 0;
    for (size_t i = 0; i < batch->triangles.count; i++) {
        const gp_triangle_key *triangle = &batch->memory->keys.items[i];
        const uint64_t columns = gp_column_bits(triangle->first_column, triangle->last_column);
        if (triangle->last_row - triangle->first_row < ROWS_AT_ONCE &&
            !(from_row[triangle->first_row] & columns))
            continue;
        uint64_t blocks = 0;
        for (int row = triangle->first_row; row <= triangle->last_row && !blocks; row++)
            blocks = work->coverage->contested[row] & columns;
        if (blocks && !GP_PUSH(batch->allocator, batch->memory->contenders, (uint32_t)i))
            return false;
    }
    return true;
}

/* One thin triangle covers a run of pixel centres, and no others. */
static bool add_patch(const settling *work, uint32_t winner, int32_t row, gp_span run) {
    gp_batch *batch = work->batch;
    const gp_rectangle window = work->coverage->window;
    if (!gp_batch_reserve(batch, 1))
        return false;
    const float left = (float)(window.x + run.first), right = (float)(window.x + run.end),
                top = (float)(window.y + row), front = batch->greater_is_nearer;
    gp_batch_corner *corners = batch->corners.items + 3 * batch->triangles.count;
    const gp_batch_triangle patch = {batch->triangles.items[winner].id, .uvs = GLPICK_NONE};
    batch->triangles.items[batch->triangles.count++] = patch;
    const uint32_t number = (uint32_t)batch->triangles.count;
    corners[0] = (gp_batch_corner){left, top, front, number};
    corners[1] = (gp_batch_corner){left, top + 1, front, number};
    corners[2] = (gp_batch_corner){right, top + 0.5f, front, number};
    return true;
}

static bool add_patches(const settling *work) {
    const gp_rectangle window = work->coverage->window;
    for (int32_t row = 0; row < window.height; row++) {
        const uint64_t blocks = work->coverage->contested[row];
        const gp_contest *contests = contests_of_row(work, row);
        uint32_t winner = GLPICK_NONE;
        for (int32_t column = 0, first = 0; blocks && column <= window.width; column++) {
            const uint32_t next = column < window.width && blocks >> column / GP_BLOCK & 1
                                      ? contests[column].winner
                                      : GLPICK_NONE;
            if (next == winner)
                continue;
            if (winner != GLPICK_NONE && !add_patch(work, winner, row, (gp_span){first, column}))
                return false;
            winner = next;
            first = column;
        }
    }
    return true;
}

/* Most contests are over once the nearest face is known, as where a cut-out is before a wall. */
static bool keep_open_contests(const settling *work) {
    gp_coverage *coverage = work->coverage;
    uint64_t any = 0;
    for (int32_t row = 0; row < coverage->window.height; row++) {
        uint64_t open = 0;
        for (uint64_t blocks = coverage->contested[row]; blocks; blocks &= blocks - 1) {
            const int block = gp_lowest_bit(blocks);
            for (int i = 0; i < GP_BLOCK; i++)
                open |= (uint64_t)contests_of_row(work, row)[GP_BLOCK * block + i].may_have_rival
                        << block;
        }
        any |= coverage->contested[row] = open;
    }
    return any;
}

/* Coincidence is not transitive, so it is judged against the nearest face, which is found first. */
bool gp_settle_contests(gp_batch *batch, const gp_query_context *ctx, gp_coverage *coverage) {
    const gp_rectangle window = coverage->window;
    settling work = {.batch = batch, .ctx = ctx, .coverage = coverage};
    uint32_t count = 0;
    for (int32_t row = 0; row < window.height; row++) {
        work.row_starts[row] = count;
        count += coverage->contested[row] ? (uint32_t)gp_padded_width(window) : 0;
    }
    if (!GP_RESERVE(batch->allocator, batch->memory->contests, count) || !list_contenders(&work))
        return false;
    for (int32_t row = 0; row < window.height; row++)
        for (uint64_t blocks = coverage->contested[row]; blocks; blocks &= blocks - 1)
            for (int i = 0; i < GP_BLOCK; i++)
                contests_of_row(&work, row)[GP_BLOCK * gp_lowest_bit(blocks) + i] =
                    (gp_contest){HUGE_VAL, -1, -1, GLPICK_NONE, GLPICK_NONE, false};
    visit_fragments(&work, keep_nearest);
    if (!keep_open_contests(&work))
        return true;
    visit_fragments(&work, keep_first_drawn);
    return add_patches(&work);
}
