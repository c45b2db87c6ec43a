/* glpick: which vertex, edge or face is under the cursor. This header brings in the core.
 *
 * 1. Make a scene with glpick_scene_create, and give it your draws with glpick_scene_add (scene.h).
 * 2. Make a picker with glpick_picker_create while your GL context is current (pick.h).
 * 3. Describe the camera and the viewport in a glpick_view (view.h).
 * 4. Put the cursor in a glpick_query, and call glpick_pick. The glpick_hit has your own numbers.
 *
 * The same scene answers rays (ray.h), boxes and lassos (selection.h), drags (drag.h) and ported
 * GL_SELECT code (select_mode.h). record.h and host.h pick your own draws, through your shaders.
 * topology.h goes on from a pick to its neighbours, its surface or its loop, and measures them. */
#ifndef GLPICK_GLPICK_H
#define GLPICK_GLPICK_H

#include "base.h"
#include "drag.h"
#include "host.h"
#include "pick.h"
#include "ray.h"
#include "record.h"
#include "scene.h"
#include "select_mode.h"
#include "selection.h"
#include "topology.h"
#include "view.h"

#endif
