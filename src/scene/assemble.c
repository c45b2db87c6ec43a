#include "scene/assemble.h"

#include "base/error.h"
#include "geometry/draw_modes.h"

#include <assert.h>

typedef struct assembler {
    const glpick_mesh_desc *draw;
    const gp_draw_mode *mode;
    size_t count; /* of the draw's range */
    size_t index_size;
    bool restarts;
    uint32_t restart_index;
    /* Totals so far, and the corner count that all primitives share, or 0. */
    uint64_t primitives, corners;
    size_t size;
    gp_primitives *list;
    glpick_error *error;
} assembler;

typedef glpick_status (*run_fn)(assembler *work, size_t first, size_t length);

static uint32_t index_at(const assembler *work, size_t place) {
    const glpick_mesh_desc *draw = work->draw;
    return draw->indices ? gp_read_index(draw->indices, work->index_size, draw->first + place)
                         : (uint32_t)(draw->first + place);
}

static glpick_status for_each_face(assembler *work, run_fn run) {
    size_t first = 0;
    for (size_t face = 0; face < work->draw->face_count; face++) {
        const uint32_t size = work->draw->face_sizes[face];
        if (size < 3)
            return GP_FAIL_ARGUMENT(work->error, "face %zu has %u corners, and needs at least 3",
                                    face, size);
        if (size > work->count - first)
            return GP_FAIL_ARGUMENT(work->error, "face %zu runs past the draw's %zu corners", face,
                                    work->count);
        GP_TRY(run(work, first, size));
        first += size;
    }
    if (first != work->count)
        return GP_FAIL_ARGUMENT(work->error,
                                "the face sizes add up to %zu, but the draw has %zu corners", first,
                                work->count);
    return GLPICK_OK;
}

static glpick_status for_each_run(assembler *work, run_fn run) {
    if (work->draw->mode == GLPICK_FACE_LIST)
        return for_each_face(work, run);
    size_t first = 0;
    for (size_t place = 0; work->restarts && place < work->count; place++)
        if (index_at(work, place) == work->restart_index) {
            GP_TRY(run(work, first, place - first));
            first = place + 1;
        }
    return run(work, first, work->count - first);
}

static glpick_status count_run(assembler *work, size_t first, size_t length) {
    (void)first;
    const size_t primitives = gp_run_primitives(work->mode, length);
    const size_t size = gp_run_corners(work->mode, length);
    if (primitives)
        work->size = work->primitives && work->size != size ? 0 : size;
    work->primitives += primitives;
    work->corners += (uint64_t)primitives * size;
    return GLPICK_OK;
}

static glpick_status fill_run(assembler *work, size_t first, size_t length) {
    const size_t primitives = gp_run_primitives(work->mode, length);
    const size_t size = gp_run_corners(work->mode, length);
    for (size_t primitive = 0; primitive < primitives; primitive++) {
        for (size_t corner = 0; corner < size; corner++) {
            const size_t place = first + gp_run_place(work->mode, length, primitive, corner);
            work->list->owned_corners[work->corners++] =
                index_at(work, place) + (uint32_t)work->draw->base_vertex;
        }
    }
    return GLPICK_OK;
}

static glpick_status note_offset(assembler *work, size_t first, size_t length) {
    (void)first;
    uint32_t *offsets = work->list->offsets;
    if (gp_run_primitives(work->mode, length)) {
        offsets[work->primitives + 1] = offsets[work->primitives] + (uint32_t)length;
        work->primitives++;
    }
    return GLPICK_OK;
}

static bool has_plain_indices(const assembler *work) {
    const glpick_mesh_desc *draw = work->draw;
    return draw->indices && work->index_size == sizeof(uint32_t) && !draw->base_vertex &&
           !work->restarts && (uintptr_t)draw->indices % sizeof(uint32_t) == 0;
}

static glpick_status check_indices(const assembler *work) {
    const glpick_mesh_desc *draw = work->draw;
    if (has_plain_indices(work)) {
        const uint32_t *indices = (const uint32_t *)draw->indices + draw->first;
        const uint32_t limit = (uint32_t)draw->vertex_count;
        uint32_t outside = 0;
        for (size_t place = 0; place < work->count; place++)
            outside |= indices[place] >= limit;
        if (!outside)
            return GLPICK_OK;
    }
    for (size_t place = 0; draw->indices && place < work->count; place++) {
        const uint32_t index = index_at(work, place);
        const long long vertex = (long long)index + draw->base_vertex;
        if (work->restarts && index == work->restart_index)
            continue;
        if (vertex < 0 || vertex >= (long long)draw->vertex_count)
            return GP_FAIL_ARGUMENT(
                work->error, "index %zu is out of range: it names vertex %lld%s, of %zu vertices",
                draw->first + place, vertex, draw->base_vertex ? " (base vertex added)" : "",
                draw->vertex_count);
    }
    return GLPICK_OK;
}

