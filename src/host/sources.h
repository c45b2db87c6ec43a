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
/* The text of a shader that stands in for a linked one starts with this: see record/stand_ins.h. */
#define GP_STAND_IN_MARK "/* glpick keeps the text of a linked shader here. */\n"
/* Adds the text of the shaders that each stage's owner has attached: the stand-ins, if it has any.
 */
void gp_sources_add_attached(gp_sources *sources, const gp_gl *gl, const GLuint *owners);

bool gp_is_stand_in(const gp_gl_table *gl, GLuint shader);

typedef struct gp_shader_traits {
    bool has[GP_STAGES]; /* a source */
    /* Whether our programs can be made from the stages before the rasteriser. */
    bool usable;
    int last_stage;             /* of those */
    glpick_dimension dimension; /* of what it makes, unless it is the vertex stage */
    bool one_to_one;            /* a geometry shader makes one primitive like its input, at most */
    bool has_barrier;           /* in the control shader */

    /* Of the last stage. */
    bool sets_point_size, sets_clip_distances, sets_clip_vertex;
    bool lays_out_feedback;
    int most_clip_distances;
    int cull_distances; /* -1 if their number cannot be told */

    /* Of the fragment shader. One that is unknown may discard. */
    bool discards, writes_depth, logarithmic_depth;
    bool counts_rows_down; /* its gl_FragCoord has its origin at the upper left */

    /* Before the rasteriser, and in the fragment shader. */
    bool writes_buffers[2], writes_images[2];
    bool chooses_viewport;
} gp_shader_traits;

/* `complete` says that a missing fragment shader is known not to matter. False if memory runs out.
 */
bool gp_find_traits(const gp_gl *gl, const gp_sources *sources, const GLuint *owners, bool complete,
                    gp_shader_traits *traits);

#endif
