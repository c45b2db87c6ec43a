/* The file system. A function that fails leaves the cause in errno.
 *
 * Streams are binary. None ever takes the descriptor of a standard stream that is closed, since
 * what the program prints would then go into the file. */
#ifndef GP_BASE_PLATFORM_FILES_H
#define GP_BASE_PLATFORM_FILES_H

#include "base/platform/paths.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* A value of errno for a folder, a pipe or a device where a regular file is needed. */
enum { GP_NOT_REGULAR = -1 };

static inline const char *gp_file_reason(int code) {
    return code == GP_NOT_REGULAR ? "it is not a regular file"
           : code == EBUSY        ? "another program is using it"
                                  : strerror(code);
}

typedef enum gp_file_kind { GP_FILE_ABSENT, GP_FILE_REGULAR, GP_FILE_OTHER } gp_file_kind;

/* Follows links, and opens no pipe or device. */
gp_file_kind gp_file_kind_of(const char *path);
/* The kind of the folder's entry itself, so a link is GP_FILE_OTHER. */
gp_file_kind gp_entry_kind_of(const char *path);
/* Whether both paths lead to one file. */
bool gp_file_is_same(const char *a, const char *b);
bool gp_folder_is_writable(const char *path);
/* The one spelling of a path that exists: absolute, without links, and with forward slashes. */
bool gp_path_resolve(const char *path, char resolved[GP_PATH_SIZE]);
/* Calls `take` with the name of each entry of a folder, in no set order. */
bool gp_folder_list(const char *folder, void (*take)(void *context, const char *name),
                    void *context);
/* Respells `name` as the folder has it, if that differs only in case. */
void gp_folder_match_case(const char *folder, char *name);

/* Opens anything that exists, pipes and devices too. */
FILE *gp_file_open(const char *path, bool for_writing);
/* Opens a regular file for reading, and never waits on a pipe. */
FILE *gp_file_open_regular(const char *path, uint64_t *size);
/* Makes a new file; errno is EEXIST if the name is taken. Unless `replaced` is NULL, it names a
 * file that must be writable, and whose permissions the new one gets. */
FILE *gp_file_create(const char *path, const char *replaced);
/* Waits until what was flushed is on the disk. */
bool gp_file_sync(FILE *stream);
/* Replaces `to` in one step, which outlasts a power cut where the file system can. */
bool gp_file_rename(const char *from, const char *to);
void gp_file_remove(const char *path);
/* Keeps the temporary files of two programs apart. */
unsigned long gp_process_id(void);

#endif
