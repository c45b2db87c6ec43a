// Widens a line (with LINES) or a point into a quad. Core OpenGL has no wide lines, and drops a
// wide point whose centre leaves the viewport.
#if LINES
layout(lines) in;
#else
layout(points) in;
#endif
layout(triangle_strip, max_vertices = 4) out;

uniform mat4 projection;
uniform vec4 planes[8];
uniform vec2 viewport_px;
uniform float width_px;
uniform float depth_bias_px; // how far it is moved towards the eye, to clear its own surface
uniform float spacing_scale; // if above 0, a point shrinks and vanishes as its neighbours crowd it

in vec4 vertex_color[];
in float vertex_spacing[];
out vec4 stroke_color;
out vec2 from_middle_px;
flat out vec2 half_length_and_radius_px;

// Just inside the near plane, so that the depth bias never gets a stroke clipped.
const float nearest_depth = -0.99999;
// A shorter segment's direction is only rounding, so it is drawn as a disc.
const float min_length_px = 1e-3;

float pixel_size(vec4 clip) {
    return 2.0 * clip.w / (abs(projection[1][1]) * viewport_px.y);
}

// Pixels from the viewport's centre, and normalised depth.
vec3 to_screen(vec4 eye) {
    vec4 clip = projection * eye;
    vec4 biased = clip + projection[2] * depth_bias_px * pixel_size(clip);
    float depth = biased.w > 0.0 ? max(biased.z / biased.w, nearest_depth) : nearest_depth;
    return vec3(0.5 * viewport_px * clip.xy / clip.w, depth);
}

// One step of Liang-Barsky clipping. `a` and `b` are the signed distances of the segment's ends
// from a plane, and `span` is narrowed to where that distance is not negative.
void keep_inside(inout vec2 span, float a, float b) {
    if (a < 0.0 && b < 0.0)
        span = vec2(1.0, 0.0);
    else if (a < 0.0)
        span.x = max(span.x, a / (a - b));
    else if (b < 0.0)
        span.y = min(span.y, a / (a - b));
}

void main() {
    vec4 a = gl_in[0].gl_Position, b = gl_in[LINES].gl_Position;
    vec4 clip_a = projection * a, clip_b = projection * b;
    vec2 span = vec2(0.0, 1.0);
    keep_inside(span, clip_a.w + clip_a.z, clip_b.w + clip_b.z);
    keep_inside(span, clip_a.w - clip_a.z, clip_b.w - clip_b.z);
    for (int i = 0; i < CLIP_PLANES; i++)
        keep_inside(span, dot(planes[i], a), dot(planes[i], b));

    float radius = 0.5 * width_px;
    if (spacing_scale > 0.0)
        radius = min(radius, 0.125 * spacing_scale * vertex_spacing[0] / pixel_size(clip_a));
    if (span.x > span.y || radius < 0.17 * width_px)
        return;

    vec3 ends[2] = vec3[2](to_screen(mix(a, b, span.x)), to_screen(mix(a, b, span.y)));
    float length_px = distance(ends[0].xy, ends[1].xy);
    vec2 along = length_px > min_length_px ? (ends[1].xy - ends[0].xy) / length_px : vec2(1.0, 0.0);
    float reach = radius + 0.5;
    for (int i = 0; i < 4; i++) {
        vec2 side = vec2(i < 2 ? -1.0 : 1.0, (i & 1) == 0 ? -1.0 : 1.0);
        vec3 end = i < 2 ? ends[0] : ends[1];
        vec2 corner = end.xy + reach * (side.x * along + side.y * vec2(-along.y, along.x));
        gl_Position = vec4(2.0 * corner / viewport_px, end.z, 1.0);
        stroke_color = mix(vertex_color[0], vertex_color[LINES], i < 2 ? span.x : span.y);
        from_middle_px = side * vec2(0.5 * length_px + reach, reach);
        half_length_and_radius_px = vec2(0.5 * length_px, radius);
        EmitVertex();
    }
}
