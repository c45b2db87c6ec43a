// Follows the text of a host's vertex or tessellation shader, whose main() has been renamed. It
// hands on the first word of a record (see src/host/records.h) as GLPICK_OUT. What a geometry
// shader needs also goes through our own outputs, so that a redeclared gl_PerVertex cannot clash.
#if defined(GLPICK_VERTEX)
uniform highp uvec2 glpick_call; // its number plus 1, and the pass's stamp
#else
flat in highp uvec4 GLPICK_IN[];
#endif

#if defined(GLPICK_CONTROL)
flat out highp uvec4 GLPICK_OUT[];
bool glpick_relay() {
    GLPICK_OUT[gl_InvocationID] = GLPICK_IN[0];
    return true;
}
#ifdef GLPICK_KEEPS_MAIN
// Only main() may call barrier(), so it has kept its name, and an initialiser does the work.
bool glpick_relayed = glpick_relay();
#else
void main() {
    glpick_relay();
    glpick_host_main();
}
#endif
#else

flat out highp uvec4 GLPICK_OUT;
uniform highp float glpick_point_size;
#ifdef GLPICK_FEEDS_GEOMETRY
out highp vec4 glpick_position;
#endif
#ifdef GLPICK_FEEDS_OURS
#ifdef GLPICK_SETS_SIZE
out float glpick_size;
#endif
#define GLPICK_CLIP(n) out float glpick_clip##n;
GLPICK_CLIPS
#undef GLPICK_CLIP
#endif

void main() {
#if defined(GLPICK_VERTEX)
    highp uvec4 glpick_word = uvec4(glpick_call.x, gl_InstanceID, gl_VertexID, glpick_call.y);
#ifdef GLPICK_NATIVE_DRAW_IDS
    glpick_word.x += uint(gl_DrawIDARB);
#endif
#else
    highp uvec4 glpick_word = uvec4(GLPICK_IN[0].xy, gl_PrimitiveID, GLPICK_IN[0].w);
#endif
#ifdef GLPICK_SETS_SIZE
    gl_PointSize = glpick_point_size;
#endif
#if defined(GLPICK_FEEDS_OURS) && defined(GLPICK_CLIP_ARRAY)
#define GLPICK_CLIP(n) gl_ClipDistance[n] = 1.0;
    GLPICK_CLIPS
#undef GLPICK_CLIP
#endif

    glpick_host_main();

#ifdef GLPICK_FEEDS_GEOMETRY
    glpick_position = gl_Position;
#endif
#ifdef GLPICK_FEEDS_OURS
#ifdef GLPICK_SETS_SIZE
    glpick_size = gl_PointSize;
#endif
#ifdef GLPICK_CLIP_ARRAY
#define GLPICK_CLIP(n) glpick_clip##n = gl_ClipDistance[n];
#else
#define GLPICK_CLIP(n) glpick_clip##n = dot(gl_ClipVertex, gl_ClipPlane[n]);
#endif
    GLPICK_CLIPS
#define GLPICK_CULL(n) glpick_word.w |= gl_CullDistance[n] < 0.0 ? 1u << n : 0u;
    GLPICK_CULLS
#endif
    GLPICK_OUT = glpick_word;
}
#endif
