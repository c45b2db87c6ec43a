/* A rectangle of the window, in pixels from the top left. */
#ifndef APP_VIEWER_RECTANGLE_H
#define APP_VIEWER_RECTANGLE_H

typedef struct rectangle {
    double left, top, width, height;
} rectangle;

#endif
