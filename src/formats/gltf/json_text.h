/* Finds values in JSON text that Jansson has accepted. Jansson keeps no source positions, but a
 * message needs a line number, and a save must change one value and leave the other bytes alone.
 * Each function takes and returns a pointer to the first byte of a value, or NULL for none. */
#ifndef GP_FORMATS_GLTF_JSON_TEXT_H
#define GP_FORMATS_GLTF_JSON_TEXT_H

/* The byte after a value. `value` must not be NULL. */
const char *gp_json_end(const char *value);
/* The last member of this name, as in Jansson. A name written with escapes is not found. */
const char *gp_json_member(const char *object, const char *name);
const char *gp_json_first(const char *array);
const char *gp_json_next(const char *element);

#endif
