/* Lists of the names of landmarks that are to be placed. */
#ifndef APP_NAME_LIST_H
#define APP_NAME_LIST_H

#include "common/landmark.h"

/* Fills an empty list with unplaced landmarks. Release it after a failure too. The file has a name
 * on each line. A CSV or TSV file has them in its column "name", or else in its first. */
bool name_list_read(const char *path, landmark_list *names, glpick_error *error);
/* Puts the names first in `landmarks`, in their order. Each takes the place of the first landmark
 * that has it, or stays unplaced. The other placed landmarks follow. False if memory runs out. */
bool name_list_merge(const landmark_list *names, landmark_list *landmarks);

#endif
