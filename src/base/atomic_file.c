#include "base/atomic_file.h"

enum { MAX_TEMPORARY_NAMES = 1000 };

static FILE *create_temporary(gp_atomic_file *file, bool replaces) {
    for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".glpick-%lu-%d.tmp", gp_process_id(), attempt);
        if (!gp_path_beside(file->target, name, file->temporary))
            break;
        FILE *stream = gp_file_create(file->temporary, replaces ? file->target : NULL);
        if (stream)
            return stream;
        if (errno != EEXIST)
            break;
    }
    file->temporary[0] = 0;
    return NULL;
}

bool gp_atomic_file_open(gp_atomic_file *file, const char *path, bool allow_devices) {
    *file = (gp_atomic_file){0};
    const gp_file_kind kind = gp_file_kind_of(path);
    const bool replaces = kind == GP_FILE_REGULAR;
    if (!(replaces ? gp_path_resolve(path, file->target) : gp_path_beside("", path, file->target)))
        return false;
    if (kind != GP_FILE_OTHER)
        file->stream = create_temporary(file, replaces);
    else if (allow_devices)
        file->stream = gp_file_open(path, true);
    else
        errno = GP_NOT_REGULAR;
    return file->stream;
}

bool gp_atomic_file_finish(gp_atomic_file *file) {
    if (!file->stream)
        return true;
    const bool written = !ferror(file->stream) && fflush(file->stream) == 0 &&
                         (!file->temporary[0] || gp_file_sync(file->stream));
    const int reason = errno;
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    if (!written)
        errno = reason;
    return written && closed;
}

bool gp_atomic_file_commit(gp_atomic_file *file) {
    const bool done = gp_atomic_file_finish(file) &&
                      (!file->temporary[0] || gp_file_rename(file->temporary, file->target));
    if (done)
        file->temporary[0] = 0;
    gp_atomic_file_discard(file);
    return done;
}

void gp_atomic_file_discard(gp_atomic_file *file) {
    const int reason = errno;
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary[0])
        gp_file_remove(file->temporary);
    file->stream = NULL;
    file->temporary[0] = 0;
    errno = reason;
}
