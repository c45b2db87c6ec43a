#include "viewer/display/overlay.h"
#include "viewer/input/commands.h"

/* In multiples of the text's size. */
#define ROW_HEIGHT 1.55
#define KEYS_WIDTH 9.6
#define COLUMN_WIDTH 25.2
#define PADDING 1.6

#define COLUMNS 3

/* Where a row goes. Each group after the first in a column has an empty row before it. */
typedef struct help_place {
    int groups, column, row;
} help_place;

static void advance(help_place *place, const command *entry) {
    place->row++;
    if (entry->meaning)
        return;
    place->row = place->groups++ && place->column == entry->argument ? place->row + 1 : 0;
    place->column = entry->argument;
}

void overlay_paint_help(painter *paint, const editor *ed) {
    help_place place = {0};
    int rows = 0;
    for (size_t i = 0; i < command_count; i++) {
        if (command_table[i].keys)
            advance(&place, &command_table[i]);
        rows = place.row >= rows ? place.row + 1 : rows;
    }
    const double ems[2] = {COLUMNS * COLUMN_WIDTH + PADDING, rows * ROW_HEIGHT + 2 * PADDING};
    const int32_t *window = &ed->work.view.viewport[2];
    const int size = (int)fmax(4, fmin(overlay_text_size(&ed->work, TEXT_SIZE),
                                       fmin(window[0] / ems[0], window[1] / ems[1])));
    const rectangle area = {(window[0] - size * ems[0]) / 2, (window[1] - size * ems[1]) / 2,
                            size * ems[0], size * ems[1]};
    paint_box(paint, area, 0.7 * size, (ink){0.07f, 0.08f, 0.10f, 0.97f});

    place = (help_place){0};
    for (size_t i = 0; i < command_count; i++) {
        const command *entry = &command_table[i];
        if (!entry->keys)
            continue;
        advance(&place, entry);
        const double left = area.left + size * (PADDING + place.column * COLUMN_WIDTH);
        const double middle = area.top + size * (PADDING + (place.row + 0.5) * ROW_HEIGHT);
        paint_text(paint, left, middle, size, entry->keys,
                   entry->meaning ? INK_TEXT : INK_SELECTED);
        if (entry->meaning)
            paint_text(paint, left + size * KEYS_WIDTH, middle, size, entry->meaning, INK_QUIET);
    }
}
