/* Writes a mesh as OBJ, binary PLY or binary STL, and says what is left out. */
#include "formats/flatten.h"
#include "formats/keys.h"
#include "formats/reader.h"
#include "formats/stl.h"
#include "formats/writer.h"

#include <stdio.h>

typedef struct converter {
    gp_job *job;
    const glpick_model *model; /* may be NULL */
    gp_builder mesh;
    gp_output *output;
    bool single; /* every coordinate fits a float exactly */
    bool cloud;  /* each vertex is a point, and there are no lines or faces */
    uint32_t tag;
    gp_keys uvs;
} converter;

static void write_number(converter *convert, double value, gp_number_style style) {
    gp_output_bytes(convert->output, " ", 1);
    gp_output_number(convert->output, value, style);
}

/* Replaces what would end the line, start a comment or continue on the next line. */
static void write_obj_name(converter *convert, const char *name) {
    for (const char *at = name; *at; at++) {
        const bool starts_word = at == name || at[-1] == ' ';
        const bool unsafe = (unsigned char)*at < ' ' || *at == '\\' || (*at == '#' && starts_word);
        gp_output_bytes(convert->output, unsafe ? "_" : at, 1);
    }
}

static void write_obj_group(converter *convert, glpick_dimension dimension, size_t primitive) {
    const gp_numbers *tags = &convert->mesh.tags[dimension];
    const uint32_t tag = tags->count ? tags->items[primitive] : GLPICK_NONE;
    if (tag == convert->tag)
        return;
    convert->tag = tag;
    const glpick_model *model = convert->model;
    gp_output_print(convert->output, tag == GLPICK_NONE ? "g" : "g ");
    if (model && tag < model->tag_names.count && *model->tag_names.items[tag]) {
        write_obj_name(convert, model->tag_names.items[tag]);
    } else if (model && gp_model_is_gltf(model) && tag < model->parts.count) {
        const gp_file_part *part = &model->parts.items[tag];
        const char *name = part->node_name ? part->node_name : part->mesh_name;
        write_obj_name(convert, name ? name : model->name);
        gp_output_print(convert->output, "_%u", tag);
    } else if (tag != GLPICK_NONE) {
        gp_output_print(convert->output, "tag_%u", tag);
    }
    gp_output_print(convert->output, "\n");
}

static glpick_status write_obj_vertices(converter *convert) {
    const gp_builder *mesh = &convert->mesh;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        gp_output_print(convert->output, "v");
        for (size_t axis = 0; axis < 3; axis++)
            write_number(convert, mesh->doubles.items[3 * vertex + axis], GP_NUMBER_DOUBLE);
        for (size_t i = 0; i < 3 && mesh->vertex_colors.count; i++)
            gp_output_print(convert->output, " %.4g",
                            mesh->vertex_colors.items[4 * vertex + i] / 255.0);
        gp_output_print(convert->output, "\n");
    }
    for (size_t i = 0; i < mesh->uvs.count; i += 2) {
        const size_t known = convert->uvs.ends.count;
        uint32_t number;
        GP_TRY(gp_keys_add(convert->job, &convert->uvs, mesh->uvs.items + i, 2 * sizeof(float),
                           &number));
        if (number < known)
            continue;
        gp_output_print(convert->output, "vt");
        write_number(convert, mesh->uvs.items[i], GP_NUMBER_FLOAT);
        write_number(convert, mesh->uvs.items[i + 1], GP_NUMBER_FLOAT);
        gp_output_print(convert->output, "\n");
    }
    return GLPICK_OK;
}

static glpick_status write_obj(converter *convert) {
    const gp_builder *mesh = &convert->mesh;
    gp_output *output = convert->output;
    GP_TRY(write_obj_vertices(convert));
    for (size_t face = 0, corner = 0; face < mesh->face_count; face++) {
        write_obj_group(convert, GLPICK_DIMENSION_FACE, face);
        gp_output_print(output, "f");
        for (const size_t end = corner + gp_builder_face_size(mesh, face); corner < end; corner++) {
            gp_output_print(output, " %u", mesh->corners.items[corner] + 1);
            if (mesh->uvs.count)
                gp_output_print(output, "/%u",
                                1 + gp_keys_find(&convert->uvs, mesh->uvs.items + 2 * corner,
                                                 2 * sizeof(float)));
        }
        gp_output_print(output, "\n");
    }
    for (size_t i = 0; i < mesh->lines.count; i += 2) {
        write_obj_group(convert, GLPICK_DIMENSION_LINE, i / 2);
        gp_output_print(output, "l %u %u\n", mesh->lines.items[i] + 1,
                        mesh->lines.items[i + 1] + 1);
    }
    const bool implied = convert->cloud && !mesh->tags[GLPICK_DIMENSION_POINT].count;
    for (size_t i = 0; i < mesh->points.count && !implied; i++) {
        write_obj_group(convert, GLPICK_DIMENSION_POINT, i);
        gp_output_print(output, "p %u\n", mesh->points.items[i] + 1);
    }
    return GLPICK_OK;
}

