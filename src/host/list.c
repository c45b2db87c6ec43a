#include "host/list.h"

#include "geometry/draw_modes.h"
#include "host/replay.h"

static glpick_status check_features(const gp_host *host, const glpick_host_draw *desc,
                                    bool base_vertex, glpick_error *error) {
    const bool restart = desc->index_type && desc->flags & GLPICK_HOST_RESTART;
    const struct {
        bool used;
        uint32_t feature;
        const char *name;
    } needs[] = {
        {desc->mode >= GL_LINES_ADJACENCY && desc->mode != GL_PATCHES, GLPICK_HOST_CAN_ADJACENCY,
         "adjacency"},
        {desc->mode == GL_PATCHES, GLPICK_HOST_CAN_PATCHES, "patches"},
        {base_vertex, GLPICK_HOST_CAN_BASE_VERTEX, "a base vertex"},
        {desc->base_instance != 0, GLPICK_HOST_CAN_BASE_INSTANCE, "a base instance"},
        {restart && desc->restart_index != gp_highest_index(gp_index_size(desc->index_type)),
         GLPICK_HOST_CAN_RESTART_INDEX, "a restart index other than the type's highest"},
        {desc->clip_distances != 0, GLPICK_HOST_CAN_CLIP_DISTANCES, "clip distances"},
    };
    for (size_t i = 0; i < GP_COUNT_OF(needs); i++)
        if (needs[i].used && !(gp_host_features(host) & needs[i].feature))
            return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "this context cannot draw with %s",
                           needs[i].name);
    return GLPICK_OK;
}

static glpick_status check_values(const gp_host *host, const glpick_host_draw *desc,
                                  glpick_error *error) {
    if (!desc->program || desc->program->host != host)
        return GP_FAIL_ARGUMENT(error, "the program is NULL, or of another picker");
    const glpick_draw_call call = {.mode = desc->mode, .index_type = desc->index_type};
    GP_TRY(gp_check_call(gp_host_gl(host), &call, error));
    if (desc->mode >= GLPICK_QUADS && desc->mode <= GLPICK_POLYGON)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "quads and polygons are no core draw modes: add them as a scene mesh");
    if (desc->instance_count > GLPICK_MAX_COUNT || desc->clip_distances >> GLPICK_MAX_CLIP_PLANES)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT,
                       "the limits are %u instances and %d clip distances", GLPICK_MAX_COUNT,
                       GLPICK_MAX_CLIP_PLANES);
    if (desc->range_count && !desc->ranges)
        return GP_FAIL_ARGUMENT(error, "range_count is set, but ranges is NULL");
    for (int i = 0; desc->bounds && i < 3; i++)
        if (!(desc->bounds[i] <= desc->bounds[3 + i]) || gp_first_not_finite(desc->bounds, 6) < 6)
            return GP_FAIL_ARGUMENT(error, "the bounds are NaN, infinite or out of order");
    return gp_check_flags(desc->flags,
                          GLPICK_HOST_RESTART | GLPICK_HOST_CLOCKWISE | GLPICK_HOST_BLENDED,
                          "a host draw", error);
}

/* What GL would answer with an error of its own. */
static glpick_status check_objects(const gp_gl *gl, const glpick_host_draw *desc,
                                   glpick_error *error) {
    const bool patches = desc->mode == GL_PATCHES;
    const gp_shader_traits *traits = &desc->program->traits;
    if (traits->has[GP_VERTEX] && patches != traits->has[GP_EVALUATION])
        return GP_FAIL_ARGUMENT(error, "GL_PATCHES and tessellation shaders only go together");
    if (patches && desc->patch_vertices > (uint32_t)gp_gl_integer(gl, GL_MAX_PATCH_VERTICES))
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "this driver has no patches of %u vertices",
                       desc->patch_vertices);
    const bool has_default = !gp_gl_has(gl, GP_GL_DESKTOP) || gp_gl_has(gl, GP_GL_COMPATIBILITY);
    if (desc->vertex_array ? !gl->call.IsVertexArray(desc->vertex_array) : !has_default)
        return GP_FAIL_ARGUMENT(error, "%u is not a vertex array of this context",
                                desc->vertex_array);
    return GLPICK_OK;
}

