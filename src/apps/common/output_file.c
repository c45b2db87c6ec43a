#include "common/output_file.h"

static bool fail_to_write(const char *path, glpick_error *error) {
    return FAIL(error, GLPICK_ERROR_IO, "%s: cannot write: %s", path, gp_file_reason(errno));
}

bool output_file_open(gp_atomic_file *file, const char *path, glpick_error *error) {
    return gp_atomic_file_open(file, path, true) || fail_to_write(path, error);
}

bool output_file_finish(gp_atomic_file *file, glpick_error *error) {
    return gp_atomic_file_finish(file) || fail_to_write(file->target, error);
}

bool output_file_commit(gp_atomic_file *file, glpick_error *error) {
    return gp_atomic_file_commit(file) || fail_to_write(file->target, error);
}

bool output_file_write_text(const char *path, const gp_text *content, glpick_error *error) {
    if (content->failed)
        return FAIL_MEMORY(error);
    gp_atomic_file file;
    if (!output_file_open(&file, path, error))
        return false;
    (void)fwrite(gp_text_string(content), 1, content->length, file.stream);
    return output_file_commit(&file, error);
}
