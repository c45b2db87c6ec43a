// Writes the ID as the colour. Depth is written here because the fixed mapping from clip space
// would throw away a float's precision near zero.
#ifdef INDICES
flat in uint id;
layout(location = 0) out uint color;
#else
flat in uvec4 id;
layout(location = 0) out uvec4 color;
#endif
in float depth;

#ifdef MASKED
in vec3 uv;
uniform highp usampler2D solid;
uniform ivec2 wrap; // glpick_wrap

// This must agree with texel_at in src/scene/material.c.
int texel_at(float coordinate, int size, int mode) {
    if (mode == 0)
        coordinate = fract(coordinate);
    else if (mode == 2)
        coordinate = 1.0 - abs(mod(coordinate, 2.0) - 1.0);
    return int(clamp(coordinate * float(size), 0.0, float(size - 1)));
}
#endif

void main() {
#ifdef MASKED
    ivec2 size = textureSize(solid, 0);
    ivec2 texel = ivec2(texel_at(uv.x / uv.z, size.x, wrap.x), texel_at(uv.y / uv.z, size.y, wrap.y));
    if (texelFetch(solid, texel, 0).r == 0u)
        discard;
#endif
    color = id;
    gl_FragDepth = depth;
}
