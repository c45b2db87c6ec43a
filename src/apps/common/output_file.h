/* Writing files whole or not at all: a failure leaves the old file, or none. */
#ifndef APP_OUTPUT_FILE_H
#define APP_OUTPUT_FILE_H

#include "common/text.h"

/* Written under a temporary name beside its path. A path that is a pipe or a device is written
 * directly. All zero is a closed one. */
typedef struct output_file {
    FILE *stream;
    char *path;
    char *temporary_path;
} output_file;

bool output_file_open(output_file *file, const char *path, glpick_error *error);
/* Closes the stream and reports any write that failed. With several files, finish all of them
 * before committing any. */
bool output_file_finish(output_file *file, glpick_error *error);
/* Finishes the file if need be, and gives it its name. It is closed after, even on failure. */
bool output_file_commit(output_file *file, glpick_error *error);
/* Does nothing to a closed one. */
void output_file_discard(output_file *file);

/* Open, write and commit. */
bool output_file_write_text(const char *path, const text *content, glpick_error *error);

#endif
