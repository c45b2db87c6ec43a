// Follows a host's vertex shader, and gives each primitive its record: see src/host/records.h.
// The version line and the GLPICK_ macros are put in front when it is compiled.
layout(GLPICK_INPUT) in;
layout(GLPICK_OUTPUT, max_vertices = GLPICK_CORNERS) out;

// A record's first word, with the vertex for the primitive, and a bit for each negative cull
// distance at its end.
flat in uvec4 GLPICK_IN[];
in vec4 glpick_position[];
#ifdef GLPICK_SETS_SIZE
in float glpick_size[];
#endif
#define GLPICK_CLIP(n) in float glpick_clip##n[];
GLPICK_CLIPS
#undef GLPICK_CLIP
flat out uvec4 glpick_id, glpick_corner0, glpick_corner1, glpick_corner2;

uniform vec3 glpick_lens;
uniform vec4 glpick_window; // left, bottom, right and top, in normalised device coordinates
uniform vec2 glpick_far;    // the far plane's factors for z and w

// Adjacency vertices are passed over.
int place_of(int corner) {
    return GLPICK_FIRST + GLPICK_STEP * min(corner, GLPICK_CORNERS - 1);
}

uvec4 word_of(int corner) {
    vec4 at = glpick_position[place_of(corner)];
    return uvec4(floatBitsToUint(GLPICK_PLACE(at)), GLPICK_IN[place_of(corner)].z);
}

// From the lowest, a bit for each cull distance, each clip distance and each side of the window
// that leaves a corner out. The last is for one on the far plane, where sky boxes are put.
uint outside_of(int corner) {
    int place = place_of(corner);
    vec4 at = glpick_position[place];
    uvec4 beyond = uvec4(greaterThan(vec4(glpick_window.xy * at.w, at.xy),
                                     vec4(at.xy, glpick_window.zw * at.w)));
    uint bits = (beyond.x | beyond.y << 1 | beyond.z << 2 | beyond.w << 3) << 16;
    if (glpick_window == vec4(0.0))
        bits = 0u;
    bits |= dot(glpick_far, at.zw) == 0.0 ? 1u << 20 : 0u;
#define GLPICK_CLIP(n) bits |= glpick_clip##n[place] < 0.0 ? 256u << n : 0u;
    GLPICK_CLIPS
#undef GLPICK_CLIP
    return bits | (GLPICK_IN[place].w & 255u);
}

void emit(int corner, uint cut) {
    int place = place_of(corner);
    glpick_id = uvec4(GLPICK_IN[0].xy, gl_PrimitiveIDIn, (GLPICK_IN[0].w & ~255u) | cut);
    glpick_corner0 = word_of(0);
    glpick_corner1 = word_of(1);
    glpick_corner2 = word_of(2);
    gl_Position = glpick_position[place];
#ifdef GLPICK_SETS_SIZE
    gl_PointSize = glpick_size[0];
    glpick_corner1.x = floatBitsToUint(glpick_size[0]);
#elif GLPICK_CORNERS == 1
    glpick_corner1.x = 0u;
#endif
#define GLPICK_CLIP(n) gl_ClipDistance[n] = glpick_clip##n[place];
    GLPICK_CLIPS
    EmitVertex();
}

void main() {
    uvec3 outside = uvec3(outside_of(0), outside_of(1), outside_of(2));
    if ((outside.x & outside.y & outside.z) != 0u)
        return;
    uvec3 cut = min(outside & 0xff00u, 1u);
    uint bits = cut.x | cut.y << 1 | cut.z << 2;
    emit(0, bits);
#if GLPICK_CORNERS > 1 && !defined(GLPICK_CAPTURE)
    emit(1, bits);
#endif
#if GLPICK_CORNERS > 2 && !defined(GLPICK_CAPTURE)
    emit(2, bits);
#endif
}
