/* The camera's keys: reading, writing, and which of them replace which. */
#include "common/camera.h"
#include "common/json_input.h"
#include "common/output_file.h"

#include <string.h>

enum {
    CAMERA_FILE_VERSION = 1,
    LOOK_AT = CAMERA_EYE | CAMERA_TARGET | CAMERA_UP,
    POSE_MATRIX = CAMERA_VIEW | CAMERA_WORLD_TO_CAMERA,
    LENS = CAMERA_FOV | CAMERA_ORTHO | CAMERA_INTRINSICS | CAMERA_PROJECTION
};

/* The zeros and the one of a computed camera matrix may be off by this share. */
#define K_ROUNDING 1e-6

typedef enum value_type { PIXELS, NUMBERS, FLAG } value_type;

typedef struct camera_key {
    const char *name;
    uint32_t bit;
    value_type type;
    size_t offset, size;
    uint32_t replaces;
} camera_key;

#define FIELD(name) offsetof(camera, name), sizeof(((camera *)0)->name)

static const camera_key keys[] = {
    {"size", CAMERA_SIZE, PIXELS, FIELD(size), 0},
    {"resize", CAMERA_RESIZE, PIXELS, FIELD(resize), 0},
    {"eye", CAMERA_EYE, NUMBERS, FIELD(eye), POSE_MATRIX},
    {"target", CAMERA_TARGET, NUMBERS, FIELD(target), POSE_MATRIX},
    {"up", CAMERA_UP, NUMBERS, FIELD(up), POSE_MATRIX},
    {"view", CAMERA_VIEW, NUMBERS, FIELD(view), LOOK_AT | POSE_MATRIX},
    {"world_to_camera", CAMERA_WORLD_TO_CAMERA, NUMBERS, FIELD(world_to_camera),
     LOOK_AT | POSE_MATRIX},
    {"fov", CAMERA_FOV, NUMBERS, FIELD(fov_degrees), LENS},
    {"ortho", CAMERA_ORTHO, NUMBERS, FIELD(ortho_height), LENS},
    {"intrinsics", CAMERA_INTRINSICS, NUMBERS, FIELD(intrinsics), LENS},
    {"projection", CAMERA_PROJECTION, NUMBERS, FIELD(projection), LENS | CAMERA_NEAR | CAMERA_FAR},
    {"near", CAMERA_NEAR, NUMBERS, FIELD(near_depth), 0},
    {"far", CAMERA_FAR, NUMBERS, FIELD(far_depth), 0},
    {"zero_to_one", CAMERA_ZERO_TO_ONE, FLAG, FIELD(zero_to_one), 0},
    {"reversed_z", CAMERA_REVERSED_Z, FLAG, FIELD(reversed_z), 0},
};
static const camera_key *const keys_end = keys + GP_COUNT_OF(keys);

void camera_merge(camera *base, const camera *changes) {
    for (const camera_key *key = keys; key < keys_end; key++) {
        if (!(changes->given & key->bit))
            continue;
        base->given = (base->given & ~key->replaces) | key->bit;
        memcpy((char *)base + key->offset, (const char *)changes + key->offset, key->size);
    }
}

void camera_override(camera *base, const camera *changes) {
    if (changes->given & CAMERA_SIZE)
        base->given &= ~(uint32_t)CAMERA_RESIZE;
    camera_merge(base, changes);
}

static bool read_size(const json_t *value, int32_t size[2], glpick_error *error) {
    if (json_array_size(value) != 2)
        return FAIL_ARGUMENT(error, "expected a width and a height");
    for (size_t i = 0; i < 2; i++) {
        int64_t pixels;
        if (!json_read_integer(json_array_get(value, i), 1, GLPICK_MAX_VIEWPORT, &pixels, error))
            return false;
        size[i] = (int32_t)pixels;
    }
    return true;
}

static bool read_matrix(const json_t *value, bool is_pose, double m[16], glpick_error *error) {
    if (!json_read_matrix(value, is_pose, m, error))
        return false;
    if (is_pose && (m[3] != 0 || m[7] != 0 || m[11] != 0))
        return FAIL_ARGUMENT(error,
                             "the last row must be 0,0,0,1; a flat matrix is column-major, so "
                             "the translation comes at the end");
    return true;
}

