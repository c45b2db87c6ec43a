/* The rows of an XYZ file. */
#include "formats/xyz.h"

#include "formats/reader.h"

/* The forms that the coordinates have taken, each as the first cell that had it. */
typedef struct number_forms {
    gp_span point, comma, whole;
    bool comma_is_decimal; /* some comma cannot be one between thousands */
} number_forms;

typedef struct xyz_reader {
    gp_reader *reader;
    gp_job *job;
    gp_lexer lexer;
    gp_xyz_layout layout;
    size_t count; /* of rows so far */
    number_forms forms;
    GP_ARRAY(float) colors;
    uint32_t first_size;    /* the first row's cells, up to the last that is not empty */
    const char *other_size; /* the first row that has another number of them */
    uint32_t widest;        /* the most of them in any row */
    double first_x;
    bool x_counts_rows;
    bool has_warned_of_size, has_warned_of_comment;
    /* The current row. */
    gp_span line;
    uint32_t size;
    double values[GP_XYZ_ROLE_COUNT];
} xyz_reader;

static void note_form(number_forms *forms, gp_span text) {
    const char *mark = text.start + 1;
    while (gp_is_digit(*mark))
        mark++;
    mark = *text.start == '.' || *text.start == ',' ? text.start : mark;
    const bool has_mark = mark < text.start + text.size;
    gp_span *form = has_mark && *mark == '.'   ? &forms->point
                    : has_mark && *mark == ',' ? &forms->comma
                                               : &forms->whole;
    if (!form->size)
        *form = text;
    if (form == &forms->comma)
        forms->comma_is_decimal |= !gp_xyz_may_group_thousands(text);
}

static glpick_status fail_number(xyz_reader *xyz, gp_span text, size_t axis) {
    size_t marks = 0;
    for (size_t i = 0; i < text.size; i++)
        marks += text.start[i] == '.' || text.start[i] == ',' || text.start[i] == '\'';
    const bool is_grouped = marks > 1 && strspn(text.start, "+-0123456789.,'") >= text.size;
    return GP_CORRUPT(
        xyz->job, text.start, "expected a number for %c in column %u, found \"%.*s\"%s",
        "xyz"[axis], xyz -> layout.columns[axis] + 1, GP_QUOTE(text),
        is_grouped ? ": write no marks between thousands, and one separator in all rows" : "");
}

static glpick_status read_coordinate(xyz_reader *xyz, gp_xyz_cell cell, size_t axis) {
    gp_reader *reader = xyz->reader;
    const gp_span text = cell.text;
    double *value = &xyz->values[axis];
    if (!gp_xyz_number(text, value)) {
        if (!gp_xyz_is_absent(text))
            return fail_number(xyz, text, axis);
        *value = NAN;
    }
    GP_TRY(gp_check_coordinate(reader, text.start, *value));
    if (isfinite(*value)) {
        note_form(&xyz->forms, text);
        reader->mesh.precision.has_commas =
            xyz->forms.comma.size && (xyz->layout.separator != ',' || cell.is_quoted);
        gp_precision_note(&reader->mesh.precision, text.start);
    }
    gp_patch *patch = reader->patch;
    if (patch && gp_patch_has_moved(patch, xyz->count, axis)) {
        gp_patch_skip(patch, text);
        gp_xyz_write_number(patch->output, cell, xyz->layout.separator, reader->model->dialect,
                            patch->positions[3 * xyz->count + axis]);
    }
    return GLPICK_OK;
}

static glpick_status read_cell(xyz_reader *xyz, gp_xyz_cell cell, uint32_t column) {
    gp_xyz_layout *layout = &xyz->layout;
    size_t role = 0;
    while (role < GP_XYZ_ROLE_COUNT && layout->columns[role] != column)
        role++;
    if (role < GP_XYZ_COLOR)
        return read_coordinate(xyz, cell, role);
    if (role < GP_XYZ_ROLE_COUNT) {
        if (!gp_xyz_number(cell.text, &xyz->values[role]))
            xyz->values[role] = NAN;
        if (!layout->guesses_colors || gp_xyz_is_byte(cell.text))
            return GLPICK_OK;
        for (size_t i = 0; i < 3; i++)
            layout->columns[GP_XYZ_COLOR + i] = GLPICK_NONE;
    }
    if (cell.text.size)
        xyz->reader->model->extras |= GP_HAS_UNKNOWN_DATA;
    if (column < layout->columns[0] && !layout->header.size &&
        gp_xyz_number(cell.text, &(double){0}))
        return GP_CORRUPT(
            xyz->job, cell.text.start,
            "column %u has a number here but not in the first row, so it is not clear "
            "which are x, y and z: name them in a header",
            column + 1);
    return GLPICK_OK;
}

