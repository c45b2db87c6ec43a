/* Writes a flattened mesh as OBJ, PLY, STL or XYZ, and says what is left out. */
#include "formats/reader.h"
#include "formats/stl.h"
#include "formats/writer.h"

#include <stdio.h>

typedef struct converter {
    gp_job *job;
    gp_flat *flat;
    gp_builder *mesh;
    gp_output *output;
    bool cloud; /* each vertex is a point, and there are no lines or faces */
    uint32_t tag;
    gp_keys uvs, normals;
    gp_ply_losses ply;
} converter;

static void write_number(converter *convert, double value, gp_number_style style) {
    gp_output_bytes(convert->output, " ", 1);
    gp_output_number(convert->output, value, style);
}

/* Replaces what would end the line, start a comment or continue on the next line. */
static void write_group_line(converter *convert, const char *keyword, uint32_t tag) {
    gp_output_print(convert->output, "%s", keyword);
    if (tag != GLPICK_NONE) {
        const gp_flat_group *group = &convert->flat->groups.items[tag];
        gp_output_print(convert->output, " ");
        for (const char *at = group->name; *at; at++) {
            const bool starts_word = at == group->name || at[-1] == ' ';
            const bool unsafe =
                (unsigned char)*at < ' ' || *at == '\\' || (*at == '#' && starts_word);
            gp_output_bytes(convert->output, unsafe ? "_" : at, 1);
        }
        if (group->number != GLPICK_NONE)
            gp_output_print(convert->output, "_%u", group->number);
    }
    gp_output_print(convert->output, "\n");
}

static void write_obj_group(converter *convert, glpick_dimension dimension, size_t primitive) {
    const gp_numbers *tags = &convert->mesh->tags[dimension];
    const uint32_t tag = tags->count ? tags->items[primitive] : GLPICK_NONE;
    if (tag != convert->tag)
        write_group_line(convert, "g", tag);
    convert->tag = tag;
}

