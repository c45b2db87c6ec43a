#include "render/palette.h"
#include "render/stage.h"

#include <cglm/cglm.h>

#define XRAY_OPACITY 0.22f
#define MAX_SMOOTHLY_JOINED_LINES 50000
#define PATTERN_REPEATS 5 /* along a selected object's diagonal */

/* One call's drawing. Eye space is scaled by `unit` so that floats suit a scene of any size. */
typedef struct pass {
    renderer *drawer;
    const GladGLContext *gl;
    const render_settings *settings;
    double unit;
    mat4 projection;
    vec4 planes[GLPICK_MAX_CLIP_PLANES];
    glpick_error *error;
    bool failed;
} pass;

/* One instance, ready to draw. */
typedef struct placed {
    const document_object *object;
    const mesh_buffers *mesh;
    glpick_style style;
    bool selected, mirrored;
    mat4 to_eye;
    mat3 normal_to_eye;
} placed;

typedef struct stroke_style {
    vec4 color;
    double width_px, lift_px;
    float rim_shade;
    bool vertex_colors, thins_out, core_only;
} stroke_style;

/* In OpenGL's usual depth convention, whichever the view has. */
static void set_projection(pass *drawing) {
    const glpick_view *view = drawing->settings->view;
    const double w = fmax(fabs(view->projection[11]) * drawing->unit, fabs(view->projection[15]));
    for (int column = 0; column < 4; column++) {
        const double *from = &view->projection[4 * column];
        const double scale = (column < 3 ? drawing->unit : 1) / (w > 0 ? w : 1);
        const double z = view->flags & GLPICK_VIEW_ZERO_TO_ONE ? 2 * from[2] - from[3] : from[2];
        for (int row = 0; row < 4; row++)
            drawing->projection[column][row] = (float)(scale * from[row]);
        drawing->projection[column][2] =
            (float)(view->flags & GLPICK_VIEW_REVERSED_Z ? -scale * z : scale * z);
    }
}

static void set_planes(pass *drawing) {
    const double *view = drawing->settings->view->view;
    for (size_t i = 0; i < drawing->settings->clip_plane_count; i++) {
        const double *plane = &drawing->settings->clip_planes[4 * i];
        vector normal = {{0}};
        for (int k = 0; k < 3; k++)
            normal = vector_step(normal, matrix_normal_column(view, k), plane[k]);
        const double length = vector_length(normal) > 0 ? vector_length(normal) : 1;
        for (int k = 0; k < 3; k++)
            drawing->planes[i][k] = (float)(normal.at[k] / length);
        drawing->planes[i][3] =
            (float)((plane[3] - vector_dot(normal, vector_of(&view[12]))) / length / drawing->unit);
    }
}

static void begin(pass *drawing, renderer *drawer, const render_settings *settings,
                  glpick_error *error) {
    const scene_box *box = &drawer->doc->box;
    const double diagonal = vector_distance(vector_of(box->min), vector_of(box->max));
    *drawing = (pass){.drawer = drawer,
                      .gl = drawer->gl,
                      .settings = settings,
                      .unit = diagonal > 0 ? diagonal : 1,
                      .error = error};
    set_projection(drawing);
    set_planes(drawing);
    drawing->gl->VertexAttrib4f(ATTRIBUTE_COLOR, 1, 1, 1, 1);
}

static void enable_clip_planes(const pass *drawing, bool on) {
    for (GLenum i = 0; i < drawing->settings->clip_plane_count; i++)
        (on ? drawing->gl->Enable : drawing->gl->Disable)(GL_CLIP_DISTANCE0 + i);
}

static bool end(const pass *drawing) {
    const GladGLContext *gl = drawing->gl;
    enable_clip_planes(drawing, false);
    gl->Disable(GL_CULL_FACE);
    gl->Disable(GL_DEPTH_TEST);
    gl->DepthMask(GL_TRUE);
    gpu_blend(gl, false);
    return !drawing->failed && gpu_check(gl, "drawing", drawing->error);
}

