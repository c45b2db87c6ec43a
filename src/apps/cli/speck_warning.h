/* The warning that a fitted camera shows the model as a speck. */
#ifndef CLI_SPECK_WARNING_H
#define CLI_SPECK_WARNING_H

#include "common/document.h"

/* Adds the warning to `out`, and returns true, if far outliers spoilt the fit of the camera
 * `given`. `view` is what came of that fit. */
bool speck_warning_add(gp_text *out, const document *doc, const camera *given,
                       const glpick_view *view);

#endif
