#include "formats/job.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WARNINGS = 50, MAX_SHOWN_PATH = 400 };

glpick_status gp_job_begin(gp_job *job, gp_allocator parent) {
    job->allocator = gp_pool_start(&job->pool, parent);
    return GP_ALLOCATED(job, gp_c_locale_begin(&job->locale));
}

void gp_job_end(gp_job *job) {
    gp_pool_free_all(&job->pool);
    gp_c_locale_end(&job->locale);
}

static size_t line_of(gp_span source, const char *at) {
    /* The end of the file belongs to its last line. */
    if (at == source.start + source.size && source.size)
        at--;
    size_t line = 1;
    for (const char *p = source.start; p < at; p++)
        line += *p == '\n' || (*p == '\r' && p[1] != '\n');
    return line;
}

static void compose(const gp_job *job, const char *at, const char *format, va_list arguments,
                    glpick_error *out) {
    char place[40] = "", cause[600], whole[MAX_SHOWN_PATH + sizeof place + sizeof cause + 8];
    if (at && job->binary)
        (void)snprintf(place, sizeof place, "byte %zu: ", (size_t)(at - job->source.start));
    else if (at)
        (void)snprintf(place, sizeof place, "line %zu: ", line_of(job->source, at));
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    const size_t length = strlen(job->path);
    const size_t skip = length > MAX_SHOWN_PATH ? length - MAX_SHOWN_PATH : 0;
    (void)snprintf(whole, sizeof whole, "%s%s: %s%s", skip ? "..." : "", job->path + skip, place,
                   cause);
    size_t used = 0;
    for (const char *rest = whole; *rest;) {
        char escaped[GP_ESCAPE_SIZE];
        const size_t size = gp_utf8_escape(&rest, GP_ESCAPE_MESSAGE, escaped);
        if (used + size >= sizeof out->message)
            break;
        memcpy(out->message + used, escaped, size);
        used += size;
    }
    out->message[used] = 0;
}

void gp_job_fail(gp_job *job, glpick_status status, const char *at, const char *format, ...) {
    if (!job->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    job->error->status = status;
    compose(job, at, format, arguments, job->error);
    va_end(arguments);
}

void gp_job_warn(gp_job *job, const char *at, const char *format, ...) {
    if (!job->warning || job->warning_count > MAX_WARNINGS)
        return;
    if (job->warning_count++ == MAX_WARNINGS) {
        format = "there are more warnings, which are not shown";
        at = NULL;
    }
    glpick_error text;
    va_list arguments;
    va_start(arguments, format);
    compose(job, at, format, arguments, &text);
    va_end(arguments);
    gp_c_locale_pause(&job->locale);
    job->warning(job->context, text.message);
    gp_c_locale_resume(&job->locale);
}

glpick_status gp_job_check_scene(gp_job *job, glpick_scene *scene, glpick_status status) {
    return status < 0 ? GP_JOB_FAIL(job, status, NULL, "%s", glpick_scene_error(scene)) : status;
}

void gp_job_progress(gp_job *job, double fraction) {
    if (!job->progress || !(fraction > job->fraction))
        return;
    job->fraction = fraction;
    gp_c_locale_pause(&job->locale);
    job->progress(job->context, fraction);
    gp_c_locale_resume(&job->locale);
}
