/* The table of options, and how each one's value is read. */
#include "cli/request.h"
#include "common/answers.h"
#include "common/query_words.h"

#include <glpick/headless.h>
#include <string.h>

const named_value backend_names[] = {
    {"auto", GLPICK_BACKEND_AUTO}, {"egl", GLPICK_BACKEND_EGL}, {"osmesa", GLPICK_BACKEND_OSMESA},
    {"wgl", GLPICK_BACKEND_WGL},   {"glfw", BACKEND_GLFW},      {NULL, 0}};

bool backend_takes_gpu(uint32_t backend) {
    return backend == GLPICK_BACKEND_AUTO || backend == GLPICK_BACKEND_EGL;
}

static void *field(const option *self, request *out) {
    return (char *)out + self->offset;
}

static bool read_flag(const option *self, json_t *value, request *out, glpick_error *error) {
    return json_read_bool(value, field(self, out), error);
}

/* A flag whose absence differs from false. */
static bool read_switch(const option *self, json_t *value, request *out, glpick_error *error) {
    bool on;
    if (!json_read_bool(value, &on, error))
        return false;
    *(uint32_t *)field(self, out) = on;
    return true;
}

static bool read_choice(const option *self, json_t *value, request *out, glpick_error *error) {
    return json_read_choice(value, self->choices, field(self, out), error);
}

static bool read_path(const option *self, json_t *value, request *out, glpick_error *error) {
    const char **path = field(self, out);
    return json_read_string(value, path, error) &&
           (**path || FAIL_ARGUMENT(error, "the path is empty"));
}

static bool read_name(const option *self, json_t *value, request *out, glpick_error *error) {
    return json_read_string(value, field(self, out), error);
}

static bool read_camera_key(const option *self, json_t *value, request *out, glpick_error *error) {
    return camera_set(&out->camera_keys, self->key, value, error);
}

static bool read_json_file(const option *self, json_t *value, request *out, glpick_error *error) {
    *(json_t **)field(self, out) = value;
    return json_is_string(value) || json_is_object(value) ||
           FAIL_ARGUMENT(error, "expected the path of a %s file, or its content", self->key);
}

static bool read_cursor(const option *self, json_t *value, request *out, glpick_error *error) {
    double *xy = gp_allocate(&out->allocator, 2, sizeof *xy);
    *(value_list *)field(self, out) = (value_list){xy, 2};
    return xy ? json_read_numbers(value, xy, 2, error) : FAIL_MEMORY(error);
}

static bool read_radius(const option *self, json_t *value, request *out, glpick_error *error) {
    return json_read_radius(value, field(self, out), error);
}

static bool read_angle(const option *self, json_t *value, request *out, glpick_error *error) {
    out->has_crease = true;
    return json_read_crease(value, field(self, out), error);
}

static bool read_choices(const option *self, json_t *value, request *out, glpick_error *error) {
    return json_read_choices(value, self->choices, field(self, out), error);
}

static bool read_element_kind(const option *self, json_t *value, request *out,
                              glpick_error *error) {
    return element_kind_from_json(value, field(self, out), error);
}

static bool read_rows(const json_t *value, size_t width, const request *owner, value_list *list,
                      glpick_error *error) {
    size_t rows;
    if (!json_read_rows(value, width, &owner->allocator, &list->numbers, &rows, error))
        return false;
    list->count = rows * width;
    return true;
}

static bool read_region(const option *self, json_t *value, request *out, glpick_error *error) {
    if (out->region.numbers)
        return FAIL_ARGUMENT(error, "give only one of box, circle and lasso");
    uint32_t shape;
    if (!named_value_find(shape_names, self->key, &shape, error) ||
        !read_rows(value, shape == GLPICK_CIRCLE ? 1 : 2, out, &out->region, error))
        return false;
    out->shape = (glpick_shape)shape;
    const size_t count = out->region.count;
    if (shape == GLPICK_LASSO)
        return count >= 6 ||
               FAIL_ARGUMENT(error, "a lasso needs at least 3 points, not %zu", count / 2);
    if (count != (shape == GLPICK_BOX ? 4 : 3))
        return FAIL_ARGUMENT(error, "expected %s, not %zu numbers", self->placeholder, count);
    return shape == GLPICK_BOX || out->region.numbers[2] >= 0 ||
           FAIL_ARGUMENT(error, "the radius must be 0 or more");
}

static bool read_index(const option *self, json_t *value, request *out, glpick_error *error) {
    int64_t index;
    if (!json_read_integer(value, 0, GLPICK_MAX_COUNT, &index, error))
        return false;
    *(uint32_t *)field(self, out) = (uint32_t)index;
    return true;
}

