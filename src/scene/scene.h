/* The scene's objects, and the top-level BVH over their instances. */
#ifndef GP_SCENE_SCENE_H
#define GP_SCENE_SCENE_H

#include "base/error.h"
#include "base/flat_matrix.h"
#include "geometry/bvh_edit.h"
#include "scene/decoded.h"
#include "scene/mesh.h"

/* The largest point size and line width. */
#define GP_LARGEST_SIZE_PX 1024

typedef struct gp_object {
    gp_mesh *mesh; /* NULL in a free slot */
    glpick_object handle;
    uint64_t order;     /* the scene's revision when it was added: earlier is drawn first */
    glpick_style style; /* with the defaults filled in */
    gp_affine transform;
    gp_affine *instances; /* NULL for one identity */
    uint32_t instance_count;
    uint32_t first_instance;               /* its place in the top level's `instances` */
    const gp_decoded *decoded;             /* NULL in the user's scene */
    uint32_t next_sharer, previous_sharer; /* a ring of the objects that have its mesh */
    unsigned dimensions;                   /* the set that its mesh has */
    uint64_t last_removal;       /* the scene's revision when this slot last lost elements */
    uint64_t renumbered_at;      /* the scene's revision when its mesh was last replaced */
    uint64_t reshaped_at;        /* see reshape.c */
    double rounding;             /* its part in the trait of that name */
    uint32_t most_rounded_count; /* how many of its instances have that much */
} gp_object;

/* One instance of one object. `object` is GLPICK_NONE once that is gone. */
typedef struct gp_instance {
    uint32_t object, instance;
} gp_instance;

/* Edits only record what changed, and the next query brings the BVH up to date. */
typedef struct gp_top_level {
    GP_ARRAY(gp_instance) instances;
    size_t dead_count;
    gp_bvh bvh;
    gp_bvh_links links;
    size_t known_count;         /* the BVH has not heard of the instances from here on */
    GP_ARRAY(uint32_t) changed; /* the instances that have moved or gone */
    bool all_changed;
} gp_top_level;

/* The largest value that any object has, which tells a query how far to look and what it can
 * skip. */
typedef struct gp_scene_traits {
    unsigned dimensions; /* a set */
    uint32_t flags;      /* the style flags that any object has a use for */
    double point_size_px, line_width_px, surface_tolerance;
    double occluding_point_size_px; /* 0 if no points occlude as discs on screen */
    double error, error_per_depth;  /* see gp_decoded */
    double
        rounding; /* at least as far as its stated precision lets a point be off, in world units */
} gp_scene_traits;

struct glpick_scene {
    gp_allocator allocator;
    uint32_t max_threads;
    GP_ARRAY(gp_object) objects;
    struct gp_summary *summaries; /* see summary.c */
    size_t summary_leaves;
    gp_top_level top_level;
    GP_ARRAY(uint32_t) behind; /* an object of each mesh that is yet to follow its moves */
    gp_scene_traits traits;
    gp_atomic outdated;   /* an edit has left work for gp_scene_update */
    gp_atomic has_behind; /* `behind` may not be empty; it can be read without the lock */
    bool lacks_surfels;   /* part of that work may be for surfels.h */
    gp_lock updating;
    gp_plane clip_planes[GLPICK_MAX_CLIP_PLANES];
    int clip_plane_count;
    uint64_t revision;
    uint64_t catch_ups; /* how often a query has done work that edits had put off */
    uint64_t last_id;   /* of meshes and materials */
    size_t users;       /* itself until it is destroyed, and each of its materials */
    glpick_error error;
};

/* Drops one user, and frees the struct with the last. */
void gp_scene_release(glpick_scene *scene);
/* Does the work that edits have put off. Every query starts here, on any number of threads. */
glpick_status gp_scene_update(glpick_scene *scene, glpick_error *error);

/* The part of that which the meshes need, for a call that reads their triangles, BVHs or AABBs. */
glpick_status gp_scene_update_meshes(glpick_scene *scene, glpick_error *error);

static inline void gp_scene_outdate(glpick_scene *scene) {
    (void)gp_atomic_exchange(&scene->outdated, true);
}

/* A zeroed struct for a public call that creates something on a scene, which may be NULL. */
static inline void *gp_scene_allocate(const glpick_scene *scene, size_t size, glpick_error *error) {
    void *block = scene ? gp_allocate_zeroed(&scene->allocator, 1, size) : NULL;
    if (!block)
        (void)(scene ? GP_FAIL_MEMORY(error) : GP_FAIL_ARGUMENT(error, "the scene is NULL"));
    return block;
}

