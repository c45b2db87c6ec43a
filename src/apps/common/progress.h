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
/* True after the first moments of a load, and then at most ten times a second. */
bool progress_is_due(progress *line);
void progress_show(progress *line, const char *path, double fraction);
/* Call it before printing anything else. */
void progress_erase(progress *line);

#endif
