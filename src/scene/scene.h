/* The scene's objects, and the trees over their instances. */
#ifndef GP_SCENE_SCENE_H
#define GP_SCENE_SCENE_H

#include "base/error.h"
#include "scene/mesh.h"

typedef struct gp_object {
    gp_mesh *mesh; /* NULL in a free slot */
    glpick_object handle;
    uint64_t order;     /* the scene's revision when it was added: earlier is drawn first */
    glpick_style style; /* with the defaults filled in */
    gp_affine transform;
    gp_affine *instances; /* NULL for one identity */
    uint32_t instance_count;
    uint32_t first_instance;
} gp_object;

/* One instance of one object. `object` is GLPICK_NONE once that is gone. */
typedef struct gp_instance {
    uint32_t object, instance;
} gp_instance;

/* Edits only take notes here, and the next query acts on them. */
typedef struct gp_top_level {
    GP_ARRAY(gp_instance) instances;
    size_t dead_count;
    gp_bvh static_bvh,
        dynamic_bvh; /* two, so that adding an object need not rebuild over all others */
    GP_ARRAY(gp_aabb) old_aabbs; /* where placements were before they moved */
    bool all_moved;
    gp_atomic outdated;
    gp_lock updating;
} gp_top_level;

/* Bounds on what the objects have, which let a query skip work. They only grow. */
typedef struct gp_scene_traits {
    bool has_dimension[GP_DIMENSIONS];
    double point_size_px, line_width_px, surface_tolerance;
    double occluding_point_size_px; /* 0 if no points occlude */
} gp_scene_traits;

struct glpick_scene {
    gp_allocator allocator;
    uint32_t max_threads;
    GP_ARRAY(gp_object) objects;
    size_t free_count, lowest_free; /* no slot below `lowest_free` is free */
    gp_top_level top_level;
    gp_scene_traits traits;
    gp_plane clip_planes[GLPICK_MAX_CLIP_PLANES];
    int clip_plane_count;
    uint64_t revision;
    uint64_t removals; /* grows when an object or an instance goes */
    uint64_t last_id;  /* of meshes and materials */
    glpick_error error;
};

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

/* Makes room, so that gp_top_level_add cannot fail. */
glpick_status gp_top_level_reserve(glpick_scene *scene, size_t instance_count);
void gp_top_level_add(glpick_scene *scene, gp_object *object);
void gp_top_level_remove(glpick_scene *scene, const gp_object *object);
/* Call before some of an object's instances move or change shape. */
void gp_top_level_will_move(glpick_scene *scene, const gp_object *object, uint32_t first,
                            uint32_t count);
void gp_top_level_will_move_all(glpick_scene *scene);
/* Every query starts here. Several threads may call it at once. */
glpick_status gp_top_level_update(glpick_scene *scene, glpick_error *error);
void gp_top_level_free(glpick_scene *scene);

#endif
