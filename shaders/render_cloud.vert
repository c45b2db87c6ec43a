// The points of a cloud. With NORMALS they are lit as faces are. Without, the far ones are dimmer,
// and render_eye_dome.frag does the rest.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 normal;

uniform mat4 to_eye;
uniform mat4 projection;
uniform mat3 normal_to_eye;
uniform vec4 planes[8];
uniform vec4 base_color;
uniform float vertex_color_share;
uniform vec2 viewport_px;
uniform float depth_bias_px; // how far a point is moved towards the eye

#if CLIP_PLANES > 0
out float gl_ClipDistance[CLIP_PLANES];
#endif
flat out vec3 point_color;

const vec3 key_light = vec3(-0.40, 0.57, 0.72);

void main() {
    vec4 eye = to_eye * vec4(position, 1.0);
    vec4 clip = projection * eye;
    float pixel_size = 2.0 * clip.w / (abs(projection[1][1]) * viewport_px.y);
    vec4 biased = clip + projection[2] * depth_bias_px * pixel_size;
    gl_Position = vec4(clip.xy, biased.z / biased.w * clip.w, clip.w);
#if CLIP_PLANES > 0
    for (int i = 0; i < CLIP_PLANES; i++)
        gl_ClipDistance[i] = dot(planes[i], eye);
#endif
#if NORMALS
    vec3 facing = normal == vec3(0.0) ? vec3(0.0, 0.0, 1.0) : normalize(normal_to_eye * normal);
    float light = 0.36 + 0.50 * abs(dot(facing, key_light)) + 0.22 * abs(facing.z);
#else
    // The mesh's centre is at the origin of `position`, and its diagonal is 1 long there.
    float nearness = (eye.z - to_eye[3].z) / length(to_eye[0].xyz);
    float light = clamp(0.92 + 0.7 * nearness, 0.55, 1.05);
#endif
    point_color = light * base_color.rgb * mix(vec3(1.0), color.rgb, vertex_color_share);
}
