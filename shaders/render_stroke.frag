// A line with round ends, or a disc.
uniform float pixel_scale; // the supersampling factor
uniform float min_coverage;
uniform float rim_shade; // how much darker the rim is, which sets near points off from far ones

in vec4 stroke_color;
in vec2 from_middle_px;
flat in vec2 half_length_and_radius_px;
out vec4 result;

void main() {
    float radius = half_length_and_radius_px.y;
    float away = length(vec2(max(abs(from_middle_px.x) - half_length_and_radius_px.x, 0.0),
                             from_middle_px.y));
    float coverage = clamp((radius - away) * pixel_scale + 0.5, 0.0, 1.0);
    if (coverage < min_coverage)
        discard;
    float shade = 1.0 - rim_shade * smoothstep(0.55 * radius, radius, away);
    result = vec4(stroke_color.rgb * shade, stroke_color.a * coverage);
}
