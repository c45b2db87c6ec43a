/* Writes a new XYZ file: the rows of the XYZ file that the points came from, or else plain ones. */
#include "formats/writer.h"

static void write_span(gp_output *output, const char *start, const char *end) {
    gp_output_bytes(output, start, (size_t)(end - start));
}

static bool has_same_columns(const gp_flat_instance *a, const gp_flat_instance *b) {
    const gp_xyz_layout *p = &a->details->xyz_layout, *q = &b->details->xyz_layout;
    return a->details == b->details ||
           (a->model->dialect == b->model->dialect && p->separator == q->separator &&
            gp_same_bytes(p->columns, q->columns, sizeof p->columns) &&
            p->header.size == q->header.size &&
            (!p->header.size || gp_same_bytes(p->header.start, q->header.start, p->header.size)));
}

bool gp_xyz_copies_rows(const gp_flat *flat) {
    const gp_flat_instance *instances = flat->instances.items;
    for (size_t i = 0; i < flat->instances.count; i++)
        if (!instances[i].details || !instances[i].details->xyz_rows.count ||
            !has_same_columns(&instances[i], instances))
            return false;
    return flat->instances.count > 0;
}

/* What a cell must hold after moves and transforms, or NaN if it stays as it is. */
static double new_value(const gp_flat *flat, const gp_flat_instance *instance, size_t vertex,
                        uint32_t column) {
    const uint32_t *columns = instance->details->xyz_layout.columns;
    for (int axis = 0; axis < 3; axis++) {
        if (columns[GP_XYZ_POSITION + axis] == column)
            return flat->mesh.doubles.items[3 * vertex + (size_t)axis];
        if (columns[GP_XYZ_NORMAL + axis] == column && flat->normals.count &&
            gp_flat_turns_normals(instance))
            return gp_component(flat->normals.items[vertex], axis);
    }
    return NAN;
}

static void copy_row(const gp_flat *flat, const gp_flat_instance *instance, size_t vertex,
                     gp_output *output) {
    const gp_details *details = instance->details;
    const char separator = details->xyz_layout.separator;
    const gp_span line = details->xyz_rows.items[flat->originals[GP_OF_VERTICES].items[vertex]];
    const char *copied = line.start;
    gp_xyz_row row = gp_xyz_open_row(line, separator);
    gp_xyz_cell cell;
    for (uint32_t column = 0; gp_xyz_next_cell(&row, &cell); column++) {
        const double value = new_value(flat, instance, vertex, column);
        double old;
        /* The row that proved the commas to be decimal ones may not be among those written. */
        const bool is_clear = separator == ';' || !gp_xyz_may_group_thousands(cell.text);
        if (isnan(value) || (is_clear && gp_xyz_number(cell.text, &old) && old == value))
            continue;
        write_span(output, copied, cell.text.start);
        copied = cell.text.start + cell.text.size;
        gp_xyz_write_number(output, cell, separator, instance->model->dialect, value);
    }
    write_span(output, copied, row.end);
}

/* A column of row names is given a name, since a few of its rows do not show what it is. */
static void copy_header(const gp_xyz_layout *layout, gp_output *output) {
    const char *copied = layout->header.start;
    if (layout->missing_name) {
        write_span(output, copied, layout->missing_name);
        gp_output_print(output, "id%c", layout->header_separator);
        copied = layout->missing_name;
    }
    write_span(output, copied, layout->header.start + layout->header.size);
}

static void copy_rows(const gp_flat *flat, gp_output *output) {
    const gp_details *first = flat->instances.items[0].details;
    const gp_span row = first->xyz_rows.items[0];
    const char *line_end = strncmp(row.start + row.size, "\r\n", 2) == 0 ? "\r\n" : "\n";
    if (first->xyz_layout.header.size) {
        copy_header(&first->xyz_layout, output);
        gp_output_print(output, "%s", line_end);
    }
    for (size_t i = 0, vertex = 0; i < flat->instances.count; i++)
        for (; vertex < flat->instances.items[i].vertex_end; vertex++) {
            copy_row(flat, &flat->instances.items[i], vertex, output);
            gp_output_print(output, "%s", line_end);
        }
}

/* The header is a comment, so that programs that expect only numbers skip it. */
static void write_plain_rows(const gp_flat *flat, gp_output *output) {
    const gp_builder *mesh = &flat->mesh;
    const bool has_colors = mesh->vertex_colors.count, has_normals = flat->normals.count;
    /* Without a header, a first row of "0 1 2" could be read as one. */
    const double *first = mesh->doubles.items;
    if (has_colors || has_normals || (first[0] == 0 && first[1] == 1 && first[2] == 2))
        gp_output_print(output, "# x y z%s%s\n", has_colors ? " red green blue" : "",
                        has_normals ? " nx ny nz" : "");
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        for (size_t axis = 0; axis < 3; axis++) {
            gp_output_bytes(output, " ", axis > 0);
            gp_output_number(output, mesh->doubles.items[3 * vertex + axis], GP_NUMBER_DOUBLE);
        }
        for (size_t i = 0; i < 3 && has_colors; i++)
            gp_output_print(output, " %d", mesh->vertex_colors.items[4 * vertex + i]);
        for (int axis = 0; axis < 3 && has_normals; axis++) {
            const double value = gp_component(flat->normals.items[vertex], axis);
            gp_output_bytes(output, " ", 1);
            gp_output_number(output, value,
                             (float)value == value ? GP_NUMBER_FLOAT : GP_NUMBER_DOUBLE);
        }
        gp_output_bytes(output, "\n", 1);
    }
}

glpick_status gp_write_xyz(const gp_flat *flat, gp_output *output) {
    if (!flat->mesh.vertex_count)
        return GP_REFUSE(flat->job, "XYZ holds only points, and there are none");
    if (gp_xyz_copies_rows(flat))
        copy_rows(flat, output);
    else
        write_plain_rows(flat, output);
    return GLPICK_OK;
}
