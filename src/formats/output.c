#include "formats/output.h"

#include "base/atomic_file.h"

#include <stdarg.h>

enum { BUFFER_SIZE = 1 << 16 };

/* Most writes are of four bytes. A call of fwrite takes 25 ns with glibc, which would be most of
 * the time of a binary save, so they are gathered here first. */
struct gp_output {
    gp_job *job;
    gp_atomic_file file;
    int failure; /* the first errno */
    size_t used;
    char buffer[BUFFER_SIZE];
};

static glpick_status fail_to_write(gp_job *job, const char *path, int code) {
    return GP_JOB_FAIL(job, GLPICK_ERROR_IO, NULL, "cannot write %.200s: %s", gp_path_name(path),
                       gp_file_reason(code));
}

glpick_status gp_output_open(gp_job *job, const char *path, gp_output **output) {
    gp_output *made = gp_allocate_zeroed(&job->allocator, 1, sizeof *made);
    if (!made)
        return GP_NO_MEMORY(job);
    made->job = job;
    *output = made;
    return gp_atomic_file_open(&made->file, path, false) ? GLPICK_OK
                                                         : fail_to_write(job, path, errno);
}

static void write_through(gp_output *output, const char *bytes, size_t size) {
    if (!output->failure && fwrite(bytes, 1, size, output->file.stream) != size)
        output->failure = errno ? errno : EIO;
}

void gp_output_bytes(gp_output *output, const void *bytes, size_t size) {
    if (size > BUFFER_SIZE - output->used) {
        write_through(output, output->buffer, output->used);
        output->used = 0;
    }
    if (size > BUFFER_SIZE) {
        write_through(output, bytes, size);
    } else if (size) {
        memcpy(output->buffer + output->used, bytes, size);
        output->used += size;
    }
}

void gp_output_print(gp_output *output, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gp_output_bytes(output, text, strlen(text));
}

void gp_output_number(gp_output *output, double value, gp_number_style style) {
    char text[GP_NUMBER_SIZE];
    gp_output_bytes(output, text, gp_format_number(value, style, text));
}

void gp_output_scalar(gp_output *output, gp_scalar type, double value) {
    char bytes[8];
    gp_scalar_write(bytes, type, false, value);
    gp_output_bytes(output, bytes, gp_scalar_size(type));
}

glpick_status gp_output_close(gp_output *output, glpick_status status) {
    if (status >= 0) {
        write_through(output, output->buffer, output->used);
        if (output->failure || !gp_atomic_file_commit(&output->file))
            status = fail_to_write(output->job, output->file.target,
                                   output->failure ? output->failure : errno);
    }
    gp_atomic_file_discard(&output->file);
    gp_free(&output->job->allocator, output);
    return status;
}