static bool read_indices(const option *self, json_t *value, request *out, glpick_error *error) {
    index_list *list = field(self, out);
    return json_read_indices(value, &out->allocator, &list->numbers, &list->count, error);
}

/* Edges may come in pairs, as select prints them. */
static bool read_elements(const option *self, json_t *value, request *out, glpick_error *error) {
    out->elements_are_pairs = json_is_array(json_array_get(value, 0));
    if (!out->elements_are_pairs)
        return read_indices(self, value, out, error);
    json_t *flat = json_array();
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(value); i++) {
        json_t *pair = json_array_get(value, i);
        done = json_array_size(pair) != 2
                   ? FAIL_ARGUMENT(error, "item %zu: expected a pair of vertex numbers", i)
                   : json_array_extend(flat, pair) == 0 || FAIL_MEMORY(error);
    }
    done = done && read_indices(self, flat, out, error);
    json_decref(flat);
    return done;
}

/* The value is read once the document is at hand. */
static bool keep_value(const option *self, json_t *value, request *out, glpick_error *error) {
    (void)error;
    *(json_t **)field(self, out) = value;
    return true;
}

static bool read_positions(const option *self, json_t *value, request *out, glpick_error *error) {
    return read_rows(value, 3, out, field(self, out), error);
}

#define INTO(reader, name) reader, offsetof(request, name)
#define CAMERA_KEY WITH_CAMERA, 0, read_camera_key, 0, NULL
#define OUTPUT(name) INTO(read_path, output_paths[OUTPUT_##name]), NULL
#define LOADING (PICK | SELECT | RENDER | INFO | BATCH | VIEW | VISIBLE | EXPORT)

