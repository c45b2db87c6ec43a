#include "common/progress.h"

#include "common/text.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.15
#define REDRAW_SECONDS 0.1
/* Bytes of the file's name, few enough that the line does not wrap. */
#define NAME_LIMIT 48

static double now_seconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

progress progress_start(void) {
    return (progress){.on_terminal = isatty(STDERR_FILENO),
                      .next_seconds = now_seconds() + QUIET_SECONDS};
}

void progress_show(progress *line, const char *path, double fraction) {
    if (!line->on_terminal || now_seconds() < line->next_seconds)
        return;
    line->next_seconds = now_seconds() + REDRAW_SECONDS;
    line->showing = true;
    const char *slash = strrchr(path, '/');
    text name = {0};
    text_add_safe(&name, slash ? slash + 1 : path);
    const char *safe = text_string(&name);
    int length = name.length < NAME_LIMIT ? (int)name.length : NAME_LIMIT;
    while (((unsigned char)safe[length] & 0xC0) == 0x80)
        length--;
    (void)fprintf(stderr, "\rLoading %.*s: %d%%\033[K", length, safe, (int)(100 * fraction));
    text_free(&name);
}

void progress_erase(progress *line) {
    if (line->showing)
        (void)fputs("\r\033[K", stderr);
    line->showing = false;
}
