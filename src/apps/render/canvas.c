#include "render/canvas.h"

#include <string.h>

#define SAMPLES 4
#define SUPERSAMPLING 2

static GLint limit(const GladGLContext *gl, GLenum name) {
    GLint values[2] = {0};
    gl->GetIntegerv(name, values);
    return values[0];
}

static int max_drawn_side(const GladGLContext *gl) {
    const GLenum names[] = {GL_MAX_TEXTURE_SIZE, GL_MAX_VIEWPORT_DIMS};
    GLint side = limit(gl, GL_MAX_RENDERBUFFER_SIZE);
    for (size_t i = 0; i < GP_COUNT_OF(names); i++)
        if (limit(gl, names[i]) < side)
            side = limit(gl, names[i]);
    return side;
}

/* softpipe claims four samples, as OpenGL 3 says that it must, and then shades one. */
static bool can_multisample(const GladGLContext *gl) {
    const char *driver = (const char *)gl->GetString(GL_RENDERER);
    return limit(gl, GL_MAX_SAMPLES) >= SAMPLES && !(driver && strstr(driver, "softpipe"));
}

int canvas_max_side(const GladGLContext *gl) {
    return max_drawn_side(gl) / (can_multisample(gl) ? 1 : SUPERSAMPLING);
}

void canvas_release(canvas *target, const GladGLContext *gl) {
    gl->DeleteFramebuffers(3, (GLuint[]){target->drawing, target->resolved, target->color_only});
    gl->DeleteRenderbuffers(2, target->drawing_buffers);
    gl->DeleteTextures(2, (GLuint[]){target->resolved_color, target->resolved_depth});
    *target = (canvas){0};
}

static const struct {
    GLenum point, storage, format, type;
} attachments[2] = {
    {GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
};

static bool make_drawing(canvas *target, const GladGLContext *gl, int samples) {
    gl->GenFramebuffers(1, &target->drawing);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->drawing);
    gl->GenRenderbuffers(2, target->drawing_buffers);
    for (size_t i = 0; i < 2; i++) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, target->drawing_buffers[i]);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, attachments[i].storage,
                                           target->width * target->pixel_scale,
                                           target->height * target->pixel_scale);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i].point, GL_RENDERBUFFER,
                                    target->drawing_buffers[i]);
    }
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool make_resolved(canvas *target, const GladGLContext *gl) {
    GLuint *textures[2] = {&target->resolved_color, &target->resolved_depth};
    gl->GenFramebuffers(1, &target->resolved);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->resolved);
    for (size_t i = 0; i < 2; i++) {
        *textures[i] = gpu_texture(gl, GL_NEAREST, GL_NEAREST);
        gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)attachments[i].storage, target->width,
                       target->height, 0, attachments[i].format, attachments[i].type, NULL);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachments[i].point, GL_TEXTURE_2D, *textures[i],
                                 0);
    }
    const bool complete = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    gl->GenFramebuffers(1, &target->color_only);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->color_only);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             target->resolved_color, 0);
    return complete;
}

bool canvas_resize(canvas *target, const GladGLContext *gl, int width, int height,
                   glpick_error *error) {
    if (target->drawing && target->width == width && target->height == height)
        return true;
    canvas_release(target, gl);
    const bool multisample = can_multisample(gl);
    const bool supersample =
        !multisample && (width > height ? width : height) <= canvas_max_side(gl);
    target->width = width;
    target->height = height;
    target->pixel_scale = supersample ? SUPERSAMPLING : 1;
    const bool complete =
        make_drawing(target, gl, multisample ? SAMPLES : 0) && make_resolved(target, gl);
    if (gpu_check(gl, "making a framebuffer", NULL) && complete)
        return true;
    canvas_release(target, gl);
    return FAIL(error, GLPICK_ERROR_GL, "the driver cannot make a framebuffer of %dx%d", width,
                height);
}

void canvas_begin(const canvas *target, const GladGLContext *gl, bool antialiased) {
    const int scale = antialiased ? target->pixel_scale : 1;
    gl->BindFramebuffer(GL_FRAMEBUFFER, antialiased ? target->drawing : target->resolved);
    gl->Viewport(0, 0, target->width * scale, target->height * scale);
}

void canvas_finish(const canvas *target, const GladGLContext *gl) {
    const int width = target->width, height = target->height, scale = target->pixel_scale;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->drawing);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolved);
    gl->BlitFramebuffer(0, 0, width * scale, height * scale, 0, 0, width, height,
                        GL_COLOR_BUFFER_BIT, scale > 1 ? GL_LINEAR : GL_NEAREST);
    gl->BlitFramebuffer(0, 0, width * scale, height * scale, 0, 0, width, height,
                        GL_DEPTH_BUFFER_BIT, GL_NEAREST);
}

void framebuffer_read(const GladGLContext *gl, int x, int y, int width, int height,
                      size_t row_pixels, uint8_t *rgba) {
    gl->PixelStorei(GL_PACK_ROW_LENGTH, (GLint)row_pixels);
    gl->ReadPixels(x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    for (size_t top = 0, bottom = (size_t)height - 1; top < bottom; top++, bottom--) {
        uint8_t *a = &rgba[4 * row_pixels * top], *b = &rgba[4 * row_pixels * bottom];
        for (size_t i = 0; i < 4 * (size_t)width; i++) {
            const uint8_t kept = a[i];
            a[i] = b[i];
            b[i] = kept;
        }
    }
}
