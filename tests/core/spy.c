#include "spy.h"

#include <stdlib.h>
#include <string.h>

struct spy spy;

enum { COLOR_READ_FORMAT = 0x8B9B }; /* GL_IMPLEMENTATION_COLOR_READ_FORMAT, of OpenGL ES */

/* WebGL cannot map a buffer to change it, so a repainted readback goes through client memory. */
static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels) {
    GLint buffer = 0;
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &buffer);
    spy.reads++;
    spy.waits += !buffer;
    spy.narrow_reads += format == GL_RED_INTEGER;
    const size_t count = (size_t)width * (size_t)height;
    if (!spy.repaint || format != GL_RGBA_INTEGER) {
        glReadPixels(x, y, width, height, format, type, pixels);
        for (size_t i = 0; spy.repaint && format == GL_RED_INTEGER && i < count; i++) {
            uint32_t pixel[4] = {((uint32_t *)pixels)[i]};
            spy.repaint(pixel);
            ((uint32_t *)pixels)[i] = pixel[0];
        }
        return;
    }
    uint32_t(*ids)[4] = buffer ? test_allocate(count, sizeof *ids) : pixels;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glReadPixels(x, y, width, height, format, type, ids);
    for (size_t i = 0; i < count; i++)
        spy.repaint(ids[i]);
    if (!buffer)
        return;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)buffer);
    glBufferSubData(GL_PIXEL_PACK_BUFFER, (GLintptr)pixels, (GLsizeiptr)(count * sizeof *ids), ids);
    free(ids);
}

static void count_query(GLenum name) {
    static const GLenum slow[] = {GL_SCISSOR_BOX,    GL_DEPTH_WRITEMASK, GL_DEPTH_RANGE,
                                  GL_DEPTH_FUNC,     GL_COLOR_WRITEMASK, GL_PACK_ALIGNMENT,
                                  GL_PACK_ROW_LENGTH};
    spy.queries++;
    for (size_t i = 0; i < COUNT_OF(slow); i++)
        spy.slow_queries += name == slow[i];
    if (test_context_is_webgl())
        spy.slow_queries += name == GL_TRANSFORM_FEEDBACK_ACTIVE || name == GL_DEPTH_CLAMP ||
                            (name >= GL_CLIP_DISTANCE0 && name <= GL_CLIP_DISTANCE7);
}

static GLboolean is_enabled(GLenum name) {
    count_query(name);
    return glIsEnabled(name);
}

#define COUNTED(function, type)                                                                    \
    static void counted_##function(GLenum name, type values[]) {                                   \
        count_query(name);                                                                         \
        function(name, values);                                                                    \
    }
COUNTED(glGetBooleanv, GLboolean)
COUNTED(glGetDoublev, GLdouble)
COUNTED(glGetFloatv, GLfloat)

static void counted_glGetIntegerv(GLenum name, GLint values[]) {
    count_query(name);
    glGetIntegerv(name, values);
    if (spy.reads_only_rgba && name == COLOR_READ_FORMAT)
        values[0] = GL_RGBA_INTEGER;
}

static GLenum wait_for(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    spy.waits += timeout > 0;
    return spy.gpu_is_busy && !timeout ? GL_TIMEOUT_EXPIRED
                                       : glClientWaitSync(fence, flags, timeout);
}

static void get_fence(GLsync fence, GLenum name, GLsizei size, GLsizei *length, GLint *values) {
    glGetSynciv(fence, name, size, length, values);
    if (spy.gpu_is_busy && name == GL_SYNC_STATUS)
        *values = GL_UNSIGNALED;
}

static void *map_buffer(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    spy.waits += spy.gpu_is_busy && access & GL_MAP_READ_BIT;
    return glMapBufferRange(target, offset, size, access);
}

static void finish(void) {
    spy.waits++;
    glFinish();
}

glpick_gl_proc spy_loader(const char *name) {
    static const struct {
        const char *name;
        glpick_gl_proc function;
    } wrapped[] = {{"glReadPixels", (glpick_gl_proc)read_pixels},
                   {"glGetBooleanv", (glpick_gl_proc)counted_glGetBooleanv},
                   {"glGetDoublev", (glpick_gl_proc)counted_glGetDoublev},
                   {"glGetFloatv", (glpick_gl_proc)counted_glGetFloatv},
                   {"glGetIntegerv", (glpick_gl_proc)counted_glGetIntegerv},
                   {"glIsEnabled", (glpick_gl_proc)is_enabled},
                   {"glClientWaitSync", (glpick_gl_proc)wait_for},
                   {"glGetSynciv", (glpick_gl_proc)get_fence},
                   {"glMapBufferRange", (glpick_gl_proc)map_buffer},
                   {"glFinish", finish}};
    if (spy.missing && !strcmp(name, spy.missing))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(wrapped); i++)
        if (!strcmp(name, wrapped[i].name))
            return wrapped[i].function;
    return fixture.loader(name);
}

int spy_setup(void **state) {
    (void)state;
    spy = (struct spy){0};
    fixture = (struct fixture){
        .loader = fixture.loader, .scene = glpick_scene_create(NULL), .view = camera_o()};
    glpick_error error;
    fixture.picker = glpick_picker_create(fixture.scene, spy_loader, &error);
    assert_that(fixture.picker, "no picker: %s", error.message);
    spy = (struct spy){0};
    return 0;
}
