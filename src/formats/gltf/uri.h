/* The URIs of buffers and images: base64 data, or relative paths. Nothing is ever fetched. */
#ifndef GP_FORMATS_GLTF_URI_H
#define GP_FORMATS_GLTF_URI_H

#include "base/text.h"
#include "formats/files.h"

bool gp_uri_is_data(gp_span uri);
/* As gp_file_read. */
glpick_status gp_uri_decode_data(gp_job *job, gp_span uri, gp_bytes *bytes, const char **why);
/* As gp_file_find. */
const char *gp_uri_find(const gp_folder *folder, gp_span uri, char found[GP_PATH_SIZE]);

/* These add a URI as a quoted JSON string. */
void gp_uri_add_data(gp_text *json, gp_span data);
void gp_uri_add_name(gp_text *json, const char *name);

#endif
