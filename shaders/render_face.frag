// A lit face. With TINT, it is one colour to blend over a face. WIRE adds the face's edges, and
// PATTERN the hatching of a selected object.
uniform vec4 base_color;
uniform vec4 wire_color;
uniform float wire_width_px;
uniform float pixel_scale; // the supersampling factor
uniform float alpha_cutoff;
uniform vec2 opacity; // the result's alpha is x times the surface's, plus y
uniform float back_share; // how much of its colour a back face takes from `back_color`
uniform float pattern_scale; // pixels to one texel
uniform sampler2D image;
uniform sampler2D pattern;

#if !TINT
in vec4 corner_color;
#endif
in float light;
#if WIRE
in vec3 corner_edge_weights;
#endif
#if TEXTURED
in vec2 corner_uv;
#endif
out vec4 result;

// Keeps inversesqrt finite for a diagonal, whose weight has no gradient.
const float min_gradient_squared = 1e-12;
// Several steps of a float near 1, since two draws of one face may round its depth differently.
const float depth_rounding = 1e-6;
const vec3 back_color = vec3(0.78, 0.36, 0.46);

void main() {
#if OVER_SCENE
    result = base_color;
#elif TINT
    result = vec4(base_color.rgb * (0.2 + 0.85 * light), base_color.a);
#else
    vec4 surface = base_color * corner_color;
#if TEXTURED
    surface *= texture(image, corner_uv);
#endif
#if PATTERN
    // The hatching lies on the screen, so it needs no UVs. A mesh's own image shows through it.
    vec2 place = gl_FragCoord.xy / (pattern_scale * vec2(textureSize(pattern, 0)));
    surface.rgb = mix(surface.rgb, texture(pattern, place).rgb, TEXTURED == 1 ? 0.5 : 1.0);
#endif
    surface.rgb = mix(surface.rgb, back_color, gl_FrontFacing ? 0.0 : back_share);
    // The constant keeps the shape of a black surface readable.
    result = vec4((0.95 * surface.rgb + 0.05) * light, opacity.x * surface.a + opacity.y);
#endif

#if WIRE
    // A single-pass wireframe from barycentric coordinates. A weight falls to 0 along an edge of
    // the face, and stays at 1 if that side of the triangle is only a diagonal.
    vec3 dx = dFdx(corner_edge_weights), dy = dFdy(corner_edge_weights);
    vec3 heights = inversesqrt(max(dx * dx + dy * dy, min_gradient_squared)) / pixel_scale;
    vec3 coverage = clamp(0.5 * wire_width_px + 0.5 - corner_edge_weights * heights, 0.0, 1.0);
    // Edges fade before they crowd into a solid mass.
    coverage *= smoothstep(1.0, 9.0, heights / wire_width_px);
    result = mix(result, vec4(wire_color.rgb, 1.0),
                 wire_color.a * max(coverage.x, max(coverage.y, coverage.z)));
#endif

#if CUT_OUT
    // The nearest texel decides, as it does for a pick.
    vec2 size = vec2(textureSize(image, 0));
    vec2 texel_center = (floor(corner_uv * size) + 0.5) / size;
    if (base_color.a * textureLod(image, texel_center, 0.0).a < alpha_cutoff)
        discard;
#endif
#if OVER_SCENE
    // `image` is the depth of the scene as drawn. Its sample can lie up to a pixel from this
    // fragment's centre, which fwidth allows for.
    float front = texelFetch(image, ivec2(gl_FragCoord.xy), 0).r;
    if (gl_FragCoord.z - fwidth(gl_FragCoord.z) - depth_rounding > front)
        result.a *= 0.15;
#endif
}