static glpick_status refresh(const gp_host *host, glpick_host_program *program,
                             glpick_error *error) {
    const gp_gl_table *call = &gp_host_gl(host)->call;
    const GLuint name = program->owners[GP_VERTEX];
    if (program->checked == host->epoch)
        return GLPICK_OK;
    if (!call->IsProgram(name) || gp_program_integer(call, name, GL_DELETE_STATUS))
        return GP_FAIL(error, GLPICK_ERROR_STALE, "program %u has been deleted", name);
    if (!gp_program_integer(call, name, GL_LINK_STATUS))
        return GP_FAIL(error, GLPICK_ERROR_STALE, "program %u has failed to link again", name);
    return gp_program_refresh(program) < 0 ? GP_FAIL_MEMORY(error) : GLPICK_OK;
}

static uint32_t range_count(const glpick_host_draw *desc) {
    return desc->ranges ? desc->range_count : 1;
}

static glpick_host_range range_of(const glpick_host_draw *desc, uint32_t i) {
    return desc->ranges ? desc->ranges[i]
                        : (glpick_host_range){desc->first, desc->count, desc->base_vertex};
}

static glpick_status read_draw(const gp_host *host, const void *given, gp_listed_draw *draw,
                               glpick_error *error) {
    glpick_host_draw *desc = &draw->desc;
    GP_TRY(GP_STRUCT_READ(glpick_host_draw, desc, given, error));
    GP_TRY(gp_style_read(desc->style, &draw->style, error));
    GP_TRY(check_values(host, desc, error));
    if (draw->style.flags & (GLPICK_POINTS_OCCLUDE | GLPICK_SOLID_POINTS))
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "a host draw's points cannot occlude");
    if (draw->style.flags & GLPICK_OVERLAY)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "only an object of the scene can be an overlay");
    desc->patch_vertices = desc->patch_vertices ? desc->patch_vertices : 3;
    if (!desc->restart_index)
        desc->restart_index = gp_highest_index(gp_index_size(desc->index_type));
    bool base_vertex = false;
    if (range_count(desc) > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "out of IDs: over %u ranges", GLPICK_MAX_COUNT);
    for (uint32_t i = 0; i < range_count(desc); i++) {
        const glpick_host_range range = range_of(desc, i);
        if ((uint64_t)range.first + range.count > GLPICK_MAX_COUNT)
            return GP_FAIL(error, GLPICK_ERROR_LIMIT, "a range ends past %u", GLPICK_MAX_COUNT);
        if (range.base_vertex && !desc->index_type)
            return GP_FAIL_ARGUMENT(error, "a base vertex needs an index type");
        base_vertex |= range.base_vertex != 0;
    }
    GP_TRY(check_features(host, desc, base_vertex, error));
    GP_TRY(refresh(host, desc->program, error));
    return check_objects(gp_host_gl(host), desc, error);
}

glpick_status gp_list_read(gp_draw_descs *draws, gp_host *host, const gp_query_context *ctx,
                           const glpick_host_draw *given, size_t count) {
    glpick_error *error = host->error;
    if (count && !given)
        return GP_FAIL_ARGUMENT(error, "the draws are NULL");
    if (count > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "out of IDs: over %u draws", GLPICK_MAX_COUNT);
    host->epoch++;
    for (uint32_t i = 0; i < count; i++) {
        const char *next = (const char *)given + (size_t)i * given->struct_size;
        if (memcmp(next, &given->struct_size, sizeof given->struct_size) != 0)
            return GP_FAIL_ARGUMENT(error, "host draw %u: its struct_size is not the first's", i);
        gp_listed_draw draw = {.number = i};
        GP_TRY(gp_blame_draw(read_draw(host, next, &draw, error), i, error));
        if (!gp_query_sees(ctx, &draw.style) || !range_count(&draw.desc) ||
            (ctx->pass_blended && draw.desc.flags & GLPICK_HOST_BLENDED))
            continue;
        const unsigned dimension = gp_replay_dimension(&draw.desc.program->traits, draw.desc.mode);
        gp_traits_join(&draws->traits, gp_style_traits(&draw.style, 1u << dimension));
        if (!GP_PUSH(host->allocator, draws->list, draw))
            return GP_FAIL_MEMORY(error);
    }
    return GLPICK_OK;
}

