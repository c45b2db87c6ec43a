/* Puts points of the screen in an order in which neighbours mostly follow each other. */
#ifndef GP_PICK_TILE_ORDER_H
#define GP_PICK_TILE_ORDER_H

#include <stddef.h>
#include <stdint.h>

enum { GP_MOST_ORDERED = 1023 * 64 };

/* `xy` has a finite x and y for each point. `order` gets each point's number once. */
void gp_order_by_tiles(const double *xy, size_t count, uint16_t *order);

#endif
