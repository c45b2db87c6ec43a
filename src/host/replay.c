/* A draw is issued again through the host's stages before the rasteriser, and our fragment shader.
 *
 * Where the host's fragment shader can discard or write depth, it goes first, into the mask. Our
 * program then keeps only the fragments that match the mask. One output is added to that shader,
 * for a key that says whose fragment survived. If the driver will not have that, the host's own
 * program draws the mask, and fragments are matched by depth. If it will not have our program
 * either, or there is no source, the mask's depths are all that we learn. */
#include "host/replay.h"

#include "geometry/draw_modes.h"
#include "host/capture.h"
#include "host/shield.h"
#include "host/targets.h"

/* The programs that a draw goes through. */
typedef struct route {
    bool masked;
    const gp_variant *mask; /* NULL for the host's own program */
    const gp_variant *records, *captures;
} route;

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

/* Gives a variant with the host's uniforms read, or NULL. */
static glpick_status find_variant(const gp_replay *replay, gp_variant_key key,
                                  const gp_variant **variant) {
    GP_TRY(gp_program_variant(replay->program, key, variant));
    if (*variant && !gp_read_uniforms(gp_host_gl(replay->pass->host), &(*variant)->uniforms))
        *variant = NULL;
    return GLPICK_OK;
}

static gp_variant_key key_for(const gp_replay *replay, bool corners) {
    const gp_gl *gl = gp_host_gl(replay->pass->host);
    const gp_shader_traits *traits = &replay->program->traits;
    const gp_projection *projection = &replay->pass->projection;
    const bool ours = corners && traits->last_stage == GP_VERTEX;
    const bool clips = ours && (traits->sets_clip_distances || traits->sets_clip_vertex);
    return (gp_variant_key){
        .dimension = (uint8_t)replay->draw.dimension,
        .clip_distances =
            (uint8_t)(clips ? replay->clip_distances & ((1u << traits->most_clip_distances) - 1)
                            : 0),
        .draw_ids = gp_goes_whole(gl, replay->call) ? GP_NATIVE_DRAW_IDS
                    : replay->call->draw_count > 1  ? GP_UNIFORM_DRAW_IDS
                                                    : GP_NO_DRAW_IDS,
        .adjacency = ours && replay->call->mode >= GL_LINES_ADJACENCY,
        .corners = corners,
        .sets_size = replay->draw.dimension == GLPICK_DIMENSION_POINT &&
                     replay->shader_sizes_points &&
                     (traits->sets_point_size ||
                      (gp_gl_has(gl, GP_GL_ES) && traits->last_stage == GP_VERTEX)),
        .clips_depth = projection->zero_to_one && !projection->has_depth_control};
}

/* Leaves `records` NULL if this much detail cannot be had.
 *
 * A fragment whose depth was written can be matched only by its key. Where keys do not tell
 * primitives apart, a logarithmic depth is dropped for the primitive's own, which is in the same
 * order, and any other is known only as the mask has it. */
static glpick_status try_route(gp_replay *replay, bool corners, route *found) {
    const gp_shader_traits *traits = &replay->program->traits;
    const gp_host_plan *plan = &replay->pass->plan;
    gp_variant_key key = key_for(replay, corners), other = key;
    const bool ours = corners && traits->last_stage == GP_VERTEX,
               keyed = gp_keys_primitives(gp_host_gl(replay->pass->host), traits, key),
               drops_depth = traits->logarithmic_depth && !keyed;
    key.takes_depth = traits->writes_depth && !drops_depth;
    *found = (route){.masked = traits->discards || key.takes_depth || replay->alpha_test ||
                               (ours && traits->cull_distances < 0)};
    if (key.takes_depth && ours && !keyed)
        return GLPICK_OK;
    other.clips_depth = false;
    /* The alpha test needs the host's outputs as they are. */
    if (found->masked && traits->has[GP_FRAGMENT] && !replay->alpha_test) {
        gp_variant_key mask = other;
        mask.kind = GP_MASKS;
        mask.drops_depth = drops_depth;
        GP_TRY(find_variant(replay, mask, &found->mask));
    }
    if (found->masked && traits->writes_depth && !found->mask)
        return GLPICK_OK;
    key.matches_key = found->mask != NULL;
    key.matches_depth = found->masked && !key.takes_depth && !(found->mask && keyed);
    if (plan->captures && corners) {
        other.kind = GP_CAPTURES;
        GP_TRY(find_variant(replay, other, &found->captures));
        if (!found->captures)
            return GLPICK_OK;
    }
    replay->draw.detail = corners ? GP_CORNERS : GP_FRAGMENTS;
    replay->draw.emitted = traits->has[GP_GEOMETRY];
    replay->draw.cuts = found->masked || (replay->clip_distances && !key.clip_distances);
    replay->draw.true_depth = traits->writes_depth && !traits->logarithmic_depth;
    return find_variant(replay, key, &found->records);
}

