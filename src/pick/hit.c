/* Fills the public record of an element. */
#include "pick/element.h"

#include "geometry/traversal.h"
#include "scene/large_faces.h"

/* The search of a large face looks a little past the best so far, so that rounding loses no tie. */
#define REACH_MARGIN (1 + 1e-9)

/* Works on any two points, in pixels or in the world, and gives the squared distance. */
static double to_segment(gp_vec3 from, gp_vec3 to) {
    const gp_vec3 along = gp_sub(to, from);
    const double length = gp_dot(along, along);
    const double t = length > 0 ? gp_clamp(-gp_dot(from, along) / length, 0, 1) : 0;
    const gp_vec3 nearest = gp_add(from, gp_scale(along, t));
    return gp_dot(nearest, nearest);
}

/* The nearest so far of a face's corners or sides. A tie goes to the first in the face. */
typedef struct nearest {
    double distance_squared;
    uint32_t corner;
} nearest;

typedef struct outline_search {
    const gp_camera *camera;
    const gp_mesh *mesh;
    const gp_piece *piece;
    gp_affine to_raster;
    gp_vec3 point;
    gp_traversal traversal; /* round the hit's pixel; nothing before `min_depth` is on screen */
    nearest vertex, edge;
} outline_search;

/* A point's offset from the hit: on screen, or for a ray cast, in the world. */
static gp_vec3 offset_of(const outline_search *search, gp_vec3 point) {
    if (search->camera->width == 0)
        return gp_sub(point, search->point);
    const gp_vec2 pixel = gp_to_pixel(search->camera, point), center = search->traversal.center;
    return (gp_vec3){pixel.x - center.x, pixel.y - center.y, 0};
}

/* The corner after the last is the first. */
static uint32_t vertex_at(const outline_search *search, uint32_t corner) {
    return gp_corner_vertex(&search->mesh->primitives[GLPICK_DIMENSION_FACE],
                            search->piece->first_corner +
                                (corner < search->piece->corner_count ? corner : 0));
}

typedef struct outline_corner {
    uint32_t number, vertex;
    gp_vec3 point, offset;
} outline_corner;

static inline outline_corner corner_at(const outline_search *search, uint32_t number) {
    const uint32_t vertex = vertex_at(search, number);
    const gp_vec3 point = gp_apply(&search->to_raster, gp_mesh_position(search->mesh, vertex));
    return (outline_corner){number, vertex, point, offset_of(search, point)};
}

static void offer(nearest *best, double distance_squared, uint32_t corner) {
    if (distance_squared < best->distance_squared ||
        (distance_squared == best->distance_squared && corner < best->corner))
        *best = (nearest){distance_squared, corner};
}

static inline void try_side(outline_search *search, const outline_corner *from,
                            const outline_corner *to) {
    const double least_depth = search->traversal.min_depth;
    const bool from_seen = from->point.z >= least_depth, to_seen = to->point.z >= least_depth;
    if (from_seen)
        offer(&search->vertex, gp_dot(from->offset, from->offset), from->number);
    if (from->vertex == to->vertex || !(from_seen || to_seen))
        return;
    gp_vec3 start = from->offset, end = to->offset;
    if (from_seen != to_seen) {
        start = from_seen ? start : end;
        end = offset_of(search,
                        gp_mix(from->point, to->point,
                               (least_depth - from->point.z) / (to->point.z - from->point.z)));
    }
    offer(&search->edge, to_segment(start, end), from->number);
}

/* The reach bounds distances on screen, and a ray cast's distances in the world are never less. */
static bool try_sides(void *data, const uint32_t *sides, uint32_t count) {
    outline_search *search = data;
    for (uint32_t i = 0; i < count; i++) {
        const outline_corner from = corner_at(search, sides[i]),
                             to = corner_at(search, sides[i] + 1);
        try_side(search, &from, &to);
    }
    search->traversal.reach_px =
        REACH_MARGIN * sqrt(gp_max(search->vertex.distance_squared, search->edge.distance_squared));
    return true;
}

