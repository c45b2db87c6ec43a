#include "host/replay.h"

#include "geometry/draw_modes.h"
#include "host/capture.h"
#include "host/route.h"
#include "host/shield.h"
#include "host/targets.h"

/* A smaller change of window depth across the viewport is the rounding of a matrix. */
#define LEAST_OBLIQUE_SLOPE 1e-9
/* What an empty pixel of the mask holds where no depth is tested. In a parallel view either end of
 * the range may well be drawn to, and this is as unlikely as any. */
#define UNLIKELY_DEPTH 0.31830987f

glpick_status gp_blame_draw(glpick_status status, uint32_t number, glpick_error *error) {
    if (status >= 0)
        return status;
    const glpick_error cause = *error;
    return GP_FAIL(error, status, "host draw %u: %s", number, cause.message);
}

glpick_dimension gp_replay_dimension(const gp_shader_traits *traits, GLenum mode) {
    if (traits->last_stage > GP_CONTROL)
        return traits->dimension;
    return mode == GL_PATCHES ? GLPICK_DIMENSION_FACE
                              : gp_draw_mode_of((glpick_draw_mode)mode)->dimension;
}

/* What our geometry shader may cull to: a pixel wider all round, for rounding, and half a line. A
 * wide point reaches the area from anywhere, so it gets all zero, which keeps everything. */
static void set_window(const gp_replay *replay, GLint location) {
    const gp_host_pass *pass = replay->pass;
    const gp_rectangle area = pass->plan.area;
    const gp_draw *draw = &replay->draw;
    const double margin =
        draw->dimension == GLPICK_DIMENSION_LINE ? 1 + draw->style.line_width_px : 1;
    const double x = 2 / pass->projection.camera.width, y = 2 / pass->projection.camera.height;
    const double low = 1 - (area.y + area.height + margin) * y, high = 1 - (area.y - margin) * y;
    const bool turned = pass->projection.upside_down;
    const GLfloat window[4] = {
        (GLfloat)((area.x - margin) * x - 1), (GLfloat)(turned ? -high : low),
        (GLfloat)((area.x + area.width + margin) * x - 1), (GLfloat)(turned ? -low : high)};
    const bool keeps_all = pass->plan.whole || draw->dimension == GLPICK_DIMENSION_POINT;
    gp_host_gl(pass->host)
        ->call.Uniform4fv(location, 1, keeps_all ? (const GLfloat[4]){0} : window);
}

static void set_call(const gp_replay *replay, const gp_variant *variant, uint32_t command) {
    const gp_gl_table *call = &gp_host_gl(replay->pass->host)->call;
    call->Uniform2ui(variant->locations[GP_CALL_UNIFORM], replay->draw.first_call + command + 1,
                     replay->pass->stamp << GP_ID_STAMP_SHIFT);
    for (int i = GP_DRAW_ID_UNIFORM; variant->key.draw_ids && i <= GP_DRAW_ID_ARB_UNIFORM; i++)
        call->Uniform1i(variant->locations[i], (GLint)command);
}

/* In perspective, a depth that GL has is a + b / w, unless the near plane is oblique. The lens is
 * 1, a and b, or zeros for what does not hold. A geometry shader has that depth before the
 * viewport's transform, and a fragment shader after it. */
static void set_depth_uniforms(const gp_host_pass *pass, const gp_variant *variant) {
    const gp_gl_table *call = &gp_host_gl(pass->host)->call;
    const gp_projection *projection = &pass->projection;
    const gp_plane depth = projection->camera.window_depth;
    const bool perspective = projection->camera.perspective,
               has_sky = perspective && pass->recorded;
    const bool doubled = variant->key.corners && !projection->zero_to_one,
               halved = !variant->key.corners && gp_is_halved(projection);
    const double scale = doubled ? 2 : halved ? 0.5 : 1, shift = doubled ? -1 : halved ? 0.5 : 0;
    const double slope = fabs(depth.normal.x) * projection->camera.width +
                         fabs(depth.normal.y) * projection->camera.height;
    const bool upright = perspective && slope < LEAST_OBLIQUE_SLOPE;
    const GLfloat lens[3] = {perspective, (GLfloat)(scale * depth.normal.z + shift),
                             upright ? (GLfloat)(scale * depth.offset * projection->w_per_depth)
                                     : 0};
    const GLfloat far_depth = (GLfloat)(scale * (depth.offset > 0 ? 0 : 1) + shift);
    call->Uniform3fv(variant->locations[GP_LENS_UNIFORM], 1, lens);
    call->Uniform2fv(variant->locations[GP_FAR_UNIFORM], 1,
                     (const GLfloat[]){has_sky, has_sky ? -far_depth : 1});
}

