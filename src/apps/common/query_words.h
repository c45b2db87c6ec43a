/* The words and values that users give for a query's options. */
#ifndef APP_QUERY_WORDS_H
#define APP_QUERY_WORDS_H

#include "common/json_input.h"

/* Extending over the whole connected piece, as one more value beside those of glpick_extent. */
enum { EXTEND_CONNECTED = 256 };

/* For the enums of those names. Where two words mean the same, output uses the first. */
extern const named_value pick_mode_names[], element_kind_names[], snap_names[], engine_names[],
    shape_names[], rule_names[], trait_names[], extent_names[];

/* Reads modes or snaps that combine with |: a list such as "point,line", or an array of lists. */
bool json_read_choices(const json_t *value, const named_value *table, uint32_t *result,
                       glpick_error *error);
/* Reads a radius in pixels. A radius of 0 becomes GLPICK_RADIUS_ZERO. */
bool json_read_radius(const json_t *value, double *radius, glpick_error *error);
bool json_read_crease(const json_t *value, double *degrees, glpick_error *error);

#endif
