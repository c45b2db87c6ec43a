/* glpick: which vertex, edge or face is under the cursor. This header brings in the core. */
#ifndef GLPICK_GLPICK_H
#define GLPICK_GLPICK_H

#include "base.h"
#include "drag.h"
#include "host.h"
#include "pick.h"
#include "ray.h"
#include "scene.h"
#include "select_mode.h"
#include "selection.h"
#include "view.h"

#endif
