/* Many pixels or rays in one call. Each gives its face and its depth. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum { RANDOM_RAYS = 500000 };

static ray_set allocate_rays(const char *work, size_t count) {
    return (ray_set){.work = work,
                     .count = count,
                     .origins = allocate(count, sizeof(double[3])),
                     .directions = allocate(count, sizeof(double[3])),
                     .faces = allocate(count, sizeof(int32_t))};
}

static ray_set make_pixels(const course *plan, const char *work, bool is_grid) {
    ray_set set = allocate_rays(work, is_grid ? (size_t)WIDTH * HEIGHT : RANDOM_RAYS);
    set.xy = allocate(set.count, sizeof(double[2]));
    for (size_t i = 0; i < set.count; i++) {
        const size_t row = i / WIDTH, column = i % WIDTH;
        double *xy = set.xy + 2 * i;
        xy[0] = is_grid ? (double)column + 0.5 : next_random() * WIDTH;
        xy[1] = is_grid ? (double)row + 0.5 : next_random() * HEIGHT;
        glpick_ray ray;
        require(glpick_cursor_ray(&plan->still, xy[0], xy[1], &ray, NULL) == GLPICK_OK, "a ray");
        memcpy(set.origins + 3 * i, ray.origin, sizeof ray.origin);
        memcpy(set.directions + 3 * i, ray.direction, sizeof ray.direction);
    }
    return set;
}

static ray_set make_random_pixels(const course *plan, const char *work) {
    return make_pixels(plan, work, false);
}

static ray_set make_grid(const course *plan, const char *work) {
    return make_pixels(plan, work, true);
}

/* The same grid, given as world-space rays. */
static ray_set make_camera_rays(const course *plan, const char *work) {
    ray_set set = make_grid(plan, work);
    free(set.xy);
    set.xy = NULL;
    return set;
}

/* From anywhere in the torus's box, in any direction. */
static ray_set make_scattered(const course *plan, const char *work) {
    static const double HALF_SIZE[3] = {1.45, 0.45, 1.45};
    ray_set set = allocate_rays(work, RANDOM_RAYS);
    (void)plan;
    for (size_t i = 0; i < set.count;) {
        double length_squared = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            const double along = set.directions[3 * i + axis] = 2 * next_random() - 1;
            set.origins[3 * i + axis] = (2 * next_random() - 1) * HALF_SIZE[axis];
            length_squared += along * along;
        }
        i += length_squared <= 1;
    }
    return set;
}

typedef struct setup {
    const course *plan;
    const ray_set *set;
    glpick_picker *picker;
    double *depths;
} setup;

static uint32_t answer_all(void *context, int turn) {
    const setup *test = context;
    const ray_set *set = test->set;
    const glpick_hit_arrays hits = {GLPICK_SIZED(glpick_hit_arrays), .primitives = set->faces,
                                    .depths = test->depths};
    const glpick_query query = {GLPICK_SIZED(glpick_query), .mode = GLPICK_PICK_FACE,
                                .flags = GLPICK_SUBPIXEL};
    const glpick_ray_arrays rays = {GLPICK_SIZED(glpick_ray_arrays), .count = set->count,
                                    .origins = set->origins, .directions = set->directions};
    const glpick_status status = set->xy ? glpick_pick_many(test->picker, &test->plan->still,
                                                            &query, set->xy, set->count, &hits)
                                         : glpick_cast_rays(test->picker, &rays, NULL, &hits);
    require(status == GLPICK_OK, glpick_picker_error(test->picker));
    (void)turn;
    return (uint32_t)set->count;
}

static void time_set(const course *plan, const ray_set *set, const char *who,
                     uint32_t max_threads) {
    glpick_scene *scene = glpick_scene_create(
        &(glpick_scene_desc){GLPICK_SIZED(glpick_scene_desc), .max_threads = max_threads});
    const glpick_mesh_desc desc = describe(&plan->torus);
    require(glpick_scene_add(scene, &desc, NULL) == GLPICK_OK, glpick_scene_error(scene));
    setup test = {plan, set, glpick_picker_create(scene, NULL, NULL),
                  allocate(set->count, sizeof(double))};
    run_trial(&(trial){set->work, who, answer_all, &test, MANY_TURNS, NULL, NULL});
    free(test.depths);
    glpick_picker_destroy(test.picker);
    glpick_scene_destroy(scene);
}

void bench_many(const course *plan) {
    static const struct {
        const char *work;
        ray_set (*make)(const course *plan, const char *work);
    } SETS[] = {{"pixels", make_random_pixels},
                {"scattered", make_scattered},
                {"grid", make_grid},
                {"camera", make_camera_rays}};
    for (size_t i = 0; i < sizeof SETS / sizeof *SETS; i++) {
        if (!is_wanted(SETS[i].work))
            continue;
        const ray_set set = SETS[i].make(plan, SETS[i].work);
        time_set(plan, &set, "glpick", 1);
        time_set(plan, &set, "glpick, all cores", 0);
#ifdef HAVE_EMBREE
        bench_embree_rays(&plan->torus, &set);
#endif
        free(set.xy);
        free(set.origins);
        free(set.directions);
        free(set.faces);
    }
}
