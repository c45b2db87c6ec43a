/* Hits, selections and counts as JSON, the same from the commands, the viewer and Python. */
#ifndef APP_ANSWERS_H
#define APP_ANSWERS_H

#include "common/document.h"
#include "common/json_input.h"

#define SELECTION_FILE_VERSION 1

/* "point", "line", "triangle", "quad" or "polygon". */
const char *hit_kind_name(glpick_kind kind);
/* "point", "line", "face", "group" or "object". */
const char *element_kind_name(glpick_element_kind kind);
bool element_kind_from_json(const struct json_t *value, glpick_element_kind *kind,
                            glpick_error *error);

/* Adds members for the node and mesh of an object from a glTF file. Other objects get none. */
void gltf_origin_add_json_members(gp_text *out, const document_object *object);
/* One JSON object, {"hit":false} for a miss. */
void hit_add_json(gp_text *out, const document *doc, const glpick_hit *hit);

/* These two add members as `glpick info` prints them, with no comma before the first. */
void object_add_info_members(gp_text *out, const document *doc, uint32_t number);
bool document_add_info_members(gp_text *out, const document *doc, bool check, glpick_error *error);

/* What glpick_selection_loops gave. */
typedef struct loop_list {
    const glpick_loop_vertex *vertices;
    size_t count;
} loop_list;

/* "version":1,"kind":...,"selection":[...] with no braces, so that a file can add members. Unless
 * `loops` is NULL, each entry gets its own. */
void selection_add_json_members(gp_text *out, const document *doc, glpick_selection *selection,
                                const loop_list *loops);
/* Makes a selection from those members of `root`, and ignores the others. NULL on failure. */
glpick_selection *selection_from_json(const document *doc, const struct json_t *root,
                                      glpick_error *error);

#endif
