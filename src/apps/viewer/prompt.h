/* A line of text to type, or a question to answer, which takes the keys until it is done. */
#ifndef APP_VIEWER_PROMPT_H
#define APP_VIEWER_PROMPT_H

#include "viewer/editor.h"

void prompt_open(editor *ed, prompt_kind kind);
void prompt_key(editor *ed, int key);
bool prompt_takes_text(const editor *ed);
/* What is asked, and the keys or the forms that answer it. */
void prompt_describe(const editor *ed, const char **question, const char **answers);

#endif
