/* A sample of the primitives' corners is grouped by leader clustering, and a small cluster that
 * outweighs the others is the candidate. A sample cannot tell a stray point from a ground plane of
 * two faces, since it misses both. A candidate is therefore confirmed by a survey of what lies
 * outside it, which reads only the meshes that are too large to judge by their AABB. */
#include "common/main_part.h"

#include "base/flat_matrix.h"
#include "common/primitive.h"

#include <stdlib.h>

/* Something is a speck if its diagonal is below this share of the scene's: about 20 pixels. */
#define SPECK_SHARE (1.0 / 40)
/* A cluster is a candidate only with this share of the sample. Points need more than faces and
 * lines do, because a few strays can span more space than the whole scan. */
#define MIN_MESH_SHARE 0.01
#define MIN_CLOUD_SHARE 0.25
/* The share of the candidates' weight that the main part needs. One of two equal parts has it, and
 * one of three does not. */
#define MIN_WEIGHT_SHARE 0.4
/* Outlying points are strays, however they are spread, up to this share of all primitives. */
#define MAX_STRAY_SHARE 0.01
/* If more than this share of the primitives are spikes, they are the shape, as of a needle. */
#define MAX_SPIKE_SHARE 0.1
#define GOLDEN_RATIO 0.6180339887498949

enum {
    SAMPLED_PRIMITIVES = 2048,
    SAMPLED_CORNERS = 4,   /* of each primitive */
    MIN_CLOUD_SAMPLES = 8, /* fewer points are markers, and not a model */
    MAX_CLUSTERS = 128,
    MAX_OUTLYING_SPECKS = 16, /* more of them make a picture of their own */
    MAX_ROUNDS = 4,           /* each round sheds the outliers of one order of distance */
    MAX_SURVEYED_VERTICES = 1 << 27,
    VERTICES_PER_READ = 512,
    DIMENSIONS = 3
};

typedef struct cluster {
    gp_aabb box;
    size_t count;
    bool has_mesh; /* a corner of a face or a line is in it */
} cluster;

typedef struct clustering {
    cluster items[MAX_CLUSTERS];
    size_t count, members;
    bool overflowed;
} clustering;

/* One round of the search. */
typedef struct search {
    glpick_scene *scene;
    gp_aabb bounds; /* what lies outside these was shed by an earlier round */
    double speck, primitive_count;
    number_list corners;
    clustering sample, outlying_meshes, outlying_points;
    gp_aabb reach; /* what lies inside this belongs to the main part */
    uint64_t surveyed_vertices, spikes;
    main_part result;
} search;

typedef struct instance_view {
    glpick_object object;
    glpick_object_info info;
    gp_affine to_world;
} instance_view;

static gp_aabb overlap(gp_aabb a, gp_aabb b) {
    return (gp_aabb){gp_upper(a.min, b.min), gp_lower(a.max, b.max)};
}

static bool contains(const gp_aabb *box, gp_vec3 p) {
    return p.x >= box->min.x && p.x <= box->max.x && p.y >= box->min.y && p.y <= box->max.y &&
           p.z >= box->min.z && p.z <= box->max.z;
}

static bool has_size(gp_aabb box) {
    return box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z &&
           gp_aabb_diagonal(box) > 0;
}

static void cluster_add(clustering *all, gp_aabb box, bool of_mesh, double max_diagonal) {
    all->members++;
    if (all->overflowed)
        return;
    for (cluster *at = all->items; at < all->items + all->count; at++) {
        const gp_aabb joined = gp_aabb_join(at->box, box);
        if (gp_aabb_diagonal(joined) <= max_diagonal) {
            *at = (cluster){joined, at->count + 1, at->has_mesh || of_mesh};
            return;
        }
    }
    all->overflowed = all->count == MAX_CLUSTERS;
    if (!all->overflowed)
        all->items[all->count++] = (cluster){box, 1, of_mesh};
}

/* False for an object that shows nothing. */
static bool view_object(glpick_scene *scene, uint32_t number, instance_view *view) {
    glpick_style style = {GLPICK_SIZED(glpick_style)};
    *view = (instance_view){.object = glpick_scene_object(scene, number),
                            .info = {GLPICK_SIZED(glpick_object_info)}};
    return glpick_object_get_info(scene, view->object, &view->info) >= 0 &&
           glpick_object_get_style(scene, view->object, &style) >= 0 &&
           !(style.flags & GLPICK_HIDDEN) && view->info.local_min[0] <= view->info.local_max[0];
}

static bool view_instance(glpick_scene *scene, uint32_t instance, instance_view *view) {
    double matrix[16];
    if (glpick_object_get_matrix(scene, view->object, instance, matrix) < 0)
        return false;
    view->to_world = gp_affine_load(matrix);
    return !gp_is_collapsed(&view->to_world);
}

