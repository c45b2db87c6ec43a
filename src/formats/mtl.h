/* The material libraries of an OBJ file. Whatever is wrong with one is a warning. */
#ifndef GP_FORMATS_MTL_H
#define GP_FORMATS_MTL_H

#include "formats/image.h"

/* The -s and -o options of a material's texture. */
typedef struct gp_uv_mapping {
    double scale[2], offset[2];
} gp_uv_mapping;

/* Defines the model's materials, whose names are `used`, from the `libraries` that `mtllib`
 * statements name. `mappings` gets an entry for each material. */
glpick_status gp_read_mtl(gp_job *job, glpick_model *model, const gp_keys *libraries,
                          const gp_keys *used, gp_uv_mapping *mappings);
/* Makes the materials opaque if `d 0` would hide every face. One that hides only some faces may be
 * meant to, so it stays. Both get a warning. A face may name a material that was not read. */
void gp_mtl_reveal(gp_job *job, glpick_model *model, const uint32_t *face_materials,
                   size_t face_count);

#endif
