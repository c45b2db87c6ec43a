/* Turns what lies in a window into the triangles of one ID pass.
 *
 * Culling, clipping and projection are done on the CPU, in doubles. The GPU gets floats that are
 * relative to a page of pixels, so distance from the origin costs no precision, and any number of
 * objects and instances is one draw. Faces are always drawn at their place in a fixed grid of
 * pages, so a pixel comes out the same whichever window it is drawn in. */
#ifndef GP_ID_PASS_BATCH_H
#define GP_ID_PASS_BATCH_H

#include "id_pass/coverage.h"
#include "scene/traverse.h"

/* The viewport is much wider than the page, so that the GPU never has to clip a face. */
enum { GP_PAGE_VIEWPORT = 2048 };

/* Its place and its nearness are as in coverage.h. */
typedef struct gp_batch_corner {
    float x, y, nearness;
    uint32_t triangle; /* its place in the batch's `triangles`, plus 1 */
} gp_batch_corner;

typedef struct gp_batch_uv {
    float u, v, weight; /* each over w */
} gp_batch_uv;

/* A range of corners that are drawn with one alpha mask, or with none. */
typedef struct gp_draw_range {
    const glpick_material *mask;
    size_t end;
} gp_draw_range;

/* A triangle of a face or of the wireframe. */
typedef struct gp_batch_triangle {
    gp_id id;     /* with no stamp */
    uint32_t uvs; /* its place in `triangle_uvs`, or GLPICK_NONE if it has no mask */
    float doubt;  /* of its nearness */
} gp_batch_triangle;

/* What finds a triangle among the others. It is kept apart, since it is read for all of them. */
typedef struct gp_triangle_key {
    uint32_t hash;                                          /* see copies.h */
    uint8_t first_row, last_row, first_column, last_column; /* of its bounds in the window */
} gp_triangle_key;

/* One instance's triangles of one dimension. They run from `first` to the next group's. */
typedef struct gp_batch_group {
    uint64_t order; /* the object's */
    uint32_t instance;
    glpick_dimension dimension;
    size_t first, count; /* the count is set when the batch is built */
} gp_batch_group;

/* The memory that is needed only while a batch is gathered. All zero is empty, and it is reused. */
typedef struct gp_gather_memory {
    GP_ARRAY(float) coverage;
    GP_ARRAY(gp_triangle_key) keys;    /* one for each triangle; its count is not kept */
    GP_ARRAY(uint32_t) buckets, links; /* see copies.c */
    GP_ARRAY(uint32_t) contenders;
    GP_ARRAY(struct gp_contest) contests;
} gp_gather_memory;

/* An empty one is all zero but for the first three fields. Its arrays are reused. */
typedef struct gp_batch {
    const gp_allocator *allocator;
    double margin_px; /* how far the rasteriser may move an edge */
    gp_gather_memory *memory;

    const glpick_scene *scene;
    unsigned content;
    gp_rectangle area;
    gp_rectangle covered;   /* a part of the area, outside which nothing is drawn */
    int32_t page_x, page_y; /* the top left of the page that it is drawn in */
    bool greater_is_nearer;
    GP_ARRAY(gp_batch_group) groups;
    GP_ARRAY(gp_batch_triangle) triangles;
    GP_ARRAY(gp_batch_corner) corners; /* three for each triangle; its count is not kept */
    GP_ARRAY(gp_batch_uv) triangle_uvs;
} gp_batch;

/* A batch as GL takes it. All zero is an empty one, and its arrays are reused. */
typedef struct gp_draw_list {
    const gp_batch_corner *corners; /* the batch's own, or `sorted` */
    size_t corner_count;
    GP_ARRAY(uint64_t) order;
    GP_ARRAY(gp_batch_corner) sorted;
    GP_ARRAY(gp_id) ids;       /* one for each corner, if the pass draws IDs */
    GP_ARRAY(gp_batch_uv) uvs; /* one for each corner, if any triangle has a mask */
    GP_ARRAY(gp_draw_range) ranges;
} gp_draw_list;

/* Gathers the triangles that may own a pixel of `area`. That is at most a page in size, and for
 * faces alone it must lie in one page. Stops, with `*complete` false, rather than look at more than
 * `budget` pieces, or do as much work among their AABBs. */
glpick_status gp_batch_gather(gp_batch *batch, const gp_query_context *ctx, gp_rectangle area,
                              unsigned content, size_t budget, bool *complete, glpick_error *error);
/* Lays the triangles' corners out in drawing order. */
glpick_status gp_batch_build(gp_batch *batch, gp_draw_list *draw_list, glpick_error *error);
/* Then gives each corner its ID, with a pass's stamp. False if memory runs out. */
bool gp_batch_add_ids(const gp_batch *batch, gp_draw_list *draw_list, uint32_t stamp);
void gp_batch_free(gp_batch *batch);
void gp_gather_memory_free(const gp_allocator *allocator, gp_gather_memory *memory);
void gp_draw_list_free(const gp_allocator *allocator, gp_draw_list *draw_list);

/* Makes room for this many more triangles. False if memory runs out. */
static inline bool gp_batch_reserve(gp_batch *batch, size_t more) {
    const size_t count = batch->triangles.count + more;
    return GP_RESERVE(batch->allocator, batch->triangles, count) &&
           GP_RESERVE(batch->allocator, batch->memory->keys, count) &&
           GP_RESERVE(batch->allocator, batch->corners, 3 * count);
}

static inline gp_id gp_encode_id(const gp_instance_view *instance, uint32_t piece,
                                 uint32_t detail) {
    return (gp_id){instance->object->handle.index + 1, instance->number, piece, detail};
}

/* Puts a triangle in a lane of a pack. False if it has no area. */
static inline bool gp_pack_triangle(gp_triangle_pack *pack, int lane,
                                    const gp_batch_corner corners[3]) {
    const gp_batch_corner a = corners[0], b = corners[1], c = corners[2];
    const double twice_area =
        gp_cross2((gp_vec2){b.x - a.x, b.y - a.y}, (gp_vec2){c.x - a.x, c.y - a.y});
    GP_UNROLL
    for (int i = 0; i < 3; i++) {
        pack->x[i][lane] = corners[i].x;
        pack->y[i][lane] = corners[i].y;
        pack->nearness[i][lane] = corners[i].nearness;
    }
    pack->twice_area[lane] = (float)twice_area;
    return twice_area != 0;
}

/* The order of drawing, for two IDs of one dimension. */
static inline bool gp_id_drawn_before(const glpick_scene *scene, const gp_id *a, const gp_id *b) {
    if (a->object != b->object)
        return scene->objects.items[a->object - 1].order <
               scene->objects.items[b->object - 1].order;
    return a->instance != b->instance ? a->instance < b->instance : a->piece < b->piece;
}

#endif
