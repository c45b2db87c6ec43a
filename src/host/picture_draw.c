/* Draws a picture's passes.
 *
 * Only a scissor in a target as large as the host's gives the host's very pixels. A record is
 * large, so past a limit the target is a page that moves over the viewport. */
#include "host/issue.h"
#include "host/picture.h"

#define MOST_PIXELS (2560.0 * 1600)
enum { PAGE_PX = 1024 };

static glpick_status size_target(gp_host *host, int32_t width, int32_t height) {
    const gp_gl *gl = gp_host_gl(host);
    const gp_gl_functions *call = &gl->call;
    const GLuint words = (GLuint)gp_record_words(host);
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
    const GLint host_renderbuffer = gp_gl_integer(gl, GL_RENDERBUFFER_BINDING);
    GLenum attachments[GP_RECORD_WORDS + 1];
    for (GLuint i = 0; i <= words; i++) {
        attachments[i] = i < words ? GL_COLOR_ATTACHMENT0 + i : GL_DEPTH_ATTACHMENT;
        call->BindRenderbuffer(GL_RENDERBUFFER, host->renderbuffers[i]);
        call->RenderbufferStorage(GL_RENDERBUFFER, i < words ? GL_RGBA32UI : GL_DEPTH_COMPONENT32F,
                                  width, height);
        call->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER,
                                      host->renderbuffers[i]);
    }
    call->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)host_renderbuffer);
    call->DrawBuffers((GLsizei)words, attachments);
    const GLenum status = call->CheckFramebufferStatus(GL_FRAMEBUFFER);
    host->width = host->height = 0;
    if (status != GL_FRAMEBUFFER_COMPLETE)
        return GP_FAIL(&host->picker->error, GLPICK_ERROR_GL,
                       "the driver refused a %dx%d framebuffer for host draws (status 0x%x)", width,
                       height, status);
    host->width = width;
    host->height = height;
    return GLPICK_OK;
}

/* The framebuffer pixels, from the bottom left, that the target stands for. */
typedef struct page {
    int32_t x, y, width, height;
} page;

static bool takes_part(const gp_picture *picture, const gp_draw *draw, glpick_dimension dimension,
                       gp_rectangle area) {
    return draw->key.dimension == dimension && gp_draw_answers_or_hides(draw) &&
           gp_draw_may_reach(draw, &picture->ctx, area);
}

static void read_later(const gp_picture *picture, gp_panel *readback, const GLint scissor[4]) {
    const gp_gl_functions *call = &gp_host_gl(picture->host)->call;
    const size_t words = gp_record_words(picture->host), bytes = gp_area(readback->area) * 16;
    call->GenBuffers(1, &readback->buffer);
    call->BindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
    call->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(words * bytes), NULL, GL_STREAM_READ);
    for (size_t i = 0; i < words; i++) {
        call->ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        call->ReadPixels(scissor[0], scissor[1], scissor[2], scissor[3], GL_RGBA_INTEGER,
                         /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL's way to give an offset */
                         GL_UNSIGNED_INT, (void *)(i * bytes));
    }
}

