/* CSV fields, as RFC 4180 has them and as spreadsheets save them. */
#ifndef APP_CSV_H
#define APP_CSV_H

#include "base/memory.h"
#include "common/text.h"

/* Writes a quoted field. Text that a spreadsheet would run as a formula gets an apostrophe in
 * front. */
void csv_add_text(gp_text *out, const char *string);
/* Returns the text of a field, without that apostrophe. */
const char *csv_text(const char *field);

typedef struct csv_reader {
    FILE *stream;
    int separator;    /* a comma, a semicolon or a tab, whichever comes first */
    bool whole_lines; /* set this for plain text: each line is one field, and nothing is quoted */
    size_t line, next_line;
    gp_text fields; /* the present row's fields, each ended by a 0 */
    GP_ARRAY(size_t) starts;
} csv_reader;

/* Close it after a failure too. */
bool csv_open(csv_reader *reader, const char *path, glpick_error *error);
void csv_close(csv_reader *reader);
/* Reads the next row that is not blank. At the end, the row has no fields. */
bool csv_read_row(csv_reader *reader, glpick_error *error);
/* The last column of the present row that holds this name, in either case, or SIZE_MAX. */
size_t csv_find_column(const csv_reader *reader, const char *name);
/* A column past the end of the row gives an empty string. */
const char *csv_field(const csv_reader *reader, size_t column);

#endif
