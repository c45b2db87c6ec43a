/* Shapes of the kinds that CAD exports, buildings, plants and scans have. */
#ifndef BENCH_GEOMETRY_SHAPES_H
#define BENCH_GEOMETRY_SHAPES_H

#include "subject.h"

/* Each fits the cube from -1 to 1, with z up. */
typedef struct geometry_shape {
    const char *name, *title;
    /* Adds about `count` triangles, points or corners to the scene. */
    void (*add)(subject *ours, size_t count);
    bool edge_on; /* to be seen along y, in a parallel view */
} geometry_shape;

/* The torus is first. */
extern const geometry_shape GEOMETRY_SHAPES[];
extern const size_t GEOMETRY_SHAPE_COUNT;

#endif