static void use_variant(const gp_replay *replay, const gp_variant *variant) {
    const gp_host_pass *pass = replay->pass;
    const gp_gl *gl = gp_host_gl(pass->host);
    const GLint *locations = variant->locations;
    gl->call.UseProgram(variant->name);
    gp_write_uniforms(gl, variant->name, &variant->uniforms);
    if (variant->key.kind != GP_COPIES)
        gp_choose_subroutines(gl, replay->binding,
                              variant->key.kind == GP_MASKS ? GP_STAGES : GP_FRAGMENT);
    set_depth_uniforms(pass, variant);
    if (variant->key.sets_size)
        gl->call.Uniform1f(locations[GP_POINT_SIZE_UNIFORM],
                           (GLfloat)replay->draw.style.point_size_px);
    if (variant->key.corners)
        set_window(replay, locations[GP_WINDOW_UNIFORM]);
}

static void issue(const gp_replay *replay, const gp_variant *variant) {
    const gp_gl *gl = gp_host_gl(replay->pass->host);
    const bool whole = variant->key.draw_ids == GP_NATIVE_DRAW_IDS;
    for (uint32_t i = 0; i < (whole ? 1 : replay->draw.call_count); i++) {
        set_call(replay, variant, i);
        if (whole)
            gp_issue_call(gl, replay->call);
        else
            gp_issue_command(gl, replay->call, i);
    }
}

/* GL_EQUAL can hold only against depths that our own programs have left. */
static GLenum depth_function(const gp_replay *replay, bool has_prepass) {
    if (replay->depth_function != GL_EQUAL || has_prepass)
        return replay->depth_function;
    return replay->pass->greater_is_nearer ? GL_GEQUAL : GL_LEQUAL;
}

static GLenum mask_function(const gp_replay *replay) {
    return replay->depth_test && !replay->masks_last ? depth_function(replay, false) : GL_ALWAYS;
}

/* The mask starts at the depth that lets all of the draw through. */
static GLfloat empty_depth(const gp_replay *replay) {
    const GLenum test = mask_function(replay);
    if (test == GL_GREATER || test == GL_GEQUAL || test == GL_LESS || test == GL_LEQUAL)
        return test == GL_LESS || test == GL_LEQUAL ? 1.0f : 0.0f;
    return replay->pass->projection.camera.perspective ? (GLfloat)!replay->pass->greater_is_nearer
                                                       : UNLIKELY_DEPTH;
}

/* The mask has a pixel more all round than is needed, for the slopes of depth. `shift` gets how far
 * it lies from the host's framebuffer, which is 0 unless the viewport starts outside that. */
static glpick_status draw_mask(const gp_replay *replay, const gp_variant *variant, GLint shift[2]) {
    const gp_host_pass *pass = replay->pass;
    const gp_gl *gl = gp_host_gl(pass->host);
    const int32_t *viewport = pass->view.viewport;
    GLint box[4];
    int32_t needed[2], wanted[2];
    GLfloat shifted[4];
    gp_host_pass_box(pass, box);
    for (int i = 0; i < 2; i++) {
        shift[i] = box[i] < 0 ? -box[i] : 0;
        needed[i] = box[i] + shift[i] + box[2 + i];
        wanted[i] = viewport[i] + shift[i] + viewport[2 + i];
        shifted[i] = pass->viewport[i] + (GLfloat)shift[i];
        shifted[2 + i] = pass->viewport[2 + i];
        box[i] += shift[i] - 1;
        box[2 + i] += 2;
    }
    const int32_t height =
        pass->view.framebuffer_height > 0 ? pass->view.framebuffer_height + shift[1] : wanted[1];
    GP_TRY(gp_bind_mask_target(pass->host, needed, wanted,
                               replay->program->traits.counts_rows_down ? height : 0,
                               variant != NULL));
    gp_gl_viewport(gl, shifted);
    gp_gl_scissor(gl, box);
    gp_guard_switch(gl, replay->guard, GL_DEPTH_TEST, true);
    gl->call.DepthFunc(mask_function(replay));
    gl->call.DepthMask(GL_TRUE);
    gl->call.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){empty_depth(replay)});
    if (variant) {
        gl->call.ClearBufferuiv(GL_COLOR, (GLint)gp_mask_location(gl), (const GLuint[4]){0});
        use_variant(replay, variant);
        issue(replay, variant);
    } else {
        gp_binding_restore(gl, replay->binding);
        gp_issue_call(gl, replay->call);
    }
    gl->call.DepthMask(replay->depth_mask);
    gp_guard_switch(gl, replay->guard, GL_DEPTH_TEST, replay->depth_test);
    return GLPICK_OK;
}