static glpick_status find_route(gp_replay *replay, route *found) {
    gp_host *host = replay->pass->host;
    const GLenum mode = replay->call->mode;
    const bool may_have_corners = gp_host_features(host) & GLPICK_HOST_CAN_NARROW &&
                                  mode != GL_PATCHES &&
                                  !(mode >= GLPICK_QUADS && mode <= GLPICK_POLYGON);
    *found = (route){0};
    for (int corners = may_have_corners;
         replay->program->traits.usable && corners >= 0 && !found->records; corners--)
        GP_TRY(try_route(replay, corners, found));
    if (found->records)
        return GLPICK_OK;
    *found = (route){.masked = true};
    replay->draw.detail = GP_DEPTHS;
    replay->draw.emitted = replay->draw.true_depth = false;
    /* The copying program belongs to no program of the host's, as the fixed functions do not. */
    glpick_host_program *none;
    GP_TRY(gp_program_in_use(host, (const GLuint[GP_STAGES]){0}, &none));
    GP_TRY(gp_program_variant(none,
                              (gp_variant_key){.kind = GP_COPIES,
                                               .dimension = GLPICK_DIMENSION_FACE,
                                               .takes_depth = true},
                              &found->records));
    return found->records ? GLPICK_OK
                          : GP_FAIL(host->error, GLPICK_ERROR_GL,
                                    "the driver refused the shaders that read a draw's depths");
}

static glpick_status check_route(const gp_replay *replay, const route *found) {
    glpick_error *error = replay->pass->host->error;
    const gp_shader_traits *traits = &replay->program->traits;
    const gp_draw *draw = &replay->draw;
    if (traits->writes_images[0] || (found->masked && traits->writes_images[1]))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "its shaders can write to an image, and a pick would write it again");
    if (traits->logarithmic_depth && draw->detail == GP_DEPTHS)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "its depth is logarithmic, and the driver does not let its shaders be added "
                       "to, so no position can be told");
    if (traits->chooses_viewport)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "its shaders set gl_ViewportIndex, and a view has one viewport");
    if (!replay->pass->plan.needs_numbers || draw->detail == GP_CORNERS || !gp_draw_answers(draw) ||
        draw->mode == GL_PATCHES)
        return GLPICK_OK;
    return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                   "it gives its object and position, but no vertices, edges or hidden parts, "
                   "because %s; make it unpickable for this query",
                   !(gp_host_features(replay->pass->host) & GLPICK_HOST_CAN_NARROW)
                       ? "the context is OpenGL ES"
                   : !traits->has[GP_VERTEX] ? "its shaders' source is not attached to its program"
                   : draw->mode >= GLPICK_QUADS && draw->mode <= GLPICK_POLYGON
                       ? "it is of quads or a polygon"
                       : "the driver does not let its shaders be added to");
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

