/* The parts of a document, and which parts and faces are hidden. */
#ifndef APP_VIEWER_HIDING_H
#define APP_VIEWER_HIDING_H

#include "common/elements.h"

/* An object, or one of its named groups. */
typedef struct part {
    uint32_t object;
    uint32_t tag; /* GLPICK_NONE for the whole object */
    const char *name;
    bool hidden; /* a group is hidden if it has faces and none of them shows */
} part;

/* Each object is followed by its groups, in order of their tags. */
typedef GP_ARRAY(part) part_list;

/* Fills an empty list. An object that its file hides is no part. False if memory runs out. */
bool parts_list(part_list *parts, const document *doc);

/* A record of what is hidden. It never changes, so the steps of the history share it. */
typedef struct hiding {
    size_t users;
    element_list elements; /* faces, and with the number GLPICK_NONE, whole objects */
} hiding;

/* Records what the scene hides now, and updates the parts. `*record` is NULL if that is nothing. */
bool hiding_record(hiding **record, const document *doc, part_list *parts);
/* Makes the scene hide just what a record has, and updates the parts. NULL shows everything. */
bool hiding_apply(const hiding *record, const document *doc, part_list *parts);
/* Takes NULL. */
void hiding_release(hiding *record);

#endif
