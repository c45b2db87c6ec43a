#include "host/draws.h"

#include "geometry/draw_modes.h"

static glpick_status check_features(const gp_host *host, const gp_draw *draw, bool base_vertex,
                                    glpick_error *error) {
    const glpick_host_draw *desc = &draw->desc;
    const bool restart = desc->index_type && desc->flags & GLPICK_HOST_RESTART;
    const struct {
        bool used;
        uint32_t feature;
        const char *name;
    } needs[] = {
        {draw->key.adjacency, GLPICK_HOST_CAN_ADJACENCY, "adjacency"},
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
    if (desc->mode > GL_PATCHES)
        return GP_FAIL_ARGUMENT(error, "unknown draw mode 0x%x", desc->mode);
    if (desc->mode >= GLPICK_QUADS && desc->mode <= GLPICK_POLYGON)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "quads and polygons are no core draw modes: add them as a scene mesh");
    if (desc->index_type &&
        !(desc->index_type >= GL_UNSIGNED_BYTE && gp_index_size(desc->index_type)))
        return GP_FAIL_ARGUMENT(error,
                                "the index type is 0x%x, not GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, "
                                "GL_UNSIGNED_INT or 0",
                                desc->index_type);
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
    if (patches != (desc->program->sources[GP_EVALUATION] != NULL))
        return GP_FAIL_ARGUMENT(error, "GL_PATCHES and tessellation shaders only go together");
    if (patches && desc->patch_vertices > (uint32_t)gp_gl_integer(gl, GL_MAX_PATCH_VERTICES))
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "this driver has no patches of %u vertices",
                       desc->patch_vertices);
    const bool has_default = !gp_gl_has(gl, GP_GL_DESKTOP) || gp_gl_has(gl, GP_GL_COMPATIBILITY);
    if (desc->vertex_array ? !gl->call.IsVertexArray(desc->vertex_array) : !has_default)
        return GP_FAIL_ARGUMENT(error, "%u is not a vertex array of this context",
                                desc->vertex_array);
    GLint deleted = GL_TRUE;
    if (gl->call.IsProgram(desc->program->name))
        gl->call.GetProgramiv(desc->program->name, GL_DELETE_STATUS, &deleted);
    if (deleted)
        return GP_FAIL(error, GLPICK_ERROR_STALE, "program %u has been deleted",
                       desc->program->name);
    return GLPICK_OK;
}

static glpick_status read_draw(const gp_host *host, const void *given, gp_draw *draw,
                               glpick_error *error) {
    glpick_host_draw *desc = &draw->desc;
    GP_TRY(GP_STRUCT_READ(glpick_host_draw, desc, given, error));
    GP_TRY(gp_style_read(desc->style, &draw->style, error));
    GP_TRY(check_values(host, desc, error));
    if (draw->style.flags & GLPICK_POINTS_OCCLUDE)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED, "a host draw's points cannot occlude");
    desc->instance_count = desc->instance_count ? desc->instance_count : 1;
    desc->patch_vertices = desc->patch_vertices ? desc->patch_vertices : 3;
    if (!desc->restart_index)
        desc->restart_index = gp_highest_index(gp_index_size(desc->index_type));
    const bool patches = desc->mode == GL_PATCHES;
    draw->discards = desc->program->sources[GP_FRAGMENT] != NULL;
    draw->key = (gp_variant_key){
        .dimension = (uint8_t)(patches ? desc->program->patch_dimension
                                       : gp_draw_mode_of((glpick_draw_mode)desc->mode)->dimension),
        .clip_distances = (uint8_t)desc->clip_distances,
        .adjacency = !patches && desc->mode >= GL_LINES_ADJACENCY,
        .corners = !patches && gp_host_features(host) & GLPICK_HOST_CAN_NARROW};
    return GLPICK_OK;
}

