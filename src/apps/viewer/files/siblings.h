/* The files beside a model that have its extension, for stepping through a folder of scans. */
#ifndef APP_VIEWER_SIBLINGS_H
#define APP_VIEWER_SIBLINGS_H

#include "base/platform/paths.h"
#include "common/failure.h"

typedef struct sibling {
    char path[GP_PATH_SIZE]; /* empty if there is none */
    size_t place, count;     /* its place from 1, among so many */
} sibling;

/* Finds the next file, or with a `direction` of -1, the previous one. The order is that of a file
 * manager, with scan2 before scan10. The viewer's own outputs and hidden files are passed over. */
bool sibling_find(const char *path, int direction, sibling *found, glpick_error *error);

#endif
