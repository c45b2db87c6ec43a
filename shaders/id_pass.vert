// Corners arrive culled, clipped and projected in double precision, so this only hands them on.
// The version line is put in front when it is compiled, with INDICES defined for a map's pass,
// MASKED for alpha masks, and UNCLIPPED where the host's clip distances are left on.
layout(location = 0) in vec3 corner; // pixels from the page's top left, and the nearness
#ifdef INDICES
layout(location = 1) in uint corner_index;
uniform uint base;
flat out uint id;
#else
layout(location = 1) in uvec4 corner_id;
flat out uvec4 id;
#endif
out float depth;

#ifdef MASKED
layout(location = 2) in vec3 corner_uv; // u / w, v / w and 1 / w
out vec3 uv;
#endif

#ifdef UNCLIPPED
out float gl_ClipDistance[gl_MaxClipDistances];
#endif

void main() {
    // The page is 256 pixels wide, in the middle of a viewport of 2048. No step here rounds.
    gl_Position = vec4((corner.xy - 128.0) * vec2(1.0 / 1024.0, -1.0 / 1024.0), 0.5, 1.0);
#ifdef INDICES
    id = base + corner_index;
#else
    id = corner_id;
#endif
    depth = abs(corner.z);
#ifdef MASKED
    uv = corner_uv;
#endif
#ifdef UNCLIPPED
    for (int i = 0; i < gl_MaxClipDistances; i++)
        gl_ClipDistance[i] = 1.0;
#endif
}
