/* The tests' oracle: a brute-force model of what a view of a scene shows. It calls nothing in the
 * library.
 *
 * Each triangle is clipped to the view volume, to the clip planes and to each solid texel of its
 * alpha mask. The convex polygons that result are called pieces. A piece hides whatever lies in its
 * shadow volume, as cast from the eye.
 *
 * Answers have three values: the model says MAYBE where docs/answers.md lets rounding or sampling
 * decide. Screen coordinates are viewport pixels from the top left. The tolerances suit scenes that
 * are about 1 to 10 units across. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include <glpick/glpick.h>

enum { MAX_OBJECTS = 8, MAX_POINTS = 48, GRID = 48 };

/* One object of a scene, as plain data. It has an alpha mask if `mask.alpha` is set. */
typedef struct object_data {
    glpick_mesh_desc mesh;
    glpick_style style;
    glpick_material_desc mask;
} object_data;

typedef struct scene_data {
    object_data objects[MAX_OBJECTS];
    uint32_t object_count;
    uint32_t plane_count;
    double planes[GLPICK_MAX_CLIP_PLANES][4];
    void *blocks[16 * MAX_OBJECTS]; /* the arrays that it owns */
    size_t block_count;
} scene_data;

/* Three-valued logic: `both` is its "and", and `either` is its "or". */
typedef enum verdict { NO, MAYBE, YES } verdict;

static inline verdict both(verdict a, verdict b) {
    return a < b ? a : b;
}

static inline verdict either(verdict a, verdict b) {
    return a > b ? a : b;
}

static inline verdict verdict_of(bool surely, bool possibly) {
    return !possibly ? NO : surely ? YES : MAYBE;
}

/* A point with homogeneous screen coordinates: its pixel is (x / w, y / w). Every field is linear
 * along a world-space line, so points are interpolated through `all`. */
typedef union ref_point {
    struct {
        double world[3], x, y, w, z, depth, uv[2];
    };
    double all[10];
} ref_point;

/* A convex polygon. With a count of 1 it is a point, and with 2 a segment. */
typedef struct ref_polygon {
    uint32_t count;
    ref_point points[MAX_POINTS];
} ref_polygon;

typedef struct ref_vertex {
    uint32_t number;
    double local[3];
    ref_point at;
} ref_vertex;

/* A primitive, or a distinct vertex or edge of the primitives. */
typedef struct ref_element {
    uint32_t object, instance, number, tag;
    glpick_kind kind;
    verdict drawn; /* pickable and not culled */
    bool loose;    /* it is drawn as a point or line primitive */
    bool masked;   /* an alpha mask applies: only masked faces use it */
    uint32_t first_corner, corner_count;
    uint32_t first_piece, piece_count;
} ref_element;

/* The primitives of one instance: all of them, or with `by_tag`, those that have this tag. */
typedef struct ref_group {
    uint32_t object, instance, tag;
    bool by_tag;
} ref_group;

static inline bool ref_in_group(const ref_group *group, const ref_element *primitive) {
    return primitive->object == group->object && primitive->instance == group->instance &&
           (!group->by_tag || primitive->tag == group->tag);
}

/* A convex part of one triangle that clipping and the alpha mask leave. */
typedef struct ref_piece {
    uint32_t face; /* in `primitives` */
    uint32_t first_point, point_count, side_count;
    double box[4];
    int cells[4];          /* the range of grid cells that the box overlaps */
    double behind[4];      /* the world-space plane, positive on the side away from the viewer */
    double normal[3];      /* of the front side */
    ref_point triangle[3]; /* the triangle that it was clipped from */
} ref_piece;

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }
void list_grow(void *at, uint32_t count, uint32_t *capacity, size_t size);
#define PUSH(list, ...)                                                                            \
    (list_grow(&(list).at, (list).count, &(list).capacity, sizeof *(list).at),                     \
     (list).at[(list).count] = (__VA_ARGS__), (list).count++)

typedef LIST(uint32_t) number_list;
typedef LIST(ref_element) element_list;
/* The edge function of one side of a piece: ax + by + c is the distance in pixels from that side,
 * positive inside. */
typedef struct ref_side {
    double a, b, c;
} ref_side;

typedef struct reference {
    const scene_data *scene;
    glpick_view view;
    LIST(ref_vertex) positions;
    number_list corners; /* in `positions` */
    element_list primitives, vertices, edges;
    LIST(ref_piece) pieces;
    LIST(ref_point) piece_points;
    LIST(ref_side) piece_sides;    /* parallel to `piece_points` */
    number_list cells[GRID][GRID]; /* a uniform screen grid: the pieces near each cell */
} reference;

/* assembly.c */

typedef struct assembly {
    glpick_dimension dimension;
    number_list sizes, vertices;
} assembly;

/* The primitives of the draw, without its loose lines and points. */
assembly assemble(const glpick_mesh_desc *mesh);
void assembly_free(assembly *primitives);
/* Writes 3 * (count - 2) corner numbers. */
void triangulate(const double (*corners)[3], uint32_t count, uint32_t *triangles);

/* model.c */

reference *reference_create(const scene_data *scene, const glpick_view *view);
void reference_destroy(reference *ref);
ref_point ref_project(const reference *ref, const double world[3]);
const ref_vertex *ref_corner(const reference *ref, const ref_element *element, uint32_t corner);
ref_point ref_center(const reference *ref, const ref_element *element);
/* True if `element` is the primitive itself, or one of its vertices or edges. */
bool ref_owns(const reference *ref, const ref_element *primitive, const ref_element *element);
bool texel_is_solid(const glpick_material_desc *mask, int u, int v);
/* NULL if there is no such element. An edge's ends may be in either order. */
const ref_element *ref_find_primitive(const reference *ref, uint32_t object, uint32_t instance,
                                      glpick_dimension dimension, uint32_t number);
