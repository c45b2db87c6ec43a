#include "common/progress.h"

#include "base/platform/clock.h"
#include "base/platform/paths.h"
#include "base/platform/process.h"
#include "common/text.h"

#define QUIET_SECONDS 0.15
#define REDRAW_SECONDS 0.1
/* Bytes of the file's name, few enough that the line does not wrap. */
#define NAME_LIMIT 48

progress progress_start(void) {
    return (progress){.on_terminal = gp_stderr_is_terminal(),
                      .next_seconds = gp_clock_seconds() + QUIET_SECONDS};
}

bool progress_is_due(progress *line) {
    if (gp_clock_seconds() < line->next_seconds)
        return false;
    line->next_seconds = gp_clock_seconds() + REDRAW_SECONDS;
    return true;
}

void progress_show(progress *line, const char *path, double fraction) {
    if (!line->on_terminal)
        return;
    line->showing = true;
    gp_text name = {0};
    text_add_safe(&name, gp_path_name(path));
    const char *safe = gp_text_string(&name);
    int length = name.length < NAME_LIMIT ? (int)name.length : NAME_LIMIT;
    while (((unsigned char)safe[length] & 0xC0) == 0x80)
        length--;
    (void)fprintf(stderr, "\rLoading %.*s: %d%%\033[K", length, safe, (int)(100 * fraction));
    gp_text_free(&name);
}

void progress_erase(progress *line) {
    if (line->showing)
        (void)fputs("\r\033[K", stderr);
    line->showing = false;
}