/* The product is taken in doubles, so only what is near the eye is ever rounded. False if there is
 * nothing to draw. */
static bool place(const pass *drawing, uint32_t object, uint32_t instance, placed *result) {
    const renderer *drawer = drawing->drawer;
    *result = (placed){.object = &drawer->doc->objects[object],
                       .mesh = drawer->object_meshes[object],
                       .style = {GLPICK_SIZED(glpick_style)},
                       .selected = marks_cover_instance(&drawer->marks, object, instance)};
    double to_world[16], to_eye[16];
    glpick_scene *scene = drawer->doc->scene;
    if (!result->mesh->vertices ||
        glpick_object_get_style(scene, result->object->handle, &result->style) < 0 ||
        (result->style.flags & GLPICK_HIDDEN) ||
        glpick_object_get_matrix(scene, result->object->handle, instance, to_world) < 0)
        return false;
    const vector origin = matrix_apply(to_world, result->mesh->origin);
    for (int k = 0; k < 3; k++)
        to_world[12 + k] = origin.at[k];
    matrix_multiply(drawing->settings->view->view, to_world, to_eye);
    const double scale = cbrt(fabs(matrix_determinant(to_eye)));
    for (int column = 0; column < 4; column++) {
        const vector normal = matrix_normal_column(to_eye, column % 3);
        for (int row = 0; row < 3; row++) {
            result->to_eye[column][row] = (float)(to_eye[4 * column + row] / drawing->unit);
            result->normal_to_eye[column % 3][row] = (float)(normal.at[row] * scale);
        }
    }
    result->to_eye[3][3] = 1;
    result->mirrored = matrix_determinant(to_world) < 0;
    return true;
}

static const program *use_program(pass *drawing, const placed *item, unsigned features) {
    const GladGLContext *gl = drawing->gl;
    const size_t plane_count = drawing->settings->clip_plane_count;
    const program *shader = drawing->failed ? NULL
                                            : program_find(&drawing->drawer->programs, gl, features,
                                                           plane_count, drawing->error);
    if (!shader) {
        drawing->failed = true;
        return NULL;
    }
    gl->UseProgram(shader->name);
    gl->UniformMatrix4fv(shader->to_eye, 1, GL_FALSE, item->to_eye[0]);
    gl->UniformMatrix4fv(shader->projection, 1, GL_FALSE, drawing->projection[0]);
    gl->Uniform4fv(shader->planes, (GLsizei)plane_count, drawing->planes[0]);
    gl->Uniform1f(shader->pixel_scale, (float)drawing->settings->pixel_scale);
    /* Strokes clip themselves, by their centre lines. */
    enable_clip_planes(drawing, !(features & FEATURE_STROKE));
    return shader;
}

