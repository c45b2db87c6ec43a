/* Numbers past 2^24, where a float or three colour bytes would lose them. */
#include "fixture.h"

#include <stdlib.h>

enum { COLUMNS = 4000, ROWS = 2500 };

static void twenty_million_triangles_keep_their_exact_numbers(void **state) {
    (void)state;
    float *xyz = test_allocate((size_t)(COLUMNS + 1) * (ROWS + 1), sizeof(float[3])), *next = xyz;
    uint32_t *indices = test_allocate((size_t)COLUMNS * ROWS, sizeof(uint32_t[6]));
    size_t count = 0;
    for (uint32_t row = 0, v = 0; row <= ROWS; row++)
        for (uint32_t column = 0; column <= COLUMNS; column++, v++) {
            *next++ = (float)column;
            *next++ = -(float)row;
            *next++ = -10;
            const uint32_t corners[] = {v, v + COLUMNS + 1, v + COLUMNS + 2,
                                        v, v + COLUMNS + 2, v + 1};
            for (int i = 0; i < 6 && row < ROWS && column < COLUMNS; i++)
                indices[count++] = corners[i];
        }
    ADD(GLPICK_TRIANGLES, .positions = xyz, .vertex_count = (size_t)(COLUMNS + 1) * (ROWS + 1),
        .indices = indices, .index_count = count, .flags = GLPICK_MESH_BORROW);

    const uint32_t numbers[] = {0, 11257039, 16777215, 16777216, 16777217, 16777223, 19999999};
    fixture.view = camera_p();
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const uint32_t cell = numbers[i] / 2, upper = numbers[i] % 2, row = cell / COLUMNS;
        const double target[] = {cell % COLUMNS + (1.0 + upper) / 3, -(row + (2.0 - upper) / 3),
                                 -10};
        const double steeply_from[] = {target[0], target[1] - 1, -9.6};
        assert_ok(
            glpick_view_look_at(&fixture.view, steeply_from, target, (double[]){0, 0, 1}, NULL));
        assert_ok(glpick_view_perspective(&fixture.view, 15, 0.1, 10, NULL));
        for (int y = 40; y < 60; y++)
            for (int x = 40; x < 60; x++)
                for (int engine = GLPICK_ENGINE_COLOR; engine <= GLPICK_ENGINE_RAY; engine++)
                    assert_primitive(PICK(x, y, GLPICK_PICK_FACE, .engine = (glpick_engine)engine),
                                     0, numbers[i]);
    }
    fixture_clear();
    free(xyz);
    free(indices);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(twenty_million_triangles_keep_their_exact_numbers),
    };
    return RUN_WITH_GL(tests);
}
