/* A selection, as indices into the resident meshes, so that it follows edits for free. */
#ifndef APP_RENDER_MARKS_H
#define APP_RENDER_MARKS_H

#include "render/mesh_buffers.h"

/* What is selected in one instance. Face indices are corners; the others are vertices. */
typedef struct instance_marks {
    uint32_t object, instance;
    size_t first[3], count[3]; /* indices, by glpick_dimension */
} instance_marks;

/* All zero is an empty one. */
typedef struct selection_marks {
    glpick_element_kind kind;
    LIST(instance_marks) instances; /* in order */
    GLuint indices;
} selection_marks;

/* `meshes` is by object number. */
bool marks_fill(selection_marks *marks, const GladGLContext *gl, mesh_buffers *const *meshes,
                glpick_selection *selection, glpick_error *error);
void marks_release(selection_marks *marks, const GladGLContext *gl);
/* Whether the instance is selected as a whole. */
bool marks_cover_instance(const selection_marks *marks, uint32_t object, uint32_t instance);

#endif
