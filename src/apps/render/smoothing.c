#include "render/smoothing.h"

#include "base/error.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* The cosine of 30 degrees, less a little, so that the sides of a 12-sided prism shade alike. */
#define CREASE_COSINE 0.8655f
/* Positions are floats no larger than 1. A face narrower than this has only rounding for a normal.
 */
#define SLIVER_WIDTH 2e-7f
/* At a busier vertex, such as the hub of a fan, each face keeps its own normal. */
#define MAX_SHARING_FACES 64

/* A hash table with linear probing finds the first vertex at each position. */
static bool find_twins(uint32_t *twins, float (*vertices)[4], uint32_t count) {
    size_t size = 2;
    while (size < 2 * (size_t)count)
        size *= 2;
    uint32_t *slots = calloc(size, sizeof *slots); /* a vertex plus one, or 0 */
    for (uint32_t vertex = 0; slots && vertex < count; vertex++) {
        uint32_t bits[3];
        memcpy(bits, vertices[vertex], sizeof bits);
        uint64_t hash = 0;
        for (int k = 0; k < 3; k++)
            hash = (hash ^ hash >> 29 ^ bits[k] << 1) * 0x9E3779B97F4A7C15u;
        size_t slot = (size_t)(hash >> 32) & (size - 1);
        while (slots[slot] && !glm_vec3_eqv(vertices[slots[slot] - 1], vertices[vertex]))
            slot = (slot + 1) & (size - 1);
        if (!slots[slot])
            slots[slot] = vertex + 1;
        twins[vertex] = slots[slot] - 1;
    }
    const bool found = slots;
    free(slots);
    return found;
}

bool smoothing_fill(smoothing *smooth, float (*vertices)[4], uint32_t vertex_count,
                    const uint32_t *corners, const size_t *corners_before, uint32_t face_count) {
    const size_t corner_count = corners_before[face_count];
    uint32_t *twins = smooth->twins = calloc(vertex_count, sizeof *twins);
    uint32_t *starts = smooth->starts = calloc((size_t)vertex_count + 2, sizeof *starts);
    smooth->faces = calloc(corner_count, sizeof *smooth->faces);
    smooth->normals = calloc(face_count, sizeof *smooth->normals);
    if (!twins || !starts || !smooth->faces || !smooth->normals ||
        !find_twins(twins, vertices, vertex_count))
        return false;
    /* A counting sort: the first pass counts each vertex's faces, and the second places them. */
    for (size_t corner = 0; corner < corner_count; corner++)
        starts[twins[corners[corner]] + 2]++;
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        starts[vertex + 2] += starts[vertex + 1];
    for (uint32_t face = 0; face < face_count; face++) {
        const size_t first = corners_before[face], end = corners_before[face + 1];
        for (size_t corner = first; corner < end; corner++)
            smooth->faces[starts[twins[corners[corner]] + 1]++] = face;
        smoothing_set_face(smooth, vertices, face, corners + first, end - first);
    }
    return true;
}

void smoothing_release(smoothing *smooth) {
    free(smooth->twins);
    free(smooth->starts);
    free(smooth->faces);
    free(smooth->normals);
    *smooth = (smoothing){0};
}

/* Sums the area vectors of a triangle fan, which gives the same normal as Newell's method. */
void smoothing_set_face(smoothing *smooth, float (*vertices)[4], uint32_t face,
                        const uint32_t *loop, size_t size) {
    vec3 sum = GLM_VEC3_ZERO_INIT, a, b, area;
    glm_vec3_sub(vertices[loop[1]], vertices[loop[0]], a);
    float reach = glm_vec3_norm2(a);
    for (size_t i = 2; i < size; i++) {
        glm_vec3_sub(vertices[loop[i]], vertices[loop[0]], b);
        glm_vec3_cross(a, b, area);
        glm_vec3_add(sum, area, sum);
        reach = glm_max(reach, glm_vec3_norm2(b));
        glm_vec3_copy(b, a);
    }
    /* glm_vec3_normalize would take a small face's area for zero. */
    const float length = glm_vec3_norm(sum);
    const bool sound = length > SLIVER_WIDTH * sqrtf(reach);
    glm_vec3_scale(sum, sound ? 1 / length : 0, smooth->normals[face]);
    smooth->normals[face][3] = sound ? length : 0;
}

number_list smoothing_faces_at(const smoothing *smooth, uint32_t vertex) {
    const uint32_t *start = &smooth->starts[smooth->twins[vertex]];
    return (number_list){.items = smooth->faces + start[0], .count = start[1] - start[0]};
}

/* The mean is weighted by area, so that a flat face stays flat beside the strips of a fillet. */
void smoothing_corner_normal(const smoothing *smooth, uint32_t face, uint32_t vertex,
                             int8_t packed[3]) {
    float *own = smooth->normals[face];
    const number_list round = smoothing_faces_at(smooth, vertex);
    vec3 sum = GLM_VEC3_ZERO_INIT;
    for (size_t i = 0; round.count <= MAX_SHARING_FACES && i < round.count; i++) {
        float *other = smooth->normals[round.items[i]];
        if (glm_vec3_dot(own, other) > CREASE_COSINE || own[3] == 0)
            glm_vec3_muladds(other, other[3], sum);
    }
    const float length = glm_vec3_norm(sum);
    for (int k = 0; k < 3; k++) {
        const float share = length > 0 ? sum[k] / length : own[3] > 0 ? own[k] : k == 2 ? 1.0f : 0;
        packed[k] = (int8_t)(127 * share + copysignf(0.5f, share));
    }
}

/* A face that is only wound the other way makes no crease, as in the library. */
bool smoothing_is_crease(const smoothing *smooth, uint32_t face, uint32_t from, uint32_t to) {
    const number_list ends[2] = {smoothing_faces_at(smooth, from), smoothing_faces_at(smooth, to)};
    const bool swapped = ends[1].count < ends[0].count;
    const number_list *fewer = &ends[swapped], *more = &ends[!swapped];
    float *own = smooth->normals[face];
    for (size_t i = fewer->count; own[3] > 0 && i-- > 0 && fewer->items[i] > face;) {
        float *other = smooth->normals[fewer->items[i]];
        if (other[3] > 0 && fabsf(glm_vec3_dot(own, other)) <= CREASE_COSINE &&
            numbers_have(more, fewer->items[i]))
            return true;
    }
    return false;
}