static void write_ply_header(converter *convert, gp_scalar count_type) {
    static const char colors[] = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                                 "property uchar alpha\n";
    const gp_builder *mesh = &convert->mesh;
    gp_output *output = convert->output;
    const char *real = convert->single ? "float" : "double";
    const char *count = count_type == GP_UINT8 ? "uchar" : "uint";
    gp_output_print(output, "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n",
                    mesh->vertex_count);
    gp_output_print(output, "property %s x\nproperty %s y\nproperty %s z\n%s", real, real, real,
                    mesh->vertex_colors.count ? colors : "");
    if (mesh->face_count) {
        gp_output_print(output, "element face %zu\nproperty list %s int vertex_indices\n",
                        mesh->face_count, count);
        if (mesh->uvs.count)
            gp_output_print(output, "property list %s float texcoord\n", count);
        gp_output_print(output, "%s", mesh->face_colors.count ? colors : "");
    }
    if (mesh->lines.count)
        gp_output_print(output, "element edge %zu\nproperty int vertex1\nproperty int vertex2\n",
                        mesh->lines.count / 2);
    gp_output_print(output, "end_header\n");
}

static glpick_status write_ply(converter *convert) {
    const gp_builder *mesh = &convert->mesh;
    gp_output *output = convert->output;
    gp_scalar count_type = GP_UINT8;
    for (size_t face = 0; face < mesh->face_sizes.count; face++)
        if (mesh->face_sizes.items[face] > (mesh->uvs.count ? UINT8_MAX / 2 : UINT8_MAX))
            count_type = GP_UINT32;
    write_ply_header(convert, count_type);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        for (size_t axis = 0; axis < 3; axis++)
            gp_output_scalar(output, convert->single ? GP_FLOAT32 : GP_FLOAT64,
                             mesh->doubles.items[3 * vertex + axis]);
        if (mesh->vertex_colors.count)
            gp_output_bytes(output, mesh->vertex_colors.items + 4 * vertex, 4);
    }
    for (size_t face = 0, first = 0; face < mesh->face_count; face++) {
        const size_t size = gp_builder_face_size(mesh, face);
        gp_output_scalar(output, count_type, (double)size);
        for (size_t i = 0; i < size; i++)
            gp_output_scalar(output, GP_INT32, mesh->corners.items[first + i]);
        if (mesh->uvs.count) {
            gp_output_scalar(output, count_type, 2 * (double)size);
            for (size_t i = 0; i < 2 * size; i++)
                gp_output_scalar(output, GP_FLOAT32, mesh->uvs.items[2 * first + i]);
        }
        if (mesh->face_colors.count)
            gp_output_bytes(output, mesh->face_colors.items + 4 * face, 4);
        first += size;
    }
    for (size_t i = 0; i < mesh->lines.count; i++)
        gp_output_scalar(output, GP_INT32, mesh->lines.items[i]);
    return GLPICK_OK;
}

static glpick_status write_stl(converter *convert) {
    static const char title[GP_STL_TITLE_SIZE] = "Binary STL from glpick";
    gp_builder *mesh = &convert->mesh;
    gp_output *output = convert->output;
    double *positions = mesh->doubles.items;
    gp_rounding rounding = {0};
    for (size_t i = 0; i < mesh->doubles.count; i++) {
        gp_rounding_note(&rounding, positions[i], (float)positions[i]);
        positions[i] = (float)positions[i];
    }
    gp_rounding_warn(convert->job, &rounding);
    gp_output_bytes(output, title, sizeof title);
    gp_output_scalar(output, GP_UINT32, (double)mesh->face_count);
    for (size_t face = 0; face < mesh->face_count; face++) {
        const uint32_t *corners = mesh->corners.items + 3 * face;
        double normal[3];
        gp_stl_normal(positions, corners, normal);
        for (size_t i = 0; i < 12; i++)
            gp_output_scalar(output, GP_FLOAT32,
                             i < 3 ? normal[i] : positions[3 * (size_t)corners[i / 3 - 1] + i % 3]);
        gp_output_scalar(output, GP_UINT16, 0);
    }
    return gp_stl_check_numbering(convert->job, positions, mesh->vertex_count, mesh->corners.items,
                                  mesh->corners.count);
}

