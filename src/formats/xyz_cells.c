/* The lines, cells and numbers of an XYZ file. */
#include "formats/xyz.h"

#include "base/ascii.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_SIZE = 80, MOST_DECIMALS = 30 };

bool gp_xyz_next_line(gp_lexer *lexer, gp_span *line) {
    while (lexer->at < lexer->end) {
        const char *start = lexer->at, *first = start;
        const char *end = start + strcspn(start, "\r\n");
        end = end < lexer->end ? end : lexer->end;
        lexer->at = end + (end < lexer->end);
        while (gp_is_blank(*first) || *first == ',' || *first == ';' || *first == '"')
            first++;
        *line = (gp_span){start, (size_t)(end - start)};
        if (first < end)
            return true;
    }
    return false;
}

/* The length of a spreadsheet's error value, such as #DIV/0!, #NAME? or #N/A, or else 0. */
static size_t error_size(const char *text) {
    if (*text != '#')
        return 0;
    const size_t size = 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    if (size > 1 && (text[size] == '!' || text[size] == '?'))
        return size + 1;
    return (size == 4 && gp_ascii_starts_with(text, "#N/A")) ||
                   (size == 3 && gp_ascii_starts_with(text, "#NV"))
               ? size
               : 0;
}

bool gp_xyz_is_comment(gp_span line) {
    const char *at = line.start;
    while (gp_is_blank(*at))
        at++;
    return (*at == '#' && !error_size(at)) || *at == '%' || (at[0] == '/' && at[1] == '/');
}

gp_xyz_row gp_xyz_open_row(gp_span line, char separator) {
    /* People add rows with spaces to a file of tabs. */
    if (separator == '\t' && !memchr(line.start, '\t', line.size))
        separator = ' ';
    return (gp_xyz_row){line.start, line.start + line.size, separator};
}

bool gp_xyz_next_cell(gp_xyz_row *row, gp_xyz_cell *cell) {
    const char *at = row->at, *const end = row->end;
    const char separator = row->separator;
    const bool by_blanks = separator == ' ';
    while (at < end && gp_is_blank(*at) && (by_blanks || *at != separator))
        at++;
    if (at >= end)
        return false;
    const char *start = at, *closing = NULL;
    /* Within quotes, two quotes stand for one. */
    for (const char *p = at + 1; *at == '"' && p < end && !closing; p++)
        if (*p == '"' && *++p != '"')
            closing = p - 1;
    at = closing ? closing + 1 : at;
    if (by_blanks)
        while (at < end && !gp_is_blank(*at))
            at++;
    else
        while (at < end && *at != separator)
            at++;
    row->at = at + (at < end);
    while (at > start && gp_is_blank(at[-1]))
        at--;
    cell->is_quoted = closing && closing + 1 == at;
    if (cell->is_quoted) {
        for (start++, at--; at > start && gp_is_blank(at[-1]);)
            at--;
        while (start < at && gp_is_blank(*start))
            start++;
    }
    cell->text = (gp_span){start, (size_t)(at - start)};
    return true;
}

bool gp_xyz_number(gp_span text, double *value) {
    const char *after = gp_parse_real(text.start, value);
    if (after == text.start + text.size)
        return true;
    char copy[NUMBER_SIZE + GP_TEXT_PADDING] = {0};
    const char *comma = memchr(text.start, ',', text.size);
    /* A comma with no digit after it is a separator. */
    if (!comma || !gp_is_digit(comma[1]) || text.size > NUMBER_SIZE)
        return false;
    memcpy(copy, text.start, text.size);
    copy[comma - text.start] = '.';
    return gp_parse_real(copy, value) == copy + text.size;
}

bool gp_xyz_is_absent(gp_span text) {
    static const char *const words[] = {"", "na", "n/a", "null", "none"};
    for (size_t i = 0; i < GP_COUNT_OF(words); i++)
        if (gp_span_is(text, words[i]))
            return true;
    return error_size(text.start) == text.size;
}

bool gp_xyz_may_group_thousands(gp_span text) {
    const char *first = text.start + (*text.start == '-' || *text.start == '+');
    const char *comma = memchr(text.start, ',', text.size);
    return comma && comma > first && comma - first <= 3 && *first != '0' &&
           text.start + text.size - comma == 4 && strspn(comma + 1, "0123456789") == 3;
}

/* Prints with the old number's decimals and exponent. False if that would change the value. */
static bool print_alike(gp_span old, double value, char text[NUMBER_SIZE]) {
    int decimals = 0;
    bool has_point = false;
    const char *at = old.start, *const end = old.start + old.size;
    for (; at < end && gp_ascii_lower(*at) != 'e' && decimals < MOST_DECIMALS; at++) {
        decimals += has_point;
        has_point |= *at == '.' || *at == ',';
    }
    if (at < end && *at == 'E')
        (void)snprintf(text, NUMBER_SIZE, "%.*E", decimals, value);
    else if (at < end && *at == 'e')
        (void)snprintf(text, NUMBER_SIZE, "%.*e", decimals, value);
    else
        (void)snprintf(text, NUMBER_SIZE, "%.*f", decimals, value);
    return strtod(text, NULL) == value;
}

void gp_xyz_write_number(gp_output *output, gp_xyz_cell old, char separator, unsigned dialect,
                         double value) {
    char text[NUMBER_SIZE];
    if (!print_alike(old.text, value, text))
        text[gp_format_number(value, GP_NUMBER_DOUBLE, text)] = 0;
    char *point = dialect == GP_XYZ_DECIMAL_COMMA ? strchr(text, '.') : NULL;
    if (point)
        *point = ',';
    const char *quote = point && separator == ',' && !old.is_quoted ? "\"" : "";
    /* The reader refuses 1,125 beside a whole number, but 1,1250 has only one meaning. */
    const bool pads = separator != ';' && gp_xyz_may_group_thousands((gp_span){text, strlen(text)});
    gp_output_print(output, "%s%s%s%s", quote, text, pads ? "0" : "", quote);
}
