// One triangle over the whole viewport, through which a mask's depths become records.
uniform uvec2 glpick_call;  // its number plus 1, and the pass's stamp
uniform uint glpick_instance;
flat out uvec4 glpick_id;

void main() {
    glpick_id = uvec4(glpick_call.x, glpick_instance, 0u, glpick_call.y);
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
}