/* OpenCV's K, as the rows [fx, 0, cx], [0, fy, cy] and [0, 0, 1]. */
static bool read_camera_matrix(const json_t *value, double intrinsics[4], glpick_error *error) {
    double k[3][3];
    if (json_array_size(value) != 3)
        return FAIL_ARGUMENT(error, "expected 3 rows of 3 numbers, not %zu",
                             json_array_size(value));
    for (size_t row = 0; row < 3; row++)
        if (!json_read_numbers(json_array_get(value, row), k[row], 3, error))
            return FAIL_AT(error, "row %zu", row);
    const bool has_center_below = fmax(fabs(k[2][0]), fabs(k[2][1])) > K_ROUNDING;
    if (has_center_below && k[0][2] == 0 && k[1][2] == 0)
        return FAIL_ARGUMENT(error,
                             "the matrix is transposed: cx and cy belong in the last column, "
                             "and not in the last row");
    if (has_center_below || fabs(k[2][2] - 1) > K_ROUNDING)
        return FAIL_ARGUMENT(error, "the last row must be 0,0,1");
    if (fabs(k[0][1]) > K_ROUNDING * fabs(k[0][0]) || fabs(k[1][0]) > K_ROUNDING * fabs(k[1][1]))
        return FAIL_ARGUMENT(error, "skew is not supported: the rows must be fx,0,cx and 0,fy,cy");
    memcpy(intrinsics, (double[]){k[0][0], k[1][1], k[0][2], k[1][2]}, 4 * sizeof *intrinsics);
    return true;
}

static bool read_value(const camera_key *key, const json_t *value, void *field,
                       glpick_error *error) {
    if (key->type == PIXELS)
        return read_size(value, field, error);
    if (key->type == FLAG)
        return json_read_bool(value, field, error);
    if (key->size == sizeof(double))
        return json_read_number(value, field, error);
    if (key->bit & (POSE_MATRIX | CAMERA_PROJECTION))
        return read_matrix(value, key->bit & POSE_MATRIX, field, error);
    if (key->bit == CAMERA_INTRINSICS && json_is_array(json_array_get(value, 0)))
        return read_camera_matrix(value, field, error);
    return json_read_numbers(value, field, key->size / sizeof(double), error);
}

bool camera_set(camera *target, const char *key, const json_t *value, glpick_error *error) {
    const camera_key *found = keys;
    while (found < keys_end && strcmp(found->name, key) != 0)
        found++;
    if (found == keys_end)
        return FAIL_ARGUMENT(error, "unknown key");
    for (const camera_key *other = keys; other < keys_end; other++)
        if (other != found && (target->given & other->bit) &&
            ((found->replaces & other->bit) || (other->replaces & found->bit)))
            return FAIL_ARGUMENT(error, "cannot be given together with %s", other->name);
    if (!read_value(found, value, (char *)target + found->offset, error))
        return false;
    target->given |= found->bit;
    return true;
}

bool camera_from_json(json_t *root, camera *result, glpick_error *error) {
    *result = (camera){0};
    if (!json_check_version(root, CAMERA_FILE_VERSION, error))
        return false;
    const char *key;
    json_t *value;
    json_object_foreach(root, key, value) {
        if (strcmp(key, "version") != 0 && !camera_set(result, key, value, error))
            return FAIL_AT(error, "%s", key);
    }
    return true;
}

bool camera_read_file(const char *path, camera *result, glpick_error *error) {
    json_t *root = json_read_file(path, error);
    if (!root)
        return false;
    const bool done = camera_from_json(root, result, error) || FAIL_AT(error, "%s", path);
    json_decref(root);
    return done;
}

void camera_add_json(gp_text *out, const camera *source) {
    gp_text_printf(out, "{\"version\":%d", CAMERA_FILE_VERSION);
    for (const camera_key *key = keys; key < keys_end; key++) {
        if (!(source->given & key->bit))
            continue;
        const void *field = (const char *)source + key->offset;
        text_member(out, key->name);
        if (key->type == PIXELS)
            gp_text_printf(out, "[%d,%d]", ((const int32_t *)field)[0],
                           ((const int32_t *)field)[1]);
        else if (key->type == FLAG)
            gp_text_add(out, *(const bool *)field ? "true" : "false");
        else if (key->size == sizeof(double))
            text_add_number(out, *(const double *)field);
        else
            text_add_numbers(out, field, key->size / sizeof(double));
    }
    gp_text_add(out, "}");
}

bool camera_write_file(const char *path, const camera *source, glpick_error *error) {
    gp_text content = {0};
    camera_add_json(&content, source);
    gp_text_add(&content, "\n");
    const bool done = output_file_write_text(path, &content, error);
    gp_text_free(&content);
    return done;
}
