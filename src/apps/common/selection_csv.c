/* Reads the CSV form of a selection file. */
#include "base/ascii.h"
#include "common/answers.h"
#include "common/csv.h"
#include "common/query_words.h"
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

/* The rows of the selection, or of one named set. */
typedef struct row_group {
    char name[NAME_SIZE];
    glpick_element_kind kind;
    element_list elements;
} row_group;

typedef struct table {
    csv_reader reader;
    selection_file *file;
    size_t places[COLUMNS]; /* each column's place in a row, or SIZE_MAX */
    row_group selected;
    GP_ARRAY(row_group) sets;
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

/* Release 1.0 did not read positions, so a faulty one is no error. */
static void match_position(const table *rows, const glpick_element *element, gp_vec3 now) {
    double saved[3];
    for (enum column column = X; column <= Z; column++) {
        char *end;
        saved[column - X] = strtod(cell(rows, column), &end);
        if (end == cell(rows, column) || *end)
            return;
    }
    mesh_match_position(&rows->file->match, rows->file->doc, element, saved, now);
}

static bool read_element(const table *rows, glpick_element_kind kind, glpick_element *element,
                         glpick_error *error) {
    const int64_t no_number = kind == GLPICK_ELEMENT_OBJECT  ? 0
                              : kind == GLPICK_ELEMENT_GROUP ? (int64_t)GLPICK_NONE
                                                             : -1;
    int64_t object, instance, number, other = 0;
    if (!read_integer(rows, OBJECT, 0, &object, error) ||
        !read_integer(rows, INSTANCE, 0, &instance, error) ||
        !read_integer(rows, NUMBER, no_number, &number, error) ||
        (kind == GLPICK_ELEMENT_EDGE && !read_integer(rows, OTHER, -1, &other, error)) ||
        !element_in_instance(rows->file->doc, object, instance, element, error))
        return false;
    element->number = (uint32_t)number;
    element->other = (uint32_t)other;
    return true;
}

static bool read_face_landmark(const table *rows, const glpick_element *face, landmark *point,
                               glpick_error *error) {
    GP_ARRAY(double) weights = {0};
    const char *at = cell(rows, WEIGHTS);
    bool ok = true;
    for (char *end; ok && at[strspn(at, " ")]; at = end) {
        const double weight = strtod(at, &end);
        ok = end != at ? GP_PUSH(NULL, weights, weight) || FAIL_MEMORY(error)
                       : FAIL_ARGUMENT(error, "weights: expected numbers with spaces between them");
    }
    ok = ok && landmark_from_weights(rows->file->doc, face, weights.items, weights.count,
                                     csv_text(cell(rows, NAME)), point, error);
    GP_RELEASE(NULL, weights);
    return ok;
}

static bool read_landmark(table *rows, glpick_element_kind on, glpick_error *error) {
    const document *doc = rows->file->doc;
    glpick_element element;
    landmark point;
    if (!read_element(rows, on, &element, error) ||
        !(on == GLPICK_ELEMENT_FACE
              ? read_face_landmark(rows, &element, &point, error)
              : landmark_from_vertex(doc, &element, csv_text(cell(rows, NAME)), &point, error)))
        return false;
    match_position(rows, &element, landmark_position(doc, &point));
    return GP_PUSH(NULL, rows->file->marked.landmarks, point) || FAIL_MEMORY(error);
}

/* The set that the row names, which is added if it is new. */
static bool find_set(table *rows, row_group **group, glpick_error *error) {
    row_group named = {.name = ""};
    if (!name_copy(named.name, csv_text(cell(rows, NAME)), error))
        return false;
    if (!*named.name)
        return FAIL_ARGUMENT(error, "name: a set needs one");
    size_t index = 0;
    while (index < rows->sets.count && strcmp(rows->sets.items[index].name, named.name) != 0)
        index++;
    if (index == rows->sets.count && !GP_PUSH(NULL, rows->sets, named))
        return FAIL_MEMORY(error);
    *group = &rows->sets.items[index];
    return true;
}

/* Finds the group that an element's row belongs to, by its kind and its name. */
static bool find_group(table *rows, row_group **group, glpick_error *error) {
    const char *word = cell(rows, KIND);
    for (const named_value *row = element_kind_names; row->name; row++) {
        if (!gp_ascii_starts_with(word, row->name))
            continue;
        const glpick_element_kind kind = (glpick_element_kind)row->value;
        const char *suffix = word + strlen(row->name);
        if (*suffix && !gp_ascii_equal(suffix, SELECTION_CSV_SET_SUFFIX))
            continue;
        *group = &rows->selected;
        if (*suffix && !find_set(rows, group, error))
            return false;
        if ((*group)->elements.count && kind != (*group)->kind)
            return FAIL_ARGUMENT(error, "a %s has one kind, but %s follows %s",
                                 *suffix ? "set" : "selection", element_kind_name(kind),
                                 element_kind_name((*group)->kind));
        (*group)->kind = kind;
        return true;
    }
    return FAIL_ARGUMENT(error,
                         "kind: expected point, line, face, group or object, one of those with "
                         "_set, landmark or point_landmark, not \"%s\"",
                         word);
}

static bool read_row(table *rows, glpick_error *error) {
    int64_t version, click;
    if (!read_integer(rows, VERSION, SELECTION_FILE_VERSION, &version, error))
        return false;
    if (version > SELECTION_FILE_VERSION)
        return FAIL_ARGUMENT(error, "version %lld needs a newer glpick", (long long)version);
    if (gp_ascii_equal(cell(rows, KIND), SELECTION_CSV_LANDMARK))
        return read_landmark(rows, GLPICK_ELEMENT_FACE, error);
    if (gp_ascii_equal(cell(rows, KIND), SELECTION_CSV_POINT_LANDMARK))
        return read_landmark(rows, GLPICK_ELEMENT_VERTEX, error);
    row_group *group;
    glpick_element element;
    if (!find_group(rows, &group, error) || !read_element(rows, group->kind, &element, error) ||
        !read_integer(rows, CLICK, 0, &click, error))
        return false;
    if (group->kind <= GLPICK_ELEMENT_FACE &&
        element_exists(rows->file->doc, group->kind, &element)) {
        number_list scratch = {0};
        match_position(rows, &element,
                       element_center(rows->file->doc, group->kind, &element, &scratch));
        GP_RELEASE(NULL, scratch);
    }
    /* If there is no click column, as in a list from a script, the rows are in click order. */
    const bool clicked = group == &rows->selected && group->kind == GLPICK_ELEMENT_VERTEX &&
                         (*cell(rows, CLICK) || rows->places[CLICK] == SIZE_MAX);
    return (GP_PUSH(NULL, group->elements, element) &&
            (!clicked ||
             GP_PUSH(NULL, rows->clicks, (click_row){click, rows->reader.line, element}))) ||
           FAIL_MEMORY(error);
}

static bool read_rows(table *rows, glpick_error *error) {
    if (!csv_read_row(&rows->reader, error))
        return false;
    for (size_t column = 0; column < COLUMNS; column++)
        rows->places[column] = csv_find_column(&rows->reader, column_names[column]);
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

/* NULL on failure. */
static glpick_selection *select_rows(const document *doc, const row_group *group,
                                     glpick_error *error) {
    glpick_selection *selection = glpick_selection_create(doc->scene, group->kind);
    if (!selection) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    const glpick_status status = glpick_selection_edit(
        selection, GLPICK_REPLACE, group->elements.items, group->elements.count);
    if (status >= 0)
        return selection;
    gp_error_set(error, status, "%s", glpick_selection_error(selection));
    glpick_selection_destroy(selection);
    return NULL;
}

static bool fill_file(table *rows, glpick_error *error) {
    annotations *marked = &rows->file->marked;
    marked->selection = select_rows(rows->file->doc, &rows->selected, error);
    if (!marked->selection)
        return false;
    for (size_t i = 0; i < rows->sets.count; i++) {
        const row_group *set = &rows->sets.items[i];
        glpick_selection *selection = select_rows(rows->file->doc, set, error);
        if (!selection || !sets_put(&marked->sets, set->name, selection, error))
            return FAIL_AT(error, "the set \"%s\"", set->name);
    }
    if (rows->clicks.count)
        qsort(rows->clicks.items, rows->clicks.count, sizeof(click_row), compare_clicks);
    for (size_t i = 0; i < rows->clicks.count; i++)
        if (!GP_PUSH(NULL, marked->clicked, rows->clicks.items[i].vertex))
            return FAIL_MEMORY(error);
    return true;
}

bool selection_read_csv(const char *path, selection_file *file, glpick_error *error) {
    table rows = {.file = file};
    const bool ok = csv_open(&rows.reader, path, error) &&
                    (read_rows(&rows, error) || FAIL_AT(error, "line %zu", rows.reader.line)) &&
                    fill_file(&rows, error);
    csv_close(&rows.reader);
    for (size_t i = 0; i < rows.sets.count; i++)
        GP_RELEASE(NULL, rows.sets.items[i].elements);
    GP_RELEASE(NULL, rows.sets);
    GP_RELEASE(NULL, rows.selected.elements);
    GP_RELEASE(NULL, rows.clicks);
    return ok;
}
