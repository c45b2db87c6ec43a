#include "render/draw_pass.h"

#include "base/flat_matrix.h"

#include <assert.h>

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

void pass_begin(pass *drawing, renderer *drawer, const render_settings *settings, int pixel_scale,
                glpick_error *error) {
    *drawing = (pass){.drawer = drawer,
                      .gl = drawer->gl,
                      .settings = settings,
                      .pixel_scale = pixel_scale,
                      .unit = document_scale(drawer->doc),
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

bool pass_end(const pass *drawing) {
    const GladGLContext *gl = drawing->gl;
    enable_clip_planes(drawing, false);
    gl->Disable(GL_CULL_FACE);
    gl->Disable(GL_DEPTH_TEST);
    gl->DepthMask(GL_TRUE);
    gpu_blend(gl, false);
    return !drawing->failed && gpu_check(gl, "drawing", drawing->error);
}

/* Camera-relative rendering: the matrices are multiplied in double precision, and only the product,
 * which is relative to the eye, is rounded to floats. */
bool pass_prepare(const pass *drawing, uint32_t object, uint32_t instance, instance_draw *result) {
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

const program *pass_use_program(pass *drawing, const instance_draw *item, unsigned features) {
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
    if (item) {
        gl->UniformMatrix4fv(shader->to_eye, 1, GL_FALSE, item->to_eye[0]);
        gl->UniformMatrix3fv(shader->normal_to_eye, 1, GL_FALSE, item->normal_to_eye[0]);
    }
    const int32_t *viewport = drawing->settings->view->viewport;
    gl->Uniform2f(shader->viewport_px, (float)viewport[2], (float)viewport[3]);
    gl->UniformMatrix4fv(shader->projection, 1, GL_FALSE, drawing->projection[0]);
    gl->Uniform4fv(shader->planes, (GLsizei)plane_count, drawing->planes[0]);
    gl->Uniform1f(shader->pixel_scale, (float)drawing->pixel_scale);
    /* Strokes clip themselves, by their centre lines. */
    enable_clip_planes(drawing, !(features & (FEATURE_STROKE | FEATURE_EYE_DOME)));
    return shader;
}

/* A scene file's colour overrides the material's, which overrides the default. A grey or white
 * material would not tell a second file from the first, so there it gives way to the default. */
ink surface_ink(const instance_draw *item, const glpick_model_material *material, bool painted) {
    const document_object *object = item->object;
    const size_t file = object->source ? object->source->number : 0;
    const double *own = material ? material->color : NULL;
    if (own && file && !painted && own[0] == own[1] && own[1] == own[2])
        own = NULL;
    const double *given = object->has_color ? object->color : own;
    ink color = given     ? (ink){(float)given[0], (float)given[1], (float)given[2], 1}
                : painted ? (ink){1, 1, 1, 1}
                          : file_ink(file);
    if (material)
        color.alpha = (float)material->color[3];
    return color;
}
