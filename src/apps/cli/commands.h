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

answer_fn answer_pick, answer_select, answer_render, answer_info, answer_move, answer_save;
answer_fn answer_export;

/* Answers each line of standard input until it ends. */
bool run_batch(session *state, glpick_error *error);
/* Prints its report even if a check fails. */
bool run_doctor(const request *wanted, glpick_error *error);

/* Adds the help of a command, or of the whole program if `chosen` is NULL. */
void help_add(gp_text *out, const command *chosen);

#endif
