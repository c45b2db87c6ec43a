/* A line on standard error that shows how far a long load has come. Only on a terminal. */
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    bool on_terminal;
    bool showing;
    double next_seconds; /* when it may next be drawn */
} progress;

progress progress_start(void);
void progress_show(progress *line, const char *path, double fraction);
/* Call it before printing anything else. */
void progress_erase(progress *line);

#endif
