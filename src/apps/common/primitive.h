/* Lists of vertex or face numbers, and reading them from a scene. */
#ifndef APP_PRIMITIVE_H
#define APP_PRIMITIVE_H

#include "base/memory.h"

#include <glpick/scene.h>

typedef GP_ARRAY(uint32_t) number_list;

/* Replaces the list's content. False if there is no such primitive, or no memory. */
bool list_primitive_vertices(number_list *vertices, glpick_scene *scene, glpick_object object,
                             glpick_dimension dimension, uint32_t primitive);

/* Puts the numbers in rising order, and drops the repeats. */
void numbers_sort(number_list *numbers);
bool numbers_have(const number_list *sorted, uint32_t number);
/* Replaces the list's content with an object's hidden faces, in rising order. */
bool list_hidden_faces(number_list *faces, glpick_scene *scene, glpick_object object);

#endif