void gp_list_free(gp_draw_descs *draws, const gp_host *host) {
    GP_RELEASE(host->allocator, draws->list);
}

glpick_status gp_list_check_narrowing(const gp_draw_descs *draws, const gp_host *host) {
    for (size_t i = 0; i < draws->list.count; i++)
        if (!(draws->list.items[i].style.flags & GLPICK_UNPICKABLE) &&
            !(gp_host_features(host) & GLPICK_HOST_CAN_NARROW))
            return GP_FAIL(host->error, GLPICK_ERROR_UNSUPPORTED,
                           "host draw %u: on OpenGL ES a host draw gives its object, instance and "
                           "position, but no vertices, edges, face numbers or hidden parts",
                           draws->list.items[i].number);
    return GLPICK_OK;
}

/* The guard, and the state beyond it that a description sets. */
typedef struct issuer {
    gp_host_pass *pass;
    const gp_gl *gl;
    bool guarded;
    gp_guard guard;
    GLint cull_mode, front_face, restart_index, patch_vertices;
    GLfloat line_width, point_size;
} issuer;

static glpick_status enter(issuer *work) {
    const gp_gl *gl = work->gl;
    GP_TRY(gp_guard_enter(gl, &work->guard, GP_HOST_PASS, work->pass->host->error));
    work->guarded = true;
    gp_guard_switch(gl, &work->guard, GL_STENCIL_TEST, false);
    if (gp_gl_has(gl, GP_GL_COMPATIBILITY)) {
        gp_guard_switch(gl, &work->guard, GL_LINE_STIPPLE, false);
        gp_guard_switch(gl, &work->guard, GL_POINT_SPRITE, true);
    }
    work->cull_mode = gp_gl_integer(gl, GL_CULL_FACE_MODE);
    work->front_face = gp_gl_integer(gl, GL_FRONT_FACE);
    gl->call.GetFloatv(GL_LINE_WIDTH, &work->line_width);
    gl->call.LineWidth(1);
    if (gp_gl_has(gl, GP_GL_DESKTOP)) {
        GLint64 index = 0;
        gl->call.GetInteger64v(GL_PRIMITIVE_RESTART_INDEX, &index);
        work->restart_index = (GLint)index;
        gl->call.GetFloatv(GL_POINT_SIZE, &work->point_size);
        if (gp_gl_has(gl, GP_GL_FIXED_RESTART))
            gp_guard_switch(gl, &work->guard, GL_PRIMITIVE_RESTART_FIXED_INDEX, false);
    }
    if (gp_gl_has(gl, GP_GL_PATCHES))
        work->patch_vertices = gp_gl_integer(gl, GL_PATCH_VERTICES);
    if (work->pass->projection.has_depth_control)
        gl->call.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    return GLPICK_OK;
}

static void leave(issuer *work) {
    const gp_gl *gl = work->gl;
    if (!work->guarded)
        return;
    work->guarded = false;
    if (work->pass->projection.has_depth_control)
        gl->call.ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    if (gp_gl_has(gl, GP_GL_DESKTOP)) {
        gl->call.PrimitiveRestartIndex((GLuint)work->restart_index);
        gl->call.PointSize(work->point_size);
    }
    if (gp_gl_has(gl, GP_GL_PATCHES))
        gl->call.PatchParameteri(GL_PATCH_VERTICES, work->patch_vertices);
    gl->call.CullFace((GLenum)work->cull_mode);
    gl->call.FrontFace((GLenum)work->front_face);
    gl->call.LineWidth(work->line_width);
    gp_guard_leave(gl, &work->guard);
}