static void find_nearest_vertex_and_edge(const gp_query_context *ctx, const gp_element *element,
                                         const gp_piece *piece, const gp_affine *to_world,
                                         glpick_hit *hit) {
    const gp_camera *camera = &ctx->camera;
    outline_search search = {camera,
                             element->object->mesh,
                             piece,
                             gp_compose(&camera->to_raster, to_world),
                             element->point.at,
                             {.center = gp_to_pixel(camera, element->point.at),
                              .reach_px = HUGE_VAL,
                              .min_depth = camera->perspective ? ctx->min_depth / 2 : -HUGE_VAL,
                              .max_depth = HUGE_VAL,
                              .nearest_first = true},
                             {HUGE_VAL, 0},
                             {HUGE_VAL, 0}};
    const gp_large_face *large = gp_large_face_of(search.mesh, piece->primitive);
    if (large) {
        gp_bvh_traverse(&large->sides, camera, &search.to_raster, &search.traversal, try_sides,
                        &search);
    } else {
        outline_corner from = corner_at(&search, 0);
        for (uint32_t i = 1; i <= piece->corner_count; i++) {
            const outline_corner to = corner_at(&search, i);
            try_side(&search, &from, &to);
            from = to;
        }
    }
    const bool has_edge = search.edge.distance_squared < HUGE_VAL;
    hit->nearest_vertex = vertex_at(&search, search.vertex.corner);
    hit->nearest_edge[0] = vertex_at(&search, search.edge.corner);
    hit->nearest_edge[1] = vertex_at(&search, search.edge.corner + has_edge);
}

gp_vec3 gp_front_normal(const gp_object *object, const gp_affine *to_world,
                        const gp_vec3 local[3]) {
    const gp_vec3 normal = gp_cross(gp_apply_linear(to_world, gp_sub(local[1], local[0])),
                                    gp_apply_linear(to_world, gp_sub(local[2], local[0])));
    const bool flipped = (gp_determinant(to_world) < 0) != gp_is_clockwise(object);
    /* Adding zero turns -0 into 0. */
    return gp_add(gp_unit(gp_scale(normal, flipped ? -1 : 1)), (gp_vec3){0, 0, 0});
}

static void describe_face(const gp_element *element, const gp_piece *piece, const gp_vec3 local[3],
                          const gp_affine *to_world, glpick_hit *hit) {
    const gp_mesh *mesh = element->object->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    hit->vertex_count = piece->corner_count;
    for (uint32_t i = 0; i < piece->corner_count && i < 4; i++)
        hit->vertices[i] = gp_corner_vertex(faces, piece->first_corner + i);
    gp_vec3_store(hit->normal, gp_front_normal(element->object, to_world, local));
    for (int i = 0; i < 3; i++) {
        hit->weights[i] = element->point.weights[i];
        hit->weight_corners[i] = piece->corners[i];
    }
    hit->has_uv = mesh->uvs != NULL;
    if (mesh->uvs)
        gp_piece_uv_at(mesh, piece, element->point.weights, hit->uv);
}

/* Puts the host's own numbers in place of those of the mesh that was decoded from its draw. */
static void renumber(const gp_decoded *decoded, glpick_hit *hit) {
    uint32_t *const vertices[] = {&hit->vertices[0],     &hit->vertices[1],
                                  &hit->vertices[2],     &hit->nearest_vertex,
                                  &hit->nearest_edge[0], &hit->nearest_edge[1]};
    for (size_t i = 0; i < GP_COUNT_OF(vertices); i++)
        if (*vertices[i] != GLPICK_NONE)
            *vertices[i] = decoded->vertex_numbers[*vertices[i]];
    hit->object = (glpick_object){decoded->draw, 0};
    hit->instance = decoded->instance;
    hit->primitive = decoded->primitives[hit->primitive].number;
    if (decoded->fragments) {
        hit->vertex_count = 0;
        memset(hit->corners, 0, sizeof hit->corners);
        memset(hit->weights, 0, sizeof hit->weights);
        memset(hit->weight_corners, 0, sizeof hit->weight_corners);
    }
}

