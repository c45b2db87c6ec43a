#include "base/flat_matrix.h"
#include "render/palette.h"
#include "render/renderer_state.h"

#include <assert.h>
#include <cglm/cglm.h>

#define XRAY_OPACITY 0.22f
#define MAX_SMOOTHLY_JOINED_LINES 50000

/* The state of one call. Eye space is divided by `unit`, the scene's diagonal, so that floats can
 * hold a scene of any size. */
typedef struct pass {
    renderer *drawer;
    const GladGLContext *gl;
    const render_settings *settings;
    double unit;
    gp_affine world_to_eye;
    mat4 projection;
    vec4 planes[GLPICK_MAX_CLIP_PLANES];
    glpick_error *error;
    bool blended;  /* whether it is drawing the blended faces or the opaque ones */
    bool overlays; /* whether it is drawing the overlay objects or the others */
    bool failed;
} pass;

/* One instance, ready to draw. */
typedef struct instance_draw {
    const document_object *object;
    const mesh_buffers *mesh;
    glpick_style style;
    bool selected, mirrored;
    mat4 to_eye;
    float scale; /* of `to_eye`, along the mesh's x axis */
    mat3 normal_to_eye;
} instance_draw;

typedef struct stroke_style {
    vec4 color;
    double width_px, depth_bias_px;
    float rim_shade;
    bool vertex_colors;
    bool thins_out; /* a point shrinks, and then vanishes, as its neighbours crowd it */
    bool core_only; /* leave out the antialiased fringe */
} stroke_style;

/* Converts the view's projection to OpenGL's usual depth convention and the scaled eye space. */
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

static void round_plane(gp_plane plane, vec4 rounded) {
    glm_vec4_copy((vec4){(float)plane.normal.x, (float)plane.normal.y, (float)plane.normal.z,
                         (float)plane.offset},
                  rounded);
}

static void set_planes(pass *drawing) {
    const render_settings *settings = drawing->settings;
    assert(settings->clip_plane_count <= GLPICK_MAX_CLIP_PLANES);
    const gp_affine eye_to_world = gp_inverse(&drawing->world_to_eye);
    for (size_t i = 0; i < settings->clip_plane_count; i++) {
        const double *given = &settings->clip_planes[4 * i];
        const gp_plane plane =
            gp_pull_back((gp_plane){gp_vec3_load(given), given[3]}, &eye_to_world);
        const double length = gp_length(plane.normal);
        round_plane(gp_plane_scale(plane, length > 0 ? 1 / length : 1), drawing->planes[i]);
    }
}

/* The map that scales by `factor` and then adds `shift`. */
static gp_affine scaling(double factor, gp_vec3 shift) {
    return (gp_affine){
        {{factor, 0, 0}, shift.x}, {{0, factor, 0}, shift.y}, {{0, 0, factor}, shift.z}};
}

