/* Primitive assembly as the OpenGL specification words it, and the simplest ear clipping. */
#include "reference.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

void list_grow(void *at, uint32_t count, uint32_t *capacity, size_t size) {
    if (count < *capacity)
        return;
    *capacity = 2 * count + 16;
    void *block;
    memcpy(&block, at, sizeof block);
    void *grown = realloc(block, *capacity * size);
    assert_that(grown, "out of memory");
    memcpy(at, &grown, sizeof grown);
}

static void emit(assembly *out, const uint32_t *vertices, size_t count) {
    PUSH(out->sizes, (uint32_t)count);
    for (size_t i = 0; i < count; i++)
        PUSH(out->vertices, vertices[i]);
}

#define EMIT(...) emit(out, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

/* Emits the primitive that vertex `i` completes, if any. `v` is one run of vertices between
 * restarts. */
static void complete(assembly *out, glpick_draw_mode mode, const uint32_t *v, uint32_t i,
                     bool last) {
    if (mode == GLPICK_POINTS)
        EMIT(v[i]);
    if ((mode == GLPICK_LINES && i % 2 == 1) ||
        ((mode == GLPICK_LINE_STRIP || mode == GLPICK_LINE_LOOP) && i >= 1))
        EMIT(v[i - 1], v[i]);
    if (mode == GLPICK_LINE_LOOP && i >= 1 && last)
        EMIT(v[i], v[0]);
    if ((mode == GLPICK_TRIANGLES && i % 3 == 2) ||
        (mode == GLPICK_TRIANGLE_STRIP && i >= 2 && i % 2 == 0))
        EMIT(v[i - 2], v[i - 1], v[i]);
    if (mode == GLPICK_TRIANGLE_STRIP && i >= 2 && i % 2 == 1)
        EMIT(v[i - 1], v[i - 2], v[i]);
    if (mode == GLPICK_TRIANGLE_FAN && i >= 2)
        EMIT(v[0], v[i - 1], v[i]);
    if (mode == GLPICK_QUADS && i % 4 == 3)
        EMIT(v[i - 3], v[i - 2], v[i - 1], v[i]);
    if (mode == GLPICK_QUAD_STRIP && i >= 3 && i % 2 == 1)
        EMIT(v[i - 3], v[i - 2], v[i], v[i - 1]);
    if (mode == GLPICK_POLYGON && i >= 2 && last)
        emit(out, v, i + 1);
    if ((mode == GLPICK_LINES_ADJACENCY && i % 4 == 3) ||
        (mode == GLPICK_LINE_STRIP_ADJACENCY && i >= 3))
        EMIT(v[i - 2], v[i - 1]);
    if ((mode == GLPICK_TRIANGLES_ADJACENCY && i % 6 == 5) ||
        (mode == GLPICK_TRIANGLE_STRIP_ADJACENCY && i >= 5 && i % 4 == 1))
        EMIT(v[i - 5], v[i - 3], v[i - 1]);
    if (mode == GLPICK_TRIANGLE_STRIP_ADJACENCY && i >= 5 && i % 4 == 3)
        EMIT(v[i - 3], v[i - 5], v[i - 1]);
}

static void end_run(assembly *out, const glpick_mesh_desc *mesh, const uint32_t *run,
                    uint32_t length) {
    for (uint32_t i = 0; i < length; i++)
        complete(out, mesh->mode, run, i, i + 1 == length);
    for (size_t face = 0; face < mesh->face_count; run += mesh->face_sizes[face++])
        emit(out, run, mesh->face_sizes[face]);
}

static uint32_t index_at(const glpick_mesh_desc *mesh, size_t i) {
    return mesh->index_type == GLPICK_UINT8    ? ((const uint8_t *)mesh->indices)[i]
           : mesh->index_type == GLPICK_UINT16 ? ((const uint16_t *)mesh->indices)[i]
                                               : ((const uint32_t *)mesh->indices)[i];
}

assembly assemble(const glpick_mesh_desc *mesh) {
    const bool lines = (mesh->mode >= GLPICK_LINES && mesh->mode <= GLPICK_LINE_STRIP) ||
                       mesh->mode == GLPICK_LINES_ADJACENCY ||
                       mesh->mode == GLPICK_LINE_STRIP_ADJACENCY;
    assembly out = {.dimension = mesh->mode == GLPICK_POINTS ? GLPICK_DIMENSION_POINT
                                 : lines                     ? GLPICK_DIMENSION_LINE
                                                             : GLPICK_DIMENSION_FACE};
    const size_t all = mesh->indices ? mesh->index_count : mesh->vertex_count;
    const size_t end = mesh->count ? mesh->first + mesh->count : all;
    uint32_t *run = test_allocate(all, sizeof *run), length = 0;
    for (size_t i = mesh->first; i < end; i++) {
        if (!mesh->indices) {
            run[length++] = (uint32_t)i;
        } else if (mesh->flags & GLPICK_MESH_RESTART && index_at(mesh, i) == mesh->restart_index) {
            end_run(&out, mesh, run, length);
            length = 0;
        } else {
            run[length++] = index_at(mesh, i) + (uint32_t)mesh->base_vertex;
        }
    }
    end_run(&out, mesh, run, length);
    free(run);
    return out;
}

void assembly_free(assembly *primitives) {
    free(primitives->sizes.at);
    free(primitives->vertices.at);
}

static double orientation(const double a[3], const double b[3], const double c[3],
                          const double normal[3]) {
    double area[3];
    area_vector(a, b, c, area);
    return dot3(area, normal);
}

static bool is_ear(const double (*corners)[3], const uint32_t *ring, uint32_t count, uint32_t at,
                   const double normal[3]) {
    const double *a = corners[ring[(at + count - 1) % count]], *b = corners[ring[at]],
                 *c = corners[ring[(at + 1) % count]];
    for (uint32_t i = 2; i + 1 < count; i++) {
        const double *p = corners[ring[(at + i) % count]];
        if (orientation(a, b, p, normal) >= 0 && orientation(b, c, p, normal) >= 0 &&
            orientation(c, a, p, normal) >= 0)
            return false;
    }
    return orientation(a, b, c, normal) > 0;
}

/* Ear clipping. The search for an ear always starts at corner 1, so a convex face becomes a fan
 * from corner 0, as docs/answers.md promises. */
void triangulate(const double (*corners)[3], uint32_t count, uint32_t *triangles) {
    double normal[3] = {0};
    uint32_t *ring = test_allocate(count, sizeof *ring);
    for (uint32_t i = 0; i < count; i++) {
        double area[3];
        area_vector(corners[0], corners[i], corners[(i + 1) % count], area);
        for (int k = 0; k < 3; k++)
            normal[k] += area[k];
        ring[i] = i;
    }
    for (; count >= 3; count--) {
        uint32_t at = 1;
        for (uint32_t tried = 0; tried < count && !is_ear(corners, ring, count, at, normal);
             tried++)
            at = (at + 1) % count;
        *triangles++ = ring[(at + count - 1) % count];
        *triangles++ = ring[at];
        *triangles++ = ring[(at + 1) % count];
        memmove(ring + at, ring + at + 1, (count - at - 1) * sizeof *ring);
    }
    free(ring);
}