const ref_element *ref_find_vertex_or_edge(const reference *ref, uint32_t object, uint32_t instance,
                                           const uint32_t *vertices, uint32_t count);
/* The numbers of the pieces whose screen bounds overlap the box, each once. The caller frees
 * `at`. */
number_list ref_pieces_near(const reference *ref, const double box[4]);

/* polygons.c */

ref_point point_between(const ref_point *a, const ref_point *b, double t);
double point_distance_px(const ref_point *point, double x, double y);
/* The point of the segment that is nearest to (x, y) on screen. */
ref_point segment_nearest(const ref_point *a, const ref_point *b, double x, double y);
/* Clips to a half-space (Sutherland-Hodgman). `values` holds the signed distance of each point, and
 * the side that is not negative is kept. */
void polygon_cut(ref_polygon *polygon, const double *values);
/* Keeps the part inside the view volume and the clip planes. False if any was cut away. */
bool polygon_clip(const reference *ref, ref_polygon *polygon);
/* In pixels, positive if clockwise on screen. */
double polygon_area(const ref_polygon *polygon);
void polygon_box(const ref_polygon *polygon, double box[4]);
void piece_polygon(const reference *ref, const ref_piece *piece, ref_polygon *polygon);
/* The unclipped point or segment of a vertex or an edge. */
void element_polygon(const reference *ref, const ref_element *element, ref_polygon *polygon);

/* visibility.c */

enum { MAX_SPANS = 256 };
typedef struct ref_spans {
    uint32_t count;
    ref_point ends[MAX_SPANS][2];
} ref_spans;

/* Whether a point of the element lies on a solid texel. */
bool ref_is_solid(const reference *ref, const ref_element *element, const ref_point *point);
/* The spans of an edge that clipping and the alpha mask leave. A vertex gives one span of no
 * length, or none. */
void ref_drawn_spans(const reference *ref, const ref_element *element, ref_spans *spans);
/* Whether a point of `owner` is visible. The faces that `owner` belongs to do not hide it. */
verdict ref_point_visible(const reference *ref, const ref_element *owner, const ref_point *point);
/* The spans of an edge whose visibility is `level` or better. */
void ref_visible_spans(const reference *ref, const ref_element *edge, verdict level,
                       ref_spans *spans);
/* Whether any of the element, however little, has a visibility of `level` or better. */
bool ref_shows(const reference *ref, const ref_element *element, verdict level);
/* The same for a face, counting only what lies in the region. */
bool ref_face_shows_in(const reference *ref, const ref_element *face, verdict level,
                       const glpick_region *region);
/* As ref_point_visible, but no face of the group hides the point. */
verdict ref_group_point_visible(const reference *ref, const ref_group *group,
                                const ref_point *point);
/* How far inside the piece a pixel position is; negative outside. */
double ref_piece_margin(const reference *ref, const ref_piece *piece, double x, double y);
/* The point of the piece's plane that projects to (x, y). */
ref_point ref_piece_point(const ref_piece *piece, double x, double y);

/* The pieces that a rasteriser may put in front at a position, if it can move their sides by
 * `slack_px`. `background` is set if it may also leave the position empty. */
typedef struct ref_front {
    bool background;
    uint32_t count;
    const ref_piece *pieces[512];
} ref_front;
ref_front ref_front_at(const reference *ref, double x, double y, double slack_px);

/* regions.c */

/* Whether a primitive, vertex or edge is selected by a region in viewport pixels. */
verdict ref_selected(const reference *ref, const ref_element *element, const glpick_region *region);

verdict ref_group_selected(const reference *ref, const ref_group *group,
                           const glpick_region *region);
/* Whether any of a convex polygon lies in the region. */
bool ref_polygon_touches(const ref_polygon *polygon, const glpick_region *region);

/* picks.c: each returns NULL, or what is wrong with the answer. */

typedef struct ref_query {
    uint32_t mode;
    double x, y;     /* the sample */
    double radius;   /* as in glpick_query */
    double slack_px; /* how far the engine may move the sides of faces */
    /* These two are 0 for an exact answer. They apply to vertex and edge picks. */
    double hidden_slack_px;  /* how far the hit may be from a visible point of its element */
    double nearest_slack_px; /* by how much another element may be nearer than the hit */
} ref_query;

/* Checks a pick in a mode that does not combine points, lines and faces. */
const char *ref_check_pick(const reference *ref, const ref_query *query, const glpick_hit *hit);
/* Checks a pick in a mode that combines them. `by_mode` holds the answers of the point, line and
 * face modes, which the caller has checked. */
const char *ref_check_mix(const reference *ref, const ref_query *query, const glpick_hit by_mode[3],
                          const glpick_hit *hit);
const char *ref_check_list(const reference *ref, const ref_query *query, const glpick_hit *hits,
                           size_t count);

/* hits.c */

/* Finds the element that a hit names, and checks that the hit's fields agree with it. */
const char *ref_check_fields(const reference *ref, const ref_query *query, const glpick_hit *hit,
                             const ref_element **element);

static inline double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* (b - a) x (c - a) */
static inline void area_vector(const double a[3], const double b[3], const double c[3],
                               double out[3]) {
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        out[i] = (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]);
    }
}

/* matrices.c. NULL is the identity, and `out` may be an input. */

void matrix_multiply(const double *a, const double *b, double out[16]);
void matrix_apply(const double *matrix, const double point[3], double out[3]);
void mesh_position(const glpick_mesh_desc *mesh, uint32_t vertex, double out[3]);

#endif
