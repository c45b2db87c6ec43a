/* Checks that the elements that a caller names are in the scene. */
#ifndef GP_SELECTION_ELEMENT_CHECK_H
#define GP_SELECTION_ELEMENT_CHECK_H

#include "scene/scene.h"

#include <glpick/selection.h>

/* "vertex" or "vertices", and so on. */
const char *gp_kind_name(glpick_element_kind kind, bool plural);
/* Hidden faces, and their edges and groups, are still there to be named. */
glpick_status gp_check_elements(glpick_scene *scene, glpick_element_kind kind,
                                const glpick_element *elements, size_t count, glpick_error *error);

static inline uint64_t gp_key_of_element(glpick_element_kind kind, const glpick_element *element) {
    if (kind == GLPICK_ELEMENT_EDGE)
        return gp_edge_key(element->number, element->other);
    return kind == GLPICK_ELEMENT_OBJECT ? 0 : element->number;
}

#endif
