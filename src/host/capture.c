/* Gets primitives back through transform feedback, so that a region misses none for being hidden
 * or smaller than a pixel. Their number is known only afterwards, so this cannot be asynchronous.
 */
#include "host/issue.h"
#include "host/pass.h"

enum { FIRST_CAPACITY = 16384, MOST_RECORDS = 1 << 24 };

typedef struct capturing {
    gp_host_pass *pass;
    gp_issuer issuer;
    GLuint feedback, buffer, query;
    size_t capacity;
    GLint host_feedback, host_buffer, host_indexed_buffer, host_query_buffer;
    GLint64 host_start, host_size;
} capturing;

/* A host's paused feedback needs us to use another object. Where there are none, it cannot pause.
 */
static void take_feedback(capturing *work) {
    const gp_gl *gl = work->issuer.gl;
    const gp_gl_table *call = &gl->call;
    work->host_buffer = gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    if (gp_gl_has(gl, GP_GL_FEEDBACK_OBJECTS)) {
        work->host_feedback = gp_gl_integer(gl, GL_TRANSFORM_FEEDBACK_BINDING);
        call->GenTransformFeedbacks(1, &work->feedback);
        call->BindTransformFeedback(GL_TRANSFORM_FEEDBACK, work->feedback);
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
    call->GenBuffers(1, &work->buffer);
    call->GenQueries(1, &work->query);
    call->Enable(GL_RASTERIZER_DISCARD);
}

static void give_feedback_back(const capturing *work) {
    const gp_gl_table *call = &work->issuer.gl->call;
    call->Disable(GL_RASTERIZER_DISCARD);
    if (work->feedback) {
        call->BindTransformFeedback(GL_TRANSFORM_FEEDBACK, (GLuint)work->host_feedback);
        call->DeleteTransformFeedbacks(1, &work->feedback);
    } else if (work->host_size) {
        call->BindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)work->host_indexed_buffer,
                              (GLintptr)work->host_start, (GLsizeiptr)work->host_size);
    } else {
        call->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)work->host_indexed_buffer);
    }
    call->BindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)work->host_buffer);
    if (work->host_query_buffer)
        call->BindBuffer(GL_QUERY_BUFFER, (GLuint)work->host_query_buffer);
    call->DeleteBuffers(1, &work->buffer);
    call->DeleteQueries(1, &work->query);
}

/* Gives how many records there were, which may be more than there was room for. */
static size_t record(capturing *work, const gp_draw *draw, const gp_variant *variant, size_t room) {
    const gp_gl_table *call = &work->issuer.gl->call;
    if (room > work->capacity) {
        work->capacity = room;
        call->BindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, work->buffer);
        call->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(room * sizeof(gp_record)), NULL,
                         GL_STREAM_READ);
    }
    GLuint count = 0;
    call->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, work->buffer);
    call->BeginQuery(GL_PRIMITIVES_GENERATED, work->query);
    call->BeginTransformFeedback(GL_POINTS);
    gp_issuer_draw(&work->issuer, draw, variant, 0);
    call->EndTransformFeedback();
    call->EndQuery(GL_PRIMITIVES_GENERATED);
    call->GetQueryObjectuiv(work->query, GL_QUERY_RESULT, &count);
    return count;
}

static glpick_status capture_draw(capturing *work, const gp_draw *draw,
                                  const gp_rectangle *window) {
    const gp_gl_table *call = &work->issuer.gl->call;
    glpick_error *error = work->issuer.error;
    const gp_variant *variant;
    GP_TRY(gp_issuer_bind(&work->issuer, draw, true, window, &variant));
    const size_t count = record(work, draw, variant, FIRST_CAPACITY);
    if (count > MOST_RECORDS)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT,
                       "host draw %u: the region needs %zu of its primitives, and the limit is %d",
                       draw->number, count, MOST_RECORDS);
    if (count > work->capacity)
        record(work, draw, variant, count);
    if (!count)
        return GLPICK_OK;
    const gp_record *records = call->MapBufferRange(
        GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)(count * sizeof *records), GL_MAP_READ_BIT);
    if (!records)
        return GP_FAIL(error, GLPICK_ERROR_GL, "the driver has no room for %zu primitives", count);
    gp_host_pass *pass = work->pass;
    const bool done =
        GP_RESERVE(&pass->allocator, pass->primitives, pass->primitives.count + count);
    for (size_t i = 0; done && i < count; i++)
        pass->primitives.count +=
            gp_decode_record(&pass->projection, &pass->draws, &records[i], (gp_vec2){0, 0},
                             &pass->primitives.items[pass->primitives.count]);
    call->UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return done ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

glpick_status gp_host_pass_capture(gp_host_pass *pass, gp_rectangle area, bool whole,
                                   unsigned dimensions) {
    gp_host *host = pass->host;
    if (!pass->draws.list.count || !gp_gl_has(gp_host_gl(host), GP_GL_DESKTOP))
        return GLPICK_OK;
    capturing work = {.pass = pass};
    GP_TRY(gp_issuer_begin(&work.issuer, host, &pass->draws, &pass->ctx->camera));
    /* Nothing is drawn into it, but GL wants a complete one. */
    work.issuer.gl->call.BindFramebuffer(GL_FRAMEBUFFER,
                                         host->id_pass->targets[GP_WHOLE_IDS].framebuffer);
    take_feedback(&work);
    glpick_status status = GLPICK_OK;
    for (size_t i = 0; status == GLPICK_OK && i < pass->draws.list.count; i++) {
        const gp_draw *draw = &pass->draws.list.items[i];
        if (draw->key.corners && gp_draw_answers_or_hides(draw) &&
            dimensions >> draw->key.dimension & 1 && gp_draw_may_reach(draw, pass->ctx, area))
            status = capture_draw(&work, draw, whole ? NULL : &area);
    }
    give_feedback_back(&work);
    gp_issuer_end(&work.issuer);
    return status;
}