static glpick_status check_range(assembler *work) {
    const glpick_mesh_desc *draw = work->draw;
    const size_t available = draw->indices ? draw->index_count : draw->vertex_count;
    if (!work->index_size)
        return GP_FAIL_ARGUMENT(work->error, "unknown index type %d", (int)draw->index_type);
    if (!draw->indices && draw->index_count)
        return GP_FAIL_ARGUMENT(work->error, "index_count is set, but indices is NULL");
    if (!draw->indices && draw->base_vertex)
        return GP_FAIL_ARGUMENT(work->error,
                                "a base vertex needs indices; without them, use first");
    if (draw->mode == GLPICK_FACE_LIST &&
        ((!draw->face_sizes && draw->face_count) || work->restarts))
        return GP_FAIL_ARGUMENT(work->error, "a face list needs face_sizes, and takes no restart");
    if (draw->first > available || draw->count > available - draw->first)
        return GP_FAIL_ARGUMENT(work->error, "first %zu and count %zu run past the %zu %s",
                                draw->first, draw->count, available,
                                draw->indices ? "indices" : "vertices");
    work->count = draw->count ? draw->count : available - draw->first;
    if (work->count > GLPICK_MAX_COUNT)
        return GP_FAIL(work->error, GLPICK_ERROR_LIMIT,
                       "out of IDs: %zu indices, and the limit is %u", work->count,
                       GLPICK_MAX_COUNT);
    return GLPICK_OK;
}

/* Whether the draw's range, read in order, is already the list of corners. */
static bool is_list(const assembler *work) {
    return !work->restarts && work->mode->step == work->mode->corners;
}

static glpick_status store_corners(const gp_allocator *allocator, assembler *work) {
    const glpick_mesh_desc *draw = work->draw;
    gp_primitives *list = work->list;
    const size_t count = (size_t)work->corners;
    if (is_list(work) && !draw->indices) {
        list->first_vertex = (uint32_t)draw->first;
        return GLPICK_OK;
    }
    const bool as_given = is_list(work) && has_plain_indices(work);
    if (as_given)
        list->corners = (const uint32_t *)draw->indices + draw->first;
    if (as_given && draw->flags & GLPICK_MESH_BORROW)
        return GLPICK_OK;
    list->owned_corners = as_given ? gp_duplicate(allocator, list->corners, count, sizeof(uint32_t))
                                   : gp_allocate(allocator, count, sizeof(uint32_t));
    list->corners = list->owned_corners;
    if (!list->corners)
        return GP_FAIL_MEMORY(work->error);
    work->corners = 0;
    return as_given ? GLPICK_OK : for_each_run(work, fill_run);
}

glpick_status gp_check_draw(const glpick_mesh_desc *draw, glpick_error *error) {
    const uint32_t known_flags = GP_MESH_RESTARTS | GLPICK_MESH_BORROW | GLPICK_MESH_CORNER_UVS;
    if (!gp_draw_mode_of(draw->mode))
        return GP_FAIL_ARGUMENT(error, "unknown draw mode %d", (int)draw->mode);
    return gp_check_flags(draw->flags, known_flags, "a mesh", error);
}

glpick_status gp_assemble(const gp_allocator *allocator, const glpick_mesh_desc *draw,
                          gp_primitives *list, glpick_error *error) {
    assert(gp_draw_mode_of(draw->mode) && !list->count);
    const size_t index_size = gp_index_size(draw->index_type);
    assembler work = {.draw = draw,
                      .mode = gp_draw_mode_of(draw->mode),
                      .index_size = index_size,
                      .restarts = draw->indices && draw->flags & GP_MESH_RESTARTS,
                      .restart_index = draw->flags & GLPICK_MESH_RESTART_FIXED
                                           ? gp_highest_index(index_size)
                                           : draw->restart_index,
                      .list = list,
                      .error = error};
    GP_TRY(check_range(&work));
    GP_TRY(check_indices(&work));
    GP_TRY(for_each_run(&work, count_run));
    if (work.corners > UINT32_MAX)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT,
                       "out of IDs: the primitives have %llu corners, and the limit is %u",
                       (unsigned long long)work.corners, UINT32_MAX);
    if (!work.primitives)
        return GLPICK_OK;
    const bool faces = work.mode->dimension == GLPICK_DIMENSION_FACE;
    list->count = (uint32_t)work.primitives;
    list->piece_count = faces ? (uint32_t)work.corners - 2 * list->count : list->count;
    list->size = work.size <= 4 ? (uint32_t)work.size : 0;
    GP_TRY(store_corners(allocator, &work));
    if (list->size)
        return GLPICK_OK;
    list->offsets = gp_allocate(allocator, (size_t)list->count + 1, sizeof(uint32_t));
    if (!list->offsets)
        return GP_FAIL_MEMORY(error);
    list->offsets[0] = 0;
    work.primitives = 0;
    return for_each_run(&work, note_offset);
}
