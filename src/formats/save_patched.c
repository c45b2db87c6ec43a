/* Saves any file but glTF in its own format, in the way that patch.h describes. */
#include "formats/reader.h"
#include "formats/stl.h"
#include "formats/writer.h"

static bool has_moved(const gp_patch *patch) {
    for (size_t i = 0; i < 3 * patch->original->desc.vertex_count; i++)
        if (gp_patch_has_moved(patch, i / 3, i % 3))
            return true;
    return false;
}

static glpick_status rewrite_coordinates(glpick_model *model, gp_patch *patch) {
    gp_job *job = patch->job;
    const gp_file_mesh *mesh = patch->original;
    for (size_t i = 0; i < 3 * mesh->missing_count; i++)
        if (gp_patch_has_moved(patch, mesh->missing[i / 3], i % 3))
            return GP_REFUSE(job, "vertex %u has moved, but would still be NaN",
                             mesh->missing[i / 3]);
    /* The load has given the reader's warnings already. */
    const glpick_warning_fn warning = job->warning;
    job->warning = NULL;
    const glpick_status status =
        gp_read_model(&(gp_reader){.job = job, .model = model, .patch = patch});
    job->warning = warning;
    GP_TRY(status);
    gp_rounding_warn(job, &patch->rounding);
    if (model->format != GLPICK_FORMAT_STL)
        return GLPICK_OK;
    /* A stand-in position is not in the file, so it merges with no other. */
    for (size_t i = 0; i < mesh->missing_count; i++)
        patch->positions[3 * (size_t)mesh->missing[i]] = HUGE_VAL;
    return gp_stl_check_numbering(job, patch->positions, mesh->desc.vertex_count,
                                  gp_stl_corners(mesh), mesh->desc.index_count);
}

glpick_status gp_save_patched(const gp_save_source *from) {
    gp_job *job = from->job;
    const glpick_model *model = from->model;
    glpick_model again = gp_model_reopen(job, model);
    if (model->triangle_rows.count)
        GP_TRY(gp_restore_triangle_rows(job, model, &again.source));
    gp_patch patch = {.job = job, .copied = again.source.start, .original = model->meshes.items};
    GP_TRY(gp_save_source_positions(from, 0, &patch.positions));
    GP_TRY(gp_output_open(job, job->path, &patch.output));
    const glpick_status status =
        has_moved(&patch) ? rewrite_coordinates(&again, &patch) : GLPICK_OK;
    gp_output_bytes(patch.output, patch.copied,
                    (size_t)(again.source.start + again.source.size - patch.copied));
    GP_TRY(gp_output_close(patch.output, status));
    char folder[GP_PATH_SIZE];
    if (model->extras & GP_HAS_REFERENCES && gp_file_folder(job->path, folder) &&
        strcmp(folder, model->folder.path) != 0)
        gp_job_warn(job, NULL, "the material and texture files that it names are not copied");
    return GLPICK_OK;
}
