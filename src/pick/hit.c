/* Fills the public record of an element. */
#include "pick/element.h"

/* Works on any two points, in pixels or in the world, and gives the squared distance. */
static double to_segment(gp_vec3 from, gp_vec3 to) {
    const gp_vec3 along = gp_sub(to, from);
    const double length = gp_dot(along, along);
    const double t = length > 0 ? gp_clamp(-gp_dot(from, along) / length, 0, 1) : 0;
    const gp_vec3 nearest = gp_add(from, gp_scale(along, t));
    return gp_dot(nearest, nearest);
}

typedef struct hit_place {
    const gp_query_context *ctx;
    gp_vec3 point;
    gp_vec2 pixel;
} hit_place;

/* A point's offset from the hit: on screen, or for a ray cast, in the world. */
static gp_vec3 offset_of(const hit_place *from, gp_vec3 point) {
    const gp_camera *camera = &from->ctx->camera;
    if (camera->width == 0)
        return gp_sub(point, from->point);
    const gp_vec2 pixel = gp_to_pixel(camera, point);
    return (gp_vec3){pixel.x - from->pixel.x, pixel.y - from->pixel.y, 0};
}

static void find_nearest_vertex_and_edge(const gp_query_context *ctx, const gp_element *element,
                                         const gp_piece *piece, const gp_affine *to_world,
                                         glpick_hit *hit) {
    const gp_camera *camera = &ctx->camera;
    const gp_mesh *mesh = element->object->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    const gp_affine to_raster = gp_compose(&camera->to_raster, to_world);
    const hit_place from = {ctx, element->point.at, gp_to_pixel(camera, element->point.at)};
    /* What is nearer than this has no place on screen. */
    const double least_depth = camera->perspective ? ctx->min_depth / 2 : -HUGE_VAL;
    double vertex_best = HUGE_VAL, edge_best = HUGE_VAL;
    uint32_t vertex = gp_corner_vertex(faces, piece->first_corner);
    gp_vec3 point = gp_apply(&to_raster, gp_mesh_position(mesh, vertex));
    gp_vec3 offset = offset_of(&from, point);
    hit->nearest_vertex = hit->nearest_edge[0] = hit->nearest_edge[1] = vertex;
    for (uint32_t i = 1; i <= piece->corner_count; i++) {
        const uint32_t next =
            gp_corner_vertex(faces, piece->first_corner + (i < piece->corner_count ? i : 0));
        const gp_vec3 next_point = gp_apply(&to_raster, gp_mesh_position(mesh, next));
        const gp_vec3 next_offset = offset_of(&from, next_point);
        const bool seen = point.z >= least_depth, next_seen = next_point.z >= least_depth;
        if (seen && gp_dot(offset, offset) < vertex_best) {
            vertex_best = gp_dot(offset, offset);
            hit->nearest_vertex = vertex;
        }
        double distance = seen && next_seen ? to_segment(offset, next_offset) : HUGE_VAL;
        if (seen != next_seen) {
            const gp_vec3 cut =
                gp_mix(point, next_point, (least_depth - point.z) / (next_point.z - point.z));
            distance = to_segment(seen ? offset : next_offset, offset_of(&from, cut));
        }
        if (distance < edge_best && vertex != next) {
            edge_best = distance;
            hit->nearest_edge[0] = vertex;
            hit->nearest_edge[1] = next;
        }
        vertex = next;
        point = next_point;
        offset = next_offset;
    }
}

static void describe_face(const gp_element *element, const gp_piece *piece, const gp_vec3 local[3],
                          const gp_affine *to_world, glpick_hit *hit) {
    const gp_mesh *mesh = element->object->mesh;
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    hit->vertex_count = piece->corner_count;
    for (uint32_t i = 0; i < piece->corner_count && i < 4; i++)
        hit->vertices[i] = gp_corner_vertex(faces, piece->first_corner + i);
    const gp_vec3 normal = gp_cross(gp_apply_linear(to_world, gp_sub(local[1], local[0])),
                                    gp_apply_linear(to_world, gp_sub(local[2], local[0])));
    const bool flipped = (gp_determinant(to_world) < 0) != gp_is_clockwise(element->object);
    const gp_vec3 front = gp_unit(gp_scale(normal, flipped ? -1 : 1));
    /* Adding zero turns -0 into 0. */
    gp_vec3_store(hit->normal, gp_add(front, (gp_vec3){0, 0, 0}));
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

void gp_element_hit(const gp_query_context *ctx, const gp_element *element, glpick_hit *hit) {
    const gp_camera *camera = &ctx->camera;
    const gp_object *object = element->object;
    const gp_piece piece = gp_element_piece(element);
    const gp_affine to_world = gp_object_to_world(object, element->instance);
    const gp_vec3 at = element->point.at;
    start_hit(element, gp_element_kind(element), hit);
    hit->primitive = piece.primitive;
    hit->dimension = element->piece_dimension;
    hit->tag = gp_primitive_tag(&object->mesh->primitives[hit->dimension], piece.primitive);
    hit->window_depth = gp_plane_at(camera->window_depth, at) / gp_camera_w(camera, at.z);
    gp_vec3 corners[3], local;
    for (int i = 0; i < 3; i++)
        corners[i] = gp_mesh_position(object->mesh, piece.vertices[i]);
    if (element->dimension == GLPICK_DIMENSION_FACE) {
        local = gp_blend(corners, element->point.weights);
        describe_face(element, &piece, corners, &to_world, hit);
        find_nearest_vertex_and_edge(ctx, element, &piece, &to_world, hit);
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
    if (object->decoded)
        renumber(object->decoded, hit);
}
