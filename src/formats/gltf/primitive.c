/* Reads a glTF mesh primitive as one of the model's meshes. */
#include "formats/gltf/draco.h"
#include "formats/gltf/loader.h"

#include <stdio.h>

/* Roughly the bytes that a scene needs for each corner of a mesh. */
enum { CORNER_COST = 8 };

/* Primitives with different Draco streams may name one accessor, which then has other elements. */
static gp_gltf_decoded *decoded_of(const gp_gltf_loader *loader, const gp_accessor *accessor) {
    gp_gltf_decoded *decoded = &loader->accessors[accessor->item.index];
    if (decoded->source != accessor->dense.first)
        *decoded = (gp_gltf_decoded){.source = accessor->dense.first};
    return decoded;
}

static glpick_status decode_positions(gp_gltf *gltf, const gp_accessor *accessor,
                                      const void **positions) {
    const bool single = accessor->type == GP_FLOAT32;
    *positions = gp_accessor_packed(accessor, GP_FLOAT32);
    if (*positions)
        return GLPICK_OK;
    void *block;
    GP_TRY(gp_gltf_allocate(gltf, accessor->item, accessor->count,
                            3 * (single ? sizeof(float) : sizeof(double)), &block));
    for (size_t vertex = 0; vertex < accessor->count; vertex++) {
        double position[3];
        gp_accessor_read(accessor, vertex, position);
        for (size_t axis = 0; axis < 3; axis++) {
            if (single)
                ((float *)block)[3 * vertex + axis] = (float)position[axis];
            else
                ((double *)block)[3 * vertex + axis] = position[axis];
        }
    }
    *positions = block;
    return GLPICK_OK;
}

static glpick_status read_positions(gp_gltf_loader *loader, const gp_accessor *accessor,
                                    gp_file_mesh *mesh) {
    gp_gltf *gltf = &loader->gltf;
    gp_gltf_decoded *decoded = decoded_of(loader, accessor);
    const bool fresh = !decoded->positions;
    if (fresh)
        GP_TRY(decode_positions(gltf, accessor, &decoded->positions));
    mesh->desc.positions = decoded->positions;
    mesh->desc.position_type = accessor->type == GP_FLOAT32 ? GLPICK_FLOAT : GLPICK_DOUBLE;
    mesh->desc.vertex_count = accessor->count;
    for (size_t vertex = 0; fresh && vertex < accessor->count; vertex++)
        for (size_t axis = 0; axis < 3; axis++)
            if (!gp_is_coordinate(gp_mesh_coordinate(mesh, vertex, axis)))
                return GP_GLTF_CORRUPT(gltf, accessor->item,
                                       "vertex %zu has the coordinate %g: it must be finite, and "
                                       "at most 1e30 in size",
                                       vertex, gp_mesh_coordinate(mesh, vertex, axis));
    return GLPICK_OK;
}

static glpick_status decode_indices(gp_gltf *gltf, const gp_accessor *accessor,
                                    gp_gltf_decoded *decoded) {
    const uint32_t *indices = gp_accessor_packed(accessor, GP_UINT32);
    if (!indices) {
        void *block;
        GP_TRY(gp_gltf_allocate(gltf, accessor->item, accessor->count, sizeof *indices, &block));
        for (size_t i = 0; i < accessor->count; i++) {
            double index;
            gp_accessor_read(accessor, i, &index);
            ((uint32_t *)block)[i] = (uint32_t)index;
        }
        indices = block;
    }
    uint32_t highest = 0;
    for (size_t i = 0; i < accessor->count; i++)
        highest = indices[i] > highest ? indices[i] : highest;
    decoded->indices = indices;
    decoded->highest_index = highest;
    return GLPICK_OK;
}

