// A point of a cloud: a square, or with ROUND, a disc.
flat in vec3 point_color;
out vec4 result;

void main() {
#if ROUND
    if (length(gl_PointCoord - 0.5) > 0.5)
        discard;
#endif
    result = vec4(point_color, 1.0);
}
