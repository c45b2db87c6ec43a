#include "formats/builder.h"

#include <string.h>

static const uint8_t WHITE[4] = {255, 255, 255, 255};

bool gp_builder_vertex(gp_job *job, gp_builder *mesh, const double position[3]) {
    if (!GP_RESERVE(&job->allocator, mesh->doubles, mesh->doubles.count + 3))
        return false;
    memcpy(mesh->doubles.items + mesh->doubles.count, position, 3 * sizeof *position);
    mesh->doubles.count += 3;
    mesh->vertex_count++;
    return true;
}

bool gp_builder_face(gp_job *job, gp_builder *mesh, size_t size) {
    gp_numbers *sizes = &mesh->face_sizes;
    if (size != 3 || sizes->count) {
        if (!GP_RESERVE(&job->allocator, *sizes, mesh->face_count + 1))
            return false;
        while (sizes->count < mesh->face_count)
            sizes->items[sizes->count++] = 3;
        sizes->items[sizes->count++] = (uint32_t)size;
    }
    mesh->face_count++;
    return true;
}

bool gp_builder_uv(gp_job *job, gp_builder *mesh, size_t index, double u, double v) {
    if (!GP_RESERVE(&job->allocator, mesh->uvs, 2 * index + 2))
        return false;
    while (mesh->uvs.count < 2 * index + 2)
        mesh->uvs.items[mesh->uvs.count++] = 0;
    mesh->uvs.items[2 * index] = gp_texture_coordinate(u);
    mesh->uvs.items[2 * index + 1] = gp_texture_coordinate(v);
    return true;
}

bool gp_numbers_set(gp_job *job, gp_numbers *numbers, size_t index, uint32_t value) {
    if (value == GLPICK_NONE && !numbers->count)
        return true;
    if (!GP_RESERVE(&job->allocator, *numbers, index + 1))
        return false;
    while (numbers->count < index)
        numbers->items[numbers->count++] = GLPICK_NONE;
    numbers->items[numbers->count++] = value;
    return true;
}

bool gp_colors_set(gp_job *job, gp_colors *colors, size_t index, const uint8_t rgba[4]) {
    if (!GP_RESERVE(&job->allocator, *colors, 4 * index + 4))
        return false;
    while (colors->count < 4 * index)
        colors->items[colors->count++] = 255;
    memcpy(colors->items + colors->count, rgba, 4);
    colors->count += 4;
    return true;
}

static bool fill_numbers(gp_job *job, gp_numbers *numbers, size_t count) {
    return numbers->count >= count || gp_numbers_set(job, numbers, count - 1, GLPICK_NONE);
}

static bool fill_colors(gp_job *job, gp_colors *colors, size_t count) {
    return !colors->count || colors->count >= 4 * count ||
           gp_colors_set(job, colors, count - 1, WHITE);
}

bool gp_builder_complete(gp_job *job, gp_builder *mesh) {
    const size_t uv_count = mesh->corner_uvs ? mesh->corners.count : mesh->vertex_count;
    return fill_numbers(job, &mesh->tags[GLPICK_DIMENSION_POINT], mesh->points.count) &&
           fill_numbers(job, &mesh->tags[GLPICK_DIMENSION_LINE], mesh->lines.count / 2) &&
           fill_numbers(job, &mesh->tags[GLPICK_DIMENSION_FACE], mesh->face_count) &&
           fill_numbers(job, &mesh->face_materials, mesh->face_count) &&
           fill_colors(job, &mesh->vertex_colors, mesh->vertex_count) &&
           fill_colors(job, &mesh->face_colors, mesh->face_count) &&
           (!mesh->uvs.count || mesh->uvs.count >= 2 * uv_count ||
            gp_builder_uv(job, mesh, uv_count - 1, 0, 0));
}

enum { ARRAY_COUNT = 13 };

static void list_arrays(const gp_builder *mesh, void *arrays[ARRAY_COUNT]) {
    void *const all[ARRAY_COUNT] = {mesh->doubles.items,
                                    mesh->floats.items,
                                    mesh->corners.items,
                                    mesh->face_sizes.items,
                                    mesh->lines.items,
                                    mesh->points.items,
                                    mesh->tags[0].items,
                                    mesh->tags[1].items,
                                    mesh->tags[2].items,
                                    mesh->face_materials.items,
                                    mesh->vertex_colors.items,
                                    mesh->face_colors.items,
                                    mesh->uvs.items};
    memcpy(arrays, all, sizeof all);
}

#define ITEMS(array) ((array).count ? (array).items : NULL)

