/* The recording loader: see glpick_record_loader. */
#ifndef GP_RECORD_LOADER_H
#define GP_RECORD_LOADER_H

#include "gl/context.h"

/* Puts GL's own functions in place of the loader's, in a table that may have been loaded through
 * it. Our own draws must not be recorded, and we must see the stand-ins. */
void gp_bypass_record_loader(gp_gl_table *table);

#endif
