/* The ID pass for host draws.
 *
 * Only a scissor in a target as large as the host's gives the host's very pixels. A record is
 * large, so past a limit the target is a page that moves over the viewport. */
#include "host/pass.h"
#include "host/issue.h"

#define MOST_PIXELS (2560.0 * 1600)
enum { PAGE_PX = 1024 };

glpick_status gp_host_pass_begin(gp_host_pass *pass, gp_host *host, const gp_query_context *ctx,
                                 const glpick_view *view, const glpick_host_draw *draws,
                                 size_t count) {
    pass->host = host;
    pass->allocator = gp_pool_start(&pass->pool, *host->allocator);
    pass->ctx = ctx;
    pass->viewport_x = view->viewport[0];
    pass->viewport_y = view->viewport[1];
    /* A viewport with no pixels may come with any matrix, and nothing is drawn for it. */
    gp_affine to_eye = gp_affine_identity();
    (void)gp_affine_from_matrix(&to_eye, view->view);
    pass->projection = (gp_projection){
        &ctx->camera, gp_length(gp_pull_back(gp_matrix_row(view->projection, 3), &to_eye).normal),
        view->flags & GLPICK_VIEW_ZERO_TO_ONE, gp_gl_has(gp_host_gl(host), GP_GL_CLIP_CONTROL)};
    return gp_draws_read(&pass->draws, host, ctx, draws, count);
}

void gp_host_pass_free(gp_host_pass *pass, bool has_context) {
    if (!pass->host)
        return;
    gp_window_free(&pass->window, pass->host->id_pass, has_context);
    gp_draws_free(&pass->draws, pass->host->allocator);
    glpick_scene_destroy(pass->scene);
    gp_pool_free_all(&pass->pool);
}

static size_t record_words(const gp_host *host) {
    return gp_gl_has(gp_host_gl(host), GP_GL_DESKTOP) ? GP_RECORD_WORDS : 2;
}

static glpick_status size_target(gp_host *host, int32_t width, int32_t height) {
    const gp_gl *gl = gp_host_gl(host);
    const gp_gl_table *call = &gl->call;
    const GLuint words = (GLuint)record_words(host);
    if (!host->framebuffer) {
        call->GenFramebuffers(1, &host->framebuffer);
        call->GenRenderbuffers(GP_RECORD_WORDS + 1, host->renderbuffers);
    }
    call->BindFramebuffer(GL_FRAMEBUFFER, host->framebuffer);
    if (width <= host->width && height <= host->height)
        return GLPICK_OK;
    /* Views of several shapes should not take turns to reallocate it. */
    if (gp_max(width, host->width) * gp_max(height, host->height) <= MOST_PIXELS) {
        width = width > host->width ? width : host->width;
        height = height > host->height ? height : host->height;
    }
    GLenum attachments[GP_RECORD_WORDS];
    for (GLuint i = 0; i < words; i++)
        attachments[i] = GL_COLOR_ATTACHMENT0 + i;
    host->width = host->height = 0;
    GP_TRY(
        gp_gl_size_target(gl, host->renderbuffers, words, GL_RGBA32UI, width, height, host->error));
    call->DrawBuffers((GLsizei)words, attachments);
    host->width = width;
    host->height = height;
    return GLPICK_OK;
}

static bool takes_part(const gp_host_pass *pass, const gp_draw *draw, glpick_dimension dimension,
                       gp_rectangle area) {
    return draw->key.dimension == dimension && gp_draw_answers_or_hides(draw) &&
           gp_draw_may_reach(draw, pass->ctx, area);
}

