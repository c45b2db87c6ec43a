/* --help, from the tables of commands and options. */
#include "cli/commands.h"

#include <string.h>

enum { HELP_COLUMN = 32 };

static void add_option(text *out, const option *row) {
    const size_t start = out->length;
    text_add(out, "  ");
    option_add_flag(out, row);
    if (row->placeholder)
        text_add_format(out, " %s", row->placeholder);
    int used = (int)(out->length - start);
    for (const char *line = row->help; *line; used = 0) {
        const size_t length = strcspn(line, "\n");
        text_add_format(out, "%*s%.*s\n", HELP_COLUMN - used, "", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static bool is_view_option(const option *row) {
    return row->commands == WITH_CAMERA;
}

static void add_view_options(text *out) {
    text_add(out, "\nView options (what is left out is fitted to the scene):\n");
    for (const option *row = options; row->key; row++)
        if (is_view_option(row))
            add_option(out, row);
}

static void add_command_help(text *out, const command *chosen) {
    text_add_format(out, "Usage: glpick %s %s%s[OPTION...]\n  %s\n\nOptions:\n", chosen->name,
                    chosen->usage, *chosen->usage ? " " : "", chosen->summary);
    for (const option *row = options; row->key; row++)
        if ((row->commands & chosen->bit) && !is_view_option(row))
            add_option(out, row);
    if (chosen->bit & WITH_CAMERA)
        add_view_options(out);
    text_add_format(out, "\nExamples:\n%s", chosen->examples);
}

static void add_program_help(text *out) {
    text_add(out, "glpick tells which vertex, edge or face is under the cursor.\n"
                  "It reads OBJ, PLY, STL, OFF, glTF and GLB files, and scene files (.json).\n"
                  "\nUsage:\n");
    for (const command *row = commands; row->name; row++)
        if (row->usage)
            text_add_format(out, "  glpick %s%s%s\n      %s\n", row->name, *row->usage ? " " : "",
                            row->usage, row->summary);
    text_add(out, "  glpick COMMAND --help\n      the command's options\n  glpick --version\n");
    add_view_options(out);
    text_add(out, "\nExamples:\n");
    for (const command *row = commands; row->name; row++)
        if (row->bit & (VIEW | PICK | SELECT | RENDER))
            text_add(out, row->examples);
    text_add(out,
             "\nResults go to standard output as one line of JSON, messages to standard error.\n"
             "Exit status: 0 done (a miss too), 1 failed, 2 wrong usage.\n");
}

void help_add(text *out, const command *chosen) {
    if (chosen)
        add_command_help(out, chosen);
    else
        add_program_help(out);
}
