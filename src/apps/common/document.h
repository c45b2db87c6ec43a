/* What the user opened: mesh files and scene files, in one scene, with names and materials. */
#ifndef APP_DOCUMENT_H
#define APP_DOCUMENT_H

#include "base/pool.h"
#include "common/camera.h"
#include "common/main_part.h"

#include <glpick/formats.h>
#include <glpick/glpick.h>

/* One use of a mesh file. A file that is named twice has two of these, which share a model. */
typedef struct document_source {
    char *path;
    glpick_model *model;    /* NULL once every object of it has had its mesh replaced */
    bool is_extended;       /* one was appended to, so it still uses the model */
    size_t number;          /* its place among the sources, from 0 */
    bool owns_model;        /* true for the file's first use */
    glpick_object *objects; /* one for each part; the generation is 0 once it has a new mesh */
    struct document_source *next;
} document_source;

typedef struct document_object {
    glpick_object handle;
    char *name;
    document_source *source; /* NULL for a draw in a scene file */
    glpick_part_info part;   /* colours, UVs and materials; all zero without a source */
    const char *draw_mode;   /* the mode's name for a draw in a scene file, else NULL */
    char **group_names;      /* by tag, from a scene file; use document_group_name */
    size_t group_count;
    bool made_solid; /* by document_set_solid_points, and not by a scene file */
    bool has_color;
    double color[3];     /* sRGB, 0 to 1, from a scene file */
    uint8_t *own_colors; /* those of document_set_colors, which `part` then points to */
    bool is_all_black;   /* the file's colours are, as from a scanner without a camera */
} document_object;

/* The colours to draw an object in, or NULL. All black would show no shape, so it counts as none.
 */
static inline const uint8_t *object_shown_colors(const document_object *object, bool of_faces) {
    const uint8_t *colors = of_faces ? object->part.face_colors : object->part.vertex_colors;
    return object->is_all_black ? NULL : colors;
}
static inline bool object_is_painted(const document_object *object) {
    return object_shown_colors(object, true) || object_shown_colors(object, false);
}

/* Read its fields freely, and change the scene through the library. Add objects only with
 * the calls below, and remove none. */
typedef struct document {
    gp_pool pool; /* owns the objects, the sources and their names */
    gp_allocator allocator;
    glpick_scene *scene;
    document_object *objects; /* by object number */
    size_t object_count, object_capacity;
    document_source *sources;
    GP_ARRAY(const char *) scene_files;             /* their paths */
    double clip_planes[4 * GLPICK_MAX_CLIP_PLANES]; /* those of the scene files */
    size_t clip_plane_count;
    gp_aabb box;    /* the scene's bounds as it was loaded; a unit box if it is empty */
    main_part main; /* as it was loaded */
} document;

typedef GP_ARRAY(glpick_element) element_list;

/* All zero is the default: warnings go to standard error, and so does progress on a terminal. */
typedef struct document_options {
    bool outside_folder;       /* a model's references may leave its folder */
    glpick_warning_fn warning; /* takes the warnings in place of standard error */
    /* May be NULL. It is told a few times a second how far a slow file has come, from 0 to 1. */
    void (*progress)(void *context, const char *path, double fraction);
    void *context;        /* for those two */
    bool quiet;           /* no progress is shown on a terminal */
    uint32_t max_threads; /* for a new document, as in glpick_scene_desc */
} document_options;

/* Loads all of the files, or returns NULL. `options` may be NULL. */
document *document_load(const char *const *paths, size_t count, const document_options *options,
                        glpick_error *error);
/* A scene file's text. `name` stands for its path. */
document *document_load_text(const char *name, const char *json, size_t length,
                             glpick_error *error);
/* Destroy the scene's pickers and selections first. Takes NULL. */
void document_destroy(document *doc);

/* These two add to a document, and leave it as it was on failure. Neither updates its `box`. */
bool document_add_files(document *doc, const char *const *paths, size_t count,
                        const document_options *options, glpick_error *error);
/* `entry` is one of a scene file's "objects". Unless `mesh` is NULL, it is the entry's geometry. */
bool document_add_entry(document *doc, struct json_t *entry, const glpick_mesh_desc *mesh,
                        const document_options *options, glpick_error *error);

/* The scene's bounds as it is now; a unit box if it is empty. */
gp_aabb document_bounds(const document *doc);
/* The model's size as it was loaded, without far outliers. It is 1 for a single point. */
double document_scale(const document *doc);
bool document_set_clip_planes(document *doc, const double *planes, size_t count,
                              glpick_error *error);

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
/* As glpick_object_set_mesh. The object then counts as a draw, and no longer as part of its file.
 */
bool document_set_mesh(document *doc, uint32_t object, const glpick_mesh_desc *mesh,
                       glpick_error *error);
/* Reads a mesh that has the keys of a scene file's draw. Its arrays come from `scratch`. */
bool mesh_from_json(struct json_t *mesh, const gp_allocator *scratch, glpick_mesh_desc *desc,
                    glpick_error *error);
/* Hides or shows these faces, or if `faces` is NULL, the whole object. */
bool document_hide(const document *doc, uint32_t object, const uint32_t *faces, size_t count,
                   bool hidden, glpick_error *error);
/* Changes what `keys` gives of a scene file entry's name, colour and style. */
bool document_set_style(document *doc, uint32_t object, const struct json_t *keys,
                        glpick_error *error);
/* Adds an object's colour and style as members of a scene file's entry. */
void document_add_style_members(gp_text *out, const document *doc, uint32_t object);
/* Shows an object with these colours, which are R, G, B, A for each vertex or for each face. */
bool document_set_colors(document *doc, uint32_t object, const uint8_t *rgba, size_t count,
                         bool of_faces, glpick_error *error);

/* Saves the file that the object came from (all of a glTF file's objects), or the mesh of a draw,
 * with its moved vertices. The path's extension chooses the format. `warning` may be NULL for
 * standard error. */
bool document_save(const document *doc, uint32_t object, const char *path,
                   glpick_warning_fn warning, void *warning_context, glpick_error *error);

#endif
