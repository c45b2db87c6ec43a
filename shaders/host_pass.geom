// Follows a host's vertex shader, and gives each primitive its record: see src/host/records.h.
// The version line and the GLPICK_ macros are put in front when it is compiled.
layout(GLPICK_INPUT) in;
layout(GLPICK_OUTPUT, max_vertices = GLPICK_CORNERS) out;

flat in uvec2 glpick_source[]; // instance and vertex
flat out uvec4 glpick_id, glpick_corner0, glpick_corner1, glpick_corner2;

uniform uvec2 glpick_call; // its number plus 1, and the pass's stamp
uniform bool glpick_perspective;
// Left, bottom, right and top, in normalised device coordinates. All zero keeps everything.
uniform vec4 glpick_window;

// Hands on what the host's fragment shader reads.
void glpick_forward(int glpick_from);

// Adjacency vertices are passed over.
int glpick_place(int corner) {
    return GLPICK_FIRST + GLPICK_STEP * min(corner, GLPICK_CORNERS - 1);
}

uvec4 glpick_corner(int corner) {
    vec4 at = gl_in[glpick_place(corner)].gl_Position;
    return uvec4(floatBitsToUint(glpick_perspective ? at.xyw : at.xyz / at.w),
                 glpick_source[glpick_place(corner)].y);
}

// A bit for each side of the window that a corner is beyond, then for each clip distance.
uint glpick_outside(int corner) {
    int place = glpick_place(corner);
    vec4 at = gl_in[place].gl_Position;
    uvec4 beyond = uvec4(greaterThan(vec4(glpick_window.xy * at.w, at.xy),
                                     vec4(at.xy, glpick_window.zw * at.w)));
    uint bits = beyond.x | beyond.y << 1 | beyond.z << 2 | beyond.w << 3;
#define GLPICK_CLIP(n) bits |= gl_in[place].gl_ClipDistance[n] < 0.0 ? 16u << n : 0u;
    GLPICK_CLIPS
#undef GLPICK_CLIP
    return bits;
}

void glpick_emit(int corner, uint cut) {
    int place = glpick_place(corner);
    glpick_id = uvec4(glpick_call.x, glpick_source[0].x, gl_PrimitiveIDIn, glpick_call.y | cut);
    glpick_corner0 = glpick_corner(0);
    glpick_corner1 = glpick_corner(1);
    glpick_corner2 = glpick_corner(2);
    gl_Position = gl_in[place].gl_Position;
#if GLPICK_CORNERS == 1
    gl_PointSize = gl_in[0].gl_PointSize;
    glpick_corner1.x = floatBitsToUint(gl_in[0].gl_PointSize);
#endif
#define GLPICK_CLIP(n) gl_ClipDistance[n] = gl_in[place].gl_ClipDistance[n];
    GLPICK_CLIPS
    glpick_forward(place);
    EmitVertex();
}

void main() {
    uvec3 outside = uvec3(glpick_outside(0), glpick_outside(1), glpick_outside(2));
    if (glpick_window == vec4(0.0))
        outside &= ~15u;
    if ((outside.x & outside.y & outside.z) != 0u)
        return;
    uvec3 cut = min(outside >> 4, 1u);
    uint bits = cut.x | cut.y << 1 | cut.z << 2;
    glpick_emit(0, bits);
#if GLPICK_CORNERS > 1 && !defined(GLPICK_CAPTURE)
    glpick_emit(1, bits);
#endif
#if GLPICK_CORNERS > 2 && !defined(GLPICK_CAPTURE)
    glpick_emit(2, bits);
#endif
}
