/* A mesh: positions, and the primitives that were assembled over them.
 *
 * Whatever the draw mode was, primitives are kept as plain lists of corners, in the user's order. A
 * piece is what the BVHs hold: a point, a line segment, or one triangle of a face. */
#ifndef GP_SCENE_MESH_H
#define GP_SCENE_MESH_H

#include "geometry/bvh.h"

#include <assert.h>
#include <glpick/scene.h>
#include <string.h>

enum { GP_DIMENSIONS = 3 };
/* Sets of dimensions, with a bit for each. */
enum { GP_POINTS = 1, GP_LINES = 2, GP_FACES = 4, GP_ALL_DIMENSIONS = 7 };

/* A mesh's primitives of one dimension. */
typedef struct gp_primitives {
    uint32_t count, piece_count;
    uint32_t size;           /* corners of each primitive, or 0 where `offsets` tells */
    uint32_t first_vertex;   /* without `corners`, the vertices count up from this one */
    const uint32_t *corners; /* vertex numbers */
    uint32_t *owned_corners; /* the same, unless they are borrowed */
    uint32_t *offsets;       /* each primitive's first place in `corners`, and the end */
    uint32_t *tags;
    uint8_t *flipped;      /* quads: whether the diagonal joins corners 1 and 3 */
    uint32_t *triangles;   /* mixed sizes: each piece's three corner numbers in its face */
    uint32_t *piece_faces; /* mixed sizes: each piece's face */
    gp_bvh bvh;
    struct gp_adjacency *adjacency; /* NULL until moves need it */
    size_t wasted_search;           /* the AABBs that they have entered for want of it */
} gp_primitives;

/* All of a mesh's edges or groups: see selection/element_check.c. */
typedef struct gp_key_list {
    uint64_t *keys; /* sorted; NULL until they are needed */
    size_t count, wasted_search;
} gp_key_list;

/* How a mesh's positions were rounded, each as the most that a coordinate may be off. */
typedef struct gp_mesh_precision {
    double least;  /* half the step, which holds for any coordinate */
    double most;   /* for the largest coordinates, and 0 if the positions are exact */
    double decade; /* the power of ten that those reach; with each lower one, the error falls too */
} gp_mesh_precision;

typedef struct gp_mesh {
    const unsigned char *positions;
    unsigned char *owned_positions;
    size_t stride;
    glpick_position_type position_type;
    uint32_t vertex_count;
    gp_mesh_precision precision;
    gp_primitives primitives[GP_DIMENSIONS];
    GP_ARRAY(struct gp_large_face) large_faces; /* in order of number */
    gp_aabb aabb;                               /* around all its primitives */
    bool all_polygons; /* drawn as GLPICK_POLYGON, so that three corners are a polygon too */
    bool is_strip;     /* then a triangle with two corners in one place only joins two runs */
    bool corner_uvs;
    bool has_holes, has_blending; /* in any of its materials */
    struct gp_surfels *surfels;   /* NULL until its points are solid */
    float *uvs;
    glpick_material **materials;
    size_t material_count;
    uint32_t *face_materials;
    uint8_t *hidden_faces; /* a bit for each face; NULL until one is hidden */
    uint32_t hidden_count;
    uint64_t hiding_revision; /* grows when faces are hidden or shown */
    gp_key_list edges, groups;
    struct gp_edge_cache *edge_cache; /* may be NULL: see edge_faces.c */
    struct gp_joins *joins;           /* NULL until they are needed: see joins.h */
    uint32_t max_threads;             /* its scene's */
    GP_ARRAY(uint32_t) moved;         /* the vertices that it is yet to follow: see mesh_move.h */
    bool all_moved;
    size_t place_behind; /* in its scene's `behind`, while it is */
    size_t users;
    uint64_t id, revision;
} gp_mesh;

typedef struct gp_piece {
    uint32_t primitive;
    uint32_t first_corner, corner_count; /* the primitive's range of its list's corners */
    uint32_t corners[3];                 /* numbers within the primitive; dimension + 1 of them */
    uint32_t vertices[3];
} gp_piece;

glpick_status gp_mesh_create(const gp_allocator *allocator, uint32_t max_threads,
                             const glpick_mesh_desc *desc, gp_mesh **created, glpick_error *error);
/* A new mesh with the primitives of `old`, and after them those of `desc`. See GLPICK_MESH_APPEND.
 */
glpick_status gp_mesh_append(const gp_allocator *allocator, const gp_mesh *old,
                             const glpick_mesh_desc *desc, gp_mesh **created, glpick_error *error);
/* Drops one user. Takes NULL. */
void gp_mesh_release(const gp_allocator *allocator, gp_mesh *mesh);

/* The mean of a face's vertices. It may lie off the face, so the BVH includes it in the AABB of the
 * face's first piece, where a traversal can find it. */
gp_vec3 gp_face_center(const gp_mesh *mesh, uint32_t face);

/* The bytes of `hidden_faces`. */
static inline size_t gp_hiding_size(uint32_t face_count) {
    return ((size_t)face_count + 7) / 8;
}

static inline bool gp_face_is_hidden(const gp_mesh *mesh, uint32_t face) {
    return mesh->hidden_count && mesh->hidden_faces[face / 8] >> face % 8 & 1;
}

/* The same for a primitive of any of the mesh's lists. */
static inline bool gp_primitive_is_hidden(const gp_mesh *mesh, const gp_primitives *list,
                                          uint32_t primitive) {
    return list == &mesh->primitives[GLPICK_DIMENSION_FACE] && gp_face_is_hidden(mesh, primitive);
}

static inline size_t gp_position_size(glpick_position_type type) {
    return 3 * (type == GLPICK_DOUBLE ? sizeof(double) : sizeof(float));
}

