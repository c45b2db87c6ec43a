/* Numbers distinct positions from 0, in order of first appearance. */
#ifndef GP_FORMATS_WELD_H
#define GP_FORMATS_WELD_H

#include "formats/builder.h"

/* Set the first two fields, and leave the rest zero. */
typedef struct gp_welder {
    gp_builder *mesh; /* gets the vertices, and has no others */
    bool single;      /* the positions are floats' values, and are kept as floats */
    uint32_t mask;    /* the number of slots, less one */
    uint32_t *slots;  /* a vertex's number plus one, under the mask; above it, bits of its hash */
} gp_welder;

/* Makes room for this many vertices in all. */
glpick_status gp_weld_reserve(gp_job *job, gp_welder *welder, size_t count);
/* Gives each position its number. A few dozen at a time is fastest. */
glpick_status gp_weld(gp_job *job, gp_welder *welder, const double *positions, size_t count,
                      uint32_t *vertices);
void gp_weld_release(gp_job *job, gp_welder *welder);

#endif
