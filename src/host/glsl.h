/* Just enough reading and writing of GLSL to add to a host's shaders. Macros are not expanded. */
#ifndef GP_HOST_GLSL_H
#define GP_HOST_GLSL_H

#include "base/error.h"
#include "base/text.h"

/* A word, a whole preprocessor directive, or one other character. Empty at the source's end. */
typedef struct gp_token {
    const char *text;
    size_t length;
} gp_token;

/* The first token of some source, and the one after another. Comments are passed over. */
gp_token gp_token_at(const char *source);
static inline gp_token gp_token_after(gp_token token) {
    return gp_token_at(token.text + token.length);
}

bool gp_token_is(gp_token token, const char *text);
/* `words` has a space after each. */
bool gp_token_is_one_of(gp_token token, const char *words);
bool gp_token_is_word(gp_token token);
/* With a NULL name, any directive. */
bool gp_token_is_directive(gp_token token, const char *name);

/* How often a word occurs outside comments, in directives too. `source` may be NULL. */
size_t gp_glsl_count(const char *source, gp_token word);
bool gp_glsl_mentions(const char *source, const char *word);
/* The number in the version line, or 100 without one. */
int gp_glsl_version(const char *source, bool *es);

/* Adds a token, and keeps it apart from the next only if its source did. */
void gp_text_token(gp_text *text, gp_token token);

#endif
