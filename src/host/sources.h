/* The GLSL of a host's program, and what it does that matters to a pick. */
#ifndef GP_HOST_SOURCES_H
#define GP_HOST_SOURCES_H

#include "gl/binding.h"
#include "host/glsl.h"

#include <glpick/host.h>

/* The text of each shader object in turn, as its stage plus 1, its GLSL and a closing 0. */
typedef gp_text gp_sources;

/* Gives a stage's first text, or the one after `previous`. NULL if there is none. */
const char *gp_next_source(const gp_sources *sources, int stage, const char *previous);
/* `source` may be NULL. */
void gp_sources_add(gp_sources *sources, int stage, const char *source);
/* Adds the text of the shaders that each stage's owner has attached. */
void gp_sources_add_attached(gp_sources *sources, const gp_gl *gl, const GLuint *owners);

typedef struct gp_shader_traits {
    bool has[GP_STAGES]; /* a source */
    /* Whether our programs can be made from the stages before the rasteriser. */
    bool usable;
    int last_stage;             /* of those */
    glpick_dimension dimension; /* of what it makes, unless it is the vertex stage */
    bool one_to_one;            /* a geometry shader makes one primitive like its input, at most */
    bool invocations;           /* it runs several times for each */

    /* Of the last stage. */
    bool sets_point_size, sets_clip_distances, sets_clip_vertex;
    int most_clip_distances;
    int cull_distances; /* -1 if their number cannot be told */

    /* Of the fragment shader. One that is unknown may discard. */
    bool discards, writes_depth, logarithmic_depth;

    /* Before the rasteriser, and in the fragment shader. */
    bool writes_buffers[2], writes_images[2];
    bool chooses_viewport;
} gp_shader_traits;

/* `complete` says that a missing fragment shader is known not to matter. False if memory runs out.
 */
bool gp_find_traits(const gp_gl *gl, const gp_sources *sources, const GLuint *owners, bool complete,
                    gp_shader_traits *traits);

#endif
