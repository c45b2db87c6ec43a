/* Reads the CSV form of a selection file. */
#include "base/ascii.h"
#include "common/answers.h"
#include "common/csv.h"
#include "common/selection_file.h"

#include <stdlib.h>
#include <string.h>

enum column {
    KIND,
    OBJECT,
    INSTANCE,
    NUMBER,
    OTHER,
    X,
    Y,
    Z,
    CLICK,
    NAME,
    WEIGHTS,
    VERSION,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {"kind",  "object", "instance", "number",
                                                  "other", "x",      "y",        "z",
                                                  "click", "name",   "weights",  "version"};

void selection_add_csv_header(gp_text *out) {
    for (size_t i = 0; i < COLUMNS; i++)
        gp_text_printf(out, "%s%c", column_names[i], i + 1 < COLUMNS ? ',' : '\n');
}

typedef struct click_row {
    int64_t click;
    size_t line;
    glpick_element vertex;
} click_row;

typedef struct table {
    csv_reader reader;
    const document *doc;
    selection_file *file;
    size_t places[COLUMNS]; /* each column's place in a row, or SIZE_MAX */
    glpick_element_kind kind;
    element_list elements;
    GP_ARRAY(click_row) clicks;
} table;

static const char *cell(const table *rows, enum column column) {
    return csv_field(&rows->reader, rows->places[column]);
}

/* An empty cell gives `fallback`. If that is negative, an empty cell is an error. */
static bool read_integer(const table *rows, enum column column, int64_t fallback, int64_t *value,
                         glpick_error *error) {
    const char *field = cell(rows, column);
    char *end;
    const double number = *field ? strtod(field, &end) : (double)fallback;
    if (!(number >= 0 && number <= UINT32_MAX && number == floor(number)) ||
        (*field && (end == field || end[strspn(end, " ")])))
        return FAIL_ARGUMENT(error, "%s: expected a whole number from 0, not \"%s\"",
                             column_names[column], field);
    *value = (int64_t)number;
    return true;
}

static bool read_landmark(table *rows, const glpick_element *face, glpick_error *error) {
    GP_ARRAY(double) weights = {0};
    const char *at = cell(rows, WEIGHTS);
    bool ok = true;
    for (char *end; ok && at[strspn(at, " ")]; at = end) {
        const double weight = strtod(at, &end);
        ok = end != at ? GP_PUSH(NULL, weights, weight) || FAIL_MEMORY(error)
                       : FAIL_ARGUMENT(error, "weights: expected numbers with spaces between them");
    }
    landmark point;
    ok = ok &&
         landmark_from_weights(rows->doc, face, weights.items, weights.count,
                               csv_text(cell(rows, NAME)), &point, error) &&
         (GP_PUSH(NULL, rows->file->landmarks, point) || FAIL_MEMORY(error));
    GP_RELEASE(NULL, weights);
    return ok;
}

static bool read_kind(table *rows, glpick_error *error) {
    for (glpick_element_kind kind = GLPICK_ELEMENT_VERTEX; kind <= GLPICK_ELEMENT_OBJECT; kind++) {
        if (!gp_ascii_equal(cell(rows, KIND), element_kind_name(kind)))
            continue;
        if (rows->elements.count && kind != rows->kind)
            return FAIL_ARGUMENT(error, "a selection has one kind, but %s follows %s",
                                 element_kind_name(kind), element_kind_name(rows->kind));
        rows->kind = kind;
        return true;
    }
    return FAIL_ARGUMENT(error,
                         "kind: expected point, line, face, group, object or landmark, not \"%s\"",
                         cell(rows, KIND));
}

static bool read_row(table *rows, glpick_error *error) {
    const bool is_landmark = gp_ascii_equal(cell(rows, KIND), SELECTION_CSV_LANDMARK);
    int64_t version, object, instance, number, other = 0, click;
    glpick_element element;
    if (!read_integer(rows, VERSION, SELECTION_FILE_VERSION, &version, error))
        return false;
    if (version > SELECTION_FILE_VERSION)
        return FAIL_ARGUMENT(error, "version %lld needs a newer glpick", (long long)version);
    if (!is_landmark && !read_kind(rows, error))
        return false;
    const glpick_element_kind kind = is_landmark ? GLPICK_ELEMENT_FACE : rows->kind;
    const int64_t no_number = kind == GLPICK_ELEMENT_OBJECT  ? 0
                              : kind == GLPICK_ELEMENT_GROUP ? (int64_t)GLPICK_NONE
                                                             : -1;
    if (!read_integer(rows, OBJECT, 0, &object, error) ||
        !read_integer(rows, INSTANCE, 0, &instance, error) ||
        !read_integer(rows, NUMBER, no_number, &number, error) ||
        (kind == GLPICK_ELEMENT_EDGE && !read_integer(rows, OTHER, -1, &other, error)) ||
        !read_integer(rows, CLICK, 0, &click, error) ||
        !element_in_instance(rows->doc, object, instance, &element, error))
        return false;
    element.number = (uint32_t)number;
    element.other = (uint32_t)other;
    if (is_landmark)
        return read_landmark(rows, &element, error);
    /* If there is no click column, as in a list from a script, the rows are in click order. */
    const bool clicked =
        kind == GLPICK_ELEMENT_VERTEX && (*cell(rows, CLICK) || rows->places[CLICK] == SIZE_MAX);
    return (GP_PUSH(NULL, rows->elements, element) &&
            (!clicked ||
             GP_PUSH(NULL, rows->clicks, (click_row){click, rows->reader.line, element}))) ||
           FAIL_MEMORY(error);
}

static bool read_rows(table *rows, glpick_error *error) {
    if (!csv_read_row(&rows->reader, error))
        return false;
    for (size_t column = 0; column < COLUMNS; column++) {
        rows->places[column] = SIZE_MAX;
        for (size_t i = 0; i < rows->reader.starts.count; i++)
            if (gp_ascii_equal(csv_field(&rows->reader, i), column_names[column]))
                rows->places[column] = i;
    }
    if (rows->places[KIND] == SIZE_MAX)
        return FAIL_ARGUMENT(error, "the first row must name the columns, \"kind\" among them");
    while (csv_read_row(&rows->reader, error)) {
        if (!rows->reader.starts.count)
            return true;
        if (!read_row(rows, error))
            break;
    }
    return false;
}

static int compare_clicks(const void *left, const void *right) {
    const click_row *a = left, *b = right;
    return 2 * GP_COMPARE(a->click, b->click) + GP_COMPARE(a->line, b->line);
}

static bool fill_file(table *rows, glpick_error *error) {
    selection_file *file = rows->file;
    file->selection = glpick_selection_create(rows->doc->scene, rows->kind);
    if (!file->selection)
        return FAIL_MEMORY(error);
    const glpick_status status = glpick_selection_edit(file->selection, GLPICK_REPLACE,
                                                       rows->elements.items, rows->elements.count);
    if (status < 0)
        return FAIL(error, status, "%s", glpick_selection_error(file->selection));
    if (rows->clicks.count)
        qsort(rows->clicks.items, rows->clicks.count, sizeof(click_row), compare_clicks);
    for (size_t i = 0; i < rows->clicks.count; i++)
        if (!GP_PUSH(NULL, file->clicked, rows->clicks.items[i].vertex))
            return FAIL_MEMORY(error);
    return true;
}

bool selection_read_csv(const char *path, const document *doc, selection_file *file,
                        glpick_error *error) {
    table rows = {.doc = doc, .file = file};
    const bool ok = csv_open(&rows.reader, path, error) &&
                    (read_rows(&rows, error) || FAIL_AT(error, "line %zu", rows.reader.line)) &&
                    fill_file(&rows, error);
    csv_close(&rows.reader);
    GP_RELEASE(NULL, rows.elements);
    GP_RELEASE(NULL, rows.clicks);
    return ok;
}
