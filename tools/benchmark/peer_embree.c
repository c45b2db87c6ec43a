/* Embree, with all cores for its builds and one for its rays, unless there are many. */
#include "bench.h"

#if HAVE_EMBREE == 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct peer {
    course *plan;
    RTCDevice device;
    RTCScene scene;
    RTCGeometry geometry;
    enum RTCBuildQuality quality;
    float *positions;
    float eye[3], directions[CLICKS][3];
    uint32_t *box_faces, box_count; /* those whose centre is in the box, found beforehand */
    atomic_llong bytes;
} peer;

static bool count_memory(void *context, ssize_t bytes, bool post) {
    (void)post;
    atomic_fetch_add(&((peer *)context)->bytes, bytes);
    return true;
}

static inline uint32_t cast_from(RTCScene scene, const float origin[3], const float direction[3],
                                 float *depth) {
    struct RTCRayHit ray = {.ray = {.org_x = origin[0],
                                    .org_y = origin[1],
                                    .org_z = origin[2],
                                    .dir_x = direction[0],
                                    .dir_y = direction[1],
                                    .dir_z = direction[2],
                                    .tfar = INFINITY,
                                    .mask = UINT32_MAX},
                            .hit = {.geomID = RTC_INVALID_GEOMETRY_ID, .primID = GLPICK_NONE}};
#if HAVE_EMBREE == 4
    rtcIntersect1(scene, &ray, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &ray);
#endif
    *depth = ray.ray.tfar;
    return ray.hit.primID;
}

static uint32_t cast(const peer *embree, const float direction[3]) {
    float depth;
    return cast_from(embree->scene, embree->eye, direction, &depth);
}

static uint32_t pick(void *context, int turn) {
    const peer *embree = context;
    return cast(embree, embree->directions[turn]);
}

static void build(peer *embree, const mesh *torus) {
    if (embree->scene)
        rtcReleaseScene(embree->scene);
    embree->scene = rtcNewScene(embree->device);
    const bool refits = embree->quality == RTC_BUILD_QUALITY_REFIT;
    rtcSetSceneFlags(embree->scene, refits ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE);
    rtcSetSceneBuildQuality(embree->scene, refits ? RTC_BUILD_QUALITY_LOW : embree->quality);
    embree->geometry = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(embree->geometry, embree->quality);
    rtcSetSharedGeometryBuffer(embree->geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               embree->positions, 0, 12, torus->vertex_count);
    rtcSetSharedGeometryBuffer(embree->geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               torus->indices, 0, 12, torus->triangle_count);
    rtcCommitGeometry(embree->geometry);
    rtcAttachGeometry(embree->scene, embree->geometry);
    rtcReleaseGeometry(embree->geometry);
    rtcCommitScene(embree->scene);
}

static uint32_t build_and_pick(void *context, int turn) {
    peer *embree = context;
    build(embree, &embree->plan->torus);
    return pick(embree, turn);
}

