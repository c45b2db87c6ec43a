/* Works out an XYZ file's separator and the meaning of its columns, from the lines before its first
 * row and from the first rows. */
#include "formats/xyz.h"

#include "base/ascii.h"

enum { MOST_NAME = 32, GUESSED_COLUMNS = 32, GUESSED_ROWS = 1000 };

static bool is_letter(char c) {
    return gp_ascii_lower(c) >= 'a' && gp_ascii_lower(c) <= 'z';
}

/* Keeps the letters and digits before any unit, so that "Pos. X (m)" becomes "posx". */
static void simplify_name(gp_span name, char simple[MOST_NAME]) {
    size_t size = 0;
    for (size_t i = 0; i < name.size && size + 1 < MOST_NAME && !strchr("([", name.start[i]); i++)
        if (is_letter(name.start[i]) || gp_is_digit(name.start[i]))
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

/* `by_axis` is set for a name that has its axis in it, in place of the ? in `axis_names`. */
static size_t role_of(gp_span name, bool *by_axis) {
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
    for (size_t role = 0; role < GP_XYZ_ROLE_COUNT; role++)
        if (is_listed(names[role], simple))
            return role;
    char *axis = strpbrk(simple, "xyz");
    if (!axis)
        return GP_XYZ_ROLE_COUNT;
    const size_t role = (size_t)(*axis - 'x');
    *axis = '?';
    *by_axis = is_listed(axis_names, simple);
    return *by_axis ? role : GP_XYZ_ROLE_COUNT;
}

/* What a line holds when it is split at one separator. */
typedef struct survey {
    gp_span line;
    char separator;
    uint32_t cells; /* up to the last that is not empty */
    uint32_t numbers, words, roles, first_number;
    bool has_gap; /* an empty cell among the first three numbers */
    uint32_t columns[GP_XYZ_ROLE_COUNT];
} survey;

static survey survey_with(gp_span line, char separator) {
    survey found = {.line = line, .separator = separator};
    memset(found.columns, 0xFF, sizeof found.columns);
    gp_xyz_row row = {line.start, line.start + line.size, separator};
    gp_xyz_cell cell;
    bool is_by_axis[GP_XYZ_ROLE_COUNT] = {0};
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
        if (gp_xyz_number(cell.text, &value) || gp_xyz_is_absent(cell.text)) {
            found.first_number = found.numbers++ ? found.first_number : column;
            continue;
        }
        found.words++;
        bool by_axis = false;
        const size_t role = role_of(cell.text, &by_axis);
        if (role == GP_XYZ_ROLE_COUNT)
            continue;
        /* The first name of a role wins, except that z wins over height, and so on. */
        found.roles += found.columns[role] == GLPICK_NONE;
        if (found.columns[role] == GLPICK_NONE || (by_axis && !is_by_axis[role]))
            found.columns[role] = column;
        is_by_axis[role] |= by_axis;
    }
    return found;
}

/* The separator is the one that gives the most numbers and known names. A comma may be a decimal
 * one and a blank may be padding, so they lose a tie. */
static survey survey_line(gp_span line) {
    survey best = survey_with(line, ';');
    for (const char *separator = "\t, "; *separator; separator++) {
        const survey other = survey_with(line, *separator);
        const uint32_t score = other.numbers + other.roles, best_score = best.numbers + best.roles;
        if (score > best_score || (score == best_score && best.cells < 2))
            best = other;
    }
    return best;
}

static bool names_position(const survey *line) {
    return line->columns[0] != GLPICK_NONE && line->columns[1] != GLPICK_NONE;
}

/* Takes off the comment's mark, and a label such as "Columns:". */
static gp_span comment_text(gp_span line) {
    const char *at = line.start + strspn(line.start, " \t#/"), *const end = line.start + line.size;
    const char *colon = at;
    while (is_letter(*colon))
        colon++;
    at = colon < end && *colon == ':' && !gp_is_digit(colon[1]) ? colon + 1 : at;
    return (gp_span){at, (size_t)(end - at)};
}

