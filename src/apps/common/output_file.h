/* The apps' output files, which are replaced whole or not at all. A pipe or a device is written
 * directly. These are the calls of base/atomic_file.h, with error messages. */
#ifndef APP_OUTPUT_FILE_H
#define APP_OUTPUT_FILE_H

#include "base/atomic_file.h"
#include "common/text.h"

struct document;

/* These fail if writing to `path` would replace an input, under any spelling or through a link.
 * An entry of `inputs` may be NULL. Scene files, buffers, MTL files and textures count too. */
bool output_spares_files(const char *path, const char *const *inputs, size_t count,
                         glpick_error *error);
bool output_spares_models(const char *path, const struct document *doc, glpick_error *error);
/* Whether two outputs would be written to one file, which need not exist yet. */
bool output_paths_collide(const char *a, const char *b);

bool output_file_open(gp_atomic_file *file, const char *path, glpick_error *error);
bool output_file_finish(gp_atomic_file *file, glpick_error *error);
bool output_file_commit(gp_atomic_file *file, glpick_error *error);

/* Open, write and commit. */
bool output_file_write_text(const char *path, const gp_text *content, glpick_error *error);

#endif
