#include "common/csv.h"

#include "base/ascii.h"
#include "base/platform/files.h"

#include <errno.h>
#include <string.h>

#define MAX_ROW_BYTES ((size_t)16 << 20)

static bool needs_apostrophe(const char *string) {
    return *string && strchr("=+-@'\t\r", *string);
}

void csv_add_text(gp_text *out, const char *string) {
    gp_text_add(out, needs_apostrophe(string) ? "\"'" : "\"");
    for (; *string; string++)
        gp_text_add_bytes(out, *string == '"' ? "\"\"" : string, *string == '"' ? 2 : 1);
    gp_text_add(out, "\"");
}

const char *csv_text(const char *field) {
    return *field == '\'' && needs_apostrophe(field + 1) ? field + 1 : field;
}

bool csv_open(csv_reader *reader, const char *path, glpick_error *error) {
    *reader = (csv_reader){.stream = gp_file_open(path, false), .next_line = 1};
    if (!reader->stream)
        return FAIL(error, GLPICK_ERROR_IO, "%s", gp_file_reason(errno));
    const int first = getc(reader->stream);
    char rest[2];
    if (first != 0xEF)
        ungetc(first, reader->stream);
    else if (fread(rest, 1, 2, reader->stream) != 2 || memcmp(rest, "\xBB\xBF", 2) != 0)
        rewind(reader->stream);
    return true;
}

void csv_close(csv_reader *reader) {
    if (reader->stream)
        fclose(reader->stream);
    gp_text_free(&reader->fields);
    GP_RELEASE(NULL, reader->starts);
}

/* Outside quotation marks, CR and CRLF read as LF. */
static int read_character(csv_reader *reader, bool quoted) {
    const int c = getc(reader->stream);
    if (c != '\r' || quoted)
        return c;
    const int next = getc(reader->stream);
    if (next != '\n')
        ungetc(next, reader->stream);
    return '\n';
}

/* Gives the character that ended the field: the separator, a newline or EOF. Spaces round a field
 * are dropped, unless they are quoted. */
static bool read_field(csv_reader *reader, int *ending, glpick_error *error) {
    bool quoted = false;
    if (!GP_PUSH(NULL, reader->starts, reader->fields.length))
        return FAIL_MEMORY(error);
    const size_t start = reader->fields.length;
    size_t end = start;
    for (int previous = 0, c;; previous = c) {
        c = *ending = read_character(reader, quoted);
        reader->next_line += c == '\n';
        if (!quoted && !reader->separator && !reader->whole_lines &&
            (c == ',' || c == ';' || c == '\t'))
            reader->separator = c;
        if (c == 0)
            return FAIL(error, GLPICK_ERROR_FORMAT, "it has a zero byte; save it as UTF-8");
        if (reader->fields.length > MAX_ROW_BYTES)
            return FAIL(error, GLPICK_ERROR_LIMIT, "a row is longer than %zu bytes", MAX_ROW_BYTES);
        if (c == EOF || (!quoted && (c == '\n' || c == reader->separator)))
            break;
        const bool is_quote = c == '"' && !reader->whole_lines;
        quoted ^= is_quote;
        const bool is_padding = (c == ' ' || (c == '\t' && reader->whole_lines)) && !quoted;
        if (is_quote ? quoted && previous == '"' : !is_padding || end > start)
            gp_text_add_bytes(&reader->fields, &(char){(char)c}, 1);
        if (!is_padding)
            end = reader->fields.length;
    }
    reader->fields.length = end;
    gp_text_add_bytes(&reader->fields, "", 1);
    if (ferror(reader->stream))
        return FAIL(error, GLPICK_ERROR_IO, "%s", gp_file_reason(errno));
    if (quoted)
        return FAIL(error, GLPICK_ERROR_FORMAT, "a quotation mark is never closed");
    return !reader->fields.failed || FAIL_MEMORY(error);
}

bool csv_read_row(csv_reader *reader, glpick_error *error) {
    for (int ending = 0; ending != EOF;) {
        gp_text_clear(&reader->fields);
        reader->starts.count = 0;
        reader->line = reader->next_line;
        do {
            if (!read_field(reader, &ending, error))
                return false;
        } while (ending != '\n' && ending != EOF);
        if (reader->fields.length > reader->starts.count)
            return true;
    }
    reader->starts.count = 0;
    return true;
}

const char *csv_field(const csv_reader *reader, size_t column) {
    return column < reader->starts.count ? &reader->fields.data[reader->starts.items[column]] : "";
}

size_t csv_find_column(const csv_reader *reader, const char *name) {
    size_t column = reader->starts.count;
    while (column-- > 0 && !gp_ascii_equal(csv_field(reader, column), name))
        continue;
    return column;
}