/* `page` is the rectangle of the viewport's pixels that the target stands for. */
static glpick_status draw_page(gp_host_pass *pass, gp_issuer *issuer, gp_rectangle page,
                               glpick_dimension dimension) {
    gp_host *host = pass->host;
    const gp_gl *gl = issuer->gl;
    const gp_camera *camera = &pass->ctx->camera;
    const gp_rectangle area = gp_rectangle_within(pass->window.layers[dimension].area, page);
    const gp_draw *draw = pass->draws.list.items, *end = draw + pass->draws.list.count;
    while (draw != end && !takes_part(pass, draw, dimension, area))
        draw++;
    if (draw == end)
        return GLPICK_OK;

    GP_TRY(size_target(host, page.width, page.height));
    const int32_t bottom = page.y + page.height;
    const GLint scissor[4] = {area.x - page.x, bottom - area.y - area.height, area.width,
                              area.height};
    const bool greater_is_nearer =
        camera->perspective ? camera->window_depth.offset > 0 : camera->window_depth.normal.z < 0;
    gp_gl_viewport(gl, (const GLfloat[]){(GLfloat)-page.x, (GLfloat)(bottom - camera->height),
                                         (GLfloat)camera->width, (GLfloat)camera->height});
    const uint32_t stamp = gp_id_pass_next_stamp(host->id_pass);
    gp_id_pass_clear(host->id_pass, scissor, greater_is_nearer);
    for (; draw != end; draw++) {
        if (!takes_part(pass, draw, dimension, area))
            continue;
        /* A wide point reaches the area from outside it. */
        const gp_variant *variant;
        GP_TRY(gp_issuer_bind(issuer, draw, false,
                              dimension == GLPICK_DIMENSION_POINT ? NULL : &area, &variant));
        gp_issuer_draw(issuer, draw, variant, stamp);
    }
    host->id_pass->passes++;
    const gp_readback readback = {
        .layer = dimension, .area = area, .attachments = record_words(host)};
    return gp_window_read(&pass->window, host->id_pass, readback, scissor, host->error);
}

static glpick_status draw_pages(gp_host_pass *pass, gp_issuer *issuer, gp_rectangle area,
                                unsigned dimensions) {
    const gp_camera *camera = &pass->ctx->camera;
    const int32_t right = pass->viewport_x + (int32_t)camera->width;
    const int32_t top = pass->viewport_y + (int32_t)camera->height;
    const bool fits = right > 0 && top > 0 && (double)right * top <= MOST_PIXELS &&
                      gp_max(right, top) <= gp_gl_integer(issuer->gl, GL_MAX_RENDERBUFFER_SIZE);
    const int32_t width = fits ? right : PAGE_PX, height = fits ? top : PAGE_PX;
    const gp_rectangle at_origin = {-pass->viewport_x, top - height, width, height};
    for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        pass->window.layers[dimension].area = area;
        for (size_t i = 0; dimensions >> dimension & 1 && i < gp_page_count(area, at_origin); i++)
            GP_TRY(
                draw_page(pass, issuer, gp_page(area, at_origin, i), (glpick_dimension)dimension));
    }
    return GLPICK_OK;
}

static glpick_status check_viewport(const gp_host_pass *pass) {
    const gp_camera *camera = &pass->ctx->camera;
    GLint most[2] = {0, 0};
    gp_host_gl(pass->host)->call.GetIntegerv(GL_MAX_VIEWPORT_DIMS, most);
    if (gp_max(camera->width, fabs((double)pass->viewport_x)) > most[0] ||
        gp_max(camera->height, fabs((double)pass->viewport_y)) > most[1])
        return GP_FAIL(pass->host->error, GLPICK_ERROR_UNSUPPORTED,
                       "host draws need a viewport that GL can have, within %dx%d", most[0],
                       most[1]);
    return GLPICK_OK;
}

glpick_status gp_host_pass_draw(gp_host_pass *pass, gp_rectangle area, unsigned dimensions) {
    const gp_gl_table *call = &gp_host_gl(pass->host)->call;
    if (!pass->draws.list.count)
        return GLPICK_OK;
    gp_issuer issuer;
    GP_TRY(gp_issuer_begin(&issuer, pass->host, &pass->draws, &pass->ctx->camera));
    const bool controlled = pass->projection.zero_to_one && pass->projection.has_depth_control;
    issuer.clips_depth = pass->projection.zero_to_one && !controlled;
    if (controlled)
        call->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glpick_status status = check_viewport(pass);
    if (status == GLPICK_OK)
        status = draw_pages(pass, &issuer, area, dimensions);
    if (controlled)
        call->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    gp_issuer_end(&issuer);
    return status;
}
