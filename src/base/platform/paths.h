/* Paths as text; nothing here touches the disk. On Windows a path is UTF-8, a backslash also
 * separates its components, and it may start with a drive. */
#ifndef GP_BASE_PLATFORM_PATHS_H
#define GP_BASE_PLATFORM_PATHS_H

#include <stdbool.h>

/* The most bytes in a path, with its closing 0. */
enum { GP_PATH_SIZE = 4096 };

/* What follows the path's folder. */
const char *gp_path_name(const char *path);
/* The name's extension with its dot, or the path's end if it has none. */
const char *gp_path_extension(const char *path);
/* Whether it starts at a root or a drive, and so is never joined to a folder. */
bool gp_path_is_absolute(const char *path);
/* Whether it names a server, as Windows' \\server\share does. Merely looking at such a path
 * connects to that server with the user's credentials. */
bool gp_path_is_remote(const char *path);
/* Where `name` leads from the folder that `path` is in. False, with errno, if it is too long. */
bool gp_path_beside(const char *path, const char *name, char joined[GP_PATH_SIZE]);

#endif
