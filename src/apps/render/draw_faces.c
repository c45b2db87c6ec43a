#include "render/draw_pass.h"

#define XRAY_OPACITY 0.22f
#define BACK_SHARE 0.7f
#define PATTERN_UNIT 1

static const program *begin_faces(pass *drawing, const instance_draw *item, unsigned features) {
    const GladGLContext *gl = drawing->gl;
    const program *shader = pass_use_program(drawing, item, features);
    if (!shader)
        return NULL;
    gl->Uniform1f(shader->wire_width_px, (float)(1.2 * drawing->settings->ui_scale));
    (item->style.cull == GLPICK_CULL_NONE ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    gl->CullFace(item->style.cull == GLPICK_CULL_FRONT ? GL_FRONT : GL_BACK);
    gl->FrontFace(item->mirrored ? GL_CW : GL_CCW);
    gl->BindVertexArray(item->mesh->face_array);
    return shader;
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
        gl->ActiveTexture(GL_TEXTURE0 + PATTERN_UNIT);
        gl->BindTexture(GL_TEXTURE_2D, texture_of_selection(&drawing->drawer->textures, gl));
        gl->ActiveTexture(GL_TEXTURE0);
    }
    if (batch->texture) {
        features |= FEATURE_TEXTURED | (masked ? FEATURE_CUT_OUT : 0);
        texture_bind(gl, batch->texture, &batch->material);
    }
    const program *shader = begin_faces(drawing, item, features);
    if (!shader)
        return;
    uniform_ink(gl, shader->base_color,
                surface_ink(item, material, batch->texture || object_is_painted(item->object)));
    gl->Uniform1i(shader->pattern, PATTERN_UNIT);
    gl->Uniform1f(shader->pattern_scale, (float)(drawing->pixel_scale * settings->ui_scale));
    /* The tint also shows the inside of a solid that a plane has cut open. */
    const bool tinted = (settings->tint_backs || settings->clip_plane_count) && !settings->xray;
    gl->Uniform1f(shader->back_share, tinted && !item->selected ? BACK_SHARE : 0);
    gl->Uniform1f(shader->alpha_cutoff, (float)batch->material.alpha_cutoff);
    if (settings->xray) {
        gl->Uniform2f(shader->opacity, 0, XRAY_OPACITY);
        gl->Uniform4f(shader->wire_color, SURFACE_RGB, 0.45f);
    } else {
        gl->Uniform2f(shader->opacity, drawing->blended ? 1.0f : 0.0f,
                      drawing->blended ? 0.0f : 1.0f);
        gl->Uniform4f(shader->wire_color, 0.05f, 0.06f, 0.09f, 0.42f);
    }
    gl->DrawArrays(GL_TRIANGLES, (GLint)(3 * batch->first_triangle),
                   (GLsizei)(3 * batch->triangle_count));
}

void draw_faces(pass *drawing, const instance_draw *item) {
    for (size_t i = 0; i < item->mesh->batches.count; i++) {
        const face_batch *batch = &item->mesh->batches.items[i];
        const bool blends = batch->material.alpha_mode == GLPICK_ALPHA_BLEND && !item->selected;
        if ((blends || drawing->settings->xray) == drawing->blended)
            draw_batch(drawing, item, batch);
    }
}

void draw_highlighted_faces(pass *drawing, const instance_draw *item, const highlight_draw *mark) {
    const GladGLContext *gl = drawing->gl;
    const mesh_buffers *mesh = item->mesh;
    const bool whole = mark->marked->kind == GLPICK_ELEMENT_OBJECT && mesh->batches.count;
    const size_t count = mark->ranges->count[GLPICK_DIMENSION_FACE];
    const bool wired = mark->is_selection || drawing->settings->wireframe;
    const program *shader =
        count || whole ? begin_faces(drawing, item, FEATURE_TINT | (wired ? FEATURE_WIRE : 0))
                       : NULL;
    if (!shader)
        return;
    ink color = mark->color;
    color.alpha = mark->is_selection || drawing->settings->xray ? 0.82f : 1;
    uniform_ink(gl, shader->base_color, color);
    uniform_ink(gl, shader->wire_color,
                mark->is_selection ? (ink){1, 0.93f, 0.75f, 0.7f}
                                   : (ink){0.05f, 0.06f, 0.09f, 0.3f});
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mark->marked->indices);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(-0.25f, -2);
    const face_batch *last = &mesh->batches.items[mesh->batches.count - 1];
    if (whole)
        gl->DrawArrays(GL_TRIANGLES, 0,
                       (GLsizei)(3 * (last->first_triangle + last->triangle_count)));
    else
        gl->DrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT,
                         gpu_offset(mark->ranges->first[GLPICK_DIMENSION_FACE] * sizeof(uint32_t)));
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}

bool renderer_tint_face(renderer *drawer, const render_settings *settings, const glpick_hit *face,
                        const float color[4], GLuint resolved_depth, glpick_error *error) {
    const GladGLContext *gl = drawer->gl;
    pass drawing;
    instance_draw item;
    pass_begin(&drawing, drawer, settings, 1, error);
    const program *shader = pass_prepare(&drawing, face->object.index, face->instance, &item)
                                ? begin_faces(&drawing, &item, FEATURE_TINT | FEATURE_OVER_SCENE)
                                : NULL;
    if (shader) {
        gpu_blend(gl, true);
        gl->BindTexture(GL_TEXTURE_2D, resolved_depth);
        gl->Uniform4fv(shader->base_color, 1, color);
        gl->DrawArrays(GL_TRIANGLES, (GLint)(3 * item.mesh->first_triangles[face->primitive]),
                       (GLsizei)(3 * mesh_face_triangle_count(item.mesh, face->primitive)));
    }
    return pass_end(&drawing);
}
