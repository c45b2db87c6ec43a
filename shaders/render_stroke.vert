// The vertices of lines and points, on their way to render_stroke.geom.
layout(location = 0) in vec4 position_and_spacing; // w is the vertex's longest edge
layout(location = 1) in vec4 color;

uniform mat4 to_eye;
uniform vec4 base_color;
uniform float vertex_color_share;

out vec4 vertex_color;
out float vertex_spacing;

void main() {
    gl_Position = to_eye * vec4(position_and_spacing.xyz, 1.0);
    vertex_color = base_color * mix(vec4(1.0), color, vertex_color_share);
    vertex_spacing = position_and_spacing.w;
}