static glpick_status add_draw(gp_draws *draws, const gp_host *host, const gp_query_context *ctx,
                              const void *given, uint32_t number, glpick_error *error) {
    const gp_allocator *allocator = host->allocator;
    gp_draw draw = {.number = number, .first_call = draws->calls.count};
    const glpick_host_draw *desc = &draw.desc;
    GP_TRY(read_draw(host, given, &draw, error));
    const bool seen = gp_query_sees(ctx, &draw.style) &&
                      !(ctx->pass_blended && desc->flags & GLPICK_HOST_BLENDED);
    const glpick_host_range only = {desc->first, desc->count, desc->base_vertex};
    bool base_vertex = false;
    draw.call_count = desc->ranges ? desc->range_count : 1;
    for (uint32_t i = 0; i < draw.call_count; i++) {
        const gp_call call = {(uint32_t)draws->list.count, desc->ranges ? i : GLPICK_NONE,
                              desc->ranges ? desc->ranges[i] : only};
        if ((uint64_t)call.range.first + call.range.count > GLPICK_MAX_COUNT)
            return GP_FAIL(error, GLPICK_ERROR_LIMIT, "a range ends past %u", GLPICK_MAX_COUNT);
        if (call.range.base_vertex && !desc->index_type)
            return GP_FAIL_ARGUMENT(error, "a base vertex needs an index type");
        base_vertex |= call.range.base_vertex != 0;
        if (seen && !GP_PUSH(allocator, draws->calls, call))
            return GP_FAIL_MEMORY(error);
    }
    GP_TRY(check_features(host, &draw, base_vertex, error));
    GP_TRY(check_objects(gp_host_gl(host), desc, error));
    if (seen)
        gp_traits_join(&draws->traits, gp_style_traits(&draw.style, 1u << draw.key.dimension));
    if (draws->calls.count > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "out of IDs: over %u ranges", GLPICK_MAX_COUNT);
    return !seen || GP_PUSH(allocator, draws->list, draw) ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

glpick_status gp_draws_read(gp_draws *draws, const gp_host *host, const gp_query_context *ctx,
                            const glpick_host_draw *given, size_t count) {
    glpick_error *error = host->error, cause;
    if (count && !given)
        return GP_FAIL_ARGUMENT(error, "the draws are NULL");
    if (count > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "out of IDs: over %u draws", GLPICK_MAX_COUNT);
    for (uint32_t i = 0; i < count; i++) {
        const char *next = (const char *)given + (size_t)i * given->struct_size;
        if (memcmp(next, &given->struct_size, sizeof given->struct_size) != 0)
            return GP_FAIL_ARGUMENT(error, "host draw %u: its struct_size is not the first's", i);
        const glpick_status status = add_draw(draws, host, ctx, next, i, &cause);
        if (status < 0)
            return GP_FAIL(error, status, "host draw %u: %s", i, cause.message);
    }
    return GLPICK_OK;
}

void gp_draws_free(gp_draws *draws, const gp_allocator *allocator) {
    GP_RELEASE(allocator, draws->list);
    GP_RELEASE(allocator, draws->calls);
}

glpick_status gp_draws_check_narrowing(const gp_draws *draws, const gp_host *host) {
    for (size_t i = 0; i < draws->list.count; i++)
        if (gp_draw_answers(&draws->list.items[i]) &&
            !(gp_host_features(host) & GLPICK_HOST_CAN_NARROW))
            return GP_FAIL(host->error, GLPICK_ERROR_UNSUPPORTED,
                           "host draw %u: on OpenGL ES a host draw gives its object, instance and "
                           "position, but no vertices, edges, face numbers or hidden parts",
                           draws->list.items[i].number);
    return GLPICK_OK;
}

bool gp_draw_may_reach(const gp_draw *draw, const gp_query_context *ctx, gp_rectangle area) {
    const double *bounds = draw->desc.bounds;
    if (!bounds)
        return true;
    const gp_camera *camera = &ctx->camera;
    const gp_aabb aabb = {gp_vec3_load(bounds), gp_vec3_load(bounds + 3)};
    const double margin = 1 + gp_max(draw->style.point_size_px, draw->style.line_width_px) / 2;
    gp_plane planes[6] = {ctx->sources->planes[0], ctx->sources->planes[1]};
    gp_screen_rectangle(camera, (gp_vec2){area.x - margin, area.y - margin},
                        (gp_vec2){area.x + area.width + margin, area.y + area.height + margin},
                        planes + 2);
    for (size_t i = 0; i < GP_COUNT_OF(planes); i++) {
        const gp_plane plane = gp_pull_back(planes[i], &camera->to_raster);
        bool reaches = false;
        for (int corner = 0; corner < 8; corner++)
            reaches |= gp_plane_at(plane, gp_aabb_corner(aabb, corner)) >= 0;
        if (!reaches)
            return false;
    }
    return true;
}
