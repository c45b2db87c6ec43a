/* Turning the words of a command line into files and a request's JSON. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/commands.h"

typedef struct arguments {
    const char **files;
    size_t file_count;
    json_t *keys;
} arguments;

/* `words` are those after the command's name. Free the result afterwards, even on failure. */
bool arguments_read(const command *chosen, char *const *words, size_t count, arguments *out,
                    glpick_error *error);
void arguments_free(arguments *out);

#endif
