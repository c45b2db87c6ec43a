/* Changes that must leave the answers alone: quarter turns in floats, rounding, and doubled faces.
 *
 * A seeded scene of blocks stands on a lattice, so that it is full of exact coincidences: corners
 * behind corners, blocks side by side, and wires on faces. It is answered once in exact numbers,
 * and again after the change. */
#include "fixture.h"
#include "scene_data.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The lattice has CELLS by CELLS columns of 2 by 2 units, and a unit is a tenth of the viewport. */
enum { CELLS = 4, BLOCKS = 7, PARTS = BLOCKS + 2, CURSORS = 40, MOST_ANSWERS = 40000 };

typedef struct part {
    glpick_draw_mode mode;
    glpick_cull cull;
    uint32_t vertex_count, index_count;
    uint32_t indices[48];
    double xyz[8][3];
} part;

typedef struct change {
    bool turned; /* by quarter turns in floats, which undo each other */
    bool tilted; /* with the camera, by any rotation */
    bool floats; /* the positions are rounded to floats */
    bool doubled;
    uint32_t decimals, digits; /* or they are rounded as text, to one of these */
    /* Ties allow only for floats. Past that, the blocks are solid, the view is small and parallel,
     * and only what shows is asked. */
    bool coarse;
} change;

typedef struct answers {
    size_t count;
    struct {
        int64_t value;
        char query[56];
    } at[MOST_ANSWERS];
} answers;

static part block_at(int x, int y, int bottom, int top) {
    part block = {
        GLPICK_QUADS, GLPICK_CULL_NONE, 8, 24,
        .indices = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5}};
    for (int v = 0; v < 8; v++)
        memcpy(block.xyz[v], (double[]){x + 2 * (v & 1), y + (v & 2), v & 4 ? top : bottom},
               sizeof block.xyz[v]);
    return block;
}

/* Blocks, some of them wire frames, then a floor under them and a wire that lies on the floor. */
static void make_parts(test_random *random, bool solid, part parts[PARTS]) {
    const uint32_t first = random_below(random, CELLS * CELLS);
    for (uint32_t i = 0; i < BLOCKS; i++) {
        const int cell = (int)((first + 3 * i) % (CELLS * CELLS));
        const int bottom = (int)random_below(random, 2);
        parts[i] = block_at(2 * (cell % CELLS) - CELLS, 2 * (cell / CELLS) - CELLS, bottom,
                            bottom + 1 + (int)random_below(random, 3));
        parts[i].cull = random_chance(random, 0.3) && !solid ? GLPICK_CULL_BACK : GLPICK_CULL_NONE;
        if (random_chance(random, 0.2) && !solid) {
            parts[i].mode = GLPICK_LINES;
            memcpy(parts[i].indices, (uint32_t[]){0, 1, 1, 3, 3, 2, 2, 0, 0, 4, 1, 5,
                                                  2, 6, 3, 7, 4, 5, 5, 7, 7, 6, 6, 4},
                   sizeof(uint32_t[24]));
        }
    }
    parts[BLOCKS] = (part){GLPICK_QUADS,
                           GLPICK_CULL_NONE,
                           4,
                           4,
                           {0, 1, 2, 3},
                           {{-4, -4, 0}, {4, -4, 0}, {4, 4, 0}, {-4, 4, 0}}};
    parts[BLOCKS + 1] = (part){GLPICK_LINE_STRIP,
                               GLPICK_CULL_NONE,
                               4,
                               4,
                               {0, 1, 2, 3},
                               {{-3, -3, 0}, {3, -3, 0}, {3, 1, 0}, {-3, 1, 0}}};
}

