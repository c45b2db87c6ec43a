/* Smooth shading up to creases. Faces that meet at a position and differ by less than the crease
 * angle share a normal there, so seams and triangle soups shade as one surface.
 *
 * This is for the picture alone. The library's topology has the exact rule, but its tables would
 * double the time and the memory that it takes to open a mesh. */
#ifndef APP_RENDER_SMOOTHING_H
#define APP_RENDER_SMOOTHING_H

#include "common/primitive.h"

/* A zeroed one is empty. */
typedef struct smoothing {
    uint32_t *twins; /* for each vertex, the first one that had its position at the start */
    /* Compressed sparse rows of the faces at each first twin, in rising order. */
    uint32_t *starts, *faces;
    float (*normals)[4]; /* for each face, its unit normal and its area; all 0 for a sliver */
} smoothing;

/* `corners` has the faces' vertices, and `corners_before` says where each face starts in it. False
 * if memory runs out. Release it in either case. */
bool smoothing_fill(smoothing *smooth, float (*vertices)[4], uint32_t vertex_count,
                    const uint32_t *corners, const size_t *corners_before, uint32_t face_count);
void smoothing_release(smoothing *smooth);
/* Call this after a vertex of the face has moved. */
void smoothing_set_face(smoothing *smooth, float (*vertices)[4], uint32_t face,
                        const uint32_t *loop, size_t size);

/* A view of the table, in rising order. It must not be changed or released. */
number_list smoothing_faces_at(const smoothing *smooth, uint32_t vertex);
/* The normal of a face at one of its vertices, scaled to 127. */
void smoothing_corner_normal(const smoothing *smooth, uint32_t face, uint32_t vertex,
                             int8_t packed[3]);
/* Whether a side of the face is a crease with a later face. */
bool smoothing_is_crease(const smoothing *smooth, uint32_t face, uint32_t from, uint32_t to);

#endif
