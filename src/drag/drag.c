/* Drags vertices with the cursor. Every move sets them to their start plus one world-space offset,
 * so rounding does not build up and a reset is exact. */
#include "base/error.h"
#include "base/memory.h"
#include "selection/selection.h"

#include <glpick/drag.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An axis whose image is shorter than this share of its length is seen end-on. */
#define END_ON_RATIO 0.01
/* Along an axis, a point may go at most this many times as deep as it was at the press. Without a
 * limit it would reach infinity at the axis's vanishing point. */
#define MAX_RECESSION 100.0

typedef struct moving_vertex {
    uint64_t mesh_id;
    glpick_dragged_vertex at;
    bool in_grabbed_instance, collapsed;
} moving_vertex;

struct glpick_drag {
    gp_allocator allocator;
    glpick_scene *scene;
    uint64_t revision, last_id; /* the scene's, at the press */
    glpick_view view;
    double press[2];
    gp_vec3 anchor;          /* the grabbed point, in world space */
    double anchor_cursor[3]; /* its cursor coordinates and depth */
    gp_vec3 offset;          /* what the vertices have now, in world space */
    moving_vertex *vertices; /* in order of mesh and vertex */
    size_t count;
    uint32_t *numbers; /* scratch for moves */
    double *positions;
};

static int compare_identity(const void *left, const void *right) {
    const moving_vertex *a = left, *b = right;
    return 2 * GP_COMPARE(a->mesh_id, b->mesh_id) + GP_COMPARE(a->at.vertex, b->at.vertex);
}

/* A vertex of a shared mesh may be selected in several instances, but moves once. The grabbed
 * instance sorts first and is kept, or else the one with the lowest numbers. A collapsed instance
 * cannot follow the cursor, so it comes last. */
static int compare_copies(const void *left, const void *right) {
    const moving_vertex *a = left, *b = right;
    const int identity = compare_identity(a, b);
    return identity ? identity
                    : 8 * GP_COMPARE(a->collapsed, b->collapsed) +
                          4 * GP_COMPARE(b->in_grabbed_instance, a->in_grabbed_instance) +
                          2 * GP_COMPARE(a->at.object.index, b->at.object.index) +
                          GP_COMPARE(a->at.instance, b->at.instance);
}

static bool same_instance(const glpick_dragged_vertex *a, const glpick_dragged_vertex *b) {
    return a->object.index == b->object.index && a->instance == b->instance;
}

static glpick_status select_hit(glpick_selection *selection, const glpick_hit *hit) {
    glpick_element element;
    GP_TRY(glpick_hit_element(hit, selection->kind, &element, &selection->error));
    return glpick_selection_edit(selection, GLPICK_REPLACE, &element, 1);
}

static glpick_status list_vertices(glpick_drag *drag, glpick_selection *vertices,
                                   const glpick_hit *hit, glpick_error *error) {
    const size_t count = glpick_selection_count(vertices);
    drag->vertices = gp_allocate(&drag->allocator, count, sizeof *drag->vertices);
    drag->numbers = gp_allocate(&drag->allocator, count, sizeof *drag->numbers);
    drag->positions = gp_allocate(&drag->allocator, count, 3 * sizeof *drag->positions);
    if (!drag->vertices || !drag->numbers || !drag->positions)
        return GP_FAIL_MEMORY(error);

    for (size_t i = 0; i < count; i++) {
        glpick_element element;
        gp_object *object;
        glpick_selection_get(vertices, i, &element);
        GP_TRY(gp_scene_find(drag->scene, element.object, &object, error));
        drag->vertices[i] = (moving_vertex){object->mesh->id,
                                            {element.object, element.instance, element.number, {0}},
                                            element.object.index == hit->object.index &&
                                                element.instance == hit->instance,
                                            gp_instance_is_collapsed(object, element.instance)};
        gp_vec3_store(drag->vertices[i].at.start, gp_mesh_position(object->mesh, element.number));
    }
    qsort(drag->vertices, count, sizeof *drag->vertices, compare_copies);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || compare_identity(&drag->vertices[drag->count - 1], &drag->vertices[i]))
            drag->vertices[drag->count++] = drag->vertices[i];
    return GLPICK_OK;
}

