#include "render/painter.h"

#include <math.h>

#define CAPITAL_HEIGHT 0.73 /* of the font's size */

static const unsigned char vertex_source[] = {
#include "render_overlay.vert.inc"
};
static const unsigned char fragment_source[] = {
#include "render_overlay.frag.inc"
};

bool painter_start(painter *paint, const GladGLContext *gl, glpick_error *error) {
    paint->gl = gl;
    paint->program =
        gpu_link(gl, &(shader_sources){vertex_source, NULL, fragment_source}, "", error);
    if (!paint->program)
        return false;
    atlas_clear(&paint->atlas, gl);
    gl->GenVertexArrays(1, &paint->array);
    gl->BindVertexArray(paint->array);
    paint->buffer = gpu_buffer(gl, NULL, 0);
    gpu_attribute(gl, 0, 4, GL_FLOAT, sizeof(quad_vertex), offsetof(quad_vertex, pixel));
    gpu_attribute(gl, 1, 4, GL_FLOAT, sizeof(quad_vertex), offsetof(quad_vertex, box));
    gpu_attribute(gl, 2, 4, GL_FLOAT, sizeof(quad_vertex), offsetof(quad_vertex, color));
    return true;
}

void painter_release(painter *paint) {
    paint->gl->DeleteTextures(1, &paint->atlas.texture);
    paint->gl->UseProgram(0);
    paint->gl->DeleteProgram(paint->program);
    paint->gl->DeleteVertexArrays(1, &paint->array);
    paint->gl->DeleteBuffers(1, &paint->buffer);
}

void painter_begin(painter *paint, rectangle shown) {
    const GladGLContext *gl = paint->gl;
    gl->UseProgram(paint->program);
    gl->Uniform4f(gl->GetUniformLocation(paint->program, "shown_px"), (float)shown.left,
                  (float)shown.top, (float)shown.width, (float)shown.height);
    gl->BindVertexArray(paint->array);
    gl->BindBuffer(GL_ARRAY_BUFFER, paint->buffer);
    gpu_blend(gl, true);
}

static void flush(painter *paint, GLuint texture) {
    const GladGLContext *gl = paint->gl;
    if (!paint->count)
        return;
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(paint->count * sizeof(quad_vertex)),
                   paint->vertices, GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)paint->count);
    paint->count = 0;
}

void painter_end(painter *paint) {
    flush(paint, paint->atlas.texture);
    gpu_blend(paint->gl, false);
}

/* Adds a quad whose x axis is the unit vector `along`, and whose half size is `half`. The shader
 * gets each pixel's offset from `center` in those axes, plus `local_center`. */
static void add_quad(painter *paint, const double center[2], const double along[2],
                     const double half[2], const double local_center[2], const double box[4],
                     ink color) {
    static const signed char corners[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    if (paint->count == GP_COUNT_OF(paint->vertices))
        flush(paint, paint->atlas.texture);
    for (size_t i = 0; i < 6; i++) {
        const double x = corners[i][0] * half[0], y = corners[i][1] * half[1];
        paint->vertices[paint->count++] =
            (quad_vertex){{(float)(center[0] + x * along[0] - y * along[1]),
                           (float)(center[1] + x * along[1] + y * along[0])},
                          {(float)(local_center[0] + x), (float)(local_center[1] + y)},
                          {(float)box[0], (float)box[1], (float)box[2], (float)box[3]},
                          color};
    }
}

static const double rightward[2] = {1, 0};

static void add_rounded_box(painter *paint, const double center[2], const double along[2],
                            const double box[4], ink color) {
    add_quad(paint, center, along, (double[]){box[0] + 1, box[1] + 1}, (double[]){0, 0}, box,
             color);
}

static void add_texels(painter *paint, rectangle area, const int from[2], ink color) {
    const double half[2] = {area.width / 2, area.height / 2};
    add_quad(paint, (double[]){area.left + half[0], area.top + half[1]}, rightward, half,
             (double[]){from[0] + half[0], from[1] + half[1]}, (double[]){0, 0, -1, 0}, color);
}

void paint_box(painter *paint, rectangle area, double corner_radius, ink color) {
    const double half[2] = {round(area.width) / 2, round(area.height) / 2};
    add_rounded_box(paint, (double[]){round(area.left) + half[0], round(area.top) + half[1]},
                    rightward, (double[]){half[0], half[1], corner_radius, 0}, color);
}

void paint_line(painter *paint, const double from[2], const double to[2], double width, ink color) {
    const double length = hypot(to[0] - from[0], to[1] - from[1]);
    const double along[2] = {length > 0 ? (to[0] - from[0]) / length : 1,
                             length > 0 ? (to[1] - from[1]) / length : 0};
    add_rounded_box(paint, (double[]){(from[0] + to[0]) / 2, (from[1] + to[1]) / 2}, along,
                    (double[]){(length + width) / 2, width / 2, width / 2, 0}, color);
}

void paint_circle(painter *paint, const double center[2], double radius, double width, ink color) {
    add_rounded_box(paint, center, rightward, (double[]){radius, radius, radius, width}, color);
}

void paint_dot(painter *paint, const double center[2], double radius, double scale, ink color) {
    ink shadow = INK_SHADOW;
    shadow.alpha *= color.alpha;
    paint_circle(paint, center, (radius + 1.5) * scale, 0, shadow);
    paint_circle(paint, center, radius * scale, 0, color);
}

void paint_mask(painter *paint, GLuint texture, rectangle area, ink color) {
    flush(paint, paint->atlas.texture);
    add_texels(paint, area, (int[]){0, 0}, color);
    flush(paint, texture);
}

double paint_text(painter *paint, double left, double middle, int size, const char *string,
                  ink color) {
    const double baseline = round(middle + CAPITAL_HEIGHT * size / 2);
    double pen = round(left);
    while (*string && font_is_built_in()) {
        int character;
        const double advance = font_step(size, &string, &character);
        const glyph *placed = atlas_glyph(&paint->atlas, paint->gl, size, character);
        if (!placed) {
            flush(paint, paint->atlas.texture);
            atlas_clear(&paint->atlas, paint->gl);
            placed = atlas_glyph(&paint->atlas, paint->gl, size, character);
        }
        if (placed && placed->size[0])
            add_texels(paint,
                       (rectangle){pen + placed->offset[0], baseline + placed->offset[1],
                                   placed->size[0], placed->size[1]},
                       placed->atlas, color);
        pen += advance;
    }
    return pen;
}
