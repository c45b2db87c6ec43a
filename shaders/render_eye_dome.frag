// Eye-dome lighting, for clouds without normals: a pixel is darkened by the nearer ones around it.
// Here a step in depth is measured in pixels, so the shade follows the slope at any zoom. The upper
// and the left neighbours count for more, as if the light came from there.
uniform sampler2D image; // the depths
uniform mat4 projection;
uniform vec2 viewport_px;
uniform float width_px; // of the points, and so the distance to the neighbours

out vec4 result;

const ivec2 directions[4] = ivec2[4](ivec2(-1, 0), ivec2(0, 1), ivec2(1, 0), ivec2(0, -1));
const float weights[4] = float[4](0.42, 0.50, 0.16, 0.12);
const float steepest_slope = 4.0;

float eye_z(ivec2 pixel) {
    float depth = 2.0 * texelFetch(image, clamp(pixel, ivec2(0), ivec2(viewport_px) - 1), 0).r - 1.0;
    return (projection[3][2] - depth * projection[3][3]) /
           (depth * projection[2][3] - projection[2][2]);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (texelFetch(image, pixel, 0).r == 1.0)
        discard;
    float z = eye_z(pixel);
    float w = projection[2][3] * z + projection[3][3];
    int reach = int(width_px + 0.5);
    float run = float(reach) * 2.0 * w / (abs(projection[1][1]) * viewport_px.y);
    float shadow = 0.0;
    for (int i = 0; i < 4; i++)
        shadow += weights[i] *
                  clamp((eye_z(pixel + reach * directions[i]) - z) / run, 0.0, steepest_slope);
    result = vec4(0.0, 0.0, 0.0, 0.85 * shadow / (1.0 + shadow));
}
