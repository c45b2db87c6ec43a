/* Filling a document: what document.c and the scene file reader share. */
#ifndef APP_LOADER_H
#define APP_LOADER_H

#include "common/document.h"
#include "common/json_input.h"
#include "common/progress.h"

typedef struct loader {
    document *doc;
    document_options options;
    progress line;
    const char *path;     /* of the mesh file being read */
    gp_pool scratch_pool; /* emptied after each entry of a scene file */
    gp_allocator scratch;
    /* What the document had before, which is all that it keeps after a failure. */
    const document_source *earlier_sources;
    size_t earlier_objects, earlier_planes;
} loader;

/* A copy that the document owns. NULL on failure. */
char *loader_keep_string(loader *load, const char *string, glpick_error *error);
/* Adds the objects of a mesh file. `placement` may be NULL. */
bool loader_add_model(loader *load, const char *path, const glpick_placement_desc *placement,
                      glpick_error *error);
/* Records the scene's newest object, and copies its name. NULL on failure. */
document_object *loader_add_object(loader *load, glpick_object handle, const char *name,
                                   glpick_error *error);

/* The keys of a draw that describe its mesh. */
#define MESH_KEYS                                                                                  \
    "positions", "mode", "indices", "first", "count", "base_vertex", "restart", "faces", "lines",  \
        "points", "tags", "position_step", "position_digits"

/* Adds the objects and clip planes of a scene file. */
bool scene_file_add(loader *load, const char *path, json_t *root, glpick_error *error);
/* Adds one of its entries. `mesh` is as in document_add_entry. */
bool scene_file_add_entry(loader *load, const char *path, json_t *entry,
                          const glpick_mesh_desc *mesh, glpick_error *error);
/* The part of that for an entry that names no file. */
bool scene_file_add_draw(loader *load, const json_t *entry, const glpick_mesh_desc *mesh,
                         const glpick_placement_desc *placement, glpick_error *error);

/* These two change what the entry gives, and leave the rest. */
bool entry_read_style(const json_t *entry, glpick_style *style, glpick_error *error);
bool entry_read_name_and_color(document *doc, const json_t *entry, document_object *object,
                               glpick_error *error);

#endif
