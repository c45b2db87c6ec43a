#include "bench.h"

#include <math.h>
#include <stdlib.h>

mesh make_torus(size_t triangles) {
    const size_t across = (size_t)lround(sqrt((double)triangles / 5)),
                 round = triangles / 2 / across;
    mesh torus = {.vertex_count = round * across, .triangle_count = 2 * round * across};
    torus.positions = allocate(3 * torus.vertex_count + 1, sizeof(float));
    torus.indices = allocate(3 * torus.triangle_count, sizeof(uint32_t));
    for (size_t vertex = 0; vertex < torus.vertex_count; vertex++) {
        const size_t i = vertex / across, j = vertex % across;
        const double u = 2 * BENCH_PI * (double)i / (double)round,
                     v = 2 * BENCH_PI * (double)j / (double)across;
        const double tube = 0.4 + 0.03 * sin(14 * u) * sin(6 * v), radius = 1 + tube * cos(v);
        float *position = torus.positions + 3 * vertex;
        position[0] = (float)(radius * cos(u));
        position[1] = (float)(tube * sin(v));
        position[2] = (float)(radius * sin(u));
        const size_t next = (i + 1) % round * across, above = (j + 1) % across;
        const size_t corners[6] = {vertex, i * across + above, next + above,
                                   vertex, next + above,       next + j};
        for (size_t corner = 0; corner < 6; corner++)
            torus.indices[6 * vertex + corner] = (uint32_t)corners[corner];
    }
    return torus;
}

void free_mesh(mesh *shape) {
    free(shape->positions);
    free(shape->indices);
}

glpick_mesh_desc describe(const mesh *shape) {
    return (glpick_mesh_desc){GLPICK_SIZED(glpick_mesh_desc),
                              .mode = GLPICK_TRIANGLES,
                              .flags = GLPICK_MESH_BORROW,
                              .positions = shape->positions,
                              .vertex_count = shape->vertex_count,
                              .indices = shape->indices,
                              .index_count = 3 * shape->triangle_count};
}

glpick_view torus_view(int step) {
    glpick_view view = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, WIDTH, HEIGHT}};
    const double angle = 0.3 + 0.003 * step;
    const double eye[3] = {2.35 * sin(angle), 1.45, 2.35 * cos(angle)};
    require(glpick_view_look_at(&view, eye, (const double[]){0, -0.3, 0}, (const double[]){0, 1, 0},
                                NULL) == GLPICK_OK &&
                glpick_view_perspective(&view, 45, 0.5, 20, NULL) == GLPICK_OK,
            "the view");
    return view;
}

void view_projection(const glpick_view *view, float matrix[16]) {
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        for (int k = 0; k < 4; k++)
            sum += view->projection[4 * k + i % 4] * view->view[i / 4 * 4 + k];
        matrix[i] = (float)sum;
    }
}

uint32_t nudge(const course *plan, int turn, float position[3]) {
    const uint32_t vertex = plan->torus.indices[3 * (size_t)plan->still_faces[turn]];
    for (size_t axis = 0; axis < 3; axis++)
        position[axis] = plan->torus.positions[3 * (size_t)vertex + axis] + 1e-5f;
    return vertex;
}
