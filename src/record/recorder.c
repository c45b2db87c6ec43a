#include "record/recorder.h"

#include "base/platform/threads.h"
#include "host/replay.h"
#include "record/follow.h"

/* The loader's functions are given no picker, so they find the recording here. */
static GP_THREAD_LOCAL gp_recorder *current;
static gp_atomic link_count;

gp_recorder *gp_current_recorder(void) {
    return current;
}

void gp_note_link(void) {
    (void)gp_atomic_add(&link_count, 1);
}

static void stop(gp_recorder *recorder, bool has_context) {
    current = current == recorder ? NULL : current;
    gp_host_pass_destroy(recorder->pass, has_context);
    recorder->pass = NULL;
    recorder->active = false;
}

void gp_recorder_free(gp_recorder *recorder, bool has_context) {
    stop(recorder, has_context);
    if (recorder->host)
        GP_RELEASE(recorder->host->allocator, recorder->names);
}

void gp_recorder_begin(gp_recorder *recorder, gp_host *host) {
    stop(recorder, true);
    *recorder =
        (gp_recorder){host, true, .names = {recorder->names.items, 0, recorder->names.capacity}};
}

void gp_recorder_note(gp_recorder *recorder, glpick_status status) {
    if (status < 0 && recorder->failure.status == GLPICK_OK)
        recorder->failure = *recorder->host->error;
}

/* The faces' target is cleared now, since the first draw may be under conditional rendering. */
static glpick_status open_pass(gp_recorder *recorder) {
    gp_host_pass *pass = recorder->pass;
    const gp_gl *gl = gp_host_gl(recorder->host);
    recorder->view = pass->view;
    pass->recorded = true;
    if (pass->plan.captures || !pass->plan.area.width)
        return gp_gl_check_current(gl, recorder->host->error);
    gp_guard guard;
    GP_TRY(gp_guard_enter(gl, &guard, GP_RECORDED_DRAW, recorder->host->error));
    gp_guard_switch(gl, &guard, GL_RASTERIZER_DISCARD, false);
    const glpick_status status = gp_host_pass_bind(pass, GLPICK_DIMENSION_FACE, NULL);
    gp_guard_leave(gl, &guard);
    return status;
}

glpick_status gp_recorder_start(gp_recorder *recorder, gp_host_pass *pass, glpick_status status) {
    recorder->pass = pass;
    if (status == GLPICK_OK && current)
        status = GP_FAIL(recorder->host->error, GLPICK_ERROR_STATE,
                         "another picker is recording on this thread: end that recording first");
    if (status == GLPICK_OK)
        status = open_pass(recorder);
    current = current ? current : recorder;
    gp_recorder_note(recorder, status);
    return status;
}

static bool is_listening(const gp_recorder *recorder) {
    return recorder->active && recorder->failure.status == GLPICK_OK &&
           !(recorder->options & GLPICK_RECORD_SKIP) && recorder->pass->plan.area.width;
}

void gp_recorder_draw(gp_recorder *recorder, const glpick_draw_call *call) {
    if (recorder->active && !(recorder->options & GLPICK_RECORD_SKIP)) {
        glpick_error *error = recorder->host->error;
        const uint32_t number = (uint32_t)recorder->names.count;
        if (!GP_PUSH(recorder->host->allocator, recorder->names, recorder->name))
            gp_recorder_note(recorder, GP_FAIL_MEMORY(error));
        const long links = gp_atomic_load(&link_count);
        recorder->host->epoch += links != recorder->link_count;
        recorder->link_count = links;
        if (call && is_listening(recorder))
            gp_recorder_note(recorder,
                             gp_blame_draw(gp_follow_draw(recorder, call, number), number, error));
    }
    recorder->has_bounds = false;
}

void gp_recorder_clear(gp_recorder *recorder, gp_clear clear) {
    if (is_listening(recorder))
        gp_recorder_note(recorder, gp_follow_clear(recorder, clear));
}

void gp_recorder_refuse(gp_recorder *recorder, const char *function) {
    if (is_listening(recorder))
        gp_recorder_note(recorder, GP_FAIL(recorder->host->error, GLPICK_ERROR_UNSUPPORTED,
                                           "%s cannot be recorded: draw from arrays, or leave it "
                                           "out with GLPICK_RECORD_SKIP",
                                           function));
}

static glpick_status finish(gp_recorder *recorder) {
    glpick_error *error = recorder->host->error;
    const GLfloat *stray = recorder->stray_viewport;
    const int32_t *wanted = recorder->view.viewport;
    if (recorder->failure.status < 0) {
        *error = recorder->failure;
        return error->status;
    }
    if (recorder->any_stray && !recorder->any_in_view)
        return GP_FAIL_ARGUMENT(
            error,
            "no draw was in the view's viewport, %d, %d, %dx%d; the last was in "
            "%g, %g, %gx%g",
            wanted[0], wanted[1], wanted[2], wanted[3], (double)stray[0], (double)stray[1],
            (double)stray[2], (double)stray[3]);
    if (!recorder->pass->draws.list.count)
        return GLPICK_OK;
    gp_guard guard;
    GP_TRY(gp_guard_enter(gp_host_gl(recorder->host), &guard, GP_HOST_PASS, error));
    const glpick_status status = gp_host_pass_read(recorder->pass);
    gp_guard_leave(gp_host_gl(recorder->host), &guard);
    return status;
}

glpick_status gp_recorder_end(gp_recorder *recorder, gp_host_pass **pass) {
    const glpick_status status = finish(recorder);
    *pass = status == GLPICK_OK ? recorder->pass : NULL;
    if (*pass)
        recorder->pass = NULL;
    stop(recorder, true);
    return status;
}
