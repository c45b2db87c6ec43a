// Follows the text of a host's geometry shader, in which main(), EmitVertex() and EndPrimitive()
// have been renamed. Each vertex carries the record of the primitive that it completes.
flat in highp uvec4 GLPICK_IN[];
flat out highp uvec4 glpick_id;
highp int glpick_in_strip, glpick_emitted;

#ifdef GLPICK_CORNERS
in vec4 glpick_position[];
flat out uvec4 glpick_corner0, glpick_corner1, glpick_corner2;
uniform vec3 glpick_lens;
uvec4 glpick_older, glpick_old;

// The input vertex that the one being emitted comes from, where that can be told.
uint glpick_origin() {
    if (GLPICK_IN.length() == 1)
        return GLPICK_IN[0].z;
    for (int glpick_i = 0; glpick_i < GLPICK_IN.length(); glpick_i++)
        if (glpick_position[glpick_i] == gl_Position)
            return GLPICK_IN[glpick_i].z;
#ifdef GLPICK_ONE_TO_ONE
    return GLPICK_IN[min(glpick_emitted, GLPICK_CORNERS - 1)].z;
#else
    return 0xffffffffu;
#endif
}

void glpick_set_corners() {
    uvec4 glpick_new = uvec4(floatBitsToUint(GLPICK_PLACE(gl_Position)), glpick_origin());
#if GLPICK_CORNERS == 3
    // Every other triangle of a strip is wound backwards.
    bool glpick_odd = (glpick_in_strip & 1) != 0;
    glpick_corner0 = glpick_odd ? glpick_old : glpick_older;
    glpick_corner1 = glpick_odd ? glpick_older : glpick_old;
#elif GLPICK_CORNERS == 2
    glpick_corner0 = glpick_old;
    glpick_corner1 = glpick_new;
#else
    glpick_corner0 = glpick_new;
    glpick_corner1 = uvec4(0u);
#ifdef GLPICK_SETS_SIZE
    glpick_corner1.x = floatBitsToUint(gl_PointSize);
#endif
#endif
    glpick_corner2 = glpick_new;
    glpick_older = glpick_old;
    glpick_old = glpick_new;
}
#endif

void glpick_emit() {
    glpick_id = GLPICK_IN[0];
#ifndef GLPICK_PATCHES
    glpick_id.z = uint(gl_PrimitiveIDIn);
#endif
#ifdef GLPICK_CORNERS
    glpick_set_corners();
#endif
    EmitVertex();
    glpick_in_strip++;
    glpick_emitted++;
}

void glpick_end() {
    EndPrimitive();
    glpick_in_strip = 0;
}

void main() {
    glpick_in_strip = glpick_emitted = 0;
    glpick_host_main();
}
