/* Vertex welding: distinct positions are numbered from 0, in order of first appearance. Unlike
 * gp_keys, this hash table keeps its keys in the mesh itself and takes them in batches, since
 * welding is the largest cost of loading a binary STL file: a third of the time. */
#ifndef GP_FORMATS_WELD_H
#define GP_FORMATS_WELD_H

#include "formats/builder.h"

/* Set the first two fields, and leave the rest zero. */
typedef struct gp_welder {
    gp_builder *mesh; /* gets the vertices, and must have no others */
    bool single;      /* the positions came from floats, and are stored as floats */
    uint32_t mask;    /* the number of slots, less one */
    uint32_t *slots;  /* a vertex's number plus one in the mask's bits, and its hash in the rest */
} gp_welder;

/* Makes room for this many vertices in all. */
glpick_status gp_weld_reserve(gp_job *job, gp_welder *welder, size_t count);
/* Gives each position its number. A few dozen at a time is fastest. */
glpick_status gp_weld(gp_job *job, gp_welder *welder, const double *positions, size_t count,
                      uint32_t *vertices);

#endif
