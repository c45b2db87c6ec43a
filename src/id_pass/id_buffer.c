#include "id_pass/id_buffer.h"

#include <assert.h>

/* The cells that an area touches: the first one's top left, and how many columns and rows. */
static gp_rectangle touched_cells(gp_rectangle area, gp_rectangle cell) {
    const int32_t x = area.x - ((area.x - cell.x) % cell.width + cell.width) % cell.width;
    const int32_t y = area.y - ((area.y - cell.y) % cell.height + cell.height) % cell.height;
    return (gp_rectangle){x, y, (area.x + area.width - x + cell.width - 1) / cell.width,
                          (area.y + area.height - y + cell.height - 1) / cell.height};
}

size_t gp_page_count(gp_rectangle area, gp_rectangle cell) {
    return gp_area(touched_cells(area, cell));
}

gp_rectangle gp_page(gp_rectangle area, gp_rectangle cell, size_t number) {
    const gp_rectangle cells = touched_cells(area, cell);
    assert(number < gp_area(cells));
    return (gp_rectangle){cells.x + (int32_t)(number % (size_t)cells.width) * cell.width,
                          cells.y + (int32_t)(number / (size_t)cells.width) * cell.height,
                          cell.width, cell.height};
}
