/* Works out an XYZ file's separator and the meaning of its columns, from the lines before its first
 * row and from the first rows. */
#include "formats/xyz_survey.h"

enum { MOST_TITLES = 100, GUESSED_COLUMNS = 32, GUESSED_ROWS = 1000 };

/* A line such as "X 100 Y 200", with a number before one of those names, is no header. */
static bool names_position(const gp_xyz_survey *line) {
    for (size_t axis = 0; axis < 3; axis++)
        if (line->columns[axis] == GLPICK_NONE
                ? axis < 2
                : line->numbers && line->first_number < line->columns[axis])
            return false;
    return true;
}

/* Takes off the comment's mark, and a label such as "Columns:". */
static gp_span comment_text(gp_span line) {
    const char *at = line.start + strspn(line.start, " \t#/%"), *const end = line.start + line.size;
    const char *colon = at;
    while (gp_ascii_is_letter(*colon))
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
    return gp_ascii_is_letter(*symbol) && gp_is_blank(symbol[1 + gp_ascii_is_letter(symbol[1])]) &&
           gp_xyz_survey_with(line, ' ').numbers >= 3;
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
    const gp_xyz_survey comment = gp_xyz_survey_line(lines[1]);
    return read_count(lines[0], &count) && !names_position(&comment) && !is_atom(lines[1]) &&
           is_atom(lines[2]);
}

/* The lines that come before the first row. */
typedef struct preamble {
    gp_xyz_survey header; /* the last that names x and y, or else the last title */
    bool header_is_comment;
    gp_xyz_survey remark; /* the last comment that has x and y, but not in the way of a header */
    const char *first_title;
    size_t title_count;
} preamble;

static bool starts_with_key(gp_span line) {
    const char *word = line.start + strspn(line.start, " \t");
    const size_t size = strcspn(word, " \t,;\r\n");
    return size && word[size - 1] == ':';
}

/* Whether a line of a word and then numbers is a title, such as "Scan 1 of 3 at 600 dpi" or
 * "Date: 2024 05 12", and not a point with a label. `after` is at the next line. */
static bool is_title(const gp_xyz_survey *line, gp_lexer after) {
    if (!line->words || !line->first_number)
        return false;
    const uint32_t numbers = line->wholes | line->decimals;
    if (line->separator == ' ' && line->words >= line->numbers &&
        !(numbers & numbers >> 1 & numbers >> 2))
        return true;
    gp_span text;
    for (size_t i = 0; i < MOST_TITLES && gp_xyz_next_line(&after, &text); i++) {
        if (gp_xyz_is_comment(text) || starts_with_key(text))
            continue;
        const gp_xyz_survey next = gp_xyz_survey_line(text);
        if (starts_with_key(line->line))
            return names_position(&next) || (next.numbers >= 3 && !next.first_number);
        return !line->decimals &&
               (names_position(&next) || (next.decimals & 1 && next.cells != line->cells));
    }
    return false;
}

static bool is_row(const gp_xyz_survey *line, const preamble *before, const gp_lexer *after) {
    if (names_position(line))
        return false;
    if (names_position(&before->header) && !before->header_is_comment)
        return line->numbers > 0;
    /* Two numbers may be a damaged row, which must not be skipped, since the others would then
     * have the wrong numbers. */
    return (line->numbers >= 3 || line->numbers > line->words ||
            (line->numbers == 2 && line->words == 1)) &&
           !is_title(line, *after);
}

