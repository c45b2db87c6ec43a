/* A call from Python on a scene. It runs without the GIL and holds the scene's lock, so the code
 * that answers it knows nothing of Python. Options come as JSON values, and bulk data as arrays
 * that no other thread can reach. */
#ifndef PYTHON_CALL_H
#define PYTHON_CALL_H

#include "common/answers.h"
#include "python/contexts.h"

#define OWN_COLORS_ARE_LOST "colours that were given as an array are not saved"

/* What a Python Scene owns. */
typedef struct scene_state {
    gp_lock lock;
    unsigned calls, forks; /* for module.c: the calls in progress, and the forks before those */
    document *doc;
    uint64_t box_revision; /* the scene's revision when the document's box was last updated */
    glpick_picker *ray_picker;
    gl_pickers gl;
} scene_state;

typedef struct call_array {
    const char *name;
    void *data;
    size_t bytes;
} call_array;

typedef struct call {
    scene_state *scene;
    document *doc;
    json_t *keys;
    const call_array *arrays;
    size_t array_count;
    gp_allocator scratch; /* emptied after the call */
    gp_text answer;       /* JSON, or the bytes of an array */
    gp_text warnings;     /* a line for each */
    glpick_error *error;
} call;

/* A table of them ends with a NULL name. */
typedef struct operation {
    const char *name;
    bool (*run)(call *self);
} operation;

extern const operation edit_operations[], read_operations[], query_operations[],
    selection_operations[];

/* NULL on failure. */
scene_state *scene_state_create(uint32_t max_threads, glpick_error *error);
void scene_state_destroy(scene_state *scene);
/* Runs the operation of this name. Set `scene`, `keys`, the arrays and `error`, and leave the rest
 * zero. Free `answer` and `warnings` afterwards. */
bool call_run(call *self, const char *name);

/* A glpick_warning_fn, whose context is the call. */
void call_warn(void *context, const char *message);

/* NULL if it is not given. */
json_t *call_value(const call *self, const char *key);
bool call_flag(const call *self, const char *key);
/* Reads an optional key with one of the json_read_ functions, and names the key on failure. */
#define CALL_READ(self, key, read, ...)                                                            \
    (!call_value(self, key) || read(call_value(self, key), __VA_ARGS__, (self)->error) ||          \
     FAIL_AT((self)->error, "%s", key))
/* The number in the key "object", which the scene must have. */
bool call_object(const call *self, uint32_t *object);
/* The view of the key "camera", fitted to the scene as it is now. */
bool call_view(call *self, glpick_view *view);
/* The same, with planes that also leave room for these points. */
bool call_view_of_points(call *self, const double *points, size_t count, glpick_view *view);
/* The key "pass_blended" and its kin, as glpick_query_flags. */
uint32_t call_query_flags(const call *self);
/* A query from the keys that `glpick pick` has. */
bool call_query(const call *self, glpick_query *query);

/* An array and its number of rows, or NULL and 0 if it is not given. */
void *call_rows(const call *self, const char *name, size_t row_size, size_t *count);
/* The same for an array that must have `count` rows. If it has not, the call's error is set, so
 * check call_arrays_fit before any of the pointers is used. */
void *call_sized(const call *self, const char *name, size_t row_size, size_t count);
static inline bool call_arrays_fit(const call *self) {
    return self->error->status == GLPICK_OK;
}

#endif
