#include "subject.h"

#include <malloc.h>
#include <stdlib.h>

static void *count_memory(void *context, void *block, size_t size) {
    subject *ours = context;
    ours->bytes -= malloc_usable_size(block);
    if (!size) {
        free(block);
        return NULL;
    }
    void *resized = realloc(block, size);
    require(resized, "out of memory");
    ours->bytes += malloc_usable_size(resized);
    ours->peak_bytes = ours->bytes > ours->peak_bytes ? ours->bytes : ours->peak_bytes;
    return resized;
}

void open_subject(subject *ours, glpick_gl_loader loader) {
    glpick_error error;
    *ours = (subject){0};
    ours->scene = glpick_scene_create(&(glpick_scene_desc){
        GLPICK_SIZED(glpick_scene_desc), .reallocate = count_memory, .reallocate_context = ours});
    ours->picker = glpick_picker_create(ours->scene, loader, &error);
    require(ours->picker, error.message);
}

void close_subject(subject *ours) {
    glpick_picker_destroy(ours->picker);
    glpick_scene_destroy(ours->scene);
}

void add_mesh(subject *ours, const glpick_mesh_desc *desc) {
    require(glpick_scene_add(ours->scene, desc, &ours->object) == GLPICK_OK,
            glpick_scene_error(ours->scene));
}

void move_vertices(subject *ours, const uint32_t *vertices, const float *positions, size_t count) {
    const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc), .positions = positions,
                                   .vertices = vertices, .count = count};
    require(glpick_object_move_vertices(ours->scene, ours->object, &move) == GLPICK_OK,
            glpick_scene_error(ours->scene));
}

uint32_t pick_at(subject *ours, const glpick_view *view, const int click[2], uint32_t mode,
                 glpick_engine engine) {
    const glpick_query query = {GLPICK_SIZED(glpick_query),
                                .mode = mode,
                                .x = click[0],
                                .y = click[1],
                                .engine = engine,
                                .flags = ours->query_flags,
                                .snaps = ours->snaps};
    glpick_hit hit = {GLPICK_SIZED(glpick_hit)};
    require(glpick_pick(ours->picker, view, &query, &hit) == GLPICK_OK,
            glpick_picker_error(ours->picker));
    return hit.kind == GLPICK_MISS ? GLPICK_NONE : hit.primitive;
}

uint32_t select_faces(subject *ours, const glpick_view *view, const double box[4], glpick_rule rule,
                      uint32_t flags) {
    const glpick_region region = {GLPICK_SIZED(glpick_region), .coordinates = box,
                                  .coordinate_count = 4, .rule = rule, .flags = flags};
    glpick_selection *selection = glpick_selection_create(ours->scene, GLPICK_ELEMENT_FACE);
    require(glpick_select(ours->picker, view, &region, GLPICK_REPLACE, selection) == GLPICK_OK,
            glpick_picker_error(ours->picker));
    const size_t count = glpick_selection_count(selection);
    glpick_selection_destroy(selection);
    return (uint32_t)count;
}