static glpick_status write_obj_vertices(converter *convert) {
    const gp_builder *mesh = convert->mesh;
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

static const gp_vec3 *corner_normal(const gp_flat *flat, size_t corner) {
    return flat->corner_normals.count ? &flat->corner_normals.items[corner]
                                      : &flat->normals.items[flat->mesh.corners.items[corner]];
}

static void write_obj_normal(converter *convert, gp_vec3 normal) {
    gp_output_print(convert->output, "vn");
    for (int axis = 0; axis < 3; axis++) {
        const double value = gp_component(normal, axis);
        write_number(convert, value, (float)value == value ? GP_NUMBER_FLOAT : GP_NUMBER_DOUBLE);
    }
    gp_output_print(convert->output, "\n");
}

/* Without faces to refer to them, normals are listed one for each vertex, as scanners do. */
static glpick_status write_obj_normals(converter *convert) {
    const gp_flat *flat = convert->flat;
    for (size_t i = 0; i < flat->normals.count && !flat->mesh.face_count; i++)
        write_obj_normal(convert, flat->normals.items[i]);
    for (size_t i = 0; i < flat->mesh.corners.count && flat->normals.count; i++) {
        const gp_vec3 *normal = corner_normal(flat, i);
        const size_t known = convert->normals.ends.count;
        uint32_t number = GLPICK_NONE;
        if (gp_largest(*normal) > 0)
            GP_TRY(gp_keys_add(convert->job, &convert->normals, normal, sizeof *normal, &number));
        if (number == known)
            write_obj_normal(convert, *normal);
    }
    return GLPICK_OK;
}

static void write_obj_face(converter *convert, size_t first, size_t end) {
    const gp_flat *flat = convert->flat;
    const gp_builder *mesh = convert->mesh;
    gp_output *output = convert->output;
    /* OBJ wants a normal at all corners of a face, or at none. */
    bool has_normals = flat->normals.count;
    for (size_t corner = first; has_normals && corner < end; corner++)
        has_normals = gp_largest(*corner_normal(flat, corner)) > 0;
    gp_output_print(output, "f");
    for (size_t corner = first; corner < end; corner++) {
        gp_output_print(output, " %u", mesh->corners.items[corner] + 1);
        if (mesh->uvs.count)
            gp_output_print(
                output, "/%u",
                1 + gp_keys_find(&convert->uvs, mesh->uvs.items + 2 * corner, 2 * sizeof(float)));
        if (has_normals)
            gp_output_print(
                output, "%s/%u", mesh->uvs.count ? "" : "/",
                1 + gp_keys_find(&convert->normals, corner_normal(flat, corner), sizeof(gp_vec3)));
    }
    gp_output_print(output, "\n");
}

static glpick_status write_obj(converter *convert) {
    const gp_builder *mesh = convert->mesh;
    gp_output *output = convert->output;
    GP_TRY(write_obj_vertices(convert));
    GP_TRY(write_obj_normals(convert));
    for (size_t face = 0, corner = 0; face < mesh->face_count; face++) {
        write_obj_group(convert, GLPICK_DIMENSION_FACE, face);
        const size_t first = corner;
        corner += gp_builder_face_size(mesh, face);
        write_obj_face(convert, first, corner);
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

static void write_stl_line(converter *convert, const char *start, const double xyz[3]) {
    gp_output_print(convert->output, "%s", start);
    for (size_t axis = 0; axis < 3; axis++)
        write_number(convert, xyz[axis], GP_NUMBER_DOUBLE);
    gp_output_print(convert->output, "\n");
}

/* Only the text form of STL can hold several solids. */
static glpick_status write_stl_solids(converter *convert) {
    const gp_builder *mesh = convert->mesh;
    const uint32_t *groups = mesh->tags[GLPICK_DIMENSION_FACE].items;
    for (size_t face = 0; face < mesh->face_count; face++) {
        const uint32_t *corners = mesh->corners.items + 3 * face;
        if (face == 0 || groups[face] != groups[face - 1])
            write_group_line(convert, "solid", groups[face]);
        double normal[3];
        gp_stl_normal(mesh->doubles.items, corners, normal);
        write_stl_line(convert, "  facet normal", normal);
        gp_output_print(convert->output, "    outer loop\n");
        for (size_t i = 0; i < 3; i++)
            write_stl_line(convert, "      vertex", mesh->doubles.items + 3 * (size_t)corners[i]);
        gp_output_print(convert->output, "    endloop\n  endfacet\n");
        if (face + 1 == mesh->face_count || groups[face] != groups[face + 1])
            write_group_line(convert, "endsolid", groups[face]);
    }
    return GLPICK_OK;
}

static glpick_status write_stl(converter *convert) {
    if (convert->flat->has_solids)
        return write_stl_solids(convert);
    static const char title[GP_STL_TITLE_SIZE] = "Binary STL from glpick";
    gp_builder *mesh = convert->mesh;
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
    /* An export renumbers its vertices in any format, and its map says how. */
    if (convert->flat->is_export)
        return GLPICK_OK;
    return gp_stl_check_numbering(convert->job, positions, mesh->vertex_count, mesh->corners.items,
                                  mesh->corners.count);
}

/* What the models' files hold beside the mesh. */
typedef struct file_content {
    unsigned extras; /* gp_model_extras */
    bool materials, nodes, invisible_nodes, face_normals;
    bool unread; /* properties that not even an export reads */
} file_content;

static file_content find_content(const gp_flat *flat) {
    file_content content = {0};
    for (size_t i = 0; i < flat->instances.count; i++) {
        const gp_flat_instance *instance = &flat->instances.items[i];
        const glpick_model *model = instance->model;
        if (!model)
            continue;
        content.extras |= model->extras;
        content.materials |= model->materials.count > 0;
        content.nodes |= gp_model_is_gltf(model) && !flat->is_export;
        content.invisible_nodes |= model->extras & GP_HAS_INVISIBLE_NODES && !flat->is_export;
        content.face_normals |= instance->details && instance->details->has_face_normals;
        content.unread |= instance->details ? instance->details->has_more
                                            : (model->extras & GP_HAS_UNKNOWN_DATA) != 0;
    }
    return content;
}

static void warn_of_losses(const converter *convert) {
    enum {
        OBJ = 1 << GLPICK_FORMAT_OBJ,
        PLY = 1 << GLPICK_FORMAT_PLY,
        STL = 1 << GLPICK_FORMAT_STL,
        XYZ = 1 << GLPICK_FORMAT_XYZ,
        ALL = OBJ | PLY | STL | XYZ
    };
    const gp_builder *mesh = convert->mesh;
    const gp_flat *flat = convert->flat;
    const glpick_format format = flat->format;
    const file_content content = find_content(flat);
    const unsigned plain_xyz = gp_xyz_copies_rows(flat) ? 0 : XYZ;
    bool has_alpha = false;
    for (size_t i = 3; i < mesh->vertex_colors.count; i += 4)
        has_alpha |= mesh->vertex_colors.items[i] < 255;
    const struct {
        unsigned formats;
        bool lost;
        const char *what;
    } losses[] = {
        {STL, flat->has_split_faces,
         "polygons (they are split into triangles, so face numbers change)"},
        {XYZ, mesh->face_count, "faces"},
        {STL | XYZ, mesh->lines.count, "lines"},
        {STL, mesh->points.count, "points"},
        {PLY, mesh->points.count && !convert->cloud, "points (their vertices stay)"},
        {flat->has_solids ? 0 : PLY | STL | XYZ,
         mesh->tags[0].count || mesh->tags[1].count || mesh->tags[2].count, "groups"},
        {STL, mesh->vertex_colors.count, "vertex colours"},
        {OBJ | XYZ, has_alpha, "vertex alpha"},
        {OBJ | STL | XYZ, mesh->face_colors.count, "face colours"},
        {XYZ | (mesh->uvs.count ? STL : OBJ), mesh->uvs.count || flat->vertex_uvs.count,
         "texture coordinates"},
        {PLY, flat->has_blended_uvs, "texture seams (a vertex has the UV of its first corner)"},
        {ALL, content.materials, "materials and textures"},
        {flat->is_export ? STL : ALL, content.extras & GP_HAS_NORMALS, "vertex normals"},
        {XYZ | (mesh->face_count ? PLY : OBJ | PLY), flat->has_blended_normals,
         "hard edges (a vertex has the mean of its corners' normals)"},
        {OBJ | PLY | XYZ, flat->has_posed_normals, "the normals of skinned or morphed meshes"},
        {convert->ply.face_normals ? PLY : OBJ, content.face_normals && mesh->face_count,
         "face normals"},
        {plain_xyz | (content.unread ? OBJ | PLY | STL : OBJ | STL),
         content.unread || content.extras & GP_HAS_UNKNOWN_DATA, "other properties"},
        {ALL, content.extras & GP_HAS_ANIMATION, "skins, morph targets and animations"},
        {ALL, content.invisible_nodes, "which nodes are invisible (they are saved as the others)"},
        {ALL, content.nodes, "the node tree (all instances are placed and joined into one mesh)"}};
    char list[560];
    size_t size = 0;
    for (size_t i = 0; i < GP_COUNT_OF(losses) && size < sizeof list; i++)
        if (losses[i].lost && losses[i].formats >> format & 1)
            size += (size_t)snprintf(list + size, sizeof list - size, "%s%s", size ? "; " : "",
                                     losses[i].what);
    if (size)
        gp_job_warn(convert->job, NULL, "saving as %s leaves out: %s", gp_format_name(format),
                    list);
    if (convert->ply.has_gaps)
        gp_job_warn(convert->job, NULL,
                    "some objects lack properties that others have, and get 0 for them");
}

glpick_status gp_save_flat(gp_flat *flat) {
    gp_builder *mesh = &flat->mesh;
    converter convert = {.job = flat->job, .flat = flat, .mesh = mesh, .tag = GLPICK_NONE};
    convert.cloud =
        !mesh->face_count && !mesh->lines.count && mesh->points.count == mesh->vertex_count;
    for (size_t i = 0; i < mesh->points.count; i++)
        convert.cloud &= mesh->points.items[i] == i;
    GP_TRY(gp_output_open(flat->job, flat->job->path, &convert.output));
    const glpick_status status =
        flat->format == GLPICK_FORMAT_OBJ   ? write_obj(&convert)
        : flat->format == GLPICK_FORMAT_PLY ? gp_write_ply(flat, convert.output, &convert.ply)
        : flat->format == GLPICK_FORMAT_XYZ ? gp_write_xyz(flat, convert.output)
                                            : write_stl(&convert);
    GP_TRY(gp_output_close(convert.output, status));
    warn_of_losses(&convert);
    return GLPICK_OK;
}

glpick_status gp_save_converted(const gp_save_source *from, glpick_format format) {
    gp_flat flat = {.job = from->job, .scene = from->scene, .format = format};
    GP_TRY(gp_flat_add_source(&flat, from));
    return gp_save_flat(&flat);
}
