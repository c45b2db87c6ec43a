#include "formats/xyz_survey.h"

#include <math.h>

enum { MOST_NAME = 32 };

/* How surely a name means its role. */
typedef enum name_rank { UNNAMED, WEAK_ALIAS, ALIAS, WITH_AXIS, EXACT } name_rank;

/* Keeps the letters and digits before any unit, so that "Pos. X (m)" becomes "posx". */
static void simplify_name(gp_span name, char simple[MOST_NAME]) {
    size_t size = 0;
    for (size_t i = 0; i < name.size && size + 1 < MOST_NAME && !strchr("([", name.start[i]); i++)
        if (gp_ascii_is_letter(name.start[i]) || gp_is_digit(name.start[i]))
            simple[size++] = (char)gp_ascii_lower(name.start[i]);
    simple[size] = 0;
}

static bool is_listed(const char *list, const char *word) {
    const size_t size = strlen(word);
    for (const char *at = list; size && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (!at[size] || at[size] == ' '))
            return true;
    return false;
}

static size_t role_of(gp_span name, name_rank *rank) {
    /* The letter of an axis stands in place of the question mark. */
    static const char *const axis_names = "? ?m ?cm ?mm ?ft pos? ?pos position? ?position point? "
                                          "coord? ?coord coordinate? ?coordinate";
    static const char *const names[GP_XYZ_ROLE_COUNT] = {
        "e east easting lon longitude points0",
        "n north northing lat latitude points1",
        "elevation elev height altitude alt points2",
        "r red",
        "g green",
        "b blue",
        "nx normalx normals0",
        "ny normaly normals1",
        "nz normalz normals2"};
    char simple[MOST_NAME];
    simplify_name(name, simple);
    *rank = is_listed("e n height", simple) ? WEAK_ALIAS : ALIAS;
    for (size_t role = 0; role < GP_XYZ_ROLE_COUNT; role++)
        if (is_listed(names[role], simple))
            return role;
    char *axis = strpbrk(simple, "xyz");
    if (!axis)
        return GP_XYZ_ROLE_COUNT;
    const size_t role = (size_t)(*axis - 'x');
    *axis = '?';
    *rank = simple[1] ? WITH_AXIS : EXACT;
    return is_listed(axis_names, simple) ? role : GP_XYZ_ROLE_COUNT;
}

bool gp_xyz_are_adjacent(const uint32_t columns[3]) {
    for (size_t i = 0; i < 3; i++)
        if (columns[i] == GLPICK_NONE || columns[i] > (uint64_t)columns[(i + 1) % 3] + 2 ||
            columns[(i + 1) % 3] > (uint64_t)columns[i] + 2)
            return false;
    return true;
}

/* For each role, the best rank of a name so far, and the last column that has that rank. */
typedef struct claims {
    name_rank ranks[GP_XYZ_ROLE_COUNT];
    uint32_t latest[GP_XYZ_ROLE_COUNT];
} claims;

/* The best name of a role wins. Among equals the first does, unless later ones put x, y and z side
 * by side. */
static void note_name(gp_xyz_survey *found, claims *best, gp_span name, uint32_t column) {
    name_rank rank;
    const size_t role = role_of(name, &rank);
    if (role == GP_XYZ_ROLE_COUNT)
        return;
    const name_rank old = best->ranks[role];
    found->roles += old == UNNAMED;
    found->has_rival |= role < GP_XYZ_COLOR && (rank == old || (rank >= ALIAS && old >= ALIAS));
    if (rank < old)
        return;
    if (rank > old)
        found->columns[role] = column;
    best->ranks[role] = rank;
    best->latest[role] = column;
    if (!gp_xyz_are_adjacent(found->columns) && gp_xyz_are_adjacent(best->latest))
        memcpy(found->columns, best->latest, 3 * sizeof *best->latest);
}

static void note_number(gp_xyz_survey *found, gp_span text, double value, uint32_t column) {
    const bool is_whole = gp_parse_integer(text.start, &(int64_t){0}) == text.start + text.size;
    found->is_sequence &= is_whole && value == found->numbers;
    found->first_number = found->numbers++ ? found->first_number : column;
    if (column < 32 && isfinite(value))
        *(is_whole ? &found->wholes : &found->decimals) |= 1u << column;
}

gp_xyz_survey gp_xyz_survey_with(gp_span line, char separator) {
    gp_xyz_survey found = {.line = line, .separator = separator, .is_sequence = true};
    memset(found.columns, 0xFF, sizeof found.columns);
    gp_xyz_row row = {line.start, line.start + line.size, separator};
    gp_xyz_cell cell;
    claims best = {0};
    memset(best.latest, 0xFF, sizeof best.latest);
    for (uint32_t column = 0; gp_xyz_next_cell(&row, &cell); column++) {
        double value;
        found.has_gap |= !cell.text.size && found.numbers && found.numbers < 3;
        if (!cell.text.size)
            continue;
        /* In "X (m) Y (m)", a unit is no column. */
        if (separator == ' ' && column && !found.numbers && strchr("([", *cell.text.start)) {
            column--;
            continue;
        }
        found.cells = column + 1;
        if (gp_xyz_number(cell.text, &value)) {
            note_number(&found, cell.text, value, column);
        } else if (gp_xyz_is_absent(cell.text)) {
            note_number(&found, cell.text, NAN, column);
        } else {
            found.words++;
            note_name(&found, &best, cell.text, column);
        }
    }
    for (size_t axis = 0; axis < 3; axis++)
        found.has_weak_name |= best.ranks[axis] == WEAK_ALIAS;
    return found;
}

gp_xyz_survey gp_xyz_survey_line(gp_span line) {
    gp_xyz_survey best = gp_xyz_survey_with(line, ';');
    for (const char *separator = "\t, "; *separator; separator++) {
        const gp_xyz_survey other = gp_xyz_survey_with(line, *separator);
        const uint32_t score = other.numbers + other.roles, best_score = best.numbers + best.roles;
        if (score > best_score || (score == best_score && best.cells < 2))
            best = other;
    }
    return best;
}
