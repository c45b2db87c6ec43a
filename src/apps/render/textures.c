#include "render/textures.h"

#include <stb/stb_image.h>
#include <string.h>

static const unsigned char selection_png[] = {
#include "selected.png.inc"
};

/* An image that is larger than the driver allows is reduced by keeping every nth texel. */
static GLuint upload(const GladGLContext *gl, const uint8_t *texels, size_t width, size_t height) {
    GLint max_side = 1024;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    const size_t step = ((width > height ? width : height) - 1) / (size_t)max_side + 1;
    const size_t columns = (width - 1) / step + 1, rows = (height - 1) / step + 1;
    uint8_t *thinned = NULL;
    if (step > 1) {
        thinned = calloc(columns * rows, 4);
        if (!thinned)
            return 0;
        for (size_t i = 0; i < columns * rows; i++)
            memcpy(&thinned[4 * i], &texels[4 * step * (i / columns * width + i % columns)], 4);
    }
    const GLuint texture = gpu_texture(gl, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)columns, (GLsizei)rows, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, thinned ? thinned : texels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    free(thinned);
    return texture;
}

GLuint texture_of_material(texture_store *store, const GladGLContext *gl,
                           const glpick_model_material *material) {
    for (size_t i = 0; i < store->images.count; i++)
        if (store->images.items[i].texels == material->texels)
            return store->images.items[i].texture;
    const uploaded_image image = {material->texels,
                                  upload(gl, material->texels, material->width, material->height)};
    if (image.texture && GP_PUSH(NULL, store->images, image))
        return image.texture;
    gl->DeleteTextures(1, &image.texture);
    return 0;
}

GLuint texture_of_selection(texture_store *store, const GladGLContext *gl) {
    if (store->pattern)
        return store->pattern;
    int width, height;
    stbi_uc *texels =
        stbi_load_from_memory(selection_png, sizeof selection_png - 1, &width, &height, NULL, 4);
    if (texels)
        store->pattern = upload(gl, texels, (size_t)width, (size_t)height);
    stbi_image_free(texels);
    return store->pattern;
}

void texture_bind(const GladGLContext *gl, GLuint texture, const glpick_model_material *material) {
    static const GLint wraps[] = {[GLPICK_WRAP_REPEAT] = GL_REPEAT,
                                  [GLPICK_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [GLPICK_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[material->wrap_u]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[material->wrap_v]);
}

void texture_store_release(texture_store *store, const GladGLContext *gl) {
    for (size_t i = 0; i < store->images.count; i++)
        gl->DeleteTextures(1, &store->images.items[i].texture);
    gl->DeleteTextures(1, &store->pattern);
    GP_RELEASE(NULL, store->images);
    store->pattern = 0;
}
