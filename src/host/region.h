/* Which elements of host draws lie in a region. */
#ifndef GP_HOST_REGION_H
#define GP_HOST_REGION_H

#include "host/parts.h"
#include "region/region.h"

/* Draws and collects the picture, sets `joint` up for it, and fills an empty list. The query's
 * sight is the scene's. */
glpick_status gp_host_region_select(gp_picture *picture, const gp_region_query *query,
                                    gp_joint_sight *joint, gp_host_elements *found);

#endif