/* Draws one triangle over the viewport, under the host's depth and stencil tests alone. */
static void copy_depths(const gp_replay *replay, const gp_variant *variant) {
    const gp_host *host = replay->pass->host;
    const gp_gl *gl = gp_host_gl(host);
    const glpick_draw_call *call = replay->call;
    const bool one = call->instance_count <= 1 && call->source != GLPICK_DRAW_INDIRECT &&
                     call->source != GLPICK_DRAW_INDIRECT_COUNT;
    const GLint vertex_array = gp_gl_integer(gl, GL_VERTEX_ARRAY_BINDING);
    GLint modes[2] = {GL_FILL, GL_FILL};
    if (gp_gl_has(gl, GP_GL_POLYGON_MODE)) {
        gl->call.GetIntegerv(GL_POLYGON_MODE, modes);
        gl->call.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    gp_guard_switch(gl, replay->guard, GL_CULL_FACE, false);
    for (GLenum i = 0; i < GLPICK_MAX_CLIP_PLANES; i++)
        if (replay->clip_distances >> i & 1)
            gp_guard_switch(gl, replay->guard, GL_CLIP_DISTANCE0 + i, false);
    set_call(replay, variant, 0);
    gl->call.Uniform1uiv(variant->locations[GP_INSTANCE_UNIFORM], 1,
                         &(GLuint){one ? 0 : GLPICK_NONE});
    gl->call.BindVertexArray(host->mask.vertex_array);
    gl->call.DrawArrays(GL_TRIANGLES, 0, 3);
    gl->call.BindVertexArray((GLuint)vertex_array);
    if (gp_gl_has(gl, GP_GL_POLYGON_MODE))
        gp_gl_polygon_mode(gl, modes);
}

/* Our flat outputs, and the order of a primitive's corners, rest on the last vertex provoking. */
static void issue_records(const gp_replay *replay, const gp_variant *variant) {
    const gp_gl *gl = gp_host_gl(replay->pass->host);
    const bool first =
        variant->key.corners && gp_gl_integer(gl, GL_PROVOKING_VERTEX) != GL_LAST_VERTEX_CONVENTION;
    if (first)
        gl->call.ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    issue(replay, variant);
    if (first)
        gl->call.ProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

static glpick_status draw_records(const gp_replay *replay, const gp_route *found) {
    gp_host_pass *pass = replay->pass;
    const gp_gl *gl = gp_host_gl(pass->host);
    const GLint *locations = found->records->locations;
    GLint shift[2];
    gp_mask_units units;
    if (found->masked)
        GP_TRY(draw_mask(replay, found->mask, shift));
    GP_TRY(gp_host_pass_bind(pass, replay->draw.dimension, replay->scissor));
    const bool from_mask = gp_is_from_mask(&replay->draw);
    gl->call.DepthFunc(depth_function(replay, pass->has_prepass && !from_mask &&
                                                  replay->draw.dimension == GLPICK_DIMENSION_FACE));
    pass->has_prepass |= replay->colorless && gp_replay_writes_depth(replay) && !from_mask &&
                         replay->draw.dimension == GLPICK_DIMENSION_FACE;
    use_variant(replay, found->records);
    if (found->masked) {
        gp_lend_mask_units(pass->host, &units);
        gl->call.Uniform1i(locations[GP_DEPTHS_UNIFORM], units.first);
        gl->call.Uniform1i(locations[GP_KEYS_UNIFORM], units.first + 1);
        gl->call.Uniform3fv(locations[GP_MASK_UNIFORM], 1,
                            (const GLfloat[]){(GLfloat)(pass->origin[0] + shift[0]),
                                              (GLfloat)(pass->origin[1] + shift[1]),
                                              empty_depth(replay)});
    }
    if (replay->colorless)
        gp_set_record_buffers(gl, false);
    (replay->draw.detail == GP_DEPTHS ? copy_depths : issue_records)(replay, found->records);
    if (replay->colorless)
        gp_set_record_buffers(gl, true);
    if (found->masked)
        gp_return_mask_units(gl, &units);
    return GLPICK_OK;
}

static bool needs_pixels(const gp_replay *replay) {
    const gp_host_plan *plan = &replay->pass->plan;
    const gp_draw *draw = &replay->draw;
    if (!plan->captures)
        return true;
    if (draw->detail != GP_CORNERS)
        return !plan->through || gp_draw_answers(draw);
    return !plan->through && (draw->cuts || replay->clip_distances || replay->stencil_test);
}

/* Smoothing would be folded into a record's last number, as if that were alpha. The stencil buffer
 * is that of the faces. */
static void set_wire_switches(const gp_replay *replay) {
    const gp_gl *gl = gp_host_gl(replay->pass->host);
    gp_guard_switch(gl, replay->guard, GL_STENCIL_TEST, false);
    if (gp_gl_has(gl, GP_GL_DESKTOP))
        gp_guard_switch(gl, replay->guard, GL_LINE_SMOOTH, false);
    if (gp_gl_has(gl, GP_GL_COMPATIBILITY))
        gp_guard_switch(gl, replay->guard, GL_POINT_SMOOTH, false);
}

typedef struct capture_work {
    const gp_replay *replay;
    const gp_variant *variant;
} capture_work;

static void issue_captures(const void *data) {
    const capture_work *work = data;
    issue_records(work->replay, work->variant);
}

static glpick_status follow_route(gp_replay *replay, const gp_route *found) {
    gp_host_pass *pass = replay->pass;
    if (replay->draw.dimension != GLPICK_DIMENSION_FACE)
        set_wire_switches(replay);
    if (replay->draw.has_pixels)
        GP_TRY(draw_records(replay, found));
    /* With depth writes off, the last fragment to survive shows, unless something hides it. The
     * nearest, which has just been drawn, then stands for the one that does. */
    replay->masks_last =
        found->masked && replay->depth_test && !replay->depth_mask && !replay->stencil_test;
    if (replay->draw.has_pixels && replay->masks_last)
        GP_TRY(draw_records(replay, found));
    if (!found->captures || (replay->colorless && !gp_replay_writes_depth(replay)))
        return GLPICK_OK;
    use_variant(replay, found->captures);
    return gp_capture_draw(pass, replay->guard, &replay->draw, issue_captures,
                           &(capture_work){replay, found->captures});
}

static glpick_status remember(gp_replay *replay) {
    gp_host_pass *pass = replay->pass;
    gp_draws *draws = &pass->draws;
    const glpick_draw_call *call = replay->call;
    gp_draw *draw = &replay->draw;
    const bool runs = call->source == GLPICK_DRAW_DIRECT && !call->index_type && !draw->emitted;
    draw->first_call = draws->call_count;
    draw->call_count = gp_command_count(call);
    draw->multi = call->draw_count == 1 || (call->draw_count && draw->detail != GP_DEPTHS);
    draw->first_run = runs ? draws->runs.count : SIZE_MAX;
    if (draw->call_count > GLPICK_MAX_COUNT - draws->call_count)
        return GP_FAIL(pass->host->error, GLPICK_ERROR_LIMIT, "out of IDs: over %u commands",
                       GLPICK_MAX_COUNT);
    bool done = GP_PUSH(&pass->allocator, draws->list, *draw);
    for (uint32_t i = 0; runs && done && i < draw->call_count; i++)
        done = GP_PUSH(&pass->allocator, draws->runs,
                       (gp_run){(uint32_t)(call->draw_count ? call->firsts[i] : call->first),
                                (uint32_t)(call->draw_count ? call->counts[i] : call->count)});
    draws->call_count += draw->call_count;
    return done ? GLPICK_OK : GP_FAIL_MEMORY(pass->host->error);
}

glpick_status gp_replay_draw(gp_replay *replay) {
    gp_host_pass *pass = replay->pass;
    const gp_gl *gl = gp_host_gl(pass->host);
    const gp_shader_traits *traits = &replay->program->traits;
    gp_draw *draw = &replay->draw;
    draw->mode = replay->call->mode;
    gp_route found;
    GP_TRY(gp_find_route(replay, &found));
    draw->has_pixels = needs_pixels(replay);
    GP_TRY(remember(replay));
    gp_shield shield = {0};
    const bool writes = traits->writes_buffers[0] || (found.masked && traits->writes_buffers[1]);
    const glpick_status status =
        writes && !gp_shield_raise(&shield, gl, &pass->allocator, replay->program->owners)
            ? GP_FAIL_MEMORY(pass->host->error)
            : follow_route(replay, &found);
    gp_shield_lower(&shield, gl, &pass->allocator);
    return status;
}
