/* Makes a mesh from a caller's description, and frees it. */
#include "base/error.h"
#include "geometry/draw_modes.h"
#include "scene/assemble.h"
#include "scene/edge_faces.h"
#include "scene/joins.h"
#include "scene/material.h"
#include "scene/mesh_build.h"
#include "scene/surfels.h"

/* Assembles the loose lines or points that a mesh may have beside its main draw. */
static glpick_status assemble_loose(const gp_allocator *allocator, const glpick_mesh_desc *desc,
                                    glpick_draw_mode mode, gp_mesh *mesh, glpick_error *error) {
    const bool lines = mode == GLPICK_LINES;
    const char *name = lines ? "lines" : "points";
    const size_t count = lines ? desc->line_count : desc->point_count;
    if (!count)
        return GLPICK_OK;
    if (count > GLPICK_MAX_COUNT)
        return GP_FAIL(error, GLPICK_ERROR_LIMIT, "out of IDs: %zu %s, and the limit is %u", count,
                       name, GLPICK_MAX_COUNT);
    const glpick_mesh_desc draw = {.mode = mode,
                                   .vertex_count = desc->vertex_count,
                                   .indices = lines ? desc->lines : desc->points,
                                   .index_count = lines ? 2 * count : count};
    gp_primitives *list = &mesh->primitives[gp_draw_mode_of(mode)->dimension];
    if (!draw.indices || list->count)
        return GP_FAIL_ARGUMENT(error, "`%s` is NULL, or the draw itself is of %s", name, name);
    glpick_error cause;
    const glpick_status status = gp_assemble(allocator, &draw, list, &cause);
    return status < 0 ? GP_FAIL(error, status, "%s: %s", name, cause.message) : GLPICK_OK;
}

static glpick_status copy_tags(const gp_allocator *allocator, const glpick_mesh_desc *desc,
                               gp_mesh *mesh, glpick_error *error) {
    const uint32_t *const tags[GP_DIMENSIONS] = {desc->point_tags, desc->line_tags,
                                                 desc->face_tags};
    for (int dimension = 0; dimension < GP_DIMENSIONS; dimension++) {
        gp_primitives *list = &mesh->primitives[dimension];
        if (!tags[dimension])
            continue;
        list->tags = gp_duplicate(allocator, tags[dimension], list->count, sizeof(uint32_t));
        if (!list->tags)
            return GP_FAIL_MEMORY(error);
    }
    return GLPICK_OK;
}

static glpick_status copy_uvs(const gp_allocator *allocator, const glpick_mesh_desc *desc,
                              gp_mesh *mesh, glpick_error *error) {
    const gp_primitives *faces = &mesh->primitives[GLPICK_DIMENSION_FACE];
    if (!desc->uvs || !faces->count)
        return GLPICK_OK;
    mesh->corner_uvs = desc->flags & GLPICK_MESH_CORNER_UVS;
    const bool separate = desc->mode == GLPICK_TRIANGLES || desc->mode == GLPICK_QUADS ||
                          desc->mode == GLPICK_FACE_LIST;
    if (mesh->corner_uvs && (!separate || desc->flags & GP_MESH_RESTARTS))
        return GP_FAIL_ARGUMENT(error, "UVs for each corner need triangles, quads or a face list, "
                                       "without restart");
    const size_t first = mesh->corner_uvs ? desc->first : 0;
    const size_t count =
        mesh->corner_uvs ? gp_first_corner(faces, faces->count) : mesh->vertex_count;
    for (size_t i = 2 * first; i < 2 * (first + count); i++)
        if (!isfinite(desc->uvs[i]))
            return GP_FAIL_ARGUMENT(error, "UV %zu is NaN or infinite", i / 2);
    mesh->uvs = gp_duplicate(allocator, desc->uvs + 2 * first, count, 2 * sizeof(float));
    return mesh->uvs ? GLPICK_OK : GP_FAIL_MEMORY(error);
}

static glpick_status take_materials(const gp_allocator *allocator, const glpick_mesh_desc *desc,
                                    gp_mesh *mesh, glpick_error *error) {
    const uint32_t faces = mesh->primitives[GLPICK_DIMENSION_FACE].count;
    if (!desc->material_count)
        return GLPICK_OK;
    if (!desc->materials)
        return GP_FAIL_ARGUMENT(error, "material_count is set, but materials is NULL");
    for (uint32_t face = 0; desc->face_materials && face < faces; face++)
        if (desc->face_materials[face] >= desc->material_count)
            return GP_FAIL_ARGUMENT(error, "face %u names material %u, of %zu materials", face,
                                    desc->face_materials[face], desc->material_count);
    mesh->materials =
        gp_duplicate(allocator, desc->materials, desc->material_count, sizeof(glpick_material *));
    if (desc->face_materials)
        mesh->face_materials =
            gp_duplicate(allocator, desc->face_materials, faces, sizeof(uint32_t));
    if (!mesh->materials || (desc->face_materials && !mesh->face_materials))
        return GP_FAIL_MEMORY(error);
    mesh->material_count = desc->material_count;
    for (size_t i = 0; i < mesh->material_count; i++) {
        glpick_material *material = mesh->materials[i];
        if (!material)
            continue;
        material->users++;
        mesh->has_holes |= material->solid != NULL;
        mesh->has_blending |= material->blended;
    }
    return GLPICK_OK;
}