/* A last row that is short and has no line end is cut if the file agrees on the length of a row. */
static glpick_status check_last_row(xyz_reader *xyz, uint32_t taken) {
    const uint32_t names = xyz->layout.name_count, full = xyz->count ? xyz->widest : names;
    if (taken >= full)
        return GLPICK_OK;
    if (!xyz->other_size && (xyz->count > 1 || (xyz->count && names == full)))
        return GP_CORRUPT(xyz->job, xyz->line.start,
                          "the file is cut short: its last row has %u cells of %u", taken, full);
    gp_job_warn(xyz->job, xyz->line.start,
                "the last row has %u cells of %u and no line end, so the file may be cut", taken,
                full);
    xyz->has_warned_of_size = true;
    return GLPICK_OK;
}

static glpick_status check_size(xyz_reader *xyz, uint32_t taken, char separator) {
    const gp_xyz_layout *layout = &xyz->layout;
    const char *at = xyz->line.start, *end = at + xyz->line.size;
    const bool ends_file = end == xyz->lexer.end;
    /* A separator at the end of a line has an empty cell after it. */
    const bool ends_empty = separator != ' ' && end[-1] == separator;
    for (size_t axis = 0; axis < 3 && ends_file && ends_empty; axis++)
        if (layout->columns[axis] == taken)
            return GP_CORRUPT(xyz->job, at,
                              "the file ends where %c should be: it is cut short, or else that "
                              "cell is empty and the row needs a line end",
                              "xyz"[axis]);
    taken += ends_empty;
    for (size_t axis = 0; axis < 3; axis++)
        if (layout->columns[axis] >= taken)
            return GP_CORRUPT(xyz->job, at, "expected a number for %c in column %u, but %s",
                              "xyz"[axis], layout -> columns[axis] + 1,
                              ends_file && xyz -> count ? "the file ends: it is cut short"
                                                        : "the line ends");
    if (ends_file)
        GP_TRY(check_last_row(xyz, taken));
    xyz->widest = xyz->size > xyz->widest ? xyz->size : xyz->widest;
    if (layout->is_aligned && xyz->count && xyz->size != xyz->first_size)
        return GP_CORRUPT(xyz->job, at,
                          "the rows differ in length, so two tabs in the first may be padding or "
                          "an empty cell: write NaN in empty cells");
    if (!xyz->count)
        xyz->first_size = xyz->size;
    else if (xyz->size != xyz->first_size && !xyz->other_size)
        xyz->other_size = at;
    if (separator == ' ' && xyz->size != xyz->first_size && !xyz->has_warned_of_size) {
        gp_job_warn(xyz->job, at,
                    "this row has %u cells and the first has %u; blanks cannot mark an empty "
                    "cell, so any that follow one are read in the wrong columns",
                    xyz->size, xyz->first_size);
        xyz->has_warned_of_size = true;
    }
    return GLPICK_OK;
}

static glpick_status add_vertex(xyz_reader *xyz) {
    gp_job *job = xyz->job;
    const gp_xyz_layout *layout = &xyz->layout;
    /* An empty cell at the end of the line has not been noted yet. */
    if (isnan(xyz->values[0] + xyz->values[1] + xyz->values[2]))
        GP_TRY(gp_check_coordinate(xyz->reader, xyz->line.start + xyz->line.size, NAN));
    xyz->first_x = xyz->count ? xyz->first_x : xyz->values[0];
    xyz->x_counts_rows &= xyz->values[0] == xyz->first_x + (double)xyz->count;
    for (size_t i = 0; i < 3 && gp_xyz_has(layout, GP_XYZ_COLOR); i++)
        GP_TRY(GP_JOB_PUSH(job, xyz->colors,
                           (float)(gp_clamp_unit(xyz->values[GP_XYZ_COLOR + i] / 65536) * 65536)));
    gp_details *details = xyz->reader->details;
    if (details)
        GP_TRY(GP_JOB_PUSH(job, details->xyz_rows, xyz->line));
    if (details && gp_xyz_has(layout, GP_XYZ_NORMAL))
        GP_TRY(GP_JOB_PUSH(job, details->normals, gp_vec3_load(xyz->values + GP_XYZ_NORMAL)));
    xyz->count++;
    return gp_builder_vertex(job, &xyz->reader->mesh, xyz->values);
}

