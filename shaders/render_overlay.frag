// The signed distance field of a rounded box, which serves for panels, lines, dots and rings.
// `quad_box` holds the half size, the corner radius, and the outline's width or 0 to fill the box.
// A negative radius means a glyph or a mask instead: `local` is then a texel of `coverage`.
uniform sampler2D coverage;

in vec2 local;
flat in vec4 quad_box;
flat in vec4 quad_color;
out vec4 result;

void main() {
    float cover;
    if (quad_box.z < 0.0) {
        cover = texelFetch(coverage, ivec2(local), 0).r;
    } else {
        vec2 beyond = abs(local) - quad_box.xy + quad_box.z;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - quad_box.z;
        if (quad_box.w > 0.0)
            outside = max(outside, -outside - quad_box.w);
        cover = clamp(0.5 - outside, 0.0, 1.0);
    }
    result = vec4(quad_color.rgb, quad_color.a * cover);
}
