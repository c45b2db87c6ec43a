/* The scene's elements: which one a hit names, and where it is in the world. */
#ifndef APP_ELEMENTS_H
#define APP_ELEMENTS_H

#include "base/vector.h"
#include "common/document.h"
#include "common/primitive.h"

/* "vertex" or "vertices", and so on. */
const char *element_noun(glpick_element_kind kind, size_t count);
glpick_object_info object_info(const document *doc, size_t object);

/* Whether an object is a scan: many points, and no faces. Fewer points are taken for markers. */
bool object_is_cloud(const document *doc, size_t object);
/* The size in pixels at which so many points about cover a surface that fills a window. */
double cloud_point_size(size_t point_count);

static inline bool hit_is_face(const glpick_hit *hit) {
    return hit->kind >= GLPICK_KIND_TRIANGLE;
}
static inline bool same_instance(const glpick_element *a, const glpick_element *b) {
    return a->object.index == b->object.index && a->instance == b->instance;
}
static inline bool same_element(const glpick_element *a, const glpick_element *b) {
    return same_instance(a, b) && a->number == b->number && a->other == b->other;
}

/* Whether the hit is a vertex, an edge or a face. */
glpick_element_kind hit_element_kind(const glpick_hit *hit);
/* As glpick_hit_element. Its number is GLPICK_NONE if the hit has none of this kind. */
glpick_element hit_element(const glpick_hit *hit, glpick_element_kind kind);
/* A new selection: a copy of `source`, converted to `kind`. NULL if memory runs out. */
glpick_selection *selection_copy_as(const document *doc, glpick_selection *source,
                                    glpick_element_kind kind);

/* Whether every element of `part` is in `whole`. An empty selection is within any other. */
bool selection_is_within(glpick_selection *part, glpick_selection *whole);
bool selection_equals(glpick_selection *a, glpick_selection *b);

/* Whether the object has the face, or the vertices of the vertex or the edge. */
bool element_exists(const document *doc, glpick_element_kind kind, const glpick_element *element);
gp_vec3 vertex_local_position(const document *doc, glpick_object object, uint32_t vertex);
/* `in` is any element of the vertex's instance. */
gp_vec3 vertex_world_position(const document *doc, const glpick_element *in, uint32_t vertex);
/* The vertices of a vertex, an edge or a face, in boundary order. False if memory runs out. */
bool element_vertices(const document *doc, glpick_element_kind kind, const glpick_element *element,
                      number_list *vertices);
/* The unit normal of a face's front in the world, or zero if it has no area. */
gp_vec3 face_world_normal(const document *doc, const glpick_element *face, number_list *scratch);
/* The mean of an element's vertices. For a group or an object, it is the centre of the instance's
 * AABB. */
gp_vec3 element_center(const document *doc, glpick_element_kind kind, const glpick_element *element,
                       number_list *scratch);

#endif