static glpick_status gather(glpick_drag *drag, const glpick_hit *hit, glpick_selection *selection,
                            glpick_error *error) {
    const glpick_element_kind kind = selection ? glpick_selection_kind(selection)
                                     : hit->kind == GLPICK_KIND_POINT ? GLPICK_ELEMENT_VERTEX
                                     : hit->kind == GLPICK_KIND_LINE  ? GLPICK_ELEMENT_EDGE
                                                                      : GLPICK_ELEMENT_FACE;
    glpick_selection *copy = glpick_selection_create(drag->scene, kind);
    if (!copy)
        return GP_FAIL_MEMORY(error);
    glpick_status status = selection ? glpick_selection_combine(copy, GLPICK_REPLACE, selection)
                                     : select_hit(copy, hit);
    if (status == GLPICK_OK)
        status = glpick_selection_convert(copy, GLPICK_ELEMENT_VERTEX, false);
    if (status == GLPICK_OK && selection && selection->by_position)
        status = gp_selection_add_twins(copy);
    if (status == GLPICK_OK)
        status = list_vertices(drag, copy, hit, error);
    else
        gp_error_set(error, status, "%s", glpick_selection_error(copy));
    glpick_selection_destroy(copy);
    return status;
}

static glpick_status begin(glpick_drag *drag, const glpick_view *view, const glpick_hit *their_hit,
                           glpick_selection *selection, glpick_error *error) {
    glpick_hit hit;
    GP_TRY(GP_STRUCT_READ(glpick_view, &drag->view, view, error));
    drag->view.struct_size = sizeof drag->view;
    GP_TRY(gp_hit_read(their_hit, &hit, error));

    if (hit.kind == GLPICK_MISS)
        return GP_FAIL_ARGUMENT(error, "a miss cannot be dragged");
    if (hit.kind == GLPICK_KIND_BOUNDS && !selection)
        return GP_FAIL_ARGUMENT(error, "a hit on a bounding volume needs a selection to drag");
    if (!isfinite(drag->press[0]) || !isfinite(drag->press[1]))
        return GP_FAIL_ARGUMENT(error, "the cursor position is not finite");
    drag->anchor = gp_vec3_load(hit.position);
    GP_TRY(glpick_project(&drag->view, hit.position, drag->anchor_cursor, error));
    if (isnan(drag->anchor_cursor[0]))
        return GP_FAIL_ARGUMENT(error, "the hit lies behind the eye of this view");
    return gather(drag, &hit, selection, error);
}

glpick_drag *glpick_drag_create(glpick_scene *scene, const glpick_view *view, const glpick_hit *hit,
                                double x, double y, glpick_selection *selection,
                                glpick_error *error) {
    glpick_drag *drag = gp_scene_allocate(scene, sizeof *drag, error);
    if (!drag)
        return NULL;
    *drag = (glpick_drag){.allocator = scene->allocator,
                          .scene = scene,
                          .revision = scene->revision,
                          .last_id = scene->last_id,
                          .press = {x, y}};
    if (begin(drag, view, hit, selection, error) < 0) {
        glpick_drag_destroy(drag);
        return NULL;
    }
    return drag;
}

void glpick_drag_destroy(glpick_drag *drag) {
    if (!drag)
        return;
    const gp_allocator allocator = drag->allocator;
    gp_free(&allocator, drag->vertices);
    gp_free(&allocator, drag->numbers);
    gp_free(&allocator, drag->positions);
    gp_free(&allocator, drag);
}