static void begin(pass *drawing, renderer *drawer, const render_settings *settings,
                  glpick_error *error) {
    const double diagonal = gp_aabb_diagonal(drawer->doc->box);
    *drawing = (pass){.drawer = drawer,
                      .gl = drawer->gl,
                      .settings = settings,
                      .unit = diagonal > 0 ? diagonal : 1,
                      .error = error};
    const gp_affine view = gp_affine_load(settings->view->view);
    const gp_affine shrink = scaling(1 / drawing->unit, (gp_vec3){0, 0, 0});
    drawing->world_to_eye = gp_compose(&shrink, &view);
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

/* Camera-relative rendering: the matrices are multiplied in double precision, and only the product,
 * which is relative to the eye, is rounded to floats. False if there is nothing to draw. */
static bool prepare(const pass *drawing, uint32_t object, uint32_t instance,
                    instance_draw *result) {
    const renderer *drawer = drawing->drawer;
    *result =
        (instance_draw){.object = &drawer->doc->objects[object],
                        .mesh = drawer->object_meshes[object],
                        .style = {GLPICK_SIZED(glpick_style)},
                        .selected = highlight_covers_instance(&drawer->selected, object, instance)};
    double matrix[16];
    glpick_scene *scene = drawer->doc->scene;
    if (!result->mesh->vertices ||
        glpick_object_get_style(scene, result->object->handle, &result->style) < 0 ||
        (result->style.flags & GLPICK_HIDDEN) ||
        glpick_object_get_matrix(scene, result->object->handle, instance, matrix) < 0)
        return false;
    const gp_affine to_local = scaling(result->mesh->unit, result->mesh->center);
    const gp_affine transform = gp_affine_load(matrix),
                    to_world = gp_compose(&transform, &to_local);
    if (gp_is_collapsed(&transform))
        return false;
    const gp_affine to_eye = gp_compose(&drawing->world_to_eye, &to_world);
    result->mirrored = gp_determinant(&transform) < 0;
    glm_mat4_identity(result->to_eye);
    round_plane(to_eye.x, result->to_eye[0]);
    round_plane(to_eye.y, result->to_eye[1]);
    round_plane(to_eye.z, result->to_eye[2]);
    glm_mat4_transpose(result->to_eye);
    /* Normals take the inverse transpose. Its scale is removed first, or floats could underflow. */
    result->scale = glm_vec3_norm(result->to_eye[0]);
    glm_mat4_pick3t(result->to_eye, result->normal_to_eye);
    glm_mat3_scale(result->normal_to_eye, 1 / result->scale);
    glm_mat3_inv(result->normal_to_eye, result->normal_to_eye);
    return true;
}

static const program *use_program(pass *drawing, const instance_draw *item, unsigned features) {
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

static const program *begin_faces(pass *drawing, const instance_draw *item, unsigned features) {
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

/* A scene file's colour overrides the material's, which overrides the default. */
static void surface_color(const instance_draw *item, const glpick_model_material *material,
                          bool painted, vec4 color) {
    const double *given = item->object->has_color ? item->object->color
                          : material              ? material->color
                                                  : NULL;
    glm_vec4_copy(painted ? GLM_VEC4_ONE : (vec4){SURFACE_RGB, 1}, color);
    for (int k = 0; given && k < 3; k++)
        color[k] = (float)given[k];
    if (material)
        color[3] = (float)material->color[3];
}

static void draw_batch(pass *drawing, const instance_draw *item, const face_batch *batch) {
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
    if (settings->xray) {
        gl->Uniform2f(shader->opacity, 0, XRAY_OPACITY);
        gl->Uniform4f(shader->wire_color, SURFACE_RGB, 0.45f);
    } else {
        gl->Uniform2f(shader->opacity, drawing->blended ? 1.0f : 0.0f,
                      drawing->blended ? 0.0f : 1.0f);
        gl->Uniform4f(shader->wire_color, 0.05f, 0.06f, 0.09f, 0.6f);
    }
    gl->DrawArrays(GL_TRIANGLES, (GLint)(3 * batch->first_triangle),
                   (GLsizei)(3 * batch->triangle_count));
}

static void draw_faces(pass *drawing, const instance_draw *item) {
    for (size_t i = 0; i < item->mesh->batches.count; i++) {
        const face_batch *batch = &item->mesh->batches.items[i];
        const bool blends = batch->material.alpha_mode == GLPICK_ALPHA_BLEND && !item->selected;
        if ((blends || drawing->settings->xray) == drawing->blended)
            draw_batch(drawing, item, batch);
    }
}

/* If `indices` is 0, it draws each vertex as a point. */
static void draw_strokes(pass *drawing, const instance_draw *item, glpick_dimension dimension,
                         const stroke_style *style, GLuint indices, size_t first, size_t count) {
    const GladGLContext *gl = drawing->gl;
    const bool lines = dimension == GLPICK_DIMENSION_LINE;
    const program *shader =
        count ? use_program(drawing, item, FEATURE_STROKE | (lines ? FEATURE_LINES : 0)) : NULL;
    if (!shader)
        return;
    const int32_t *viewport = drawing->settings->view->viewport;
    gl->Uniform4fv(shader->base_color, 1, style->color);
    gl->Uniform1f(shader->vertex_color_share, style->vertex_colors);
    gl->Uniform2f(shader->viewport_px, (float)viewport[2], (float)viewport[3]);
    gl->Uniform1f(shader->width_px, (float)style->width_px);
    gl->Uniform1f(shader->depth_bias_px, (float)style->depth_bias_px);
    gl->Uniform1f(shader->spacing_scale, style->thins_out ? item->scale : 0);
    gl->Uniform1f(shader->min_coverage, style->core_only ? 0.99f : 0.1f);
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

static void draw_lines_and_points(pass *drawing, const instance_draw *item) {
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
    style.width_px = style.depth_bias_px = fmax(item->style.line_width_px, 1.25);
    /* An antialiased fringe that wrote depth would cut a notch in the next segment at each joint.
     * So the opaque cores are drawn first, and only they write depth. With very many lines the
     * notches cannot be seen, and one draw does. */
    const size_t line_count = mesh->primitive_counts[GLPICK_DIMENSION_LINE];
    for (int fringes = 0; fringes <= (line_count <= MAX_SMOOTHLY_JOINED_LINES); fringes++) {
        style.core_only = !fringes && line_count <= MAX_SMOOTHLY_JOINED_LINES;
        drawing->gl->DepthMask(!fringes);
        draw_strokes(drawing, item, GLPICK_DIMENSION_LINE, &style, mesh->stroke_indices,
                     point_count, 2 * line_count);
    }
    drawing->gl->DepthMask(GL_TRUE);
    style.width_px = style.depth_bias_px = fmax(item->style.point_size_px, 2);
    style.rim_shade = style.width_px >= 3 ? 0.25f : 0;
    draw_strokes(drawing, item, GLPICK_DIMENSION_POINT, &style, mesh->stroke_indices, 0,
                 point_count);
}

static void draw_vertex_dots(pass *drawing, const instance_draw *item) {
    const mesh_buffers *mesh = item->mesh;
    const double size = 5.5 * drawing->settings->ui_scale;
    const bool on_faces = mesh->batches.count && !drawing->settings->xray;
    stroke_style style = {.width_px = size, .depth_bias_px = size, .thins_out = true};
    glm_vec4_copy(on_faces ? (vec4){0.05f, 0.052f, 0.056f, 1} : GLM_VEC4_ONE, style.color);
    /* A lighter rim shows a dark dot where it stands out over the background. */
    style.rim_shade = on_faces ? -10 : 0;
    if (mesh->batches.count || mesh->primitive_counts[GLPICK_DIMENSION_LINE])
        draw_strokes(drawing, item, GLPICK_DIMENSION_POINT, &style, 0, 0, mesh->vertex_count);
}

static bool is_its_turn(const pass *drawing, const instance_draw *item) {
    return ((item->style.flags & GLPICK_OVERLAY) != 0) == drawing->overlays;
}

static void draw_each_instance(pass *drawing, void (*draw)(pass *, const instance_draw *)) {
    const document *doc = drawing->drawer->doc;
    for (uint32_t object = 0; object < doc->object_count; object++) {
        glpick_object_info info = {GLPICK_SIZED(glpick_object_info)};
        glpick_object_get_info(doc->scene, doc->objects[object].handle, &info);
        instance_draw item;
        for (uint32_t instance = 0; instance < info.instance_count; instance++)
            if (prepare(drawing, object, instance, &item) && is_its_turn(drawing, &item))
                draw(drawing, &item);
    }
}

static void draw_selected_faces(pass *drawing, const instance_draw *item, size_t first,
                                size_t count) {
    const GladGLContext *gl = drawing->gl;
    const program *shader = count ? begin_faces(drawing, item, FEATURE_TINT | FEATURE_WIRE) : NULL;
    if (!shader)
        return;
    gl->Uniform4f(shader->base_color, SELECTED_RGB, 0.78f);
    gl->Uniform4f(shader->wire_color, 1, 0.93f, 0.75f, 0.95f);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, drawing->drawer->selected.indices);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(-0.25f, -2);
    gl->DrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT,
                     gpu_offset(first * sizeof(uint32_t)));
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}

static void draw_selection(pass *drawing) {
    const highlight *selected = &drawing->drawer->selected;
    const double scale = drawing->settings->ui_scale;
    for (size_t i = 0; i < selected->instances.count; i++) {
        const instance_highlight *ranges = &selected->instances.items[i];
        instance_draw item;
        if (!prepare(drawing, ranges->object, ranges->instance, &item) ||
            !is_its_turn(drawing, &item))
            continue;
        draw_selected_faces(drawing, &item, ranges->first[2], ranges->count[2]);
        stroke_style style = {.color = {SELECTED_RGB, 1}};
        /* A few selected elements must stand out, but thousands must not hide the mesh. */
        const double line = ranges->count[1] <= 4000 ? 3 : 1.3;
        const bool on_wide_lines = item.style.line_width_px > scale;
        style.width_px = fmax(on_wide_lines ? item.style.line_width_px + scale : 0, line * scale);
        style.depth_bias_px = style.width_px + scale;
        draw_strokes(drawing, &item, GLPICK_DIMENSION_LINE, &style, selected->indices,
                     ranges->first[1], ranges->count[1]);
        const double dot = ranges->count[0] <= 2000 ? 9 : ranges->count[0] <= 20000 ? 6 : 4;
        style.width_px = fmax(item.style.point_size_px + scale, dot * scale);
        /* A cloud needs more bias: a visible point's neighbours can be well in front of it. */
        style.depth_bias_px =
            item.mesh->batches.count ? fmax(style.width_px, 6 * scale) : 40 * scale;
        style.rim_shade = 0.35f;
        draw_strokes(drawing, &item, GLPICK_DIMENSION_POINT, &style, selected->indices,
                     ranges->first[0], ranges->count[0]);
    }
}

static void draw_objects(pass *drawing) {
    const GladGLContext *gl = drawing->gl;
    gl->DepthMask(GL_TRUE);
    gl->DepthFunc(GL_LESS);
    gpu_blend(gl, false);
    drawing->blended = false;
    draw_each_instance(drawing, draw_faces);
    gpu_blend(gl, true);
    draw_each_instance(drawing, draw_lines_and_points);

    gl->DepthMask(GL_FALSE);
    gl->DepthFunc(drawing->settings->xray ? GL_ALWAYS : GL_LEQUAL);
    drawing->blended = true;
    draw_each_instance(drawing, draw_faces);
    if (drawing->settings->vertex_dots)
        draw_each_instance(drawing, draw_vertex_dots);
    draw_selection(drawing);
}

static bool has_overlays(const document *doc) {
    glpick_style style = {GLPICK_SIZED(glpick_style)};
    for (size_t i = 0; i < doc->object_count && !(style.flags & GLPICK_OVERLAY); i++)
        glpick_object_get_style(doc->scene, doc->objects[i].handle, &style);
    return style.flags & GLPICK_OVERLAY;
}

bool renderer_draw(renderer *drawer, const render_settings *settings, glpick_error *error) {
    const GladGLContext *gl = drawer->gl;
    for (size_t i = 0; i < drawer->mesh_count; i++)
        if (!mesh_buffers_follow_hiding(&drawer->meshes[i], gl, error))
            return false;
    pass drawing;
    begin(&drawing, drawer, settings, error);
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(BACKGROUND_RGB, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->Enable(GL_DEPTH_TEST);
    draw_objects(&drawing);
    if (has_overlays(drawer->doc)) {
        gl->DepthMask(GL_TRUE);
        gl->Clear(GL_DEPTH_BUFFER_BIT);
        drawing.overlays = true;
        draw_objects(&drawing);
    }
    return end(&drawing);
}

bool renderer_tint_face(renderer *drawer, const render_settings *settings, const glpick_hit *face,
                        const float color[4], GLuint resolved_depth, glpick_error *error) {
    const GladGLContext *gl = drawer->gl;
    pass drawing;
    instance_draw item;
    begin(&drawing, drawer, settings, error);
    const program *shader = prepare(&drawing, face->object.index, face->instance, &item)
                                ? begin_faces(&drawing, &item, FEATURE_TINT | FEATURE_OVER_SCENE)
                                : NULL;
    if (shader) {
        gpu_blend(gl, true);
        gl->BindTexture(GL_TEXTURE_2D, resolved_depth);
        gl->Uniform4fv(shader->base_color, 1, color);
        gl->DrawArrays(GL_TRIANGLES, (GLint)(3 * item.mesh->first_triangles[face->primitive]),
                       (GLsizei)(3 * mesh_face_triangle_count(item.mesh, face->primitive)));
    }
    return end(&drawing);
}
