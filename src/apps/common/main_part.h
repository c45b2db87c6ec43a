/* Finds the model in a scene whose bounds are blown up by stray points or by a far marker. */
#ifndef APP_MAIN_PART_H
#define APP_MAIN_PART_H

#include "base/vector.h"

#include <glpick/scene.h>

/* All zero is an ordinary scene, whose bounds are a good frame for it. */
typedef struct main_part {
    bool found;
    gp_aabb box;      /* of the main part, in the world; it is never a single point */
    gp_aabb outliers; /* of everything else */
} main_part;

/* Finds a main part only if it is a speck within the scene's bounds, and the rest is specks too.
 * An ordinary scene costs a sample of fixed size. Finds none if memory runs out. */
main_part main_part_find(glpick_scene *scene);

/* What of `bounds` lies in the main part, or all of it if that has no size or there is no part. */
gp_aabb main_part_within(const main_part *part, gp_aabb bounds);

#endif