/* Each run of vertices of one instance is one move. */
static glpick_status write_offset(glpick_drag *drag, gp_vec3 offset, glpick_error *error) {
    for (size_t first = 0, count = 0; first < drag->count; first += count) {
        const glpick_dragged_vertex *head = &drag->vertices[first].at;
        gp_object *object;
        GP_TRY(gp_scene_find(drag->scene, head->object, &object, error));
        GP_TRY(gp_check_instance(object, head->instance, error));
        if (object->renumbered_at > drag->revision)
            return GP_FAIL(error, GLPICK_ERROR_STALE,
                           "the mesh of object %u has been replaced since the drag began",
                           head->object.index);
        double local[3] = {0, 0, 0};
        if (!gp_instance_is_collapsed(object, head->instance)) {
            const gp_affine to_world = gp_object_to_world(object, head->instance),
                            to_local = gp_inverse(&to_world);
            gp_vec3_store(local, gp_apply_linear(&to_local, offset));
        }
        for (count = 0; first + count < drag->count; count++) {
            const glpick_dragged_vertex *vertex = &drag->vertices[first + count].at;
            if (!same_instance(vertex, head))
                break;
            drag->numbers[count] = vertex->vertex;
            for (size_t k = 0; k < 3; k++) /* Adding zero would turn -0 into +0. */
                drag->positions[3 * count + k] =
                    local[k] == 0 ? vertex->start[k] : vertex->start[k] + local[k];
        }
        const glpick_move_desc move = {GLPICK_SIZED(glpick_move_desc),
                                       .position_type = GLPICK_DOUBLE, .positions = drag->positions,
                                       .vertices = drag->numbers, .count = count};
        const glpick_status status = glpick_object_move_vertices(drag->scene, head->object, &move);
        if (status < 0)
            return GP_FAIL(error, status, "%s", glpick_scene_error(drag->scene));
    }
    return GLPICK_OK;
}

static glpick_status set_offset(glpick_drag *drag, gp_vec3 offset, glpick_error *error) {
    const glpick_status status = write_offset(drag, offset, error);
    if (status < 0)
        write_offset(drag, drag->offset, NULL);
    else
        drag->offset = offset;
    return status;
}

/* The world-space step that moves the grabbed point by this much on screen, at its own depth. */
static glpick_status screen_step(const glpick_drag *drag, double dx, double dy, gp_vec3 *step,
                                 glpick_error *error) {
    const double *start = drag->anchor_cursor;
    double from[3], to[3];
    GP_TRY(glpick_unproject(&drag->view, start, from, error));
    GP_TRY(glpick_unproject(&drag->view, (double[]){start[0] + dx, start[1] + dy, start[2]}, to,
                            error));
    *step = gp_sub(gp_vec3_load(to), gp_vec3_load(from));
    return GLPICK_OK;
}

/* Finds how far along the axis the grabbed point must go to come nearest on screen to its start
 * plus (dx, dy). A short step along the axis gives the axis's line on screen. In perspective, the
 * growth in depth over that step then turns a distance on screen back into one in the world. */
static glpick_status follow_axis(const glpick_drag *drag, double dx, double dy, gp_vec3 axis,
                                 double *distance, glpick_error *error) {
    gp_vec3 one_pixel;
    double stepped[3], cursor[3];
    GP_TRY(screen_step(drag, 1, 0, &one_pixel, error));
    const double step = gp_length(one_pixel);
    gp_vec3_store(stepped, gp_add(drag->anchor, gp_scale(axis, step)));
    GP_TRY(glpick_project(&drag->view, stepped, cursor, error));

    const double x = cursor[0] - drag->anchor_cursor[0], y = cursor[1] - drag->anchor_cursor[1];
    *distance = 0;
    if (!(x * x + y * y >= END_ON_RATIO * END_ON_RATIO))
        return GLPICK_OK;
    const bool perspective = gp_largest(gp_matrix_row(drag->view.projection, 3).normal) > 0;
    const double growth = perspective ? cursor[2] / drag->anchor_cursor[2] : 1;
    double along = (dx * x + dy * y) / (x * x + y * y);
    if (growth - along * (growth - 1) < growth / MAX_RECESSION)
        along = (growth - growth / MAX_RECESSION) / (growth - 1);
    *distance = step * along / (growth - along * (growth - 1));
    return GLPICK_OK;
}

