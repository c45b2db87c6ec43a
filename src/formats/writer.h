/* The three ways of saving, among which save.c chooses. */
#ifndef GP_FORMATS_WRITER_H
#define GP_FORMATS_WRITER_H

#include "formats/output.h"
#include "formats/save_source.h"

/* These two write a model in its own format, and change only the positions that have moved. */
glpick_status gp_save_patched(const gp_save_source *from);
glpick_status gp_save_gltf(const gp_save_source *from);
/* Writes a new OBJ, PLY or STL file, and warns of what is left out. It needs a scene. */
glpick_status gp_save_converted(const gp_save_source *from, glpick_format format);

#endif
