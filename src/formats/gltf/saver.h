/* What the steps of saving a glTF file share. */
#ifndef GP_FORMATS_GLTF_SAVER_H
#define GP_FORMATS_GLTF_SAVER_H

#include "formats/gltf/accessor.h"
#include "formats/writer.h"

/* New text for a value of the JSON. */
typedef struct gp_json_edit {
    const char *value;
    gp_span text;
} gp_json_edit;

typedef struct gp_gltf_saver {
    const gp_save_source *from;
    gp_job *job;
    gp_gltf gltf;   /* its model is a reopened one, in the job's memory */
    char **changed; /* for each buffer: NULL, or its edited copy */
    GP_ARRAY(gp_json_edit) edits;
    GP_ARRAY(const char *) created; /* paths, to be removed if the save fails */
} gp_gltf_saver;

/* Writes the moved positions into copies of their buffers, and adds edits for `min` and `max`. */
glpick_status gp_gltf_store_positions(gp_gltf_saver *saver);

#endif
