#include "host/stages.h"

static const char GEOMETRY_SHADER[] = {
#include "host_pass.geom.inc"
};
static const char FRAGMENT_SHADER[] = {
#include "host_pass.frag.inc"
};

/* How the instance, and the vertex or the patch, reach our stages as glpick_source. */
typedef struct relay {
    const char *declarations, *statement;
} relay;

#define VERTEX_UNIFORMS "uniform highp int glpick_range; uniform highp float glpick_point_size;\n"
static const relay FROM_VERTEX = {VERTEX_UNIFORMS "flat out highp uvec2 glpick_source;",
                                  "glpick_source = uvec2(gl_InstanceID, gl_VertexID);"};
static const relay TO_CONTROL = {VERTEX_UNIFORMS "out int glpick_vertex_instance;",
                                 "glpick_vertex_instance = gl_InstanceID;"};
static const relay THROUGH_CONTROL = {
    "in int glpick_vertex_instance[]; out int glpick_instance[];",
    "glpick_instance[gl_InvocationID] = glpick_vertex_instance[0];"};
static const relay TO_EVALUATION = {VERTEX_UNIFORMS "out int glpick_instance;",
                                    "glpick_instance = gl_InstanceID;"};
static const relay FROM_EVALUATION = {
    "uniform float glpick_point_size; in int glpick_instance[]; flat out uvec2 glpick_source;",
    "glpick_source = uvec2(glpick_instance[0], gl_PrimitiveID);"};

/* Old desktop versions lack integers, so they are raised; 3.30 takes what they had. */
static void write_version(const gp_gl *gl, const char *source, gp_text *text) {
    bool es;
    const int version = gp_glsl_version(source, &es);
    if (!gp_gl_has(gl, GP_GL_DESKTOP) || (es && version > 300))
        gp_text_printf(text, "#version %d es\n", version);
    else
        gp_text_printf(text, "#version %d %s\n", version < 330 ? 330 : version,
                       gp_gl_has(gl, GP_GL_COMPATIBILITY) ? "compatibility" : "core");
}

void gp_copy_token(gp_text *text, gp_token token, const char *prelude, bool *after_directive) {
    const bool directive = gp_token_is_directive(token, NULL);
    if (*after_directive && !directive)
        gp_text_printf(text, "\n#ifndef GLPICK_PRELUDE\n#define GLPICK_PRELUDE\n%s\n#endif\n",
                       prelude);
    *after_directive = directive;
    if (!gp_token_is_directive(token, "version"))
        gp_text_token(text, token);
}

/* The statement goes at the start of main(), which no early return can pass by. */
static void write_relay(const gp_gl *gl, const char *source, const relay *added, bool points,
                        gp_text *text) {
    write_version(gl, source, text);
    /* A multi-draw is issued range by range. */
    gp_text_printf(text, "#define gl_DrawID glpick_range\n#define gl_DrawIDARB glpick_range\n");
    bool after_directive = true, in_main_head = false;
    for (gp_token token = gp_token_at(source); token.length; token = gp_token_after(token)) {
        gp_copy_token(text, token, added->declarations, &after_directive);
        if (in_main_head && gp_token_is(token, "{"))
            gp_text_printf(text, "%s%s\n", added->statement,
                           points ? "gl_PointSize = glpick_point_size;" : "");
        in_main_head =
            gp_token_is(token, "main") ||
            (in_main_head && (gp_token_is_one_of(token, "( void ) ") || after_directive));
    }
}

static void write_geometry(const gp_gl *gl, const char *version_of, gp_variant_key key,
                           gp_text *text) {
    static const char *const INPUTS[] = {"points", "lines", "triangles"};
    static const char *const OUTPUTS[] = {"points", "line_strip", "triangle_strip"};
    write_version(gl, version_of, text);
    gp_text_printf(
        text,
        "#ifdef GL_ARB_arrays_of_arrays\n#extension GL_ARB_arrays_of_arrays : enable\n"
        "#endif\n#ifdef GL_ARB_separate_shader_objects\n"
        "#extension GL_ARB_separate_shader_objects : enable\n#endif\n"
        "#define GLPICK_INPUT %s%s\n#define GLPICK_OUTPUT %s\n#define GLPICK_CORNERS %d\n"
        "#define GLPICK_FIRST %d\n#define GLPICK_STEP %d\n%s#define GLPICK_CLIPS",
        INPUTS[key.dimension], key.adjacency ? "_adjacency" : "",
        OUTPUTS[key.capture ? 0 : key.dimension], key.dimension + 1,
        key.adjacency && key.dimension == GLPICK_DIMENSION_LINE,
        key.adjacency && key.dimension == GLPICK_DIMENSION_FACE ? 2 : 1,
        key.capture ? "#define GLPICK_CAPTURE\n" : "");
    for (int plane = 0; plane < GLPICK_MAX_CLIP_PLANES; plane++)
        if (key.clip_distances >> plane & 1)
            gp_text_printf(text, " GLPICK_CLIP(%d)", plane);
    gp_text_printf(text, "\n%s", GEOMETRY_SHADER);
}

void gp_write_stages(const gp_gl *gl, char *const sources[GP_STAGES], gp_variant_key key,
                     gp_text stages[GP_STAGES]) {
    const bool points = key.dimension == GLPICK_DIMENSION_POINT;
    const char *vertex = sources[GP_VERTEX], *control = sources[GP_CONTROL];
    if (sources[GP_EVALUATION]) {
        write_relay(gl, vertex, control ? &TO_CONTROL : &TO_EVALUATION, false, &stages[GP_VERTEX]);
        if (control)
            write_relay(gl, control, &THROUGH_CONTROL, false, &stages[GP_CONTROL]);
        write_relay(gl, sources[GP_EVALUATION], &FROM_EVALUATION, points, &stages[GP_EVALUATION]);
    } else {
        write_relay(gl, vertex, &FROM_VERTEX, points, &stages[GP_VERTEX]);
    }

    const char *host_fragment = key.capture ? NULL : sources[GP_FRAGMENT];
    const char *version_of = host_fragment ? host_fragment : vertex;
    gp_text *geometry = key.corners ? &stages[GP_GEOMETRY] : NULL, *fragment = &stages[GP_FRAGMENT];
    if (geometry)
        write_geometry(gl, version_of, key, geometry);
    if (geometry && !host_fragment)
        gp_text_printf(geometry, "void glpick_forward(int glpick_from) {}\n");
    write_version(gl, version_of, fragment);
    /* It never runs, but a compatibility context wants one while an integer target is bound. */
    if (key.capture) {
        gp_text_printf(fragment, "void main() {}\n");
        return;
    }
    gp_text_printf(fragment, "%s%s%s%s", key.corners ? "#define GLPICK_CORNERS\n" : "",
                   points ? "#define GLPICK_POINTS\n" : "",
                   key.clips_depth ? "#define GLPICK_CLIPS_DEPTH\n" : "",
                   host_fragment ? "#define GLPICK_DISCARDS\n" : "");
    if (host_fragment)
        gp_wrap_fragment(host_fragment, fragment, geometry);
    gp_text_printf(fragment, "%s", FRAGMENT_SHADER);
}
