#include "viewer/files/result_file.h"

#include "common/output_file.h"

static void ignore_entry(void *context, const char *name) {
    (void)context;
    (void)name;
}

/* A pipe is not tried, since its reader would take the closing for the end of the result. */
static bool can_be_written(const char *path, glpick_error *error) {
    if (gp_file_kind_of(path) == GP_FILE_OTHER)
        return !gp_folder_list(path, ignore_entry, NULL) ||
               FAIL(error, GLPICK_ERROR_IO, "%s: cannot write: it is a folder", path);
    gp_atomic_file trial;
    const bool opened = output_file_open(&trial, path, error);
    gp_atomic_file_discard(&trial);
    return opened;
}

bool result_file_check(const viewer_options *options, const document *doc, glpick_error *error) {
    const char *path = options->result_path;
    if (!path)
        return true;
    if (glpick_format_from_path(path) != GLPICK_FORMAT_UNKNOWN)
        return FAIL_ARGUMENT(error, "--result: %s is a model's name; give a .json or .csv file",
                             path);
    return (output_spares_files(path, options->files, options->file_count, error) &&
            output_spares_files(path, &options->landmark_names_path, 1, error) &&
            (!doc || output_spares_models(path, doc, error)) && can_be_written(path, error)) ||
           FAIL_AT(error, "--result");
}

bool result_file_write(const workspace *work, const char *path) {
    glpick_error error;
    if (selection_file_write(path, work->doc, &work->state.marked, &error))
        return true;
    notify(work->notice, NOTICE_ERROR, "The selection was not returned: %s", error.message);
    return false;
}