static void start_row(xyz_reader *xyz, gp_span line) {
    xyz->line = line;
    xyz->size = 0;
    for (size_t role = 0; role < GP_XYZ_ROLE_COUNT; role++)
        xyz->values[role] = NAN;
}

static glpick_status read_row(xyz_reader *xyz, gp_span line) {
    gp_xyz_row row = gp_xyz_open_row(line, xyz->layout.separator);
    gp_xyz_cell cell;
    uint32_t column = 0;
    start_row(xyz, line);
    for (bool in_comment = false; gp_xyz_next_cell(&row, &cell); column++) {
        GP_TRY(read_cell(xyz, cell, column));
        in_comment |= row.separator == ' ' && column > xyz->layout.columns[2] && cell.text.size &&
                      gp_xyz_is_comment(cell.text);
        xyz->size = cell.text.size && !in_comment ? column + 1 : xyz->size;
    }
    GP_TRY(check_size(xyz, column, row.separator));
    return add_vertex(xyz);
}

/* Whether a comment would be a row if its mark were part of a label, as in "#1,2,3,4". */
static bool could_be_row(const gp_xyz_layout *layout, gp_span line) {
    gp_xyz_row row = gp_xyz_open_row(line, layout->separator);
    gp_xyz_cell cell;
    size_t found = 0;
    for (uint32_t column = 0; gp_xyz_next_cell(&row, &cell); column++)
        for (size_t axis = 0; axis < 3; axis++)
            found += layout->columns[axis] == column && gp_xyz_number(cell.text, &(double){0});
    return found == 3;
}

/* Whether a line with no text is a row of empty cells. Stray blanks are common, so they must fit.
 */
static bool is_empty_row(const xyz_reader *xyz, gp_span line) {
    const char separator = xyz->layout.separator;
    size_t cells = 1;
    for (size_t i = 0; i < line.size; i++)
        cells += line.start[i] == separator;
    return separator == ' ' ? cells == xyz->first_size : cells > (separator == '\t' ? 2u : 1u);
}

/* Reads the comments and the lines with no text from `at` to `end`, where a row or the file's end
 * follows. A row of empty cells between two rows is a vertex with no position. */
static glpick_status read_gap(xyz_reader *xyz, const char *at, const char *end) {
    const gp_span header = xyz->layout.header;
    while (at < end) {
        const gp_span line = {at, strcspn(at, "\r\n")};
        at += line.size + 1;
        if (!line.size)
            continue;
        if (gp_xyz_is_comment(line)) {
            if (xyz->has_warned_of_comment || !could_be_row(&xyz->layout, line))
                continue;
            gp_job_warn(xyz->job, line.start,
                        "this line and any like it are skipped as comments, though they could be "
                        "points; if they are, put their labels in quotes");
            xyz->has_warned_of_comment = true;
        } else if (end == xyz->lexer.end || strspn(line.start, " \t,;\"") < line.size ||
                   !is_empty_row(xyz, line)) {
            continue;
        } else if (xyz->count) {
            start_row(xyz, line);
            GP_TRY(add_vertex(xyz));
        } else if (header.size && line.start > header.start) {
            gp_job_warn(xyz->job, line.start,
                        "this row of empty cells before the first point is skipped");
        }
    }
    return GLPICK_OK;
}

