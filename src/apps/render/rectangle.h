/* A rectangle of the window, in pixels from the top left. */
#ifndef APP_RENDER_RECTANGLE_H
#define APP_RENDER_RECTANGLE_H

#include <stdbool.h>

typedef struct rectangle {
    double left, top, width, height;
} rectangle;

static inline bool rectangle_holds(rectangle area, const double pixel[2]) {
    return pixel[0] >= area.left && pixel[0] < area.left + area.width && pixel[1] >= area.top &&
           pixel[1] < area.top + area.height;
}

#endif
