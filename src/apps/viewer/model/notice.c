#include "viewer/model/notice.h"

void notify(notice *shown, notice_level level, const char *format, ...) {
    char raw[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    gp_text_clear(&shown->message);
    text_add_safe(&shown->message, raw);
    shown->is_error = level == NOTICE_ERROR;
    shown->is_warning = level == NOTICE_WARNING;
    shown->changed = true;
    if (level != NOTICE_INFO && shown->log)
        fprintf(shown->log, "glpick: %s%s\n", shown->is_warning ? "warning: " : "",
                gp_text_string(&shown->message));
}

bool notice_check(notice *shown, bool ok, const char *reason) {
    if (!ok)
        notify(shown, NOTICE_ERROR, "%s", reason);
    return ok;
}
