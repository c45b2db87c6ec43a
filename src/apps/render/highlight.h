/* The selection or a named set, ready to draw. It is stored as indices into the meshes' GPU
 * buffers, so it needs no update when vertices move. */
#ifndef APP_RENDER_HIGHLIGHT_H
#define APP_RENDER_HIGHLIGHT_H

#include "render/mesh_buffers.h"

/* One instance's ranges of the index buffer. The indices of faces refer to the mesh's corner
 * buffer, and those of lines and points to its vertex buffer. */
typedef struct instance_highlight {
    uint32_t object, instance;
    size_t first[3], count[3]; /* by glpick_dimension */
} instance_highlight;

/* A zeroed highlight is empty. */
typedef struct highlight {
    glpick_element_kind kind;
    GP_ARRAY(instance_highlight) instances; /* sorted by object and instance */
    GLuint indices;
} highlight;

/* `meshes` is indexed by object number. */
bool highlight_fill(highlight *selected, const GladGLContext *gl, mesh_buffers *const *meshes,
                    glpick_selection *selection, glpick_error *error);
void highlight_release(highlight *selected, const GladGLContext *gl);
/* Whether the instance is selected as a whole. */
bool highlight_covers_instance(const highlight *selected, uint32_t object, uint32_t instance);

#endif
