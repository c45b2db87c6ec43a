/* Records are large, so their targets hold only the pixels round the cursor, under a viewport that
 * is moved to suit. The mask cannot do that, since a host's fragment shader may read gl_FragCoord.
 * It has 8 bytes for each pixel of the host's framebuffer, and is made only if a draw needs it. */
#include "host/targets.h"

#include "host/stages.h"

/* Sizes are rounded up to these steps, so that a window that is being resized seldom moves them. */
enum { RECORD_STEP_PX = 64, MASK_STEP_PX = 128 };
enum { MOST_KEPT_PIXELS = 128 * 128 };

static int32_t grown(int32_t size, int32_t wanted, int32_t step, int32_t most) {
    const int32_t rounded = (wanted + step - 1) / step * step;
    return wanted <= size ? size : wanted <= most && rounded > most ? most : rounded;
}

static glpick_status check_size(const gp_host *host, int32_t width, int32_t height, int32_t most) {
    if (width > most || height > most)
        return GP_FAIL(host->error, GLPICK_ERROR_LIMIT,
                       "host draws need a %dx%d framebuffer here, and the driver's limit is %d",
                       width, height, most);
    return GLPICK_OK;
}

void gp_set_record_buffers(const gp_gl *gl, bool on) {
    GLenum buffers[GP_RECORD_WORDS];
    for (GLenum i = 0; i < GP_RECORD_WORDS; i++)
        buffers[i] = on ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    gl->call.DrawBuffers((GLsizei)gp_record_words(gl), buffers);
}

glpick_status gp_bind_record_target(gp_host *host, glpick_dimension dimension, int32_t width,
                                    int32_t height) {
    const gp_gl *gl = gp_host_gl(host);
    gp_record_target *target = &host->targets[dimension];
    if (!target->framebuffer) {
        gl->call.GenFramebuffers(1, &target->framebuffer);
        gl->call.GenRenderbuffers(GP_RECORD_WORDS + 1, target->renderbuffers);
    }
    gl->call.BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
    if (width <= target->width && height <= target->height)
        return GLPICK_OK;
    const GLint most = gp_gl_integer(gl, GL_MAX_RENDERBUFFER_SIZE);
    GP_TRY(check_size(host, width, height, most));
    width = grown(target->width, width, RECORD_STEP_PX, most);
    height = grown(target->height, height, RECORD_STEP_PX, most);
    target->width = target->height = 0;
    GP_TRY(gp_gl_size_target(gl, target->renderbuffers, gp_record_words(gl), GL_RGBA32UI, width,
                             height, host->error));
    gp_set_record_buffers(gl, true);
    target->width = width;
    target->height = height;
    return GLPICK_OK;
}

static void free_record_target(const gp_gl *gl, gp_record_target *target) {
    if (!target->framebuffer)
        return;
    gl->call.DeleteFramebuffers(1, &target->framebuffer);
    gl->call.DeleteRenderbuffers(GP_RECORD_WORDS + 1, target->renderbuffers);
    *target = (gp_record_target){0};
}

void gp_trim_targets(gp_host *host) {
    for (int i = 0; i < GP_DIMENSIONS; i++)
        if ((double)host->targets[i].width * host->targets[i].height > (double)MOST_KEPT_PIXELS)
            free_record_target(gp_host_gl(host), &host->targets[i]);
}

static glpick_status size_mask(gp_host *host, int32_t width, int32_t height) {
    static const GLenum FORMATS[2][3] = {{GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
                                         {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT}};
    const gp_gl *gl = gp_host_gl(host);
    const gp_gl_table *call = &gl->call;
    gp_mask_target *mask = &host->mask;
    const GLint host_texture = gp_gl_integer(gl, GL_TEXTURE_BINDING_2D),
                host_buffer = gp_gl_integer(gl, GL_PIXEL_UNPACK_BUFFER_BINDING);
    call->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int i = 0; i < 2; i++) {
        call->BindTexture(GL_TEXTURE_2D, mask->textures[i]);
        call->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        call->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        call->TexImage2D(GL_TEXTURE_2D, 0, (GLint)FORMATS[i][0], width, height, 0, FORMATS[i][1],
                         FORMATS[i][2], NULL);
    }
    call->BindTexture(GL_TEXTURE_2D, (GLuint)host_texture);
    call->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)host_buffer);
    call->DrawBuffers(1, &(GLenum){GL_NONE});
    call->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                               mask->textures[0], 0);
    mask->width = mask->height = 0;
    GP_TRY(gp_gl_check_target(gl, GL_R32UI, width, height, host->error));
    mask->width = width;
    mask->height = height;
    return GLPICK_OK;
}

