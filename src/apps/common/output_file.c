#include "common/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEMPORARY_NAME_TRIES = 100 };

static bool fail_to_write(const char *path, glpick_error *error) {
    return FAIL(error, GLPICK_ERROR_IO, "%s: cannot write: %s", path, strerror(errno));
}

/* Creates a new file in the folder of `file->path`. Gives its descriptor, or -1 and errno. */
static int create_temporary(output_file *file) {
    const char *slash = strrchr(file->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - file->path) : 0;
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES; attempt++) {
        text name = {0};
        text_add_format(&name, "%.*s.glpick-%ld-%d.tmp", folder_length, file->path, (long)getpid(),
                        attempt);
        if (!name.data)
            return -1;
        const int descriptor = open(name.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            file->temporary_path = name.data;
            return descriptor;
        }
        const int reason = errno;
        text_free(&name);
        errno = reason;
        if (reason != EEXIST)
            break;
    }
    return -1;
}

/* `old` describes the file to be replaced, or is NULL. */
static FILE *open_temporary(output_file *file, const struct stat *old) {
    if (old && access(file->path, W_OK) != 0)
        return NULL;
    const int descriptor = create_temporary(file);
    if (descriptor < 0)
        return NULL;
    if (old)
        (void)fchmod(descriptor, old->st_mode & 0777);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        (void)close(descriptor);
    return stream;
}

bool output_file_open(output_file *file, const char *path, glpick_error *error) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool direct = exists && !S_ISREG(old.st_mode);
    /* Through a symbolic link, the file that it points to is the one to replace. */
    *file = (output_file){.path = exists && !direct ? realpath(path, NULL) : strdup(path)};
    if (file->path)
        file->stream = direct ? fopen(path, "wb") : open_temporary(file, exists ? &old : NULL);
    if (file->stream)
        return true;
    fail_to_write(path, error);
    output_file_discard(file);
    return false;
}

bool output_file_finish(output_file *file, glpick_error *error) {
    if (!file->stream)
        return true;
    const bool written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                         (!file->temporary_path || fsync(fileno(file->stream)) == 0);
    const int reason = errno;
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    if (!written)
        errno = reason;
    return (written && closed) || fail_to_write(file->path, error);
}

bool output_file_commit(output_file *file, glpick_error *error) {
    bool done = output_file_finish(file, error);
    if (done && file->temporary_path) {
        done = rename(file->temporary_path, file->path) == 0 || fail_to_write(file->path, error);
        if (done) {
            free(file->temporary_path);
            file->temporary_path = NULL;
        }
    }
    output_file_discard(file);
    return done;
}

void output_file_discard(output_file *file) {
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary_path)
        (void)unlink(file->temporary_path);
    free(file->temporary_path);
    free(file->path);
    *file = (output_file){0};
}

bool output_file_write_text(const char *path, const text *content, glpick_error *error) {
    if (content->failed)
        return FAIL_MEMORY(error);
    output_file file;
    if (!output_file_open(&file, path, error))
        return false;
    (void)fwrite(text_string(content), 1, content->length, file.stream);
    return output_file_commit(&file, error);
}
