#include "common/output_file.h"

#include "base/ascii.h"
#include "base/platform/compiler.h"
#include "common/document.h"

bool output_spares_files(const char *path, const char *const *inputs, size_t count,
                         glpick_error *error) {
    /* A pipe or a device is written to, and not replaced. */
    if (gp_file_kind_of(path) != GP_FILE_REGULAR)
        return true;
    for (size_t i = 0; i < count; i++)
        if (inputs[i] && gp_file_is_same(path, inputs[i]))
            return FAIL_ARGUMENT(error, "%s would replace the input %s: write to another file",
                                 path, inputs[i]);
    return true;
}

bool output_spares_models(const char *path, const document *doc, glpick_error *error) {
    for (const document_source *source = doc->sources; source; source = source->next) {
        const char *input = source->owns_model ? source->path : NULL;
        for (uint32_t i = 0; input; input = glpick_model_referenced_file(source->model, i++))
            if (!output_spares_files(path, &input, 1, error))
                return false;
    }
    return output_spares_files(path, doc->scene_files.items, doc->scene_files.count, error);
}

static bool resolve_folder_of(const char *path, char resolved[GP_PATH_SIZE]) {
    char folder[GP_PATH_SIZE];
    return gp_path_beside(path, ".", folder) && gp_path_resolve(folder, resolved);
}

bool output_paths_collide(const char *a, const char *b) {
    if (strcmp(a, b) == 0 || (gp_file_kind_of(a) == GP_FILE_REGULAR && gp_file_is_same(a, b)))
        return true;
    const char *name_a = gp_path_name(a), *name_b = gp_path_name(b);
    char folder_a[GP_PATH_SIZE], folder_b[GP_PATH_SIZE];
    return (GP_WINDOWS ? gp_ascii_equal(name_a, name_b) : strcmp(name_a, name_b) == 0) &&
           resolve_folder_of(a, folder_a) && resolve_folder_of(b, folder_b) &&
           strcmp(folder_a, folder_b) == 0;
}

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
