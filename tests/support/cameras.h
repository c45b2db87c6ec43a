/* Two cameras whose answers can be worked out on paper. Both have a viewport of 100 x 100, the
 * near plane at 1 and the far plane at 100. */
#ifndef TEST_SUPPORT_CAMERAS_H
#define TEST_SUPPORT_CAMERAS_H

#include <glpick/view.h>

/* Orthographic, one unit a pixel. */
glpick_view camera_o(void);
/* The three world coordinates that camera_o() shows at cursor (x, y), for an initialiser list. */
#define O_AT(x, y, depth) (x), 100 - (y), -(depth)
#define O(x, y) O_AT(x, y, 10)

/* At the origin, looking down -Z over 90 degrees: (x, y, z) lands at (50 - 50x/z, 50 + 50y/z). */
glpick_view camera_p(void);

/* A translation matrix, for an initialiser list. */
#define TRANSLATION(x, y, z) 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, (x), (y), (z), 1
#define SCALING(x, y, z) (x), 0, 0, 0, 0, (y), 0, 0, 0, 0, (z), 0, 0, 0, 0, 1

#endif
