#include "viewer/input/toolbar.h"

#define MARGIN 8
#define WIDTH 84
#define HEIGHT 26

bool toolbar_is_shown(const workspace *work) {
    return work->view.viewport[2] >= (2 * MARGIN + TOOLBAR_BUTTONS * WIDTH) * work->ui_scale &&
           work->view.viewport[3] >= 12 * HEIGHT * work->ui_scale;
}

rectangle toolbar_button_area(const workspace *work, int button) {
    /* The buttons are in the order of the keyboard, where 0 comes last. */
    const int place = button == MODE_AUTO      ? MODE_COUNT - 1
                      : button == TOOLBAR_HELP ? button
                                               : button - 1;
    const double scale = work->ui_scale;
    return (rectangle){(MARGIN + place * WIDTH) * scale, MARGIN * scale, WIDTH * scale,
                       HEIGHT * scale};
}

int toolbar_button_at(const picking *pick, const workspace *work) {
    for (int button = 0; pick->cursor_inside && toolbar_is_shown(work) && button < TOOLBAR_BUTTONS;
         button++) {
        const rectangle area = toolbar_button_area(work, button);
        const double x = pick->cursor[0] - area.left, y = pick->cursor[1] - area.top;
        if (x >= 0 && x < area.width && y >= 0 && y < area.height)
            return button;
    }
    return -1;
}
