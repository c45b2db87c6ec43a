/* The header of a PLY file. */
#ifndef GP_FORMATS_PLY_H
#define GP_FORMATS_PLY_H

#include "formats/lexer.h"
#include "formats/patch.h"

typedef enum gp_ply_kind {
    GP_PLY_OTHER,
    GP_PLY_VERTICES,
    GP_PLY_FACES,
    GP_PLY_EDGES,
    GP_PLY_STRIPS
} gp_ply_kind;

/* What a property means. */
typedef enum gp_ply_role {
    GP_PLY_X,
    GP_PLY_Y,
    GP_PLY_Z,
    GP_PLY_RED,
    GP_PLY_GREEN,
    GP_PLY_BLUE,
    GP_PLY_ALPHA,
    GP_PLY_U,
    GP_PLY_V,
    GP_PLY_FROM,
    GP_PLY_TO,
    GP_PLY_TEXTURE,
    GP_PLY_NX,
    GP_PLY_NY,
    GP_PLY_NZ,
    GP_PLY_UNKNOWN,
    GP_PLY_INDICES, /* lists from here on */
    GP_PLY_CORNER_UVS,
    GP_PLY_ROLE_COUNT
} gp_ply_role;

typedef struct gp_ply_property {
    gp_span name;
    gp_ply_role role;
    gp_scalar type, count_type;
    bool is_list;
} gp_ply_property;

typedef struct gp_ply_element {
    gp_span name;
    gp_ply_kind kind;
    uint64_t count;
    size_t first_property, property_count;
    unsigned roles; /* a bit for each gp_ply_role among its properties */
    gp_scalar types[GP_PLY_ROLE_COUNT];
} gp_ply_element;

typedef struct gp_ply_header {
    gp_encoding encoding;
    GP_ARRAY(gp_ply_element) elements;
    GP_ARRAY(gp_ply_property) properties;
    GP_ARRAY(gp_span) textures;
    size_t vertex_count;
    size_t face_element_count; /* of faces or strips, and not empty */
    gp_span stray_line;        /* the first that has no keyword; may be empty */
} gp_ply_header;

static inline bool gp_ply_has(const gp_ply_element *element, gp_ply_role role) {
    return element->roles >> role & 1;
}

const char *gp_ply_type_name(gp_scalar type);
/* Leaves the lexer at the first byte of data. It fails if the data is too short for the counts. */
glpick_status gp_ply_read_header(gp_lexer *lexer, gp_ply_header *header);

#endif