static bool read_count(gp_span line, int64_t *count) {
    const char *at = line.start + strspn(line.start, " \t\"");
    const char *after = gp_is_digit(*at) ? gp_parse_integer(at, count) : NULL;
    return after && after + strspn(after, " \t\",;") == line.start + line.size;
}

static bool is_atom(gp_span line) {
    const char *symbol = line.start + strspn(line.start, " \t");
    return is_letter(*symbol) && gp_is_blank(symbol[1 + is_letter(symbol[1])]) &&
           survey_with(line, ' ').numbers >= 3;
}

/* Such a file has a count, a line of comment, and then rows such as "C 0.0 0.0 0.0". */
static bool is_chemistry(gp_lexer lexer) {
    gp_span lines[3];
    for (size_t i = 0; i < GP_COUNT_OF(lines); i++) {
        lines[i].start = lexer.at;
        gp_lexer_skip_line(&lexer);
        lines[i].size = (size_t)(lexer.at - lines[i].start);
        lexer.at += lexer.at[0] == '\r' && lexer.at[1] == '\n' ? 2 : lexer.at < lexer.end;
    }
    int64_t count;
    const survey comment = survey_line(lines[1]);
    return read_count(lines[0], &count) && !names_position(&comment) && !is_atom(lines[1]) &&
           is_atom(lines[2]);
}

/* The lines that come before the first row. */
typedef struct preamble {
    survey header; /* the last that names x and y, or else the last title */
    bool header_is_comment;
    const char *first_title;
    size_t title_count;
} preamble;

static bool is_row(const survey *line, const preamble *before) {
    if (names_position(line))
        return false;
    if (names_position(&before->header) && !before->header_is_comment)
        return line->numbers > 0;
    /* Two numbers may be a damaged row, which must not be skipped, since the others would then
     * have the wrong numbers. */
    return line->numbers >= 3 || line->numbers > line->words ||
           (line->numbers == 2 && line->words == 1);
}

static glpick_status find_first_row(gp_lexer *lexer, gp_xyz_layout *layout, preamble *before,
                                    survey *first) {
    for (gp_span line; gp_xyz_next_line(lexer, &line);) {
        const bool is_comment = gp_xyz_is_comment(line);
        if (!is_comment && layout->stated_count < 0 && read_count(line, &(int64_t){0})) {
            read_count(line, &layout->stated_count);
            continue;
        }
        *first = survey_line(is_comment ? comment_text(line) : line);
        first->line = line;
        if (!is_comment && is_row(first, before)) {
            lexer->at = line.start;
            return GLPICK_OK;
        }
        const bool has_names = names_position(&before->header);
        if (names_position(first) ? !is_comment || !has_names || before->header_is_comment
                                  : !is_comment && !has_names) {
            before->header = *first;
            before->header_is_comment = is_comment;
        }
        if (!is_comment && !names_position(first) && !before->title_count++)
            before->first_title = line.start;
    }
    return GP_CORRUPT(lexer->job, before->first_title ? before->first_title : lexer->end,
                      "the file has no row of three numbers, with spaces, tabs, commas or "
                      "semicolons between them");
}

static glpick_status use_header(gp_job *job, const survey *header, const survey *first,
                                gp_xyz_layout *layout) {
    uint32_t *columns = layout->columns;
    memcpy(columns, header->columns, sizeof header->columns);
    layout->header = header->line;
    layout->name_count = header->cells;
    if (header->separator == ' ' && header->cells != first->cells &&
        (columns[0] > 2 || columns[1] > 2 || (columns[2] > 2 && gp_xyz_has(layout, 2))))
        return GP_CORRUPT(job, header->line.start,
                          "the header has %u names and the first row has %u cells, so it is not "
                          "clear which are x, y and z: write each name as one word",
                          header->cells, first->cells);
    if (!gp_xyz_has(layout, 2)) {
        columns[2] = (columns[0] > columns[1] ? columns[0] : columns[1]) + 1;
        gp_job_warn(job, header->line.start, "the header names no z, so column %u is taken for it",
                    columns[2] + 1);
    }
    for (size_t role = GP_XYZ_COLOR; role < GP_XYZ_ROLE_COUNT; role += 3) {
        bool is_whole = true;
        for (size_t i = role; i < role + 3; i++)
            is_whole &= gp_xyz_has(layout, i) && columns[i] != columns[2];
        for (size_t i = role; i < role + 3 && !is_whole; i++)
            columns[i] = GLPICK_NONE;
    }
    return GLPICK_OK;
}

