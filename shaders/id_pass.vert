// Corners arrive culled, clipped and projected in double precision, so this only hands them on.
// The version line is put in front when it is compiled, with MASKED defined for alpha masks and
// UNCLIPPED where the host's clip distances are left on.
layout(location = 0) in vec3 corner; // x and y in clip space, and the depth to test
layout(location = 1) in uvec4 corner_id;
flat out uvec4 id;
out float depth;

#ifdef MASKED
layout(location = 2) in vec3 corner_uv; // u / w, v / w and 1 / w
out vec3 uv;
#endif

#ifdef UNCLIPPED
out float gl_ClipDistance[gl_MaxClipDistances];
#endif

void main() {
    gl_Position = vec4(corner.xy, 0.5, 1.0);
    id = corner_id;
    depth = corner.z;
#ifdef MASKED
    uv = corner_uv;
#endif
#ifdef UNCLIPPED
    for (int i = 0; i < gl_MaxClipDistances; i++)
        gl_ClipDistance[i] = 1.0;
#endif
}
