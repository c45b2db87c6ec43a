/* Picking: which vertex, edge or face is under the cursor.
 *
 * Threads: one at a time for each picker. A picker made with GL needs its context current in
 * every call that uses the colour engine. The host's GL state is the same after each call. */
#ifndef GLPICK_PICK_H
#define GLPICK_PICK_H

#include "scene.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Give this as `radius_px` for a radius of no pixels, since 0 there means the default. */
#define GLPICK_RADIUS_ZERO (-1.0)
/* The most pixels in an ID map. */
#define GLPICK_MAX_MAP_PIXELS 268435456u

typedef struct glpick_picker glpick_picker;

/* glfwGetProcAddress, eglGetProcAddress and their kin. */
typedef void (*glpick_gl_proc)(void);
typedef glpick_gl_proc (*glpick_gl_loader)(const char *name);

enum glpick_picker_flags {
    /* For WebGL, where asking for these settings waits for the browser's GPU process. A pass does
     * not put them back, but leaves them as a new context has them: the depth function, mask and
     * range, the colour mask and GL_PACK_ROW_LENGTH. The scissor box is left equal to the viewport.
     * All other state is put back as usual. */
    GLPICK_PICKER_RESETS_STATE = 1
};

/* How to make a picker. Set the one loader whose type fits yours, or none for a picker without GL.
 * It is called only while the picker is being made. */
typedef struct glpick_picker_desc {
    uint32_t struct_size;
    uint32_t flags; /* glpick_picker_flags */
    glpick_gl_loader loader;
    /* SDL 2's SDL_GL_GetProcAddress, emscripten_webgl_get_proc_address and their kin. */
    void *(*address_loader)(const char *name);
    /* For a loader that belongs to an object, as QOpenGLContext::getProcAddress does. */
    glpick_gl_proc (*context_loader)(void *context, const char *name);
    void *context;
} glpick_picker_desc;

/* What a hit is. Do not give one as a query's `mode`: the numbers differ, and the compiler cannot
 * tell. GLPICK_KIND_TRIANGLE there would ask for a point or a line. */
typedef enum glpick_kind {
    GLPICK_MISS = 0,
    GLPICK_KIND_POINT = 1, /* a point primitive, or a vertex of any primitive */
    GLPICK_KIND_LINE = 2,  /* a line segment, or an edge of a face */
    GLPICK_KIND_TRIANGLE = 3,
    GLPICK_KIND_QUAD = 4,
    GLPICK_KIND_POLYGON = 5,
    GLPICK_KIND_BOUNDS = 6 /* an object's bounding volume, from a coarse ray cast */
} glpick_kind;

/* What a query looks for. POINT, LINE, TRIANGLE, QUAD and POLYGON combine with |. A vertex then
 * wins over an edge, and an edge over a face, but the middle of an edge or a face always picks it.
 */
enum glpick_mode {
    GLPICK_PICK_PRIMITIVE = 0, /* whatever is drawn there, as its own kind */
    GLPICK_PICK_POINT = 1,     /* the nearest visible vertex within reach */
    GLPICK_PICK_LINE = 2,      /* the nearest visible segment or face edge within reach */
    GLPICK_PICK_TRIANGLE = 4,  /* the front face, if it is of this kind */
    GLPICK_PICK_QUAD = 8,
    GLPICK_PICK_POLYGON = 16,
    GLPICK_PICK_FACE = 28,
    GLPICK_PICK_AUTO = 31,
    GLPICK_PICK_OBJECT = 32, /* as PRIMITIVE, but a list holds each instance once */
    GLPICK_PICK_GROUP = 64   /* as PRIMITIVE, but a list holds each tag of an instance once */
};

typedef enum glpick_engine {
    GLPICK_ENGINE_DEFAULT = 0, /* colour if the picker has GL, else ray */
    GLPICK_ENGINE_COLOR = 1,
    GLPICK_ENGINE_RAY = 2
} glpick_engine;

enum glpick_query_flags {
    GLPICK_PASS_BLENDED = 1, /* blended materials neither answer nor hide */
    GLPICK_SUBPIXEL = 2,     /* ray engine: sample at (x, y), not at its pixel's centre */
    /* Nothing hides anything. A region takes hidden elements too. A pick takes the nearest vertex
     * or edge on screen, and the first face along the ray that may answer. */
    GLPICK_THROUGH = 4,
    /* Picks with the colour engine: answer from the IDs that are read back, and nothing else. A
     * vertex or an edge can then answer only if it, or a primitive that it belongs to, owns a pixel
     * near the cursor. Without this flag, the search goes on to elements that own no pixel. */
    GLPICK_PIXELS_ONLY = 8
};

/* The points that a cursor can snap to. They combine with |, and the nearest visible one within
 * reach answers. The hit is of the vertex, edge or face that the point belongs to. */
