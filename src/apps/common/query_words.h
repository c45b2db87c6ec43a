/* The words and values that users give for a query's options. */
#ifndef APP_QUERY_WORDS_H
#define APP_QUERY_WORDS_H

#include "common/json_input.h"

/* For glpick_mode, glpick_snap, glpick_engine, glpick_rule and glpick_trait. */
extern const named_value pick_mode_names[], snap_names[], engine_names[], rule_names[],
    trait_names[];

/* Reads modes or snaps that combine with |: a list such as "point,line", or an array of lists. */
bool json_read_choices(const json_t *value, const named_value *table, uint32_t *result,
                       glpick_error *error);
/* Reads a radius in pixels. A radius of 0 becomes GLPICK_RADIUS_ZERO. */
bool json_read_radius(const json_t *value, double *radius, glpick_error *error);

#endif
