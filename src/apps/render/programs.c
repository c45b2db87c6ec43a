#include "render/programs.h"

#include "common/text.h"

static const unsigned char face_vertex[] = {
#include "render_face.vert.inc"
};
static const unsigned char face_fragment[] = {
#include "render_face.frag.inc"
};
static const unsigned char stroke_vertex[] = {
#include "render_stroke.vert.inc"
};
static const unsigned char stroke_geometry[] = {
#include "render_stroke.geom.inc"
};
static const unsigned char stroke_fragment[] = {
#include "render_stroke.frag.inc"
};
static const unsigned char cloud_vertex[] = {
#include "render_cloud.vert.inc"
};
static const unsigned char cloud_fragment[] = {
#include "render_cloud.frag.inc"
};
static const unsigned char eye_dome_vertex[] = {
#include "render_eye_dome.vert.inc"
};
static const unsigned char eye_dome_fragment[] = {
#include "render_eye_dome.frag.inc"
};

static GLuint link_variant(const GladGLContext *gl, unsigned features, size_t clip_plane_count,
                           glpick_error *error) {
    static const char *const names[] = {"STROKE",   "CLOUD",      "EYE_DOME", "LINES",
                                        "TEXTURED", "CUT_OUT",    "PATTERN",  "WIRE",
                                        "TINT",     "OVER_SCENE", "NORMALS",  "ROUND"};
    static const shader_sources sources[] = {
        [0] = {face_vertex, NULL, face_fragment},
        [FEATURE_STROKE] = {stroke_vertex, stroke_geometry, stroke_fragment},
        [FEATURE_CLOUD] = {cloud_vertex, NULL, cloud_fragment},
        [FEATURE_EYE_DOME] = {eye_dome_vertex, NULL, eye_dome_fragment}};
    gp_text defines = {0};
    gp_text_printf(&defines, "#define CLIP_PLANES %zu\n", clip_plane_count);
    for (size_t bit = 0; bit < GP_COUNT_OF(names); bit++)
        gp_text_printf(&defines, "#define %s %u\n", names[bit], features >> bit & 1);
    const GLuint name =
        gpu_link(gl, &sources[features & (FEATURE_STROKE | FEATURE_CLOUD | FEATURE_EYE_DOME)],
                 gp_text_string(&defines), error);
    gp_text_free(&defines);
    return name;
}

const program *program_find(program_cache *cache, const GladGLContext *gl, unsigned features,
                            size_t clip_plane_count, glpick_error *error) {
    for (size_t i = 0; i < cache->count; i++)
        if (cache->items[i].features == features &&
            cache->items[i].clip_plane_count == clip_plane_count)
            return &cache->items[i];

    program linked = {.features = features,
                      .clip_plane_count = clip_plane_count,
                      .name = link_variant(gl, features, clip_plane_count, error)};
    if (!linked.name)
        return NULL;
#define FIND_UNIFORM(uniform) linked.uniform = gl->GetUniformLocation(linked.name, #uniform);
    PROGRAM_UNIFORMS(FIND_UNIFORM)
#undef FIND_UNIFORM
    if (GP_PUSH(NULL, *cache, linked))
        return &cache->items[cache->count - 1];
    gl->DeleteProgram(linked.name);
    gp_error_set(error, GLPICK_ERROR_MEMORY, "out of memory");
    return NULL;
}

void program_cache_release(program_cache *cache, const GladGLContext *gl) {
    /* A pick cannot put back a program that was deleted while in use. */
    gl->UseProgram(0);
    for (size_t i = 0; i < cache->count; i++)
        gl->DeleteProgram(cache->items[i].name);
    GP_RELEASE(NULL, *cache);
}
