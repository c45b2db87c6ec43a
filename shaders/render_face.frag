// A lit face. With TINT, it is one flat colour to blend over a face. WIRE adds the face's edges.
uniform vec4 base_color;
uniform vec4 wire_color;
uniform float wire_width_px;
uniform float pixel_scale; // the supersampling factor
uniform float alpha_cutoff;
uniform vec2 opacity; // the result's alpha is x times the surface's, plus y
uniform sampler2D image;

#if !TINT
in vec4 corner_color;
flat in float light;
#endif
#if WIRE
in vec3 corner_edge_weights;
#endif
#if TEXTURED || PATTERN
in vec2 corner_uv;
#endif
out vec4 result;

// Keeps inversesqrt finite for a diagonal, whose weight has no gradient.
const float min_gradient_squared = 1e-12;
// Several steps of a float near 1, since two draws of one face may round its depth differently.
const float depth_rounding = 1e-6;

void main() {
#if TINT
    result = base_color;
#else
#if PATTERN
    vec4 surface = texture(image, corner_uv);
#elif TEXTURED
    vec4 surface = base_color * corner_color * texture(image, corner_uv);
#else
    vec4 surface = base_color * corner_color;
#endif
#if CLIP_PLANES > 0
    // Tint the inside of a solid that a plane has cut open.
    if (!gl_FrontFacing)
        surface.rgb *= vec3(0.80, 0.52, 0.50);
#endif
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
