#include "host/issue.h"

#include "geometry/draw_modes.h"

static const struct {
    GLenum name;
    bool on;
    gp_gl_feature feature;
} SWITCHES[] = {
    {GL_PRIMITIVE_RESTART_FIXED_INDEX, false, GP_GL_FIXED_RESTART},
    {GL_PROGRAM_POINT_SIZE, true, GP_GL_DESKTOP},
    {GL_LINE_SMOOTH, false, GP_GL_DESKTOP},
    {GL_POINT_SMOOTH, false, GP_GL_COMPATIBILITY},
    {GL_LINE_STIPPLE, false, GP_GL_COMPATIBILITY},
    {GL_POINT_SPRITE, true, GP_GL_COMPATIBILITY},
};

glpick_status gp_issuer_begin(gp_issuer *issuer, const gp_host *host, const gp_draws *draws,
                              const gp_camera *camera) {
    const gp_gl *gl = gp_host_gl(host);
    *issuer = (gp_issuer){.gl = gl, .error = host->error, .draws = draws, .camera = camera};
    GP_TRY(gp_guard_enter(gl, &issuer->guard, GP_RECORD_WORDS, issuer->error));
    for (size_t i = 0; i < GP_COUNT_OF(SWITCHES); i++) {
        if (!gp_gl_has(gl, SWITCHES[i].feature))
            continue;
        issuer->switches |= (gl->call.IsEnabled(SWITCHES[i].name) ? 1u : 0u) << i;
        gp_gl_switch(gl, SWITCHES[i].name, SWITCHES[i].on);
    }
    issuer->cull_mode = gp_gl_integer(gl, GL_CULL_FACE_MODE);
    issuer->front_face = gp_gl_integer(gl, GL_FRONT_FACE);
    gl->call.GetFloatv(GL_LINE_WIDTH, &issuer->line_width);
    gl->call.LineWidth(1);
    if (gp_gl_has(gl, GP_GL_DESKTOP)) {
        GLint64 index = 0;
        gl->call.GetInteger64v(GL_PRIMITIVE_RESTART_INDEX, &index);
        issuer->restart_index = (GLint)index;
        issuer->provoking_vertex = gp_gl_integer(gl, GL_PROVOKING_VERTEX);
        gl->call.ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    }
    if (gp_gl_has(gl, GP_GL_PATCHES))
        issuer->patch_vertices = gp_gl_integer(gl, GL_PATCH_VERTICES);
    return GLPICK_OK;
}

static void set_clip_distances(gp_issuer *issuer, uint8_t wanted) {
    for (GLenum i = 0; i < GLPICK_MAX_CLIP_PLANES; i++)
        if ((issuer->clip_distances ^ wanted) >> i & 1)
            gp_gl_switch(issuer->gl, GL_CLIP_DISTANCE0 + i, wanted >> i & 1);
    issuer->clip_distances = wanted;
}

void gp_issuer_end(gp_issuer *issuer) {
    const gp_gl *gl = issuer->gl;
    /* The guard expects what it turned off to be off still. */
    set_clip_distances(issuer, 0);
    gl->call.Disable(GL_CULL_FACE);
    if (gp_gl_has(gl, GP_GL_DESKTOP)) {
        gl->call.Disable(GL_PRIMITIVE_RESTART);
        gl->call.PrimitiveRestartIndex((GLuint)issuer->restart_index);
        gl->call.ProvokingVertex((GLenum)issuer->provoking_vertex);
    }
    if (gp_gl_has(gl, GP_GL_PATCHES))
        gl->call.PatchParameteri(GL_PATCH_VERTICES, issuer->patch_vertices);
    gl->call.CullFace((GLenum)issuer->cull_mode);
    gl->call.FrontFace((GLenum)issuer->front_face);
    gl->call.LineWidth(issuer->line_width);
    for (size_t i = 0; i < GP_COUNT_OF(SWITCHES); i++)
        if (gp_gl_has(gl, SWITCHES[i].feature))
            gp_gl_switch(gl, SWITCHES[i].name, issuer->switches >> i & 1);
    gp_guard_leave(gl, &issuer->guard);
}

/* Without a buffer, GL would take the offset for an address. */
static glpick_status check_indices(const gp_issuer *issuer, const gp_draw *draw) {
    const GLint64 size = draw->desc.index_type ? (GLint64)gp_index_size(draw->desc.index_type) : 0;
    GLint64 bytes = 0;
    if (size && gp_gl_integer(issuer->gl, GL_ELEMENT_ARRAY_BUFFER_BINDING))
        issuer->gl->call.GetBufferParameteri64v(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE, &bytes);
    for (size_t i = 0; size && i < draw->call_count; i++) {
        const glpick_host_range *range = &issuer->draws->calls.items[draw->first_call + i].range;
        if (range->count && range->first + range->count > bytes / size)
            return GP_FAIL_ARGUMENT(issuer->error,
                                    "host draw %u: it needs %u indices, and the element buffer of "
                                    "vertex array %u has %lld",
                                    draw->number, range->first + range->count,
                                    draw->desc.vertex_array, (long long)(bytes / size));
    }
    return GLPICK_OK;
}

