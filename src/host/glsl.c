#include "host/glsl.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/* Passes a backslash and the line end after it, if they are next. */
static const char *skip_continuation(const char *at) {
    if (at[0] != '\\' || (at[1] != '\n' && at[1] != '\r'))
        return at;
    return at + (at[1] == '\r' && at[2] == '\n' ? 3 : 2);
}

/* Passes a comment or a continuation, if one is next. */
static const char *skip_comment(const char *at) {
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (at[0] != '/' || at[1] != '/')
        return skip_continuation(at);
    while (*at && *at != '\n' && *at != '\r')
        at = skip_continuation(at) != at ? skip_continuation(at) : at + 1;
    return at;
}

static const char *skip_space(const char *at) {
    for (;;) {
        const char *next = skip_comment(at + strspn(at, " \t\r\n\v\f"));
        if (next == at)
            return at;
        at = next;
    }
}

/* The same as gp_token_at, but a directive is taken apart. */
static gp_token plain_token_at(const char *source) {
    gp_token token = {skip_space(source), 0};
    while (is_word_character(token.text[token.length]))
        token.length++;
    token.length += !token.length && *token.text;
    return token;
}

gp_token gp_token_at(const char *source) {
    const gp_token token = plain_token_at(source);
    if (*token.text != '#')
        return token;
    const char *end = token.text;
    while (*end && *end != '\n' && *end != '\r')
        end = skip_comment(end) != end ? skip_comment(end) : end + 1;
    return (gp_token){token.text, (size_t)(end - token.text)};
}

static bool same_token(gp_token a, gp_token b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

bool gp_token_is(gp_token token, const char *text) {
    return same_token(token, (gp_token){text, strlen(text)});
}

bool gp_token_is_one_of(gp_token token, const char *words) {
    for (const char *end; (end = strchr(words, ' ')) != NULL; words = end + 1)
        if (same_token(token, (gp_token){words, (size_t)(end - words)}))
            return true;
    return false;
}

bool gp_token_is_word(gp_token token) {
    return is_word_character(*token.text);
}

bool gp_token_is_directive(gp_token token, const char *name) {
    return *token.text == '#' && (!name || gp_token_is(plain_token_at(token.text + 1), name));
}

size_t gp_glsl_count(const char *source, gp_token word) {
    size_t count = 0;
    for (gp_token token = plain_token_at(source ? source : ""); token.length;
         token = plain_token_at(token.text + token.length))
        count += same_token(token, word);
    return count;
}

bool gp_glsl_mentions(const char *source, const char *word) {
    return gp_glsl_count(source, (gp_token){word, strlen(word)}) > 0;
}

int gp_glsl_version(const char *source, bool *es) {
    const gp_token line = gp_token_at(source);
    *es = false;
    if (!gp_token_is_directive(line, "version"))
        return 100;
    const gp_token number = gp_token_after(plain_token_at(line.text + 1));
    *es = gp_token_is(gp_token_after(number), "es");
    return number.length == 3 ? (int)strtol(number.text, NULL, 10) : 100;
}

void gp_text_token(gp_text *text, gp_token token) {
    const bool directive = gp_token_is_directive(token, NULL);
    const char *end = token.text + token.length;
    const char *gap = directive || *end == '\n' ? "\n" : skip_space(end) != end ? " " : "";
    gp_text_printf(text, "%s%.*s%s", directive ? "\n" : "", (int)token.length, token.text, gap);
}
