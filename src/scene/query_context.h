/* A scene as one query sees it, and walking its pieces through a camera. */
#ifndef GP_SCENE_QUERY_CONTEXT_H
#define GP_SCENE_QUERY_CONTEXT_H

#include "geometry/clip.h"
#include "geometry/traversal.h"
#include "scene/material.h"
#include "scene/scene.h"

/* Sets of dimensions. */
enum { GP_POINTS = 1, GP_LINES = 2, GP_FACES = 4, GP_ALL_DIMENSIONS = 7 };

enum { GP_VOLUME_PLANES = 3 + GLPICK_MAX_CLIP_PLANES + 4 };

/* Surfaces from outside the scene that hide too. `at` is in sight space, and `tolerance` is the
 * surface tolerance of what lies there. */
typedef struct gp_hider {
    bool (*hides)(const void *data, gp_vec3 at, double tolerance); /* NULL for none */
    const void *data;
} gp_hider;

typedef struct gp_query_context {
    const glpick_scene *scene;
    gp_camera camera;
    /* What is in view: first the planes that cut in depth, then the viewport's sides. */
    gp_plane planes[GP_VOLUME_PLANES];
    int depth_plane_count, plane_count;
    bool cuts_in_depth;          /* false if those keep the whole scene */
    double min_depth, max_depth; /* of anything in view */
    double scene_size;
    uint64_t layers;
    bool pass_blended;
    gp_hider hider;
} gp_query_context;

/* One instance of an object, placed in sight space. */
typedef struct gp_instance_view {
    const gp_object *object;
    const gp_mesh *mesh;
    uint32_t number;
    gp_affine to_raster;
    double culled_facing; /* the sign of gp_facing that is culled, or 0 */
} gp_instance_view;

/* Gets one leaf's pieces, and returns false to end the walk. */
typedef bool (*gp_pieces_fn)(void *data, const gp_instance_view *instance,
                             glpick_dimension dimension, const uint32_t *pieces, uint32_t count);

/* Fills in everything but the camera, which the caller has set. The layout must be up to date.
 * `flags` are a query's. */
void gp_query_context_begin(gp_query_context *ctx, const glpick_scene *scene, uint64_t layers,
                            uint32_t flags);
gp_instance_view gp_view_instance(const gp_query_context *ctx, const gp_object *object,
                                  uint32_t instance);

/* A probe of everything in view within a window, or along one line of sight. */
gp_traversal gp_window_traversal(const gp_query_context *ctx, gp_vec2 center, gp_vec2 half_size,
                                 double reach_px);
gp_traversal gp_ray_traversal(const gp_query_context *ctx, gp_vec2 pixel);
/* Visits the placements that may be in reach, dead and unseen ones too. */
bool gp_traverse_instances(const gp_query_context *ctx, const gp_traversal *traversal,
                           gp_leaf_fn visit, void *data);
/* Visits the pieces that may be in reach, of the objects that the query sees. Each instance's
 * pieces of one dimension come in a row. False if `visit` ended the walk. */
bool gp_traverse(const gp_query_context *ctx, const gp_traversal *traversal, unsigned dimensions,
                 gp_pieces_fn visit, void *data);

static inline bool gp_query_sees(const gp_query_context *ctx, const gp_object *object) {
    return !(object->style.flags & GLPICK_HIDDEN) && object->style.layers & ctx->layers;
}

/* Whether something other than the scene's faces can hide. */
static inline bool gp_sight_has_other_occluders(const gp_query_context *ctx) {
    return ctx->hider.hides || ctx->scene->traits.occluding_point_size_px > 0;
}

static inline bool gp_is_pickable(const gp_object *object) {
    return !(object->style.flags & (GLPICK_HIDDEN | GLPICK_UNPICKABLE));
}

static inline bool gp_is_inside(const gp_plane *planes, int count, gp_vec3 point) {
    bool inside = true;
    for (int i = 0; i < count; i++)
        inside &= gp_plane_at(planes[i], point) >= 0;
    return inside;
}

/* Whether a point of the scene is between the near and far planes, and kept by the clip planes. */
static inline bool gp_in_depth(const gp_query_context *ctx, gp_vec3 point) {
    return !ctx->cuts_in_depth || gp_is_inside(ctx->planes, ctx->depth_plane_count, point);
}

static inline bool gp_in_view(const gp_query_context *ctx, gp_vec3 point) {
    return gp_is_inside(ctx->planes, ctx->plane_count, point);
}

static inline gp_vec3 gp_instance_vertex(const gp_instance_view *instance, uint32_t vertex) {
    return gp_apply(&instance->to_raster, gp_mesh_position(instance->mesh, vertex));
}

/* A piece's corners in sight space; a point or a segment repeats its last. */
static inline void gp_instance_corners(const gp_instance_view *instance, glpick_dimension dimension,
                                       uint32_t piece, gp_vec3 corners[3]) {
    uint32_t vertices[3];
    gp_piece_vertices(&instance->mesh->primitives[dimension], piece, vertices);
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = i <= dimension ? gp_instance_vertex(instance, vertices[i]) : corners[i - 1];
}

/* The object-space normal, of any length, of the face that a piece belongs to. */
gp_vec3 gp_face_normal(const gp_mesh *mesh, uint32_t piece);
bool gp_sliver_is_culled(const gp_query_context *ctx, const gp_instance_view *instance,
                         uint32_t piece, gp_vec3 corner);

/* Whether a face's piece takes no part in the query: it is culled, blended and passed, or a
 * strip's stitch. */
static inline bool gp_face_is_absent(const gp_query_context *ctx, const gp_instance_view *instance,
                                     uint32_t piece, const gp_vec3 corners[3]) {
    const gp_mesh *mesh = instance->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    if (ctx->pass_blended && mesh->has_blending) {
        const glpick_material *material = gp_face_material(mesh, gp_piece_primitive(faces, piece));
        if (material && material->blended)
            return true;
    }
    if (mesh->is_strip && (gp_equal(corners[0], corners[1]) || gp_equal(corners[1], corners[2]) ||
                           gp_equal(corners[2], corners[0])))
        return true;
    if (instance->culled_facing == 0)
        return false;
    const gp_vec3 a = gp_sub(corners[1], corners[0]), b = gp_sub(corners[2], corners[0]);
    const gp_vec3 normal = gp_cross(a, b);
    if (faces->size != 3 && gp_dot(normal, normal) <= 1e-18 * gp_dot(a, a) * gp_dot(b, b))
        return gp_sliver_is_culled(ctx, instance, piece, corners[0]);
    return gp_facing(&ctx->camera, normal, corners[0]) * instance->culled_facing >= 0;
}

static inline bool gp_is_in_hole(const gp_instance_view *instance, glpick_dimension dimension,
                                 uint32_t piece, const gp_bary_point *point) {
    return instance->mesh->has_holes && dimension == GLPICK_DIMENSION_FACE &&
           gp_piece_has_hole_at(instance->mesh, piece, point->weights);
}

#endif
