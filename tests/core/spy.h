/* A GL loader that counts a picker's calls to the driver, and can alter their results. */
#ifndef TEST_CORE_SPY_H
#define TEST_CORE_SPY_H

#include "fixture.h"

extern struct spy {
    unsigned reads, queries, waits; /* glReadPixels; state queries; calls that may block */
    unsigned slow_queries;          /* those that Chromium answers by a round trip */
    unsigned narrow_reads;          /* of one channel */
    bool reads_only_rgba;           /* as an OpenGL ES driver may say of itself */
    /* Changes each pixel that is read: object number + 1, instance, triangle, and a fourth word. A
     * map's pixel is only the first word, and an index. */
    void (*repaint)(uint32_t pixel[4]);
    bool gpu_is_busy;    /* no fence is signalled */
    const char *missing; /* a function that the driver is to lack */
} spy;

/* Loads through the fixture's loader. */
glpick_gl_proc spy_loader(const char *name);
/* As fixture_setup, but the picker loads GL through the spy. */
int spy_setup(void **state);
#define SPY_TEST(test) cmocka_unit_test_setup_teardown(test, spy_setup, fixture_teardown)

#endif
