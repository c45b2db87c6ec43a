/* Compiles the stages of our programs: a host's, with our additions, and our own. */
#ifndef GP_HOST_STAGES_H
#define GP_HOST_STAGES_H

#include "gl/draw_buffers.h"
#include "host/sources.h"

/* What one of our programs does: see replay.c. */
enum gp_variant_kind { GP_RECORDS, GP_CAPTURES, GP_MASKS, GP_COPIES };
/* How a vertex shader learns its command in a multi-draw. */
enum gp_draw_ids { GP_NO_DRAW_IDS, GP_UNIFORM_DRAW_IDS, GP_NATIVE_DRAW_IDS };

/* What a linked program depends on, besides its sources. */
typedef struct gp_variant_key {
    uint8_t kind;
    uint8_t dimension;
    uint8_t clip_distances; /* that our geometry shader hands on */
    uint8_t draw_ids;
    bool adjacency;
    bool corners;     /* a geometry shader records each primitive's corners */
    bool sets_size;   /* the last stage writes a point's size */
    bool clips_depth; /* the fragment shader drops what has a clip-space z below 0 */
    bool wireframe; /* Mesa may then corrupt a draw that reads gl_FrontFacing, so it is not read */
    bool drops_depth; /* the depth that the host's fragment shader writes is overwritten */
    /* It keeps only fragments that have the mask's key or its depth, and takes on that depth. */
    bool matches_key, matches_depth, takes_depth;
} gp_variant_key;

/* The colour buffer that a mask's keys go to. It is the last that every context has, so that a
 * host's outputs keep theirs. */
static inline GLuint gp_mask_location(const gp_gl *gl) {
    return gp_gl_has(gl, GP_GL_DESKTOP) ? GP_MOST_TARGETS - 1 : 3;
}

/* Whether a mask's keys tell the primitives of an instance apart, so that depths need not. */
static inline bool gp_keys_primitives(const gp_gl *gl, const gp_shader_traits *traits,
                                      gp_variant_key key) {
    return traits->last_stage == GP_VERTEX && key.corners && gl->fragments_know_primitives;
}

/* The colour attachments that a record has, with the one for a written depth. */
static inline GLuint gp_record_words(const gp_gl *gl) {
    return gp_gl_has(gl, GP_GL_DESKTOP) ? 5 : 3;
}

/* GLPICK_ERROR_GL means that a stage did not compile. */
glpick_status gp_attach_stages(const gp_gl *gl, GLuint program, const gp_sources *sources,
                               const gp_shader_traits *traits, gp_variant_key key,
                               glpick_error *error);

#endif
