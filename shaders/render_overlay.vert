// The overlay's quads, in pixels from the top left.
layout(location = 0) in vec4 pixel_and_local;
layout(location = 1) in vec4 box;
layout(location = 2) in vec4 color;

uniform vec4 shown_px; // the left, top, width and height of what the viewport shows

out vec2 local;
flat out vec4 quad_box;
flat out vec4 quad_color;

void main() {
    vec2 share = (pixel_and_local.xy - shown_px.xy) / shown_px.zw;
    gl_Position = vec4((2.0 * share - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    local = pixel_and_local.zw;
    quad_box = box;
    quad_color = color;
}
