/* What the ID pass draws into a pixel, and rectangles of such pixels. */
#ifndef GP_ID_PASS_ID_BUFFER_H
#define GP_ID_PASS_ID_BUFFER_H

#include "geometry/camera.h"

#include <assert.h>

/* One RGBA32UI pixel. Each number has a channel to itself, so none limits another. */
typedef struct gp_id {
    uint32_t object; /* its number plus 1; 0 for the background */
    uint32_t instance;
    uint32_t piece;
    /* Bits 0 and 1 are the dimension. For a vertex's dot, bits 2 and 3 are its corner of the piece
     * plus 1. Bits 16 and up are the pass's stamp, which shows that the pass really ran. */
    uint32_t detail;
} gp_id;

/* A pass's content is a set of dimensions, plus this bit to draw a dot for each vertex. Points,
 * lines and vertex dots together are the wireframe. */
enum { GP_VERTEX_DOTS = 8 };

enum { GP_ID_CORNER_SHIFT = 2, GP_ID_STAMP_SHIFT = 16 };

/* Pixels of the viewport, from its top left. */
typedef struct gp_rectangle {
    int32_t x, y, width, height;
} gp_rectangle;

/* The side of a page, which is the size of the offscreen framebuffer. */
enum { GP_PAGE = 256 };
#define GP_FIRST_PAGE ((gp_rectangle){0, 0, GP_PAGE, GP_PAGE})

typedef struct gp_id_buffer {
    gp_rectangle area;
    gp_id *pixels; /* the bottom row first, as GL reads them */
} gp_id_buffer;

static inline size_t gp_area(gp_rectangle area) {
    return (size_t)area.width * (size_t)area.height;
}

static inline bool gp_rectangle_has(gp_rectangle area, int32_t x, int32_t y) {
    return x >= area.x && y >= area.y && x - area.x < area.width && y - area.y < area.height;
}

/* The part of `area` that is inside `bounds`, which it must overlap. */
static inline gp_rectangle gp_rectangle_within(gp_rectangle area, gp_rectangle bounds) {
    const double x = gp_max(area.x, bounds.x), y = gp_max(area.y, bounds.y);
    return (gp_rectangle){(int32_t)x, (int32_t)y,
                          (int32_t)(gp_min(area.x + area.width, bounds.x + bounds.width) - x),
                          (int32_t)(gp_min(area.y + area.height, bounds.y + bounds.height) - y)};
}

static inline gp_rectangle gp_viewport(const gp_camera *camera) {
    return (gp_rectangle){0, 0, (int32_t)camera->width, (int32_t)camera->height};
}

/* The pixels of the viewport that are within `margin` of one of them, across and down. */
static inline gp_rectangle gp_rectangle_round(const gp_camera *camera, int32_t x, int32_t y,
                                              int32_t margin) {
    return gp_rectangle_within(
        (gp_rectangle){x - margin, y - margin, 2 * margin + 1, 2 * margin + 1},
        gp_viewport(camera));
}

/* The framebuffer is smaller than a viewport may be, so an area is drawn in pages. They lie on a
 * fixed grid, of which `cell` is any one. The first call counts the pages that an area touches, and
 * the second gives one of them. */
size_t gp_page_count(gp_rectangle area, gp_rectangle cell);
gp_rectangle gp_page(gp_rectangle area, gp_rectangle cell, size_t number);

static inline gp_id *gp_id_at(const gp_id_buffer *buffer, int32_t x, int32_t y) {
    const gp_rectangle area = buffer->area;
    assert(gp_rectangle_has(area, x, y));
    return &buffer->pixels[(size_t)(area.y + area.height - 1 - y) * (size_t)area.width +
                           (size_t)(x - area.x)];
}

static inline glpick_dimension gp_id_dimension(const gp_id *id) {
    return (glpick_dimension)(id->detail & 3);
}

/* For a vertex's dot, its corner of the piece plus 1. Otherwise 0. */
static inline uint32_t gp_id_dot(const gp_id *id) {
    return id->detail >> GP_ID_CORNER_SHIFT & 3;
}

#endif
