/* A lexer for the text formats. The text is followed by GP_TEXT_PADDING zeros, so it is safe to
 * look ahead without checking the length. Lines end with LF, CRLF or CR. */
#ifndef GP_FORMATS_LEXER_H
#define GP_FORMATS_LEXER_H

#include "formats/job.h"
#include "formats/number.h"

enum gp_lexer_syntax {
    GP_LEXER_COMMENTS = 1, /* # hides the rest of the line */
    GP_LEXER_WRAPPING = 2  /* a backslash at the end of a line joins it to the next */
};

typedef struct gp_lexer {
    gp_job *job;
    const char *at, *end;
    unsigned syntax;
} gp_lexer;

/* Starts after a byte order mark, and ends before a DOS end-of-file mark. */
gp_lexer gp_lexer_open(gp_job *job, gp_span source, unsigned syntax);
/* Fails for UTF-16, and for zero bytes from the present position on. */
glpick_status gp_lexer_check(const gp_lexer *lexer);

static inline bool gp_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

static inline bool gp_is_newline(char c) {
    return c == '\n' || c == '\r';
}

/* The start of the next line if `at` is a backslash that wraps, or else NULL. */
const char *gp_lexer_wrap(const gp_lexer *lexer, const char *at);

static inline bool gp_lexer_ends_line(const gp_lexer *lexer, const char *at) {
    return gp_is_newline(*at) || at >= lexer->end ||
           (*at == '#' && (lexer->syntax & GP_LEXER_COMMENTS));
}

static inline bool gp_lexer_ends_word(const gp_lexer *lexer, const char *at) {
    return gp_is_blank(*at) || gp_lexer_ends_line(lexer, at) ||
           (*at == '\\' && gp_lexer_wrap(lexer, at));
}

/* Moves to the next word of this line. False if there is none. */
static inline bool gp_lexer_more(gp_lexer *lexer) {
    const char *at = lexer->at, *wrapped;
    for (;; at = wrapped) {
        while (gp_is_blank(*at))
            at++;
        wrapped = *at == '\\' ? gp_lexer_wrap(lexer, at) : NULL;
        if (!wrapped)
            break;
    }
    lexer->at = at;
    return !gp_lexer_ends_line(lexer, lexer->at);
}

/* Moves to the end of this line, whatever is on it. */
static inline void gp_lexer_skip_line(gp_lexer *lexer) {
    while (lexer->at < lexer->end && !gp_is_newline(*lexer->at))
        lexer->at++;
}

/* Moves to the next word of any line. False at the end of the file. */
static inline bool gp_lexer_next(gp_lexer *lexer) {
    while (!gp_lexer_more(lexer)) {
        gp_lexer_skip_line(lexer);
        if (lexer->at >= lexer->end)
            return false;
        lexer->at++;
    }
    return true;
}

/* The next word of this line, which is empty if there is none. */
gp_span gp_lexer_word(gp_lexer *lexer);
/* The rest of the line, trimmed. Here # starts a comment only after a blank. */
gp_span gp_lexer_rest(gp_lexer *lexer);
/* Takes the next word of this line if it is `keyword`. */
bool gp_lexer_accept(gp_lexer *lexer, const char *keyword);
/* Compares in either case. `keyword` is in lower case. */
bool gp_span_is(gp_span span, const char *keyword);

/* Reports that `what` was expected next, and says what was found. */
void gp_lexer_expected(gp_lexer *lexer, const char *what);
#define GP_EXPECTED(lexer, what) (gp_lexer_expected(lexer, what), GLPICK_ERROR_FORMAT)

/* These take the word at the present position if it is a number, and otherwise do not move. */
static inline bool gp_lexer_real(gp_lexer *lexer, double *value) {
    const char *after = gp_parse_real(lexer->at, value);
    if (!after || !gp_lexer_ends_word(lexer, after))
        return false;
    lexer->at = after;
    return true;
}

static inline bool gp_lexer_integer(gp_lexer *lexer, int64_t *value) {
    const char *after = gp_parse_integer(lexer->at, value);
    if (!after || !gp_lexer_ends_word(lexer, after))
        return false;
    lexer->at = after;
    return true;
}

/* Reads the numbers that remain on this line, keeps the first `capacity`, and counts them all. */
glpick_status gp_lexer_reals(gp_lexer *lexer, double *values, size_t capacity, size_t *count);

#endif
