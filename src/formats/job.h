/* One load or save: its memory, its messages and its progress. */
#ifndef GP_FORMATS_JOB_H
#define GP_FORMATS_JOB_H

#include "base/error.h"
#include "base/platform/c_locale.h"
#include "base/pool.h"

#include <glpick/formats.h>

/* A run of bytes that something else owns. */
typedef struct gp_span {
    const char *start;
    size_t size;
} gp_span;

typedef struct gp_job {
    gp_pool pool;
    gp_allocator allocator; /* the pool's: what it gives is freed when the job ends */
    glpick_error *error;
    const char *path; /* starts every message */
    gp_span source;   /* the file, in which messages give a line or a byte offset */
    bool binary;      /* messages give byte offsets, not lines */
    glpick_warning_fn warning;
    glpick_progress_fn progress;
    void *context;
    unsigned warning_count;
    double fraction;
    gp_c_locale locale;
} gp_job;

/* Between these the thread is in the C locale, except while a callback runs. */
glpick_status gp_job_begin(gp_job *job, gp_allocator parent);
void gp_job_end(gp_job *job);

/* `at` points into the job's source, or is NULL for a message about the whole file. */
void gp_job_fail(gp_job *job, glpick_status status, const char *at, const char *format, ...)
    GP_PRINTF(4);
void gp_job_warn(gp_job *job, const char *at, const char *format, ...) GP_PRINTF(3);
/* Passes on the status of a call on a scene, with the scene's message if it failed. */
glpick_status gp_job_check_scene(gp_job *job, glpick_scene *scene, glpick_status status);
/* Reports the fraction only if it has grown. */
void gp_job_progress(gp_job *job, double fraction);

#define GP_JOB_FAIL(job, status, at, ...) (gp_job_fail(job, status, at, __VA_ARGS__), (status))
#define GP_CORRUPT(job, at, ...) GP_JOB_FAIL(job, GLPICK_ERROR_FORMAT, at, __VA_ARGS__)
#define GP_REFUSE(job, ...) GP_JOB_FAIL(job, GLPICK_ERROR_UNSUPPORTED, NULL, __VA_ARGS__)
#define GP_TOO_LARGE(job, at, ...) GP_JOB_FAIL(job, GLPICK_ERROR_LIMIT, at, __VA_ARGS__)
#define GP_NO_MEMORY(job) GP_JOB_FAIL(job, GLPICK_ERROR_MEMORY, NULL, "out of memory")
/* The status of an allocation, from its result: a pointer or a bool. */
#define GP_ALLOCATED(job, done) ((done) ? GLPICK_OK : GP_NO_MEMORY(job))
/* GP_RESERVE and GP_PUSH in the job's memory, with a status for their result. */
#define GP_JOB_RESERVE(job, array, wanted)                                                         \
    GP_ALLOCATED(job, GP_RESERVE(&(job)->allocator, array, wanted))
#define GP_JOB_PUSH(job, array, ...)                                                               \
    GP_ALLOCATED(job, GP_PUSH(&(job)->allocator, array, __VA_ARGS__))

/* The arguments for "%.*s", cut to a length that suits a message. */
#define GP_QUOTE(span) (int)((span).size < 120 ? (span).size : 120), (span).start

#endif
