/* Tells whether a selection file was saved on the meshes that are open. Its numbers may all exist
 * in another mesh, where they mean other places. */
#ifndef APP_MESH_MATCH_H
#define APP_MESH_MATCH_H

#include "common/elements.h"

/* A zeroed one has found no mismatch. */
typedef struct mesh_match {
    number_list same_objects; /* whose faces are those that the file records */
    char warning[256];        /* about the first mismatch, or empty */
    bool is_certain;          /* that is of the topology, and not only of a position */
} mesh_match;

/* Writes an entry of a file's "meshes": the object's counts, and a hash of its faces' vertices. */
void mesh_record_add_json(gp_text *out, const document *doc, uint32_t object);
/* Compares such an entry with the document. Do this for all entries before any position. */
bool mesh_match_record(mesh_match *match, const document *doc, const struct json_t *entry,
                       glpick_error *error);
/* Compares where a file says that something is with where it is. This is all there is to go by in a
 * CSV file, in a file of release 1.0, and in a cloud. A mesh with the same faces may differ in
 * shape, so it is not compared. */
void mesh_match_position(mesh_match *match, const document *doc, const glpick_element *element,
                         const double saved[3], gp_vec3 now);

#endif
