#include "formats/image.h"

#include "formats/image_check.h"
#include "formats/stb.h"
#include "formats/webp.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 16384, MAX_EXPANSION = 1024, BASE_BUDGET = 512 << 20 };
/* A few bytes of WebP can fill any size with one colour. A larger one must be as dense as a PNG. */
enum { WEBP_BASE_TEXELS = 4096 * 4096, WEBP_TEXELS_PER_BYTE = 8192 };

/* Guards against decompression bombs: the budget for texels grows with the bytes that are read. */
static bool fits(const gp_images *images, uint64_t size) {
    return 4 * images->model->texel_count + size <=
           BASE_BUDGET + MAX_EXPANSION * images->encoded_size;
}

glpick_status gp_images_skip(gp_images *images, gp_span name, const char *why) {
    gp_job_warn(images->job, NULL, "texture \"%.*s\" is left out: %s", GP_QUOTE(name), why);
    return GLPICK_OK;
}

void gp_images_lose_cut_out(gp_images *images, size_t material) {
    gp_job_warn(images->job, NULL,
                "material %zu, \"%.100s\", loses its cut-out with its texture, so its holes are "
                "picked and hide what is behind them",
                material, images->model->materials.items[material].info.name);
}

/* Why an image that no decoder takes is left out. */
static const char *why_unknown(gp_span bytes) {
    static const struct {
        size_t offset;
        const char *signature, *why;
    } kinds[] = {{0, "\xABKTX", "it is KTX2, which is not read"},
                 {0, "DDS ", "it is DDS, which is not read"},
                 {4, "ftypavif", "it is AVIF, which is not read"},
                 {8, "WEBP",
                  GP_WITH_WEBP ? "it is cut or corrupt"
                               : "it is WebP, and this glpick was built without libwebp-dev"}};
    for (size_t i = 0; i < GP_COUNT_OF(kinds); i++) {
        const size_t size = strlen(kinds[i].signature);
        if (bytes.size >= kinds[i].offset + size &&
            memcmp(bytes.start + kinds[i].offset, kinds[i].signature, size) == 0)
            return kinds[i].why;
    }
    return "it is not a PNG, JPEG, WebP, TGA or BMP image";
}

glpick_status gp_images_decode(gp_images *images, gp_span bytes, gp_span name, gp_image *image) {
    *image = (gp_image){0};
    if (!gp_image_is_safe(bytes))
        return gp_images_skip(images, name, "it is cut or corrupt");
    int width, height;
    const bool is_webp = gp_webp_measure(bytes, &width, &height);
    if (bytes.size > INT_MAX ||
        !(is_webp || gp_stb_measure(bytes.start, (int)bytes.size, &width, &height)))
        return gp_images_skip(images, name, why_unknown(bytes));
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
        return gp_images_skip(images, name, "its sides must be from 1 to 16384 texels");
    const size_t row = 4 * (size_t)width, rows = (size_t)height;
    if (!is_webp && row / 4 * rows > gp_image_capacity(bytes))
        return gp_images_skip(images, name, "it is cut short");
    if (!fits(images, row * rows) ||
        (is_webp &&
         row / 4 * rows > WEBP_BASE_TEXELS + WEBP_TEXELS_PER_BYTE * (uint64_t)bytes.size))
        return gp_images_skip(images, name,
                              "the textures decode to too much memory for their size");
    images->model->texel_count += row * rows / 4;
    uint8_t *decoded = is_webp ? gp_webp_decode(bytes, width, height)
                               : gp_stb_decode(bytes.start, (int)bytes.size, width, height);
    if (!decoded)
        return !is_webp && gp_stb_lacked_memory()
                   ? GP_NO_MEMORY(images->job)
                   : gp_images_skip(images, name, "it is cut or corrupt");
    uint8_t *texels = gp_model_allocate(images->job, images->model, rows, row);
    for (size_t y = 0; texels && y < rows; y++)
        memcpy(texels + row * y, decoded + row * (images->bottom_row_first ? rows - 1 - y : y),
               row);
    free(decoded);
    if (!texels)
        return GLPICK_ERROR_MEMORY;
    *image = (gp_image){texels, (uint32_t)width, (uint32_t)height, false};
    for (size_t i = 3; i < row * rows && !image->has_alpha; i += 4)
        image->has_alpha = texels[i] < 255;
    return GLPICK_OK;
}

glpick_status gp_images_read(gp_images *images, const char *base, gp_span name, gp_image *image) {
    *image = (gp_image){0};
    char path[GP_PATH_SIZE];
    const char *why = gp_file_find(&images->model->folder, base, name, path);
    return why ? gp_images_skip(images, name, why)
               : gp_images_read_found(images, path, name, image);
}

glpick_status gp_images_read_found(gp_images *images, const char *path, gp_span name,
                                   gp_image *image) {
    gp_job *job = images->job;
    *image = (gp_image){0};
    const char *why;
    uint32_t number;
    GP_TRY(gp_keys_add(job, &images->paths, path, strlen(path), &number));
    if (number < images->by_path.count) {
        *image = images->by_path.items[number];
        return GLPICK_OK;
    }
    gp_bytes bytes;
    glpick_status status = gp_model_read_file(job, images->model, path, &bytes, &why);
    images->encoded_size += bytes.size;
    if (status >= 0)
        status = gp_images_decode(images, (gp_span){bytes.start, bytes.size}, name, image);
    else if (status != GLPICK_ERROR_MEMORY)
        status = gp_images_skip(images, name, why);
    gp_free(&job->allocator, bytes.start);
    GP_TRY(status);
    return GP_JOB_PUSH(job, images->by_path, *image);
}

/* Nearest-neighbour sampling, at the centre of texel x, y of an image the size of `grid`. */
static const uint8_t *nearest(gp_image image, gp_image grid, size_t x, size_t y) {
    return image.texels + 4 * ((2 * y + 1) * image.height / (2 * grid.height) * image.width +
                               (2 * x + 1) * image.width / (2 * grid.width));
}

glpick_status gp_images_combine(gp_images *images, gp_image color, gp_image mask, gp_image *both) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    *both = color;
    if (!mask.texels || (mask.texels == color.texels && mask.has_alpha))
        return GLPICK_OK;
    if (!color.texels)
        color = (gp_image){white, 1, 1, false};
    gp_image made = {NULL, color.width > mask.width ? color.width : mask.width,
                     color.height > mask.height ? color.height : mask.height, false};
    const size_t size = 4 * (size_t)made.width * made.height;
    if (!fits(images, size))
        return gp_images_skip(images, (gp_span){"map_d", 5}, "the textures need too much memory");
    images->model->texel_count += size / 4;
    uint8_t *texel = gp_model_allocate(images->job, images->model, size, 1);
    if (!texel)
        return GLPICK_ERROR_MEMORY;
    made.texels = texel;
    for (size_t y = 0; y < made.height; y++)
        for (size_t x = 0; x < made.width; x++, texel += 4) {
            const uint8_t *opacity = nearest(mask, made, x, y);
            memcpy(texel, nearest(color, made, x, y), 3);
            texel[3] =
                mask.has_alpha ? opacity[3] : (uint8_t)((opacity[0] + opacity[1] + opacity[2]) / 3);
            made.has_alpha |= texel[3] < 255;
        }
    *both = made;
    return GLPICK_OK;
}

void gp_material_set_image(gp_file_material *material, gp_image image) {
    material->info.texels = image.texels;
    material->info.width = image.width;
    material->info.height = image.height;
}
