/* Union-find over faces, with path halving, that also knows which faces of a set are wound against
 * its root. A link is a face's parent times two, plus one if the two are opposed. */
#ifndef GP_TOPOLOGY_WINDING_SETS_H
#define GP_TOPOLOGY_WINDING_SETS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct gp_winding {
    uint32_t root;
    bool opposed;
} gp_winding;

static inline void gp_winding_start(uint32_t *links, uint32_t face) {
    links[face] = face << 1;
}

static inline gp_winding gp_winding_of(uint32_t *links, uint32_t face) {
    uint32_t opposed = 0;
    while (links[face] >> 1 != face) {
        links[face] = links[links[face] >> 1] ^ (links[face] & 1);
        opposed ^= links[face] & 1;
        face = links[face] >> 1;
    }
    return (gp_winding){face, opposed};
}

/* Puts one face's set under the root of another's. `opposed` is about the two faces. */
static inline void gp_winding_join(uint32_t *links, gp_winding child, gp_winding parent,
                                   bool opposed) {
    if (child.root != parent.root)
        links[child.root] = parent.root << 1 | (uint32_t)(child.opposed ^ parent.opposed ^ opposed);
}

#endif
