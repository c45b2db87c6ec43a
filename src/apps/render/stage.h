/* What the renderer holds on the GPU, for its two halves: keeping it current, and drawing it. */
#ifndef APP_RENDER_STAGE_H
#define APP_RENDER_STAGE_H

#include "render/marks.h"
#include "render/programs.h"
#include "render/renderer.h"

struct renderer {
    const GladGLContext *gl;
    const document *doc;
    mesh_buffers *meshes;
    size_t mesh_count;
    mesh_buffers **object_meshes; /* by object number */
    texture_store textures;
    program_cache programs;
    selection_marks marks;
};

#endif
