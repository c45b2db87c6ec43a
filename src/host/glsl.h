/* Just enough reading and copying of GLSL to add to a host's shaders. Macros are not expanded, so
 * nothing here needs to understand a declaration: words are only looked for, and renamed. */
#ifndef GP_HOST_GLSL_H
#define GP_HOST_GLSL_H

#include "base/error.h"
#include "base/text.h"

/* Wherever a word is given, one that ends in '*' stands for all that start so. Comments never
 * count, and directives always do. */

bool gp_glsl_mentions(const char *source, const char *word);
/* Whether some statement has both words. */
bool gp_glsl_mentions_together(const char *source, const char *word, const char *other);
/* Whether some statement has the first word, and the second does not come before it there. */
bool gp_glsl_mentions_without(const char *source, const char *word, const char *other);
bool gp_glsl_mentions_in_parentheses(const char *source, const char *word);
/* The size that a built-in array of floats is declared with. Otherwise `*declared` is false, and it
 * is the size that its literal indices need. 0 if that cannot be told. */
int gp_glsl_array_size(const char *source, const char *array, bool *declared);
/* The number in the version line, or 0 without one. */
int gp_glsl_version(const char *source, bool *es);

typedef struct gp_rename {
    const char *word, *replacement;
    bool first_in_statement; /* it applies only there */
} gp_rename;

/* Adds the version line alone. */
void gp_glsl_copy_version(gp_text *text, const char *source);
/* Adds the rest. `prelude` may be NULL. It goes before the first code that the preprocessor keeps,
 * which is the one place that follows every #extension and comes before every use. */
void gp_glsl_copy(gp_text *text, const char *source, const gp_rename *renames, size_t rename_count,
                  const char *prelude);

#endif