/* The draw is of the highest dimension that there is; the others are loose beside it. */
static glpick_mesh_desc describe(const gp_builder *mesh) {
    glpick_mesh_desc draw = {
        GLPICK_SIZED(glpick_mesh_desc),
        .flags = mesh->corner_uvs && mesh->uvs.count ? GLPICK_MESH_CORNER_UVS : 0,
        .position_type = mesh->floats.count ? GLPICK_FLOAT : GLPICK_DOUBLE,
        .positions = mesh->floats.count ? (const void *)mesh->floats.items : mesh->doubles.items,
        .vertex_count = mesh->vertex_count,
        .point_tags = ITEMS(mesh->tags[GLPICK_DIMENSION_POINT]),
        .line_tags = ITEMS(mesh->tags[GLPICK_DIMENSION_LINE]),
        .face_tags = ITEMS(mesh->tags[GLPICK_DIMENSION_FACE]),
        .uvs = ITEMS(mesh->uvs),
        .face_materials = ITEMS(mesh->face_materials)};
    const gp_numbers *drawn = &mesh->points;
    if (mesh->face_count) {
        drawn = &mesh->corners;
        draw.mode = mesh->face_sizes.count ? GLPICK_FACE_LIST : GLPICK_TRIANGLES;
        draw.face_sizes = ITEMS(mesh->face_sizes);
        draw.face_count = mesh->face_sizes.count;
        draw.lines = ITEMS(mesh->lines);
        draw.line_count = mesh->lines.count / 2;
    } else if (mesh->lines.count) {
        drawn = &mesh->lines;
        draw.mode = GLPICK_LINES;
    }
    if (drawn != &mesh->points) {
        draw.points = ITEMS(mesh->points);
        draw.point_count = mesh->points.count;
    }
    draw.indices = ITEMS(*drawn);
    draw.index_count = drawn->count;
    return draw;
}

glpick_status gp_builder_finish(gp_job *job, gp_builder *mesh, glpick_model *model) {
    if (mesh->vertex_count > GLPICK_MAX_COUNT || mesh->corners.count > GLPICK_MAX_COUNT ||
        mesh->lines.count > GLPICK_MAX_COUNT || mesh->points.count > GLPICK_MAX_COUNT)
        return GP_TOO_LARGE(job, NULL, "more than %u vertices or corners", GLPICK_MAX_COUNT);
    if (!mesh->vertex_count)
        gp_job_warn(job, NULL, "the file is empty: it has no vertices");
    if (!gp_builder_complete(job, mesh))
        return GP_NO_MEMORY(job);
    const gp_file_mesh made = {.draw = describe(mesh),
                               .vertex_colors = ITEMS(mesh->vertex_colors),
                               .face_colors = ITEMS(mesh->face_colors),
                               .material = GLPICK_NONE};
    const gp_file_part part = {.gltf_node = GLPICK_NONE,
                               .gltf_mesh = GLPICK_NONE,
                               .gltf_primitive = GLPICK_NONE,
                               .instance_count = 1};
    if (!GP_RESERVE(&model->allocator, model->blocks, model->blocks.count + ARRAY_COUNT) ||
        !GP_PUSH(&model->allocator, model->meshes, made) ||
        !GP_PUSH(&model->allocator, model->parts, part))
        return GP_NO_MEMORY(job);
    list_arrays(mesh, model->blocks.items + model->blocks.count);
    model->blocks.count += ARRAY_COUNT;
    *mesh = (gp_builder){0};
    return GLPICK_OK;
}

void gp_builder_release(gp_job *job, gp_builder *mesh) {
    void *arrays[ARRAY_COUNT];
    list_arrays(mesh, arrays);
    for (size_t i = 0; i < ARRAY_COUNT; i++)
        gp_free(&job->allocator, arrays[i]);
    *mesh = (gp_builder){0};
}

/* A negative value is one that the file left out. */
bool gp_raw_colors_set(gp_job *job, gp_raw_colors *colors, size_t index, const double *values,
                       size_t count) {
    if (!GP_RESERVE(&job->allocator, colors->values, 4 * index + 4))
        return false;
    while (colors->values.count < 4 * index + 4)
        colors->values.items[colors->values.count++] = -1;
    for (size_t i = 0; i < count; i++) {
        colors->values.items[4 * index + i] = (float)(gp_clamp_unit(values[i] / 255) * 255);
        colors->above_one[i == 3] |= values[i] >= 2;
    }
    return true;
}

bool gp_raw_colors_convert(gp_job *job, const gp_raw_colors *colors, gp_colors *bytes) {
    if (!GP_RESERVE(&job->allocator, *bytes, colors->values.count))
        return false;
    bytes->count = colors->values.count;
    for (size_t i = 0; i < bytes->count; i++) {
        const double value = colors->values.items[i];
        bytes->items[i] =
            value < 0 ? 255 : gp_color_byte(colors->above_one[i % 4 == 3] ? value / 255 : value);
    }
    return true;
}