static const program *begin_faces(pass *drawing, const placed *item, unsigned features) {
    const GladGLContext *gl = drawing->gl;
    const program *shader = use_program(drawing, item, features);
    if (!shader)
        return NULL;
    gl->UniformMatrix3fv(shader->normal_to_eye, 1, GL_FALSE, item->normal_to_eye[0]);
    gl->Uniform1f(shader->wire_width_px, (float)(1.2 * drawing->settings->ui_scale));
    (item->style.cull == GLPICK_CULL_NONE ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    gl->CullFace(item->style.cull == GLPICK_CULL_FRONT ? GL_FRONT : GL_BACK);
    gl->FrontFace(item->mirrored ? GL_CW : GL_CCW);
    gl->BindVertexArray(item->mesh->face_array);
    return shader;
}

/* A scene file's colour comes before a material's, and that before the default. */
static void surface_color(const placed *item, const glpick_model_material *material, bool painted,
                          vec4 color) {
    const double *given = item->object->has_color ? item->object->color
                          : material              ? material->color
                                                  : NULL;
    glm_vec4_copy(painted ? GLM_VEC4_ONE : (vec4){SURFACE_RGB, 1}, color);
    for (int k = 0; given && k < 3; k++)
        color[k] = (float)given[k];
    if (material)
        color[3] = (float)material->color[3];
}

static bool is_blended(const pass *drawing, const placed *item, const face_batch *batch) {
    return drawing->settings->xray ||
           (batch->material.alpha_mode == GLPICK_ALPHA_BLEND && !item->selected);
}

static void draw_batch(pass *drawing, const placed *item, const face_batch *batch) {
    const GladGLContext *gl = drawing->gl;
    const render_settings *settings = drawing->settings;
    const glpick_model_material *material = batch->has_material ? &batch->material : NULL;
    const bool masked = material && material->alpha_mode == GLPICK_ALPHA_MASK;
    if (masked && !batch->texture && material->color[3] < material->alpha_cutoff)
        return;
    unsigned features = settings->wireframe ? FEATURE_WIRE : 0;
    if (item->selected) {
        features |= FEATURE_PATTERN;
        gl->BindTexture(GL_TEXTURE_2D, texture_of_selection(&drawing->drawer->textures, gl));
    } else if (batch->texture) {
        features |= FEATURE_TEXTURED | (masked ? FEATURE_CUT_OUT : 0);
        texture_bind(gl, batch->texture, &batch->material);
    }
    const program *shader = begin_faces(drawing, item, features);
    if (!shader)
        return;
    vec4 color;
    surface_color(item, material,
                  item->object->part.vertex_colors || item->object->part.face_colors, color);
    gl->Uniform4fv(shader->base_color, 1, color);
    gl->Uniform1f(shader->alpha_cutoff, (float)batch->material.alpha_cutoff);
    gl->Uniform1f(shader->pattern_scale, (float)(PATTERN_REPEATS / item->mesh->diagonal));
    if (settings->xray) {
        gl->Uniform2f(shader->opacity, 0, XRAY_OPACITY);
        gl->Uniform4f(shader->wire_color, SURFACE_RGB, 0.45f);
    } else {
        const bool blended = is_blended(drawing, item, batch);
        gl->Uniform2f(shader->opacity, blended ? 1.0f : 0.0f, blended ? 0.0f : 1.0f);
        gl->Uniform4f(shader->wire_color, 0.05f, 0.06f, 0.09f, 0.6f);
    }
    gl->DrawArrays(GL_TRIANGLES, (GLint)(3 * batch->first_triangle),
                   (GLsizei)(3 * batch->triangle_count));
}

static void draw_faces(pass *drawing, const placed *item, bool blended) {
    for (size_t i = 0; i < item->mesh->batches.count; i++)
        if (is_blended(drawing, item, &item->mesh->batches.items[i]) == blended)
            draw_batch(drawing, item, &item->mesh->batches.items[i]);
}

static void draw_opaque_faces(pass *drawing, const placed *item) {
    draw_faces(drawing, item, false);
}

static void draw_blended_faces(pass *drawing, const placed *item) {
    draw_faces(drawing, item, true);
}

/* With no index buffer, every vertex is a point. */
static void draw_strokes(pass *drawing, const placed *item, glpick_dimension dimension,
                         const stroke_style *style, GLuint indices, size_t first, size_t count) {
    const GladGLContext *gl = drawing->gl;
    const bool lines = dimension == GLPICK_DIMENSION_LINE;
    const program *shader =
        count ? use_program(drawing, item, FEATURE_STROKE | (lines ? FEATURE_LINES : 0)) : NULL;
    if (!shader)
        return;
    const int32_t *viewport = drawing->settings->view->viewport;
    const float scale =
        glm_vec3_norm((vec3){item->to_eye[0][0], item->to_eye[0][1], item->to_eye[0][2]});
    gl->Uniform4fv(shader->base_color, 1, style->color);
    gl->Uniform1f(shader->vertex_color_share, style->vertex_colors);
    gl->Uniform2f(shader->viewport_px, (float)viewport[2], (float)viewport[3]);
    gl->Uniform1f(shader->width_px, (float)style->width_px);
    gl->Uniform1f(shader->lift_px, (float)style->lift_px);
    gl->Uniform1f(shader->spacing_scale, style->thins_out ? scale : 0);
    gl->Uniform1f(shader->least_cover, style->core_only ? 0.99f : 0.1f);
    gl->Uniform1f(shader->rim_shade, style->rim_shade);
    gl->Disable(GL_CULL_FACE);
    gl->BindVertexArray(item->mesh->stroke_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    if (indices)
        gl->DrawElements(lines ? GL_LINES : GL_POINTS, (GLsizei)count, GL_UNSIGNED_INT,
                         gpu_offset(first * sizeof(uint32_t)));
    else
        gl->DrawArrays(GL_POINTS, (GLint)first, (GLsizei)count);
}

static void draw_lines_and_points(pass *drawing, const placed *item) {
    const mesh_buffers *mesh = item->mesh;
    const document_object *object = item->object;
    if (!mesh->stroke_indices)
        return;
    glpick_model_material material = {GLPICK_SIZED(glpick_model_material)};
    const bool has_material =
        object->source && object->part.material != GLPICK_NONE &&
        glpick_model_get_material(object->source->model, object->part.material, &material, NULL) ==
            GLPICK_OK;
    stroke_style style = {.color = {SELECTED_RGB, 1}, .vertex_colors = !item->selected};
    if (!item->selected)
        surface_color(item, has_material ? &material : NULL, mesh->color_buffer, style.color);
    style.color[3] = 1;

    const size_t point_count = mesh->primitive_counts[GLPICK_DIMENSION_POINT];
    style.width_px = style.lift_px = fmax(item->style.line_width_px, 1.25);
    /* A soft fringe that wrote depth would nick the next segment at each joint, so the solid cores
     * go first and alone write it. Among very many lines, the nicks cannot be seen. */
    const size_t line_count = mesh->primitive_counts[GLPICK_DIMENSION_LINE];
    for (int fringes = 0; fringes <= (line_count <= MAX_SMOOTHLY_JOINED_LINES); fringes++) {
        style.core_only = !fringes && line_count <= MAX_SMOOTHLY_JOINED_LINES;
        drawing->gl->DepthMask(!fringes);
        draw_strokes(drawing, item, GLPICK_DIMENSION_LINE, &style, mesh->stroke_indices,
                     point_count, 2 * line_count);
    }
    drawing->gl->DepthMask(GL_TRUE);
    style.width_px = style.lift_px = fmax(item->style.point_size_px, 2);
    style.rim_shade = style.width_px >= 3 ? 0.25f : 0;
    draw_strokes(drawing, item, GLPICK_DIMENSION_POINT, &style, mesh->stroke_indices, 0,
                 point_count);
}

static void draw_vertex_dots(pass *drawing, const placed *item) {
    const mesh_buffers *mesh = item->mesh;
    const double size = 5.5 * drawing->settings->ui_scale;
    const bool on_faces = mesh->batches.count && !drawing->settings->xray;
    stroke_style style = {.width_px = size, .lift_px = size, .thins_out = true};
    glm_vec4_copy(on_faces ? (vec4){0.05f, 0.052f, 0.056f, 1} : GLM_VEC4_ONE, style.color);
    /* A lighter rim shows a dark dot where it stands out over the background. */
    style.rim_shade = on_faces ? -10 : 0;
    if (mesh->batches.count || mesh->primitive_counts[GLPICK_DIMENSION_LINE])
        draw_strokes(drawing, item, GLPICK_DIMENSION_POINT, &style, 0, 0, mesh->vertex_count);
}

static void draw_each_instance(pass *drawing, void (*draw)(pass *, const placed *)) {
    const document *doc = drawing->drawer->doc;
    for (uint32_t object = 0; object < doc->object_count; object++) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        glpick_object_get_info(doc->scene, doc->objects[object].handle, &info);
        placed item;
        for (uint32_t instance = 0; instance < info.instance_count; instance++)
            if (place(drawing, object, instance, &item))
                draw(drawing, &item);
    }
}

static void draw_marked_faces(pass *drawing, const placed *item, size_t first, size_t count) {
    const GladGLContext *gl = drawing->gl;
    const program *shader = count ? begin_faces(drawing, item, FEATURE_TINT | FEATURE_WIRE) : NULL;
    if (!shader)
        return;
    gl->Uniform4f(shader->base_color, SELECTED_RGB, 0.78f);
    gl->Uniform4f(shader->wire_color, 1, 0.93f, 0.75f, 0.95f);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, drawing->drawer->marks.indices);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(-0.25f, -2);
    gl->DrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT,
                     gpu_offset(first * sizeof(uint32_t)));
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}

