/* What reading and writing STL share. */
#ifndef GP_FORMATS_STL_H
#define GP_FORMATS_STL_H

#include "formats/model.h"

enum { GP_STL_TITLE_SIZE = 80, GP_STL_HEADER_SIZE = 84, GP_STL_FACET_SIZE = 50 };

/* The unit normal, or zero for a facet without area. */
void gp_stl_normal(const double *positions, const uint32_t corners[3], double normal[3]);
/* Warns if reading the saved facets would not give each vertex its own number back. */
glpick_status gp_stl_check_numbering(gp_job *job, const double *positions, size_t vertex_count,
                                     const uint32_t *corners, size_t corner_count);

/* The vertices of a loaded STL file's facets, as the file has them. */
static inline const uint32_t *gp_stl_corners(const gp_file_mesh *mesh) {
    return mesh->file_corners ? mesh->file_corners : mesh->desc.indices;
}

#endif