/* Looks a handle up. */
glpick_status gp_scene_find(const glpick_scene *scene, glpick_object handle, gp_object **object,
                            glpick_error *error);
/* The same for a public call on the scene, which may be NULL. */
static inline glpick_status gp_object_of(glpick_scene *scene, glpick_object handle,
                                         gp_object **object) {
    return scene ? gp_scene_find(scene, handle, object, &scene->error) : GLPICK_ERROR_ARGUMENT;
}
/* Checks a caller's style, which may be NULL, and fills in its defaults. */
glpick_status gp_style_read(const glpick_style *given, glpick_style *style, glpick_error *error);
glpick_status gp_check_instance(const gp_object *object, uint32_t instance, glpick_error *error);

static inline gp_affine gp_object_to_world(const gp_object *object, uint32_t instance) {
    return object->instances ? gp_compose(&object->transform, &object->instances[instance])
                             : object->transform;
}

/* An instance that is scaled to nothing has no inverse, so every query must pass over it. */
static inline bool gp_instance_is_collapsed(const gp_object *object, uint32_t instance) {
    return gp_is_collapsed(&object->transform) ||
           (object->instances && gp_is_collapsed(&object->instances[instance]));
}

static inline gp_aabb gp_instance_aabb(const gp_object *object, uint32_t instance) {
    if (gp_instance_is_collapsed(object, instance))
        return gp_aabb_empty();
    const gp_affine to_world = gp_object_to_world(object, instance);
    return gp_apply_aabb(&to_world, object->mesh->aabb);
}

static inline bool gp_is_pickable(const gp_object *object) {
    return !(object->style.flags & (GLPICK_HIDDEN | GLPICK_UNPICKABLE));
}

static inline bool gp_is_clockwise(const gp_object *object) {
    return object->decoded && object->decoded->clockwise;
}

static inline bool gp_is_fragments(const gp_object *object) {
    return object->decoded && object->decoded->fragments;
}

/* How far a host's shaders may have misplaced a point of the object. `object` may be NULL. */
static inline double gp_position_error(const gp_object *object, double depth) {
    const gp_decoded *decoded = object ? object->decoded : NULL;
    return decoded ? decoded->error + decoded->error_per_depth * fabs(depth) : 0;
}

/* The traits of primitives of a set of dimensions, drawn in a style. */
gp_scene_traits gp_style_traits(const glpick_style *style, unsigned dimensions);
void gp_traits_join(gp_scene_traits *traits, gp_scene_traits other);

static inline bool gp_points_may_hide(const gp_scene_traits *traits) {
    return traits->flags & (GLPICK_POINTS_OCCLUDE | GLPICK_SOLID_POINTS);
}

/* Moves vertices of an object's mesh, and notes what is left for gp_scene_update. */
glpick_status gp_reshape(glpick_scene *scene, gp_object *object, const glpick_move_desc *move);
/* Call before an object is removed. */
void gp_reshape_forget(glpick_scene *scene, const gp_object *object);
/* Brings the meshes up to date. The caller holds `updating`. False if memory runs out. */
bool gp_reshape_catch_up(glpick_scene *scene);

/* Makes room to sum up one more slot of `objects`. False if memory runs out. */
bool gp_summary_reserve(glpick_scene *scene);
/* Call after a slot's object comes or goes, or gets a style or a new number of instances. */
void gp_summary_update(glpick_scene *scene, uint32_t slot);
/* Call when only its place or its shape changes. */
void gp_summary_moved(glpick_scene *scene, uint32_t slot);
/* The lowest slot with no object, which may be the one past the end. */
uint32_t gp_first_free_slot(const glpick_scene *scene);
/* The first slot from `from` on that has lost instances since a revision, or GLPICK_NONE. */
uint32_t gp_next_removal(const glpick_scene *scene, uint32_t from, uint64_t revision);

/* Makes room, so that gp_top_level_add cannot fail. */
glpick_status gp_top_level_reserve(glpick_scene *scene, size_t instance_count);
void gp_top_level_add(glpick_scene *scene, gp_object *object);
void gp_top_level_remove(glpick_scene *scene, gp_object *object);
/* Call when some of an object's instances move or change shape. */
void gp_top_level_move(glpick_scene *scene, const gp_object *object, uint32_t first,
                       uint32_t count);
/* False if memory runs out. */
bool gp_top_level_update(glpick_scene *scene);
void gp_top_level_free(glpick_scene *scene);

#endif