static void start_hit(const gp_element *element, glpick_kind kind, glpick_hit *hit) {
    *hit = (glpick_hit){.struct_size = hit->struct_size,
                        .kind = kind,
                        .object = element->object->handle,
                        .user_value = element->object->style.user_value,
                        .instance = element->instance,
                        .primitive = GLPICK_NONE,
                        .tag = GLPICK_NONE,
                        .vertices = {GLPICK_NONE, GLPICK_NONE, GLPICK_NONE, GLPICK_NONE},
                        .depth = element->point.at.z,
                        .distance_px = element->distance_px,
                        .snap = element->snap,
                        .nearest_vertex = GLPICK_NONE,
                        .nearest_edge = {GLPICK_NONE, GLPICK_NONE}};
}

void gp_bounds_hit(const gp_query_context *ctx, const gp_element *bounds, glpick_hit *hit) {
    start_hit(bounds, GLPICK_KIND_BOUNDS, hit);
    const gp_affine to_world = gp_object_to_world(bounds->object, bounds->instance);
    const gp_affine to_local = gp_inverse(&to_world);
    const gp_vec3 world = gp_apply(&ctx->camera.to_world, bounds->point.at);
    gp_vec3_store(hit->position, world);
    gp_vec3_store(hit->local_position, gp_apply(&to_local, world));
}

void gp_describe_element(const gp_element *element, bool with_corners, glpick_hit *hit) {
    const gp_object *object = element->object;
    const gp_piece piece = gp_element_piece(element);
    const gp_affine to_world = gp_object_to_world(object, element->instance);
    start_hit(element, gp_element_kind(element), hit);
    hit->primitive = piece.primitive;
    hit->dimension = element->piece_dimension;
    hit->tag = gp_primitive_tag(&object->mesh->primitives[hit->dimension], piece.primitive);
    gp_vec3 corners[3], local;
    for (int i = 0; i < 3; i++)
        corners[i] = gp_mesh_position(object->mesh, piece.vertices[i]);
    if (element->dimension == GLPICK_DIMENSION_FACE) {
        local = element->snap ? gp_face_center(object->mesh, piece.primitive)
                              : gp_blend(corners, element->point.weights);
        describe_face(element, &piece, corners, &to_world, hit);
    } else {
        const uint32_t from = element->corner, to = gp_next_corner(from);
        const bool edge = element->dimension == GLPICK_DIMENSION_LINE;
        local = gp_mix(corners[from], corners[to], edge ? element->point.weights[to] : 0);
        hit->vertex_count = edge ? 2 : 1;
        hit->vertices[0] = piece.vertices[from];
        hit->vertices[1] = edge ? piece.vertices[to] : GLPICK_NONE;
    }
    gp_vec3_store(hit->local_position, local);
    gp_vec3_store(hit->position, gp_apply(&to_world, local));
    for (uint32_t i = 0; with_corners && i < hit->vertex_count && i < GP_COUNT_OF(hit->corners);
         i++)
        gp_vec3_store(hit->corners[i],
                      gp_apply(&to_world, gp_mesh_position(object->mesh, hit->vertices[i])));
}

void gp_element_hit(const gp_query_context *ctx, const gp_element *element, glpick_hit *hit) {
    const gp_camera *camera = &ctx->camera;
    const gp_object *object = element->object;
    const gp_vec3 at = element->point.at;
    gp_describe_element(element, true, hit);
    hit->window_depth = gp_plane_at(camera->window_depth, at) / gp_camera_w(camera, at.z);
    if (element->dimension == GLPICK_DIMENSION_FACE) {
        const gp_piece piece = gp_element_piece(element);
        const gp_affine to_world = gp_object_to_world(object, element->instance);
        const gp_vec3 sight =
            gp_apply_linear(&camera->to_world, gp_ray_step(camera, gp_to_pixel(camera, at)));
        hit->back_facing = gp_dot(gp_vec3_load(hit->normal), sight) > 0;
        find_nearest_vertex_and_edge(ctx, element, &piece, &to_world, hit);
    }
    if (object->decoded)
        renumber(object->decoded, hit);
}
