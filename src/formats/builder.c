#include "formats/builder.h"

#include "formats/missing.h"
#include "formats/mtl.h"

#include <assert.h>
#include <string.h>

static const uint8_t WHITE[4] = {255, 255, 255, 255};

glpick_status gp_builder_vertex(gp_job *job, gp_builder *mesh, const double position[3]) {
    GP_TRY(GP_JOB_RESERVE(job, mesh->doubles, mesh->doubles.count + 3));
    memcpy(mesh->doubles.items + mesh->doubles.count, position, 3 * sizeof *position);
    mesh->doubles.count += 3;
    mesh->vertex_count++;
    return GLPICK_OK;
}

glpick_status gp_builder_point(gp_job *job, gp_builder *mesh, uint32_t vertex, uint32_t tag) {
    GP_TRY(gp_numbers_put(job, &mesh->tags[GLPICK_DIMENSION_POINT], mesh->points.count, tag));
    return GP_JOB_PUSH(job, mesh->points, vertex);
}

glpick_status gp_builder_line(gp_job *job, gp_builder *mesh, uint32_t a, uint32_t b, uint32_t tag) {
    GP_TRY(gp_numbers_put(job, &mesh->tags[GLPICK_DIMENSION_LINE], mesh->lines.count / 2, tag));
    GP_TRY(GP_JOB_PUSH(job, mesh->lines, a));
    return GP_JOB_PUSH(job, mesh->lines, b);
}

glpick_status gp_builder_face(gp_job *job, gp_builder *mesh, size_t size) {
    assert(size >= 3 && size <= mesh->corners.count);
    gp_numbers *sizes = &mesh->face_sizes;
    if (size != 3 || sizes->count) {
        GP_TRY(GP_JOB_RESERVE(job, *sizes, mesh->face_count + 1));
        while (sizes->count < mesh->face_count)
            sizes->items[sizes->count++] = 3;
        sizes->items[sizes->count++] = (uint32_t)size;
    }
    mesh->face_count++;
    return GLPICK_OK;
}

glpick_status gp_builder_uv(gp_job *job, gp_builder *mesh, size_t index, double u, double v) {
    GP_TRY(GP_JOB_RESERVE(job, mesh->uvs, 2 * index + 2));
    while (mesh->uvs.count < 2 * index + 2)
        mesh->uvs.items[mesh->uvs.count++] = 0;
    mesh->uvs.items[2 * index] = gp_texture_coordinate(u);
    mesh->uvs.items[2 * index + 1] = gp_texture_coordinate(v);
    return GLPICK_OK;
}

glpick_status gp_numbers_put(gp_job *job, gp_numbers *numbers, size_t index, uint32_t value) {
    assert(index >= numbers->count);
    if (value == GLPICK_NONE && !numbers->count)
        return GLPICK_OK;
    GP_TRY(GP_JOB_RESERVE(job, *numbers, index + 1));
    while (numbers->count < index)
        numbers->items[numbers->count++] = GLPICK_NONE;
    numbers->items[numbers->count++] = value;
    return GLPICK_OK;
}

glpick_status gp_colors_put(gp_job *job, gp_colors *colors, size_t index, const uint8_t rgba[4]) {
    assert(4 * index >= colors->count);
    GP_TRY(GP_JOB_RESERVE(job, *colors, 4 * index + 4));
    while (colors->count < 4 * index)
        colors->items[colors->count++] = 255;
    memcpy(colors->items + colors->count, rgba, 4);
    colors->count += 4;
    return GLPICK_OK;
}

static glpick_status pad_numbers(gp_job *job, gp_numbers *numbers, size_t count) {
    return numbers->count < count ? gp_numbers_put(job, numbers, count - 1, GLPICK_NONE)
                                  : GLPICK_OK;
}

static glpick_status pad_colors(gp_job *job, gp_colors *colors, size_t count) {
    const bool is_short = colors->count && colors->count < 4 * count;
    return is_short ? gp_colors_put(job, colors, count - 1, WHITE) : GLPICK_OK;
}

glpick_status gp_builder_complete(gp_job *job, gp_builder *mesh) {
    const size_t uv_count = mesh->corner_uvs ? mesh->corners.count : mesh->vertex_count;
    if (mesh->uvs.count && mesh->uvs.count < 2 * uv_count)
        GP_TRY(gp_builder_uv(job, mesh, uv_count - 1, 0, 0));
    GP_TRY(pad_numbers(job, &mesh->tags[GLPICK_DIMENSION_POINT], mesh->points.count));
    GP_TRY(pad_numbers(job, &mesh->tags[GLPICK_DIMENSION_LINE], mesh->lines.count / 2));
    GP_TRY(pad_numbers(job, &mesh->tags[GLPICK_DIMENSION_FACE], mesh->face_count));
    GP_TRY(pad_numbers(job, &mesh->face_materials, mesh->face_count));
    GP_TRY(pad_colors(job, &mesh->vertex_colors, mesh->vertex_count));
    return pad_colors(job, &mesh->face_colors, mesh->face_count);
}

/* An array's items, which the model now owns, or NULL if it has none. */
#define KEEP(model, array) ((array).count ? gp_model_keep(model, (array).items) : NULL)

