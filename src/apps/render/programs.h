/* The renderer's shader programs. Each combination of features is a program of its own, linked when
 * it is first needed, because a software rasteriser also pays for branches that are not taken. */
#ifndef APP_RENDER_PROGRAMS_H
#define APP_RENDER_PROGRAMS_H

#include "base/memory.h"
#include "render/gpu.h"

/* Without one of the first three, a program draws faces. The shaders say what each of these does.
 */
enum program_features {
    FEATURE_STROKE = 1 << 0,
    FEATURE_CLOUD = 1 << 1,
    FEATURE_EYE_DOME = 1 << 2,
    FEATURE_LINES = 1 << 3,
    FEATURE_TEXTURED = 1 << 4,
    FEATURE_CUT_OUT = 1 << 5,
    FEATURE_PATTERN = 1 << 6,
    FEATURE_WIRE = 1 << 7,
    FEATURE_TINT = 1 << 8,
    FEATURE_OVER_SCENE = 1 << 9,
    FEATURE_NORMALS = 1 << 10,
    FEATURE_ROUND = 1 << 11
};

#define PROGRAM_UNIFORMS(X)                                                                        \
    X(to_eye)                                                                                      \
    X(projection)                                                                                  \
    X(normal_to_eye)                                                                               \
    X(planes)                                                                                      \
    X(base_color)                                                                                  \
    X(back_share)                                                                                  \
    X(pattern)                                                                                     \
    X(pattern_scale)                                                                               \
    X(wire_color)                                                                                  \
    X(wire_width_px)                                                                               \
    X(pixel_scale)                                                                                 \
    X(alpha_cutoff)                                                                                \
    X(opacity)                                                                                     \
    X(vertex_color_share)                                                                          \
    X(viewport_px)                                                                                 \
    X(width_px)                                                                                    \
    X(depth_bias_px)                                                                               \
    X(spacing_scale)                                                                               \
    X(min_coverage)                                                                                \
    X(rim_shade)

/* A uniform that the program lacks is -1, which GL ignores. */
typedef struct program {
    unsigned features;
    size_t clip_plane_count;
    GLuint name;
#define DECLARE_UNIFORM(uniform) GLint uniform;
    PROGRAM_UNIFORMS(DECLARE_UNIFORM)
#undef DECLARE_UNIFORM
} program;

typedef GP_ARRAY(program) program_cache;

/* Valid until the next call. NULL on failure. */
const program *program_find(program_cache *cache, const GladGLContext *gl, unsigned features,
                            size_t clip_plane_count, glpick_error *error);
void program_cache_release(program_cache *cache, const GladGLContext *gl);

#endif
