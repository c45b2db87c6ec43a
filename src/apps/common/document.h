/* What the user opened: mesh files and scene files, in one scene, with names and materials. */
#ifndef APP_DOCUMENT_H
#define APP_DOCUMENT_H

#include "base/pool.h"
#include "common/camera.h"

#include <glpick/formats.h>
#include <glpick/glpick.h>

/* One use of a mesh file. A file that is named twice has two of these, which share a model. */
typedef struct document_source {
    char *path;
    glpick_model *model;
    size_t number;          /* its place among the sources, from 0 */
    bool owns_model;        /* true for the file's first use */
    glpick_object *objects; /* one for each part; the generation is 0 once it has a new mesh */
    struct document_source *next;
} document_source;

typedef struct document_object {
    glpick_object handle;
    char *name;
    const document_source *source; /* NULL for a draw in a scene file */
    glpick_part_info part;         /* colours, UVs and materials; all zero without a source */
    const char *draw_mode;         /* the mode's name for a draw in a scene file, else NULL */
    char **group_names;            /* by tag, from a scene file; use document_group_name */
    size_t group_count;
    bool made_solid; /* by document_set_solid_points, and not by a scene file */
    bool has_color;
    double color[3]; /* sRGB, 0 to 1, from a scene file */
} document_object;

/* Read its fields freely, and change the scene through the library. Add or remove no objects. */
typedef struct document {
    gp_pool pool; /* owns the objects, the sources and their names */
    gp_allocator allocator;
    glpick_scene *scene;
    document_object *objects; /* by object number */
    size_t object_count, object_capacity;
    document_source *sources;
    double clip_planes[4 * GLPICK_MAX_CLIP_PLANES]; /* those of the scene files */
    size_t clip_plane_count;
    gp_aabb box; /* the scene's bounds as it was loaded; a unit box if it is empty */
} document;

typedef GP_ARRAY(glpick_element) element_list;

/* All zero is the default: warnings go to standard error, and so does progress on a terminal. */
typedef struct document_options {
    bool outside_folder;       /* a model's references may leave its folder */
    glpick_warning_fn warning; /* takes the warnings in place of standard error */
    /* May be NULL. It is told a few times a second how far a slow file has come, from 0 to 1. */
    void (*progress)(void *context, const char *path, double fraction);
    void *context; /* for those two */
} document_options;

/* Loads all of the files, or returns NULL. `options` may be NULL. */
document *document_load(const char *const *paths, size_t count, const document_options *options,
                        glpick_error *error);
/* A scene file's text. `name` stands for its path. */
document *document_load_text(const char *name, const char *json, size_t length,
                             glpick_error *error);
/* Destroy the scene's pickers and selections first. Takes NULL. */
void document_destroy(document *doc);

/* Fails unless there is an object with this number. */
bool document_check_object(const document *doc, uint32_t object, glpick_error *error);
/* Starts an element of the object and the instance that a file names, if the scene has them. */
bool element_in_instance(const document *doc, int64_t object, int64_t instance,
                         glpick_element *element, glpick_error *error);
bool document_has_gltf(const document *doc);
/* NULL if the tag has no name. */
const char *document_group_name(const document *doc, uint32_t object, uint32_t tag);

/* Gives every object GLPICK_SOLID_POINTS, or only those that a scene file gave it. */
void document_set_solid_points(document *doc, bool everywhere);
/* Replaces an object's mesh, or appends to it, with one that has the keys of a scene file's draw.
 * The object then counts as a draw, and no longer as part of its file. */
bool document_set_mesh(document *doc, uint32_t object, struct json_t *mesh, bool append,
                       const gp_allocator *scratch, glpick_error *error);

/* Saves the file that the object came from (all of a glTF file's objects), or the mesh of a draw,
 * with its moved vertices. The path's extension chooses the format. `warning` may be NULL for
 * standard error. */
bool document_save(const document *doc, uint32_t object, const char *path,
                   glpick_warning_fn warning, void *warning_context, glpick_error *error);

#endif
