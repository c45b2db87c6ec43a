// Faces, as unshared corners. CLIP_PLANES is how many planes cut them.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec3 edge_weights;
layout(location = 4) in vec2 uv;

uniform mat4 to_eye;
uniform mat4 projection;
uniform mat3 normal_to_eye;
uniform vec4 planes[8];

invariant gl_Position;
#if CLIP_PLANES > 0
out float gl_ClipDistance[CLIP_PLANES];
#endif
#if !TINT
out vec4 corner_color;
#endif
out float light;
#if WIRE
out vec3 corner_edge_weights;
#endif
#if TEXTURED
out vec2 corner_uv;
#endif

const vec3 key_light = vec3(-0.40, 0.57, 0.72);

void main() {
    vec4 eye = to_eye * vec4(position, 1.0);
    gl_Position = projection * eye;
#if CLIP_PLANES > 0
    for (int i = 0; i < CLIP_PLANES; i++)
        gl_ClipDistance[i] = dot(planes[i], eye);
#endif
    // Both sides are lit alike, since real files mix their windings.
    vec3 facing = normalize(normal_to_eye * normal);
    light = 0.30 + 0.50 * abs(dot(facing, key_light)) + 0.22 * abs(facing.z);
#if !TINT
    corner_color = color;
#endif
#if WIRE
    corner_edge_weights = edge_weights;
#endif
#if TEXTURED
    corner_uv = uv;
#endif
}
