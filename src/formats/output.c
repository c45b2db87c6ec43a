#include "formats/output.h"

#include "formats/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 16, MAX_TEMPORARY_NAMES = 1000 };

struct gp_output {
    gp_job *job;
    int file;
    int failure; /* the first errno */
    size_t used;
    char target[PATH_MAX], folder[PATH_MAX], temporary[PATH_MAX + 64];
    char buffer[BUFFER_SIZE];
};

/* Returns NULL, or why it failed. */
static const char *open_temporary(gp_output *output, const char *path) {
    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    if (replaces && !S_ISREG(old.st_mode))
        return "it is not a regular file";
    if (replaces && (access(path, W_OK) != 0 || !realpath(path, output->target)))
        return strerror(errno);
    if (!replaces && snprintf(output->target, PATH_MAX, "%s", path) >= PATH_MAX)
        return strerror(ENAMETOOLONG);
    if (!gp_file_folder(output->target, output->folder))
        return strerror(errno);
    for (int attempt = 0; output->file < 0; attempt++) {
        (void)snprintf(output->temporary, sizeof output->temporary, "%s.glpick-%ld-%d.tmp",
                       output->folder, (long)getpid(), attempt);
        output->file = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                            replaces ? 0600 : 0666);
        if (output->file < 0 && (errno != EEXIST || attempt == MAX_TEMPORARY_NAMES))
            return strerror(errno);
    }
    /* As far as this user and file system allow. Another group must not gain the old one's. */
    if (replaces) {
        const bool same_group = fchown(output->file, old.st_uid, old.st_gid) == 0 ||
                                fchown(output->file, (uid_t)-1, old.st_gid) == 0;
        (void)fchmod(output->file, old.st_mode & (same_group ? 0777 : 0707));
    }
    return NULL;
}

glpick_status gp_output_open(gp_job *job, const char *path, gp_output **output) {
    gp_output *made = gp_allocate_zeroed(&job->allocator, 1, sizeof *made);
    if (!made)
        return GP_NO_MEMORY(job);
    made->job = job;
    made->file = -1;
    const char *why = open_temporary(made, path);
    if (why) {
        gp_free(&job->allocator, made);
        return GP_JOB_FAIL(job, GLPICK_ERROR_IO, NULL, "cannot write %s: %s", gp_file_name(path),
                           why);
    }
    *output = made;
    return GLPICK_OK;
}

static void write_through(gp_output *output, const char *bytes, size_t size) {
    while (size && !output->failure) {
        const ssize_t done = write(output->file, bytes, size);
        if (done > 0) {
            bytes += done;
            size -= (size_t)done;
        } else if (done == 0 || errno != EINTR) {
            output->failure = done ? errno : EIO;
        }
    }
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

void gp_output_scalar(gp_output *output, gp_scalar type, double value) {
    char bytes[8];
    gp_scalar_write(bytes, type, false, value);
    gp_output_bytes(output, bytes, gp_scalar_size(type));
}

/* Makes the rename outlast a power cut, where the file system can. */
static void sync_folder(const char *path) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

glpick_status gp_output_close(gp_output *output, glpick_status status) {
    if (status >= 0) {
        write_through(output, output->buffer, output->used);
        if (!output->failure && fsync(output->file) != 0 && errno != EINVAL)
            output->failure = errno;
    }
    if (close(output->file) != 0 && !output->failure)
        output->failure = errno;
    if (status >= 0 && !output->failure && rename(output->temporary, output->target) != 0)
        output->failure = errno;
    if (status >= 0 && output->failure)
        status = GP_JOB_FAIL(output->job, GLPICK_ERROR_IO, NULL, "cannot write %s: %s",
                             gp_file_name(output->target), strerror(output->failure));
    if (status < 0)
        unlink(output->temporary);
    else
        sync_folder(output->folder);
    gp_free(&output->job->allocator, output);
    return status;
}

glpick_status gp_output_file(gp_job *job, const char *path, gp_span bytes) {
    gp_output *output;
    GP_TRY(gp_output_open(job, path, &output));
    gp_output_bytes(output, bytes.start, bytes.size);
    return gp_output_close(output, GLPICK_OK);
}
