/* Saving parts of a document as a new mesh or cloud, with what their files hold for them. */
#ifndef APP_EXPORT_H
#define APP_EXPORT_H

#include "common/named_set.h"

/* Either function may be NULL. */
typedef struct export_listener {
    glpick_warning_fn warning;
    glpick_export_map_fn map;
    void *context;
} export_listener;

bool export_selection(const document *doc, glpick_selection *selection, const char *path,
                      const export_listener *listener, glpick_error *error);
/* Saves all that is shown, as a mesher needs it, with each set as an OBJ group or an STL solid. */
bool export_sets(const document *doc, const set_list *sets, const char *path,
                 const export_listener *listener, glpick_error *error);
/* One entry of the map, as a JSON object. */
void export_map_add_json(gp_text *out, const glpick_export_map *map);

#endif
