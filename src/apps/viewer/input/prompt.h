/* The state of a prompt: a line of text to type, or a question to answer. */
#ifndef APP_VIEWER_PROMPT_H
#define APP_VIEWER_PROMPT_H

#include "common/text.h"

typedef enum prompt_kind {
    PROMPT_NONE,
    PROMPT_FIND, /* these five take text */
    PROMPT_OPEN,
    PROMPT_NAME_SET,
    PROMPT_RENAME_SET,
    PROMPT_RENAME_LANDMARK,
    PROMPT_UNSAVED, /* these four are questions */
    PROMPT_REPLACE_SELECTION_FILE,
    PROMPT_OVERWRITE,
    PROMPT_NO_RESULT
} prompt_kind;

/* What the user was doing when a question about saving came up. */
typedef enum prompt_sequel { THEN_STAY, THEN_QUIT, THEN_OPEN, THEN_STEP } prompt_sequel;

typedef struct prompt_state {
    prompt_kind kind;
    gp_text typed;
    bool all_selected; /* the next character replaces the text */
    size_t renamed;    /* the set or the landmark */
    prompt_sequel then;
    bool as_csv;      /* the selection file that would be replaced */
    const char *lost; /* what that would lose */
} prompt_state;

static inline bool prompt_takes_text(const prompt_state *prompt) {
    return prompt->kind >= PROMPT_FIND && prompt->kind <= PROMPT_RENAME_LANDMARK;
}

#endif
