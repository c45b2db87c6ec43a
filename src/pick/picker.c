/* Making a picker, reading its queries, and the blocking picks. */
#include "pick/id_cache.h"

#define DEFAULT_RADIUS_PX 8

static glpick_status fill_picker(glpick_picker *picker, const glpick_picker_desc *desc,
                                 glpick_error *error) {
    glpick_picker_desc read = {0};
    if (desc)
        GP_TRY(GP_STRUCT_READ(glpick_picker_desc, &read, desc, error));
    if (read.flags & ~(uint32_t)GLPICK_PICKER_RESETS_STATE)
        return GP_FAIL_ARGUMENT(error, "unknown picker flags 0x%x", read.flags);
    const int loaders =
        (read.loader != NULL) + (read.address_loader != NULL) + (read.context_loader != NULL);
    if (loaders > 1)
        return GP_FAIL_ARGUMENT(error,
                                "give only one of loader, address_loader and context_loader");
    return loaders ? gp_id_pass_create(picker->allocator, &read, &picker->pass, error) : GLPICK_OK;
}

glpick_picker *glpick_picker_create_with(glpick_scene *scene, const glpick_picker_desc *desc,
                                         glpick_error *error) {
    if (!scene) {
        gp_error_set(error, GLPICK_ERROR_ARGUMENT, "the scene is NULL");
        return NULL;
    }
    glpick_picker *picker = gp_allocate_zeroed(&scene->allocator, 1, sizeof *picker);
    if (!picker) {
        (void)GP_FAIL_MEMORY(error);
        return NULL;
    }
    picker->scene = scene;
    picker->allocator = &scene->allocator;
    if (fill_picker(picker, desc, error) < 0) {
        gp_free(picker->allocator, picker);
        return NULL;
    }
    return picker;
}

glpick_picker *glpick_picker_create(glpick_scene *scene, glpick_gl_loader loader,
                                    glpick_error *error) {
    const glpick_picker_desc desc = {GLPICK_SIZED(glpick_picker_desc), .loader = loader};
    return glpick_picker_create_with(scene, &desc, error);
}

static void drop_gl(glpick_picker *picker, bool has_context) {
    gp_requests_free(picker, has_context);
    gp_id_cache_free(picker->allocator, picker->cache);
    gp_id_pass_destroy(picker->pass, has_context);
    picker->cache = NULL;
    picker->pass = NULL;
}

void glpick_picker_destroy(glpick_picker *picker) {
    if (!picker)
        return;
    if (picker->addition.release)
        picker->addition.release(picker->addition.data, picker->pass != NULL);
    drop_gl(picker, true);
    GP_RELEASE(picker->allocator, picker->list.entries);
    gp_free(picker->allocator, picker);
}

void glpick_picker_abandon_context(glpick_picker *picker) {
    if (picker)
        drop_gl(picker, false);
}

const char *glpick_picker_error(const glpick_picker *picker) {
    return picker ? picker->error.message : "the picker is NULL";
}

glpick_status glpick_picker_get_stats(glpick_picker *picker, glpick_stats *stats) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    GP_TRY(gp_struct_check(stats, "glpick_stats", &picker->error));
    const glpick_stats ours = {.id_passes = picker->pass ? picker->pass->passes : 0,
                               .triangles_drawn = picker->pass ? picker->pass->triangles : 0,
                               .cache_hits = picker->cache_hits};
    gp_struct_write(stats, &ours, sizeof ours);
    return GLPICK_OK;
}

glpick_status gp_check_flags(uint32_t flags, uint32_t known, glpick_error *error) {
    return flags & ~known
               ? GP_FAIL_ARGUMENT(error, "the flags 0x%x do not apply to this call", flags & ~known)
               : GLPICK_OK;
}

