/* Draws lines and points: those of the meshes, the outlines of creases, and the highlighted ones.
 */
#include "render/draw_pass.h"

#define MAX_SMOOTHLY_JOINED_LINES 50000
/* A cloud's points are OpenGL's own up to this size. Larger ones could be dropped at the border. */
#define MAX_CLOUD_POINT_PX 32
#define POINTS_PER_DRAW 250000
#define MIN_ROUND_POINT_PX 4.5
/* Up to this many highlighted points are drawn as large dots, so that a few stand out. */
#define MAX_LARGE_DOTS 2000

typedef struct stroke_style {
    ink color;
    double width_px, depth_bias_px;
    float rim_shade;
    bool vertex_colors;
    bool thins_out; /* a point shrinks, and then vanishes, as its neighbours crowd it */
    bool core_only; /* leave out the antialiased fringe */
} stroke_style;

/* A run of an index buffer. If the buffer is 0, it is a run of the vertices themselves. */
typedef struct index_range {
    GLuint buffer;
    size_t first, count;
} index_range;

static void draw_range(const pass *drawing, const instance_draw *item, GLenum mode,
                       index_range range) {
    const GladGLContext *gl = drawing->gl;
    gl->Disable(GL_CULL_FACE);
    gl->BindVertexArray(item->mesh->stroke_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, range.buffer);
    if (range.buffer)
        gl->DrawElements(mode, (GLsizei)range.count, GL_UNSIGNED_INT,
                         gpu_offset(range.first * sizeof(uint32_t)));
    else
        gl->DrawArrays(mode, (GLint)range.first, (GLsizei)range.count);
}

static const program *use_style(pass *drawing, const instance_draw *item, unsigned features,
                                const stroke_style *style) {
    const GladGLContext *gl = drawing->gl;
    const program *shader = pass_use_program(drawing, item, features);
    if (!shader)
        return NULL;
    uniform_ink(gl, shader->base_color, style->color);
    gl->Uniform1f(shader->vertex_color_share, style->vertex_colors);
    gl->Uniform1f(shader->width_px, (float)style->width_px);
    gl->Uniform1f(shader->depth_bias_px, (float)style->depth_bias_px);
    gl->Uniform1f(shader->spacing_scale, style->thins_out ? item->scale : 0);
    gl->Uniform1f(shader->min_coverage, style->core_only ? 0.99f : 0.1f);
    gl->Uniform1f(shader->rim_shade, style->rim_shade);
    return shader;
}

static void draw_strokes(pass *drawing, const instance_draw *item, GLenum mode,
                         const stroke_style *style, index_range range) {
    if (range.count &&
        use_style(drawing, item, FEATURE_STROKE | (mode == GL_LINES ? FEATURE_LINES : 0), style))
        draw_range(drawing, item, mode, range);
}

/* OpenGL's own points cost a fraction of what strokes do. */
static void draw_cloud(pass *drawing, const instance_draw *item, const stroke_style *style,
                       index_range range) {
    const bool lit = item->mesh->normal_buffer;
    const unsigned features = FEATURE_CLOUD | (lit ? FEATURE_NORMALS : 0) |
                              (style->width_px > MIN_ROUND_POINT_PX ? FEATURE_ROUND : 0);
    if (!use_style(drawing, item, features, style))
        return;
    if (!lit)
        drawing->unlit_point_px = fmax(drawing->unlit_point_px, style->width_px);
    drawing->gl->PointSize((float)(style->width_px * drawing->pixel_scale));
    /* A software rasteriser holds over 100 bytes for each point that it has not finished. */
    for (; range.count > POINTS_PER_DRAW;
         range.first += POINTS_PER_DRAW, range.count -= POINTS_PER_DRAW) {
        draw_range(drawing, item, GL_POINTS,
                   (index_range){range.buffer, range.first, POINTS_PER_DRAW});
        drawing->gl->Finish();
    }
    draw_range(drawing, item, GL_POINTS, range);
}

/* A size of 1 is the library's default, and too small to see. */
static double point_size(const pass *drawing, const instance_draw *item) {
    const size_t count = item->mesh->primitive_counts[GLPICK_DIMENSION_POINT];
    if (item->mesh->is_cloud && item->style.point_size_px == 1)
        return cloud_point_size(count) * drawing->settings->ui_scale;
    return fmax(item->style.point_size_px, item->mesh->is_cloud ? 1 : 2);
}

static bool is_drawn_as_cloud(const instance_draw *item) {
    return item->mesh->is_cloud && item->style.point_size_px <= MAX_CLOUD_POINT_PX;
}

static void draw_points(pass *drawing, const instance_draw *item, stroke_style style) {
    const mesh_buffers *mesh = item->mesh;
    const uint32_t *counts = mesh->primitive_counts;
    index_range points = {mesh->stroke_indices, 0, counts[GLPICK_DIMENSION_POINT]};
    style.width_px = point_size(drawing, item);
    if (!is_drawn_as_cloud(item)) {
        style.depth_bias_px = style.width_px;
        style.rim_shade = style.width_px >= 3 ? 0.25f : 0;
        draw_strokes(drawing, item, GL_POINTS, &style, points);
        return;
    }
    if (drawing->settings->draft && mesh->sample_count) {
        points.first = points.count + 2 * (size_t)counts[GLPICK_DIMENSION_LINE];
        points.count = mesh->sample_count;
        /* The sample is sparser, so its points are larger. */
        style.width_px = fmax(style.width_px, 4 * drawing->settings->ui_scale);
    }
    drawing->gl->Disable(GL_BLEND);
    draw_cloud(drawing, item, &style, points);
    drawing->gl->Enable(GL_BLEND);
}

