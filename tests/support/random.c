#include "random.h"

/* SplitMix64, whose streams differ even for seeds such as 1, 2 and 3. */
static uint64_t next_bits(test_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

uint32_t random_below(test_random *random, uint32_t count) {
    return (uint32_t)(((next_bits(random) >> 32) * count) >> 32);
}

double random_between(test_random *random, double low, double high) {
    return low + (high - low) * (double)(next_bits(random) >> 11) * 0x1p-53;
}

bool random_chance(test_random *random, double probability) {
    return random_between(random, 0, 1) < probability;
}