/* The host's array need not be aligned. */
static inline gp_vec3 gp_read_position(const unsigned char *bytes, glpick_position_type type) {
    if (type == GLPICK_DOUBLE) {
        gp_vec3 position;
        memcpy(&position, bytes, sizeof position);
        return position;
    }
    float x, y, z;
    memcpy(&x, bytes, sizeof x);
    memcpy(&y, bytes + sizeof x, sizeof y);
    memcpy(&z, bytes + 2 * sizeof x, sizeof z);
    return (gp_vec3){x, y, z};
}

static inline gp_vec3 gp_mesh_position(const gp_mesh *mesh, uint32_t vertex) {
    return gp_read_position(mesh->positions + vertex * mesh->stride, mesh->position_type);
}

/* The vertex at a place in the list's corners. */
static inline uint32_t gp_corner_vertex(const gp_primitives *list, uint32_t place) {
    return list->corners ? list->corners[place] : list->first_vertex + place;
}

static inline uint32_t gp_first_corner(const gp_primitives *list, uint32_t primitive) {
    return list->size ? primitive * list->size : list->offsets[primitive];
}

static inline uint32_t gp_corner_count(const gp_primitives *list, uint32_t primitive) {
    return list->size ? list->size : list->offsets[primitive + 1] - list->offsets[primitive];
}

/* A primitive's pieces run from this one to the next primitive's first. */
static inline uint32_t gp_first_piece(const gp_primitives *list, uint32_t primitive) {
    if (!list->size)
        return list->offsets[primitive] - 2 * primitive;
    return list->size == 4 ? 2 * primitive : primitive;
}

static inline uint32_t gp_piece_primitive(const gp_primitives *list, uint32_t piece) {
    if (!list->size)
        return list->piece_faces[piece];
    return list->size == 4 ? piece / 2 : piece;
}

static inline uint32_t gp_primitive_tag(const gp_primitives *list, uint32_t primitive) {
    return list->tags ? list->tags[primitive] : GLPICK_NONE;
}

/* A point or a segment repeats its last corner, so that all three can always be read. */
static inline gp_piece gp_piece_of(const gp_primitives *list, uint32_t number) {
    static const uint8_t QUAD_HALVES[2][2][3] = {{{0, 1, 2}, {0, 2, 3}}, {{1, 2, 3}, {1, 3, 0}}};
    assert(number < list->piece_count);
    gp_piece piece;
    piece.primitive = gp_piece_primitive(list, number);
    piece.first_corner = gp_first_corner(list, piece.primitive);
    piece.corner_count = gp_corner_count(list, piece.primitive);
    for (uint32_t i = 0; i < 3; i++) {
        if (list->size == 4)
            piece.corners[i] = QUAD_HALVES[list->flipped[piece.primitive]][number & 1][i];
        else if (list->size)
            piece.corners[i] = i < list->size ? i : list->size - 1;
        else
            piece.corners[i] = list->triangles[3 * (size_t)number + i];
        piece.vertices[i] = gp_corner_vertex(list, piece.first_corner + piece.corners[i]);
    }
    return piece;
}

/* The same vertices alone, for inner loops. */
static inline void gp_piece_vertices(const gp_primitives *list, uint32_t number,
                                     uint32_t vertices[3]) {
    if (list->size == 3 && list->corners)
        memcpy(vertices, list->corners + 3 * (size_t)number, 3 * sizeof *vertices);
    else
        memcpy(vertices, gp_piece_of(list, number).vertices, 3 * sizeof *vertices);
}

/* The positions of one piece of a face. */
static inline void gp_triangle_corners(const gp_mesh *mesh, uint32_t piece, gp_vec3 corners[3]) {
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->primitives[GLPICK_DIMENSION_FACE], piece, vertices);
    for (int i = 0; i < 3; i++)
        corners[i] = gp_mesh_position(mesh, vertices[i]);
}

static inline uint32_t gp_next_corner(uint32_t corner) {
    return corner == 2 ? 0 : corner + 1;
}

/* Whether the side from a piece's corner `side` to the next corner is an edge: a line segment or a
 * side of the face. A diagonal is not, nor is a side from a vertex to itself. */
static inline bool gp_piece_has_edge(const gp_piece *piece, uint32_t side) {
    const uint32_t next = gp_next_corner(side);
    if (piece->vertices[side] == piece->vertices[next])
        return false;
    if (piece->corner_count == 2)
        return side == 0;
    return piece->corners[next] == piece->corners[side] + 1 ||
           (piece->corners[next] == 0 && piece->corners[side] + 1 == piece->corner_count);
}

static inline uint64_t gp_edge_key(uint64_t from, uint64_t to) {
    return from < to ? from << 32 | to : to << 32 | from;
}

/* The key that names an element within its instance: the number of a vertex or a face, or an edge's
 * two vertex numbers. */
static inline uint64_t gp_piece_key(const gp_piece *piece, glpick_dimension element_dimension,
                                    uint32_t corner) {
    if (element_dimension == GLPICK_DIMENSION_LINE)
        return gp_edge_key(piece->vertices[corner], piece->vertices[gp_next_corner(corner)]);
    return element_dimension == GLPICK_DIMENSION_POINT ? piece->vertices[corner] : piece->primitive;
}

/* Whether a piece has an element of this dimension at this corner. A face counts at corner 0. */
static inline bool gp_piece_has(const gp_piece *piece, glpick_dimension element_dimension,
                                uint32_t corner) {
    if (element_dimension == GLPICK_DIMENSION_LINE)
        return gp_piece_has_edge(piece, corner);
    return element_dimension == GLPICK_DIMENSION_POINT ? corner < piece->corner_count : corner == 0;
}

#endif
