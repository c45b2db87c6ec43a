#include "formats/stb.h"

#include <stdlib.h>
#include <string.h>

/* Its functions are static, so that they cannot clash with those of a host's own copy. */
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0)
/* The memory is zeroed because stb_image leaves the missing end of a truncated image unwritten. */
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC realloc
#define STBI_FREE free
#include <stb/stb_image.h>

bool gp_stb_measure(const void *bytes, int size, int *width, int *height) {
    int channels;
    if (!stbi_info_from_memory(bytes, size, width, height, &channels))
        return false;
    /* A BMP whose top row is first has a negative height. */
    if (*height < 0 && *height > INT32_MIN)
        *height = -*height;
    return true;
}

uint8_t *gp_stb_decode(const void *bytes, int size, int width, int height) {
    int found_width, found_height, channels;
    uint8_t *texels = stbi_load_from_memory(bytes, size, &found_width, &found_height, &channels, 4);
    if (texels && found_width == width && found_height == height)
        return texels;
    stbi_image_free(texels);
    return NULL;
}

bool gp_stb_lacked_memory(void) {
    const char *reason = stbi_failure_reason();
    return reason && strcmp(reason, "outofmem") == 0;
}