/* Before OpenGL 4.1, a framebuffer is incomplete if it would read or draw a buffer that it lacks.
 */
static void make_mask(gp_host *host) {
    const gp_gl *gl = gp_host_gl(host);
    gp_mask_target *mask = &host->mask;
    const GLint host_framebuffer = gp_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING);
    gl->call.GenFramebuffers(1, &mask->framebuffer);
    gl->call.GenTextures(2, mask->textures);
    gl->call.GenVertexArrays(1, &mask->vertex_array);
    gl->call.BindFramebuffer(GL_READ_FRAMEBUFFER, mask->framebuffer);
    gl->call.ReadBuffer(GL_NONE);
    gl->call.BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)host_framebuffer);
}

glpick_status gp_bind_mask_target(gp_host *host, const int32_t needed[2], const int32_t wanted[2],
                                  int32_t exact_height, bool keys) {
    const gp_gl *gl = gp_host_gl(host);
    const gp_mask_target *mask = &host->mask;
    const GLuint location = gp_mask_location(gl);
    GLenum buffers[GP_MOST_TARGETS] = {GL_NONE};
    if (!mask->framebuffer)
        make_mask(host);
    gl->call.BindFramebuffer(GL_DRAW_FRAMEBUFFER, mask->framebuffer);
    if (needed[0] > mask->width ||
        (exact_height ? exact_height != mask->height : needed[1] > mask->height)) {
        const int32_t most = gl->max_texture_size;
        GP_TRY(check_size(host, needed[0], exact_height ? exact_height : needed[1], most));
        GP_TRY(size_mask(host,
                         grown(mask->width, (int32_t)gp_min(wanted[0], most), MASK_STEP_PX, most),
                         exact_height ? exact_height
                                      : grown(mask->height, (int32_t)gp_min(wanted[1], most),
                                              MASK_STEP_PX, most)));
    }
    /* The fixed functions refuse to draw while an integer buffer is so much as attached. */
    buffers[location] = keys ? GL_COLOR_ATTACHMENT0 + location : GL_NONE;
    gl->call.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + location,
                                  GL_TEXTURE_2D, keys ? mask->textures[1] : 0, 0);
    gl->call.DrawBuffers((GLsizei)location + 1, buffers);
    return GLPICK_OK;
}

/* The last two units are the least likely to be read by the host's vertex shader. */
void gp_lend_mask_units(const gp_host *host, gp_mask_units *units) {
    const gp_gl *gl = gp_host_gl(host);
    units->first = gp_gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 2;
    units->active = gp_gl_integer(gl, GL_ACTIVE_TEXTURE);
    for (int i = 0; i < 2; i++) {
        gl->call.ActiveTexture(GL_TEXTURE0 + (GLenum)(units->first + i));
        units->textures[i] = gp_gl_integer(gl, GL_TEXTURE_BINDING_2D);
        units->samplers[i] = gp_gl_integer(gl, GL_SAMPLER_BINDING);
        gl->call.BindTexture(GL_TEXTURE_2D, host->mask.textures[i]);
        gl->call.BindSampler((GLuint)(units->first + i), 0);
    }
}

void gp_return_mask_units(const gp_gl *gl, const gp_mask_units *units) {
    for (int i = 0; i < 2; i++) {
        gl->call.ActiveTexture(GL_TEXTURE0 + (GLenum)(units->first + i));
        gl->call.BindTexture(GL_TEXTURE_2D, (GLuint)units->textures[i]);
        gl->call.BindSampler((GLuint)(units->first + i), (GLuint)units->samplers[i]);
    }
    gl->call.ActiveTexture((GLenum)units->active);
}

void gp_free_targets(gp_host *host) {
    const gp_gl *gl = gp_host_gl(host);
    for (int i = 0; i < GP_DIMENSIONS; i++)
        free_record_target(gl, &host->targets[i]);
    if (!host->mask.framebuffer)
        return;
    gl->call.DeleteFramebuffers(1, &host->mask.framebuffer);
    gl->call.DeleteTextures(2, host->mask.textures);
    gl->call.DeleteVertexArrays(1, &host->mask.vertex_array);
}
