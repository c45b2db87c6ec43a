#include "common/name_list.h"

#include "base/ascii.h"
#include "base/platform/paths.h"
#include "common/csv.h"

#include <assert.h>
#include <string.h>

static bool read_names(csv_reader *reader, bool is_table, landmark_list *names,
                       glpick_error *error) {
    if (!csv_read_row(reader, error))
        return false;
    const size_t named = is_table ? csv_find_column(reader, "name") : SIZE_MAX;
    if (named != SIZE_MAX && !csv_read_row(reader, error))
        return false;
    while (reader->starts.count) {
        const char *field = csv_field(reader, named == SIZE_MAX ? 0 : named);
        landmark point = {.listed = true};
        if (!name_copy(point.name, is_table ? csv_text(field) : field, error) ||
            (*field && !GP_PUSH(NULL, *names, point) && !FAIL_MEMORY(error)) ||
            !csv_read_row(reader, error))
            return false;
    }
    return true;
}

bool name_list_read(const char *path, landmark_list *names, glpick_error *error) {
    const char *extension = gp_path_extension(path);
    const bool is_table = gp_ascii_equal(extension, ".csv") || gp_ascii_equal(extension, ".tsv");
    csv_reader reader;
    bool ok = csv_open(&reader, path, error);
    reader.whole_lines = !is_table;
    ok = ok &&
         (read_names(&reader, is_table, names, error) || FAIL_AT(error, "line %zu", reader.line)) &&
         (names->count || FAIL(error, GLPICK_ERROR_FORMAT, "it has no names"));
    csv_close(&reader);
    return ok || FAIL_AT(error, "%s", path);
}

bool name_list_merge(const landmark_list *names, landmark_list *landmarks) {
    landmark_list merged = {0};
    if (!GP_RESERVE(NULL, merged, names->count + landmarks->count + 1))
        return false;
    assert(merged.items);
    for (size_t i = 0; i < names->count; i++) {
        landmark row = names->items[i];
        for (size_t k = 0; k < landmarks->count && row.site == LANDMARK_UNPLACED; k++) {
            if (strcmp(landmarks->items[k].name, row.name) != 0)
                continue;
            row = landmarks->items[k];
            row.listed = true;
            landmarks->items[k].site = LANDMARK_UNPLACED;
        }
        merged.items[merged.count++] = row;
    }
    for (size_t k = 0; k < landmarks->count; k++) {
        landmarks->items[k].listed = false;
        if (landmarks->items[k].site != LANDMARK_UNPLACED)
            merged.items[merged.count++] = landmarks->items[k];
    }
    GP_RELEASE(NULL, *landmarks);
    *landmarks = merged;
    return true;
}
