/* Joining a model's parts and instances into the one mesh that an OBJ, PLY or STL file holds. */
#ifndef GP_FORMATS_FLATTEN_H
#define GP_FORMATS_FLATTEN_H

#include "formats/builder.h"
#include "formats/save_source.h"

/* It needs a scene. The mesh gets positions in doubles, and UVs by corner. Primitives keep their
 * tags, but those of a glTF file with several parts are tagged with the part's number. Unless
 * `split` is NULL, polygons are triangulated, and it is set if there were any. */
glpick_status gp_flatten(const gp_save_source *from, gp_builder *mesh, bool *split);

#endif