static glpick_status read_indices(gp_gltf_loader *loader, gp_gltf_item primitive,
                                  glpick_mesh_desc *desc) {
    gp_gltf *gltf = &loader->gltf;
    gp_accessor accessor;
    GP_TRY(gp_accessor_open_member(gltf, primitive, "indices", 1, 1, &accessor));
    if (!accessor.item.json)
        return GLPICK_OK;
    if (accessor.normalized ||
        (accessor.type != GP_UINT8 && accessor.type != GP_UINT16 && accessor.type != GP_UINT32))
        return GP_GLTF_CORRUPT(gltf, accessor.item, "indices must be unsigned integers");
    gp_gltf_decoded *decoded = decoded_of(loader, &accessor);
    if (!decoded->indices)
        GP_TRY(decode_indices(gltf, &accessor, decoded));
    if (accessor.count && decoded->highest_index >= desc->vertex_count)
        return GP_GLTF_CORRUPT(gltf, primitive,
                               "an index is %u, but the primitive has %zu vertices",
                               decoded->highest_index, desc->vertex_count);
    desc->indices = decoded->indices;
    desc->index_count = accessor.count;
    return GLPICK_OK;
}

static glpick_status read_uvs(gp_gltf_loader *loader, gp_gltf_item attributes,
                              const gp_gltf_material *cached, glpick_mesh_desc *desc) {
    gp_gltf *gltf = &loader->gltf;
    char name[40];
    (void)snprintf(name, sizeof name, "TEXCOORD_%llu", (unsigned long long)cached->uv_set);
    gp_accessor accessor;
    GP_TRY(gp_gltf_attribute(gltf, attributes, name, 2, 4, desc->vertex_count, &accessor));
    if (!accessor.item.json)
        return GLPICK_OK;
    /* A scene makes its own copy for each mesh. */
    GP_TRY(gp_gltf_spend(gltf, attributes, desc->vertex_count, 2 * sizeof(float)));
    gp_gltf_decoded *decoded = decoded_of(loader, &accessor);
    desc->uvs = cached->has_uv_transform ? NULL : decoded->uvs;
    if (desc->uvs)
        return GLPICK_OK;
    void *block;
    GP_TRY(gp_gltf_allocate(gltf, accessor.item, accessor.count, 2 * sizeof(float), &block));
    float *uvs = block;
    for (size_t vertex = 0; vertex < accessor.count; vertex++) {
        double uv[4];
        gp_accessor_read(&accessor, vertex, uv);
        for (size_t i = 0; i < 2; i++) {
            const double *row = cached->uv_transform[i];
            uvs[2 * vertex + i] = gp_texture_coordinate(
                cached->has_uv_transform ? row[0] * uv[0] + row[1] * uv[1] + row[2] : uv[i]);
        }
    }
    desc->uvs = uvs;
    if (!cached->has_uv_transform)
        decoded->uvs = uvs;
    return GLPICK_OK;
}

static glpick_status read_colors(gp_gltf_loader *loader, gp_gltf_item attributes,
                                 gp_file_mesh *mesh) {
    gp_gltf *gltf = &loader->gltf;
    gp_accessor accessor;
    GP_TRY(
        gp_gltf_attribute(gltf, attributes, "COLOR_0", 3, 4, mesh->desc.vertex_count, &accessor));
    if (!accessor.item.json)
        return GLPICK_OK;
    gp_gltf_decoded *decoded = decoded_of(loader, &accessor);
    if (!decoded->colors) {
        void *block;
        GP_TRY(gp_gltf_allocate(gltf, accessor.item, accessor.count, 4, &block));
        uint8_t *colors = block;
        accessor.normalized = accessor.type != GP_FLOAT32;
        for (size_t vertex = 0; vertex < accessor.count; vertex++) {
            double rgba[4] = {1, 1, 1, 1};
            gp_accessor_read(&accessor, vertex, rgba);
            for (size_t i = 0; i < 4; i++)
                colors[4 * vertex + i] =
                    gp_color_byte(i < 3 ? gp_linear_to_srgb(rgba[i]) : rgba[i]);
        }
        decoded->colors = colors;
    }
    mesh->vertex_colors = decoded->colors;
    return GLPICK_OK;
}

