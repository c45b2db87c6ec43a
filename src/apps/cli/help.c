/* --help, from the tables of commands and options. */
#include "cli/commands.h"

#include <string.h>

enum { HELP_COLUMN = 32 };

static void add_option(gp_text *out, const option *row) {
    const size_t start = out->length;
    gp_text_add(out, "  ");
    option_add_flag(out, row);
    if (row->placeholder)
        gp_text_printf(out, " %s", row->placeholder);
    int used = (int)(out->length - start);
    for (const char *line = row->help; *line; used = 0) {
        const size_t length = strcspn(line, "\n");
        gp_text_printf(out, "%*s%.*s\n", HELP_COLUMN - used, "", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static bool is_view_option(const option *row) {
    return row->commands == WITH_CAMERA;
}

static void add_view_options(gp_text *out) {
    gp_text_add(out, "\nView options (what is left out is fitted to the scene):\n");
    for (const option *row = options; row->key; row++)
        if (is_view_option(row))
            add_option(out, row);
}

static void add_command_help(gp_text *out, const command *chosen) {
    gp_text_printf(out, "Usage: glpick %s %s%s[OPTION...]\n  %s\n\nOptions:\n", chosen->name,
                   chosen->usage, *chosen->usage ? " " : "", chosen->summary);
    for (const option *row = options; row->key; row++)
        if ((row->commands & chosen->bit) && !is_view_option(row))
            add_option(out, row);
    if (chosen->bit & WITH_CAMERA)
        add_view_options(out);
    gp_text_printf(out, "\nExamples:\n%s", chosen->examples);
}

static void add_program_help(gp_text *out) {
    gp_text_add(out,
                "glpick tells which vertex, edge or face is under the cursor.\n"
                "It reads OBJ, PLY, STL, OFF, XYZ, glTF and GLB files, and scene files (.json).\n"
                "\nUsage:\n");
    for (const command *row = commands; row->name; row++)
        if (row->usage)
            gp_text_printf(out, "  glpick %s%s%s\n      %s\n", row->name, *row->usage ? " " : "",
                           row->usage, row->summary);
    gp_text_add(out, "  glpick FILE...\n      the same as view\n");
    gp_text_add(out, "  glpick COMMAND --help\n      the command's options\n  glpick --version\n");
    add_view_options(out);
    gp_text_add(out, "\nExamples:\n");
    for (const command *row = commands; row->name; row++)
        if (row->bit & (VIEW | PICK | SELECT | RENDER))
            gp_text_add(out, row->examples);
    gp_text_add(out,
                "\nResults go to standard output as one line of JSON, messages to standard error.\n"
                "Exit status: 0 done (a miss too), 1 failed, 2 wrong usage.\n");
}

void help_add(gp_text *out, const command *chosen) {
    if (chosen)
        add_command_help(out, chosen);
    else
        add_program_help(out);
}
