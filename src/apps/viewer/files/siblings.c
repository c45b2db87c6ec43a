#include "viewer/files/siblings.h"

#include "base/ascii.h"
#include "base/platform/files.h"
#include "viewer/files/outputs.h"

#define DIGITS "0123456789"

typedef struct search {
    const char *path;
    int direction;
    size_t passed; /* the files that are not on the wanted side of `path` */
    sibling *found;
} search;

/* Runs of digits are compared as numbers, and letters in either case. */
static int compare_names(const char *first, const char *second) {
    for (const char *a = first, *b = second; *a || *b; a++, b++) {
        int order =
            GP_COMPARE((unsigned char)gp_ascii_lower(*a), (unsigned char)gp_ascii_lower(*b));
        if (strspn(a, DIGITS) && strspn(b, DIGITS)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            const size_t length = strspn(a, DIGITS), other = strspn(b, DIGITS);
            order = length != other ? GP_COMPARE(length, other) : strncmp(a, b, length);
            a += (ptrdiff_t)length - 1;
            b += (ptrdiff_t)other - 1;
        }
        if (order)
            return order < 0 ? -1 : 1;
    }
    return GP_COMPARE(strcmp(first, second), 0);
}

static void consider(void *context, const char *name) {
    search *looking = context;
    sibling *found = looking->found;
    char path[GP_PATH_SIZE];
    if (*name == '.' || output_is_ours(name) ||
        !gp_ascii_equal(gp_path_extension(name), gp_path_extension(looking->path)) ||
        !gp_path_beside(looking->path, name, path) || gp_file_kind_of(path) != GP_FILE_REGULAR)
        return;
    found->count++;
    if (compare_names(name, gp_path_name(looking->path)) != looking->direction)
        looking->passed++;
    else if (!*found->path || compare_names(gp_path_name(found->path), name) == looking->direction)
        memcpy(found->path, path, strlen(path) + 1);
}

bool sibling_find(const char *path, int direction, sibling *found, glpick_error *error) {
    char folder[GP_PATH_SIZE];
    search looking = {path, direction, 0, found};
    found->path[0] = 0;
    found->count = 0;
    if (!gp_path_beside(path, ".", folder) || !gp_folder_list(folder, consider, &looking))
        return FAIL(error, GLPICK_ERROR_IO, "cannot list the folder of %s: %s", path,
                    gp_file_reason(errno));
    found->place = direction > 0 ? looking.passed + 1 : found->count - looking.passed;
    return true;
}