static void use_variant(const gp_replay *replay, const gp_variant *variant) {
    const gp_host_pass *pass = replay->pass;
    const gp_gl *gl = gp_host_gl(pass->host);
    const GLint *locations = variant->locations;
    gl->call.UseProgram(variant->name);
    gp_write_uniforms(gl, variant->name, &variant->uniforms);
    if (variant->key.kind != GP_COPIES)
        gp_choose_subroutines(gl, replay->binding,
                              variant->key.kind == GP_MASKS ? GP_STAGES : GP_FRAGMENT);
    gl->call.Uniform1i(locations[GP_PERSPECTIVE_UNIFORM], pass->projection.camera.perspective);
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

/* After a pass of depth alone, GL_EQUAL would need our program to give the host's very depths. */
static GLenum depth_function(const gp_replay *replay) {
    if (replay->depth_function != GL_EQUAL)
        return replay->depth_function;
    return replay->pass->greater_is_nearer ? GL_GEQUAL : GL_LEQUAL;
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
        shifted[i] = (GLfloat)(viewport[i] + shift[i]);
        shifted[2 + i] = (GLfloat)viewport[2 + i];
        box[i] += shift[i] - 1;
        box[2 + i] += 2;
    }
    GP_TRY(gp_bind_mask_target(pass->host, needed, wanted, variant != NULL));
    gp_gl_viewport(gl, shifted);
    gp_gl_scissor(gl, box);
    gp_guard_switch(gl, replay->guard, GL_DEPTH_TEST, true);
    gl->call.DepthFunc(replay->depth_test ? depth_function(replay) : GL_ALWAYS);
    gl->call.DepthMask(GL_TRUE);
    gl->call.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){gp_host_pass_far(pass)});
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

static glpick_status draw_records(const gp_replay *replay, const route *found) {
    gp_host_pass *pass = replay->pass;
    const gp_gl *gl = gp_host_gl(pass->host);
    const GLint *locations = found->records->locations;
    GLint shift[2];
    gp_mask_units units;
    if (found->masked)
        GP_TRY(draw_mask(replay, found->mask, shift));
    GP_TRY(gp_host_pass_bind(pass, replay->draw.dimension, replay->scissor));
    gl->call.DepthFunc(depth_function(replay));
    use_variant(replay, found->records);
    if (found->masked) {
        gp_lend_mask_units(pass->host, &units);
        gl->call.Uniform1i(locations[GP_DEPTHS_UNIFORM], units.first);
        gl->call.Uniform1i(locations[GP_KEYS_UNIFORM], units.first + 1);
        gl->call.Uniform3fv(locations[GP_MASK_UNIFORM], 1,
                            (const GLfloat[]){(GLfloat)(pass->origin[0] + shift[0]),
                                              (GLfloat)(pass->origin[1] + shift[1]),
                                              gp_host_pass_far(pass)});
    }
    if (replay->stencil_only)
        gp_set_record_buffers(gl, false);
    (replay->draw.detail == GP_DEPTHS ? copy_depths : issue_records)(replay, found->records);
    if (replay->stencil_only)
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
    return !plan->through && (draw->cuts || replay->clip_distances);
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

static glpick_status follow_route(gp_replay *replay, const route *found) {
    gp_host_pass *pass = replay->pass;
    const gp_gl *gl = gp_host_gl(pass->host);
    if (replay->draw.dimension != GLPICK_DIMENSION_FACE)
        set_wire_switches(replay);
    if (replay->draw.has_pixels)
        GP_TRY(draw_records(replay, found));
    if (!found->captures)
        return GLPICK_OK;
    const bool hides_far = pass->recorded && pass->projection.camera.perspective;
    const GLfloat far_z = !pass->greater_is_nearer ? 1.0f : pass->projection.zero_to_one ? 0.0f : -1.0f;
    use_variant(replay, found->captures);
    gl->call.Uniform2fv(found->captures->locations[GP_FAR_UNIFORM], 1,
                        (const GLfloat[]){hides_far ? 1 : 0, hides_far ? -far_z : 1});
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
    draw->dimension = gp_replay_dimension(traits, draw->mode);
    route found;
    GP_TRY(find_route(replay, &found));
    GP_TRY(check_route(replay, &found));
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