static glpick_status unit_axis(const double axis[3], gp_vec3 *unit, glpick_error *error) {
    const double length = hypot(hypot(axis[0], axis[1]), axis[2]);
    if (!(length > 0) || !isfinite(length))
        return GP_FAIL_ARGUMENT(error, "the axis must be finite and not zero");
    *unit = (gp_vec3){axis[0] / length, axis[1] / length, axis[2] / length};
    return GLPICK_OK;
}

glpick_status glpick_drag_move(glpick_drag *drag, double x, double y, const double axis[3],
                               glpick_error *error) {
    if (!drag)
        return GP_FAIL_ARGUMENT(error, "the drag is NULL");
    if (!isfinite(x) || !isfinite(y))
        return GP_FAIL_ARGUMENT(error, "the cursor position is not finite");
    const double dx = x - drag->press[0], dy = y - drag->press[1];
    gp_vec3 direction;
    double distance = 1;
    if (axis) {
        GP_TRY(unit_axis(axis, &direction, error));
        GP_TRY(follow_axis(drag, dx, dy, direction, &distance, error));
    } else {
        GP_TRY(screen_step(drag, dx, dy, &direction, error));
    }
    return set_offset(drag, gp_scale(direction, distance), error);
}

glpick_status glpick_drag_move_to(glpick_drag *drag, const double position[3], const double axis[3],
                                  glpick_error *error) {
    if (!drag || !position)
        return GP_FAIL_ARGUMENT(error, "the %s is NULL", drag ? "position" : "drag");
    if (gp_first_not_finite(position, 3) < 3)
        return GP_FAIL_ARGUMENT(error, "the position is not finite");
    gp_vec3 offset = gp_sub(gp_vec3_load(position), drag->anchor), unit;
    if (axis) {
        GP_TRY(unit_axis(axis, &unit, error));
        offset = gp_scale(unit, gp_dot(offset, unit));
    }
    return set_offset(drag, offset, error);
}

glpick_status glpick_drag_reset(glpick_drag *drag, glpick_error *error) {
    if (!drag)
        return GP_FAIL_ARGUMENT(error, "the drag is NULL");
    return set_offset(drag, (gp_vec3){0, 0, 0}, error);
}

bool glpick_drag_get_vertex(const glpick_drag *drag, size_t index, glpick_dragged_vertex *vertex) {
    if (!drag || !vertex || index >= drag->count)
        return false;
    *vertex = drag->vertices[index].at;
    return true;
}

/* The ID under which a mesh's vertices are listed. Appending gives an object a new mesh, which has
 * the old one's vertices. */
static uint64_t id_at_press(const glpick_drag *drag, const gp_mesh *mesh) {
    for (size_t i = 0; mesh->id > drag->last_id && i < drag->count; i++)
        if (drag->scene->objects.items[drag->vertices[i].at.object.index].mesh == mesh)
            return drag->vertices[i].mesh_id;
    return mesh->id;
}

bool glpick_drag_filter(void *context, const glpick_hit *candidate) {
    const glpick_drag *drag = context;
    gp_object *object;
    if (!drag || !candidate || gp_scene_find(drag->scene, candidate->object, &object, NULL) < 0)
        return false;
    /* A hit has room for a small face's vertices only. */
    const gp_primitives *faces = &object->mesh->primitives[GLPICK_DIMENSION_FACE];
    const bool large = candidate->vertex_count > GP_COUNT_OF(candidate->vertices);
    if (large && (candidate->primitive >= faces->count ||
                  candidate->vertex_count != gp_corner_count(faces, candidate->primitive)))
        return false;
    const uint64_t mesh_id = id_at_press(drag, object->mesh);
    for (uint32_t i = 0; i < candidate->vertex_count; i++) {
        const moving_vertex key = {
            .mesh_id = mesh_id,
            .at.vertex =
                large ? gp_corner_vertex(faces, gp_first_corner(faces, candidate->primitive) + i)
                      : candidate->vertices[i]};
        if (bsearch(&key, drag->vertices, drag->count, sizeof key, compare_identity))
            return false;
    }
    return true;
}