/* A Draco stream holds triangles or points, whatever the primitive's mode and indices say. */
static glpick_status take_draco_faces(gp_gltf *gltf, gp_gltf_item primitive,
                                      const gp_draco_faces *faces, glpick_mesh_desc *desc) {
    if (desc->mode == GLPICK_POINTS)
        return GLPICK_OK;
    if (desc->mode < GLPICK_TRIANGLES || (!faces->indices && desc->vertex_count))
        return GP_GLTF_CORRUPT(gltf, primitive, "its mode is %d, but its Draco stream has %s",
                               (int)desc->mode, faces->indices ? "triangles" : "only points");
    desc->mode = GLPICK_TRIANGLES;
    desc->indices = faces->indices;
    desc->index_count = faces->index_count;
    return GLPICK_OK;
}

static glpick_status read_geometry(gp_gltf_loader *loader, gp_gltf_item primitive,
                                   const gp_accessor *positions, const gp_draco_faces *draco,
                                   gp_file_mesh *mesh) {
    static const gp_gltf_material plain = {0};
    gp_gltf *gltf = &loader->gltf;
    glpick_mesh_desc *desc = &mesh->desc;
    if (gp_gltf_extension(primitive, GP_DRACO_EXTENSION).json)
        mesh->compressed_by = "Draco";
    else if (positions->dense.is_meshopt || positions->sparse_values.is_meshopt)
        mesh->compressed_by = "meshopt";
    mesh->position_accessor = positions->item.index;
    const bool indexed = gp_gltf_member(primitive, "indices").json;
    GP_TRY(gp_gltf_spend(gltf, primitive, positions->count, indexed ? 1 : CORNER_COST));
    GP_TRY(read_positions(loader, positions, mesh));
    GP_TRY(draco->is_decoded ? take_draco_faces(gltf, primitive, draco, desc)
                             : read_indices(loader, primitive, desc));
    GP_TRY(gp_gltf_spend(gltf, primitive, desc->index_count, CORNER_COST));

    gp_gltf_item material;
    GP_TRY(gp_gltf_resolve_member(gltf, primitive, "material", "materials", &material));
    if (material.json) {
        GP_TRY(gp_gltf_read_material(loader, material));
        mesh->material = material.index;
    }
    const gp_gltf_material *cached = material.json ? &loader->materials[material.index] : &plain;
    mesh->single_sided = !cached->double_sided && desc->mode >= GLPICK_TRIANGLES;
    const gp_gltf_item attributes = gp_gltf_member(primitive, "attributes");
    if (gp_gltf_member(attributes, "NORMAL").json)
        gltf->model->extras |= GP_HAS_NORMALS;
    GP_TRY(read_uvs(loader, attributes, cached, desc));
    return read_colors(loader, attributes, mesh);
}

glpick_status gp_gltf_read_primitive(gp_gltf_loader *loader, gp_gltf_item primitive,
                                     const gp_gltf_pose *pose) {
    gp_gltf *gltf = &loader->gltf;
    const gp_gltf_item attributes = gp_gltf_member(primitive, "attributes");
    if (!json_is_object(attributes.json))
        return GP_GLTF_CORRUPT(gltf, primitive, "a primitive has no attributes");
    uint64_t mode;
    GP_TRY(gp_gltf_integer(gltf, primitive, "mode", GLPICK_TRIANGLES, &mode));
    if (mode > GLPICK_TRIANGLE_FAN)
        return GP_GLTF_CORRUPT(gltf, primitive, "mode %llu is unknown", (unsigned long long)mode);
    gp_file_mesh mesh = {.desc = {GLPICK_SIZED(glpick_mesh_desc), .mode = (glpick_draw_mode)mode},
                         .material = GLPICK_NONE,
                         .position_accessor = GLPICK_NONE};
    gp_draco_faces draco;
    gp_accessor positions;
    GP_TRY(gp_gltf_decode_draco(gltf, primitive, false, &draco));
    GP_TRY(gp_accessor_open_member(gltf, attributes, "POSITION", 3, 3, &positions));
    if (positions.item.json) {
        GP_TRY(read_geometry(loader, primitive, &positions, &draco, &mesh));
        GP_TRY(gp_gltf_apply_pose(gltf, primitive, pose, &mesh));
    } else {
        gp_job_warn(gltf->job, NULL, "meshes[%u]: a primitive has no POSITION, and is empty",
                    primitive.index);
    }
    return GP_ALLOCATED(gltf->job, GP_PUSH(&gltf->model->allocator, gltf->model->meshes, mesh));
}