/* Composes some quarter turns about the axes in floats, and gives their exact inverse too. */
static void quarter_turns(test_random *random, double turn[16], double inverse[16]) {
    matrix_multiply(NULL, NULL, turn);
    for (uint32_t count = random_below(random, 3); count--;) {
        const uint32_t a = random_below(random, 3), b = (a + 1) % 3;
        const float angle = (float)((random_below(random, 7) - 3.0) * acos(0));
        double step[16];
        matrix_multiply(NULL, NULL, step);
        step[5 * a] = step[5 * b] = cosf(angle);
        step[4 * a + b] = sinf(angle);
        step[4 * b + a] = -sinf(angle);
        matrix_multiply(step, turn, turn);
        for (int i = 0; i < 16; i++)
            turn[i] = (float)turn[i];
    }
    for (int i = 0; i < 16; i++)
        inverse[i] = round(turn[i % 4 * 4 + i / 4]);
}

static void random_tilt(test_random *random, double tilt[16], double inverse[16]) {
    random_rotation(random, tilt);
    for (int i = 0; i < 16; i++)
        inverse[i] = tilt[i % 4 * 4 + i / 4];
}

/* Each face comes again, from another corner, and maybe wound the other way. */
static void double_faces(test_random *random, part *solid) {
    for (uint32_t first = 0; first < solid->index_count; first += 4) {
        const uint32_t start = random_below(random, 4);
        const uint32_t step = solid->cull == GLPICK_CULL_NONE && random_chance(random, 0.5) ? 3 : 1;
        for (uint32_t i = 0; i < 4; i++)
            solid->indices[solid->index_count + first + i] =
                solid->indices[first + (start + step * i) % 4];
    }
    solid->index_count *= 2;
}

static double as_text(const change *how, double value) {
    char text[64];
    if (how->decimals)
        (void)snprintf(text, sizeof text, "%.*f", (int)how->decimals, value);
    else
        (void)snprintf(text, sizeof text, "%.*g", how->digits ? (int)how->digits : 17, value);
    return strtod(text, NULL);
}

/* `to_world` takes the lattice to the world. */
static void add_part(test_random *random, const change *how, part made, const double to_world[16]) {
    double matrices[3][16], to_local[16], inverse[16], xyz[8][3];
    float floats[8][3];
    matrix_multiply(NULL, to_world, to_local);
    /* The transform, the instance, and a turn that the positions have been through. */
    for (int i = 0; i < 3; i++) {
        matrix_multiply(NULL, NULL, matrices[i]);
        if (how->turned && (i < 2 || how->floats)) {
            quarter_turns(random, matrices[i], inverse);
            matrix_multiply(inverse, to_local, to_local);
        }
    }
    matrix_multiply(matrices[2], to_local, to_local);
    for (uint32_t v = 0; v < made.vertex_count; v++) {
        matrix_apply(to_local, made.xyz[v], xyz[v]);
        for (int i = 0; i < 3; i++) {
            floats[v][i] = (float)xyz[v][i];
            xyz[v][i] = as_text(how, xyz[v][i]);
        }
    }
    if (how->doubled && made.mode == GLPICK_QUADS)
        double_faces(random, &made);
    ADD(made.mode, .position_type = how->floats ? GLPICK_FLOAT : GLPICK_DOUBLE,
        .positions = how->floats ? (void *)floats : (void *)xyz, .vertex_count = made.vertex_count,
        .indices = made.indices, .index_count = made.index_count, .transform = matrices[0],
        .instances = matrices[1], .instance_count = 1,
        .position_step = how->decimals ? pow(10, -(double)how->decimals) : 0,
        .position_digits = how->digits, .style = STYLE(.cull = made.cull));
}

/* The camera looks straight down on the lattice. In perspective, its eye is over a lattice point.
 */
