/* Saying what a file is when it cannot be read. */
#ifndef GP_FORMATS_FOREIGN_H
#define GP_FORMATS_FOREIGN_H

#include "formats/job.h"

/* Ends the refusal of any format that is not read. */
#define GP_USE_PYTHON "convert it, or give the arrays from any loader to glpick's Python package"

/* After a failed load, fails with a better message if the job's source is some other well-known
 * kind of file. Its extension counts only if `by_extension` is set. */
glpick_status gp_refuse_foreign(gp_job *job, bool by_extension);

#endif
