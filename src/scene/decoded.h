/* What an object remembers when it was decoded from one instance of a host draw. Its mesh holds
 * only the primitives that came back from the GPU, so the host's own numbers are kept here. */
#ifndef GP_SCENE_DECODED_H
#define GP_SCENE_DECODED_H

#include <glpick/base.h>

typedef struct gp_decoded_primitive {
    uint32_t number;
    float point_size_px; /* as the shader set it for a point, or else the style's */
    uint8_t clipped;     /* a bit for each corner that a clip distance cuts off */
} gp_decoded_primitive;

typedef struct gp_decoded {
    uint32_t draw, instance;
    const uint32_t *vertex_numbers;
    const gp_decoded_primitive *primitives;
    /* Set if the GPU could not give the corners. Each primitive then stands for one pixel's
     * fragment, as a point, a segment of no length, or a tiny triangle in the surface's plane. */
    bool fragments;
    bool discards;
    bool true_depth; /* its fragment shader moves what it shows off the primitives */
    bool clockwise; /* the front of a face is the side from which it winds clockwise in the world */
    /* How far a position may be from where it was meant to be, in world units: this much, and this
     * much more for each unit of depth. */
    double error, error_per_depth;
} gp_decoded;

#endif
