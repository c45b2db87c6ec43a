/* NOLINTBEGIN(bugprone-reserved-identifier): they ask for POSIX, and for files past 2 GiB */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(bugprone-reserved-identifier) */
#include "base/platform/files.h"

#include "base/ascii.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(GP_PATH_SIZE >= PATH_MAX, "realpath may write PATH_MAX bytes");

static gp_file_kind kind_of(int result, const struct stat *facts) {
    return result != 0 ? GP_FILE_ABSENT : S_ISREG(facts->st_mode) ? GP_FILE_REGULAR : GP_FILE_OTHER;
}

gp_file_kind gp_file_kind_of(const char *path) {
    struct stat facts;
    return kind_of(stat(path, &facts), &facts);
}

gp_file_kind gp_entry_kind_of(const char *path) {
    struct stat facts;
    return kind_of(lstat(path, &facts), &facts);
}

bool gp_file_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* access() alone would let the superuser into a folder that was made read-only. */
bool gp_folder_is_writable(const char *path) {
    struct stat facts;
    return access(path, W_OK) == 0 && stat(path, &facts) == 0 &&
           facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH);
}

bool gp_path_resolve(const char *path, char resolved[GP_PATH_SIZE]) {
    return realpath(path, resolved);
}

bool gp_folder_list(const char *folder, void (*take)(void *context, const char *name),
                    void *context) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));)
        take(context, entry->d_name);
    closedir(listing);
    return true;
}

static void take_spelling(void *name, const char *entry) {
    if (gp_ascii_equal(entry, name))
        memcpy(name, entry, strlen(entry) + 1);
}

void gp_folder_match_case(const char *folder, char *name) {
    (void)gp_folder_list(folder, take_spelling, name);
}

static void close_keeping_errno(int descriptor) {
    const int reason = errno;
    close(descriptor);
    errno = reason;
}

/* Takes over the descriptor, which may be -1. */
static FILE *stream_of(int descriptor, const char *mode) {
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        const int standard = descriptor;
        descriptor = fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close_keeping_errno(standard);
    }
    if (descriptor < 0)
        return NULL;
    FILE *stream = fdopen(descriptor, mode);
    if (!stream)
        close_keeping_errno(descriptor);
    return stream;
}

FILE *gp_file_open(const char *path, bool for_writing) {
    return stream_of(open(path, (for_writing ? O_WRONLY : O_RDONLY) | O_NOCTTY | O_CLOEXEC),
                     for_writing ? "wb" : "rb");
}

FILE *gp_file_open_regular(const char *path, uint64_t *size) {
    /* Merely opening a device can act on it, so the kind is checked before as well as after. */
    if (gp_file_kind_of(path) != GP_FILE_OTHER) {
        const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (descriptor < 0)
            return NULL;
        struct stat facts;
        if (kind_of(fstat(descriptor, &facts), &facts) == GP_FILE_REGULAR) {
            *size = (uint64_t)facts.st_size;
            return stream_of(descriptor, "rb");
        }
        close(descriptor);
    }
    errno = GP_NOT_REGULAR;
    return NULL;
}

FILE *gp_file_create(const char *path, const char *replaced) {
    struct stat old;
    if (replaced && (access(replaced, W_OK) != 0 || stat(replaced, &old) != 0))
        return NULL;
    const int descriptor =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaced ? 0600 : 0666);
    if (descriptor < 0)
        return NULL;
    /* Copies the owner and permissions as far as this user and file system allow. If the group
     * cannot be kept, the new group must not gain the old one's permissions. */
    if (replaced) {
        const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        (void)fchmod(descriptor, old.st_mode & (same_group ? 0777 : 0707));
    }
    FILE *stream = stream_of(descriptor, "wb");
    if (!stream)
        gp_file_remove(path);
    return stream;
}

bool gp_file_sync(FILE *stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL;
}

bool gp_file_rename(const char *from, const char *to) {
    if (rename(from, to) != 0)
        return false;
    char path[GP_PATH_SIZE];
    const int folder =
        gp_path_beside(to, ".", path) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
    return true;
}

void gp_file_remove(const char *path) {
    (void)unlink(path);
}

unsigned long gp_process_id(void) {
    return (unsigned long)getpid();
}
