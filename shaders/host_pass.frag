// Writes a pixel's record: see src/host/records.h. It comes after the host's own fragment shader,
// if that can discard, so every name here has a prefix.
layout(location = 0) out highp uvec4 glpick_record0;
layout(location = 1) out highp uvec4 glpick_record1;

#ifdef GLPICK_CORNERS
layout(location = 2) out uvec4 glpick_record2;
layout(location = 3) out uvec4 glpick_record3;
flat in uvec4 glpick_id, glpick_corner0, glpick_corner1, glpick_corner2;
#else
flat in highp uvec2 glpick_source; // instance and patch
uniform highp uvec2 glpick_call;   // its number plus 1, and the pass's stamp
uniform bool glpick_perspective;
#endif

void main() {
#ifdef GLPICK_CORNERS
    glpick_record0 = glpick_id;
    glpick_record1 = glpick_corner0;
    glpick_record2 = glpick_corner1;
    glpick_record3 = glpick_corner2;
#else
    highp float glpick_depth = glpick_perspective ? gl_FragCoord.w : gl_FragCoord.z;
#ifdef GLPICK_POINTS
    highp vec2 glpick_at = gl_PointCoord;
    highp vec2 glpick_rate = vec2(dFdx(glpick_at.x), dFdy(glpick_at.y));
    highp vec3 glpick_shape = vec3((0.5 - glpick_at) / glpick_rate, 1.0 / glpick_rate.x);
#else
    highp vec3 glpick_shape = vec3(dFdx(glpick_depth), dFdy(glpick_depth), 0.0);
#endif
    glpick_record0 =
        uvec4(glpick_call.x, glpick_source, glpick_call.y | (gl_FrontFacing ? 8u : 0u));
    glpick_record1 = floatBitsToUint(vec4(glpick_depth, glpick_shape));
#endif
#ifdef GLPICK_DISCARDS
    glpick_run_host();
#endif
#ifdef GLPICK_CLIPS_DEPTH
    // The view's depth starts at z = 0, but without clip control GL keeps everything from z = -w.
    if (gl_FragCoord.z < 0.5)
        discard;
#endif
}
