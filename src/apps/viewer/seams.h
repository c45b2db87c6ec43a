/* Vertices that a file repeats at one position, which must move as one if a seam is to stay shut.
 */
#ifndef APP_VIEWER_SEAMS_H
#define APP_VIEWER_SEAMS_H

#include "common/document.h"

/* A new selection of this one's vertices, and of those of the same instance that lie exactly on
 * them. NULL if memory runs out. */
glpick_selection *seams_select_twins(const document *doc, glpick_selection *selection);

#endif
