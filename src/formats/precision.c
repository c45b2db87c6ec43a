/* A program writes either a fixed number of decimals or a number of significant digits. If it pads
 * with zeros, as %f and %e do, the format is plain to see. If it drops them, as %g does, the
 * longest numbers give the precision, but a person also types short numbers, and means them
 * exactly. So such a file counts as rounded only if its longest numbers end in noise: 0.563 does,
 * and 0.25, 0.125 and 0.501 do not. */
#include "formats/precision.h"

#include "base/error.h"
#include "base/vector.h"
#include "formats/number.h"

#include <math.h>

/* The first numbers are all sampled. The stride after them is no multiple of the three axes. */
enum { FIRST_NUMBERS = 3072, STRIDE = 127 };
/* People pad short numbers too, so padding proves nothing with fewer decimals or digits than these.
 */
enum { PADDED_DECIMALS = 3, PADDED_DIGITS = 4 };
/* Numbers of fewer digits are never noise. */
enum { NOISY_DIGITS = 3 };
/* How many noisy numbers, each unlike the one before, are proof of rounding, by their decimals. A
 * person may well type a few such as 1.27 and 25.4. */
static const uint32_t PROOF[] = {64, 64, 12, 2, 2, 1};
/* Fewer significant digits than these are coarse at 100 and beyond, so most numbers must have them.
 */
enum { TRUSTED_DIGITS = 5 };
enum { MOST_EXPONENT = 9999 };

/* Whether a number's last two digits are more than a little away from round ones. */
static bool is_noise(uint32_t tail) {
    return tail > 10 && tail < 90 && tail % 5 != 0 && (tail + 1) % 25 > 2;
}

/* `noise` is 0, or the digits of a noisy number, which has `decimals` after its point. */
static void tally(gp_length_tally *tallies, int64_t length, bool padded, uint32_t noise,
                  int64_t decimals) {
    gp_length_tally *same = &tallies[length < 0                 ? 0
                                     : length < GP_EXACT_DIGITS ? length
                                                                : GP_EXACT_DIGITS];
    same->count++;
    same->padded += padded;
    if (!noise || noise == same->noise)
        return;
    const size_t last = GP_COUNT_OF(PROOF) - 1;
    same->rounded |= ++same->noisy >= PROOF[(uint64_t)decimals < last ? (size_t)decimals : last];
    same->noise = noise;
}

void gp_precision_sample(gp_precision *precision, const char *number) {
    precision->to_skip = ++precision->sampled < FIRST_NUMBERS ? 0 : STRIDE - 1;
    const char *at = number + (*number == '-' || *number == '+');
    int64_t digits = 0, decimals = 0, exponent = 0;
    uint32_t last_digits = 0;
    bool has_point = false;
    const char point = precision->has_commas ? ',' : '.';
    for (; gp_is_digit(*at) || (*at == point && !has_point); at++) {
        if (*at == point) {
            has_point = true;
            continue;
        }
        decimals += has_point;
        digits += digits || *at != '0';
        last_digits = last_digits % 100000000 * 10 + (uint32_t)(*at - '0');
    }
    const bool has_exponent = (*at == 'e' || *at == 'E') && gp_parse_integer(at + 1, &exponent);
    /* Zero says nothing, and nor do "nan" and "inf". */
    if (!digits)
        return;
    const bool padded = decimals && last_digits % 10 == 0;
    const uint32_t noise =
        decimals && digits >= NOISY_DIGITS && is_noise(last_digits % 100) ? last_digits : 0;
    const int64_t places =
        decimals - (int64_t)gp_clamp((double)exponent, -MOST_EXPONENT, MOST_EXPONENT);
    tally(precision->by_decimals, places, padded && !has_exponent, noise, decimals);
    tally(precision->by_digits, digits, padded && has_exponent, noise, decimals);
}

static uint64_t total_of(const gp_length_tally *tallies) {
    uint64_t all = 0;
    for (uint32_t length = 0; length <= GP_EXACT_DIGITS; length++)
        all += tallies[length].count;
    return all;
}

/* The length that nearly all numbers were padded to, or 0. A few may have been edited since. */
static uint32_t padded_length(const gp_length_tally *tallies, uint32_t least) {
    const uint64_t all = total_of(tallies);
    for (uint32_t length = least; length < GP_EXACT_DIGITS; length++)
        if (tallies[length].padded && 4 * (uint64_t)tallies[length].count > 3 * all)
            return length;
    return 0;
}

static uint32_t longest(const gp_length_tally *tallies) {
    uint32_t length = GP_EXACT_DIGITS;
    while (length && !tallies[length].count)
        length--;
    return length;
}

static double step_of(uint32_t decimals) {
    return decimals && decimals < GP_EXACT_DIGITS ? pow(10, -(double)decimals) : 0;
}

void gp_precision_describe(const gp_precision *precision, glpick_mesh_desc *desc) {
    const uint32_t decimals = longest(precision->by_decimals),
                   digits = longest(precision->by_digits);
    const gp_length_tally *fixed = &precision->by_decimals[decimals],
                          *floating = &precision->by_digits[digits];
    const uint32_t padded_decimals = padded_length(precision->by_decimals, PADDED_DECIMALS);
    const uint32_t padded_digits = padded_length(precision->by_digits, PADDED_DIGITS);
    if (padded_decimals) {
        desc->position_step = step_of(padded_decimals);
    } else if (padded_digits) {
        desc->position_digits = padded_digits;
    } else if (fixed->rounded && fixed->noisy >= floating->noisy) {
        desc->position_step = step_of(decimals);
    } else if (floating->rounded && digits < GP_EXACT_DIGITS &&
               (digits >= TRUSTED_DIGITS ||
                2 * (uint64_t)floating->count > total_of(precision->by_digits))) {
        desc->position_digits = digits;
    }
}
