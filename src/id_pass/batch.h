/* Turns what lies in a window into the triangles of one ID pass.
 *
 * Culling, clipping and projection are done on the CPU, in doubles. The GPU gets floats that are
 * relative to a page of pixels, so distance from the origin costs no precision, and any number of
 * objects and instances is one draw. Faces are always drawn at their place in a fixed grid of
 * pages, so a pixel comes out the same whichever window it is drawn in. */
#ifndef GP_ID_PASS_BATCH_H
#define GP_ID_PASS_BATCH_H

#include "id_pass/id_buffer.h"
#include "scene/traverse.h"

/* The viewport is much wider than the page, so that the GPU never has to clip a face. */
enum { GP_PAGE = 256, GP_PAGE_VIEWPORT = 2048 };
#define GP_FIRST_PAGE ((gp_rectangle){0, 0, GP_PAGE, GP_PAGE})

typedef struct gp_batch_corner {
    float x, y, depth;
    gp_id id;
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
    float corners[3][3];
    uint32_t piece, detail;
    uint32_t uvs; /* its place in `triangle_uvs`, or GLPICK_NONE if it has no mask */
} gp_batch_triangle;

/* One instance's triangles of one dimension, as a range of `triangles`. */
typedef struct gp_batch_group {
    const gp_object *object;
    uint32_t instance;
    glpick_dimension dimension;
    size_t first, count;
} gp_batch_group;

/* An empty one is all zero but for the first two fields. Its arrays are reused. */
typedef struct gp_batch {
    const gp_allocator *allocator;
    double margin_px; /* how far the rasteriser may move an edge */

    gp_rectangle area;
    int32_t page_x, page_y; /* the top left of the page that it is drawn in */
    bool greater_is_nearer;
    GP_ARRAY(float) coverage;
    GP_ARRAY(gp_batch_group) groups;
    GP_ARRAY(gp_batch_triangle) triangles;
    GP_ARRAY(gp_batch_uv) triangle_uvs;
} gp_batch;

/* A batch as GL takes it. All zero is an empty one, and its arrays are reused. */
typedef struct gp_draw_list {
    GP_ARRAY(uint64_t) order;
    GP_ARRAY(gp_batch_corner) corners;
    GP_ARRAY(gp_batch_uv) uvs; /* one for each corner, if any triangle has a mask */
    GP_ARRAY(gp_draw_range) ranges;
} gp_draw_list;

/* Gathers the triangles that may own a pixel of `area`. That is at most a page in size, and for
 * faces alone it must lie in one page. Stops, with `*complete` false, rather than look at more than
 * `budget` pieces. */
glpick_status gp_batch_gather(gp_batch *batch, const gp_query_context *ctx, gp_rectangle area,
                              unsigned content, size_t budget, bool *complete, glpick_error *error);
/* Lays the triangles' corners out in drawing order, with a pass's stamp in their IDs. */
glpick_status gp_batch_build(gp_batch *batch, gp_draw_list *draw_list, uint32_t stamp,
                             glpick_error *error);
void gp_batch_free(gp_batch *batch);
void gp_draw_list_free(const gp_allocator *allocator, gp_draw_list *draw_list);

#endif
