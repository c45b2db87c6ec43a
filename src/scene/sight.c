#include "scene/sight.h"

/* Past this many corners, a face's normal is taken from one of its triangles. */
enum { SUMMED_CORNERS = 16 };

/* Moves a plane out by what rounding may do, so that what lies exactly on it is kept. */
static void add_plane(gp_sight *sight, gp_plane plane) {
    const gp_camera *camera = &sight->camera;
    const double per_unit = gp_length(gp_pull_back(plane, &camera->to_sight).normal);
    plane.offset += per_unit * camera->depth_noise + 1e-12 * fabs(plane.offset);
    if (camera->perspective)
        plane.normal.z += 1e-12 * per_unit;
    else
        plane.offset += 1e-12 * per_unit * camera->height_per_w;
    sight->planes[sight->plane_count++] = plane;
}

static gp_aabb scene_box(const glpick_scene *scene) {
    const gp_tree *trees[2] = {&scene->layout.settled, &scene->layout.recent};
    gp_aabb box = gp_aabb_empty();
    for (int i = 0; i < 2; i++)
        if (trees[i]->node_count)
            box = gp_aabb_join(box, trees[i]->box);
    return box;
}

static void find_depth_range(gp_sight *sight, gp_aabb world) {
    const gp_camera *camera = &sight->camera;
    const gp_aabb box = gp_apply_aabb(&camera->to_sight, world);
    const double margin = 16 * gp_depth_tie(camera, gp_max(fabs(box.min.z), fabs(box.max.z)));
    double nearest = HUGE_VAL, farthest = -HUGE_VAL;
    for (int corner = 0; corner < 4; corner++) {
        const gp_vec2 pixel = {corner & 1 ? camera->width : 0, corner & 2 ? camera->height : 0};
        double low = -HUGE_VAL, high = HUGE_VAL;
        gp_clip_sight_line(camera, pixel, sight->planes[0], &low, &high);
        gp_clip_sight_line(camera, pixel, sight->planes[1], &low, &high);
        nearest = gp_min(nearest, low);
        farthest = gp_max(farthest, high);
    }
    sight->min_depth = gp_max(nearest, box.min.z - margin);
    sight->max_depth = gp_min(farthest, box.max.z + margin);
    /* An oblique near plane need not keep the eye's own plane out of view. */
    if (camera->perspective && !(nearest > 0)) {
        const double least = 1e-9 * fabs(box.max.z);
        sight->min_depth = gp_max(sight->min_depth, least);
        sight->planes[sight->plane_count++] = (gp_plane){{0, 0, 1}, -least};
    }
}

static bool keeps_box(gp_plane plane, gp_aabb box) {
    return gp_plane_at(plane, gp_aabb_center(box)) >
           gp_dot(gp_abs(plane.normal), gp_aabb_size(box)) * 0.500001;
}

void gp_sight_begin(gp_sight *sight, const glpick_scene *scene, uint64_t layers, uint32_t flags) {
    const gp_camera *camera = &sight->camera;
    sight->scene = scene;
    sight->layers = layers ? layers : UINT64_MAX;
    sight->pass_blended = flags & GLPICK_PASS_BLENDED;
    sight->occluder = (gp_occluder){NULL, NULL};
    sight->plane_count = 0;
    add_plane(sight, camera->near_plane);
    add_plane(sight, camera->far_plane);
    const gp_aabb world = scene_box(scene);
    sight->min_depth = sight->max_depth = 1;
    sight->scene_size = 0;
    if (!gp_aabb_is_empty(world)) {
        sight->scene_size = gp_length(gp_aabb_size(world));
        find_depth_range(sight, world);
    }
    for (int i = 0; i < scene->clip_plane_count; i++)
        add_plane(sight, gp_pull_back(scene->clip_planes[i], &camera->to_world));
    sight->depth_plane_count = sight->plane_count;
    sight->cuts_in_depth = false;
    for (int i = 0; i < sight->plane_count; i++)
        sight->cuts_in_depth |=
            !keeps_box(gp_pull_back(sight->planes[i], &camera->to_sight), world);
    if (camera->width > 0) {
        const double slack = camera->slack_px;
        gp_screen_rectangle(camera, (gp_vec2){-slack, -slack},
                            (gp_vec2){camera->width + slack, camera->height + slack},
                            sight->planes + sight->plane_count);
        sight->plane_count += 4;
    }
}

gp_site gp_site_of(const gp_sight *sight, const gp_object *object, uint32_t instance) {
    const gp_affine to_world = gp_object_to_world(object, instance);
    gp_site site = {object, object->mesh, instance, gp_compose(&sight->camera.to_sight, &to_world),
                    0};
    if (object->style.cull != GLPICK_CULL_NONE) {
        const bool mirrored = gp_determinant(&site.to_sight) < 0;
        site.culled_facing = mirrored == (object->style.cull == GLPICK_CULL_FRONT) ? 1 : -1;
    }
    return site;
}

gp_probe gp_window_probe(const gp_sight *sight, gp_vec2 center, gp_vec2 half_size,
                         double reach_px) {
    return (gp_probe){.center = center,
                      .half_size = half_size,
                      .reach_px = reach_px,
                      .min_depth = sight->min_depth,
                      .max_depth = sight->max_depth};
}

