/* A seeded generator that gives the same numbers on every machine: `test_random r = {seed};` */
#ifndef TEST_SUPPORT_RANDOM_H
#define TEST_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct test_random {
    uint64_t state;
} test_random;

/* From 0 to count - 1. */
uint32_t random_below(test_random *random, uint32_t count);
double random_between(test_random *random, double low, double high);
bool random_chance(test_random *random, double probability);

#endif
