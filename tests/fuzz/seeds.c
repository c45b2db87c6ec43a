/* Writes the fuzzers' first inputs into the working folder, in a folder for each extension. */
#include "formats/samples.h"

#include <stb/stb_image_write.h>

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_seeds(const sample *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *extension = strrchr(samples[i].name, '.') + 1;
        const char *folder = strcmp(extension, "png") == 0 ? "image" : extension;
        (void)mkdir(folder, 0777);
        if (chdir(folder) != 0 || !write_samples(samples + i, 1) || chdir("..") != 0)
            return false;
    }
    return true;
}

int main(void) {
    static const uint8_t texels[4 * 4 * 4] = {255, 0, 0, 255, 0, 255, 0, 128, 9, 9, 9};
    return !(write_seeds(SAMPLES, SAMPLE_COUNT) && write_seeds(SAMPLE_ASSETS, SAMPLE_ASSET_COUNT) &&
             stbi_write_jpg("image/a.jpg", 4, 4, 4, texels, 80) &&
             stbi_write_tga("image/a.tga", 4, 4, 4, texels) &&
             stbi_write_bmp("image/a.bmp", 4, 4, 4, texels));
}
