#include "host/pass.h"

#include "host/stages.h"
#include "host/targets.h"

/* A target's origin is on this grid, so that stipple patterns and the rasteriser's blocks of pixels
 * lie as they do in the host's framebuffer. */
enum { ORIGIN_STEP_PX = 32 };
enum { ALL_STENCIL_BITS = 0xff };

glpick_status gp_host_pass_look(gp_host_pass *pass, const glpick_view *view, bool upside_down) {
    gp_projection *projection = &pass->projection;
    const gp_camera *camera = &projection->camera;
    pass->view = *view;
    for (int column = 0; upside_down && column < 4; column++)
        pass->view.projection[4 * column + 1] *= -1;
    GP_TRY(gp_camera_from_view(&projection->camera, &pass->view, pass->host->error));
    /* A viewport with no pixels may come with any matrix, and nothing is drawn for it. */
    gp_affine to_eye = gp_affine_identity();
    (void)gp_affine_from_matrix(&to_eye, view->view);
    projection->w_per_depth =
        gp_length(gp_pull_back(gp_matrix_row(view->projection, 3), &to_eye).normal);
    projection->zero_to_one = view->flags & GLPICK_VIEW_ZERO_TO_ONE;
    projection->upside_down = upside_down;
    pass->greater_is_nearer =
        camera->perspective ? camera->window_depth.offset > 0 : camera->window_depth.normal.z < 0;
    return GLPICK_OK;
}

void gp_host_pass_box(const gp_host_pass *pass, GLint box[4]) {
    const int32_t *viewport = pass->view.viewport;
    box[0] = viewport[0] + pass->pixels.x;
    box[1] = viewport[1] + viewport[3] - pass->pixels.y - pass->pixels.height;
    box[2] = pass->pixels.width;
    box[3] = pass->pixels.height;
}

static void set_pixels(gp_host_pass *pass, gp_rectangle pixels) {
    GLint box[4];
    pass->pixels = pixels;
    gp_host_pass_box(pass, box);
    for (int i = 0; i < 2; i++)
        pass->origin[i] = (GLint)floor((double)box[i] / (int)ORIGIN_STEP_PX) * ORIGIN_STEP_PX;
}

glpick_status gp_host_pass_create(gp_host *host, const glpick_view *view, gp_host_plan plan,
                                  gp_host_pass **created) {
    for (int i = 0; i < 2; i++)
        if (fabs((double)view->viewport[i]) > GLPICK_MAX_VIEWPORT)
            return GP_FAIL(host->error, GLPICK_ERROR_UNSUPPORTED,
                           "host draws need a viewport that GL can have");
    gp_host_pass *pass = *created = gp_allocate_zeroed(host->allocator, 1, sizeof *pass);
    if (!pass)
        return GP_FAIL_MEMORY(host->error);
    pass->host = host;
    pass->allocator = gp_pool_start(&pass->pool, *host->allocator);
    pass->plan = plan;
    for (int i = 0; i < 4; i++)
        pass->viewport[i] = (GLfloat)view->viewport[i];
    pass->stamp = gp_id_pass_next_stamp(host->id_pass);
    host->epoch++;
    GP_TRY(gp_host_pass_look(pass, view, false));
    set_pixels(pass, plan.whole ? gp_viewport(&pass->projection.camera) : plan.area);
    return GLPICK_OK;
}

void gp_host_pass_destroy(gp_host_pass *pass, bool has_context) {
    if (!pass)
        return;
    const gp_gl_table *call = &gp_host_gl(pass->host)->call;
    if (has_context && pass->capture.buffer) {
        call->DeleteBuffers(1, &pass->capture.buffer);
        call->DeleteQueries(1, &pass->capture.query);
    }
    if (has_context && pass->capture.feedback)
        call->DeleteTransformFeedbacks(1, &pass->capture.feedback);
    gp_window_free(&pass->window, pass->host->id_pass, has_context);
    glpick_scene_destroy(pass->scene);
    gp_pool_free_all(&pass->pool);
    gp_free(pass->host->allocator, pass);
}

bool gp_host_pass_may_reach(const gp_host_pass *pass, gp_aabb bounds, const glpick_style *style) {
    const gp_camera *camera = &pass->projection.camera;
    const gp_rectangle area = pass->plan.area;
    const double margin = 1 + gp_max(style->point_size_px, style->line_width_px) / 2;
    gp_plane planes[6] = {camera->near_plane, camera->far_plane};
    gp_screen_rectangle(camera, (gp_vec2){area.x - margin, area.y - margin},
                        (gp_vec2){area.x + area.width + margin, area.y + area.height + margin},
                        planes + 2);
    for (size_t i = 0; i < GP_COUNT_OF(planes); i++) {
        const gp_plane plane = gp_pull_back(planes[i], &camera->to_raster);
        bool reaches = false;
        for (int corner = 0; corner < 8; corner++)
            reaches |= gp_plane_at(plane, gp_aabb_corner(bounds, corner)) >= 0;
        if (!reaches)
            return false;
    }
    return true;
}

static void clear(const gp_host_pass *pass, GLbitfield buffers, GLint stencil) {
    const gp_gl *gl = gp_host_gl(pass->host);
    if (buffers & GL_COLOR_BUFFER_BIT)
        gl->call.ClearBufferuiv(GL_COLOR, 0,
                                (const GLuint[]){0, 0, 0, pass->stamp << GP_ID_STAMP_SHIFT});
    if (buffers & GL_DEPTH_BUFFER_BIT)
        gl->call.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){pass->greater_is_nearer ? 0.0f : 1.0f});
    if (buffers & GL_STENCIL_BUFFER_BIT)
        gl->call.ClearBufferiv(GL_STENCIL, 0, &stencil);
}