static void draw_marks(pass *drawing) {
    const selection_marks *marks = &drawing->drawer->marks;
    const double scale = drawing->settings->ui_scale;
    for (size_t i = 0; i < marks->instances.count; i++) {
        const instance_marks *marked = &marks->instances.items[i];
        placed item;
        if (!place(drawing, marked->object, marked->instance, &item))
            continue;
        draw_marked_faces(drawing, &item, marked->first[2], marked->count[2]);
        stroke_style style = {.color = {SELECTED_RGB, 1}};
        /* A few marks must stand out; thousands must not hide the shape. */
        const double line = marked->count[1] <= 4000 ? 3 : 1.3;
        const bool on_wide_lines = item.style.line_width_px > scale;
        style.width_px = fmax(on_wide_lines ? item.style.line_width_px + scale : 0, line * scale);
        style.lift_px = style.width_px + scale;
        draw_strokes(drawing, &item, GLPICK_DIMENSION_LINE, &style, marks->indices,
                     marked->first[1], marked->count[1]);
        const double dot = marked->count[0] <= 2000 ? 9 : marked->count[0] <= 20000 ? 6 : 4;
        style.width_px = fmax(item.style.point_size_px + scale, dot * scale);
        /* In a cloud, a visible point's neighbours overlap it from well in front. */
        style.lift_px = item.mesh->batches.count ? fmax(style.width_px, 6 * scale) : 40 * scale;
        style.rim_shade = 0.35f;
        draw_strokes(drawing, &item, GLPICK_DIMENSION_POINT, &style, marks->indices,
                     marked->first[0], marked->count[0]);
    }
}

