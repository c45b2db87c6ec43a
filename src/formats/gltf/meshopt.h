/* EXT_meshopt_compression: a buffer view whose bytes are compressed, in another buffer. */
#ifndef GP_FORMATS_GLTF_MESHOPT_H
#define GP_FORMATS_GLTF_MESHOPT_H

#include "formats/gltf/document.h"

/* Decodes the `stream` that a view's `extension` points to. The model owns the result. */
glpick_status gp_meshopt_decode(gp_gltf *gltf, gp_gltf_item extension, gp_span stream,
                                gp_span *decoded);

#endif