const option options[] = {
    {"at", "X,Y", FORM_NUMBERS, PICK | SELECT, PICK, INTO(read_cursor, at), NULL,
     "the pixel, from the top left"},
    {"mode", "MODE", FORM_WORD, PICK, 0, INTO(read_choices, pick_mode), pick_mode_names,
     "primitive (default), point, line, triangle, quad, polygon, face,\n"
     "object, group, auto, or a list such as point,line"},
    {"snap", "KIND,KIND...", FORM_WORD, PICK, 0, INTO(read_choices, snaps), snap_names,
     "in place of a mode, the nearest visible vertex, midpoint, center\n"
     "or crossing; or with edge, failing those, a point of an edge; or all"},
    {"radius", "PX", FORM_NUMBER, PICK | SELECT, 0, INTO(read_radius, radius_px), NULL,
     "how far to look (8 for points and lines, 0 for faces)"},
    {"face_radius", "PX", FORM_NUMBER, PICK, 0, INTO(read_radius, face_radius_px), NULL,
     "how far to look for faces, if not as far as --radius"},
    {"all", NULL, FORM_FLAG, PICK, 0, INTO(read_flag, all), NULL,
     "list everything within reach, hidden or not, front to back"},
    {"subpixel", NULL, FORM_FLAG, PICK, 0, INTO(read_flag, subpixel), NULL,
     "ray engine: sample at X,Y and not at the pixel's centre"},

    {"box", "X0,Y0,X1,Y1", FORM_NUMBERS, SELECT, 0, read_region, 0, NULL,
     "two opposite corners, in pixels"},
    {"circle", "X,Y,R", FORM_NUMBERS, SELECT, 0, read_region, 0, NULL, "a centre and a radius"},
    {"lasso", "X,Y,X,Y,X,Y...", FORM_NUMBERS, SELECT, 0, read_region, 0, NULL,
     "three or more corners; the outline may cross itself"},
    {"elements", "N,N...", FORM_NUMBERS, SELECT, 0, INTO(read_elements, elements), NULL,
     "elements by number; for line, pairs of vertices"},
    {"object", "N", FORM_NUMBER, SELECT | EDITS, 0, INTO(read_index, object), NULL,
     "the object that has those elements (0)"},
    {"instance", "N", FORM_NUMBER, SELECT, 0, INTO(read_index, instance), NULL,
     "and its instance (0)"},
    {"find", "TRAIT", FORM_WORD, SELECT, 0, INTO(read_choice, trait), trait_names,
     "boundary or non-manifold lines; flipped, duplicate or\ndegenerate faces; loose points"},
    {"mode", "MODE", FORM_WORD, SELECT, SELECT, INTO(read_element_kind, element_kind), NULL,
     "point, line, face, group or object"},
    {"rule", "RULE", FORM_WORD, SELECT, 0, INTO(read_choice, rule), rule_names,
     "touch (default), center or inside"},
    {"extend", "HOW", FORM_WORD, SELECT, 0, INTO(read_choice, extent), extent_names,
     "surface: up to the creases (30 degrees, or --crease);\n"
     "loop: along the edge loop; connected: over the whole piece"},
    {"neighbors", "MODE", FORM_WORD, SELECT, 0, INTO(read_element_kind, neighbors), NULL,
     "give the points, lines or faces next to those selected"},
    {"boundary", NULL, FORM_FLAG, SELECT, 0, INTO(read_flag, boundary), NULL,
     "give the edges round the selected faces, and their loops"},
    {"measure", NULL, FORM_FLAG, SELECT, 0, INTO(read_flag, measure), NULL,
     "add the length or area, the centroid, and a loop's circle"},
    {"through", NULL, FORM_FLAG, PICK | SELECT, 0, INTO(read_flag, through), NULL,
     "take elements that are behind others too"},

    {"positions", "X,Y,Z,X,Y,Z...", FORM_NUMBERS, VISIBLE, VISIBLE, INTO(read_positions, positions),
     NULL, "the points to test, in world space"},
    {"check", NULL, FORM_FLAG, INFO, 0, INTO(read_flag, check), NULL,
     "count holes, non-manifold edges, loose vertices, and\nflipped, duplicate and degenerate "
     "faces"},

    {"image", "OUT.png", FORM_WORD, RENDER, 0, OUTPUT(IMAGE), "the shaded picture"},
    {"ids", "OUT.npy", FORM_WORD, RENDER, 0, OUTPUT(IDS),
     "object, instance, primitive and dimension at each pixel"},
    {"depth", "OUT.npy", FORM_WORD, RENDER, 0, OUTPUT(DEPTH),
     "distance along the view axis at each pixel"},
    {"id_image", "OUT.png", FORM_WORD, RENDER, 0, OUTPUT(ID_IMAGE), "the IDs in false colour"},
    {"weights", "OUT.npy", FORM_WORD, RENDER, 0, OUTPUT(WEIGHTS),
     "three barycentric weights at each pixel"},
    {"weight_corners", "OUT.npy", FORM_WORD, RENDER, 0, OUTPUT(WEIGHT_CORNERS),
     "which corners of a quad or a polygon those belong to"},
    {"positions", "OUT.npy", FORM_WORD, RENDER, 0, OUTPUT(POSITIONS),
     "the world position at each pixel"},
    {"normals", "OUT.npy", FORM_WORD, RENDER, 0, OUTPUT(NORMALS),
     "the face's world normal at each pixel"},
    {"selection", "S.json", FORM_WORD, RENDER, 0, INTO(read_json_file, selection_file), NULL,
     "draw its selection, named sets and landmarks in the picture"},

    {"vertices", "[N,...]", FORM_NUMBERS, MOVE, MOVE, INTO(read_indices, vertices), NULL, NULL},
    {"positions", "[[X,Y,Z],...]", FORM_NUMBERS, MOVE, MOVE, INTO(read_positions, positions), NULL,
     NULL},
    {"faces", "[N,...]", FORM_NUMBERS, HIDE, 0, INTO(read_indices, faces), NULL, NULL},
    {"mesh", "{...}", FORM_WORD, SET_MESH, SET_MESH, INTO(keep_value, mesh), NULL, NULL},
    {"path", "FILE", FORM_WORD, SAVE, SAVE, INTO(read_path, save_path), NULL, NULL},

    {"selection", "S.json", FORM_WORD, EXPORT, EXPORT, INTO(read_json_file, selection_file), NULL,
     "what select printed, or the viewer saved as JSON or CSV"},
    {"to", "OUT", FORM_WORD, EXPORT, EXPORT, INTO(read_path, save_path), NULL,
     "the new file: .ply, .obj, .stl or .xyz; named sets\n"
     "become OBJ groups or STL solids of the whole model"},
    {"set", "NAME", FORM_WORD, EXPORT, 0, INTO(read_name, set_name), NULL,
     "export only this named set"},

    {"selection", "FILE", FORM_WORD, VIEW, 0, INTO(read_path, selection_path), NULL,
     "start with a selection that was exported or printed earlier"},
    {"landmarks", "NAMES.txt", FORM_WORD, VIEW, 0, INTO(read_path, landmark_names_path), NULL,
     "a name on each line; each click places the next"},
    {"result", "FILE", FORM_WORD, VIEW, 0, INTO(read_path, result_path), NULL,
     "closing the window writes the selection here, as JSON or CSV;\nthe models cannot be changed"},
    /* The viewer has every mode but the table's first, primitive. */
    {"mode", "MODE", FORM_WORD, VIEW, 0, INTO(read_choice, pick_mode), pick_mode_names + 1,
     "start in auto (default), point, line, triangle, quad, polygon,\nface, object or group mode"},
    {"title", "TEXT", FORM_WORD, VIEW, 0, INTO(read_name, title), NULL,
     "shown in the title bar, in place of the file's name"},
    {"overwrite", NULL, FORM_FLAG, VIEW, 0, INTO(read_flag, overwrite), NULL,
     "let saving replace the original file"},

    {"engine", "color|ray", FORM_WORD, PICK | SELECT | BATCH, 0, INTO(read_choice, engine),
     engine_names,
     "pick by ID pass (default), or by ray with no OpenGL;\nselections are the same by both"},
    {"pixels_only", NULL, FORM_FLAG, PICK | VIEW, 0, INTO(read_flag, pixels_only), NULL,
     "answer from the IDs that are read back, and nothing else"},
    {"crease", "DEGREES", FORM_NUMBER, PICK | SELECT, 0, INTO(read_angle, crease_degrees), NULL,
     "keep only boundary edges and those that bend this much"},
    {"pass_blended", NULL, FORM_FLAG, PICK | SELECT | RENDER | VIEW | VISIBLE, 0,
     INTO(read_flag, pass_blended), NULL, "look through translucent surfaces"},
    {"solid_points", NULL, FORM_FLAG, LOADING, 0, INTO(read_switch, solid_points), NULL,
     "point clouds hide what is behind their surface"},
    {"outside_folder", NULL, FORM_FLAG, LOADING, 0, INTO(read_flag, outside_folder), NULL,
     "let a model use buffers and textures outside its own folder"},
    {"context", "NAME", FORM_WORD, WITH_CAMERA | DOCTOR, 0, INTO(read_choice, backend),
     backend_names,
     "where OpenGL comes from, except in the viewer: auto (default),\n"
     "egl, osmesa, wgl, or glfw for a hidden window"},
    {"gpu", "N", FORM_NUMBER, WITH_CAMERA | DOCTOR, 0, INTO(read_index, gpu), NULL,
     "the EGL device, from 0 as doctor lists them; by default\n"
     "GLPICK_GPU from the environment, or the first that works"},

    {"size", "WxH", FORM_SIZE, CAMERA_KEY, "in pixels (1280x720)"},
    {"resize", "WxH", FORM_SIZE, CAMERA_KEY, "the same view, scaled to this many pixels"},
    {"eye", "X,Y,Z", FORM_NUMBERS, CAMERA_KEY, "where the camera is"},
    {"target", "X,Y,Z", FORM_NUMBERS, CAMERA_KEY, "what it looks at"},
    {"up", "X,Y,Z", FORM_NUMBERS, CAMERA_KEY, "which way is up (0,1,0)"},
    {"fov", "DEGREES", FORM_NUMBER, CAMERA_KEY, "vertical field of view (45)"},
    {"ortho", "HEIGHT", FORM_NUMBER, CAMERA_KEY, "an orthographic view, this many units high"},
    {"near", "N", FORM_NUMBER, CAMERA_KEY, "the near plane's depth"},
    {"far", "F", FORM_NUMBER, CAMERA_KEY, "the far plane's depth"},
    {"view", "M0,...,M15", FORM_NUMBERS, CAMERA_KEY, "OpenGL's view matrix, column-major"},
    {"projection", "M0,...,M15", FORM_NUMBERS, CAMERA_KEY,
     "OpenGL's projection matrix, column-major"},
    {"zero_to_one", NULL, FORM_FLAG, CAMERA_KEY, "clip-space depth runs from 0, not from -1"},
    {"reversed_z", NULL, FORM_FLAG, CAMERA_KEY, "the near plane has the greater window depth"},
    {"intrinsics", "FX,FY,CX,CY", FORM_NUMBERS, CAMERA_KEY, "a pinhole lens, as OpenCV has it"},
    {"world_to_camera", "M0,...,M15", FORM_NUMBERS, CAMERA_KEY,
     "the pose in OpenCV's axes, column-major"},
    {"camera", "FILE.json", FORM_WORD, WITH_CAMERA, 0, INTO(read_json_file, camera_file), NULL,
     "these keys from a file; the other options override it"},
    {0}};