static void load(test_random *random, const change *how, const part parts[PARTS], bool perspective,
                 int size, const double shift_px[2]) {
    const double scale = how->turned || how->floats ? pow(10, random_between(random, -6, 6)) : 1;
    const camera cam = {.eye = {0, 0, 10},
                        .up = {0, 1, 0},
                        .half_height = perspective ? 0.75 : 5,
                        .near_depth = 1,
                        .far_depth = 20,
                        .shift = {2 * shift_px[0] / size, 2 * shift_px[1] / size},
                        .orthographic = !perspective,
                        .window = {GLPICK_SIZED(glpick_view), .viewport = {0, 0, size, size}}};
    double to_world[16] = {SCALING(scale, scale, scale)}, turn[16], inverse[16];
    fixture.view = camera_view(&cam, &(scale_offset){.scale = scale});
    if (how->turned || how->tilted) {
        (how->tilted ? random_tilt : quarter_turns)(random, turn, inverse);
        matrix_multiply(inverse, to_world, to_world);
        matrix_multiply(fixture.view.view, turn, fixture.view.view);
    }
    if (how->turned && !perspective && random_chance(random, 0.3)) {
        matrix_multiply(fixture.view.projection, fixture.view.view, fixture.view.projection);
        matrix_multiply(NULL, NULL, fixture.view.view);
    }
    for (int i = 0; i < 16 && how->floats; i++) {
        fixture.view.view[i] = (float)fixture.view.view[i];
        fixture.view.projection[i] = (float)fixture.view.projection[i];
    }
    fixture_clear();
    for (int i = 0; i < PARTS; i++)
        add_part(random, how, parts[i], to_world);
}

static void note(answers *all, int64_t value, const char *what, unsigned mode, const double at[2]) {
    assert_that(all->count < MOST_ANSWERS, "there are too many answers");
    (void)snprintf(all->at[all->count].query, sizeof all->at->query, "%s %u at (%g, %g)", what,
                   mode, at[0], at[1]);
    all->at[all->count++].value = value;
}

/* The decimal digits are the kind, the object, and two for each of two numbers. */
static int64_t name_of(int kind, uint32_t object, uint32_t a, uint32_t b) {
    return ((kind * 10 + object) * 100 + (a < b ? a : b)) * 100 + (a < b ? b : a);
}

static int64_t name_of_hit(glpick_hit hit) {
    const bool face = hit.kind > GLPICK_KIND_LINE;
    return hit.kind == GLPICK_MISS
               ? 0
               : name_of((int)hit.kind, hit.object.index, face ? hit.primitive : hit.vertices[0],
                         hit.kind == GLPICK_KIND_LINE ? hit.vertices[1] : 0);
}

static void ask_picks(test_random *random, bool hidden_too, answers *all) {
    static const uint32_t modes[] = {GLPICK_PICK_POINT, GLPICK_PICK_LINE, GLPICK_PICK_FACE,
                                     GLPICK_PICK_PRIMITIVE, GLPICK_PICK_AUTO};
    for (int i = 0; i < CURSORS; i++) {
        double at[2];
        for (int axis = 0; axis < 2; axis++) {
            at[axis] = fixture.view.viewport[2] / 10.0 * (1 + random_below(random, 9)) - 5;
            at[axis] += random_below(random, 10);
        }
        for (size_t m = 0; m < COUNT_OF(modes); m++)
            note(all, name_of_hit(PICK(at[0], at[1], modes[m], .radius_px = m == 2 ? 0 : 7.05)),
                 "pick", modes[m], at);
        note(all,
             name_of_hit(
                 PICK(at[0], at[1], GLPICK_PICK_LINE, .radius_px = 7.05, .crease_degrees = 30)),
             "crease", 0, at);
        for (size_t m = 0; m < 2 && hidden_too; m++) {
            const size_t count = PICK_ALL(at[0], at[1], modes[m], .radius_px = 3.2);
            note(all, (int64_t)count, "length of list", modes[m], at);
            for (size_t k = 0; k < count; k++)
                note(all, name_of_hit(fixture_listed(k)), "list", modes[m], at);
        }
    }
}