static uint32_t move_and_pick(void *context, int turn) {
    peer *embree = context;
    float position[3];
    const uint32_t vertex = nudge(embree->plan, turn, position);
    memcpy(embree->positions + 3 * (size_t)vertex, position, sizeof position);
    rtcUpdateGeometryBuffer(embree->geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(embree->geometry);
    rtcCommitScene(embree->scene);
    return pick(embree, turn);
}

static void find_center(const mesh *torus, size_t face, double center[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        center[axis] = 0;
        for (size_t corner = 0; corner < 3; corner++)
            center[axis] +=
                torus->positions[3 * (size_t)torus->indices[3 * face + corner] + axis] / 3.0;
    }
}

static uint32_t cast_at_centers(void *context, int turn) {
    const peer *embree = context;
    uint32_t visible = 0;
    (void)turn;
    for (uint32_t i = 0; i < embree->box_count; i++) {
        double center[3];
        float direction[3];
        find_center(&embree->plan->torus, embree->box_faces[i], center);
        for (int axis = 0; axis < 3; axis++)
            direction[axis] = (float)(center[axis] - embree->eye[axis]);
        visible += cast(embree, direction) == embree->box_faces[i];
    }
    return visible;
}

static void prepare(peer *embree) {
    const course *plan = embree->plan;
    double world[3];
    require(glpick_unproject(&plan->still, (const double[]){0, 0, 0}, world, NULL) == GLPICK_OK,
            "the eye");
    for (int axis = 0; axis < 3; axis++)
        embree->eye[axis] = (float)world[axis];
    for (int i = 0; i < CLICKS; i++) {
        glpick_ray ray;
        require(glpick_cursor_ray(&plan->still, plan->clicks[i][0] + 0.5, plan->clicks[i][1] + 0.5,
                                  &ray, NULL) == GLPICK_OK,
                "a ray");
        for (int axis = 0; axis < 3; axis++)
            embree->directions[i][axis] = (float)ray.direction[axis];
    }
    embree->box_faces = allocate(plan->torus.triangle_count, sizeof *embree->box_faces);
    for (size_t face = 0; face < plan->torus.triangle_count && is_wanted("box"); face++) {
        double at[3];
        find_center(&plan->torus, face, world);
        require(glpick_project(&plan->still, world, at, NULL) == GLPICK_OK, "a centre");
        if (at[0] >= BOX_X && at[0] < BOX_X + BOX_SIDE && at[1] >= BOX_Y &&
            at[1] < BOX_Y + BOX_SIDE)
            embree->box_faces[embree->box_count++] = (uint32_t)face;
    }
}

void bench_embree(course *plan) {
    const mesh *torus = &plan->torus;
    peer *embree = allocate(1, sizeof *embree);
    embree->plan = plan;
    embree->positions = allocate(3 * torus->vertex_count + 1, sizeof(float));
    memcpy(embree->positions, torus->positions, 12 * torus->vertex_count);
    embree->device = rtcNewDevice(NULL);
    require(embree->device, "starting Embree");
    rtcSetDeviceMemoryMonitorFunction(embree->device, count_memory, embree);
    prepare(embree);

    embree->quality = RTC_BUILD_QUALITY_MEDIUM;
    build_and_pick(embree, 0);
    report_value("memory", "Embree", "bytes",
                 (double)atomic_load(&embree->bytes) / (double)torus->triangle_count);
    run_trial(&(trial){"ray", "Embree", pick, embree, CLICKS, torus, plan->still_faces});
    run_trial(&(trial){"box", "Embree", cast_at_centers, embree, 15, NULL, NULL});
    embree->quality = RTC_BUILD_QUALITY_LOW;
    run_trial(&(trial){"build", "Embree", build_and_pick, embree, 15, torus, plan->still_faces});
    embree->quality = RTC_BUILD_QUALITY_REFIT;
    build_and_pick(embree, 0);
    run_trial(&(trial){"move", "Embree", move_and_pick, embree, 100, torus, plan->still_faces});

    rtcReleaseScene(embree->scene);
    rtcReleaseDevice(embree->device);
    free(embree->positions);
    free(embree->box_faces);
    free(embree);
}

/* Single rays, which are made into floats beforehand. Threads take them a block at a time. */
typedef struct ray_job {
    RTCScene scene;
    float (*rays)[2][3], *depths;
    uint32_t *faces;
    size_t count;
    int threads;
    atomic_size_t taken;
} ray_job;

/* glpick has the same limit. */
enum { MOST_THREADS = 16, BLOCK_RAYS = 1024 };

static void *cast_blocks(void *context) {
    ray_job *job = context;
    for (size_t first; (first = atomic_fetch_add(&job->taken, BLOCK_RAYS)) < job->count;)
        for (size_t i = first; i < first + BLOCK_RAYS && i < job->count; i++)
            job->faces[i] =
                cast_from(job->scene, job->rays[i][0], job->rays[i][1], &job->depths[i]);
    return NULL;
}

static uint32_t cast_all(void *context, int turn) {
    ray_job *job = context;
    pthread_t threads[MOST_THREADS];
    const int count = job->threads < MOST_THREADS ? job->threads : MOST_THREADS;
    (void)turn;
    atomic_store(&job->taken, 0);
    for (int i = 1; i < count; i++)
        require(pthread_create(&threads[i], NULL, cast_blocks, job) == 0, "starting a thread");
    cast_blocks(job);
    for (int i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    return (uint32_t)job->count;
}

void bench_embree_rays(const mesh *torus, const ray_set *set) {
    peer *embree = allocate(1, sizeof *embree);
    embree->positions = torus->positions;
    embree->quality = RTC_BUILD_QUALITY_MEDIUM;
    embree->device = rtcNewDevice(NULL);
    require(embree->device, "starting Embree");
    build(embree, torus);
    ray_job job = {.scene = embree->scene,
                   .rays = allocate(set->count, sizeof *job.rays),
                   .depths = allocate(set->count, sizeof *job.depths),
                   .faces = allocate(set->count, sizeof *job.faces),
                   .count = set->count,
                   .threads = 1};
    for (size_t i = 0; i < 3 * set->count; i++) {
        job.rays[i / 3][0][i % 3] = (float)set->origins[i];
        job.rays[i / 3][1][i % 3] = (float)set->directions[i];
    }
    run_trial(&(trial){set->work, "Embree", cast_all, &job, MANY_TURNS, NULL, NULL});
    cpu_set_t cores;
    require(sched_getaffinity(0, sizeof cores, &cores) == 0, "counting the cores");
    job.threads = CPU_COUNT(&cores);
    run_trial(&(trial){set->work, "Embree, all cores", cast_all, &job, MANY_TURNS, NULL, NULL});
    size_t agreeing = 0;
    for (size_t i = 0; i < set->count; i++)
        agreeing += job.faces[i] == (uint32_t)set->faces[i];
    report_agreement(set->work, "Embree", agreeing, set->count);

    free(job.rays);
    free(job.depths);
    free(job.faces);
    rtcReleaseScene(embree->scene);
    rtcReleaseDevice(embree->device);
    free(embree);
}
