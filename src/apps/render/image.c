#include "render/canvas.h"
#include "render/render.h"
#include "render/renderer.h"

/* Bounds the memory of a multisampled tile to 128 MB. */
#define MAX_TILE_SIDE 2048

/* The tile of `whole` that starts at (left, top), as a view of its own. The projection is narrowed
 * as gluPickMatrix would narrow it. */
static glpick_view tile_view(const glpick_view *whole, int left, int top, int width, int height) {
    const int size[2] = {width, height};
    const int start[2] = {left, whole->viewport[3] - top - height};
    glpick_view tile = *whole;
    for (int axis = 0; axis < 2; axis++) {
        const double full = whole->viewport[2 + axis];
        const double middle = (2.0 * start[axis] + size[axis]) / full - 1;
        tile.viewport[2 + axis] = size[axis];
        for (int column = 0; column < 4; column++) {
            double *entries = &tile.projection[4 * column];
            entries[axis] = (entries[axis] - middle * entries[3]) * full / size[axis];
        }
    }
    return tile;
}

static bool draw_tiles(const GladGLContext *gl, renderer *drawer, const document *doc,
                       const glpick_view *view, uint8_t *rgba, glpick_error *error) {
    const int side = canvas_max_side(gl) < MAX_TILE_SIDE ? canvas_max_side(gl) : MAX_TILE_SIDE;
    const int width = view->viewport[2], height = view->viewport[3];
    canvas target = {0};
    bool ok = true;
    for (int top = 0; ok && top < height; top += side) {
        for (int left = 0; ok && left < width; left += side) {
            const int columns = width - left < side ? width - left : side;
            const int rows = height - top < side ? height - top : side;
            ok = canvas_resize(&target, gl, columns, rows, error);
            if (!ok)
                break;
            const glpick_view tile = tile_view(view, left, top, columns, rows);
            const render_settings settings = {.view = &tile,
                                              .clip_planes = doc->clip_planes,
                                              .clip_plane_count = doc->clip_plane_count,
                                              .pixel_scale = target.pixel_scale,
                                              .ui_scale = 1};
            canvas_begin(&target, gl);
            ok = renderer_draw(drawer, &settings, error);
            canvas_finish(&target, gl);
            framebuffer_read(gl, columns, rows, (size_t)width,
                             &rgba[4 * ((size_t)top * (size_t)width + (size_t)left)]);
        }
    }
    canvas_release(&target, gl);
    return ok && gpu_check(gl, "reading the image", error);
}

glpick_status render_image(const document *doc, const glpick_view *view, glpick_gl_loader loader,
                           uint8_t *rgba, glpick_error *error) {
    glpick_error unwanted;
    error = error ? error : &unwanted;
    GladGLContext gl;
    renderer *drawer = gpu_load(&gl, loader, error) ? renderer_create(&gl, doc, error) : NULL;
    const bool ok = drawer && draw_tiles(&gl, drawer, doc, view, rgba, error);
    renderer_destroy(drawer);
    return ok ? GLPICK_OK : error->status;
}