/* Without a buffer, GL would take the offset for an address. */
static glpick_status check_indices(const issuer *work, const glpick_host_draw *desc) {
    const GLint64 size = desc->index_type ? (GLint64)gp_index_size(desc->index_type) : 0;
    GLint64 bytes = 0;
    if (size && gp_gl_integer(work->gl, GL_ELEMENT_ARRAY_BUFFER_BINDING))
        work->gl->call.GetBufferParameteri64v(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE, &bytes);
    for (uint32_t i = 0; size && i < range_count(desc); i++) {
        const glpick_host_range range = range_of(desc, i);
        if (range.count && range.first + range.count > bytes / size)
            return GP_FAIL_ARGUMENT(
                work->pass->host->error,
                "it needs %u indices, and the element buffer of vertex array %u has %lld",
                range.first + range.count, desc->vertex_array, (long long)(bytes / size));
    }
    return GLPICK_OK;
}

static void set_state(issuer *work, const gp_listed_draw *draw) {
    const gp_gl *gl = work->gl;
    gp_guard *guard = &work->guard;
    const glpick_host_draw *desc = &draw->desc;
    const gp_shader_traits *traits = &desc->program->traits;
    const bool desktop = gp_gl_has(gl, GP_GL_DESKTOP);
    gp_guard_switch(gl, guard, GL_CULL_FACE, draw->style.cull != GLPICK_CULL_NONE);
    gl->call.CullFace(draw->style.cull == GLPICK_CULL_FRONT ? GL_FRONT : GL_BACK);
    gl->call.FrontFace(desc->flags & GLPICK_HOST_CLOCKWISE ? GL_CW : GL_CCW);
    if (gp_gl_has(gl, GP_GL_NATIVE))
        gp_guard_switch(gl, guard,
                        desktop ? GL_PRIMITIVE_RESTART : GL_PRIMITIVE_RESTART_FIXED_INDEX,
                        desc->index_type && desc->flags & GLPICK_HOST_RESTART);
    if (desktop) {
        gl->call.PrimitiveRestartIndex(desc->restart_index);
        gl->call.PointSize((GLfloat)draw->style.point_size_px);
        gp_guard_switch(gl, guard, GL_PROGRAM_POINT_SIZE,
                        traits->sets_point_size || !traits->has[GP_VERTEX]);
    }
    if (desc->mode == GL_PATCHES)
        gl->call.PatchParameteri(GL_PATCH_VERTICES, (GLint)desc->patch_vertices);
}

static void switch_clip_distances(issuer *work, uint32_t distances, bool on) {
    for (GLenum i = 0; i < GLPICK_MAX_CLIP_PLANES; i++)
        if (distances >> i & 1)
            gp_guard_switch(work->gl, &work->guard, GL_CLIP_DISTANCE0 + i, on);
}

/* A multi-draw's arrays last as long as the pass. False if memory runs out. */
static bool make_call(gp_host_pass *pass, const glpick_host_draw *desc, glpick_draw_call *call) {
    const size_t index_size = gp_index_size(desc->index_type), count = desc->range_count;
    *call = (glpick_draw_call){.mode = desc->mode,
                               .index_type = desc->index_type,
                               .instance_count = (int32_t)desc->instance_count,
                               .base_instance = desc->base_instance};
    if (!desc->ranges) {
        call->first = (int32_t)desc->first;
        call->count = (int32_t)desc->count;
        call->base_vertex = desc->base_vertex;
        call->offset = gp_gl_offset(desc->first * index_size);
        return true;
    }
    int32_t *numbers = gp_allocate(&pass->allocator, count, 3 * sizeof *numbers);
    const void **offsets = gp_allocate(&pass->allocator, count, sizeof *offsets);
    if (!numbers || !offsets)
        return false;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (int32_t)desc->ranges[i].first;
        numbers[count + i] = (int32_t)desc->ranges[i].count;
        numbers[2 * count + i] = desc->ranges[i].base_vertex;
        offsets[i] = gp_gl_offset(desc->ranges[i].first * index_size);
    }
    call->draw_count = (int32_t)count;
    call->firsts = numbers;
    call->counts = numbers + count;
    call->base_vertices = numbers + 2 * count;
    call->offsets = offsets;
    return true;
}

