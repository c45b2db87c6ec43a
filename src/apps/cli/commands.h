/* The commands, and the ops of a batch. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/session.h"

#define ANSWER_DONE "{\"ok\":true}"

/* Adds one JSON object to `out`. */
typedef bool answer_fn(session *state, const request *wanted, gp_text *out, glpick_error *error);

typedef struct command {
    const char *name;
    uint32_t bit;      /* one of command_bits */
    answer_fn *answer; /* NULL if a batch cannot run it */
    const char *usage; /* NULL if only a batch can run it */
    const char *summary;
    const char *examples;
} command;

/* It ends with a NULL name. */
extern const command commands[];
/* NULL if there is none. */
const command *command_find(const char *name);
enum { COMMAND_NAMES_SIZE = 256 };
/* "view, pick, ... or doctor": the commands, or the ops of a batch. */
void command_names(bool ops, char names[COMMAND_NAMES_SIZE]);

answer_fn answer_pick, answer_select, answer_visible, answer_render, answer_info, answer_export;
answer_fn answer_move, answer_hide, answer_show, answer_replace, answer_append, answer_save;

/* The query that a request's options describe. */
glpick_query request_query(const request *wanted, glpick_engine engine);

/* Answers each line of standard input until it ends. */
bool run_batch(session *state, glpick_error *error);
/* Prints its report even if a check fails. */
bool run_doctor(const request *wanted, glpick_error *error);

/* Adds the help of a command, or of the whole program if `chosen` is NULL. */
void help_add(gp_text *out, const command *chosen);

#endif
