#include "render/label_list.h"
#include "render/painter.h"
#include "render/render.h"
#include "render/renderer.h"

/* Bounds the memory of a multisampled tile to 128 MB. */
#define MAX_TILE_SIDE 2048
/* Tiles overlap by this much, since a point is dropped when its centre leaves the viewport, and the
 * shading of a cloud looks at the pixels around. */
#define TILE_MARGIN 32
/* In a larger picture, text and dots grow with it. */
#define PLAIN_SIDE 1280

typedef struct picture {
    GladGLContext gl;
    const document *doc;
    const annotations *marked; /* may be NULL */
    const glpick_view *view;
    renderer *drawer;
    canvas target;
    painter paint;
    label_list labels;
} picture;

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

/* Lists the sets' names beside their colours, in the top left corner. */
static void paint_legend(painter *paint, const set_list *sets, double scale) {
    const int size = (int)lround(13 * scale);
    const double margin = 8 * scale, row = 20 * scale;
    gp_text name = {0};
    for (size_t i = 0; i < sets->count && font_is_built_in(); i++) {
        const double top = margin + (double)i * row;
        gp_text_clear(&name);
        text_add_safe(&name, sets->items[i].name);
        const double width = font_text_width(size, gp_text_string(&name)) + row + margin;
        paint_box(paint, (rectangle){margin, top, width, row}, 0, INK_PANEL);
        paint_box(paint, (rectangle){margin + row / 5, top + row / 5, 0.6 * row, 0.6 * row},
                  2 * scale, set_ink(i));
        paint_text(paint, margin + row, top + row / 2, size, gp_text_string(&name), INK_TEXT);
    }
    gp_text_free(&name);
}

/* Draws the part of the picture from (left, top) to just before (right, bottom). */
static bool draw_tile(picture *made, int left, int top, int right, int bottom, uint8_t *rgba,
                      glpick_error *error) {
    const GladGLContext *gl = &made->gl;
    const int width = made->view->viewport[2], height = made->view->viewport[3];
    const int before = left ? TILE_MARGIN : 0, above = top ? TILE_MARGIN : 0;
    const int below = bottom < height ? TILE_MARGIN : 0;
    const int columns = before + right - left + (right < width ? TILE_MARGIN : 0);
    const int rows = above + bottom - top + below;
    const glpick_view tile = tile_view(made->view, left - before, top - above, columns, rows);
    const render_settings settings = {.view = &tile,
                                      .clip_planes = made->doc->clip_planes,
                                      .clip_plane_count = made->doc->clip_plane_count,
                                      .ui_scale = made->labels.scale};
    if (!canvas_resize(&made->target, gl, columns, rows, error) ||
        !renderer_draw(made->drawer, &settings, &made->target, error))
        return false;
    canvas_begin(&made->target, gl, false);
    if (made->marked) {
        painter_begin(&made->paint, (rectangle){left - before, top - above, columns, rows});
        labels_paint(&made->paint, &made->labels);
        paint_legend(&made->paint, &made->marked->sets, made->labels.scale);
        painter_end(&made->paint);
    }
    framebuffer_read(gl, before, below, right - left, bottom - top, (size_t)width,
                     &rgba[4 * ((size_t)top * (size_t)width + (size_t)left)]);
    return true;
}

static bool draw_tiles(picture *made, uint8_t *rgba, glpick_error *error) {
    const int most = canvas_max_side(&made->gl);
    const int side = (most < MAX_TILE_SIDE ? most : MAX_TILE_SIDE) - 2 * TILE_MARGIN;
    const int width = made->view->viewport[2], height = made->view->viewport[3];
    for (int top = 0; top < height; top += side)
        for (int left = 0; left < width; left += side)
            if (!draw_tile(made, left, top, left + side < width ? left + side : width,
                           top + side < height ? top + side : height, rgba, error))
                return false;
    return gpu_check(&made->gl, "reading the image", error);
}

static bool add_annotations(picture *made, glpick_error *error) {
    const annotations *marked = made->marked;
    if (!font_is_built_in() && (marked->sets.count || marked->landmarks.count))
        text_report("warning: this glpick was built without a font, so the picture has no names");
    glpick_picker *picker = glpick_picker_create(made->doc->scene, NULL, error);
    if (!picker)
        return false;
    labels_add_landmarks(&made->labels, made->doc, picker, made->view, &marked->landmarks);
    glpick_picker_destroy(picker);
    return renderer_set_selection(made->drawer, marked->selection, error) &&
           renderer_set_sets(made->drawer, &marked->sets, error) &&
           painter_start(&made->paint, &made->gl, error);
}

glpick_status render_image(const document *doc, const annotations *marked, const glpick_view *view,
                           glpick_gl_loader loader, uint8_t *rgba, glpick_error *error) {
    glpick_error unwanted;
    error = error ? error : &unwanted;
    picture *made = calloc(1, sizeof *made);
    if (!(made || FAIL_MEMORY(error)) || !gpu_load(&made->gl, loader, error)) {
        free(made);
        return error->status;
    }
    made->doc = doc;
    made->marked = marked;
    made->view = view;
    labels_clear(&made->labels,
                 fmax(1, fmin(view->viewport[2], 16.0 / 9 * view->viewport[3]) / PLAIN_SIDE));
    made->drawer = renderer_create(&made->gl, doc, error);
    const bool ok =
        made->drawer && (!marked || add_annotations(made, error)) && draw_tiles(made, rgba, error);
    if (made->paint.program)
        painter_release(&made->paint);
    labels_release(&made->labels);
    canvas_release(&made->target, &made->gl);
    renderer_destroy(made->drawer);
    free(made);
    return ok ? GLPICK_OK : error->status;
}
