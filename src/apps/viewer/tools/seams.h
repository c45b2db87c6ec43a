/* A seam is where a file repeats vertices at one position. They must move together, or it tears. */
#ifndef APP_VIEWER_SEAMS_H
#define APP_VIEWER_SEAMS_H

#include "common/document.h"

/* True for glTF, which repeats a vertex wherever normals or UVs change. */
bool seams_are_usual(const document *doc);
/* A new selection of this one's vertices, and of all that coincide with them in the same instance.
 * NULL if memory runs out. */
glpick_selection *seams_select_coincident(const document *doc, glpick_selection *selection);

#endif
