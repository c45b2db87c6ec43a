/* Primitive assembly: turns a draw, in any mode, into a list of primitives with plain corners. */
#ifndef GP_SCENE_ASSEMBLE_H
#define GP_SCENE_ASSEMBLE_H

#include "scene/mesh.h"

enum { GP_MESH_RESTARTS = GLPICK_MESH_RESTART | GLPICK_MESH_RESTART_FIXED };

/* Checks the draw's mode and flags, which gp_assemble relies on. */
glpick_status gp_check_draw(const glpick_mesh_desc *draw, glpick_error *error);
/* Checks the draw's range and indices, and fills the counts, corners and offsets of an all-zero
 * list. On failure the list may still own arrays. */
glpick_status gp_assemble(const gp_allocator *allocator, const glpick_mesh_desc *draw,
                          gp_primitives *list, glpick_error *error);

#endif
