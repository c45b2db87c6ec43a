/* Finds values in JSON text that Jansson has accepted. Jansson keeps no places, and they are
 * needed to name a line and to change one value while the rest stays as it was written.
 * Each function takes and gives the first byte of a value, or NULL for none. */
#ifndef GP_FORMATS_GLTF_JSON_TEXT_H
#define GP_FORMATS_GLTF_JSON_TEXT_H

/* The byte after the value, which must be there. */
const char *gp_json_end(const char *value);
/* The last member of this name, as Jansson takes it. A name written with escapes is not found. */
const char *gp_json_member(const char *object, const char *name);
const char *gp_json_first(const char *array);
const char *gp_json_next(const char *element);

#endif
