/* XYZ point lists: a row of text for each point. No standard says how the rows are written, so
 * xyz_layout.c works that out from the start of the file. */
#ifndef GP_FORMATS_XYZ_H
#define GP_FORMATS_XYZ_H

#include "formats/lexer.h"
#include "formats/output.h"

/* What a column means. Each of these is the first of three. */
enum { GP_XYZ_POSITION = 0, GP_XYZ_COLOR = 3, GP_XYZ_NORMAL = 6, GP_XYZ_ROLE_COUNT = 9 };
/* A model's `dialect`. */
enum { GP_XYZ_DECIMAL_COMMA = 1 };

typedef struct gp_xyz_layout {
    char separator;  /* a space stands for any run of blanks */
    bool is_aligned; /* runs of tabs are taken as padding, and not as empty cells */
    /* The column of each role, or GLPICK_NONE. A colour or a normal has all three, or none. */
    uint32_t columns[GP_XYZ_ROLE_COUNT];
    gp_span header;      /* the line that names the columns; may be empty */
    uint32_t name_count; /* in the header */
    /* Where the header lacks a name for a first column of row names, or NULL. */
    const char *missing_name;
    char header_separator;
    bool guesses_colors;  /* no header names them, so they must prove to be bytes in every row */
    int64_t stated_count; /* of rows, from a line before them; -1 if there is none */
} gp_xyz_layout;

/* What is left of a line whose cells are being taken. */
typedef struct gp_xyz_row {
    const char *at, *end;
    char separator;
} gp_xyz_row;

typedef struct gp_xyz_cell {
    gp_span text; /* without blanks and quotes around it */
    bool is_quoted;
} gp_xyz_cell;

/* Takes the next line that is not blank. A line of only separators and quotes is blank too. */
bool gp_xyz_next_line(gp_lexer *lexer, gp_span *line);
bool gp_xyz_is_comment(gp_span line);
gp_xyz_row gp_xyz_open_row(gp_span line, char separator);
bool gp_xyz_next_cell(gp_xyz_row *row, gp_xyz_cell *cell);
/* Reads a whole cell as a number with a decimal point or comma. An empty cell is no number. */
bool gp_xyz_number(gp_span text, double *value);
/* Whether the cell is how a spreadsheet says that it has no value. */
bool gp_xyz_is_absent(gp_span text);
/* True for 1,234 and false for 0,234 or 1,23. */
bool gp_xyz_may_group_thousands(gp_span text);
/* Writes `value` for a cell's text, in that cell's style, with enough digits to read back exactly.
 */
void gp_xyz_write_number(gp_output *output, gp_xyz_cell old, char separator, unsigned dialect,
                         double value);

/* Leaves the lexer at the first row. */
glpick_status gp_xyz_read_layout(gp_lexer *lexer, gp_xyz_layout *layout);

static inline bool gp_xyz_has(const gp_xyz_layout *layout, size_t role) {
    return layout->columns[role] != GLPICK_NONE;
}

/* Whether a cell can be a colour in a column that has no name. */
static inline bool gp_xyz_is_byte(gp_span text) {
    int64_t value;
    return gp_parse_integer(text.start, &value) == text.start + text.size && value >= 0 &&
           value <= 255;
}

#endif
