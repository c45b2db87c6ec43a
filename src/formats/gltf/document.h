/* A glTF file's JSON, with checked access to its values. */
#ifndef GP_FORMATS_GLTF_DOCUMENT_H
#define GP_FORMATS_GLTF_DOCUMENT_H

#include "formats/keys.h"
#include "formats/model.h"

#include <jansson.h>

enum { GP_GLB_HEADER_SIZE = 12, GP_GLB_CHUNK_HEADER_SIZE = 8 };

/* In place of a default, for a value that must be there. */
#define GP_GLTF_REQUIRED UINT64_MAX

typedef struct gp_gltf {
    gp_job *job;
    glpick_model *model; /* owns the buffers */
    json_t *root;
    const char *root_text;
    gp_span json, binary; /* in the source; `binary` is a GLB's chunk, if it has one */
    uint64_t allowance;   /* the bytes that the file may still expand to */
    gp_keys buffer_paths; /* so that each file is read once */
    GP_ARRAY(gp_span) buffers_by_path;
} gp_gltf;

/* A JSON value, or NULL, and the entry of a top-level list that it is in. */
typedef struct gp_gltf_item {
    json_t *json;
    const char *list; /* NULL at the top level */
    uint32_t index;
} gp_gltf_item;

/* Parses `model->source`. Close it after a failure too. */
glpick_status gp_gltf_open(gp_job *job, glpick_model *model, gp_gltf *gltf);
void gp_gltf_close(gp_gltf *gltf);

/* Reports a failure, with the item's name and place. */
void gp_gltf_fail(gp_gltf *gltf, gp_gltf_item item, glpick_status status, const char *format, ...)
    GP_PRINTF(4);
#define GP_GLTF_FAIL(gltf, item, status, ...)                                                      \
    (gp_gltf_fail(gltf, item, status, __VA_ARGS__), (status))
#define GP_GLTF_CORRUPT(gltf, item, ...) GP_GLTF_FAIL(gltf, item, GLPICK_ERROR_FORMAT, __VA_ARGS__)

/* Accessors, nodes and instances let a few bytes stand for any amount of work. Each byte that is
 * read earns an allowance, and what it expands to is paid from that before it is made. */
void gp_gltf_earn(gp_gltf *gltf, size_t bytes);
glpick_status gp_gltf_spend(gp_gltf *gltf, gp_gltf_item item, uint64_t count, uint64_t size);

size_t gp_gltf_count(const gp_gltf *gltf, const char *list);
gp_gltf_item gp_gltf_entry(const gp_gltf *gltf, const char *list, size_t index);
gp_gltf_item gp_gltf_member(gp_gltf_item item, const char *key);
gp_gltf_item gp_gltf_element(gp_gltf_item array, size_t index);
gp_gltf_item gp_gltf_extension(gp_gltf_item item, const char *name);
/* Its `start` is NULL unless the member is a string. */
gp_span gp_gltf_string(gp_gltf_item item, const char *key);
/* The item's name as the model's text, or NULL if it has none. */
glpick_status gp_gltf_name(gp_gltf *gltf, gp_gltf_item item, const char **name);

glpick_status gp_gltf_integer(gp_gltf *gltf, gp_gltf_item item, const char *key, uint64_t fallback,
                              uint64_t *value);
/* An array of exactly `count` numbers. Without the member, `values` is left alone. */
glpick_status gp_gltf_numbers(gp_gltf *gltf, gp_gltf_item item, const char *key, double *values,
                              size_t count);
/* A member that is an array, or is absent. */
glpick_status gp_gltf_array(gp_gltf *gltf, gp_gltf_item item, const char *key, gp_gltf_item *array);
/* The entry of `list` that `number` names. `what` is for the message. */
glpick_status gp_gltf_follow(gp_gltf *gltf, gp_gltf_item number, const char *what, const char *list,
                             gp_gltf_item *target);
/* The same for a member; without it, the target's `json` is NULL. */
glpick_status gp_gltf_link(gp_gltf *gltf, gp_gltf_item item, const char *key, const char *list,
                           gp_gltf_item *target);

#endif
