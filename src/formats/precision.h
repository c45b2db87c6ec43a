/* Works out from a text file's coordinates how they were rounded when it was written. */
#ifndef GP_FORMATS_PRECISION_H
#define GP_FORMATS_PRECISION_H

#include <glpick/scene.h>

/* Lengths of this many digits or more all count as this one, which is as good as exact. */
enum { GP_EXACT_DIGITS = 16 };

/* What the sampled numbers of one length have in common. */
typedef struct gp_length_tally {
    uint32_t count;
    uint32_t padded; /* how many end in a zero that says nothing but the length */
    uint32_t noisy;  /* how many end in digits that nobody would choose */
    uint32_t noise;  /* the last of those */
    bool rounded;    /* whether they are proof of rounding */
} gp_length_tally;

/* All zero is an empty one. */
typedef struct gp_precision {
    uint32_t to_skip, sampled;
    bool has_commas; /* in place of decimal points */
    gp_length_tally by_decimals[GP_EXACT_DIGITS + 1], by_digits[GP_EXACT_DIGITS + 1];
} gp_precision;

void gp_precision_sample(gp_precision *precision, const char *number);

/* Takes the text of each coordinate, which has been parsed as a number. Few are looked at. */
static inline void gp_precision_note(gp_precision *precision, const char *number) {
    if (precision->to_skip)
        precision->to_skip--;
    else
        gp_precision_sample(precision, number);
}

/* Sets `position_step` and `position_digits`, unless the numbers seem exact. */
void gp_precision_describe(const gp_precision *precision, glpick_mesh_desc *desc);

#endif
