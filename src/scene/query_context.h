/* The query context: a camera, and the geometry that one query sees through it. */
#ifndef GP_SCENE_QUERY_CONTEXT_H
#define GP_SCENE_QUERY_CONTEXT_H

#include "geometry/clip.h"
#include "geometry/intersect.h"
#include "scene/material.h"
#include "scene/scene.h"

/* Near, far, one that cuts off the eye's own plane, the clip planes, and four sides. */
enum { GP_VOLUME_PLANES = 3 + GLPICK_MAX_CLIP_PLANES + 4 };
_Static_assert(3 + GP_VOLUME_PLANES <= (int)GP_POLYGON_CORNERS, "a clipped triangle must fit");

/* A source of primitives, with the volume in which they count. Each source has its own volume
 * because a scene's clip planes do not cut host draws. */
typedef struct gp_source {
    const glpick_scene *scene;
    /* Half-spaces of raster space: first those that cut in depth, then the viewport's sides. */
    gp_plane planes[GP_VOLUME_PLANES];
    int depth_plane_count, plane_count;
    bool cuts_in_depth; /* false if the depth planes keep all of the scene */
    double size;        /* the diagonal of the scene's AABB */
    /* NULL, or the IDs that were read back, where they take part in deciding what is visible. */
    const struct gp_id_window *ids;
    bool pixels_only; /* primitives are found through `ids`, and not through the BVHs */
} gp_source;

/* The user's scene is always a source. Host draws are decoded into a scene of their own. */
enum { GP_SCENE_SOURCE, GP_HOST_SOURCE, GP_MOST_SOURCES };

typedef struct gp_query_context {
    const glpick_scene *scene; /* the user's */
    gp_camera camera;
    uint64_t layers;
    bool pass_blended;
    uint32_t needed_flags; /* it sees only the objects whose style has all of these */
    gp_source sources[GP_MOST_SOURCES];
    int source_count;
    /* These hold for all sources together. */
    double min_depth, max_depth;
    double rounding;  /* in world units, the most that gp_rounding_across adds for what a point
                         belongs to */
    double shadow_px; /* no face hides anything farther than this beside it */
    gp_scene_traits traits;
} gp_query_context;

/* One instance of an object, as the query's camera sees it. */
typedef struct gp_instance_view {
    const gp_query_context *ctx;
    const gp_source *source;
    const gp_object *object;
    const gp_mesh *mesh;
    uint32_t number;
    gp_affine to_raster;
    double culled_facing; /* the sign of gp_facing that is culled, or 0 */
} gp_instance_view;

/* One piece of such an instance. */
typedef struct gp_piece_view {
    gp_vec3 corners[3]; /* in raster space; a point or a segment repeats its last */
    const gp_instance_view *instance;
    glpick_dimension dimension;
    uint32_t number;
} gp_piece_view;

/* Fills in everything but the camera, which the caller has set. `flags` are a query's. */
void gp_query_context_begin(gp_query_context *ctx, const glpick_scene *scene, uint64_t layers,
                            uint32_t flags);
/* The scene must be up to date: see gp_scene_update. */
gp_source *gp_add_source(gp_query_context *ctx, const glpick_scene *scene);
gp_instance_view gp_view_instance(const gp_query_context *ctx, const gp_object *object,
                                  uint32_t number);

/* Gives a source's depth planes, and four more around a rectangle of pixels. Returns how many that
 * is. */
int gp_planes_round(const gp_camera *camera, const gp_source *source, gp_vec2 min, gp_vec2 max,
                    gp_plane planes[GP_VOLUME_PLANES]);

static inline const gp_source *gp_source_of(const gp_query_context *ctx, const gp_object *object) {
    return &ctx->sources[object->decoded ? GP_HOST_SOURCE : GP_SCENE_SOURCE];
}

static inline bool gp_is_on_layers(const glpick_style *style, uint64_t layers) {
    return !(style->flags & GLPICK_HIDDEN) && style->layers & layers;
}

static inline bool gp_query_sees(const gp_query_context *ctx, const glpick_style *style) {
    return gp_is_on_layers(style, ctx->layers) && !(ctx->needed_flags & ~style->flags);
}

static inline bool gp_is_inside(const gp_plane *planes, int count, gp_vec3 point) {
    bool inside = true;
    for (int i = 0; i < count; i++)
        inside &= gp_plane_at(planes[i], point) >= 0;
    return inside;
}

/* Whether a point of the source is between the near and far planes, and kept by its clip planes. */
static inline bool gp_in_depth(const gp_source *source, gp_vec3 point) {
    return !source->cuts_in_depth || gp_is_inside(source->planes, source->depth_plane_count, point);
}

/* Whether it is in the viewport too. */
static inline bool gp_in_view(const gp_source *source, gp_vec3 point) {
    return gp_is_inside(source->planes, source->plane_count, point);
}

static inline void gp_clip_to_view(const gp_piece_view *face, gp_clipped_polygon *polygon) {
    const gp_source *source = face->instance->source;
    gp_clip_triangle(face->corners, source->planes, source->plane_count, polygon);
}

static inline gp_vec3 gp_instance_vertex(const gp_instance_view *instance, uint32_t vertex) {
    return gp_apply(&instance->to_raster, gp_mesh_position(instance->mesh, vertex));
}

static inline gp_piece_view gp_view_piece(const gp_instance_view *instance,
                                          glpick_dimension dimension, uint32_t number) {
    uint32_t vertices[3];
    gp_piece_vertices(&instance->mesh->primitives[dimension], number, vertices);
    const gp_vec3 a = gp_instance_vertex(instance, vertices[0]);
    const gp_vec3 b = dimension > 0 ? gp_instance_vertex(instance, vertices[1]) : a;
    const gp_vec3 c = dimension > 1 ? gp_instance_vertex(instance, vertices[2]) : b;
    return (gp_piece_view){{a, b, c}, instance, dimension, number};
}

static inline gp_piece gp_piece_numbers(const gp_piece_view *piece) {
    return gp_piece_of(&piece->instance->mesh->primitives[piece->dimension], piece->number);
}

static inline gp_vec3 gp_piece_normal(const gp_piece_view *face) {
    return gp_triangle_normal(face->corners[0], face->corners[1], face->corners[2]);
}

/* The world-space length of a normal that is given in raster space. A dot product with the normal,
 * divided by this, is a distance in world units. */
static inline double gp_normal_length(const gp_camera *camera, gp_vec3 normal) {
    return gp_length(gp_pull_back((gp_plane){normal, 0}, &camera->to_raster).normal);
}

#endif
