// Writes a pixel's record: see src/host/records.h.
layout(location = 0) out uvec4 record0;
layout(location = 1) out uvec4 record1;
layout(location = GLPICK_LAST_WORD) out uvec4 written_depth;
flat in uvec4 glpick_id;

#ifdef GLPICK_CORNERS
layout(location = 2) out uvec4 record2;
layout(location = 3) out uvec4 record3;
flat in uvec4 glpick_corner0, glpick_corner1, glpick_corner2;
#else
uniform vec3 glpick_lens;
uniform vec2 glpick_far; // the far plane's factors for depth and 1
#endif

uniform highp sampler2D glpick_depths;
uniform highp usampler2D glpick_keys;
uniform vec3 glpick_mask; // where this target's origin is in the mask, and the depth of nothing

float mask_depth(ivec2 texel) {
    return texelFetch(glpick_depths, clamp(texel, ivec2(0), textureSize(glpick_depths, 0) - 1), 0).r;
}

// Undoes glDepthRange.
float from_0_to_1(float depth) {
    return gl_DepthRange.diff == 0.0 ? depth : (depth - gl_DepthRange.near) / gl_DepthRange.diff;
}

// The side with the smaller step is the likelier to be of the same surface.
float mask_slope(ivec2 texel, ivec2 step) {
    float here = mask_depth(texel), before = mask_depth(texel - step), after = mask_depth(texel + step);
    bool has_before = before != glpick_mask.z && all(greaterThanEqual(texel, step));
    bool has_after = after != glpick_mask.z && all(lessThan(texel + step, textureSize(glpick_depths, 0)));
    if (has_after && (!has_before || abs(after - here) < abs(here - before)))
        return from_0_to_1(after) - from_0_to_1(here);
    return has_before ? from_0_to_1(here) - from_0_to_1(before) : 0.0;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy + glpick_mask.xy);
    // Derivatives come first, since a discard leaves them undefined.
    float tolerance = fwidth(gl_FragCoord.z) / 32.0 + gl_FragCoord.z * 1e-6;
    record0 = glpick_id;
    written_depth = uvec4(floatBitsToUint(from_0_to_1(gl_FragCoord.z)));
#if defined(GLPICK_CORNERS)
    record1 = glpick_corner0;
    record2 = glpick_corner1;
    record3 = glpick_corner2;
#elif defined(GLPICK_TAKES_DEPTH)
    record1 = floatBitsToUint(vec4(from_0_to_1(mask_depth(texel)), mask_slope(texel, ivec2(1, 0)),
                                   mask_slope(texel, ivec2(0, 1)), 0.0));
    if (mask_depth(texel) == glpick_mask.z)
        discard;
#else
    float z = from_0_to_1(gl_FragCoord.z), depth = glpick_lens.x != 0.0 ? gl_FragCoord.w : z;
    // A shader that has divided by w leaves only z to tell the depth by.
    bool divided = abs(gl_FragCoord.w - 1.0) + fwidth(gl_FragCoord.w) < 1e-6;
    depth = divided && glpick_lens.z != 0.0 ? (z - glpick_lens.y) / glpick_lens.z : depth;
#ifdef GLPICK_POINTS
    vec2 at = gl_PointCoord; // in high precision
    vec2 rate = vec2(dFdx(at.x), dFdy(at.y));
    vec3 shape = vec3((0.5 - at) / rate, 1.0 / rate.x);
#else
    vec3 shape = vec3(dFdx(depth), dFdy(depth), 0.0);
#endif
#ifndef GLPICK_WIREFRAME
    record0.w |= gl_FrontFacing ? 8u : 0u;
#endif
    record1 = floatBitsToUint(vec4(depth, shape));
    if (dot(glpick_far, vec2(z, 1.0)) == 0.0)
        discard;
#endif

#ifdef GLPICK_MATCHES_KEY
    if (texelFetch(glpick_keys, texel, 0).r != GLPICK_KEY(glpick_id, GLPICK_PRIMITIVE))
        discard;
#endif
#ifdef GLPICK_MATCHES_DEPTH
    if (abs(mask_depth(texel) - gl_FragCoord.z) > tolerance || mask_depth(texel) == glpick_mask.z)
        discard;
#endif
#ifdef GLPICK_TAKES_DEPTH
    gl_FragDepth = mask_depth(texel);
    written_depth.x = floatBitsToUint(from_0_to_1(mask_depth(texel)));
#endif
#ifdef GLPICK_CLIPS_DEPTH
    // The view's depth starts at z = 0, but without clip control GL keeps everything from z = -w.
    if (gl_FragCoord.z < 0.5)
        discard;
#endif
}
