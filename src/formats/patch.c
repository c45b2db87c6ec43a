#include "formats/patch.h"

#include <assert.h>

void gp_patch_skip(gp_patch *patch, gp_span bytes) {
    assert(bytes.start >= patch->copied);
    gp_output_bytes(patch->output, patch->copied, (size_t)(bytes.start - patch->copied));
    patch->copied = bytes.start + bytes.size;
}

void gp_patch_number(gp_patch *patch, gp_field field, double value) {
    gp_patch_skip(patch, field.bytes);
    if (field.encoding != GP_TEXT) {
        char bytes[8];
        gp_scalar_write(bytes, field.type, field.encoding == GP_BIG_ENDIAN, value);
        gp_output_bytes(patch->output, bytes, field.bytes.size);
    } else if (field.type < GP_FLOAT32) {
        gp_output_print(patch->output, "%.0f", value);
    } else {
        gp_output_number(patch->output, value, GP_NUMBER_DOUBLE);
    }
}

bool gp_patch_has_moved(const gp_patch *patch, size_t vertex, size_t axis) {
    return patch->positions[3 * vertex + axis] != gp_mesh_coordinate(patch->original, vertex, axis);
}

glpick_status gp_patch_coordinate(gp_patch *patch, size_t vertex, size_t axis, gp_field field,
                                  double scale) {
    if (!gp_patch_has_moved(patch, vertex, axis))
        return GLPICK_OK;
    /* Text is read as doubles, even if the header says float. */
    if (field.encoding == GP_TEXT && field.type == GP_FLOAT32)
        field.type = GP_FLOAT64;
    double *coordinate = &patch->positions[3 * vertex + axis];
    double stored = *coordinate * scale;
    if (!gp_scalar_round(field.type, &stored))
        return GP_REFUSE(patch->job,
                         "vertex %zu: %.17g is outside the range of the file's coordinate type",
                         vertex, *coordinate);
    gp_patch_number(patch, field, stored);
    gp_rounding_note(&patch->rounding, *coordinate, stored / scale);
    *coordinate = stored / scale;
    return GLPICK_OK;
}

void gp_rounding_note(gp_rounding *rounding, double wanted, double stored) {
    rounding->count += wanted != stored;
    rounding->largest = fmax(rounding->largest, fabs(wanted - stored));
}

void gp_rounding_warn(gp_job *job, const gp_rounding *rounding) {
    if (rounding->count)
        gp_job_warn(job, NULL,
                    "positions are rounded to the file's number type: %zu coordinate%s, by up "
                    "to %.3g",
                    rounding->count, rounding->count == 1 ? "" : "s", rounding->largest);
}
