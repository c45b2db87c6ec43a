#include "formats/files.h"

#include "formats/number.h"
#include "formats/utf8.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 1 << 20 };

static const char NOT_FOUND[] = "there is no such file";
static const char NOT_REGULAR[] = "it is not a regular file";
static const char OUTSIDE[] = "it is outside the model's folder";

static glpick_status read_all(gp_job *job, int file, bool report, gp_bytes *bytes,
                              const char **why) {
    for (size_t done = 0; done < bytes->size;) {
        const size_t left = bytes->size - done;
        const ssize_t got = read(file, bytes->start + done, left < READ_STEP ? left : READ_STEP);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0) {
            *why = got ? strerror(errno) : "it shrank while it was being read";
            return GLPICK_ERROR_IO;
        }
        done += (size_t)got;
        if (report)
            gp_job_progress(job, GP_READING_SHARE * (double)done / (double)bytes->size);
    }
    memset(bytes->start + bytes->size, 0, GP_TEXT_PADDING);
    return GLPICK_OK;
}

glpick_status gp_file_read(gp_job *job, const char *path, gp_bytes *bytes, const char **why) {
    *bytes = (gp_bytes){0};
    *why = NOT_REGULAR;
    /* Merely opening a device can act on it, and opening a pipe can block. */
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return GLPICK_ERROR_IO;
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) {
        *why = strerror(errno);
        return GLPICK_ERROR_IO;
    }
    glpick_status status;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        status = GLPICK_ERROR_IO;
    } else if ((uint64_t)facts.st_size > GP_MAX_FILE_SIZE ||
               (uint64_t)facts.st_size >= SIZE_MAX / 2) {
        *why = "it is larger than the limit of 16 GiB";
        status = GLPICK_ERROR_LIMIT;
    } else {
        bytes->size = (size_t)facts.st_size;
        bytes->start = gp_allocate(&job->allocator, bytes->size + GP_TEXT_PADDING, 1);
        *why = "out of memory";
        status =
            bytes->start ? read_all(job, file, path == job->path, bytes, why) : GP_NO_MEMORY(job);
    }
    close(file);
    if (status < 0) {
        gp_free(&job->allocator, bytes->start);
        *bytes = (gp_bytes){0};
    }
    return status;
}

const char *gp_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

gp_span gp_file_stem(const char *path) {
    const char *name = gp_file_name(path), *dot = strrchr(name, '.');
    return (gp_span){name, dot && dot != name ? (size_t)(dot - name) : strlen(name)};
}

bool gp_file_folder(const char *path, char folder[PATH_MAX]) {
    char given[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(given, sizeof given, "%.*s.", (int)(gp_file_name(path) - path), path) >=
            PATH_MAX ||
        !realpath(given, folder))
        return false;
    const size_t length = strlen(folder);
    if (length + 2 > PATH_MAX)
        return false;
    if (length > 1)
        memcpy(folder + length, "/", 2);
    return true;
}

static bool may_read(const gp_folder *folder, const char *resolved) {
    return folder->open || strncmp(resolved, folder->path, strlen(folder->path)) == 0;
}

/* Respells the parts of `path` from `part` on as the disk has them. */
static void match_case(const gp_folder *folder, char *path, char *part) {
    while (*part) {
        const size_t length = strcspn(part, "/");
        char parent[PATH_MAX];
        const char first = *part;
        *part = 0;
        DIR *listing =
            gp_file_folder(path, parent) && may_read(folder, parent) ? opendir(parent) : NULL;
        *part = first;
        if (!listing)
            return;
        for (const struct dirent *entry; (entry = readdir(listing));)
            if (strlen(entry->d_name) == length && strncasecmp(entry->d_name, part, length) == 0) {
                memcpy(part, entry->d_name, length);
                break;
            }
        closedir(listing);
        part += length + (part[length] == '/');
    }
}

static const char *try_name(const gp_folder *folder, const char *base, const char *name,
                            char found[PATH_MAX]) {
    char path[PATH_MAX];
    if (*name == '/')
        base = "";
    if (snprintf(path, sizeof path, "%s%s", base, name) >= PATH_MAX)
        return NOT_FOUND;
    if (!realpath(path, found)) {
        if (*base)
            match_case(folder, path, path + strlen(base));
        if (!realpath(path, found))
            return NOT_FOUND;
    }
    if (!may_read(folder, found))
        return OUTSIDE;
    struct stat facts;
    return stat(found, &facts) == 0 && S_ISREG(facts.st_mode) ? NULL : NOT_REGULAR;
}

const char *gp_file_find(const gp_folder *folder, const char *base, gp_span name,
                         char found[PATH_MAX]) {
    if (name.size >= 2 && name.start[0] == '"' && name.start[name.size - 1] == '"')
        name = (gp_span){name.start + 1, name.size - 2};
    if (!name.size || name.size >= PATH_MAX / 2 || memchr(name.start, 0, name.size))
        return NOT_FOUND;
    char written[PATH_MAX], usual[PATH_MAX];
    memcpy(written, name.start, name.size);
    written[name.size] = 0;
    usual[gp_utf8_repair(name.start, name.size, usual)] = 0;
    for (char *slash = usual; (slash = strchr(slash, '\\'));)
        *slash = '/';

    const char *why = try_name(folder, base, written, found);
    if (why == NOT_FOUND && strcmp(usual, written) != 0)
        why = try_name(folder, base, usual, found);
    const bool absolute = usual[0] == '/' || usual[1] == ':';
    if (why && absolute && !try_name(folder, base, gp_file_name(usual), found))
        return NULL;
    return why;
}