static gp_vec3 world_position(const search *s, const instance_view *view, uint32_t vertex) {
    double xyz[3] = {0};
    glpick_object_get_positions(s->scene, view->object, vertex, 1, xyz);
    return gp_apply(&view->to_world, gp_vec3_load(xyz));
}

static double count_primitives(glpick_scene *scene) {
    double total = 0;
    instance_view view;
    for (uint32_t i = 0; i < glpick_scene_object_count(scene); i++)
        if (view_object(scene, i, &view))
            for (int d = 0; d < DIMENSIONS; d++)
                total += (double)view.info.instance_count * view.info.primitive_counts[d];
    return total;
}

static void sample_primitive(search *s, instance_view *view, int dimension, uint64_t number) {
    const uint32_t count = view->info.primitive_counts[dimension];
    if (!view_instance(s->scene, (uint32_t)(number / count), view) ||
        !list_primitive_vertices(&s->corners, s->scene, view->object, (glpick_dimension)dimension,
                                 (uint32_t)(number % count)))
        return;
    for (size_t i = 0; i < s->corners.count && i < SAMPLED_CORNERS; i++) {
        const gp_vec3 at = world_position(s, view, s->corners.items[i]);
        if (contains(&s->bounds, at))
            cluster_add(&s->sample, (gp_aabb){at, at}, dimension != GLPICK_DIMENSION_POINT,
                        s->speck);
    }
}

/* The place of a sample among all primitives. The sampling is stratified, with a jitter that keeps
 * it from falling in step with a scan's rows or with instances. */
static double sample_place(const search *s, size_t sample) {
    const double step = fmax(1, s->primitive_count / (double)SAMPLED_PRIMITIVES);
    return floor(step * ((double)sample + fmod((double)sample * GOLDEN_RATIO, 1)));
}

static void take_sample(search *s) {
    size_t taken = 0;
    double first = 0;
    instance_view view;
    for (uint32_t i = 0; i < glpick_scene_object_count(s->scene) && !s->sample.overflowed; i++) {
        if (!view_object(s->scene, i, &view))
            continue;
        for (int d = 0; d < DIMENSIONS; d++) {
            const double end =
                first + (double)view.info.instance_count * view.info.primitive_counts[d];
            for (; !s->sample.overflowed && sample_place(s, taken) < end; taken++)
                sample_primitive(s, &view, d, (uint64_t)(sample_place(s, taken) - first));
            first = end;
        }
    }
}

/* Both detail and area count, so a model outweighs a smaller marker with as many faces. */
static double weight_of(const cluster *group, size_t sample_size) {
    const double share = (double)group->count / (double)sample_size;
    const bool is_candidate = group->has_mesh
                                  ? share >= MIN_MESH_SHARE
                                  : share >= MIN_CLOUD_SHARE && group->count >= MIN_CLOUD_SAMPLES;
    return is_candidate ? share * pow(gp_aabb_diagonal(group->box), 2) : 0;
}

static const cluster *choose_candidate(const clustering *sample) {
    const cluster *best = NULL;
    double most = 0, total = 0;
    for (size_t i = 0; i < sample->count && !sample->overflowed; i++) {
        const double weight = weight_of(&sample->items[i], sample->members);
        total += weight;
        if (weight > most) {
            most = weight;
            best = &sample->items[i];
        }
    }
    return most >= MIN_WEIGHT_SHARE * total ? best : NULL;
}

/* Records something outside the main part. False if it shows that the scene is an ordinary one. */
static bool add_outlier(search *s, gp_aabb box, bool of_mesh) {
    if (!contains(&s->bounds, box.min) && !contains(&s->bounds, box.max) && s->result.found)
        return true;
    s->result.outliers = gp_aabb_join(s->result.outliers, box);
    cluster_add(of_mesh ? &s->outlying_meshes : &s->outlying_points, box, of_mesh, s->speck);
    const bool few_points =
        (double)s->outlying_points.members <= MAX_STRAY_SHARE * s->primitive_count;
    return gp_aabb_diagonal(box) <= s->speck &&
           s->outlying_meshes.count + (few_points ? 0 : s->outlying_points.count) <=
               MAX_OUTLYING_SPECKS;
}

/* A face that leaves the main part for a single point is a spike to a stray vertex, and counts as
 * that point. A line does not, since it shows at any length. */