gp_probe gp_ray_probe(const gp_sight *sight, gp_vec2 pixel) {
    gp_probe probe = gp_window_probe(sight, pixel, (gp_vec2){0, 0}, 0);
    for (int i = 0; sight->cuts_in_depth && i < sight->depth_plane_count; i++)
        gp_clip_sight_line(&sight->camera, pixel, sight->planes[i], &probe.min_depth,
                           &probe.max_depth);
    return probe;
}

typedef struct walk {
    const gp_sight *sight;
    const gp_probe *probe;
    unsigned dimensions;
    gp_pieces_fn visit;
    void *context;
    gp_site site;
    glpick_dimension dimension;
} walk;

static bool visit_pieces(void *context, const uint32_t *pieces, uint32_t count) {
    const walk *state = context;
    /* A large mesh's vertices are not in the cache. Asked for together, they arrive together. */
    const gp_mesh *mesh = state->site.mesh;
    const gp_part *part = &mesh->parts[state->dimension];
    for (uint32_t i = 0; part->corners && part->size && i < count; i++) {
        const uint32_t *corners =
            part->corners + (size_t)gp_piece_primitive(part, pieces[i]) * part->size;
        gp_prefetch(mesh->positions + corners[0] * mesh->stride);
        gp_prefetch(mesh->positions + corners[part->size - 1] * mesh->stride);
    }
    return state->visit(state->context, &state->site, state->dimension, pieces, count);
}

static bool visit_placements(void *context, const uint32_t *placements, uint32_t count) {
    walk *state = context;
    const glpick_scene *scene = state->sight->scene;
    for (uint32_t i = 0; i < count; i++) {
        const gp_placement placement = scene->layout.placements.items[placements[i]];
        if (placement.object == GLPICK_NONE)
            continue;
        const gp_object *object = &scene->objects.items[placement.object];
        if (!gp_sight_sees(state->sight, object))
            continue;
        state->site = gp_site_of(state->sight, object, placement.instance);
        for (unsigned dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
            state->dimension = (glpick_dimension)dimension;
            if (state->dimensions >> dimension & 1 &&
                !gp_tree_probe(&object->mesh->parts[dimension].tree, &state->sight->camera,
                               &state->site.to_sight, state->probe, visit_pieces, state))
                return false;
        }
    }
    return true;
}

bool gp_walk_placements(const gp_sight *sight, const gp_probe *probe, gp_leaf_fn visit,
                        void *context) {
    const gp_layout *layout = &sight->scene->layout;
    const gp_camera *camera = &sight->camera;
    if (layout->placements.count == 1)
        return visit(context, &(uint32_t){0}, 1);
    return gp_tree_probe(&layout->settled, camera, &camera->to_sight, probe, visit, context) &&
           gp_tree_probe(&layout->recent, camera, &camera->to_sight, probe, visit, context);
}

bool gp_walk(const gp_sight *sight, const gp_probe *probe, unsigned dimensions, gp_pieces_fn visit,
             void *context) {
    walk state;
    state.sight = sight;
    state.probe = probe;
    state.dimensions = dimensions;
    state.visit = visit;
    state.context = context;
    return gp_walk_placements(sight, probe, visit_placements, &state);
}

/* Zero for a triangle whose area is only rounding. */
static gp_vec3 piece_normal(const gp_mesh *mesh, uint32_t piece) {
    uint32_t vertices[3];
    gp_piece_vertices(&mesh->parts[GLPICK_DIMENSION_FACE], piece, vertices);
    const gp_vec3 first = gp_mesh_position(mesh, vertices[0]);
    const gp_vec3 a = gp_sub(gp_mesh_position(mesh, vertices[1]), first);
    const gp_vec3 b = gp_sub(gp_mesh_position(mesh, vertices[2]), first);
    const gp_vec3 normal = gp_cross(a, b);
    return gp_largest(normal) > 1e-9 * gp_largest(a) * gp_largest(b) ? normal : (gp_vec3){0, 0, 0};
}

gp_vec3 gp_face_normal(const gp_mesh *mesh, uint32_t piece) {
    const gp_part *faces = &mesh->parts[GLPICK_DIMENSION_FACE];
    const uint32_t face = gp_piece_primitive(faces, piece);
    const uint32_t first = gp_first_piece(faces, face), end = gp_first_piece(faces, face + 1);
    const bool summed = gp_corner_count(faces, face) <= SUMMED_CORNERS;
    gp_vec3 normal = summed ? (gp_vec3){0, 0, 0} : piece_normal(mesh, piece);
    /* From the end, where ear clipping leaves its largest triangles. */
    for (uint32_t i = end; i > first && (summed || gp_largest(normal) == 0); i--)
        normal = gp_add(normal, piece_normal(mesh, i - 1));
    return normal;
}

/* A triangle of no area still carries edges of its face, so it faces as the face does. */
bool gp_sliver_is_culled(const gp_sight *sight, const gp_site *site, uint32_t piece,
                         gp_vec3 corner) {
    const gp_affine to_local = gp_inverse(&site->to_sight);
    const gp_plane plane =
        gp_pull_back((gp_plane){gp_face_normal(site->mesh, piece), 0}, &to_local);
    const double facing = gp_facing(&sight->camera, plane.normal, corner);
    return facing * gp_determinant(&site->to_sight) * site->culled_facing >= 0;
}
