/* Buffered writing to a gp_atomic_file, with failures reported to a job. */
#ifndef GP_FORMATS_OUTPUT_H
#define GP_FORMATS_OUTPUT_H

#include "base/number.h"
#include "formats/job.h"
#include "formats/number.h"

typedef struct gp_output gp_output;

glpick_status gp_output_open(gp_job *job, const char *path, gp_output **output);
/* A failed write is reported by gp_output_close. */
void gp_output_bytes(gp_output *output, const void *bytes, size_t size);
/* For short pieces: at most 255 bytes. */
void gp_output_print(gp_output *output, const char *format, ...) GP_PRINTF(2);
void gp_output_number(gp_output *output, double value, gp_number_style style);
/* Little-endian. */
void gp_output_scalar(gp_output *output, gp_scalar type, double value);
/* Commits the file if `status` is a success, and discards it otherwise. Frees the output, and
 * returns the first failure. */
glpick_status gp_output_close(gp_output *output, glpick_status status);

#endif