bool renderer_draw(renderer *drawer, const render_settings *settings, glpick_error *error) {
    const GladGLContext *gl = drawer->gl;
    pass drawing;
    begin(&drawing, drawer, settings, error);
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(BACKGROUND_RGB, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LESS);
    gpu_blend(gl, false);
    draw_each_instance(&drawing, draw_opaque_faces);
    gpu_blend(gl, true);
    draw_each_instance(&drawing, draw_lines_and_points);

    gl->DepthMask(GL_FALSE);
    gl->DepthFunc(settings->xray ? GL_ALWAYS : GL_LEQUAL);
    draw_each_instance(&drawing, draw_blended_faces);
    if (settings->vertex_dots)
        draw_each_instance(&drawing, draw_vertex_dots);
    draw_marks(&drawing);
    return end(&drawing);
}

bool renderer_tint_face(renderer *drawer, const render_settings *settings, const glpick_hit *face,
                        const float color[4], GLuint picture_depth, glpick_error *error) {
    const GladGLContext *gl = drawer->gl;
    pass drawing;
    placed item;
    begin(&drawing, drawer, settings, error);
    const program *shader = place(&drawing, face->object.index, face->instance, &item)
                                ? begin_faces(&drawing, &item, FEATURE_TINT | FEATURE_OVER_PICTURE)
                                : NULL;
    if (shader) {
        gpu_blend(gl, true);
        gl->BindTexture(GL_TEXTURE_2D, picture_depth);
        gl->Uniform4fv(shader->base_color, 1, color);
        gl->DrawArrays(GL_TRIANGLES, (GLint)(3 * item.mesh->first_triangles[face->primitive]),
                       (GLsizei)(3 * mesh_face_triangle_count(item.mesh, face->primitive)));
    }
    return end(&drawing);
}