/* Only a recording keeps the host's masks, and only it has a use for the stencil. */
static void clear_whatever_the_masks(const gp_host_pass *pass) {
    const gp_gl *gl = gp_host_gl(pass->host);
    if (!pass->recorded) {
        clear(pass, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, 0);
        return;
    }
    const GLint depth_mask = gp_gl_integer(gl, GL_DEPTH_WRITEMASK),
                stencil_mask = gp_gl_integer(gl, GL_STENCIL_WRITEMASK);
    const bool masked = (stencil_mask & ALL_STENCIL_BITS) != ALL_STENCIL_BITS;
    gl->call.DepthMask(GL_TRUE);
    if (masked)
        gl->call.StencilMaskSeparate(GL_FRONT, ALL_STENCIL_BITS);
    clear(pass, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
          gp_gl_integer(gl, GL_STENCIL_CLEAR_VALUE));
    gl->call.DepthMask(depth_mask != 0);
    if (masked)
        gl->call.StencilMaskSeparate(GL_FRONT, (GLuint)stencil_mask);
}

static glpick_status check_viewport(const gp_host_pass *pass) {
    const int32_t *viewport = pass->view.viewport;
    GLint most[2] = {0, 0};
    gp_host_gl(pass->host)->call.GetIntegerv(GL_MAX_VIEWPORT_DIMS, most);
    for (int i = 0; i < 2; i++)
        if (gp_max(viewport[2 + i], fabs((double)viewport[i])) > most[i])
            return GP_FAIL(pass->host->error, GLPICK_ERROR_UNSUPPORTED,
                           "host draws need a viewport that GL can have, within %dx%d", most[0],
                           most[1]);
    return GLPICK_OK;
}

/* The pixels that are drawn, as a scissor box in a record target. */
static void box_in_target(const gp_host_pass *pass, const GLint *within, GLint box[4]) {
    gp_host_pass_box(pass, box);
    for (int i = 0; i < 2; i++) {
        const double start = within ? gp_max(box[i], within[i]) : box[i],
                     end = gp_min(box[i] + box[2 + i],
                                  within ? (double)within[i] + within[2 + i] : HUGE_VAL);
        box[i] = (GLint)start - pass->origin[i];
        box[2 + i] = (GLint)gp_max(end - start, 0);
    }
}

glpick_status gp_host_pass_bind(gp_host_pass *pass, glpick_dimension dimension,
                                const GLint *within) {
    const gp_gl *gl = gp_host_gl(pass->host);
    const GLfloat *viewport = pass->viewport;
    GLint box[4];
    box_in_target(pass, NULL, box);
    if (!pass->opened)
        GP_TRY(check_viewport(pass));
    GP_TRY(gp_bind_record_target(pass->host, dimension, box[0] + box[2], box[1] + box[3]));
    gp_gl_viewport(gl, (const GLfloat[]){viewport[0] - (GLfloat)pass->origin[0],
                                         viewport[1] - (GLfloat)pass->origin[1], viewport[2],
                                         viewport[3]});
    if (!(pass->opened >> dimension & 1)) {
        gp_gl_scissor(gl, box);
        clear_whatever_the_masks(pass);
        pass->opened |= 1u << dimension;
    }
    box_in_target(pass, within, box);
    gp_gl_scissor(gl, box);
    return GLPICK_OK;
}

glpick_status gp_host_pass_clear(gp_host_pass *pass, GLbitfield buffers, GLint stencil,
                                 const GLint *within) {
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++)
        if (pass->opened >> dimension & 1) {
            GP_TRY(gp_host_pass_bind(pass, (glpick_dimension)dimension, within));
            clear(pass, buffers, stencil);
        }
    return GLPICK_OK;
}

static glpick_status read_layers(gp_host_pass *pass) {
    gp_host *host = pass->host;
    const gp_gl *gl = gp_host_gl(host);
    /* One pixel still shows whether passes run at all. */
    if (!pass->opened) {
        set_pixels(pass, (gp_rectangle){pass->plan.area.x, pass->plan.area.y, 1, 1});
        GP_TRY(gp_host_pass_bind(pass, GLPICK_DIMENSION_FACE, NULL));
    }
    GLint box[4];
    box_in_target(pass, NULL, box);
    size_t words[GP_DIMENSIONS] = {1, 1, 1};
    for (size_t i = 0; i < pass->draws.list.count; i++) {
        const gp_draw *draw = &pass->draws.list.items[i];
        const size_t needed = !draw->has_pixels ? 1
                              : draw->true_depth || (pass->recorded && !pass->plan.captures &&
                                                     draw->dimension == GLPICK_DIMENSION_FACE)
                                  ? gp_record_words(gl)
                              : draw->detail == GP_CORNERS ? GP_CAPTURED_WORDS
                                                           : 2;
        words[draw->dimension] = needed > words[draw->dimension] ? needed : words[draw->dimension];
    }
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        pass->window.layers[dimension].area = pass->pixels;
        if (!(pass->opened >> dimension & 1))
            continue;
        const gp_readback readback = {(glpick_dimension)dimension, pass->pixels, pass->stamp,
                                      .attachments = words[dimension]};
        host->id_pass->passes++;
        gl->call.BindFramebuffer(GL_READ_FRAMEBUFFER, host->targets[dimension].framebuffer);
        GP_TRY(gp_window_read(&pass->window, host->id_pass, readback, box, host->error));
    }
    return GLPICK_OK;
}

glpick_status gp_host_pass_read(gp_host_pass *pass) {
    const glpick_status status = pass->draws.list.count ? read_layers(pass) : GLPICK_OK;
    gp_trim_targets(pass->host);
    return status;
}
