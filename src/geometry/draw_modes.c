#include "geometry/draw_modes.h"

#include "base/error.h"

#include <assert.h>
#include <string.h>

#define POINT GLPICK_DIMENSION_POINT
#define LINE GLPICK_DIMENSION_LINE
#define FACE GLPICK_DIMENSION_FACE
#define SLIDING GP_ASSEMBLE_SLIDING

static const gp_draw_mode MODES[] = {
    [GLPICK_POINTS] = {POINT, SLIDING, 1, 1, 1, {{0}, {0}}},
    [GLPICK_LINES] = {LINE, SLIDING, 2, 2, 2, {{0, 1}, {0, 1}}},
    [GLPICK_LINE_LOOP] = {LINE, GP_ASSEMBLE_LOOP, 2, 2, 1, {{0, 1}, {0, 1}}},
    [GLPICK_LINE_STRIP] = {LINE, SLIDING, 2, 2, 1, {{0, 1}, {0, 1}}},
    [GLPICK_TRIANGLES] = {FACE, SLIDING, 3, 3, 3, {{0, 1, 2}, {0, 1, 2}}},
    [GLPICK_TRIANGLE_STRIP] = {FACE, SLIDING, 3, 3, 1, {{0, 1, 2}, {1, 0, 2}}},
    [GLPICK_TRIANGLE_FAN] = {FACE, GP_ASSEMBLE_FAN, 3, 3, 1, {{0, 1, 2}, {0, 1, 2}}},
    [GLPICK_QUADS] = {FACE, SLIDING, 4, 4, 4, {{0, 1, 2, 3}, {0, 1, 2, 3}}},
    [GLPICK_QUAD_STRIP] = {FACE, SLIDING, 4, 4, 2, {{0, 1, 3, 2}, {0, 1, 3, 2}}},
    [GLPICK_POLYGON] = {FACE, GP_ASSEMBLE_WHOLE, 0, 3, 0, {{0}, {0}}},
    [GLPICK_LINES_ADJACENCY] = {LINE, SLIDING, 2, 4, 4, {{1, 2}, {1, 2}}},
    [GLPICK_LINE_STRIP_ADJACENCY] = {LINE, SLIDING, 2, 4, 1, {{1, 2}, {1, 2}}},
    [GLPICK_TRIANGLES_ADJACENCY] = {FACE, SLIDING, 3, 6, 6, {{0, 2, 4}, {0, 2, 4}}},
    [GLPICK_TRIANGLE_STRIP_ADJACENCY] = {FACE, SLIDING, 3, 6, 2, {{0, 2, 4}, {2, 0, 4}}},
};

const gp_draw_mode *gp_draw_mode_of(glpick_draw_mode mode) {
    if (mode == GLPICK_FACE_LIST)
        return &MODES[GLPICK_POLYGON];
    return (size_t)mode < GP_COUNT_OF(MODES) ? &MODES[mode] : NULL;
}

size_t gp_run_primitives(const gp_draw_mode *mode, size_t length) {
    if (length < mode->least)
        return 0;
    if (mode->assembly == GP_ASSEMBLE_WHOLE)
        return 1;
    return (length - mode->least) / mode->step + (mode->assembly == GP_ASSEMBLE_LOOP ? 2 : 1);
}

size_t gp_run_corners(const gp_draw_mode *mode, size_t length) {
    return mode->corners ? mode->corners : length;
}

size_t gp_run_place(const gp_draw_mode *mode, size_t length, size_t primitive, size_t corner) {
    assert(primitive < gp_run_primitives(mode, length) && corner < gp_run_corners(mode, length));
    if (mode->assembly == GP_ASSEMBLE_WHOLE)
        return corner;
    if (mode->assembly == GP_ASSEMBLE_FAN && corner == 0)
        return 0;
    const size_t place = primitive * mode->step + mode->offsets[primitive & 1][corner];
    return place == length ? 0 : place;
}

size_t gp_index_size(uint32_t type) {
    switch (type) {
    case GLPICK_UINT8:
    case GLPICK_GL_UNSIGNED_BYTE:
        return 1;
    case GLPICK_UINT16:
    case GLPICK_GL_UNSIGNED_SHORT:
        return 2;
    case GLPICK_UINT32:
    case GLPICK_GL_UNSIGNED_INT:
        return 4;
    default:
        return 0;
    }
}

uint32_t gp_read_index(const void *indices, size_t size, size_t place) {
    assert(size == 1 || size == 2 || size == 4);
    const unsigned char *bytes = indices;
    if (size == 1)
        return bytes[place];
    if (size == 2) {
        uint16_t narrow;
        memcpy(&narrow, bytes + place * sizeof narrow, sizeof narrow);
        return narrow;
    }
    uint32_t wide;
    memcpy(&wide, bytes + place * sizeof wide, sizeof wide);
    return wide;
}
