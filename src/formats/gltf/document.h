/* A glTF file's JSON, with checked access to its values. */
#ifndef GP_FORMATS_GLTF_DOCUMENT_H
#define GP_FORMATS_GLTF_DOCUMENT_H

#include "formats/keys.h"
#include "formats/model.h"

#include <jansson.h>

enum { GP_GLB_HEADER_SIZE = 12, GP_GLB_CHUNK_HEADER_SIZE = 8 };

#define GP_DRACO_EXTENSION "KHR_draco_mesh_compression"
#define GP_MESHOPT_EXTENSION "EXT_meshopt_compression"

/* The `fallback` of a member that must be present. */
#define GP_GLTF_REQUIRED UINT64_MAX

/* Packed elements, which a compressed stream gave for an accessor. */
typedef struct gp_gltf_elements {
    const char *first; /* NULL if none has */
    size_t count;
    uint32_t component_type, components;
    bool normalized;
} gp_gltf_elements;

typedef struct gp_gltf {
    gp_job *job;
    glpick_model *model; /* owns the buffers */
    json_t *root;
    const char *root_text;
    gp_span json, binary; /* in the source; `binary` is a GLB's chunk, if it has one */
    size_t glb_length;    /* where a GLB's chunks end */
    uint64_t budget;      /* the bytes that the file may still expand to */
    gp_keys buffer_paths; /* so that each file is read once */
    GP_ARRAY(gp_span) buffers_by_path;
    /* What has been decompressed so far, for each buffer view and for each accessor. */
    gp_span *decoded_views;
    gp_gltf_elements *decoded_accessors;
    bool requires_draco, requires_meshopt;
    bool has_wrong_counts; /* a Draco stream and an accessor have been found to disagree */
} gp_gltf;

/* A JSON value, or NULL, and the entry of a top-level list that it is in. */
typedef struct gp_gltf_item {
    json_t *json;
    const char *list; /* NULL at the top level */
    uint32_t index;
} gp_gltf_item;

/* Parses `model->source`. Release `root` with json_decref, after a failure too. */
glpick_status gp_gltf_open(gp_job *job, glpick_model *model, gp_gltf *gltf);

/* Reports a failure, with the item's name and its line or byte offset. */
void gp_gltf_fail(gp_gltf *gltf, gp_gltf_item item, glpick_status status, const char *format, ...)
    GP_PRINTF(4);
#define GP_GLTF_FAIL(gltf, item, status, ...)                                                      \
    (gp_gltf_fail(gltf, item, status, __VA_ARGS__), (status))
#define GP_GLTF_CORRUPT(gltf, item, ...) GP_GLTF_FAIL(gltf, item, GLPICK_ERROR_FORMAT, __VA_ARGS__)

#define GP_BUILT_WITHOUT(gltf, extension, package)                                                 \
    GP_REFUSE((gltf)->job, "the file needs " extension ", and this glpick was built without its "  \
                           "library: install " package " and build it again")

/* Accessors, streams, nodes and instances let a small file ask for any amount of memory and time.
 * So a load has a budget, which grows with each byte that is read, and each step spends from it
 * first. */
void gp_gltf_grow_budget(gp_gltf *gltf, size_t bytes);
glpick_status gp_gltf_spend(gp_gltf *gltf, gp_gltf_item item, uint64_t count, uint64_t size);
/* Spends from the budget, and allocates zeroed memory that the model owns. */
glpick_status gp_gltf_allocate(gp_gltf *gltf, gp_gltf_item item, size_t count, size_t size,
                               void **block);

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
/* Fails unless the member is an array or is absent. */
glpick_status gp_gltf_array(gp_gltf *gltf, gp_gltf_item item, const char *key, gp_gltf_item *array);
/* Finds the entry of `list` whose index is `number`. `what` names the index in messages. */
glpick_status gp_gltf_resolve(gp_gltf *gltf, gp_gltf_item number, const char *what,
                              const char *list, gp_gltf_item *target);
/* The same for an index in an optional member. If it is absent, the target's `json` is NULL. */
glpick_status gp_gltf_resolve_member(gp_gltf *gltf, gp_gltf_item item, const char *key,
                                     const char *list, gp_gltf_item *target);

#endif
