/* batch: one line of JSON in, one flushed line out. */
#include "cli/commands.h"

#include <errno.h>
#include <string.h>

/* Takes "op" out of the keys. NULL on failure. */
static const command *take_op(json_t *keys, glpick_error *error) {
    const char *name;
    if (!json_read_string(json_object_get(keys, "op"), &name, error)) {
        failure_place(error, "op");
        return NULL;
    }
    const command *op = command_find(name);
    if (!op || !op->answer) {
        char expected[COMMAND_NAMES_SIZE];
        command_names(true, expected);
        gp_error_set(error, GLPICK_ERROR_ARGUMENT, "unknown op \"%.100s\"; expected %s", name,
                     expected);
        return NULL;
    }
    (void)json_object_del(keys, "op");
    return op;
}

static bool serve(session *state, json_t *keys, gp_text *out, glpick_error *error) {
    const command *op = take_op(keys, error);
    if (!op)
        return false;
    if (json_object_get(keys, "outside_folder") || json_object_get(keys, "outside-folder"))
        return FAIL_ARGUMENT(error, "the files are loaded: give --outside-folder to batch itself");
    const settings before = state->current;
    request wanted;
    camera file;
    const bool done = request_read(op->bit, keys, false, &wanted, error) &&
                      request_camera_file(&wanted, &file, error) &&
                      session_update(state, &file, &wanted, error) &&
                      op->answer(state, &wanted, out, error) &&
                      (!out->failed || FAIL_MEMORY(error));
    if (!done)
        state->current = before;
    gp_pool_free_all(&wanted.pool);
    return done;
}

static void answer_line(session *state, const char *line, size_t length, gp_text *out) {
    glpick_error error;
    while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r'))
        length--;
    json_t *keys = json_read_text("request", line, length, &error);
    gp_text_clear(out);
    if (!keys || !serve(state, keys, out, &error)) {
        gp_text_clear(out);
        gp_text_add(out, "{\"error\":");
        text_add_json(out, error.message);
        gp_text_add(out, "}");
    }
    json_decref(keys);
}

bool run_batch(session *state, glpick_error *error) {
    gp_text line = {0}, out = {0};
    bool done = true;
    while (done && text_read_line(&line, stdin)) {
        answer_line(state, line.data, line.length, &out);
        done = text_print_line(&out, stdout, error);
    }
    if (done && line.failed)
        done = FAIL_MEMORY(error);
    else if (done && !feof(stdin))
        done = FAIL(error, GLPICK_ERROR_IO, "cannot read standard input: %s", strerror(errno));
    gp_text_free(&line);
    gp_text_free(&out);
    return done;
}
