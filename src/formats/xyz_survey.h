/* The numbers and the names of columns in one line of an XYZ file. */
#ifndef GP_FORMATS_XYZ_SURVEY_H
#define GP_FORMATS_XYZ_SURVEY_H

#include "base/ascii.h"
#include "formats/xyz.h"

/* What a line holds when it is split at one separator. */
typedef struct gp_xyz_survey {
    gp_span line;
    char separator;
    uint32_t cells; /* up to the last that is not empty */
    uint32_t numbers, words, roles, first_number;
    uint32_t wholes, decimals; /* a bit for each of the first 32 columns that has such a number */
    bool has_gap;              /* an empty cell among the first three numbers */
    bool is_sequence;          /* the numbers are 0, 1, 2 and so on */
    bool has_rival;            /* two columns have a fair claim to one axis */
    bool has_weak_name;        /* an axis has a name that often means something else */
    uint32_t columns[GP_XYZ_ROLE_COUNT];
} gp_xyz_survey;

gp_xyz_survey gp_xyz_survey_with(gp_span line, char separator);
/* The separator is the one that gives the most numbers and known names. A comma may be a decimal
 * one and a blank may be padding, so they lose a tie. */
gp_xyz_survey gp_xyz_survey_line(gp_span line);
/* Whether all three columns exist and are neighbours, in any order. */
bool gp_xyz_are_adjacent(const uint32_t columns[3]);

#endif