/* `prepare` runs outside the guard. So it finds the state that it last left, as an engine's state
 * cache expects, and whatever it sets cannot upset the pass. */
static glpick_status replay_draw(issuer *work, const gp_listed_draw *draw) {
    const gp_gl *gl = work->gl;
    gp_host_pass *pass = work->pass;
    const glpick_host_draw *desc = &draw->desc;
    const GLuint program = desc->program->owners[GP_VERTEX];
    gp_program_binding binding;
    glpick_draw_call call;
    if (desc->prepare)
        leave(work);
    gl->call.BindVertexArray(desc->vertex_array);
    gl->call.UseProgram(program);
    if (desc->prepare) {
        desc->prepare(desc->prepare_context);
        GP_TRY(enter(work));
        gl->call.BindVertexArray(desc->vertex_array);
        if (work->guard.binding.program != program)
            gl->call.UseProgram(program);
    }
    GP_TRY(gp_binding_save(gl, &binding, pass->host->error));
    GP_TRY(check_indices(work, desc));
    if (!make_call(pass, desc, &call))
        return GP_FAIL_MEMORY(pass->host->error);
    gp_replay replay = {pass,
                        &work->guard,
                        &call,
                        desc->program,
                        &binding,
                        {draw->style, gp_replay_dimension(&desc->program->traits, desc->mode),
                         draw->number, .clockwise = desc->flags & GLPICK_HOST_CLOCKWISE},
                        .depth_function = pass->greater_is_nearer ? GL_GREATER : GL_LESS,
                        .depth_test = true,
                        .depth_mask = true,
                        .shader_sizes_points = true,
                        .clip_distances = (uint8_t)desc->clip_distances};
    set_state(work, draw);
    switch_clip_distances(work, desc->clip_distances, true);
    const glpick_status status = gp_replay_draw(&replay);
    switch_clip_distances(work, desc->clip_distances, false);
    return status;
}

static bool takes_part(const gp_host_pass *pass, const gp_listed_draw *draw) {
    const double *bounds = draw->desc.bounds;
    const glpick_dimension dimension =
        gp_replay_dimension(&draw->desc.program->traits, draw->desc.mode);
    return gp_host_pass_wants(pass, dimension, &draw->style) &&
           (!bounds ||
            gp_host_pass_may_reach(pass, (gp_aabb){gp_vec3_load(bounds), gp_vec3_load(bounds + 3)},
                                   &draw->style));
}

glpick_status gp_list_replay(const gp_draw_descs *draws, gp_host_pass *pass) {
    issuer work = {pass, gp_host_gl(pass->host), .guarded = false};
    if (!draws->list.count || !pass->plan.area.width)
        return GLPICK_OK;
    pass->projection.has_depth_control =
        pass->projection.zero_to_one && gp_gl_has(work.gl, GP_GL_CLIP_CONTROL);
    GP_TRY(enter(&work));
    const gp_program_binding binding = work.guard.binding;
    const GLint vertex_array = work.guard.vertex_array;
    glpick_status status = GLPICK_OK;
    for (size_t i = 0; status == GLPICK_OK && i < draws->list.count; i++)
        if (takes_part(pass, &draws->list.items[i]))
            status = gp_blame_draw(replay_draw(&work, &draws->list.items[i]),
                                   draws->list.items[i].number, pass->host->error);
    if (status == GLPICK_OK)
        status = gp_host_pass_read(pass);
    leave(&work);
    gp_binding_restore(work.gl, &binding);
    work.gl->call.BindVertexArray((GLuint)vertex_array);
    return status;
}
