/* Reading files, and finding those that a model refers to. */
#ifndef GP_FORMATS_FILES_H
#define GP_FORMATS_FILES_H

#include "base/platform/files.h"
#include "formats/job.h"

#define GP_MAX_FILE_SIZE (UINT64_C(16) << 30)
/* How much of a load's progress is the reading of its main file. */
#define GP_READING_SHARE 0.2

/* Bytes in the job's memory, followed by a 0. A file's are followed by GP_TEXT_PADDING zeros. */
typedef struct gp_bytes {
    char *start;
    size_t size;
} gp_bytes;

/* A model's folder, which its references to other files are relative to. */
typedef struct gp_folder {
    const char *path; /* absolute, without links, ending with a slash */
    bool unconfined;  /* files outside it may be read */
} gp_folder;

/* Reads a regular file. On failure `why` has the reason, and the caller reports it. Only lack of
 * memory is reported to the job here. */
glpick_status gp_file_read(gp_job *job, const char *path, gp_bytes *bytes, const char **why);
/* The folder that `path` is in, spelt as in gp_folder. On failure it sets errno. */
bool gp_file_folder(const char *path, char folder[GP_PATH_SIZE]);
/* The name without its extension. */
gp_span gp_file_stem(const char *path);

/* Finds the regular file that `name` refers to from the folder `base`. It allows for names from
 * other systems: backslashes, Latin-1, another case, and an absolute path on the author's disk to
 * a file that is now in `base`. Returns NULL on success, and otherwise the reason. */
const char *gp_file_find(const gp_folder *folder, const char *base, gp_span name,
                         char found[GP_PATH_SIZE]);

#endif
