/* The one message that the window shows. After the start, a failure becomes a notice and the viewer
 * carries on. */
#ifndef APP_VIEWER_NOTICE_H
#define APP_VIEWER_NOTICE_H

#include "common/text.h"

/* All but the first are also written to the log. */
typedef enum notice_level { NOTICE_INFO, NOTICE_LOGGED, NOTICE_WARNING, NOTICE_ERROR } notice_level;

typedef struct notice {
    FILE *log; /* may be NULL */
    gp_text message;
    bool is_error, is_warning;
    bool changed; /* since the last frame */
} notice;

/* Shows a message until the next key or button press. */
void notify(notice *shown, notice_level level, const char *format, ...) GP_PRINTF(3);
/* Returns `ok`. If that is false, `reason` is shown as an error. */
bool notice_check(notice *shown, bool ok, const char *reason);

#endif
