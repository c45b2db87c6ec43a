/* What each prompt asks, and what its answers do. An open prompt takes every key. */
#ifndef APP_VIEWER_DIALOGS_H
#define APP_VIEWER_DIALOGS_H

#include "viewer/input/editor.h"

/* `kind` is a prompt_kind. */
void dialog_open(editor *ed, int kind);
void dialog_key(editor *ed, int key);
/* Gives what is asked, and the keys or the forms of text that answer it. */
void dialog_describe(const editor *ed, const char **question, const char **answers);

#endif
