/* Making a picker, and the calls that read or set its own state. */
#include "pick/picker.h"

#include "host/program.h"
#include "pick/hit_arrays.h"
#include "record/loader.h"

static glpick_status fill_picker(glpick_picker *picker, const glpick_picker_desc *desc,
                                 glpick_error *error) {
    glpick_picker_desc read = {0};
    if (desc)
        GP_TRY(GP_STRUCT_READ(glpick_picker_desc, &read, desc, error));
    GP_TRY(gp_check_flags(read.flags, GLPICK_PICKER_RESETS_STATE, "a picker", error));
    const int loaders =
        (read.loader != NULL) + (read.address_loader != NULL) + (read.context_loader != NULL);
    if (loaders > 1)
        return GP_FAIL_ARGUMENT(error,
                                "give only one of loader, address_loader and context_loader");
    if (!loaders)
        return GLPICK_OK;
    GP_TRY(gp_id_pass_create(picker->allocator, &read, &picker->pass, error));
    gp_bypass_record_loader(&picker->pass->gl.call);
    return GLPICK_OK;
}

glpick_picker *glpick_picker_create_with(glpick_scene *scene, const glpick_picker_desc *desc,
                                         glpick_error *error) {
    glpick_picker *picker = gp_scene_allocate(scene, sizeof *picker, error);
    if (!picker)
        return NULL;
    picker->scene = scene;
    picker->allocator = &scene->allocator;
    if (fill_picker(picker, desc, error) < 0) {
        gp_free(picker->allocator, picker);
        return NULL;
    }
    picker->cache.ctx = &picker->ctx;
    picker->host =
        (gp_host){.allocator = picker->allocator, .error = &picker->error, .id_pass = picker->pass};
    return picker;
}

glpick_picker *glpick_picker_create(glpick_scene *scene, glpick_gl_loader loader,
                                    glpick_error *error) {
    const glpick_picker_desc desc = {GLPICK_SIZED(glpick_picker_desc), .loader = loader};
    return glpick_picker_create_with(scene, &desc, error);
}

static void drop_gl(glpick_picker *picker, bool has_context) {
    gp_recorder_free(&picker->recorder, has_context);
    gp_requests_free(picker, has_context);
    gp_id_cache_free(&picker->cache, picker->allocator);
    gp_id_pass_destroy(picker->pass, has_context);
    picker->pass = picker->host.id_pass = NULL;
}

void glpick_picker_destroy(glpick_picker *picker) {
    if (!picker)
        return;
    gp_host_free(&picker->host);
    drop_gl(picker, true);
    GP_RELEASE(picker->allocator, picker->list.entries);
    GP_RELEASE(picker->allocator, picker->host_elements);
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

glpick_status gp_picker_look(glpick_picker *picker, const glpick_view *view, uint64_t layers,
                             uint32_t flags) {
    gp_query_context *ctx = &picker->ctx;
    glpick_view read;
    GP_TRY(GP_STRUCT_READ(glpick_view, &read, view, &picker->error));
    GP_TRY(gp_scene_update(picker->scene, &picker->error));
    if (!picker->has_camera || !gp_same_bytes(&read, &picker->view, sizeof read)) {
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
    if (picker->pass)
        gp_id_cache_turn_to(&picker->cache, &picker->view);
    return GLPICK_OK;
}

static glpick_status check_listed(glpick_picker *picker, size_t first, size_t count) {
    const size_t listed = picker->list.entries.count;
    if (first > listed || count > listed - first)
        return GP_FAIL_ARGUMENT(&picker->error, "hit %zu is out of range: the last list has %zu",
                                first > listed ? first : listed, listed);
    if (count && picker->list.revision != picker->scene->revision)
        return GP_FAIL(&picker->error, GLPICK_ERROR_STALE,
                       "the scene has changed since the list was made");
    return GLPICK_OK;
}

glpick_status glpick_picker_get_hit(glpick_picker *picker, size_t index, glpick_hit *hit) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    GP_TRY(gp_struct_check(hit, "glpick_hit", &picker->error));
    GP_TRY(check_listed(picker, index, 1));
    glpick_hit ours = {0};
    gp_list_hit(&picker->list, index, &ours);
    gp_struct_write(hit, &ours, sizeof ours);
    return GLPICK_OK;
}

glpick_status glpick_picker_get_hits(glpick_picker *picker, size_t first, size_t count,
                                     const glpick_hit_arrays *hits) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    glpick_hit_arrays arrays;
    GP_TRY(GP_STRUCT_READ(glpick_hit_arrays, &arrays, hits, &picker->error));
    GP_TRY(check_listed(picker, first, count));
    for (size_t i = 0; i < count; i++) {
        glpick_hit hit = {0};
        gp_list_hit(&picker->list, first + i, &hit);
        gp_store_hit(&arrays, i, &hit);
    }
    return GLPICK_OK;
}

uint32_t glpick_host_features(const glpick_picker *picker) {
    return picker ? gp_host_features(&picker->host) : 0;
}

glpick_status gp_picker_check_host(glpick_picker *picker) {
    if (!picker)
        return GLPICK_ERROR_ARGUMENT;
    if (!picker->pass)
        return GP_FAIL(&picker->error, GLPICK_ERROR_UNSUPPORTED,
                       "host draws need a picker with a GL context");
    return GLPICK_OK;
}

glpick_status gp_picker_check_list(glpick_picker *picker) {
    GP_TRY(gp_picker_check_host(picker));
    if (picker->recorder.active)
        return GP_FAIL(&picker->error, GLPICK_ERROR_STATE,
                       "this picker is recording: end that before it takes a list of draws");
    return GLPICK_OK;
}

glpick_status glpick_host_program_create(glpick_picker *picker, uint32_t gl_program,
                                         const glpick_host_sources *sources,
                                         glpick_host_program **program) {
    GP_TRY(gp_picker_check_host(picker));
    return gp_program_create(&picker->host, gl_program, sources, program);
}
