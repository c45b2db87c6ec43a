/* What is asked of glpick. Arguments become JSON first, so one table of options reads both the
 * command line and a batch's requests. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "common/camera.h"
#include "common/json_input.h"

#include <glpick/glpick.h>

enum command_bits {
    PICK = 1 << 0,
    SELECT = 1 << 1,
    RENDER = 1 << 2,
    INFO = 1 << 3,
    BATCH = 1 << 4,
    VIEW = 1 << 5,
    DOCTOR = 1 << 6,
    MOVE = 1 << 7,
    SAVE = 1 << 8,
    EXPORT = 1 << 9,
    VISIBLE = 1 << 10,
    HIDE = 1 << 11,     /* and show */
    SET_MESH = 1 << 12, /* replace and append */
    EDITS = MOVE | SAVE | HIDE | SET_MESH,
    /* The commands that take the view options. */
    WITH_CAMERA = PICK | SELECT | RENDER | INFO | BATCH | VIEW | VISIBLE | EXPORT | EDITS
};

/* The value of a choice whose option is not given, where 0 would mean something. */
#define NOT_CHOSEN UINT32_MAX

/* A hidden GLFW window, as one more value beside those of glpick_backend. */
enum { BACKEND_GLFW = 256 };

typedef struct value_list {
    const double *numbers; /* NULL if not given */
    size_t count;
} value_list;

typedef struct index_list {
    const uint32_t *numbers; /* NULL if not given */
    size_t count;
} index_list;

/* The files that render can write. */
typedef enum render_output {
    OUTPUT_IMAGE,
    OUTPUT_IDS,
    OUTPUT_DEPTH,
    OUTPUT_ID_IMAGE,
    OUTPUT_WEIGHTS,
    OUTPUT_WEIGHT_CORNERS,
    OUTPUT_POSITIONS,
    OUTPUT_NORMALS,
    OUTPUT_COUNT
} render_output;

/* A request's strings point into the JSON that it was read from, and are NULL if not given. */
typedef struct request {
    gp_pool pool; /* owns the arrays */
    gp_allocator allocator;

    camera camera_keys;
    json_t *camera_file;   /* a path, or the content of such a file */
    uint32_t backend;      /* glpick_backend, or BACKEND_GLFW */
    uint32_t gpu;          /* from 0 */
    uint32_t engine;       /* glpick_engine */
    uint32_t solid_points; /* 1 or 0 */
    double crease_degrees;
    bool has_crease, outside_folder, pass_blended, through;

    bool all, subpixel, pixels_only;
    value_list at;
    uint32_t pick_mode, snaps;
    double radius_px, face_radius_px;

    value_list region;
    index_list elements;
    glpick_shape shape;
    glpick_element_kind element_kind;
    uint32_t rule; /* glpick_rule */
    uint32_t instance;
    uint32_t trait;     /* glpick_trait */
    uint32_t extent;    /* glpick_extent, or EXTEND_CONNECTED */
    uint32_t neighbors; /* glpick_element_kind */
    bool elements_are_pairs, boundary, measure, check;

    const char *output_paths[OUTPUT_COUNT];

    uint32_t object; /* GLPICK_NONE if not given */
    index_list vertices, faces;
    json_t *mesh;
    value_list positions;
    const char *save_path;
    json_t *selection_file; /* a path, or the content of such a file */
    const char *set_name;

    const char *selection_path, *landmark_names_path, *result_path, *title;
    bool overwrite;
} request;

/* How an argument is written. */
typedef enum option_form {
    FORM_FLAG,
    FORM_WORD,
    FORM_NUMBER,
    FORM_NUMBERS, /* with commas between */
    FORM_SIZE     /* the same, or with an x between */
} option_form;

typedef struct option option;
struct option {
    const char *key; /* as in JSON; on the command line it has dashes for underscores */
    const char *placeholder;
    option_form form;
    uint32_t commands, required_by; /* command_bits */
    bool (*read)(const option *self, json_t *value, request *out, glpick_error *error);
    size_t offset; /* of the field in a request, for the readers that serve several options */
    const named_value *choices;
    const char *help;
};

/* It ends with a NULL key. */
extern const option options[];
extern const named_value backend_names[];
/* Whether a GPU can be chosen along with this backend. */
bool backend_takes_gpu(uint32_t backend);

/* NULL if none of these commands has the option. A dash in `name` matches an underscore. */
const option *option_find(uint32_t commands, const char *name, size_t length);
/* "--id-image" for "id_image". */
void option_add_flag(gp_text *out, const option *self);
/* Puts the option, as a flag or as a key, before the message. */
void option_place(const option *self, bool as_flag, glpick_error *error);

/* Reads and checks the members of `keys`. Messages name options as flags if `from_arguments`.
 * Free the request's pool afterwards, even on failure. */
bool request_read(uint32_t command, json_t *keys, bool from_arguments, request *out,
                  glpick_error *error);

#endif