static bool survey_primitive(search *s, const instance_view *view, const bool *is_outside) {
    const number_list *corners = &s->corners;
    gp_aabb outside = gp_aabb_empty(), whole = outside;
    bool leaves = false;
    for (size_t i = 0; i < corners->count; i++)
        leaves |= is_outside[corners->items[i]];
    if (!leaves)
        return true;
    for (size_t i = 0; i < corners->count; i++) {
        const gp_vec3 at = world_position(s, view, corners->items[i]);
        whole = gp_aabb_with(whole, at);
        if (is_outside[corners->items[i]])
            outside = gp_aabb_with(outside, at);
    }
    const bool is_point = !has_size(outside) && corners->count != 2;
    s->spikes += is_point && has_size(whole);
    return (double)s->spikes <= MAX_SPIKE_SHARE * s->primitive_count &&
           add_outlier(s, is_point ? outside : whole, !is_point);
}

static void classify_vertices(search *s, const instance_view *view, bool *is_outside) {
    double xyz[3 * VERTICES_PER_READ] = {0};
    const size_t total = view->info.vertex_count;
    for (size_t first = 0; first < total; first += VERTICES_PER_READ) {
        const size_t count = total - first < VERTICES_PER_READ ? total - first : VERTICES_PER_READ;
        glpick_object_get_positions(s->scene, view->object, first, count, xyz);
        for (size_t i = 0; i < count; i++) {
            const gp_vec3 at = gp_apply(&view->to_world, gp_vec3_load(&xyz[3 * i]));
            if (contains(&s->result.box, at))
                continue;
            is_outside[first + i] = !contains(&s->reach, at);
            if (!is_outside[first + i])
                s->result.box = gp_aabb_with(s->result.box, at);
        }
    }
}

static bool survey_instance(search *s, const instance_view *view) {
    const gp_aabb box =
        gp_apply_aabb(&view->to_world, gp_aabb_load(view->info.local_min, view->info.local_max));
    if (contains(&s->reach, box.min) && contains(&s->reach, box.max)) {
        s->result.box = gp_aabb_join(s->result.box, box);
        return true;
    }
    if (gp_aabb_diagonal(box) <= s->speck && !has_size(overlap(box, s->reach)))
        return add_outlier(s, box, true);
    s->surveyed_vertices += view->info.vertex_count;
    if (s->surveyed_vertices > MAX_SURVEYED_VERTICES)
        return false;
    bool *is_outside = calloc(view->info.vertex_count, sizeof *is_outside);
    if (!is_outside)
        return false;
    classify_vertices(s, view, is_outside);
    bool specks = true;
    for (int d = 0; d < DIMENSIONS; d++)
        for (uint32_t i = 0; specks && i < view->info.primitive_counts[d]; i++)
            specks = list_primitive_vertices(&s->corners, s->scene, view->object,
                                             (glpick_dimension)d, i) &&
                     survey_primitive(s, view, is_outside);
    free(is_outside);
    return specks;
}

/* Whether all that lies outside the candidate is specks. The sample misses the model's extremes, so
 * whatever is within one diagonal of the candidate joins it. */
static bool survey(search *s, gp_aabb candidate) {
    const double size = gp_aabb_diagonal(candidate);
    const gp_vec3 margin = {size, size, size};
    s->reach = (gp_aabb){gp_sub(candidate.min, margin), gp_add(candidate.max, margin)};
    s->result.box = candidate;
    instance_view view;
    for (uint32_t i = 0; i < glpick_scene_object_count(s->scene); i++) {
        if (!view_object(s->scene, i, &view))
            continue;
        for (uint32_t instance = 0; instance < view.info.instance_count; instance++)
            if (view_instance(s->scene, instance, &view) && !survey_instance(s, &view))
                return false;
    }
    return s->outlying_meshes.members + s->outlying_points.members > 0;
}

main_part main_part_find(glpick_scene *scene) {
    main_part part = {.outliers = gp_aabb_empty()};
    double min[3], max[3];
    if (!glpick_scene_bounds(scene, min, max))
        return (main_part){0};
    part.box = gp_aabb_load(min, max);
    const double primitive_count = count_primitives(scene);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        search s = {.scene = scene,
                    .bounds = part.box,
                    .speck = SPECK_SHARE * gp_aabb_diagonal(part.box),
                    .primitive_count = primitive_count,
                    .result = part};
        take_sample(&s);
        const cluster *candidate = choose_candidate(&s.sample);
        const bool confirmed = candidate && survey(&s, candidate->box);
        GP_RELEASE(NULL, s.corners);
        if (!confirmed)
            break;
        part = s.result;
        part.found = true;
    }
    return part.found ? part : (main_part){0};
}

gp_aabb main_part_within(const main_part *part, gp_aabb bounds) {
    const gp_aabb shared = overlap(part->box, bounds);
    return part->found && has_size(shared) ? shared : bounds;
}