static glpick_status draw_panel(gp_picture *picture, gp_issuer *issuer, page place,
                                glpick_dimension dimension) {
    gp_host *host = picture->host;
    const gp_gl *gl = issuer->gl;
    const gp_camera *camera = &picture->ctx.camera;
    const int32_t left = picture->viewport_x - place.x, bottom = picture->viewport_y - place.y;
    const int32_t top = bottom + (int32_t)camera->height;
    const gp_rectangle area = gp_rectangle_within(
        picture->area, (gp_rectangle){-left, top - place.height, place.width, place.height});
    const gp_draw *draw = picture->draws.list.items, *end = draw + picture->draws.list.count;
    while (draw != end && !takes_part(picture, draw, dimension, area))
        draw++;
    if (draw == end)
        return GLPICK_OK;
    if (!GP_RESERVE(host->picker->allocator, picture->readbacks, picture->readbacks.count + 1))
        return GP_FAIL_MEMORY(issuer->error);

    GP_TRY(size_target(host, place.width, place.height));
    const GLint scissor[4] = {left + area.x, top - area.y - area.height, area.width, area.height};
    const bool greater_is_nearer =
        camera->perspective ? camera->window_depth.offset > 0 : camera->window_depth.normal.z < 0;
    gp_panel readback = {dimension, area, gp_id_pass_next_stamp(host->picker->pass), 0};
    gp_gl_viewport(gl, (const GLfloat[]){(GLfloat)left, (GLfloat)bottom, (GLfloat)camera->width,
                                         (GLfloat)camera->height});
    gp_gl_scissor(gl, scissor);
    gl->call.ClearBufferuiv(GL_COLOR, 0,
                            (const GLuint[]){0, 0, 0, readback.stamp << GP_ID_STAMP_SHIFT});
    gl->call.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){greater_is_nearer ? 0 : 1});
    gl->call.DepthFunc(greater_is_nearer ? GL_GREATER : GL_LESS);
    for (; draw != end; draw++) {
        if (!takes_part(picture, draw, dimension, area))
            continue;
        /* A wide point reaches the window from outside it. */
        const gp_variant *variant;
        GP_TRY(gp_issuer_bind(issuer, draw, false,
                              dimension == GLPICK_DIMENSION_POINT ? NULL : &area, &variant));
        gp_issuer_draw(issuer, draw, variant, readback.stamp);
    }
    read_later(picture, &readback, scissor);
    picture->readbacks.items[picture->readbacks.count++] = readback;
    host->picker->pass->passes++;
    return GLPICK_OK;
}

static int32_t round_down(int32_t value, int32_t step) {
    return value - (value % step + step) % step;
}

static glpick_status draw_pages(gp_picture *picture, gp_issuer *issuer, unsigned dimensions) {
    const gp_camera *camera = &picture->ctx.camera;
    const gp_rectangle area = picture->area;
    const int32_t right = picture->viewport_x + (int32_t)camera->width;
    const int32_t top = picture->viewport_y + (int32_t)camera->height;
    const bool fits = right > 0 && top > 0 && (double)right * top <= MOST_PIXELS &&
                      gp_max(right, top) <= gp_gl_integer(issuer->gl, GL_MAX_RENDERBUFFER_SIZE);
    page place = {0, 0, fits ? right : PAGE_PX, fits ? top : PAGE_PX};
    for (place.y = round_down(top - area.y - area.height, place.height); place.y < top - area.y;
         place.y += place.height)
        for (place.x = round_down(picture->viewport_x + area.x, place.width);
             place.x < picture->viewport_x + area.x + area.width; place.x += place.width)
            for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++)
                if (dimensions >> dimension & 1)
                    GP_TRY(draw_panel(picture, issuer, place, (glpick_dimension)dimension));
    return GLPICK_OK;
}

static glpick_status check_viewport(const gp_picture *picture) {
    const gp_camera *camera = &picture->ctx.camera;
    GLint most[2] = {0, 0};
    gp_host_gl(picture->host)->call.GetIntegerv(GL_MAX_VIEWPORT_DIMS, most);
    if (gp_max(camera->width, fabs((double)picture->viewport_x)) > most[0] ||
        gp_max(camera->height, fabs((double)picture->viewport_y)) > most[1])
        return GP_FAIL(&picture->host->picker->error, GLPICK_ERROR_UNSUPPORTED,
                       "host draws need a viewport that GL can have, within %dx%d", most[0],
                       most[1]);
    return GLPICK_OK;
}

glpick_status gp_picture_submit(gp_picture *picture, gp_rectangle area, unsigned dimensions) {
    const gp_gl_functions *call = &gp_host_gl(picture->host)->call;
    picture->area = area;
    if (!picture->draws.list.count)
        return GLPICK_OK;
    gp_issuer issuer;
    GP_TRY(gp_issuer_begin(&issuer, picture->host, &picture->draws, &picture->ctx.camera));
    const bool controlled = picture->zero_to_one && picture->has_depth_control;
    issuer.clips_depth = picture->zero_to_one && !controlled;
    if (controlled)
        call->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glpick_status status = check_viewport(picture);
    if (status == GLPICK_OK)
        status = draw_pages(picture, &issuer, dimensions);
    if (controlled)
        call->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    gp_issuer_end(&issuer);
    return status;
}
