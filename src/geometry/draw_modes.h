/* Primitive assembly: which vertices primitive n has, in each of OpenGL's draw modes. */
#ifndef GP_GEOMETRY_DRAW_MODES_H
#define GP_GEOMETRY_DRAW_MODES_H

#include <glpick/scene.h>

typedef enum gp_assembly {
    GP_ASSEMBLE_SLIDING, /* corners are at n * step + offset */
    GP_ASSEMBLE_FAN,     /* the same, but the first corner is always the first vertex */
    GP_ASSEMBLE_LOOP,    /* the same, and one more closes the run */
    GP_ASSEMBLE_WHOLE    /* the run is one primitive */
} gp_assembly;

/* A run is the vertices between two restarts, or the whole draw. */
typedef struct gp_draw_mode {
    glpick_dimension dimension;
    gp_assembly assembly;
    uint8_t corners;       /* 0 where that is the run's length */
    uint8_t least;         /* vertices that the first primitive needs */
    uint8_t step;          /* vertices that each further one needs */
    uint8_t offsets[2][4]; /* for even and for odd primitives, in boundary order */
} gp_draw_mode;

/* NULL for an unknown mode. In GLPICK_FACE_LIST, each face is a run. */
const gp_draw_mode *gp_draw_mode_of(glpick_draw_mode mode);
/* How many primitives a run of `length` vertices makes. */
size_t gp_run_primitives(const gp_draw_mode *mode, size_t length);
/* How many corners each of them has. */
size_t gp_run_corners(const gp_draw_mode *mode, size_t length);
/* Which of the run's vertices is one corner of one primitive. */
size_t gp_run_place(const gp_draw_mode *mode, size_t length, size_t primitive, size_t corner);

/* The bytes of one index of a glpick_index_type, or 0 for an unknown type. */
size_t gp_index_size(uint32_t type);
uint32_t gp_read_index(const void *indices, size_t size, size_t place);

static inline uint32_t gp_highest_index(size_t size) {
    return (uint32_t)((UINT64_C(1) << 8 * size) - 1);
}

#endif
