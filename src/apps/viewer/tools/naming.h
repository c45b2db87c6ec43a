/* Named sets: making one of the selection, selecting it again, renaming it and deleting it. Each of
 * those is one edit. */
#ifndef APP_VIEWER_NAMING_H
#define APP_VIEWER_NAMING_H

#include "viewer/tools/picking.h"

/* The name of the set that the selection came from, or else one that no set has. */
void set_suggest_name(const workspace *work, char name[NAME_SIZE]);
/* Moves the selection into a set. It replaces the set that it came from, and adds to any other. */
void set_name_selection(workspace *work, const char *name);
/* It combines by the modifiers, as a click does. */
void set_recall(picking *pick, workspace *work, size_t index);
void set_rename(workspace *work, size_t index, const char *name);
void set_delete(workspace *work, size_t index);

#endif