enum glpick_snap {
    GLPICK_SNAP_VERTEX = 1,
    GLPICK_SNAP_MIDPOINT = 2, /* of an edge */
    GLPICK_SNAP_CENTER = 4,   /* of a face: the mean of its vertices, which may lie off it */
    GLPICK_SNAP_CROSSING = 8, /* of two edges on screen; the point is on the nearer one */
    GLPICK_SNAP_EDGE = 16,    /* an edge's nearest point, only where no other kind answers */
    GLPICK_SNAP_ALL = 31
};

typedef struct glpick_hit {
    uint32_t struct_size;
    glpick_kind kind; /* on GLPICK_MISS, the other fields mean nothing */
    glpick_object object;
    uint64_t user_value;
    uint32_t instance;
    uint32_t primitive;         /* that the element belongs to; a visible one if possible */
    glpick_dimension dimension; /* of `primitive` */
    uint32_t tag;               /* of `primitive`, or GLPICK_NONE */
    uint32_t vertex_count;      /* for more than four, see glpick_object_get_primitive */
    uint32_t vertices[4];       /* in boundary order */
    uint32_t has_uv;
    double position[3];       /* on the element, in world space */
    double local_position[3]; /* the same in the mesh's own space */
    double depth;             /* along the view axis; for a ray cast, along the ray */
    double window_depth;      /* OpenGL's 0 to 1; 0 for a ray cast */
    double distance_px;       /* from the cursor to `position`; 0 for a ray cast */

    /* The rest is for faces. */
    double normal[3]; /* of the front side, in world space, of length 1 */
    double uv[2];
    /* `position` is the sum of weights[i] times the face's corner number weight_corners[i]. */
    double weights[3];
    uint32_t weight_corners[3];
    uint32_t nearest_vertex; /* of the face, on screen; it may be hidden */
    uint32_t nearest_edge[2];

    /* For every kind, the world position of each of `vertices`. Those past `vertex_count` are zero,
     * so all are for a bounding volume, and for a host's draw that gives no vertices. */
    double corners[4][3];
    uint32_t snap;        /* the glpick_snap that `position` is, or 0 */
    uint32_t back_facing; /* 1 if a face is seen, or met by a ray, from behind */
} glpick_hit;

/* Says whether an element may answer. An element that it refuses still hides what is behind it. It
 * is called on the query's thread and in no set order, and may see an element more than once. It
 * must not change the scene.
 *
 * The candidate has every field, but its `struct_size` ends before `corners`, as in release 1.0, so
 * that a program of that release can copy it. Set a copy's size again before a call fills it. */
typedef bool (*glpick_filter_fn)(void *context, const glpick_hit *candidate);

typedef struct glpick_query {
    uint32_t struct_size;
    uint32_t mode; /* GLPICK_PICK_ values, and never a GLPICK_KIND_ one */
    double x;      /* cursor coordinates; outside the viewport is a miss */
    double y;
    /* An element answers within this distance, plus half its point size or line width. 0 means 8
     * for vertices and edges, and no distance for faces. See GLPICK_RADIUS_ZERO. */
    double radius_px;
    /* If above 0, a face's edge answers only if it is a boundary, or its faces bend by at least
     * this. */
    double crease_degrees;
    uint64_t layers; /* objects on none of these neither answer nor hide; 0 means all */
    glpick_engine engine;
    uint32_t flags; /* glpick_query_flags */
    glpick_filter_fn filter;
    void *filter_context;
    /* If not 0, faces have this radius in place of `radius_px`. See GLPICK_RADIUS_ZERO. */
    double face_radius_px;
    uint32_t snaps; /* glpick_snap values, which stand in for `mode`; for single picks only */
    uint32_t reserved;
} glpick_query;

/* Where glpick_pick_many and glpick_cast_rays put their answers. Each array that is not NULL gets
 * one field of glpick_hit for every pixel or ray, in their order and with no gaps. Ask only for
 * what you need, since the rest is not worked out. GLPICK_NONE is -1 here. A miss has a kind of
 * GLPICK_MISS and an infinite depth; its other integers are -1, and its other doubles NaN. */
typedef struct glpick_hit_arrays {
    uint32_t struct_size;
    uint32_t reserved;
    int32_t *kinds;   /* glpick_kind */
    int32_t *objects; /* the `index` of the object's handle */
    int32_t *instances;
    int32_t *primitives;
    int32_t *dimensions;
    int32_t *tags;
    int32_t *vertices; /* four for each hit */
    double *positions; /* three */
    double *depths;
    double *distances_px;
    double *normals;         /* three */
    double *uvs;             /* two */
    double *weights;         /* three */
    int32_t *weight_corners; /* three */
    double *corners;         /* twelve */
} glpick_hit_arrays;

/* Whole-viewport maps, top row first. Any pointer may be NULL. Ask only for what you need, since
 * the rest is not worked out. */
