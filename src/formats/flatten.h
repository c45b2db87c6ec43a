/* Joining instances, or parts of them, into the one mesh that a new file holds. */
#ifndef GP_FORMATS_FLATTEN_H
#define GP_FORMATS_FLATTEN_H

#include "formats/details.h"
#include "formats/keys.h"
#include "formats/save_source.h"

/* One instance of an object, as it goes into the mesh. */
typedef struct gp_flat_instance {
    const glpick_model *model; /* NULL for an object from no file */
    uint32_t part;
    const gp_details *details; /* only in an export, and only with a model */
    glpick_object object;
    uint32_t number;
    gp_affine transform;
    /* gp_flat_add sets these. The instance has the mesh's vertices, faces and corners from the
     * previous instance's ends up to its own. */
    size_t vertex_end, face_end, corner_end;
} gp_flat_instance;

/* What is taken from an instance. */
typedef struct gp_subset {
    gp_numbers vertices;      /* in rising order; all that the others use */
    gp_numbers primitives[3]; /* by glpick_dimension, in rising order */
    gp_numbers edges;         /* pairs of vertices, which become lines */
    bool is_cloud;            /* each of `vertices` becomes a point */
} gp_subset;

/* A group is called `name`, followed by `number` unless that is GLPICK_NONE. */
typedef struct gp_flat_group {
    const char *name;
    uint32_t number;
} gp_flat_group;

/* Set the first four fields, and leave the rest zero. */
typedef struct gp_flat {
    gp_job *job;
    glpick_scene *scene;
    glpick_format format; /* for STL, polygons are split into triangles */
    bool is_export;

    gp_builder mesh; /* with positions in doubles, UVs by corner, and tags that index `groups` */
    GP_ARRAY(gp_flat_instance) instances;
    GP_ARRAY(gp_flat_group) groups;
    gp_keys group_keys;
    gp_numbers face_vertices, triangles; /* working memory */
    bool has_split_faces;
    bool has_shrunk; /* a face or a line is written without a vertex that has no position */
    bool has_moved;  /* some vertex is not where its file has it */

    /* The rest is filled only in an export. */
    gp_numbers
        originals[2]; /* by GP_OF_VERTICES and GP_OF_FACES: each one's number in its object */
    gp_numbers original_corners;
    /* These are empty or complete. Without `corner_normals`, a corner has its vertex's normal. */
    gp_normals normals, corner_normals;
    GP_ARRAY(float) vertex_uvs; /* empty if the faces need UVs by corner */
    bool has_solids;            /* the faces are in order of their groups, for a text STL file */
    bool has_blended_normals, has_blended_uvs, has_posed_normals;
} gp_flat;

/* Appends a subset of an instance, or all of it if `subset` is NULL. */
glpick_status gp_flat_add(gp_flat *flat, gp_flat_instance instance, const gp_subset *subset);
/* Appends all instances that a model's file has, or an object in its own space. */
glpick_status gp_flat_add_source(gp_flat *flat, const gp_save_source *from);
/* Fills an export's normals and vertex UVs, after the last instance has been added. */
glpick_status gp_flat_gather_attributes(gp_flat *flat);

/* Gives an export the groups that glpick_export_desc describes, after its last instance. */
glpick_status gp_flat_name_sets(gp_flat *flat, const glpick_named_set *sets, size_t count);
/* Then orders the triangles by group. An instance is listed again for each of its groups, and only
 * the ends of its faces and corners stay right. */
glpick_status gp_flat_sort_into_solids(gp_flat *flat);

/* Reads a primitive's vertices into `flat->face_vertices`. */
glpick_status gp_flat_read_primitive(gp_flat *flat, glpick_object object,
                                     glpick_dimension dimension, uint32_t number);
/* The mesh of the instance's part, or an empty one for an object from no file. */
const gp_file_mesh *gp_flat_file_mesh(const gp_flat_instance *instance);
/* A UV of that mesh, with v = 0 at the bottom of the image. */
void gp_flat_file_uv(const gp_flat_instance *instance, size_t index, float uv[2]);
/* Whether the instance's transform is more than a translation. */
bool gp_flat_turns_normals(const gp_flat_instance *instance);
/* The place of `number` among numbers in rising order, or `count` if it is not there. */
size_t gp_find_number(const uint32_t *numbers, size_t count, uint32_t number);

#endif