/* Refuses what has two readings, or warns if one of them is far more likely. */
static glpick_status check_commas(const xyz_reader *xyz) {
    gp_job *job = xyz->job;
    const number_forms *forms = &xyz->forms;
    const gp_xyz_layout *layout = &xyz->layout;
    if (forms->comma.size && forms->point.size)
        return GP_CORRUPT(
            job, forms->comma.start > forms->point.start ? forms->comma.start : forms->point.start,
            "the numbers have both commas and points, as in %.*s and %.*s: write one "
            "decimal mark, and none between thousands",
            GP_QUOTE(forms->comma), GP_QUOTE(forms->point));
    if (forms->comma.size && !forms->comma_is_decimal && layout->separator != ';') {
        if (forms->whole.size)
            return GP_CORRUPT(job, forms->comma.start,
                              "the comma in %.*s may be a decimal one or mark thousands: write a "
                              "decimal point, and no marks between thousands",
                              GP_QUOTE(forms->comma));
        gp_job_warn(job, forms->comma.start,
                    "the comma in %.*s is read as a decimal one, not as a mark between thousands",
                    GP_QUOTE(forms->comma));
    }
    /* A comma that both separates and marks decimals splits 1,5 into two whole numbers. */
    if (layout->separator != ',' || forms->point.size || forms->comma.size ||
        (layout->header.size && xyz->widest <= layout->name_count) ||
        xyz->widest <= layout->columns[2] + 1)
        return GLPICK_OK;
    if (layout->header.size || xyz->other_size)
        return GP_CORRUPT(
            job, xyz->other_size ? xyz->other_size : layout->header.start,
            "the rows differ in length from %s, so their commas may be decimal ones "
            "as well as separators: write decimal points, or separate with semicolons",
            layout->header.size ? "the header" : "each other");
    if (xyz->widest >= 6)
        gp_job_warn(job, NULL, "all commas are read as separators, and none as a decimal comma");
    return GLPICK_OK;
}

static glpick_status check_count(const xyz_reader *xyz) {
    const int64_t stated = xyz->layout.stated_count;
    if (stated > (int64_t)xyz->count)
        return GP_CORRUPT(xyz->job, xyz->lexer.end,
                          "the file starts with a count of %lld, but has %zu rows: it is cut, or "
                          "the count is wrong",
                          (long long)stated, xyz->count);
    if (stated >= 0 && stated < (int64_t)xyz->count)
        gp_job_warn(xyz->job, NULL,
                    "the file starts with a count of %lld, but has %zu rows; all are read",
                    (long long)stated, xyz->count);
    if (xyz->x_counts_rows && xyz->count > 2 && !xyz->layout.header.size &&
        xyz->first_size > xyz->layout.columns[2] + 1)
        gp_job_warn(xyz->job, NULL,
                    "the first column is read as x, though it counts the rows; if it numbers the "
                    "points, add a header such as \"id x y z\"");
    return GLPICK_OK;
}

/* Colours run to 1, to 255 or, as in a LAS file, to 65535. */
static glpick_status convert_colors(const xyz_reader *xyz) {
    double largest = 0;
    for (size_t i = 0; i < xyz->colors.count; i++)
        largest = gp_max(largest, xyz->colors.items[i]);
    const double unit = largest < 2 ? 1 : largest < 256 ? 255 : 65535;
    for (size_t vertex = 0; vertex < xyz->count; vertex++) {
        uint8_t rgba[4] = {0, 0, 0, 255};
        for (size_t i = 0; i < 3; i++)
            rgba[i] = gp_color_byte(xyz->colors.items[3 * vertex + i] / unit);
        GP_TRY(gp_colors_put(xyz->job, &xyz->reader->mesh.vertex_colors, vertex, rgba));
    }
    return GLPICK_OK;
}

glpick_status gp_read_xyz(gp_reader *reader) {
    gp_job *job = reader->job;
    xyz_reader xyz = {.reader = reader,
                      .job = job,
                      .lexer = gp_lexer_open(job, job->source, 0),
                      .x_counts_rows = true};
    GP_TRY(gp_lexer_check(&xyz.lexer));
    const char *gap = xyz.lexer.at;
    GP_TRY(gp_xyz_read_layout(&xyz.lexer, &xyz.layout));
    for (gp_span line; gp_xyz_next_line(&xyz.lexer, &line);) {
        gp_reader_progress(reader, line.start);
        if (gp_xyz_is_comment(line))
            continue;
        GP_TRY(read_gap(&xyz, gap, line.start));
        GP_TRY(read_row(&xyz, line));
        gap = xyz.lexer.at;
    }
    GP_TRY(read_gap(&xyz, gap, xyz.lexer.end));
    GP_TRY(check_commas(&xyz));
    GP_TRY(check_count(&xyz));
    reader->model->dialect = xyz.forms.comma.size ? GP_XYZ_DECIMAL_COMMA : 0;
    reader->model->extras |= gp_xyz_has(&xyz.layout, GP_XYZ_NORMAL) ? GP_HAS_NORMALS : 0u;
    if (reader->details)
        reader->details->xyz_layout = xyz.layout;
    return gp_xyz_has(&xyz.layout, GP_XYZ_COLOR) ? convert_colors(&xyz) : GLPICK_OK;
}
