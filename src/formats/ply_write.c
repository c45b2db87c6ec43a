/* Writes a new PLY file. It is binary, unless it copies values from a text file: those may have
 * more digits than their declared type holds, so only text keeps both the value and the type. */
#include "formats/ply_columns.h"
#include "formats/writer.h"

typedef struct ply_writer {
    const gp_flat *flat;
    gp_output *output;
    bool is_text, starts_line;
    gp_columns columns[2];
    GP_ARRAY(const char *) cells; /* where each property starts in the row that is being copied */
    /* The vertex or the face that is being written. */
    const gp_flat_instance *instance;
    size_t element, row, first_corner;
} ply_writer;

static void write_word(ply_writer *writer, const char *word, size_t size) {
    gp_output_bytes(writer->output, " ", !writer->starts_line);
    gp_output_bytes(writer->output, word, size);
    writer->starts_line = false;
}

static void end_row(ply_writer *writer) {
    gp_output_bytes(writer->output, "\n", writer->is_text);
    writer->starts_line = true;
}

static void write_value(ply_writer *writer, gp_scalar type, double value, gp_number_style style) {
    char text[GP_NUMBER_SIZE];
    if (writer->is_text)
        write_word(writer, text, gp_format_number(value, style, text));
    else
        gp_output_scalar(writer->output, type, value);
}

static void write_exact(ply_writer *writer, gp_scalar type, double value) {
    write_value(writer, type, value, GP_NUMBER_DOUBLE);
}

/* Takes the next value of a row. */
static gp_span take_field(const gp_ply_rows *rows, gp_scalar type, const char **at) {
    gp_span field = {*at, gp_scalar_size(type)};
    if (rows->encoding == GP_TEXT) {
        gp_lexer lexer = {.at = *at, .end = rows->end, .syntax = GP_LEXER_COMMENTS};
        gp_lexer_next(&lexer);
        /* It is read as a number, since the # in 1.#QNAN would end a word. */
        double value;
        field.start = lexer.at;
        gp_lexer_real(&lexer, &value);
        field.size = (size_t)(lexer.at - field.start);
    }
    *at = field.start + field.size;
    return field;
}

static size_t take_count(const gp_ply_rows *rows, const gp_ply_property *property,
                         const char **at) {
    if (!property->is_list)
        return 1;
    const gp_span field = take_field(rows, property->count_type, at);
    double count = 0;
    if (rows->encoding == GP_TEXT)
        gp_parse_real(field.start, &count);
    else
        count = gp_scalar_read(field.start, property->count_type, rows->encoding == GP_BIG_ENDIAN);
    return (size_t)count;
}

/* Values do not pass through a double where that would round a 64-bit integer or change a NaN. */
static void copy_binary(ply_writer *writer, gp_span field, bool big_endian, gp_scalar from,
                        gp_scalar to) {
    char bytes[8] = {0};
    for (size_t i = 0; i < field.size && i < sizeof bytes; i++)
        bytes[i] = field.start[big_endian ? field.size - 1 - i : i];
    if (!writer->is_text && from == to) {
        gp_output_bytes(writer->output, bytes, field.size);
    } else if (writer->is_text && (from == GP_INT64 || from == GP_UINT64)) {
        const uint64_t bits =
            (uint64_t)gp_read_uint32(bytes + 4, false) << 32 | gp_read_uint32(bytes, false);
        const bool negative = from == GP_INT64 && bits >> 63;
        char digits[GP_NUMBER_SIZE];
        write_word(writer, "-", negative);
        gp_output_bytes(writer->output, digits,
                        gp_format_integer(negative ? 0 - bits : bits, digits));
    } else {
        write_exact(writer, to, gp_scalar_read(bytes, from, false));
    }
}

static glpick_status find_cells(ply_writer *writer, const gp_ply_rows *rows) {
    if (!rows->property_count)
        return GLPICK_OK;
    GP_TRY(GP_JOB_RESERVE(writer->flat->job, writer->cells, rows->property_count));
    const char *at =
        rows->starts.items[writer->flat->originals[writer->element].items[writer->row]];
    for (size_t i = 0; i < rows->property_count; i++) {
        writer->cells.items[i] = at;
        for (size_t left = take_count(rows, &rows->properties[i], &at); left; left--)
            take_field(rows, rows->properties[i].type, &at);
    }
    return GLPICK_OK;
}

/* A file without the property gives 0, or an empty list. */
static void copy_cell(ply_writer *writer, const gp_column_file *file, size_t column,
                      const gp_ply_property *to) {
    const uint32_t place =
        column < file->properties.count ? file->properties.items[column] : GLPICK_NONE;
    if (place == GLPICK_NONE) {
        write_exact(writer, to->is_list ? to->count_type : to->type, 0);
        return;
    }
    const gp_ply_rows *rows = file->rows;
    const gp_ply_property *from = &rows->properties[place];
    const char *at = writer->cells.items[place];
    const size_t count = take_count(rows, from, &at);
    if (to->is_list)
        write_exact(writer, to->count_type, (double)count);
    for (size_t i = 0; i < count; i++) {
        const gp_span field = take_field(rows, from->type, &at);
        if (rows->encoding == GP_TEXT)
            write_word(writer, field.start, field.size);
        else
            copy_binary(writer, field, rows->encoding == GP_BIG_ENDIAN, from->type, to->type);
    }
}

static void write_corners(ply_writer *writer, const gp_ply_property *property) {
    const gp_builder *mesh = &writer->flat->mesh;
    const size_t width = property->role == GP_PLY_INDICES ? 1 : 2;
    const size_t first = width * writer->first_corner;
    const size_t count = width * gp_builder_face_size(mesh, writer->row);
    write_exact(writer, property->count_type, (double)count);
    for (size_t i = first; i < first + count; i++) {
        if (property->role == GP_PLY_INDICES)
            write_exact(writer, property->type, mesh->corners.items[i]);
        else
            write_value(writer, property->type, mesh->uvs.items[i], GP_NUMBER_FLOAT);
    }
}