typedef struct glpick_map_desc {
    uint32_t struct_size;
    uint32_t flags; /* GLPICK_PASS_BLENDED */
    uint64_t layers;
    /* Four for each pixel: object, instance, primitive, dimension. All are -1 for the background
     * and for unpickable objects. */
    int32_t *ids;
    float *depths; /* one for each pixel; infinite for the background */
    /* Three for each pixel, as in glpick_hit. The background and unpickable objects have NaN, and
     * corners of -1. A point or a line has a position, and zeros for the rest. A triangle's corners
     * are always 0, 1 and 2, so its weights are in the order of its vertices. */
    float *weights;
    int32_t *weight_corners;
    double *positions;
    float *normals;
} glpick_map_desc;

/* Counts since the picker was made. */
typedef struct glpick_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t id_passes;       /* draws that were read back */
    uint64_t triangles_drawn; /* in those passes */
    uint64_t cache_hits;      /* colour picks that made no GL call */
} glpick_stats;

/* With a loader, an OpenGL 3.3, OpenGL ES 3.0 or WebGL 2 context must be current, and the picker
 * belongs to it. With NULL, the picker never touches GL and uses the ray engine. Returns NULL on
 * failure. The scene must outlive the picker. */
GLPICK_API glpick_picker *glpick_picker_create(glpick_scene *scene, glpick_gl_loader loader,
                                               glpick_error *error);
/* The same, for a loader of any type. `desc` may be NULL. */
GLPICK_API glpick_picker *
glpick_picker_create_with(glpick_scene *scene, const glpick_picker_desc *desc, glpick_error *error);
/* Its context must be current. Takes NULL. */
GLPICK_API void glpick_picker_destroy(glpick_picker *picker);
/* Lets go of a context that is lost or already destroyed, with no GL call. The picker goes on
 * with the ray engine, and can be destroyed without a context. */
GLPICK_API void glpick_picker_abandon_context(glpick_picker *picker);
/* Why the last failed call on this picker failed. Valid until the next call. */
GLPICK_API const char *glpick_picker_error(const glpick_picker *picker);
GLPICK_API glpick_status glpick_picker_get_stats(glpick_picker *picker, glpick_stats *stats);

/* The best element at the cursor. A miss is GLPICK_OK with a kind of GLPICK_MISS. */
GLPICK_API glpick_status glpick_pick(glpick_picker *picker, const glpick_view *view,
                                     const glpick_query *query, glpick_hit *hit);
/* Lists each element within reach once, hidden or not, front to back. With GLPICK_PIXELS_ONLY, it
 * lists only what the pass shows. The picker keeps the list until it makes another. */
GLPICK_API glpick_status glpick_pick_all(glpick_picker *picker, const glpick_view *view,
                                         const glpick_query *query, size_t *count);
/* One hit of the last list. GLPICK_ERROR_STALE if the scene has changed since. */
GLPICK_API glpick_status glpick_picker_get_hit(glpick_picker *picker, size_t index,
                                               glpick_hit *hit);
/* The same for `count` hits from `first` on. */
GLPICK_API glpick_status glpick_picker_get_hits(glpick_picker *picker, size_t first, size_t count,
                                                const glpick_hit_arrays *hits);

/* Whether each of `count` world points, given as x, y, z, is in view with nothing in front of it. A
 * surface does not hide what lies on it. `query` may be NULL, and only its `layers`,
 * GLPICK_PASS_BLENDED and GLPICK_THROUGH count. It needs no GL. */
GLPICK_API glpick_status glpick_are_visible(glpick_picker *picker, const glpick_view *view,
                                            const glpick_query *query, const double *points,
                                            size_t count, bool *visible);

/* What glpick_pick gives with the ray engine at each of `count` places, so it needs no GL. `xy` has
 * an x and a y for each, which stand in for the query's. Set GLPICK_SUBPIXEL to sample exactly
 * there. Faces alone are quickest. The work is shared among the scene's threads, unless the query
 * has a filter. After a failure, the arrays' contents mean nothing. */
GLPICK_API glpick_status glpick_pick_many(glpick_picker *picker, const glpick_view *view,
                                          const glpick_query *query, const double *xy, size_t count,
                                          const glpick_hit_arrays *hits);

/* Starts a pick and returns without waiting for the GPU. The view and the query are copied. Any
 * number may be in flight; each must be collected or cancelled, or dies with the picker. */
GLPICK_API glpick_status glpick_pick_request(glpick_picker *picker, const glpick_view *view,
                                             const glpick_query *query, uint64_t *ticket);
/* Never blocks. GLPICK_PENDING means ask again later; any other status ends the ticket. The hit
 * is for the view of the request. GLPICK_ERROR_STALE if the scene has changed since then, so poll
 * before a frame's edits. */
GLPICK_API glpick_status glpick_pick_poll(glpick_picker *picker, uint64_t ticket, glpick_hit *hit);
GLPICK_API glpick_status glpick_pick_cancel(glpick_picker *picker, uint64_t ticket);

/* Fills maps of the viewport's size through the ID pass, so it needs GL. On faces, each pixel is
 * what GLPICK_PICK_FACE gives there. Lines and points show at their drawn size. */
GLPICK_API glpick_status glpick_render_maps(glpick_picker *picker, const glpick_view *view,
                                            const glpick_map_desc *maps);

#ifdef __cplusplus
}
#endif
#endif
