#include "formats/lexer.h"

#include "base/ascii.h"

enum { DOS_END_OF_FILE = 0x1A };

gp_lexer gp_lexer_open(gp_job *job, gp_span source, unsigned syntax) {
    gp_lexer lexer = {job, source.start, source.start + source.size, syntax};
    if (source.size >= 3 && memcmp(lexer.at, "\xEF\xBB\xBF", 3) == 0)
        lexer.at += 3;
    if (lexer.end > lexer.at && lexer.end[-1] == DOS_END_OF_FILE)
        lexer.end--;
    return lexer;
}

glpick_status gp_lexer_check(const gp_lexer *lexer) {
    const char *zero = memchr(lexer->at, 0, (size_t)(lexer->end - lexer->at));
    if (!zero)
        return GLPICK_OK;
    if (memcmp(lexer->at, "\xFF\xFE", 2) == 0 || memcmp(lexer->at, "\xFE\xFF", 2) == 0)
        return GP_REFUSE(lexer->job, "the file is UTF-16 text: save it as UTF-8");
    return GP_CORRUPT(lexer->job, zero, "a zero byte: the file is damaged, or is not plain text");
}

const char *gp_lexer_wrap(const gp_lexer *lexer, const char *at) {
    if (!(lexer->syntax & GP_LEXER_WRAPPING))
        return NULL;
    do
        at++;
    while (gp_is_blank(*at));
    if (!gp_is_newline(*at))
        return NULL;
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

gp_span gp_lexer_word(gp_lexer *lexer) {
    gp_lexer_more(lexer);
    const char *start = lexer->at;
    while (!gp_lexer_ends_word(lexer, lexer->at))
        lexer->at++;
    return (gp_span){start, (size_t)(lexer->at - start)};
}

gp_span gp_lexer_rest(gp_lexer *lexer) {
    const bool any = gp_lexer_more(lexer);
    const char *start = lexer->at, *end = start;
    /* Within a word, # and a backslash are part of the name. */
    for (bool more = any; more; more = gp_lexer_more(lexer)) {
        while (lexer->at < lexer->end && !gp_is_blank(*lexer->at) && !gp_is_newline(*lexer->at))
            lexer->at++;
        end = lexer->at;
    }
    return (gp_span){start, (size_t)(end - start)};
}

bool gp_span_is(gp_span span, const char *keyword) {
    for (size_t i = 0; i < span.size; i++)
        if (!keyword[i] || gp_ascii_lower(span.start[i]) != keyword[i])
            return false;
    return !keyword[span.size];
}

bool gp_lexer_accept(gp_lexer *lexer, const char *keyword) {
    const char *before = lexer->at;
    if (gp_span_is(gp_lexer_word(lexer), keyword))
        return true;
    lexer->at = before;
    return false;
}

static bool has_decimal_comma(gp_span word) {
    const char *comma = memchr(word.start, ',', word.size);
    return comma && comma > word.start && gp_is_digit(comma[-1]) && gp_is_digit(comma[1]) &&
           !memchr(word.start, '.', word.size);
}

void gp_lexer_expected(gp_lexer *lexer, const char *what) {
    const gp_span word = gp_lexer_word(lexer);
    if (word.size)
        gp_job_fail(lexer->job, GLPICK_ERROR_FORMAT, word.start, "expected %s, found \"%.*s\"%s",
                    what, GP_QUOTE(word),
                    has_decimal_comma(word) ? ": write a decimal point, not a comma" : "");
    else
        gp_job_fail(lexer->job, GLPICK_ERROR_FORMAT, word.start, "expected %s, but %s", what,
                    lexer->at < lexer->end ? "the line ends" : "the file ends: it is cut short");
}

glpick_status gp_lexer_reals(gp_lexer *lexer, double *values, size_t capacity, size_t *count) {
    for (*count = 0; gp_lexer_more(lexer); ++*count) {
        double value;
        if (!gp_lexer_real(lexer, &value))
            return GP_EXPECTED(lexer, "a number");
        if (*count < capacity)
            values[*count] = value;
    }
    return GLPICK_OK;
}