static void write_from_mesh(ply_writer *writer, const gp_ply_property *property) {
    const gp_flat *flat = writer->flat;
    const size_t row = writer->row, role = property->role;
    const gp_scalar type = property->type;
    if (property->is_list) {
        write_corners(writer, property);
    } else if (role <= GP_PLY_Z) {
        write_exact(writer, type, flat->mesh.doubles.items[3 * row + role]);
    } else if (role <= GP_PLY_ALPHA) {
        const gp_colors *colors =
            writer->element == GP_OF_FACES ? &flat->mesh.face_colors : &flat->mesh.vertex_colors;
        write_exact(writer, type, colors->items[4 * row + role - GP_PLY_RED]);
    } else if (role <= GP_PLY_V) {
        write_value(writer, type, flat->vertex_uvs.items[2 * row + role - GP_PLY_U],
                    GP_NUMBER_FLOAT);
    } else {
        write_value(writer, type, gp_component(flat->normals.items[row], (int)(role - GP_PLY_NX)),
                    type == GP_FLOAT32 ? GP_NUMBER_FLOAT : GP_NUMBER_DOUBLE);
    }
}

static glpick_status write_row(ply_writer *writer, const gp_column_file *file) {
    const gp_columns *columns = &writer->columns[writer->element];
    GP_TRY(find_cells(writer, file->rows));
    for (size_t i = 0; i < columns->list.count; i++) {
        const gp_ply_property *property = &columns->list.items[i].property;
        switch (columns->list.items[i].source) {
        case GP_COLUMN_MESH:
            write_from_mesh(writer, property);
            break;
        case GP_COLUMN_FILE:
            copy_cell(writer, file, i, property);
            break;
        case GP_COLUMN_OBJECT:
            write_exact(writer, property->type, writer->instance->object.index);
            break;
        case GP_COLUMN_INSTANCE:
            write_exact(writer, property->type, writer->instance->number);
            break;
        case GP_COLUMN_NUMBER:
            write_exact(writer, property->type,
                        writer->flat->originals[writer->element].items[writer->row]);
            break;
        }
    }
    end_row(writer);
    return GLPICK_OK;
}

static glpick_status write_rows(ply_writer *writer, size_t element) {
    const gp_flat *flat = writer->flat;
    const gp_columns *columns = &writer->columns[element];
    const bool of_faces = element == GP_OF_FACES;
    writer->element = element;
    writer->row = 0;
    for (size_t i = 0; i < flat->instances.count; i++) {
        const gp_flat_instance *instance = writer->instance = &flat->instances.items[i];
        for (; writer->row < (of_faces ? instance->face_end : instance->vertex_end);
             writer->row++) {
            GP_TRY(write_row(writer, &columns->files.items[columns->instance_files.items[i]]));
            writer->first_corner += of_faces ? gp_builder_face_size(&flat->mesh, writer->row) : 0;
        }
    }
    return GLPICK_OK;
}

static void declare_element(gp_output *output, const char *name, size_t count,
                            const gp_columns *columns) {
    gp_output_print(output, "element %s %zu\n", name, count);
    for (size_t i = 0; i < columns->list.count; i++) {
        const gp_column *column = &columns->list.items[i];
        const gp_ply_property *property = &column->property;
        gp_output_print(output, "property ");
        if (property->is_list)
            gp_output_print(output, "list %s ", gp_ply_type_name(property->count_type));
        gp_output_print(output, "%s %s", gp_ply_type_name(property->type),
                        column->is_renamed ? GP_PLY_EARLIER : "");
        gp_output_bytes(output, property->name.start, property->name.size);
        gp_output_print(output, "\n");
    }
}

static void write_header(const ply_writer *writer) {
    const gp_builder *mesh = &writer->flat->mesh;
    gp_output *output = writer->output;
    gp_output_print(output, "ply\nformat %s 1.0\n",
                    writer->is_text ? "ascii" : "binary_little_endian");
    declare_element(output, "vertex", mesh->vertex_count, &writer->columns[GP_OF_VERTICES]);
    if (mesh->face_count)
        declare_element(output, "face", mesh->face_count, &writer->columns[GP_OF_FACES]);
    if (mesh->lines.count)
        gp_output_print(output, "element edge %zu\nproperty int vertex1\nproperty int vertex2\n",
                        mesh->lines.count / 2);
    gp_output_print(output, "end_header\n");
}

glpick_status gp_write_ply(const gp_flat *flat, gp_output *output, gp_ply_losses *losses) {
    ply_writer writer = {.flat = flat, .output = output, .starts_line = true};
    for (size_t element = 0; element < GP_COUNT_OF(writer.columns); element++) {
        gp_columns *columns = &writer.columns[element];
        GP_TRY(gp_columns_choose(flat, element, columns));
        losses->has_gaps |= columns->has_gaps;
        losses->face_normals |= columns->has_lost_normals;
        for (size_t i = 0; i < columns->files.count; i++) {
            const gp_ply_rows *rows = columns->files.items[i].rows;
            writer.is_text |= rows->property_count && rows->encoding == GP_TEXT;
        }
    }
    write_header(&writer);
    GP_TRY(write_rows(&writer, GP_OF_VERTICES));
    GP_TRY(write_rows(&writer, GP_OF_FACES));
    for (size_t i = 0; i < flat->mesh.lines.count; i++) {
        write_exact(&writer, GP_INT32, flat->mesh.lines.items[i]);
        if (i % 2)
            end_row(&writer);
    }
    return GLPICK_OK;
}
