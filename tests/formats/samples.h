/* One small file of each format and encoding, with as many features as fit. They seed the fuzzers
 * too. In each, vertex 1 of the first object is at (1, 0, 0) and can be saved after a move. */
#ifndef TEST_FORMATS_SAMPLES_H
#define TEST_FORMATS_SAMPLES_H

#include "bytes.h"

typedef struct sample {
    const char *name;
    void (*make)(bytes *out);
} sample;

extern const sample SAMPLES[];
extern const size_t SAMPLE_COUNT;
/* The files that they refer to. */
extern const sample SAMPLE_ASSETS[];
extern const size_t SAMPLE_ASSET_COUNT;

/* Writes them into the working folder. False if that fails. */
bool write_samples(const sample *samples, size_t count);

#endif
