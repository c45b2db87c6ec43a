#include "host/capture.h"

enum { FIRST_CAPACITY = 16384, MOST_PRIMITIVES = 1 << 24 };

typedef struct capturing {
    gp_host_pass *pass;
    const gp_gl *gl;
    /* Ours gives a point for each primitive. The host's geometry shader gives each corner, and the
     * last has the whole record. */
    GLenum mode;
    size_t records_each;
    void (*issue)(const void *data);
    const void *data;
    GLint host_feedback, host_buffer, host_indexed_buffer, host_query_buffer;
    GLint64 host_start, host_size;
} capturing;

/* A host's paused feedback needs us to use another object. Where there are none, it cannot pause.
 */
static void take_feedback(capturing *work) {
    const gp_gl *gl = work->gl;
    const gp_gl_table *call = &gl->call;
    gp_capture *capture = &work->pass->capture;
    if (!capture->buffer) {
        call->GenBuffers(1, &capture->buffer);
        call->GenQueries(1, &capture->query);
        if (gp_gl_has(gl, GP_GL_FEEDBACK_OBJECTS))
            call->GenTransformFeedbacks(1, &capture->feedback);
    }
    work->host_buffer = gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    if (capture->feedback) {
        work->host_feedback = gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_BINDING);
        call->BindTransformFeedback(GL_TRANSFORM_FEEDBACK, capture->feedback);
    } else {
        call->GetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &work->host_indexed_buffer);
        call->GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_START, 0, &work->host_start);
        call->GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, 0, &work->host_size);
    }
    /* With a buffer bound there, the query's result would go into it. */
    if (gp_gl_has(gl, GP_GL_QUERY_BUFFER))
        work->host_query_buffer = gp_gl_integer(gl, GL_QUERY_BUFFER_BINDING);
    if (work->host_query_buffer)
        call->BindBuffer(GL_QUERY_BUFFER, 0);
}

static void give_feedback_back(const capturing *work) {
    const gp_gl_table *call = &work->gl->call;
    if (work->pass->capture.feedback)
        call->BindTransformFeedback(GL_TRANSFORM_FEEDBACK, (GLuint)work->host_feedback);
    else
        gp_gl_bind_range(work->gl, GL_TRANSFORM_FEEDBACK_BUFFER, 0, work->host_indexed_buffer,
                         work->host_start, work->host_size);
    call->BindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)work->host_buffer);
    if (work->host_query_buffer)
        call->BindBuffer(GL_QUERY_BUFFER, (GLuint)work->host_query_buffer);
}

/* Gives how many primitives there were, which may be more than there was room for. */
static size_t record(const capturing *work, size_t room) {
    const gp_gl_table *call = &work->gl->call;
    gp_capture *capture = &work->pass->capture;
    call->BindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, capture->buffer);
    if (room > capture->capacity) {
        capture->capacity = room;
        call->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(room * sizeof(gp_record)), NULL,
                         GL_STREAM_READ);
    }
    GLuint count = 0;
    call->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, capture->buffer);
    call->BeginQuery(GL_PRIMITIVES_GENERATED, capture->query);
    call->BeginTransformFeedback(work->mode);
    work->issue(work->data);
    call->EndTransformFeedback();
    call->EndQuery(GL_PRIMITIVES_GENERATED);
    call->GetQueryObjectuiv(capture->query, GL_QUERY_RESULT, &count);
    return count;
}

static glpick_status collect(const capturing *work) {
    const gp_gl_table *call = &work->gl->call;
    gp_host_pass *pass = work->pass;
    glpick_error *error = pass->host->error;
    const size_t count = record(work, FIRST_CAPACITY), each = work->records_each;
    if (count > MOST_PRIMITIVES / each)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT,
                       "the region needs %zu of its primitives, and the limit is %zu", count,
                       MOST_PRIMITIVES / each);
    if (count * each > pass->capture.capacity)
        record(work, count * each);
    if (!count)
        return GLPICK_OK;
    const gp_record *records =
        call->MapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                             (GLsizeiptr)(count * each * sizeof *records), GL_MAP_READ_BIT);
    if (!records)
        return GP_FAIL(error, GLPICK_ERROR_GL, "the driver has no room for %zu primitives", count);
    const bool done =
        GP_RESERVE(&pass->allocator, pass->primitives, pass->primitives.count + count);
    for (size_t i = 1; done && i <= count; i++)
        pass->primitives.count +=
            gp_decode_record(&pass->projection, &pass->draws, &records[i * each - 1],
                             (gp_vec2){0, 0}, &pass->primitives.items[pass->primitives.count]);
    call->UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

glpick_status gp_capture_draw(gp_host_pass *pass, gp_guard *guard, const gp_draw *draw,
                              void (*issue)(const void *data), const void *data) {
    static const GLenum MODES[GP_DIMENSIONS] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    const unsigned dimension = draw->emitted ? draw->dimension : GLPICK_DIMENSION_POINT;
    capturing work = {pass,        gp_host_gl(pass->host), MODES[dimension], dimension + 1, issue,
                      .data = data};
    /* Nothing is drawn into it, but GL wants a complete one. */
    work.gl->call.BindFramebuffer(GL_DRAW_FRAMEBUFFER,
                                  pass->host->id_pass->targets[GP_WHOLE_IDS].framebuffer);
    gp_guard_switch(work.gl, guard, GL_RASTERIZER_DISCARD, true);
    take_feedback(&work);
    const glpick_status status = collect(&work);
    give_feedback_back(&work);
    gp_guard_switch(work.gl, guard, GL_RASTERIZER_DISCARD, false);
    return status;
}
