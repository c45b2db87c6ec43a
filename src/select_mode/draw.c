/* Draws in selection mode: a scene's object through its BVHs, or arrays one primitive at a time.
 * Hits are gathered first and recorded last, so that a draw that fails changes nothing. */
#include "geometry/draw_modes.h"
#include "geometry/triangulate.h"
#include "scene/assemble.h"
#include "scene/mesh_build.h"
#include "scene/placement.h"
#include "scene/scene.h"
#include "select_mode/volume.h"

typedef struct draw_state {
    glpick_selector *selector;
    uint32_t flags;
    const gp_mesh *mesh;
    uint32_t instance, dimension;
    gp_pick_volume volume;
} draw_state;

static bool is_drawn(const glpick_selector *selector, const glpick_style *style) {
    return selector->camera.width > 0 && !(style->flags & (GLPICK_HIDDEN | GLPICK_UNPICKABLE));
}

static glpick_status begin(glpick_selector *selector, uint32_t flags) {
    if (!selector->has_view)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE,
                       "a draw needs a view: call glpick_selector_set_view first");
    selector->hits.count = 0;
    return gp_names_check(selector, flags);
}

/* False if memory runs out. */
static bool draw_piece(const draw_state *draw, uint32_t primitive, const gp_vec3 corners[3]) {
    glpick_selector *selector = draw->selector;
    gp_named_hit hit = {.instance = draw->flags ? draw->instance : 0};
    if (!gp_pick_volume_depths(&draw->volume, corners, (int)draw->dimension + 1, &hit.depths))
        return true;
    if (draw->flags & GLPICK_NAME_PRIMITIVES) {
        hit.dimension = draw->dimension;
        hit.primitive = primitive;
    } else if (selector->hits.count) {
        gp_named_hit *last = &selector->hits.items[selector->hits.count - 1];
        if (last->instance == hit.instance) {
            last->depths = gp_depth_range_join(last->depths, hit.depths);
            return true;
        }
    }
    return GP_PUSH(&selector->allocator, selector->hits, hit);
}

static bool draw_leaf(void *data, const uint32_t *pieces, uint32_t count) {
    const draw_state *draw = data;
    for (uint32_t i = 0; i < count; i++) {
        const gp_piece piece = gp_piece_of(&draw->mesh->primitives[draw->dimension], pieces[i]);
        gp_vec3 corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = gp_mesh_position(draw->mesh, piece.vertices[corner]);
        if (!draw_piece(draw, piece.primitive, corners))
            return false;
    }
    return true;
}

glpick_status glpick_selector_draw_object(glpick_selector *selector, glpick_object object,
                                          uint32_t flags) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (!selector->selecting)
        return GLPICK_OK;
    if (!selector->scene)
        return GP_FAIL(&selector->error, GLPICK_ERROR_STATE,
                       "the selector was made without a scene, so it has no objects");
    gp_object *found;
    GP_TRY(gp_scene_find(selector->scene, object, &found, &selector->error));
    GP_TRY(begin(selector, flags));
    GP_TRY(gp_scene_update_meshes(selector->scene, &selector->error));
    draw_state draw = {.selector = selector, .flags = flags, .mesh = found->mesh};
    const uint32_t instances = is_drawn(selector, &found->style) ? found->instance_count : 0;
    for (; draw.instance < instances; draw.instance++) {
        if (gp_instance_is_collapsed(found, draw.instance))
            continue;
        const gp_affine to_world = gp_object_to_world(found, draw.instance);
        gp_pick_volume_place(&draw.volume, selector, &to_world, found->style.cull);
        for (draw.dimension = 0; draw.dimension < GP_DIMENSIONS; draw.dimension++)
            if (!gp_bvh_visit(&draw.mesh->primitives[draw.dimension].bvh, draw.volume.planes,
                              draw.volume.plane_count, draw_leaf, &draw))
                return GP_FAIL_MEMORY(&selector->error);
    }
    gp_names_record_draw(selector, flags);
    return GLPICK_OK;
}

/* Only the positions in use are checked, since a program may draw many short ranges of one long
 * array. */
static glpick_status draw_primitive(const draw_state *draw, uint32_t primitive) {
    glpick_selector *selector = draw->selector;
    const gp_allocator *allocator = &selector->allocator;
    const gp_primitives *list = &draw->mesh->primitives[draw->dimension];
    const uint32_t first = gp_first_corner(list, primitive),
                   count = gp_corner_count(list, primitive);
    if (!GP_RESERVE(allocator, selector->corners, (size_t)count + 2))
        return GP_FAIL_MEMORY(&selector->error);
    gp_vec3 *corners = selector->corners.items;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = gp_corner_vertex(list, first + i);
        corners[i] = gp_mesh_position(draw->mesh, vertex);
        if (!gp_in_range(corners[i]))
            return GP_FAIL_ARGUMENT(&selector->error, "position %u is NaN, infinite or above 1e30",
                                    vertex);
    }
    if (count <= 3)
        return draw_piece(draw, primitive, corners) ? GLPICK_OK : GP_FAIL_MEMORY(&selector->error);
    if (!GP_RESERVE(allocator, selector->triangles, 3 * (size_t)count) ||
        !gp_triangulate(allocator, corners, count, selector->triangles.items))
        return GP_FAIL_MEMORY(&selector->error);
    for (size_t i = 0; i + 2 < count; i++) {
        const uint32_t *at = selector->triangles.items + 3 * i;
        if (!draw_piece(draw, primitive,
                        (gp_vec3[3]){corners[at[0]], corners[at[1]], corners[at[2]]}))
            return GP_FAIL_MEMORY(&selector->error);
    }
    return GLPICK_OK;
}