static index_range lines_of(const mesh_buffers *mesh) {
    return (index_range){mesh->stroke_indices, mesh->primitive_counts[GLPICK_DIMENSION_POINT],
                         2 * (size_t)mesh->primitive_counts[GLPICK_DIMENSION_LINE]};
}

void draw_lines_and_points(pass *drawing, const instance_draw *item) {
    const mesh_buffers *mesh = item->mesh;
    const document_object *object = item->object;
    if (!mesh->stroke_indices)
        return;
    glpick_model_material material = {GLPICK_SIZED(glpick_model_material)};
    const bool has_material =
        object->source && object->part.material != GLPICK_NONE &&
        glpick_model_get_material(object->source->model, object->part.material, &material, NULL) ==
            GLPICK_OK;
    stroke_style plain = {.color = {SELECTED_RGB, 1}, .vertex_colors = !item->selected};
    if (!item->selected)
        plain.color = surface_ink(item, has_material ? &material : NULL, mesh->color_buffer);
    plain.color.alpha = 1;

    stroke_style style = plain;
    style.width_px = style.depth_bias_px = fmax(item->style.line_width_px, 1.25);
    /* An antialiased fringe that wrote depth would cut a notch in the next segment at each joint.
     * So the opaque cores are drawn first, and only they write depth. With very many lines the
     * notches cannot be seen, and one draw does. */
    const bool joined = mesh->primitive_counts[GLPICK_DIMENSION_LINE] <= MAX_SMOOTHLY_JOINED_LINES;
    for (int fringes = 0; fringes <= joined; fringes++) {
        style.core_only = !fringes && joined;
        drawing->gl->DepthMask(!fringes);
        draw_strokes(drawing, item, GL_LINES, &style, lines_of(mesh));
    }
    drawing->gl->DepthMask(GL_TRUE);
    draw_points(drawing, item, plain);
}

/* An image or a translucent material shows its own detail, and may have holes where a line would
 * hang in the air. */
void draw_outline(pass *drawing, const instance_draw *item) {
    const mesh_buffers *mesh = item->mesh;
    for (size_t i = 0; i < mesh->batches.count; i++)
        if (mesh->batches.items[i].texture ||
            mesh->batches.items[i].material.alpha_mode != GLPICK_ALPHA_OPAQUE)
            return;
    const double width = 1.3 * drawing->settings->ui_scale;
    const stroke_style style = {.color = drawing->settings->xray ? (ink){SURFACE_RGB, 0.6f}
                                                                 : (ink){0.04f, 0.05f, 0.07f, 0.9f},
                                .width_px = width,
                                .depth_bias_px = 1.5 * width};
    draw_strokes(drawing, item, GL_LINES, &style,
                 (index_range){mesh->outline_indices, 0, mesh->outline_count});
}

void draw_vertex_dots(pass *drawing, const instance_draw *item) {
    const mesh_buffers *mesh = item->mesh;
    const double size = 5.5 * drawing->settings->ui_scale;
    const bool on_faces = mesh->batches.count && !drawing->settings->xray;
    /* A lighter rim shows a dark dot where it stands out over the background. */
    const stroke_style style = {.color =
                                    on_faces ? (ink){0.05f, 0.052f, 0.056f, 1} : (ink){1, 1, 1, 1},
                                .width_px = size,
                                .depth_bias_px = size,
                                .rim_shade = on_faces ? -10 : 0,
                                .thins_out = true};
    if (mesh->batches.count || mesh->primitive_counts[GLPICK_DIMENSION_LINE])
        draw_strokes(
            drawing, item, GL_POINTS, &style,
            (index_range){mesh->dot_indices, 0,
                          mesh->hidden_faces.count ? mesh->dot_count : mesh->vertex_count});
}

void draw_highlighted_strokes(pass *drawing, const instance_draw *item,
                              const highlight_draw *mark) {
    const instance_highlight *ranges = mark->ranges;
    const double scale = drawing->settings->ui_scale;
    const bool whole = mark->marked->kind == GLPICK_ELEMENT_OBJECT;
    const index_range points = {mark->marked->indices, ranges->first[0], ranges->count[0]};
    const index_range lines =
        whole ? lines_of(item->mesh)
              : (index_range){mark->marked->indices, ranges->first[1], ranges->count[1]};
    stroke_style style = {.color = mark->color};
    if (whole)
        draw_points(drawing, item, style);

    /* A few highlighted elements must stand out, but thousands must not hide the mesh. */
    const double line = lines.count <= 4000 ? 3 : 1.3;
    const bool on_wide_lines = item->style.line_width_px > scale;
    style.width_px = fmax(on_wide_lines ? item->style.line_width_px + scale : 0, line * scale);
    style.depth_bias_px = style.width_px + scale;
    draw_strokes(drawing, item, GL_LINES, &style, lines);

    if (is_drawn_as_cloud(item) && points.count > MAX_LARGE_DOTS) {
        style.width_px = point_size(drawing, item);
        style.depth_bias_px = 4 * style.width_px;
        draw_cloud(drawing, item, &style, points);
        return;
    }
    const double dot = points.count <= MAX_LARGE_DOTS ? 9 : points.count <= 20000 ? 6 : 4;
    style.width_px = fmax(item->style.point_size_px + scale, dot * scale);
    /* A cloud needs more bias: a visible point's neighbours can be well in front of it. */
    style.depth_bias_px = item->mesh->batches.count ? fmax(style.width_px, 6 * scale) : 40 * scale;
    style.rim_shade = 0.35f;
    draw_strokes(drawing, item, GL_POINTS, &style, points);
}