static void ask_regions(test_random *random, bool hidden_too, const part parts[PARTS],
                        answers *all) {
    for (unsigned mode = 0; mode < (hidden_too ? 18 : 9); mode++) {
        const glpick_element_kind kind = (glpick_element_kind)(mode % 3);
        const uint32_t tenth = (uint32_t)fixture.view.viewport[2] / 10;
        double at[2];
        for (int axis = 0; axis < 2; axis++)
            at[axis] = 0.5 + random_below(random, 4 * tenth);
        const size_t count =
            SELECT(kind, BOX(at[0], at[1], at[0] + 6 * tenth, at[1] + 6 * tenth),
                   .rule = (glpick_rule)(mode / 3 % 3), .flags = mode < 9 ? 0 : GLPICK_THROUGH);
        for (size_t i = 0; i < count; i++) {
            const glpick_element element = fixture_selected(i);
            const uint32_t object = element.object.index;
            /* A face's copy is selected with it, under a later number. */
            if (kind != GLPICK_ELEMENT_FACE || element.number < parts[object].index_count / 4)
                note(all,
                     name_of(1, object, element.number,
                             kind == GLPICK_ELEMENT_EDGE ? element.other : 0),
                     "region", mode, at);
        }
        note(all, 0, "end of region", mode, at);
    }
}

static void check(change how) {
    answers *all = test_allocate(2, sizeof *all);
    unsigned faults = 0;
    const uint32_t seed_count = fixture_rounds(fixture.loader ? 4 : 6);
    for (uint32_t seed = 0; seed < seed_count; seed++) {
        test_random random = {seed};
        part parts[PARTS];
        make_parts(&random, how.coarse, parts);
        /* Unshifted, many cursors are exactly as far from one element as from another. */
        const bool perspective = seed % 3 == 2 && !how.coarse,
                   shifted = perspective || seed % 2 || how.decimals || how.digits;
        const double shift_px[2] = {shifted ? 0.137 : 0, shifted ? 0.291 : 0};
        for (int changed = 0; changed < 2; changed++) {
            test_random cursors = {seed};
            load(&random, changed ? &how : &(change){0}, parts, perspective,
                 seed % 4 < 2 || how.coarse ? 100 : 900, shift_px);
            all[changed].count = 0;
            ask_picks(&cursors, !how.coarse, &all[changed]);
            ask_regions(&cursors, !how.coarse, parts, &all[changed]);
        }
        size_t i = 0;
        while (i < all[0].count && all[0].at[i].value == all[1].at[i].value)
            i++;
        if (i < all[0].count && faults++ < 12)
            print_error("seed %u, %s: %d became %d\n", seed, all[0].at[i].query,
                        (int)all[0].at[i].value, (int)all[1].at[i].value);
    }
    free(all);
    /* A hundredth of a pixel can tip a near tie. The usual number of scenes has none. */
    assert_that(faults <= (how.coarse ? seed_count / 40 : 0), "the answers changed in %u scenes",
                faults);
}

static void quarter_turns_in_float_matrices_change_no_answer(void **state) {
    (void)state;
    check((change){.turned = true});
}

static void quarter_turns_of_float_positions_change_no_answer(void **state) {
    (void)state;
    check((change){.turned = true, .floats = true});
}

static void rounding_to_floats_changes_no_answer(void **state) {
    (void)state;
    check((change){.tilted = true, .floats = true});
}

static void rounding_to_six_decimals_changes_no_answer(void **state) {
    (void)state;
    check((change){.tilted = true, .decimals = 6});
}

static void coarse_rounding_to_text_changes_nothing_that_shows(void **state) {
    (void)state;
    check((change){.tilted = true, .digits = 6, .coarse = true});
    check((change){.tilted = true, .decimals = 3, .coarse = true});
}

static void doubling_the_faces_changes_no_answer(void **state) {
    (void)state;
    check((change){.doubled = true});
    check((change){.doubled = true, .tilted = true, .floats = true});
}

int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(quarter_turns_in_float_matrices_change_no_answer),
        FIXTURE_TEST(quarter_turns_of_float_positions_change_no_answer),
        FIXTURE_TEST(rounding_to_floats_changes_no_answer),
        FIXTURE_TEST(rounding_to_six_decimals_changes_no_answer),
        FIXTURE_TEST(coarse_rounding_to_text_changes_nothing_that_shows),
        FIXTURE_TEST(doubling_the_faces_changes_no_answer),
    };
    return RUN_ON_EITHER_ENGINE(tests, argc);
}
