#include "formats/webp.h"

#if GP_WITH_WEBP

#include <stdlib.h>
#include <webp/decode.h>

bool gp_webp_measure(gp_span bytes, int *width, int *height) {
    /* libwebp also takes a bare bitstream, whose first byte a TGA file may have. */
    return bytes.size >= 4 && memcmp(bytes.start, "RIFF", 4) == 0 &&
           WebPGetInfo((const uint8_t *)bytes.start, bytes.size, width, height);
}

uint8_t *gp_webp_decode(gp_span bytes, int width, int height) {
    const size_t size = 4 * (size_t)width * (size_t)height;
    uint8_t *texels = malloc(size);
    if (texels &&
        WebPDecodeRGBAInto((const uint8_t *)bytes.start, bytes.size, texels, size, 4 * width))
        return texels;
    free(texels);
    return NULL;
}

#else

bool gp_webp_measure(gp_span bytes, int *width, int *height) {
    (void)bytes, (void)width, (void)height;
    return false;
}

uint8_t *gp_webp_decode(gp_span bytes, int width, int height) {
    (void)bytes, (void)width, (void)height;
    return NULL;
}

#endif
