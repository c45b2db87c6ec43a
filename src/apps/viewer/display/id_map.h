/* The library's ID buffer for the whole window, kept until the view or the scene changes. It is
 * shown in false colour, and it outlines a hovered object or group without drawing it again. */
#ifndef APP_VIEWER_ID_MAP_H
#define APP_VIEWER_ID_MAP_H

#include "render/gpu.h"
#include "render/rectangle.h"
#include "viewer/tools/picking.h"

/* A zeroed map is empty. */
typedef struct id_map {
    GP_ARRAY(int32_t) ids;
    uint64_t view_version;    /* the workspace's, when `ids` was filled; 0 if it is not filled */
    GP_ARRAY(uint8_t) pixels; /* scratch */

    GLuint mask;
    rectangle mask_area;
    glpick_element masked;
    bool mask_is_hollow;
    glpick_element_kind masked_kind; /* GLPICK_ELEMENT_VERTEX while there is no mask */
} id_map;

/* Replaces the bound texture's pixels. Colours go by primitive, or by what the mode selects. */
bool id_map_upload_colors(id_map *map, const GladGLContext *gl, const picking *pick,
                          const workspace *work);
/* Brings `mask` and `mask_area` up to date for an object or a group. If it is selected, it is only
 * outlined, so that it keeps its colour. */
bool id_map_mask(id_map *map, const GladGLContext *gl, const picking *pick, const workspace *work,
                 glpick_element_kind kind, const glpick_element *element);
void id_map_release(id_map *map, const GladGLContext *gl);

#endif
