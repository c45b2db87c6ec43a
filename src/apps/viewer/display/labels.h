/* What the viewer pins to the scene: the landmarks' names, the selection's numbers and the demo's
 * captions. */
#ifndef APP_VIEWER_LABELS_H
#define APP_VIEWER_LABELS_H

#include "render/label_list.h"
#include "viewer/tools/picking.h"

/* The labels stay valid until the view, a mesh, the selection or the landmarks change. */
void labels_update(label_list *list, const picking *pick, const workspace *work, bool numbers);
/* If the selection is one face, gives the foot and the tip of an arrow along its normal. */
bool selected_face_arrow(const workspace *work, gp_vec3 ends[2]);

#endif
