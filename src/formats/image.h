/* Textures. One that cannot be read gives a warning and an image without texels. */
#ifndef GP_FORMATS_IMAGE_H
#define GP_FORMATS_IMAGE_H

#include "formats/keys.h"
#include "formats/model.h"

typedef struct gp_image {
    const uint8_t *texels; /* RGBA; the model owns them */
    uint32_t width, height;
    bool has_alpha; /* some texel is not opaque */
} gp_image;

/* The images of one load. Set the first three fields, and leave the rest zero. */
typedef struct gp_images {
    gp_job *job;
    glpick_model *model;
    bool bottom_row_first; /* v = 0 is the bottom row, as in every format but glTF */
    gp_keys paths;         /* so that each file is decoded once */
    GP_ARRAY(gp_image) by_path;
    uint64_t encoded_size;
} gp_images;

/* `name` is for warnings. */
glpick_status gp_images_decode(gp_images *images, gp_span bytes, gp_span name, gp_image *image);
/* Reads the file that the folder `base` refers to as `name`. */
glpick_status gp_images_read(gp_images *images, const char *base, gp_span name, gp_image *image);
/* The same, for a path that gp_file_find gave. */
glpick_status gp_images_read_found(gp_images *images, const char *path, gp_span name,
                                   gp_image *image);
/* Warns that a texture is left out, and returns success. */
glpick_status gp_images_skip(gp_images *images, gp_span name, const char *why);
/* Warns that the texture which was left out held a material's cut-out. */
void gp_images_lose_cut_out(gp_images *images, size_t material);
/* Gives `color` the alpha of `mask`. If the mask is opaque, its brightness is the alpha. */
glpick_status gp_images_combine(gp_images *images, gp_image color, gp_image mask, gp_image *both);

void gp_material_set_image(gp_file_material *material, gp_image image);

#endif
