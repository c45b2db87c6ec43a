/* Reading a primitive of any size from a scene. */
#ifndef APP_RENDER_PRIMITIVE_H
#define APP_RENDER_PRIMITIVE_H

#include "base/memory.h"

#include <glpick/scene.h>

typedef GP_ARRAY(uint32_t) number_list;

/* Replaces the list's content. False if there is no such primitive, or no memory. */
bool list_primitive_vertices(number_list *vertices, glpick_scene *scene, glpick_object object,
                             glpick_dimension dimension, uint32_t primitive);

#endif
