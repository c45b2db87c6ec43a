#include "scene/surfels.h"

#include "geometry/camera.h"
#include "scene/nearest_points.h"

/* A disc is this many times as thick as its points are rough, and a share of its radius besides. So
 * neither noise nor a gentle bend makes a surface hide its own points. */
#define ROUGHNESSES 4
#define LEAST_THICKNESS 0.05
/* Points are surely of a surface if they are flat and fill their disc, by these shares of its
 * radius. Others may be of a corner or of foliage, which should hide, or strays, which should not.
 * Their disc is kept only if it is at most a few times the usual size. */
#define MOST_ROUGHNESS 0.04
#define LEAST_SPREAD 0.55
#define MOST_SIZE_IF_DOUBTFUL 2.5
enum { TASK_POINTS = 4096 };

typedef struct fitting {
    const gp_mesh *mesh;
    gp_surfels *surfels;
    bool *doubtful; /* for each point */
} fitting;

/* A point without a disc keeps a radius of 0. Of several in one place, just one gets a disc. */
static bool fit_discs(void *context, size_t task, unsigned worker) {
    const fitting *work = context;
    const gp_primitives *points = &work->mesh->primitives[GLPICK_DIMENSION_POINT];
    (void)worker;
    /* In the BVH's order, each search finds the last one's nodes in the cache. Until a BVH is
     * edited, it lists each item once. */
    const uint32_t *order = points->bvh.insertions ? NULL : points->bvh.items;
    assert(!order || points->bvh.item_count == points->count);
    for (uint32_t k = (uint32_t)task * TASK_POINTS; k < points->count && k / TASK_POINTS == task;
         k++) {
        const uint32_t i = order ? order[k] : k;
        const gp_vec3 place = gp_mesh_position(work->mesh, gp_corner_vertex(points, i));
        gp_nearest_points nearest;
        gp_patch patch;
        gp_find_nearest_points(work->mesh, place, &nearest);
        if (!gp_fit_patch(&nearest, &patch) || nearest.points[0].primitive != i)
            continue;
        work->doubtful[i] = patch.roughness > MOST_ROUGHNESS * patch.radius ||
                            patch.spread < LEAST_SPREAD * patch.radius;
        const gp_vec3 center = gp_add(gp_sub(place, work->surfels->origin), patch.center);
        work->surfels->items[i] =
            (gp_surfel){{(float)center.x, (float)center.y, (float)center.z},
                        {(float)patch.normal.x, (float)patch.normal.y, (float)patch.normal.z},
                        (float)patch.radius,
                        (float)(ROUGHNESSES * patch.roughness + LEAST_THICKNESS * patch.radius +
                                GP_FLOAT_ROUNDING * gp_largest(center))};
    }
    return true;
}

/* Moves the discs worth keeping to the front, and counts them. The usual size is the geometric
 * mean, which a few huge discs do not sway. */
static uint32_t keep_discs(const fitting *work, uint32_t count) {
    gp_surfel *discs = work->surfels->items;
    double logarithms = 0;
    uint32_t fitted = 0, kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (discs[i].radius > 0) {
            logarithms += log((double)discs[i].radius);
            fitted++;
        }
    const double most_radius = fitted ? MOST_SIZE_IF_DOUBTFUL * exp(logarithms / fitted) : 0;
    for (uint32_t i = 0; i < count; i++)
        if (discs[i].radius > 0 && (!work->doubtful[i] || (double)discs[i].radius <= most_radius))
            discs[kept++] = discs[i];
    return kept;
}

static gp_aabb bound_discs(const void *data, const uint32_t *items, uint32_t count) {
    const gp_surfels *surfels = data;
    gp_aabb aabb = gp_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        const gp_surfel *disc = &surfels->items[items[i]];
        const gp_vec3 center = gp_surfel_center(surfels, disc), n = gp_surfel_normal(disc);
        const gp_vec3 across = {sqrt(n.y * n.y + n.z * n.z), sqrt(n.z * n.z + n.x * n.x),
                                sqrt(n.x * n.x + n.y * n.y)};
        const gp_vec3 half =
            gp_add_scaled(gp_scale(across, disc->radius), gp_abs(n), disc->thickness);
        aabb = gp_aabb_join(aabb, (gp_aabb){gp_sub(center, half), gp_add(center, half)});
    }
    return aabb;
}

static bool fit_surfels(const gp_allocator *allocator, gp_mesh *mesh) {
    const gp_primitives *points = &mesh->primitives[GLPICK_DIMENSION_POINT];
    const size_t tasks = ((size_t)points->count + TASK_POINTS - 1) / TASK_POINTS;
    gp_surfels_free(allocator, mesh->surfels);
    gp_surfels *surfels = mesh->surfels = gp_allocate(allocator, 1, sizeof *surfels);
    if (!surfels)
        return false;
    *surfels =
        (gp_surfels){mesh->revision, points->bvh.origin,
                     .items = gp_allocate_zeroed(allocator, points->count, sizeof(gp_surfel))};
    const gp_bvh_input input = {bound_discs, surfels, .max_threads = mesh->max_threads};
    fitting work = {mesh, surfels, gp_allocate(allocator, points->count, sizeof(bool))};
    const bool done =
        surfels->items && work.doubtful &&
        gp_run_tasks(gp_worker_count(mesh->max_threads, tasks), tasks, fit_discs, &work) &&
        gp_bvh_build(&surfels->bvh, allocator, &input, 0, keep_discs(&work, points->count), NULL);
    gp_free(allocator, work.doubtful);
    if (!done) {
        gp_surfels_free(allocator, surfels);
        mesh->surfels = NULL;
    }
    return done;
}

static bool is_fitted(const gp_mesh *mesh) {
    return mesh->surfels && mesh->surfels->revision == mesh->revision;
}

/* The object need not be solid itself: one that shares its mesh may be. */
void gp_note_solid(glpick_scene *scene, const gp_object *object) {
    if (scene->traits.flags & GLPICK_SOLID_POINTS && object->dimensions & GP_POINTS &&
        !is_fitted(object->mesh)) {
        scene->lacks_surfels = true;
        gp_scene_outdate(scene);
    }
}

bool gp_surfels_catch_up(glpick_scene *scene) {
    for (size_t i = 0; scene->lacks_surfels && i < scene->objects.count; i++) {
        const gp_object *object = &scene->objects.items[i];
        if (gp_is_solid(object) && !is_fitted(object->mesh) &&
            !fit_surfels(&scene->allocator, object->mesh))
            return false;
    }
    scene->lacks_surfels = false;
    return true;
}

void gp_surfels_free(const gp_allocator *allocator, gp_surfels *surfels) {
    if (!surfels)
        return;
    gp_bvh_free(&surfels->bvh, allocator);
    gp_free(allocator, surfels->items);
    gp_free(allocator, surfels);
}
