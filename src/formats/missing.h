/* Vertices without a position: scanners write NaN where a ray hit nothing, and exporters write NaN
 * or infinity after a failed computation. A scene takes only finite positions, so such a vertex
 * keeps its number, gets a stand-in position, and is used by no primitive. */
#ifndef GP_FORMATS_MISSING_H
#define GP_FORMATS_MISSING_H

#include "formats/builder.h"

/* Takes a coordinate that gp_is_coordinate has turned down, and where it is in the file. NaN and
 * infinity are noted in the mesh, and the reader stores them. A number that is too large fails. */
glpick_status gp_missing_note(gp_job *job, gp_builder *mesh, const char *at, double value);
/* Does that to a whole mesh, and lists the vertices in `missing`. A face or a line that used one
 * keeps its number, and shrinks to one of its other vertices. A point is dropped. */
glpick_status gp_missing_leave_out(gp_job *job, gp_builder *mesh);
/* Hides the shrunk faces, which a region or a snap would still find at their one vertex. */
glpick_status gp_missing_hide_faces(const gp_file_mesh *mesh, glpick_scene *scene,
                                    glpick_object object);
bool gp_is_missing(const gp_file_mesh *mesh, uint32_t vertex);

#endif
