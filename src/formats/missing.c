#include "formats/missing.h"

#include "formats/number.h"

#include <stdlib.h>

#define BAD_COORDINATE(job, at, value)                                                             \
    GP_CORRUPT(job, at, "a coordinate is %g: it must be finite, and at most 1e30 in size", value)

/* Digits that overflow a double are a number that is too large, and not a name of infinity. */
static bool has_overflowed(const char *text) {
    double named;
    return !gp_parse_not_finite(text, &named) && gp_parse_real(text, &named) && isinf(named);
}

glpick_status gp_missing_note(gp_job *job, gp_builder *mesh, const char *at, double value) {
    if (isfinite(value) || (!job->binary && has_overflowed(at)))
        return BAD_COORDINATE(job, at, value);
    if (!mesh->first_missing)
        mesh->first_missing = at;
    return GLPICK_OK;
}

static bool has_position(const gp_builder *mesh, size_t vertex) {
    bool finite = true;
    for (size_t i = 3 * vertex; i < 3 * vertex + 3; i++)
        finite &= mesh->floats.count ? isfinite(mesh->floats.items[i]) != 0
                                     : isfinite(mesh->doubles.items[i]) != 0;
    return finite;
}

/* `spare` is used if none of the vertices has a position. Returns whether they have changed. */
static bool shrink(const gp_builder *mesh, uint32_t *vertices, size_t count, uint32_t spare) {
    bool is_whole = true;
    for (size_t i = count; i--;) {
        if (has_position(mesh, vertices[i]))
            spare = vertices[i];
        else
            is_whole = false;
    }
    for (size_t i = 0; !is_whole && i < count; i++)
        vertices[i] = spare;
    return !is_whole;
}

static glpick_status drop_points(gp_job *job, gp_builder *mesh) {
    gp_numbers *points = &mesh->points, *tags = &mesh->tags[GLPICK_DIMENSION_POINT];
    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        if (!has_position(mesh, points->items[i]))
            continue;
        if (tags->count)
            tags->items[kept] = tags->items[i];
        points->items[kept++] = points->items[i];
    }
    /* With no point left, the mesh would be a cloud of the vertices that the file does not list. */
    if (points->count && !kept && !mesh->face_count && !mesh->lines.count)
        return GP_CORRUPT(job, mesh->first_missing,
                          "none of the points that the file lists has a finite position");
    points->count = kept;
    tags->count = tags->count ? kept : 0;
    if (kept || mesh->face_count || mesh->lines.count)
        return GLPICK_OK;
    /* A cloud draws all of its vertices unless it lists some. */
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (has_position(mesh, vertex))
            GP_TRY(gp_builder_point(job, mesh, vertex, GLPICK_NONE));
    return GLPICK_OK;
}

glpick_status gp_missing_leave_out(gp_job *job, gp_builder *mesh) {
    gp_numbers *missing = &mesh->missing;
    uint32_t spare = GLPICK_NONE;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (!has_position(mesh, vertex))
            GP_TRY(GP_JOB_PUSH(job, *missing, vertex));
        else if (spare == GLPICK_NONE)
            spare = vertex;
    }
    if (spare == GLPICK_NONE)
        return GP_CORRUPT(job, mesh->first_missing, "no vertex has a finite position");
    for (size_t i = 0; i < mesh->corners.count; i++)
        GP_TRY(GP_JOB_PUSH(job, mesh->file_corners, mesh->corners.items[i]));
    size_t shrunk = 0;
    for (size_t face = 0, corner = 0; face < mesh->face_count; face++) {
        const size_t size = gp_builder_face_size(mesh, face);
        shrunk += shrink(mesh, mesh->corners.items + corner, size, spare);
        corner += size;
    }
    for (size_t i = 0; i < mesh->lines.count; i += 2)
        shrunk += shrink(mesh, mesh->lines.items + i, 2, spare);
    GP_TRY(drop_points(job, mesh));
    /* The origin would be a poor stand-in, since a survey lies far from it. */
    for (size_t i = 0; i < 3 * missing->count; i++) {
        const size_t to = 3 * (size_t)missing->items[i / 3] + i % 3;
        if (mesh->floats.count)
            mesh->floats.items[to] = mesh->floats.items[3 * (size_t)spare + i % 3];
        else
            mesh->doubles.items[to] = mesh->doubles.items[3 * (size_t)spare + i % 3];
    }
    gp_job_warn(job, mesh->first_missing,
                "%zu of the vertices %s no position (NaN, infinite or empty); such vertices keep "
                "their numbers, and are never picked%s",
                missing->count, missing->count == 1 ? "has" : "have",
                shrunk ? "; the faces and lines that use them keep theirs, and have no size" : "");
    return GLPICK_OK;
}

glpick_status gp_missing_hide_faces(const gp_file_mesh *mesh, glpick_scene *scene,
                                    glpick_object object) {
    const glpick_mesh_desc *desc = &mesh->desc;
    uint32_t face = 0;
    for (size_t corner = 0; mesh->file_corners && corner < desc->index_count; face++) {
        const size_t size = desc->face_sizes ? desc->face_sizes[face] : 3;
        if (!gp_same_bytes(mesh->file_corners + corner, (const uint32_t *)desc->indices + corner,
                           size * sizeof(uint32_t)))
            GP_TRY(glpick_object_hide_faces(scene, object, &face, 1, true));
        corner += size;
    }
    return GLPICK_OK;
}

bool gp_is_missing(const gp_file_mesh *mesh, uint32_t vertex) {
    return mesh->missing_count &&
           bsearch(&vertex, mesh->missing, mesh->missing_count, sizeof vertex, gp_compare_uint32);
}
