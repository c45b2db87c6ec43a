/* Materials' images on the GPU, each uploaded once. */
#ifndef APP_RENDER_TEXTURES_H
#define APP_RENDER_TEXTURES_H

#include "base/memory.h"
#include "render/gpu.h"

#include <glpick/formats.h>

typedef struct uploaded_image {
    const uint8_t *texels;
    GLuint texture;
} uploaded_image;

/* A zeroed store is empty. */
typedef struct texture_store {
    GP_ARRAY(uploaded_image) images;
    GLuint pattern;
} texture_store;

/* These upload the image if need be. They return 0 if memory runs out. */
GLuint texture_of_material(texture_store *store, const GladGLContext *gl,
                           const glpick_model_material *material);
/* The pattern that a selected object is drawn with. */
GLuint texture_of_selection(texture_store *store, const GladGLContext *gl);

/* Binds a material's texture with the material's own wrapping. */
void texture_bind(const GladGLContext *gl, GLuint texture, const glpick_model_material *material);
void texture_store_release(texture_store *store, const GladGLContext *gl);

#endif
