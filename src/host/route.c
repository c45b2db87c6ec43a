#include "host/route.h"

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
        .wireframe = replay->draw.wireframe && !corners,
        .clips_depth = gp_is_halved(projection)};
}

/* Leaves `records` NULL if this much detail cannot be had.
 *
 * A fragment whose depth was written can be matched only by its key. Where keys do not tell
 * primitives apart, a logarithmic depth is dropped for the primitive's own, which is in the same
 * order, and any other is known only as the mask has it. */
static glpick_status try_route(gp_replay *replay, bool corners, gp_route *found) {
    const gp_shader_traits *traits = &replay->program->traits;
    const gp_host_plan *plan = &replay->pass->plan;
    gp_variant_key key = key_for(replay, corners), other = key;
    const bool ours = corners && traits->last_stage == GP_VERTEX,
               keyed = gp_keys_primitives(gp_host_gl(replay->pass->host), traits, key),
               drops_depth = traits->logarithmic_depth && !keyed;
    key.takes_depth = traits->writes_depth && !drops_depth;
    *found = (gp_route){.masked = traits->discards || key.takes_depth || replay->alpha_test ||
                                  (ours && traits->cull_distances < 0)};
    if (key.takes_depth && ours && !keyed)
        return GLPICK_OK;
    other.clips_depth = other.wireframe = false;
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
        /* A shader's own layout of feedback would take the place of ours. */
        if (traits->lays_out_feedback && !ours)
            return GLPICK_OK;
        other.kind = GP_CAPTURES;
        GP_TRY(find_variant(replay, other, &found->captures));
        if (!found->captures)
            return GLPICK_OK;
    }
    replay->draw.detail = corners ? GP_CORNERS : GP_FRAGMENTS;
    replay->draw.emitted = traits->has[GP_GEOMETRY];
    replay->draw.cuts |= found->masked || (replay->clip_distances && !key.clip_distances);
    replay->draw.true_depth = traits->writes_depth && !traits->logarithmic_depth;
    return find_variant(replay, key, &found->records);
}

static glpick_status choose_route(gp_replay *replay, gp_route *found) {
    gp_host *host = replay->pass->host;
    const GLenum mode = replay->call->mode;
    const bool may_have_corners = gp_host_features(host) & GLPICK_HOST_CAN_NARROW &&
                                  mode != GL_PATCHES &&
                                  !(mode >= GLPICK_QUADS && mode <= GLPICK_POLYGON);
    *found = (gp_route){0};
    for (int corners = may_have_corners;
         replay->program->traits.usable && corners >= 0 && !found->records; corners--)
        GP_TRY(try_route(replay, corners, found));
    if (found->records)
        return GLPICK_OK;
    *found = (gp_route){.masked = true};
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

static glpick_status check_route(const gp_replay *replay, const gp_route *found) {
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
    if (replay->stencilled && draw->dimension != GLPICK_DIMENSION_FACE)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "points and lines cannot be picked under a stencil test");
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

glpick_status gp_find_route(gp_replay *replay, gp_route *found) {
    GP_TRY(choose_route(replay, found));
    return check_route(replay, found);
}