/* The draw mode is that of the highest dimension in the mesh. Lower ones are loose primitives. */
static glpick_mesh_desc describe(const gp_builder *mesh, glpick_model *model) {
    glpick_mesh_desc desc = {
        GLPICK_SIZED(glpick_mesh_desc),
        .flags = mesh->corner_uvs && mesh->uvs.count ? GLPICK_MESH_CORNER_UVS : 0,
        .position_type = mesh->floats.count ? GLPICK_FLOAT : GLPICK_DOUBLE,
        .positions = gp_model_keep(model, mesh->floats.count ? (void *)mesh->floats.items
                                                             : mesh->doubles.items),
        .vertex_count = mesh->vertex_count,
        .point_tags = KEEP(model, mesh->tags[GLPICK_DIMENSION_POINT]),
        .line_tags = KEEP(model, mesh->tags[GLPICK_DIMENSION_LINE]),
        .face_tags = KEEP(model, mesh->tags[GLPICK_DIMENSION_FACE]),
        .uvs = KEEP(model, mesh->uvs),
        .face_materials = KEEP(model, mesh->face_materials)};
    gp_precision_describe(&mesh->precision, &desc);
    const gp_numbers *indices = &mesh->points;
    if (mesh->face_count) {
        indices = &mesh->corners;
        desc.mode = mesh->face_sizes.count ? GLPICK_FACE_LIST : GLPICK_TRIANGLES;
        desc.face_sizes = KEEP(model, mesh->face_sizes);
        desc.face_count = mesh->face_sizes.count;
        desc.lines = KEEP(model, mesh->lines);
        desc.line_count = mesh->lines.count / 2;
    } else if (mesh->lines.count) {
        indices = &mesh->lines;
        desc.mode = GLPICK_LINES;
    }
    if (indices != &mesh->points) {
        desc.points = KEEP(model, mesh->points);
        desc.point_count = mesh->points.count;
    }
    desc.indices = KEEP(model, *indices);
    desc.index_count = indices->count;
    return desc;
}

/* An exporter that leaves every alpha at 0 does not mean the mesh to be invisible. */
static void reveal_colors(gp_job *job, gp_colors *colors, const char *owner) {
    for (size_t i = 3; i < colors->count; i += 4)
        if (colors->items[i])
            return;
    for (size_t i = 3; i < colors->count; i += 4)
        colors->items[i] = 255;
    if (colors->count)
        gp_job_warn(job, NULL, "every %s's alpha is 0, which is read as opaque", owner);
}

glpick_status gp_builder_finish(gp_job *job, gp_builder *mesh, glpick_model *model) {
    if (mesh->vertex_count > GLPICK_MAX_COUNT || mesh->corners.count > GLPICK_MAX_COUNT ||
        mesh->lines.count > GLPICK_MAX_COUNT || mesh->points.count > GLPICK_MAX_COUNT)
        return GP_TOO_LARGE(job, NULL, "more than %u vertices or corners", GLPICK_MAX_COUNT);
    if (!mesh->vertex_count)
        gp_job_warn(job, NULL, "the file is empty: it has no vertices");
    GP_TRY(gp_builder_complete(job, mesh));
    reveal_colors(job, &mesh->vertex_colors, "vertex");
    reveal_colors(job, &mesh->face_colors, "face");
    gp_mtl_reveal(job, model, mesh->face_materials.items, mesh->face_materials.count);
    if (mesh->first_missing) {
        GP_TRY(gp_missing_leave_out(job, mesh));
        model->triangle_rows.count = 0; /* the mesh's triangles are no longer the file's */
    }
    const gp_file_mesh made = {.desc = describe(mesh, model),
                               .vertex_colors = KEEP(model, mesh->vertex_colors),
                               .face_colors = KEEP(model, mesh->face_colors),
                               .material = GLPICK_NONE,
                               .missing = KEEP(model, mesh->missing),
                               .file_corners = KEEP(model, mesh->file_corners),
                               .missing_count = mesh->missing.count};
    const gp_file_part part = {.gltf_node = GLPICK_NONE,
                               .gltf_mesh = GLPICK_NONE,
                               .gltf_primitive = GLPICK_NONE,
                               .instance_count = 1};
    return GP_ALLOCATED(job, GP_PUSH(&model->allocator, model->meshes, made) &&
                                 GP_PUSH(&model->allocator, model->parts, part));
}

glpick_status gp_raw_colors_put(gp_job *job, gp_raw_colors *colors, size_t index,
                                const double *values, size_t count) {
    GP_TRY(GP_JOB_RESERVE(job, colors->values, 4 * index + 4));
    while (colors->values.count < 4 * index + 4)
        colors->values.items[colors->values.count++] = -1;
    for (size_t i = 0; i < count; i++) {
        colors->values.items[4 * index + i] = (float)(gp_clamp_unit(values[i] / 255) * 255);
        colors->above_one[i == 3] |= values[i] >= 2;
    }
    return GLPICK_OK;
}

glpick_status gp_raw_colors_convert(gp_job *job, const gp_raw_colors *colors, gp_colors *bytes) {
    GP_TRY(GP_JOB_RESERVE(job, *bytes, colors->values.count));
    bytes->count = colors->values.count;
    for (size_t i = 0; i < bytes->count; i++) {
        const double value = colors->values.items[i];
        bytes->items[i] =
            value < 0 ? 255 : gp_color_byte(colors->above_one[i % 4 == 3] ? value / 255 : value);
    }
    return GLPICK_OK;
}
