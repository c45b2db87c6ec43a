/* The state of a prompt: a line of text to type, or a question to answer. */
#ifndef APP_VIEWER_PROMPT_H
#define APP_VIEWER_PROMPT_H

#include "common/text.h"

typedef enum prompt_kind {
    PROMPT_NONE,
    PROMPT_FIND, /* these three take text */
    PROMPT_RENAME,
    PROMPT_OPEN,
    PROMPT_QUIT, /* these three are questions */
    PROMPT_REPLACE_DOCUMENT,
    PROMPT_OVERWRITE
} prompt_kind;

typedef struct prompt_state {
    prompt_kind kind;
    gp_text typed;
    bool all_selected; /* the next character replaces the text */
    size_t landmark;   /* the one that is being renamed */
} prompt_state;

static inline bool prompt_takes_text(const prompt_state *prompt) {
    return prompt->kind >= PROMPT_FIND && prompt->kind <= PROMPT_OPEN;
}

#endif
