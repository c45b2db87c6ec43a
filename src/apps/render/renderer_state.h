/* The renderer's GPU resources. renderer.c keeps them up to date, and the draw files draw them. */
#ifndef APP_RENDER_RENDERER_STATE_H
#define APP_RENDER_RENDERER_STATE_H

#include "render/highlight.h"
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
    highlight selected;
    GP_ARRAY(highlight) sets;
};

#endif
