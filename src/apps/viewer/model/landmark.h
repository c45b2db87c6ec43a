/* Where a landmark is now, and its weights as text. */
#ifndef APP_VIEWER_LANDMARK_H
#define APP_VIEWER_LANDMARK_H

#include "common/landmark.h"
#include "viewer/model/elements.h"

gp_vec3 landmark_position(const document *doc, const landmark *point);
/* Writes one weight for each corner of the face, with `separator` between them. */
void landmark_add_weights(gp_text *out, const document *doc, const landmark *point,
                          const char *separator);

#endif
