#include "viewer/controls.h"

#define MARGIN 8
#define WIDTH 84
#define HEIGHT 26

bool controls_shown(const editor *ed) {
    return ed->view.viewport[2] >= (2 * MARGIN + CONTROL_COUNT * WIDTH) * ed->ui_scale &&
           ed->view.viewport[3] >= 12 * HEIGHT * ed->ui_scale;
}

rectangle control_rectangle(const editor *ed, int control) {
    /* In the order of the keyboard, where 0 comes last. */
    const int place = control == MODE_AUTO      ? MODE_COUNT - 1
                      : control == CONTROL_HELP ? control
                                                : control - 1;
    const double scale = ed->ui_scale;
    return (rectangle){(MARGIN + place * WIDTH) * scale, MARGIN * scale, WIDTH * scale,
                       HEIGHT * scale};
}

int control_under_cursor(const editor *ed) {
    for (int control = 0; ed->cursor_inside && controls_shown(ed) && control < CONTROL_COUNT;
         control++) {
        const rectangle area = control_rectangle(ed, control);
        const double x = ed->cursor[0] - area.left, y = ed->cursor[1] - area.top;
        if (x >= 0 && x < area.width && y >= 0 && y < area.height)
            return control;
    }
    return -1;
}

bool controls_cover_cursor(const editor *ed) {
    return control_under_cursor(ed) >= 0;
}