/* Columns without names are colours if exactly three of them in a row hold bytes, no other three
 * do, and they are not the zeros and ones of a normal. */
static void guess_colors(gp_lexer lexer, gp_xyz_layout *layout) {
    uint32_t bytes = UINT32_MAX, above_one = 0;
    gp_span line;
    for (size_t rows = 0; rows < GUESSED_ROWS && gp_xyz_next_line(&lexer, &line); rows++) {
        if (gp_xyz_is_comment(line))
            continue;
        gp_xyz_row row = gp_xyz_open_row(line, layout->separator);
        gp_xyz_cell cell;
        uint32_t found = 0;
        for (uint32_t i = 0; i < GUESSED_COLUMNS && gp_xyz_next_cell(&row, &cell); i++) {
            if (i <= layout->columns[2] || !gp_xyz_is_byte(cell.text))
                continue;
            found |= 1u << i;
            above_one |= (uint32_t)(cell.text.size > 1 || *cell.text.start > '1') << i;
        }
        bytes &= found;
    }
    const uint32_t starts = bytes & bytes >> 1 & bytes >> 2;
    if (!starts || starts & (starts - 1) || !(above_one & 7 * starts))
        return;
    layout->guesses_colors = true;
    for (uint32_t i = 0; i < 3; i++)
        layout->columns[GP_XYZ_COLOR + i] = (uint32_t)gp_lowest_bit(starts) + i;
}

glpick_status gp_xyz_read_layout(gp_lexer *lexer, gp_xyz_layout *layout) {
    gp_job *job = lexer->job;
    if (is_chemistry(*lexer))
        return GP_REFUSE(job, "this is a chemistry XYZ file, of atoms and not of scanned points: "
                              "to open the atoms as points, delete its first two lines");
    *layout = (gp_xyz_layout){.stated_count = -1};
    memset(layout->columns, 0xFF, sizeof layout->columns);
    preamble before = {.header = survey_with((gp_span){lexer->at, 0}, ' ')};
    survey first;
    GP_TRY(find_first_row(lexer, layout, &before, &first));
    const survey *header = &before.header;
    /* A comment that merely speaks of x and y does not have a word for each column. */
    const bool has_names =
        names_position(header) && (!before.header_is_comment || header->cells == first.cells ||
                                   header->roles == header->words);
    /* Tabs that line the columns up leave empty cells, which a header of tabs would have too. */
    layout->is_aligned = first.separator == '\t' && first.has_gap && first.numbers >= 3 &&
                         !(has_names && header->separator == '\t');
    layout->separator = first.separator;
    if (layout->is_aligned) {
        layout->separator = ' ';
        first = survey_with(first.line, ' ');
    }
    if (before.title_count)
        gp_job_warn(
            job, before.first_title, "%s skipped%s",
            before.title_count == 1 ? "this line is not a point, and is"
                                    : "the lines of text from here to the first point are",
            has_names
                ? ""
                : "; no header names x, y and z, so they are the first three numbers of a row");
    if (has_names)
        return use_header(job, header, &first, layout);
    for (uint32_t axis = 0; axis < 3; axis++)
        layout->columns[axis] = (first.numbers >= 3 ? first.first_number : 0) + axis;
    guess_colors(*lexer, layout);
    return GLPICK_OK;
}
