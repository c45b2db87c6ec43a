#include "awkward_shapes.h"

#include <math.h>
#include <string.h>

#define TAU 6.283185307179586

double places[VERTICES][2];
uint32_t indices[MOST_INDICES];

uint32_t make_heap(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        places[i][0] = places[i][1] = 50;
        indices[i] = i;
    }
    return VERTICES;
}

uint32_t make_rings(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t ring = i / 100;
        places[i][0] = 10 + 7 * ring + 3 * cos(TAU * i / 100);
        places[i][1] = 50 + 30 * sin(TAU * i / 100);
        indices[i] = i;
    }
    return VERTICES;
}

uint32_t make_fan(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        places[i][0] = 50 + (i ? 40 * cos(TAU * i / VERTICES) : 0);
        places[i][1] = 50 + (i ? 40 * sin(TAU * i / VERTICES) : 0);
        memcpy(indices + 3 * i, (uint32_t[]){0, i + 1, i + 2}, sizeof(uint32_t[3]));
    }
    return 3 * (VERTICES - 2);
}

/* A slanted band of long thin quads. */
uint32_t make_slivers(void) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t rung = i / 2, first = 2 * (i / 4);
        places[i][0] = 10 + 0.03 * rung + 60 * (i % 2);
        places[i][1] = 30 - 0.03 * rung + 60 * (i % 2);
        indices[i] = first + (uint32_t[]){0, 1, 3, 2}[i % 4];
        indices[VERTICES + i] = indices[i] + VERTICES / 2 - 2;
    }
    return 2 * VERTICES;
}

void place_on_star(test_random *random, uint32_t corner, double least_radius) {
    const double radius = random_between(random, least_radius, 45);
    places[corner][0] = 50 + radius * cos(TAU * corner / VERTICES);
    places[corner][1] = 50 + radius * sin(TAU * corner / VERTICES);
    indices[corner] = corner;
}
