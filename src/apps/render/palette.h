/* The colours that the renderer and the overlay share: sRGB, 0 to 1. */
#ifndef APP_RENDER_PALETTE_H
#define APP_RENDER_PALETTE_H

#include <stddef.h>

#define BACKGROUND_RGB 0.145f, 0.157f, 0.188f
#define SURFACE_RGB 0.78f, 0.80f, 0.84f
#define SELECTED_RGB 1.0f, 0.56f, 0.10f
#define HOVERED_RGB 0.20f, 0.90f, 1.0f
#define LANDMARK_RGB 1.0f, 0.35f, 0.75f

typedef struct ink {
    float red, green, blue, alpha;
} ink;

/* The colour of a named set, by its place in the list. None is the selection's or the hover's. */
static inline ink set_ink(size_t index) {
    static const ink inks[] = {
        {0.18f, 0.45f, 0.95f, 1}, {0.15f, 0.75f, 0.30f, 1}, {0.92f, 0.16f, 0.20f, 1},
        {0.62f, 0.30f, 0.92f, 1}, {0.96f, 0.88f, 0.12f, 1}, {0.00f, 0.58f, 0.55f, 1},
        {0.95f, 0.30f, 0.72f, 1}, {0.58f, 0.36f, 0.16f, 1}, {0.66f, 0.92f, 0.40f, 1},
        {0.14f, 0.18f, 0.62f, 1}, {0.58f, 0.08f, 0.32f, 1}, {0.48f, 0.52f, 0.08f, 1}};
    return inks[index % (sizeof inks / sizeof *inks)];
}

/* The colour of a surface that has none of its own, by its file's place among those open. */
static inline ink file_ink(size_t index) {
    static const ink inks[] = {{SURFACE_RGB, 1},         {0.90f, 0.80f, 0.52f, 1},
                               {0.56f, 0.80f, 0.62f, 1}, {0.56f, 0.66f, 0.92f, 1},
                               {0.78f, 0.62f, 0.88f, 1}, {0.52f, 0.78f, 0.78f, 1}};
    return inks[index % (sizeof inks / sizeof *inks)];
}

#endif