static glpick_status read_precision(const glpick_mesh_desc *desc, gp_aabb domain,
                                    gp_mesh_precision *precision, glpick_error *error) {
    if (!(desc->position_step >= 0 && desc->position_step <= GP_MAX_COORDINATE))
        return GP_FAIL_ARGUMENT(error, "position_step is negative, NaN or above 1e30");
    const double largest =
        gp_aabb_is_empty(domain) ? 0 : gp_max(gp_largest(domain.min), gp_largest(domain.max));
    precision->least = precision->most = desc->position_step / 2;
    if (desc->position_digits && largest > 0) {
        precision->decade = pow(10, floor(log10(largest)));
        precision->most =
            gp_max(precision->least, precision->decade * pow(10, 1.0 - desc->position_digits) / 2);
    }
    return GLPICK_OK;
}

static glpick_status fill(const gp_allocator *allocator, const glpick_mesh_desc *desc,
                          gp_mesh *mesh, glpick_error *error) {
    GP_TRY(gp_check_draw(desc, error));
    const gp_draw_mode *mode = gp_draw_mode_of(desc->mode);
    gp_aabb domain;
    mesh->stride = desc->position_stride;
    GP_TRY(gp_check_positions(desc->positions, desc->position_type, &mesh->stride,
                              desc->vertex_count, &domain, error));
    GP_TRY(read_precision(desc, domain, &mesh->precision, error));
    mesh->positions = desc->positions;
    mesh->position_type = desc->position_type;
    mesh->vertex_count = (uint32_t)desc->vertex_count;
    mesh->is_strip = desc->mode == GLPICK_TRIANGLE_STRIP;
    mesh->all_polygons = desc->mode == GLPICK_POLYGON;
    GP_TRY(gp_assemble(allocator, desc, &mesh->primitives[mode->dimension], error));
    GP_TRY(assemble_loose(allocator, desc, GLPICK_LINES, mesh, error));
    GP_TRY(assemble_loose(allocator, desc, GLPICK_POINTS, mesh, error));
    GP_TRY(copy_tags(allocator, desc, mesh, error));
    GP_TRY(copy_uvs(allocator, desc, mesh, error));
    GP_TRY(take_materials(allocator, desc, mesh, error));
    if (!(desc->flags & GLPICK_MESH_BORROW) && !gp_mesh_own_positions(allocator, mesh))
        return GP_FAIL_MEMORY(error);
    return gp_mesh_build(allocator, mesh, &domain) && gp_edge_cache_create(allocator, mesh)
               ? GLPICK_OK
               : GP_FAIL_MEMORY(error);
}

glpick_status gp_mesh_create(const gp_allocator *allocator, uint32_t max_threads,
                             const glpick_mesh_desc *desc, gp_mesh **created, glpick_error *error) {
    gp_mesh *mesh = gp_allocate_zeroed(allocator, 1, sizeof *mesh);
    if (!mesh)
        return GP_FAIL_MEMORY(error);
    mesh->users = 1;
    mesh->max_threads = max_threads;
    const glpick_status status = fill(allocator, desc, mesh, error);
    if (status < 0)
        gp_mesh_release(allocator, mesh);
    else
        *created = mesh;
    return status;
}

void gp_mesh_release(const gp_allocator *allocator, gp_mesh *mesh) {
    if (!mesh || --mesh->users)
        return;
    for (gp_primitives *list = mesh->primitives; list != mesh->primitives + GP_DIMENSIONS; list++) {
        gp_free(allocator, list->owned_corners);
        gp_free(allocator, list->offsets);
        gp_free(allocator, list->tags);
    }
    gp_mesh_unbuild(allocator, mesh);
    for (size_t i = 0; i < mesh->material_count; i++)
        glpick_material_release(mesh->materials[i]);
    gp_free(allocator, mesh->materials);
    gp_free(allocator, mesh->face_materials);
    gp_free(allocator, mesh->hidden_faces);
    gp_surfels_free(allocator, mesh->surfels);
    gp_free(allocator, mesh->edge_cache);
    gp_joins_free(allocator, mesh->joins);
    gp_free(allocator, mesh->uvs);
    gp_free(allocator, mesh->owned_positions);
    gp_free(allocator, mesh);
}