static glpick_status draw_instances(draw_state *draw, const gp_placement *placement,
                                    const glpick_style *style) {
    glpick_error *error = &draw->selector->error;
    const gp_matrices *instances = &placement->instances;
    gp_affine transform, instance = gp_affine_identity();
    GP_TRY(gp_read_transform(&placement->transform, &transform, error));
    for (; draw->instance < (instances->data ? placement->instance_count : 1); draw->instance++) {
        if (instances->data)
            GP_TRY(gp_read_instance(instances, draw->instance, draw->instance, &instance, error));
        const gp_affine to_world = gp_compose(&transform, &instance);
        if (!is_drawn(draw->selector, style) || gp_is_collapsed(&to_world))
            continue;
        gp_pick_volume_place(&draw->volume, draw->selector, &to_world, style->cull);
        for (uint32_t i = 0; i < draw->mesh->primitives[draw->dimension].count; i++)
            GP_TRY(draw_primitive(draw, i));
    }
    return GLPICK_OK;
}

/* Only the flags and the culling matter here. */
static glpick_status read_style(const glpick_style *given, glpick_style *style,
                                glpick_error *error) {
    *style = (glpick_style){0};
    if (given)
        GP_TRY(GP_STRUCT_READ(glpick_style, style, given, error));
    GP_CHECK_ENUM(style->cull, GLPICK_CULL_FRONT, "cull mode", error);
    return GLPICK_OK;
}

/* Gives a mesh that borrows the positions and has no primitives yet. */
static glpick_status read_arrays(const glpick_mesh_desc *desc, gp_mesh *mesh,
                                 gp_placement *placement, glpick_error *error) {
    GP_TRY(gp_check_draw(desc, error));
    GP_TRY(gp_placement_of_mesh(desc, placement, error));
    if (desc->line_count || desc->point_count || desc->share_mesh.generation)
        return GP_FAIL_ARGUMENT(error, "loose lines, loose points and shared meshes need a scene: "
                                       "add the mesh and draw the object");
    if (desc->vertex_count > GLPICK_MAX_COUNT || placement->instance_count > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "more than %u vertices or instances",
                       GLPICK_MAX_COUNT);
    if (desc->instance_count && !desc->instances)
        return GP_FAIL_ARGUMENT(error, "instance_count is set, but instances is NULL");
    if (desc->vertex_count && !desc->positions)
        return GP_FAIL_ARGUMENT(error, "positions is NULL, for %zu vertices", desc->vertex_count);
    *mesh = (gp_mesh){.positions = desc->positions,
                      .stride = desc->position_stride,
                      .position_type = desc->position_type};
    gp_aabb unused;
    return gp_check_positions(desc->positions, desc->position_type, &mesh->stride, 0, &unused,
                              error);
}

glpick_status glpick_selector_draw_arrays(glpick_selector *selector, const glpick_mesh_desc *mesh,
                                          uint32_t flags) {
    GP_TRY(gp_check_outside_begin(selector, __func__));
    if (!selector->selecting)
        return GLPICK_OK;
    glpick_mesh_desc desc;
    glpick_style style;
    gp_mesh borrowed;
    gp_placement placement;
    GP_TRY(GP_STRUCT_READ(glpick_mesh_desc, &desc, mesh, &selector->error));
    GP_TRY(read_style(desc.style, &style, &selector->error));
    GP_TRY(read_arrays(&desc, &borrowed, &placement, &selector->error));
    GP_TRY(begin(selector, flags));

    draw_state draw = {.selector = selector,
                       .flags = flags,
                       .mesh = &borrowed,
                       .dimension = gp_draw_mode_of(desc.mode)->dimension};
    gp_primitives *list = &borrowed.primitives[draw.dimension];
    desc.flags |= GLPICK_MESH_BORROW;
    glpick_status status = gp_assemble(&selector->allocator, &desc, list, &selector->error);
    if (status == GLPICK_OK)
        status = draw_instances(&draw, &placement, &style);
    if (status == GLPICK_OK)
        gp_names_record_draw(selector, flags);
    gp_free(&selector->allocator, list->owned_corners);
    gp_free(&selector->allocator, list->offsets);
    return status;
}
