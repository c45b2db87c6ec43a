/* What each prompt asks, and what its answers do. An open prompt takes every key. */
#ifndef APP_VIEWER_DIALOGS_H
#define APP_VIEWER_DIALOGS_H

#include "viewer/input/editor.h"

/* `kind` is a prompt_kind. */
void dialog_open(editor *ed, int kind);
/* Opens a prompt with text that typing replaces. */
void dialog_open_with(editor *ed, prompt_kind kind, const char *text);
/* It drops the files that were waiting to be opened. */
void dialog_close(editor *ed);
void dialog_key(editor *ed, int key);
/* Writes what is asked, and gives the keys or the forms of text that answer it. */
const char *dialog_describe(const editor *ed, gp_text *question);

/* The rest are in opening.c. */

/* Whether leaving needs a question about them. A step with a list of names saves them unasked. */
bool dialog_asks_about_annotations(const editor *ed);

/* Each of these ends by closing the prompt, or by asking another question. */

/* Saves the annotations, unless that would lose something, and then does the prompt's `then`. */
void dialog_save_annotations(editor *ed, bool as_csv);
void dialog_answer_unsaved(editor *ed, bool save);
void dialog_answer_replace(editor *ed, bool replace);

#endif
