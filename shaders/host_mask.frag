// Follows the text of a host's fragment shader, whose main() has been renamed. It adds one output,
// which says whose fragment has survived: see src/host/replay.c.
flat in highp uvec4 glpick_id;
#ifdef GL_ES
layout(location = GLPICK_MASK_LOCATION)
#endif
out highp uint glpick_key;

void main() {
    glpick_key = GLPICK_KEY(glpick_id, GLPICK_PRIMITIVE);
    glpick_host_main();
#ifdef GLPICK_DROPS_DEPTH
    gl_FragDepth = gl_FragCoord.z;
#endif
}
