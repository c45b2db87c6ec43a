/* Modes, and where the scene's elements are in the world and on screen. */
#ifndef APP_VIEWER_ELEMENTS_H
#define APP_VIEWER_ELEMENTS_H

#include "viewer/editor.h"

typedef struct mode_info {
    const char *name;
    uint32_t pick_mode;
    glpick_element_kind selects;
    glpick_kind only_kind; /* of face, or GLPICK_MISS for any */
} mode_info;

extern const mode_info mode_table[MODE_COUNT];

/* The mode that picks every element of a kind. */
editor_mode mode_for_kind(glpick_element_kind kind);
/* "vertex" or "vertices", and so on. */
const char *element_noun(glpick_element_kind kind, size_t count);

bool hit_is_face(const glpick_hit *hit);
/* The kind of element that a hit is, taken by itself. */
glpick_element_kind hit_element_kind(const glpick_hit *hit);
glpick_element hit_element(const glpick_hit *hit, glpick_element_kind kind);
bool same_instance(const glpick_element *a, const glpick_element *b);
bool same_element(const glpick_element *a, const glpick_element *b);

/* A new selection of another's vertices. NULL if memory runs out. */
glpick_selection *selection_of_vertices(const document *doc, glpick_selection *selection);

/* Of one vertex of the element's instance. */
vector vertex_world_position(const document *doc, const glpick_element *in, uint32_t vertex);
/* The vertices of a vertex, an edge or a face, in boundary order. False if memory runs out. */
bool element_vertices(const document *doc, glpick_element_kind kind, const glpick_element *element,
                      number_list *vertices);
/* The mean of those vertices; for a group or an object, the middle of its instance. */
vector element_center(const document *doc, glpick_element_kind kind, const glpick_element *element,
                      number_list *scratch);

bool editor_has_selected(const editor *ed, glpick_element_kind kind, const glpick_element *element);
/* False for a point outside the window or behind the eye. */
bool editor_project(const editor *ed, vector world, double pixel_and_depth[3]);
/* Whether a face lies in front of a point, or a clip plane cuts it away. `own_face` may be NULL. */
bool editor_point_is_hidden(const editor *ed, vector world, const glpick_element *own_face);

#endif