static glpick_status find_first_row(gp_lexer *lexer, gp_xyz_layout *layout, preamble *before,
                                    gp_xyz_survey *first) {
    for (gp_span line; gp_xyz_next_line(lexer, &line);) {
        const bool is_comment = gp_xyz_is_comment(line);
        int64_t count;
        if (!is_comment && layout->stated_count < 0 && read_count(line, &count)) {
            layout->stated_count = count;
            continue;
        }
        *first = gp_xyz_survey_line(is_comment ? comment_text(line) : line);
        first->line = line;
        if (!is_comment && is_row(first, before, lexer)) {
            lexer->at = line.start;
            return GLPICK_OK;
        }
        if (is_comment && (!gp_xyz_are_adjacent(first->columns) || first->decimals)) {
            if (names_position(first) && !first->numbers)
                before->remark = *first;
            continue;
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

/* What the first rows hold. */
typedef struct sample {
    uint32_t rows, widest;
    uint32_t wholes, decimals; /* as in a survey, for any of the rows */
    bool counts_rows;          /* the first column rises by one from row to row */
} sample;

static sample take_sample(gp_lexer lexer, char separator) {
    sample found = {.counts_rows = true};
    double last = 0;
    for (gp_span line; found.rows < GUESSED_ROWS && gp_xyz_next_line(&lexer, &line);) {
        gp_xyz_row row = gp_xyz_open_row(line, separator);
        gp_xyz_cell cell;
        if (gp_xyz_is_comment(line) || !gp_xyz_next_cell(&row, &cell))
            continue;
        const gp_xyz_survey one = gp_xyz_survey_with(line, row.separator);
        double value = 0;
        found.counts_rows &= gp_xyz_number(cell.text, &value) && (!found.rows || value == last + 1);
        last = value;
        found.rows++;
        found.widest = one.cells > found.widest ? one.cells : found.widest;
        found.wholes |= one.wholes;
        found.decimals |= one.decimals;
    }
    return found;
}

/* R and pandas may write a first column of row names, and give it no name in the header. */
static bool has_row_names(const gp_xyz_survey *header, const gp_xyz_survey *first,
                          const sample *rows) {
    /* Under "id x y", the labels have their name, and the column without one is z. */
    if (header->columns[2] == GLPICK_NONE && first->first_number &&
        first->first_number == header->columns[0])
        return false;
    return first->cells == header->cells + 1 && !(rows->decimals & 1) &&
           (first->first_number > 0 || rows->decimals & 2 || (rows->counts_rows && rows->rows > 1));
}

/* Why the header may mean other columns than those that were taken, or NULL. */
static const char *find_doubt(const gp_xyz_survey *header, const gp_xyz_survey *first,
                              const sample *rows) {
    if (rows->widest == header->cells + 1)
        return "the rows have one cell more than the header has names";
    if (header->has_rival)
        return "the header names an axis twice";
    const uint32_t *columns = header->columns;
    if (columns[2] == GLPICK_NONE)
        return NULL;
    if (!gp_xyz_are_adjacent(columns))
        return header->has_weak_name || header->separator == ' '
                   ? "the header's names for the axes are not side by side"
                   : NULL;
    /* In "Point ID X Y Z", the column that seems to be called ID has the decimals of x. */
    const uint32_t start = (columns[0] + columns[1] + columns[2]) / 3 - 1;
    if (header->separator == ' ' && header->roles + 2 <= header->words && start >= 2 &&
        start <= 32 && first->decimals >> (start - 1) & 1)
        return "a name in the header may be of two words";
    return NULL;
}

static glpick_status use_header(gp_job *job, const gp_xyz_survey *header,
                                const gp_xyz_survey *first, const sample *rows,
                                gp_xyz_layout *layout) {
    uint32_t *columns = layout->columns;
    memcpy(columns, header->columns, sizeof header->columns);
    const uint32_t shift = has_row_names(header, first, rows);
    layout->header = header->line;
    layout->name_count = header->cells + shift;
    layout->header_separator = header->separator;
    if (shift)
        layout->missing_name =
            (gp_xyz_is_comment(header->line) ? comment_text(header->line) : header->line).start;
    if (header->separator == ' ' && layout->name_count != first->cells &&
        (columns[0] > 2 || columns[1] > 2 || (columns[2] > 2 && gp_xyz_has(layout, 2))))
        return GP_CORRUPT(job, header->line.start,
                          "the header has %u names and the first row has %u cells, so it is not "
                          "clear which are x, y and z: write each name as one word",
                          header->cells, first->cells);
    for (size_t role = 0; role < GP_XYZ_ROLE_COUNT; role++)
        columns[role] += gp_xyz_has(layout, role) ? shift : 0;
    if (!gp_xyz_has(layout, 2)) {
        columns[2] = (columns[0] > columns[1] ? columns[0] : columns[1]) + 1;
        gp_job_warn(job, header->line.start, "the header names no z, so column %u is taken for it",
                    columns[2] + 1);
    }
    const char *doubt = shift ? "the first column has no name, and seems to number the rows"
                              : find_doubt(header, first, rows);
    if (doubt)
        gp_job_warn(job, header->line.start, "%s; x, y and z are read from columns %u, %u and %u",
                    doubt, columns[0] + 1, columns[1] + 1, columns[2] + 1);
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

/* pandas calls unnamed columns 0, 1, 2 and so on, and writes every coordinate with decimals. */
static void skip_numbered_header(gp_lexer *lexer, const gp_xyz_survey *first,
                                 gp_xyz_layout *layout) {
    if (!first->is_sequence || first->words || first->numbers < 3 || first->first_number > 1)
        return;
    gp_lexer after = *lexer;
    after.at = first->line.start + first->line.size;
    const sample rows = take_sample(after, layout->separator);
    const bool has_index = rows.widest == first->numbers + 1 && rows.wholes & 1;
    const uint32_t position = has_index ? 14 : 7;
    if (!(rows.decimals & position && !(rows.wholes & position)) &&
        !(has_index && first->first_number))
        return;
    *lexer = after;
    layout->header = first->line;
    layout->name_count = first->numbers + has_index;
    for (uint32_t axis = 0; axis < 3; axis++)
        layout->columns[axis] = has_index + axis;
    gp_job_warn(lexer->job, first->line.start,
                "this line is read as a header that numbers the columns, and not as a point");
}

/* Scanners may write a point's number, or its row and column, before its position. */
static void check_leading_columns(gp_job *job, const sample *rows, uint32_t x) {
    const uint32_t start = rows->decimals ? (uint32_t)gp_lowest_bit(rows->decimals) : 0;
    /* A column that counts the rows has its own warning, once all of them have been read. */
    if (start > x && (rows->decimals >> start & 7) == 7 && !(rows->counts_rows && rows->rows > 2))
        gp_job_warn(job, NULL,
                    "x is read from column %u, which has only whole numbers; if the position "
                    "starts in column %u, add a header such as \"row col x y z\"",
                    x + 1, start + 1);
}

glpick_status gp_xyz_read_layout(gp_lexer *lexer, gp_xyz_layout *layout) {
    gp_job *job = lexer->job;
    if (is_chemistry(*lexer))
        return GP_REFUSE(job, "this is a chemistry XYZ file, of atoms and not of scanned points: "
                              "to open the atoms as points, delete its first two lines");
    *layout = (gp_xyz_layout){.stated_count = -1};
    memset(layout->columns, 0xFF, sizeof layout->columns);
    preamble before = {.header = gp_xyz_survey_with((gp_span){lexer->at, 0}, ' ')};
    gp_xyz_survey first;
    GP_TRY(find_first_row(lexer, layout, &before, &first));
    const gp_xyz_survey *header = &before.header;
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
        first = gp_xyz_survey_with(first.line, ' ');
    }
    if (before.title_count)
        gp_job_warn(
            job, before.first_title, "%s skipped%s",
            before.title_count == 1 ? "this line is not a point, and is"
                                    : "the lines of text from here to the first point are",
            has_names
                ? ""
                : "; no header names x, y and z, so they are the first three numbers of a row");
    const sample rows = take_sample(*lexer, layout->separator);
    if (has_names)
        return use_header(job, header, &first, &rows, layout);
    for (uint32_t axis = 0; axis < 3; axis++)
        layout->columns[axis] = (first.numbers >= 3 ? first.first_number : 0) + axis;
    if (before.remark.cells == first.cells &&
        !gp_same_bytes(before.remark.columns, layout->columns, 2 * sizeof *layout->columns))
        gp_job_warn(job, before.remark.line.start,
                    "this comment is not read as a header, since it does not have x, y and z side "
                    "by side; they are the first three numbers of a row");
    skip_numbered_header(lexer, &first, layout);
    if (!layout->header.size)
        check_leading_columns(job, &rows, layout->columns[0]);
    guess_colors(*lexer, layout);
    return GLPICK_OK;
}