glpick_status gp_check_crease(double degrees, glpick_error *error) {
    if (!(degrees >= 0 && degrees <= 180))
        return GP_FAIL_ARGUMENT(error, "the crease angle is %g; it must be from 0 to 180 degrees",
                                degrees);
    return GLPICK_OK;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

glpick_status gp_picker_look(glpick_picker *picker, const glpick_view *view, uint64_t layers,
                             uint32_t flags) {
    gp_query_context *ctx = &picker->ctx;
    glpick_view read;
    GP_TRY(GP_STRUCT_READ(glpick_view, &read, view, &picker->error));
    GP_TRY(gp_top_level_update(picker->scene, &picker->error));
    if (!picker->has_camera || !same_bytes(&read, &picker->view, sizeof read)) {
        picker->has_camera = false;
        GP_TRY(gp_camera_from_view(&ctx->camera, &read, &picker->error));
        picker->view = read;
    } else if (picker->ctx_revision == picker->scene->revision &&
               ctx->layers == (layers ? layers : UINT64_MAX) &&
               ctx->pass_blended == ((flags & GLPICK_PASS_BLENDED) != 0)) {
        return GLPICK_OK;
    }
    gp_query_context_begin(ctx, picker->scene, layers, flags);
    picker->has_camera = true;
    picker->ctx_revision = picker->scene->revision;
    picker->epoch++;
    return GLPICK_OK;
}

static glpick_status check_query(const glpick_picker *picker, const glpick_query *query,
                                 glpick_error *error) {
    if (query->mode > GLPICK_PICK_AUTO && query->mode != GLPICK_PICK_OBJECT &&
        query->mode != GLPICK_PICK_GROUP)
        return GP_FAIL_ARGUMENT(
            error, "unknown pick mode %u; object and group combine with no other", query->mode);
    if (!isfinite(query->x) || !isfinite(query->y))
        return GP_FAIL_ARGUMENT(error, "the cursor is NaN or infinite");
    if (!(query->radius_px >= 0 && isfinite(query->radius_px)) &&
        query->radius_px != GLPICK_RADIUS_ZERO)
        return GP_FAIL_ARGUMENT(error, "the radius is negative, NaN or infinite");
    if ((unsigned)query->engine > GLPICK_ENGINE_RAY)
        return GP_FAIL_ARGUMENT(error, "unknown engine %d", (int)query->engine);
    if (query->engine == GLPICK_ENGINE_COLOR && !picker->pass)
        return GP_FAIL(error, GLPICK_ERROR_UNSUPPORTED,
                       "the colour engine needs a picker with a GL context");
    GP_TRY(gp_check_crease(query->crease_degrees, error));
    return gp_check_flags(query->flags, GLPICK_PASS_BLENDED | GLPICK_SUBPIXEL, error);
}

/* The kinds that a mode asks for, less those that nothing in the scene could give. */
static uint32_t possible_kinds(const gp_scene_traits *traits, uint32_t mode, bool primitives) {
    const bool *has = traits->has_dimension;
    if (primitives)
        return (has[0] ? GLPICK_PICK_POINT : 0u) | (has[1] ? GLPICK_PICK_LINE : 0u) |
               (has[2] ? GLPICK_PICK_FACE : 0u);
    return mode & (has[2]   ? GLPICK_PICK_AUTO
                   : has[1] ? GLPICK_PICK_POINT | GLPICK_PICK_LINE
                            : GLPICK_PICK_POINT);
}

glpick_status gp_picker_search(glpick_picker *picker, const glpick_view *view,
                               const glpick_query *query, gp_search *search, bool *by_color) {
    glpick_query read;
    GP_TRY(GP_STRUCT_READ(glpick_query, &read, query, &picker->error));
    GP_TRY(check_query(picker, &read, &picker->error));
    GP_TRY(gp_picker_look(picker, view, read.layers, read.flags));
    *by_color = picker->pass && read.engine != GLPICK_ENGINE_RAY;
    const gp_camera *camera = &picker->ctx.camera;
    const gp_vec2 at = gp_cursor_to_pixel(camera, read.x, read.y);
    const bool primitives = read.mode == GLPICK_PICK_PRIMITIVE || read.mode > GLPICK_PICK_AUTO;
    const double radius_px = gp_clamp(read.radius_px, 0, camera->width + camera->height);
    *search = (gp_search){.ctx = &picker->ctx,
                          .in_viewport = at.x >= 0 && at.y >= 0 && at.x < camera->width &&
                                         at.y < camera->height,
                          .mode = read.mode,
                          .kinds = possible_kinds(&picker->scene->traits, read.mode, primitives),
                          .primitives = primitives,
                          .wire_radius_px = read.radius_px == 0 ? DEFAULT_RADIUS_PX : radius_px,
                          .face_radius_px = radius_px,
                          .conditions = {read.crease_degrees, read.filter, read.filter_context},
                          .error = &picker->error};
    if (search->in_viewport) {
        search->x = (int32_t)at.x;
        search->y = (int32_t)at.y;
        search->cursor = read.flags & GLPICK_SUBPIXEL && !*by_color
                             ? at
                             : (gp_vec2){search->x + 0.5, search->y + 0.5};
    }
    return GLPICK_OK;
}

glpick_status gp_picker_answer(const gp_search *search, glpick_hit *hit) {
    gp_element best;
    GP_TRY(gp_search_best(search, &best));
    glpick_hit ours = {0};
    if (best.object)
        gp_element_hit(search->ctx, &best, &ours);
    gp_struct_write(hit, &ours, sizeof ours);
    return GLPICK_OK;
}

/* Gives the best hit, or with NULL, makes the list. */
static glpick_status pick(glpick_picker *picker, const glpick_view *view, const glpick_query *query,
                          glpick_hit *hit) {
    gp_search search;
    bool by_color;
    GP_TRY(gp_picker_search(picker, view, query, &search, &by_color));
    gp_cache_reader reader = {picker, &search};
    const gp_id_source ids = {gp_cached_buffer_at, &reader};
    const uint64_t passes = by_color ? picker->pass->passes : 0;
    search.ids = by_color ? &ids : NULL;
    GP_TRY(hit ? gp_picker_answer(&search, hit) : gp_list_search(&picker->list, &search));
    picker->cache_hits += by_color && picker->pass->passes == passes;
    return GLPICK_OK;
}

glpick_status glpick_pick(glpick_picker *picker, const glpick_view *view, const glpick_query *query,
                          glpick_hit *hit) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    GP_TRY(gp_struct_check(hit, "glpick_hit", &picker->error));
    hit->kind = GLPICK_MISS;
    return pick(picker, view, query, hit);
}

glpick_status glpick_pick_all(glpick_picker *picker, const glpick_view *view,
                              const glpick_query *query, size_t *count) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    if (!count)
        return GP_FAIL_ARGUMENT(&picker->error, "the place for the count is NULL");
    const glpick_status status = pick(picker, view, query, NULL);
    if (status < 0)
        picker->list.entries.count = 0;
    *count = picker->list.entries.count;
    return status;
}

glpick_status glpick_picker_get_hit(glpick_picker *picker, size_t index, glpick_hit *hit) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    const gp_hit_list *list = &picker->list;
    GP_TRY(gp_struct_check(hit, "glpick_hit", &picker->error));
    if (index >= list->entries.count)
        return GP_FAIL_ARGUMENT(&picker->error, "hit %zu is out of range: the last list has %zu",
                                index, list->entries.count);
    if (list->revision != picker->scene->revision)
        return GP_FAIL(&picker->error, GLPICK_ERROR_STALE,
                       "the scene has changed since the list was made");
    glpick_hit ours = {0};
    gp_list_hit(list, index, &ours);
    gp_struct_write(hit, &ours, sizeof ours);
    return GLPICK_OK;
}
