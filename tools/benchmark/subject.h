/* A glpick scene and picker under test, with its memory counted. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "bench.h"

typedef struct subject {
    glpick_scene *scene;
    glpick_picker *picker;
    glpick_object object; /* the last one added */
    uint32_t query_flags, snaps;
    size_t bytes, peak_bytes;
} subject;

void open_subject(subject *ours, glpick_gl_loader loader);
void close_subject(subject *ours);
void add_mesh(subject *ours, const glpick_mesh_desc *desc);
void move_vertices(subject *ours, const uint32_t *vertices, const float *positions, size_t count);
/* The hit's primitive, or GLPICK_NONE. */
uint32_t pick_at(subject *ours, const glpick_view *view, const int click[2], uint32_t mode,
                 glpick_engine engine);
/* The number of faces in a box. */
uint32_t select_faces(subject *ours, const glpick_view *view, const double box[4], glpick_rule rule,
                      uint32_t flags);

#endif