static void warn_of_losses(const converter *convert, glpick_format format, bool split) {
    enum {
        OBJ = 1 << GLPICK_FORMAT_OBJ,
        PLY = 1 << GLPICK_FORMAT_PLY,
        STL = 1 << GLPICK_FORMAT_STL
    };
    const gp_builder *mesh = &convert->mesh;
    const glpick_model *model = convert->model;
    const unsigned extras = model ? model->extras : 0;
    bool has_alpha = false;
    for (size_t i = 3; i < mesh->vertex_colors.count; i += 4)
        has_alpha |= mesh->vertex_colors.items[i] < 255;
    const struct {
        unsigned formats;
        bool lost;
        const char *what;
    } losses[] = {
        {STL, split, "polygons (they are split into triangles, so face numbers change)"},
        {STL, mesh->lines.count, "lines"},
        {STL, mesh->points.count, "points"},
        {PLY, mesh->points.count && !convert->cloud, "points (their vertices stay)"},
        {PLY | STL, mesh->tags[0].count || mesh->tags[1].count || mesh->tags[2].count, "groups"},
        {STL, mesh->vertex_colors.count, "vertex colours"},
        {OBJ, has_alpha, "vertex alpha"},
        {OBJ | STL, mesh->face_colors.count, "face colours"},
        {STL, mesh->uvs.count, "texture coordinates"},
        {OBJ | PLY | STL, model && model->materials.count, "materials and textures"},
        {OBJ | PLY | STL, extras & GP_HAS_NORMALS, "vertex normals"},
        {OBJ | PLY | STL, extras & GP_HAS_UNKNOWN_DATA, "other properties"},
        {OBJ | PLY | STL, extras & GP_HAS_ANIMATION, "skins, morph targets and animations"},
        {OBJ | PLY | STL, model && gp_model_is_gltf(model),
         "the node tree (all instances are placed and joined into one mesh)"}};
    char list[500];
    size_t size = 0;
    for (size_t i = 0; i < GP_COUNT_OF(losses) && size < sizeof list; i++)
        if (losses[i].lost && losses[i].formats >> format & 1)
            size += (size_t)snprintf(list + size, sizeof list - size, "%s%s", size ? "; " : "",
                                     losses[i].what);
    if (size)
        gp_job_warn(convert->job, NULL, "saving as %s leaves out: %s", gp_format_name(format),
                    list);
}

static glpick_status write_file(converter *convert, glpick_format format) {
    const gp_builder *mesh = &convert->mesh;
    convert->single = true;
    for (size_t i = 0; i < mesh->doubles.count; i++)
        convert->single &= (float)mesh->doubles.items[i] == mesh->doubles.items[i];
    convert->cloud =
        !mesh->face_count && !mesh->lines.count && mesh->points.count == mesh->vertex_count;
    for (size_t i = 0; i < mesh->points.count; i++)
        convert->cloud &= mesh->points.items[i] == i;
    GP_TRY(gp_output_open(convert->job, convert->job->path, &convert->output));
    return gp_output_close(convert->output, format == GLPICK_FORMAT_OBJ   ? write_obj(convert)
                                            : format == GLPICK_FORMAT_PLY ? write_ply(convert)
                                                                          : write_stl(convert));
}

glpick_status gp_save_converted(const gp_save_source *from, glpick_format format) {
    converter convert = {.job = from->job, .model = from->model, .tag = GLPICK_NONE};
    bool split = false;
    GP_TRY(gp_flatten(from, &convert.mesh, format == GLPICK_FORMAT_STL ? &split : NULL));
    GP_TRY(write_file(&convert, format));
    warn_of_losses(&convert, format, split);
    return GLPICK_OK;
}
