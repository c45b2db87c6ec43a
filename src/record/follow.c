#include "record/follow.h"

#include "host/replay.h"

static const GLint *host_scissor(const gp_guard *guard) {
    return guard->values.scissor_test ? guard->scissor : NULL;
}

static glpick_status clear_all(gp_recorder *recorder, const gp_replay *replay, GLbitfield buffers) {
    const gp_gl *gl = gp_host_gl(recorder->host);
    gl->call.DepthMask(GL_TRUE);
    const glpick_status status = gp_host_pass_clear(recorder->pass, buffers, 0, NULL);
    gl->call.DepthMask(replay->depth_mask);
    return status;
}

/* Takes the view's conventions from GL. A parallel view's matrix does not say which end of its
 * depth is nearer, so that is told by the first depth test that does. */
static glpick_status follow_conventions(gp_recorder *recorder, const gp_replay *replay) {
    gp_host_pass *pass = recorder->pass;
    const gp_gl *gl = gp_host_gl(recorder->host);
    const bool controlled = gp_gl_has(gl, GP_GL_CLIP_CONTROL);
    const bool upside_down = controlled && gp_gl_integer(gl, GL_CLIP_ORIGIN) == GL_UPPER_LEFT,
               zero_to_one = controlled && gp_gl_integer(gl, GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    if (recorder->any_in_view && (upside_down != pass->projection.upside_down ||
                                  zero_to_one != pass->projection.has_depth_control))
        return GP_FAIL(recorder->host->error, GLPICK_ERROR_STATE,
                       "its glClipControl is not that of the earlier draws: leave out those that "
                       "are not drawn with the view");
    const GLenum test = replay->depth_test ? replay->depth_function : GL_ALWAYS;
    const bool greater = test == GL_GREATER || test == GL_GEQUAL,
               settles = greater || test == GL_LESS || test == GL_LEQUAL;
    if (recorder->any_in_view && (recorder->depth_settled || !settles))
        return GLPICK_OK;
    recorder->any_in_view = true;
    recorder->depth_settled = settles;

    GLfloat range[2] = {0, 1};
    gl->call.GetFloatv(GL_DEPTH_RANGE, range);
    const bool turned = range[0] > range[1], was_greater = pass->greater_is_nearer;
    glpick_view view = recorder->view;
    view.flags |= (zero_to_one ? GLPICK_VIEW_ZERO_TO_ONE : 0u) |
                  (settles && greater != turned ? GLPICK_VIEW_REVERSED_Z : 0u);
    GP_TRY(gp_host_pass_look(pass, &view, upside_down));
    pass->projection.has_depth_control = zero_to_one;
    pass->greater_is_nearer ^= turned;
    return pass->greater_is_nearer == was_greater
               ? GLPICK_OK
               : clear_all(recorder, replay, GL_DEPTH_BUFFER_BIT);
}

static double read_size(const gp_gl *gl, GLenum name) {
    GLfloat size = 1;
    gl->call.GetFloatv(name, &size);
    return gp_clamp((double)size, 1, GP_LARGEST_SIZE_PX);
}

/* False if every face is culled. */
static bool read_shape_state(const gp_gl *gl, gp_replay *replay, glpick_dimension dimension) {
    const gp_gl_table *call = &gl->call;
    glpick_style *style = &replay->draw.style;
    for (GLenum i = 0; i < GLPICK_MAX_CLIP_PLANES && gp_gl_has(gl, GP_GL_CLIP_DISTANCES); i++)
        replay->clip_distances |= (uint8_t)((call->IsEnabled(GL_CLIP_DISTANCE0 + i) ? 1 : 0) << i);
    replay->alpha_test = gp_gl_has(gl, GP_GL_COMPATIBILITY) && call->IsEnabled(GL_ALPHA_TEST);
    if (dimension == GLPICK_DIMENSION_POINT) {
        replay->shader_sizes_points =
            gp_gl_has(gl, GP_GL_ES) || call->IsEnabled(GL_PROGRAM_POINT_SIZE);
        style->point_size_px = gp_gl_has(gl, GP_GL_ES) ? 1 : read_size(gl, GL_POINT_SIZE);
    } else if (dimension == GLPICK_DIMENSION_LINE) {
        style->line_width_px = read_size(gl, GL_LINE_WIDTH);
    } else {
        const GLint culled =
            call->IsEnabled(GL_CULL_FACE) ? gp_gl_integer(gl, GL_CULL_FACE_MODE) : 0;
        style->cull = culled == GL_BACK    ? GLPICK_CULL_BACK
                      : culled == GL_FRONT ? GLPICK_CULL_FRONT
                                           : GLPICK_CULL_NONE;
        replay->draw.clockwise =
            (gp_gl_integer(gl, GL_FRONT_FACE) == GL_CW) != replay->pass->projection.upside_down;
        GLint modes[2] = {GL_FILL, GL_FILL};
        if (gp_gl_has(gl, GP_GL_POLYGON_MODE))
            call->GetIntegerv(GL_POLYGON_MODE, modes);
        replay->draw.wireframe = modes[0] != GL_FILL || modes[1] != GL_FILL;
        replay->draw.cuts |= replay->draw.wireframe || (gp_gl_has(gl, GP_GL_COMPATIBILITY) &&
                                                        call->IsEnabled(GL_POLYGON_STIPPLE));
        return culled != GL_FRONT_AND_BACK;
    }
    return true;
}

/* GL's viewports may have fractions, and a view's may not. */
static bool is_in_view(gp_recorder *recorder, const GLfloat viewport[4]) {
    bool same = true;
    for (int i = 0; i < 4; i++)
        same &= fabs((double)viewport[i] - recorder->view.viewport[i]) < 1;
    memcpy(same ? recorder->pass->viewport : recorder->stray_viewport, viewport,
           sizeof recorder->stray_viewport);
    recorder->any_stray |= !same;
    return same;
}

static bool scissor_cuts(const gp_replay *replay) {
    const GLint *scissor = replay->scissor;
    GLint box[4];
    bool cuts = false;
    gp_host_pass_box(replay->pass, box);
    for (int i = 0; scissor && i < 2; i++)
        cuts |= scissor[i] > box[i] || (double)scissor[i] + scissor[2 + i] < box[i] + box[2 + i];
    return cuts;
}

static bool draws_color(const gp_gl *gl) {
    return gp_gl_integer(gl, GL_DRAW_BUFFER0) != GL_NONE;
}

static bool lacks(const gp_gl *gl, GLint framebuffer, GLenum attachment) {
    GLint type = GL_RENDERBUFFER;
    if (framebuffer)
        gl->call.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment,
                                                     GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    return type == GL_NONE;
}

/* A test passes where the host's framebuffer lacks its buffer. */
static void drop_idle_tests(const gp_recorder *recorder, gp_replay *replay) {
    const gp_gl *gl = gp_host_gl(recorder->host);
    if (recorder->options & GLPICK_RECORD_OFF_SCREEN)
        return;
    if (recorder->lacks_depth) {
        gp_guard_switch(gl, replay->guard, GL_DEPTH_TEST, false);
        replay->depth_test = false;
    }
    if (recorder->lacks_stencil) {
        gp_guard_switch(gl, replay->guard, GL_STENCIL_TEST, false);
        replay->stencil_test = replay->stencilled = false;
    }
}

/* All framebuffers count as one, as deferred shading needs. But what went into one with no colour
 * was a shadow map, once the host draws into another. */
static glpick_status follow_framebuffer(gp_recorder *recorder, const gp_replay *replay) {
    const GLint framebuffer = replay->guard->draw_framebuffer;
    if (recorder->any_in_view && framebuffer == recorder->framebuffer)
        return GLPICK_OK;
    const bool colored = !framebuffer || draws_color(gp_host_gl(recorder->host));
    const bool after_shadows = recorder->any_in_view && !recorder->any_color;
    recorder->framebuffer = framebuffer;
    recorder->framebuffer_is_shadows = !colored && recorder->any_color;
    recorder->any_color |= colored;
    recorder->lacks_depth = lacks(gp_host_gl(recorder->host), framebuffer, GL_DEPTH_ATTACHMENT);
    recorder->lacks_stencil = lacks(gp_host_gl(recorder->host), framebuffer, GL_STENCIL_ATTACHMENT);
    if (!after_shadows)
        return GLPICK_OK;
    recorder->pass->primitives.count = 0;
    return clear_all(recorder, replay, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* A program with no source may have a geometry shader that makes faces of its points or lines. So
 * where only faces are wanted, whatever it draws is taken for one. */
static glpick_dimension dimension_of(const gp_replay *replay) {
    const glpick_host_program *program = replay->program;
    const glpick_dimension dimension = gp_replay_dimension(&program->traits, replay->call->mode);
    const bool unknown = program->owners[GP_VERTEX] && !program->traits.has[GP_VERTEX];
    return unknown && !(replay->pass->plan.dimensions >> dimension & 1) ? GLPICK_DIMENSION_FACE
                                                                        : dimension;
}

static glpick_status replay_guarded(gp_recorder *recorder, gp_replay *replay) {
    gp_host *host = recorder->host;
    const gp_guard *guard = replay->guard;
    replay->binding = &guard->binding;
    replay->scissor = host_scissor(guard);
    replay->depth_function = (GLenum)guard->values.depth_function;
    GP_TRY(follow_framebuffer(recorder, replay));
    if (recorder->framebuffer_is_shadows)
        return GLPICK_OK;
    drop_idle_tests(recorder, replay);
    replay->draw.cuts = replay->stencilled || scissor_cuts(replay);
    GP_TRY(follow_conventions(recorder, replay));
    GP_TRY(gp_program_in_use(host, guard->binding.owners, &replay->program));
    const glpick_dimension dimension = replay->draw.dimension = dimension_of(replay);
    const bool takes_part =
        gp_host_pass_wants(recorder->pass, dimension, &replay->draw.style) &&
        read_shape_state(gp_host_gl(host), replay, dimension) &&
        (!recorder->has_bounds ||
         gp_host_pass_may_reach(recorder->pass, recorder->bounds, &replay->draw.style));
    return takes_part ? gp_replay_draw(replay) : GLPICK_OK;
}

/* False for a draw that leaves nothing to see, as one for an occlusion query does. */
static bool read_writes(const gp_recorder *recorder, gp_replay *replay) {
    const gp_gl *gl = gp_host_gl(recorder->host);
    GLboolean colors[4] = {0}, depth = GL_FALSE;
    gl->call.GetBooleanv(GL_COLOR_WRITEMASK, colors);
    gl->call.GetBooleanv(GL_DEPTH_WRITEMASK, &depth);
    replay->depth_test = gl->call.IsEnabled(GL_DEPTH_TEST);
    replay->depth_mask = depth;
    replay->colorless = !(colors[0] || colors[1] || colors[2] || colors[3]);
    replay->draw.style.flags |= replay->colorless ? GLPICK_UNPICKABLE : 0u;
    replay->stencil_test = gl->call.IsEnabled(GL_STENCIL_TEST);
    replay->stencilled =
        replay->stencil_test && (gp_gl_integer(gl, GL_STENCIL_FUNC) != GL_ALWAYS ||
                                 gp_gl_integer(gl, GL_STENCIL_BACK_FUNC) != GL_ALWAYS);
    return !gl->call.IsEnabled(GL_RASTERIZER_DISCARD) &&
           (!replay->colorless || gp_replay_writes_depth(replay) || replay->stencil_test);
}

glpick_status gp_follow_draw(gp_recorder *recorder, const glpick_draw_call *call, uint32_t number) {
    const gp_gl *gl = gp_host_gl(recorder->host);
    glpick_error *error = recorder->host->error;
    const unsigned options = recorder->options;
    gp_guard guard;
    GLfloat viewport[4] = {0};
    gp_replay replay = {recorder->pass, &guard, call, .draw.number = number};
    replay.draw.style =
        (glpick_style){GLPICK_SIZED(glpick_style),
                       .flags = options & GLPICK_RECORD_UNPICKABLE ? GLPICK_UNPICKABLE : 0,
                       .layers = UINT64_MAX,
                       .user_value = recorder->name,
                       .point_size_px = 1,
                       .line_width_px = 1};
    GP_TRY(gp_check_call(gl, call, error));
    GP_TRY(gp_gl_check_current(gl, error));
    gl->call.GetFloatv(GL_VIEWPORT, viewport);
    if ((options & GLPICK_RECORD_BLENDED && recorder->pass->plan.pass_blended) ||
        !read_writes(recorder, &replay) || !is_in_view(recorder, viewport))
        return GLPICK_OK;
    GP_TRY(gp_guard_enter(gl, &guard, GP_RECORDED_DRAW, error));
    const glpick_status status = replay_guarded(recorder, &replay);
    gp_guard_leave(gl, &guard);
    return status;
}

/* Before the first draw, it is not yet known which framebuffer matters. */
glpick_status gp_follow_clear(gp_recorder *recorder, gp_clear clear) {
    const gp_gl *gl = gp_host_gl(recorder->host);
    const GLint framebuffer = clear.framebuffer ? (GLint)*clear.framebuffer
                                                : gp_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    GLboolean colors[4] = {0};
    gl->call.GetBooleanv(GL_COLOR_WRITEMASK, colors);
    if (!(colors[0] && colors[1] && colors[2] && draws_color(gl)))
        clear.buffers &= ~(GLbitfield)GL_COLOR_BUFFER_BIT;
    if (!recorder->any_in_view)
        clear.buffers &= GL_STENCIL_BUFFER_BIT;
    else if (framebuffer != recorder->framebuffer || recorder->framebuffer_is_shadows)
        clear.buffers = 0;
    if (!clear.buffers)
        return GLPICK_OK;
    const GLint stencil =
        clear.stencil ? *clear.stencil : gp_gl_integer(gl, GL_STENCIL_CLEAR_VALUE);
    gp_guard guard;
    GP_TRY(gp_guard_enter(gl, &guard, GP_RECORDED_DRAW, recorder->host->error));
    const glpick_status status =
        gp_host_pass_clear(recorder->pass, clear.buffers, stencil, host_scissor(&guard));
    gp_guard_leave(gl, &guard);
    return status;
}
