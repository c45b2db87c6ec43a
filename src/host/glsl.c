#include "host/glsl.h"

#include <glpick/scene.h>
#include <stdlib.h>
#include <string.h>

/* A word, or one other character. Empty at the source's end. */
typedef struct token {
    const char *text;
    size_t length;
} token;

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

static token token_at(const char *source) {
    token found = {skip_space(source), 0};
    while (is_word_character(found.text[found.length]))
        found.length++;
    found.length += !found.length && *found.text;
    return found;
}

static token token_after(token before) {
    return token_at(before.text + before.length);
}

static bool token_is(token found, const char *word) {
    const size_t length = strcspn(word, "*");
    return (word[length] ? found.length >= length : found.length == length) &&
           memcmp(found.text, word, length) == 0;
}

static const char *directive_end(const char *at) {
    while (*at && *at != '\n' && *at != '\r')
        at = skip_comment(at) != at ? skip_comment(at) : at + 1;
    return at;
}

bool gp_glsl_mentions(const char *source, const char *word) {
    return gp_glsl_mentions_together(source, word, word);
}

bool gp_glsl_mentions_together(const char *source, const char *word, const char *other) {
    unsigned seen = 0;
    for (token at = token_at(source); at.length && seen != 3; at = token_after(at))
        seen = *at.text == ';' ? 0 : seen | token_is(at, word) | (unsigned)token_is(at, other) << 1;
    return seen == 3;
}

bool gp_glsl_mentions_without(const char *source, const char *word, const char *other) {
    bool after_other = false;
    for (token at = token_at(source); at.length; at = token_after(at)) {
        if (token_is(at, word) && !after_other)
            return true;
        after_other = token_is(at, other) || (after_other && *at.text != ';' && *at.text != '#');
    }
    return false;
}

bool gp_glsl_mentions_in_parentheses(const char *source, const char *word) {
    int depth = 0;
    for (token at = token_at(source); at.length; at = token_after(at)) {
        depth += (*at.text == '(') - (*at.text == ')');
        if (depth > 0 && token_is(at, word))
            return true;
    }
    return false;
}

int gp_glsl_array_size(const char *source, const char *array, bool *declared) {
    long size = 0;
    bool known = true;
    *declared = false;
    for (token before = token_at(""), at = token_at(source); at.length;
         before = at, at = token_after(at)) {
        const token index = token_after(token_after(at));
        if (!token_is(at, array) || *index.text == ']')
            continue;
        char *end;
        const long number = strtol(index.text, &end, 10);
        const bool literal = end != index.text && *skip_space(end) == ']' && number >= 0 &&
                             number <= GLPICK_MAX_CLIP_PLANES;
        *declared = literal && token_is(before, "float");
        if (*declared)
            return (int)number;
        known &= literal;
        size = literal && number >= size ? number + 1 : size;
    }
    return known ? (int)size : 0;
}

/* The source's start if it has no version line. */
static const char *version_end(const char *source) {
    const token first = token_at(source);
    return *first.text == '#' && token_is(token_after(first), "version") ? directive_end(first.text)
                                                                         : source;
}

int gp_glsl_version(const char *source, bool *es) {
    const token number = token_after(token_after(token_at(source)));
    const int version = version_end(source) != source && number.length == 3
                            ? (int)strtol(number.text, NULL, 10)
                            : 0;
    *es = version == 100 || (version && token_is(token_after(number), "es"));
    return version;
}

void gp_glsl_copy_version(gp_text *text, const char *source) {
    const char *start = skip_space(source), *end = version_end(source);
    if (end != source)
        gp_text_printf(text, "%.*s\n", (int)(end - start), start);
}

void gp_glsl_copy(gp_text *text, const char *source, const gp_rename *renames, size_t rename_count,
                  const char *prelude) {
    const char *copied = version_end(source), *in_directive_until = copied;
    bool after_directive = true, starts_statement = true;
    for (token at = token_at(copied); at.length; at = token_after(at)) {
        if (*at.text == '#' && at.text >= in_directive_until)
            in_directive_until = directive_end(at.text);
        const bool in_directive = at.text < in_directive_until;
        const char *replacement = NULL;
        for (size_t i = 0; i < rename_count && !replacement; i++)
            if (token_is(at, renames[i].word) &&
                (!renames[i].first_in_statement || (starts_statement && !in_directive)))
                replacement = renames[i].replacement;
        gp_text_add_bytes(text, copied, (size_t)(at.text - copied));
        if (prelude && after_directive && !in_directive)
            gp_text_printf(text, "\n#ifndef GLPICK_PRELUDE\n#define GLPICK_PRELUDE\n%s\n#endif\n",
                           prelude);
        gp_text_add(text, replacement ? replacement : "");
        copied = replacement ? at.text + at.length : at.text;
        after_directive = in_directive;
        starts_statement = in_directive || *at.text == ';' || *at.text == '}';
    }
    gp_text_printf(text, "%s\n", copied);
}
