/* The colours that the renderer and the viewer's overlay share: sRGB, 0 to 1. */
#ifndef APP_RENDER_PALETTE_H
#define APP_RENDER_PALETTE_H

#define BACKGROUND_RGB 0.145f, 0.157f, 0.188f
#define SURFACE_RGB 0.78f, 0.80f, 0.84f
#define SELECTED_RGB 1.0f, 0.56f, 0.10f
#define HOVERED_RGB 0.20f, 0.90f, 1.0f

#endif