static void set_state(gp_issuer *issuer, const gp_draw *draw) {
    const gp_gl *gl = issuer->gl;
    const glpick_host_draw *desc = &draw->desc;
    const bool desktop = gp_gl_has(gl, GP_GL_DESKTOP);
    gp_gl_switch(gl, GL_CULL_FACE, draw->style.cull != GLPICK_CULL_NONE);
    gl->call.CullFace(draw->style.cull == GLPICK_CULL_FRONT ? GL_FRONT : GL_BACK);
    gl->call.FrontFace(desc->flags & GLPICK_HOST_CLOCKWISE ? GL_CW : GL_CCW);
    if (gp_gl_has(gl, GP_GL_NATIVE))
        gp_gl_switch(gl, desktop ? GL_PRIMITIVE_RESTART : GL_PRIMITIVE_RESTART_FIXED_INDEX,
                     desc->index_type && desc->flags & GLPICK_HOST_RESTART);
    if (desktop)
        gl->call.PrimitiveRestartIndex(desc->restart_index);
    if (desc->mode == GL_PATCHES)
        gl->call.PatchParameteri(GL_PATCH_VERTICES, (GLint)desc->patch_vertices);
    set_clip_distances(issuer, draw->key.clip_distances);
}

/* A pixel wider all round, for lines and for rounding. */
static void set_window(const gp_issuer *issuer, GLint location, const gp_rectangle *window) {
    const double x = 2 / issuer->camera->width, y = 2 / issuer->camera->height;
    if (window)
        issuer->gl->call.Uniform4f(location, (GLfloat)((window->x - 1) * x - 1),
                                   (GLfloat)(1 - (window->y + window->height + 1) * y),
                                   (GLfloat)((window->x + window->width + 1) * x - 1),
                                   (GLfloat)(1 - (window->y - 1) * y));
    else
        issuer->gl->call.Uniform4f(location, 0, 0, 0, 0);
}

glpick_status gp_issuer_bind(gp_issuer *issuer, const gp_draw *draw, bool capture,
                             const gp_rectangle *window, const gp_variant **variant) {
    const gp_gl_table *call = &issuer->gl->call;
    const glpick_host_draw *desc = &draw->desc;
    gp_variant_key key = draw->key;
    key.capture = capture;
    key.clips_depth = !capture && issuer->clips_depth;
    key.clip_distances = key.corners ? key.clip_distances : 0;
    GP_TRY(gp_program_variant(desc->program, key, variant));
    call->BindVertexArray(desc->vertex_array);
    call->UseProgram(desc->program->name);
    if (desc->prepare)
        desc->prepare(desc->prepare_context);
    GP_TRY(check_indices(issuer, draw));
    set_state(issuer, draw);
    gp_copy_uniforms(issuer->gl, desc->program->name, (*variant)->name, &(*variant)->uniforms);
    call->Uniform1i((*variant)->perspective, issuer->camera->perspective);
    call->Uniform1f((*variant)->point_size, (GLfloat)draw->style.point_size_px);
    set_window(issuer, (*variant)->window, window);
    return GLPICK_OK;
}

static void draw_range(const gp_gl_table *call, const glpick_host_draw *desc,
                       glpick_host_range range) {
    const GLenum mode = desc->mode, type = desc->index_type;
    const GLsizei count = (GLsizei)range.count, instances = (GLsizei)desc->instance_count;
    const void *offset = gp_gl_offset((size_t)range.first * gp_index_size(type));
    if (!type && desc->base_instance)
        call->DrawArraysInstancedBaseInstance(mode, (GLint)range.first, count, instances,
                                              desc->base_instance);
    else if (!type)
        call->DrawArraysInstanced(mode, (GLint)range.first, count, instances);
    else if (desc->base_instance)
        call->DrawElementsInstancedBaseVertexBaseInstance(mode, count, type, offset, instances,
                                                          range.base_vertex, desc->base_instance);
    else if (range.base_vertex)
        call->DrawElementsInstancedBaseVertex(mode, count, type, offset, instances,
                                              range.base_vertex);
    else
        call->DrawElementsInstanced(mode, count, type, offset, instances);
}

/* One call for each range: llvmpipe does not count primitives afresh within a multi-draw. */
void gp_issuer_draw(const gp_issuer *issuer, const gp_draw *draw, const gp_variant *variant,
                    uint32_t stamp) {
    const gp_gl_table *call = &issuer->gl->call;
    for (size_t i = 0; i < draw->call_count; i++) {
        const size_t number = draw->first_call + i;
        call->Uniform2ui(variant->call, (GLuint)number + 1, stamp << GP_ID_STAMP_SHIFT);
        call->Uniform1i(variant->range, (GLint)i);
        draw_range(call, &draw->desc, issuer->draws->calls.items[number].range);
    }
}
