#include "formats/files.h"

#include "base/utf8.h"
#include "formats/number.h"

enum { READ_STEP = 1 << 20 };

static const char NOT_FOUND[] = "there is no such file";
static const char OUTSIDE[] = "it is outside the model's folder";

static glpick_status read_all(gp_job *job, FILE *file, bool report, gp_bytes *bytes,
                              const char **why) {
    for (size_t done = 0; done < bytes->size;) {
        const size_t step = bytes->size - done < READ_STEP ? bytes->size - done : READ_STEP;
        if (fread(bytes->start + done, 1, step, file) != step) {
            *why = ferror(file) ? gp_file_reason(errno) : "it shrank while it was being read";
            return GLPICK_ERROR_IO;
        }
        done += step;
        if (report)
            gp_job_progress(job, GP_READING_SHARE * (double)done / (double)bytes->size);
    }
    memset(bytes->start + bytes->size, 0, GP_TEXT_PADDING);
    return GLPICK_OK;
}

glpick_status gp_file_read(gp_job *job, const char *path, gp_bytes *bytes, const char **why) {
    *bytes = (gp_bytes){0};
    uint64_t size;
    FILE *file = gp_file_open_regular(path, &size);
    if (!file) {
        *why = gp_file_reason(errno);
        return GLPICK_ERROR_IO;
    }
    glpick_status status = GLPICK_ERROR_LIMIT;
    if (size > GP_MAX_FILE_SIZE) {
        *why = "it is larger than the limit of 16 GiB";
    } else if (size >= SIZE_MAX / 2) {
        *why = "it is larger than a 32-bit program's limit of 2 GiB";
    } else {
        bytes->size = (size_t)size;
        bytes->start = gp_allocate(&job->allocator, bytes->size + GP_TEXT_PADDING, 1);
        *why = "out of memory";
        status =
            bytes->start ? read_all(job, file, path == job->path, bytes, why) : GP_NO_MEMORY(job);
    }
    (void)fclose(file);
    return status;
}

gp_span gp_file_stem(const char *path) {
    const char *name = gp_path_name(path);
    return (gp_span){name, (size_t)(gp_path_extension(path) - name)};
}

bool gp_file_folder(const char *path, char folder[GP_PATH_SIZE]) {
    char given[GP_PATH_SIZE];
    if (!gp_path_beside(path, ".", given) || !gp_path_resolve(given, folder))
        return false;
    const size_t length = strlen(folder);
    errno = ENAMETOOLONG;
    if (length + 2 > GP_PATH_SIZE)
        return false;
    if (folder[length - 1] != '/')
        memcpy(folder + length, "/", 2);
    return true;
}

static bool may_read(const gp_folder *folder, const char *resolved) {
    return folder->unconfined || strncmp(resolved, folder->path, strlen(folder->path)) == 0;
}

/* Respells the components of `path` from `component` on as the disk has them. */
static void match_case(const gp_folder *folder, char *path, char *component) {
    for (bool readable = true; readable && *component;) {
        char parent[GP_PATH_SIZE], *end = component + strcspn(component, "/");
        const char after = *end;
        *end = 0;
        readable = gp_file_folder(path, parent) && may_read(folder, parent);
        if (readable)
            gp_folder_match_case(parent, component);
        *end = after;
        component = after ? end + 1 : end;
    }
}

static const char *try_name(const gp_folder *folder, const char *base, const char *name,
                            char found[GP_PATH_SIZE]) {
    char path[GP_PATH_SIZE];
    if (gp_path_is_remote(name) && !may_read(folder, name))
        return OUTSIDE;
    if (!gp_path_beside(base, name, path))
        return NOT_FOUND;
    if (!gp_path_resolve(path, found)) {
        if (!gp_path_is_absolute(name))
            match_case(folder, path, path + strlen(base));
        if (!gp_path_resolve(path, found))
            return errno == GP_NOT_REGULAR ? gp_file_reason(errno) : NOT_FOUND;
    }
    if (!may_read(folder, found))
        return OUTSIDE;
    return gp_file_kind_of(found) == GP_FILE_REGULAR ? NULL : gp_file_reason(GP_NOT_REGULAR);
}

const char *gp_file_find(const gp_folder *folder, const char *base, gp_span name,
                         char found[GP_PATH_SIZE]) {
    if (name.size >= 2 && name.start[0] == '"' && name.start[name.size - 1] == '"')
        name = (gp_span){name.start + 1, name.size - 2};
    if (!name.size || name.size >= GP_PATH_SIZE / 2 || memchr(name.start, 0, name.size))
        return NOT_FOUND;
    char written[GP_PATH_SIZE], usual[GP_PATH_SIZE];
    memcpy(written, name.start, name.size);
    written[name.size] = 0;
    usual[gp_utf8_repair(name.start, name.size, usual)] = 0;
    for (char *slash = usual; (slash = strchr(slash, '\\'));)
        *slash = '/';

    const char *why = try_name(folder, base, written, found);
    if ((why == NOT_FOUND || (why && gp_path_is_remote(written))) && strcmp(usual, written) != 0)
        why = try_name(folder, base, usual, found);
    const bool absolute = usual[0] == '/' || usual[1] == ':';
    if (why && absolute && !try_name(folder, base, gp_path_name(usual), found))
        return NULL;
    return why;
}
