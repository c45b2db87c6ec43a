#include "formats/image_check.h"

#include "formats/number.h"

enum { PNG_SIGNATURE_SIZE = 8, PNG_CHUNK_FRAME = 12, MAX_JPEG_SCANS = 100 };
enum { HUFFMAN_TABLES = 0xC4, FIRST_RESTART = 0xD0, START = 0xD8, END = 0xD9, SCAN = 0xDA };

static bool is_png(gp_span bytes) {
    return bytes.size >= PNG_SIGNATURE_SIZE && memcmp(bytes.start, "\x89PNG", 4) == 0;
}

/* stb_image allocates a chunk's stated length before it checks that the data is there. */
static bool chunks_fit(gp_span png) {
    for (size_t at = PNG_SIGNATURE_SIZE; png.size - at >= PNG_CHUNK_FRAME;) {
        const size_t size = gp_read_uint32(png.start + at, true);
        if (memcmp(png.start + at + 4, "IEND", 4) == 0)
            return true;
        if (size > png.size - at - PNG_CHUNK_FRAME)
            break;
        at += size + PNG_CHUNK_FRAME;
    }
    return false;
}

/* A Huffman table is an ID, 16 counts and the symbols, of which stb_image has room for 256. */
static bool tables_fit(const uint8_t *segment, size_t size) {
    for (size_t at = 0; at < size;) {
        if (size - at < 17)
            return false;
        size_t symbols = 0;
        for (size_t i = 1; i <= 16; i++)
            symbols += segment[at + i];
        at += 17 + symbols;
        if (symbols > 256 || at > size)
            return false;
    }
    return true;
}

static bool segments_fit(const uint8_t *jpeg, size_t size) {
    size_t scans = 0;
    for (size_t at = 0; at + 1 < size; at++) {
        const unsigned marker = jpeg[at + 1];
        if (jpeg[at] != 0xFF || marker == 0 || marker == 0xFF ||
            (marker >= FIRST_RESTART && marker <= START))
            continue;
        if (marker == END)
            return true;
        const size_t length = size - at >= 4 ? (size_t)jpeg[at + 2] << 8 | jpeg[at + 3] : 0;
        scans += marker == SCAN;
        if (length < 2 || length > size - at - 2 || scans > MAX_JPEG_SCANS ||
            (marker == HUFFMAN_TABLES && !tables_fit(jpeg + at + 4, length - 2)))
            return false;
        at += length + 1;
    }
    return true;
}

bool gp_image_is_safe(gp_span bytes) {
    const uint8_t *start = (const uint8_t *)bytes.start;
    if (is_png(bytes))
        return chunks_fit(bytes);
    /* A TGA, which has no signature, has 0 or 1 for its second byte. */
    return bytes.size < 2 || start[0] != 0xFF || start[1] < START ||
           segments_fit(start, bytes.size);
}

/* Deflate packs at most 1032 bytes into one, and a byte of a PNG holds at most 8 texels. A JPEG
 * needs at least a bit for each block of 64 texels. */
uint64_t gp_image_capacity(gp_span bytes) {
    return (uint64_t)bytes.size * (is_png(bytes) ? 8 * 1032 : 8 * 64);
}
