/* The glpick program: chooses the command, and turns its outcome into an exit status. */
#include "base/ascii.h"
#include "base/platform/paths.h"
#include "base/platform/process.h"
#include "cli/arguments.h"
#include "common/output_file.h"
#include "viewer/viewer.h"

#include <string.h>

typedef enum outcome { DONE = 0, FAILED = 1, WRONG_USAGE = 2 } outcome;

/* Except while files load, a refused argument comes from an option, and so is wrong usage. */
static outcome outcome_of(bool done, const glpick_error *error) {
    return done ? DONE : error->status == GLPICK_ERROR_ARGUMENT ? WRONG_USAGE : FAILED;
}

static outcome run_viewer(const arguments *words, const request *wanted, const camera *file,
                          glpick_error *error) {
#if GLPICK_WITH_VIEWER
    const char *camera_path = json_string_value(wanted->camera_file);
    if (wanted->result_path && !output_spares_files(wanted->result_path, &camera_path, 1, error))
        return FAILED;
    camera given = *file;
    camera_override(&given, &wanted->camera_keys);
    const char *size_doubt = camera_size_doubt(file, &wanted->camera_keys, &given);
    if (size_doubt)
        text_report("warning: %s", size_doubt);
    if (wanted->gpu != NOT_CHOSEN)
        text_report("--gpu has no effect on the viewer: the display decides which GPU draws it");
    const viewer_options start = {.files = words->files,
                                  .file_count = words->file_count,
                                  .camera = &given,
                                  .selection_path = wanted->selection_path,
                                  .landmark_names_path = wanted->landmark_names_path,
                                  .overwrite = wanted->overwrite,
                                  .outside_folder = wanted->outside_folder,
                                  .pass_blended = wanted->pass_blended,
                                  .solid_points = wanted->solid_points == 1,
                                  .pixels_only = wanted->pixels_only,
                                  .result_path = wanted->result_path,
                                  .title = wanted->title,
                                  .mode = wanted->pick_mode};
    return viewer_run(&start, error) == GLPICK_OK ? DONE : FAILED;
#else
    (void)words, (void)wanted, (void)file;
    gp_error_set(error, GLPICK_ERROR_UNSUPPORTED,
                 "this glpick was built without the viewer, which needs GLFW (libglfw3-dev); "
                 "pick and render need no window");
    return FAILED;
#endif
}

static outcome run_on_files(const command *chosen, const arguments *words, const request *wanted,
                            const camera *file, glpick_error *error) {
    const document_options loading = {.outside_folder = wanted->outside_folder};
    session state = {.doc = document_load(words->files, words->file_count, &loading, error),
                     .camera_path = json_string_value(wanted->camera_file),
                     .default_engine = (glpick_engine)wanted->engine,
                     .default_solid_points = wanted->solid_points == 1};
    if (!state.doc)
        return FAILED;
    gp_text out = {0};
    bool done = session_update(&state, file, wanted, error);
    if (done && chosen->bit == BATCH)
        done = run_batch(&state, error);
    else if (done)
        done = chosen->answer(&state, wanted, &out, error) && text_print_line(&out, stdout, error);
    gp_text_free(&out);
    session_close(&state);
    return outcome_of(done, error);
}

static outcome run_request(const command *chosen, const arguments *words, const request *wanted,
                           glpick_error *error) {
    if (chosen->bit == DOCTOR)
        return run_doctor(wanted, error) ? DONE : FAILED;
    camera file;
    if (!request_camera_file(wanted, &file, error))
        return FAILED;
    return chosen->bit == VIEW ? run_viewer(words, wanted, &file, error)
                               : run_on_files(chosen, words, wanted, &file, error);
}

static outcome run_command(const command *chosen, char *const *words, size_t count,
                           glpick_error *error) {
    arguments parsed;
    request wanted = {0};
    const bool understood = arguments_read(chosen, words, count, &parsed, error) &&
                            request_read(chosen->bit, parsed.keys, true, &wanted, error);
    const outcome result =
        understood ? run_request(chosen, &parsed, &wanted, error) : outcome_of(false, error);
    gp_pool_free_all(&wanted.pool);
    arguments_free(&parsed);
    return result;
}

static bool has_flag(char *const *words, size_t count, const char *flag) {
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], flag) == 0)
            return true;
    return false;
}

static const command *find_command(const char *name) {
    const command *found = command_find(name);
    return found && found->usage ? found : NULL;
}

/* No command has an extension, so a mistyped one is never taken for a file. */
static bool names_a_model(const char *word) {
    return word[0] != '-' && (glpick_format_from_path(word) != GLPICK_FORMAT_UNKNOWN ||
                              gp_ascii_equal(gp_path_extension(word), ".json"));
}

static outcome print_about(bool help, const command *chosen, glpick_error *error) {
    gp_text out = {0};
    if (help)
        help_add(&out, chosen);
    else
        gp_text_printf(&out, "glpick %s", glpick_version());
    const bool printed = text_print_line(&out, stdout, error);
    gp_text_free(&out);
    return printed ? DONE : FAILED;
}

static outcome run(const command *chosen, char *const *words, size_t count, glpick_error *error) {
    if (count > 0 && strcmp(words[0], "help") == 0)
        return print_about(true, count > 1 ? find_command(words[1]) : NULL, error);
    if (has_flag(words, count, "--help") || has_flag(words, count, "-h"))
        return print_about(true, chosen, error);
    if (has_flag(words, count, "--version"))
        return print_about(false, NULL, error);
    if (chosen) {
        const size_t skipped = !names_a_model(words[0]);
        return run_command(chosen, words + skipped, count - skipped, error);
    }
    char expected[COMMAND_NAMES_SIZE];
    command_names(false, expected);
    if (count == 0)
        gp_error_set(error, GLPICK_ERROR_ARGUMENT, "give a command: %s", expected);
    else
        gp_error_set(error, GLPICK_ERROR_ARGUMENT, "unknown command \"%.200s\"; expected %s",
                     words[0], expected);
    return WRONG_USAGE;
}

int main(int argc, char **argv) {
    if (!gp_process_start(&argc, &argv)) {
        text_report("out of memory");
        return FAILED;
    }
    const command *chosen =
        argc > 1 ? find_command(names_a_model(argv[1]) ? "view" : argv[1]) : NULL;
    glpick_error error = {0};
    const outcome result = run(chosen, argv + 1, argc > 1 ? (size_t)argc - 1 : 0, &error);
    if (result != DONE)
        text_report("%s", error.message);
    if (result == WRONG_USAGE)
        (void)fprintf(stderr, "See 'glpick %s%s--help'.\n", chosen ? chosen->name : "",
                      chosen ? " " : "");
    return (int)result;
}
